"""Open a run of format 1, which holds its pairs, edits, lists and verdicts, but not what was learned on the way.

Those tables are read where they are. The others come from mining the stored pairs once more, when the first of them is
needed, and wait in the user's cache. So reading never changes a run, and a review writes it in today's format.
"""

import atexit
import hashlib
import logging
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import pandas as pd

from ncm.core.cache import cache_folder
from ncm.core.workers import start_workers
from ncm.errors import NcmError
from ncm.lexicon.language import load_language
from ncm.lexicon.pack import word_list_pack
from ncm.settings import Settings
from ncm.store.manifest import file_hash, files_under, is_intact, read_manifest, write_manifest
from ncm.store.parquet import Tables, table_of_columns, write_table, writing_table
from ncm.store.reader import Store
from ncm.store.schema import FORMAT, MINED, SCHEMAS, file_name
from ncm.text.columns import VERSIONS
from ncm.text.passages import Pair, Passage
from ncm.variants.outcomes import tally_outcomes
from ncm.version import __version__

_KEPT = ("pairs", "rules", "candidates", "comparisons", "words", "review")


def tables_of(folder: Path, manifest: Mapping[str, Any]) -> Tables:
    """Give the tables of a run of any format, as today's schemas declare them."""
    tables = Tables(folder, manifest["files"])
    if manifest["format"] == FORMAT:
        return tables
    return _with_supplement(tables, cache(lambda: _supplement(tables, manifest)))


def _with_supplement(old: Tables, supplement: Callable[[], Tables]) -> Tables:
    return Tables(old.folder, {file_name(name): old.hashes.get(file_name(name), "") for name in _KEPT}, supplement)


def _supplement(old: Tables, manifest: Mapping[str, Any]) -> Tables:
    made_from = [old.hashes.get(file_name(name)) for name in ("pairs", "words", "own_words")], manifest["settings"]
    cached = _cache_folder() / hashlib.sha256(repr((made_from, __version__, SCHEMAS)).encode()).hexdigest()[:32]
    with suppress(NcmError):
        hashes = read_manifest(cached)["files"]
        if all(is_intact(cached / name, digest) for name, digest in hashes.items()):
            return Tables(cached, hashes)
    logging.getLogger("ncm").warning(
        "%s is a run of ncm %s; learning what it lacks, once.", old.folder, manifest["ncm"]
    )
    with TemporaryDirectory(dir=cached.parent) as work:
        (new := Path(work, "run")).mkdir()
        _learn_again(old, manifest, new)
        for name in ({*_KEPT} & {*MINED}) | {"outcomes"}:
            (new / file_name(name)).unlink()
        _count_outcomes(old, manifest, new)
        write_manifest(new, manifest, {})
        shutil.rmtree(cached, ignore_errors=True)
        with suppress(OSError):  # another process has been quicker
            new.rename(cached)
    return Tables(cached, read_manifest(cached)["files"])


def _cache_folder() -> Path:
    """Find a private folder in the user's cache, or else one that lasts as long as this process."""
    if folder := cache_folder("migrated"):
        return folder
    atexit.register(shutil.rmtree, temporary := mkdtemp(), ignore_errors=True)
    return Path(temporary)


def _learn_again(old: Tables, manifest: Mapping[str, Any], folder: Path) -> None:
    """Mine the pairs in the shards and with the statuses that they have. Of the user's packs, only words are left."""
    from ncm.pipeline import mine_corpus_into  # these load the compiler
    from ncm.store.writer import write_packs
    from ncm.text.corpus import read_corpus

    comparisons, words = old.frame("comparisons"), old.frame("own_words", ["word"])["word"]
    names, packs = comparisons[VERSIONS].to_numpy().tolist(), [word_list_pack("own words", ([word] for word in words))]

    def pair(row: Mapping[str, Any]) -> Pair:
        source, target = ((Passage(row[f"{side}_id"], row[side]),) for side in ("source", "target"))
        source_version, target_version = names[row["comparison"]]
        return Pair(source_version, target_version, source, target, row["place"], row["status"], row["pairing"])

    shards = ([*map(pair, part.drop_columns("edits").to_pylist())] for part in old.parts("pairs"))
    chosen = {name: manifest["settings"][name] for name in ("lacunae", "fold_diacritics", "varieties", "method")}
    settings, language = Settings(**chosen), load_language(manifest["language"]["code"], (*packs,))
    # Without a language, the tokeniser splits no elision and joins no characters, and the run's edits did neither.
    with start_workers() as workers, read_corpus(shards, settings.tokenizer(()), workers) as corpus:
        directed = comparisons["directed"].tolist()
        mine_corpus_into(folder, corpus, language, directed, settings, workers, may_mismatch=False)
    write_packs(folder, packs)
    sides = ["source", "target"]
    learned = _read(folder, "features").reset_index(names="row").drop_duplicates(sides).convert_dtypes()
    features = old.frame("candidates", sides).merge(learned, how="left")
    rows = features["row"].dropna().astype(int).rename_axis("candidate").reset_index()
    write_table(
        folder, "word_features", rows.merge(_read(folder, "word_features").rename(columns={"candidate": "row"}))
    )
    write_table(folder, "features", features)
    # The lists rest on the lemmas and roles that the run had, with all that the user's packs said.
    had = old.frame("words", ["word", "lemma", "known", "role"]).drop_duplicates("word").set_index("word")
    lexicon = _read(folder, "lexicon").set_index("word")
    lexicon = had.combine_first(lexicon).reindex(lexicon.index.union(had.index, sort=False))
    write_table(folder, "lexicon", lexicon.fillna({"standard": "", "capitalized": False}).reset_index())


def _count_outcomes(old: Tables, manifest: Mapping[str, Any], folder: Path) -> None:
    """Follow the words through the edits that the run has, and not through those of the new mining."""
    learned = Tables(folder, {name: file_hash(folder / name) for name in files_under(folder)})
    store = Store(_with_supplement(old, lambda: learned), manifest)
    with writing_table(folder, "outcomes") as add:
        for rows in store.by_shard():
            add(table_of_columns("outcomes", tally_outcomes(store.linked_pairs(rows), store.forms.table)))


def _read(folder: Path, name: str) -> pd.DataFrame:
    return Tables(folder, {file_name(name): file_hash(folder / file_name(name))}).frame(name)
