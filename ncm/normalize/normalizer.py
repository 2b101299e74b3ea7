"""Normalise text: each word takes its likeliest reading, once, and everything else stays as it is."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import pandas as pd
import regex

from ncm.core.arrays import Flags, offsets_of, owners
from ncm.errors import NcmError, checked_text
from ncm.normalize.casing import in_manner_of
from ncm.normalize.choosing import Chooser, Reason
from ncm.normalize.dictionary import dictionary_of, outcomes_of
from ncm.normalize.finding import Found, Text, find_changes
from ncm.normalize.model import Model
from ncm.normalize.thresholds import NORMALIZE
from ncm.text.characters import APOSTROPHES
from ncm.text.tokens import tokenize
from ncm.text.vocabulary import Tokens, number_strings

Cell = TypeVar("Cell")

_REASONS = {reason: reason.name.lower().replace("_", " ") for reason in Reason}
# What is no wording: a Markdown link's target, an address, a tag, an entity.
_CODE = regex.compile(
    r"""\]\([^()\s]*[./][^()\s]*\)|(?<![^\s(<"])[^\s(<"]*?(?:://|www\.|\w@\w+\.\w)[^\s<>"]*"""
    r"|</[\w:]+>|<[\w:]+(?:\s+[\w:]+=[^<>]*|\s*/)>|<(\w+)>(?=.{0,1000}?</\1>)|&\w+;"
)
_CODE_SIGN = regex.compile(r"://|www\.|[@<]|\]\(|&\w")


class Change(NamedTuple):
    """A word or phrase that a normaliser replaces.

    `old` stands from `start` to `end` in its text, counted in code points, and becomes `new`. `reason` is "dictionary",
    "letter rules", "neighbouring words" or "letter shapes", and `confidence` is the probability that the change is
    right.
    """

    start: int
    end: int
    old: str
    new: str
    reason: str
    confidence: float

    def moved(self, distance: int) -> "Change":
        """Give the change as it stands in a text with `distance` more characters in front."""
        return Change(self.start + distance, self.end + distance, *self[2:])


class Normalizer:
    """The spelling that a run has taught. Load it once, then call it on a string or map it over a pandas column.

    `load_normalizer` makes it from a fitted `model`, the words to `protect` and the `min_confidence` of a change. `run`
    and `files` are the paths that it was loaded from, which its output must not replace.
    """

    def __init__(
        self, model: Model, protect: Iterable[str], min_confidence: float | None, run: Path, files: Sequence[Path]
    ) -> None:
        self.run, self.files, self.language = run, files, model.writing.language
        self._model, self._writing, self._chooser = model, model.writing, Chooser(model)
        words = [word for phrase in protect for word in self._writing.key(phrase).split()]
        hosts = (word + clitic for word in words for clitic in model.reader.vocabulary.pack.clitics)
        self._protected = frozenset([*words, *hosts, *map(self._writing.key, self._writing.tokenizer.lacunae)])
        self._chosen_confidence = min_confidence
        usual = 0 if model.reader.trusted else NORMALIZE.min_confidence
        self._min_confidence = usual if min_confidence is None else min_confidence

    def __call__(self, text: Cell) -> Cell:
        """Normalise `text`: a string, or a list or Series of them. A missing value or a number comes back as it is."""
        cells: Any = text
        if isinstance(text, str):
            cells = apply_changes(text, self.changes([text])[0])
        elif isinstance(text, list | tuple | pd.Series):
            found = zip(text, self.changes([*text]), strict=True)
            cells = [apply_changes(cell, changes) if changes else cell for cell, changes in found]
            if isinstance(text, pd.Series):
                cells = pd.Series(cells, text.index, "str" if text.dtype == "category" else text.dtype, text.name)
            elif isinstance(text, tuple):
                cells = tuple(cells)
        else:
            _text_of(text)
        return cast(Cell, cells)

    @cached_property
    def dictionary(self) -> pd.DataFrame:
        """The mappings that hold without context, with their counts and shares."""
        table = dictionary_of(self.outcomes, self._model, self._chooser)
        return table[table["confidence"] >= (self._chosen_confidence or 0)].reset_index(drop=True)

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """All that becomes of each form, the rare outcomes too, and how often it is kept."""
        return outcomes_of(self._model, self._chooser, self._protected)

    def has_seen(self, word: str) -> bool:
        """Is `word` in the texts that were learned from, on the old side?"""
        return self._writing.key(word) in self._model.reader.old_counts

    def changes(self, texts: Iterable[str]) -> list[list[Change]]:
        """List the changes to each of some `texts`. Many at once are much faster than one at a time."""
        texts = _texts_of(texts)
        tokens, written, gaps = tokenize(texts, self._writing.tokenizer)
        joinable = np.array([gap in ("", " ") for gap in gaps], bool)[tokens.gaps]
        text = Text(written, tokens.forms, tokens.offsets, joinable, _outside_code(texts, tokens))
        passages, changes = owners(tokens.offsets), list[list[Change]]([] for _ in texts)
        spelt: dict[tuple[str, str, bool], str] = {}  # a text repeats its words
        for found in self._find(text):
            passage, start = passages.item(found.start), tokens.starts.item(found.start)
            change = self._change(start, texts[passage][start : tokens.ends.item(found.end - 1)], found, spelt)
            if apart := _set_apart(change, texts[passage]):
                changes[passage].append(apart)
        return changes

    def word_changes(self, lines: Iterable[str], passages: Sequence[int] = ()) -> list[list[Change]]:
        """List the changes to each of some `lines`, which are the words of a running text and may hold spaces.

        `passages` has the number of words in each of its passages, if they are known.
        """
        lines, numbers = _texts_of(lines), {"": 0}
        sizes = np.array(passages or [len(lines)])
        words = number_strings(numbers, [line.strip() for line in lines])
        tokens, rows = np.insert(words, sizes.cumsum(), 0), np.insert(np.arange(len(lines)), sizes.cumsum(), -1)
        is_free = np.array([not _CODE.search(word) for word in numbers], bool)[tokens]
        changes: list[list[Change]] = [[] for _ in lines]
        for found in self._find(Text([*numbers], tokens, offsets_of(sizes + 1), np.zeros(len(tokens), bool), is_free)):
            line = lines[row := rows.item(found.start)]
            if (change := self._change(len(line) - len(line.lstrip()), line.strip(), found, {})).new != change.old:
                changes[row].append(change)
        return changes

    def _find(self, text: Text) -> Iterator[Found]:
        if not len(text.tokens):
            return iter(())
        return find_changes(text, self._model, self._chooser, self._protected, self._min_confidence)

    def _change(self, start: int, old: str, found: Found, spelt: dict[tuple[str, str, bool], str]) -> Change:
        if (new := spelt.get(form := (old, found.key, found.is_capital))) is None:
            new = spelt[form] = in_manner_of(*form, self._writing.apostrophe, self._writing.tokenizer)
        return Change(start, start + len(old), old, new, _REASONS[found.reason], found.confidence)


def _outside_code(texts: Sequence[str], tokens: Tokens) -> Flags:
    """Mark the tokens that are wording."""
    is_outside = np.ones(len(tokens.forms), bool)
    for number in (number for number, text in enumerate(texts) if _CODE_SIGN.search(text)):
        own = slice(*tokens.offsets[number : number + 2])
        for code in _CODE.finditer(texts[number]):
            first, end = (
                np.searchsorted(tokens.ends[own], code.start(), "right"),
                np.searchsorted(tokens.starts[own], code.end()),
            )
            is_outside[own][first:end] = False
    return is_outside


def _set_apart(change: Change, text: str) -> Change | None:
    """Keep a new word from running into the next. An elided one gets a space, and the sign in &c stays."""
    before, after = text[change.start - 1 : change.start], text[change.end : change.end + 1]
    if change.old[-1] in APOSTROPHES and change.new[-1].isalpha() and after.isalpha():
        return change._replace(new=f"{change.new} ")
    is_glued = not any(map(str.isalnum, change.old)) and change.new.isalpha() and (before.isalnum() or after.isalnum())
    return None if is_glued or change.new == change.old else change


def _texts_of(cells: Iterable[object]) -> list[str]:
    if isinstance(cells, str | pd.DataFrame):
        raise NcmError("changes are found for a list or a column of texts; give one text as [text]")
    return [checked_text(cell) if isinstance(cell, str) else _text_of(cell) for cell in cells]


def _text_of(cell: object) -> str:
    """Take a missing value or a number for an empty text, and refuse anything else that is no string."""
    if isinstance(cell, bytes) or not pd.api.types.is_scalar(cell):
        raise NcmError(f"a normaliser takes a string, or a list or Series of strings, not {type(cell).__name__}")
    return ""


def apply_changes(text: str, changes: Iterable[Change]) -> str:
    parts: list[str] = []
    at = 0
    for change in changes:
        parts += text[at : change.start], change.new
        at = change.end
    return "".join([*parts, text[at:]])
