"""Tell a newcomer what mining found, and what to open next."""

import shlex
from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rich.table import Column, Table

from ncm.cli.terminal import counted, results_console
from ncm.lexicon.edit_types import CLASS_TYPES
from ncm.run import Run
from ncm.variants.listing import named

_MAX_COMPARISONS = 21
_MAX_NOTES = 10
_EXAMPLES = 4
_PAIRING_NOTES = {
    "renumbered": "Renumbered: {count:,} pairs whose ids did not match were paired by content, such as {example}.",
    "moved": "Moved: {count:,} pairs stand in another place in the target, such as {example}.",
    "reused": "Re-used: {count:,} pairs in otherwise different texts were mined alone, such as {example}.",
}
_STATUS_NOTES = {
    "missing": "passages that one version lacks, each one edit",
    "mismatched": "pairs whose sides do not match, left out of the variant list",
    "gap": "passages not compared, since one version lacks the whole part or is unknown there",
}


def print_summary(run: Run) -> None:
    console, comparisons, variants = results_console(), run.comparisons(), run.variants()
    pairs = counted(comparisons["paired"].sum(), "pair")
    console.print(f"Mined {pairs} of passages. {_language(run)}\n", soft_wrap=True)
    collection = run.manifest.get("collection")
    console.print(_borrowing_table(run.borrowings()) if collection else _comparison_table(comparisons))
    for line in _collection_notes(run) if collection else [*run.manifest["reading"], *_pairing_notes(run)]:
        console.print(line, soft_wrap=True)
    for status, note in _STATUS_NOTES.items():
        if count := comparisons[status].sum():
            console.print(f"{status.capitalize()}: {count:,} {note}.", soft_wrap=True)
    if not run.manifest["directed"]:
        console.print(_direction(comparisons), soft_wrap=True)
    console.print(f"\nFound {counted(len(variants), 'variant')}.\n")
    if len(variants):
        console.print(_class_table(variants))
        console.print()
    console.print("Next:")
    console.print(_next_steps(run, variants))
    console.print(f"\nTo cite: {run.citation()}", soft_wrap=True)


def _pairing_notes(run: Run) -> Iterator[str]:
    """Tell of each unusual way in which pairs were found. Its example is the first pair with the fewest passages."""
    has_both_sides = (pc.field("source_id") != "") & (pc.field("target_id") != "")
    is_noted = pc.field("pairing").isin([*_PAIRING_NOTES]) & has_both_sides
    shards = run.store.shards(["pairing", "source_id", "target_id"])
    noted = pa.concat_tables(shard.filter(is_noted) for shard in shards).to_pandas()
    for pairing, rows in noted.groupby("pairing"):
        examples = rows["source_id"] + " with " + rows["target_id"]
        yield _PAIRING_NOTES[pairing].format(count=len(rows), example=min(examples, key=lambda ids: ids.count("+")))
    if len(noted):
        yield "The column `pairing` of `ncm export --format pairs` marks them."


def _collection_notes(run: Run) -> Iterator[str]:
    collection, reading = run.manifest["collection"], run.manifest["reading"]
    yield f"Read {counted(collection['documents'], 'document')}."
    if words := collection["boilerplate"]:
        yield f"Boilerplate: {counted(words, 'word')} that many documents share, and that make no relation."
    if unrelated := collection["unrelated"]:
        other = run.manifest["settings"]["base"] or "any other"
        yield f"Unrelated: {len(unrelated):,} with no passage in common with {other}: {named(unrelated)}."
    for lines in ([f"Not read: {cause}" for cause in collection["unread"]], reading):
        yield from lines[:_MAX_NOTES]
        if len(lines) > _MAX_NOTES:
            yield f"And {len(lines) - _MAX_NOTES:,} more like that, in run.json."


