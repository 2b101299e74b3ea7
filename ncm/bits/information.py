"""Self-information: what it takes to write words down alone, if each costs what its frequency says."""

from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats, Spans, offsets_of


class Information(NamedTuple):
    bits_before: Floats  # for each place in a row of tokens, and its end

    def of(self, spans: Spans) -> Floats:
        return self.bits_before[spans.ends] - self.bits_before[spans.starts]


def information_of(probabilities: Floats) -> Information:
    """Sum up the bits of a row of tokens. They are rounded to 1024ths, so that equal spans tie wherever they stand."""
    return Information(offsets_of(np.rint(-1024 * np.log2(probabilities)).astype(np.int64)) / 1024)


def naming_bits(sources: int, targets: int) -> float:
    """Give the bits that it takes to name one link, among so many sources and targets."""
    return float(np.log2(sources * targets))
