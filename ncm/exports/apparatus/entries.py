"""The base text in passages, each with the entries of its apparatus: lemma] reading sigla."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ncm.audits.departures import Collator
from ncm.audits.findings import audit
from ncm.audits.whole_texts import WholeTexts, whole_texts
from ncm.collate.witnesses import siglum
from ncm.core.arrays import Ints
from ncm.exports.apparatus.readings import id_at, list_readings
from ncm.run import Run
from ncm.variants.selection import Selection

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
    findings = audit(run)
    whole = whole_texts(mined := findings.mined)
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
    moved = findings.moved if selection.admits("transposition") else []
    table = pd.concat(list_readings(collator, number, witnesses, is_chosen, moved), ignore_index=True)
    table["siglum"] = whole.versions[table["witness"]].map(sigla)
    absent = whole.versions.difference([base, *names], sort=False).tolist()
    return Apparatus(base, sigla, absent, [*_passages(whole, number, table)])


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
    tails = " … " + whole.quote(tail.starts[is_long], ends[is_long]) + id_at(whole, ends[is_long] - 1).where(is_far, "")
    return lemmas + tails.set_axis(np.flatnonzero(is_long)).reindex(lemmas.index, fill_value="")


def _grouped(rows: Sequence[Sequence[Any]]) -> list[Reading]:
    readings: dict[tuple[str, object], Reading] = {}
    for *_, term, key, text, own in rows:
        sigla = readings.setdefault((term, key), Reading(term, text, [])).sigla
        sigla += [own] * (own not in sigla[-1:])
    return [*readings.values()]
