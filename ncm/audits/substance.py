"""Edits that leave the wording alone although their type does not say so, since it takes their place to see it.

They are those of speech prefixes, contractions, and words that have only crossed from one line into the next.
"""

import re
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise

import numpy as np
import pandas as pd

from ncm.audits.mined import MinedCorpus, StoredEdits
from ncm.audits.speakers import speech_prefixes
from ncm.audits.texts import Texts
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Ints, offsets_of, ranges
from ncm.core.hashing import row_hashes
from ncm.lexicon.edit_types import Is, types_that
from ncm.lexicon.pack import WordMap


def with_all_accidentals(mined: MinedCorpus, contractions: WordMap) -> MinedCorpus:
    """Mark these edits as accidental too. `contractions` are those of the language's pack."""
    rows, is_accidental = np.flatnonzero(~mined.is_accidental & ~mined.is_move), mined.is_accidental.copy()
    for test in (_in_speech_prefixes, partial(_in_contractions, contractions), _cross_lines):
        found = test(mined, mined.edits.take(rows))
        is_accidental[rows[found]], rows = True, rows[~found]
    return replace(mined, is_accidental=is_accidental)


def plain_words(mined: MinedCorpus) -> Ints:
    """Number the keys so that spellings of a word get one number.

    Each key goes to the commonest word that it is a spelling of. That is followed twice and no further, since long
    chains of spellings join any two short words.
    """
    texts, keys = mined.texts, mined.texts.keys
    is_spelling = mined.rules["type"].isin(types_that(Is.LOSSLESS)).to_numpy()[mined.edits.rules]
    edits = mined.edits.take(is_spelling & mined.edits.is_one_for_one)
    standards = texts.words["standard"].mask(texts.words["standard"] == "", texts.words.index.to_series())
    words = pd.factorize(standards)[0]
    counts = np.bincount(words[keys], None, len(words))
    by_count = np.argsort(counts, kind="stable")
    ranks = np.argsort(by_count)
    best, sides = ranks.copy(), (words[keys[edits.starts]], words[keys[edits.target_starts]])
    for own, other in (sides, sides[::-1]):
        np.maximum.at(best, own, ranks[other])
    following = by_count[best]
    return np.asarray(following[following[words]])


def _in_speech_prefixes(mined: MinedCorpus, edits: StoredEdits) -> Flags:
    if not (is_prefix := speech_prefixes(mined)).any():
        return np.zeros(len(edits.pairs), bool)
    spoken = offsets_of((mined.texts.is_word & ~is_prefix).astype(np.int8))
    return np.asarray(
        (spoken[edits.starts] == spoken[edits.ends]) & (spoken[edits.target_starts] == spoken[edits.target_ends])
    )


def _in_contractions(contractions: WordMap, mined: MinedCorpus, edits: StoredEdits) -> Flags:
    """Find the runs of edits whose sides are the same once their contractions are written out.

    A run is tried with the kept word on either side too, since that may be half of the contraction: "in's", "in 's".
    """
    texts, keys = mined.texts, mined.texts.forms.keys
    runs, spans = edits.joined(texts, 0)
    spellings = [(key, standard or key) for key, standard in zip(keys, texts.words["standard"].tolist(), strict=True)]
    marks = offsets_of(np.array(["'" in key + standard for key, standard in spellings], np.int8)[texts.keys])
    has_mark = [marks[ends + 1] > marks[np.maximum(starts - 1, 0)] for starts, ends in (spans.source, spans.target)]
    longest = np.maximum(texts.word_count(*spans.source), texts.word_count(*spans.target))
    # One word with its apostrophe elsewhere is another form: son's, sons'.
    is_other_form = (marks[spans.ends + 1] > marks[spans.starts]) & (
        marks[spans.target_ends + 1] > marks[spans.target_starts]
    )
    is_other_form &= (mined.rules["type"] == "inflection").to_numpy()[spans.rules] & (texts.lemmas[spans.starts] >= 0)
    rows = np.flatnonzero(
        (has_mark[0] | has_mark[1]) & (longest <= AUDIT.longest_contraction) & ~(is_other_form & (longest == 1))
    )

    @cache
    def in_full(side: tuple[int, ...]) -> set[str]:
        """Write some tokens as they are and in full in every way, without spaces and signs."""
        ways = {_spelt([spellings[key][way] for key in side]) for way in (0, 1)}
        return {full for way in ways for full in (way.replace(" ", ""), *_written_out(way, contractions))} - {""}

    found = np.zeros(len(spans.pairs), bool)
    for before, after in ((0, 0), (1, 0), (0, 1)):
        rows = rows[~found[rows]]
        sides = (
            _keys_around(texts, starts[rows], ends[rows], before, after)
            for starts, ends in (spans.source, spans.target)
        )
        found[rows] = [not in_full(one).isdisjoint(in_full(other)) for one, other in zip(*sides, strict=True)]
    return found[runs]


