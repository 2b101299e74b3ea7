"""Price the programs of all shards, and store the pairs with their edits, tokens and word links."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.alignment.links import UNLINKED
from ncm.bits.choices import Coding, ShardChoices, rules_of
from ncm.bits.code import Code
from ncm.bits.prices import Prices, price_shard
from ncm.core.arrays import Floats, Ints, Spans, offsets_of
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.edits.features import Shape
from ncm.edits.operations import Edits, Op
from ncm.edits.programs import Programs, character_spans
from ncm.store.parquet import table_of_columns, writing_table
from ncm.store.schema import EDIT
from ncm.store.totals import add_totals, no_totals, totals_table
from ncm.text.corpus import Corpus
from ncm.text.passages import Pairing, Status
from ncm.text.vocabulary import FormTable
from ncm.variants.candidates import Candidates
from ncm.variants.examples import examples
from ncm.variants.outcomes import LinkedPairs, tally_outcomes


class Written(NamedTuple):
    """What only the pass over all pairs can tell."""

    rule_uses: Floats  # of each rule, and then of the twin of each that needs evidence
    rule_bits: Floats  # spent on each, over all its uses
    comparisons: pd.DataFrame  # pairs by status, words, and the bits of the programs
    examples: "pd.Series[str]"  # by the number of the edit


class _Tariff(NamedTuple):
    """What a shard needs to be priced and stored."""

    forms: FormTable
    coding: Coding
    prices: Prices
    least_evidence: Floats  # an edit with less is stored as one of its rule's twin
    twins: Ints
    candidates: Ints  # of each rule
    example_edits: Ints  # sorted


class _Stored(NamedTuple):
    pairs: pa.Table
    tokens: pa.Table
    outcomes: pa.Table
    examples: pa.Array
    edit_bits: Floats
    edit_rules: Ints


def write_pairs(
    folder: Path, corpus: Corpus, programs: Spool[Programs], code: Code, candidates: Candidates, workers: Workers
) -> Written:
    """Write the tables `pairs`, `tokens` and `outcomes`."""
    least, shown = candidates.least_evidence, np.sort(candidates.table["edit"].to_numpy())
    twins = len(least) - 1 + np.cumsum(least > 0, dtype=np.int32)
    tariff = _Tariff(
        corpus.forms.table, code.coding, code.prices, least, twins, candidates.rule_rows, shown[shown >= 0]
    )
    uses, spent = np.zeros((2, len(least) + np.count_nonzero(least)))
    shards = _numbered(programs, corpus.texts, code.choices)
    totals, found = no_totals(len(corpus.comparisons)), []
    with (
        writing_table(folder, "pairs") as add_pairs,
        writing_table(folder, "tokens") as add_tokens,
        writing_table(folder, "outcomes") as add_outcomes,
    ):
        for part in workers.map("Pricing", _price, shards, tariff, len(programs)):
            add_pairs(part.pairs)
            add_tokens(part.tokens)
            add_outcomes(part.outcomes)
            found.append(part.examples)
            np.add.at(uses, part.edit_rules, 1)
            np.add.at(spent, part.edit_rules, part.edit_bits)
            add_totals(totals, part.pairs)
    quoted = pd.Series(pa.chunked_array(found, pa.string()), tariff.example_edits, "str")
    return Written(uses, spent, totals_table(totals), quoted)


def _numbered(
    programs: Iterable[Programs], texts: Iterable[pa.Table], choices: Iterable[ShardChoices]
) -> Iterator[tuple[Programs, pa.Table, ShardChoices, int]]:
    first_edit = 0
    for shard in zip(programs, texts, choices, strict=True):
        yield *shard, first_edit
        first_edit += len(shard[0].pairs)


def _price(shard: tuple[Programs, pa.Table, ShardChoices, int], tariff: _Tariff) -> _Stored:
    programs, texts, choices, first_edit = shard
    tokens, labels, _ = programs.shard
    rules = rules_of(programs, tariff.coding)
    candidates = tariff.candidates[rules]
    edit_bits, conditions, pair_bits = price_shard(choices, len(rules), tariff.prices)
    rules = np.where(programs.features.evidence < tariff.least_evidence[rules], tariff.twins[rules], rules)
    fields = [rules, *character_spans(programs), conditions, edit_bits.astype(np.float32), programs.features.evidence]
    bounds = offsets_of(np.bincount(programs.pairs, None, len(pair_bits))).astype(np.int32)
    pairs = {
        "comparison": labels.comparisons,
        "place": labels.places,
        "status": pa.array(list(Status)).take(labels.statuses),
        "pairing": pa.array(list(Pairing)).take(labels.pairings),
        "match": programs.matches.astype(np.float32),
        "bits": pair_bits,
        "edits": pa.ListArray.from_arrays(bounds, pa.StructArray.from_arrays(fields, fields=list(EDIT))),
    }
    words = np.add.reduceat(tariff.forms.is_word[tokens.forms], tokens.offsets[:-1], dtype=np.int32)
    for number, side in enumerate(("source", "target")):
        own = texts.take(np.arange(number, len(texts), 2))
        pairs |= {side: own["text"], f"{side}_id": own["id"], f"{side}_words": words[number::2]}
        pairs[f"{side}_continues"] = own["continues"]
    firsts = tokens.offsets[np.arange(len(texts)) ^ 1].astype(np.int32).repeat(np.diff(tokens.offsets))
    links = np.where(programs.partners == UNLINKED, UNLINKED, programs.partners - firsts)
    low, high = np.searchsorted(tariff.example_edits, [first_edit, first_edit + len(rules)])
    shown, changes = tariff.example_edits[low:high] - first_edit, np.flatnonzero(programs.edits.ops != Op.MOVE)
    stored, is_lacuna = table_of_columns("pairs", pairs), programs.features.shapes[changes] == Shape.LACUNA
    linked = LinkedPairs(stored, tokens, links, *_sides(programs.edits, changes), candidates[changes], is_lacuna)
    return _Stored(
        stored,
        table_of_columns("tokens", {"form": tokens.forms, "gap": tokens.gaps, "link": links}),
        table_of_columns("outcomes", tally_outcomes(linked, tariff.forms)),
        examples(tokens, texts["text"], texts["id"].take(2 * programs.pairs[shown]), *_sides(programs.edits, shown)),
        edit_bits,
        rules,
    )


def _sides(edits: Edits, rows: Ints) -> tuple[Spans, Spans]:
    return Spans(edits.starts[rows], edits.ends[rows]), Spans(edits.target_starts[rows], edits.target_ends[rows])
