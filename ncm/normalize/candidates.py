"""The readings that a form may have: to stay, what the run has made of it, and what its letters suggest."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance.Levenshtein import distance

from ncm.core.arrays import Flags, Floats, Ints, offsets_of, owners
from ncm.lexicon.frequencies import Standing
from ncm.lexicon.numbers import in_figures
from ncm.normalize.ngrams import NgramModel
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.transducer import Transducer, propose
from ncm.normalize.vocabulary import Known, Vocabulary
from ncm.text.keys import without_diacritics

NONE = ""  # the reading which says that no other is right
NOT_PROPOSED = -1e3, -1e3


class Form(NamedTuple):
    key: str
    is_capital: bool


class Seen(NamedTuple):
    uses: int
    capitals: int  # of these


class Reader(NamedTuple):
    """All that is learned about single forms."""

    seen: Mapping[str, Mapping[str, Seen]]  # by old form and reading
    read_as: Mapping[str, int]  # how often each reading was given
    old_counts: Mapping[str, int]  # all uses of each form, whatever has become of them
    barred: Set[tuple[str, str]]
    transducer: Transducer
    channel: NgramModel
    vocabulary: Vocabulary
    respells: bool  # the run changes the letters of some word
    trusted: bool


class Candidates(NamedTuple):
    """Those of form n run from bounds[n] to bounds[n + 1]. Its first is to stay, and its last is NONE."""

    bounds: Ints
    olds: list[str]
    texts: list[str]
    known: Known
    counts: Floats  # how often the run has read the form so
    in_case: Floats  # how often when it had this case
    forward: Floats  # the transducer's log probabilities
    backward: Floats
    has_skeleton: Flags  # that of the form


def list_candidates(reader: Reader, forms: Sequence[Form]) -> Candidates:
    """Letters are asked about a form that is rare in the run and, unless its pairs are trusted, is no word of today."""
    vocabulary, keys = reader.vocabulary, [form.key for form in forms]
    capitals, seen = np.array([form.is_capital for form in forms], bool), [reader.seen.get(key, {}) for key in keys]
    uses = np.array([sum(own.uses for own in readings.values()) for readings in seen])
    is_open = (uses <= NORMALIZE.settled_uses) & (reader.trusted | ~vocabulary.known(keys, capitals).is_todays)
    is_open &= reader.respells
    skeletons = [*map(vocabulary.pack.skeleton, keys)]
    alike = vocabulary.with_skeletons(skeletons)
    guesses = _guesses(reader, [key if may else "" for key, may in zip(keys, is_open.tolist(), strict=True)], alike)
    options = [[*dict.fromkeys([key, *own, *more]), NONE] for key, own, more in zip(keys, seen, guesses, strict=True)]
    bounds, texts = offsets_of([*map(len, options)]), [text for own in options for text in own]
    of = owners(bounds)
    rows, known = [*zip(of.tolist(), texts, strict=True)], vocabulary.known(texts, capitals[of])
    counts, with_capital = np.array([seen[form].get(text, (0, 0)) for form, text in rows], float).T
    forward, backward = np.array([guesses[form].get(text, NOT_PROPOSED) for form, text in rows]).T
    has_skeleton = np.array([text in alike[form] for form, text in rows], bool)
    for row in np.flatnonzero(~has_skeleton & (known.standings == Standing.LISTED)).tolist():  # not all are indexed
        has_skeleton[row] = vocabulary.pack.skeleton(texts[row]) == skeletons[of[row]]
    in_case = np.where(capitals[of], with_capital, counts - with_capital)
    olds = [keys[form] for form, _ in rows]
    return Candidates(bounds, olds, texts, known, counts, in_case, forward, backward, has_skeleton)


def _guesses(reader: Reader, keys: Sequence[str], alike: Sequence[Set[str]]) -> list[dict[str, tuple[float, float]]]:
    """Spell words by their letters, with the log probabilities from both ends, and add the words that are `alike`."""
    words = [at for at, key in enumerate(keys) if _is_spelt(key) and (reader.trusted or " " not in key)]
    found = propose(reader.transducer, [keys[at] for at in words], reader.vocabulary.prefixes)
    guesses: list[dict[str, tuple[float, float]]] = [{} for _ in keys]
    for at in words:
        # Dictionaries have some words without their accents too, so only the run can speak for dropping one.
        others = (word for word in sorted(alike[at]) if not _only_lacks_marks(word, keys[at]))
        guesses[at] = dict.fromkeys(others, NOT_PROPOSED)
    scores = zip(found.forward.tolist(), found.backward.tolist(), strict=True)
    for word, text, own in zip(found.words.tolist(), found.texts, scores, strict=True):
        guesses[words[word]][text] = max(guesses[words[word]].get(text, own), own)
    return [
        {text: own for text, own in spellings.items() if _may_guess(reader, key, text, text in same)}
        for key, spellings, same in zip(keys, guesses, alike, strict=True)
    ]


def _only_lacks_marks(word: str, key: str) -> bool:
    return not key.isascii() and word == without_diacritics(key)


def _may_guess(reader: Reader, key: str, text: str, has_skeleton: bool) -> bool:
    """Letters cannot tell a possessive from a plural, nor what an elision has left out. Only trusted ones may try."""
    if not (text.isalpha() or any(map(str.isalpha, text))) or (key, text) in reader.barred:
        return False
    if reader.trusted or text == key:
        return True
    if "'" in key or "'" in text:
        host = reader.vocabulary.pack.host
        return text.count("'") == key.count("'") and (has_skeleton or (host(key) != key and host(text) != text))
    # The run would have shown a common form to be a word that the target has.
    was_missed = reader.old_counts.get(key, 0) >= NORMALIZE.common_form and text in reader.vocabulary.counts
    return not (was_missed and not has_skeleton) and not _loses_a_word(key, text, reader.vocabulary)


def _loses_a_word(key: str, text: str, vocabulary: Vocabulary) -> bool:
    """Is the first of two words that were written together left out, as in "zubeklagen" for "beklagen"?"""
    cuts = range(2, len(key) - len(text) + 2 if key[0] != text[0] else 0)
    return any(
        key[:cut] in vocabulary.counts and cut + distance(key[cut:], text) <= distance(key, text) for cut in cuts
    )


def _is_spelt(key: str) -> bool:
    """Numerals and initials are not."""
    is_word = any(map(str.isalpha, key)) and not any(map(str.isdigit, key))
    return is_word and 1 < len(key) <= NORMALIZE.longest_word and not in_figures(key)
