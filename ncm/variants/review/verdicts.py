"""The user's verdicts: those that a run keeps, and those that a marked sheet adds."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ncm.errors import NcmError, file_error
from ncm.lexicon.edit_types import CLASS_OF_TYPE, Is, types_that
from ncm.text.keys import plain_typography
from ncm.variants.listing import ACCEPTED, BY_REVIEW, RECLASSIFIED, REFITTED, REVIEW_COLUMNS, apply_review, tuples_of
from ncm.variants.review.sheet import WITHDRAWN, SheetRow

_PLAINEST_TYPES = {CLASS_OF_TYPE[name]: name for name in types_that(Is.PLAINEST)}

PairKey = tuple[str, str]


class Verdict(NamedTuple):
    verdict: str = ""
    type: str = ""  # of a pair that is reclassified
    note: str = ""


class Listed(NamedTuple):
    """How a pair stands in the list, and how it stood before any review."""

    type: str
    reason: str
    mined_type: str
    mined_reason: str


Verdicts = Mapping[PairKey, Verdict]


def verdict_table(verdicts: Verdicts) -> pd.DataFrame:
    return pd.DataFrame([(*pair, *verdict) for pair, verdict in verdicts.items()], columns=REVIEW_COLUMNS, dtype="str")


def listed_pairs(mined: pd.DataFrame, refitted: pd.DataFrame, verdicts: Verdicts) -> dict[PairKey, Listed]:
    """Tell how each pair stands under some verdicts, from the candidates as they were `mined`, and as they are now."""
    reviewed = apply_review(refitted, verdict_table(verdicts))
    columns = (table[name].tolist() for table in (reviewed, mined) for name in ("type", "reason"))
    return dict(zip(tuples_of(mined, "source", "target"), map(Listed, *columns), strict=True))


def marked_verdicts(path: Path, rows: Iterable[SheetRow], listed: Mapping[PairKey, Listed]) -> Verdicts:
    """Work out what the rows of a sheet say, or name all their mistakes. Two rows of one pair must not disagree."""
    verdicts: dict[PairKey, Verdict] = {}
    lines: dict[PairKey, int] = {}
    mistakes: list[NcmError] = []
    try:
        for row in rows:
            causes, pair = row.mistakes, _pair(row, listed)
            try:
                if not causes and any(verdict := Verdict(*_judge(row, listed.get(pair)), row.note)):
                    earlier = verdicts.get(pair, Verdict())
                    verdicts[pair], lines[pair] = _agreed(pair, earlier, lines.get(pair), verdict), row.line
            except NcmError as error:
                causes = (str(error),)
            mistakes += (file_error(path, cause, row.line) for cause in causes)
    except NcmError as error:  # the rest cannot be read
        mistakes.append(error)
    if len(mistakes) > 1:
        raise NcmError("\n".join([f"{len(mistakes):,} mistakes, so no verdict was taken:", *map(str, mistakes)]))
    if mistakes:
        raise mistakes[0]
    return verdicts


def _agreed(pair: PairKey, earlier: Verdict, line: int | None, later: Verdict) -> Verdict:
    """Join what two rows of one sheet say about a pair. The earlier one, if there is any, stands in `line`."""
    if _combined(earlier, later)._replace(note="") != _combined(later, earlier)._replace(note=""):
        raise NcmError(f"{pair[0]}/{pair[1]} has another verdict in line {line}")
    return _combined(earlier, later)._replace(note="; ".join(dict.fromkeys(filter(None, (earlier.note, later.note)))))


def merged(earlier: Verdicts, later: Verdicts) -> Verdicts:
    """Add later verdicts to earlier ones, and drop those that are withdrawn."""
    both = {**earlier, **{pair: _combined(earlier.get(pair, Verdict()), new) for pair, new in later.items()}}
    return {pair: verdict for pair, verdict in both.items() if verdict.verdict != WITHDRAWN}


def _combined(earlier: Verdict, later: Verdict) -> Verdict:
    """Let a later verdict replace an earlier one. An empty cell replaces nothing, and accepting keeps a new type."""
    adds_nothing = not later.verdict or (later.verdict, earlier.verdict) == (ACCEPTED, RECLASSIFIED)
    return (earlier if adds_nothing else later)._replace(note=later.note or earlier.note)


def _pair(row: SheetRow, listed: Mapping[PairKey, Listed]) -> PairKey:
    if (row.source, row.target) in listed:
        return row.source, row.target
    source, target = (" ".join(plain_typography(text).split()) for text in (row.source, row.target))
    return (source, target) if source.lower() == target.lower() else (source.lower(), target.lower())


def _judge(row: SheetRow, listed: Listed | None) -> tuple[str, str]:
    """Work out a row's verdict and new type. A changed class or type needs no verdict beside it."""
    if row.verdict not in ("", ACCEPTED, RECLASSIFIED):
        return row.verdict, ""
    exported = _exported_type(row, listed)
    is_mixed = bool(row.type and row.class_) and CLASS_OF_TYPE[row.type] != row.class_  # as no export is
    if not (exported or is_mixed or row.verdict == RECLASSIFIED):
        return row.verdict, ""
    exported = exported or (listed.type if listed else "")
    new_type = row.type if row.type != exported else ""
    new_class = row.class_ if row.class_ != CLASS_OF_TYPE.get(exported) else ""
    if new_type and new_class and CLASS_OF_TYPE[new_type] != new_class:
        raise NcmError(f"the type {new_type} belongs to {CLASS_OF_TYPE[new_type]}, not to {new_class}")
    if new_type or new_class:
        return RECLASSIFIED, new_type or _PLAINEST_TYPES[new_class]
    if row.verdict == RECLASSIFIED and not (row.type or row.class_):
        raise NcmError("reclassified as what? Give a class or a type")
    if row.verdict and listed and listed.reason != BY_REVIEW and REFITTED in row.reason + listed.reason:
        return RECLASSIFIED, exported  # the type that was accepted must outlast the refit
    return row.verdict, exported if row.verdict == RECLASSIFIED else ""


def _exported_type(row: SheetRow, listed: Listed | None) -> str | None:
    """Tell by its reason which type a row had when it was exported; None if it comes from an earlier mining."""
    if (refitted := row.reason.partition(REFITTED)[2]) in CLASS_OF_TYPE:
        return refitted
    if not listed:
        return None
    if not row.reason:
        is_as_mined = row.type == listed.mined_type or (
            not row.type and row.class_ == CLASS_OF_TYPE[listed.mined_type] != CLASS_OF_TYPE[listed.type]
        )
        return (
            listed.mined_type if is_as_mined and (row.verdict == ACCEPTED or REFITTED in listed.reason) else listed.type
        )
    return {listed.mined_reason: listed.mined_type, listed.reason: listed.type}.get(row.reason)
