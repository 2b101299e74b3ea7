"""The analysis of one word: whether it is a word of the language, how it is spelt today, and its lemma.

Every stage asks an `Entry`. Each answer is worked out when it is first needed, and once.
"""

import re
import unicodedata
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

from ncm.core.lazy import lazy
from ncm.lexicon.language import Language
from ncm.lexicon.numbers import in_figures
from ncm.lexicon.pack import Rewrite
from ncm.resources import language_tables
from ncm.text.keys import is_ideographic, letters_of, without_diacritics


@dataclass(frozen=True, eq=False)
class Entry:
    key: str
    cited: str  # as the dictionary would write it, with any diacritics that the key has lost
    standard: str  # today's spelling, where that can be told: sonnes has sons. Meaning and grammar are those of this
    language: Language = field(repr=False)

    @lazy
    def is_known(self) -> bool:
        """Is it a word of today's language, by the dictionary or the word lists?"""
        return self.language.is_known(self.cited)

    @lazy
    def is_vouched_for(self) -> bool:
        """Is it surely one? A lemma dictionary also has old and rare forms, so only word lists count."""
        language = self.language
        is_listed = self.cited in language.own_words or self.cited in language.grammar
        return is_listed or (bool(language.standard_words) and self.is_known)

    @lazy
    def is_current(self) -> bool:
        """Is it spelt as today, if perhaps with an older ending?"""
        return self.is_known or (self.standard == self.cited and bool(self.updates))

    @lazy
    def is_dictionary_name(self) -> bool:
        return self.language.pack.host(self.cited).capitalize() in self.language.dictionary

    @lazy
    def letters(self) -> str:
        return letters_of(self.key)

    @lazy
    def skeleton(self) -> str:
        return self.language.pack.skeleton(self.cited)

    @lazy
    def bare_skeleton(self) -> str:
        """That of its standard spelling, without any points."""
        return letters_of(self.skeleton if self.standard == self.cited else self.language.pack.skeleton(self.standard))

    @lazy
    def consonants(self) -> str:
        """Those of that skeleton, without any silent ones inside it."""
        pack, word = self.language.pack, self.bare_skeleton
        inner = word[1:-1].translate(_without(pack.silent_letters))
        return (word[:1] + inner + word[1:][-1:]).translate(_without(pack.vowels))

    @lazy
    def decomposed(self) -> str:
        """Its key with each diacritic as a sign of its own, and without hyphens."""
        return unicodedata.normalize("NFD", self.key).replace("-", "") or self.key

    @lazy
    def marks(self) -> list[tuple[int, str]]:
        """Its diacritics, each with its place."""
        return [(at, sign) for at, sign in enumerate(self.decomposed) if unicodedata.combining(sign)]

    @lazy
    def expansions(self) -> set[str]:
        """The bare letters of what the pack has it short for, whatever strokes it bears."""
        bare, listed = self.letters, self.language.pack.abbreviations
        return {letters_of(full) for form in (self.key, bare, re.sub("σ$", "ς", bare)) for full in listed.get(form, ())}

    @lazy
    def is_elided(self) -> bool:
        return self.key[-1] in "'\N{HEBREW PUNCTUATION GERESH}"

    @lazy
    def bare(self) -> str:
        return without_diacritics(self.standard)

    @lazy
    def group(self) -> str | None:
        """The pack's name for its kind, if it is a grammatical word."""
        return self.language.grammar.get(self.standard)

    @lazy
    def updates(self) -> tuple[tuple[str, str], ...]:
        """Today's forms for an older inflection, in each region, with a name for what is old about it."""
        patterns = self.language.pack.regional_patterns
        return tuple(
            (spelling, what)
            for form, what in self.language.updated(self.standard)
            for spelling in (form, *(other for pattern in patterns for other in pattern.results(form)))
        )

    @lazy
    def lemmas(self) -> Set[str]:
        """Each lemma that the dictionary allows, also under an older ending. They come with the likeliest first."""
        language, newer = self.language, [form for form, _ in self.updates]
        forms = [*newer, self.standard] if self.standard in language.pack.archaic_forms else [self.standard, *newer]
        return dict.fromkeys(lemma for form in forms for lemma in language.lemmas(language.pack.host(form))).keys()

    @lazy
    def family(self) -> Set[str]:
        """Its lemmas, theirs and itself: the dictionary gives a form just one lemma, and may give that another."""
        further = (above for lemma in self.lemmas for above in self.language.lemmas(lemma))
        return dict.fromkeys([*self.lemmas, *further, self.standard] if self.lemmas else ()).keys()

    @lazy
    def lemma(self) -> str:
        """The likeliest lemma; failing that a stem, or the word itself."""
        if self.group:  # is, was and been behave differently, and each is common enough to learn alone
            return self.standard
        return next(iter(self.lemmas), None) or _stemmer(self.language.code)(self.language.pack.host(self.standard))

    @lazy
    def headword(self) -> str:
        """The lemma to show. The dictionary has a few that are no words, such as mixe."""
        known = filter(self.language.is_known, [*self.lemmas, self.standard])
        return self.lemma if self.group or not self.lemmas else next(known, self.lemma)

    @lazy
    def figures(self) -> int | None:
        """Its value as a numeral, which a grammatical word such as "I" seldom is."""
        return None if self.key in self.language.grammar else in_figures(self.key)

    @lazy
    def is_listed(self) -> bool:
        """May it be paired with a word of quite other letters, as numerals and the words of the pack's lists are?"""
        is_paired = not self.language.paired.isdisjoint((self.cited, self.standard, self.letters))
        return is_paired or bool(self.figures) or self.is_elided or is_ideographic(self.key)

    @lazy
    def has_pattern(self) -> bool:
        """Does it have a hyphen, a figure, or what the pack has as regional or older?"""
        may_be_weak = not (self.is_known and self.lemmas) and any(
            end.old.search(self.key) for end in self.language.pack.replaced_endings
        )
        is_regional = self.regional or self.key in self.language.varieties
        return bool(
            not self.key.isalpha() or is_regional or self.updates or self.older_endings or may_be_weak or self.bases
        )

    @lazy
    def older_endings(self) -> list[tuple[Rewrite, str]]:
        """Each older ending that it may have, with the form that today's would give."""
        endings = (end for end in self.language.pack.archaic_endings if not (end.unless_known and self.is_known))
        return [(ending, form) for ending in endings for form in ending.results(self.key)]

    @lazy
    def updated_skeletons(self) -> list[str]:
        """The skeletons of those forms, if it is no known word: geueth gives that of geues."""
        return [] if self.is_current else [self.language.pack.skeleton(form) for _, form in self.older_endings]

    @lazy
    def bases(self) -> set[str]:
        """What is left of a known word without each ending that the pack has as derivational."""
        endings = self.language.pack.derivational_endings
        has_any = self.key.endswith(endings) and bool(self.lemmas)
        return {self.key.removesuffix(ending) for ending in endings} - {self.key} if has_any else set()

    @lazy
    def regional(self) -> list[tuple[str, str]]:
        """Its forms in another region, each with the name of the pattern."""
        return [(form, rule.name) for rule in self.language.pack.regional_patterns for form in rule.results(self.bare)]

    @lazy
    def synsets(self) -> frozenset[int]:
        """None for a grammatical word: WordNet knows "in" as an inch and "will" as a testament."""
        return frozenset(() if self.group else chain(*map(self.language.thesaurus.senses, self.lemmas)))

    @lazy
    def kinds(self) -> frozenset[int]:
        return frozenset(() if self.group else self.language.thesaurus.kinds(self.lemma))

    @lazy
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


@cache
def _without(letters: str) -> dict[int, int | None]:
    return str.maketrans("", "", letters)
