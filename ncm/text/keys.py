"""The keys that tokens are compared by. The text itself is never changed."""

import unicodedata
from enum import IntEnum

import regex

from ncm.resources import language_tables
from ncm.text.characters import APOSTROPHES, HYPHENS, INVISIBLES, UNSPACED, WORD_SIGNS
from ncm.text.editors_marks import without_marks

_TYPOGRAPHY = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-") | dict.fromkeys(INVISIBLES))
_LETTER_SHAPES = str.maketrans(language_tables()["letter_shapes"])
# Marks that a text may leave out, and the stroke that stretches a word. The marks of Indic scripts and of kana, and
# those without a combining class, are letters in all but name.
_DIACRITICS = regex.compile(
    r"[[[\p{Mn}&&\p{Indic_Syllabic_Category=Other}]--[\p{ccc=0}\p{ccc=Kana_Voicing}]][\p{Lm}&&\p{Joining_Type=C}]]",
    regex.V1,
)
_WORD = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{Co}}{WORD_SIGNS}]--[{APOSTROPHES}]]", regex.V1)
_UNSPACED = regex.compile(UNSPACED, regex.V1)
_IDEOGRAPH = regex.compile(r"\p{Ideographic}")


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
    """Write words with one apostrophe, one hyphen and one way to encode each accent, and without editors' marks.

    Jacob’s is Jacob's, and Caes[ar] is Caesar.
    """
    return unicodedata.normalize("NFC", (text if text.isalpha() else without_marks(text)).translate(_TYPOGRAPHY))


def key_of(text: str) -> str:
    """Give the form under which a word is listed in any language: plain typography, in lower case."""
    return in_lower_case(plain_typography(text))


def in_lower_case(text: str) -> str:
    return text.replace("İ", "i").lower()  # Python would leave its dot as a mark of its own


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


def is_ideographic(word: str) -> bool:
    return not word.isascii() and bool(_IDEOGRAPH.match(word))
