"""What a run has stored, as the product's own stages read it."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ncm.core.arrays import Ints
from ncm.core.strings import substrings
from ncm.edits.replay import Edit, Program, program_of
from ncm.errors import file_error
from ncm.store.schema import file_name
from ncm.text.columns import IDS, SPANS, VERSIONS
from ncm.text.passages import SHARED_NAMES
from ncm.text.references import standard_id, verses_in
from ncm.variants.listing import apply_review, classes_of, list_variants


@dataclass(frozen=True, slots=True)
class MinedPair:
    source_version: str
    target_version: str
    source_id: str
    target_id: str
    source: str
    target: str
    status: str
    bits: float
    program: Program


@dataclass(frozen=True)
class Store:
    """Its tables are read when they are asked for, and only if they are as they were written."""

    folder: Path
    hashes: Mapping[str, str]
    _checked: set[tuple[str, int, int]] = field(default_factory=set)

    def table(self, name: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        with self._reading(name) as file:
            table: pd.DataFrame = file.read(columns).to_pandas()
        return table

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        """Open a file of the store. Its hash is checked once, and again when it has changed on disk."""
        path = self.folder / name
        damage = file_error(path, "this part of the run is missing or damaged; mine again, which keeps your verdicts")
        if not path.is_file():
            raise damage
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            state = name, status.st_ino, status.st_ctime_ns
            if state not in self._checked and hashlib.file_digest(file, "sha256").hexdigest() != self.hashes.get(name):
                raise damage
            self._checked.add(state)
            file.seek(0)
            yield file

    @contextmanager
    def _reading(self, name: str) -> Iterator[pq.ParquetFile]:
        with self.open(file_name(name)) as file:
            yield pq.ParquetFile(file)

    def own_words(self) -> list[str]:
        """The known words that the user's packs and lists have added."""
        words: list[str] = self.table("own_words")["word"].tolist()
        return words

    def rows_at(self, passage_id: str) -> Ints:
        """The pairs at the place of a passage. A verse may be spelt in any way, and may stand in a bridge."""
        with self._reading("pairs") as file:
            index = file.read([*IDS, "place"])
        ids = pc.unique(pa.chunked_array([*index["source_id"].chunks, *index["target_id"].chunks]))
        named = ids.filter(pc.match_substring(pc.binary_join_element_wise("+", ids, "+", ""), f"+{passage_id}+"))
        if not len(named):
            verse = verses_in(standard_id(passage_id))[0]
            near = ids.filter(pc.match_substring(ids, verse.rpartition(".")[0] or verse)).to_pylist()
            named = pa.array([name for name in near if verse in verses_in(name)], pa.string())
        if not len(named):
            first = index["source_id"][0].as_py() or index["target_id"][0].as_py()
            raise file_error(self.folder, f"no passage has the id {passage_id!r}; the first is {first!r}")
        places = index["place"].filter(pc.or_(*(pc.is_in(index[side], named) for side in IDS)))
        return np.flatnonzero(pc.is_in(index["place"], places))

    def shards(self, columns: list[str] | None = None) -> Iterator[pa.Table]:
        """The stored pairs, a shard at a time."""
        with self._reading("pairs") as file:
            for number in range(file.num_row_groups):
                yield file.read_row_group(number, columns)

    def take_pairs(self, rows: Iterable[int]) -> pa.Table:
        """Some stored pairs, in the order of the store."""
        wanted = np.unique(np.fromiter(rows, np.int64))
        with self._reading("pairs") as file:
            bounds = np.cumsum([0, *(file.metadata.row_group(n).num_rows for n in range(file.num_row_groups))])
            groups = np.searchsorted(bounds, wanted, "right") - 1
            parts = [file.read_row_group(n).take(wanted[groups == n] - bounds[n]) for n in np.unique(groups).tolist()]
            return pa.concat_tables([file.schema_arrow.empty_table(), *parts])

    def edits_of(self, pairs: pa.Table) -> pd.DataFrame:
        """The edits of some stored pairs, each with the row of its pair, its rule and its text."""
        rows = np.array(pc.list_parent_indices(pairs["edits"]), np.int64)
        edits: pd.DataFrame = pa.Table.from_struct_array(pc.list_flatten(pairs["edits"]).combine_chunks()).to_pandas()
        for side in ("source", "target"):
            spans = (edits[f"{side}_{edge}"].to_numpy() for edge in ("start", "end"))
            edits[side] = pd.array(substrings(pairs[side], rows, *spans), "str")
        rules = self._kinds_of(edits["rule"].to_numpy())
        owners = pairs.select(["comparison", "status", *IDS]).take(rows).to_pandas()
        return self.with_versions(pd.concat([owners, rules, edits.astype({"bits": float})], axis=1).assign(pair=rows))

    def mined_pairs(self, pairs: pa.Table) -> list[MinedPair]:
        edits: list[list[Edit]] = [[] for _ in range(len(pairs))]
        table = self.edits_of(pairs)
        table.loc[table["lacuna"], ["class", "type"]] = "", "lacuna"
        for row, *fields in table[["pair", "op", "source", "target", *SPANS, "class", "type", "bits"]].itertuples(
            False
        ):
            edits[row].append(Edit(*fields))
        described = self.with_versions(pairs.drop_columns("edits").to_pandas())
        rows = described[[*VERSIONS, *IDS, "source", "target", "status", "bits"]].to_dict("records")
        return [
            MinedPair(**{str(name): value for name, value in row.items()}, program=_program(row, own))
            for row, own in zip(rows, edits, strict=True)
        ]

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Every word and phrase pair of the programs, listed or not, after the user's review."""
        return apply_review(self.table("candidates"), self.verdicts)

    @cached_property
    def listed(self) -> pd.DataFrame:
        """The variant list, indexed by the rows of the candidates."""
        return list_variants(self.candidates)

    @cached_property
    def words(self) -> pd.DataFrame:
        """Each word of each version, with its count, lemma and role."""
        return self.table("words")

    @cached_property
    def rules(self) -> pd.DataFrame:
        return self.table("rules", ["comparison", "source", "target", "count", "bits"]).join(
            self._kinds_of(np.arange(len(self._kinds)))
        )

    @cached_property
    def _kinds(self) -> pa.Table:
        with self._reading("rules") as file:
            return file.read(["comparison", "op", "type", "candidate", "lacuna"])

    def _kinds_of(self, rows: Ints) -> pd.DataFrame:
        """What some rules are, after the user's review and without a direction where none is known."""
        rules: pd.DataFrame = self._kinds.take(rows).to_pandas().astype({"op": "str"})
        if len(self.verdicts):
            rules["type"] = rules["candidate"].map(self.candidates["type"]).fillna(rules["type"]).astype("str")
        directed = self.comparisons["directed"].to_numpy(bool)
        is_undirected = ~np.append(directed, directed.all())[rules.pop("comparison").to_numpy()]
        if is_undirected.any():
            rules.loc[is_undirected & rules["type"].isin(["addition", "omission"]), "type"] = "one-sided"
        return rules.assign(**{"class": classes_of(rules["type"])})

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        return self.table("review")

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return self.table("comparisons")

    @cached_property
    def _names(self) -> pd.DataFrame:
        """The last row is for the rules of the shared book, whose comparison is -1."""
        return pd.concat([self.comparisons[VERSIONS], pd.DataFrame([SHARED_NAMES], columns=VERSIONS, dtype="str")])

    def with_versions(self, table: pd.DataFrame) -> pd.DataFrame:
        names = self._names.take(table["comparison"].to_numpy()).reset_index(drop=True)
        return pd.concat([names, table.reset_index(drop=True)], axis=1)


def _program(pair: Mapping[Any, Any], edits: list[Edit]) -> Program:
    return Program(()) if pair["status"] == "gap" else program_of(pair["source"], pair["target"], edits)
