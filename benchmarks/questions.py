"""What 50 questions of `ncm review --ask` mend, against 50 drawn at random. Labels and scholars' parses answer them."""

from collections.abc import Iterator

import pandas as pd

import ncm
from benchmarks.classes import LETTERS, PAIR, PARSED, labelled, parsed
from benchmarks.harness import Bench, open_bench, print_table, read_table
from ncm.lexicography.questions import questions, ranked
from ncm.variants.listing import apply_review, is_listed
from ncm.variants.review.verdicts import verdict_table

ASKED = 50
ANSWERS = {"S": "y", "E": "y", "D": "o", "I": "i", "Y": "n", "O": "n", "N": "x"}


def answer(question: ncm.Question, labels: str) -> str:
    """Answer by the first label, and only about the pair that is asked."""
    if question.readings:
        return "n" if labels[0] == "N" else str(question.readings.index(question.target) + 1)
    return ANSWERS[labels[0]]


def is_wrong(candidates: pd.DataFrame, labels: "pd.Series[str]") -> "pd.Series[bool]":
    """A pair is wrong if it is noise and listed, true and not listed, or listed as what no label allows."""
    given = candidates["type"].map(LETTERS).fillna(candidates["class"].map(LETTERS)).fillna("O")
    given = given.where(is_listed(candidates), "N").replace("Y", "O")
    return pd.Series([own not in allowed.replace("Y", "O") for own, allowed in zip(given, labels, strict=True)])


def simulate(run: ncm.Run, labels: pd.DataFrame) -> pd.DataFrame:
    """Answer each question that has a label, and tell how many wrong rows fewer that leaves: 1, 0 or -1."""
    pairs = ranked(run.store).reset_index().merge(labels[[*PAIR, "labels"]].drop_duplicates(PAIR)).set_index("index")
    verdicts = {}
    for question, own in zip(questions(run.store, pairs), pairs["labels"], strict=True):
        verdicts |= question.verdicts(answer(question, own))
    after = apply_review(run.store.mined.loc[pairs.index], verdict_table(verdicts))
    mended = is_wrong(pairs, pairs["labels"]).astype(int) - is_wrong(after, pairs["labels"])
    return pairs[["worth", "count"]].assign(mended=mended.to_numpy())


def simulations(bench: Bench) -> Iterator[tuple[str, pd.DataFrame]]:
    labels = read_table(bench.data / "labels" / "relations.tsv")
    names = [name.split(" > ") for name, _ in labelled(bench)]
    own = (labels[(labels[["source_version", "target_version"]] == both).all(axis=1)] for both in names)
    runs = (ncm.open_run(bench.work / "-".join(both)) for both in names)
    yield f"model-labelled pairs of {len(names)} runs", pd.concat(map(simulate, runs, own))
    for language, (name, pairs) in zip(PARSED, parsed(bench), strict=True):
        yield (
            f"{language.capitalize()}, by parses",
            simulate(ncm.open_run(bench.work / name.replace(" > ", "-")), pairs),
        )


def score(name: str, table: pd.DataFrame) -> dict[str, object]:
    """The random figures are the means over all draws."""
    table = table.assign(places=table["mended"] * table["count"])
    chosen, drawn = table.nlargest(ASKED, "worth").sum(), ASKED * table.mean()
    return {
        "answers": name,
        "questions with an answer": len(table),
        "rows mended": int(chosen["mended"]),
        "at random": float(drawn["mended"]),
        "their places": int(chosen["places"]),
        "at random ": float(drawn["places"]),
    }


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        print_table([score(*found) for found in simulations(bench)])
