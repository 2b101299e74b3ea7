"""The analysis of one word: whether it is a word of the language, how it is spelt today, and its lemma.

Every stage asks an `Entry`. Each answer is worked out when it is first needed, and once.
"""

from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain

from ncm.lexicon.language import Language
from ncm.lexicon.numbers import in_figures
from ncm.lexicon.pack import Rewrite
from ncm.resources import language_tables
from ncm.text.keys import letters_of, without_diacritics


@dataclass(frozen=True, eq=False)
class Entry:
    key: str
    cited: str  # as the dictionary would write it, with any diacritics that the key has lost
    standard: str  # today's spelling, where that can be told: sonnes has sons. Meaning and grammar are those of this
    language: Language = field(repr=False)
    is_settled: bool = False  # an unknown form, of which the pairs have shown what it usually spells

    @cached_property
    def is_known(self) -> bool:
        """Is it a word of today's language, by the dictionary or the word lists?"""
        return self.language.is_known(self.cited)

    @cached_property
    def is_vouched_for(self) -> bool:
        """Is it surely one? A lemma dictionary also has old and rare forms, so only word lists count."""
        language = self.language
        is_listed = self.cited in language.own_words or self.cited in language.grammar
        return is_listed or (bool(language.standard_words) and self.is_known)

    @cached_property
    def is_current(self) -> bool:
        """Is it spelt as today, if perhaps with an older ending?"""
        return self.is_known or (self.standard == self.cited and bool(self.updates))

    @cached_property
    def is_dictionary_name(self) -> bool:
        return self.language.host(self.cited).capitalize() in self.language.dictionary

    @cached_property
    def letters(self) -> str:
        return letters_of(self.key)

    @cached_property
    def skeleton(self) -> str:
        return self.language.skeleton(self.cited)

    @cached_property
    def bare(self) -> str:
        return without_diacritics(self.standard)

    @cached_property
    def group(self) -> str | None:
        """The pack's name for its kind, if it is a grammatical word."""
        return self.language.grammar.get(self.standard)

    @cached_property
    def updates(self) -> tuple[tuple[str, str], ...]:
        """Today's forms for an older inflection, in each region, with a name for what is old about it."""
        patterns = self.language.pack.regional_patterns
        return tuple(
            (spelling, what)
            for form, what in self.language.updated(self.standard)
            for spelling in (form, *(other for pattern in patterns for other in pattern.results(form)))
        )

    @cached_property
    def lemmas(self) -> Set[str]:
        """Each lemma that the dictionary allows, also under an older ending. They come with the likeliest first."""
        language, newer = self.language, [form for form, _ in self.updates]
        forms = [*newer, self.standard] if self.standard in language.pack.archaic_forms else [self.standard, *newer]
        return dict.fromkeys(lemma for form in forms for lemma in language.lemmas(language.host(form))).keys()

    @cached_property
    def lemma(self) -> str:
        """The likeliest lemma; failing that a stem, or the word itself."""
        if self.group:  # is, was and been behave differently, and each is common enough to learn alone
            return self.standard
        return next(iter(self.lemmas), None) or _stemmer(self.language.code)(self.language.host(self.standard))

    @cached_property
    def figures(self) -> int | None:
        """Its value as a numeral, which a grammatical word such as "I" seldom is."""
        return None if self.key in self.language.grammar else in_figures(self.key)

    @cached_property
    def is_listed(self) -> bool:
        """Is it a numeral, or a word that the pack pairs with others whatever their letters?"""
        listings = self.language.pack.pairings()
        return bool(self.figures) or any(form in listing for listing in listings for form in (self.key, self.standard))

    @cached_property
    def older_endings(self) -> list[tuple[Rewrite, str]]:
        """Each older ending that it may have, with the form that today's would give."""
        endings = (end for end in self.language.pack.archaic_endings if not (end.unless_known and self.is_known))
        return [(ending, form) for ending in endings for form in ending.results(self.key)]

    @cached_property
    def regional(self) -> list[tuple[str, str]]:
        """Its forms in another region, each with the name of the pattern."""
        return [(form, rule.name) for rule in self.language.pack.regional_patterns for form in rule.results(self.bare)]

    @cached_property
    def synsets(self) -> frozenset[int]:
        """None for a grammatical word: WordNet knows "in" as an inch and "will" as a testament."""
        return frozenset(() if self.group else chain(*map(self.language.thesaurus.senses, self.lemmas)))

    @cached_property
    def hypernyms(self) -> frozenset[int]:
        return frozenset(() if self.group else chain(*map(self.language.thesaurus.kinds, self.lemmas)))

    @cached_property
    def synonyms(self) -> frozenset[str]:
        """Those that a pack or a word list gives."""
        return frozenset(chain(*(self.language.pack.synonyms.get(form, ()) for form in (self.standard, *self.lemmas))))


def entry_of(key: str, language: Language) -> Entry:
    """Analyse a word by the language alone, without a corpus to tell its standard spelling."""
    return Entry(key, cited := language.citation_form(key), cited, language)


@cache
def _stemmer(code: str) -> Callable[[str], str]:
    if code not in language_tables()["stemmers"]:
        return str
    from nltk.stem import SnowballStemmer  # takes a second to import

    stem: Callable[[str], str] = SnowballStemmer(language_tables()["stemmers"][code]).stem
    return stem
