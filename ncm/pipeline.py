"""The whole of mining, stage by stage. Each stage reads the one corpus, the one lexicon and the one model."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ncm.alignment.links import WordLinks
from ncm.alignment.model import Model
from ncm.alignment.phrases import learn_phrases
from ncm.alignment.shards import align_corpus
from ncm.alignment.training import train_model
from ncm.bits.code import build_code
from ncm.bits.pooling import Codebooks, assign_codebooks
from ncm.bits.usage import Usage, count_usage
from ncm.conditions.symbols import symbols_of
from ncm.core.arrays import Flags
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.edits.programs import Programs, find_programs
from ncm.lexicon.analysis import Lexicon, build_lexicon, settle_language
from ncm.lexicon.language import Language
from ncm.lexicon.pack import PackSource
from ncm.lexicon.word_classes import word_classes
from ncm.match.collection.pairing import pair_collection
from ncm.match.mismatch import mark_mismatches, measure_matches
from ncm.match.pairing.direction import Directions
from ncm.match.pairing.versions import pair_passages
from ncm.options import check_names
from ncm.readers.collection import Collection
from ncm.settings import Settings
from ncm.store.pairs import write_pairs
from ncm.store.parquet import write_table
from ncm.store.writer import write_learned, write_packs, write_rules
from ncm.text.branching import fit_tokenizer
from ncm.text.corpus import Corpus, in_shards, read_corpus, retokenized
from ncm.text.passages import LinkedTexts, Pair, Version
from ncm.text.tokenizer import Tokenizer
from ncm.variants.candidates import Candidates, find_candidates
from ncm.variants.places import count_places


def mine_texts(
    folder: Path,
    texts: list[Version] | Collection | Iterator[LinkedTexts],
    settings: Settings,
    workers: Workers,
    oldest: tuple[str, str] | None,
) -> dict[str, Any]:
    """Fill the store of a new run from versions, a collection or links, and return what its manifest is to record.

    `oldest` is the version that is known to be so, and how that is known.
    """
    directions, packs = Directions(settings.order, settings.base), settings.own_packs()
    tokenizer = settings.tokenizer(packs)
    about: dict[str, Any] = {}
    if isinstance(texts, Collection):
        pairs, unrelated, boilerplate = pair_collection(texts.documents, directions, tokenizer, workers)
        passed_over = {"unread": texts.unread, "unrelated": unrelated, "boilerplate": boilerplate}
        about["collection"] = {"documents": len(texts.documents), **passed_over}
    elif isinstance(texts, list):
        pairs = pair_passages(
            directions.compare(texts, oldest[0] if oldest else None), settings.ignore_ids, tokenizer, workers
        )
    else:
        pairs = directions.orient(texts)
    with read_words(pairs, tokenizer, settings.lang, packs, workers) as (corpus, language):
        check_names(settings.varieties, dict.fromkeys(chain(*corpus.comparisons)))
        directed = [names not in directions.undirected for names in corpus.comparisons]
        may_mismatch = not settings.trusted and settings.method != "trusted"
        mine_corpus_into(folder, corpus, language, directed, settings, workers, may_mismatch)
    write_packs(folder, packs)
    resources = {"code": language.code, "pack": bool(language.pack.name), "dictionary": bool(language.dictionary)}
    return {"settings": settings.recorded(), "language": resources, "directed": all(directed), "oldest": oldest} | about


@contextmanager
def read_words(
    pairs: Iterable[Pair], tokenizer: Tokenizer, code: str | None, packs: Sequence[PackSource], workers: Workers
) -> Iterator[tuple[Corpus, Language]]:
    """Tokenise some pairs, settle their language, and tokenise them again if that or their script asks for it."""
    with read_corpus(in_shards(pairs), tokenizer, workers) as draft:
        language = settle_language(draft.forms, draft.form_counts.sum(axis=0), code, packs, workers.progress)
        with retokenized(draft, fit_tokenizer(draft.forms, language.pack.words, draft.all_texts()), workers) as corpus:
            yield corpus, language


def learn(corpus: Corpus, language: Language, workers: Workers) -> tuple[Lexicon, Model]:
    """Analyse each word of a corpus, and train the model of how they change."""
    lexicon = build_lexicon(corpus.forms, corpus.form_counts.sum(axis=0), language)
    return lexicon, train_model(corpus, lexicon, workers)


class Rules(NamedTuple):
    """The programs of a corpus, and the counts of their rules."""

    corpus: Corpus  # with the pairs that do not match marked
    model: Model  # with its phrases
    programs: Spool[Programs]
    codebooks: Codebooks
    usage: Usage
    places: pd.DataFrame

    def candidates(self, lexicon: Lexicon, names: Flags, settings: Settings) -> Candidates:
        return find_candidates(self.usage, self.places, self.codebooks.names, lexicon, names, self.model, settings)


@contextmanager
def find_rules(corpus: Corpus, model: Model, method: str, workers: Workers, may_mismatch: bool) -> Iterator[Rules]:
    """Link the words, set aside the pairs that do not match, learn phrases, turn spans into edits, and count those."""
    with Spool[Programs]() as programs:
        with Spool[WordLinks]() as links:
            links.extend(align_corpus(corpus, model, workers))
            matches = measure_matches(corpus, links, model, workers)
            corpus = mark_mismatches(corpus, matches) if may_mismatch else corpus
            model = learn_phrases(corpus, links, model, workers)
            programs.extend(find_programs(corpus, links, matches.scores, model, method, workers))
        codebooks = assign_codebooks(corpus)
        usage = count_usage(corpus, programs, codebooks, workers)
        yield Rules(corpus, model, programs, codebooks, usage, count_places(corpus, programs, codebooks, workers))


def mine_corpus_into(
    folder: Path,
    corpus: Corpus,
    language: Language,
    directed: Sequence[bool],
    settings: Settings,
    workers: Workers,
    may_mismatch: bool,
) -> None:
    """Run every stage on a tokenised corpus. Unless its pairs `may_mismatch`, they keep the statuses that they have."""
    lexicon, model = learn(corpus, language, workers)
    with find_rules(corpus, model, settings.method, workers, may_mismatch) as rules:
        corpus, model, programs, codebooks, usage, _ = rules

        # Classify and weigh the rules that exchange words.
        workers.progress.step("Classifying", 0, None)
        names = lexicon.names(corpus.tokens)
        candidates = rules.candidates(lexicon, names, settings)
        workers.progress.step("Classifying", 1, 1)

        # Find the conditions of the rules, price the programs and their rule books in bits, and store it all.
        classes = word_classes(lexicon)
        symbols = symbols_of(corpus.forms.written, classes, language)
        with build_code(corpus, programs, usage, codebooks, symbols, workers) as code:
            written = write_pairs(folder, corpus, programs, code, candidates, workers)
    write_table(folder, "conditions", code.conditions)
    comparisons = pd.DataFrame(corpus.comparisons).join(written.comparisons).assign(directed=directed)
    book_bits = code.book_bits[codebooks.numbers] * codebooks.shares
    write_table(folder, "comparisons", comparisons.assign(book_bits=book_bits))
    write_rules(folder, usage, codebooks, candidates, written, corpus.forms.tokenizer)
    write_learned(folder, corpus, lexicon, classes, names, candidates.entries, model)
