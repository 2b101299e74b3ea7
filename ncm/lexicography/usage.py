"""Count the places at which the members of a set replace one another, and who has which member there."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import accumulate

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.store.occurrences import by_place, count_places
from ncm.store.reader import Store
from ncm.text.columns import VERSIONS
from ncm.variants.listing import MAX_NAMED, tuples_of
from ncm.variants.sets import Sets

COLUMNS = ["head", "members", "size", "count", "usage", "frequency"]


def set_table(store: Store, sets: Sets) -> pd.DataFrame:
    """List some sets, the best supported first. `usage` counts a member in the set's places, `frequency` anywhere."""
    places, usage = _count(store, sets)
    firsts = accumulate(map(len, sets.members), initial=0)
    rows = [
        (
            members[0],
            ", ".join(members),
            len(members),
            count,
            "; ".join(_by_version(member, usage[at]) for at, member in enumerate(members, first)),
            "; ".join(_by_version(member, sets.frequencies[member]) for member in members),
        )
        for members, count, first in zip(sets.members, places, firsts, strict=False)
    ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.sort_values(["count", "members"], ascending=[False, True], ignore_index=True)


def _by_version(member: str, counts: Mapping[str, int]) -> str:
    named = [f"{version} {count}" for version, count in Counter(counts).most_common(MAX_NAMED)]
    return f"{member}: {', '.join(named)}" + f" and {len(counts) - MAX_NAMED:,} more" * (len(counts) > MAX_NAMED)


def _count(store: Store, sets: Sets) -> tuple[list[int], dict[int, Counter[str]]]:
    """Count the places of each set, and those of each member in each version. Members are numbered through all sets."""
    numbers: dict[str, dict[int, int]] = defaultdict(dict)
    for at, (number, member) in enumerate((n, member) for n, members in enumerate(sets.members) for member in members):
        numbers[member][number] = at
    rows = [
        (candidate, number, at, numbers[target][number])
        for candidate, source, target in tuples_of(sets.pairs.reset_index(names="row"), "row", "source", "target")
        for number, at in numbers[source].items()
        if source != target and number in numbers[target]
    ]
    inside = pd.DataFrame(rows, columns=["candidate", "set", "source", "target"], dtype=np.int32)
    versions, names = pd.factorize(store.comparisons[VERSIONS].to_numpy().ravel())
    places, usage = np.zeros(len(sets.members), np.int64), defaultdict[int, Counter[str]](Counter)
    for found in by_place(store, inside["candidate"].to_numpy(), "source_start", "target_start") if rows else ():
        found = found.merge(inside)
        places += count_places(found, found["set"].to_numpy(), len(places))
        words = pa.concat_tables(
            pa.table(
                {"member": found[side], "version": versions[2 * found["comparison"] + at]}
                | {"place": found["place"], "start": found[f"{side}_start"]}
            )
            for at, side in enumerate(("source", "target"))
        )
        # A word counts once, however many other versions replace it.
        words = words.group_by(words.column_names, use_threads=False).aggregate([])
        counted = words.group_by(["member", "version"], use_threads=False).aggregate([([], "count_all")])
        for row in counted.sort_by("version").to_pylist():
            usage[row["member"]][names[row["version"]]] += row["count_all"]
    return places.tolist(), usage
