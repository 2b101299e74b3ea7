"""Audit a run, and write the report."""

from collections import defaultdict
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ncm.api.collating import compared_pairs, tokenizer_of
from ncm.api.outputs import check_output
from ncm.arrays.kernels import Ints
from ncm.auditing.evidence import Evidence, gather_evidence
from ncm.auditing.findings import Audit
from ncm.classes.verdicts import CLASS_OF_TYPE
from ncm.collation.spots import find_spots, order_spots
from ncm.errors import NcmError, file_error
from ncm.formats.exports.tables import check_suffix
from ncm.formats.files import replacing
from ncm.languages.language import load_language
from ncm.report.page import SIGNATURE, render_page
from ncm.report.passages import OPERATIONS, TYPES, choose_pairs, edit_numbers, first_uses, spot_data
from ncm.report.tables import chosen_rows, table_data, variant_rows
from ncm.run.parquet import file_name
from ncm.run.results import Run
from ncm.text.columns import VERSIONS
from ncm.version import __version__

MOST_REPORT_BYTES = 24_000_000

_PASSAGE_SHARE = 0.7
_MOST_CHOICES = 500  # of comparisons, in the page's menu
_CITED_FIRST = 300  # rows of each finding, before any variant gets its passage


def audit(run: Run) -> Audit:
    """The findings of the editorial audit. Each is worked out when it is first asked for."""
    evidence = gather_evidence(
        run.store.shards(), run.comparisons(), run.store.rules, run.store.words, tokenizer_of(run)
    )
    return Audit(evidence, run.store.words, load_language(run.manifest["language"]["code"]), _origin(run))


def _origin(run: Run) -> str:
    return run.store.hashes[file_name("pairs")]


def write_report(
    run: Run, out: str | PathLike[str] | None = None, findings: Audit | None = None, *, size: int = MOST_REPORT_BYTES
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
    evidence, listed = findings.evidence, run.store.listed
    rows, variants = chosen_rows(findings), variant_rows(listed, evidence.rules)
    tables = {name: table_data(shown, len(findings.located(name))) for name, shown in rows.items()}
    tables["variants"] = table_data(variants, len(listed))
    index = evidence.pairs.join(evidence.comparisons, on="comparison")
    spots = find_spots(index)
    order = [entry.spot for entry in order_spots(index, spots) if not entry.is_landing]
    cited = [shown["pair"].to_numpy(np.int64) for name, shown in rows.items() if "pair" in shown and name != "dots"]
    wanted = [*(pairs[:_CITED_FIRST] for pairs in cited), first_uses(evidence, variants.index), *cited]
    room = _PASSAGE_SHARE * size
    while True:
        pairs = choose_pairs(evidence, spots, wanted, room)
        passages = _passages(run, evidence, pairs, spots[pairs], order, variants.index)
        about = _about(run, evidence) | {"passages": [len(passages), len(np.unique(spots[index["status"] != "gap"]))]}
        page = render_page(run.folder.resolve().name, about | {"tables": tables}, passages).encode(errors="replace")
        if len(page) <= size or not passages:
            return page
        room *= 0.8 * size / len(page)


def _about(run: Run, evidence: Evidence) -> dict[str, object]:
    return {
        "ncm": __version__,
        "language": run.manifest["language"]["code"],
        "versions": run.versions(),
        "comparisons": evidence.comparisons[VERSIONS].to_numpy(object).tolist(),
        "offered": sorted(
            np.argsort(-np.bincount(evidence.column("comparison")), kind="stable")[:_MOST_CHOICES].tolist()
        ),
        "directed": bool(evidence.directed.all()),
        "pairs": int(evidence.is_paired.sum()),
        "operations": OPERATIONS,
        "types": [(type_, CLASS_OF_TYPE.get(type_, "")) for type_ in TYPES],
    }


def _passages(
    run: Run, evidence: Evidence, pairs: Ints, spots: Ints, order: list[int], variants: pd.Index
) -> list[object]:
    by_row = np.argsort(evidence.column("row")[pairs])
    pairs, stored = pairs[by_row], run.store.take_pairs(evidence.column("row")[pairs])
    edits, members = run.store.edits_of(stored), defaultdict(list)
    for at, spot in enumerate(spots[by_row].tolist()):
        members[spot].append(at)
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
        spot_data([compared[at] for at in members[spot]], [details[at] for at in members[spot]], versions)
        for spot in order
        if spot in members
    ]
