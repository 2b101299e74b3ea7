"""Each version as one row of tokens, however its comparisons have cut it into the sides of pairs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.audits.mined import OTHER_SIDE, MinedCorpus
from ncm.audits.texts import Texts
from ncm.collate.loci import id_ranks
from ncm.core.arrays import Flags, Ints, Spans, offsets_of, ranges
from ncm.core.strings import in_one_line, substrings
from ncm.text.columns import VERSIONS
from ncm.text.keys import Kind
from ncm.text.passages import Pairing


@dataclass(frozen=True)
class WholeTexts:
    """All versions, end to end, each closed by an empty token. A position counts tokens from the start of the first.

    Two cuts of a text may be tokenised a little differently, so places are carried over by their offsets: the
    characters before them, without white space.
    """

    texts: Texts
    versions: "pd.Index[str]"
    compared: Ints  # a row for the sources and one for the targets: the version of each comparison
    sides: pd.DataFrame  # one cut of each version: version, id, text, continues, and the position of its `start`
    tokens: Ints  # at each position, the token of `texts`
    bounds: Ints  # the first position of each version, and the end
    own_texts: Ints  # a row for each side: the text of each pair
    offsets: Ints  # the same: where that starts, or would stand if it is empty
    ink: Ints  # the offset of each token of `texts` among those

    def positions(self, sides: Ints, pairs: Ints, tokens: Ints) -> Ints:
        """Find the position of some tokens, each in one side (0 or 1) of a pair."""
        firsts = self.texts.tokens.offsets[self.own_texts[sides, pairs]]
        return np.searchsorted(self._offsets, self.offsets[sides, pairs] + self.ink[tokens] - self.ink[firsts])

    def spans(self, sides: Ints, pairs: Ints) -> Spans:
        """Find the positions of one whole side of each of some pairs."""
        starts, ends = self.texts.spans_of(self.own_texts[sides, pairs])
        return Spans(self.positions(sides, pairs, starts), self.positions(sides, pairs, ends - 1))

    @cached_property
    def words_before(self) -> Ints:
        return offsets_of(self.texts.is_word[self.tokens].astype(np.int8))

    @cached_property
    def word_positions(self) -> Ints:
        return np.flatnonzero(self.texts.is_word[self.tokens])

    def around_words(self, starts: Ints, ends: Ints) -> Spans:
        """Turn spans of words into those of positions."""
        first, last = (self.word_positions.take(at, mode="clip") for at in (starts, ends - 1))
        return Spans(first, np.where(ends > starts, last + 1, first))

    def word_or_end(self, words: Ints, positions: Ints) -> Ints:
        """Find each word in the version of a position, or that version's closing token if it has no more words."""
        closing = self.bounds[self.version_at(positions) + 1] - 1
        return np.asarray(np.minimum(np.append(self.word_positions, len(self.tokens))[words], closing))

    def has_lacuna(self, starts: Ints, ends: Ints) -> Flags:
        return np.asarray(np.searchsorted(self._lacunae, starts) < np.searchsorted(self._lacunae, ends))

    def is_inside(self, starts: Ints, ends: Ints) -> Flags:
        """Does each span's version have text both before it and after it?"""
        versions = self.version_at(starts)
        return np.asarray((starts > self.bounds[versions]) & (ends < self.bounds[versions + 1] - 1))

    def version_at(self, positions: Ints) -> Ints:
        return np.searchsorted(self.bounds, positions, "right") - 1

    def side_at(self, positions: Ints) -> Ints:
        """Find the row of `sides` that each position is in."""
        return np.searchsorted(self.sides["start"], positions, "right") - 1

    def characters(self, starts: Ints, ends: Ints) -> Spans:
        """Turn spans of positions into those of characters in `written`."""
        lengths, tokens = self._lengths, self.texts.tokens
        first = lengths[self.side_at(starts)] + tokens.starts[self.tokens[starts]]
        last = lengths[self.side_at(ends - 1)] + tokens.ends[self.tokens[ends - 1]]
        return Spans(first, np.where(ends > starts, last, first))

    def quote(self, starts: Ints, ends: Ints) -> "pd.Series[str]":
        """Quote each span as it is written, in one line."""
        quoted = substrings(self._encoded, np.zeros(len(starts), int), *self.characters(starts, ends))
        return pd.Series(in_one_line(quoted), dtype="str")

    @cached_property
    def written(self) -> str:
        """All `sides`, with a space between them."""
        return " ".join(self.texts.strings.take(self.sides["text"].to_numpy()).to_pylist())

    @cached_property
    def _encoded(self) -> pa.Array:
        return pa.array([self.written], pa.large_string())

    @cached_property
    def _lacunae(self) -> Ints:
        return np.flatnonzero(self.texts.forms.table.kinds[self.texts.tokens.forms[self.tokens]] == Kind.LACUNA)

    @cached_property
    def _lengths(self) -> Ints:
        return offsets_of(np.array(pc.utf8_length(self.texts.strings))[self.sides["text"]] + 1)

    @cached_property
    def _offsets(self) -> Ints:
        return offsets_of(np.diff(self.ink)[self.tokens].clip(1))


