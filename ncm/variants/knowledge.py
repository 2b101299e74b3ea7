"""What was learned about a corpus as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass

from ncm.alignment.model import Model
from ncm.lexicon.analysis import Entry
from ncm.lexicon.language import Language
from ncm.text.tokens import Tokenizer
from ncm.text.vocabulary import Forms


@dataclass(frozen=True, slots=True)
class Knowledge:
    tokenizer: Tokenizer
    forms: Forms
    language: Language
    entries: Sequence[Entry]  # for each key
    model: Model
