"""The tokens of a pair that stand for each other: by its stored word links, and inside an edit by that edit."""

from collections.abc import Iterator
from typing import NamedTuple

from ncm.collate.witnesses import Compared


class SpanLink(NamedTuple):
    """A copied token and its copy, or the sides of a substitution."""

    source: range
    target: range
    is_copy: bool
    is_moved: bool


def span_links(pair: Compared) -> Iterator[SpanLink]:
    """List the links of a pair. The sides of a rewrite have none, since they have no word-for-word counterparts."""
    moved, changed, written = set[int](), set[int](), set[int]()
    for edit in pair.edits:
        source = pair.source_split.within(edit.source_start, edit.source_end)
        if edit.op == "move":
            moved.update(source)
            continue
        changed.update(source)
        written.update(target := pair.target_split.within(edit.target_start, edit.target_end))
        if source and target and edit.type not in ("rewrite", "lacuna"):
            yield SpanLink(source, target, False, source.start in moved)
    for at, partner in enumerate(pair.links):
        if partner >= 0 and at not in changed and partner not in written:
            yield SpanLink(range(at, at + 1), range(partner, partner + 1), True, at in moved)
