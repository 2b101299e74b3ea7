"""Add up the stored pairs of each comparison."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Floats
from ncm.text.passages import Status

_SUMMED = {"source_words": "source_words", "target_words": "target_words", "bits": "program_bits"}
TOTALLED = ["comparison", "status", *_SUMMED]


def no_totals(comparisons: int) -> Floats:
    return np.zeros((comparisons, len(Status) + len(_SUMMED)))


def add_totals(totals: Floats, pairs: pa.Table) -> None:
    """Count some pairs by their status, and add the words and bits of those that were compared."""
    statuses = {status: np.array(pc.equal(pairs["status"], status)) for status in Status}
    counted = [np.array(pairs[name]) * ~statuses[Status.GAP] for name in _SUMMED]
    np.add.at(totals, np.array(pairs["comparison"]), np.column_stack([*statuses.values(), *counted]))


def totals_table(totals: Floats) -> pd.DataFrame:
    return pd.DataFrame(totals, columns=[*map(str, Status), *_SUMMED.values()])