def whole_texts(mined: MinedCorpus) -> WholeTexts:
    """Put each version together from the sides that it has."""
    texts, count = mined.texts, len(mined.pairs)
    ink = offsets_of(texts.tokens.ends - texts.tokens.starts)
    numbers, versions = pd.factorize(pd.concat([mined.comparisons[name] for name in VERSIONS]))
    compared, comparisons = numbers.reshape(2, -1), mined.column("comparison")
    sides = pd.concat(
        [
            mined.pairs[[f"{side}_id", side, f"{side}_continues"]].set_axis(["id", "text", "continues"], axis=1)
            for side in OTHER_SIDE
        ],
        ignore_index=True,
    )
    sides["version"], sides["cut"] = (
        compared[:, comparisons].ravel(),
        np.append(comparisons, comparisons + len(compared[0])),
    )
    sides["size"] = np.diff(ink[texts.tokens.offsets])[sides["text"]]
    is_given = np.tile(np.array(mined.pairs["pairing"] == Pairing.GIVEN), 2)
    placed = _placed(sides.assign(is_given=is_given)[sides["size"] > 0])

    own = placed[placed["is_own"]].sort_values(["version", "offset"], ignore_index=True)
    starts, ends = texts.spans_of(own["text"].to_numpy())
    ends = ends - (np.diff(own["version"], append=-1) == 0)  # the last of a version keeps its closing token
    firsts = offsets_of(ends - starts)
    bounds = firsts[np.searchsorted(own["version"], np.arange(len(versions) + 1))]
    sizes = np.bincount(own["version"], own["size"], len(versions)).astype(np.int64)
    known = placed["offset"].reindex(sides.index)
    inside = known.fillna((known + sides["size"]).groupby(sides["cut"]).ffill()).fillna(0).to_numpy(np.int64)
    return WholeTexts(
        texts=texts,
        versions=pd.Index(versions.tolist(), dtype="str"),
        compared=compared,
        sides=own[["version", "id", "text", "continues"]].assign(start=firsts[:-1]),
        tokens=ranges(starts, ends),
        bounds=bounds,
        own_texts=sides["text"].to_numpy().reshape(2, count),
        offsets=(offsets_of(sizes + (sizes > 0))[sides["version"]] + inside).reshape(2, count),
        ink=ink,
    )


def _placed(sides: pd.DataFrame) -> pd.DataFrame:
    """Give each side its `offset` in its version, and tell those that are the version's `own`, which make it up once.

    Where sides were joined or paired by content, each comparison has the whole version, in the order of its ids.
    Otherwise a side is known by its id, and a comparison may have any of them.
    """
    by_version = sides.groupby("version")
    totals = sides.groupby("cut")["size"].transform("sum").groupby(sides["version"])
    is_plain = (
        (sides["is_given"] & ~sides["id"].str.contains("+", regex=False)).groupby(sides["version"]).transform("all")
    )
    is_recut = ~is_plain & (totals.transform("min") == totals.transform("max"))
    recut, plain = sides[is_recut], sides[~is_recut]
    recut = recut.iloc[np.argsort(id_ranks(recut["id"]), kind="stable")]
    recut = recut.assign(offset=recut.groupby("cut")["size"].cumsum() - recut["size"])
    recut = recut.assign(is_own=recut["cut"] == by_version["cut"].transform("first")[recut.index])
    passages = plain.groupby(["version", "id", "text"], sort=False).ngroup()
    own = plain[~passages.duplicated()]
    offsets = (own.groupby("version")["size"].cumsum() - own["size"]).to_numpy()
    return pd.concat([recut, plain.assign(offset=offsets[passages], is_own=~passages.duplicated())])
