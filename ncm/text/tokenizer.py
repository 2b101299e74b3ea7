"""What decides the words of a text: the user's settings, the rules of the packs, and what the text has taught."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import regex

from ncm.text.keys import in_lower_case, plain_typography, without_diacritics


class WordRules(NamedTuple):
    """The section `words` of the packs. Patterns are for the `regex` package, and write any apostrophe as '."""

    elisions: tuple[str, ...] = ()  # patterns that match at an apostrophe which ends the word before it
    rewrites: tuple[tuple[str, str], ...] = ()  # patterns, each with what stands for it in a key
    capitals: tuple[tuple[str, str], ...] = ()  # capital and small letter, where they are not Unicode's pair


@dataclass(frozen=True)
class Tokenizer:
    """How text is split, and how its tokens are compared."""

    at_spaces: bool = False  # the text is tokenised already
    lacunae: tuple[str, ...] = ()  # signs for lost text; each is one token
    fold_diacritics: bool = False
    rules: WordRules = WordRules()  # noqa: RUF009 - a tuple
    unspaced_words: Mapping[str, float] = field(default_factory=dict)  # each with its autonomy: see branching.py

    def plain(self, text: str) -> str:
        """Write a word or phrase as it is compared, but for its case."""
        plain = self.rewritten(" ".join(plain_typography(text).split()))
        return without_diacritics(plain) or plain if self.fold_diacritics else plain

    def key(self, text: str) -> str:
        """Write a word or phrase as it is compared and listed."""
        return self.lower(self.plain(text))

    def rewritten(self, text: str) -> str:
        """Apply the rewrites of the packs, which spare words in plain ASCII."""
        for pattern, new in () if text.isascii() else self._rewrites:
            text = pattern.sub(new, text) or text
        return text

    def lower(self, text: str) -> str:
        for capital, small in self.rules.capitals:
            text = text.replace(capital, small)
        return in_lower_case(text)

    def upper(self, text: str) -> str:
        for capital, small in self.rules.capitals:
            text = text.replace(small, capital)
        return text.upper()

    def unfolded(self) -> "Tokenizer":
        """Give the tokeniser whose keys keep their diacritics."""
        return replace(self, fold_diacritics=False)

    @cached_property
    def _rewrites(self) -> list[tuple[regex.Pattern[str], str]]:
        return [(regex.compile(pattern, regex.V1), new) for pattern, new in self.rules.rewrites]
