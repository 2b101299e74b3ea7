"""The tables under store/, which hold all that later commands need. docs/formats.md explains their columns."""

import pyarrow as pa

from ncm.text.columns import SPANS
from ncm.variants.classes.columns import FLAGS, NUMBERS, TEXTS

FORMAT = 2
STORE = "store"


def _columns(**types: str) -> pa.Schema:
    """Declare columns by their type. In a file they stand in this order."""
    return pa.schema((name, pa.type_for_alias(alias)) for alias, names in types.items() for name in names.split())


EDIT = pa.struct(_columns(int32=f"rule {' '.join(SPANS)} condition", float32="bits evidence"))
SCHEMAS = {
    # The corpus. A row group of `pairs`, `tokens` and `outcomes` is a shard.
    "pairs": _columns(
        int32="comparison source_words target_words",
        int64="place",
        string="status pairing source_id target_id source target",
        float32="match",
        float64="bits",
        bool="source_continues target_continues",
    ).append(pa.field("edits", pa.list_(EDIT))),
    "tokens": _columns(int32="form gap link"),
    "outcomes": _columns(int32="word comparison outcome count", bool="is_target"),
    "forms": _columns(large_string="form key letters word_class", int8="kind", int32="plain"),
    "tokenizer": _columns(large_string="kind text replacement", float64="score"),
    "gaps": _columns(large_string="gap"),
    "comparisons": _columns(
        large_string="source_version target_version",
        int64="paired mismatched missing gap source_words target_words",
        float64="book_bits program_bits",
        bool="directed",
    ),
    # What was learned from it.
    "lexicon": _columns(large_string="word standard lemma role", bool="known capitalized"),
    "words": _columns(large_string="version word", int64="count"),
    "model": _columns(large_string="part dtype shape", large_binary="data"),
    "rules": _columns(
        int32="comparison candidate",
        large_string="op source target type",
        int64="count",
        float64="bits",
        bool="lacuna twin",
    ),
    "conditions": _columns(int32="comparison width", large_string="asks context feature value condition"),
    "candidates": _columns(
        large_string="source target type reason versions example",
        int64="count",
        float64="confidence share class_probability type_probability",
        bool="name",
    ),
    "features": _columns(
        large_string="source target exact exact_reason",
        int64="count all_versions",
        float32="evidence best match lift mutual witnesses similarity fit disparity loose in_phrases",
        bool="is_tied has_stray_word is_unspaced",
    ),
    "word_features": _columns(int64="candidate", large_string=TEXTS, float32=NUMBERS, bool=FLAGS),
    # What the user has given.
    "packs": _columns(int32="pack", large_string="name part", large_binary="contents"),
    "review": _columns(large_string="source target verdict type note"),
    # Only after a review with a refit: a row for each candidate.
    "refit": _columns(large_string="type reason", float64="class_probability type_probability confidence"),
}
MINED = tuple(name for name in SCHEMAS if name not in ("review", "refit"))
"""The tables that no review changes."""


def file_name(name: str) -> str:
    """Name a table's file as the manifest does."""
    return f"{STORE}/{name}.parquet"
