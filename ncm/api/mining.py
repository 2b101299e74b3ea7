"""Mine versions or pairs into a run."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

import pandas as pd

from ncm.api.inputs import AnyPath, Pairs, layout_of, linked_texts, numbered_links, reading_notes, versions_to_mine
from ncm.core.workers import Execution, start_workers
from ncm.errors import NcmError
from ncm.exports.run_tables import finish_run
from ncm.match.pairing.direction import Directions, oldest_of
from ncm.pipeline import mine_texts
from ncm.readers.collection import Collection, read_collection
from ncm.readers.files import rereadable
from ncm.readers.pairs.tracer import read_tracer
from ncm.readers.word_pairs import frame_word_pairs, read_word_pairs
from ncm.resources import shipped_folder
from ncm.run import Run, open_run
from ncm.settings import Settings
from ncm.store.folder import writing_run
from ncm.store.manifest import describe_input
from ncm.store.verdicts import stored_verdicts
from ncm.text.passages import LACUNA, LinkedTexts, Version
from ncm.variants.review.verdicts import verdict_table

SAMPLE = ("tyndale", "kjv", "asv", "web")


def mine(
    versions: AnyPath | Sequence[AnyPath | Version],
    out: AnyPath,
    settings: Settings | None = None,
    **execution: Unpack[Execution],
) -> Run:
    """Mine `versions`, given oldest first, into the folder `out`. Each earlier one is the source of each later one.

    Each is a Version or a file, which may hold several: the columns of a table, or the witnesses of a collation.
    One folder alone is a collection, whose documents are searched for editions and for quotations.
    `settings` say how to read and mine them. The work runs on so many `threads`, by default one for each core, or on
    the Dask cluster at the address `scheduler`. `progress` hears of it by `step(stage, done, total)` and `say(text)`.
    """
    settings = settings or Settings()
    given = [versions] if isinstance(versions, str | PathLike | Version | pd.DataFrame) else [*versions]
    if wrong := [item for item in given if not isinstance(item, str | PathLike | Version)]:
        raise NcmError(f"a version is a file or a Version, not {type(wrong[0]).__name__}; for pairs use mine_pairs")
    with _input_paths(given) as inputs, _input_paths(settings.packs) as packs:
        paths, settings = iter(inputs), replace(settings, packs=tuple(packs))
        is_folder = len(given) == len(inputs) == 1 and inputs[0].is_dir()
        collection = read_collection(inputs[0], layout_of(settings)) if is_folder else None
        items = [item if isinstance(item, Version) else next(paths) for item in given]
        read = collection.documents if collection else versions_to_mine(items, settings)
        if any(version.has_lacunae for version in read) and LACUNA not in settings.lacunae:
            settings = replace(settings, lacunae=(*settings.lacunae, LACUNA))
        # The order inside one file may be that of the alphabet.
        oldest = oldest_of(read, len(given) > 1)
        return _write_run(
            collection or read, inputs, Path(out), settings, execution, oldest, in_memory=len(inputs) < len(given)
        )


def mine_pairs(pairs: Pairs, out: AnyPath, settings: Settings | None = None, **execution: Unpack[Execution]) -> Run:
    """Mine `pairs` that are linked already: a file, a DataFrame or (source, target) texts. See `mine` for the rest."""
    settings = settings or Settings()
    with _input_paths([pairs]) as inputs:
        directions = Directions(settings.order, settings.base)
        links = linked_texts(inputs[0] if inputs else pairs, settings, directions, every_row=False)
        return _write_run(links, inputs, Path(out), settings, execution)


def mine_corpus(
    corpus: AnyPath, links: AnyPath, out: AnyPath, settings: Settings | None = None, **execution: Unpack[Execution]
) -> Run:
    """Mine a `corpus` with its .link or .score file `links`, as TRACER writes them. The rest is as for `mine`."""
    settings = settings or Settings()
    with _input_paths([corpus, links]) as inputs:
        return _write_run(read_tracer(inputs[0], inputs[1], settings.layout()), inputs, Path(out), settings, execution)


def mine_word_pairs(
    pairs: Pairs, out: AnyPath, settings: Settings | None = None, **execution: Unpack[Execution]
) -> Run:
    """Learn from trusted `pairs` of words in running order: a file, a DataFrame or (old, new) strings.

    The versions are named old and new. The rest is as for `mine`.
    """
    trusted = replace(settings or Settings(), method="trusted")
    with _input_paths([pairs]) as inputs:
        if isinstance(pairs, pd.DataFrame):
            pairs = frame_word_pairs(pairs)
        words = read_word_pairs(inputs[0], trusted.encoding) if isinstance(pairs, str | PathLike) else pairs
        return _write_run(numbered_links(words, "old", "new"), inputs, Path(out), trusted, execution)


def demo(out: AnyPath = "demo-run", **execution: Unpack[Execution]) -> Run:
    """Mine the sample, four books of four English Bibles, into the folder `out`. The rest is as for `mine`."""
    versions = [shipped_folder("data") / f"{name}.tsv" for name in SAMPLE]
    return mine(versions, out, Settings(lang="en"), **execution)


@contextmanager
def _input_paths(given: Iterable[object]) -> Iterator[list[Path]]:
    """Give those inputs that are files, in a form that can be read twice, since the run records their hashes."""
    with ExitStack() as stack:
        yield [stack.enter_context(rereadable(Path(item))) for item in given if isinstance(item, str | PathLike)]


def _write_run(
    texts: list[Version] | Collection | Iterator[LinkedTexts],
    files: list[Path],
    out: Path,
    settings: Settings,
    execution: Execution,
    oldest: tuple[str, str] | None = None,
    in_memory: bool = False,
) -> Run:
    with (
        _input_paths(settings.packs) as packs,
        _input_paths(settings.word_lists) as word_lists,
        writing_run(out) as folder,
        start_workers(**execution) as workers,
    ):
        settings = replace(settings, packs=tuple(packs), word_lists=tuple(word_lists))
        verdicts = verdict_table(stored_verdicts(out))
        manifest = mine_texts(folder, texts, settings, workers, oldest)
        manifest["inputs"] = [describe_input(path) for path in (*files, *settings.files())]
        manifest["in_memory"] = in_memory or not files
        read = texts.documents if isinstance(texts, Collection) else texts
        manifest["reading"] = reading_notes(read, together=read is not texts) if isinstance(read, list) else []
        workers.progress.step("Writing tables", 0, None)
        finish_run(folder, verdicts, manifest)
        workers.progress.step("Writing tables", 1, 1)
    return open_run(out)
