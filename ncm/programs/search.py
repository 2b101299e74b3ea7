"""Find the programs of one shard."""

from typing import NamedTuple

import numpy as np

from ncm.arrays.kernels import Floats, Ints, owners
from ncm.channel.model import Channel
from ncm.channel.signs import link_tokens
from ncm.programs.edits import Edits, Treatment, find_edits
from ncm.programs.features import Features, describe_edits
from ncm.programs.matching import match_scores
from ncm.programs.units import Facts
from ncm.shards.corpus import PAIRING_CODES, STATUS_CODES, Shard
from ncm.text.keys import Kind
from ncm.text.passages import Pairing, Status
from ncm.text.vocabulary import FormTable

_CLOSE_MATCH = 0.6
_TREATMENTS = {Status.PAIRED: Treatment.ALIGN, Status.GAP: Treatment.SKIP}


class Programs(NamedTuple):
    shard: Shard  # with the pairs that do not match marked
    matches: Floats  # for each pair
    edits: Edits
    features: Features
    pairs: Ints  # for each edit
    origins: Ints  # for each target token, the source token that it copies


def find_programs(shard: Shard, forms: FormTable, channel: Channel, trusted: bool = False) -> Programs:
    """With `trusted`, the two sides of each pair are known to stand for each other as wholes."""
    tokens, lexicon = shard.tokens, channel.lexicon
    links = link_tokens(tokens, forms, channel)
    words, texts = forms.words[tokens.forms], owners(tokens.offsets)
    facts = Facts(
        tokens.forms,
        forms.plains[tokens.forms],
        forms.keys[tokens.forms],
        words,
        forms.kinds[tokens.forms],
        lexicon.stems[words],
        lexicon.groups[words],
    )
    is_word = facts.kinds <= Kind.CHARACTER
    by_content = shard.pairings != PAIRING_CODES[Pairing.GIVEN]
    matches, unlike = match_scores(words[is_word], texts[is_word], links.supports[is_word], channel, by_content)
    statuses = np.where(unlike & (not trusted), STATUS_CODES[Status.MISMATCHED], shard.statuses).astype(np.int8)
    treatments = np.array([_TREATMENTS.get(status, Treatment.REPLACE) for status in Status], np.int8)[statuses]
    if trusted:
        treatments[treatments == Treatment.ALIGN] = Treatment.TRUST
    edits, origins = find_edits(facts, links, tokens.offsets, treatments)
    features, pairs = describe_edits(facts, links, edits), texts[edits.starts] // 2
    # The looser a paraphrase is, the less a shared slot says.
    features.evidence[:] *= np.minimum(matches[pairs] / _CLOSE_MATCH, 1) ** 0.25 * (
        treatments[pairs] == Treatment.ALIGN
    )
    features.evidence[treatments[pairs] == Treatment.TRUST] = 1
    return Programs(shard._replace(statuses=statuses), matches, edits, features, pairs, origins)
