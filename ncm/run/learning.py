"""Learn the channel of a corpus. Mining and aligning both start here."""

from pathlib import Path

import numpy as np

from ncm.arrays.kernels import Floats, owners
from ncm.channel.lexicon import build_lexicon
from ncm.channel.training import prior_channel, train
from ncm.channel.windows import Words, words_of
from ncm.formats.word_lists import read_word_list
from ncm.languages.entries import look_up_keys
from ncm.languages.language import UNDETERMINED, Language, detect_language, load_language, with_word_lists
from ncm.languages.traits import word_traits
from ncm.run.settings import Settings
from ncm.shards.corpus import Corpus, Shard
from ncm.shards.spool import Spool
from ncm.shards.workers import Workers
from ncm.text.keys import Kind
from ncm.text.tokens import Tokenizer
from ncm.text.vocabulary import Forms, FormTable, describe_forms
from ncm.variants.knowledge import Knowledge


def learn(corpus: Corpus, tokenizer: Tokenizer, settings: Settings, workers: Workers) -> Knowledge:
    forms = describe_forms(corpus.vocabulary, tokenizer)
    counts = _form_counts(corpus, len(forms.written))
    language = settle_language(forms, counts.sum(axis=0), settings, workers)
    entries = look_up_keys(forms, counts.sum(axis=0), language)
    lexicon = build_lexicon(forms.words, word_traits(forms, counts.sum(axis=0), entries, language))
    is_word = forms.table.kinds <= Kind.CHARACTER
    word_counts = np.stack([np.bincount(forms.table.words, side * is_word) for side in counts], dtype=float)
    with Spool[Words]() as words:
        words.extend(workers.map("Finding windows", _words, corpus.shards, forms.table, len(corpus.shards)))
        channel = train(prior_channel(lexicon, word_counts), words, workers)
    return Knowledge(tokenizer, forms, language, entries, channel)


def _words(shard: Shard, forms: FormTable) -> Words:
    return words_of(shard.tokens, forms)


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
