"""What a run has stored, as the product's own stages read it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.core.arrays import Ints, Spans, offsets_of, owners, pack_all, ranges
from ncm.core.strings import substrings
from ncm.edits.replay import Edit, Program, program_of
from ncm.errors import checked_text, file_error
from ncm.lexicon.language import Language, load_language
from ncm.lexicon.pack import PackSource
from ncm.store.mined_pairs import MinedPair
from ncm.store.parquet import Tables
from ncm.store.schema import file_name
from ncm.store.tokenizer import read_tokenizer
from ncm.text.columns import IDS, SPANS, VERSIONS
from ncm.text.keys import Kind
from ncm.text.passages import SHARED_NAMES
from ncm.text.references import standard_id, verses_in
from ncm.text.vocabulary import Forms, FormTable, Tokens, join_tokens
from ncm.variants.lemmas import find_lemmas
from ncm.variants.listing import RECLASSIFIED, REJECTED, apply_review, classes_of, list_variants
from ncm.variants.outcomes import LinkedPairs


class LinkedTokens(NamedTuple):
    tokens: Tokens
    links: Ints  # for each token: the place of its partner among the tokens of the other side, or -1


class DistinctTexts(NamedTuple):
    strings: pa.Array
    tokens: Tokens
    sources: Ints  # for each pair, the number of its text
    targets: Ints


@dataclass(frozen=True)
class Store:
    """Each table is read when it is first asked for."""

    tables: Tables
    manifest: Mapping[str, Any]
    whole: "Store | None" = None  # the store that this one is a part of

    def rows_at(self, passage_id: str) -> Ints:
        """Find the pairs at the place of a passage. A verse may be spelt in any way, and may stand in a bridge."""
        index = self.tables.read("pairs", [*IDS, "place"])
        ids = pc.unique(pa.chunked_array([*index["source_id"].chunks, *index["target_id"].chunks]))
        named = ids.filter(
            pc.match_substring(pc.binary_join_element_wise("+", ids, "+", ""), f"+{checked_text(passage_id)}+")
        )
        if not len(named):
            verse = verses_in(standard_id(passage_id))[0]
            near = ids.filter(pc.match_substring(ids, verse.rpartition(".")[0] or verse)).to_pylist()
            named = pa.array([name for name in near if verse in verses_in(name)], pa.string())
        if not len(named):
            first = index["source_id"][0].as_py() or index["target_id"][0].as_py()
            raise file_error(self.tables.folder, f"no passage has the id {passage_id!r}; the first is {first!r}")
        places = index["place"].filter(pc.or_(*(pc.is_in(index[side], named) for side in IDS)))
        return np.flatnonzero(pc.is_in(index["place"], places))

    def shards(self, columns: list[str] | None = None) -> Iterator[pa.Table]:
        """Read the stored pairs, a shard at a time."""
        return self.tables.parts("pairs", columns)

    def take_pairs(self, rows: Ints, columns: list[str] | None = None) -> pa.Table:
        """Read the pairs in some rows, which are in order, and at least one."""
        return pa.concat_tables(part.take(own) for part, own in self._parts_with("pairs", rows, 1, columns))

    def take_tokens(self, sides: Ints) -> LinkedTokens:
        """Read the tokens of some sides, which are in order. Side 2k is the source of pair k, and 2k + 1 its target."""
        lengths, parts, links = self._lengths, [], []
        for part, own in self._parts_with("tokens", sides, 2):
            forms, gaps, partners = (np.array(part[name]) for name in ("form", "gap", "link"))
            bounds = np.append(0, np.flatnonzero(self.forms.table.kinds[forms] == Kind.END) + 1)
            rows, offsets = ranges(bounds[own], bounds[own + 1]), offsets_of(np.diff(bounds)[own])
            sizes, spaces = lengths[0][forms[rows]], lengths[1][gaps[rows]]
            passed = offsets_of(sizes + spaces)
            ends = (passed[1:] - passed[offsets[:-1]].repeat(np.diff(offsets))).astype(np.int32)
            parts.append(Tokens(forms[rows], gaps[rows], ends - sizes, ends, offsets))
            links.append(partners[rows])
        return LinkedTokens(join_tokens(parts), np.concatenate(links))

    def pair_tokens(self, rows: Ints) -> LinkedTokens:
        """Read the tokens of both sides of some pairs, which are in order."""
        return self.take_tokens(np.column_stack([2 * rows, 2 * rows + 1]).ravel())

    def by_shard(self, rows: Ints | None = None) -> list[Ints]:
        """Divide the rows of all pairs, or some that are in order, into those of each shard that has any."""
        rows = np.arange(self.bounds[-1]) if rows is None else rows
        return [part for part in np.split(rows, np.searchsorted(rows, self.bounds[1:-1])) if len(part)]

    @cached_property
    def bounds(self) -> Ints:
        """The first pair of each shard, and the end."""
        return self.tables.bounds("pairs")

    def linked_pairs(self, rows: Ints) -> LinkedPairs:
        """Read some pairs, which are in order, with their tokens and with their edits as spans of those."""
        pairs, (tokens, links) = self.take_pairs(rows), self.pair_tokens(rows)
        edits = pc.list_flatten(pairs["edits"])
        kinds = self._kinds.take(pc.struct_field(edits, "rule"))
        changes = np.flatnonzero(pc.not_equal(kinds["op"], "move"))
        holders = np.array(pc.list_parent_indices(pairs["edits"]))[changes]
        sides = token_spans(tokens, holders, *(np.array(pc.struct_field(edits, name))[changes] for name in SPANS))
        candidates, is_lacuna = (np.array(kinds[name])[changes] for name in ("candidate", "lacuna"))
        return LinkedPairs(pairs, tokens, links, *sides, candidates, is_lacuna)

    def _parts_with(
        self, name: str, numbers: Ints, per_pair: int, columns: list[str] | None = None
    ) -> Iterator[tuple[pa.Table, Ints]]:
        """Read those shards of a table that hold some numbered pairs or sides, each with their numbers inside it."""
        bounds = per_pair * self.bounds
        cuts = np.searchsorted(numbers, bounds)
        shards = np.flatnonzero(np.diff(cuts)).tolist()
        for shard, part in zip(shards, self.tables.parts(name, columns, shards), strict=True):
            yield part, numbers[cuts[shard] : cuts[shard + 1]] - bounds[shard]

    def distinct_texts(self, pairs: pa.Table) -> DistinctTexts:
        """Give each text of the run once, with its tokens. `pairs` has the sources and targets of all its pairs."""
        encoded = pa.chunked_array([*pairs["source"].chunks, *pairs["target"].chunks]).cast(pa.large_string())
        encoded = encoded.combine_chunks().dictionary_encode()
        numbers, codes = pd.factorize(np.array(encoded.indices).reshape(2, -1).T.ravel())
        tokens = self.take_tokens(np.unique(numbers, return_index=True)[1]).tokens
        return DistinctTexts(encoded.dictionary.take(codes), tokens, numbers[::2], numbers[1::2])

    def edits_of(self, pairs: pa.Table) -> pd.DataFrame:
        """List the edits of some stored pairs, each with the row of its pair, its rule and its text."""
        rows = np.array(pc.list_parent_indices(pairs["edits"]), np.int64)
        edits: pd.DataFrame = pa.Table.from_struct_array(pc.list_flatten(pairs["edits"]).combine_chunks()).to_pandas()
        for side in ("source", "target"):
            spans = (edits[f"{side}_{edge}"].to_numpy() for edge in ("start", "end"))
            edits[side] = pd.array(substrings(pairs[side], rows, *spans), "str")
        edits["condition"] = self._conditions_of(edits)
        rules = self._kinds_of(edits["rule"].to_numpy())
        holders = pairs.select(["comparison", "status", *IDS]).take(rows).to_pandas()
        return self.with_versions(pd.concat([holders, rules, edits.astype({"bits": float})], axis=1).assign(pair=rows))

    def _conditions_of(self, edits: pd.DataFrame) -> "pd.Series[str]":
        """State the condition of each edit. Those of format 1 were priced without any."""
        if "condition" not in edits:
            return pd.Series("", edits.index, "str")
        return self._wordings.take(edits["condition"].to_numpy()).reset_index(drop=True)

    @cached_property
    def _wordings(self) -> "pd.Series[str]":
        return pd.Series([*self.tables.read("conditions", ["condition"])["condition"].to_pylist(), ""], dtype="str")

    def mined_pairs(self, pairs: pa.Table) -> list[MinedPair]:
        """Complete some stored pairs with their programs."""
        rows = self.with_versions(pairs.drop_columns("edits").to_pandas())
        rows, edits = rows[[*VERSIONS, *IDS, "source", "target", "status", "bits"]], self.edits_of(pairs)
        return [
            MinedPair(
                **row._asdict(), program=Program(()) if row.status == "gap" else program_of(row.source, row.target, own)
            )
            for row, own in zip(
                cast(Iterable[Any], rows.itertuples(False)), edit_records(edits, len(rows)), strict=True
            )
        ]

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Every word and phrase pair of the programs, listed or not, after the user's review."""
        return apply_review(self.unreviewed, self.verdicts)

    @property
    def is_refitted(self) -> bool:
        return file_name("refit") in self.tables.hashes

    @cached_property
    def unreviewed(self) -> pd.DataFrame:
        """The candidates without the user's verdicts, but as any refit to them has judged the others."""
        return self.mined.assign(**self.tables.frame("refit")) if self.is_refitted else self.mined

    @cached_property
    def mined(self) -> pd.DataFrame:
        """The candidates as mining has judged them."""
        return self.tables.frame("candidates")

    @cached_property
    def listed(self) -> pd.DataFrame:
        """The variant list, indexed by the rows of the candidates."""
        return list_variants(self.candidates)

    @cached_property
    def forms(self) -> Forms:
        table, settings = self.tables.frame("forms"), self.manifest["settings"]
        (keys, key_names), (words, word_names) = (pd.factorize(table[name]) for name in ("key", "letters"))
        numbers = FormTable(table["kind"].to_numpy(), table["plain"].to_numpy(), *np.array([keys, words], np.int32))
        tokenizer = read_tokenizer(self.tables, settings)
        return Forms(numbers, table["form"].tolist(), key_names.tolist(), word_names.tolist(), tokenizer)

    @cached_property
    def _lengths(self) -> list[Ints]:
        """Of each form, and of each gap."""
        gaps = self.tables.frame("gaps")["gap"].tolist()
        return [np.array([*map(len, strings)], np.int32) for strings in (self.forms.written, gaps)]

    @cached_property
    def lexicon(self) -> pd.DataFrame:
        """What is known of each word. Its rows begin with the keys of `forms`, in their order."""
        return self.tables.frame("lexicon").set_index("word")

    @cached_property
    def words(self) -> pd.DataFrame:
        """Each word of each version, with its count and its row of the lexicon."""
        return self.tables.frame("words").join(self.lexicon, on="word")

    @cached_property
    def lemmas(self) -> "pd.Series[str]":
        """The lemma of each word, by the lexicon and the list of the whole run."""
        return self.whole.lemmas if self.whole else find_lemmas(self.listed, self.words)

    @cached_property
    def packs(self) -> tuple[PackSource, ...]:
        """The user's packs and word lists, as they were when the run was mined."""
        groups = self.tables.frame("packs").groupby(["pack", "name"])
        return tuple(
            PackSource(str(name), (*zip(own["part"], own["contents"], strict=True),)) for (_, name), own in groups
        )

    def language(self, *further: PackSource) -> Language:
        """Load the language as mining knew it, with any further packs."""
        return load_language(self.manifest["language"]["code"], self.packs + further)

    @cached_property
    def rules(self) -> pd.DataFrame:
        return self.tables.frame("rules", ["comparison", "source", "target", "count", "bits"]).join(
            self._kinds_of(np.arange(len(self._kinds)))
        )

    @cached_property
    def _kinds(self) -> pa.Table:
        kinds = self.tables.read("rules", ["comparison", "op", "type", "candidate", "lacuna", "twin"])
        return kinds.drop_columns("twin").append_column("twin", kinds["twin"].fill_null(False))

    @cached_property
    def rule_candidates(self) -> Ints:
        """For each rule the row of its candidate, or -1."""
        return np.array(self.tables.read("rules", ["candidate"])["candidate"])

    def _kinds_of(self, rows: Ints) -> pd.DataFrame:
        """Describe some rules as they are after the user's review, and without a direction where none is known."""
        rules: pd.DataFrame = self._kinds.take(rows).to_pandas().astype({"op": "str"})
        if len(self.verdicts) or self.is_refitted:
            # A twin's places speak against its candidate's type, but not against the user.
            is_overruled = rules["candidate"].map(self.candidates["verdict"]).isin([REJECTED, RECLASSIFIED])
            types = rules["candidate"].map(self.candidates["type"]).where(~rules["twin"] | is_overruled)
            rules["type"] = types.fillna(rules["type"]).astype("str")
        directed = self.comparisons["directed"].to_numpy(bool)
        is_undirected = ~np.append(directed, directed.all())[rules.pop("comparison").to_numpy()]
        if is_undirected.any():
            rules.loc[is_undirected & rules["type"].isin(["addition", "omission"]), "type"] = "one-sided"
        return rules.assign(**{"class": classes_of(rules["type"])})

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        return self.tables.frame("review")

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        return self.tables.frame("comparisons")

    @cached_property
    def _names(self) -> pd.DataFrame:
        """The last row is for the rules of the shared book, whose comparison is -1."""
        return pd.concat([self.comparisons[VERSIONS], pd.DataFrame([SHARED_NAMES], columns=VERSIONS, dtype="str")])

    def with_versions(self, table: pd.DataFrame) -> pd.DataFrame:
        names = self._names.take(table["comparison"].to_numpy()).reset_index(drop=True)
        return pd.concat([names, table.reset_index(drop=True)], axis=1)

    def turned_names(self) -> list[list[str]]:
        """Name the versions of comparison k in row 2k, and in row 2k + 1 the other way round."""
        return [names for both in self.comparisons[VERSIONS].to_numpy().tolist() for names in (both, both[::-1])]


def token_spans(tokens: Tokens, pairs: Ints, *characters: Ints) -> tuple[Spans, Spans]:
    """Turn the columns SPANS of some edits into spans of the tokens of their `pairs`, on each side."""
    places = pack_all(owners(tokens.offsets), tokens.starts)
    sides = (pack_all(2 * pairs + at // 2, own) for at, own in enumerate(characters))
    start, end, target_start, target_end = (np.searchsorted(places, side) for side in sides)
    return Spans(start, end), Spans(target_start, target_end)


def edit_records(edits: pd.DataFrame, count: int) -> list[list[Edit]]:
    """Turn a table of `Store.edits_of` into a list of records for each of its `count` pairs."""
    edits = edits.assign(
        **{"class": edits["class"].mask(edits["lacuna"], ""), "type": edits["type"].mask(edits["lacuna"], "lacuna")}
    )
    fields = "op", "source", "target", *SPANS, "class", "type", "bits", "condition"
    flat = [*map(Edit, *(edits[name].tolist() for name in fields))]
    return [flat[start:end] for start, end in pairwise(np.searchsorted(edits["pair"], np.arange(count + 1)).tolist())]
