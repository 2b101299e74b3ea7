"""The units of text that are linked, with their words as numbers, and the links between them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Floats, Ints, Spans, offsets_of, owners, ranges
from ncm.core.hashing import mix_all, number_keys
from ncm.text.tokenizer import Tokenizer
from ncm.text.tokens import tokenize_all
from ncm.text.vocabulary import Forms, describe_forms, number_strings


class Units(NamedTuple):
    """The words of all units end to end. Within one collection, the sources are the targets too."""

    words: Ints
    offsets: Ints
    names: list[str]  # of each word
    sources: range
    targets: range

    @property
    def is_collection(self) -> bool:
        return self.sources == self.targets

    def counts(self, side: range | None = None) -> Floats:
        """Count the uses of each word on one side, or in all units."""
        words = self.words if side is None else self.words[self.offsets[side.start] : self.offsets[side.stop]]
        return np.bincount(words, None, len(self.names)).astype(np.float64)

    def forms(self) -> Forms:
        """Describe the words as the forms of a corpus, to look them up in a language."""
        return describe_forms(self.names, Tokenizer())

    def spans(self, firsts: Ints, ends: Ints | None = None) -> Spans:
        """Locate the words of single units, or of runs of them."""
        return Spans(self.offsets[firsts], self.offsets[firsts + 1 if ends is None else ends])

    def twins(self) -> Ints:
        """Number the units so that those with the same words have the same number."""
        rows = owners(self.offsets)
        hashes = np.zeros(len(self.offsets) - 1, np.int64)
        np.bitwise_xor.at(hashes, rows, mix_all(np.arange(len(rows)) - self.offsets[rows], self.words.astype(np.int64)))
        return number_keys(hashes)[0]

    def take(self, rows: Ints) -> tuple["Units", Ints]:
        """Make a collection of some units, and tell where each of its words has stood."""
        starts, ends = self.spans(rows)
        places, numbers = ranges(starts, ends), range(len(rows))
        return Units(self.words[places], offsets_of(ends - starts), self.names, numbers, numbers), places

    def renamed(self, names: Sequence[str]) -> "Units":
        """Give each word a new name. Words of one name become one."""
        numbers: dict[str, int] = {}
        return self._replace(words=number_strings(numbers, names)[self.words], names=[*numbers])


class PassageLinks(NamedTuple):
    sources: Ints  # for each link, its unit on this side
    targets: Ints
    scores: Floats

    @property
    def units(self) -> Ints:
        """A row of the sources, and one of the targets."""
        return np.stack([self.sources, self.targets])

    def take(self, rows: Ints | Flags) -> "PassageLinks":
        return PassageLinks(self.sources[rows], self.targets[rows], self.scores[rows])


def units_of(sources: Sequence[str], targets: Sequence[str] | None, tokenizer: Tokenizer) -> Units:
    """Read the words of some texts as they are written, but for typography. Signs and lacunae are left out."""
    tokens, forms = tokenize_all([*sources, *(targets or ())], tokenizer)
    is_word, first = forms.table.is_word[tokens.forms], range(len(sources))
    second = first if targets is None else range(len(sources), len(sources) + len(targets))
    units = Units(tokens.forms[is_word], offsets_of(is_word.astype(np.int8))[tokens.offsets], [], first, second)
    return units.renamed([*map(tokenizer.plain, forms.written)])
