"""Old shapes of letters and marks of abbreviation, which are resolved whether or not a run has seen them."""

import math
import unicodedata
from collections import Counter
from collections.abc import Mapping, Set
from itertools import islice, product
from typing import NamedTuple

import regex

from ncm.lexicon.pack import Pack, WordMap
from ncm.normalize.thresholds import NORMALIZE
from ncm.text.keys import without_diacritics

_RAISED = regex.compile(r"[[\p{Lm}&&\p{Decomposition_Type=Super}&&\p{Latin}]\u0363-\u036f]", regex.V1)
_SHAPES = "ſẛﬀﬁﬂﬃﬄﬅﬆĳ"  # Unicode gives their plain letters


class Signs(NamedTuple):
    shapes: Mapping[str, str]  # each with its plain letters, unless the target is written with it
    doubtful: WordMap  # each with what it may stand for
    own: Set[str]  # the marks and ligatures that the target is written with
    abbreviations: WordMap
    raises_letters: bool  # the target does

    def plain(self, key: str) -> str:
        """Write a word in plain letters: ſonne is sonne, boͤſen is bösen, and yᵉ is ye."""
        if key.isascii() or any(map(str.isdigit, key)):
            return key
        for shape, letters in self.shapes.items():
            key = key.replace(shape, letters)
        return key if self.raises_letters else unicodedata.normalize("NFC", _RAISED.sub(_lowered, key))

    def expansion(self, key: str) -> str | None:
        """Give what a word with a raised letter, or a sign such as ⁊, is short for, if the pack leaves no doubt."""
        is_short = key in self.shapes or (_RAISED.search(key) and not self.raises_letters)
        full = self.abbreviations.get(self.plain(key), ()) if is_short else ()
        return full[0] if len(full) == 1 else None

    def variants(self, word: str) -> dict[str, float]:
        """List the plain words that one with doubtful signs or accents may be: cōmon gives conmon, common, comon.

        Each comes with its weight, since a mark of abbreviation is seldom there for nothing.
        """
        pattern = "|".join(map(regex.escape, sorted(self.doubtful, key=len, reverse=True)))
        parts = regex.split(f"({pattern}|\\p{{Mn}})" if pattern else r"(\p{Mn})", unicodedata.normalize("NFD", word))
        options = [self._meanings(part).items() if at % 2 else [(part, 1.0)] for at, part in enumerate(parts)]
        found = (zip(*own, strict=True) for own in islice(product(*options), NORMALIZE.variants if parts[1:] else 0))
        variants = {unicodedata.normalize("NFC", "".join(texts)): math.prod(weights) for texts, weights in found}
        return {variant: weight for variant, weight in variants.items() if variant not in ("", word)}

    def _meanings(self, sign: str) -> dict[str, float]:
        full, bare = self.doubtful.get(sign, ()), without_diacritics(sign)
        if sign in self.own:
            return {sign: 1.0} | dict.fromkeys(full if sign.isalpha() else (), NORMALIZE.idle_mark)
        return {bare: NORMALIZE.idle_mark if full and len(bare) < len(sign) else 1.0} | dict.fromkeys(full, 1.0)


def signs_of(pack: Pack, old: Mapping[str, int], new: Mapping[str, int]) -> Signs:
    """Settle which shapes go, from the counts of the `old` and `new` words. A few in the target are oversights."""
    shapes = {shape: unicodedata.normalize("NFKC", shape) for shape in _SHAPES}
    shapes |= {sign: letters[0] for sign, letters in pack.shapes.items()}
    uses: list[Counter[str]] = [Counter(), Counter()]
    for counts, own in zip((old, new), uses, strict=True):
        for word, count in counts.items():
            if not word.isascii():
                own.update({shape: count for shape in shapes if shape in word})
                own["raised"] += count * bool(_RAISED.search(word))
    stays = {shape for shape, count in uses[1].items() if count > NORMALIZE.target_shape_share * uses[0][shape]}
    doubtful = {unicodedata.normalize("NFD", sign): letters for sign, letters in pack.signs.items()}
    going = {shape: letters for shape, letters in shapes.items() if shape not in stays}
    marks = Counter(sign for word in new if not word.isascii() for sign in {*unicodedata.normalize("NFD", word)})
    common = {sign for sign, words in marks.items() if words > NORMALIZE.own_sign * len(new) and not sign.isascii()}
    in_use = common | {sign for sign in doubtful if common.intersection(sign)}
    return Signs(going, doubtful, in_use, pack.abbreviations, "raised" in stays)


def _lowered(raised: "regex.Match[str]") -> str:
    if unicodedata.combining(raised[0]):  # COMBINING LATIN SMALL LETTER E
        return unicodedata.name(raised[0])[-1].lower()
    return unicodedata.normalize("NFKC", raised[0]).lower()
