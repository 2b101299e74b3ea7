"""Assemble the report from the findings, with as many rows and passages as there is room for."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ncm.audits.findings import FINDINGS, Audit
from ncm.audits.mined import MinedCorpus
from ncm.audits.report.page import render_page
from ncm.audits.report.passages import (
    OPERATIONS,
    TYPES,
    choose_pairs,
    edit_numbers,
    first_uses,
    landings,
    locus_bytes,
    locus_data,
)
from ncm.audits.report.rows import (
    chosen_rows,
    counts_by_comparison,
    most_rows,
    row_bytes,
    table_data,
    variant_rows,
)
from ncm.collate.apparatus import MAX_BRANCHED
from ncm.collate.loci import find_loci, order_loci
from ncm.collate.stored import compared_pairs
from ncm.core.arrays import Ints, offsets_of, ranges
from ncm.lexicon.edit_types import CLASS_OF_TYPE, Is, types_that
from ncm.match.pairing.by_id import book_of
from ncm.run import Run
from ncm.text.bible_books import names_for
from ncm.text.columns import IDS, VERSIONS
from ncm.version import __version__

_TABLE_SHARE = 0.3  # of the file's size, that the tables may take from the passages
_HOPE = 1.15  # by which the first try may exceed the size, since all are estimates
_SHRINK = 0.93  # of the room that would just have fitted, at each further try
_FULL = 0.8  # of the size; a first try that leaves something out and has less gets more room
_MAX_CHOICES = 500  # of comparisons, in the page's menu
_CITED_FIRST = 300  # rows of each finding, before any variant gets its passage
_COUNTED = ("policies", "changes", "breaks", "variants")


def assemble_report(run: Run, findings: Audit, size: int) -> bytes:
    """Render the page, with fewer rows and passages each time, until it has at most `size` bytes or no passage."""
    mined = findings.mined
    tables = {name: findings.located(name) for name in FINDINGS} | {"variants": variant_rows(run.store.listed, mined)}
    tables["borrowings"] = run.borrowings()
    counts = {name: len(chosen_rows(name, table, len(table))) for name, table in tables.items()}
    row_sizes = {name: row_bytes(table) for name, table in tables.items()}
    index = mined.pairs.join(mined.comparisons, on="comparison")
    loci = find_loci(index)
    order, sizes = [entry.locus for entry in order_loci(index, loci) if not entry.is_landing], locus_bytes(mined, loci)
    about = _about(run, findings) | {"counts": {name: counts_by_comparison(tables[name], mined) for name in _COUNTED}}
    room = sum(counts[name] * row_sizes[name] for name in tables) + sizes.sum()
    room, is_whole = (room, True) if room <= _HOPE * size else (_SHRINK * size, False)
    may_grow = not is_whole
    while True:
        for_tables = max(_TABLE_SHARE * room, room - sizes.sum())
        most = max(counts.values()) if is_whole else most_rows(counts, row_sizes, for_tables)
        rows = {name: chosen_rows(name, table, most) for name, table in tables.items()}
        left = np.inf if is_whole else room - sum(len(rows[name]) * row_sizes[name] for name in rows)
        pairs = choose_pairs(mined, loci, sizes, _wanted(mined, rows), left)
        passages = _passages(run, mined, pairs, loci, order, rows["variants"].index) if len(pairs) else []
        about["passages"] = [len(passages), len(np.unique(loci[index["status"] != "gap"]))]
        about["tables"] = {name: table_data(rows[name], len(table)) for name, table in tables.items()}
        page = render_page(run.folder.resolve().name, about, passages).encode(errors="replace")
        has_room = may_grow and len(page) < _FULL * size
        if not has_room and (len(page) <= size or not passages):
            return page
        room, is_whole, may_grow = room * _SHRINK * size / len(page), False, False


def _wanted(mined: MinedCorpus, rows: Mapping[str, pd.DataFrame]) -> list[Ints]:
    """List the pairs that the rows cite, the most wanted first. A change cites all of its own."""
    changes = rows["changes"]
    cited = [ranges(changes["pair"].to_numpy(np.int64), changes["last_pair"].to_numpy(np.int64) + 1)]
    cited += (own["pair"].to_numpy(np.int64) for name, own in rows.items() if "pair" in own and name != "dots")
    return [*(pairs[:_CITED_FIRST] for pairs in cited), first_uses(mined, rows["variants"].index), *cited]


def _about(run: Run, findings: Audit) -> dict[str, object]:
    mined = findings.mined
    comparisons = mined.column("comparison")
    return {
        "ncm": __version__,
        "language": run.manifest["language"]["code"],
        "versions": run.versions(),
        "comparisons": mined.comparisons[VERSIONS].to_numpy(object).tolist(),
        "offered": sorted(np.argsort(-np.bincount(comparisons), kind="stable")[:_MAX_CHOICES].tolist()),
        "directed": bool(mined.directed.all()),
        "bounds": offsets_of(np.bincount(comparisons)).tolist(),
        "pairs": np.bincount(comparisons[mined.is_paired], None, len(mined.comparisons)).tolist(),
        "landings": landings(mined, findings.moved),
        "books": names_for({book_of(name) for side in IDS for name in mined.pairs[side].unique()}),
        "tree": findings.tree_note(),
        "branched": MAX_BRANCHED,
        "operations": OPERATIONS,
        "types": [(own, CLASS_OF_TYPE.get(own, ""), own in types_that(Is.ACCIDENTAL)) for own in TYPES],
    }


def _passages(
    run: Run, mined: MinedCorpus, pairs: Ints, loci: Ints, order: list[int], variants: pd.Index
) -> list[object]:
    """Read some pairs, and list their loci in `order`."""
    rows = mined.column("row")
    pairs = pairs[np.argsort(rows[pairs])]
    stored = run.store.take_pairs(rows[pairs])
    edits, bits = run.store.edits_of(stored), np.array(stored["bits"]).round(1).tolist()
    shares_loci = len(np.unique(loci[pairs])) < len(pairs)
    compared = compared_pairs(run.store, rows[pairs], stored, edits if shares_loci else None)
    is_accidental = mined.is_accidental[ranges(*np.searchsorted(mined.edits.pairs, [pairs, pairs + 1]))]
    numbers = edit_numbers(edits, len(pairs), variants, is_accidental)
    continues = (mined.column("source_continues") + 2 * mined.column("target_continues"))[pairs].tolist()
    details = zip(pairs.tolist(), stored["comparison"].to_pylist(), bits, numbers, continues, strict=True)
    members = defaultdict(list)
    for locus, pair, own in zip(loci[pairs].tolist(), compared, details, strict=True):
        members[locus].append((pair, own))
    versions = {version: number for number, version in enumerate(run.versions())}
    return [locus_data(members[locus], versions) for locus in order if locus in members]
