"""The variant list against model-labelled word pairs: true ones listed, noise listed, and the right class."""

import unicodedata

import pandas as pd

import ncm
from benchmarks.harness import Bench, open_bench, print_table, read_table


def given_classes(bench: Bench, labels: pd.DataFrame) -> list[str]:
    """For the labels of one pair of versions, each pair's class in the list, or nothing."""
    source, target, lang = labels.iloc[0][["source_version", "target_version", "lang"]]
    variants = ncm.open_run(bench.mine((source, target), lang)).variants().sort_values("count")
    listed = dict(zip(_pairs(variants), variants["class"], strict=True))
    return [listed.get(pair, "") for pair in _pairs(labels)]


def score(name: str, labels: pd.DataFrame) -> dict[str, object]:
    is_noise, is_listed = labels["classes"] == "noise", labels["given"] != ""
    found = labels[is_listed & ~is_noise]
    right = sum(given in classes.split("|") for given, classes in zip(found["given"], found["classes"], strict=True))
    return {
        "versions": name,
        "true pairs": int((~is_noise).sum()),
        "listed, %": 100 * is_listed[~is_noise].mean(),
        "right class, %": 100 * right / len(found),
        "noise pairs": int(is_noise.sum()),
        "of them listed": int((is_listed & is_noise).sum()),
    }


def _pairs(table: pd.DataFrame) -> list[tuple[str, str]]:
    sources, targets = (
        [unicodedata.normalize("NFC", word).casefold() for word in table[side]] for side in ("source", "target")
    )
    return list(zip(sources, targets, strict=True))


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        groups = read_table(bench.data / "labels" / "variants.tsv").groupby(["source_version", "target_version"])
        judged = {" > ".join(names): labels.assign(given=given_classes(bench, labels)) for names, labels in groups}
        judged["all"] = pd.concat(judged.values())
        print_table([score(name, labels) for name, labels in judged.items()])
