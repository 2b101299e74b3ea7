"""Find the programs of one shard."""

from typing import NamedTuple

import numpy as np

from ncm.alignment.model import Model
from ncm.alignment.punctuation import link_tokens
from ncm.core.arrays import Floats, Ints, owners
from ncm.edits.features import EditFeatures, describe_edits
from ncm.edits.mismatch import match_scores
from ncm.edits.operations import Edits, Treatment, find_edits
from ncm.edits.spans import TokenFeatures
from ncm.text.corpus import PAIRING_CODES, STATUS_CODES, Shard
from ncm.text.keys import Kind
from ncm.text.passages import Pairing, Status
from ncm.text.vocabulary import FormTable

_CLOSE_MATCH = 0.6
_TREATMENTS = {Status.PAIRED: Treatment.ALIGN, Status.GAP: Treatment.SKIP}


class Programs(NamedTuple):
    shard: Shard  # with the pairs that do not match marked
    matches: Floats  # for each pair
    edits: Edits
    features: EditFeatures
    pairs: Ints  # for each edit
    origins: Ints  # for each target token, the source token that it copies


def find_programs(shard: Shard, forms: FormTable, model: Model, trusted: bool = False) -> Programs:
    """With `trusted`, the two sides of each pair are known to stand for each other as wholes."""
    tokens, features = shard.tokens, model.features
    links = link_tokens(tokens, forms, model)
    words, texts = forms.words[tokens.forms], owners(tokens.offsets)
    typed = TokenFeatures(
        tokens.forms,
        forms.plains[tokens.forms],
        forms.keys[tokens.forms],
        words,
        forms.kinds[tokens.forms],
        features.stems[words],
        features.groups[words],
    )
    is_word = typed.kinds <= Kind.CHARACTER
    by_content = shard.pairings != PAIRING_CODES[Pairing.GIVEN]
    matches, unlike = match_scores(words[is_word], texts[is_word], links.pmi[is_word], model, by_content)
    statuses = np.where(unlike & (not trusted), STATUS_CODES[Status.MISMATCHED], shard.statuses).astype(np.int8)
    treatments = np.array([_TREATMENTS.get(status, Treatment.REPLACE) for status in Status], np.int8)[statuses]
    if trusted:
        treatments[treatments == Treatment.ALIGN] = Treatment.TRUST
    edits, origins = find_edits(typed, links, tokens.offsets, treatments)
    described, pairs = describe_edits(typed, links, edits), texts[edits.starts] // 2
    # The looser a paraphrase is, the less a shared slot says.
    described.evidence[:] *= np.minimum(matches[pairs] / _CLOSE_MATCH, 1) ** 0.25 * (
        treatments[pairs] == Treatment.ALIGN
    )
    described.evidence[treatments[pairs] == Treatment.TRUST] = 1
    return Programs(shard._replace(statuses=statuses), matches, edits, described, pairs, origins)
