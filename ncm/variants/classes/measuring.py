"""Gather all the evidence about the pairs of words, first as they are written and then in their standard spelling."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from ncm.core.arrays import Flags
from ncm.core.hashing import Tally
from ncm.lexicon.analysis import Lexicon
from ncm.lexicon.edit_types import Is, types_that
from ncm.lexicon.entries import Entry
from ncm.resources import shipped_weights
from ncm.text.vocabulary import number_strings
from ncm.variants.classes.classifier import is_one_word
from ncm.variants.classes.columns import TYPES
from ncm.variants.classes.exact import exact_class
from ncm.variants.classes.letters import measure_letters, measure_regularity
from ncm.variants.classes.meaning import measure_exchange, measure_senses
from ncm.variants.classes.morphology import Morphology, learn_morphology, measure_forms
from ncm.variants.classes.pairs import WordPairs, word_pairs
from ncm.variants.classes.thresholds import CLASSES
from ncm.variants.classes.usage import measure_use, measure_words
from ncm.variants.word_use import Incidence

_SIDES = ("old", "before", "after"), ("new", "after", "before")


def measure_pairs(
    table: pd.DataFrame, incidence: Incidence, counts: Sequence[Tally], lexicon: Lexicon, names: Flags
) -> tuple[pd.DataFrame, list[Entry]]:
    """Measure the candidates that `incidence` has, and give the lexicon's entries with what that has shown."""
    groups = [*word_pairs(incidence, table["similarity"].to_numpy(), counts, lexicon)]
    if not groups:
        return pd.DataFrame(columns=[*TYPES], index=pd.RangeIndex(0)).astype(TYPES), [*lexicon.entries]
    entries, parts, standards = _in_own_languages(lexicon, groups), [], dict[str, Entry]()
    morphologies = [*map(learn_morphology, groups)]
    for pairs, morphology in zip(groups, morphologies, strict=True):
        parts.append(_as_written(pairs, morphology, names).set_axis(pairs.candidates))
        standards |= _standards(pairs, parts[-1])
    for number, (pairs, morphology) in enumerate(zip(groups, morphologies, strict=True)):
        parts[number] = parts[number].join(_as_standard(pairs, morphology, standards).set_axis(pairs.candidates))
        parts[number].update(_older_in_standard(pairs, parts[number]["exact"].tolist(), standards))
    measured = pd.concat(parts).sort_index()

    lemmas = number_strings({}, (standards.get(entry.key, entry).lemma for entry in entries))
    uses = np.bincount(lemmas[lexicon.forms.table.keys], lexicon.form_counts * lexicon.forms.table.is_word)
    own, seen = table.loc[measured.index], np.bincount(incidence.variants, incidence.uses)[measured.index]
    exchange = measure_exchange(
        lemmas[own["source_key"]], lemmas[own["target_key"]], own["count"].to_numpy(), seen, uses
    )
    settled = [
        replace(standards[entry.key], key=entry.key, cited=entry.cited)
        if entry.key in standards and not entry.is_current
        else entry
        for entry in entries
    ]
    return measured.assign(**exchange)[[*TYPES]].astype(TYPES), settled


def _in_own_languages(lexicon: Lexicon, groups: Sequence[WordPairs]) -> list[Entry]:
    """Analyse a word that the run's language lacks in that of a version which has it."""
    entries = [*lexicon.entries]
    for other in {id(own): own for pairs in groups for own in pairs.lexicons if own is not lexicon}.values():
        entries = [b if b.lemmas and not a.lemmas else a for a, b in zip(entries, other.entries, strict=True)]
    return entries


def _as_written(pairs: WordPairs, morphology: Morphology, names: Flags) -> pd.DataFrame:
    letters = measure_letters(pairs)
    is_alike = letters["closeness"] >= CLASSES.alike
    columns = letters | measure_use(pairs, letters["closeness"]) | measure_words(pairs, names)
    are_known = (columns["old_known"] & columns["new_known"] & (columns["is_foreign"] == 0)) * columns["coverage"]
    columns |= measure_regularity(pairs, np.flatnonzero(is_alike), are_known)
    is_shared = [columns[f"{form}_{other}"] > CLASSES.in_use * columns[f"{form}_{own}"] for form, own, other in _SIDES]
    flags = is_alike | columns["same_lemma"], is_shared[0] & is_shared[1]
    exact = [*map(exact_class, pairs.old, pairs.new, *(own.tolist() for own in flags))]
    forms = _forms(pairs.old, pairs.new, pairs, morphology).add_prefix("written_")
    return pd.DataFrame(exact, columns=["exact", "exact_reason"], dtype="str").join([pd.DataFrame(columns), forms])


def _standards(pairs: WordPairs, measured: pd.DataFrame) -> dict[str, Entry]:
    """Find the word that each old form usually is, in another spelling or with an older ending: sonnes is sons."""
    is_likely = is_one_word(measured, shipped_weights("variants"))
    is_same = measured["exact"].isin(types_that(Is.RESPELLING)) | ((measured["exact"] == "") & is_likely)
    kept = np.bincount(pairs.counts[1].keys & 0xFFFFFFFF, pairs.counts[1].sums, len(pairs.lexicons[0].entries))
    rows = np.flatnonzero(is_same & (~measured["old_known"] | (measured["uses"] > kept[pairs.own("old")])))
    ascending = rows[np.argsort(pairs.own("uses")[rows], kind="stable")]
    return {pairs.old[row].key: pairs.new[row] for row in ascending.tolist()}


def _as_standard(pairs: WordPairs, morphology: Morphology, standards: Mapping[str, Entry]) -> pd.DataFrame:
    old, new = ([standards.get(entry.key, entry) for entry in side] for side in (pairs.old, pairs.new))
    return _forms(old, new, pairs, morphology).assign(**measure_senses(old, new))


def _older_in_standard(pairs: WordPairs, exact: Sequence[str], standards: Mapping[str, Entry]) -> pd.DataFrame:
    """Find what a pack has as dialect once the old form is respelt: brethern/brothers is brethren/brothers."""
    found = {
        candidate: exact_class(standard, new, are_alike=True, share_both=False)
        for candidate, old, new, type_ in zip(pairs.candidates.tolist(), pairs.old, pairs.new, exact, strict=True)
        if not (type_ or old.is_current) and (standard := standards.get(old.key, new)).key != new.key
    }
    table = pd.DataFrame([*found.values()], [*found], ["exact", "exact_reason"], "str")
    return table[table["exact"].isin(types_that(Is.ARCHAIC))]


def _forms(old: Sequence[Entry], new: Sequence[Entry], pairs: WordPairs, morphology: Morphology) -> pd.DataFrame:
    skeletons = ([entry.bare_skeleton for entry in side] for side in (old, new))
    likeness = cpdist(*skeletons, scorer=Levenshtein.normalized_similarity)
    rows = np.flatnonzero(likeness >= CLASSES.alike)
    old_alike, new_alike = ([side[row] for row in rows.tolist()] for side in (old, new))
    forms = measure_forms(old_alike, new_alike, pairs.own("comparison")[rows], morphology).astype(float)
    return forms.set_axis(rows).reindex(range(len(old)), fill_value=0).assign(likeness=likeness)
