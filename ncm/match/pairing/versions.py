"""Pair the passages of every two versions: by id where that holds, and by content elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, tee

from ncm.core.workers import Workers
from ncm.errors import NcmError
from ncm.match.pairing.blocks import Found
from ncm.match.pairing.by_id import Match, join_by_id, make_pairs
from ncm.match.pairing.renumbering import Surveyed, renumber, survey
from ncm.match.pairing.running_text import pair_running_text
from ncm.text.passages import Pair, Pairing, Version
from ncm.text.vocabulary import Tokenizer

Compared = Sequence[tuple[Version, Version]]


def pair_passages(compared: Compared, ignore_ids: bool, tokenizer: Tokenizer, workers: Workers) -> Iterator[Pair]:
    for_pairs, for_findings = tee(_match_all(compared, ignore_ids, tokenizer, workers))
    pairs = make_pairs((source, target, matches) for source, target, matches, _ in for_pairs)
    for *_, matches, findings in for_findings:
        own = islice(pairs, len(matches))
        yield from map(_as_found, own, findings) if findings else own


def _as_found(pair: Pair, found: Found) -> Pair:
    if found.pairing == Pairing.GIVEN:
        return pair
    return replace(pair, pairing=found.pairing, status=found.status or pair.status)


def _match_all(
    compared: Compared, ignore_ids: bool, tokenizer: Tokenizer, workers: Workers
) -> Iterator[tuple[Version, Version, list[Match], list[Found] | None]]:
    surveys: dict[str, Surveyed] = {}
    for source, target in compared:
        findings: list[Found] | None = None
        if source.is_witness and target.is_witness:  # a collation's ids are sure
            matches = _join(source, target)
        elif ignore_ids or not (source.has_ids and target.has_ids):
            findings = pair_running_text(source, target, tokenizer, workers)
        else:
            matches = _join(source, target)
            new = [version for version in (source, target) if version.name not in surveys]
            surveys |= {done.version.name: done for done in workers.map("Checking ids", survey, new, tokenizer)}
            findings = renumber(surveys[source.name], surveys[target.name], matches, tokenizer, workers)
        yield source, target, [found.match for found in findings] if findings else matches, findings


def _join(source: Version, target: Version) -> list[Match]:
    matches = join_by_id(source, target)
    if not any(match.source and match.target for match in matches):
        first, other = source.passages[0].id, target.passages[0].id
        raise NcmError(
            f"{source.name} and {target.name} have no id in common: their first are {first!r} and {other!r};"
            " --ignore-ids pairs them by content"
        )
    return matches
