"""What the classifier looks at: pairs of words, each with its old form first, and how two versions use them."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags, Floats, Ints, pack_all
from ncm.core.hashing import Tally, add_tallies, look_up_all, table_of
from ncm.lexicon.analysis import Lexicon, build_lexicon
from ncm.lexicon.entries import Entry
from ncm.lexicon.language import load_language
from ncm.variants.classes.languages import languages_of_sides
from ncm.variants.classes.thresholds import CLASSES
from ncm.variants.word_use import Incidence


class WordPairs(NamedTuple):
    """The pairs of words between one language and another, or itself. Each is judged where it is commonest.

    `uses` has a row for each pair and comparison: the `pair`, the `comparison`, its `uses` there, the keys `old` and
    `new`, and how often each of those stands `before` and `after`, in the old version and in the new.
    """

    candidates: Ints  # the row of each pair
    uses: pd.DataFrame
    main: Ints  # for each pair, the row of `uses` in which it is commonest
    old: list[Entry]
    new: list[Entry]
    lexicons: tuple[Lexicon, Lexicon]  # of the old and the new versions
    counts: tuple[Tally, Tally]  # their keys, by comparison

    def own(self, column: str) -> "np.ndarray[tuple[int], np.dtype[Any]]":
        """Read a column of `uses` for each pair."""
        return self.uses[column].to_numpy()[self.main]


def word_pairs(
    incidence: Incidence, similarity: Floats, counts: Sequence[Tally], lexicon: Lexicon
) -> Iterator[WordPairs]:
    """Sort the pairs of words by their languages. `similarity` is that of each candidate."""
    variants, comparisons, seen, sources, targets = incidence
    uses = pd.DataFrame(
        {"candidate": variants, "comparison": comparisons, "uses": seen, "old": sources, "new": targets}
    )
    uses["similarity"], count = similarity[variants], int(comparisons.max(initial=-1)) + 1
    counts = [Tally(side.keys[kept], side.sums[kept]) for side in counts for kept in [side.keys >> 32 < count]]
    is_reversed = _is_reversed(_counted(uses, counts), lexicon)
    uses.loc[is_reversed[comparisons], ["old", "new"]] = np.stack([targets, sources], 1)[is_reversed[comparisons]]
    old, new = (_of_one_age(own, other, is_reversed) for own, other in (counts, counts[::-1]))
    uses = _counted(uses, (old, new))

    languages = pd.Series(languages_of_sides((old, new), count, lexicon))
    numbers, distinct = pd.factorize(languages)
    lexicons = {code: _lexicon_in(code, lexicon) for code in dict.fromkeys(chain(*distinct))}
    commonest = uses.sort_values(["uses", "old_before"], ascending=[False, True], kind="stable")
    commonest = commonest.drop_duplicates("candidate").sort_values("candidate")
    for number, (old_code, new_code) in enumerate(distinct):
        main = commonest[numbers[commonest["comparison"]] == number]
        own = uses[(numbers[comparisons] == number) & uses["candidate"].isin(main["candidate"])]
        own = own.assign(pair=np.searchsorted(main["candidate"], own["candidate"]))
        sides = lexicons[old_code], lexicons[new_code]
        olds, news = (
            [side.entries[key] for key in main[name].tolist()] for side, name in zip(sides, ("old", "new"), strict=True)
        )
        rows = np.searchsorted(own.index, main.index)
        if len(main):
            yield WordPairs(
                main["candidate"].to_numpy(), own.reset_index(drop=True), rows, olds, news, sides, (old, new)
            )


def _counted(uses: pd.DataFrame, counts: Sequence[Tally]) -> pd.DataFrame:
    tables = dict(zip(("before", "after"), (table_of(*side) for side in counts), strict=True))
    keys = {form: pack_all(uses["comparison"].to_numpy(), uses[form].to_numpy()) for form in ("old", "new")}
    return uses.assign(**{f"{form}_{when}": look_up_all(tables[when], keys[form]) for form in keys for when in tables})


def _is_reversed(uses: pd.DataFrame, lexicon: Lexicon) -> Flags:
    """Tell the comparisons whose target is in the older spelling: its forms are the unknown ones, and its alone."""
    is_known = np.array([entry.is_known for entry in lexicon.entries], int)
    signs = is_known[uses["new"]] - is_known[uses["old"]] + np.sign(uses["new_before"]) - np.sign(uses["old_after"])
    weights = uses["uses"].clip(upper=CLASSES.telling_uses) * (uses["similarity"] >= CLASSES.respelt_similarity)
    votes = np.bincount(uses["comparison"], weights * (signs + CLASSES.reversal))
    return np.asarray(votes < -CLASSES.telling_uses)


def _of_one_age(own: Tally, other: Tally, is_reversed: Flags) -> Tally:
    rows = ~is_reversed[own.keys >> 32], is_reversed[other.keys >> 32]
    return add_tallies(Tally(side.keys[kept], side.sums[kept]) for side, kept in zip((own, other), rows, strict=True))


def _lexicon_in(code: str, lexicon: Lexicon) -> Lexicon:
    if code == lexicon.language.code:
        return lexicon
    return build_lexicon(lexicon.forms, lexicon.form_counts, load_language(code, lexicon.language.own_packs))
