"""The classes of word pairs in each language, against labels, scholars' parses and editors' types."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import ncm
from benchmarks.harness import Bench, call_ncm, open_bench, print_table, read_table

PAIR = ["source", "target"]
# A label is a letter: Spelling, Dialect, Editorial, Inflection, sYnonym, Other word, Noise.
LETTERS = {"spelling": "S", "dialect": "D", "editorial": "E", "inflection": "I", "synonym": "Y", "archaic-synonym": "Y"}
# For each figure, the labels that a pair must keep within, and the answers that count.
FIGURES = {
    "hidden": ("IYO", "SDE"),
    "accidental": ("SDE", "SDE"),
    "spelling": ("S", "S"),
    "dialect": ("D", "D"),
    "inflection": ("I", "I"),
    "synonym": ("Y", "Y"),
    "other word": ("O", "O"),
}
CANTILLATION = "[\u0591-\u05af\u05bd]"
FEWEST = 10  # pairs, for a figure
PARSED = {"greek": ("grc_nestle1904", "grc_byz", "grc"), "hebrew": ("he_samuel_kings", "he_chronicles", "he")}


def classified(run: Path, *arguments: object) -> pd.DataFrame:
    """All candidates of a run, listed or not, with the letter that each is `given`."""
    if not run.exists():
        call_ncm("mine", *arguments, "-o", run)
    table = ncm.open_run(run).variants(ncm.Selection(min_confidence=0))
    given = table["type"].map(LETTERS).fillna(table["class"].map(LETTERS)).fillna("O")
    return table[PAIR].assign(given=given, is_listed=table["confidence"] >= 0.8)


def labelled(bench: Bench) -> Iterator[tuple[str, pd.DataFrame]]:
    labels = read_table(bench.data / "labels" / "relations.tsv")
    for (*names, lang), own in labels[~labels["labels"].str.contains("N")].groupby([*labels.columns[:3]]):
        texts = (next(bench.data.glob(f"*/{name}.t[sx][vt]")) for name in names)
        found = classified(bench.work / "-".join(names), *texts, "--lang", lang)
        yield " > ".join(names), own.merge(found, how="left").fillna({"is_listed": False})


def parsed(bench: Bench) -> Iterator[tuple[str, pd.DataFrame]]:
    """Two forms with one lemma and parse are accidental, and with one lemma alone an inflection."""
    for language, (*names, lang) in PARSED.items():
        forms = read_table(bench.data / "morphology" / f"{language}.tsv")
        forms["form"] = forms["form"].str.normalize("NFC").str.lower().str.replace(CANTILLATION, "", regex=True)
        forms["stem"] = forms["lemma"].str.rpartition("/")[2]  # Hebrew lemmas have their prefixes
        options = ["--lang", lang, *["--ignore-ids"] * (lang == "he")]
        found = classified(bench.work / "-".join(names), *map(bench.bible, names), *options)[[*PAIR, "given"]]
        both = found.merge(forms, left_on="source", right_on="form").merge(forms, left_on="target", right_on="form")
        same = pd.DataFrame({name: both[f"{name}_x"] == both[f"{name}_y"] for name in ("stem", "lemma", "parse")})
        both["shared"] = same.cumprod(axis=1).sum(axis=1)
        closest = both.groupby([*PAIR, "given"], as_index=False)["shared"].max()
        yield " > ".join(names), closest.assign(labels=closest["shared"].map({0: "YO", 1: "IYO", 2: "I", 3: "SDE"}))


def edited(bench: Bench) -> Iterator[tuple[str, pd.DataFrame]]:
    witnesses = read_table(bench.data / "traditions" / "sapientia.tsv").to_numpy()
    texts = bench.write("sapientia.tsv", [("id", "witness", "text"), *(("1", *row) for row in witnesses)])
    found = classified(bench.work / "sapientia", texts, "--lang", "la")[[*PAIR, "given"]]
    both_ways = pd.concat([found, found.set_axis(["target", "source", "given"], axis=1)]).drop_duplicates(PAIR)
    labels = read_table(bench.data / "labels" / "sapientia.tsv")
    yield "sapientia", labels.merge(both_ways, left_on=["a", "b"], right_on=PAIR)


def score(name: str, table: pd.DataFrame) -> dict[str, object]:
    judged = table.dropna(subset="given")
    row = {"versions": name, "pairs": len(judged)}
    row["listed"] = 100 * float(table["is_listed"].mean()) if "is_listed" in table else ""
    for figure, (labels, answers) in FIGURES.items():
        given = judged["given"][judged["labels"].str.fullmatch(f"[{labels}|]+")]
        row[figure] = 100 * float(given.isin([*answers]).mean()) if len(given) >= FEWEST else ""
    return row


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        print_table([score(*found) for gold in (labelled, parsed, edited) for found in gold(bench)])
