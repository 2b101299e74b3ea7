"""Each version's characteristic rules, and the fewest that tell the versions apart, after Büttner and Proisl.

A sample is one version in one section. Its features are rates: of the places where another version has one
word, the share where this one has a certain other. All versions treat the same matter, so topic cannot hide them.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from ncm.audits.mined import RULE, MinedCorpus
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Floats, Ints, pack_all
from ncm.core.hashing import number_keys
from ncm.core.matrices import count_matrix
from ncm.text.sections import even_parts


class Rates(NamedTuple):
    samples: pd.DataFrame  # version, part, words
    rules: pd.DataFrame
    applied: Floats  # by sample and rule
    chances: Floats

    def smoothed(self) -> Floats:
        return self.applied / (self.chances + 1)


def rule_rates(mined: MinedCorpus) -> Rates:
    """Count the uses and chances of the commonest one-word rules in each sample. A source reads them backwards."""
    texts, edits = mined.texts, mined.edits
    paired = mined.pairs.assign(part=_parts(mined))[mined.is_paired].join(mined.comparisons, on="comparison")
    sources = paired[["part"]].assign(version=paired["source_version"], words=paired["source_words"])
    targets = paired[["part"]].assign(version=paired["target_version"], words=paired["target_words"])
    both = pd.concat([sources, targets], ignore_index=True).groupby(["version", "part"], sort=False)
    owners = np.zeros((2, len(mined.pairs)), np.int32)
    owners[:, mined.is_paired] = both.ngroup().to_numpy().reshape(2, -1)
    is_swap = (edits.ends - edits.starts == 1) & (edits.target_ends - edits.target_starts == 1)
    swaps = edits.take(is_swap & mined.is_shared & ~mined.is_move)
    swaps = swaps.take(texts.terms[swaps.starts] != texts.terms[swaps.target_starts])
    olds, news = np.append(swaps.target_starts, swaps.starts), np.append(swaps.starts, swaps.target_starts)
    numbers, firsts = number_keys(pack_all(texts.terms[olds], texts.terms[news]))
    uses = np.bincount(numbers)
    chosen = np.argsort(-uses, kind="stable")[: min(AUDIT.max_rules, int((uses >= AUDIT.rule_uses).sum()))]
    applied = count_matrix(owners[:, swaps.pairs].ravel(), numbers, (both.ngroups, len(firsts)))
    seen = texts.counts(owners[:, mined.is_paired].ravel(), np.append(paired["target"], paired["source"]), texts.terms)
    shown = _plainest_uses(mined, numbers, olds)[chosen]
    rules = mined.rules[RULE].take(np.tile(swaps.rules, 2)[shown]).reset_index(drop=True)
    rules = rules.assign(source=texts.written(olds[shown]), target=texts.written(news[shown]))
    chances = seen[:, texts.terms[olds[shown]]].toarray()[: both.ngroups]
    return Rates(both.sum().reset_index(), rules, applied[:, chosen].toarray()[: both.ngroups], chances)


def _parts(mined: MinedCorpus) -> Ints:
    """Give each pair's book or other section. A few long books are too few samples, and give way to equal parts."""
    sections: Ints = mined.sections["part"].to_numpy()[mined.column("section")]
    if sections.max() + 1 >= AUDIT.min_sections:
        return sections
    parts = even_parts(mined.pairs)
    return parts if parts.max() > sections.max() else sections


def _plainest_uses(mined: MinedCorpus, numbers: Ints, olds: Ints) -> Ints:
    """Choose a use of each rule: inside a clause if there is one, where no capital is forced."""
    shown = np.zeros(int(numbers.max(initial=0)) + 1, np.int64)
    shown[numbers] = np.arange(len(numbers))
    inside = np.flatnonzero(mined.texts.is_word[olds - 1])
    shown[numbers[inside]] = inside
    return shown


def fingerprints(rates: Rates) -> pd.DataFrame:
    """Give each rule to the version in whose samples its rate has the highest mean z-score, and list the best."""
    versions, names = pd.factorize(rates.samples["version"])
    if len(names) < 2 or rates.rules.empty:
        return pd.DataFrame(columns=["version", *RULE, "z", "applied", "chances", "rate", "rate_of_others"])
    members = count_matrix(versions, np.arange(len(versions)))
    weights = np.sqrt(rates.samples["words"].to_numpy().clip(1))  # a short section says less
    scores = members @ (_z_scores(rates.smoothed(), rates.smoothed()) * weights[:, None]) / (members @ weights)[:, None]
    winners, rules = scores.argmax(axis=0), np.arange(len(rates.rules))
    applied, chances = ((members @ counts)[winners, rules] for counts in (rates.applied, rates.chances))
    rate = applied / chances.clip(1)
    others = (rates.applied.sum(axis=0) - applied) / (rates.chances.sum(axis=0) - chances).clip(1)
    table = rates.rules.assign(z=scores.max(axis=0), applied=applied, chances=chances, rate=rate, rate_of_others=others)
    is_marked = (applied >= AUDIT.rule_uses) & (rate >= others + AUDIT.min_lead)
    return _by_version(table[is_marked], winners[is_marked], names).groupby("version").head(AUDIT.rules_for_each)


