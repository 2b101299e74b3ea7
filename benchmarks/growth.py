"""Time and peak memory of `ncm mine --pairs` on 300,000 pairs of verses and on 3 million."""

import random
from collections.abc import Iterator
from itertools import islice, permutations

from benchmarks.harness import SEVEN_BIBLES, Bench, call_ncm, open_bench, print_table

BIBLES = (*SEVEN_BIBLES, "web2006", "kjv1611", "geneva1599", "bishops")
SIZES = (300_000, 3_000_000)


def rows(bench: Bench) -> Iterator[tuple[str, ...]]:
    """Verse by verse in a seeded order, each with all 110 ordered pairs of versions, so that no pair stands twice."""
    texts = {name: bench.verses(name) for name in BIBLES}
    refs = [ref for ref in texts["kjv"] if all(ref in verses for verses in texts.values())]
    yield "id", "source_version", "target_version", "source", "target"
    for ref in random.Random(0).sample(refs, len(refs)):
        yield from ((ref, a, b, texts[a][ref], texts[b][ref]) for a, b in permutations(BIBLES, 2))


def measure(bench: Bench, size: int) -> dict[str, object]:
    path = bench.work / f"pairs-{size}.tsv"
    with path.open("w", encoding="utf-8") as file:
        file.writelines("\t".join(row) + "\n" for row in islice(rows(bench), size + 1))
    call = call_ncm("mine", "--pairs", path, "--lang", "en", "-o", bench.work / f"growth-{size}")
    with (bench.work / f"growth-{size}" / "rules.tsv").open("rb") as file:
        rules = sum(1 for _ in file) - 1
    return {"pairs": size, "rules": rules, "seconds": call.seconds, "peak MB": round(call.megabytes)}


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        call_ncm("demo", "-o", bench.work / "warm")
        print_table([measure(bench, size) for size in SIZES])
