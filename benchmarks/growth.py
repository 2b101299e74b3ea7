"""Time and peak memory of `ncm mine --pairs` on 300,000 pairs of verses and on 3 million."""

import random
from collections.abc import Iterator
from itertools import islice, permutations

import pyarrow.parquet as pq

from benchmarks.harness import SEVEN_BIBLES, Bench, call_ncm, open_bench, print_table

BIBLES = (*SEVEN_BIBLES, "web2006", "kjv1611", "geneva1599", "bishops")
SIZES = (300_000, 3_000_000)


def rows(bench: Bench, many_works: bool) -> Iterator[tuple[str, ...]]:
    """Verse by verse in a seeded order, each with all 110 ordered pairs of versions, so that no pair stands twice.

    With `many_works`, each chapter of each Bible is a work of its own, like the issues of a newspaper.
    """
    texts = {name: bench.verses(name) for name in BIBLES}
    refs = [ref for ref in texts["kjv"] if all(ref in verses for verses in texts.values())]
    yield "id", "source_version", "target_version", "source", "target"
    for ref in random.Random(0).sample(refs, len(refs)):
        part = f" {ref.rpartition('.')[0]}" if many_works else ""
        yield from ((ref, a + part, b + part, texts[a][ref], texts[b][ref]) for a, b in permutations(BIBLES, 2))


def measure(bench: Bench, size: int, many_works: bool) -> dict[str, object]:
    path, run = bench.work / "pairs.tsv", bench.work / "growth"
    with path.open("w", encoding="utf-8") as file:
        file.writelines("\t".join(row) + "\n" for row in islice(rows(bench, many_works), size + 1))
    call = call_ncm("mine", "--pairs", path, "--lang", "en", "-o", run)
    counts = {name: pq.read_metadata(run / "store" / f"{name}.parquet").num_rows for name in ("comparisons", "rules")}
    return {
        "pairs": size,
        **counts,
        "seconds": call.seconds,
        "CPU seconds": call.cpu_seconds,
        "peak MiB": round(call.megabytes),
    }


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        bench.warm_up()
        print_table([measure(bench, size, many_works) for many_works in (False, True) for size in SIZES])
