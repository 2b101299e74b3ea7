"""The length of ncm's code for a Bible given another, rule book included, beside that of xz."""

import lzma

import ncm
from benchmarks.harness import Bench, open_bench, print_table

COMPARISONS = (("kjv", "web"), ("kjv", "wbs"), ("kjv1611", "kjv"))


def xz_bytes(text: str) -> int:
    return len(lzma.compress(text.encode(), preset=9 | lzma.PRESET_EXTREME))


def measure(bench: Bench, source: str, target: str) -> dict[str, object]:
    """xz is given the source by compressing both and taking off the source alone, in the better of two orders."""
    old, new = bench.verses(source), bench.verses(target)
    alone = "".join(f"{text}\n" for text in old.values())
    appended = alone + "".join(f"{text}\n" for text in new.values())
    interleaved = "".join(f"{verses[ref]}\n" for ref in old | new for verses in (old, new) if ref in verses)
    by_xz = min(map(xz_bytes, (appended, interleaved))) - xz_bytes(alone)
    bits = ncm.open_run(bench.mine((source, target), "en")).comparisons().iloc[0]
    return {
        "source": source,
        "target": target,
        "xz, bytes": by_xz,
        "ncm, bytes": round(bits["bits"] / 8),
        "of which the rule book": round(bits["book_bits"] / 8),
        "shorter, %": 100 * (1 - bits["bits"] / 8 / by_xz),
    }


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        print_table([measure(bench, *comparison) for comparison in COMPARISONS])
