"""Mine pairs into a folder: align, find the programs, price the rules, classify, and store it all."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.alignment.training import prior_model, train
from ncm.alignment.windows import Windows, windows_of
from ncm.alignment.word_features import word_features
from ncm.alignment.word_groups import word_classes
from ncm.bits.codebook import codebook_bits
from ncm.bits.pooling import Codebooks, assign_codebooks, codebook_names, divide_bits
from ncm.core.arrays import Floats, Ints, owners
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.edits.features import Shape
from ncm.edits.operations import Op
from ncm.edits.programs import Programs
from ncm.errors import NcmError
from ncm.lexicon.analysis import look_up_keys
from ncm.lexicon.language import UNDETERMINED, Language, detect_language, load_language, with_word_lists
from ncm.match.pairing.versions import pair_passages
from ncm.readers.word_lists import read_word_list
from ncm.settings import Settings
from ncm.store import schema
from ncm.store.writer import store_pairs
from ncm.text.corpus import Corpus, Shard, shard_pairs
from ncm.text.keys import Kind
from ncm.text.passages import Pair, Version
from ncm.text.tokens import Tokenizer
from ncm.text.vocabulary import Forms, FormTable, describe_forms
from ncm.totals import search
from ncm.variants.candidates import find_candidates
from ncm.variants.classes.classifier import BY_SHAPE, classify_typography
from ncm.variants.knowledge import Knowledge


def mine_into(folder: Path, pairs: Iterable[Pair], settings: Settings, workers: Workers) -> dict[str, Any]:
    """Fill the store of a new run, and return what its manifest is to record."""
    tokenizer = settings.tokenizer()
    with shard_pairs(pairs, tokenizer, workers) as corpus, Spool[tuple[Programs, int]]() as programs:
        _check_varieties(settings, corpus)
        knowledge = learn(corpus, tokenizer, settings, workers)
        codebooks = assign_codebooks(corpus.sizes)
        usage, places, comparisons = search(corpus, codebooks, knowledge, settings, programs, workers)
        workers.progress.step("Classifying", 0, None)
        candidates, variant_rows, words = find_candidates(
            usage, places, codebook_names(codebooks, corpus.comparisons), knowledge, settings.varieties
        )
        if settings.method != "full":
            candidates["confidence"] = (candidates["count"] > 0).astype(float)
        workers.progress.step("Classifying", 1, 1)

        shown = candidates.pop("edit").to_numpy()
        priced = store_pairs(folder, corpus, programs, usage, knowledge.forms.table.kinds, shown[shown >= 0], workers)

    candidates["example"] = priced.examples.reindex(shown).fillna("").array
    bits = codebook_bits(usage, knowledge.forms.written, [*corpus.vocabulary.gaps], len(codebooks.owners))
    comparisons["book_bits"] = divide_bits(codebooks, bits, corpus.sizes)
    comparisons["program_bits"] = priced.program_bits
    schema.write_table(folder, "comparisons", comparisons)
    schema.write_table(folder, "words", words)
    schema.write_table(folder, "candidates", candidates)
    schema.write_table(folder, "rules", _rule_table(usage.rules, codebooks, priced.rule_bits, variant_rows, candidates))
    language = knowledge.language
    schema.write_table(folder, "own_words", pd.DataFrame({"word": sorted(language.words)}, dtype="str"))
    resources = {"pack": bool(language.pack.name), "dictionary": bool(language.dictionary)}
    return {"settings": settings.recorded(), "language": {"code": language.code, **resources}}


def _check_varieties(settings: Settings, corpus: Corpus) -> None:
    versions = dict.fromkeys(version for comparison in corpus.comparisons for version in comparison)
    if unknown := [version for version in settings.varieties if version not in versions]:
        raise NcmError(f"a variety is given for {unknown[0]!r}, but the versions are {', '.join([*versions][:20])}")


def _rule_table(
    rules: pa.Table, codebooks: Codebooks, spent: Floats, variant_rows: Ints, candidates: pd.DataFrame
) -> pd.DataFrame:
    table: pd.DataFrame = rules.select(["source", "target", "count"]).to_pandas()
    table.insert(0, "comparison", codebooks.owners[np.array(rules["codebook"])].astype(np.int32))
    shapes = np.array(rules["shape"])
    types = np.array([BY_SHAPE[shape].type for shape in Shape], object)[shapes]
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


def learn(corpus: Corpus, tokenizer: Tokenizer, settings: Settings, workers: Workers) -> Knowledge:
    forms = describe_forms(corpus.vocabulary, tokenizer)
    counts = _form_counts(corpus, len(forms.written))
    language = settle_language(forms, counts.sum(axis=0), settings, workers)
    entries = look_up_keys(forms, counts.sum(axis=0), language)
    lexicon = word_features(forms.words, word_classes(forms, counts.sum(axis=0), entries, language))
    is_word = forms.table.kinds <= Kind.CHARACTER
    word_counts = np.stack([np.bincount(forms.table.words, side * is_word) for side in counts], dtype=float)
    with Spool[Windows]() as words:
        words.extend(workers.map("Finding windows", _words, corpus.shards, forms.table, len(corpus.shards)))
        model = train(prior_model(lexicon, word_counts), words, workers)
    return Knowledge(tokenizer, forms, language, entries, model)


def _words(shard: Shard, forms: FormTable) -> Windows:
    return windows_of(shard.tokens, forms)


def _form_counts(corpus: Corpus, size: int) -> Floats:
    """A row for the sources and one for the targets."""
    counts = np.zeros(2 * size)
    for shard in corpus.shards:
        counts += np.bincount(owners(shard.tokens.offsets) % 2 * size + shard.tokens.forms, None, 2 * size)
    return counts.reshape(2, size)


def settle_language(forms: Forms, counts: Floats, settings: Settings, workers: Workers) -> Language:
    code = settings.lang
    if not code:
        word_counts = np.bincount(forms.table.words, counts * (forms.table.kinds <= Kind.CHARACTER))
        code = detect_language(dict(zip(forms.words, word_counts.tolist(), strict=True)))
        told = "could not be told from the text" if code == UNDETERMINED else f"{code}, told from the text"
        workers.progress.say(f"Language: {told}; --lang sets it.")
    language = load_language(code, [Path(pack) for pack in settings.packs])
    rows = (row for path in settings.word_lists for row in read_word_list(Path(path), settings.encoding))
    return with_word_lists(language, rows)


def pair_versions(compared: Sequence[tuple[Version, Version]], settings: Settings, workers: Workers) -> Iterator[Pair]:
    """`compared` holds each source with its target."""
    return pair_passages(compared, settings.ignore_ids, workers)
