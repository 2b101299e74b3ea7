"""Read a run."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ncm.core.display import html_block, html_table, html_text
from ncm.errors import file_error
from ncm.lexicography.concordance import concordance, places, references_of
from ncm.lexicography.glossary import glossary
from ncm.lexicography.lookup import forms_of, look_up
from ncm.lexicography.renderings import followed_sides, renderings
from ncm.lexicography.usage import set_table
from ncm.lexicon.pack import load_pack
from ncm.migration import tables_of
from ncm.store.borrowings import borrowings
from ncm.store.citation import citation
from ncm.store.manifest import read_manifest
from ncm.store.mined_pairs import MinedPair, MinedPairs
from ncm.store.narrowing import as_named, narrowed
from ncm.store.reader import Store
from ncm.store.schema import file_name
from ncm.text.columns import IDS, SPANS, VERSIONS
from ncm.variants.coverage import coverage
from ncm.variants.letter_rules import letter_rules
from ncm.variants.listing import list_variants
from ncm.variants.selection import Selection
from ncm.variants.sets import spelling_clusters, synonym_sets

_BITS_DIGITS = 3
_ROWS_SHOWN = 10


@dataclass(frozen=True, repr=False)
class Run:
    """A mined run. Its tables are read when they are asked for, and follow later reviews."""

    folder: Path
    manifest: dict[str, Any]
    parts: tuple[Selection, ...] = ()
    """What it was narrowed to, if it was."""

    _stores: dict[str, Store] = field(default_factory=dict, compare=False)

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
            self._stores[state] = reduce(narrowed, self.parts, Store(tables_of(self.folder, manifest), manifest))
        return self._stores[state]

    def narrowed(self, selection: Selection | None) -> "Run":
        """Give the part of the run that lies `between` the versions and `within` the sections of a `selection`.

        Its tables, its audit and its exports count only that part. Types and confidences stay those of the whole.
        """
        if selection is None or not selection.narrows:
            return self
        store = self.store
        part = Selection(between=tuple(as_named(store, selection.between)), within=selection.within)
        return Run(
            self.folder, self.manifest, (*self.parts, part), {str(store.manifest["files"]): narrowed(store, part)}
        )

    def whole(self) -> "Run":
        """Give the run that this one was narrowed from, or itself."""
        return Run(self.folder, self.manifest) if self.parts else self

    def citation(self) -> str:
        """Give a line to cite: the release of ncm, the inputs with their hashes, the settings and any review."""
        return citation(self.store, self.parts)

    def __repr__(self) -> str:
        return (
            f"Run({str(self.folder)!r}{''.join(f', between={own.between}, within={own.within}' for own in self.parts)})"
        )

    def _repr_html_(self) -> str:
        variants, compared = self.store.listed, self.comparisons()[[*VERSIONS, "paired", "missing", "bits"]]
        classes = "".join(f"; {count:,} {name}" for name, count in variants["class"].value_counts().items())
        return html_block(
            html_text(f"The run {self.folder}", "h4"),
            html_table(compared, _ROWS_SHOWN),
            html_text(f"Variants: {len(variants):,} in all{classes}."),
            html_table(variants[["source", "target", "class", "type", "count", "example"]], _ROWS_SHOWN),
            html_text(self.citation(), "small"),
        )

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

    def borrowings(self) -> pd.DataFrame:
        """List the documents of a collection that share text: as editions or by re-use, how much and how closely."""
        return borrowings(self.store)

    def variants(self, selection: Selection | None = None, *, references: bool = False) -> pd.DataFrame:
        """List the word and phrase pairs that the run stands behind, best supported first.

        `selection` narrows the rows, and `references` adds a column with every place of each pair.
        """
        run = self.narrowed(selection)
        table = run._selected(selection)
        if references:
            table = table.assign(references=references_of(run.store, table.index))
        return table.reset_index(drop=True)

    def lookup(self, word: str, selection: Selection | None = None) -> pd.DataFrame:
        """List the variants with `word` or a phrase on one side, then with another form of it, then with it inside.

        Case and accents do not count, and * stands for any letters. `selection` narrows the rows.
        """
        run = self.narrowed(selection)
        return look_up(run._selected(selection), word, forms_of(run.store, word).index)

    def renderings(self, word: str | None = None, selection: Selection | None = None) -> pd.DataFrame:
        """Count how often each form of a `word`, or every word, is kept, replaced by what, or omitted.

        The words are those of each earlier version, or of the first that the `selection` has `between`.
        """
        run, selection = self.narrowed(selection), selection or Selection()
        forms = None if word is None else forms_of(run.store, word).index
        table = renderings(run.store, forms, followed_sides(run.store, run.parts), selection.min_confidence).dropna(
            subset="share"
        )
        return replace(selection, min_confidence=None).rows_of(table).reset_index(drop=True)

    def places(self, word: str, selection: Selection | None = None) -> pd.DataFrame:
        """List each use of a `word` that `renderings` counts with this `selection`, with both contexts."""
        run, selection = self.narrowed(selection), selection or Selection()
        table = places(
            run.store, forms_of(run.store, word).index, followed_sides(run.store, run.parts), selection.min_confidence
        )
        return replace(selection, min_confidence=None).rows_of(table).reset_index(drop=True)

    def glossary(self, selection: Selection | None = None) -> pd.DataFrame:
        """List the lemmas that replace each other, with both directions as one entry. `selection` narrows the rows."""
        run = self.narrowed(selection)
        return (selection or Selection()).rows_of(glossary(run.store, run._confident(selection))).reset_index(drop=True)

    def concordance(self, selection: Selection | None = None) -> pd.DataFrame:
        """List every place of the variants that a `selection` takes, in each pair of versions, with both contexts."""
        run = self.narrowed(selection)
        return concordance(run.store, run._selected(selection))

    def letter_rules(self) -> pd.DataFrame:
        """List the changes below the word that the spelling and dialect pairs share."""
        return letter_rules(self.store.listed, load_pack(self.manifest["language"]["code"], self.store.packs).vowels)

    def spelling_clusters(self) -> pd.DataFrame:
        """Group the spellings of each word under a head form, with who uses which."""
        return set_table(store := self.store, spelling_clusters(store.listed, store.words))

    def synonym_sets(self) -> pd.DataFrame:
        """Group the lemmas that replace one another, with who uses which."""
        return set_table(store := self.store, synonym_sets(store.listed, store.words, store.lemmas))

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
        return MinedPairs(self.store.mined_pairs(self.store.take_pairs(self.store.rows_at(passage_id))))

    def _confident(self, selection: Selection | None) -> pd.DataFrame:
        """Give the list down to the confidence of a selection, indexed by the candidates."""
        least = selection.min_confidence if selection else None
        return self.store.listed if least is None else list_variants(self.store.candidates, least)

    def _selected(self, selection: Selection | None) -> pd.DataFrame:
        return (selection or Selection()).rows_of(self._confident(selection))


def open_run(folder: str | PathLike[str]) -> Run:
    """Open the run in `folder`, whichever release wrote it."""
    return Run(Path(folder), read_manifest(Path(folder)))


def _merged(rules: pd.DataFrame) -> pd.DataFrame:
    """Make one row of rules that are stored alike, since they differ only in marks that leave the key."""
    keys = ["comparison", "source", "target", "twin"]
    marked = rules[(rules["candidate"] >= 0) & ~(rules["source"] + rules["target"]).str.isascii()]
    alike = marked[marked.duplicated(keys, keep=False)]
    sums = alike.assign(bits=alike["bits"] * alike["count"]).groupby(keys)[["count", "bits"]].transform("sum")
    firsts = alike.assign(count=sums["count"], bits=sums["bits"] / sums["count"]).drop_duplicates(keys)
    return pd.concat([rules.drop(index=alike.index), firsts]) if len(alike) else rules
