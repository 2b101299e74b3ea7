"""The base text in passages, each with the entries of its apparatus: lemma] reading sigla."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.departures import Collator, Departures
from ncm.audits.findings import audit
from ncm.audits.positions import moved_pairs
from ncm.audits.substance import plain_words, word_hashes
from ncm.audits.whole_texts import WholeTexts, whole_texts
from ncm.collate.witnesses import siglum
from ncm.core.arrays import Flags, Ints, Spans
from ncm.run import Run
from ncm.variants.selection import Selection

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

_LONGEST_LEMMA = 6  # words; of a longer one, two are given at each end
_LONGEST_PASSAGE = 150  # words, after which a paragraph's next sentence begins a passage
_LONGEST_SIGLUM = 10  # characters of a name that serves as one


class Reading(NamedTuple):
    term: str  # one of TERMS, or nothing
    text: str
    sigla: list[str]


class Entry(NamedTuple):
    start: int  # of the lemma in its passage's text
    end: int  # which is cut short at the end of that
    lemma: str
    readings: list[Reading]


class Passage(NamedTuple):
    id: str
    text: str
    entries: list[Entry]
    tokens: list[tuple[int, int]]  # the span of each


class Apparatus(NamedTuple):
    base: str
    sigla: dict[str, str]  # of each witness
    absent: list[str]  # versions that were not compared with the base
    passages: list[Passage]


def build_apparatus(run: Run, base: str, selection: Selection) -> Apparatus:
    """Record the chosen edits against a base, and where a witness is unknown, so that its silence means agreement.

    Unless `selection` names classes or types, accidentals are left out.
    """
    whole = whole_texts(mined := audit(run).mined)
    is_chosen = selection.chooses(mined.rules, run.store.candidates)[mined.edits.rules]
    is_chosen &= bool(selection.classes or selection.types) | ~mined.is_accidental
    number = whole.versions.get_indexer(pd.Index([base]))[0]
    is_base = whole.compared == number
    collator = Collator(mined, whole, np.where(is_base.sum(axis=0) == 1, is_base.argmax(axis=0), -1))
    witnesses = np.setdiff1d(whole.compared[:, collator.bases >= 0], [number])
    names = whole.versions[witnesses].tolist()
    short = ["".join(name.split()) for name in names]
    are_sigla = len({*short}) == len(names) and all(0 < len(name) <= _LONGEST_SIGLUM for name in short)
    sigla = {name: short[at] if are_sigla else siglum(at) for at, name in enumerate(names)}
    table = pd.concat(
        _readings(collator, number, witnesses, is_chosen, selection.admits("transposition")), ignore_index=True
    )
    table["siglum"] = whole.versions[table["witness"]].map(sigla)
    absent = whole.versions.difference([base, *names], sort=False).tolist()
    return Apparatus(base, sigla, absent, [*_passages(whole, number, table)])


def _readings(
    collator: Collator, base: int, witnesses: Ints, is_chosen: Flags, has_moves: bool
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
        words = plain_words(mined)[mined.texts.keys[whole.tokens[whole.word_positions]]]
        table["key"] = word_hashes(words, *(whole.words_before[edge] for edge in reworded.own))
    yield table

    moves = collator.of_edits(edits.take(is_chosen & mined.is_move)), collator.of_moved(moved_pairs(mined) * has_moves)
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
    places = _id_at(whole, np.maximum(landings.ends - 1, whole.bounds[whole.version_at(landings.starts)]))
    texts = table["text"] + places.where((starts < ends) & (landings.pairs != found.pairs), "")
    return table.assign(text=texts, key=texts)


def _id_at(whole: WholeTexts, positions: Ints) -> "pd.Series[str]":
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


def _passages(whole: WholeTexts, base: int, table: pd.DataFrame) -> Iterator[Passage]:
    sides = whole.sides[whole.sides["version"] == base]
    firsts = sides.iloc[[*_passage_starts(whole.words_before[sides["start"]].tolist(), sides["continues"].tolist())]]
    bounds = np.append(firsts["start"], whole.bounds[base + 1] - 1)
    table = table.sort_values(["start", "end", "witness"], ascending=[True, False, True])
    starts, ends = table["start"].to_numpy(), table["end"].to_numpy()
    spans = whole.characters(starts, ends)
    table = table.assign(start=spans.starts, end=spans.ends, lemma=_lemmas(whole, starts, ends).array)
    rows = table[["start", "end", "lemma", "term", "key", "text", "siglum"]].to_numpy().tolist()
    positions = np.arange(bounds[0], bounds[-1])
    tokens = np.column_stack(whole.characters(positions, positions + 1))
    limits = np.column_stack([np.searchsorted(starts, bounds), bounds - bounds[0]]).tolist()
    characters = np.column_stack(whole.characters(bounds[:-1], bounds[1:])).tolist()
    for name, (start, end), (first, last) in zip(firsts["id"], characters, pairwise(limits), strict=True):
        entries = [
            Entry(own_start - start, min(own_end, end) - start, lemma, _grouped([*own]))
            for (own_start, own_end, lemma), own in groupby(rows[first[0] : last[0]], lambda row: row[:3])
        ]
        own_tokens = [*map(tuple, (tokens[first[1] : last[1]] - start).tolist())]
        yield Passage(name.partition("+")[0], whole.written[start:end], entries, own_tokens)


def _passage_starts(words_before: Sequence[int], continues: Sequence[bool]) -> Iterator[int]:
    last = 0
    for at, (words, goes_on) in enumerate(zip(words_before, continues, strict=True)):
        if not (at and goes_on) or words - last >= _LONGEST_PASSAGE:
            last = words
            yield at


def _lemmas(whole: WholeTexts, starts: Ints, ends: Ints) -> "pd.Series[str]":
    """Quote each lemma. A long one is cut in the middle, and names the passage where it ends if that is far."""
    first, last = whole.words_before[starts], whole.words_before[ends]
    is_long = last - first > _LONGEST_LEMMA
    head, tail = whole.around_words(first, first + 2), whole.around_words(last - 2, last)
    lemmas = whole.quote(starts, np.where(is_long, head.ends, ends))
    is_far = whole.side_at(starts[is_long]) < whole.side_at(ends[is_long] - 1)
    tails = (
        " … " + whole.quote(tail.starts[is_long], ends[is_long]) + _id_at(whole, ends[is_long] - 1).where(is_far, "")
    )
    return lemmas + tails.set_axis(np.flatnonzero(is_long)).reindex(lemmas.index, fill_value="")


def _grouped(rows: Sequence[Sequence[Any]]) -> list[Reading]:
    readings: dict[tuple[str, object], Reading] = {}
    for *_, term, key, text, own in rows:
        sigla = readings.setdefault((term, key), Reading(term, text, [])).sigla
        sigla += [own] * (own not in sigla[-1:])
    return [*readings.values()]
