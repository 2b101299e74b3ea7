"""The documents of a collection as one row of units, and the boilerplate among those."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from ncm.core.arrays import Flags, Ints, distinct, offsets_of, owners, pack_all, unpack_all
from ncm.match.pairing.by_content import bare_units
from ncm.match.pairing.direction import Directions
from ncm.match.pairing.running_text import Sentences, sentences_of
from ncm.match.thresholds import MATCH
from ncm.match.units import Units
from ncm.text.passages import Passage, Version, Work
from ncm.text.tokenizer import Tokenizer

NO_AGE = 1 << 30


@dataclass(frozen=True)
class Documents:
    """Each document's units are its sentences or short passages, and an empty one that keeps it from the next."""

    works: list[Work]  # the name and the date of each
    texts: list[Sentences]
    units: Units
    bounds: Ints  # of the units of each
    directions: Directions

    @cached_property
    def owners(self) -> Ints:
        return owners(self.bounds)

    @cached_property
    def lengths(self) -> Ints:
        """The words of each unit."""
        return np.diff(self.units.offsets)

    @cached_property
    def sizes(self) -> list[int]:
        """The words of each document."""
        return [*np.diff(self.units.offsets[self.bounds]).tolist()]

    def passage(self, unit: int) -> Passage:
        document = int(self.owners[unit])
        return self.texts[document].sides[unit - int(self.bounds[document])][0]

    def is_earlier(self, first: int, second: int) -> bool | None:
        return self.directions.is_earlier(self.works[first], self.works[second])

    def are_earlier(self, firsts: Ints, seconds: Ints, otherwise: Callable[[int, int], bool]) -> Flags:
        """Tell for many pairs of documents whether the first is the earlier, or what holds `otherwise`."""
        keys, kinds = np.unique(pack_all(firsts, seconds), return_inverse=True)
        pairs = zip(*(own.tolist() for own in unpack_all(keys)), strict=True)
        found = [otherwise(*both) if (known := self.is_earlier(*both)) is None else known for both in pairs]
        return np.array(found, np.bool_)[kinds]

    @cached_property
    def ages(self) -> Ints:
        """The rank of each document, the earliest first; or NO_AGE if nothing is known of it."""
        ranks = [self.directions.rank(work)._replace(name="") for work in self.works]
        unknown = self.directions.rank(Work(""))
        numbers = {rank: at for at, rank in enumerate(sorted({*ranks}))} | {unknown: NO_AGE}
        return np.array([numbers[rank] for rank in ranks])

    def boilerplate(self, groups: Ints) -> Flags:
        """Mark what many `groups` of documents have at their heads and feet, and what nearly all of many have anywhere.

        What the earliest document to have it has in its body is quoted from there, as an epigraph is.
        """

        def holders(units: Flags) -> Ints:
            twins = unpack_all(distinct(pack_all(self._twins[units], groups[self.owners[units]])))[0]
            return np.bincount(twins, None, len(units))[self._twins]

        anywhere = holders(self.lengths > 0)
        at_edges = self._frames(anywhere >= MATCH.many_documents)
        order = np.argsort(self.ages[self.owners], kind="stable")
        firsts = order[np.unique(self._twins[order], return_index=True)[1]]
        is_quoted = ((self.ages < NO_AGE)[self.owners] & ~at_edges)[firsts][self._twins]
        found = self._frames((holders(self._with_bodies(at_edges)) >= MATCH.many_documents) & ~is_quoted)
        is_everywhere = anywhere >= max(MATCH.everywhere * (groups.max() + 1), MATCH.fewest_everywhere)
        return self._with_bodies(found | is_everywhere)

    def _frames(self, is_common: Flags) -> Flags:
        """Mark each head and foot. One ends where most words up to there are common, so it may have a title."""
        gains, found = np.where(is_common, self.lengths, -MATCH.own_words * self.lengths), np.zeros_like(is_common)
        for start, end in pairwise(self.bounds.tolist()):
            head, foot = (int(np.append(0, np.cumsum(gains[start:end][::way])).argmax()) for way in (1, -1))
            found[start : start + head] = found[end - foot : end] = True
            if head + foot >= end - start - 1:  # the body is short beside them
                found[start:end] = is_common[start:end]
        return found

    def _with_bodies(self, is_frame: Flags) -> Flags:
        """A document that has next to nothing beside its frame is a copy, and has none."""
        bodies = np.bincount(self.owners, self.lengths * ~is_frame)
        return np.asarray(is_frame & (bodies > MATCH.least_body * np.array(self.sizes))[self.owners])

    @cached_property
    def _twins(self) -> Ints:
        return self.units.twins()


def documents_of(versions: Sequence[Version], directions: Directions, tokenizer: Tokenizer) -> Documents:
    texts = [*map(sentences_of, versions)]
    units = bare_units([*chain.from_iterable([*text.sides, ()] for text in texts)], (), tokenizer)
    bounds = offsets_of([len(text.sides) + 1 for text in texts])
    works = [Work(version.name, version.date) for version in versions]
    return Documents(works, texts, units._replace(targets=units.sources), bounds, directions)
