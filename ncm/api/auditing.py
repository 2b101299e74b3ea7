"""Write the report of an audit."""

from os import PathLike
from pathlib import Path

from ncm.api.outputs import check_output
from ncm.audits.findings import Audit, audit, origin_of
from ncm.audits.report.assembly import assemble_report
from ncm.audits.report.page import SIGNATURE
from ncm.core.output import check_writable, replacing
from ncm.errors import NcmError, file_error
from ncm.exports.spreadsheets import check_suffix
from ncm.run import Run

MAX_REPORT_BYTES = 24_000_000


def write_report(
    run: Run, out: str | PathLike[str] | None = None, findings: Audit | None = None, *, size: int = MAX_REPORT_BYTES
) -> Path:
    """Write the audit of `run` as one HTML file `out`, by default RUN-audit.html beside the run, and return its path.

    `findings` saves auditing the run again. Passages are left out until the file has at most `size` bytes.
    """
    if findings and findings.origin != origin_of(run):
        raise NcmError("these findings are those of another run, or of this one before it was mined again")
    path = report_path(run, out)
    with replacing(path) as partial:
        partial.write_bytes(assemble_report(run, findings or audit(run), size))
    return path


def report_path(run: Run, out: str | PathLike[str] | None = None) -> Path:
    """Settle where the report goes. A name that the user did not choose may replace nothing but an earlier report."""
    if out is not None:
        check_output(Path(out), run)
        check_writable(Path(out))  # before the audit, which may take minutes
        check_suffix(Path(out), "the report", ["html"])
        return Path(out)
    folder = run.folder.resolve() if run.folder.name in ("", "..") else run.folder
    path = folder.parent / f"{folder.name}-audit.html"
    if path.is_file():
        with path.open("rb") as file:
            if SIGNATURE.encode() not in file.read(1024):
                raise file_error(path, "this exists and is no report, so it is left alone; name another with -o")
    return path
