"""Words that keep company with a change, and so belong to it.

Where "begat" is linked to "became", the words "the father of" nearly always follow without a partner.
They are counted for each linked pair and each distance from it, and attached where they are the rule.
"""

import numpy as np

from ncm.arrays.kernels import Ints, kernel
from ncm.arrays.tables import Table, Tally, look_up_all, mix, pack, table_of, tally
from ncm.channel.links import UNLINKED, Links
from ncm.channel.windows import Words

_FURTHEST = 3
_LEAST_COUNT, _LEAST_SHARE = 3, 0.6


@kernel
def _sightings(shard: Words, partners: Ints) -> Ints:
    """A row for each changed head and each loose word near it: its key, the head's key, its place, the head's."""
    words, rows, count = shard.words, np.empty((3 * len(partners), 4), np.int64), 0
    for text in range(len(shard.offsets) - 1):
        start, end = shard.offsets[text], shard.offsets[text + 1]
        for head in range(start, end):
            partner = partners[head]
            if partner == UNLINKED or partners[partner] != head or words[head] == words[partner]:
                continue
            pair = mix(text % 2, pack(words[head], words[partner]))
            rows[count, 0], rows[count, 1], rows[count, 2], rows[count, 3] = pair, pair, head, head
            count += 1
            for step in (-1, 1):
                key, at = mix(pair, step), head + step
                while start <= at < end and abs(at - head) <= _FURTHEST:
                    if partners[at] != UNLINKED and partners[at] != partner:
                        break
                    key = mix(key, words[at])
                    rows[count, 0], rows[count, 1], rows[count, 2], rows[count, 3] = key, pair, at, head
                    count, at = count + 1, at + step
    return rows[:count]


def count_companions(shard: Words, links: Links) -> Tally:
    return tally(_sightings(shard, links.partners)[:, 0].copy())


def companion_table(counts: Tally) -> Table:
    frequent = counts.sums >= _LEAST_COUNT
    return table_of(counts.keys[frequent], counts.sums[frequent])


def attach_companions(shard: Words, links: Links, companions: Table) -> None:
    keys, pairs, places, heads = _sightings(shard, links.partners).T.copy()
    shares = look_up_all(companions, keys) / (look_up_all(companions, pairs) + 1)
    rows = np.flatnonzero((shares >= _LEAST_SHARE) & (places != heads) & (shares > links.strengths[places]))
    rows = rows[np.argsort(shares[rows], kind="stable")]  # between two heads, the likelier one is written last
    links.partners[places[rows]], links.strengths[places[rows]] = links.partners[heads[rows]], shares[rows]
