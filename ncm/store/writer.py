"""Price the programs of all shards, and store the pairs with their edits."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.bits.choices import Usage, character_spans, rule_keys
from ncm.bits.prices import Prices, price_shard, set_prices
from ncm.core.arrays import Floats, Ints, offsets_of
from ncm.core.hashing import Table, look_up_all, table_of
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.edits.programs import Programs
from ncm.store import schema
from ncm.text.corpus import Corpus
from ncm.text.passages import Pairing, Status
from ncm.totals import word_counts
from ncm.variants.examples import examples


class Priced(NamedTuple):
    rule_bits: Floats  # spent on each rule, over all its uses
    program_bits: Floats  # of each comparison
    examples: "pd.Series[str]"  # by the number of the edit


class _Tariff(NamedTuple):
    """What a shard needs to be priced and stored."""

    kinds: Ints
    prices: Prices
    rule_rows: Table
    rule_bits: Floats
    example_edits: Ints  # sorted


class _Stored(NamedTuple):
    pairs: pa.Table
    examples: pa.Array
    edit_bits: Floats
    edit_rules: Ints


def store_pairs(
    folder: Path,
    corpus: Corpus,
    programs: Spool[tuple[Programs, int]],
    usage: Usage,
    kinds: Ints,
    example_edits: Ints,
    workers: Workers,
) -> Priced:
    prices, rule_bits = set_prices(usage)
    rule_rows = table_of(np.array(usage.rules["rule"]), np.arange(len(rule_bits), dtype=np.float64))
    tariff = _Tariff(kinds, prices, rule_rows, rule_bits, np.sort(example_edits))
    spent, program_bits, shown = np.zeros(len(rule_bits)), np.zeros(len(corpus.comparisons)), []
    with schema.writing_pairs(folder) as write:
        shards = zip(programs, corpus.texts, strict=True)
        for part in workers.map("Pricing", _price, shards, tariff, len(programs)):
            write(part.pairs)
            shown.append(part.examples)
            np.add.at(spent, part.edit_rules, part.edit_bits)
            np.add.at(program_bits, np.array(part.pairs["comparison"]), np.array(part.pairs["bits"]))
    return Priced(spent, program_bits, pd.Series(pa.chunked_array(shown, pa.string()), tariff.example_edits, "str"))


def _price(shard: tuple[tuple[Programs, int], pa.Table], tariff: _Tariff) -> _Stored:
    (programs, first_edit), texts = shard
    rules = look_up_all(tariff.rule_rows, rule_keys(programs)).astype(np.int32)
    edit_bits, pair_bits = price_shard(programs, tariff.prices, tariff.rule_bits[rules], tariff.kinds)
    low, high = np.searchsorted(tariff.example_edits, [first_edit, first_edit + len(rules)])
    shown = examples(programs, texts, tariff.example_edits[low:high] - first_edit)
    pairs = _pair_table(programs, texts, word_counts(programs.shard, tariff.kinds), rules, edit_bits, pair_bits)
    return _Stored(pairs, shown, edit_bits, rules)


def _pair_table(
    programs: Programs, texts: pa.Table, words: Ints, rules: Ints, edit_bits: Floats, pair_bits: Floats
) -> pa.Table:
    shard = programs.shard
    sources, targets = (texts.take(np.arange(side, len(texts), 2)) for side in (0, 1))
    fields = [rules, *character_spans(programs), edit_bits.astype(np.float32), programs.features.evidence]
    bounds = offsets_of(np.bincount(programs.pairs, None, len(pair_bits))).astype(np.int32)
    columns = [
        shard.comparisons,
        shard.places,
        pa.array(list(Status)).take(shard.statuses),
        pa.array(list(Pairing)).take(shard.pairings),
        sources["id"],
        targets["id"],
        sources["text"],
        targets["text"],
        words[:, 0],
        words[:, 1],
        programs.matches.astype(np.float32),
        pair_bits,
        pa.ListArray.from_arrays(bounds, pa.StructArray.from_arrays(fields, fields=list(schema.EDIT))),
    ]
    return pa.table(columns, schema=schema.PAIRS)
