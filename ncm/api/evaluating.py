"""Score normalisation and alignment against gold data."""

from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Unpack

import pandas as pd

from ncm.api.aligning import align
from ncm.api.inputs import AnyPath, linked_pairs
from ncm.core.workers import Execution
from ncm.errors import file_error
from ncm.evaluate.alignment import score_links
from ncm.evaluate.gold_links import read_gold_links
from ncm.evaluate.normalization import score_words
from ncm.normalize.normalizer import Normalizer, apply_changes
from ncm.readers.word_pairs import read_word_pairs
from ncm.settings import Settings
from ncm.text.passages import side_text


def evaluate_normalization(normalizer: Normalizer, gold: AnyPath, *, encoding: str | None = None) -> pd.DataFrame:
    """Give the word accuracy and character error rate of `normalizer`, for all, seen and unseen words.

    `gold` is a file of old<TAB>new lines, and `encoding` is its encoding, if that cannot be told.
    """
    old, right = zip(*read_word_pairs(Path(gold), encoding), strict=True)
    new = [*map(apply_changes, old, normalizer.word_changes(old))]
    return score_words(old, new, right, [*map(normalizer.has_seen, old)])


def evaluate_alignment(
    gold: AnyPath,
    settings: Settings | None = None,
    *,
    more_pairs: AnyPath | None = None,
    partial: bool = False,
    **execution: Unpack[Execution],
) -> pd.DataFrame:
    """Align `gold`, a table with columns source, target, sure and perhaps possible, and score the links in per cent.

    The file `more_pairs` is only learned from. With `partial`, a link is judged only if the gold links both its words.
    `settings`, `threads`, `scheduler` and `progress` are as for `mine`.
    """
    reading = Settings(encoding=settings.encoding if settings else None)
    right = [*read_gold_links(Path(gold), reading.encoding)]
    if not any(pair.sure for pair in right):
        raise file_error(gold, "no row has a sure link")
    more = linked_pairs(more_pairs, reading) if more_pairs else ()
    gold_texts = ((" ".join(pair.source), " ".join(pair.target)) for pair in right)
    texts = chain(gold_texts, ((side_text(pair.source), side_text(pair.target)) for pair in more))
    with closing(align(texts, settings, tokenized=True, **execution)) as links:
        return score_links(right, links, partial)
