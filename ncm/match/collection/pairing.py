"""Pair the passages of a collection, and tell which of its documents share nothing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.workers import Workers
from ncm.errors import NcmError
from ncm.match.collection.borrowing import Borrowed, find_borrowed
from ncm.match.collection.documents import Documents, documents_of
from ncm.match.collection.editions import Editions, find_editions, survey
from ncm.match.pairing.blocks import Block
from ncm.match.pairing.direction import Directions
from ncm.match.pairing.running_text import as_editions
from ncm.match.pairing.versions import Places
from ncm.options import check_names
from ncm.text.passages import Pair, Pairing, Status, Version
from ncm.text.tokenizer import Tokenizer


class PairedCollection(NamedTuple):
    pairs: Iterator[Pair]
    unrelated: list[str]  # the documents that are in none
    boilerplate: int  # the words that were not searched


def pair_collection(
    versions: Sequence[Version], directions: Directions, tokenizer: Tokenizer, workers: Workers
) -> PairedCollection:
    """Pair editions whole, and of different works only what they share. With a base, only its pairs are kept."""
    names = [version.name for version in versions]
    check_names([*directions.order, *filter(None, [directions.base])], names)
    documents = documents_of(versions, directions, tokenizer)
    if not documents.lengths.any():
        raise NcmError(f"none of the {len(names):,} documents has a word")
    # Before the works are known, editions seem to have frames too, but their bodies still agree.
    is_frame = documents.boilerplate(np.arange(len(names)))
    found = survey(documents, is_frame, workers)
    editions = find_editions(documents, found, is_frame, workers)
    is_boilerplate = documents.boilerplate(editions.works)
    borrowed = find_borrowed(documents, found, editions, is_boilerplate, tokenizer, workers)
    if directions.base:
        base = names.index(directions.base)
        editions = editions._replace(blocks={both: own for both, own in editions.blocks.items() if base in both})
        borrowed = [own for own in borrowed if base in own.comparison]
    if not (compared := {*editions.blocks, *(own.comparison for own in borrowed)}):
        apart = ", apart from boilerplate" * bool(is_boilerplate.any())
        raise NcmError(
            f"none of the {len(names):,} documents shares a passage with {directions.base or 'another'}{apart}"
        )
    directions.undirected.update((names[a], names[b]) for a, b in compared if documents.is_earlier(a, b) is None)
    related = {document for both in compared for document in both}
    unrelated = [name for number, name in enumerate(names) if number not in related]
    return PairedCollection(
        _pairs(documents, editions, borrowed), unrelated, int(documents.lengths[is_boilerplate].sum())
    )


def _pairs(documents: Documents, editions: Editions, borrowed: Sequence[Borrowed]) -> Iterator[Pair]:
    places, names = Places(), [work.name for work in documents.works]
    for (source, target), rows in editions.blocks.items():
        blocks = [*map(Block._make, (rows - documents.bounds[[source, source, target, target]]).tolist())]
        counterparts = as_editions(blocks, [documents.texts[source], documents.texts[target]])
        yield from places.pairs(names[source], names[target], counterparts)
    # Those who quote the very same stretch share its place.
    quoted: dict[object, int] = defaultdict(places.numbers.__next__)
    for (source, target), left, right in borrowed:
        yield Pair(names[source], names[target], (left,), (right,), quoted[source, left], Status.PAIRED, Pairing.REUSED)
