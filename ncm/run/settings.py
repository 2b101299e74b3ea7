"""What the user can choose about mining."""

from dataclasses import dataclass

from ncm.errors import NcmError
from ncm.text.tokens import Tokenizer


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The settings that a run's results depend on."""

    lang: str | None = None
    """An ISO 639 code; by default the language is told from the text."""

    lacunae: tuple[str, ...] = ()
    """Signs for lost text, such as "[…]". What stands opposite one yields no rule."""

    fold_diacritics: bool = False
    """Take words that differ only in accents or letter shapes as the same word."""

    def __post_init__(self) -> None:
        if any(not sign or sign != sign.strip() for sign in self.lacunae):
            raise NcmError("the sign for a lacuna must not be empty, or begin or end with a space")

    def tokenizer(self, at_spaces: bool = False) -> Tokenizer:
        return Tokenizer(at_spaces, tuple(self.lacunae), self.fold_diacritics)
