"""The keys that tokens are compared by. The text itself is never changed."""

import unicodedata
from enum import IntEnum

import regex

from ncm.text.characters import APOSTROPHES, HYPHENS, INVISIBLES, UNSPACED_SCRIPTS, WORD_SIGNS

_TYPOGRAPHY = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-") | dict.fromkeys(INVISIBLES))
_LETTER_SHAPES = str.maketrans(
    {"æ": "ae", "œ": "oe", "ß": "ss", "ſ": "s", "ϲ": "σ", "ꝛ": "r", "ø": "o", "ł": "l", "đ": "d", "ı": "i"}
)
# Accents, Hebrew points and Arabic vowels. The vowel signs of Indic scripts are letters in all but name.
_DIACRITICS = regex.compile(r"[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u064b-\u065f[\p{Hebrew}&&\p{Mn}]]", regex.V1)
_WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{Co}}{WORD_SIGNS}]--[{APOSTROPHES}]]", regex.V1)
_UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]")


class Kind(IntEnum):
    """What a token is. Words come first, so that `kind <= CHARACTER` tests for one."""

    WORD = 0
    CHARACTER = 1  # of a script that is written without spaces
    OPENING = 2
    DASH = 3
    SIGN = 4
    LACUNA = 5
    END = 6


def kind_of(form: str) -> Kind:
    if not form:
        return Kind.END
    if _WORD.search(form):
        return Kind.CHARACTER if _UNSPACED.match(form) else Kind.WORD
    return {"Ps": Kind.OPENING, "Pi": Kind.OPENING, "Pd": Kind.DASH}.get(unicodedata.category(form[0]), Kind.SIGN)


def plain_typography(text: str) -> str:
    """Write a text with one apostrophe, one hyphen and one way to encode each accent: Jacob’s is Jacob's."""
    return unicodedata.normalize("NFC", text.translate(_TYPOGRAPHY))


def key_of(text: str) -> str:
    """Give the form under which a word is listed: plain typography, in lower case."""
    return plain_typography(text).lower()


def phrase_key(text: str) -> str:
    """Give the key of one word or several, with single spaces between them."""
    return " ".join(key_of(text).split())


def without_diacritics(text: str) -> str:
    """Drop accents and old shapes of letters: ἀρχῇ is αρχη, æternam is aeternam, ſeind is seind."""
    if text.isascii():
        return text
    return unicodedata.normalize(
        "NFC", _DIACRITICS.sub("", unicodedata.normalize("NFKD", text)).translate(_LETTER_SHAPES)
    )


def letters_of(key: str) -> str:
    """Reduce a key to the bare letters by which words are aligned."""
    return without_diacritics(key).replace("-", "").replace("ς", "σ") or key
