"""Fit rules/weights/readings.toml: how far each kind of evidence for a reading holds on a text of another kind.

    python scripts/fit_readings.py DATA [WORK]

Normalisers learn from Bibles, and read the First Folio's Hamlet. The right readings are those that mining finds in the
Folger edition (CC BY-NC 3.0). A few read a later part of their own Bible, so that other languages count too.
DATA has bibles/NAME.tsv and editions/NAME.txt. WORK keeps the runs for another call.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd

import ncm
from ncm.core.arrays import offsets_of
from ncm.core.loglinear import softmax
from ncm.lexicon.frequencies import general_words
from ncm.normalize.dictionary import chosen_types
from ncm.normalize.examples import Examples, examples_of
from ncm.normalize.model import learn
from ncm.normalize.training_data import TrainingData, read_training_data
from ncm.normalize.uses import Observed, Uses
from ncm.resources import shipped_folder, shipped_weights

PRIOR_STRENGTH = 3.0
CONVENTIONS = ("regional", "abbreviation")  # in which editors differ, so that no reading is the right one
MAX_USES = 15
ROUNDS = 1  # since the readings of the neighbours depend on the weights
WHOLE, FIRST, LAST = (0.0, 1.0), (0.0, 0.75), (0.75, 1.0)


class Texts(NamedTuple):
    names: str
    lang: str
    part: tuple[float, float] = WHOLE  # of the verses of the last


HAMLET = Texts("hamlet_1623 hamlet_folger", "en")
LESSONS = [  # what is learned from, what is read, and how many of its words count
    (Texts("tyndale geneva1599 kjv1611 kjv", "en"), HAMLET, 16_000),
    (Texts("bishops web", "en"), HAMLET, 10_000),
    (Texts("tyndale kjv", "en", (0.0, 0.05)), HAMLET, 10_000),
    (Texts("geneva1599 asv", "und", FIRST), HAMLET, 4_000),
    (Texts("bishops kjv", "en", FIRST), Texts("bishops kjv", "en", LAST), 6_000),
    (Texts("luther1545 luther1912", "de", FIRST), Texts("luther1545 luther1912", "de", LAST), 16_000),
    (Texts("es_valera1865 es_valera1909", "es", FIRST), Texts("es_valera1865 es_valera1909", "es", LAST), 4_000),
]


def mined(texts: Texts, data: Path, work: Path) -> ncm.Run:
    names = texts.names.split()
    if (folder := work / "-".join([*names, texts.lang, *map(str, texts.part)])).exists():
        return ncm.open_run(folder)
    versions = [ncm.read_versions(next(data.glob(f"[be]*/{name}.t*")))[0] for name in names]
    if texts.part != WHOLE:
        start, end = (int(share * len(versions[-1].passages)) for share in texts.part)
        ids = {passage.id for passage in versions[-1].passages[start:end]}
        versions = [ncm.Version(own.name, tuple(p for p in own.passages if p.id in ids)) for own in versions]
    return ncm.mine(versions, folder, ncm.Settings(lang=texts.lang, base=names[-1] if len(names) > 2 else None))


def training_data(run: ncm.Run, without: tuple[str, ...] = ()) -> TrainingData:
    return read_training_data(run, None, (), {*chosen_types(())}.difference(without), run.store.language())


def sample(text: Observed, size: int, regional: set[str]) -> Uses:
    """Draw uses of plain words, and few of each, since a common word tells nothing new after a while."""
    uses = text.uses.take(np.random.default_rng(0).permutation(len(text.uses.olds)))
    is_plain = np.array(
        [
            key.removesuffix("'s").replace(" ", "").isalpha() and "è" not in key and key not in regional
            for key in text.keys
        ]
    )
    uses = uses.take(is_plain[uses.olds] & is_plain[uses.news])
    return uses.take(np.flatnonzero(pd.Series(uses.olds).groupby(uses.olds).cumcount() < MAX_USES)[:size])


def joined(parts: list[Examples]) -> Examples:
    starts = offsets_of([len(part.features) for part in parts])
    bounds = np.concatenate([*(part.bounds[:-1] + at for part, at in zip(parts, starts, strict=False)), starts[-1:]])
    right = np.concatenate([part.right + at for part, at in zip(parts, starts, strict=False)])
    return Examples(parts[0].names, np.concatenate([part.features for part in parts]), bounds, right)


def main(data: Path, work: Path) -> None:
    weights, lessons = dict(shipped_weights("readings")), []
    for taught, read, size in LESSONS:
        run, text = mined(taught, data, work), training_data(mined(read, data, work), without=CONVENTIONS).observed
        training, language = training_data(run), run.store.language()
        uses = sample(text, size, {*training.changes.query("type == 'regional'")["source"]})
        lessons.append((*learn(training, training.mappings(), language, general_words(language)), text, uses))
    for _ in range(ROUNDS):
        parts = [examples_of(reader, context, weights, text, uses) for reader, context, text, uses in lessons]
        weights = joined(parts).fit({}, PRIOR_STRENGTH)
    for (taught, read, _), part in zip(LESSONS, parts, strict=True):
        right = softmax(part.features @ [*weights.values()], part.bounds)[part.right]
        print(f"{taught.names} on {read.names}: {(right > 0.5).mean():.2%} right, {-np.log2(right).mean():.4f} bits")
    lines = ["# Written by scripts/fit_readings.py.", *(f'"{name}" = {weight:.3f}' for name, weight in weights.items())]
    (shipped_folder("rules") / "weights" / "readings.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else temporary))
