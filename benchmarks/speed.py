"""Time and peak memory of a whole `ncm mine`, for two Bibles and for seven, beside fast_align's alignment of two."""

import time
from collections.abc import Sequence
from importlib.util import find_spec

from benchmarks.alignment import by_fast_align
from benchmarks.harness import SEVEN_BIBLES, Bench, call_ncm, open_bench, print_table, words_of

TWO_BIBLES = ("kjv", "ylt")


def time_mining(bench: Bench, bibles: Sequence[str]) -> dict[str, object]:
    call = call_ncm("mine", *map(bench.bible, bibles), "--lang", "en", "-o", bench.work / "-".join(bibles))
    figures = {"seconds": call.seconds, "CPU seconds": call.cpu_seconds, "peak MiB": round(call.megabytes)}
    return {"job": f"ncm mine, {len(bibles)} Bibles", **figures}


def time_fast_align(bench: Bench) -> dict[str, object]:
    sources, targets = map(bench.verses, TWO_BIBLES)
    pairs = [(words_of(text), words_of(targets[ref])) for ref, text in sources.items() if ref in targets]
    start, start_cpu = time.perf_counter(), time.process_time()
    by_fast_align(bench, pairs)
    figures = {"seconds": time.perf_counter() - start, "CPU seconds": time.process_time() - start_cpu}
    return {"job": "fast_align, links alone, 2 Bibles", **figures}


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        bench.warm_up()
        rows = [time_mining(bench, bibles) for bibles in (TWO_BIBLES, SEVEN_BIBLES)]
        print_table([*rows, time_fast_align(bench)] if find_spec("systran_align") else rows)
