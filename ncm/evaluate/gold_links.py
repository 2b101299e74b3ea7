"""Read a table of pairs with their right word links, in Pharaoh's notation."""

import re
from collections.abc import Iterator
from pathlib import Path

from ncm.errors import file_error
from ncm.evaluate.alignment import GoldLinks
from ncm.readers.tabular.records import read_records

_COLUMNS = {"source": ("source",), "target": ("target",), "sure": ("sure", "links"), "possible": ("possible",)}


def read_gold_links(path: Path, encoding: str | None = None) -> Iterator[GoldLinks]:
    """Read links between tokens that spaces separate. 0-1 is sure; 0?1, or one in the column `possible`, possible."""
    for line, cells in read_records(path, _COLUMNS, ("source", "target", "sure"), encoding):
        source, target = cells["source"].split(), cells["target"].split()
        sure, possible = set(), set()
        for column in ("sure", "possible"):
            for written in cells.get(column, "").split():
                if not (match := re.fullmatch(r"([0-9]{1,9})([-?p])([0-9]{1,9})", written)):
                    cause = f"{written!r} is no link; write 0-1 for source token 0, target token 1"
                    raise file_error(path, cause, line)
                link = int(match[1]), int(match[3])
                if link[0] >= len(source) or link[1] >= len(target):
                    raise file_error(path, f"the link {written} points past the text; tokens count from 0", line)
                possible.add(link)
                if column == "sure" and match[2] == "-":
                    sure.add(link)
        if source or target:
            yield GoldLinks(source, target, frozenset(sure), frozenset(possible))
