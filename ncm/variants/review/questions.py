"""A question about a pair of the list, and the verdicts that its answers mean."""

import re
from dataclasses import dataclass

from ncm.core.display import brief
from ncm.errors import NcmError
from ncm.lexicon.edit_types import CLASS_OF_TYPE, Is, types_that
from ncm.variants.listing import ACCEPTED, RECLASSIFIED, REJECTED
from ncm.variants.review.verdicts import Verdict, Verdicts

BLANK = "____"
SKIP = "s"

_SAME_WORD = {
    "y": "yes, in another spelling",
    "o": "yes, in an older form",
    "r": "yes, in a regional form",
    "i": "yes, otherwise inflected",
    "n": "no, another word for it",
    "x": "no, nor does it stand for it",
}
_NONE = "n"


@dataclass(frozen=True, slots=True)
class Question:
    """Is `source` the same word as `target`? Or, if there are `readings`: which of those fill a gap for `source`?"""

    source: str
    target: str
    type: str
    count: int
    is_grammatical: bool
    source_place: str
    """The version and the passage."""

    target_place: str
    source_context: str
    target_context: str
    readings: tuple[str, ...] = ()
    """`target` and some of its rivals, in the order of the alphabet."""

    __repr__ = brief

    @property
    def text(self) -> str:
        if self.readings:
            return f"Which readings fill the gap, and stand for ‹{self.source}›? Give all that do."
        return f"Is ‹{self.source}› the same word as ‹{self.target}›?"

    @property
    def choices(self) -> dict[str, str]:
        """Each answer with what it means. Several readings are given as in "1 3", and "s" skips the question."""
        numbered = {str(number): reading for number, reading in enumerate(self.readings, 1)}
        return numbered | {_NONE: "none"} if self.readings else dict(_SAME_WORD)

    def verdicts(self, answer: str) -> Verdicts:
        """Tell what an answer says about some pairs."""
        keys = re.findall(r"[^\s,]" if self.readings else r"\S.*", answer.strip().lower())
        keys = [{"yes": "y", "no": "n"}.get(key, key) for key in keys]
        if keys == [SKIP]:
            return {}
        if not keys or not self.choices.keys() >= {*keys} or (len(keys) > 1 and _NONE in keys):
            raise NcmError(f"{answer!r} is no answer; give one of {', '.join(self.choices)}, or {SKIP} to skip")
        if not self.readings:
            return {(self.source, self.target): self._of_sameness(keys[0])}
        # A rival that does not fit here may fit at its own places.
        fitting = {(self.source, self.choices[key]): Verdict(ACCEPTED) for key in keys if key != _NONE}
        return {(self.source, self.target): Verdict(REJECTED)} | fitting

    def _of_sameness(self, key: str) -> Verdict:
        if key == "x":
            return Verdict(REJECTED)
        older, other = ("archaic-word", "other") if self.is_grammatical else ("archaic-inflection", "synonym")
        plainest = {"y": "letters", "o": older, "r": "regional", "i": "inflection", "n": other}[key]
        return Verdict(ACCEPTED) if key == _answer_for(self.type) else Verdict(RECLASSIFIED, plainest)


def _answer_for(type_: str) -> str:
    """Give the answer to "is it the same word?" that agrees with a type."""
    if type_ in types_that(Is.ACCIDENTAL):
        return "r" if type_ == "regional" else "o" if CLASS_OF_TYPE[type_] == "dialect" else "y"
    return "i" if type_ == "inflection" else "n"
