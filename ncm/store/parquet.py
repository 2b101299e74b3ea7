"""Write the tables of a store by their schemas, and read them only if they are as they were written."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, cast

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ncm.core.arrays import Ints, offsets_of
from ncm.errors import file_error
from ncm.store.schema import SCHEMAS, STORE, file_name

# Numbers that are close to their neighbours, or small, pack well in these.
_ENCODINGS = {
    "tokens": {"form": "BYTE_STREAM_SPLIT", "link": "DELTA_BINARY_PACKED"},
    "outcomes": {"word": "DELTA_BINARY_PACKED", "outcome": "BYTE_STREAM_SPLIT"},
}
_FEW_VALUES = [
    "status",
    "pairing",
    "gap",
    "op",
    "type",
    "reason",
    "exact",
    "exact_reason",
    "relation",
    "versions",
    "version",
    "role",
]


@contextmanager
def writing_table(folder: Path, name: str) -> Iterator[Callable[[pa.Table], None]]:
    """Yield a function that adds one row group, so that readers can stream the parts too."""
    (folder / STORE).mkdir(exist_ok=True)
    options = {"compression": "zstd", "use_dictionary": _FEW_VALUES, "column_encoding": _ENCODINGS.get(name)}
    with (
        (folder / file_name(name)).open("wb") as file,  # Arrow's own files take no name that is not UTF-8
        pq.ParquetWriter(file, SCHEMAS[name], write_statistics=False, **options) as writer,
    ):
        yield lambda table: writer.write_table(table, max(len(table), 1))


def write_table(folder: Path, name: str, columns: pd.DataFrame | Mapping[str, Any]) -> None:
    with writing_table(folder, name) as write:
        write(table_of_columns(name, columns))


def table_of_columns(name: str, columns: pd.DataFrame | Mapping[str, Any]) -> pa.Table:
    """Take those columns that a table's schema declares, in its order and types."""
    return pa.table({field.name: columns[field.name] for field in SCHEMAS[name]}).cast(SCHEMAS[name])


@dataclass(frozen=True)
class Tables:
    folder: Path
    hashes: Mapping[str, str]
    supplement: Callable[[], "Tables"] | None = None  # has the tables that `hashes` does not name
    _checked: set[tuple[str, int, int]] = field(default_factory=set)

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """Open the file of a table. Its hash is checked once, and again when it has changed on disk."""
        tables = self.supplement() if self.supplement and file_name(name) not in self.hashes else self
        path, digest = tables.folder / file_name(name), tables.hashes.get(file_name(name))
        damage = file_error(path, "this part of the run is missing or damaged; mine again, which keeps your verdicts")
        if not path.is_file():
            raise damage
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            state = name, status.st_ino, status.st_ctime_ns
            if state not in self._checked and hashlib.file_digest(file, "sha256").hexdigest() != digest:
                raise damage
            self._checked.add(state)
            file.seek(0)
            yield file

    def read(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        with self.open(name) as file:
            return _completed(_reader(file).read(columns or SCHEMAS[name].names, use_threads=False), name, columns)

    def frame(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        return cast(pd.DataFrame, self.read(name, columns).to_pandas())

    def parts(
        self, name: str, columns: Sequence[str] | None = None, only: Iterable[int] | None = None
    ) -> Iterator[pa.Table]:
        """Read all row groups of a table in turn, or `only` some."""
        with self.open(name) as file:
            reader = _reader(file)
            for number in range(reader.num_row_groups) if only is None else only:
                yield _completed(reader.read_row_group(number, columns, use_threads=False), name, columns)

    def bounds(self, name: str) -> Ints:
        """Find the first row of each row group, and the end."""
        with self.open(name) as file:
            metadata = _reader(file).metadata
        return offsets_of([metadata.row_group(number).num_rows for number in range(metadata.num_row_groups)])


def _completed(table: pa.Table, name: str, columns: Sequence[str] | None) -> pa.Table:
    """Give a table of an earlier format the columns that came later, with nothing in them."""
    for later in [own for own in columns or SCHEMAS[name].names if own.partition(".")[0] not in table.column_names]:
        table = table.append_column(later, pa.nulls(len(table), SCHEMAS[name].field(later).type))
    return table


def _reader(file: BinaryIO) -> pq.ParquetFile:
    """Read without Arrow's threads: one that still holds a Python file aborts an exit (apache/arrow#34314)."""
    return pq.ParquetFile(file, pre_buffer=False)
