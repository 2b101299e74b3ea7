"""Fit the weights of the variant list's confidence, and write them to rules/weights.

    python scripts/fit_confidence.py          confidence.toml, from the sample in data/
    python scripts/fit_confidence.py DATA     wholeness.toml too, from the Bibles that benchmarks/README.md describes

Both sets of labels are model-labelled, in one pass, from an example of each pair. `true` means that the two sides stand
for each other as wholes, and `noise` that they are misaligned or a piece of a longer phrase. confidence_labels.tsv was
drawn about equally from seven bands of confidence, so that most are doubtful. wholeness_labels.tsv was drawn from four
bands of count, among the phrases and Chinese pairs to which the first regression gave more than 0.55. Its last 440
or so are further Chinese pairs that were listed or nearly, and rare phrases with a negation.
"""

import sys
import tomllib
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import ncm
from ncm.core.loglinear import fit_weights
from ncm.variants.confidence import has_open_edges, predictors, wholeness_predictors

ROOT = Path(__file__).parent.parent
PRIOR = tomllib.loads((ROOT / "scripts" / "confidence_prior.toml").read_text(encoding="utf-8"))
# The precision of the prior, for a predictor of unit variance. Its 550 pairs alone would give about 100, but it was
# also adjusted on whole Bibles. Of 100 and 300, this keeps the list closer in size and in `benchmarks.variants`.
STRENGTH = 300.0
# Three runs of one sample cannot tell what the number of versions is worth, so these keep their prior weights.
FIXED = ("versions", "witnesses")
WHOLENESS_STRENGTH = 1.0  # its prior is only that weights are small


def labelled_features(name: str, texts: Path) -> pd.DataFrame:
    """Mine each set of versions, and give its labelled pairs their features, if they are still found."""
    labels, parts = pd.read_csv(ROOT / "scripts" / f"{name}_labels.tsv", sep="\t", dtype="str", na_filter=False), []
    for versions, rows in labels.groupby("versions"):
        with TemporaryDirectory() as folder:
            run = ncm.mine([texts / f"{version}.tsv" for version in versions.split()], Path(folder, "run"))
            features = run.store.tables.frame("features")
        parts.append(rows.merge(features[features["count"] > 0], on=["source", "target"]))
    return pd.concat(parts, ignore_index=True)


def fit(columns: pd.DataFrame, labels: pd.Series, prior: Mapping[str, float], strength: float) -> dict[str, float]:
    """Fit a logistic regression: each pair has the options `true`, with its predictors, and `noise`, with none."""
    # A huge scale makes the prior certain, and a small one leaves a constant free.
    scales = columns.std().replace(0, 0.1).mask(columns.columns.isin([*prior.keys() & FIXED]), 1e3).to_numpy()
    options = np.zeros((2 * len(columns), len(scales)))
    options[::2] = columns / scales
    bounds = np.arange(0, len(options) + 1, 2)
    right = bounds[:-1] + (labels == "noise").to_numpy()
    weights = fit_weights(options, bounds, right, scales * [prior.get(name, 0) for name in columns], strength) / scales
    return dict(zip(columns, weights.round(2).tolist(), strict=True))


def write(name: str, weights: Mapping[str, float], pairs: int) -> None:
    head = f"# Log odds for each predictor, which scripts/fit_confidence.py has fitted to {pairs} pairs.\n"
    lines = "".join(f"{predictor} = {weight}\n" for predictor, weight in weights.items())
    (ROOT / "rules" / "weights" / f"{name}.toml").write_text(head + lines, encoding="utf-8")


if __name__ == "__main__":
    table = labelled_features("confidence", ROOT / "data")
    write("confidence", fit(pd.DataFrame(predictors(table), dtype=float), table["label"], PRIOR, STRENGTH), len(table))
    if len(sys.argv) > 1:
        table = labelled_features("wholeness", Path(sys.argv[1], "bibles"))
        table = table[has_open_edges(table)]
        columns = pd.DataFrame(wholeness_predictors(table), dtype=float)
        write("wholeness", fit(columns, table["label"], {}, WHOLENESS_STRENGTH), len(table))
