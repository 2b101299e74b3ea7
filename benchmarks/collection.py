"""The chapters of seven Bibles, as files without ids or telling names: how well and how fast they are sorted."""

import random
import shutil
from collections import defaultdict
from itertools import combinations

import ncm
from benchmarks.harness import SEVEN_BIBLES, Bench, call_ncm, f1, open_bench, print_table


def write_chapters(bench: Bench, share: int) -> dict[str, str]:
    """Write one in every `share` chapters of each Bible as running text, and tell the chapter of each name."""
    texts = defaultdict(list)
    for bible in SEVEN_BIBLES:
        for ref, text in bench.verses(bible).items():
            texts[ref.rpartition(".")[0], bible].append(text)
    chosen = {*[*dict.fromkeys(chapter for chapter, _ in texts)][::share]}
    files = [key for key in texts if key[0] in chosen]
    random.Random(0).shuffle(files)
    shutil.rmtree(folder := bench.work / f"chapters-{share}", ignore_errors=True)
    folder.mkdir()
    for number, key in enumerate(files):
        (folder / f"d{number:04}.txt").write_text(" ".join(texts[key]) + "\n", encoding="utf-8")
    return {f"d{number:04}": chapter for number, (chapter, _) in enumerate(files)}


def measure(bench: Bench, share: int) -> dict[str, object]:
    chapters, run = write_chapters(bench, share), bench.work / f"collection-{share}"
    call = call_ncm("mine", bench.work / f"chapters-{share}", "-o", run)
    table = ncm.open_run(run).borrowings().query("relation == 'edition'")
    found = {*map(frozenset, zip(table["source_version"], table["target_version"], strict=True))}
    works = defaultdict(list)
    for name, chapter in chapters.items():
        works[chapter].append(name)
    true = {frozenset(both) for names in works.values() for both in combinations(names, 2)}
    precision, recall = 100 * len(found & true) / len(found), 100 * len(found & true) / len(true)
    scores = {"precision": precision, "recall": recall, "F": f1(precision, recall)}
    return {"files": len(chapters), **scores, "seconds": call.seconds, "peak MiB": round(call.megabytes)}


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        bench.warm_up()
        print_table([measure(bench, share) for share in (10, 1)])
