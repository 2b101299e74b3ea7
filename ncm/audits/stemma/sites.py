"""The table of witnesses and sites. A site is a span of a base text at which some witness departs from it in substance.

The fullest and most central version is the base, and for the text that it lacks the next one is. A witness that
departs over a longer span is unknown at the sites inside it, so a long omission counts once and hides nothing.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.departures import Collator, Departures, by_agreement
from ncm.audits.mined import MinedCorpus
from ncm.audits.stemma.readings import list_readings
from ncm.audits.stemma.thresholds import STEMMA
from ncm.audits.substance import word_hashes
from ncm.audits.whole_texts import WholeTexts, whole_texts
from ncm.core.arrays import Flags, Ints, Spans, offsets_of, pack_all, ranges
from ncm.core.hashing import mix_all, number_keys
from ncm.text.sections import RANGE

UNKNOWN = -1


class Sites(NamedTuple):
    whole: WholeTexts
    base: int  # the version that is the base wherever it has the text
    states: Ints  # for each version and site: 0 for the base's reading, another's number, or UNKNOWN
    weights: Ints
    words: Spans  # of each site, in the words of all versions
    positions: Ints  # where each begins
    readings: pd.DataFrame  # for each `site` and `state` above 0: an example's `pair`, `start`, `end`, and `is_move`

    def ids(self, sites: Ints) -> "pd.Series[str]":
        ids = self.whole.sides["id"].take(self.whole.side_at(self.positions[sites])).reset_index(drop=True)
        return ids.str.replace(r"\+(.*\+)?", RANGE, regex=True)

    def pairs(self, sites: Ints) -> Ints:
        return self.readings["pair"].to_numpy()[np.searchsorted(self.readings["site"], sites)]

    def quote(self, sites: Ints, states: Ints) -> "pd.Series[str]":
        """Quote a reading at each of some sites, as one of its witnesses spells it."""
        rows = self.readings.take(np.searchsorted(self.readings["site"], sites) + (states - 1).clip(0))
        starts = np.where(states > 0, rows["start"], self.words.starts[sites])
        quoted = self._quote(starts, np.where(states > 0, rows["end"], self.words.ends[sites]))
        return quoted.mask(rows["is_move"].to_numpy() & (states > 0), quoted + " (moved)")

    def context(self, sites: Ints, width: int) -> tuple["pd.Series[str]", "pd.Series[str]"]:
        """Quote so many words of the base before each site, and after it."""
        versions, starts, ends = self.whole.version_at(self.positions[sites]), *(edge[sites] for edge in self.words)
        first, last = (self.whole.words_before[self.whole.bounds[at]] for at in (versions, versions + 1))
        return self._quote(np.maximum(starts - width, first), starts), self._quote(ends, np.minimum(ends + width, last))

    def _quote(self, starts: Ints, ends: Ints) -> "pd.Series[str]":
        return self.whole.quote(*self.whole.around_words(starts, ends))


def find_sites(mined: MinedCorpus, moved_pairs: list[Ints]) -> Sites:
    whole = whole_texts(mined)
    order = by_agreement(mined, whole)
    ranks = order[whole.compared]
    collator = Collator(mined, whole, np.where(ranks[0] == ranks[1], -1, ranks.argmin(axis=0)))
    shared, lost = collator.of_pairs(np.flatnonzero(mined.is_paired)), collator.of_edits(mined.lacunae)
    # A version is the base only where none before it has the text.
    is_free = (_depths(shared.own, len(whole.tokens)) <= _depths(lost.own, len(whole.tokens))).astype(np.int8)
    free = offsets_of(is_free)
    shared = shared.take(free[shared.ends] > free[shared.starts])
    is_open = np.zeros(len(mined.pairs), bool)
    is_open[shared.pairs] = True

    omitted = _whole_passages(collator, ranks.min(axis=0) == 0)
    is_chosen = is_open[mined.edits.pairs] & ~mined.is_accidental
    changed, damaged = collator.of_wording(mined.edits.take(is_chosen & ~mined.is_move))
    moved = Departures.of(
        collator.of_edits(mined.edits.take(is_chosen & mined.is_move)), collator.of_moved(moved_pairs)
    )
    words = collator.words()
    found = list_readings(whole, words, changed, moved, omitted)
    found = found[is_free[found["position"]] > 0]

    places = pack_all(found["position"].to_numpy(), found["base_end"].to_numpy())
    found = _with_states(found.assign(site=number_keys(mix_all(places, found["is_move"].to_numpy(np.int64)))[0]))
    own = found.groupby("site").first()
    spans, positions = Spans(own["base_start"].to_numpy(), own["base_end"].to_numpy()), own["position"].to_numpy()
    states = _states(whole, found, spans, positions, [shared, omitted], damaged)
    readings = found[found["state"] > 0].drop_duplicates(["site", "state"]).sort_values(["site", "state"])
    weights = _weights(word_hashes(words, *spans), own["hash"].to_numpy())
    examples = readings[["site", "state", "pair", "start", "end", "is_move"]]
    return Sites(whole, int(order.argmin()), states, weights, spans, positions, examples)


def _depths(spans: Spans, size: int) -> Ints:
    """Count the spans that each position is in."""
    return np.cumsum(np.bincount(spans.starts, None, size + 1) - np.bincount(spans.ends, None, size + 1))[:size]


def _whole_passages(collator: Collator, has_first_base: Flags) -> Departures:
    """Find the passages that a witness omits or adds. Those at either end of the text only make it a fragment."""
    mined, whole = collator.mined, collator.whole
    pairs = np.flatnonzero((mined.pairs["status"] == "missing") & has_first_base[mined.column("comparison")])
    found = collator.of_pairs(pairs).joined(whole.words_before)
    return found.take(whole.is_inside(*found.base) & whole.is_inside(*found.own))


def _with_states(found: pd.DataFrame) -> pd.DataFrame:
    """Number the readings of each site from 1, the commonest first."""
    found = found.drop_duplicates(["site", "witness"])
    numbers, firsts = number_keys(mix_all(found["site"].to_numpy(np.int64), found["hash"].to_numpy()))
    sites = found["site"].to_numpy()[firsts]
    order, states = np.lexsort((-np.bincount(numbers), sites)), np.zeros(len(firsts), np.int64)
    states[order] = 1 + np.arange(len(order)) - np.searchsorted(sites[order], sites[order])
    found = found.assign(state=states[numbers]).sort_values(["site", "state"], kind="stable")
    return found.assign(state=found["state"].mask(found["state"] >= STEMMA.max_states, UNKNOWN))


def _states(
    whole: WholeTexts, found: pd.DataFrame, sites: Spans, positions: Ints, compared: list[Departures], lost: Departures
) -> Ints:
    """Fill the table: a witness agrees with the base where it was `compared`, unless it is `lost` there or departs."""
    states = np.full((len(whole.versions), len(positions)), UNKNOWN, np.int8)
    is_addition = sites.starts == sites.ends

    def cells(witnesses: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
        """List the sites that begin in some spans or at their ends, each with its span's number and witness."""
        first, last = np.searchsorted(positions, starts), np.searchsorted(positions, ends, "right")
        rows = np.repeat(np.arange(len(starts)), last - first)
        return rows, witnesses[rows], ranges(first, last)

    for spans, state in (*((own, 0) for own in compared), (lost, UNKNOWN)):
        ends = whole.word_or_end(whole.words_before[spans.ends], spans.starts)
        rows, witnesses, at = cells(spans.witnesses, spans.starts, ends)
        inside = (positions[at] < ends[rows]) | is_addition[at]
        states[witnesses[inside], at[inside]] = state
    states[whole.version_at(positions), np.arange(len(positions))] = 0

    changed = found[~found["is_move"]]
    starts, ends = changed["base_start"].to_numpy(), changed["base_end"].to_numpy()
    firsts = changed["position"].to_numpy()
    rows, witnesses, at = cells(changed["witness"].to_numpy(), firsts, whole.word_or_end(ends, firsts))
    inside = (sites.ends[at] <= ends[rows]) & (starts[rows] < ends[rows])
    states[witnesses[inside], at[inside]] = UNKNOWN
    states[found["witness"], found["site"]] = found["state"]
    return states


def _weights(bases: Ints, readings: Ints) -> Ints:
    """Let the sites at which the same words are exchanged share one weight, since that may be a scribe's habit."""
    numbers, _ = number_keys(mix_all(np.minimum(bases, readings), np.maximum(bases, readings)))
    counts = np.where((bases > 0) & (readings > 0), np.bincount(numbers)[numbers], 1)
    return np.asarray((STEMMA.full_weight // counts).clip(1))
