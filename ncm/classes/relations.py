"""The classifier: an ordered list of small tests, each of which can say why it fired.

Tests of meaning and grammar look at a word's standard spelling, so that an old spelling hides no
relation, and the deeper change names the class: sonnes/son is an inflection.
"""

from collections.abc import Callable

from ncm.classes import dialect, grammar, meaning, writing
from ncm.classes.verdicts import Verdict
from ncm.classes.words import WordPair
from ncm.languages.language import Language

TESTS: tuple[Callable[[WordPair, Language], Verdict | None], ...] = (
    writing.hyphen,
    writing.diacritics,
    writing.number,
    writing.abbreviation,
    dialect.regional,
    dialect.archaic_word,
    dialect.archaic_inflection,
    writing.same_skeleton,
    writing.same_older_form,
    dialect.weak_past,
    grammar.inflection,
    grammar.respelt_lemma,
    grammar.other_ending,
    writing.like_letters,
    writing.same_consonants,
    writing.given_up,
    meaning.composition,
    meaning.synonym,
    grammar.same_stem,
    meaning.affix,
    meaning.closed_composition,
    meaning.cohyponym,
)
UNRELATED = Verdict("other", "stands in the same slot")


def classify_pair(pair: WordPair, language: Language) -> Verdict:
    for test in TESTS:
        if verdict := test(pair, language):
            return verdict
    return UNRELATED
