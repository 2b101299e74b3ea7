"""Score word links against sure and possible ones, as Och and Ney (2003) define them and their error rate."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

Link = tuple[int, int]


class GoldLinks(NamedTuple):
    source: Sequence[str]
    target: Sequence[str]
    sure: frozenset[Link]
    possible: frozenset[Link]  # the sure ones too


def score_links(gold: Iterable[GoldLinks], found: Iterable[Iterable[Link]], partial: bool) -> pd.DataFrame:
    """Score in per cent. With `partial`, a link is judged only if the gold links both of its words to something."""
    counts = {"all": Counter[str](), "changed words": Counter[str]()}
    for pair, links in zip(gold, found, strict=False):
        sources, targets = {i for i, _ in pair.possible}, {j for _, j in pair.possible}
        judged = {(i, j) for i, j in links if not partial or (i in sources and j in targets)}
        changed = {(i, j) for i, j in judged | pair.sure if pair.source[i].lower() != pair.target[j].lower()}
        for count, among in zip(counts.values(), (judged | pair.sure, changed), strict=True):
            ours, sure = judged & among, pair.sure & among
            count.update(found=len(ours), right=len(ours & pair.possible), sure=len(sure), recalled=len(ours & sure))
    table = pd.DataFrame([dict(count) for count in counts.values()])
    precision, recall = table["right"] / table["found"], table["recalled"] / table["sure"]
    shares = {
        "precision": precision,
        "recall": recall,
        "f1": (2 * precision * recall / (precision + recall)).fillna(0),
        "error_rate": 1 - (table["right"] + table["recalled"]) / (table["found"] + table["sure"]),
    }
    counted = pd.DataFrame({"links": [*counts], "found": table["found"], "sure": table["sure"]})
    return counted.join((100 * pd.DataFrame(shares)).round(2))
