"""Tell the language of each version on its own: Nynorsk beside Bokmål, Middle English beside English."""

from collections.abc import Sequence

import numpy as np

from ncm.core.arrays import unpack_all
from ncm.core.hashing import Tally
from ncm.lexicon.analysis import Lexicon
from ncm.lexicon.language import common_words
from ncm.lexicon.pack import later_stage
from ncm.variants.classes.thresholds import CLASSES


def languages_of_sides(counts: Sequence[Tally], comparisons: int, lexicon: Lexicon) -> list[tuple[str, str]]:
    """Name the languages of each comparison's source and target. `counts` are the keys of both sides.

    A version is in the run's language, unless the common words of another cover clearly more of it. If that held for
    all, the user has named another language than the text's, and is obeyed; only an older stage is then told.
    """
    own, common = lexicon.language.code, common_words()
    if own not in common:
        return [(own, own)] * comparisons
    codes, numbers = [*common], {word: number for number, word in enumerate(lexicon.forms.words)}
    is_common = np.zeros((len(numbers), len(codes)), np.bool_)
    for column, listed in enumerate(common.values()):
        is_common[[numbers[word] for word in listed if word in numbers], column] = True
    told = []
    for side in counts:
        owners, keys = unpack_all(side.keys)
        words = lexicon.words_of_keys[keys]
        rows = np.flatnonzero(is_common[words].any(axis=1))
        covered = np.zeros((comparisons, len(codes)))
        np.add.at(covered, owners[rows], is_common[words[rows]] * side.sums[rows, None])
        margins = np.maximum(
            CLASSES.language_margin * np.bincount(owners, side.sums, comparisons), CLASSES.language_words
        )
        covered[:, codes.index(own)] += margins
        told.append([codes[column] for column in covered.argmax(axis=1).tolist()])
    if own not in (*told[0], *told[1]):
        told = [[code if own in (later_stage(code), code) else own for code in side] for side in told]
    return [_shared_stage(*languages) for languages in zip(*told, strict=True)]


def _shared_stage(first: str, second: str) -> tuple[str, str]:
    """An older stage knows all that its language does, and so serves both sides."""
    if later_stage(first) != later_stage(second):
        return first, second
    older = first if later_stage(first) != first else second
    return older, older
