"""Cut collated witnesses into what they share and where they branch."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ncm.collate.columns import Column, Grid, align_witnesses
from ncm.collate.witnesses import Compared, Witness, seat_sides
from ncm.lexicon.edit_types import BY_DEPTH, CLASS_OF_TYPE, Is, types_that

MAX_BRANCHED = 12
"""The most witnesses that are shown as branches. Of more, the majority's text is shown, with the others' readings."""

UNCHOSEN = "unchosen"
"""The type of the edits that a selection leaves out, and of the stretches that have no others."""


class Reading(NamedTuple):
    text: str
    witnesses: list[int]


class Stretch(NamedTuple):
    """A stretch of every witness. It has a type where they differ."""

    texts: tuple[str, ...]
    type: str = ""

    @property
    def class_(self) -> str:
        return CLASS_OF_TYPE.get(self.type, "")

    def readings(self) -> list[Reading]:
        found: dict[str, list[int]] = {}
        for witness, text in enumerate(self.texts):
            found.setdefault(text, []).append(witness)
        return [Reading(*reading) for reading in found.items()]

    def visible_readings(self) -> list[Reading]:
        """Group the witnesses as a reader tells their texts apart, whatever the white space."""
        return Stretch(tuple(" ".join(text.split()) for text in self.texts)).readings()


class Collation(NamedTuple):
    """The versions of one place. A witness's texts in the stretches, end to end, are exactly its text.

    Texts that Unicode holds to be the same, as é in one code point and in two, count as shared.
    """

    witnesses: list[Witness]
    stretches: list[Stretch]
    lacking: list[str]  # versions without this passage; one that lacks the whole book is in neither list

    def lost(self, signs: Sequence[str]) -> list[set[int]]:
        """Find, for each stretch, the witnesses that have a sign for lost text there, or nothing beside such a sign."""
        found: list[set[int]] = [set() for _ in self.stretches]
        for witness in (at for at, own in enumerate(self.witnesses) if any(sign in own.text for sign in signs)):
            texts = [stretch.texts[witness].strip() for stretch in self.stretches]
            for is_blank, group in groupby(enumerate(texts), lambda own: own[1] in ("", *signs)):
                run = dict(group)
                for at in run if is_blank and any(run.values()) else ():
                    found[at].add(witness)
        return found


def collate(pairs: Sequence[Compared]) -> Collation:
    """Lay the versions in the pairs of one place over each other."""
    witnesses, seats = seat_sides(pairs)
    grid = align_witnesses(witnesses, seats, pairs)
    present = [number for number, witness in enumerate(witnesses) if witness.id]
    stretches = _tidy_spaces(_merge(_tie_phrases(grid, _column_stretches(grid, witnesses, present))))
    lacking = [witness.version for witness in witnesses if not witness.id]
    return Collation([witnesses[number] for number in present], stretches, lacking)


def _column_stretches(grid: Grid, witnesses: Sequence[Witness], present: Sequence[int]) -> Iterator[Stretch]:
    """Make a stretch of each column, and one of what follows the last. A token has the white space before it."""
    ends = [0] * len(witnesses)
    for column in grid.columns:
        texts = dict.fromkeys(present, "")
        for witness, token in column.items():
            start, ends[witness] = ends[witness], grid.splits[witness].ends[token]
            texts[witness] = witnesses[witness].text[start : ends[witness]]
        is_shared = len({unicodedata.normalize("NFC", text.lstrip()) for text in texts.values()}) == 1
        yield Stretch(tuple(texts.values()), "" if is_shared else _column_type(grid, column, len(present)))
    yield Stretch(tuple(witnesses[witness].text[ends[witness] :] for witness in present))


def _column_type(grid: Grid, column: Column, count: int) -> str:
    """Name the deepest type of the edits that touch a column, where `count` witnesses are present."""
    types = {type_ for witness, token in column.items() for type_ in grid.types[witness][token]}
    if types == {UNCHOSEN}:
        return UNCHOSEN
    types.discard(UNCHOSEN)
    if types and len(column) == count:  # whatever one pair made of it, no witness lacks anything here
        two_sided = types.difference(types_that(Is.ONE_SIDED))
        if not two_sided:
            return "rewrite"
        types = two_sided - {"transposition"} or types
    return _deepest(types) if types else "transposition"


def _deepest(types: set[str]) -> str:
    return next((type_ for type_ in (*BY_DEPTH, "lacuna", UNCHOSEN) if type_ in types), "rewrite")


def _tie_phrases(grid: Grid, stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    """Join the stretches of a phrase, so that "did not delay" stands against "deferred not"."""
    run: list[Stretch] = []
    for column, stretch in zip([*grid.columns, {}], stretches, strict=True):
        if run and grid.tied.isdisjoint(column.items()):
            yield _joined(run)
            run = []
        run.append(stretch)
    yield _joined(run)


def _merge(stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    """Join neighbours that all share, and those of one type on which the witnesses take the same sides."""
    run: list[Stretch] = []
    sides: tuple[int, ...] = ()
    for stretch in stretches:
        bare = [text.lstrip() for text in stretch.texts]
        own = tuple(map(bare.index, bare))
        if stretch.type:
            agrees = len(set(zip(sides, own, strict=False))) <= max(len(set(sides)), len(set(own)))
        else:
            agrees = len(set(stretch.texts)) == 1
        if run and not (agrees and run[-1].type == stretch.type):
            yield _joined(run)
            run = []
        sides = own if not run or len(set(own)) > len(set(sides)) else sides
        run.append(stretch)
    yield _joined(run)


def _joined(run: Sequence[Stretch]) -> Stretch:
    if len(run) == 1:
        return run[0]
    texts, types = zip(*(stretch.texts for stretch in run), strict=True), {stretch.type for stretch in run} - {""}
    return Stretch(tuple(map("".join, texts)), _deepest(types) if types else "")


def _tidy_spaces(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Share out the white space: what all witnesses have is shared, and any other belongs to a variant."""
    tidy: list[Stretch] = []

    def add(texts: Sequence[str], type_: str) -> None:
        if tidy and not type_ and not tidy[-1].type:
            tidy[-1] = _joined([tidy[-1], Stretch(tuple(texts))])
        elif any(texts):
            tidy.append(Stretch(tuple(texts), type_))

    for texts, type_ in stretches:
        bare = [text.lstrip() for text in texts]
        spaces = [text[: len(text) - len(rest)] for text, rest in zip(texts, bare, strict=True)]
        if type_ and len(set(bare)) > 1:
            common = spaces[0] if len(set(spaces)) == 1 else ""
            add([common] * len(texts), "")
            add([text[len(common) :] for text in texts], type_)
        elif len(set(spaces)) <= 1:
            add(texts, "")
        else:
            if tidy and tidy[-1].type:
                tidy[-1] = _joined([tidy[-1], Stretch(tuple(spaces))])
            else:
                add(spaces, "punctuation")
            add(bare, "")
    return tidy
