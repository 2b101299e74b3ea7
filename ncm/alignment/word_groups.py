"""Put what a language says about the words of a corpus into the numbers that the model takes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ncm.alignment.word_features import ARTICLE, CONTENT, GRAMMATICAL, NAME, NEGATION, NUMBER, WordClasses
from ncm.core.arrays import Floats
from ncm.lexicon.analysis import Entry, lemmas_of
from ncm.lexicon.language import Language
from ncm.lexicon.thesaurus import PARTS_OF_SPEECH
from ncm.text.vocabulary import Forms, number_strings

# A word that makes up this share of a large text counts as grammatical where no pack says which are.
_GRAMMATICAL_SHARE = 0.003
_SYNONYM, _NEIGHBOUR = 1.0, 0.3
_SENSES_WITH_NEIGHBOURS = 3


def word_classes(forms: Forms, form_counts: Floats, entries: Sequence[Entry], language: Language) -> WordClasses:
    """Stems, groups and relations for the words that are aligned, each by the entry of its commonest key."""
    words = forms.table.words
    counts = np.bincount(words, form_counts, len(forms.words))
    capitals = np.bincount(words, form_counts * [form[:1].isupper() for form in forms.written], len(counts))
    commonest = np.zeros(len(counts), np.int64)
    by_count = np.argsort(form_counts, kind="stable")
    commonest[words[by_count]] = forms.table.keys[by_count]
    keys = [entries[key].standard for key in commonest.tolist()]
    lemmas = [entries[key].lemmas for key in commonest.tolist()]
    stem_numbers: dict[str, int] = {}
    stems = number_strings(stem_numbers, (candidates[0] for candidates in lemmas))
    groups = np.array([_group(key, found[0], language) for key, found in zip(keys, lemmas, strict=True)], np.int32)
    groups[(groups >= CONTENT) & (capitals > 0.9 * counts)] = NAME
    if not language.grammar:
        groups[counts > max(20, _GRAMMATICAL_SHARE * counts.sum())] = GRAMMATICAL
    stem_lemmas: dict[int, set[str]] = defaultdict(set)
    for stem, candidates, group in zip(stems.tolist(), lemmas, groups.tolist(), strict=True):
        if group >= NUMBER:
            stem_lemmas[stem].update(candidates)
    relations = _relations(stem_lemmas, language)
    for a, b in _listed_relations(language):
        if (first := lemmas_of(a, language)[0]) in stem_numbers and (
            second := lemmas_of(b, language)[0]
        ) in stem_numbers:
            relations[stem_numbers[first], stem_numbers[second]] = _SYNONYM
    return WordClasses(stems, groups, np.array([*relations], np.int64).reshape(-1, 2), np.array([*relations.values()]))


def grammatical_groups(language: Language) -> dict[str, int]:
    """The model's number for each group that the pack names."""
    fixed = {"articles": ARTICLE, "negations": NEGATION}
    return {name: fixed.get(name, min(GRAMMATICAL + n, NUMBER - 1)) for n, name in enumerate(language.pack.grammar)}


def _group(key: str, lemma: str, language: Language) -> int:
    if group := language.grammar.get(key):
        return grammatical_groups(language)[group]
    if key[:1].isdigit() or key in language.pack.numbers:
        return NUMBER
    senses = language.thesaurus.sense_counts(lemma)
    if senses[1] and key not in (lemma, f"{lemma}s", f"{lemma}es"):
        return CONTENT + 1 + PARTS_OF_SPEECH.index("verb")
    return CONTENT + 1 + senses.index(max(senses)) if any(senses) else CONTENT


def _relations(stem_lemmas: dict[int, set[str]], language: Language) -> dict[tuple[int, int], float]:
    thesaurus = language.thesaurus
    members: dict[int, list[int]] = defaultdict(list)
    for stem, lemmas in stem_lemmas.items():
        for synset in {synset for lemma in lemmas for synset in thesaurus.senses(lemma)}:
            members[synset].append(stem)
    relations = {
        (stem, other): _NEIGHBOUR
        for stem, lemmas in stem_lemmas.items()
        for lemma in sorted(lemmas)
        for synset in thesaurus.senses(lemma, _SENSES_WITH_NEIGHBOURS)
        for neighbour in thesaurus.neighbours(synset)
        for other in members.get(neighbour, ())
    }
    return relations | {(a, b): _SYNONYM for stems in members.values() for a in stems for b in stems if a < b}


def _listed_relations(language: Language) -> Iterator[tuple[str, str]]:
    pack = language.pack
    listings = *pack.pairings(), pack.synonyms
    yield from ((word, other) for listing in listings for word, others in listing.items() for other in others)
    yield from ((word, str(value)) for word, value in pack.numbers.items())
    yield from ((word, lemma) for word in language.grammar for lemma in language.lemmas(word))