def _by_version(rules: pd.DataFrame, versions: Ints, names: pd.Index) -> pd.DataFrame:
    """Put each rule's version in front of it, and sort by version and falling z-score."""
    table = rules.assign(version=names.take(versions))[["version", *rules.columns]]
    return table.take(np.lexsort((-table["z"], versions)))


def telltales(rates: Rates) -> pd.DataFrame:
    """Find the fewest rules that do as well as any on two thirds of the sections, and score them on the rest."""
    samples = _fit_samples(rates.samples)
    labels, names = pd.factorize(samples["version"])
    is_held = (samples["part"].rank(method="dense") % AUDIT.held_out == 0).to_numpy()
    if rates.rules.empty or len(names) < 2 or not is_held.any() or len(set(labels[~is_held])) < len(names):
        return pd.DataFrame(columns=["version", *RULE, "z", "held_out", "right"])
    features = rates.smoothed()[samples.index]
    features = _z_scores(features, features[~is_held])
    chosen, weights = _eliminate(features[~is_held], labels[~is_held])
    means = pd.DataFrame(features[~is_held][:, chosen]).groupby(labels[~is_held]).mean().to_numpy()
    right = int((_predict(features[is_held][:, chosen], weights) == labels[is_held]).sum())
    table = rates.rules.take(chosen).assign(z=means.max(axis=0), held_out=int(is_held.sum()), right=right)
    return _by_version(table, means.argmax(axis=0), names)


def _fit_samples(samples: pd.DataFrame) -> pd.DataFrame:
    is_long = samples["words"] >= AUDIT.sample_words
    usable = samples[is_long] if is_long.mean() >= AUDIT.long_samples else samples
    samples = usable.groupby("version").head(AUDIT.max_samples)
    counts = samples.groupby("version", sort=False).size().sort_values(ascending=False, kind="stable")
    return samples[samples["version"].isin(counts[counts >= AUDIT.min_samples].index[: AUDIT.max_versions])]


def _z_scores(values: Floats, reference: Floats) -> Floats:
    return np.asarray((values - reference.mean(axis=0)) / reference.std(axis=0).clip(AUDIT.min_deviation))


def _eliminate(features: Floats, labels: Ints) -> tuple[Ints, Floats]:
    """Choose rules by recursive feature elimination: fit, drop the rules that weigh least, and fit again."""
    chosen, fits = np.arange(features.shape[1]), []
    weights: Floats = np.zeros((len(chosen) + 1, labels.max() + 1))
    while len(chosen):
        weights = _fit(features[:, chosen], labels, weights)
        fits.append((float((_predict(features[:, chosen], weights) == labels).mean()), chosen, weights))
        importance = (weights[:-1] ** 2).sum(axis=1).round(6)
        kept = np.sort(np.argsort(-importance, kind="stable")[: -max(1, int(AUDIT.dropped * len(chosen)))])
        chosen, weights = chosen[kept], weights[np.append(kept, -1)]
    best = max(accuracy for accuracy, _, _ in fits)
    return next((chosen, weights) for accuracy, chosen, weights in reversed(fits) if accuracy >= best - AUDIT.tolerance)


def _fit(features: Floats, labels: Ints, start: Floats) -> Floats:
    """Fit a linear support-vector classifier, one against the rest, by squared hinge loss. The last row is the bias."""
    inputs = np.column_stack([features, np.ones(len(features))])
    signs = np.where(labels[:, None] == np.arange(labels.max() + 1), 1.0, -1.0)

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(inputs.shape[1], -1)
        # einsum, unlike BLAS, sums in one order for any number of threads.
        slack = (1 - signs * np.einsum("sr,rv->sv", inputs, weights)).clip(0)
        slope = weights - 2 * np.einsum("sr,sv->rv", inputs, signs * slack)
        return float((flat**2).sum() / 2 + (slack**2).sum()), slope.ravel()

    fitted = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": AUDIT.fit_steps})
    return np.asarray(fitted.x.reshape(inputs.shape[1], -1))


def _predict(features: Floats, weights: Floats) -> Ints:
    return np.asarray((features @ weights[:-1] + weights[-1]).argmax(axis=1))
