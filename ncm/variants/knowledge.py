"""What was learned about a corpus as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass

from ncm.channel.model import Channel
from ncm.languages.entries import Entry
from ncm.languages.language import Language
from ncm.text.tokens import Tokenizer
from ncm.text.vocabulary import Forms


@dataclass(frozen=True, slots=True)
class Knowledge:
    tokenizer: Tokenizer
    forms: Forms
    language: Language
    entries: Sequence[Entry]  # for each key
    channel: Channel
