"""Score passage links: against ids or a gold file, and without gold by the two measures of Büchler (2013)."""

import math
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Unpack

import pandas as pd

from ncm.api.inputs import AnyPath
from ncm.api.linking import Text, link_units, segmented, versions_of
from ncm.core.workers import Execution, start_workers
from ncm.errors import NcmError, file_error
from ncm.evaluate.randomizers import randomized
from ncm.match.linking.options import RANDOMIZERS, Linking
from ncm.options import several
from ncm.readers.tabular.records import read_records
from ncm.settings import Settings
from ncm.text.columns import IDS
from ncm.text.references import standard_id

LinkTable = AnyPath | pd.DataFrame


def evaluate_links(
    links: LinkTable, gold: LinkTable | None = None, *, texts: Sequence[Text] = (), settings: Settings | None = None
) -> pd.DataFrame:
    """Give the precision, recall and F of `links` in per cent. They are a table with source_id and target_id.

    The right ones are another such table, `gold`, or the ids that two `texts` share. `settings` say how to read files.
    """
    if len(texts) != (2 if gold is None else 0):
        raise NcmError("give either a gold file, or the two texts whose shared ids are the right links")
    settings = settings or Settings()
    found = _id_pairs(links, settings.encoding)
    if gold is None:
        sources, targets = ({passage.id for passage in text.passages} for text in versions_of(texts, settings))
        found = {(_passage_of(source, sources), _passage_of(target, targets)) for source, target in found}
        right = {(name, name) for name in sources & targets}
    else:
        right = _id_pairs(gold, settings.encoding)
    if not right:
        raise NcmError("the texts have no id in common" if gold is None else "the gold table has no link")
    hits = len(found & right)
    f1 = 2 * hits / (len(found) + len(right))
    shares = {"precision": hits / max(len(found), 1), "recall": hits / len(right), "f1": f1}
    counts = {"links": len(found), "gold": len(right), "right": hits}
    return pd.DataFrame([counts | {name: round(100 * share, 2) for name, share in shares.items()}])


def mining_ability(
    source: Text,
    target: Text | None = None,
    linking: Linking | None = None,
    settings: Settings | None = None,
    *,
    randomizers: Sequence[str] = RANDOMIZERS,
    seed: int = 0,
    **execution: Unpack[Execution],
) -> pd.DataFrame:
    """Count the links in the texts and in randomised copies of them, and give each ratio in decibels.

    There is a copy for each of the `randomizers`, T1 to T5, drawn with `seed`. The other arguments are those of `link`.
    """
    linking = linking or Linking()
    with start_workers(**execution) as workers:
        texts = segmented(source, target, linking, settings or Settings(), workers)
        links, rows = len(link_units(texts, linking, workers).bits), []
        for name in several("randomizers", randomizers):
            copy = texts._replace(units=randomized(texts.units, name, seed))
            workers.progress.say(f"Randomised by {name}:")
            by_chance = len(link_units(copy, linking, workers).bits)
            decibels = round(10 * math.log10(links / max(by_chance, 1)), 1) if links else None
            rows.append((name, links, by_chance, decibels))
    return pd.DataFrame(rows, columns=["randomizer", "links", "random_links", "decibels"])


def reuse_compression(
    source: Text,
    target: Text | None = None,
    linking: Linking | None = None,
    settings: Settings | None = None,
    **execution: Unpack[Execution],
) -> pd.DataFrame:
    """Divide the sum of the links' scores by the number of pairs of units.

    In one collection a link counts both ways. The arguments are those of `link`.
    """
    linking = linking or Linking()
    with start_workers(**execution) as workers:
        texts = segmented(source, target, linking, settings or Settings(), workers)
        scores, units = link_units(texts, linking, workers).links.scores, texts.units
    total = float(scores.sum()) * (2 if units.is_collection and linking.score != "containment" else 1)
    sizes = {"source_units": len(units.sources), "target_units": len(units.targets)}
    compression = float(f"{total / math.prod(sizes.values()):.4g}")
    return pd.DataFrame([sizes | {"links": len(scores), "scores": round(total, 2), "compression": compression}])


def _id_pairs(table: LinkTable, encoding: str | None) -> set[tuple[str, str]]:
    if isinstance(table, pd.DataFrame):
        if missing := [name for name in IDS if name not in table]:
            raise NcmError(f"the table has no column {missing[0]}")
        rows = [*zip(*(table[name].astype("str") for name in IDS), strict=True)]
    else:
        rows = []
        for line, cells in read_records(Path(table), {name: (name,) for name in IDS}, IDS, encoding):
            source, target = (cells[name].strip() for name in IDS)
            if bool(source) != bool(target):
                raise file_error(table, "a link needs two ids", line)
            rows += [(source, target)] * bool(source)
    return {(standard_id(source), standard_id(target)) for source, target in rows}


def _passage_of(unit: str, passages: Set[str]) -> str:
    """Find the passage that a unit is, or that it was cut from as a sentence or a window."""
    for name in (unit, unit.rpartition(":")[0]):
        if name in passages:
            return name
    raise NcmError(f"the links name {unit!r}, which its text lacks; give the source first, then the target")
