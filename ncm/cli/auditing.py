"""The command that audits a run."""

from pathlib import Path

import click

import ncm
from ncm.cli.options import PATH, run_argument


@click.command()
@run_argument
@click.option("-o", "--out", type=PATH, metavar="FILE", help="The report. Default: RUN-audit.html, beside the run.")
def audit(run: Path, out: Path | None) -> None:
    """Print what changed, where and how consistently, and write the HTML report."""
    from ncm.api.auditing import report_path
    from ncm.cli.findings import print_findings
    from ncm.cli.terminal import progress_bars

    opened = ncm.open_run(run)
    path = report_path(opened, out)
    with progress_bars() as progress:
        progress.step("Auditing", 0, None)
        findings = ncm.audit(opened)
        ncm.write_report(opened, path, findings)
    print_findings(findings)
    click.echo(f"The report is {path}. Any table in full: ncm export {run} --format policies -o FILE", err=True)
