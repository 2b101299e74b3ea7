"""Find the programs of all shards, and sum up what they use."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.arrays.kernels import Ints
from ncm.channel.model import Channel
from ncm.errors import NcmError
from ncm.pricing.choices import Usage, add_usage, count_usage
from ncm.pricing.pooling import Books
from ncm.programs.search import Programs, find_programs
from ncm.run.settings import Settings
from ncm.shards.corpus import STATUS_CODES, Corpus, Shard
from ncm.shards.spool import Spool
from ncm.shards.sums import RunningSum
from ncm.shards.workers import Workers
from ncm.text.keys import Kind
from ncm.text.passages import Status
from ncm.text.vocabulary import FormTable
from ncm.variants.knowledge import Knowledge
from ncm.variants.places import Sightings, count_places, sight_variants
from ncm.variants.published import passes_published_rule

# With fewer matching pairs than this share, the few that seem to match do so by chance.
_LEAST_MATCHING = 0.45


class Totals(NamedTuple):
    usage: Usage
    places: pd.DataFrame  # of each variant
    comparisons: pd.DataFrame  # pairs by status, and words


def search(
    corpus: Corpus,
    books: Books,
    knowledge: Knowledge,
    settings: Settings,
    found: Spool[tuple[Programs, int]],
    workers: Workers,
) -> Totals:
    """Spool each shard's programs with the number of its first edit, and sum up rules, places and pairs."""
    usage = RunningSum(add_usage, lambda part: len(part.rules))
    tallies = np.zeros((len(corpus.comparisons), len(Status) + 2), np.int64)
    edits = 0
    with Spool[Sightings]() as sightings:
        shards = zip(
            (shard._replace(books=books.numbers[shard.comparisons]) for shard in corpus.shards),
            corpus.texts,
            strict=True,
        )
        model = knowledge.forms.table, knowledge.channel, settings.method
        results = workers.map("Finding programs", _find, shards, model, len(corpus.shards))
        for programs, used, sighted, counts in results:
            found.append((programs, edits))
            sightings.append(sighted._replace(edits=sighted.edits + edits))
            usage.include(used)
            np.add.at(tallies, programs.shard.comparisons, counts)
            edits += len(programs.pairs)
        places = count_places(sightings, edits)
    counted = pd.DataFrame(tallies, columns=[*map(str, Status), "source_words", "target_words"])
    _check_matches(counted)
    return Totals(usage.total(), places, pd.DataFrame(corpus.comparisons).join(counted))


def _find(
    shard: tuple[Shard, pa.Table], model: tuple[FormTable, Channel, str]
) -> tuple[Programs, Usage, Sightings, Ints]:
    forms, channel, method = model
    programs = find_programs(shard[0], forms, channel, trusted=method == "trusted")
    if method == "published":
        programs.features.evidence[:] = passes_published_rule(programs, forms)
    statuses = programs.shard.statuses
    words = word_counts(programs.shard, forms.kinds) * (statuses != STATUS_CODES[Status.GAP])[:, None]
    counts = np.hstack([statuses[:, None] == np.arange(len(Status)), words])
    return programs, count_usage(programs, shard[1]["text"], forms.kinds), sight_variants(programs), counts


def word_counts(shard: Shard, kinds: Ints) -> Ints:
    is_word = kinds[shard.tokens.forms] <= Kind.CHARACTER
    return np.add.reduceat(is_word, shard.tokens.offsets[:-1], dtype=np.int32).reshape(-1, 2)


def _check_matches(comparisons: pd.DataFrame) -> None:
    paired, mismatched = int(comparisons["paired"].sum()), int(comparisons["mismatched"].sum())
    if mismatched > 1 and paired < _LEAST_MATCHING * (paired + mismatched):
        raise NcmError(
            f"the texts do not match: {mismatched:,} of {paired + mismatched:,} pairs have next to nothing in common"
        )
