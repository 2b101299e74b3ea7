"""Weigh the concepts of each section of a text, after Weinhofer."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from ncm.core.arrays import offsets_of, owners
from ncm.core.matrices import count_matrix
from ncm.lexicon.thesaurus import Thesaurus
from ncm.lexicon.thresholds import LEXICON

CONTENT_ROLES = ("content", "name", "number")


def weigh_concepts(counts: sparse.csr_array, lemmas: Iterable[str], thesaurus: Thesaurus) -> sparse.csr_array:
    """Weigh each lemma in each section, from 0 to 1: its count, raised by those of its relatives there."""
    senses = [thesaurus.senses(lemma, 1) for lemma in lemmas]
    near = [[other for sense in own for other in (sense, *thesaurus.neighbours(sense))] for own in senses]
    shape = len(senses), max(len(thesaurus.synset_rows), 1)
    has, touches = (
        count_matrix(owners(offsets_of([*map(len, rows)])), np.array([n for row in rows for n in row], int), shape)
        for rows in (senses, near)
    )
    related = has @ touches.T
    related = sparse.triu(related + related.T, 1).sign()
    weights = sparse.csr_array(
        counts + LEXICON.related_share * (counts @ (related + related.T)).multiply(counts.sign())
    )
    return sparse.csr_array(sparse.diags_array(1 / weights.max(axis=1).toarray().ravel().clip(1)) @ weights)
