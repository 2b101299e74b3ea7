"""Mine pairs into a folder: align, find the programs, price the rules, classify, and store it all."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.arrays.kernels import Floats, Ints
from ncm.classes.classifier import SHAPE_VERDICTS, classify_typography
from ncm.errors import NcmError
from ncm.pricing.book import book_bits
from ncm.pricing.pooling import Books, assign_books, book_names, divide_bits
from ncm.programs.edits import Op
from ncm.programs.features import Shape
from ncm.programs.search import Programs
from ncm.run import parquet
from ncm.run.learning import learn
from ncm.run.searching import search
from ncm.run.settings import Settings
from ncm.run.storing import store_pairs
from ncm.shards.corpus import Corpus, shard_pairs
from ncm.shards.spool import Spool
from ncm.shards.workers import Workers
from ncm.text.passages import Pair
from ncm.variants.candidates import find_candidates


def mine_into(folder: Path, pairs: Iterable[Pair], settings: Settings, workers: Workers) -> dict[str, Any]:
    """Fill the store of a new run, and return what its manifest is to record."""
    tokenizer = settings.tokenizer()
    with shard_pairs(pairs, tokenizer, workers) as corpus, Spool[tuple[Programs, int]]() as programs:
        _check_varieties(settings, corpus)
        knowledge = learn(corpus, tokenizer, settings, workers)
        books = assign_books(corpus.sizes)
        usage, places, comparisons = search(corpus, books, knowledge, settings, programs, workers)
        workers.progress.step("Classifying", 0, None)
        candidates, variant_rows, words = find_candidates(
            usage, places, book_names(books, corpus.comparisons), knowledge, settings.varieties
        )
        if settings.method != "full":
            candidates["confidence"] = (candidates["count"] > 0).astype(float)
        workers.progress.step("Classifying", 1, 1)

        shown = candidates.pop("edit").to_numpy()
        priced = store_pairs(folder, corpus, programs, usage, knowledge.forms.table.kinds, shown[shown >= 0], workers)

    candidates["example"] = priced.examples.reindex(shown).fillna("").array
    bits = book_bits(usage, knowledge.forms.written, [*corpus.vocabulary.gaps], len(books.owners))
    comparisons["book_bits"] = divide_bits(books, bits, corpus.sizes)
    comparisons["program_bits"] = priced.program_bits
    parquet.write_table(folder, "comparisons", comparisons)
    parquet.write_table(folder, "words", words)
    parquet.write_table(folder, "candidates", candidates)
    parquet.write_table(folder, "rules", _rule_table(usage.rules, books, priced.rule_bits, variant_rows, candidates))
    language = knowledge.language
    parquet.write_table(folder, "own_words", pd.DataFrame({"word": sorted(language.words)}, dtype="str"))
    resources = {"pack": bool(language.pack.name), "dictionary": bool(language.dictionary)}
    return {"settings": settings.recorded(), "language": {"code": language.code, **resources}}


def _check_varieties(settings: Settings, corpus: Corpus) -> None:
    versions = dict.fromkeys(version for comparison in corpus.comparisons for version in comparison)
    if unknown := [version for version in settings.varieties if version not in versions]:
        raise NcmError(f"a variety is given for {unknown[0]!r}, but the versions are {', '.join([*versions][:20])}")


def _rule_table(
    rules: pa.Table, books: Books, spent: Floats, variant_rows: Ints, candidates: pd.DataFrame
) -> pd.DataFrame:
    table: pd.DataFrame = rules.select(["source", "target", "count"]).to_pandas()
    table.insert(0, "comparison", books.owners[np.array(rules["book"])].astype(np.int32))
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
