"""Cut collated witnesses into what they share and where they branch."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ncm.collate.columns import Column, Grid, align_witnesses
from ncm.collate.witnesses import Compared, Witness, seat_sides
from ncm.lexicon.edit_types import BY_DEPTH, CLASS_OF_TYPE, Is, types_that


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
        """As a reader tells them apart, whatever their white space."""
        return Stretch(tuple(" ".join(text.split()) for text in self.texts)).readings()


@dataclass(frozen=True, slots=True)
class Collation:
    """A witness's texts in the stretches, end to end, are exactly its text."""

    witnesses: list[Witness]
    stretches: list[Stretch]
    lacking: list[str]
    """Versions without this passage. One that lacks the whole book is neither here nor among the witnesses."""


def collate(pairs: Sequence[Compared]) -> Collation:
    """The pairs are those of one place."""
    witnesses, seats = seat_sides(pairs)
    grid = align_witnesses(witnesses, seats, pairs)
    present = [number for number, witness in enumerate(witnesses) if witness.id]
    stretches = _tidy_spaces(_merge(_tie_phrases(grid, _column_stretches(grid, witnesses, present))))
    lacking = [witness.version for witness in witnesses if not witness.id]
    return Collation([witnesses[number] for number in present], stretches, lacking)


def _column_stretches(grid: Grid, witnesses: Sequence[Witness], present: Sequence[int]) -> Iterator[Stretch]:
    """Each token comes with the white space before it."""
    ends = [0] * len(witnesses)
    for column in grid.columns:
        texts = dict.fromkeys(present, "")
        for witness, token in column.items():
            start, ends[witness] = ends[witness], grid.splits[witness].ends[token]
            texts[witness] = witnesses[witness].text[start : ends[witness]]
        is_shared = len({text.lstrip() for text in texts.values()}) == 1
        yield Stretch(tuple(texts.values()), "" if is_shared else _column_type(grid, column, len(present)))
    yield Stretch(tuple(witnesses[witness].text[ends[witness] :] for witness in present))


def _column_type(grid: Grid, column: Column, count: int) -> str:
    types = {type_ for witness, token in column.items() for type_ in grid.types[witness][token]}
    if (
        len(column) == count
        and types.intersection(types_that(Is.ONE_SIDED))
        and types.issubset(types_that(Is.ONE_SIDED))
    ):
        return "rewrite"
    if len(column) == count:  # whatever one pair made of it, no witness lacks anything here
        types = types.difference(types_that(Is.ONE_SIDED), ["transposition"]) or types
    return _deepest(types) if types else "transposition"


def _deepest(types: set[str]) -> str:
    return next((type_ for type_ in (*BY_DEPTH, "lacuna") if type_ in types), "rewrite")


def _tie_phrases(grid: Grid, stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    """A phrase stays in one stretch, so that "did not delay" stands against "deferred not"."""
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
            joins = (
                bool(run)
                and run[-1].type == stretch.type
                and len(set(zip(sides, own, strict=True))) <= _most(sides, own)
            )
        else:
            joins = bool(run) and not run[-1].type and len(set(stretch.texts)) == 1
        if run and not joins:
            yield _joined(run)
            run = []
        sides = own if not run or len(set(own)) > len(set(sides)) else sides
        run.append(stretch)
    yield _joined(run)


def _most(sides: tuple[int, ...], other: tuple[int, ...]) -> int:
    return max(len(set(sides)), len(set(other)))


def _joined(run: Sequence[Stretch]) -> Stretch:
    if len(run) == 1:
        return run[0]
    texts, types = zip(*(stretch.texts for stretch in run), strict=True), {stretch.type for stretch in run} - {""}
    return Stretch(tuple(map("".join, texts)), _deepest(types) if types else "")


def _tidy_spaces(stretches: Iterable[Stretch]) -> list[Stretch]:
    """White space that all witnesses have is shared, and any other belongs to a variant."""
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
