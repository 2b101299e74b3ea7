"""Price the programs of all shards, and store the pairs with their edits, tokens and word links."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.alignment.links import UNLINKED
from ncm.bits.choices import Coding, ShardChoices, rules_of
from ncm.bits.code import Code
from ncm.bits.prices import Prices, price_shard
from ncm.core.arrays import Floats, Ints, offsets_of
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.edits.programs import Programs, character_spans
from ncm.store.parquet import table_of_columns, writing_table
from ncm.store.schema import EDIT
from ncm.text.corpus import STATUS_CODES, Corpus
from ncm.text.passages import Pairing, Status
from ncm.text.vocabulary import FormTable
from ncm.variants.examples import examples

_SUMMED = ("source_words", "target_words", "bits")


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
    example_edits: Ints  # sorted


class _Stored(NamedTuple):
    pairs: pa.Table
    tokens: pa.Table
    examples: pa.Array
    edit_bits: Floats
    edit_rules: Ints


def write_pairs(
    folder: Path,
    corpus: Corpus,
    programs: Spool[Programs],
    code: Code,
    shown: Ints,
    least_evidence: Floats,
    workers: Workers,
) -> Written:
    """Write the tables `pairs` and `tokens`. `shown` are the edits that need an example, numbered over all shards."""
    twins = len(least_evidence) - 1 + np.cumsum(least_evidence > 0, dtype=np.int32)
    tariff = _Tariff(corpus.forms.table, code.coding, code.prices, least_evidence, twins, np.sort(shown))
    uses, spent = np.zeros((2, len(least_evidence) + np.count_nonzero(least_evidence)))
    shards = _numbered(programs, corpus.texts, code.choices)
    sums, found = np.zeros((len(corpus.comparisons), len(Status) + 3)), []
    with writing_table(folder, "pairs") as add_pairs, writing_table(folder, "tokens") as add_tokens:
        for part in workers.map("Pricing", _price, shards, tariff, len(programs)):
            add_pairs(part.pairs)
            add_tokens(part.tokens)
            found.append(part.examples)
            np.add.at(uses, part.edit_rules, 1)
            np.add.at(spent, part.edit_rules, part.edit_bits)
            statuses = [np.array(pc.equal(part.pairs["status"], status)) for status in Status]
            counted = [np.array(part.pairs[name]) * ~statuses[STATUS_CODES[Status.GAP]] for name in _SUMMED]
            np.add.at(sums, np.array(part.pairs["comparison"]), np.column_stack([*statuses, *counted]))
    comparisons = pd.DataFrame(sums, columns=[*map(str, Status), *_SUMMED]).rename(columns={"bits": "program_bits"})
    return Written(
        uses, spent, comparisons, pd.Series(pa.chunked_array(found, pa.string()), tariff.example_edits, "str")
    )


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
    return _Stored(
        table_of_columns("pairs", pairs),
        table_of_columns("tokens", {"form": tokens.forms, "gap": tokens.gaps, "link": links}),
        examples(programs, texts, tariff.example_edits[low:high] - first_edit),
        edit_bits,
        rules,
    )
