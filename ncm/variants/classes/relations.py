"""The classifier: an ordered list of small tests, each of which can say why it fired.

Tests of meaning and grammar look at a word's standard spelling, so that an old spelling hides no
relation, and the deeper change names the class: sonnes/son is an inflection.
"""

from ncm.lexicon.edit_types import Classification
from ncm.variants.classes import dialect, grammar, meaning, writing
from ncm.variants.classes.pairs import WordPair
from ncm.variants.classes.thresholds import CLASSES

_OF_ONE_WORD = (
    writing.other_number,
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
    if pair.similarity >= CLASSES.unlike or pair.old_spelling or source.is_listed or target.is_listed:
        return True
    begin_alike = source.skeleton[: CLASSES.same_start] == target.skeleton[: CLASSES.same_start]
    return begin_alike or not source.lemmas.isdisjoint(target.lemmas)
