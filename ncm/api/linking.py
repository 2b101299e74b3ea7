"""Find the pairs between two texts, or within one collection."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd

from ncm.api.inputs import AnyPath, checked_version, layout_of, reading_notes
from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.workers import Execution, Workers, start_workers
from ncm.errors import NcmError
from ncm.lexicon.analysis import settle_language
from ncm.lexicon.language import Language
from ncm.match.linking.feedback import Round, link_in_rounds
from ncm.match.linking.ngrams import reuse_probabilities
from ncm.match.linking.options import Linking
from ncm.match.linking.preprocessing import preprocess, preprocess_alone
from ncm.match.units import Units, units_of
from ncm.normalize.dictionary import ADDITIONS
from ncm.normalize.loading import Goal, load_normalizer
from ncm.readers.ngram_counts import read_ngram_counts
from ncm.readers.versions.reading import read_version
from ncm.run import open_run
from ncm.settings import Settings
from ncm.text.passages import Passage, Version
from ncm.text.segmentation import segments, usual_segment
from ncm.text.tokenizer import Tokenizer

Text = AnyPath | Version


class Segmented(NamedTuple):
    """Texts that are ready to be linked."""

    names: list[str]
    passages: list[Passage]  # one for each unit
    parents: Ints  # for each unit, the passage that it was cut from
    units: Units
    tokenizer: Tokenizer
    language: Language
    dictionary: dict[str, str]


def link(
    source: Text,
    target: Text | None = None,
    linking: Linking | None = None,
    settings: Settings | None = None,
    **execution: Unpack[Execution],
) -> pd.DataFrame:
    """Link `source` with `target` by content, ignoring ids and order; without a target, link within the source.

    Each is a file or a Version. `linking` says how to link, and `settings` how to read. `threads`, `scheduler` and
    `progress` are as for `mine`. `mine_pairs` reads the table that is returned. With `linking.ngrams`, the table has
    the passages of `source` that come from the counted text.
    """
    linking, settings = linking or Linking(), settings or Settings()
    if linking.ngrams and target is not None:
        raise NcmError("counts of n-grams stand for a second text; give just one")
    with start_workers(**execution) as workers:
        texts = segmented(source, target, linking, settings, workers)
        if linking.ngrams:
            return _link_by_counts(texts, Path(linking.ngrams), linking, settings, workers)
        last = link_units(texts, linking, workers)
    if not len(last.bits):
        where = f"within {texts.names[0]}" if target is None else f"between {' and '.join(texts.names)}"
        hint = "nothing in common" if linking.threshold is None else "no pair reaches the threshold"
        raise NcmError(f"no links {where}: {hint}" + ("" if linking.all_links else "; for quotations, try --all"))
    order = np.lexsort((last.links.targets, last.links.sources))
    sources = [texts.passages[unit] for unit in last.links.sources[order].tolist()]
    targets = [texts.passages[unit] for unit in last.links.targets[order].tolist()]
    table = pd.DataFrame({"source_id": [unit.id for unit in sources], "target_id": [unit.id for unit in targets]})
    table = table.assign(score=last.links.scores[order].round(4), bits=last.bits[order].round(1))
    return table.assign(source=[unit.text for unit in sources], target=[unit.text for unit in targets])


def _link_by_counts(
    texts: Segmented, path: Path, linking: Linking, settings: Settings, workers: Workers
) -> pd.DataFrame:
    def folded(units: Units) -> Units:
        return preprocess_alone(units, linking.fold, texts.tokenizer, texts.language, texts.dictionary)

    def table() -> Iterator[tuple[Units, Floats]]:
        for number, counts in enumerate(read_ngram_counts(path, settings.encoding)):
            workers.progress.step("Reading counts", number, None)
            yield folded(units_of([*counts], None, texts.tokenizer)), np.array([*counts.values()], float)

    scores = reuse_probabilities(folded(texts.units), table())
    rows = np.flatnonzero(scores >= (linking.threshold or 0.5)).tolist()
    workers.progress.say(f"Re-used: {len(rows):,} of {len(scores):,} passages.")
    ids, written = (pd.array([getattr(texts.passages[row], name) for row in rows], "str") for name in ("id", "text"))
    return pd.DataFrame({"target_id": ids, "score": scores[rows].round(4), "target": written})


def versions_of(texts: Sequence[Text | None], settings: Settings) -> list[Version]:
    given, layout = (text for text in texts if text is not None), layout_of(settings)
    return [checked_version(text) if isinstance(text, Version) else read_version(Path(text), layout) for text in given]


def segmented(source: Text, target: Text | None, linking: Linking, settings: Settings, workers: Workers) -> Segmented:
    """Read the texts, cut them into units, and settle their language."""
    dictionary, packs = {}, settings.own_packs()
    tokenizer = settings.tokenizer(packs)
    if linking.dictionary:
        run = open_run(linking.dictionary)
        table = load_normalizer(run, Goal(add=(*ADDITIONS,))).dictionary
        dictionary = dict(zip(table["source"], table["target"], strict=True))
        own = run.store.forms.tokenizer  # the dictionary's entries are its words
        tokenizer = replace(own, lacunae=tokenizer.lacunae + own.lacunae, fold_diacritics=settings.fold_diacritics)
    versions = versions_of([source, target], settings)
    for note in reading_notes(versions):
        workers.progress.say(note)
    segment = linking.segment or usual_segment(versions)
    pieces = [segments(version, segment, linking.window, tokenizer) for version in versions]
    sides = [[unit for passage in text for unit in passage] for text in pieces]
    if empty := [version.name for version, side in zip(versions, sides, strict=True) if not side]:
        raise NcmError(f"{empty[0]} has no passage")
    sizes = [len(passage) for text in pieces for passage in text]
    written = [[unit.text for unit in side] for side in sides]
    units = units_of(written[0], None if target is None else written[1], tokenizer)
    for version, side in zip(versions, (units.sources, units.targets), strict=False):
        if not units.counts(side).any():
            raise NcmError(f"{version.name} has no words")
    language = settle_language(units.forms(), units.counts(), settings.lang, packs, workers.progress)
    # A script without spaces stays in characters, of which two versions share more than of words.
    if not linking.dictionary and language.pack.words != tokenizer.rules:
        tokenizer = replace(tokenizer, rules=language.pack.words)
        units = units_of(written[0], None if target is None else written[1], tokenizer)
    parents = np.repeat(np.arange(len(sizes)), sizes)
    names = [version.name for version in versions]
    return Segmented(names, [*chain(*sides)], parents, units, tokenizer, language, dictionary)


def link_units(texts: Segmented, linking: Linking, workers: Workers) -> Round:
    """Link in rounds, report each, and return the last."""

    def overlap(sources: Ints, targets: Ints) -> Flags:
        is_near = abs(sources - targets) < linking.window
        return np.asarray(is_near & (texts.parents[sources] == texts.parents[targets]))

    units = preprocess(texts.units, linking.fold, texts.tokenizer, texts.language, texts.dictionary, workers)
    rounds = link_in_rounds(units, linking, workers, overlap if linking.segment == "window" else None)
    for number, last in enumerate(rounds, 1):
        figures = f"{len(last.bits):,} links, {last.rules:,} rules, {last.bits.sum():,.0f} bits saved"
        workers.progress.say(f"Round {number}: {figures}")
    return last
