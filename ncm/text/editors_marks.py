"""What editors and printers put inside a word: brackets, and a break at the end of a line.

These marks stay in the text as written, and leave the key.
"""

from collections.abc import Iterator
from itertools import pairwise

import regex

from ncm.resources import language_tables
from ncm.text.characters import BRACKET, BREAKING_HYPHENS, CLOSING_BRACKET, HYPHENS, OPENING_BRACKET, SPACED, UNSPACED

_AFTER_SUSPENSION = "|".join(" ".join(language_tables()["after_suspended_hyphen"].values()).split())
_LETTER = rf"[{SPACED}\p{{M}}]"
_BREAK = (
    rf"(?<={_LETTER}{CLOSING_BRACKET}{{0,3}})[{BREAKING_HYPHENS}]{CLOSING_BRACKET}{{0,3}}[ \t]*\r?\n[ \t]*"
    rf"(?={OPENING_BRACKET}{{0,3}}{SPACED})(?!(?:{_AFTER_SUSPENSION}) \w)"
)
_REACH = 80  # characters on each side of a break, its indentation among them
BROKEN = regex.compile(_BREAK, regex.V1)
_LINE_END = regex.compile(rf"({_BREAK})|((?<={UNSPACED}\p{{M}}*|\d[{HYPHENS}])\n\s*(?=\w))|\n\s*", regex.V1)
_TRIGGER = regex.compile(rf"[{BRACKET}\n]", regex.V1)
_MARKED_RUN = regex.compile(rf"(?<!{_LETTER}){_LETTER}*+(?:(?:{BRACKET}|{_BREAK})++{_LETTER}*+)++", regex.V1)
_MARK = regex.compile(f"({OPENING_BRACKET})|({CLOSING_BRACKET})|[|]|{_BREAK}", regex.V1)
_LETTERS = regex.compile(rf"{SPACED}(?:.*{SPACED})?", regex.V1 | regex.DOTALL)


def editors_marks(text: str) -> list[tuple[int, int]]:
    """Find the spans of the marks that belong to words, in their order."""
    runs = _MARKED_RUN.finditer(text) if _TRIGGER.search(text) else ()
    return sorted(span for run in runs for span in _own_marks(text, *run.span()))


def without_marks(text: str) -> str:
    """Write Caes[ar] as Caesar."""
    spans = editors_marks(text)
    return (
        "".join(text[at:start] for (_, at), (start, _) in pairwise([(0, 0), *spans, (len(text), 0)])) if spans else text
    )


def breaks_word(line: str, following: str) -> bool:
    """Does a word go on from the end of a line into the next?"""
    return not line[-1:].isalpha() and bool(BROKEN.search(f"{line[-_REACH:]}\n{following[:_REACH]}"))


def unwrapped(text: str) -> str:
    """Join the lines of a text, whose ends are no difference between versions. A broken word stays as it is."""
    return (_LINE_END.sub(lambda end: end[1] or ("" if end[2] else " "), text) if "\n" in text else text).strip()


def _own_marks(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Find in a run of letters and marks those that are part of a word: the inner ones, and their partners.

    Round brackets expand an abbreviation, so they close in the word that they open in. Any other has lost its space.
    """
    if not (letters := _LETTERS.search(text, start, end)):
        return
    groups, unclosed = list[list[tuple[int, int]]](), list[list[tuple[int, int]]]()
    for mark in _MARK.finditer(text, start, end):
        if mark[2] and unclosed:
            unclosed.pop().append(mark.span())
        else:
            groups.append([mark.span()])
            unclosed += groups[-1:] if mark[1] else []
    for group in groups:
        is_inner = any(letters.start() < at < letters.end() for at, _ in group)
        if is_inner and (len(group) == 2 or text[group[0][0]] not in "()"):
            yield from group
