"""Word links of ncm, fast_align, eflomal and CollateX against three gold sets, with the time that each takes."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from typing import NamedTuple

from benchmarks.harness import Bench, call_ncm, open_bench, print_table, read_table, words_of
from ncm.evaluate.alignment import Link, score_links
from ncm.evaluate.gold_links import read_gold_links

Pairs = Sequence[tuple[Sequence[str], Sequence[str]]]


class GoldSet(NamedTuple):
    name: str
    is_partial: bool
    bibles: tuple[str, ...] = ()  # whose other verses the aligners see too, without links


GOLD_SETS = (
    GoldSet("bible-kjv-ylt", True, ("kjv", "ylt")),
    GoldSet("bible-kjv-bsb", True),
    GoldSet("edinburghpp-train", False),
)


def by_ncm(bench: Bench, pairs: Pairs) -> list[set[Link]]:
    table = bench.write("pairs.tsv", [("source", "target"), *([*map(" ".join, pair)] for pair in pairs)])
    return _pharaoh(call_ncm("align", "--pairs", table, "--tokenized", "--lang", "en").out)


def by_fast_align(bench: Bench, pairs: Pairs) -> list[set[Link]]:
    """With the options -d -o -v that its authors recommend. The wrapper joins the directions by grow-diag-final-and."""
    import systran_align

    lowered = _lowered(pairs)
    corpus = bench.write("corpus.txt", ([" ".join([*source, "|||", *target])] for source, target in lowered))
    tables = [str(bench.work / name) for name in ("forward", "backward")]
    systran_align.generate_alignment_probabilities(
        str(corpus), *tables, favor_diagonal=True, optimize_tension=True, variational_bayes=True
    )
    aligner = systran_align.Aligner(*tables)
    return [set(aligner.align(source, target)["alignments"]) for source, target in lowered]


def by_eflomal(bench: Bench, pairs: Pairs) -> list[set[Link]]:
    """With its defaults, and the links on which both directions agree. It samples, so its figures vary a little."""
    import eflomal

    paths = [bench.work / name for name in ("forward", "backward")]
    sources, targets = ([" ".join(pair[side]) for pair in pairs] for side in (0, 1))
    eflomal.Aligner().align(sources, targets, *map(str, paths))
    forward, backward = (_pharaoh(path.read_text(encoding="utf-8")) for path in paths)
    return [one & other for one, other in zip(forward, backward, strict=True)]


def by_collatex(bench: Bench, pairs: Pairs) -> list[set[Link]]:
    """The tokens that share a column of its table."""
    import collatex

    found = []
    for pair in _lowered(pairs):
        witnesses = [
            {"id": name, "tokens": [{"t": word, "at": at} for at, word in enumerate(words)]}
            for name, words in zip("AB", pair, strict=True)
        ]
        table = json.loads(collatex.collate({"witnesses": witnesses}, output="json", segmentation=False))["table"]
        found.append({(a[0]["at"], b[0]["at"]) for a, b in zip(*table, strict=True) if a and b})
    return found


# By the module that each needs.
ALIGNERS: dict[str, tuple[str, Callable[[Bench, Pairs], list[set[Link]]]]] = {
    "ncm": ("ncm", by_ncm),
    "systran_align": ("fast_align", by_fast_align),
    "eflomal": ("eflomal", by_eflomal),
    "collatex": ("CollateX", by_collatex),
}


def measure(bench: Bench, gold_set: GoldSet) -> Iterable[dict[str, object]]:
    path = bench.data / "alignment" / f"{gold_set.name}.tsv"
    gold = [*read_gold_links(path)]
    pairs = [(pair.source, pair.target) for pair in gold]
    if gold_set.bibles:
        sources, targets = map(bench.verses, gold_set.bibles)
        others = sources.keys() & targets.keys() - set(read_table(path)["id"])
        pairs += [(words_of(sources[ref]), words_of(targets[ref])) for ref in sources if ref in others]
    for module, (name, aligner) in ALIGNERS.items():
        if not find_spec(module):
            print(f"{name} is not installed.", file=sys.stderr)
            continue
        # CollateX learns nothing from other pairs.
        given = pairs[: len(gold)] if aligner is by_collatex else pairs
        start, start_cpu = time.perf_counter(), _cpu_seconds()
        links = aligner(bench, given)
        times = {"seconds": time.perf_counter() - start, "CPU seconds": _cpu_seconds() - start_cpu}
        overall, changed = score_links(gold, links, gold_set.is_partial)["f1"].tolist()
        yield {
            "gold": gold_set.name,
            "aligner": name,
            "F1": overall,
            "F1, changed words": changed,
            "pairs": len(given),
            **times,
        }


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


def _lowered(pairs: Pairs) -> list[list[list[str]]]:
    return [[[word.lower() for word in side] for side in pair] for pair in pairs]


def _pharaoh(text: str) -> list[set[Link]]:
    lines = ([link.split("-") for link in line.split()] for line in text.splitlines())
    return [{(int(source), int(target)) for source, target in links} for links in lines]


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        bench.warm_up()
        print_table([row for gold_set in GOLD_SETS for row in measure(bench, gold_set)])
