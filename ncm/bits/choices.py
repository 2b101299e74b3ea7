"""The choices that the programs of a shard make: their steps, where blocks land, the case of words, and white space."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ncm.alignment.links import UNLINKED
from ncm.bits.usage import Usage, rule_keys
from ncm.conditions.features import Places, places_of, values_at
from ncm.conditions.lists import NONE, DecisionLists
from ncm.conditions.steps import COPY, Steps, walk, without_case
from ncm.conditions.symbols import Case, Symbols
from ncm.core.arrays import Flags, Ints, Spans, offsets_of, owners, pack_all, ranges
from ncm.core.hashing import Table, look_up_all, mix_all, number_keys, row_hashes, table_of
from ncm.edits.operations import Edits, Op
from ncm.edits.programs import Programs
from ncm.lexicon.word_classes import SIGNS
from ncm.text.corpus import STATUS_CODES
from ncm.text.keys import Kind
from ncm.text.passages import Status

UNCHANGED = 0  # the outcome of a copy, and of no insertion
LONG_BLOCK = 4  # tokens, from which moved blocks share a table


class Asks(IntEnum):
    """What a choice is about."""

    STEP = 0
    LANDING = 1
    CASE = 2
    GAP = 3


class Outcomes(NamedTuple):
    """What a step can do. The decoder has the source, so it is told only how many tokens are read."""

    ops: Ints
    lengths: Ints
    written: Ints  # bases, end to end
    offsets: Ints


class Coding(NamedTuple):
    """What the choices of any shard are made with."""

    symbols: Symbols
    kinds: Ints  # by form
    codebooks: Ints  # by comparison
    rule_rows: Table
    rule_outcomes: Ints
    outcomes: Outcomes


class StepChoices(NamedTuple):
    contexts: Ints  # as `context_keys` makes them
    outcomes: Ints
    places: Places


class Cells(NamedTuple):
    """An outcome in a table, and how often it is chosen. A table is a part of a context, which names what it lacks."""

    contexts: Ints
    choices: Ints  # the table within its context, and the outcome
    counts: Ints

    def keys(self) -> Ints:
        return mix_all(self.contexts, self.choices)

    def take(self, rows: Ints | Flags) -> "Cells":
        return Cells(*(field[rows] for field in self))


class ShardChoices(NamedTuple):
    """The cell of each choice. They come by what they ask, and then by pair."""

    keys: Ints  # of the shard's cells
    cells: Ints
    sizes: Ints  # the choices of each pair, in a row for each of Asks
    in_edits: Ints  # the choices that edits make, beginning with the step of each
    edits: Ints


class _Asked(NamedTuple):
    pairs: Ints
    contexts: Ints | int
    tables: Ints
    outcomes: Ints
    edits: Ints


def coding_of(usage: Usage, symbols: Symbols, kinds: Ints, codebooks: Ints) -> Coding:
    """Give each rule its outcome. Rules that differ only in case, or in the words that they read, have the same."""
    ops, lengths, forms = (np.array(usage.rules[name], np.int64) for name in ("op", "length", "form"))
    sizes = np.array(pc.list_value_length(usage.rules["written"]), np.int64)
    written, offsets = symbols.bases[np.array(pc.list_flatten(usage.rules["written"]), np.int64)], offsets_of(sizes)
    keys = mix_all(pack_all(ops, lengths), row_hashes(written, offsets))
    one_for_one = np.flatnonzero((ops == Op.SUBSTITUTE) & (lengths == 1) & (sizes == 1))
    keys[one_for_one[written[offsets[one_for_one]] == symbols.bases[forms[one_for_one]]]] = UNCHANGED
    numbers, firsts = number_keys(np.append(UNCHANGED, keys))
    rows = firsts[1:] - 1
    outcomes = Outcomes(
        np.append(COPY, ops[rows]),
        np.append(1, lengths[rows]),
        written[ranges(offsets[rows], offsets[rows + 1])],
        offsets_of(np.append(0, sizes[rows])),
    )
    rule_rows = table_of(np.array(usage.rules["rule"]), np.arange(len(ops), dtype=np.float64))
    return Coding(symbols, kinds, codebooks, rule_rows, numbers[1:], outcomes)


def context_keys(books: Ints, asks: Asks, contexts: Ints | int) -> Ints:
    return np.asarray((books.astype(np.int64) * len(Asks) + asks) << 32 | contexts)


def split_contexts(keys: Ints) -> tuple[Ints, Ints, Ints]:
    """Give the codebook, the question and the context of some keys."""
    return (keys >> 32) // len(Asks), (keys >> 32) % len(Asks), keys & 0xFFFFFFFF


def rules_of(programs: Programs, coding: Coding) -> Ints:
    codebooks = coding.codebooks[programs.shard.labels.comparisons]
    return look_up_all(coding.rule_rows, rule_keys(programs, codebooks)).astype(np.int32)


def step_choices(programs: Programs, wanted: Flags, sections: Ints, coding: Coding) -> tuple[Steps, StepChoices]:
    """List the steps of the `wanted` pairs.

    With n bases, the context of a token is its base. That of an insertion is n and the base of the sign before it; or
    2n after a word, and 2n + 1 after another insertion.
    """
    tokens, labels, _ = programs.shard
    symbols, size = coding.symbols, len(coding.symbols.strings)
    pairs = np.flatnonzero(wanted & (labels.statuses != STATUS_CODES[Status.GAP])).astype(np.int32)
    sources = Spans(tokens.offsets[2 * pairs], tokens.offsets[2 * pairs + 1])
    own_edits = Spans(*np.searchsorted(programs.pairs, [pairs, pairs + 1]))
    steps = walk(tokens.forms, sources, without_case(programs.edits, tokens.forms, symbols), own_edits, symbols)
    steps = steps._replace(pairs=pairs[steps.pairs])
    places = places_of(steps, tokens.forms, sections)
    after_token = np.where(symbols.is_word[places.before], 2 * size, size + symbols.bases[places.before])
    of_insertions = np.where(steps.ops_before == Op.INSERT, 2 * size + 1, after_token)
    contexts = np.where(steps.ends > steps.starts, symbols.bases[places.first], of_insertions)
    keys = context_keys(coding.codebooks[labels.comparisons], Asks.STEP, 0)[steps.pairs] | contexts
    outcomes = np.append(coding.rule_outcomes[rules_of(programs, coding)], np.int32(UNCHANGED))[steps.edits]
    return steps, StepChoices(keys, outcomes, places)


def describe_context(context: int, symbols: Symbols) -> tuple[str, str]:
    """Say what the context of a step asks about, and give its token or sign."""
    kind, base = divmod(context, len(symbols.strings))
    if kind < 2:
        return ("token", "insertion after a sign")[kind], symbols.strings[base]
    return "insertion after a word" if context == 2 * len(symbols.strings) else "further insertion", ""


def list_choices(shard: tuple[Programs, Ints], shared: tuple[Coding, DecisionLists]) -> tuple[Cells, ShardChoices]:
    """Count all choices of a shard, whose pairs have these sections. A step's table is that of its condition."""
    (programs, sections), (coding, lists) = shard, shared
    tokens, labels, _ = programs.shard
    steps, own = step_choices(programs, np.ones(len(sections), bool), sections, coding)
    conditions = lists.first_holding(own.contexts, values_at(own.places, coding.symbols))
    edits = without_case(programs.edits, tokens.forms, coding.symbols)
    texts = owners(tokens.offsets)
    targets = np.flatnonzero((texts % 2 == 1) & (labels.statuses != STATUS_CODES[Status.GAP])[texts // 2])
    origins, is_copy = programs.origins.copy(), edits.ops == COPY
    origins[edits.target_starts[is_copy]] = edits.starts[is_copy]
    asked = (
        _Asked(steps.pairs, own.contexts & 0xFFFFFFFF, conditions + 1, own.outcomes, steps.edits),
        _landings(programs, edits),
        _cases(programs, edits, origins, targets, texts, coding.symbols),
        _gaps(programs, origins, targets, texts, coding.kinds),
    )
    books = coding.codebooks[labels.comparisons]
    contexts = np.concatenate([context_keys(books, asks, 0)[asked[asks].pairs] | asked[asks].contexts for asks in Asks])
    choices = np.concatenate([pack_all(part.tables, part.outcomes) for part in asked])
    numbers, firsts = number_keys(mix_all(contexts, choices))
    cells = Cells(contexts[firsts], choices[firsts], np.bincount(numbers))
    sizes = np.array([np.bincount(part.pairs, None, len(books)) for part in asked], np.int32)
    makers = np.concatenate([part.edits for part in asked])
    in_edits = np.flatnonzero(makers != NONE).astype(np.int32)
    return cells, ShardChoices(cells.keys(), numbers, sizes, in_edits, makers[in_edits].astype(np.int32))


def add_cells(parts: Sequence[Cells]) -> Cells:
    cells = Cells(*map(np.concatenate, zip(*parts, strict=True)))
    numbers, firsts = number_keys(cells.keys())
    return cells.take(firsts)._replace(counts=np.bincount(numbers, cells.counts).astype(np.int64))


def _landings(programs: Programs, edits: Edits) -> _Asked:
    """A moved block lands so many tokens after or before the number of those that are written so far."""
    offsets, pairs, moves = programs.shard.tokens.offsets, programs.pairs, np.flatnonzero(edits.ops == Op.MOVE)
    lengths = edits.ends - edits.starts
    growth = offsets_of(np.where(edits.ops == Op.MOVE, 0, edits.target_ends - edits.target_starts - lengths))
    own = pairs[moves]
    written = edits.starts[moves] - offsets[2 * own] + growth[moves] - growth[np.searchsorted(pairs, own)]
    distances = edits.target_starts[moves] - offsets[2 * own + 1] - written
    return _Asked(own, 0, lengths[moves].clip(max=LONG_BLOCK), 2 * abs(distances) - (distances < 0), moves)


def _cases(programs: Programs, edits: Edits, origins: Ints, targets: Ints, texts: Ints, symbols: Symbols) -> _Asked:
    """A word's case follows from the sign before it, and from the case of the token that it copies or replaces.

    A capital there says less after a sign. Each word has its own table in such a context.
    """
    forms, writing = programs.shard.tokens.forms, np.flatnonzero(edits.ops != Op.MOVE)
    makers, models = np.full(len(forms), NONE, np.int32), origins.copy()
    starts, ends = edits.target_starts[writing], edits.target_ends[writing]
    makers[ranges(starts, ends)] = writing.repeat(ends - starts)
    models[edits.target_starts[edits.ops == Op.SUBSTITUTE]] = edits.starts[edits.ops == Op.SUBSTITUTE]
    words = targets[symbols.word_cases[forms[targets]] != NONE]
    models, before = models[words], forms[words - 1]
    cases, signs = symbols.cases[forms[models]], symbols.base_classes[forms[models - 1]].clip(max=len(SIGNS))
    patterns = np.where(models == UNLINKED, 0, 1 + cases + len(Case) * signs * (cases != Case.LOWER))
    contexts = np.where(symbols.is_word[before], 0, 1 + symbols.bases[before]) << 4 | patterns
    return _Asked(texts[words] // 2, contexts, symbols.bases[forms[words]], symbols.cases[forms[words]], makers[words])


def _gaps(programs: Programs, origins: Ints, targets: Ints, texts: Ints, kinds: Ints) -> _Asked:
    """White space follows from the source's between two tokens that are copied together, and else from their kinds."""
    tokens, pairs = programs.shard.tokens, texts[targets] // 2
    here, before = origins[targets], origins[targets - 1]
    opens = targets == tokens.offsets[2 * pairs + 1]
    follows = np.where(opens, here == tokens.offsets[2 * pairs], (before != UNLINKED) & (before == here - 1))
    neighbours = kinds[tokens.forms[targets - 1]] * len(Kind) + kinds[tokens.forms[targets]]
    tables = np.where(follows & (here != UNLINKED), len(Kind) ** 2 + tokens.gaps[here], neighbours)
    return _Asked(pairs, 0, tables, tokens.gaps[targets], np.full(len(targets), NONE, np.int32))
