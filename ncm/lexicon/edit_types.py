"""The types of edit: the class of each, and what it means for every stage. docs/classes.md has examples."""

from enum import Flag, auto
from functools import cache
from itertools import groupby
from typing import NamedTuple


class Is(Flag):
    """What may hold for a type."""

    ACCIDENTAL = auto()  # it leaves the wording alone, in Greg's sense
    LOSSLESS = auto()  # a dictionary applies it by default
    RESPELLING = auto()  # one word in other letters, from which changes of letters can be learned
    CLUSTERED = auto()  # its sides belong to one cluster of spellings
    OTHER_FORM = auto()  # its sides are forms of one lemma
    ARCHAIC = auto()  # one side has gone out of use
    SYNONYM = auto()  # the sides are known to mean the same
    LOOSE = auto()  # the sides are two words, which may or may not mean the same
    AFFIXED = auto()  # one side is a part of the other
    ALIKE = auto()  # the sides look alike: what Büchler's coverage calls a variant
    ONE_SIDED = auto()  # one side is empty
    PLAINEST = auto()  # the type that a pair takes when a review gives it this class alone


class EditType(NamedTuple):
    class_: str
    depth: int  # where several changes meet, the deepest names the class; of equals, the first here
    means: Is


_SPELT = Is.ACCIDENTAL | Is.LOSSLESS | Is.ALIKE
EDIT_TYPES = {
    "letters": EditType("spelling", 1, _SPELT | Is.RESPELLING | Is.CLUSTERED | Is.PLAINEST),
    "diacritics": EditType("spelling", 1, _SPELT | Is.RESPELLING | Is.CLUSTERED),
    "abbreviation": EditType("spelling", 1, _SPELT),
    "regional": EditType("dialect", 2, _SPELT | Is.RESPELLING | Is.CLUSTERED | Is.PLAINEST),
    "archaic-inflection": EditType("dialect", 2, Is.ACCIDENTAL | Is.ARCHAIC | Is.OTHER_FORM),
    "archaic-word": EditType("dialect", 2, Is.ACCIDENTAL | Is.ARCHAIC),
    "inflection": EditType("paradigmatic", 4, Is.OTHER_FORM),
    "derivation": EditType("paradigmatic", 4, Is.ALIKE),
    "synonym": EditType("paradigmatic", 4, Is.SYNONYM),
    "archaic-synonym": EditType("paradigmatic", 4, Is.SYNONYM | Is.ARCHAIC),
    "cohyponym": EditType("paradigmatic", 4, Is.LOOSE),
    "composition": EditType("paradigmatic", 4, Is.LOOSE | Is.ALIKE),
    "prefix": EditType("paradigmatic", 4, Is.AFFIXED | Is.ALIKE),
    "suffix": EditType("paradigmatic", 4, Is.AFFIXED | Is.ALIKE),
    "phrase": EditType("paradigmatic", 4, Is(0)),
    "other": EditType("paradigmatic", 4, Is.LOOSE | Is.PLAINEST),
    "case": EditType("editorial", 0, Is.ACCIDENTAL),
    "hyphen": EditType("editorial", 0, _SPELT | Is.CLUSTERED),
    "word-division": EditType("editorial", 0, Is.ACCIDENTAL | Is.LOSSLESS),
    "punctuation": EditType("editorial", 0, Is.ACCIDENTAL),
    "number": EditType("editorial", 0, Is.ACCIDENTAL),
    "addition": EditType("editorial", 3, Is.ONE_SIDED),
    "omission": EditType("editorial", 3, Is.ONE_SIDED),
    "one-sided": EditType("editorial", 3, Is.ONE_SIDED),
    "transposition": EditType("editorial", 3, Is(0)),
    "rewrite": EditType("editorial", 5, Is.PLAINEST),
}
CLASS_OF_TYPE = {name: edit_type.class_ for name, edit_type in EDIT_TYPES.items()}
CLASS_TYPES = {class_: (*names,) for class_, names in groupby(CLASS_OF_TYPE, CLASS_OF_TYPE.__getitem__)}
BY_DEPTH = sorted(EDIT_TYPES, key=lambda name: -EDIT_TYPES[name].depth)


@cache
def types_that(are: Is, but_not: Is | None = None) -> tuple[str, ...]:
    """Name the types for which anything in `are` holds, and nothing in `but_not`."""
    found = (name for name, edit_type in EDIT_TYPES.items() if edit_type.means & are)
    return tuple(name for name in found if not (but_not and EDIT_TYPES[name].means & but_not))


class Classification(NamedTuple):
    type: str
    reason: str

    @property
    def class_(self) -> str:
        return CLASS_OF_TYPE[self.type]
