"""Link punctuation after the words, and by them, so that a comma never outranks a word."""

import numpy as np

from ncm.alignment.links import UNLINKED, WordLinks
from ncm.core.arrays import Ints
from ncm.core.kernels import leaf
from ncm.text.keys import Kind


def detach_across_signs(kinds: Ints, links: WordLinks) -> None:
    """Unlink each attached word that a sign parts from its head. The model does not see signs."""
    clauses, linked = np.cumsum(kinds > Kind.CHARACTER), np.flatnonzero(links.partners != UNLINKED)
    parted = linked[clauses[linked] != clauses[links.partners[links.partners[linked]]]]
    links.partners[parted], links.posteriors[parted] = UNLINKED, 0


@leaf
def prefer_same_form(forms: Ints, words: Ints, links: WordLinks) -> None:
    """Give a link to that one of two like words which is written as its partner is. The model cannot tell "The the"."""
    partners, posteriors, pmi = links
    for at, partner in enumerate(partners):
        if partner == UNLINKED or partners[partner] != at or forms[at] == forms[partner]:
            continue
        for twin in (at - 1, at + 1):  # a closing token, which is no word, stands between two texts
            is_free = partners[twin] == UNLINKED or partners[twin] == partner
            if is_free and words[twin] == words[at] and forms[twin] == forms[partner]:
                partners[twin], posteriors[twin], pmi[twin] = partner, posteriors[at], pmi[at]
                partners[at], posteriors[at], pmi[at] = UNLINKED, 0, 0
                partners[partner] = twin
                break


@leaf
def link_signs(keys: Ints, kinds: Ints, offsets: Ints, partners: Ints, furthest: int) -> None:
    for text in range(0, len(offsets) - 1, 2):
        start, middle, end = offsets[text], offsets[text + 1], offsets[text + 2]
        for same, reach in ((True, 0), (True, furthest), (False, 0)):
            # Forwards from the start of the texts, then backwards from their closing tokens.
            _sweep(keys, kinds, partners, (start, middle - 1, 1), (middle, end - 1), same, reach)
            _sweep(keys, kinds, partners, (middle - 2, start - 1, -1), (end - 2, middle - 1), same, reach)


@leaf
def _sweep(
    keys: Ints, kinds: Ints, partners: Ints, own: tuple[int, int, int], others: tuple[int, int], same: bool, reach: int
) -> None:
    """Link each free sign in a range to one that follows the same link among the `others`."""
    (first, stop, step), (other, other_stop) = own, others
    passed = 0
    for at in range(first, stop, step):
        if partners[at] == UNLINKED and Kind.OPENING <= kinds[at] <= Kind.SIGN and passed <= reach:
            while other != other_stop and partners[other] == at - step:
                other += step
            words = 0
            for candidate in range(other, other_stop, step):
                words += kinds[candidate] <= Kind.CHARACTER
                if words > reach or (partners[candidate] != UNLINKED and kinds[candidate] <= Kind.CHARACTER):
                    break
                fits = keys[candidate] == keys[at] if same else kinds[candidate] == kinds[at]
                if fits and partners[candidate] == UNLINKED:
                    partners[at], partners[candidate] = candidate, at
                    break
        if partners[at] != UNLINKED:
            other, passed = partners[at] + step, 0
        elif kinds[at] <= Kind.CHARACTER:
            passed += 1
