"""What a condition on a step can speak of, and how each is put in words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ncm.conditions.lists import NONE
from ncm.conditions.steps import Steps
from ncm.conditions.symbols import Case, Sound, Symbols
from ncm.conditions.thresholds import CONDITIONS
from ncm.core.arrays import Floats, Ints, distinct, pack_all
from ncm.edits.operations import Op
from ncm.lexicon.word_classes import END
from ncm.text.characters import QUOTATION_MARKS
from ncm.text.sections import RANGE


class Places(NamedTuple):
    """Where some choices are made."""

    sections: Ints
    before: Ints  # forms of the source
    first: Ints
    after: Ints
    ops_before: Ints
    last_written: Ints
    last_marks: Ints

    def take(self, rows: Ints) -> "Places":
        return Places(*(field[rows] for field in self))


class Feature(NamedTuple):
    name: str
    field: str  # of Places
    attribute: str  # of Symbols, if the field is a form
    weight: int  # its share of these is the probability with which a condition names it
    wording: str
    exceptions: Mapping[str, str] = {}  # the wording of some values


_START, _CLOSE = "at the start of the passage", "at the end of the passage"
_OPS = {
    "copy": "where nothing has just changed",
    "substitute": "after a substitution",
    "insert": "after an insertion",
    "delete": "after a deletion",
    "move": "at the start of a moved block",
}
_QUOTED = {
    "": "where the target's passage has had no quotation mark",
    "closed": "where the target has closed its quotation marks",
}
_CASES = {"lower": "in lower case", "capital": "with a capital", "upper": "in capitals"}
# Letters and classes have few values, and so are cheap to name. Their low weights make up for that: where just one word
# is meant, a condition is to say "before of", and not "before a word that ends in f".
FEATURES = (
    Feature("opens a clause", "before", "is_word", 64, "after a {}", {"sign": "at the start of a clause"}),
    Feature("closes a clause", "after", "is_word", 64, "before a {}", {"sign": "at the end of a clause"}),
    Feature("word before", "before", "bases", 4096, "after {}", {"": _START}),
    Feature("word after", "after", "bases", 4096, "before {}", {"": _CLOSE}),
    Feature("class before", "before", "classes", 8, "after {}", {END: _START}),
    Feature("class after", "after", "classes", 8, "before {}", {END: _CLOSE}),
    Feature("next sound", "after", "sounds", 1, "before a {}"),
    Feature("next letter", "after", "first_letters", 1, "before a word that begins with {}"),
    Feature("ending before", "before", "last_letters", 1, "after a word that ends in {}"),
    Feature("ending after", "after", "last_letters", 1, "before a word that ends in {}"),
    Feature("case after", "after", "word_cases", 8, "", {case: f"before a word {own}" for case, own in _CASES.items()}),
    Feature("case", "first", "word_cases", 4, "", {case: f"where it is written {own}" for case, own in _CASES.items()}),
    Feature("step before", "ops_before", "", 1, "", _OPS),
    Feature(
        "written",
        "last_written",
        "base_classes",
        1,
        "after {} in the target",
        {END: "where it comes first in the target"},
    ),
    Feature("quotation", "last_marks", "", 16, "where the target's last quotation mark is {}", _QUOTED),
    Feature("section", "sections", "", 1024, "in {}"),
)
NUMBERS = {feature.name: number for number, feature in enumerate(FEATURES)}
SECTION = NUMBERS["section"]
LOOKS_AHEAD = np.array([feature.field == "after" for feature in FEATURES])
_VALUES: dict[str, Sequence[str]] = {
    "is_word": ("sign", "word"),
    "sounds": [sound.name.lower() for sound in Sound],
    "word_cases": [case.name.lower() for case in Case],
    "ops_before": [*(op.name.lower() for op in Op), "copy"],
    "last_marks": ["", *QUOTATION_MARKS, "closed"],
}
_FROM_SOURCE = ("bases", "first_letters", "last_letters")


def places_of(steps: Steps, forms: Ints, sections: Ints) -> Places:
    """Look around some steps. `sections` are those of their pairs. Before the first token stands a closing one."""
    around = forms[steps.starts - 1], forms[steps.starts], forms[steps.ends]
    return Places(sections[steps.pairs], *around, steps.ops_before, steps.last_written, steps.last_marks)


def values_at(places: Places, symbols: Symbols) -> Ints:
    """Give a row for each feature, with its value at each place."""
    values = np.empty((len(FEATURES), len(places.first)), np.int32)
    for feature, row in zip(FEATURES, values, strict=True):
        own = getattr(places, feature.field)
        if feature.attribute:
            np.take(getattr(symbols, feature.attribute), own, out=row, mode="wrap")
        else:
            row[:] = own
    return values


def naming_bits(groups: Ints, forms: Ints, sections: Ints, symbols: Symbols) -> Floats:
    """Price the feature and the value of a condition, for each group of pairs and each feature.

    Each group has so many `sections`, and its sources have some `forms`. A word or a letter is named among theirs.
    """
    sizes = np.empty((len(sections), len(FEATURES)))
    for feature, column in zip(FEATURES[:SECTION], sizes.T, strict=False):
        if feature.attribute in _FROM_SOURCE:
            values = getattr(symbols, feature.attribute)[forms]
            column[:] = np.bincount(distinct(pack_all(groups, values)[values != NONE]) >> 32, None, len(sections))
        else:
            column[:] = len(value_names(feature, symbols))
    sizes[:, SECTION] = sections * widths_of(sections)[:, SECTION]
    weights = np.array([feature.weight for feature in FEATURES])
    return np.asarray(np.log2(weights.sum() / weights * sizes.clip(1)))


def widths_of(sections: Ints) -> Ints:
    """Give the most values that a condition may span. Of two stretches that part a text, the shorter is named."""
    widths = np.ones((len(sections), len(FEATURES)), np.int64)
    widths[:, SECTION] = np.minimum(sections // 2, CONDITIONS.longest_stretch)
    return widths


def value_names(feature: Feature, symbols: Symbols) -> Sequence[str]:
    """Name the values of any feature but the section, in the order of their numbers."""
    own = {
        "bases": symbols.strings,
        **dict.fromkeys(("classes", "base_classes"), symbols.class_names),
        **dict.fromkeys(("first_letters", "last_letters"), symbols.letters),
    }
    return (own | _VALUES)[feature.attribute or feature.field]


def in_words(number: int, low: int, high: int, symbols: Symbols, sections: Sequence[str]) -> str:
    """State a condition on the feature of this `number`."""
    feature = FEATURES[number]
    if number == SECTION and (low < high or RANGE in sections[low]):
        return f"from {sections[low].split(RANGE)[0]} to {sections[high].split(RANGE)[-1]}"
    value = (sections if number == SECTION else value_names(feature, symbols))[low]
    value = symbols.shown[low] if feature.attribute == "bases" else value
    is_quoted = feature.attribute in _FROM_SOURCE or feature.field == "last_marks"
    return feature.exceptions.get(value) or feature.wording.format(quoted(value) if is_quoted else value)


def quoted(text: str) -> str:
    """Put words in quotation marks, and signs in others that are less like themselves."""
    return f"“{text}”" if any(map(str.isalnum, text)) else f"‹{text}›"
