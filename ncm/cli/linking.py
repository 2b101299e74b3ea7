"""The command that finds pairs, those that score it, and what the summary of a run says about its pairing."""

from contextlib import nullcontext
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import ncm
from ncm.cli.options import PATH, Command, layout_options, settings_options, split_commas, threads_option
from ncm.match.linking.options import FOLDS, RANDOMIZERS, SCORES, SEGMENTS, Linking

if TYPE_CHECKING:
    import pandas as pd

    from ncm.run import Run

_USUAL = Linking()
_PAIRING_NOTES = {
    "renumbered": "Renumbered: {count:,} pairs whose ids did not match were paired by content, such as {example}.",
    "moved": "Moved: {count:,} pairs stand in another place in the target, such as {example}.",
    "reused": "Re-used: {count:,} pairs in otherwise different texts were mined alone, such as {example}.",
}


def _folds(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in split_commas(context, parameter, values) if name != "none") if values else _USUAL.fold


def linking_options(command: Command) -> Command:
    """The texts, and one option for each field of Linking."""
    for option in reversed(
        (
            click.argument("source", type=PATH),
            click.argument("target", type=PATH, required=False),
            click.option("--all", "all_links", is_flag=True, help="Keep all links of a passage, as for quotations."),
            click.option("--feedback/--no-feedback", default=True, help="Mine the links and link again. Default: yes."),
            click.option("--segment", type=click.Choice(SEGMENTS), help="Default: passages, or sentences of prose."),
            click.option("--window", default=_USUAL.window, metavar="N", show_default=True, help="Words in a window."),
            click.option(
                "--fold",
                multiple=True,
                callback=_folds,
                metavar="KINDS",
                help=f"Any of {', '.join(FOLDS)}; or none. Default: {','.join(_USUAL.fold)}.",
            ),
            click.option("--dictionary", type=PATH, metavar="RUN", help="Apply the dictionary of a run first."),
            click.option("--ngram", default=_USUAL.ngram, metavar="N", show_default=True, help="Words in a feature."),
            click.option("--density", default=_USUAL.density, show_default=True, help="Share of features to keep."),
            click.option("--score", type=click.Choice(SCORES), default=_USUAL.score, show_default=True),
            click.option("--threshold", type=float, help="The lowest score. Default: chosen from the scores."),
            settings_options,
            layout_options,
            threads_option,
        )
    ):
        command = option(command)
    return command


def _choices(options: dict[str, Any]) -> tuple[Linking, "ncm.Settings"]:
    own = {field.name for field in fields(Linking)}
    return (
        Linking(**{name: options[name] for name in own}),
        ncm.Settings(**{name: value for name, value in options.items() if name not in own}),
    )


@click.command()
@click.option(
    "-o", "--out", type=PATH, metavar="FILE", help="A .tsv, .csv, .xlsx or .jsonl file. Default: standard output."
)
@linking_options
def link(source: Path, target: Path | None, out: Path | None, threads: int | None, **options: Any) -> None:
    """Find the pairs between two texts or within one, ignoring ids and order."""
    from ncm.api.outputs import check_output
    from ncm.cli.terminal import print_table, progress_bars
    from ncm.core.output import replacing
    from ncm.exports.spreadsheets import WRITERS, file_type

    if out:
        check_output(out, options["dictionary"] and ncm.open_run(options["dictionary"]), filter(None, (source, target)))
    write = WRITERS[file_type(out) if out else "tsv"]
    with replacing(out) if out else nullcontext() as partial:
        with progress_bars() as progress:
            links = ncm.link(source, target, *_choices(options), threads=threads, progress=progress)
        if partial:
            write(partial, [links])
        else:
            print_table(links)


@click.command("links")
@click.argument("links", type=PATH)
@click.argument("texts", nargs=-1, type=PATH, metavar="[SOURCE TARGET]")
@click.option("--gold", type=PATH, metavar="FILE", help="The right links, with columns source_id and target_id.")
@layout_options
def score_links(links: Path, texts: tuple[Path, ...], gold: Path | None, **layout: Any) -> None:
    """Score links against a gold file, or against the ids that two texts share."""
    from ncm.cli.terminal import print_table

    print_table(ncm.evaluate_links(links, gold, texts=texts, settings=ncm.Settings(**layout)))


@click.command()
@click.option(
    "--randomizer",
    "randomizers",
    multiple=True,
    type=click.Choice(RANDOMIZERS, case_sensitive=False),
    default=RANDOMIZERS,
    help="Letters, words, words and lengths, Markov text, edits. Default: all.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@linking_options
def ability(
    source: Path, target: Path | None, randomizers: tuple[str, ...], seed: int, threads: int | None, **options: Any
) -> None:
    """Mining ability: the links in the texts against those in randomised copies."""
    from ncm.cli.terminal import print_table, progress_bars

    with progress_bars() as progress:
        table = ncm.mining_ability(
            source, target, *_choices(options), randomizers=randomizers, seed=seed, threads=threads, progress=progress
        )
    print_table(table)


@click.command()
@linking_options
def compression(source: Path, target: Path | None, threads: int | None, **options: Any) -> None:
    """Text re-use compression: the sum of the links' scores for each pair of units."""
    from ncm.cli.terminal import print_table, progress_bars

    with progress_bars() as progress:
        table = ncm.reuse_compression(source, target, *_choices(options), threads=threads, progress=progress)
    print_table(table)


def pairing_notes(run: "Run") -> list[str]:
    import pyarrow as pa
    import pyarrow.compute as pc

    is_noted = (
        pc.field("pairing").isin([*_PAIRING_NOTES]) & (pc.field("source_id") != "") & (pc.field("target_id") != "")
    )
    noted = pa.concat_tables(
        shard.filter(is_noted) for shard in run.store.shards(["pairing", "source_id", "target_id"])
    )
    notes = [
        _PAIRING_NOTES[str(pairing)].format(count=len(rows), example=_example(rows))
        for pairing, rows in noted.to_pandas().groupby("pairing")
    ]
    return [*notes, "The column `pairing` of `ncm export --format pairs` marks them."] if notes else []


def _example(pairs: "pd.DataFrame") -> str:
    """The first of those with the fewest passages."""
    texts = pairs["source_id"] + " with " + pairs["target_id"]
    return str(texts.iloc[int(texts.str.count(r"\+").argmin())])
