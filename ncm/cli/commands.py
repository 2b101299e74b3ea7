"""The commands. What loads pandas is imported inside them, so that `--help` need not wait for it."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import ncm
from ncm.cli import options
from ncm.cli.options import PATH, pop_record
from ncm.cli.terminal import counted, print_table, progress_bars
from ncm.core.output import replacing
from ncm.core.workers import Execution
from ncm.match.linking.options import RANDOMIZERS


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(ncm.__version__, prog_name="ncm")
def cli() -> None:
    """Find, price and classify the changes between versions of a text. Try `ncm demo` first."""


@cli.command()
@options.file("-o", "--out", default="demo-run", show_default=True, metavar="RUN")
@options.threads
def demo(out: Path, threads: int | None) -> None:
    """Mine the sample: four books of four English Bibles."""
    from ncm.cli.summary import print_summary

    with progress_bars() as progress:
        run = ncm.demo(out, threads=threads, progress=progress)
    print_summary(run)


@cli.command()
@click.argument("versions", nargs=-1, type=PATH)
@options.file("-o", "--out", required=True, metavar="RUN", help="The folder to write.")
@options.file("--pairs", help="Linked pairs: a table, or passim's or TextPAIR's output.")
@options.file("--corpus", help="TRACER's corpus.")
@options.file("--links", help="Its .link or .score file.")
@options.file("--word-pairs", help="Trusted lines of old<TAB>new, in running order.")
@options.settings
@options.threads
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def mine(versions: tuple[Path, ...], out: Path, threads: int | None, scheduler: str | None, **choices: Any) -> None:
    """Mine versions, given oldest first, or linked pairs."""
    from ncm.cli.summary import print_summary

    pairs, corpus, links, word_pairs = map(choices.pop, ("pairs", "corpus", "links", "word_pairs"))
    if bool(versions) + bool(pairs) + bool(corpus) + bool(word_pairs) != 1 or bool(corpus) != bool(links):
        raise click.UsageError("give one of: versions, --pairs, --corpus with --links, --word-pairs")
    settings = ncm.Settings(**choices)
    with progress_bars() as progress:
        execution = Execution(threads=threads, scheduler=scheduler, progress=progress)
        if pairs:
            run = ncm.mine_pairs(pairs, out, settings, **execution)
        elif corpus:
            run = ncm.mine_corpus(corpus, links, out, settings, **execution)
        elif word_pairs:
            run = ncm.mine_word_pairs(word_pairs, out, settings, **execution)
        else:
            run = ncm.mine(versions, out, settings, **execution)
    print_summary(run)


@cli.command()
@options.file("--pairs", required=True, help="A table with columns source and target.")
@click.option("--tokenized", is_flag=True, help="Tokens are what spaces separate.")
@options.layout
@options.language
@options.threads
def align(pairs: Path, tokenized: bool, threads: int | None, **choices: Any) -> None:
    """Print word links (0-0 1-2), a line for each pair."""
    with progress_bars() as progress:
        for links in ncm.align(pairs, ncm.Settings(**choices), tokenized=tokenized, threads=threads, progress=progress):
            print(" ".join(f"{source}-{target}" for source, target in links))


@cli.command()
@options.file("-o", "--out", help="A .tsv, .csv, .xlsx or .jsonl file. Default: standard output.")
@options.file("--ngrams", help="Find what SOURCE takes from a text with these counts of n-grams.")
@options.linking
def link(source: Path, target: Path | None, out: Path | None, **choices: Any) -> None:
    """Find the pairs between two texts or within one, ignoring ids and order."""
    from ncm.api.outputs import check_output
    from ncm.exports.spreadsheets import writer_for

    if out:
        inputs = filter(None, (source, target, choices["ngrams"]))
        check_output(out, choices["dictionary"] and ncm.open_run(choices["dictionary"]), inputs)
        write = writer_for(out)
    with replacing(out) if out else nullcontext() as partial:
        links = _call_linking(ncm.link, source, target, **choices)
        if partial:
            write(partial, [links])
        else:
            print_table(links)


def _call_linking(function: Callable[..., Any], source: Path, target: Path | None, **choices: Any) -> Any:
    """Call a function that links texts, with what `options.linking` has gathered and its own options."""
    linking, settings = pop_record(ncm.Linking, choices), pop_record(ncm.Settings, choices)
    with progress_bars() as progress:
        return function(source, target, linking, settings, progress=progress, **choices)


@cli.command()
@options.run
@click.argument("passage_id", metavar="ID")
def show(run: Path, passage_id: str) -> None:
    """Show one passage in all versions, with its programs."""
    from ncm.cli.passage import print_passage

    print_passage(ncm.open_run(run).store, passage_id)


@cli.command()
@options.run
@click.argument("word")
@options.part
@click.option("--all", "show_all", is_flag=True, help="Everything, not only what is commonest.")
@click.option("--places", is_flag=True, help="Every place of the word, instead of its variants.")
def lookup(run: Path, word: str, show_all: bool, places: bool, **part: Any) -> None:
    """Show what each version does with a word, and its variants.

    A lemma finds all its forms, and * stands for any letters.
    """
    from ncm.cli.lookup import print_lookup

    print_lookup(ncm.open_run(run).narrowed(ncm.Selection(**part)), word, show_all, places)


@cli.command()
@options.run
def cite(run: Path) -> None:
    """Print a line to cite a run by."""
    click.echo(ncm.open_run(run).citation())


@cli.command()
@options.run
@click.argument("file", type=PATH, required=False)
@options.encoding
@click.option("--ask", is_flag=True, help="Answer questions here, about the pairs where that is worth most.")
@click.option("--refit", is_flag=True, help="Learn from all verdicts of the run, and judge its other pairs anew.")
def review(run: Path, file: Path | None, encoding: str | None, ask: bool, refit: bool) -> None:
    """Take your verdicts from an edited variant list, or ask for them.

    In the column `verdict` write accepted or rejected. To reclassify a pair, change its class or type.
    """
    from ncm.cli.reviews import print_review, put_question

    if not (file or ask or refit):
        raise click.UsageError("Give a FILE with verdicts, --ask or --refit.")
    if file:
        print_review(ncm.review(ncm.open_run(run), file, encoding=encoding, refit=refit and not ask))
    if ask:
        print_review(done := ncm.ask(ncm.open_run(run), put_question))
        if done.verdicts.empty:
            click.echo("Nothing was answered, or no pair is in doubt.")
    if refit and (ask or not file):
        print_review(ncm.review(ncm.open_run(run), refit=True))


class _ListingFormats(click.Command):
    """A command whose help lists the formats. It asks for them only then, since they load every library."""

    def format_epilog(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        from ncm.exports.registry import EXPORTS

        for heading in dict.fromkeys(export.heading for export in EXPORTS.values()):
            with formatter.section(heading):
                formatter.write_text(", ".join(name for name, export in EXPORTS.items() if export.heading == heading))


@cli.command(cls=_ListingFormats)
@options.run
@click.option("--format", "name", required=True, metavar="NAME", help="See below.")
@options.file("-o", "--out", required=True)
@options.selection
@click.option("--references", is_flag=True, help="Add every place of each variant.")
@click.option("--base", metavar="VERSION", help="The text of an apparatus. Default: the run's base, or the oldest.")
@options.goal
def export(run: Path, name: str, out: Path, references: bool, base: str | None, **choices: Any) -> None:
    """Write a run's results in another format."""
    selection, goal = pop_record(ncm.Selection, choices), ncm.Goal(**choices)
    if note := ncm.export(ncm.open_run(run), name, out, selection, references=references, goal=goal, base=base):
        click.echo(note, err=True)


