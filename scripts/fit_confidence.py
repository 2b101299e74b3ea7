"""Fit the weights of the variant list's confidence, and write rules/weights/confidence.toml.

    python scripts/fit_confidence.py

confidence_labels.tsv is model-labelled, in one pass, from the example beside each pair. `true` means that the two sides
stand for each other as wholes, and `noise` that they are misaligned or a piece of a longer phrase. The pairs were drawn
from runs of the sample in data/, about equally from seven bands of confidence, so that most are doubtful.
"""

import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import ncm
from ncm.core.loglinear import fit_weights
from ncm.variants.confidence import predictors

ROOT = Path(__file__).parent.parent
WEIGHTS = ROOT / "rules" / "weights" / "confidence.toml"
PRIOR = tomllib.loads((ROOT / "scripts" / "confidence_prior.toml").read_text(encoding="utf-8"))
# The precision of the prior, for a predictor of unit variance. Its 550 pairs alone would give about 100, but it was
# also adjusted on whole Bibles. Of 100 and 300, this keeps the list closer in size and in `benchmarks.variants`.
STRENGTH = 300.0
# Three runs of one sample cannot tell what the number of versions is worth, so these keep their prior weights.
FIXED = ("versions", "witnesses")


def labelled_features() -> pd.DataFrame:
    """Mine each set of versions, and give its labelled pairs their features, if they are still found."""
    labels, parts = pd.read_csv(ROOT / "scripts" / "confidence_labels.tsv", sep="\t", dtype="str", na_filter=False), []
    for versions, rows in labels.groupby("versions"):
        with TemporaryDirectory() as folder:
            files = [ROOT / "data" / f"{name}.tsv" for name in versions.split()]
            features = ncm.mine(files, Path(folder, "run"), ncm.Settings(lang="en")).store.tables.frame("features")
        parts.append(rows.merge(features[features["count"] > 0], on=["source", "target"]))
    return pd.concat(parts, ignore_index=True)


def fit(table: pd.DataFrame) -> dict[str, float]:
    """Fit a logistic regression: each pair has the options `true`, with its predictors, and `noise`, with none."""
    columns = pd.DataFrame(predictors(table), dtype=float)
    scales = columns.std().mask(columns.columns.isin(FIXED), 1e3).to_numpy()  # a huge scale makes the prior certain
    options = np.zeros((2 * len(table), len(scales)))
    options[::2] = columns / scales
    bounds = np.arange(0, len(options) + 1, 2)
    right = bounds[:-1] + (table["label"] == "noise").to_numpy()
    weights = fit_weights(options, bounds, right, scales * [PRIOR[name] for name in columns], STRENGTH) / scales
    return dict(zip(columns, weights.round(2).tolist(), strict=True))


if __name__ == "__main__":
    table = labelled_features()
    head = f"# Log odds for each predictor, which scripts/fit_confidence.py has fitted to {len(table)} pairs.\n"
    WEIGHTS.write_text(head + "".join(f"{name} = {weight}\n" for name, weight in fit(table).items()), encoding="utf-8")
