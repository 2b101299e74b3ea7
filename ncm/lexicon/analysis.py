"""The lexicon of a corpus: an entry for each of its words, and what their use shows about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.kernels import leaf
from ncm.core.workers import Progress
from ncm.lexicon.entries import Entry
from ncm.lexicon.language import Language, detect_language, load_language
from ncm.lexicon.pack import UNDETERMINED, PackSource
from ncm.lexicon.thesaurus import PARTS_OF_SPEECH
from ncm.lexicon.thresholds import LEXICON
from ncm.text.vocabulary import Forms, Tokens

# Groups of words that tend to replace one another. Grammatical ones run from ARTICLE to just below
# NUMBER, and the parts of speech follow CONTENT.
ARTICLE, NEGATION, CONJUNCTION, GRAMMATICAL, NUMBER, CAPITALIZED, CONTENT, GROUPS = 0, 1, 2, 3, 16, 17, 18, 24


@leaf
def is_content(group: int) -> bool:
    """Tell, inside a kernel, whether a group is one of content words."""
    return group >= NUMBER


@dataclass(frozen=True)
class Lexicon:
    """Arrays are by word, and a word is described by the entry of its commonest key."""

    language: Language
    forms: Forms
    form_counts: Floats
    entries: Sequence[Entry]  # for each key

    @cached_property
    def counts(self) -> Floats:
        return np.bincount(self.forms.table.words, self.form_counts).astype(float)

    @cached_property
    def words_of_keys(self) -> Ints:
        return self.forms.table.words[np.unique(self.forms.table.keys, return_index=True)[1]]

    @cached_property
    def word_entries(self) -> list[Entry]:
        table, commonest = self.forms.table, np.zeros(len(self.forms.words), np.int64)
        ascending = np.argsort(self.form_counts, kind="stable")
        commonest[table.words[ascending]] = table.keys[ascending]
        return [self.entries[key] for key in commonest.tolist()]

    @cached_property
    def is_capitalized(self) -> Flags:
        """Does it nearly always begin with a capital?"""
        has_capital = [form[:1].isupper() for form in self.forms.written]
        return np.asarray(
            np.bincount(self.forms.table.words, self.form_counts * has_capital)
            > LEXICON.capitalized_share * self.counts
        )

    @cached_property
    def groups(self) -> Ints:
        numbers = grammatical_groups(self.language)
        groups = np.array([numbers[e.group] if e.group else content_group(e) for e in self.word_entries], np.int32)
        groups[(groups >= CONTENT) & self.is_capitalized] = CAPITALIZED
        if not self.language.grammar:
            groups[self.counts > max(LEXICON.grammatical_count, LEXICON.grammatical_share * self.counts.sum())] = (
                GRAMMATICAL
            )
        return groups

    def names(self, texts: Iterable[Tokens]) -> Flags:
        """Tell the names. Where every noun has a capital, as in German, they are common words that take no article."""
        names, content = self.groups == CAPITALIZED, self.groups >= NUMBER
        uses = np.bincount(self.forms.table.words, self.form_counts * self.forms.table.is_word)
        # A rare word may only open a sentence or a line.
        for word in np.flatnonzero(names & (uses < LEXICON.name_uses)).tolist():
            entry = self.word_entries[word]
            names[word] = entry.standard not in self.language.dictionary or entry.is_dictionary_name
        if uses[names].sum() <= LEXICON.max_names * uses[content].sum():
            return np.asarray(names)
        rows = (self.forms.table.words[tokens.forms] for tokens in texts)
        articles = sum(np.bincount(words[1:], self.groups[words[:-1]] == ARTICLE, len(uses)) for words in rows)
        return np.asarray(names & (uses >= LEXICON.uses_for_each_article * (articles + 1)))


def build_lexicon(forms: Forms, counts: Floats, language: Language) -> Lexicon:
    """Analyse each key of a corpus. An unknown one is taken for a spelling of the commonest word with its skeleton."""
    # A key may have lost its diacritics, which the dictionary needs, so its commonest form with any stands for it.
    own_keys = [forms.keys[key] for key in forms.table.keys.tolist()]
    unfolded = [*map(forms.tokenizer.unfolded().key, forms.written)] if forms.tokenizer.fold_diacritics else own_keys
    has_more = [form != key for form, key in zip(unfolded, own_keys, strict=True)]
    ranked, best = np.lexsort((counts, has_more)), np.zeros(len(forms.keys), np.int64)
    best[forms.table.keys[ranked]] = ranked
    cited = [language.citation_form(unfolded[form]) for form in best.tolist()]
    entries = [Entry(key, own, own, language) for key, own in zip(forms.keys, cited, strict=True)]
    ascending = [entries[key] for key in np.argsort(np.bincount(forms.table.keys, counts), kind="stable").tolist()]
    standards = {entry.skeleton: entry.cited for entry in ascending if entry.is_current}
    for key, entry in enumerate(entries):
        if not entry.is_current and entry.skeleton in standards:
            entries[key] = replace(entry, standard=standards[entry.skeleton])
    return Lexicon(language, forms, counts, entries)


def settle_language(
    forms: Forms, counts: Floats, code: str | None, own: Sequence[PackSource], progress: Progress
) -> Language:
    """Load the language that the user has named, or else tell it from the text and say so."""
    if not code:
        word_counts = np.bincount(forms.table.words, counts * forms.table.is_word)
        code = detect_language(dict(zip(forms.words, word_counts.tolist(), strict=True)))
        told = "could not be told from the text" if code == UNDETERMINED else f"{code}, told from the text"
        progress.say(f"Language: {told}; --lang sets it.")
    return load_language(code, tuple(own))


def grammatical_groups(language: Language) -> dict[str, int]:
    """Number the groups of grammatical words that the pack names."""
    fixed = {"articles": ARTICLE, "negations": NEGATION, "conjunctions": CONJUNCTION}
    return {name: fixed.get(name, min(GRAMMATICAL + n, NUMBER - 1)) for n, name in enumerate(language.pack.grammar)}


def content_group(entry: Entry) -> int:
    """Give a word that is not grammatical the group of numbers, or of the part of speech with most of its senses."""
    pack, senses = entry.language.pack, entry.language.thesaurus.sense_counts(entry.lemma)
    if entry.standard[:1].isdigit() or entry.standard in pack.numbers:
        return NUMBER
    verb = PARTS_OF_SPEECH.index("verb")
    if senses[verb] and all(entry.standard != entry.lemma + ending for ending in ("", *pack.nominal_endings)):
        return CONTENT + 1 + verb
    return CONTENT + 1 + senses.index(max(senses)) if any(senses) else CONTENT
