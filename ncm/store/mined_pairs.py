"""The pairs of a run as a user meets them, and how a notebook shows them."""

from dataclasses import dataclass
from html import escape

import pandas as pd

from ncm.core.display import BriefList, brief, clipped, html_block, html_rest, html_table, html_text
from ncm.edits.replay import Program
from ncm.edits.segments import Segment, segments

_NOTES = {"mismatched": "the sides do not match", "gap": "in a part that one version lacks; not compared"}
_MAX_PAIRS, _MAX_SEGMENTS, _MAX_EDITS = 21, 300, 50
# Pale enough for dark text, and clear enough for light text.
_COLOURS = {"spelling": "#00a0c040", "dialect": "#20b04040", "paradigmatic": "#e0a00050", "editorial": "#c040c038"}


@dataclass(frozen=True, slots=True)
class MinedPair:
    """One pair of passages of a run, with the program that turns its source into its target, and its `bits`."""

    source_version: str
    target_version: str
    source_id: str
    target_id: str
    source: str
    target: str
    status: str
    bits: float
    program: Program

    __repr__ = brief

    def heading(self) -> str:
        source, target = f"{self.source_version} {self.source_id}", f"{self.target_version} {self.target_id}"
        note = f" ({_NOTES[self.status]})" if self.status in _NOTES else ""
        return f"{source.strip()} → {target.strip()}: {self.bits:.1f} bits{note}"

    def _repr_html_(self) -> str:
        """Set the two texts over each other, with the program under them."""
        edits = self.program.edits
        parts = segments(self.source, self.target, edits) if self.status == "paired" else []
        columns = "".join(map(_column, parts[:_MAX_SEGMENTS])) + "…" * (len(parts) > _MAX_SEGMENTS)
        texts = (
            f'<p dir="auto">{columns}</p>'
            if parts
            else "".join(map(html_text, map(clipped, (self.source, self.target))))
        )
        rows = [(own.op, own.source, own.target, own.class_, own.type, own.bits, own.condition) for own in edits]
        program = pd.DataFrame(rows, columns=["op", "source", "target", "class", "type", "bits", "condition"])
        return html_block(html_text(self.heading(), "h4"), texts, html_table(program, _MAX_EDITS) if edits else "")


class MinedPairs(BriefList[MinedPair]):
    """The pairs at one place."""

    def _repr_html_(self) -> str:
        return html_block(*(pair._repr_html_() for pair in self[:_MAX_PAIRS]), html_rest(len(self) - _MAX_PAIRS))


def _column(part: Segment) -> str:
    """Show an edit as one column, and each word of a copy as one, so that lines can break between them."""
    if not part.edit:
        return "".join(_stacked(word, word, "") for word in clipped(part.source, 1000).split())
    colour = f"background:{_COLOURS.get(part.edit.class_, '#8884')}"
    return _stacked(clipped(part.source) or "·", clipped(part.target) or "·", colour)


def _stacked(source: str, target: str, style: str) -> str:
    style = f"display:inline-block;vertical-align:top;margin-bottom:.6em;padding:0 .1em;{style}"
    return f'<span style="{style}">{escape(source)}<br>{escape(target)}</span> '
