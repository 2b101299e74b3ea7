"""Print one passage: its versions over each other, then the programs."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ncm.cli.terminal import results_console
from ncm.collate.apparatus import MAX_BRANCHED, Collation, Reading, collate
from ncm.collate.stored import compared_pairs
from ncm.collate.witnesses import related_pairs, siglum
from ncm.edits.replay import Edit
from ncm.edits.segments import Segment, segments
from ncm.store.mined_pairs import MinedPair
from ncm.store.reader import Store
from ncm.variants.listing import named

_STYLES = {"spelling": "cyan", "dialect": "green", "paradigmatic": "yellow", "editorial": "magenta"}
_WIDEST_BRANCH = 40
_NOTHING = "·"
_MAX_READINGS, _MAX_NAMES = 5, 3  # beside the majority's at one spot, and for each

_Block = list[Text]  # lines that stand over each other


def print_passage(store: Store, passage_id: str) -> None:
    """Print each place that has this id. Pairs of unrelated works are not laid over each other."""
    rows = store.rows_at(passage_id)
    stored = store.take_pairs(rows)
    pairs, compared = store.mined_pairs(stored), compared_pairs(store, rows, stored, store.edits_of(stored))
    for members in related_pairs(compared, stored["place"].to_pylist()):
        _print_place(
            [pairs[at] for at in members],
            collate([compared[at] for at in members]),
            store.manifest["settings"]["lacunae"],
        )


def _print_place(pairs: Sequence[MinedPair], collation: Collation, lacunae: Sequence[str]) -> None:
    console = results_console()
    if len(collation.witnesses) > MAX_BRANCHED:
        _print_majority(console, collation, lacunae)
        return
    if len(collation.witnesses) > 2:
        _print_branches(console, collation)
        for pair in pairs:
            console.print(pair.heading(), style="bold")
            if pair.program.edits:
                _print_rows(console, [[_short_edit(edit)] for edit in pair.program.edits], spaced=False)
        return
    for pair in pairs:
        console.print(pair.heading(), style="bold")
        if pair.status == "paired":
            _print_rows(console, [*_interlinear(segments(pair.source, pair.target, pair.program.edits))])
        else:
            console.print(f"  {pair.source or '(none)'}\n  {pair.target or '(none)'}\n")
        if pair.program.edits:
            console.print(_program_table(pair))
            console.print()


def _print_branches(console: Console, collation: Collation) -> None:
    """Print shared words once in the top line, and where the versions part, each reading in a line with its sigla."""
    first = collation.witnesses[0].id
    legend = [
        Text.assemble((siglum(number), "dim"), f" {witness.version} ", "" if witness.id == first else f"{witness.id} ")
        for number, witness in enumerate(collation.witnesses)
    ]
    legend += (Text(f"({version} lacks it)") for version in collation.lacking)
    console.print(first, style="bold")
    _print_rows(console, [[name] for name in legend])
    blocks: list[_Block] = []
    for stretch in collation.stretches:
        readings = stretch.visible_readings()
        if len(readings) == 1:
            blocks += ([Text(word)] for word in readings[0].text.split())
        else:
            blocks += _branch_blocks(readings, _STYLES.get(stretch.class_, ""))
    _print_rows(console, blocks)


def _print_majority(console: Console, collation: Collation, lacunae: Sequence[str]) -> None:
    """Print the text that most witnesses have, and under it a line for each spot where others differ."""
    versions, text, lines = [witness.version for witness in collation.witnesses], "", list[Text]()
    lost = collation.lost(lacunae)
    for stretch, unknown in zip(collation.stretches, lost, strict=True):
        readings = stretch.visible_readings()
        known = [
            Reading(own.text, kept) for own in readings if (kept := [at for at in own.witnesses if at not in unknown])
        ]
        usual, *others = sorted(known or readings[:1], key=lambda reading: -len(reading.witnesses))
        lemma = usual.text or (f"{_NOTHING} after {text.split()[-1]}" if text.strip() else f"{_NOTHING} at the start")
        text += stretch.texts[usual.witnesses[0]]
        if others:
            line = Text(f"  {lemma}]")
            for at, (reading, witnesses) in enumerate(others[:_MAX_READINGS]):
                line.append(f"{';' * bool(at)} ").append(reading or _NOTHING, _STYLES.get(stretch.class_, ""))
                line.append(f" ({named([versions[own] for own in witnesses], _MAX_NAMES)})", "dim")
            lines.append(
                line.append(f"; and {len(others) - _MAX_READINGS} rarer" * (len(others) > _MAX_READINGS), "dim")
            )
    lacking = f"; lacking in {named(collation.lacking, _MAX_NAMES)}" if collation.lacking else ""
    if damaged := sorted(set[int]().union(*lost)):
        lacking += f"; with lacunae in {named([versions[at] for at in damaged], _MAX_NAMES)}"
    console.print(f"{collation.witnesses[0].id}: what most of {len(versions):,} witnesses read{lacking}", style="bold")
    console.print(f"  {' '.join(text.split())}\n", soft_wrap=True)
    console.print(Text("\n").join(lines), soft_wrap=True)


def _branch_blocks(readings: Sequence[Reading], style: str) -> Iterator[_Block]:
    """Set readings over each other. Long ones go on in further blocks, so that they can be folded."""
    rows = [_chunks(reading.text.split() or [_NOTHING]) for reading in readings]
    sigla = ["".join(map(siglum, reading.witnesses)) for reading in readings]
    for at in range(max(map(len, rows))):
        block = []
        for number, chunks in enumerate(rows):
            fork = "┊" if at else "┬" if number == 0 else "└" if number == len(rows) - 1 else "├"
            line = Text.assemble((f"{fork} ", "dim"), (chunks[at] if at < len(chunks) else "", style))
            block.append(line.append(f" {sigla[number]}" if at == len(chunks) - 1 else "", "dim"))
        yield block


def _chunks(words: Sequence[str]) -> list[str]:
    chunks = [words[0]]
    for word in words[1:]:
        if cell_len(chunks[-1]) + cell_len(word) < _WIDEST_BRANCH:
            chunks[-1] += f" {word}"
        else:
            chunks.append(word)
    return chunks


def _interlinear(parts: Sequence[Segment]) -> Iterator[_Block]:
    for part in parts:
        if part.edit:
            style = _STYLES.get(part.edit.class_, "dim")
            yield [Text(" ".join(side.split()) or _NOTHING, style) for side in (part.source, part.target)]
        else:
            yield from ([Text(word), Text(word)] for word in part.source.split())


def _print_rows(console: Console, blocks: Sequence[_Block], spaced: bool = True) -> None:
    """Print blocks side by side, in as many rows as the width needs."""
    rows: list[list[Text]] = [[]]
    filled = 0
    for block in blocks:
        size = max(line.cell_len for line in block) + 1
        if filled and filled + size > console.width - 2:
            rows.append([])
            filled = 0
        rows[-1] += (Text("  ") for _ in range(len(block) - len(rows[-1])))
        for line, text in zip(rows[-1], block, strict=False):
            line.append(" " * (filled + 2 - line.cell_len)).append_text(text)
        filled += size
    for line in (line for row in rows for line in row):
        line.rstrip()
    console.print(Text("\n").join(line for row in rows for line in (*row, *[Text()] * spaced)), soft_wrap=True)


def _change(edit: Edit) -> str:
    change = f"{edit.source} → {edit.target}" if edit.op == "substitute" else edit.source or edit.target
    return " ".join(change.split())


def _short_edit(edit: Edit) -> Text:
    change = {"insert": "+", "delete": "−", "move": "↷"}.get(edit.op, "") + _change(edit)
    return Text.assemble(
        (change, _STYLES.get(edit.class_, "dim")),
        (f" ({edit.bits:.1f}{edit.condition and ', '}{edit.condition}) ", "dim"),
    )


def _program_table(pair: MinedPair) -> Table:
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    for justify in ("left", "left", "left", "right", "left"):
        table.add_column(justify=justify, overflow="fold")
    for edit in pair.program.edits:
        kind = ", ".join(filter(None, (edit.class_, edit.type)))
        table.add_row(edit.op, _change(edit), kind, f"{edit.bits:.1f}", edit.condition)
    rest = pair.bits - sum(edit.bits for edit in pair.program.edits)
    table.add_row("copy", "the rest", "", f"{abs(rest):.1f}")
    return table
