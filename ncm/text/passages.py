"""The records that every reader yields and every later stage takes."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ncm.core.display import brief

LACUNA = "[…]"
"""What a reader puts where its file says that text is lost or unknown."""

# The source and target "versions" of the rule book that small comparisons share.
SHARED_NAMES = ("other sources", "other targets")


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of text as written, with the id that a reader finds it by."""

    id: str
    text: str

    __repr__ = brief


class Continuation(Passage):
    """A piece that was cut from a passage, and is not its first."""

    __slots__ = ()


class Period(NamedTuple):
    """The first and the last day on which something may have been written, as numbers such as 16110502."""

    earliest: int
    latest: int


@dataclass(frozen=True, slots=True)
class Version:
    """One text, as a reader gives it: its passages in their order, and what its file says about it."""

    name: str
    passages: tuple[Passage, ...]
    has_ids: bool = True
    """False for running text, whose ids only say where in the file a passage stands."""

    is_witness: bool = False
    """One of a collation's witnesses, which come in no order. Where it has no passage, it is unknown."""

    date: Period | None = None

    has_lacunae: bool = False
    """Whether its reader has put LACUNA into it."""

    left_out: tuple[tuple[str, int], ...] = ()
    """What its file holds beside the text, such as notes, each with its number of words."""

    remarks: tuple[str, ...] = ()
    """What else its reader has to report, such as an id that stands twice."""

    __repr__ = brief


class Work(NamedTuple):
    """What is known of the version that a linked passage is from."""

    name: str
    date: Period | None = None


class LinkedTexts(NamedTuple):
    """Two passages that somebody else has linked. The source need not be the earlier one."""

    source_work: Work
    target_work: Work
    source: Passage
    target: Passage
    has_direction: bool = False
    """Whether the file means to say that the source is the source."""


Side = tuple[Passage, ...]
"""One side of a pair: no passage, one, or several that stand for one on the other side."""


class Status(StrEnum):
    """What is known about how the sides of a pair belong together."""

    PAIRED = "paired"
    MISMATCHED = "mismatched"  # the sides do not say the same
    MISSING = "missing"  # one version lacks this passage
    GAP = "gap"  # one version lacks the whole part that it stands in


class Pairing(StrEnum):
    """How the sides of a pair were found."""

    GIVEN = "given"  # by id, or by the user
    RENUMBERED = "renumbered"  # by content, where ids did not match
    IN_ORDER = "in order"  # by content, in running text
    MOVED = "moved"  # by content, out of order
    REUSED = "reused"  # shared by documents that otherwise differ


@dataclass(frozen=True, slots=True)
class Pair:
    """Two sides to be compared.

    Pairs of different versions at one spot in the work share their `place`. A negative one is provisional: it says only
    that the ids are the same.
    """

    source_version: str
    target_version: str
    source: Side
    target: Side
    place: int
    status: Status = Status.PAIRED
    pairing: Pairing = Pairing.GIVEN


def side_text(side: Side) -> str:
    return side[0].text if len(side) == 1 else " ".join(passage.text for passage in side)


def side_id(side: Side) -> str:
    return side[0].id if len(side) == 1 else "+".join(passage.id for passage in side)
