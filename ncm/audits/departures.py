"""Where witnesses depart from a base text, and where nothing is known of them: what an apparatus records."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.audits.mined import MinedCorpus, StoredEdits
from ncm.audits.substance import plain_words
from ncm.audits.whole_texts import WholeTexts
from ncm.core.arrays import Flags, Ints, Spans


class Departures(NamedTuple):
    """Spans of positions in a base, each with a witness and the span that this has instead."""

    witnesses: Ints
    starts: Ints
    ends: Ints
    own_starts: Ints
    own_ends: Ints
    pairs: Ints  # the first that each is in

    @property
    def base(self) -> Spans:
        return Spans(self.starts, self.ends)

    @property
    def own(self) -> Spans:
        return Spans(self.own_starts, self.own_ends)

    @classmethod
    def of(cls, *parts: "Departures") -> "Departures":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Ints | Flags) -> "Departures":
        return Departures(*(field[rows] for field in self))

    def joined(self, words_before: Ints) -> "Departures":
        """Join those of a witness that have no word between them, in it or in the base."""
        rows = self.take(np.lexsort((self.own_starts, self.ends, self.starts, self.witnesses)))
        opens = np.ones(len(rows.starts), bool)
        opens[1:] = (np.diff(rows.witnesses) != 0) | (abs(np.diff(rows.pairs)) > 1)
        for starts, ends in (rows.base, rows.own):
            opens[1:] |= (words_before[starts[1:]] != words_before[ends[:-1]]) | (starts[1:] < ends[:-1])
        lasts = np.flatnonzero(np.roll(opens, -1))
        return rows.take(opens)._replace(ends=rows.ends[lasts], own_ends=rows.own_ends[lasts])


class Collator(NamedTuple):
    """Sees each comparison from the side that is its base."""

    mined: MinedCorpus
    whole: WholeTexts
    bases: Ints  # for each comparison: 0 if its source is the base, 1 if its target is, and -1 to leave it out

    def of_edits(self, edits: StoredEdits) -> Departures:
        sides = self.bases[self.mined.column("comparison")[edits.pairs]]
        edits, sides = edits.take(sides >= 0), sides[sides >= 0]
        starts, ends, own_starts, own_ends = (
            self.whole.positions(side, edits.pairs, np.where(side, of_target, of_source))
            for side in (sides, 1 - sides)
            for of_source, of_target in zip(edits.source, edits.target, strict=True)
        )
        return Departures(self._witnesses(sides, edits.pairs), starts, ends, own_starts, own_ends, edits.pairs)

    def of_pairs(self, pairs: Ints) -> Departures:
        sides = self.bases[self.mined.column("comparison")[pairs]]
        pairs, sides = pairs[sides >= 0], sides[sides >= 0]
        spans = *self.whole.spans(sides, pairs), *self.whole.spans(1 - sides, pairs)
        return Departures(self._witnesses(sides, pairs), *spans, pairs)

    def of_wording(self, edits: StoredEdits) -> tuple[Departures, Departures]:
        """Join some edits to whole readings: those that are legible, and those that touch a lacuna on either side."""
        whole = self.whole
        found = Departures.of(self.of_edits(edits), self.of_edits(self.mined.lacunae)).joined(whole.words_before)
        is_damaged = whole.has_lacuna(*found.base) | whole.has_lacuna(*found.own)
        return found.take(~is_damaged), found.take(is_damaged)

    def of_moved(self, runs: Sequence[Ints]) -> Departures:
        """Make one departure of each run of pairs that stands elsewhere."""
        return self.of_pairs(np.concatenate([np.empty(0, np.int64), *runs])).joined(self.whole.words_before)

    def words(self) -> Ints:
        """Number the words of all versions, so that the spellings of a word have one number."""
        return plain_words(self.mined)[self.mined.texts.keys[self.whole.tokens[self.whole.word_positions]]]

    def _witnesses(self, sides: Ints, pairs: Ints) -> Ints:
        return self.whole.compared[1 - sides, self.mined.column("comparison")[pairs]]


def by_agreement(mined: MinedCorpus, whole: WholeTexts) -> Ints:
    """Rank the versions by the words in which they agree with the others: the fullest and most central has 0."""
    comparisons, edits = mined.column("comparison"), mined.edits.take(mined.is_shared & ~mined.is_accidental)
    agreed = np.bincount(comparisons, mined.column("source_words") * mined.is_paired, len(mined.comparisons))
    agreed -= np.bincount(comparisons[edits.pairs], mined.texts.word_count(*edits.source), len(agreed))
    totals = np.bincount(whole.compared.ravel(), np.tile(agreed, 2))
    return np.argsort(np.argsort(-totals, kind="stable"))
