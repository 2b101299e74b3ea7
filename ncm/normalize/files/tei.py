"""Normalise TEI in place. Markup is only inserted, so taking it out again gives the original, byte for byte."""

import codecs
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from ncm.normalize.files.parts import Part, in_batches
from ncm.normalize.normalizer import Change, Normalizer, apply_changes
from ncm.readers.files import encoding_of, first_bytes
from ncm.readers.tei_source import Flow, Node, read_tei_source
from ncm.text.editors_marks import without_marks

_DECLARED = re.compile(r"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)""", re.IGNORECASE)
_RESPONSIBLE = "#ncm"


class _Markup(NamedTuple):
    """What is inserted for one change, whose offsets are those of the file."""

    change: Change
    insertions: list[tuple[int, str]]


def normalize_tei(normalizer: Normalizer, path: Path, encoding: str | None) -> Iterator[Part]:
    source, flows = read_tei_source(path, encoding, normalizer.language)
    found: list[_Markup] = []
    for batch in in_batches(flows, lambda flow: len(flow.text)):
        for flow, changes in zip(batch, normalizer.changes([flow.text for flow in batch]), strict=True):
            found += _markup_of(flow, changes, source)
    encoding = encoding_of(path, encoding)
    # Whatever the file is in, a parser goes by its declaration.
    charset = "utf-8" if encoding.startswith("utf") and not _DECLARED.match(source) else "ascii"
    parts, at = list[str](), 0
    found.sort(key=lambda markup: markup.change.start)
    for place, text in (insertion for markup in found for insertion in markup.insertions):
        parts += source[at:place], text.encode(charset, "xmlcharrefreplace").decode()
        at = place
    line_ends = [end.start() for end in re.finditer(r"\r\n?|\n", source)]
    rows = [(bisect_left(line_ends, change.start) + 1, change) for change, _ in found]
    if first_bytes(path, 2) == codecs.BOM_UTF16_BE:  # Python would write this machine's order of bytes
        parts, encoding = ["\N{BYTE ORDER MARK}", *parts], "utf-16-be"
    yield Part("".join([*parts, source[at:]]).encode(encoding), rows)


def _markup_of(flow: Flow, changes: Sequence[Change], source: str) -> Iterator[_Markup]:
    starts = [piece.at for piece in flow.pieces]
    spans = ((own, flow.pieces[bisect_right(starts, own.start) - 1 : bisect_left(starts, own.end)]) for own in changes)
    free = ((change, pieces[0], pieces[-1]) for change, pieces in spans if all(piece.is_free for piece in pieces))
    for word, own in groupby(free, lambda found: found[1].node.word or found[2].node.word):
        if word:
            inside = [change for change, first, last in own if first.node.word is last.node.word]
            yield from [_as_attribute(word, flow.text, inside, source)] if inside else ()
            continue
        for change, first, last in own:
            start, end = first.place_of(change.start), last.place_of(change.end)
            if start is not None and end is not None and (span := _enclosing(first.node, start, last.node, end)):
                yield _as_choice(change, *span, source)


def _enclosing(first: Node, start: int, last: Node, end: int) -> tuple[Node, int, int] | None:
    """Widen a span by the tags at its edges until one element holds it and may hold a choice: <hi>V</hi>nto."""
    while first is not last or not first.holds_markup:
        is_first, is_last = first.depth >= last.depth, last.depth >= first.depth
        if is_first:
            if first.is_block or not first.parent or start != first.content_start:
                return None
            first, start = first.parent, first.start
        if is_last:
            if last.is_block or not last.parent or end != last.content_end:
                return None
            last, end = last.parent, last.end
    return first, start, end


def _as_choice(change: Change, parent: Node, start: int, end: int, source: str) -> _Markup:
    choice, orig, reg = (parent.prefix + name for name in ("choice", "orig", "reg"))
    new = without_marks(change.new)
    closing = f'</{orig}><{reg} resp="{_RESPONSIBLE}">{escape(new)}</{reg}></{choice}>'
    located = change._replace(start=start, end=end, old=source[start:end], new=new)
    return _Markup(located, [(start, f"<{choice}><{orig}>"), (end, closing)])


def _as_attribute(word: Node, text: str, changes: Sequence[Change], source: str) -> _Markup:
    new = apply_changes(text[word.text_start : word.text_end], [own.moved(-word.text_start) for own in changes])
    new, start, end = " ".join(without_marks(new).split()), word.content_start, word.content_end
    least = min(changes, key=lambda change: change.confidence)
    located = least._replace(start=start, end=end, old=source[start:end], new=new)
    return _Markup(located, [(start - 1, f' reg="{escape(new, {chr(34): "&quot;"})}"')])
