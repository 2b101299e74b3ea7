"""Read the counts of n-grams as a stream: lines of n-gram⇥count, or any of the formats of Google Books."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ncm.errors import file_error
from ncm.readers.files import files_in, open_text

_BATCH_SIZE = 200_000  # lines
_TITLE_LINES = 5
_MOST_DIGITS = 18
_EXPECTED = "a line has the words, a tab and their count"
_COUNT = rf"\d{{1,{_MOST_DIGITS}}}"
_PLAIN = re.compile(rf'"?(.*?[^\s"])"?\s*[\t,; ]\s*"?({_COUNT})(?:\.0+)?"?')
_BY_YEAR = re.compile(rf"([^\t]+)\t\d{{4}}\t({_COUNT})(?:\t\d+){{1,2}}")  # 2009 and 2012: a line for each year
_ALL_YEARS = re.compile(rf"([^\t]+)((?:\t\d{{4}},{_COUNT},\d+)+)")  # 2020: year, count and volumes in each cell
# Google Books has each n-gram again with parts of speech, and with the edges of sentences and with signs.
_NOT_OF_WORDS = re.compile(r"_[A-Z]+_?( |$)|(^| )[^\w\s]+$|^[^\w\s]+ ")


def read_ngram_counts(path: Path, encoding: str | None) -> Iterator[dict[str, int]]:
    """Give the n-grams of a file, or of a folder's files, with their counts, in batches. One may stand in several."""
    is_empty = True
    for file in files_in(path) if path.is_dir() else [path]:
        entries = _entries(file, encoding)
        while batch := [*islice(entries, _BATCH_SIZE)]:
            counts: Counter[str] = Counter()
            for ngram, count in batch:
                counts[ngram] += count
            is_empty = False
            yield counts
    if is_empty:
        raise file_error(path, f"no line has an n-gram of words that was counted; {_EXPECTED}")


def _entries(path: Path, encoding: str | None) -> Iterator[tuple[str, int]]:
    """A few lines at the top may be a title and a header."""
    titles, has_counts = list[int](), False
    with open_text(path, encoding, None) as text:
        for number, line in enumerate(map(str.strip, text), 1):
            if found := _parsed(line):
                has_counts = True
                if found[1] and not _NOT_OF_WORDS.search(found[0]):
                    yield found
            elif line:
                titles.append(number)
                if has_counts or len(titles) > _TITLE_LINES:
                    raise file_error(
                        path, f"this is no n-gram with a count; {_EXPECTED}", number if has_counts else titles[0]
                    )


def _parsed(line: str) -> tuple[str, int] | None:
    ngram, _, count = line.partition("\t")
    if count.isdecimal() and len(count) < _MOST_DIGITS:
        return ngram, int(count)
    if match := _ALL_YEARS.fullmatch(line):
        return match[1], sum(map(int, match[2].split(",")[1::2]))
    match = _BY_YEAR.fullmatch(line) or _PLAIN.fullmatch(line)
    return (match[1], int(match[2])) if match else None
