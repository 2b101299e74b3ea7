"""Mine pairs into a folder: align, find the programs, price the rules, classify, and store it all."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.arrays.kernels import Floats, Ints
from ncm.arrays.tables import Table, look_up_all, table_of
from ncm.channel.model import Channel
from ncm.classes.classifier import SHAPE_VERDICTS, classify_typography
from ncm.errors import NcmError
from ncm.pricing.book import book_bits
from ncm.pricing.choices import Usage, add_usage, count_usage, rule_keys
from ncm.pricing.prices import Prices, price_shard, set_prices
from ncm.programs.edits import Op
from ncm.programs.features import Shape
from ncm.programs.search import Programs, find_programs
from ncm.run import store
from ncm.run.learning import learn
from ncm.run.settings import Settings
from ncm.shards.corpus import STATUS_CODES, Corpus, Shard, shard_pairs
from ncm.shards.spool import Spool
from ncm.shards.sums import RunningSum
from ncm.shards.workers import Workers
from ncm.text.keys import Kind
from ncm.text.passages import Pair, Status
from ncm.text.vocabulary import FormTable
from ncm.variants.candidates import find_candidates
from ncm.variants.examples import examples
from ncm.variants.knowledge import Knowledge
from ncm.variants.places import Sightings, count_places, sight_variants
from ncm.variants.published import passes_published_rule

# With fewer matching pairs than this share, the few that seem to match do so by chance.
_LEAST_MATCHING = 0.25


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


def mine_into(folder: Path, pairs: Iterable[Pair], settings: Settings, workers: Workers) -> dict[str, Any]:
    """Fill the store of a new run, and return what its manifest is to record."""
    tokenizer = settings.tokenizer()
    with shard_pairs(pairs, tokenizer, workers) as corpus, Spool[tuple[Programs, int]]() as programs:
        _check_varieties(settings, corpus)
        knowledge = learn(corpus, tokenizer, settings, workers)
        usage, places, comparisons = _search(corpus, knowledge, settings, programs, workers)
        _check_matches(comparisons)
        workers.progress.step("Classifying", 0, None)
        candidates, variant_rows, words = find_candidates(
            usage, places, corpus.comparisons, knowledge, settings.varieties
        )
        if settings.method != "full":
            candidates["confidence"] = (candidates["count"] > 0).astype(float)
        workers.progress.step("Classifying", 1, 1)

        prices, rule_bits = set_prices(usage)
        rule_rows = table_of(np.array(usage.rules["rule"]), np.arange(len(rule_bits), dtype=np.float64))
        has_example = candidates["edit"] >= 0
        tariff = _Tariff(
            knowledge.forms.table.kinds, prices, rule_rows, rule_bits, np.sort(candidates["edit"][has_example])
        )
        spent, program_bits, shown = np.zeros(len(rule_bits)), np.zeros(len(comparisons)), []
        with store.writing_pairs(folder) as write:
            shards = zip(programs, corpus.texts, strict=True)
            for part in workers.map("Pricing", _price, shards, tariff, len(programs)):
                write(part.pairs)
                shown.append(part.examples)
                np.add.at(spent, part.edit_rules, part.edit_bits)
                np.add.at(program_bits, np.array(part.pairs["comparison"]), np.array(part.pairs["bits"]))

    in_order = pd.Series(pa.chunked_array(shown, pa.string()), tariff.example_edits, "str")
    candidates["example"] = in_order.reindex(candidates.pop("edit")).fillna("").array
    comparisons["book_bits"] = book_bits(usage, knowledge.forms.written, [*corpus.vocabulary.gaps], len(comparisons))
    comparisons["program_bits"] = program_bits
    store.write_table(folder, "comparisons", comparisons)
    store.write_table(folder, "words", words)
    store.write_table(folder, "candidates", candidates)
    store.write_table(folder, "rules", _rule_table(usage.rules, spent, variant_rows, candidates))
    language = knowledge.language
    store.write_table(folder, "own_words", pd.DataFrame({"word": sorted(language.words)}, dtype="str"))
    resources = {"pack": bool(language.pack.name), "dictionary": bool(language.dictionary)}
    return {"settings": settings.recorded(), "language": {"code": language.code, **resources}}


def _search(
    corpus: Corpus, knowledge: Knowledge, settings: Settings, found: Spool[tuple[Programs, int]], workers: Workers
) -> tuple[Usage, pd.DataFrame, pd.DataFrame]:
    """Spool each shard's programs with the number of its first edit, and sum up rules, places and pairs."""
    usage = RunningSum(add_usage, lambda part: len(part.rules))
    tallies = np.zeros((len(corpus.comparisons), len(Status) + 2), np.int64)
    edits = 0
    with Spool[Sightings]() as sightings:
        shards, model = (
            zip(corpus.shards, corpus.texts, strict=True),
            (knowledge.forms.table, knowledge.channel, settings.method),
        )
        for programs, used, sighted, counts in workers.map(
            "Finding programs", _find, shards, model, len(corpus.shards)
        ):
            found.append((programs, edits))
            sightings.append(sighted._replace(edits=sighted.edits + edits))
            usage.include(used)
            np.add.at(tallies, programs.shard.comparisons, counts)
            edits += len(programs.pairs)
        places = count_places(sightings, edits)
    names = pd.DataFrame(corpus.comparisons)
    return (
        usage.total(),
        places,
        names.join(pd.DataFrame(tallies, columns=[*map(str, Status), "source_words", "target_words"])),
    )


