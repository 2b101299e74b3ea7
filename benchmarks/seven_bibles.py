"""Büchler's table 5.22 and his coverage figures, beside his rule as ncm applies it and ncm's full result."""

from pathlib import Path

import pandas as pd

import ncm
from benchmarks.harness import SEVEN_BIBLES, open_bench, print_table, read_table

# Marco Büchler, Informationstechnische Aspekte des Historical Text Re-use, Leipzig 2013, in ncm's names.
TABLE_5_22 = {
    "synonym": 3066,
    "inflection": 989,
    "letters": 1245,
    "hyphen": 451,
    "prefix": 545,
    "suffix": 84,
    "composition": 512,
    "archaic-inflection": 669,
    "archaic-synonym": 632,
}
EXTRACTED = "about 12,000"
KJV_COVERAGE = {"lemma": 0.23, "synonym": 0.07, "variant": 0.53}
SAMPLE = Path(__file__).with_name("seven_bibles_sample.tsv")


def type_rows(lists: dict[str, pd.DataFrame]) -> list[dict[str, object]]:
    def row(name: str, published: object, types: list[str] | None) -> dict[str, object]:
        counts = {column: int(table["type"].isin(types or table["type"]).sum()) for column, table in lists.items()}
        return {"type": name, "table 5.22": published, **counts}

    return [
        *(row(type_, count, [type_]) for type_, count in TABLE_5_22.items()),
        row("these nine", sum(TABLE_5_22.values()), [*TABLE_5_22]),
        row("all types", EXTRACTED, None),
    ]


def one_direction(variants: pd.DataFrame) -> pd.DataFrame:
    """The list has a row for a/b and one for b/a."""
    sides = pd.Series([*map(frozenset, zip(variants["source"], variants["target"], strict=True))])
    return variants[~sides.duplicated()]


def sample_row(variants: pd.DataFrame) -> dict[str, object]:
    """The labels belong to the list that they were drawn from, so the rows that have left it are counted too."""
    sample = read_table(SAMPLE)
    return {
        "model-labelled rows": len(sample),
        "true variants, %": 100 * (sample["label"] == "true").mean(),
        "rows still in the list": len(sample.merge(variants, on=["source", "target"])),
    }


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        runs = {
            "his rule in ncm": ncm.open_run(bench.mine(SEVEN_BIBLES, "en", method="published")),
            "ncm": ncm.open_run(bench.mine(SEVEN_BIBLES, "en")),
        }
        lists = {name: run.variants() for name, run in runs.items()}
        print_table(type_rows(lists | {"ncm, a/b and b/a as one": one_direction(lists["ncm"])}))
        shares = {name: run.coverage().set_index("version").loc["kjv"] for name, run in runs.items()}
        print_table(
            [{"coverage of the KJV": name, **row} for name, row in {"Büchler": KJV_COVERAGE, **shares}.items()], 2
        )
        print_table([sample_row(lists["ncm"])])
