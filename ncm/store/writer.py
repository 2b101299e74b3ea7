"""Store what was learned about a corpus. pairs.py stores the pairs themselves."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.alignment.model import Model
from ncm.bits.pooling import Codebooks
from ncm.bits.usage import Usage
from ncm.core.arrays import Flags
from ncm.core.strings import in_one_line
from ncm.edits.features import Shape
from ncm.edits.operations import Op
from ncm.lexicon.analysis import NEGATION, NUMBER, Lexicon
from ncm.lexicon.entries import Entry
from ncm.lexicon.pack import PackSource
from ncm.store.model import model_columns
from ncm.store.pairs import Written
from ncm.store.parquet import write_table
from ncm.store.schema import SCHEMAS
from ncm.store.tokenizer import tokenizer_table
from ncm.text.corpus import Corpus
from ncm.text.tokenizer import Tokenizer
from ncm.variants.candidates import Candidates
from ncm.variants.classes.shapes import BY_SHAPE, classify_typography


def write_learned(
    folder: Path,
    corpus: Corpus,
    lexicon: Lexicon,
    classes: Sequence[str],
    names: Flags,
    entries: Sequence[Entry],
    model: Model,
) -> None:
    """Write the vocabulary, the lexicon and the model. `entries` are those of the lexicon after classifying."""
    forms, table, words = corpus.forms, corpus.forms.table, lexicon.words_of_keys
    keys, letters = pa.array(forms.keys).take(table.keys), pa.array(forms.words).take(table.words)
    described = {"form": forms.written, "key": keys, "letters": letters, "kind": table.kinds, "plain": table.plains}
    write_table(folder, "forms", described | {"word_class": classes})
    write_table(folder, "tokenizer", tokenizer_table(forms.tokenizer))
    write_table(folder, "gaps", {"gap": corpus.gaps})
    groups, is_word = lexicon.groups[words], np.bincount(table.keys, table.is_word) > 0
    tests = {"": ~is_word, "negation": groups == NEGATION, "grammatical": groups < NUMBER, "number": groups == NUMBER}
    columns = {
        "word": forms.keys,
        "standard": [entry.standard for entry in entries],
        "lemma": [entry.headword for entry in entries],
        "role": np.select([*tests.values(), names[words]], [*tests, "name"], "content"),
        "known": [entry.is_known for entry in entries],
        "capitalized": lexicon.is_capitalized[words],
    }
    write_table(folder, "lexicon", columns)
    write_table(folder, "model", model_columns(model))


def write_packs(folder: Path, packs: Sequence[PackSource]) -> None:
    names = (pack.name.encode(errors="replace").decode() for pack in packs)  # a file's name may be no text
    rows = [(number, name, *part) for number, name in enumerate(names) for part in packs[number].parts]
    write_table(folder, "packs", pd.DataFrame(rows, columns=SCHEMAS["packs"].names))


def write_rules(
    folder: Path, usage: Usage, codebooks: Codebooks, candidates: Candidates, written: Written, tokenizer: Tokenizer
) -> None:
    """Write the rules with their mean bits, the candidates with their features, and the words of each version."""
    table, rows, shapes = candidates.table, candidates.rule_rows, np.array(usage.rules["shape"])
    types = np.array([BY_SHAPE[shape].type for shape in Shape], object)[shapes]
    types[rows >= 0] = table["type"].to_numpy(object)[rows[rows >= 0]]
    folded = usage.rules.filter(shapes == Shape.TYPOGRAPHY).select(["source", "target"]).to_pylist()
    types[shapes == Shape.TYPOGRAPHY] = [classify_typography(**rule).type for rule in folded]
    rules = {
        **{side: _rewritten(usage.rules[side], rows >= 0, tokenizer) for side in ("source", "target")},
        "comparison": codebooks.owners[np.array(usage.rules["codebook"])],
        "op": pa.array([op.name.lower() for op in Op]).take(usage.rules["op"]),
        "type": pa.array(types, pa.string()),
        "candidate": rows,
        "lacuna": shapes == Shape.LACUNA,
        "twin": np.zeros(len(rows), np.bool_),
    }
    # Where a word spells another in some places only, a twin of its rule has the other places.
    own = pa.table(rules)
    twins = own.filter(candidates.least_evidence > 0)
    for name, value in (("type", "other"), ("twin", True)):
        twins = twins.set_column(
            own.column_names.index(name), name, pa.repeat(pa.scalar(value, own[name].type), len(twins))
        )
    counted = {"count": written.rule_uses, "bits": written.rule_bits / written.rule_uses.clip(1)}
    write_table(
        folder, "rules", dict(zip(own.column_names, pa.concat_tables([own, twins]).columns, strict=True)) | counted
    )
    write_table(folder, "candidates", table.assign(example=written.examples.reindex(table["edit"]).fillna("").array))
    write_table(folder, "features", table)
    write_table(folder, "word_features", candidates.features.words.reset_index(names="candidate"))
    write_table(folder, "words", candidates.words)


def _rewritten(texts: pa.ChunkedArray, is_candidate: Flags, tokenizer: Tokenizer) -> pa.ChunkedArray:
    """Take from the sides of some rules what the packs leave out of a key, so that it splits no rule of the tables."""
    rows = is_candidate & ~np.array(pc.string_is_ascii(texts))
    new = pa.array(map(tokenizer.rewritten, texts.filter(rows).to_pylist()), texts.type)
    return in_one_line(pc.replace_with_mask(texts, pa.array(rows), new))
