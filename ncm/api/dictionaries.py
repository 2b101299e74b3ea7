"""Write a run's dictionary for other tools."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from ncm.api.normalizing import Goal, load_normalizer
from ncm.core.output import replacing
from ncm.exports import dictionaries
from ncm.exports.dictionaries import Lines
from ncm.lexicon.language import load_language
from ncm.run import Run
from ncm.variants.selection import Selection


def dictionary(run: Run, goal: Goal | None = None) -> pd.DataFrame:
    """The mappings that hold without context: source, target, class, type, count, share, confidence and basis."""
    return load_normalizer(run, goal).dictionary


def write_dictionary(run: Run, name: str, path: Path, goal: Goal, selection: Selection) -> str:
    """Write one of DICTIONARY_FORMATS, and say what the format could not hold."""
    lines, left_out, why = DICTIONARY_FORMATS[name](run, goal, selection)
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)
    return f"Left out {left_out:,} of the entries, which {why}." if left_out else ""


def _tracer_lemmas(run: Run, goal: Goal, selection: Selection) -> Lines:
    thesaurus = load_language(run.manifest["language"]["code"]).thesaurus
    return dictionaries.tracer_lemmas(run.store.words, selection.rows_of(dictionary(run, goal)), thesaurus.sense_counts)


def _of_dictionary(write: Callable[[pd.DataFrame], Lines]) -> Callable[[Run, Goal, Selection], Lines]:
    return lambda run, goal, selection: write(selection.rows_of(dictionary(run, goal)))


def _of_outcomes(write: Callable[[pd.DataFrame], Lines]) -> Callable[[Run, Goal, Selection], Lines]:
    return lambda run, goal, selection: write(selection.rows_of(load_normalizer(run, goal).outcomes))


DICTIONARY_FORMATS: dict[str, Callable[[Run, Goal, Selection], Lines]] = {
    "dictionary": _of_dictionary(dictionaries.plain_dictionary),
    "solr": _of_dictionary(dictionaries.solr_synonyms),
    "tracer-lemmas": _tracer_lemmas,
    "tracer-synonyms": lambda run, _, selection: dictionaries.tracer_synonyms(selection.rows_of(run.synonym_sets())),
    "norma-training": _of_outcomes(dictionaries.norma_training),
    "norma-mapper": _of_outcomes(dictionaries.norma_mapper),
}
