"""The commands that learn from pairs."""

from pathlib import Path
from typing import Any

import click

import ncm
from ncm.commands.options import PATH, assignments, settings_options, threads_option


@click.command()
@click.option("-o", "--out", type=PATH, default="demo-run", show_default=True, metavar="RUN")
@threads_option
def demo(out: Path, threads: int | None) -> None:
    """Mine the sample: four books of four English Bibles."""
    from ncm.commands.summary import print_summary
    from ncm.commands.terminal import progress_bars

    with progress_bars() as progress:
        run = ncm.demo(out, threads=threads, progress=progress)
    print_summary(run)


@click.command()
@click.argument("versions", nargs=-1, type=PATH)
@click.option("-o", "--out", type=PATH, required=True, metavar="RUN", help="The folder to write.")
@click.option("--pairs", type=PATH, metavar="FILE", help="Linked pairs, with columns source and target.")
@click.option("--word-pairs", type=PATH, metavar="FILE", help="Trusted lines of old<TAB>new, in running order.")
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
def mine(
    versions: tuple[Path, ...],
    out: Path,
    pairs: Path | None,
    word_pairs: Path | None,
    threads: int | None,
    **choices: Any,
) -> None:
    """Mine versions, given oldest first, or linked pairs."""
    from ncm.commands.summary import print_summary
    from ncm.commands.terminal import progress_bars

    if bool(versions) + bool(pairs) + bool(word_pairs) != 1:
        raise click.UsageError("give one of: two or more versions, --pairs, --word-pairs")
    settings = ncm.Settings(**choices)
    with progress_bars() as progress:
        if pairs:
            run = ncm.mine_pairs(pairs, out, settings, threads=threads, progress=progress)
        elif word_pairs:
            run = ncm.mine_word_pairs(word_pairs, out, settings, threads=threads, progress=progress)
        else:
            run = ncm.mine(versions, out, settings, threads=threads, progress=progress)
    print_summary(run)


@click.command()
@click.option("--pairs", type=PATH, required=True, metavar="FILE", help="A table with columns source and target.")
@click.option("--tokenized", is_flag=True, help="Tokens are what spaces separate.")
@settings_options
@threads_option
def align(pairs: Path, tokenized: bool, threads: int | None, **choices: Any) -> None:
    """Print word links (0-0 1-2), a line for each pair."""
    from ncm.commands.terminal import progress_bars

    with progress_bars() as progress:
        for links in ncm.align(pairs, ncm.Settings(**choices), tokenized=tokenized, threads=threads, progress=progress):
            print(" ".join(f"{source}-{target}" for source, target in links))
