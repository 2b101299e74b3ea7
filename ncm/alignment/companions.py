"""Words that keep company with a change, and so belong to it.

Where "begat" is linked to "became", the words "the father of" nearly always follow without a partner.
The counts are of two neighbours in such a run, given the word on the other side, so that it does not
matter which word of the run has the link.
"""

import numpy as np

from ncm.alignment.links import UNLINKED, WordLinks
from ncm.alignment.model import Model
from ncm.alignment.thresholds import AlignmentThresholds
from ncm.alignment.windows import Windows
from ncm.core.arrays import Ints
from ncm.core.hashing import Table, Tally, look_up, mix, table_of
from ncm.core.kernels import kernel, leaf


def companion_table(counts: Tally, tuning: AlignmentThresholds) -> Table:
    frequent = counts.sums >= tuning.companion_count
    return table_of(counts.keys[frequent], counts.sums[frequent])


@kernel
def attach_companions(shard: Windows, links: WordLinks, model: Model) -> Ints:
    """Attach the words that usually accompany a link, and return the keys to count for the next table."""
    keys = np.empty(5 * len(shard.words), np.int64)
    return keys[: _attach_all(shard, links, model.companions, keys, model.tuning)]


@leaf
def _attach_all(shard: Windows, links: WordLinks, companions: Table, keys: Ints, tuning: AlignmentThresholds) -> int:
    words, partners, count = shard.words, links.partners, 0
    for text in range(len(shard.offsets) - 1):
        start, end = shard.offsets[text], shard.offsets[text + 1]
        for head in range(start, end):
            partner = partners[head]
            if partner == UNLINKED or partners[partner] != head or words[head] == words[partner]:
                continue
            given = mix(text % 2, words[partner])
            keys[count] = mix(given, words[head])
            count += 1
            for step in (-1, 1):
                at, share = head + step, 1.0
                while start <= at < end and abs(at - head) <= tuning.companion_reach:
                    if partners[at] != UNLINKED and partners[at] != partner:
                        break
                    both = mix(mix(given, words[min(at, at - step)]), words[max(at, at - step)])
                    share = min(
                        share, look_up(companions, both) / (look_up(companions, mix(given, words[at - step])) + 1)
                    )
                    if share >= max(tuning.companion_share, links.posteriors[at]):
                        partners[at], links.posteriors[at] = partner, min(share, 0.99)
                    keys[count], keys[count + 1] = both, mix(given, words[at])
                    count, at = count + 2, at + step
    return count
