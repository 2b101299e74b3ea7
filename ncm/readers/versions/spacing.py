"""Work out where words begin and end in marked-up text, whose tags may stand for spaces or inside words.

A reader puts one of the signs below for each such tag. XML cannot hold them, so they are never its text.
"""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial

import regex

from ncm.resources import language_tables
from ncm.text.characters import APOSTROPHES, BREAKING_HYPHENS, HYPHENS, UNSPACED_OR_MARK
from ncm.text.keys import key_of
from ncm.text.passages import LACUNA

IN_WORD = "\x01"  # a break that is known to stand inside a word
LINE_END = "\x02"  # a space, unless a hyphen comes before it
PAGE_END = "\x03"  # may stand inside a word even without a hyphen
BOUNDARY = "\x04"  # no word goes on across it
NO_SPACE = "\x05"  # what stands on its two sides touches
LOST = "\x06"

_BREAKS = f"{IN_WORD}{LINE_END}{PAGE_END}"
_LAYOUT_SPACE = regex.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_ANY_SIGN = regex.compile(f"[{IN_WORD}-{LOST}]")
_BREAK = regex.compile(
    rf"(?P<hyphen>{BOUNDARY}*+[{BREAKING_HYPHENS}])?(?P<gap>[ {BOUNDARY}]*+[{_BREAKS}][ {BOUNDARY}{_BREAKS}]*+)"
)
_WORD_BEFORE, _WORD_AFTER = (regex.compile(rf"{flags}[\w{LOST}]{{0,50}}") for flags in ("(?r)", ""))
_WORD = regex.compile(rf"\w+(?:[{HYPHENS}]\w+)*")
_TOUCHING = regex.compile(f"[ {BOUNDARY}]*+{NO_SPACE}[ {BOUNDARY}{NO_SPACE}]*+")
_SPACED = rf"[\w--{UNSPACED_OR_MARK}]"
_BARE_BOUNDARY = regex.compile(rf"{BOUNDARY}(?<={_SPACED}.){BOUNDARY}*+(?={_SPACED})", regex.V1)  # the usual case, fast
_BETWEEN_WORDS = regex.compile(rf"(?<=[\w{LOST}])[^\w\s{LOST}{BOUNDARY}]*+{BOUNDARY}[^\w\s{LOST}]*+(?=[\w{LOST}])")
_BROKEN_OFF = regex.compile(rf"(?r)(?:\w{BOUNDARY}*[{BREAKING_HYPHENS}]|{IN_WORD})[\s{BOUNDARY}{_BREAKS}]*")
_REST_OF_WORD = regex.compile(
    rf"[\s{BOUNDARY}{_BREAKS}]*+[\p{{L}}--\p{{Lu}}](?:\w*[{BREAKING_HYPHENS}][\s{BOUNDARY}]*{LINE_END}\s*)*+[^\s{BOUNDARY}{LINE_END}]*",
    regex.V1,
)
_QUOTED = regex.compile('"[^"]*"?')
_UNSPACED = regex.compile(UNSPACED_OR_MARK, regex.V1)
_UNSPACED_SIGNS = regex.compile(r"[\p{Pd}/]+")
_LOST_WORD = regex.compile(rf"(?<!\w)\w*+{LOST}(?:\w*+ ?{LOST})*\w*|{LOST}")


def finished(texts: Sequence[str], line_end: str = " ") -> list[str]:
    """Give the passages of one text their spaces. Words are joined across breaks, and one that is partly lost is lost.

    Whether a hyphen at a line's end belongs to its word is told by how the text writes that word elsewhere.
    """
    counts = cache(lambda: Counter(word for text in texts for word in _WORD.findall(key_of(text))))
    at_break = partial(_at_break, counts, line_end)
    results = []
    for text in texts:
        text = _LAYOUT_SPACE.sub(" ", text)  # a no-break space is text
        if any(sign in text for sign in _BREAKS):
            text = _BREAK.sub(at_break, text)
        if NO_SPACE in text:
            text = _TOUCHING.sub("", text)
        if BOUNDARY in text:
            text = _BARE_BOUNDARY.sub(" ", text.strip(BOUNDARY))
            opening_quotes = {quoted.start() for quoted in _QUOTED.finditer(text)}
            text = _BETWEEN_WORDS.sub(partial(_between_words, opening_quotes), text) if BOUNDARY in text else text
            text = regex.sub("  +", " ", text.replace(BOUNDARY, ""))
        results.append((_LOST_WORD.sub(LACUNA, text) if LOST in text else text).strip())
    return results


