"""Find the forms that a user means by a word, and the rows of the list that have them."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags
from ncm.core.strings import looked_up, rows_in
from ncm.errors import checked_text
from ncm.store.reader import Store
from ncm.text.keys import phrase_key, without_diacritics


def forms_of(store: Store, word: str) -> "pd.Series[str]":
    """Give the lemma of each form of the run that is `word` or a spelling of it; for a lemma, of all its forms.

    Case and accents do not count, and * stands for any letters.
    """
    lemmas, pattern = store.lemmas, _pattern(word)
    standards = looked_up(lemmas.index, store.lexicon["standard"])
    is_written, is_lemma, is_standard = (_matches(own, pattern) for own in (lemmas.index, lemmas, standards))
    # The lexicon also follows spellings that the lemmas have found to be two words.
    is_respelt = is_standard & (rows_in(lemmas, lemmas[is_written]) >= 0)
    return lemmas[is_written | is_lemma | is_respelt]


def look_up(listed: pd.DataFrame, word: str, forms: Collection[str]) -> pd.DataFrame:
    """Find the rows with a word or phrase as a side, then those with one of its `forms`, then those with it inside."""
    pattern, sides = _pattern(word), [listed[side].str.lower() for side in ("source", "target")]
    tests = (
        [_matches(side, pattern) for side in sides],
        [rows_in(side, [*forms]) >= 0 for side in sides],
        [_matches(side, f"(.* )?{pattern}( .*)?") for side in sides],
    )
    ranks = np.select([first | second for first, second in tests], range(len(tests)), len(tests))
    return listed.take(np.argsort(ranks, kind="stable")[: np.count_nonzero(ranks < len(tests))]).reset_index(drop=True)


def _pattern(word: str) -> str:
    parts = re.split(r"\*+", without_diacritics(phrase_key(checked_text(word))))
    return r"[^ ]*".join(re.sub(r"[^\w\x80-\U0010ffff]", lambda sign: f"\\x{ord(sign[0]):02x}", part) for part in parts)


def _matches(texts: "pd.Series[str] | pd.Index[str]", pattern: str) -> Flags:
    bare = pd.Series(texts.array, copy=True)
    rows = np.flatnonzero(~bare.str.isascii())
    bare.array[rows] = [*map(without_diacritics, bare.take(rows).tolist())]
    return bare.str.fullmatch(pattern).to_numpy(bool)
