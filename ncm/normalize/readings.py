"""The evidence for each reading of a form, before its neighbours are heard."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints, owners
from ncm.core.loglinear import softmax
from ncm.lexicon.frequencies import Standing
from ncm.normalize.candidates import NOT_PROPOSED, Candidates, Form, Reader, list_candidates
from ncm.normalize.channel import score_spellings
from ncm.normalize.ngrams import score_words
from ncm.normalize.thresholds import NORMALIZE
from ncm.normalize.vocabulary import Known

_IMPOSSIBLE = -1e9


class Readings(NamedTuple):
    """The rows are those of `Candidates`."""

    bounds: Ints
    texts: list[str]
    features: Mapping[str, Floats]  # as in rules/weights/readings.toml
    counts: Floats  # how often the run has read the form so
    in_case: Floats  # how often when it had this case
    shares: Floats  # that count as a share of its uses, never quite 0
    at_large: Floats  # its probability by the noisy channel, in a text that is not about what the target is about
    rivalry: Floats  # its frequency in the language, if it is a word with the form's skeleton
    is_word: Flags
    as_old: Floats  # for each form: its log probability in an old text
    as_new: Floats  # and in the new spelling
    is_todays: Flags
    is_name: Flags  # it has a capital, and is only known with one

    def scores(self, weights: Mapping[str, float]) -> Floats:
        return np.asarray(sum(weights.get(name, 0) * values for name, values in self.features.items()))

    def ceilings(self, probabilities: Floats, in_run: Floats) -> Floats:
        """Bound the `probabilities` by what holds outside the target, where deere is likelier "dear" than "deer".

        A seen reading has that of the noisy channel, and needs some uses to replace a word of today. Guesses of one
        skeleton share theirs by frequency once more, and none is surer than it would be `in_run`, the run's own text.
        """
        of, weighted, is_rival = owners(self.bounds), probabilities * self.rivalry, self.rivalry > 0
        shared = weighted * (np.bincount(of, probabilities * is_rival) / (np.bincount(of, weighted) + 1e-300))[of]
        is_word = self.is_word[self.bounds[:-1]]
        doubt = self.is_todays * np.where(is_word, NORMALIZE.word_doubt, NORMALIZE.name_doubt)
        uses = np.where((self.is_todays & self.is_name)[of], self.in_case, self.counts)
        vouched = uses / (uses + doubt[of] + 1e-9)
        return np.where(
            self.counts > 0,
            np.minimum(self.at_large, vouched),
            np.minimum(np.where(is_rival, shared, probabilities), in_run),
        )


class _Channel(NamedTuple):
    """The parts of the noisy channel, as log probabilities."""

    letters: Floats  # of a reading's letters, as those of a new word
    prior: Floats  # of the reading
    spelling: Floats  # of the form for that reading, by its letters
    channel: Floats  # the same by the run's counts too


def read_forms(reader: Reader, forms: Sequence[Form]) -> Readings:
    found, vocabulary = list_candidates(reader, forms), reader.vocabulary
    bounds, texts, counts = found.bounds, found.texts, found.counts
    of, firsts = owners(bounds), bounds[:-1]
    read_as = np.array([reader.read_as.get(text, 0) for text in texts], float)
    new = found.known._replace(counts=np.where([" " in text for text in texts], read_as, found.known.counts))
    letters, spelling = score_words(vocabulary.letters, texts), score_spellings(reader.channel, found.olds, texts)
    smoothed = np.logaddexp(np.log(counts + 1e-300), np.log(NORMALIZE.channel_uses) + spelling)
    channel = smoothed - np.log(read_as + NORMALIZE.channel_uses)
    channel[bounds[1:] - 1] = _IMPOSSIBLE
    prior = vocabulary.log_prior(new, letters, NORMALIZE.target_weight)
    at_large = channel + vocabulary.log_prior(new, letters, NORMALIZE.target_at_large)
    is_rival = new.is_word & found.has_skeleton
    is_rival[firsts] = new.is_word[firsts]
    at_large[~is_rival & (counts == 0)] = _IMPOSSIBLE
    as_old, as_new, is_todays = np.logaddexp.reduceat(channel + prior, firsts), prior[firsts], new.is_todays[firsts]
    # No single word is to show that its passage is old, unless the run has it as an old one.
    as_old = np.where(is_todays, np.minimum(as_old, as_new + NORMALIZE.max_per_known_word), as_old)
    as_new = np.where(np.bincount(of, counts), as_new, np.maximum(as_new, as_old - NORMALIZE.max_per_unseen_word))
    shares = (counts + NORMALIZE.unseen_count) / (np.bincount(of, counts)[of] + NORMALIZE.unseen_count)
    return Readings(
        bounds,
        texts,
        _features(reader, found._replace(known=new), _Channel(letters, prior, spelling, channel), shares),
        counts,
        found.in_case,
        shares,
        softmax(at_large, bounds),
        new.shares * new.case_shares * is_rival,
        new.is_word,
        as_old,
        as_new,
        is_todays,
        (new.is_name & new.is_capital)[firsts],
    )


def _features(reader: Reader, found: Candidates, parts: _Channel, shares: Floats) -> dict[str, Floats]:
    """What letters and word lists say counts the less, the oftener the run has the form. Its counts speak otherwise."""
    new: Known = found.known
    counts, of, firsts = found.counts, owners(found.bounds), found.bounds[:-1]
    stays, is_none = np.zeros((2, len(of)), bool)
    stays[firsts], is_none[found.bounds[1:] - 1] = True, True
    changes, uses, joint = ~stays & ~is_none, np.bincount(of, counts)[of], parts.channel + parts.prior

    def below_best(scores: Floats) -> Floats:
        scores = np.where(is_none, _IMPOSSIBLE, scores)
        return (scores - np.maximum.reduceat(scores, firsts)[of]).clip(-NORMALIZE.max_deficit)

    posterior = (joint - np.logaddexp.reduceat(joint, firsts)[of]).clip(-NORMALIZE.max_deficit)
    is_alike, is_found, in_language = changes & found.has_skeleton, new.shares > 0, np.log(new.shares + 1e-9)
    commonest_alike = np.maximum.reduceat(np.where(is_alike & new.is_word, in_language, _IMPOSSIBLE), firsts)[of]
    is_phrase = np.array([" " in text for text in found.texts], bool)
    pairs = [*zip(found.olds, found.texts, strict=True)]
    growth = np.array([len(text) - len(old) for old, text in pairs], float)
    by_both = {
        "noisy channel": posterior,
        "the same skeleton": is_alike,
        "a commoner word has that skeleton": changes * (commonest_alike - in_language).clip(0, 3),
        "unchanged": stays,
        "unchanged name": stays & new.is_capital & new.is_name & new.is_word,
    }
    by_letters = by_both | {
        "forward": below_best(found.forward),
        "backward": below_best(found.backward),
        "spelling": below_best(parts.spelling),
        "letters of the new words": below_best(parts.letters),
        "prior": below_best(parts.prior),
        "letters added": growth.clip(0, 3),
        "letters dropped": -growth.clip(-3, 0),
        "in the target": new.counts > 0,
        "a word": new.is_word,
        "vouched for": new.standings == Standing.VOUCHED,
        "found in texts": ~new.is_word & is_found,
        "a name for a small letter": new.is_name & ~new.is_capital & (new.is_word | is_found),
        "a name for a capital": changes & new.is_name & new.is_capital & (new.is_word | is_found),
        "not proposed": changes & (found.forward == NOT_PROPOSED[0]),
        "another word than one with its skeleton": changes & ~is_alike & (np.bincount(of, is_alike) > 0)[of],
        "several words": changes & is_phrase,
        "unchanged capital": stays & new.is_capital,
        "unchanged word": stays & new.is_word,
        "unchanged capital, found in texts": stays & new.is_capital & ~new.is_word & is_found,
    }
    by_counts = by_both | {
        "share": np.log(shares),
        "share in this case": np.log((found.in_case / shares + 1) / (np.bincount(of, found.in_case)[of] + 1)),
        "never seen": changes & (counts == 0),
        "seen once": changes & (counts == 1),
        "log count": changes * np.log1p(counts),
        "unchanged word of today": stays & new.is_todays,
        "an apostrophe more": np.array(["'" in text and "'" not in old for old, text in pairs]),
        "unchanged phrase": stays & is_phrase,
        "gain over the target": (parts.prior - np.log((new.counts + 1) / reader.vocabulary.size)).clip(-1, 5),
    }
    return {
        **{f"rare: {name}": values / (1 + uses) * ~is_none for name, values in by_letters.items()},
        **{f"seen: {name}": values * ((uses > 0) & ~is_none) * 1.0 for name, values in by_counts.items()},
        "none of these, unseen": (is_none & (uses == 0)) * 1.0,
        "none of these, seen": (is_none & (uses > 0)) * 1.0,
        "none of these, by log uses": is_none * np.log1p(uses),
    }
