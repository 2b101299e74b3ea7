"""What the classifier's tests look at: two words, and how the corpus treats them.

A corpus has many more pairs than words, so whatever depends on one word alone is worked out here, once.
"""

from dataclasses import dataclass
from typing import NamedTuple

from ncm.lexicon.analysis import Entry
from ncm.lexicon.language import Language
from ncm.lexicon.numbers import in_figures
from ncm.lexicon.pack import Rewrite, WordMap
from ncm.text.keys import letters_of, without_diacritics


@dataclass(frozen=True, slots=True)
class Word:
    key: str
    letters: str
    skeleton: str
    is_known: bool
    is_settled: bool  # an unknown form, of which the pairs have incidence what it usually spells
    is_listed: bool  # a numeral, or a word that the pack pairs with others whatever their letters
    figures: int | None  # its value as a numeral
    older_endings: tuple[tuple[Rewrite, str], ...]  # each that it may have, with what today's ending would give
    standard: str  # today's spelling, where that can be told; the fields below describe it
    bare: str  # without diacritics
    group: str | None  # of a grammatical word
    updates: tuple[tuple[str, str], ...]  # today's forms for an older inflection, and what is old about it
    lemmas: frozenset[str]
    synsets: frozenset[int]
    hypernyms: frozenset[int]
    synonyms: frozenset[str]  # those that a pack or a word list gives
    regional: tuple[tuple[str, str], ...]  # forms in another region, and the name of the pattern

    @property
    def is_current(self) -> bool:
        """Is it spelt as today, if perhaps with an older ending?"""
        return self.is_known or (bool(self.updates) and self.standard == self.key)


class WordPair(NamedTuple):
    source: Word
    target: Word
    places: int
    share: float  # of the source's uses, those that became the target
    similarity: float  # by the letter changes that the corpus taught
    is_name: bool
    survives: bool  # the target versions use the source form too
    preexists: bool  # the source versions use the target form too
    old_spelling: bool  # the source versions spell much of their text otherwise

    def both_ways(self) -> tuple[tuple[Word, Word], tuple[Word, Word]]:
        return (self.source, self.target), (self.target, self.source)

    def are_two_words(self) -> bool:
        """Are both forms words in their own right, for the dictionary and for both sides?"""
        return self.survives and self.preexists and self.source.is_known and self.target.is_known

    def is_listed(self, listing: WordMap) -> bool:
        source, target = self.source.standard, self.target.standard
        return target in listing.get(source, ()) or source in listing.get(target, ())


def describe_word(key: str, entry: Entry, language: Language, is_settled: bool = False) -> Word:
    standard, pack, thesaurus = entry.standard, language.pack, language.thesaurus
    updates = tuple(
        (spelling, what)
        for form, what in language.updated(standard)
        for spelling in (form, *(other for rule in pack.regional_patterns for other in rule.results(form)))
    )
    forms = [form.removesuffix("'s") for form in (standard, *(form for form, _ in updates))]
    lemmas = frozenset(lemma for form in forms for lemma in language.lemmas(form))
    bare, group = without_diacritics(standard), language.grammar.get(standard)
    figures = None if key in language.grammar else in_figures(key)  # "I" is seldom a numeral
    # WordNet knows "in" as an inch and "will" as a testament.
    senses = [] if group else [thesaurus.senses_and_kinds(lemma) for lemma in lemmas]
    return Word(
        key=key,
        letters=letters_of(key),
        skeleton=entry.skeleton,
        is_known=entry.is_known,
        is_settled=is_settled,
        is_listed=bool(figures) or any(form in listing for listing in pack.pairings() for form in (key, standard)),
        figures=figures,
        older_endings=tuple(
            (ending, form)
            for ending in pack.archaic_endings
            if not (ending.unless_known and entry.is_known)
            for form in ending.results(key)
        ),
        standard=standard,
        bare=bare,
        group=group,
        updates=updates,
        lemmas=lemmas,
        synsets=frozenset().union(*(synsets for synsets, _ in senses)),
        hypernyms=frozenset().union(*(kinds for _, kinds in senses)),
        synonyms=frozenset(other for form in (standard, *lemmas) for other in pack.synonyms.get(form, ())),
        regional=tuple((form, rule.name) for rule in pack.regional_patterns for form in rule.results(bare)),
    )
