"""A part of a run as a store of its own, in which every count is that of the part.

Rules, candidates and words keep their rows and what mining has judged of them, and only the comparisons are numbered
anew. So whatever reads a run can read a part of one.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Flags, Ints, offsets_of, ranges
from ncm.errors import NcmError, checked_text
from ncm.options import check_names
from ncm.store.occurrences import best_of, by_place, count_places, with_texts
from ncm.store.parquet import Tables, table_of_columns
from ncm.store.reader import Store
from ncm.store.totals import TOTALLED, add_totals, no_totals, totals_table
from ncm.text.columns import IDS, SPANS, VERSIONS
from ncm.text.extents import lies_within
from ncm.text.keys import Kind
from ncm.text.passages import Status
from ncm.variants.attestation import attesting_versions
from ncm.variants.examples import examples
from ncm.variants.outcomes import Outcome, tally_outcomes
from ncm.variants.selection import Selection

_STREAMED = ("pairs", "tokens", "outcomes")
_RECOUNTED = ("comparisons", "rules", "candidates", "words")


def narrowed(store: Store, selection: Selection) -> Store:
    """Take the pairs that lie between the versions and within the sections that a selection names."""
    pairs = store.tables.read("pairs", ["comparison", *["place", *IDS] * bool(selection.within)])
    is_inside = _comparisons_between(store, selection.between)[np.array(pairs["comparison"])]
    is_named = np.full(len(pairs), not selection.within)
    for name in selection.within:
        if not (found := is_inside & lies_within(pairs, checked_text(name))).any():
            first = pairs.slice(int(is_inside.argmax()), 1).to_pylist()[0]
            raise NcmError(
                f"no passage lies within {name!r}; the first is {first['source_id'] or first['target_id']!r}"
            )
        is_named |= found
    rows, tables = np.flatnonzero(is_inside & is_named), store.tables
    kept = np.unique(np.array(pairs["comparison"])[rows])
    return Store(_Part(tables.folder, tables.hashes, whole=store, rows=rows, kept=kept), store.manifest, store)


def as_named(store: Store, versions: Sequence[str]) -> list[str]:
    """Write the names of some versions as the run does, whose case a user need not keep."""
    known = dict.fromkeys(store.comparisons[VERSIONS].to_numpy().T.ravel().tolist())
    folded = {name.casefold(): name for name in known}
    names = [name if name in known else folded.get(name.casefold(), name) for name in versions]
    check_names(names, known)
    return names


def _comparisons_between(store: Store, versions: Sequence[str]) -> Flags:
    if not versions:
        return np.ones(len(store.comparisons), np.bool_)
    first, second = as_named(store, versions)
    sides = store.comparisons[VERSIONS]
    found = (sides == [first, second]).all(axis=1) | (sides == [second, first]).all(axis=1)
    if not found.any():
        raise NcmError(f"the run does not compare {first} with {second}; its comparisons.tsv lists those that it does")
    return found.to_numpy()


@dataclass(frozen=True, kw_only=True)
class _Part(Tables):
    whole: Store
    rows: Ints  # of its pairs there
    kept: Ints  # its comparisons

    def read(self, name: str, columns: Sequence[str] | None = None) -> pa.Table:
        if name in _STREAMED:
            return pa.concat_tables(self.parts(name, columns))
        if name not in _RECOUNTED:
            return self.whole.tables.read(name, columns)
        # Rules are mostly read for their kinds, which need no pass over the pairs.
        if name == "rules" and columns and {"count", "bits"}.isdisjoint(columns):
            return self._renumbered(self.whole.tables.read(name, columns))
        table = getattr(self, f"_{name}")
        return table.select(columns or table.column_names)

    def parts(
        self, name: str, columns: Sequence[str] | None = None, only: Iterable[int] | None = None
    ) -> Iterator[pa.Table]:
        bounds = self.whole.bounds
        shards = self._shards if only is None else [self._shards[number] for number in only]
        numbers = [int(np.searchsorted(bounds, rows[0], "right")) - 1 for rows in shards]
        stored = self.whole.tables.parts(name, columns if name == "pairs" else None, numbers)
        for number, rows, part in zip(numbers, shards, stored, strict=True):
            if len(rows) < bounds[number + 1] - bounds[number]:
                part = self._cut(name, part, rows, rows - bounds[number])
            yield self._renumbered(part.select(columns) if columns and name != "pairs" else part)

    def bounds(self, name: str) -> Ints:
        return offsets_of([*map(len, self._shards)])

    @cached_property
    def _shards(self) -> list[Ints]:
        return self.whole.by_shard(self.rows)

    def _cut(self, name: str, shard: pa.Table, rows: Ints, own: Ints) -> pa.Table:
        """Take from a shard what belongs to some `rows` of pairs, which are its `own` such rows."""
        forms = self.whole.forms.table
        if name == "outcomes":
            return table_of_columns(name, tally_outcomes(self.whole.linked_pairs(rows), forms))
        if name == "tokens":
            bounds = np.append(0, np.flatnonzero(forms.kinds[np.array(shard["form"])] == Kind.END)[1::2] + 1)
            own = ranges(bounds[own], bounds[own + 1])
        return shard.take(own)

    def _renumbered(self, table: pa.Table) -> pa.Table:
        """Number the comparisons as they stand in the part. A rule of any other goes to the shared book."""
        if "comparison" not in table.column_names:
            return table
        numbers = np.full(len(self.whole.comparisons) + 1, -1, np.int32)
        numbers[self.kept] = np.arange(len(self.kept))
        column = pa.array(numbers[np.array(table["comparison"])])
        return table.set_column(table.column_names.index("comparison"), "comparison", column)

    @cached_property
    def _comparisons(self) -> pa.Table:
        totals, whole = no_totals(len(self.kept)), self.whole.comparisons.take(self.kept).reset_index(drop=True)
        for pairs in self.parts("pairs", TOTALLED):
            add_totals(totals, pairs)
        own, statuses = totals_table(totals), [*map(str, Status)]
        shares = own[statuses].sum(axis=1) / whole[statuses].sum(axis=1)  # a part pays for the book by its pairs
        return table_of_columns("comparisons", whole.assign(**own, book_bits=whole["book_bits"] * shares))

    @cached_property
    def _rules(self) -> pa.Table:
        rules = self._renumbered(self.whole.tables.read("rules"))
        uses, spent = np.zeros((2, len(rules)))
        for pairs in self.parts("pairs", ["edits.list.element.rule", "edits.list.element.bits"]):
            numbers, bits = (
                np.array(pc.struct_field(pc.list_flatten(pairs["edits"]), own)) for own in ("rule", "bits")
            )
            np.add.at(uses, numbers, 1)
            np.add.at(spent, numbers, bits.astype(float))
        columns = dict(zip(rules.column_names, rules.columns, strict=True))
        return table_of_columns("rules", columns | {"count": uses, "bits": spent / uses.clip(1)})

    @cached_property
    def _candidates(self) -> pa.Table:
        store, table = Store(self, self.whole.manifest, self.whole), self.whole.mined
        counts, attested, best = np.zeros(len(table), np.int64), [], []
        for found in by_place(store, table.index, *SPANS):
            counts += count_places(found, found["candidate"].to_numpy(), len(table))
            attested.append(found[["candidate", "comparison"]].drop_duplicates().to_numpy())
            best.append(best_of(found))
        names = self.whole.comparisons[VERSIONS].take(self.kept).to_numpy().tolist()
        candidates, comparisons = np.concatenate(attested).T
        versions = attesting_versions(candidates, comparisons, names)
        quoted = pd.Series("", table.index, object)
        for own, tokens, texts, *sides in with_texts(store, best_of(pd.concat(best)).sort_values("pair")):
            quoted[own["candidate"]] = examples(tokens, texts, pa.chunked_array([own["source_id"]]), *sides).tolist()
        versions = versions.reindex(table.index, fill_value="")
        return table_of_columns("candidates", table.assign(count=counts, versions=versions, example=quoted))

    @cached_property
    def _words(self) -> pa.Table:
        """Count each word of each version in the comparison where the version has it most, as mining does."""
        counted = self.read("outcomes").filter(pc.field("outcome") != Outcome.UNCOMPARED).to_pandas()
        sides = counted.groupby([2 * counted["comparison"] + counted["is_target"], "word"])["count"].sum()
        numbers, words = (sides.index.get_level_values(level).to_numpy() for level in (0, 1))
        versions = self.whole.comparisons[VERSIONS].take(self.kept).to_numpy().ravel()[numbers]
        table = pd.DataFrame({"version": versions, "word": self.whole.lexicon.index[words], "count": sides.to_numpy()})
        return table_of_columns("words", table.groupby(["version", "word"], sort=False, as_index=False).max())
