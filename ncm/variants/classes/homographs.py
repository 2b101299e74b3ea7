"""Words that spell another word in some places only: ye is "the" in Tyndale, and a pronoun too."""

from collections.abc import Sequence

import numpy as np

from ncm.core.arrays import Flags, Floats, pack_all
from ncm.core.hashing import Tally, look_up_all, table_of
from ncm.variants.thresholds import VARIANTS
from ncm.variants.word_use import Incidence


def least_evidence(incidence: Incidence, counts: Sequence[Tally], is_word: Flags) -> Floats:
    """Find for each row how well its place must fit, for the one word to be a spelling of the other there.

    Any place will do unless both are surely words of today that one version has side by side. Then the rarer the
    exchange is between the two versions, the more it takes, and above 1 no place will do. `is_word` is by key.
    """
    tables, keys = [table_of(*side) for side in counts], (incidence.sources, incidence.targets)
    (source, source_after), (target_before, target) = (
        [look_up_all(table, pack_all(incidence.comparisons, own)) for table in tables] for own in keys
    )
    are_words = is_word[keys[0]] & is_word[keys[1]] & (source_after > 0) & (target_before > 0)
    return np.asarray(are_words * VARIANTS.homograph_rate * np.minimum(source, target) / incidence.uses)
