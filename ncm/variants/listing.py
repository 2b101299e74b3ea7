"""The variant list: the candidates that the product stands behind."""

import pandas as pd

from ncm.classes.verdicts import CLASS_OF_TYPE
from ncm.variants.confidence import LEAST_CONFIDENCE

COLUMNS = ["source", "target", "class", "type", "count", "confidence", "versions", "example", "reason"]


def list_variants(candidates: pd.DataFrame) -> pd.DataFrame:
    """Best supported first. The index is the candidate's row."""
    listed = candidates[candidates["confidence"] >= LEAST_CONFIDENCE]
    listed = listed.assign(
        **{"class": listed["type"].map(CLASS_OF_TYPE)}, support=listed["count"] * listed["confidence"]
    )
    return listed.sort_values(["support", "source", "target"], ascending=[False, True, True])[COLUMNS]
