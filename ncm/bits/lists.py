"""Learn the decision lists of each codebook's steps, from all its pairs or from a spread of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ncm.bits.choices import Coding, StepChoices, split_contexts, step_choices
from ncm.bits.thresholds import BITS
from ncm.conditions.features import Places, naming_bits, values_at, widths_of
from ncm.conditions.lists import Choices, Conditions
from ncm.conditions.search import find_conditions
from ncm.conditions.symbols import Symbols
from ncm.core.arrays import Floats, Ints, distinct, offsets_of, pack_all, unpack_all
from ncm.core.hashing import Tally, mix_all, number_keys
from ncm.core.spool import Spool
from ncm.core.workers import Workers
from ncm.edits.programs import Programs


class Search(NamedTuple):
    """How the lists are searched for. Arrays are by codebook."""

    strides: Ints  # one pair in so many is learned from
    batches: Ints  # small codebooks are worked on together
    costs: Floats  # of naming a condition, by feature
    widths: Ints


def plan_search(sources: Tally, sections: Ints, symbols: Symbols) -> Search:
    """`sources` counts the forms of each codebook's sources, which have so many `sections`."""
    books, forms = unpack_all(sources.keys)
    tokens = np.bincount(books, sources.sums, len(sections)).astype(np.int64)
    most = BITS.searched_tokens
    while tokens.clip(max=most).sum() > BITS.all_searched_tokens:
        most //= 2
    strides = 1 + tokens // most
    batches = np.unique(offsets_of(tokens // strides)[1:] // BITS.batch_tokens, return_inverse=True)[1]
    bases = np.bincount(distinct(pack_all(books, symbols.bases[forms])) >> 32, None, len(sections))
    costs = np.log2(2 * bases + 2)[:, None] + naming_bits(books, forms, sections, symbols)
    return Search(strides, batches, costs, widths_of(sections))


def learn_conditions(
    shards: Iterable[tuple[Programs, Ints]], count: int, coding: Coding, search: Search, workers: Workers
) -> Conditions:
    """Search the steps of so many shards, each with the sections of its pairs. Only a batch at a time is in memory."""
    pieces: dict[int, list[int]] = defaultdict(list)
    with Spool[StepChoices]() as spool:
        for parts in workers.map("Listing steps", _sample, shards, (coding, search), count):
            for job, part in parts:
                pieces[job].append(len(spool))
                spool.append(part)
        jobs = ([spool[number] for number in pieces[job]] for job in sorted(pieces))
        found = [*workers.map("Finding conditions", _search, jobs, (coding.symbols, search), len(pieces))]
    return Conditions(*map(np.concatenate, zip(np.empty((4, 0), np.int64), *found, strict=True)))


def _sample(shard: tuple[Programs, Ints], shared: tuple[Coding, Search]) -> list[tuple[int, StepChoices]]:
    """Part the steps by their batch. Insertions and tokens are searched apart, which keeps two cores busy."""
    (programs, sections), (coding, search) = shard, shared
    _, labels, rows = programs.shard
    books, numbers = coding.codebooks[labels.comparisons], np.arange(rows.start, rows.stop)
    steps, choices = step_choices(programs, mix_all(numbers, numbers) % search.strides[books] == 0, sections, coding)
    return [*_by_job(2 * search.batches[books][steps.pairs] + steps.ends - steps.starts, choices)]


def _by_job(jobs: Ints, choices: StepChoices) -> Iterator[tuple[int, StepChoices]]:
    for job in np.flatnonzero(np.bincount(jobs)).tolist():
        rows = np.flatnonzero(jobs == job)
        yield job, StepChoices(choices.contexts[rows], choices.outcomes[rows], choices.places.take(rows))


def _search(parts: Sequence[StepChoices], shared: tuple[Symbols, Search]) -> Conditions:
    symbols, search = shared
    keys, outcomes, places = zip(*parts, strict=True)
    contexts, firsts = number_keys(joined := np.concatenate(keys))
    values = values_at(Places(*map(np.concatenate, zip(*places, strict=True))), symbols)
    books, _, _ = split_contexts(joined[firsts])
    choices = Choices(contexts, np.concatenate(outcomes), values)
    found = find_conditions(choices, search.costs[books], search.widths[books], BITS.max_conditions)
    return found._replace(contexts=joined[firsts][found.contexts])
