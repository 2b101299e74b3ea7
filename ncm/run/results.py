"""Read a run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.classes.verdicts import CLASS_OF_TYPE
from ncm.errors import file_error
from ncm.programs.replay import Edit, Program, program_of
from ncm.run import store
from ncm.run.folder import read_manifest
from ncm.run.selection import Selection
from ncm.text.passages import SHARED_NAMES
from ncm.text.references import standard_id, verses_in
from ncm.variants.coverage import coverage
from ncm.variants.letter_rules import letter_rules
from ncm.variants.listing import apply_review, list_variants, look_up
from ncm.variants.sets import spelling_clusters, synonym_sets

VERSIONS = ["source_version", "target_version"]
IDS = ["source_id", "target_id"]
_BITS_DIGITS = 3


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
class Run:
    """A mined run. Its tables are read when they are asked for."""

    folder: Path
    manifest: dict[str, Any]

    def versions(self) -> list[str]:
        """Oldest first, as far as the pairs tell."""
        sources, targets = (self._comparisons[name].tolist() for name in VERSIONS)
        return list(dict.fromkeys([*sources, *targets]))

    def own_words(self) -> list[str]:
        """The known words that the user's packs and lists have added."""
        words: list[str] = store.read_table(self.folder, "own_words")["word"].tolist()
        return words

    def comparisons(self) -> pd.DataFrame:
        """For each pair of versions: its pairs by status, its words, and the length of its code."""
        table = self._comparisons.assign(bits=self._comparisons["book_bits"] + self._comparisons["program_bits"])
        return table.round(_BITS_DIGITS)

    def variants(self, selection: Selection | None = None, *, references: bool = False) -> pd.DataFrame:
        """The word and phrase pairs that the run stands behind, best supported first."""
        selection = selection or Selection()
        least = selection.min_confidence
        table = selection.rows_of(self._listed if least is None else list_variants(self.candidates, least))
        if references:
            table = table.assign(references=self._references(table.index))
        return table.reset_index(drop=True)

    def lookup(self, word: str) -> pd.DataFrame:
        """The variants with a word or phrase on one side, and after them those with it inside a phrase."""
        return look_up(self._listed, word)

    def letter_rules(self) -> pd.DataFrame:
        """The changes below the word that the spelling and dialect pairs share."""
        return letter_rules(self._listed)

    def spelling_clusters(self) -> pd.DataFrame:
        """The spellings of each word under a head form, with who uses which."""
        return spelling_clusters(self._listed, self.words)

    def synonym_sets(self) -> pd.DataFrame:
        """Lemmas that replace one another, with who uses which."""
        return synonym_sets(self._listed, self.words)

    def coverage(self) -> pd.DataFrame:
        """The share of each version's rarer words for which the list has another form, a synonym or a like word."""
        return coverage(self._listed, self.words)

    def verdicts(self) -> pd.DataFrame:
        """What the user has decided in review."""
        return store.read_table(self.folder, "review")

    def rules(self) -> pd.DataFrame:
        """The rules of the programs for each pair of versions, commonest first, with the mean bits of one use."""
        rules = self.stored_rules[~self.stored_rules["lacuna"]]
        rules = rules.iloc[np.lexsort((-rules["count"], rules["comparison"] % len(self._names)))]
        columns = [*VERSIONS, "op", "source", "target", "class", "type", "count", "bits"]
        return self._with_versions(rules)[columns].round(_BITS_DIGITS)

    def pairs(self) -> pd.DataFrame:
        """All pairs, unchanged ones too, with the bits of their programs."""
        return pd.concat(self.pair_parts(), ignore_index=True)

    def edits(self) -> pd.DataFrame:
        """Each application of a rule."""
        return pd.concat(self.edit_parts(), ignore_index=True)

    def pair_parts(self) -> Iterator[pd.DataFrame]:
        """The table of `pairs`, in parts that fit in memory."""
        columns = [*IDS, "source", "target", "bits", "status", "pairing"]
        for shard in self.shards(["comparison", *columns]):
            yield self._with_versions(shard.to_pandas())[[*VERSIONS, *columns]].round(_BITS_DIGITS)

    def edit_parts(self) -> Iterator[pd.DataFrame]:
        """The table of `edits`, in parts that fit in memory."""
        columns = [*VERSIONS, *IDS, "op", "class", "type", "source", "target", *store.SPANS, "bits"]
        for shard in self.shards():
            edits = self.edits_of(shard)
            yield edits[~edits["lacuna"]][columns].round(_BITS_DIGITS)

    def passage(self, passage_id: str) -> list[MinedPair]:
        """The pairs at the place of a passage, each with its program."""
        with store.reading(self.folder, "pairs") as file:
            index = file.read([*IDS, "place"])
        named = [
            pc.match_substring(pc.binary_join_element_wise("+", index[side], "+", ""), f"+{passage_id}+")
            for side in IDS
        ]
        places = pc.unique(index["place"].filter(pc.or_(*named)))
        if not len(places):
            places = pc.unique(index["place"].filter(pc.or_(*(_holds_verse(index[side], passage_id) for side in IDS))))
        if not len(places):
            first = index["source_id"][0].as_py() or index["target_id"][0].as_py()
            raise file_error(self.folder, f"no passage has the id {passage_id!r}; the first is {first!r}")
        return self.mined_pairs(self.take_pairs(np.flatnonzero(pc.is_in(index["place"], places))))

    def shards(self, columns: list[str] | None = None) -> Iterator[pa.Table]:
        """The stored pairs, a shard at a time."""
        with store.reading(self.folder, "pairs") as file:
            for number in range(file.num_row_groups):
                yield file.read_row_group(number, columns)

    def take_pairs(self, rows: Iterable[int]) -> pa.Table:
        """Some stored pairs, in the order of the store."""
        wanted = np.unique(np.fromiter(rows, np.int64))
        with store.reading(self.folder, "pairs") as file:
            bounds = np.cumsum([0, *(file.metadata.row_group(n).num_rows for n in range(file.num_row_groups))])
            groups = np.searchsorted(bounds, wanted, "right") - 1
            parts = [file.read_row_group(n).take(wanted[groups == n] - bounds[n]) for n in np.unique(groups).tolist()]
            return pa.concat_tables([file.schema_arrow.empty_table(), *parts])

    def edits_of(self, pairs: pa.Table) -> pd.DataFrame:
        """The edits of some stored pairs, each with the row of its pair, its rule and its text."""
        from ncm.arrays.strings import substrings

        rows = np.array(pc.list_parent_indices(pairs["edits"]), np.int64)
        edits: pd.DataFrame = pa.Table.from_struct_array(pc.list_flatten(pairs["edits"]).combine_chunks()).to_pandas()
        for side in ("source", "target"):
            spans = (edits[f"{side}_{edge}"].to_numpy() for edge in ("start", "end"))
            edits[side] = pd.array(substrings(pairs[side], rows, *spans), "str")
        rules = (
            self.stored_rules[["op", "class", "type", "candidate", "lacuna"]]
            .take(edits["rule"].to_numpy())
            .reset_index(drop=True)
        )
        owners = pairs.select(["comparison", "status", *IDS]).take(rows).to_pandas()
        return self._with_versions(pd.concat([owners, rules, edits.astype({"bits": float})], axis=1).assign(pair=rows))

    def mined_pairs(self, pairs: pa.Table) -> list[MinedPair]:
        edits: list[list[Edit]] = [[] for _ in range(len(pairs))]
        table = self.edits_of(pairs)
        table.loc[table["lacuna"], ["class", "type"]] = "", "lacuna"
        for row, *fields in table[["pair", "op", "source", "target", *store.SPANS, "class", "type", "bits"]].itertuples(
            False
        ):
            edits[row].append(Edit(*fields))
        described = self._with_versions(pairs.drop_columns("edits").to_pandas())
        rows = described[[*VERSIONS, *IDS, "source", "target", "status", "bits"]].to_dict("records")
        return [
            MinedPair(**{str(name): value for name, value in row.items()}, program=_program(row, own))
            for row, own in zip(rows, edits, strict=True)
        ]

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Every word and phrase pair of the programs, listed or not, after the user's review."""
        return apply_review(store.read_table(self.folder, "candidates"), self.verdicts())

    @cached_property
    def words(self) -> pd.DataFrame:
        """Each word of each version, with its count, lemma and role."""
        return store.read_table(self.folder, "words")

    @cached_property
    def stored_rules(self) -> pd.DataFrame:
        rules = store.read_table(self.folder, "rules").astype({"op": "str"})
        if len(self.verdicts()):
            rules["type"] = rules["candidate"].map(self.candidates["type"]).fillna(rules["type"]).astype("str")
        directed = self._comparisons["directed"].to_numpy(bool)
        is_undirected = ~np.append(directed, directed.all())[rules["comparison"].to_numpy()]
        rules.loc[is_undirected & rules["type"].isin(["addition", "omission"]), "type"] = "one-sided"
        return rules.assign(**{"class": rules["type"].map(CLASS_OF_TYPE).astype("str")})

    @cached_property
    def _listed(self) -> pd.DataFrame:
        return list_variants(self.candidates)

    def _references(self, rows: pd.Index) -> "pd.Series[str]":
        """For some candidates, the source's id at each of their places."""
        candidates, found = self.stored_rules["candidate"].to_numpy(), []
        for shard in self.shards(["place", "source_id", "edits"]):
            edits, owners = pc.list_flatten(shard["edits"]), pc.list_parent_indices(shard["edits"])
            seen = shard.select(["place", "source_id"]).take(owners).to_pandas()
            seen["candidate"] = candidates[np.array(pc.struct_field(edits, "rule"), np.int64)]
            found.append(seen[seen["candidate"].isin(rows) & (np.array(pc.struct_field(edits, "evidence")) > 0)])
        places = pd.concat(found).drop_duplicates(["candidate", "place"])
        return pd.Series(places.groupby("candidate")["source_id"].agg("; ".join), dtype="str")

    @cached_property
    def _comparisons(self) -> pd.DataFrame:
        return store.read_table(self.folder, "comparisons")

    @cached_property
    def _names(self) -> pd.DataFrame:
        """The last row is for the rules of the shared book, whose comparison is -1."""
        return pd.concat([self._comparisons[VERSIONS], pd.DataFrame([SHARED_NAMES], columns=VERSIONS, dtype="str")])

    def _with_versions(self, table: pd.DataFrame) -> pd.DataFrame:
        names = self._names.take(table["comparison"].to_numpy()).reset_index(drop=True)
        return pd.concat([names, table.reset_index(drop=True)], axis=1)


def _holds_verse(ids: pa.ChunkedArray, reference: str) -> pa.ChunkedArray:
    """The reference may be spelt in any way, and the verse may stand in a bridge."""
    verse = verses_in(standard_id(reference))[0]
    near = pc.unique(ids.filter(pc.match_substring(ids, verse.rpartition(".")[0] or verse))).to_pylist()
    return pc.is_in(ids, pa.array([name for name in near if verse in verses_in(name)], pa.string()))


def _program(pair: Mapping[Any, Any], edits: list[Edit]) -> Program:
    return Program(()) if pair["status"] == "gap" else program_of(pair["source"], pair["target"], edits)


def open_run(folder: str | PathLike[str]) -> Run:
    return Run(Path(folder), read_manifest(Path(folder)))
