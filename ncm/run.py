"""Read a run."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ncm.errors import checked_text, file_error
from ncm.lexicon.pack import load_pack
from ncm.migration import tables_of
from ncm.store.manifest import read_manifest
from ncm.store.reader import MinedPair, Store
from ncm.store.schema import file_name
from ncm.text.columns import IDS, SPANS, VERSIONS
from ncm.variants.coverage import coverage
from ncm.variants.letter_rules import letter_rules
from ncm.variants.listing import list_variants, look_up
from ncm.variants.selection import Selection
from ncm.variants.sets import spelling_clusters, synonym_sets

_BITS_DIGITS = 3


@dataclass(frozen=True)
class Run:
    """A mined run. Its tables are read when they are asked for, and follow later reviews."""

    folder: Path
    manifest: dict[str, Any]
    _stores: dict[str, Store] = field(default_factory=dict, repr=False, compare=False)

    @property
    def store(self) -> Store:
        """For ncm's own use. A folder that was mined again is refused, lest old tables be mixed with new ones."""
        manifest = read_manifest(self.folder)
        hashes, opened = manifest["files"], self.manifest["files"]
        # A review brings a run of an earlier format up to date, and leaves these as they are.
        if any(hashes.get(file_name(name)) != opened.get(file_name(name)) for name in ("pairs", "rules", "candidates")):
            raise file_error(self.folder, "this run was mined again after it was opened; open it again")
        if (state := str(hashes)) not in self._stores:
            self._stores.clear()
            self._stores[state] = Store(tables_of(self.folder, manifest), manifest)
        return self._stores[state]

    def versions(self) -> list[str]:
        """Name the versions, oldest first as far as the pairs tell."""
        sources, targets = (self.store.comparisons[name].tolist() for name in VERSIONS)
        return list(dict.fromkeys([*sources, *targets]))

    def comparisons(self) -> pd.DataFrame:
        """List each pair of versions with its pairs by status, its words, and the length of its code."""
        table = self.store.comparisons.assign(
            bits=self.store.comparisons["book_bits"] + self.store.comparisons["program_bits"]
        )
        return table.round(_BITS_DIGITS)

    def variants(self, selection: Selection | None = None, *, references: bool = False) -> pd.DataFrame:
        """List the word and phrase pairs that the run stands behind, best supported first.

        `selection` narrows the rows, and `references` adds a column with every place of each pair.
        """
        selection = selection or Selection()
        least = selection.min_confidence
        table = selection.rows_of(self.store.listed if least is None else list_variants(self.store.candidates, least))
        if references:
            table = table.assign(references=self._references(table.index))
        return table.reset_index(drop=True)

    def lookup(self, word: str) -> pd.DataFrame:
        """List the variants with `word`, or a phrase, on one side; and after them those with it inside a phrase."""
        return look_up(self.store.listed, checked_text(word))

    def letter_rules(self) -> pd.DataFrame:
        """List the changes below the word that the spelling and dialect pairs share."""
        return letter_rules(self.store.listed, load_pack(self.manifest["language"]["code"], self.store.packs).vowels)

    def spelling_clusters(self) -> pd.DataFrame:
        """Group the spellings of each word under a head form, with who uses which."""
        return spelling_clusters(self.store.listed, self.store.words)

    def synonym_sets(self) -> pd.DataFrame:
        """Group the lemmas that replace one another, with who uses which."""
        return synonym_sets(self.store.listed, self.store.words)

    def coverage(self) -> pd.DataFrame:
        """Measure the share of each version's rarer words that have another form, a synonym or a like word listed."""
        return coverage(self.store.listed, self.store.words)

    def verdicts(self) -> pd.DataFrame:
        """List what the user has decided in review."""
        return self.store.verdicts.copy()

    def rules(self) -> pd.DataFrame:
        """List the rules for each pair of versions, commonest first, with the mean bits of one use."""
        rules = self.store.rules[~self.store.rules["lacuna"] & (self.store.rules["count"] > 0)]
        rules = _merged(rules)
        rules = rules.iloc[np.lexsort((-rules["count"], rules["comparison"] % (len(self.store.comparisons) + 1)))]
        columns = [*VERSIONS, "op", "source", "target", "class", "type", "count", "bits"]
        return self.store.with_versions(rules)[columns].round(_BITS_DIGITS)

    def pairs(self) -> pd.DataFrame:
        """List all pairs, unchanged ones too, with the bits of their programs."""
        return pd.concat(self.pair_parts(), ignore_index=True)

    def edits(self) -> pd.DataFrame:
        """List each application of a rule."""
        return pd.concat(self.edit_parts(), ignore_index=True)

    def pair_parts(self) -> Iterator[pd.DataFrame]:
        """Yield the table of `pairs` in parts that fit in memory."""
        columns = [*IDS, "source", "target", "bits", "status", "pairing"]
        for shard in self.store.shards(["comparison", *columns]):
            yield self.store.with_versions(shard.to_pandas())[[*VERSIONS, *columns]].round(_BITS_DIGITS)

    def edit_parts(self) -> Iterator[pd.DataFrame]:
        """Yield the table of `edits` in parts that fit in memory."""
        columns = [*VERSIONS, *IDS, "op", "class", "type", "source", "target", *SPANS, "bits", "condition"]
        for shard in self.store.shards():
            edits = self.store.edits_of(shard)
            yield edits[~edits["lacuna"]][columns].round(_BITS_DIGITS)

    def passage(self, passage_id: str) -> list[MinedPair]:
        """Give the pairs at the place that `passage_id` names in any version, each with its program."""
        return self.store.mined_pairs(self.store.take_pairs(self.store.rows_at(passage_id)))

    def _references(self, rows: pd.Index) -> "pd.Series[str]":
        """Join the source's ids at all places of some candidates."""
        candidates, found = self.store.rules["candidate"].to_numpy(), []
        for shard in self.store.shards(["place", "source_id", "edits"]):
            edits, owners = pc.list_flatten(shard["edits"]), pc.list_parent_indices(shard["edits"])
            seen = shard.select(["place", "source_id"]).take(owners).to_pandas()
            seen["candidate"] = candidates[np.array(pc.struct_field(edits, "rule"), np.int64)]
            found.append(seen[seen["candidate"].isin(rows) & (np.array(pc.struct_field(edits, "evidence")) > 0)])
        places = pd.concat(found).drop_duplicates(["candidate", "place"])
        return pd.Series(places.groupby("candidate")["source_id"].agg("; ".join), dtype="str")


def open_run(folder: str | PathLike[str]) -> Run:
    """Open the run in `folder`, whichever release wrote it."""
    return Run(Path(folder), read_manifest(Path(folder)))


def _merged(rules: pd.DataFrame) -> pd.DataFrame:
    """Make one row of rules that are stored alike, since they differ only in marks that leave the key."""
    keys, marked = (
        ["comparison", "source", "target"],
        rules[(rules["candidate"] >= 0) & ~(rules["source"] + rules["target"]).str.isascii()],
    )
    twins = marked[marked.duplicated(keys, keep=False)]
    sums = twins.assign(bits=twins["bits"] * twins["count"]).groupby(keys)[["count", "bits"]].transform("sum")
    firsts = twins.assign(count=sums["count"], bits=sums["bits"] / sums["count"]).drop_duplicates(keys)
    return pd.concat([rules.drop(index=twins.index), firsts]) if len(twins) else rules
