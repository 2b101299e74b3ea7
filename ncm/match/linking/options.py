"""What the user can choose at each level of linking."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

from ncm.errors import NcmError
from ncm.options import make_tuples

SEGMENTS = ("verse", "sentence", "paragraph", "window")
FOLDS = ("case", "diacritics", "lemmas", "similar", "synonyms")
SCORES = ("bits", "resemblance", "containment", "overlap")
RANDOMIZERS = ("T1", "T2", "T3", "T4", "T5")
_LONGEST_NGRAM, _WIDEST_WINDOW = 10, 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Linking:
    """The defaults need no tuning. The other values are the choices of Büchler (2013)."""

    segment: str | None = None
    """verse, sentence, paragraph or window. By default passages as the files have them, or sentences of long ones."""

    window: int = 5
    """The words in a moving window."""

    fold: tuple[str, ...] = ("case", "diacritics", "lemmas")
    """The differences that preprocessing removes: any of case, diacritics, lemmas, similar and synonyms."""

    dictionary: str | PathLike[str] | None = None
    """A run, whose dictionary is applied first."""

    ngram: int = 1
    """The words in a feature."""

    density: float = 1.0
    """The share of each unit's features that is kept, the rarest first."""

    score: str = "bits"
    """The share of bits that each side saves the other, or resemblance, containment or overlap of their features."""

    threshold: float | None = None
    """The lowest score of a link; by default it is chosen from the scores."""

    all_links: bool = False
    """Keep every link that passes, as quotations need, and not just one for each unit."""

    feedback: bool = True
    """Mine the links, and link again with the rules, until that settles."""

    ngrams: str | PathLike[str] | None = None
    """The counts of a text's n-grams, in a file or folder. The passages that come from that text are found."""

    def __post_init__(self) -> None:
        make_tuples(self)
        _check_among("segment", [self.segment] if self.segment else [], SEGMENTS)
        _check_among("fold", self.fold, FOLDS)
        _check_among("score", [self.score], SCORES)
        usual = Linking() if self.ngrams else self
        if self.ngrams and (
            {"similar", "synonyms"} & {*self.fold}
            or (self.ngram, self.density, self.score) != (usual.ngram, usual.density, usual.score)
        ):
            raise NcmError("counts of n-grams take no ngram, density or score, and no fold by similar or synonyms")
        if not 1 <= self.ngram <= _LONGEST_NGRAM:
            raise NcmError(f"an n-gram has 1 to {_LONGEST_NGRAM} words, not {self.ngram}")
        if self.segment == "window" and not self.ngram <= self.window <= _WIDEST_WINDOW:
            raise NcmError(f"a window holds {self.ngram} to {_WIDEST_WINDOW} words, not {self.window}")
        if not 0 < self.density <= 1:
            raise NcmError(f"the feature density is above 0 and at most 1, not {self.density:g}")
        if self.threshold is None:
            return
        if self.score == "overlap" and not 1 <= self.threshold < float("inf"):
            raise NcmError(f"overlap counts features, so its threshold is 1 or more, not {self.threshold:g}")
        if self.score != "overlap" and not 0 < self.threshold <= 1:
            raise NcmError(f"the threshold for {self.score} is above 0 and at most 1, not {self.threshold:g}")


def _check_among(name: str, given: Sequence[str], known: Sequence[str]) -> None:
    if unknown := [value for value in given if value not in known]:
        raise NcmError(f"{unknown[0]!r} is no choice for {name}; there are {', '.join(known)}")
