"""Cut out the passages that one work takes from another.

A unit that several editions have is sought once, in the first of them. Where dates tell, a passage is credited to the
earliest work that has it, and not to others that quote it too; and among that work's editions, to the one that the
borrowing document follows best.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ncm.bits.stretches import best_stretches
from ncm.core.arrays import Flags, Ints, distinct, owners, pack_all, ranges, unpack_all
from ncm.core.workers import Workers
from ncm.match.collection.documents import NO_AGE, Documents
from ncm.match.collection.editions import Comparison, Editions, Survey
from ncm.match.quotations import find_quotations, prepare_search
from ncm.match.thresholds import MATCH
from ncm.text.passages import Passage
from ncm.text.tokenizer import Tokenizer
from ncm.text.tokens import tokenize_all


class Borrowed(NamedTuple):
    comparison: Comparison
    source: Passage
    target: Passage


def find_borrowed(
    documents: Documents,
    found: Survey,
    editions: Editions,
    is_boilerplate: Flags,
    tokenizer: Tokenizer,
    workers: Workers,
) -> list[Borrowed]:
    """List the stretches that works share, by comparison and then in the order of the source."""
    blocks = np.concatenate([np.empty((0, 4), np.int64), *editions.blocks.values()])
    is_sought = (documents.lengths > 0) & ~is_boilerplate
    is_sought[ranges(blocks[:, 2], blocks[:, 3])] = False
    rows = np.flatnonzero(is_sought)
    works = editions.works[documents.owners[rows]]
    if len(np.unique(works)) < 2:
        return []
    units, places = documents.units.take(rows)
    search = prepare_search(units, found.scorer.take(places), workers)
    links = rows[find_quotations(search, found.model, lambda a, b: np.asarray(works[a] != works[b])).links.units]
    sources, targets = _with_later_editions(documents, _from_the_source(documents, links), blocks)
    spans, less = documents.units.spans, np.full(len(documents.units.words), MATCH.cutting_bits, np.float32)
    bits, boxes = best_stretches(found.scorer, less, spans(sources), spans(targets), workers)
    table = pd.DataFrame(boxes, columns=["start", "end", "target_start", "target_end"])
    table = table.assign(bits=bits, source=documents.owners[sources], target=documents.owners[targets])[bits > 0]
    table = _credited(table, documents, editions.works).sort_values(["source", "target", "start", "target_start"])
    return [*_cut_out(documents, table, tokenizer)] if len(table) else []


def _from_the_source(documents: Documents, links: Ints) -> Ints:
    """Turn each link to lead from the earlier document; where nothing tells which that is, from the longer."""
    sizes, (firsts, seconds) = documents.sizes, documents.owners[links]
    is_right = documents.are_earlier(firsts, seconds, lambda a, b: (sizes[a], b) > (sizes[b], a))
    return np.stack(unpack_all(distinct(pack_all(*np.where(is_right, links, links[::-1])))))


def _with_later_editions(documents: Documents, links: Ints, blocks: Ints) -> tuple[Ints, Ints]:
    """Add to each link those from its source's counterparts, in the editions that are not later than its target."""
    holders = np.repeat(np.arange(len(blocks)), blocks[:, 1] - blocks[:, 0])
    held = pd.DataFrame({"source": ranges(blocks[:, 0], blocks[:, 1]), "block": holders})
    found = pd.DataFrame({"source": links[0], "target": links[1]}).merge(held)
    starts, ends = blocks[found["block"], 2:].T
    sources, targets = ranges(starts, ends), found["target"].to_numpy().repeat(ends - starts)
    may_lend = documents.are_earlier(documents.owners[sources], documents.owners[targets], lambda *_: True)
    return unpack_all(distinct(np.append(pack_all(*links), pack_all(sources, targets)[may_lend])))


def _credited(stretches: pd.DataFrame, documents: Documents, works: Ints) -> pd.DataFrame:
    """Let the sources take the words of each target in turn, and drop the stretches that come too late."""
    ages = pd.Series(documents.ages).groupby(works).transform("min").to_numpy()
    followed = stretches.groupby(["source", "target"])["bits"].transform("sum")
    # Without a date, a work only competes with its own editions.
    stretches = stretches.assign(age=ages[stretches["source"]], followed=followed.round())
    stretches["contest"] = np.where(stretches["age"] < NO_AGE, -1, works[stretches["source"]])
    stretches = stretches.sort_values(["age", "followed", "source", "bits"], ascending=[True, False, True, False])
    taken: dict[int, set[int]] = defaultdict(set)
    is_kept = []
    for contest, start, end in stretches[["contest", "target_start", "target_end"]].to_numpy().tolist():
        is_kept.append(len(taken[contest].intersection(range(start, end))) < MATCH.taken_share * (end - start))
        taken[contest].update(range(start, end) if is_kept[-1] else ())
    return stretches[np.array(is_kept, np.bool_)]


def _cut_out(documents: Documents, stretches: pd.DataFrame, tokenizer: Tokenizer) -> Iterator[Borrowed]:
    """Quote both sides of each stretch, from its first word to its last."""
    offsets, boxes = documents.units.offsets, stretches[["start", "end", "target_start", "target_end"]].to_numpy()
    units = np.searchsorted(offsets, boxes[:, ::2].ravel(), "right") - 1
    passages = [*map(documents.passage, units.tolist())]
    tokens, forms = tokenize_all([passage.text for passage in passages], tokenizer)
    is_word = forms.table.is_word[tokens.forms]
    words = np.flatnonzero(is_word)
    firsts = np.searchsorted(owners(tokens.offsets)[words], np.arange(len(passages)))
    boxes = _to_signs(boxes + (firsts - offsets[units]).repeat(2).reshape(-1, 4), np.append(~is_word[words - 1], True))
    starts, ends = tokens.starts[words[boxes[:, ::2]]].ravel(), tokens.ends[words[boxes[:, 1::2] - 1]].ravel()
    sides = [Passage(own.id, own.text[start:end]) for own, start, end in zip(passages, starts, ends, strict=True)]
    return map(Borrowed, zip(stretches["source"], stretches["target"], strict=True), sides[::2], sides[1::2])


def _to_signs(boxes: Ints, follows_a_sign: Flags) -> Ints:
    """Widen each end of a box to the next sign, if that is near in both texts: a first or last word may be changed."""
    signs = np.flatnonzero(follows_a_sign)
    for edge, nearest in enumerate(
        (signs[np.searchsorted(signs, boxes[:, ::2], "right") - 1], signs[np.searchsorted(signs, boxes[:, 1::2])])
    ):
        moves = abs(nearest - boxes[:, edge::2])
        is_near = ((moves > 0) & (moves <= MATCH.near_sign)).all(axis=1)
        boxes[is_near, edge::2] = nearest[is_near]
    return boxes
