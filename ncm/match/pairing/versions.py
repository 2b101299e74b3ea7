"""Pair the passages of every two versions: by id where that holds, and by content elsewhere."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ncm.core.workers import Workers
from ncm.match.pairing.by_id import Counterparts, join_by_id, join_witnesses, lacking_books, with_gaps
from ncm.match.pairing.renumbering import Survey, renumber, survey
from ncm.match.pairing.running_text import pair_running_text
from ncm.text.passages import Pair, Version
from ncm.text.tokenizer import Tokenizer

Compared = Sequence[tuple[Version, Version]]


def pair_passages(compared: Compared, ignore_ids: bool, tokenizer: Tokenizer, workers: Workers) -> Iterator[Pair]:
    """Yield the pairs of each comparison. A pair takes the place of an earlier one that has one of its passages."""
    surveys: dict[str, Survey] = {}

    def counterparts(source: Version, target: Version) -> Iterable[Counterparts]:
        if source.is_witness and target.is_witness:  # a collation's ids are sure
            return join_witnesses(source, target)
        if ignore_ids or not (source.has_ids and target.has_ids):
            return pair_running_text(source, target, tokenizer, workers)
        joined = join_by_id(source, target)
        new = {version.name: version for version in (source, target) if version.name not in surveys}
        surveys.update(zip(new, workers.map("Checking ids", survey, new.values(), tokenizer), strict=True))
        first, second = surveys[source.name], surveys[target.name]
        return with_gaps(renumber(first, second, joined, tokenizer, workers), lacking_books(first.books, second.books))

    places: dict[str, dict[str, int]] = defaultdict(dict)
    count = 0
    for source, target in compared:
        in_source, in_target = places[source.name], places[target.name]
        for found in counterparts(source, target):
            count += 1
            left, right = found.source, found.target
            place = (left and in_source.get(left[0].id)) or (right and in_target.get(right[0].id)) or count
            if left:
                in_source.setdefault(left[0].id, place)
            if right:
                in_target.setdefault(right[0].id, place)
            yield Pair(source.name, target.name, left, right, place, found.status, found.pairing)