@cli.command()
@options.run
@click.argument("file", type=PATH, metavar="INPUT")
@options.file("-o", "--out", metavar="OUT", help="A file, or for a folder a folder. Default: standard output.")
@options.goal
@options.min_confidence
@click.option("--word-per-line", is_flag=True, help="Each line is one word of a running text.")
@click.option("--column", metavar="NAME", help="The column of a table to normalise. Default: text.")
@options.file("--changes", help="Write a table of every change.")
@options.threads
def normalize(run: Path, file: Path, out: Path | None, threads: int | None, **choices: Any) -> None:
    """Normalise plain text, a table's text column, TEI or CoNLL-U, or a folder of them."""
    goal = pop_record(ncm.Goal, choices)
    if file.is_dir() and not out:
        raise click.UsageError("a folder is normalised into a folder; name that with -o")
    normalizer = ncm.load_normalizer(ncm.open_run(run), goal)
    if not (file.is_dir() and out):
        ncm.normalize_file(normalizer, file, out or sys.stdout.buffer, encoding=goal.encoding, **choices)
        return
    with progress_bars() as progress:
        failures = ncm.normalize_folder(
            normalizer, file, out, encoding=goal.encoding, threads=threads, progress=progress, **choices
        )
    if failures:
        raise ncm.NcmError(f"{counted(len(failures), 'file')} could not be normalised; the others are in {out}")


