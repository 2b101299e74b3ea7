"""Print the short answer of an audit: the first rows of each finding, with their places."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from ncm.audits.findings import Audit
from ncm.cli.terminal import results_console, rule_text, side_text
from ncm.cli.tree import tree_lines
from ncm.lexicon.edit_types import CLASS_TYPES
from ncm.text.columns import VERSIONS
from ncm.text.passages import Pairing

_Row = dict[Any, Any]
_Section = tuple[str, list[str]]  # a heading and its lines

_MAX_DISTANCES, _MAX_COMPARISONS = 21, 6
_MAX_PLACES, _MAX_QUOTED = 3, 60
_DISTANCE = "{bits_per_word:.2f}  (" + ", ".join(f"{class_} {{{class_}:.2f}}" for class_ in CLASS_TYPES) + ")"
_LISTED_APART = {"name": "Changed names", "number": "Changed numbers", "negation": "Changed negations"}


def print_findings(audit: Audit) -> None:
    console = results_console()
    for heading, lines in _sections(audit):
        if lines:
            console.print(heading, style="bold", soft_wrap=True)
            console.print("".join(f"  {' '.join(line.splitlines())}\n" for line in lines), soft_wrap=True)
    if not len(audit.mined.edits.pairs) and audit.located("changes").empty:
        console.print("No findings: the versions are the same wherever they were compared.")


def _sections(audit: Audit) -> Iterator[_Section]:
    if len(audit.mined.edits.pairs):
        yield from _closeness(audit)
    gaps = audit.gaps().drop_duplicates(["passages", "lacking"])
    yield "Not compared", _lines(gaps, 6, "{lacking} lacks {passages} (passages: {count:,})")
    many = len(audit.mined.comparisons) > 1
    yield from _policies(audit, 3 if many else 8)
    yield from _changes(audit, many)
    yield _heading("Likely slips", audit.slips()), [*map(_slip, _first(audit.slips(), 8))]
    yield "Rare readings that only two versions share", [*_shared(audit.shared_readings())]
    yield from _fingerprints(audit)
    yield _heading("Breaks", audit.breaks()), [_break(row, many) for row in _first(audit.breaks(), 6)]


def _closeness(audit: Audit) -> Iterator[_Section]:
    distances, tree, fidelity = audit.distances(), audit.tree(), audit.fidelity()
    rows = _first(distances, _MAX_DISTANCES)
    names = [f"{row['version']} – {row['other']}" for row in rows]
    width = max(map(len, names), default=0)
    lines = [f"{name:{width}}  {_DISTANCE.format_map(row)}" for name, row in zip(names, rows, strict=True)]
    if len(tree) or len(distances) <= _MAX_DISTANCES:  # of many unrelated pairs of works, the nearest say nothing
        yield _heading("Distance in bits for each word, nearest first", distances, _MAX_DISTANCES), lines
    if len(tree) or len(distances) > 1:
        yield "Tree", [*tree_lines(tree), audit.tree_note()]
    line = "{version}: stands with {stands_with}, but has {readings:,} readings of {draws_on}, such as {examples}"
    yield (
        _heading("Witnesses that draw on two branches", audit.contamination(), 6),
        _lines(audit.contamination(), 6, line),
    )
    if tree.empty and len(distances) > 1 and len(fidelity) > 1:
        line = "{version}: {bits_per_word:.2f} bits for each word, {verbatim:.0%} verbatim in {passages:,} passages"
        heading = "Most faithful to their sources" if audit.mined.directed.any() else "Closest to the others"
        yield _heading(heading, fidelity, 10), _lines(fidelity, 10, line)


def _policies(audit: Audit, most: int) -> Iterator[_Section]:
    """List the policies of some comparisons: of one text, those against the oldest; of many, the best attested."""
    policies, exceptions = audit.located("policies"), audit.located("exceptions")
    groups = dict(iter(policies.groupby(VERSIONS, sort=False)))
    directed = pd.Series(audit.mined.directed, pd.MultiIndex.from_frame(audit.mined.comparisons)).to_dict()
    chosen = [*groups] if len(audit.tree()) else sorted(groups, key=lambda names: -groups[names]["applied"].sum())
    for source, target in chosen[:_MAX_COMPARISONS]:
        for kind in ("substantive", "accidental"):
            own = groups[source, target][groups[source, target]["kind"] == kind]
            lines = [_policy(row, exceptions[exceptions["habit"] == row["habit"]]) for row in _first(own, most)]
            if directed[source, target]:
                yield _heading(f"Policies of {target} against {source}, {kind}", own), lines
            else:
                yield _heading(f"Regular differences of {source} and {target}, {kind}", own), lines


def _policy(row: _Row, missed: pd.DataFrame) -> str:
    places = [
        f"{verb} in {_some(missed['source_id'][missed['outcome'] == outcome])}"
        for outcome, verb in (("kept", "kept" if row["source"] else "left out"), ("otherwise", "changed otherwise"))
        if row[outcome]
    ]
    return "; ".join([f"{rule_text(row)}: {row['applied']:,} of {row['chances']:,} chances", *places])


def _changes(audit: Audit, many: bool) -> Iterator[_Section]:
    """List the heaviest changes of each kind. What several comparisons show at one place is listed once."""
    changes = audit.located("changes")
    mismatches = changes[changes["kind"] == "mismatch"]
    changes = changes[changes["kind"] != "mismatch"]
    is_given = audit.mined.pairs["pairing"].take(changes["pair"].to_numpy()).array != Pairing.IN_ORDER
    is_lacking = changes["kind"].str.contains("passage") & (changes["kind"] != "moved passage") & is_given
    kinds = changes["kind"].where(changes["kind"].isin(_LISTED_APART), "").mask(is_lacking, "passage")
    headings = {"": "Heaviest substantive changes", "passage": "Passages that one version lacks", **_LISTED_APART}
    for kind, heading in headings.items():
        rows = changes[kinds == kind]
        shown = rows.head(1000).drop_duplicates(["source_id", "target_id"] if many else None)
        lines = [f"{_place(row, many)}: {_change(row)}" for row in _first(shown, 6 if kind else 10)]
        yield _heading(heading, rows), lines
    places = ", ".join(_place(row, many) for row in _first(mismatches, _MAX_PLACES))
    yield _heading("Pairs whose sides have next to nothing in common", mismatches), [places] if places else []


def _change(row: _Row) -> str:
    source, target = _quoted(row["source"]), _quoted(row["target"])
    if row["kind"] in _LISTED_APART:
        return _in_context(row, f"{source or '∅'} → {target or '∅'}")
    size = f"words {row['source_words']:,} → {row['target_words']:,}" + (row["about"] and f"; on {row['about']}")
    texts = [source] if row["kind"].startswith("move") else [source, target]
    size += f"; in the revision of {row['revision']}" * bool(row["revision"] and row["kind"] != "revision")
    return f"{row['kind']} ({size}): {' → '.join(f'“{text}”' for text in texts if text)}"


def _slip(row: _Row) -> str:
    reading = _in_context(row, f"{row['reading']}, for {row['expected'] or '∅'}")
    return f"{row['version']} {row['id']}: {reading} ({row['reason']})"


def _break(row: _Row, many: bool) -> str:
    rates = "{rate_before:.0%} of {chances_before:,} chances to {rate_after:.0%} of {chances_after:,}"
    return f"{_place(row, many)}: {rule_text(row)} goes from {rates.format_map(row)}"


def _shared(readings: pd.DataFrame) -> Iterator[str]:
    groups = sorted(readings.groupby(VERSIONS, sort=False), key=lambda group: -len(group[1]))
    for (version, other), rows in groups[:_MAX_COMPARISONS]:
        examples = ", ".join(_lines(rows, _MAX_PLACES, "{reading} ({source_id})"))
        yield f"{version} and {other}: {len(rows):,}, such as {examples}"


def _fingerprints(audit: Audit) -> Iterator[_Section]:
    by_version = [*audit.fingerprints().groupby("version", sort=False)][:10]
    yield "Fingerprints", [f"{name}: {', '.join(map(_habit, _first(rows, 4)))}" for name, rows in by_version]
    if rows := audit.telltales().to_dict("records"):
        count = "1 rule tells" if len(rows) == 1 else f"{len(rows)} rules tell"
        heading = f"{count} the versions apart in {rows[0]['right']:,} of {rows[0]['held_out']:,} held-out samples"
        yield heading, [", ".join(map(_habit, rows))]


def _first(table: pd.DataFrame, count: int) -> list[_Row]:
    return table[:count].to_dict("records")


def _lines(table: pd.DataFrame, count: int, pattern: str) -> list[str]:
    return [pattern.format_map(row) for row in _first(table, count)]


def _heading(heading: str, table: pd.DataFrame, beyond: int = 0) -> str:
    return f"{heading} ({len(table):,} in all)" if len(table) > beyond else heading


def _some(ids: "pd.Series[str]") -> str:
    shown = ids.drop_duplicates().head(_MAX_PLACES)
    rest = (~ids.isin(shown)).sum()
    return ", ".join(shown) + (f" and {rest:,} more" if rest else "")


def _place(row: _Row, many: bool) -> str:
    ids = " = ".join(dict.fromkeys(filter(None, (row["source_id"], row["target_id"]))))
    return f"{ids} ({row['source_version']} → {row['target_version']})" if many else ids


def _habit(row: _Row) -> str:
    return f"{side_text(row['target'])} for {side_text(row['source'])}"


def _in_context(row: _Row, middle: str) -> str:
    return f"{row['before']} [{middle}] {row['after']}".strip()


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _MAX_QUOTED else f"{text[:_MAX_QUOTED].rsplit(' ', 1)[0]} …"
