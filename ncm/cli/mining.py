"""The commands that learn from pairs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import ncm
from ncm.cli.options import PATH, assignments, layout_options, names_in_order, settings_options, threads_option

if TYPE_CHECKING:
    from ncm.core.workers import Execution


@click.command()
@click.option("-o", "--out", type=PATH, default="demo-run", show_default=True, metavar="RUN")
@threads_option
def demo(out: Path, threads: int | None) -> None:
    """Mine the sample: four books of four English Bibles."""
    from ncm.cli.summary import print_summary
    from ncm.cli.terminal import progress_bars

    with progress_bars() as progress:
        run = ncm.demo(out, threads=threads, progress=progress)
    print_summary(run)


@click.command()
@click.argument("versions", nargs=-1, type=PATH)
@click.option("-o", "--out", type=PATH, required=True, metavar="RUN", help="The folder to write.")
@click.option("--pairs", type=PATH, metavar="FILE", help="Linked pairs: a table, or passim's or TextPAIR's output.")
@click.option("--corpus", type=PATH, metavar="FILE", help="TRACER's corpus.")
@click.option("--links", type=PATH, metavar="FILE", help="Its .link or .score file.")
@click.option("--word-pairs", type=PATH, metavar="FILE", help="Trusted lines of old<TAB>new, in running order.")
@layout_options
@click.option("--order", multiple=True, callback=names_in_order, metavar="A,B", help="The versions, oldest first.")
@click.option("--base", metavar="VERSION", help="Compare each version with this one only.")
@click.option("--ignore-ids", is_flag=True, help="Pair passages by content alone.")
@settings_options
@click.option(
    "--variety",
    "varieties",
    multiple=True,
    callback=assignments,
    metavar="VERSION=NAME",
    help="Tag a version with its dialect.",
)
@click.option(
    "--method",
    type=click.Choice(["full", "published"]),
    default="full",
    help="published: list only what Büchler's rule finds.",
)
@threads_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def mine(
    versions: tuple[Path, ...],
    out: Path,
    pairs: Path | None,
    corpus: Path | None,
    links: Path | None,
    word_pairs: Path | None,
    threads: int | None,
    scheduler: str | None,
    **choices: Any,
) -> None:
    """Mine versions, given oldest first, or linked pairs."""
    from ncm.cli.summary import print_summary
    from ncm.cli.terminal import progress_bars

    if bool(versions) + bool(pairs) + bool(corpus) + bool(word_pairs) != 1 or bool(corpus) != bool(links):
        raise click.UsageError("give one of: versions, --pairs, --corpus with --links, --word-pairs")
    settings = ncm.Settings(**choices)
    with progress_bars() as progress:
        execution: Execution = {"threads": threads, "scheduler": scheduler, "progress": progress}
        if pairs:
            run = ncm.mine_pairs(pairs, out, settings, **execution)
        elif corpus and links:
            run = ncm.mine_corpus(corpus, links, out, settings, **execution)
        elif word_pairs:
            run = ncm.mine_word_pairs(word_pairs, out, settings, **execution)
        else:
            run = ncm.mine(versions, out, settings, **execution)
    print_summary(run)


@click.command()
@click.option("--pairs", type=PATH, required=True, metavar="FILE", help="A table with columns source and target.")
@click.option("--tokenized", is_flag=True, help="Tokens are what spaces separate.")
@layout_options
@settings_options
@threads_option
def align(pairs: Path, tokenized: bool, threads: int | None, **choices: Any) -> None:
    """Print word links (0-0 1-2), a line for each pair."""
    from ncm.cli.terminal import progress_bars

    with progress_bars() as progress:
        for links in ncm.align(pairs, ncm.Settings(**choices), tokenized=tokenized, threads=threads, progress=progress):
            print(" ".join(f"{source}-{target}" for source, target in links))
