"""What the classifier's tests look at: two words, and how the corpus treats them."""

from dataclasses import dataclass

from ncm.languages.entries import Entry
from ncm.languages.language import Language
from ncm.text.keys import letters_of, without_diacritics

_SENSES_WITH_SIBLINGS = 2


@dataclass(frozen=True, slots=True)
class Word:
    key: str
    letters: str
    skeleton: str
    is_known: bool
    standard: str  # today's spelling, where that can be told; the fields below describe it
    bare: str  # without diacritics
    updates: tuple[tuple[str, str], ...]  # today's forms for an older inflection, and what is old about it
    lemmas: frozenset[str]
    synsets: frozenset[int]
    hypernyms: frozenset[int]
    regional: tuple[tuple[str, str], ...]  # forms in another region, and the name of the pattern


@dataclass(frozen=True, slots=True)
class WordPair:
    source: Word
    target: Word
    likeness: float  # by the letter changes that the corpus taught
    is_name: bool
    survives: bool  # the target versions use the source form too
    preexists: bool  # the source versions use the target form too

    def both_ways(self) -> tuple[tuple[Word, Word], tuple[Word, Word]]:
        return (self.source, self.target), (self.target, self.source)


def describe_word(key: str, entry: Entry, language: Language) -> Word:
    standard = entry.standard
    updates = tuple(language.updated(standard))
    forms = [form.removesuffix("'s") for form in (standard, *(form for form, _ in updates))]
    lemmas = frozenset(lemma for form in forms for lemma in language.lemmas(form))
    bare = without_diacritics(standard)
    thesaurus = language.thesaurus
    # WordNet knows "in" as an inch and "will" as a testament.
    senses = () if standard in language.grammar else lemmas
    return Word(
        key,
        letters_of(key),
        entry.skeleton,
        entry.is_known,
        standard,
        bare,
        updates,
        lemmas,
        frozenset(synset for lemma in senses for synset in thesaurus.senses(lemma)),
        frozenset(
            above
            for lemma in senses
            for synset in thesaurus.senses(lemma, _SENSES_WITH_SIBLINGS)
            for above in thesaurus.hypernyms(synset)
        ),
        tuple((form, rule.name) for rule in language.pack.regional_patterns for form in rule.results(bare)),
    )
