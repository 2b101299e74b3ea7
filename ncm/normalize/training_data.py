"""What a normaliser learns from."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

import pandas as pd

from ncm.lexicon.language import Language


@dataclass(frozen=True, slots=True)
class TrainingData:
    mappings: pd.DataFrame  # source, target, type, count, confidence, is_word; a kept form is its own target
    barred: frozenset[tuple[str, str]]  # rejected pairs, and those of types that were not chosen
    unspelled: Set[str]  # old forms whose plain spelling the target lacks
    source_counts: Mapping[str, int]
    target_counts: Mapping[str, int]
    source_names: Set[str]  # words that always begin with a capital
    target_names: Set[str]
    target_texts: Sequence[str]
    language: Language
    trusted: bool  # people made the pairs, word by word
