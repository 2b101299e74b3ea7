"""Morphology from the text itself: endings and beginnings that alternate over many stems inside one version."""

import sys
from collections.abc import Container, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Levenshtein, Prefix

from ncm.core.arrays import Floats, Ints, offsets_of, pack_all, ranges
from ncm.core.hashing import Table, look_up_all, number_keys, table_of, tally
from ncm.lexicon.entries import Entry
from ncm.text.vocabulary import number_strings
from ncm.variants.classes.pairs import WordPairs
from ncm.variants.classes.thresholds import CLASSES


class _Affixes(NamedTuple):
    """Each way to cut a word of the vocabulary into a stem and an affix at one end, sorted by the affix."""

    numbers: dict[str, int]  # of the affixes
    offsets: Ints  # of each affix's cuts
    stems: Ints
    words: Ints
    completed: Table  # an affix and a stem to 1 more than their word


class Morphology(NamedTuple):
    """The vocabulary, as bare skeletons, so that old spelling hides no ending."""

    endings: _Affixes
    beginnings: _Affixes  # written backwards
    lemmas: Ints  # of each word by the dictionary, or -1
    counts: Sequence[Table]  # by comparison and word, in the old versions and in the new


def learn_morphology(pairs: WordPairs) -> Morphology:
    old, new = (lexicon.entries for lexicon in pairs.lexicons)
    numbers: dict[str, int] = {}
    words = number_strings(numbers, [entry.bare_skeleton for entry in old])
    known = {
        word: entry.lemma
        for side in (old, new)
        for word, entry in zip(words.tolist(), side, strict=True)
        if entry.is_known
    }
    lemmas = np.full(len(numbers), -1)
    lemmas[[*known]] = number_strings({}, [*known.values()])
    counts = [table_of(*tally(pack_all(side.keys >> 32, words[side.keys & 0xFFFFFFFF]))) for side in pairs.counts]
    return Morphology(_index([*numbers]), _index([word[::-1] for word in numbers]), lemmas, counts)


def _index(words: Sequence[str]) -> _Affixes:
    texts = pa.array(words, pa.string())
    lengths, cuts = np.array(pc.utf8_length(texts)), range(CLASSES.longest_affix + 1)
    rows = [np.flatnonzero(lengths >= cut + CLASSES.shortest_stem) for cut in cuts]
    parts = [(texts.take(own), -cut or sys.maxsize >> 32) for cut, own in zip(cuts, rows, strict=True)]
    stems = pa.concat_arrays([pc.utf8_slice_codeunits(own, 0, cut) for own, cut in parts]).dictionary_encode()
    affixes = pa.concat_arrays([pc.utf8_slice_codeunits(own, cut) for own, cut in parts]).dictionary_encode()
    order = np.argsort(np.array(affixes.indices), kind="stable")
    numbers, own_stems, own_words = (
        np.array(column)[order] for column in (affixes.indices, stems.indices, np.concatenate(rows))
    )
    offsets = offsets_of(np.bincount(numbers, None, len(affixes.dictionary) + 1))  # the last affix is any unseen one
    names = {affix: number for number, affix in enumerate(affixes.dictionary.to_pylist())}
    return _Affixes(names, offsets, own_stems, own_words, table_of(pack_all(numbers, own_stems), own_words + 1.0))


def measure_forms(
    old: Sequence[Entry], new: Sequence[Entry], comparisons: Ints, morphology: Morphology
) -> pd.DataFrame:
    """Cut each two words around their longest common part, and look for the same alternation on other stems.

    stem: the letters of that part
    ending, beginning: the most letters that either word has after it, and before it
    ending_stems, beginning_stems: the other stems that have both affixes in the old version, and in the new one too
    ending_share, beginning_share: of the words with the rarer affix, those whose stem has both in the new version
    ending_lemmas, beginning_lemmas: of the stems that have both by the dictionary, those that it gives one lemma
    is_listed_form: whether a pack has the two affixes as those of one stem
    """
    cuts = [_around_stem(a.bare_skeleton, b.bare_skeleton) for a, b in zip(old, new, strict=True)]
    columns: dict[str, Any] = {
        "stem": [stem for _, stem, _ in cuts],
        "is_listed_form": [*map(_is_listed_form, old, new)],
    }
    columns["is_within_reach"] = [
        stem >= CLASSES.shortest_reached
        and not any(starts)
        and 0 < max(map(len, ends)) <= entry.language.pack.inflection_reach
        for (starts, stem, ends), entry in zip(cuts, old, strict=True)
    ]
    for name, index, affixes in (
        ("ending", morphology.endings, [ends for _, _, ends in cuts]),
        ("beginning", morphology.beginnings, [starts for starts, _, _ in cuts]),
    ):
        columns[name] = [max(len(a), len(b)) for a, b in affixes]
        unseen = len(index.numbers)
        numbers = [
            (index.numbers.get(a, unseen), index.numbers.get(b, unseen) if a != b else unseen) for a, b in affixes
        ]
        found = _alternations(np.array(numbers, np.int64).reshape(-1, 2), comparisons, index, morphology)
        columns |= {f"{name}_{measure}": values for measure, values in found.items()}
    return pd.DataFrame(columns)


