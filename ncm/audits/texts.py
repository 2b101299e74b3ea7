"""The distinct texts of a run as one row of tokens, with what is known of each word."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from ncm.audits.thresholds import AUDIT
from ncm.bits.information import Information, information_of
from ncm.conditions.symbols import Symbols
from ncm.core.arrays import Flags, Floats, Ints, Spans, offsets_of, owners, pack_all
from ncm.core.matrices import count_matrix
from ncm.core.strings import substrings
from ncm.lexicon.concepts import CONTENT_ROLES
from ncm.text.keys import Kind
from ncm.text.vocabulary import Forms, Tokens, number_strings


@dataclass(frozen=True)
class Texts:
    """All texts, end to end, each closed by an empty token. Spans count tokens from the start of the first."""

    strings: pa.Array
    tokens: Tokens
    forms: Forms
    words: pd.DataFrame  # for each key: its lemma and role, and whether it is known
    symbols: Symbols

    @cached_property
    def owners(self) -> Ints:
        return owners(self.tokens.offsets)

    @cached_property
    def keys(self) -> Ints:
        return self.forms.table.keys[self.tokens.forms]

    @cached_property
    def is_word(self) -> Flags:
        return (self.forms.table.kinds <= Kind.CHARACTER)[self.tokens.forms]

    @cached_property
    def terms(self) -> Ints:
        """Each token's form, without a capital that only opens a clause. LORD, Lord and lord stay apart."""
        forms, written = self.tokens.forms, self.forms.written
        inside = np.bincount(forms[1:], self.is_word[:-1], len(written))
        opens = (inside < AUDIT.own_capital * np.bincount(forms, None, len(written))).tolist()
        terms = (
            form.lower() if opening and form[1:] == form[1:].lower() else form
            for form, opening in zip(map(self.forms.tokenizer.unfolded().plain, written), opens, strict=True)
        )
        return number_strings({}, terms)[forms]

    @cached_property
    def lemma_names(self) -> "pd.Index[str]":
        names: pd.Index[str] = pd.Index(self.words["lemma"].unique())
        return names

    @cached_property
    def lemmas(self) -> Ints:
        """For each content word the number of its lemma, and -1 for any other token."""
        numbers = self.lemma_names.get_indexer(pd.Index(self.words["lemma"]))
        return np.where(self.words["role"].isin(CONTENT_ROLES), numbers, -1).astype(np.int32)[self.keys]

    @cached_property
    def lemma_bits(self) -> Floats:
        counts = np.bincount(self.lemmas + 1, None, len(self.lemma_names) + 1)[1:]
        return np.asarray(np.log2(len(self.lemmas) / counts.clip(1)))

    def words_in(self, starts: Ints, ends: Ints) -> Spans:
        """Turn spans of tokens into spans of words, counted over all texts."""
        return Spans(self._words_before[starts], self._words_before[ends])

    def has_role(self, role: str) -> Flags:
        return np.asarray(self.words["role"] == role)[self.keys]

    def spans_of(self, texts: Ints) -> Spans:
        """Give the span of each of some texts, with its closing token."""
        return Spans(self.tokens.offsets[texts], self.tokens.offsets[texts + 1])

    def word_count(self, starts: Ints, ends: Ints) -> Ints:
        return np.asarray(self._words_before[ends] - self._words_before[starts])

    def token_at(self, texts: Ints, characters: Ints) -> Ints:
        """Find the first token that starts at or after a place in each of some texts."""
        return np.searchsorted(self._places, pack_all(texts, characters)).astype(np.int32)

    def written(self, starts: Ints, ends: Ints | None = None) -> "pd.Series[str]":
        """Quote each span as it is written. Without `ends`, each is one token."""
        ends = starts + 1 if ends is None else ends
        first = self.tokens.starts[starts]
        last = np.where(ends > starts, self.tokens.ends[ends - 1], first)
        needed, rows = np.unique(self.owners[starts], return_inverse=True)
        return pd.Series(substrings(self.strings.take(needed), rows, first, last), dtype="str")

    def context(self, starts: Ints, ends: Ints, **between: "pd.Series[str]") -> dict[str, "pd.Series[str]"]:
        """Quote the few tokens `before` and `after` each span, as columns with some others between them."""
        whole, width = self.spans_of(self.owners[starts]), AUDIT.context_tokens
        before = self.written(np.maximum(starts - width, whole.starts), starts)
        return {"before": before, **between, "after": self.written(ends, np.minimum(ends + width, whole.ends - 1))}

    def counts(self, groups: Ints, texts: Ints, numbers: Ints, positions: Ints | None = None) -> sparse.csr_array:
        """Count each number in each group of texts. The numbers are those of all tokens, or of those at `positions`."""
        holders = self.owners if positions is None else self.owners[positions]
        by_text = count_matrix(holders[numbers >= 0], numbers[numbers >= 0], (len(self.strings), None))
        return sparse.csr_array(count_matrix(groups, texts, (None, len(self.strings))) @ by_text)

    @cached_property
    def _places(self) -> Ints:
        return pack_all(self.owners, self.tokens.starts)

    @cached_property
    def _words_before(self) -> Ints:
        return offsets_of(self.is_word.astype(np.int8))

    @cached_property
    def information(self) -> Information:
        """The self-information of the tokens: each costs what its frequency says."""
        return information_of((np.bincount(self.keys) / len(self.keys))[self.keys])
