"""One word written for several: today, gehts, don't, κἀγώ."""

from ncm.alignment.thresholds import SpanThresholds
from ncm.alignment.word_features import APOSTROPHE, VOWEL, WordFeatures
from ncm.core.arrays import Ints
from ncm.core.kernels import leaf


@leaf
def is_fusion(features: WordFeatures, whole: int, parts: Ints, tuning: SpanThresholds) -> bool:
    """Does a word have the letters of some others? Two may lose a few where they meet, or anywhere for an apostrophe.

    Beside a form of the same word only vowels may be lost, since "loved" is not short for "love and".
    """
    word, total = features.letters[features.letter_offsets[whole] : features.letter_offsets[whole + 1]], 0
    for part in parts:
        total += _length(features, part)
    front = back = 0  # letters with which the word and the parts both begin, and both end
    while front < min(len(word), total) and word[front] == _letter(features, parts, front):
        front += 1
    if front == total == len(word) or len(parts) > 2:
        return front == total == len(word)
    while back < min(len(word), total) and word[-1 - back] == _letter(features, parts, total - 1 - back):
        back += 1
    seam, stem = _length(features, parts[0]), features.stems[whole]
    is_form = stem in (features.stems[parts[0]], features.stems[parts[1]])
    for cut in range(1, min(front + 1, len(word))):
        for new in range(2 if features.letter_kinds[word[cut]] else 1):  # a vowel or an apostrophe, for what is lost
            rest = len(word) - cut - new
            lost = total - cut - rest
            if not (0 < rest <= back and 0 < lost <= tuning.max_elided):
                continue
            are_vowels = True
            for at in range(cut, cut + lost):
                are_vowels &= features.letter_kinds[_letter(features, parts, at)] == VOWEL
            fits = cut <= seam <= cut + lost and (are_vowels or (lost <= tuning.max_fused and not (is_form or new)))
            if fits or (new and features.letter_kinds[word[cut]] == APOSTROPHE):
                return True
    return False


@leaf
def _length(features: WordFeatures, word: int) -> int:
    return int(features.letter_offsets[word + 1] - features.letter_offsets[word])


@leaf
def _letter(features: WordFeatures, words: Ints, at: int) -> int:
    """Give a letter of some words, as if they were written together."""
    for word in words:
        if at < _length(features, word):
            return int(features.letters[features.letter_offsets[word] + at])
        at -= _length(features, word)
    return -1
