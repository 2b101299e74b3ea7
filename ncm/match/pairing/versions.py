"""Pair the passages of every two versions: by id where that holds, and by content elsewhere."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count

from ncm.core.graphs import components
from ncm.core.workers import Workers
from ncm.errors import NcmError, NothingInCommonError
from ncm.match.pairing.by_id import Counterparts, join_by_id, join_witnesses, lacking_books, with_gaps
from ncm.match.pairing.renumbering import Survey, renumber, survey
from ncm.match.pairing.running_text import pair_running_text
from ncm.text.passages import Pair, Version
from ncm.text.tokenizer import Tokenizer
from ncm.text.vocabulary import number_strings

Compared = Sequence[tuple[Version, Version]]


class Places:
    """Gives each pair its place: that of an earlier pair with one of its passages, or else a new one."""

    def __init__(self) -> None:
        self._known: dict[str, dict[str, int]] = defaultdict(dict)
        self.numbers = count(1)

    def pairs(self, source: str, target: str, counterparts: Iterable[Counterparts]) -> Iterator[Pair]:
        in_source, in_target = self._known[source], self._known[target]
        for (left, right, status, pairing), new in zip(counterparts, self.numbers, strict=False):
            place = (left and in_source.get(left[0].id)) or (right and in_target.get(right[0].id)) or new
            if left:
                in_source.setdefault(left[0].id, place)
            if right:
                in_target.setdefault(right[0].id, place)
            yield Pair(source, target, left, right, place, status, pairing)


def pair_passages(compared: Compared, ignore_ids: bool, tokenizer: Tokenizer, workers: Workers) -> Iterator[Pair]:
    """Yield the pairs of each comparison."""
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

    places, failures = Places(), dict[tuple[str, str], NothingInCommonError]()
    for source, target in compared:
        try:
            found = counterparts(source, target)
        except NothingInCommonError as error:
            failures[source.name, target.name], found = error, ()
        yield from places.pairs(source.name, target.name, found)
    _check_joined([(source.name, target.name) for source, target in compared], failures)


def _check_joined(compared: Sequence[tuple[str, str]], failures: Mapping[tuple[str, str], NcmError]) -> None:
    """Let two versions have nothing in common only if others join them, as a whole text joins its fragments."""
    if failures:
        numbers: dict[str, int] = {}
        edges = number_strings(numbers, chain(*compared)).reshape(-1, 2)[[names not in failures for names in compared]]
        groups = components(edges[:, 0], edges[:, 1], len(numbers))
        for (source, target), error in failures.items():
            if groups[numbers[source]] != groups[numbers[target]]:
                raise error
