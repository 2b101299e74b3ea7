"""The classifier: an ordered list of small tests, each of which can say why it fired.

Tests of meaning and grammar look at a word's standard spelling, so that an old spelling hides no
relation, and the deeper change names the class: sonnes/son is an inflection.
"""

from ncm.lexicon.edit_types import Classification
from ncm.text.keys import is_ideographic
from ncm.variants.classes import dialect, grammar, meaning, writing
from ncm.variants.classes.pairs import WordPair
from ncm.variants.classes.thresholds import CLASSES

_OF_ONE_WORD = (
    writing.other_number,
    writing.hyphen,
    writing.diacritics,
    writing.number,
    writing.abbreviation,
    writing.elision,
    dialect.regional,
    dialect.archaic_word,
    dialect.archaic_inflection,
    writing.same_skeleton,
    writing.same_older_form,
    dialect.weak_past,
    grammar.inflection,
    grammar.respelt_lemma,
    grammar.other_ending,
    grammar.added_ending,
    writing.like_letters,
    writing.same_consonants,
    writing.given_up,
    grammar.same_stem,
)
_OF_PARTS_AND_SENSES = (
    meaning.composition,
    meaning.synonym,
    meaning.affix,
    meaning.closed_composition,
    meaning.cohyponym,
)
_ALL = _OF_ONE_WORD + _OF_PARTS_AND_SENSES
UNRELATED = Classification("other", "stands in the same slot")


def classify_pair(pair: WordPair) -> Classification:
    """Classify two words by the first test that fires."""
    for test in _ALL if _may_be_one_word(pair) else _OF_PARTS_AND_SENSES:
        if found := test(pair):
            return found
    return UNRELATED


def _may_be_one_word(pair: WordPair) -> bool:
    """May the two be forms of one word? Most pairs cannot, and are spared most tests."""
    source, target = pair.source, pair.target
    if is_ideographic(source.key) or is_ideographic(target.key):  # a sign more or less is a morpheme, and no letter
        return source.is_listed or target.is_listed or source.letters == target.letters
    if pair.similarity >= CLASSES.unlike or pair.old_spelling or source.is_listed or target.is_listed:
        return True
    start = CLASSES.same_start if source.key[-1].isalnum() and target.key[-1].isalnum() else 1  # it may be cut short
    begin_alike = source.skeleton[:start] == target.skeleton[:start]
    return begin_alike or not source.lemmas.isdisjoint(target.lemmas)
