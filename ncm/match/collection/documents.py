"""The documents of a collection as one row of units, and the boilerplate among those."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from ncm.core.arrays import Flags, Ints, distinct, offsets_of, owners
from ncm.core.hashing import pack_all
from ncm.match.pairing.by_content import bare_units
from ncm.match.pairing.direction import Directions
from ncm.match.pairing.running_text import Sentences, sentences_of
from ncm.match.thresholds import MATCH
from ncm.match.units import Units
from ncm.text.passages import Passage, Version, Work
from ncm.text.tokenizer import Tokenizer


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

    def boilerplate(self, groups: Ints) -> Flags:
        """Mark what many `groups` of documents have at their heads and feet, and what nearly all have anywhere.

        A head ends where most words up to there are in units that many groups share, so a title may stand in it.
        """
        holders = np.bincount(distinct(pack_all(self._twins, groups[self.owners])) >> 32)[self._twins]
        gains = np.where(holders >= MATCH.many_documents, self.lengths, -MATCH.own_words * self.lengths)
        found = holders >= max(MATCH.everywhere * (groups.max() + 1), MATCH.fewest_everywhere)
        for start, end in pairwise(self.bounds.tolist()):
            head, foot = (int(np.append(0, np.cumsum(gains[start:end][::way])).argmax()) for way in (1, -1))
            found[start : start + head] = found[end - foot : end] = True
            if not self.lengths[start:end][~found[start:end]].any():  # a document is no frame of nothing
                found[start:end] = False
        return np.asarray(found)

    @cached_property
    def _twins(self) -> Ints:
        return self.units.twins()


def documents_of(versions: Sequence[Version], directions: Directions, tokenizer: Tokenizer) -> Documents:
    texts = [*map(sentences_of, versions)]
    units = bare_units([*chain.from_iterable([*text.sides, ()] for text in texts)], (), tokenizer)
    bounds = offsets_of([len(text.sides) + 1 for text in texts])
    works = [Work(version.name, version.date) for version in versions]
    return Documents(works, texts, units._replace(targets=units.sources), bounds, directions)
