"""Read the rows of JSON Lines, of a JSON array and of Parquet, as objects with their line or row numbers."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ncm.errors import file_error
from ncm.readers.files import first_bytes, open_text, unpacked_name
from ncm.readers.limits import check_expansion

Objects = Iterator[tuple[int, dict[str, Any]]]

_JSON_START = re.compile(rb'[\xef\xbb\xbf\xff\xfe\s]*\[?\s*\{\s*"')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Numbers stay as they are written, since an id may be 1.10. A column with gaps makes pandas write 7 as 7.0.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=lambda number: number.removesuffix(".0"), parse_constant=lambda _: None
)
_BATCH_SIZE = 2_000


def holds_objects(path: Path) -> bool:
    start = first_bytes(path, 200).replace(b"\0", b"")
    by_name = unpacked_name(path).suffix.lower() in (".json", ".jsonl", ".ndjson", ".parquet")
    return by_name or start.startswith(b"PAR1") or bool(_JSON_START.match(start))


def read_objects(path: Path, encoding: str | None) -> Objects:
    is_parquet = first_bytes(path, 4) == b"PAR1" or path.suffix.lower() == ".parquet"
    return _parquet_objects(path) if is_parquet else _json_objects(path, encoding)


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None or value != value else str(value)


def _json_objects(path: Path, encoding: str | None) -> Objects:
    with open_text(path, encoding) as file:
        lines = ((number, text) for number, text in enumerate(file, 1) if not text.isspace())
        line, first = next(lines, (0, ""))
        if first.lstrip().startswith("[") or not first.rstrip().endswith("}"):
            whole = _parsed(path, first + file.read(), line) if first else []
            values: Iterator[tuple[int, Any]] = enumerate(whole if isinstance(whole, list) else [whole], 1)
        else:
            values = ((number, _parsed(path, text, number)) for number, text in chain([(line, first)], lines))
        for number, value in values:
            if not isinstance(value, dict):
                raise file_error(path, "not a JSON object", number)
            yield number, value


def _parsed(path: Path, text: str, line: int) -> Any:
    try:
        value = _DECODER.decode(text)
        if "\\u" in text and _SURROGATE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        at = line + text.count("\n", 0, min(error.pos, len(text.rstrip())))
        raise file_error(path, f"not valid JSON: {error.msg.removesuffix(' at')}", at) from error
    except RecursionError as error:
        raise file_error(path, "this JSON is nested too deeply", line) from error
    except UnicodeEncodeError as error:
        raise file_error(path, "a \\u escape stands for half a character", line) from error
    return value


def _parquet_objects(path: Path) -> Objects:
    try:
        with pq.ParquetFile(path) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_expansion(path, sum(group.total_byte_size for group in groups))
            yield from enumerate((row for rows in file.iter_batches(_BATCH_SIZE) for row in rows.to_pylist()), 1)
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise file_error(path, f"not a readable Parquet file: {' '.join(str(error).split())}") from error
