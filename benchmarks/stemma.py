"""The trees of two real traditions beside their editors' stemmata, and those of simulated ones beside the truth."""

import random
import re
from collections import defaultdict
from pathlib import Path

import ncm
from benchmarks.harness import Bench, call_ncm, open_bench, print_table, read_table, words_of

Split = frozenset[frozenset[str]]
TRADITIONS = {"sapientia.tsv": "la", "florilegium.csv": "grc"}
SPELLINGS = ((r"\Bv\B", "u"), (r"\bu", "v"), (r"ight", "yght"), (r"y\b", "ye"), (r"ed\b", "de"), (r"ou", "ow"))
# The witnesses, the verses of each, and how many such traditions are made.
SIMULATIONS = ((20, 150, 10), (1000, 15, 1))


def splits(families: list[set[str]], witnesses: set[str]) -> set[Split]:
    """Take each family as a division of the witnesses in two, which needs no root."""
    sides = ((frozenset(family & witnesses), frozenset(witnesses - family)) for family in families)
    return {frozenset(both) for both in sides if min(map(len, both)) > 1}


def branches(audit: ncm.Audit, least_support: float = 0) -> list[set[str]]:
    members: dict[int, set[str]] = {}
    steps = audit.tree().to_dict("records")
    for step in steps:
        sides = (members.get(step[f"{side}_step"], {step[side]}) for side in ("left", "right"))
        members[step["step"]] = set().union(*sides)
    return [members[step["step"]] for step in steps if step["support"] >= least_support]


def editors_families(path: Path, witnesses: set[str]) -> tuple[list[set[str]], set[str]]:
    """List the descendants of each manuscript of a stemma, and those that have two sources.

    Of two sources, one that survives is taken for the lesser.
    """
    edges, children = read_table(path), defaultdict(list)
    is_lesser = edges["child"].duplicated(keep=False) & edges["parent"].isin(witnesses)
    for parent, child in edges[~is_lesser].to_numpy().tolist():
        children[parent].append(child)

    def family(name: str) -> set[str]:
        return {name}.union(*map(family, children.get(name, [])))

    return [*map(family, [*children])], {*edges["child"][edges["child"].duplicated()]}


def real(bench: Bench, name: str, lang: str) -> dict[str, object]:
    path = bench.data / "traditions" / name
    audit = ncm.audit(ncm.mine(path, bench.work / path.stem, ncm.Settings(lang=lang)))
    names = {*audit.tree()["left"], *audit.tree()["right"]}
    families, mixed = editors_families(path.with_suffix(".stemma.tsv"), names)
    witnesses = (set().union(*families) & names) - mixed
    wanted = splits(families, witnesses)
    print(audit.tree()["newick"].iloc[-1], audit.tree_note(), sep="\n")
    return {
        "tradition": path.stem,
        "editors' divisions": len(wanted),
        "found": len(wanted & splits(branches(audit), witnesses)),
        "two sources, editors": ", ".join(sorted(mixed)),
        "two sources, ncm": "; ".join(audit.contamination()["version"]),
    }


def miscopied(words: list[str], rate: float, stock: list[str], rng: random.Random) -> list[str]:
    """Omit, replace or add a word at a share of the words."""
    copied = []
    for word in words:
        other = rng.choice(stock)
        copied += rng.choice(([], [other], [word, other])) if rng.random() < rate else [word]
    return copied


def copies(bench: Bench, rng: random.Random, count: int, length: int) -> tuple[Path, list[set[str]], set[str]]:
    """Copy the start of Luke from copy to copy. A quarter are lost, and the rest are respelt and some cut short."""
    text = dict(
        [*((ref, words_of(own)) for ref, own in bench.verses("kjv").items() if ref.startswith("Luke."))][:length]
    )
    stock, texts, ancestors = [word for verse in text.values() for word in verse], [text], [[0]]
    for number in range(1, count * 4 // 3):
        parent, rate = rng.randrange(number), rng.uniform(0.003, 0.03)
        texts.append({ref: miscopied(verse, rate, stock, rng) for ref, verse in texts[parent].items()})
        ancestors.append([*ancestors[parent], number])
    rows, families = [("id", "witness", "text")], defaultdict(set)
    for number in rng.sample(range(1, len(texts)), count):
        habits, start = rng.sample(SPELLINGS, 2), rng.randrange(length // 4) * (rng.random() < 0.25)
        for ref, verse in [*texts[number].items()][start:]:
            written = " ".join(verse)
            for old, new in habits:
                written = re.sub(old, new, written)
            rows.append((ref, f"w{number}", written))
        for ancestor in ancestors[number]:
            families[ancestor].add(f"w{number}")
    return bench.write("copies.tsv", rows), [*families.values()], families[0]


def simulated(bench: Bench, count: int, length: int, traditions: int) -> dict[str, object]:
    totals: dict[str, float] = defaultdict(int)
    for seed in range(traditions):
        path, families, witnesses = copies(bench, random.Random(seed), count, length)
        run = bench.work / "copies"
        totals["mining, seconds"] += call_ncm("mine", path, "--lang", "en", "-o", run).seconds / traditions
        totals["tree, seconds"] += (
            call_ncm("export", run, "--format", "tree", "-o", bench.work / "tree.tsv").seconds / traditions
        )
        audit, wanted = ncm.audit(ncm.open_run(run)), splits(families, witnesses)
        found, sure = (splits(branches(audit, least), witnesses) for least in (0, 0.7))
        counts = {
            "families": wanted,
            "found": found & wanted,
            "false": found - wanted,
            "false, with support": sure - wanted,
        }
        for name, own in (counts | {"called mixed": audit.contamination()}).items():
            totals[name] += len(own)
    return {"traditions": traditions, "witnesses": count, "verses": length, **totals}


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        bench.warm_up()
        print_table([real(bench, *tradition) for tradition in TRADITIONS.items()])
        print_table([simulated(bench, *sizes) for sizes in SIMULATIONS])
