"""Turn words whose right reading is known into examples that weights can be fitted to."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Ints, offsets_of, owners, pack_all, ranges
from ncm.core.hashing import number_keys, text_hashes
from ncm.core.loglinear import fit_weights
from ncm.normalize.candidates import Form, Reader
from ncm.normalize.neighbours import CONTEXT, Choice, Context, Places, word_marks
from ncm.normalize.readings import read_forms
from ncm.normalize.uses import Observed, Uses


class Examples(NamedTuple):
    """Uses whose right reading is known."""

    names: list[str]  # of the features
    features: Floats
    bounds: Ints
    right: Ints

    def fit(self, prior: Mapping[str, float], strength: float) -> dict[str, float]:
        means = np.array([prior.get(name, 0.0) for name in self.names])
        return dict(zip(self.names, fit_weights(*self[1:], means, strength).tolist(), strict=True))


def examples_of(
    reader: Reader, context: Context, weights: Mapping[str, float], observed: Observed, uses: Uses
) -> Examples:
    """Describe the readings of some uses that were not learned from. Their neighbours have their likeliest ones."""
    around = np.concatenate([uses.starts - 2, uses.starts - 1, uses.ends, uses.ends + 1])
    places = np.unique(around % len(observed.capitals))
    olds, capitals = np.append(uses.olds, observed.old.words[places]), observed.capitals[np.append(uses.starts, places)]
    forms, firsts = number_keys(pack_all(olds, capitals.astype(np.int64)))
    keys = [observed.keys[old] for old in olds[firsts].tolist()]
    readings = read_forms(reader, [*map(Form, keys, capitals[firsts].tolist())])
    features, of = np.stack([*readings.features.values()], axis=1), owners(readings.bounds)
    scores = readings.scores(weights)
    scores[readings.bounds[1:] - 1] = -np.inf
    best, marks = np.lexsort((-scores, of))[readings.bounds[:-1]], word_marks(readings.texts)
    old_marks = word_marks(observed.keys)[:, observed.old.words]
    new_marks = old_marks.copy()
    new_marks[:, places] = marks[:, best[forms[len(uses.olds) :]]]

    starts, ends = readings.bounds[forms[: len(uses.olds)]], readings.bounds[forms[: len(uses.olds)] + 1]
    rows, bounds, hashes = ranges(starts, ends), offsets_of(ends - starts), text_hashes(readings.texts)
    choice = Choice(owners(bounds), text_hashes(keys)[of[rows]], hashes[rows], marks[:, rows], readings.shares[rows])
    lifts = context.lifts(Places(old_marks, uses.starts, uses.ends), new_marks, choice)
    lifts[bounds[1:] - 1] = 0
    is_right = hashes[rows] == text_hashes(observed.keys)[uses.news][owners(bounds)]
    is_right[bounds[1:] - 1] = ~np.logical_or.reduceat(is_right, bounds[:-1])
    return Examples(
        [*readings.features, *CONTEXT], np.hstack([features[rows], lifts]), bounds, np.flatnonzero(is_right)
    )
