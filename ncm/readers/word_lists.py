"""Read lists of words: one on a line, or several that belong together."""

import re
from os import PathLike
from pathlib import Path

from ncm.errors import file_error
from ncm.readers.files import open_text


def names_a_file(word: str | PathLike[str]) -> bool:
    """Is this a file's name? The file need not exist: no word has a suffix, so a mistyped name is not taken for one."""
    return not isinstance(word, str) or bool(Path(word).suffix) or Path(word).name != word


def read_word_list(path: Path, encoding: str | None) -> list[list[str]]:
    """Read the words of each line, which tabs, commas or semicolons separate. A line that begins with # is skipped."""
    with open_text(path, encoding) as file:
        lines = (line for line in file if not line.startswith("#"))
        rows = [[word for cell in re.split("[\t,;]", line) if (word := cell.strip().strip('"'))] for line in lines]
    if not any(rows):
        raise file_error(path, "the file is empty")
    return [row for row in rows if row]
