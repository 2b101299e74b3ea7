"""What each witness has in place of the base's text, in the terms of an apparatus."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ncm.audits.departures import Collator, Departures
from ncm.audits.substance import word_hashes
from ncm.audits.whole_texts import WholeTexts
from ncm.core.arrays import Flags, Ints, Spans

OMITS, ADDS, PUTS_BEFORE, MOVES, LOST, LACKS = "om.", "add.", "praem.", "transp. post", "lac.", "deest"
MOVES_TO_START = "transp. ad init."
TERMS = {
    OMITS: "omits this",
    ADDS: "adds after it",
    PUTS_BEFORE: "adds before it",
    MOVES: "has it after",
    MOVES_TO_START: "has it at the start",
    LOST: "has a lacuna",
    LACKS: "lacks this part",
}


def list_readings(
    collator: Collator, base: int, witnesses: Ints, is_chosen: Flags, moved: list[Ints]
) -> Iterator[pd.DataFrame]:
    """List each witness's readings with the positions of their lemmas. Equal ones have the same `term` and `key`."""
    mined, whole, _ = collator
    statuses = mined.pairs["status"].to_numpy()
    had = collator.of_pairs(np.flatnonzero(statuses != "gap"))
    is_cut_off = _are_cut_off(whole, had, statuses[had.pairs] == "missing")
    yield _rows(whole, _uncovered(whole, base, witnesses, had.take(~is_cut_off)), LACKS)
    is_chosen = is_chosen & ~np.isin(mined.edits.pairs, had.pairs[is_cut_off])

    edits = mined.edits
    reworded, damaged = collator.of_wording(edits.take(is_chosen & ~mined.is_accidental & ~mined.is_move))
    is_lost = (_word_count(whole, damaged.own) == 0) & whole.has_lacuna(*damaged.own) & (damaged.starts < damaged.ends)
    yield _rows(whole, damaged.take(is_lost), LOST)
    yield _changes(collator, base, damaged.take(~is_lost))
    reworded, respelt = _to_words(whole, reworded), collator.of_edits(edits.take(is_chosen & mined.is_accidental))
    table = _changes(collator, base, Departures.of(reworded, respelt))
    if not len(respelt.pairs):  # then readings that differ only in spelling are one
        table["key"] = word_hashes(collator.words(), *(whole.words_before[edge] for edge in reworded.own))
    yield table

    moves = collator.of_edits(edits.take(is_chosen & mined.is_move)), collator.of_moved(moved)
    yield _moves(whole, Departures.of(*moves), had)


def _are_cut_off(whole: WholeTexts, pairs: Departures, is_missing: Flags) -> Flags:
    """Tell the passages that a witness lacks at either end, with nothing in their place. It is a fragment there."""
    runs = pairs.take(is_missing).joined(whole.words_before)
    runs = runs.take((runs.own_starts == runs.own_ends) & ~whole.is_inside(*runs.own))
    return np.asarray(is_missing & np.isin(pairs.own_starts, runs.own_starts) & (pairs.own_starts == pairs.own_ends))


def _rows(whole: WholeTexts, found: Departures, term: Any, quoted: Spans | None = None) -> pd.DataFrame:
    texts = whole.quote(*quoted) if quoted else ""
    table = pd.DataFrame({"start": found.starts, "end": found.ends, "witness": found.witnesses})
    return table.assign(term=term, text=texts, key=texts)


def _changes(collator: Collator, base: int, found: Departures) -> pd.DataFrame:
    """Tie each addition to the word before it, or at the start of a passage to the one after it."""
    whole, is_added = collator.whole, found.starts == found.ends
    first, last = whole.words_before[whole.bounds[base : base + 2]]
    own, before = collator.of_pairs(found.pairs), whole.words_before[found.starts]
    opens = (before == first) | ((before == whole.words_before[own.starts]) & (before < whole.words_before[own.ends]))
    anchors = whole.word_positions[np.clip(before - 1 + opens, first, last - 1)]
    terms = np.select([is_added & opens, is_added, found.own_starts == found.own_ends], [PUTS_BEFORE, ADDS, OMITS], "")
    lemmas = {"starts": np.where(is_added, anchors, found.starts), "ends": np.where(is_added, anchors + 1, found.ends)}
    return _rows(whole, found._replace(**lemmas), terms, found.own)


def _moves(whole: WholeTexts, found: Departures, pairs: Departures) -> pd.DataFrame:
    """Say which two words each moved stretch follows in its witness, and in which of the `pairs` if that is another."""
    found = _to_words(whole, found)
    ends = whole.words_before[found.own_starts]
    starts = np.maximum(ends - 2, whole.words_before[whole.bounds[found.witnesses]])
    quoted = whole.around_words(starts, ends)
    table = _rows(whole, found, np.where(starts < ends, MOVES, MOVES_TO_START), quoted)
    pairs = pairs.take(np.lexsort((pairs.own_ends, pairs.own_starts)))
    landings = pairs.take((np.searchsorted(pairs.own_starts, quoted.ends - 1, "right") - 1).clip(0))
    places = id_at(whole, np.maximum(landings.ends - 1, whole.bounds[whole.version_at(landings.starts)]))
    texts = table["text"] + places.where((starts < ends) & (landings.pairs != found.pairs), "")
    return table.assign(text=texts, key=texts)


def id_at(whole: WholeTexts, positions: Ints) -> "pd.Series[str]":
    """Name the passage at each position, in brackets. Of several that were joined, that is the last."""
    ids = whole.sides["id"].take(whole.side_at(positions)).reset_index(drop=True)
    return " (" + ids.str.replace(r".*\+", "", regex=True) + ")"


def _word_count(whole: WholeTexts, spans: Spans) -> Ints:
    return np.asarray(whole.words_before[spans.ends] - whole.words_before[spans.starts])


def _to_words(whole: WholeTexts, found: Departures) -> Departures:
    """Leave out the signs at both ends of each span."""
    edges = []
    for spans in (found.base, found.own):
        inner, has_words = (
            whole.around_words(*(whole.words_before[edge] for edge in spans)),
            _word_count(whole, spans) > 0,
        )
        edges += [np.where(has_words, edge, spans.starts) for edge in inner]
    return Departures._make([found.witnesses, *edges, found.pairs])


def _uncovered(whole: WholeTexts, base: int, witnesses: Ints, had: Departures) -> Departures:
    """Find the stretches of the base that each witness does not have."""
    edges = np.repeat([whole.bounds[base], whole.bounds[base + 1] - 1], len(witnesses))
    spans = Departures.of(
        had, Departures(np.tile(witnesses, 2), edges, edges, edges, edges, np.zeros(2 * len(witnesses), int))
    )
    spans = spans.take(np.lexsort((spans.ends, spans.starts, spans.witnesses)))
    reached = pd.Series(spans.ends).groupby(spans.witnesses).cummax().to_numpy()
    holes = spans.take(np.arange(1, len(reached)))._replace(starts=reached[:-1], ends=spans.starts[1:])
    return _to_words(whole, holes.take((np.diff(spans.witnesses) == 0) & (_word_count(whole, holes.base) > 0)))