@cli.command()
@options.run
@options.file("-o", "--out", help="The report. Default: RUN-audit.html, beside the run.")
def audit(run: Path, out: Path | None) -> None:
    """Print what changed, where and how consistently, and write the HTML report."""
    from ncm.api.auditing import report_path
    from ncm.cli.findings import print_findings

    opened = ncm.open_run(run)
    path = report_path(opened, out)
    with progress_bars() as progress:
        progress.step("Auditing", 0, None)
        findings = ncm.audit(opened)
        ncm.write_report(opened, path, findings)
    print_findings(findings)
    click.echo(f"The report is {path}. Any table in full: ncm export {run} --format policies -o FILE", err=True)


@cli.command()
@options.run
@click.argument("source", required=False)
@click.argument("target", required=False)
@click.option("--rules", type=click.IntRange(1), default=30, show_default=True, help="So many for each pair.")
def program(run: Path, source: str | None, target: str | None, rules: int) -> None:
    """Print the rules that turn one version into another, with their conditions."""
    from ncm.cli.program import MAX_PROGRAMS, print_program

    opened = ncm.open_run(run)
    if not source and (count := len(opened.comparisons())) > MAX_PROGRAMS:
        raise click.UsageError(f"the run has {count:,} pairs of versions; name a SOURCE and a TARGET")
    with progress_bars() as progress:
        progress.step("Following rules", 0, None)
        table = ncm.audit(opened).program(source, target, rules=rules)
    print_program(table, opened.comparisons())


@cli.group()
def evaluate() -> None:
    """Score against your own gold data, or without any. Each prints a TSV table."""


@evaluate.command()
@options.run
@click.argument("gold", type=PATH)
@options.goal
@options.min_confidence
def normalization(run: Path, gold: Path, **goal: Any) -> None:
    """Score a run's normaliser on lines of old<TAB>new."""
    normalizer = ncm.load_normalizer(ncm.open_run(run), ncm.Goal(**goal))
    print_table(ncm.evaluate_normalization(normalizer, gold, encoding=goal["encoding"]))


@evaluate.command()
@click.argument("gold", type=PATH)
@options.file("--pairs", "more_pairs", help="Further pairs to learn from, without links.")
@click.option("--partial", is_flag=True, help="GOLD links only some words: judge no link of another.")
@options.language
@options.encoding
@options.threads
def alignment(gold: Path, **choices: Any) -> None:
    """Score word links on a table with columns source, target, sure and, if you have it, possible."""
    settings = pop_record(ncm.Settings, choices)
    with progress_bars() as progress:
        scores = ncm.evaluate_alignment(gold, settings, progress=progress, **choices)
    print_table(scores)


@evaluate.command()
@click.argument("links", type=PATH)
@click.argument("texts", nargs=-1, type=PATH, metavar="[SOURCE TARGET]")
@options.file("--gold", help="The right links, with columns source_id and target_id.")
@options.layout
def links(links: Path, texts: tuple[Path, ...], gold: Path | None, **layout: Any) -> None:
    """Score links against a gold file, or against the ids that two texts share."""
    print_table(ncm.evaluate_links(links, gold, texts=texts, settings=ncm.Settings(**layout)))


@evaluate.command()
@click.option(
    "--randomizer",
    "randomizers",
    multiple=True,
    type=click.Choice(RANDOMIZERS, case_sensitive=False),
    default=RANDOMIZERS,
    help="Letters, words, words and lengths, Markov text, edits. Default: all.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@options.linking
def ability(**choices: Any) -> None:
    """Mining ability: the links in the texts against those in randomised copies."""
    print_table(_call_linking(ncm.mining_ability, **choices))


@evaluate.command()
@options.linking
def compression(**choices: Any) -> None:
    """Text re-use compression: the sum of the links' scores for each pair of units."""
    print_table(_call_linking(ncm.reuse_compression, **choices))
