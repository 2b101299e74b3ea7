"""The classifier and the confidence on each language of scripts/labels.tsv, with weights fitted to the others alone."""

import pandas as pd

from benchmarks.harness import open_bench, print_table
from ncm.lexicon.edit_types import CLASS_OF_TYPE
from ncm.variants.classes.columns import TYPES
from ncm.variants.judging import JUDGED, NOISE, TRUE, Features, judge
from ncm.variants.regression import Weights
from ncm.variants.thresholds import VARIANTS
from scripts.fit_variants import fitted, labelled_pairs

BANDS = (0, 0.6, 0.7, 0.8, 0.9, 0.97, 1)
SUBSTANTIVE = "inflection|derivation|synonym|other"


def judged(table: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    """Judge the pairs of words in whole texts anew."""
    words = table[table["is_word"] & table["label"].notna() & (table["part"] == "whole")].infer_objects()
    own = [name for name in TYPES if not name.startswith("exact")]
    found = judge(Features(words.drop(columns=[*own, *JUDGED]), words[own]), weights)
    words = words[["source", "target", "label", "exact", "resources"]].join(found)
    classes, allowed = (
        words["type"].map(CLASS_OF_TYPE),
        words["label"].str.replace(SUBSTANTIVE, "paradigmatic", regex=True),
    )
    is_right = [given.replace("editorial", "spelling") in own for given, own in zip(classes, allowed, strict=True)]
    return words.assign(is_right=is_right, has_class=~words["label"].str.match(f"{NOISE}|{TRUE}"))


def language_row(language: str, words: pd.DataFrame) -> dict[str, object]:
    plain, bare = (words[words["resources"] == resources] for resources in ("all", "none"))
    is_listed = plain["confidence"] >= VARIANTS.min_confidence
    return {
        "left out": language,
        "pairs": len(plain),
        "true pairs listed": 100 * float(is_listed[~plain["label"].str.contains(NOISE)].mean()),
        "listed pairs true": 100 * float(1 - plain["label"][is_listed].str.startswith(NOISE).mean()),
        "right class": 100 * float(plain["is_right"][plain["has_class"]].mean()),
        "without resources": 100 * float(bare["is_right"][bare["has_class"]].mean()),
    }


def calibration_rows(words: pd.DataFrame) -> list[dict[str, object]]:
    weighed = words[words["has_class"] & (words["exact"] == "") & (words["resources"] == "all")]
    return [
        {
            "class_probability": f"{band.left} to {band.right}",
            "pairs": len(own),
            "mean": 100 * float(own["class_probability"].mean()),
            "right": 100 * float(own["is_right"].mean()),
        }
        for band, own in weighed.groupby(pd.cut(weighed["class_probability"], BANDS))
    ]


def report(table: pd.DataFrame) -> None:
    held = {code: judged(own, fitted(table.drop(index=own.index))) for code, own in table.groupby("language")}
    held["all"] = pd.concat(held.values())
    print_table([language_row(*own) for own in held.items()])
    print_table(calibration_rows(held["all"]))


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        report(labelled_pairs(bench.data))
