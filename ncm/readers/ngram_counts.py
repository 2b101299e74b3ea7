"""Read the counts of n-grams as a stream: lines of n-gram⇥count, or any of the formats of Google Books."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ncm.errors import file_error
from ncm.readers.files import files_in, open_text

_BATCH_SIZE = 200_000  # lines
_TITLE_LINES = 5
_PLAIN = re.compile(r'"?(.*?\S)"?\s*[\t,; ]\s*"?(\d+)"?')
_BY_YEAR = re.compile(r"([^\t]+)\t\d{4}\t(\d+)(?:\t\d+){1,2}")  # 2009 and 2012: a line for each year
_ALL_YEARS = re.compile(r"([^\t]+)((?:\t\d{4},\d+,\d+)+)")  # 2020: year, count and volumes in each cell
# Google Books has each n-gram again with parts of speech, and with the edges of sentences and with signs.
_NOT_OF_WORDS = re.compile(r"_[A-Z]+_?( |$)|(^| )[^\w\s]+$|^[^\w\s]+ ")


def read_ngram_counts(path: Path, encoding: str | None) -> Iterator[dict[str, int]]:
    """Give the n-grams of a file, or of a folder's files, with their counts, in batches. One may stand in several."""
    for file in files_in(path) if path.is_dir() else [path]:
        with open_text(file, encoding, None) as text:
            lines, has_counts = enumerate(map(str.strip, text), 1), False
            while batch := [*islice(lines, _BATCH_SIZE)]:
                counts: dict[str, int] = {}
                for number, line in batch:
                    found = _parsed(line)
                    if not found and line and (has_counts or number > _TITLE_LINES):
                        raise file_error(file, "this is no n-gram with a count after it", number)
                    has_counts |= bool(found)
                    if found and not _NOT_OF_WORDS.search(found[0]):
                        counts[found[0]] = counts.get(found[0], 0) + found[1]
                yield counts
        if not has_counts:
            raise file_error(file, "no line has an n-gram with a count after it")


def _parsed(line: str) -> tuple[str, int] | None:
    ngram, _, count = line.partition("\t")
    if count.isdecimal():
        return ngram, int(count)
    if match := _ALL_YEARS.fullmatch(line):
        return match[1], sum(map(int, match[2].split(",")[1::2]))
    match = (_BY_YEAR if "\t" in line else _PLAIN).fullmatch(line)
    return (match[1], int(match[2])) if match else None
