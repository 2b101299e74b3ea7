"""Write TSV that holds text verbatim, for pandas.read_csv(sep="\\t", keep_default_na=False)."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.strings import utf8_of

_BATCH_SIZE = 100_000


def write_tsv(path: Path, tables: Iterable[pd.DataFrame]) -> None:
    """The tables are parts of one, and there is at least one. Only cells that need quotes get them."""
    with path.open("wb") as file:
        for number, table in enumerate(tables):
            if number == 0:
                file.write(("\t".join(table.columns) + "\n").encode())
            for batch in pa.Table.from_pandas(table, preserve_index=False).to_batches(_BATCH_SIZE):
                rows = pc.binary_join_element_wise(*map(_cells, batch.columns), "\t")
                file.write(utf8_of(pc.binary_join_element_wise(rows, "\n", ""))[0].data)


def _cells(column: pa.Array) -> pa.Array:
    cells = column.cast(pa.string()).fill_null("")
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return cells
    needs_quotes = pc.match_substring_regex(cells, r'["\t\r\n]')
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells.filter(needs_quotes), '"', '""'), '"', "")
    return pc.replace_with_mask(cells, needs_quotes, quoted)
