"""The thresholds of telling how a file is laid out. docs/architecture.md explains their origins."""

from typing import NamedTuple


class ReaderThresholds(NamedTuple):
    encoding_confidence: float = 0.15  # below it, a few words were often misread [tuned]
    rival_encoding: float = 0.95  # of that confidence, for an encoding that gives another text [tuned]
    max_years_past: int = 30  # of a span into the next century; 1850/03 names a month [tuned]
    max_faulty_ids: int = 3  # beyond this and the next two, they are not the ids of one version [tuned]
    max_repeated: float = 0.1  # of the ids [tuned]
    max_missing: float = 0.5  # of the ids [tuned]
    max_repeated_numbers: float = 0.05  # of those that TEI gives [tuned]
    opening_characters: int = 2_000  # by which the parts of a TEI corpus are told to be one work [tuned]
    opening_agreement: int = 60  # per cent; unrelated texts have under 50, and two Bibles 60 to 90 [tuned]
    longest_heading: int = 5  # words [tuned]
    distinct_ids: float = 0.9  # of the ids that open lines [tuned]
    separated_lines: float = 0.5  # of the lines, that have an id before a tab or bar [tuned]
    verse_lines: float = 0.15  # that open with a verse reference [tuned]
    id_cells: float = 0.8  # of a column, that look like ids [tuned]
    min_variety: float = 0.2  # distinct cells for each, below which a column holds labels [tuned]
    min_witnesses: int = 3  # columns of single words; two are more often a list of pairs [tuned]
    min_single_words: float = 0.9  # of their cells [tuned]
    min_rows: int = 20  # of a passage of such a table [tuned]
    max_rows: int = 200  # the most [cost]
    widest_column: int = 160  # characters in a wrapped line [tuned]
    full_line: float = 0.7  # of the column, that most lines of a wrapped file fill [tuned]


READERS = ReaderThresholds()
