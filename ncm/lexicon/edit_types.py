"""The four classes, their types, and the classifications that follow from a rule's shape alone."""

from dataclasses import dataclass

CLASS_TYPES = {
    "spelling": ("letters", "diacritics", "abbreviation"),
    "dialect": ("regional", "archaic-inflection", "archaic-word"),
    "paradigmatic": (
        "inflection", "synonym", "archaic-synonym", "cohyponym", "composition", "prefix", "suffix", "phrase", "other",
    ),
    "editorial": (
        "case", "hyphen", "word-division", "punctuation", "number", "addition", "omission", "one-sided",
        "transposition", "rewrite",
    ),
}  # fmt: skip
CLASS_OF_TYPE = {type_: class_ for class_, types in CLASS_TYPES.items() for type_ in types}


@dataclass(frozen=True, slots=True)
class Classification:
    type: str
    reason: str

    @property
    def class_(self) -> str:
        return CLASS_OF_TYPE[self.type]
