"""The whole of mining, stage by stage. Each stage reads the one corpus, the one lexicon and the one model."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from ncm.alignment.links import WordLinks
from ncm.alignment.model import Model
from ncm.alignment.shards import align_corpus
from ncm.alignment.training import train_model
from ncm.bits.choices import count_usage
from ncm.bits.codebook import codebook_bits
from ncm.bits.pooling import assign_codebooks
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.edits.programs import Programs, find_programs
from ncm.lexicon.analysis import Lexicon, build_lexicon, settle_language
from ncm.lexicon.language import Language
from ncm.lexicon.pack import PackSource
from ncm.match.mismatch import mark_mismatches, measure_matches
from ncm.match.pairing.direction import Directions, check_names
from ncm.match.pairing.versions import pair_passages
from ncm.settings import Settings
from ncm.store.pairs import write_pairs
from ncm.store.parquet import write_table
from ncm.store.writer import write_learned, write_packs, write_rules
from ncm.text.corpus import Corpus, in_shards, read_corpus
from ncm.text.passages import LinkedTexts, Version
from ncm.variants.candidates import find_candidates
from ncm.variants.places import count_places


def mine_texts(
    folder: Path, texts: list[Version] | Iterator[LinkedTexts], settings: Settings, workers: Workers
) -> dict[str, Any]:
    """Fill the store of a new run from versions or linked passages, and return what its manifest is to record."""
    directions, packs = Directions(settings.order, settings.base), settings.own_packs()
    if isinstance(texts, list):
        pairs = pair_passages(directions.compare(texts), settings.ignore_ids, settings.tokenizer(), workers)
    else:
        pairs = directions.orient(texts)
    with read_corpus(in_shards(pairs), settings.tokenizer(), workers) as corpus:
        check_names(settings.varieties, dict.fromkeys(chain(*corpus.comparisons)))
        directed = [names not in directions.undirected for names in corpus.comparisons]
        language = mine_corpus_into(folder, corpus, directed, settings, packs, workers, settings.method != "trusted")
    resources = {"code": language.code, "pack": bool(language.pack.name), "dictionary": bool(language.dictionary)}
    return {"settings": settings.recorded(), "language": resources, "directed": all(directed)}


def learn(corpus: Corpus, code: str | None, packs: Sequence[PackSource], workers: Workers) -> tuple[Lexicon, Model]:
    """Analyse each word of a corpus, and train the model of how they change."""
    counts = corpus.form_counts.sum(axis=0)
    lexicon = build_lexicon(corpus.forms, counts, settle_language(corpus.forms, counts, code, packs, workers.progress))
    return lexicon, train_model(corpus, lexicon, workers)


def mine_corpus_into(
    folder: Path,
    corpus: Corpus,
    directed: Sequence[bool],
    settings: Settings,
    packs: Sequence[PackSource],
    workers: Workers,
    may_mismatch: bool,
) -> Language:
    """Run every stage on a tokenised corpus. Unless its pairs `may_mismatch`, they keep the statuses that they have."""
    lexicon, model = learn(corpus, settings.lang, packs, workers)
    with Spool[Programs]() as programs:
        # Link the words, set aside the pairs that do not match, and turn the links into edits.
        with Spool[WordLinks]() as links:
            links.extend(align_corpus(corpus, model, workers))
            matches = measure_matches(corpus, links, model, workers)
            corpus = mark_mismatches(corpus, matches) if may_mismatch else corpus
            programs.extend(find_programs(corpus, links, matches.scores, model.features, settings.method, workers))

        # Count the rules, and classify and weigh those that exchange words.
        codebooks = assign_codebooks(corpus)
        usage, places = count_usage(corpus, programs, codebooks, workers), count_places(corpus, programs, workers)
        workers.progress.step("Classifying", 0, None)
        candidates = find_candidates(usage, places, codebooks.names, lexicon, model, settings)
        workers.progress.step("Classifying", 1, 1)

        # Price the programs and their rule books in bits, and store it all.
        shown = candidates.table["edit"].to_numpy()
        written = write_pairs(folder, corpus, programs, usage, codebooks.numbers, shown[shown >= 0], workers)
    bits = codebook_bits(usage, corpus.forms.written, corpus.gaps, len(codebooks.owners))
    comparisons = pd.DataFrame(corpus.comparisons).join(written.comparisons).assign(directed=directed)
    write_table(folder, "comparisons", comparisons.assign(book_bits=bits[codebooks.numbers] * codebooks.shares))
    write_rules(folder, usage, codebooks, candidates, written)
    write_learned(folder, corpus, lexicon, candidates.entries, model)
    write_packs(folder, packs)
    return lexicon.language