def _find(
    shard: tuple[Shard, pa.Table], model: tuple[FormTable, Channel, str]
) -> tuple[Programs, Usage, Sightings, Ints]:
    forms, channel, method = model
    programs = find_programs(shard[0], forms, channel, trusted=method == "trusted")
    if method == "published":
        programs.features.evidence[:] = passes_published_rule(programs, forms)
    statuses = programs.shard.statuses
    words = _word_counts(programs.shard, forms.kinds) * (statuses != STATUS_CODES[Status.GAP])[:, None]
    counts = np.hstack([statuses[:, None] == np.arange(len(Status)), words])
    return programs, count_usage(programs, shard[1]["text"], forms.kinds), sight_variants(programs), counts


def _word_counts(shard: Shard, kinds: Ints) -> Ints:
    is_word = kinds[shard.tokens.forms] <= Kind.CHARACTER
    return np.add.reduceat(is_word, shard.tokens.offsets[:-1], dtype=np.int32).reshape(-1, 2)


def _check_varieties(settings: Settings, corpus: Corpus) -> None:
    versions = dict.fromkeys(version for comparison in corpus.comparisons for version in comparison)
    if unknown := [version for version in settings.varieties if version not in versions]:
        raise NcmError(f"a variety is given for {unknown[0]!r}, but the versions are {', '.join([*versions][:20])}")


def _check_matches(comparisons: pd.DataFrame) -> None:
    paired, mismatched = int(comparisons["paired"].sum()), int(comparisons["mismatched"].sum())
    if mismatched > 1 and paired < _LEAST_MATCHING * (paired + mismatched):
        raise NcmError(
            f"the texts do not match: {mismatched:,} of {paired + mismatched:,} pairs have next to nothing in common"
        )


def _price(shard: tuple[tuple[Programs, int], pa.Table], tariff: _Tariff) -> _Stored:
    (programs, first_edit), texts = shard
    rules = look_up_all(tariff.rule_rows, rule_keys(programs)).astype(np.int32)
    edit_bits, pair_bits = price_shard(programs, tariff.prices, tariff.rule_bits[rules], tariff.kinds)
    low, high = np.searchsorted(tariff.example_edits, [first_edit, first_edit + len(rules)])
    shown = examples(programs, texts, tariff.example_edits[low:high] - first_edit)
    pairs = store.pair_table(programs, texts, _word_counts(programs.shard, tariff.kinds), rules, edit_bits, pair_bits)
    return _Stored(pairs, shown, edit_bits, rules)


def _rule_table(rules: pa.Table, spent: Floats, variant_rows: Ints, candidates: pd.DataFrame) -> pd.DataFrame:
    table: pd.DataFrame = rules.select(["comparison", "source", "target", "count"]).to_pandas()
    shapes = np.array(rules["shape"])
    types = np.array([SHAPE_VERDICTS[shape].type for shape in Shape], object)[shapes]
    types[variant_rows >= 0] = candidates["type"].to_numpy(object)[variant_rows[variant_rows >= 0]]
    folded = table[shapes == Shape.TYPOGRAPHY]
    types[folded.index] = [
        classify_typography(a, b).type for a, b in zip(folded["source"], folded["target"], strict=True)
    ]
    return table.assign(
        op=pd.Categorical.from_codes(np.array(rules["op"]), pd.Index([op.name.lower() for op in Op])),
        type=pd.array(types, "str"),
        bits=spent / table["count"],
        candidate=variant_rows,
        lacuna=shapes == Shape.LACUNA,
    )
