"""Keep a trained model in a run: a row for each of its arrays and thresholds, named by its path in the record."""

from collections.abc import Iterator
from typing import Any, cast, get_origin

import numpy as np

from ncm.alignment.model import Model
from ncm.store.parquet import Tables


def model_columns(model: Model) -> dict[str, list[Any]]:
    parts = {path: np.asarray(value) for path, value in _leaves(model, "model")}
    return {
        "part": [*parts],
        "dtype": [array.dtype.str for array in parts.values()],
        "shape": [" ".join(map(str, array.shape)) for array in parts.values()],
        "data": [array.tobytes() for array in parts.values()],
    }


def read_model(tables: Tables) -> Model:
    """Read the model back, ready to align the run's forms again."""
    arrays = {
        row["part"]: np.frombuffer(row["data"], row["dtype"]).reshape([*map(int, row["shape"].split())]).copy()
        for row in tables.read("model").to_pylist()
    }

    def build(kind: Any, path: str) -> Any:
        if path not in arrays:
            return kind(*(build(inner, f"{path}.{name}") for name, inner in kind.__annotations__.items()))
        if get_origin(kind) is tuple:
            return tuple(arrays[path].tolist())
        return arrays[path] if arrays[path].ndim else arrays[path].item()

    return cast(Model, build(Model, "model"))


def _leaves(record: Any, path: str) -> Iterator[tuple[str, Any]]:
    for name, value in record._asdict().items():
        yield from _leaves(value, f"{path}.{name}") if hasattr(value, "_asdict") else [(f"{path}.{name}", value)]