def _borrowing_table(borrowings: pd.DataFrame) -> Table:
    """Show the largest borrowings, in the order of all."""
    versions = (Column(heading, overflow="fold") for heading in ("source", "target", "relation"))
    table = Table(
        *versions, Column("words", justify="right"), Column("fidelity", justify="right"), box=None, pad_edge=False
    )
    for row in borrowings.nlargest(_MAX_COMPARISONS, "words").sort_index().to_dict("records"):
        figures = f"{row['words']:,}", f"{row['fidelity']:.3f}"
        relation = row["relation"] + ", undirected" * (not row["directed"])
        table.add_row(row["source_version"], row["target_version"], relation, *figures)
    if len(borrowings) > _MAX_COMPARISONS:
        table.add_row(f"and {len(borrowings) - _MAX_COMPARISONS:,} more")
    return table


def _language(run: Run) -> str:
    language = run.manifest["language"]
    if language["pack"]:
        return f"Language: {language['code']}."
    lacking = "no full pack, so its dictionary and" if language["dictionary"] else "no resources, so"
    return f"Language: {language['code']}, which has {lacking} language-neutral methods were used."


def _direction(comparisons: pd.DataFrame) -> str:
    count = int((~comparisons["directed"]).sum())
    which = "the pairs" if count == len(comparisons) else f"{count:,} of the {len(comparisons):,} pairs of versions"
    return (
        f"Undirected: nothing tells which side of {which} is the earlier, so source and target only name the sides, "
        "and text that one side lacks is called one-sided. --order or --base gives a direction."
    )


def _comparison_table(comparisons: pd.DataFrame) -> Table:
    versions = (Column(heading, overflow="fold") for heading in ("source", "target"))
    numbers = (Column(heading, justify="right") for heading in ("pairs", "bytes to encode the target", "bits per word"))
    table = Table(*versions, *numbers, box=None, pad_edge=False)
    for row in comparisons.nlargest(_MAX_COMPARISONS, "paired").sort_index().to_dict("records"):
        figures = f"{row['paired']:,}", f"{row['bits'] / 8:,.0f}", f"{row['bits'] / max(row['target_words'], 1):.2f}"
        table.add_row(row["source_version"], row["target_version"], *figures)
    if len(comparisons) > _MAX_COMPARISONS:
        table.add_row(f"and {len(comparisons) - _MAX_COMPARISONS:,} more")
    return table


def _class_table(variants: pd.DataFrame) -> Table:
    table = Table("class", Column("variants", justify="right"), "for example", box=None, pad_edge=False)
    for class_ in CLASS_TYPES:
        rows = variants[variants["class"] == class_]
        # The best of each type come first, to show the range.
        shown = rows.iloc[rows.groupby("type").cumcount().argsort(kind="stable")].head(_EXAMPLES)
        examples = (f"{row['source']} → {row['target']} ({row['count']:,})" for row in shown.to_dict("records"))
        table.add_row(class_, f"{len(rows):,}", ", ".join(examples))
    return table


def _next_steps(run: Run, variants: pd.DataFrame) -> Table:
    folder = shlex.quote(str(run.folder))
    first = next(run.store.shards(["source_id", "target_id"])).slice(0, 1).to_pylist()[0]
    table = Table(Column(overflow="fold"), box=None, show_header=False)
    table.add_row(str(run.folder / "variants.tsv"), "the variant list, best supported first")
    table.add_row(str(run.folder / "rules.tsv"), "every rule, with its count and its price in bits")
    table.add_row(str(run.folder / "synonym_sets.tsv"), "sets; see also spelling_clusters.tsv and letter_rules.tsv")
    if len(variants):
        table.add_row(f"ncm lookup {folder} {shlex.quote(variants['source'].iloc[0])}", "what becomes of a word")
    table.add_row(f"ncm show {folder} {shlex.quote(first['source_id'] or first['target_id'])}", "one passage, aligned")
    if "collection" in run.manifest:
        table.add_row(f"ncm export {folder} --format borrowings -o FILE", "all editions and re-uses")
    else:
        table.add_row(f"ncm normalize {folder} FILE", f"another text, in the spelling of {run.versions()[-1]}")
    table.add_row(f"ncm audit {folder}", "what changed, where and how consistently, with a report")
    return table
