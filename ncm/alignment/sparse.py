"""A sparse view of the model, for scoring passages: only the pairs of words that were linked, or are spelt alike."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ncm.alignment.model import Model, counted_links, emission, lexical_prior
from ncm.alignment.similarity import similarity_scratch
from ncm.core.arrays import Floats, Ints, distinct, pack_all, unpack_all
from ncm.core.hashing import EMPTY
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
    links, forward, backward = _cells(model, sources, targets)

    def matrix(cells: Floats) -> sparse.csr_array:
        return sparse.csr_array((cells, (sources, targets)), (size, size))

    unexplained = [
        1 - (np.bincount(words, links, size) * way.per_link + model.tuning.same_word * way.backoff_mass)
        for way, words in ((model.backward, targets), (model.forward, sources))
    ]
    uses = 1 / np.maximum(model.forward.per_link[sources], model.backward.per_link[targets]) - model.tuning.word_prior
    probabilities = [matrix(forward), matrix(backward).T.tocsr()]
    return SparseModel(probabilities, unexplained, matrix(links), matrix(links / uses.clip(1)))


@kernel
def _cells(model: Model, sources: Ints, targets: Ints) -> Floats:
    """Give some pairs of words a row of their links, one of the forward probabilities and one of the backward."""
    cells, scratch = np.empty((3, len(sources))), similarity_scratch()
    for at in range(len(sources)):
        source, target = sources[at], targets[at]
        cells[0, at], prior = counted_links(model, source, target), lexical_prior(model, source, target, scratch)
        cells[1, at] = emission(model.forward, source, cells[0, at], prior)
        cells[2, at] = emission(model.backward, target, cells[0, at], prior)
    return cells
