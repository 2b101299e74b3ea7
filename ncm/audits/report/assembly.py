"""Assemble the report from the findings, with as many passages as there is room for."""

from collections import defaultdict

import numpy as np
import pandas as pd

from ncm.audits.findings import Audit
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

_PASSAGE_SHARE = 0.7
_MAX_CHOICES = 500  # of comparisons, in the page's menu
_CITED_FIRST = 300  # rows of each finding, before any variant gets its passage


def assemble_report(run: Run, findings: Audit, size: int) -> bytes:
    mined, listed = findings.mined, run.store.listed
    rows, variants = chosen_rows(findings), variant_rows(listed, mined.rules)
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
        passages = _passages(run, mined, pairs, loci[pairs], order, variants.index)
        about = _about(run, mined) | {"passages": [len(passages), len(np.unique(loci[index["status"] != "gap"]))]}
        page = render_page(run.folder.resolve().name, about | {"tables": tables}, passages).encode(errors="replace")
        if len(page) <= size or not passages:
            return page
        room *= 0.8 * size / len(page)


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


def _passages(
    run: Run, mined: MinedCorpus, pairs: Ints, loci: Ints, order: list[int], variants: pd.Index
) -> list[object]:
    if not len(pairs):
        return []
    by_row = np.argsort(mined.column("row")[pairs])
    pairs, rows = pairs[by_row], mined.column("row")[pairs[by_row]]
    stored, members = run.store.take_pairs(rows), defaultdict(list)
    for at, locus in enumerate(loci[by_row].tolist()):
        members[locus].append(at)
    edits, bits = run.store.edits_of(stored), np.array(stored["bits"]).round(1).tolist()
    compared = compared_pairs(run.store, rows, stored, edits if len(members) < len(pairs) else None)
    numbers = edit_numbers(edits, len(pairs), variants)
    details = [*zip(pairs.tolist(), stored["comparison"].to_pylist(), bits, numbers, strict=True)]
    versions = {version: number for number, version in enumerate(run.versions())}
    return [
        locus_data([compared[at] for at in members[locus]], [details[at] for at in members[locus]], versions)
        for locus in order
        if locus in members
    ]
