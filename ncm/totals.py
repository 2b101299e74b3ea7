"""Find the programs of all shards, and sum up what they use."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ncm.alignment.model import Model
from ncm.bits.choices import Usage, add_usage, count_usage
from ncm.bits.pooling import Codebooks
from ncm.core.arrays import Ints
from ncm.core.spool import Spool
from ncm.core.sums import RunningSum
from ncm.core.workers import Workers
from ncm.edits.programs import Programs, find_programs
from ncm.errors import NcmError
from ncm.settings import Settings
from ncm.text.corpus import STATUS_CODES, Corpus, Shard
from ncm.text.keys import Kind
from ncm.text.passages import Status
from ncm.text.vocabulary import FormTable
from ncm.variants.knowledge import Knowledge
from ncm.variants.places import Occurrences, count_places, find_occurrences
from ncm.variants.published import passes_published_rule

# With fewer matching pairs than this share, the few that seem to match do so by chance.
_MIN_MATCHING = 0.45


class Totals(NamedTuple):
    usage: Usage
    places: pd.DataFrame  # of each variant
    comparisons: pd.DataFrame  # pairs by status, and words


def search(
    corpus: Corpus,
    codebooks: Codebooks,
    knowledge: Knowledge,
    settings: Settings,
    found: Spool[tuple[Programs, int]],
    workers: Workers,
) -> Totals:
    """Spool each shard's programs with the number of its first edit, and sum up rules, places and pairs."""
    usage = RunningSum(add_usage, lambda part: len(part.rules))
    tallies = np.zeros((len(corpus.comparisons), len(Status) + 2), np.int64)
    edits = 0
    with Spool[Occurrences]() as occurrences:
        shards = zip(
            (shard._replace(codebooks=codebooks.numbers[shard.comparisons]) for shard in corpus.shards),
            corpus.texts,
            strict=True,
        )
        shared = knowledge.forms.table, knowledge.model, settings.method
        results = workers.map("Finding programs", _find, shards, shared, len(corpus.shards))
        for programs, used, occurring, counts in results:
            found.append((programs, edits))
            occurrences.append(occurring._replace(edits=occurring.edits + edits))
            usage.include(used)
            np.add.at(tallies, programs.shard.comparisons, counts)
            edits += len(programs.pairs)
        places = count_places(occurrences, edits)
    counted = pd.DataFrame(tallies, columns=[*map(str, Status), "source_words", "target_words"])
    _check_matches(counted)
    return Totals(usage.total(), places, pd.DataFrame(corpus.comparisons).join(counted))


def _find(
    shard: tuple[Shard, pa.Table], shared: tuple[FormTable, Model, str]
) -> tuple[Programs, Usage, Occurrences, Ints]:
    forms, model, method = shared
    programs = find_programs(shard[0], forms, model, trusted=method == "trusted")
    if method == "published":
        programs.features.evidence[:] = passes_published_rule(programs, forms)
    statuses = programs.shard.statuses
    words = word_counts(programs.shard, forms.kinds) * (statuses != STATUS_CODES[Status.GAP])[:, None]
    counts = np.hstack([statuses[:, None] == np.arange(len(Status)), words])
    return programs, count_usage(programs, shard[1]["text"], forms.kinds), find_occurrences(programs), counts


def word_counts(shard: Shard, kinds: Ints) -> Ints:
    is_word = kinds[shard.tokens.forms] <= Kind.CHARACTER
    return np.add.reduceat(is_word, shard.tokens.offsets[:-1], dtype=np.int32).reshape(-1, 2)


def _check_matches(comparisons: pd.DataFrame) -> None:
    paired, mismatched = int(comparisons["paired"].sum()), int(comparisons["mismatched"].sum())
    if mismatched > 1 and paired < _MIN_MATCHING * (paired + mismatched):
        raise NcmError(
            f"the texts do not match: {mismatched:,} of {paired + mismatched:,} pairs have next to nothing in common"
        )
