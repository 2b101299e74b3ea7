"""A run keeps what mining has learned, as its schemas declare."""

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

import ncm
from ncm.alignment.aligner import link_words
from ncm.alignment.thresholds import ALIGNMENT
from ncm.alignment.windows import windows_of
from ncm.resources import shipped_weights
from ncm.store.model import read_model
from ncm.store.schema import SCHEMAS
from ncm.text.tokenizer import Tokenizer
from ncm.variants.judging import JUDGED, Features, judge
from tests.support import ENGLISH, ROOT, token_spans, verse_pairs


def test_each_table_is_as_declared_and_documented(genesis_run):
    schemas = {path.stem: pq.read_schema(path) for path in (genesis_run.folder / "store").iterdir()}
    assert schemas | {"refit": SCHEMAS["refit"]} == SCHEMAS
    page = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8").partition("`store/` holds")[2]
    for name, schema in SCHEMAS.items():
        [row] = [line for line in page.splitlines() if line.startswith(f"| {name} |")]
        assert name in ("comparisons", "word_features") or all(column in row for column in schema.names), name


def test_stored_tokens_are_those_of_the_texts(genesis_run):
    pairs, sides = genesis_run.pairs(), np.array([0, 1, 7, 600, 601])
    tokens, _ = genesis_run.store.take_tokens(sides)
    for side, start, end in zip(sides, tokens.offsets, tokens.offsets[1:] - 1, strict=False):
        text = pairs[("source", "target")[side % 2]][side // 2]
        spans = [*zip(tokens.starts[start:end], tokens.ends[start:end], strict=True)]
        assert spans == token_spans(text, Tokenizer())
        assert [genesis_run.store.forms.written[form] for form in tokens.forms[start:end]] == [
            text[a:b] for a, b in spans
        ]


def test_the_stored_model_aligns_as_mining_did(tmp_path):
    store = ncm.mine_pairs(verse_pairs("tyndale", "kjv", 2), tmp_path / "run", ENGLISH).store
    model, (tokens, stored) = read_model(store.tables), store.take_tokens(np.arange(2))
    assert model.tuning == ALIGNMENT
    links, _ = link_words(windows := windows_of(tokens, store.forms.table), model)
    words = windows.offsets[1]  # neither verse has a sign before its last word
    assert (links.partners[:words] - words).tolist() == stored[:words].tolist() == [0, 1, 2, 3, 4, 6, 7, 9]


def test_the_stored_features_give_the_classes_and_the_confidence(genesis_run):
    tables = genesis_run.store.tables
    features = Features(tables.frame("features"), tables.frame("word_features").set_index("candidate"))
    pd.testing.assert_frame_equal(judge(features, shipped_weights("variants")), genesis_run.store.candidates[JUDGED])


def test_the_lexicon_has_one_analysis_of_each_word(genesis_run):
    lexicon = genesis_run.store.lexicon
    assert lexicon.loc["sonnes"].tolist() == ["sons", "son", "content", False, False]
    assert lexicon.loc["noah"].tolist() == ["noah", "noah", "name", False, True]
    assert lexicon.loc[["not", "the", "seven", ","], "role"].tolist() == ["negation", "grammatical", "number", ""]
