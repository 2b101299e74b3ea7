"""Keep a run's tokeniser, so that later commands split and compare words as mining did."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ncm.store.parquet import Tables
from ncm.store.schema import SCHEMAS
from ncm.text.tokenizer import Tokenizer, WordRules


def tokenizer_table(tokenizer: Tokenizer) -> pd.DataFrame:
    rows = [("elision", pattern, "", 0.0) for pattern in tokenizer.rules.elisions]
    rows += [("rewrite", *rule, 0.0) for rule in tokenizer.rules.rewrites]
    rows += [("capital", *letters, 0.0) for letters in tokenizer.rules.capitals]
    rows += [("word", word, "", score) for word, score in tokenizer.unspaced_words.items()]
    return pd.DataFrame(rows, columns=SCHEMAS["tokenizer"].names)


def read_tokenizer(tables: Tables, settings: Mapping[str, Any]) -> Tokenizer:
    rows = tables.read("tokenizer").to_pylist()

    def of(kind: str, column: str) -> dict[str, Any]:
        return {row["text"]: row[column] for row in rows if row["kind"] == kind}

    rewrites, capitals = ((*of(kind, "replacement").items(),) for kind in ("rewrite", "capital"))
    rules = WordRules((*of("elision", "text"),), rewrites, capitals)
    return Tokenizer(False, tuple(settings["lacunae"]), settings["fold_diacritics"], rules, of("word", "score"))
