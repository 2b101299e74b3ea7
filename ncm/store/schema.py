"""Read and write the Parquet files under store/, which hold all that later commands need.

docs/formats.md lists their columns.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ncm.store.manifest import STORE
from ncm.text.columns import SPANS

EDIT = pa.struct(
    [*((name, pa.int32()) for name in ("rule", *SPANS)), ("bits", pa.float32()), ("evidence", pa.float32())]
)
PAIRS = pa.schema(
    [
        ("comparison", pa.int32()),
        ("place", pa.int64()),
        *((name, pa.string()) for name in ("status", "pairing", "source_id", "target_id", "source", "target")),
        ("source_words", pa.int32()),
        ("target_words", pa.int32()),
        ("match", pa.float32()),
        ("bits", pa.float64()),
        ("edits", pa.list_(EDIT)),
    ]
)


def file_name(name: str) -> str:
    """Name a table's file as the manifest does."""
    return f"{STORE}/{name}.parquet"


def path_of(folder: Path, name: str) -> Path:
    return folder / file_name(name)


def mined_files(hashes: Mapping[str, str]) -> dict[str, str]:
    """Choose among a run's files those of the store that no review changes."""
    return {name: hashes[name] for name in hashes if name.startswith(f"{STORE}/") and name != file_name("review")}


@contextmanager
def writing_pairs(folder: Path) -> Iterator[Callable[[pa.Table], None]]:
    """Each shard becomes a row group, so that readers can stream them too."""
    path_of(folder, "pairs").parent.mkdir(exist_ok=True)
    with (
        path_of(folder, "pairs").open("wb") as file,  # Arrow's own files take no name that is not UTF-8
        pq.ParquetWriter(file, PAIRS, compression="zstd", use_dictionary=["status", "pairing"]) as writer,
    ):
        yield writer.write_table


def write_table(folder: Path, name: str, table: pd.DataFrame) -> None:
    # Without pandas' own metadata, the file does not depend on its version.
    columns = pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()
    with path_of(folder, name).open("wb") as file:
        pq.write_table(columns, file, compression="zstd")


def read_table(folder: Path, name: str) -> pd.DataFrame:
    """Read a table unchecked, as while its run is written. `Store` reads those of a finished run."""
    with path_of(folder, name).open("rb") as file:
        table: pd.DataFrame = pq.ParquetFile(file).read().to_pandas()
    return table