def _keys_around(texts: Texts, starts: Ints, ends: Ints, before: int, after: int) -> list[tuple[int, ...]]:
    """List the keys of each span, with so many tokens around it in its text, and an apostrophe that follows them."""
    whole = texts.spans_of(texts.owners[starts])
    starts, ends = np.maximum(starts - before, whole.starts), np.minimum(ends + after, whole.ends - 1)
    ends = ends + np.array([key == "'" for key in texts.forms.keys])[texts.keys[ends]]
    flat, bounds = texts.keys[ranges(starts, ends)].tolist(), offsets_of(ends - starts).tolist()
    return [tuple(flat[start:end]) for start, end in pairwise(bounds)]


def _spelt(tokens: list[str]) -> str:
    """Join tokens to words with their apostrophes. One that is a token belongs to the word before it, or is a sign."""
    words = re.sub(r"[^\w' ]", "", re.sub(r"(?<=\w) '(?!\w)", "'", " ".join(tokens))).split()
    return " ".join(word for word in words if word.strip("'"))


def _written_out(words: str, contractions: WordMap) -> set[str]:
    """Replace each apostrophe, with the letters that it is listed with, in every way. If it is not, there is none."""
    if (at := words.find("'")) < 0:
        return {words.replace(" ", "")}
    return {
        full
        for short, longs in contractions.items()
        if (start := at - short.find("'")) >= 0 and words.startswith(short, start)
        for long in longs
        for full in _written_out(words[:start] + long.replace("'", "") + words[start + len(short) :], contractions)
    }


def _cross_lines(mined: MinedCorpus, edits: StoredEdits) -> Flags:
    """Find the words that one side has at the end of a pair, and the other at the start of the next."""
    texts, (runs, spans) = mined.texts, edits.joined(mined.texts, 0)
    comparisons, found = mined.column("comparison")[spans.pairs], np.zeros(len(spans.pairs), bool)
    rows = np.flatnonzero((np.diff(spans.pairs) == 1) & (np.diff(comparisons) == 0))
    words = cache(lambda: plain_words(mined)[texts.keys[texts.is_word]])
    for side in ("source", "target"):
        last, first = (spans.take(at).seen_from(side) for at in (rows, rows + 1))
        meets = texts.word_count(last.ends, texts.spans_of(texts.owners[last.starts]).ends) == 0
        meets &= texts.word_count(texts.spans_of(texts.owners[first.target_starts]).starts, first.target_starts) == 0
        meets &= (texts.word_count(*last.target) == 0) & (texts.word_count(*first.source) == 0)
        if meets.any():
            lost, gained = (
                word_hashes(words(), *texts.words_in(*own))
                for own in (last.take(meets).source, first.take(meets).target)
            )
            same = rows[meets][lost == gained]
            found[same] = found[same + 1] = True
    return found[runs]


def word_hashes(words: Ints, starts: Ints, ends: Ints) -> Ints:
    """Hash each span of some numbered words. An empty one has 0."""
    return row_hashes((words[ranges(starts, ends)] + 1).astype(np.int32), offsets_of(ends - starts))
