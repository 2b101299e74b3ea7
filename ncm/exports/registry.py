"""Every format that a run can be exported in. `ncm export --help` lists them from here."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ncm.audits.findings import FINDINGS, TREE_TABLES, audit
from ncm.audits.stemma.building import NoStemma, root_of
from ncm.collate.stored import collate_run, link_parts
from ncm.errors import NcmError
from ncm.exports import dictionaries
from ncm.exports.apparatus.entries import build_apparatus
from ncm.exports.apparatus.latex import write_latex
from ncm.exports.collations import write_collatex, write_tei
from ncm.exports.dictionaries import Lines
from ncm.exports.nexus import write_nexus
from ncm.exports.run_tables import TABLES
from ncm.exports.spreadsheets import WRITERS, with_overflow, write_xlsx, writer_for
from ncm.exports.wordnet import write_wordnet
from ncm.normalize.loading import Goal, load_normalizer
from ncm.run import Run
from ncm.text.columns import VERSIONS
from ncm.variants.listing import named
from ncm.variants.selection import Selection

_COLLATED = "The versions, collated"
_IN_ITS_TYPE = "in the file type that FILE ends in"
_NEARLY = 0.8  # of the most pairs that any version has; one with fewer is a fragment, and no base


class Request(NamedTuple):
    run: Run
    selection: Selection
    goal: Goal
    references: bool
    base: str | None


class Export(NamedTuple):
    heading: str  # under which the help lists it
    write: Callable[[Request, Path], str | None]  # may return a note on what the format could not hold
    suffixes: Sequence[str] = tuple(WRITERS)
    takes: Collection[str] = ("selection",)  # the choices of a request that apply


def _table(parts: Callable[[Request], Iterable[pd.DataFrame]], *takes: str, heading: str = "A table") -> Export:
    def write(request: Request, path: Path) -> None:
        writer_for(path)(path, map(request.selection.rows_of, parts(request)))

    return Export(f"{heading}, {_IN_ITS_TYPE}", write, takes=("selection", *takes))


def _variant_list(suffix: str | None) -> Export:
    def write(request: Request, path: Path) -> None:
        writer = WRITERS[suffix] if suffix else writer_for(path)
        table = request.run.variants(request.selection, references=request.references)
        writer(path, [with_overflow(table, "references") if request.references and writer is write_xlsx else table])

    return Export("The variant list", write, [suffix] if suffix else [*WRITERS], ("selection", "references"))


def _tei(request: Request, path: Path) -> None:
    run, selection = request.run, request.selection
    base = request.base or _mining_base(run) or (None if selection == Selection() else _usual_base(run))
    with path.open("w", encoding="utf-8", newline="") as file:
        write_tei(file, *collate_run(run, selection), base, selection)


def _collatex(request: Request, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_collatex(file, *collate_run(request.run, request.selection))


def _apparatus(request: Request, path: Path) -> str:
    from ncm.exports.apparatus.word import write_word  # python-docx is slow to import

    if not request.run.comparisons()[["paired", "mismatched"]].any(axis=None):
        raise NcmError("no passage here stands in two versions, so there is nothing to collate")
    apparatus = build_apparatus(request.run, request.base or _usual_base(request.run), request.selection)
    (write_word if path.suffix.lower() == ".docx" else write_latex)(path, apparatus)
    if not apparatus.absent:
        return ""
    return f"Left out, since they were not compared with {apparatus.base}: {named(apparatus.absent)}. Mine with --base."


def _usual_base(run: Run) -> str:
    """Take the base of mining, or else the oldest or first of the versions that were compared most widely."""
    comparisons = run.comparisons()
    sides = pd.concat(comparisons["paired"].set_axis(comparisons[name]) for name in VERSIONS)
    widths = sides.groupby(level=0).agg(["size", "sum"]).reindex(run.versions())
    widths = widths[widths["size"] == widths["size"].max()]
    wide, root = widths.index[widths["sum"] >= _NEARLY * widths["sum"].max()], root_of(run.manifest)
    return _mining_base(run) or str(root.version if root and root.version in wide else wide[0])


def _mining_base(run: Run) -> str | None:
    base: str | None = run.manifest["settings"].get("base")
    return base if base in run.versions() else None


def _nexus(request: Request, path: Path) -> None:
    if isinstance(stemma := audit(request.run).stemma, NoStemma):
        raise NcmError(stemma.note)
    write_nexus(path, stemma)


def _dictionary(lines_of: Callable[[pd.DataFrame], Lines], table: Callable[[Request], pd.DataFrame]) -> Export:
    def write(request: Request, path: Path) -> str:
        made = lines_of(request.selection.rows_of(table(request)))
        path.write_text("".join(f"{line}\n" for line in made.lines), encoding="utf-8", newline="")
        return f"Left out {made.left_out:,} of the entries, which {made.why}." if made.left_out else ""

    return Export("The dictionary (mappings has its counts)", write, ["txt", "tsv"], ("selection", "goal"))


def _mappings(request: Request) -> pd.DataFrame:
    return load_normalizer(request.run, request.goal).dictionary


def _outcomes(request: Request) -> pd.DataFrame:
    return load_normalizer(request.run, request.goal).outcomes


def _tracer_lemmas(request: Request, path: Path) -> str | None:
    store = request.run.store
    lines_of = partial(dictionaries.tracer_lemmas, store.words, senses=store.language().thesaurus.sense_counts)
    return _dictionary(lines_of, _mappings).write(request, path)


def _of_run(table: Callable[[Run], pd.DataFrame]) -> Export:
    return _table(lambda request: [table(request.run)])


def _selected(table: Callable[[Run, Selection], pd.DataFrame]) -> Export:
    """Export a table that applies the selection itself."""

    def write(request: Request, path: Path) -> None:
        writer_for(path)(path, [table(request.run, request.selection)])

    return Export(f"A table, {_IN_ITS_TYPE}", write)


def _borrowings(request: Request, path: Path) -> str:
    _of_run(Run.borrowings).write(request, path)
    return "" if "collection" in request.run.manifest else "Only a run that was mined from one folder has borrowings."


def _wordnet(request: Request, path: Path) -> None:
    write_wordnet(path, request.run, request.selection.rows_of(request.run.synonym_sets()))


def _of_audit(name: str) -> Export:
    def write(request: Request, path: Path) -> str:
        findings = audit(request.run)
        _table(lambda _: [findings.table(name)]).write(request, path)
        return findings.tree_note() if name in TREE_TABLES else ""

    return _PROGRAM._replace(write=write)


_PROGRAM = _table(lambda request: [audit(request.run).program()], heading="A table of the audit")
_PLAIN = _dictionary(dictionaries.plain_dictionary, _mappings)
EXPORTS = {
    **{suffix: _variant_list(suffix) for suffix in WRITERS},
    **{name: _of_run(table) for name, table in TABLES.items()},
    "variants": _variant_list(None),
    "renderings": _selected(lambda run, selection: run.renderings(None, selection)),
    "glossary": _selected(Run.glossary),
    "concordance": _selected(Run.concordance),
    "borrowings": _of_run(Run.borrowings)._replace(write=_borrowings),
    "edits": _table(lambda request: request.run.edit_parts()),
    "pairs": _table(lambda request: request.run.pair_parts()),
    "pharaoh": _table(lambda request: link_parts(request.run)),
    "mappings": _table(lambda request: [_mappings(request)], "goal"),
    **{name: _of_audit(name) for name in FINDINGS},
    "program": _PROGRAM,
    "apparatus": Export(_COLLATED, _apparatus, ["docx", "tex"], ("selection", "base")),
    "tei": Export(_COLLATED, _tei, ["xml"], ("selection", "base")),
    "collatex": Export(_COLLATED, _collatex, ["json"], ()),
    "nexus": Export(_COLLATED, _nexus, ["nex", "nexus", "nxs"], ()),
    "wordnet": Export("The synonym sets, as WN-LMF", _wordnet, ["xml"]),
    "dictionary": _PLAIN,
    "solr": _dictionary(dictionaries.solr_synonyms, _mappings),
    "tracer-lemmas": _PLAIN._replace(write=_tracer_lemmas),
    "tracer-synonyms": _dictionary(dictionaries.tracer_synonyms, lambda request: request.run.synonym_sets()),
    "norma-training": _dictionary(dictionaries.norma_training, _outcomes),
    "norma-mapper": _dictionary(dictionaries.norma_mapper, _outcomes),
}
