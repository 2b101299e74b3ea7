"""Print the pairs of one passage: the two texts over each other, then the program."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.table import Table
from rich.text import Text

from ncm.commands.terminal import results_console
from ncm.programs.segments import Segment, segments
from ncm.run.results import MinedPair

_STYLES = {"spelling": "cyan", "dialect": "green", "paradigmatic": "yellow", "editorial": "magenta"}
_NOTES = {"mismatched": "the sides do not match", "gap": "in a part that one version lacks; not compared"}


def print_passage(pairs: Sequence[MinedPair]) -> None:
    console = results_console()
    for pair in pairs:
        names = f"{pair.source_version} {pair.source_id}".strip(), f"{pair.target_version} {pair.target_id}".strip()
        note = f" ({_NOTES[pair.status]})" if pair.status in _NOTES else ""
        console.print(f"{names[0]} → {names[1]}: {pair.bits:.1f} bits{note}", style="bold")
        if pair.status == "paired":
            for line in _interlinear(segments(pair.source, pair.target, pair.program.edits), console.width - 2):
                console.print(line, soft_wrap=True)
        else:
            console.print(f"  {pair.source or '(none)'}\n  {pair.target or '(none)'}\n")
        if pair.program.edits:
            console.print(_program_table(pair))
            console.print()


def _interlinear(parts: Sequence[Segment], width: int) -> Iterator[Text]:
    upper, lower = Text("  "), Text("  ")
    for source, target, style in _columns(parts):
        size = max(cell_len(source), cell_len(target))
        if upper.cell_len > 2 and upper.cell_len + size > width:
            yield from (upper, lower, Text())
            upper, lower = Text("  "), Text("  ")
        for line, text in ((upper, source), (lower, target)):
            line.append(text or "·", style).append(" " * (size - cell_len(text or "·") + 1))
    yield from (upper, lower, Text())


def _columns(parts: Sequence[Segment]) -> Iterator[tuple[str, str, str]]:
    for part in parts:
        if part.edit:
            yield " ".join(part.source.split()), " ".join(part.target.split()), _STYLES.get(part.edit.class_, "dim")
        else:
            yield from ((word, word, "") for word in part.source.split())


def _program_table(pair: MinedPair) -> Table:
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    for justify in ("left", "left", "left", "right"):
        table.add_column(justify=justify, overflow="fold")
    for edit in pair.program.edits:
        change = f"{edit.source} → {edit.target}" if edit.op == "substitute" else edit.source or edit.target
        table.add_row(edit.op, change, ", ".join(filter(None, (edit.class_, edit.type))), f"{edit.bits:.1f}")
    rest = pair.bits - sum(edit.bits for edit in pair.program.edits)
    table.add_row("copy", "the rest", "", f"{abs(rest):.1f}")
    return table
