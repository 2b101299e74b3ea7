"""Link the tokens of a whole corpus, a shard at a time."""

from collections.abc import Iterator

import numpy as np

from ncm.alignment.aligner import link_words
from ncm.alignment.links import UNLINKED, WordLinks
from ncm.alignment.model import Model
from ncm.alignment.punctuation import detach_across_signs, link_signs, prefer_same_form
from ncm.alignment.windows import windows_of
from ncm.core.workers import Workers
from ncm.text.corpus import Corpus
from ncm.text.keys import Kind
from ncm.text.vocabulary import FormTable, Tokens


def align_corpus(corpus: Corpus, model: Model, workers: Workers) -> Iterator[WordLinks]:
    """Give the links of each shard, with an entry for every token."""
    return workers.map("Aligning", _link_tokens, corpus.tokens, (corpus.forms.table, model), len(corpus.tokens))


def _link_tokens(tokens: Tokens, shared: tuple[FormTable, Model]) -> WordLinks:
    forms, model = shared
    kinds = forms.kinds[tokens.forms]
    places = np.flatnonzero(kinds <= Kind.CHARACTER)
    shard = windows_of(tokens, forms)
    words, _ = link_words(shard, model)
    links = WordLinks(np.full(len(kinds), UNLINKED, np.int32), *np.zeros((2, len(kinds)), np.float32))
    links.partners[places] = np.where(words.partners == UNLINKED, UNLINKED, places[words.partners])
    links.posteriors[places], links.pmi[places] = words.posteriors, words.pmi
    detach_across_signs(kinds, links)
    prefer_same_form(tokens.forms, forms.words[tokens.forms], links)
    link_signs(forms.keys[tokens.forms], kinds, tokens.offsets, links.partners, model.tuning.sign_reach)
    return links
