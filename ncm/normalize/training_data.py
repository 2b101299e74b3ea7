"""What a normaliser learns from. Its words keep their diacritics, also where the run folds them."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from ncm.core.arrays import Ints
from ncm.lexicon.language import Language
from ncm.text.vocabulary import Tokenizer


class WordRow(NamedTuple):
    """Running text, with an empty word after each passage."""

    names: list[str]
    words: Ints


@dataclass(frozen=True, slots=True)
class TrainingData:
    mappings: pd.DataFrame  # source, target, type, count, confidence, is_word; a kept form is its own target
    barred: frozenset[tuple[str, str]]  # rejected pairs, and those of types that were not chosen
    unspelled: Set[str]  # old forms whose plain spelling the target lacks
    source_counts: Mapping[str, int]
    target_counts: Mapping[str, int]
    target_text: WordRow
    capitals: Set[str]  # old forms that are only found with a capital, if only because they open a sentence
    names: Set[str]  # the words that the lexicon has as capitalised
    apostrophe: str  # the sign that the target uses
    tokenizer: Tokenizer
    language: Language
    trusted: bool  # people made the pairs, word by word
