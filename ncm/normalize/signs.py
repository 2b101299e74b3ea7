"""Old shapes of letters and marks of abbreviation, which are resolved whether or not a run has seen them."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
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

    def variants(self, word: str) -> list[str]:
        """List the plain words that one with doubtful signs or accents may be: cōmon gives conmon, common, comon."""
        letters = unicodedata.normalize("NFD", word)
        if not any(sign in letters for sign in self.doubtful):
            return [bare] if (bare := without_diacritics(word)) != word and bare else []
        parts = regex.split(f"({'|'.join(map(regex.escape, sorted(self.doubtful, key=len, reverse=True)))})", letters)
        options = (
            [*self.doubtful[part], without_diacritics(part)] if at % 2 else [part] for at, part in enumerate(parts)
        )
        found = (unicodedata.normalize("NFC", "".join(own)) for own in islice(product(*options), NORMALIZE.variants))
        return [variant for variant in dict.fromkeys(found) if variant and variant != word]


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
    return Signs(going, doubtful, pack.abbreviations, "raised" in stays)


def _lowered(raised: "regex.Match[str]") -> str:
    if unicodedata.combining(raised[0]):  # COMBINING LATIN SMALL LETTER E
        return unicodedata.name(raised[0])[-1].lower()
    return unicodedata.normalize("NFKC", raised[0]).lower()
