"""A sparse view of the model, for scoring passages: only the pairs of words that were linked, or are spelt alike."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ncm.alignment.model import Model, counted_links, lexical_prior
from ncm.alignment.similarity import similarity_scratch
from ncm.core.arrays import Floats, Ints, distinct
from ncm.core.hashing import EMPTY, pack_all, unpack_all
from ncm.core.kernels import kernel


class SparseModel(NamedTuple):
    """Where there are two of something, the first is for a given source and the second for a given target."""

    probabilities: list[sparse.csr_array]  # that a word (row) brings forth a word of the other side (column)
    unexplained: list[Floats]  # for a word of the other side: the probability that no word brings it forth
    links: sparse.csr_array  # discounted counts, by source and target
    shares: sparse.csr_array  # the same, as a share of the uses of the rarer word


def sparse_view(model: Model, alike: Ints) -> SparseModel:
    """View the pairs that the model has counted, and those in `alike`, which are packed keys of source and target."""
    size, counted = len(model.features.stems), model.word_links.keys != EMPTY
    keys = distinct(np.concatenate([model.word_links.keys[counted], alike, pack_all(*np.diag_indices(size))]))
    sources, targets = unpack_all(keys)
    links, priors = _cells(model, sources, targets)
    probabilities, unexplained = [], []
    for direction, given, made in ((model.forward, sources, targets), (model.backward, targets, sources)):
        cells = links * direction.per_link[given] + priors * direction.backoff_mass[given]
        probabilities.append(sparse.csr_array((cells, (given, made)), (size, size)))
        kept = np.bincount(given, links, size) * direction.per_link + model.tuning.same_word * direction.backoff_mass
        unexplained.append(1 - kept)
    uses = 1 / np.maximum(model.forward.per_link[sources], model.backward.per_link[targets]) - model.tuning.word_prior
    counts, shares = (
        sparse.csr_array((cells, (sources, targets)), (size, size)) for cells in (links, links / uses.clip(1))
    )
    return SparseModel(probabilities, unexplained[::-1], counts, shares)


@kernel
def _cells(model: Model, sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
    links, priors, scratch = np.empty(len(sources)), np.empty(len(sources)), similarity_scratch()
    for at in range(len(sources)):
        links[at] = counted_links(model, sources[at], targets[at])
        priors[at] = lexical_prior(model, sources[at], targets[at], scratch)
    return links, priors
