"""Choose a reading for each word of a text: by its form, by its neighbours, and by the stretch that it stands in."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints, batches, offsets_of, owners, ranges
from ncm.core.hashing import text_hashes
from ncm.core.loglinear import softmax
from ncm.normalize.candidates import Form
from ncm.normalize.model import Model
from ncm.normalize.neighbours import CONTEXT, Choice, Places, word_marks
from ncm.normalize.readings import read_forms
from ncm.normalize.stretches import emissions_of, old_probabilities
from ncm.normalize.thresholds import NORMALIZE

_BATCH_SIZE, _PLACES_AT_A_TIME = 2000, 20_000  # forms; and spans whose neighbours are asked
_MAX_REMEMBERED = 500_000


class Reason(IntEnum):
    DICTIONARY = 0
    LETTER_RULES = 1
    NEIGHBOURING_WORDS = 2
    LETTER_SHAPES = 3


class Spans(NamedTuple):
    """Each token of a text, and then any phrases."""

    starts: Ints
    ends: Ints
    forms: Ints


class Option(NamedTuple):
    """A reading with its probability, before its neighbours are heard."""

    text: str
    probability: float
    uses: float = 0  # in the run
    share: float = 1
    ceiling: float = 1


class Options(NamedTuple):
    readings: list[Option]  # the likeliest first; what their probabilities lack is that of none being right
    as_old: float
    as_new: float
    is_todays: bool


class Choices(NamedTuple):
    texts: list[str]
    rows: Ints  # for each span, the number of its text
    probabilities: Floats
    reasons: Ints


class Chooser:
    """It remembers the options of the forms that it has met."""

    def __init__(self, model: Model) -> None:
        self._model, self._options = model, dict[Form, Options]()

    def options(self, forms: Sequence[Form]) -> list[Options]:
        known = self._options = self._options if len(self._options) < _MAX_REMEMBERED else {}
        if new := [form for form in dict.fromkeys(forms) if form not in known]:
            for part in batches(len(new), _BATCH_SIZE):
                known.update(zip(new[part], self._with_variants(new[part]), strict=True))
        return [known[form] for form in forms]

    def choose(self, forms: Sequence[Form], spans: Spans, offsets: Ints, is_reshaped: Flags) -> Choices:
        """Choose a reading for each span of a text, whose passages have these `offsets`."""
        model, options, keys = self._model, self.options(forms), [form.key for form in forms]
        readings, words = [reading for own in options for reading in own.readings], spans.forms[: offsets[-1]]
        texts, bounds = [reading.text for reading in readings], offsets_of([len(own.readings) for own in options])
        priors, counts, shares, limits = np.array([reading[1:] for reading in readings]).T
        firsts, sizes = bounds[spans.forms], np.diff(bounds)[spans.forms]
        chosen, probabilities, ceilings = firsts.copy(), priors[firsts], limits[firsts]
        olds, news = text_hashes(keys)[owners(bounds)], text_hashes(texts)
        marks, old_marks = word_marks(texts), word_marks(keys)[:, words]
        new_marks, weights = marks[:, firsts[: len(words)]], [model.weights[name] for name in CONTEXT]
        is_doubtful = sizes > 1
        all_doubtful = np.flatnonzero(is_doubtful)
        for part in batches(len(all_doubtful), _PLACES_AT_A_TIME):
            doubtful = all_doubtful[part]
            rows, cases = ranges(firsts[doubtful], firsts[doubtful] + sizes[doubtful]), offsets_of(sizes[doubtful])
            choice = Choice(owners(cases), olds[rows], news[rows], marks[:, rows], shares[rows])
            lifts = model.context.lifts(
                Places(old_marks, spans.starts[doubtful], spans.ends[doubtful]), new_marks, choice
            )
            fit = (lifts * weights).sum(axis=1)
            best = np.lexsort((-np.log(priors[rows]) - fit, choice.places))[cases[:-1]]
            chosen[doubtful] = rows[best]
            for after, before in ((probabilities, priors[rows]), (ceilings, limits[rows] + 1e-12)):
                after[doubtful] = softmax(np.log(before) + fit, cases)[best] * np.bincount(choice.places, before)
        is_contested = (chosen != firsts) | (is_doubtful & (priors[chosen] < NORMALIZE.sure))
        reasons = np.where(is_contested, Reason.NEIGHBOURING_WORDS, Reason.DICTIONARY)
        reasons[counts[chosen] == 0] = Reason.LETTER_RULES
        if not model.reader.trusted:
            as_old, as_new, is_todays = np.array([own[1:] for own in options]).T
            emissions = emissions_of(keys, as_old, as_new, model.foreign)
            is_old = old_probabilities(emissions, words, offsets, is_todays > 0, is_reshaped)
            probabilities = np.minimum(probabilities, ceilings) * is_old[spans.starts]
        return Choices(texts, chosen, probabilities, reasons)

    def _with_variants(self, forms: Sequence[Form]) -> list[Options]:
        """Read a form that has doubtful signs as each plain form that it may be, by how likely that is."""
        reader, signs = self._model.reader, self._model.writing.signs
        found = self._read(forms, any_reading=True)
        variants = [
            {} if own.is_todays or form.key in reader.seen else signs.variants(form.key)
            for form, own in zip(forms, found, strict=True)
        ]
        plain = [form._replace(key=key) for form, own in zip(forms, variants, strict=True) for key in own]
        others = iter(self._read(plain, any_reading=False))
        return [
            _mixed(own, [(next(others), weight) for weight in more.values()]) if more else own
            for own, more in zip(found, variants, strict=True)
        ]

    def _read(self, forms: Sequence[Form], any_reading: bool) -> list[Options]:
        """Weigh the readings of some forms, and keep the likely ones: all, or those that are words."""
        if not forms:
            return []
        readings = read_forms(self._model.reader, forms)
        probabilities, of = softmax(readings.scores(self._model.weights), readings.bounds), owners(readings.bounds)
        ceilings = readings.ceilings(probabilities, softmax(readings.scores(self._model.own_weights), readings.bounds))
        is_kept: Flags = (probabilities >= NORMALIZE.min_probability) & (any_reading | readings.is_word)
        is_kept[readings.bounds[1:] - 1] = False
        rows = np.lexsort((-probabilities, of))
        rows = rows[is_kept[rows]]
        columns = (column[rows].tolist() for column in (probabilities, readings.counts, readings.shares, ceilings))
        found: list[list[Option]] = [[] for _ in forms]
        for form, row, *values in zip(of[rows].tolist(), rows.tolist(), *columns, strict=True):
            found[form].append(Option(readings.texts[row], *values))
        own = (own or [Option(form.key, 1e-9)] * any_reading for form, own in zip(forms, found, strict=True))
        return [*map(Options, own, readings.as_old.tolist(), readings.as_new.tolist(), readings.is_todays.tolist())]


def _mixed(own: Options, weighted: Sequence[tuple[Options, float]]) -> Options:
    variants = [(variant, weight) for variant, weight in weighted if variant.readings]
    as_old = (variant.as_old + np.log(NORMALIZE.variant_share * weight) for variant, weight in variants)
    evidence = np.array([own.as_old, *as_old])
    total, merged = float(np.logaddexp.reduce(evidence)), dict[str, float]()
    for options, weight in zip(
        [own, *(variant for variant, _ in variants)], np.exp(evidence - total).tolist(), strict=True
    ):
        for text, probability, *_ in options.readings:
            merged[text] = merged.get(text, 0) + weight * probability
    ranked = sorted(
        (Option(text, share, ceiling=share) for text, share in merged.items()), key=lambda reading: -reading.probability
    )
    likely = [reading for reading in ranked if reading.probability >= NORMALIZE.min_probability]
    return Options(likely or own.readings, total, own.as_new, own.is_todays)
