"""Give the blocks of a TEI text the ids that a scholar would cite: act, scene and line; a poem's number and line."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from ncm.readers.thresholds import READERS
from ncm.readers.versions.document import with_following_ids
from ncm.readers.versions.tei_text import BLOCKS, DIVISIONS
from ncm.readers.versions.xml import XML_ID, Element, line_of

_COUNTED = {"l", "p", "ab", "u", "item", "cell"}
_STANZAS = {"", "stanza", "linegroup", "verse", "couplet", "tercet", "quatrain", "sestet", "octave", "refrain"}
_WHOLES = {"TEI": ("teiCorpus", "TEI", "group"), "text": ("teiCorpus", "group")}  # of which these can be a part
_LAST_NUMBER = re.compile(r"(.*?)(\d{1,9})")

_Numbers = tuple[str, ...]  # the path to a block: the numbers of the divisions around it


class _Depth(IntEnum):
    """Which divisions are counted, if the file does not number them."""

    NONE = 0
    POEMS = 1  # and acts, scenes, chapters
    STANZAS = 2


class Citations(NamedTuple):
    ids: list[str]  # may repeat
    are_standard: bool  # another edition will have the same, so that the two can be joined by them


def cite(blocks: Sequence[Element]) -> Citations:
    """Give each block its number after those of its divisions. What the file does not number is counted.

    What is not counted, such as a stage direction, follows its line: 1.2.34.1.
    """
    is_verse = 2 * sum(block.tag in ("l", "ab") for block in blocks) > sum(block.tag != "stage" for block in blocks)
    is_first = _first_times(blocks)
    given = [_given_number(block) * first for block, first in zip(blocks, is_first, strict=True)]
    if sum(map(bool, given)) * 2 < len(given):  # where few are numbered, n="first" is no number
        given = [number if number[-1:].isdecimal() else "" for number in given]
    counts = [
        bool(number) or (first and _counts(block, is_verse))
        for block, number, first in zip(blocks, given, is_first, strict=True)
    ]
    for depth in _Depth if any(given) else [_Depth.POEMS]:
        paths = _paths(blocks, depth)
        numbered = [(path, number) for path, number in zip(paths, given, strict=True) if number]
        are_distinct = len(set(numbered)) >= (1 - READERS.max_repeated_numbers) * len(numbered) - 1
        if are_distinct and len({*paths}) >= _restarts(given):
            break
    numbers, sure = _numbers(paths, given, counts)
    # Verses and lines are numbered alike in every edition, but paragraphs are not.
    is_alike = 2 * sum(block.tag != "p" for at, block in enumerate(blocks) if at in sure) > sum(counts)
    are_standard = is_alike and (depth == _Depth.NONE or paths == _paths(blocks, _Depth.NONE))
    has_anchors = 2 * sum(XML_ID in block.attrib for block in blocks) > len(blocks)
    if not (are_standard or is_verse) and (has_anchors or not (any(given) or any(paths))):
        return Citations([block.get(XML_ID) or f"L{line_of(block)}" for block in blocks], False)
    if all(paths) and not any(given) and set(numbers) == {"1"}:
        return Citations([".".join(path) for path in paths], False)
    return Citations([".".join(_extended(*pair)) for pair in zip(paths, numbers, strict=True)], are_standard)


def _first_times(blocks: Sequence[Element]) -> list[bool]:
    """Tell where each block stands first. It comes again where it goes on after one inside it."""
    firsts = {block: at for at, block in reversed([*enumerate(blocks)])}
    return [firsts[block] == at for at, block in enumerate(blocks)]


def _given_number(block: Element) -> str:
    """Find the number that the file gives a block. A speech in prose may have it on its first line."""
    if block.tag in ("stage", "sp", "body", "head"):
        return ""
    opens_with_line = len(block) and block[0].tag in ("lb", "milestone") and not (block.text or "").strip()
    line = block[0].get("n", "") if opens_with_line else ""
    return _number_of(block) or line * ("." in line)


def _number_of(element: Element) -> str:
    number = element.get("n", "").strip()
    return "" if number.startswith("urn:") else number


def _counts(block: Element, is_verse: bool) -> bool:
    """Is this block counted? Verse that a paragraph quotes is not, nor the rest of a line that two speakers share."""
    is_inside = not is_verse and next(block.iterancestors(*BLOCKS), None) is not None
    return block.tag in _COUNTED and not is_inside and block.get("part") not in ("M", "F")


def _restarts(given: Sequence[str]) -> int:
    """Count the divisions that the numbers show, by beginning at 1."""
    return sum(number == "1" for number, _ in groupby(filter(None, given)))


def _paths(blocks: Sequence[Element], depth: _Depth) -> list[_Numbers]:
    """List for each block the numbers of the divisions around it."""
    known: dict[Element, _Numbers] = {}
    ordinals: dict[Element, str] = {}

    def path_in(element: Element | None) -> _Numbers:
        if element is None:
            return ()
        if element not in known:
            is_division = _is_division(element, _Depth.STANZAS)
            number = element.tag if element.tag in ("front", "back") else _number_of(element) * is_division
            if not number and _is_division(element, depth) and (parent := element.getparent()) is not None:
                if element not in ordinals:
                    ordinals.update(_ordinals([child for child in parent if _is_division(child, depth)]))
                number = ordinals[element]
            known[element] = _extended(path_in(element.getparent()), number)
        return known[element]

    return [path_in(block.getparent() if _number_of(block) or block.tag in BLOCKS else block) for block in blocks]


def _is_division(element: Element, depth: _Depth) -> bool:
    if element.tag == "lg":
        is_poem = element.get("type", "") not in _STANZAS or element.find("head") is not None
        is_quoted = next(element.iterancestors("sp", "lg", *BLOCKS), None) is not None
        return depth >= (_Depth.POEMS if is_poem and not is_quoted else _Depth.STANZAS)
    parent = element.getparent()
    is_part = parent is not None and parent.tag in _WHOLES.get(element.tag, ())
    return depth >= _Depth.POEMS and (element.tag in DIVISIONS or is_part) and element.get("type") != "edition"


def _ordinals(siblings: Sequence[Element]) -> dict[Element, str]:
    """Count the divisions of the usual type, and name the others by theirs: prologue, 1, 2. A sole one needs none."""
    totals = Counter(sibling.get("type", "") for sibling in siblings)
    usual = totals.most_common(1)[0][0] if "act" not in totals else "act"
    seen: Counter[str] = Counter()
    ordinals = {}
    for sibling in siblings:
        seen[kind := sibling.get("type", "")] += 1
        name = "" if kind == usual else kind or "part"
        is_sole = totals[kind] == 1 and (name or (len(siblings) == 1 and kind not in ("act", "scene")))
        ordinals[sibling] = name if is_sole else f"{name}{seen[kind]}"
    return ordinals


def _extended(path: _Numbers, number: str) -> _Numbers:
    """Add a number to a path. One that repeats those before it, such as 1.2.34 or B1K2V3, stands in their place."""
    if not number:
        return path
    if number.startswith(".".join(path) + "."):
        return (number,)
    repeats = path and len(path[-1]) > 1 and not path[-1].isdecimal() and number.startswith(path[-1])
    return (*path[:-1], number) if repeats else (*path, number)


def _numbers(paths: Sequence[_Numbers], given: Sequence[str], counts: Sequence[bool]) -> tuple[list[str], set[int]]:
    """Number the blocks in their divisions. Also tell which numbers are given, or follow from those on both sides."""
    divisions: dict[_Numbers, list[int]] = defaultdict(list)
    for at, path in enumerate(paths):
        divisions[path].append(at)
    numbers, sure = [*given], {at for at, number in enumerate(given) if number}
    for members in divisions.values():
        runs = [[*run] for _, run in groupby((at for at in members if counts[at]), lambda at: not given[at])]
        for place, run in enumerate(runs):
            if not given[run[0]]:
                before = given[runs[place - 1][-1]] if place else ""
                after = given[runs[place + 1][0]] if place + 1 < len(runs) else ""
                for at, number in zip(run, _between(before, after, len(run)), strict=False):
                    numbers[at] = number
                    if after:
                        sure.add(at)
        for at, number in zip(members, with_following_ids([numbers[at] for at in members]), strict=True):
            numbers[at] = number
    return numbers, sure


def _between(before: str, after: str, count: int) -> list[str]:
    """Give so many numbers that fit between two, of which either may be empty; or none, if there is no room."""
    low, high = (_LAST_NUMBER.fullmatch(number) for number in (before or "0", after))
    if not low or (after and not high):
        return []
    stem, start = (high[1], int(high[2]) - count) if high and not before else (low[1], int(low[2]) + 1)
    fits = start > 0 and (not high or start + count <= int(high[2]))
    return [f"{stem}{start + step}" for step in range(count)] if fits else []