def with_whole_words(texts: Sequence[str]) -> list[str]:
    """Give a block that ends in a broken word the rest of it from the next, as where a page ends."""
    blocks, last = [*texts], None
    for at, text in enumerate(blocks):
        if last is not None and _BROKEN_OFF.match(blocks[last]) and (rest := _REST_OF_WORD.match(text)):
            blocks[last], blocks[at] = f"{blocks[last]}{LINE_END}{rest[0]}", text[rest.end() :]
        last = at if has_text(blocks[at]) else last
    return blocks


def has_text(text: str) -> bool:
    return LOST in text or bool(_ANY_SIGN.sub("", text).strip())


def _at_break(counts: Callable[[], Counter[str]], line_end: str, match: "regex.Match[str]") -> str:
    before = _WORD_BEFORE.match(match.string, 0, match.start())[0]  # type: ignore[index]
    after = _WORD_AFTER.match(match.string, match.end())[0]  # type: ignore[index]
    hyphen, gap = (match["hyphen"] or "")[-1:], match["gap"]
    if hyphen and before and after:
        return _hyphen_between(before, hyphen, after, counts())
    if IN_WORD in gap:
        return hyphen * (not before)
    if LINE_END in gap or " " in gap:
        is_unspaced = _UNSPACED.match(before[-1:]) and _UNSPACED.match(after)
        return "" if is_unspaced else hyphen + (line_end if LINE_END in gap else " ")
    return hyphen + BOUNDARY * (BOUNDARY in gap or _are_two_words(before, after, counts()))


def _hyphen_between(before: str, hyphen: str, after: str, counts: Counter[str]) -> str:
    """Join a broken word: with nothing (won-derful), its hyphen (sea-rocks), or a space too (Ein- und Ausgang)."""
    solid, hyphenated = counts[key_of(before + after)], counts[key_of(f"{before}-{after}")]
    hyphen = hyphen if hyphen in HYPHENS else "-"
    if after in _after_suspended_hyphen() and not solid:
        return f"{hyphen} "
    is_compound = (before[-1].islower() and after[0].isupper()) or before[-1].isdigit() or after[0].isdigit()
    return hyphen if hyphenated > solid or (is_compound and not solid) else ""


def _are_two_words(before: str, after: str, counts: Counter[str]) -> bool:
    """Are these two words, and not the halves of one? `counts` has each of them once from this very place."""
    if not (before and after) or counts[key_of(before + after)]:
        return False
    return (before[-1].islower() and after[0].isupper()) or min(counts[key_of(before)], counts[key_of(after)]) > 1


def _between_words(opening_quotes: set[int], match: "regex.Match[str]") -> str:
    """Put a space among the signs between two words: after those that close, and before those that open."""
    run, text = match[0], match.string
    signs = run.replace(BOUNDARY, "")
    if _UNSPACED.match(text, match.start() - 1) and _UNSPACED.match(text, match.end()):
        return signs
    if not signs:
        return " "
    if not signs.strip(APOSTROPHES + HYPHENS):  # the end or the start of one of two words, or else it joins them
        return run.replace(BOUNDARY * 2, " ")
    if _UNSPACED_SIGNS.fullmatch(signs):
        return signs
    for at, sign in enumerate(run):
        if match.start() + at in opening_quotes or sign in "¿¡" or unicodedata.category(sign) in ("Ps", "Pi"):
            return f"{run[:at]} {run[at:]}"
    return f"{signs} "


@cache
def _after_suspended_hyphen() -> frozenset[str]:
    return frozenset(word for words in language_tables()["after_suspended_hyphen"].values() for word in words.split())
