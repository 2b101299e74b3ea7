"""Mine versions or pairs into a run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from os import PathLike
from pathlib import Path

import pandas as pd

from ncm.errors import NcmError
from ncm.formats.files import check_readable
from ncm.formats.passage_tables import pair_of, read_pairs, read_version
from ncm.formats.word_pairs import read_word_pairs
from ncm.resources import shipped_folder
from ncm.run import store
from ncm.run.folder import file_hash, write_manifest, writing_run
from ncm.run.mining import mine_into
from ncm.run.pairing import pair_versions
from ncm.run.results import Run, open_run
from ncm.run.settings import Settings
from ncm.run.tables import write_tables
from ncm.shards.workers import Progress, Workers, start_workers
from ncm.text.passages import Pair, Passage, Version, side_text
from ncm.variants.listing import REVIEW_COLUMNS

AnyPath = str | PathLike[str]
SAMPLE = ("tyndale", "kjv", "asv", "web")


def mine(
    versions: Sequence[AnyPath | Version],
    out: AnyPath,
    settings: Settings | None = None,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Run:
    """Mine versions, given oldest first, into the folder `out`. Each earlier one is the source of each later one."""
    if isinstance(versions, str) or len(versions) < 2:
        raise NcmError("mining needs at least two versions")
    read = [version if isinstance(version, Version) else read_version(Path(version)) for version in versions]
    name, count = Counter(version.name for version in read).most_common(1)[0]
    if count > 1:
        raise NcmError(f"two versions are named {name!r}; a version is named by its file, so rename one")
    inputs = [Path(version) for version in versions if not isinstance(version, Version)]
    settings = settings or Settings()
    pairs = partial(pair_versions, [*combinations(read, 2)], settings)
    return _write_run(pairs, inputs, Path(out), settings, threads, progress)


def mine_pairs(
    pairs: AnyPath | Iterable[tuple[str, str]],
    out: AnyPath,
    settings: Settings | None = None,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Run:
    """Mine pairs that are linked already: a file of them, or (source, target) texts."""
    inputs = [Path(pairs)] if isinstance(pairs, str | PathLike) else []
    with_text = (pair for pair in linked_pairs(pairs) if side_text(pair.source + pair.target).strip())
    return _write_run(lambda _: with_text, inputs, Path(out), settings or Settings(), threads, progress)


def mine_word_pairs(
    pairs: AnyPath | Iterable[tuple[str, str]],
    out: AnyPath,
    settings: Settings | None = None,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Run:
    """Learn from trusted (old, new) words in running order, or a file of them. The versions are named old and new."""
    inputs = [Path(pairs)] if isinstance(pairs, str | PathLike) else []
    words = read_word_pairs(Path(pairs)) if isinstance(pairs, str | PathLike) else pairs
    trusted = replace(settings or Settings(), method="trusted")
    return _write_run(lambda _: _numbered(words, "old", "new"), inputs, Path(out), trusted, threads, progress)


def demo(out: AnyPath = "demo-run", *, threads: int | None = None, progress: Progress | None = None) -> Run:
    """Mine the sample: four books of four English Bibles."""
    versions = [shipped_folder("data") / f"{name}.tsv" for name in SAMPLE]
    return mine(versions, out, Settings(lang="en"), threads=threads, progress=progress)


def linked_pairs(pairs: AnyPath | Iterable[tuple[str, str]]) -> Iterator[Pair]:
    if isinstance(pairs, str | PathLike):
        return read_pairs(Path(pairs))
    return _numbered(pairs, "source", "target")


def _numbered(texts: Iterable[tuple[str, str]], source_version: str, target_version: str) -> Iterator[Pair]:
    for number, (source, target) in enumerate(texts, 1):
        yield pair_of(source_version, target_version, Passage(str(number), source), Passage(str(number), target))


def _write_run(
    pairs: Callable[[Workers], Iterable[Pair]],
    inputs: Sequence[Path],
    out: Path,
    settings: Settings,
    threads: int | None,
    progress: Progress | None,
) -> Run:
    with writing_run(out) as folder, start_workers(threads, progress) as workers:
        for path in settings.files():
            check_readable(path)
        verdicts = _earlier_verdicts(out)
        manifest = mine_into(folder, pairs(workers), settings, workers)
        manifest["inputs"] = [{"name": path.name, "sha256": file_hash(path)} for path in (*inputs, *settings.files())]
        store.write_table(folder, "review", verdicts)
        workers.progress.step("Writing tables", 0, None)
        write_tables(folder, Run(folder, manifest))
        write_manifest(folder, manifest)
        workers.progress.step("Writing tables", 1, 1)
    return open_run(out)


def _earlier_verdicts(out: Path) -> pd.DataFrame:
    if store.path_of(out, "review").exists():
        return store.read_table(out, "review")
    return pd.DataFrame(columns=REVIEW_COLUMNS, dtype="str")
