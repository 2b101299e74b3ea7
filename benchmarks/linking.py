"""Linking: shuffled Bibles, half of their verses removed, Büchler's KJV row, editions, and shifted numbering."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

import ncm
from benchmarks.harness import SEVEN_BIBLES, Bench, call_ncm, f1, open_bench, print_table, read_table

Row = dict[str, object]

_SHUFFLED = (("kjv", "bbe"), ("kjv", "ylt"), ("tyndale", "web"))
_RENUMBERED = (("luther1545", "luther1912", "de"), ("wycliffe", "kjv", "en"), ("kjv", "web", "en"))
_PUBLISHED = ncm.Linking(fold=("case",), density=0.8, score="resemblance", threshold=0.6, all_links=True)
# Precision and recall in tables 5.5 and 5.6 of the dissertation, and its best F at any setting.
_PRINTED = {
    "wbs": (76, 99, 92),
    "asv": (71, 86, 85),
    "dby": (83, 62, 78),
    "web": (84, 51, 76),
    "ylt": (84, 14, 70),
    "bbe": (35, 8, 44),
}


def shuffled(bench: Bench, share: float) -> Iterator[Row]:
    """Verses that read the same in one version are interchangeable."""
    for names in _SHUFFLED:
        source, target = map(bench.verses, names)
        kept = [random.Random(side).sample([*own], int(share * len(own))) for side, own in enumerate((source, target))]
        paths = [
            bench.write(f"{name}.tsv", [("ref", "text"), *((ref, own[ref]) for ref in refs)])
            for name, own, refs in zip(names, (source, target), kept, strict=True)
        ]
        row: Row = {"texts": ", ".join(names), "verses kept": f"{share:.0%}"}
        for feedback in ("--no-feedback", "--feedback"):
            call = call_ncm("link", *paths, "--lang", "en", feedback, "-o", bench.work / "links.tsv")
            links = pd.read_csv(bench.work / "links.tsv", sep="\t", usecols=["source_id", "target_id"])
            right = sum(target.get(a) == target[b] or source.get(b) == source[a] for a, b in links.itertuples(False))
            precision, recall = 100 * right / len(links), 100 * right / len(set(kept[0]) & set(kept[1]))
            row["F" if feedback == "--feedback" else "F without feedback"] = f1(precision, recall)
        costs = {"seconds": call.seconds, "CPU seconds": call.cpu_seconds, "MB": round(call.megabytes)}
        yield row | {"precision": precision, "recall": recall} | costs


def published(bench: Bench) -> Iterator[Row]:
    """On the verses that all seven Bibles have. A link is right only if it joins a verse with itself."""
    bibles = {name: bench.verses(name) for name in SEVEN_BIBLES}
    common = [ref for ref in bibles["kjv"] if all(ref in verses for verses in bibles.values())]
    versions = {
        name: ncm.Version(
            name, tuple(ncm.Passage(ref, verses[ref]) for ref in random.Random(name).sample(common, len(common)))
        )
        for name, verses in bibles.items()
    }
    settings = {
        # He leaves open whether resemblance is taken before selection, which then has no part in it, or after.
        "before selection": replace(_PUBLISHED, density=1, feedback=False),
        "after selection": replace(_PUBLISHED, feedback=False),
        "after, with feedback": _PUBLISHED,
        "defaults": ncm.Linking(),
    }
    for name, (precision, recall, best) in _PRINTED.items():
        texts = versions["kjv"], versions[name]
        row: Row = {"KJV against": name, "printed P / R": f"{precision} / {recall}"}
        for label, linking in settings.items():
            scores = ncm.evaluate_links(ncm.link(*texts, linking, ncm.Settings(lang="en")), texts=texts).iloc[0]
            row[f"{label} P / R"] = f"{scores['precision']:.1f} / {scores['recall']:.1f}"
        yield row | {"defaults F": float(scores["f1"]), "printed best F": best}


def editions(bench: Bench) -> Row:
    """The words that the edits remove and add, against those of a published collation."""
    paths = [bench.data / "editions" / f"frankenstein_{year}.txt" for year in (1818, 1831)]
    call = call_ncm("mine", *paths, "--lang", "en", "-o", bench.work / "frankenstein")
    found = _changed_words(ncm.open_run(bench.work / "frankenstein").edits()[["source", "target"]].itertuples(False))
    right = _changed_words(read_table(paths[0].with_name("frankenstein_collation.tsv")).iloc[:, 1:].itertuples(False))
    precision, recall = (100 * (found & right).total() / words.total() for words in (found, right))
    figures = {"precision": precision, "recall": recall, "F": f1(precision, recall), "CPU seconds": call.cpu_seconds}
    return {"editions": "Frankenstein, 1818 and 1831"} | figures


def renumbered(bench: Bench) -> Iterator[Row]:
    for source, target, lang in _RENUMBERED:
        pairs = ncm.open_run(bench.mine((source, target), lang)).pairs()
        is_new, statuses = pairs["pairing"] == "renumbered", pairs["status"].value_counts()
        yield {
            "texts": f"{source}, {target}",
            "paired again": int(is_new.sum()),
            "in the Psalms": int((is_new & pairs["source_id"].str.startswith("Ps.")).sum()),
            "still mismatched": int(statuses.get("mismatched", 0)),
            "without a counterpart": int(statuses.get("missing", 0)),
        }


def _changed_words(pairs: Iterable[tuple[str, ...]]) -> Counter[tuple[str, str]]:
    changes = Counter[tuple[str, str]]()
    for pair in pairs:
        before, after = (Counter(re.findall(r"\w+", text.casefold())) for text in pair)
        for sign, words in (("-", before - after), ("+", after - before)):
            changes.update({(sign, word): count for word, count in words.items()})
    return changes


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        bench.warm_up()
        print_table([*shuffled(bench, 1), *shuffled(bench, 0.5)])
        print_table([*published(bench)])
        print_table([editions(bench)])
        print_table([*renumbered(bench)])
