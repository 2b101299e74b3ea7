"""Normalise CoNLL-U: each token that changes gets the attribute ModernForm of Universal Dependencies in MISC."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ncm.errors import file_error
from ncm.normalize.files.parts import Part, in_batches
from ncm.normalize.normalizer import Normalizer, apply_changes
from ncm.readers.files import open_text

_ATTRIBUTE = "ModernForm"
_ID, _FORM, _FEATS, _MISC, _COLUMNS = 0, 1, 5, 9, 10
_NUMBER = re.compile(r"(\d{1,9})(?:-(\d{1,9})|(\.\d+))?")  # of a word, of a token of several words, or of an empty node


class _Line(NamedTuple):
    number: int
    offset: int
    text: str
    cells: list[str]  # only of a token as it was written: not of the words inside it, nor of an empty node


def normalize_conllu(normalizer: Normalizer, path: Path, encoding: str | None) -> Iterator[Part]:
    with open_text(path, encoding) as file:
        for batch in in_batches(_sentences(path, file), lambda lines: sum(len(line.text) for line in lines)):
            lines = [line for sentence in batch for line in sentence]
            tokens, sizes = [line for line in lines if line.cells], [sum(bool(o.cells) for o in own) for own in batch]
            found = zip(tokens, normalizer.word_changes([line.cells[_FORM] for line in tokens], sizes), strict=True)
            changed, rows = {}, []
            for line, changes in found:
                new = apply_changes(line.cells[_FORM], changes)
                if changes and "|" not in new and _may_change(line.cells):
                    changed[line.number] = _with_modern_form(line, new)
                    rows.append((line.number, changes[0].moved(line.offset + len(line.cells[_ID]) + 1)))
            yield Part("".join(changed.get(line.number, line.text) for line in lines).encode(), rows)


def _sentences(path: Path, file: Iterable[str]) -> Iterator[list[_Line]]:
    lines, offset, covered = [], 0, 0
    for number, text in enumerate(file, 1):
        cells = text.rstrip("\r\n").split("\t") if text.strip() and not text.startswith("#") else []
        if cells:
            if len(cells) != _COLUMNS or not (own := _NUMBER.fullmatch(cells[_ID])):
                raise file_error(path, "a line of CoNLL-U has ten columns between tabs, the first a number", number)
            is_written = not own[3] and int(own[1]) > covered
            cells, covered = cells if is_written else [], max(covered, int(own[2] or 0))
        lines.append(_Line(number, offset, text, cells))
        offset += len(text)
        if not text.strip():
            yield lines
            lines, covered = [], 0
    yield lines


def _may_change(cells: list[str]) -> bool:
    """The annotators' own modern form stays, and so does a word that they have as foreign."""
    return f"|{_ATTRIBUTE}=" not in f"|{cells[_MISC]}" and "Foreign=Yes" not in cells[_FEATS].split("|")


def _with_modern_form(line: _Line, new: str) -> str:
    attributes = [line.cells[_MISC]] * (line.cells[_MISC] not in ("_", "")) + [f"{_ATTRIBUTE}={new}"]
    return "\t".join([*line.cells[:_MISC], "|".join(attributes)]) + line.text[len(line.text.rstrip("\r\n")) :]