def _around_stem(first: str, second: str) -> tuple[tuple[str, str], int, tuple[str, str]]:
    """Give what two words have before their stem, backwards; the length of the stem; and what they have after it."""
    start, other_start, length = 0, 0, Prefix.similarity(first, second)
    if length <= CLASSES.shortest_stem:
        longest = max(Levenshtein.editops(first, second).as_matching_blocks(), key=lambda block: block.size)
        if longest.size > length:
            start, other_start, length = longest.a, longest.b, longest.size
    before = first[:start][::-1], second[:other_start][::-1]
    return before, length, (first[start + length :], second[other_start + length :])


def _alternations(affixes: Ints, comparisons: Ints, index: _Affixes, morphology: Morphology) -> dict[str, Floats]:
    sizes = np.diff(index.offsets)
    rarer, other = np.where((sizes[affixes[:, :1]] > sizes[affixes[:, 1:]]), affixes[:, ::-1], affixes).T
    numbers, firsts = number_keys(pack_all(rarer, other))
    # For each alternation, the pairs of words that show it.
    cuts = ranges(index.offsets[rarer[firsts]], index.offsets[rarer[firsts] + 1])
    owners = np.repeat(np.arange(len(firsts)), sizes[rarer[firsts]])
    partners = look_up_all(index.completed, pack_all(other[firsts][owners], index.stems[cuts])).astype(np.int64) - 1
    owners, words, partners = (column[partners >= 0] for column in (owners, index.words[cuts], partners))
    lemmas = morphology.lemmas[words], morphology.lemmas[partners]
    are_known = (lemmas[0] >= 0) & (lemmas[1] >= 0)
    known, same = (np.bincount(owners, own, len(firsts)) for own in (are_known, are_known & (lemmas[0] == lemmas[1])))
    # For each alternation and comparison, those that one version has both of.
    cases, case_firsts = number_keys(pack_all(numbers, comparisons))
    offsets, shown = offsets_of(np.bincount(owners, None, len(firsts))), numbers[case_firsts]
    rows, askers = ranges(offsets[shown], offsets[shown + 1]), np.repeat(np.arange(len(shown)), np.diff(offsets)[shown])
    keys = [pack_all(comparisons[case_firsts][askers], side[rows]) for side in (words, partners)]
    old, new = (
        (np.bincount(askers, (look_up_all(own, keys[0]) > 0) & (look_up_all(own, keys[1]) > 0), len(shown)) - 1).clip(
            0
        )[cases]
        for own in morphology.counts
    )
    return {
        "stems": np.minimum(old, new),
        "share": new / (sizes[rarer] + CLASSES.unseen_stems),
        "lemmas": ((same - 1).clip(0) / (known + CLASSES.back_off))[numbers],
    }


def _is_listed_form(old: Entry, new: Entry) -> bool:
    language = old.language
    return (
        _end_in_one_set(old.letters, new.letters, language.endings)
        or _end_in_one_set(old.bare_skeleton, new.bare_skeleton, language.endings)
        or _end_in_one_set(old.bare_skeleton[::-1], new.bare_skeleton[::-1], language.beginnings)
    )


def _end_in_one_set(first: str, second: str, pairs: Container[tuple[str, str]]) -> bool:
    shared = Prefix.similarity(first, second)
    cuts = range(max(CLASSES.shortest_stem, shared - 2), shared + 1)
    return any((first[cut:], second[cut:]) in pairs for cut in cuts)
