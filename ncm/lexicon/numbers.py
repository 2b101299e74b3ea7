"""The value of a number, however it is written."""

import re

from ncm.lexicon.language import Language

_ROMAN = re.compile(r"m{0,4}(cm|cd|d?c{0,4})(xc|xl|l?x{0,4})(ix|iv|v?i{0,4})")
_DIGITS, _GROUPING = re.compile(r"\d+(?:\.\d+)*"), re.compile(r"(?<=\d)[., ](?=\d{3}(?!\d))")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}


def same_number(first: str, second: str, language: Language) -> int | None:
    """Give the value that two texts share, if at least one of them is in figures: xij and twelve."""
    for figures, other in ((first, second), (second, first)):
        value = None if " " in figures else in_figures(figures)
        if value and value == (in_words(other, language) or in_figures(other)):
            return value
    return None


def digits_of(text: str) -> list[str]:
    """Find the numbers in a text, without the signs that group thousands: 1,000 is 1000, but 3.5 is not 35."""
    return _DIGITS.findall(_GROUPING.sub("", text).replace(",", "."))


def in_figures(text: str) -> int | None:
    if (digits := re.sub(r",(?=\d{3}(?!\d))", "", text)).isdecimal():
        return int(digits) if len(digits) < 20 else None
    # Printers closed a numeral with j, and did not tell u from v.
    numeral = text.replace("j", "i").replace("u", "v")
    if not _ROMAN.fullmatch(numeral):
        return None
    values = [_ROMAN_DIGITS[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=False))


def in_words(text: str, language: Language) -> int | None:
    """Read a number in words, also "five and twenty" and "two hundred"."""
    total = group = 0
    for word in re.split("[- ]", text):
        value = language.pack.numbers.get(word)
        if value is None:
            if language.grammar.get(word) not in ("articles", "conjunctions"):
                return None
        elif value >= 1000:
            total, group = total + max(group, 1) * value, 0
        else:
            group = max(group, 1) * value if value == 100 else group + value
    return total + group or None
