"""Audit a run, and write the report."""

from collections import defaultdict
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ncm.api.collating import compared_pairs, tokenizer_of
from ncm.api.outputs import check_output
from ncm.audits.findings import Audit
from ncm.audits.mined import MinedCorpus, read_mined
from ncm.audits.report.page import SIGNATURE, render_page
from ncm.audits.report.passages import OPERATIONS, TYPES, choose_pairs, edit_numbers, first_uses, locus_data
from ncm.audits.report.rows import chosen_rows, table_data, variant_rows
from ncm.collate.loci import find_loci, order_loci
from ncm.core.arrays import Ints
from ncm.core.output import replacing
from ncm.errors import NcmError, file_error
from ncm.exports.spreadsheets import check_suffix
from ncm.lexicon.edit_types import CLASS_OF_TYPE
from ncm.lexicon.language import load_language
from ncm.run import Run
from ncm.store.schema import file_name
from ncm.text.columns import VERSIONS
from ncm.version import __version__

MAX_REPORT_BYTES = 24_000_000

_PASSAGE_SHARE = 0.7
_MAX_CHOICES = 500  # of comparisons, in the page's menu
_CITED_FIRST = 300  # rows of each finding, before any variant gets its passage


def audit(run: Run) -> Audit:
    """The findings of the editorial audit. Each is worked out when it is first asked for."""
    mined = read_mined(run.store.shards(), run.comparisons(), run.store.rules, run.store.words, tokenizer_of(run))
    return Audit(mined, run.store.words, load_language(run.manifest["language"]["code"]), _origin(run))


def _origin(run: Run) -> str:
    return run.store.hashes[file_name("pairs")]


def write_report(
    run: Run, out: str | PathLike[str] | None = None, findings: Audit | None = None, *, size: int = MAX_REPORT_BYTES
) -> Path:
    """Write the audit as one HTML file, by default RUN-audit.html beside the run, and return where it is.

    `findings` saves auditing the run again. Passages are left out until the file has at most `size` bytes.
    """
    if findings and findings.origin != _origin(run):
        raise NcmError("these findings are those of another run, or of this one before it was mined again")
    path = report_path(run, out)
    with replacing(path) as partial:
        partial.write_bytes(_report(run, findings or audit(run), size))
    return path


def report_path(run: Run, out: str | PathLike[str] | None = None) -> Path:
    """A name that the user did not choose may replace nothing but an earlier report."""
    if out is not None:
        check_output(Path(out), run)
        check_suffix(Path(out), "the report", ["html"])
        return Path(out)
    folder = run.folder.resolve() if run.folder.name in ("", "..") else run.folder
    path = folder.parent / f"{folder.name}-audit.html"
    if path.is_file():
        with path.open("rb") as file:
            if SIGNATURE.encode() not in file.read(1024):
                raise file_error(path, "this exists and is no report, so it is left alone; name another with -o")
    return path


def _report(run: Run, findings: Audit, size: int) -> bytes:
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
    by_row = np.argsort(mined.column("row")[pairs])
    pairs, stored = pairs[by_row], run.store.take_pairs(mined.column("row")[pairs])
    edits, members = run.store.edits_of(stored), defaultdict(list)
    for at, locus in enumerate(loci[by_row].tolist()):
        members[locus].append(at)
    # Only a collation needs the edits as records.
    compared = compared_pairs(run, stored, edits if len(members) < len(pairs) else edits[:0])
    bits = np.array(stored["bits"]).round(1).tolist()
    details = [
        *map(
            list,
            zip(
                pairs.tolist(),
                stored["comparison"].to_pylist(),
                bits,
                edit_numbers(edits, len(pairs), variants),
                strict=True,
            ),
        )
    ]
    versions = {version: number for number, version in enumerate(run.versions())}
    return [
        locus_data([compared[at] for at in members[locus]], [details[at] for at in members[locus]], versions)
        for locus in order
        if locus in members
    ]
