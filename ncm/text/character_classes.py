"""Give each character of some texts the class by which it is split: by Unicode's properties, then by its context."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from ncm.core.arrays import Ints
from ncm.text import characters
from ncm.text.editors_marks import editors_marks
from ncm.text.tokenizer import Tokenizer

Classes = NDArray[np.uint8]

SIGN, SPACE, LINE_END, BRACKET, DECIMAL, HYPHEN, QUOTE, APOSTROPHE, CHARACTER = range(9)
LETTER, ACRONYM, DIGIT, MARK = range(9, 13)  # what words are made of
ELISION, LACUNA, INSIDE = range(13, 16)  # by context: an apostrophe that ends its word; a lacuna, and the rest of it

# Later patterns override earlier ones.
_BY_PROPERTY = (
    (LETTER, r"[\p{L}\p{N}\p{Co}[\p{P}&&\p{Word_Break=ALetter}]]"),
    (ACRONYM, r"\p{Word_Break=Hebrew_Letter}"),
    (DIGIT, r"\p{Nd}"),
    (CHARACTER, characters.UNSPACED),
    (MARK, rf"[\p{{M}}{characters.INVISIBLES}]"),
    (HYPHEN, f"[{characters.HYPHENS}_]"),
    (QUOTE, '["\N{RIGHT DOUBLE QUOTATION MARK}\N{HEBREW PUNCTUATION GERSHAYIM}]'),
    (APOSTROPHE, f"[{characters.APOSTROPHES}]"),
    (BRACKET, characters.BRACKET),
    (DECIMAL, "[.,]"),
    (SPACE, r"[\s\x1c-\x1f]"),
    (LINE_END, r"\n"),
)


def classify_characters(texts: Sequence[str], codes: Ints, bounds: Ints, tokenizer: Tokenizer) -> Classes:
    """Classify texts whose code points are joined end to end. What a word holds beside letters counts as a letter."""
    classes = _by_property(codes)

    def texts_of(places: Ints) -> Ints:
        return np.searchsorted(bounds, places, "right") - 1

    if tokenizer.at_spaces:
        classes[(classes != SPACE) & (classes != LINE_END)] = LETTER
    else:
        for number in np.unique(texts_of(np.flatnonzero((classes == BRACKET) | (classes == LINE_END)))).tolist():
            for start, end in editors_marks(texts[number]):
                classes[bounds[number] + start : bounds[number] + end] = LETTER
        if tokenizer.rules.elisions:
            pattern = "|".join(tokenizer.rules.elisions).replace("'", f"[{characters.APOSTROPHES}]")
            elides, places = (
                regex.compile(pattern, regex.V1 | regex.IGNORECASE).match,
                np.flatnonzero(classes == APOSTROPHE),
            )
            numbers = texts_of(places)
            found = zip(numbers.tolist(), (places - bounds[numbers]).tolist(), strict=True)
            places = places[np.array([bool(elides(texts[number], at)) for number, at in found], bool)]
            # One that follows no word begins the next: ’tis.
            is_first = (classes[places - 1] < LETTER) | np.isin(places, bounds)
            classes[places] = np.where(is_first, LETTER, ELISION)
    classes[classes == LINE_END] = SPACE
    if tokenizer.lacunae:
        lacuna = regex.compile("|".join(map(regex.escape, sorted(tokenizer.lacunae, key=len, reverse=True))))
        for text, start in zip(texts, bounds.tolist(), strict=False):
            for match in lacuna.finditer(text):
                classes[start + match.start()], classes[start + match.start() + 1 : start + match.end()] = (
                    LACUNA,
                    INSIDE,
                )
    return classes


def _by_property(codes: Ints) -> Classes:
    blocks = np.flatnonzero(np.bincount(codes >> 8)).tolist()
    table = np.empty((max(blocks, default=0) + 1, 256), np.uint8)
    for block in blocks:
        table[block] = _block_classes(block)
    return table.ravel()[codes]


@cache
def _block_classes(block: int) -> Classes:
    """Classify a block of 256 code points."""
    letters, classes = "".join(map(chr, range(block << 8, block + 1 << 8))), np.full(256, SIGN, np.uint8)
    for number, pattern in _BY_PROPERTY:
        for match in regex.finditer(f"(?V1){pattern}+", letters):
            classes[match.start() : match.end()] = number
    return classes
