"""Assemble the report from the findings, with as many passages as there is room for."""

from collections import defaultdict

import numpy as np
import pandas as pd

from ncm.audits.findings import FINDINGS, Audit
from ncm.audits.mined import MinedCorpus
from ncm.audits.report.page import render_page
from ncm.audits.report.passages import OPERATIONS, TYPES, choose_pairs, edit_numbers, first_uses, locus_data
from ncm.audits.report.rows import chosen_rows, table_data, variant_rows
from ncm.collate.loci import find_loci, order_loci
from ncm.collate.stored import compared_pairs
from ncm.core.arrays import Ints
from ncm.lexicon.edit_types import CLASS_OF_TYPE
from ncm.run import Run
from ncm.text.columns import VERSIONS
from ncm.version import __version__

_PASSAGE_SHARE = 0.7  # of the file's size, at the first try
_SHRINK = 0.8  # of the room that would just have fitted, at each further try
_MAX_CHOICES = 500  # of comparisons, in the page's menu
_CITED_FIRST = 300  # rows of each finding, before any variant gets its passage


def assemble_report(run: Run, findings: Audit, size: int) -> bytes:
    """Render the page, with fewer passages each time, until it has at most `size` bytes or none is left."""
    mined, listed = findings.mined, run.store.listed
    rows = {name: chosen_rows(name, findings.located(name)) for name in FINDINGS}
    variants = variant_rows(listed, mined.rules)
    tables = {name: table_data(shown, len(findings.located(name))) for name, shown in rows.items()}
    tables["variants"] = table_data(variants, len(listed))
    index = mined.pairs.join(mined.comparisons, on="comparison")
    loci = find_loci(index)
    order = [entry.locus for entry in order_loci(index, loci) if not entry.is_landing]
    cited = [shown["pair"].to_numpy(np.int64) for name, shown in rows.items() if "pair" in shown and name != "dots"]
    wanted = [*(pairs[:_CITED_FIRST] for pairs in cited), first_uses(mined, variants.index), *cited]
    room = _PASSAGE_SHARE * size
    while True:
        pairs = choose_pairs(mined, loci, wanted, room)
        passages = _passages(run, mined.column("row"), pairs, loci, order, variants.index) if len(pairs) else []
        about = _about(run, mined) | {"passages": [len(passages), len(np.unique(loci[index["status"] != "gap"]))]}
        page = render_page(run.folder.resolve().name, about | {"tables": tables}, passages).encode(errors="replace")
        if len(page) <= size or not passages:
            return page
        room *= _SHRINK * size / len(page)


def _about(run: Run, mined: MinedCorpus) -> dict[str, object]:
    return {
        "ncm": __version__,
        "language": run.manifest["language"]["code"],
        "versions": run.versions(),
        "comparisons": mined.comparisons[VERSIONS].to_numpy(object).tolist(),
        "offered": sorted(np.argsort(-np.bincount(mined.column("comparison")), kind="stable")[:_MAX_CHOICES].tolist()),
        "directed": bool(mined.directed.all()),
        "pairs": int(mined.is_paired.sum()),
        "operations": OPERATIONS,
        "types": [(type_, CLASS_OF_TYPE.get(type_, "")) for type_ in TYPES],
    }


def _passages(run: Run, rows: Ints, pairs: Ints, loci: Ints, order: list[int], variants: pd.Index) -> list[object]:
    """Read some pairs, and list their loci in `order`. `rows` has every pair's row in the store."""
    pairs = pairs[np.argsort(rows[pairs])]
    stored = run.store.take_pairs(rows[pairs])
    edits, bits = run.store.edits_of(stored), np.array(stored["bits"]).round(1).tolist()
    shares_loci = len(np.unique(loci[pairs])) < len(pairs)
    compared = compared_pairs(run.store, rows[pairs], stored, edits if shares_loci else None)
    numbers = edit_numbers(edits, len(pairs), variants)
    details = zip(pairs.tolist(), stored["comparison"].to_pylist(), bits, numbers, strict=True)
    members = defaultdict(list)
    for locus, pair, own in zip(loci[pairs].tolist(), compared, details, strict=True):
        members[locus].append((pair, own))
    versions = {version: number for number, version in enumerate(run.versions())}
    return [locus_data(members[locus], versions) for locus in order if locus in members]
