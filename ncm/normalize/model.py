"""Fit all that a normaliser needs. The result holds no run and no dictionary, so that it is quick to keep and load."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Ints, pack_all
from ncm.core.hashing import number_keys, text_hashes
from ncm.lexicon.edit_types import Is, types_that
from ncm.lexicon.frequencies import Frequencies, GeneralWords
from ncm.lexicon.language import Language
from ncm.normalize.candidates import Form, Reader, Seen
from ncm.normalize.channel import train_channel
from ncm.normalize.examples import examples_of
from ncm.normalize.mappings import KEPT, abandoned_words
from ncm.normalize.neighbours import WORD, Context, Places, learn_new_neighbours, learn_old_neighbours, word_marks
from ncm.normalize.phrases import Phrases, phrases_of
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.training_data import TrainingData, Writing, word_counts
from ncm.normalize.transducer import align_letters, train_transducer
from ncm.normalize.uses import Observed
from ncm.normalize.vocabulary import vocabulary_of
from ncm.resources import shipped_weights

_COUNTED = ("source", "target", "count", "capitals")
_LETTER_TYPES = (KEPT, *types_that(Is.RESPELLING), "archaic-inflection")


class Model(NamedTuple):
    writing: Writing
    reader: Reader
    context: Context
    phrases: Phrases
    foreign: Sequence[Frequencies]
    weights: Mapping[str, float]
    own_weights: Mapping[str, float]  # fitted to the run's own text
    capitals: Mapping[
        Form, float
    ]  # how likely trusted pairs make a capital on a reading; the empty one is for any other
    unspelled: Set[str]
    mappings: bytes  # as Parquet, which only a dictionary needs


def fit_model(
    training: TrainingData, language: Language, general: GeneralWords, foreign: Sequence[Frequencies]
) -> Model:
    """Learn from all pairs, and fit the weights to the run: to those under which most pairs predict the rest best."""
    weights, mappings, observed = shipped_weights("readings"), training.mappings(), training.observed
    (rest, held), own = training.without(_held_back(observed)), weights
    if len(held.olds) and len(rest.observed.uses.olds):
        examples = examples_of(*learn(rest, rest.mappings(), language, general), weights, observed, held)
        own = examples.fit(weights, NORMALIZE.prior_strength)
    is_phrase = (mappings["source"] != mappings["target"]) & mappings["source"].str.contains(" ")
    return Model(
        training.writing,
        *learn(training, mappings, language, general),
        phrases_of(mappings.loc[is_phrase, "source"].unique().tolist()),
        foreign,
        own if training.trusted else weights,
        own,
        _capitals(observed) if training.trusted else {},
        training.unspelled,
        mappings.drop(columns="capitals").to_parquet(),
    )


def learn(
    training: TrainingData, mappings: pd.DataFrame, language: Language, general: GeneralWords
) -> tuple[Reader, Context]:
    """Count the readings, the letters and the neighbours."""
    observed, seen, read_as = training.observed, defaultdict[str, dict[str, Seen]](dict), Counter[str]()
    for old, new, count, capitals in zip(*(mappings[name].tolist() for name in _COUNTED), strict=True):
        seen[old][new] = Seen(int(count), int(capitals))
        read_as[new] += int(count)
    aligned = align_letters(pairs := _letter_pairs(mappings, training.trusted))
    old_counts, counts = (word_counts(observed.keys, text) for text in (observed.old, observed.new))
    counts = {word: count for word, count in counts.items() if count > NORMALIZE.oversight * old_counts.get(word, 0)}
    pack = language.pack.without_files()
    abandoned = set() if training.trusted else abandoned_words(mappings, language.varieties)
    vocabulary = vocabulary_of(counts, training.writing.names, language.own_words, abandoned, general, pack)
    reader = Reader(
        dict(seen),
        read_as,
        old_counts,
        training.barred,
        train_transducer(aligned),
        train_channel(aligned),
        vocabulary,
        any(old != new for old, new in pairs),
        training.trusted,
    )
    return reader, _learn_context(observed, mappings)


def _learn_context(observed: Observed, mappings: pd.DataFrame) -> Context:
    shares = mappings["count"] / mappings.groupby("source")["count"].transform("sum")
    doubtful = mappings[(shares.groupby(mappings["source"]).transform("max") < 1 - NORMALIZE.min_doubt)]
    changing = mappings[mappings["source"] != mappings["target"]]
    marks, hashes = word_marks(observed.keys), text_hashes(observed.keys)
    words = word_marks([*changing["source"].tolist(), *changing["target"].tolist()])[WORD]
    new = learn_new_neighbours(marks[:, np.append(observed.new.words[: NORMALIZE.max_target_tokens], 0)], words)
    uses = observed.uses.take(np.isin(hashes, text_hashes(doubtful["source"].tolist()))[observed.uses.olds])
    places = Places(marks[:, observed.old.words], uses.starts, uses.ends)
    old = learn_old_neighbours(places, hashes[uses.olds], hashes[uses.news])
    return Context(new, old)


def _letter_pairs(mappings: pd.DataFrame, trusted: bool) -> list[tuple[str, str]]:
    """Choose the pairs that letters are learned from. Mined ones can err, so each form gives only its usual one."""
    if not trusted:
        is_usual = mappings["count"] == mappings.groupby("source")["count"].transform("max")
        mappings = mappings[is_usual & mappings["type"].isin(_LETTER_TYPES) & ~mappings["source"].str.contains(" ")]
    pairs = zip(mappings["source"].tolist(), mappings["target"].tolist(), strict=True)
    short = [pair for pair in pairs if max(map(len, pair)) <= NORMALIZE.longest_word and "\0" not in "".join(pair)]
    return sorted(short, key=lambda pair: zlib.crc32(pair[0].encode()))[: NORMALIZE.max_pairs]


def _held_back(observed: Observed) -> Callable[[Ints], Flags]:
    """Choose pairs in stretches, evenly over the text, since neighbouring ones share their rare words."""
    size, pairs = len(observed.old.words), observed.old.places.max() + 1
    stretch = max(1, min(NORMALIZE.held_stretch * pairs // size, pairs // NORMALIZE.min_stretches))
    period = max(NORMALIZE.pairs_per_held, size // NORMALIZE.max_held_back)
    return lambda numbers: numbers // stretch % period == period - 1


def _capitals(observed: Observed) -> dict[Form, float]:
    """Find how often each reading has a capital, with and without one in the old text. Rare ones tell the rule."""
    uses = observed.uses.take(np.array([key[:1].isalpha() for key in observed.keys], bool)[observed.uses.olds])
    was_capital = observed.capitals[uses.starts].astype(np.int64)
    kinds, firsts = number_keys(pack_all(uses.news, was_capital))
    counts, capitals, olds = np.bincount(kinds), np.bincount(kinds, uses.new_capitals), was_capital[firsts]
    usual = (np.bincount(olds, capitals * (counts == 1), 2) + np.array([0, 1])) / (
        np.bincount(olds, counts == 1, 2) + 1
    )
    shares = (capitals + NORMALIZE.case_uses * usual[olds]) / (counts + NORMALIZE.case_uses)
    forms = (Form(observed.keys[new], bool(old)) for new, old in zip(uses.news[firsts].tolist(), olds, strict=True))
    return dict(zip([Form("", False), Form("", True), *forms], [*usual.tolist(), *shares.tolist()], strict=True))
