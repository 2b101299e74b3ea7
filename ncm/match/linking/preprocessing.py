"""Level 2, preprocessing. Each choice gives every word a name, and words of one name become one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ncm.core.arrays import Ints, pack_all, unpack_all
from ncm.core.workers import Workers
from ncm.lexicon.analysis import build_lexicon
from ncm.lexicon.entries import entry_of
from ncm.lexicon.language import Language
from ncm.match.index import spelled_alike
from ncm.match.thresholds import MATCH
from ncm.match.units import Units
from ncm.text.keys import letters_of
from ncm.text.tokenizer import Tokenizer


def preprocess(
    units: Units,
    fold: Sequence[str],
    tokenizer: Tokenizer,
    language: Language,
    dictionary: Mapping[str, str],
    workers: Workers,
) -> Units:
    """Apply a dictionary, and then remove the differences that `fold` names."""
    if dictionary:
        units = units.renamed([_looked_up(name, tokenizer, dictionary) for name in units.names])
    if "lemmas" in fold or "synonyms" in fold:
        units = units.renamed(_lemmas(units, language))
    if "case" in fold:
        units = units.renamed([*map(tokenizer.lower, units.names)])
    if "synonyms" in fold:
        units = merged(units, *_synonyms(units.names, language))
    if "diacritics" in fold:
        units = units.renamed([*map(letters_of, units.names)])
    if "similar" in fold:
        words = np.flatnonzero([len(name) >= MATCH.similar_letters for name in units.names])
        alike = spelled_alike(units.names, words, words, workers)
        units = merged(units, *alike.take(alike.scores >= MATCH.similar_dice).units)
    return units


def preprocess_alone(
    units: Units, fold: Sequence[str], tokenizer: Tokenizer, language: Language, dictionary: Mapping[str, str]
) -> Units:
    """Do as `preprocess` does, but to each word by itself, so that a text may come in parts.

    No rules can be learned from such parts, so `lemmas` also joins the older words that the pack knows.
    """
    language = replace(language)  # with a cache of its own, which goes with this part
    older = {**language.pack.archaic_forms, **language.pack.archaic_words}

    def folded(name: str) -> str:
        name = _looked_up(name, tokenizer, dictionary)
        name = tokenizer.lower(name) if "case" in fold or "lemmas" in fold else name
        name = entry_of(next(iter(older.get(name, ())), name), language).lemma if "lemmas" in fold else name
        return letters_of(name) if "diacritics" in fold else name

    return units.renamed([name and folded(name) for name in units.names])


def merged(units: Units, words: Ints, others: Ints) -> Units:
    """Let the rarer word of each pair give way to the commoner.

    Among several it takes the one that is commonest together with all that point to it (Büchler 2013, section 3.3).
    """
    counts = units.counts()
    ranks = np.argsort(np.argsort(counts, kind="stable"))
    is_rarer = ranks[words] < ranks[others]
    tails, heads = unpack_all(np.unique(pack_all(np.where(is_rarer, words, others), np.where(is_rarer, others, words))))
    pulls = counts + np.bincount(heads, counts[tails], len(counts))
    order, chosen = np.argsort(pulls[heads], kind="stable"), np.arange(len(counts))
    chosen[tails[order]] = heads[order]
    chosen = chosen[chosen]  # or a word would be parted from the one that it gave way to
    return units.renamed([units.names[word] for word in chosen.tolist()])


def _looked_up(name: str, tokenizer: Tokenizer, dictionary: Mapping[str, str]) -> str:
    new = dictionary.get(tokenizer.lower(name))
    return name if new is None else new.capitalize() if name[:1].isupper() else new


def _lemmas(units: Units, language: Language) -> list[str]:
    forms = units.forms()
    entries = build_lexicon(forms, units.counts(), language).entries
    return [entries[key].lemma for key in forms.table.keys.tolist()]


def _synonyms(names: Sequence[str], language: Language) -> Ints:
    """Pair the words whose commonest senses meet, in two rows. Rarer senses would join nearly everything."""
    members: dict[str, list[int]] = defaultdict(list)
    for word, name in enumerate(names):
        if name not in language.grammar and not name.isdigit():
            for sense in (*map(str, language.thesaurus.senses(name, 1)), name, *language.pack.synonyms.get(name, ())):
                members[sense].append(word)
    pairs = np.array([(a, b) for words in members.values() for a in words for b in words if a < b], np.int64)
    return pairs.reshape(-1, 2).T
