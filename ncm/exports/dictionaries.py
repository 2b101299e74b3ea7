"""Give a dictionary as lines in the formats of other tools: Solr, TRACER and Norma."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import pandas as pd


class Lines(NamedTuple):
    lines: list[str]
    left_out: int = 0  # entries that the format cannot hold
    why: str = ""


def plain_dictionary(dictionary: pd.DataFrame) -> Lines:
    return Lines([f"{old}\t{new}" for old, new in zip(dictionary["source"], dictionary["target"], strict=True)])


def solr_synonyms(dictionary: pd.DataFrame) -> Lines:
    """Map to each target its sources. Terms of symbols alone are left out, or Lucene would refuse the whole file."""
    entries = zip(dictionary["source"], dictionary["target"], strict=True)
    has_letters = [all(re.search(r"[^\W_]", word) for word in f"{old} {new}".split()) for old, new in entries]
    groups = dictionary.loc[has_letters].groupby("target", sort=False)["source"]
    lines = [f"{', '.join(map(_solr_term, olds))} => {_solr_term(str(new))}" for new, olds in groups]
    return Lines(lines, has_letters.count(False), "hold a term of symbols alone")


def _solr_term(term: str) -> str:
    return re.sub(r"[\\,]|=(?=>)|^#", lambda match: f"\\{match[0]}", term)


def tracer_lemmas(words: pd.DataFrame, dictionary: pd.DataFrame, senses: Callable[[str], list[int]]) -> Lines:
    """List each form with its normal form's lemma. `senses` counts a lemma's as noun, verb, adjective and adverb."""

    def tag(lemma: str) -> str:
        counts = senses(lemma)
        return "nvad"[counts.index(max(counts))] if any(counts) else "x"

    lemmas = dict(zip(words["word"], words["lemma"], strict=True))
    normal = dict(zip(dictionary["source"], dictionary["target"], strict=True))
    bases = {form: lemmas.get(normal.get(form, form), normal.get(form, form)) for form in (*normal, *lemmas)}
    return _without_spaces(sorted((form, base, tag(base)) for form, base in bases.items()))


def tracer_synonyms(sets: pd.DataFrame) -> Lines:
    groups = (members.split(", ") for members in sets["members"])
    return Lines(sorted({f"{a}\t{b}" for members in groups for a in members for b in members if a != b}))


def norma_training(mappings: pd.DataFrame) -> Lines:
    """Repeat each pair as often as it was seen, since Norma counts the lines."""
    counted = norma_mapper(mappings)
    parts = (line.rpartition("\t") for line in counted.lines)
    return counted._replace(lines=[pair for pair, _, count in parts for _ in range(int(count))])


def norma_mapper(mappings: pd.DataFrame) -> Lines:
    return _without_spaces(zip(mappings["source"], mappings["target"], map(str, mappings["count"]), strict=True))


def _without_spaces(rows: Iterable[tuple[str, ...]]) -> Lines:
    lines = ["\t".join(row) for row in rows]
    kept = [line for line in lines if " " not in line]
    return Lines(kept, len(lines) - len(kept), "hold a space, which the format cannot")
