"""Give each word of a run its lemma, also where no dictionary knows the form.

The list tells what the dictionary cannot. A form that is surely another's spelling or inflection has that one's lemma.
Other forms belong together if they have one stem and mostly stand for one lemma: clepe, clepid and clepynge for call.
"""

from collections import defaultdict

import numpy as np
import pandas as pd
from rapidfuzz.distance import Prefix

from ncm.core.arrays import Flags, Ints
from ncm.core.strings import rows_in
from ncm.lexicon.edit_types import Is, types_that
from ncm.text.keys import letters_of
from ncm.variants.listing import tuples_of
from ncm.variants.thresholds import VARIANTS

ONE_WORD = (*types_that(Is.CLUSTERED | Is.OTHER_FORM), "abbreviation")


def find_lemmas(variants: pd.DataFrame, words: pd.DataFrame) -> "pd.Series[str]":
    """Give the lemma of each of the `words`, by their rows of the lexicon and by the listed `variants`."""
    table = words.sort_values("count", ascending=False, kind="stable").drop_duplicates("word", ignore_index=True)
    forms, is_known = table["word"], table["known"].to_numpy(bool)
    lemmas, names = pd.factorize(table["lemma"])
    is_vouched_for = np.bincount(lemmas, is_known) > 0
    # The lemma of unknown forms may be a mere stem, and its commonest form stands for it.
    commonest = forms.array.take(np.unique(lemmas, return_index=True)[1])
    found = np.where(is_vouched_for | (rows_in(names, forms) >= 0), names, commonest)[lemmas]

    pairs = _pairs(variants, table)
    joined = pairs[pairs["is_sure"] & (~is_known[pairs["word"]] | pairs["is_given_up"])].drop_duplicates("word")
    found = found[_leaders(len(found), joined["word"].to_numpy(), joined["other"].to_numpy())]

    usual = pairs.drop_duplicates("word", ignore_index=True)
    own, others = usual["word"].to_numpy(), usual["other"].to_numpy()
    # The lexicon follows a doubtful spelling too, and then has clepid as a form of call.
    is_open = ~is_vouched_for[lemmas[own]] | (lemmas[own] == lemmas[others])
    is_open &= ~is_known[own] & ~np.isin(own, joined["word"])
    written = forms.to_numpy(object)
    usual = usual.assign(form=written[own], lemma=found[own], rendering=found[others], is_open=is_open)
    for word, lemma in _by_stem(usual, written[others] == found[others]):
        found[word] = lemma
    # A name is no form of a common word, however it looks.
    is_name = np.append(table["role"] == "name", True)
    is_apart = is_name[:-1] & ~is_name[rows_in(found, forms)]
    return pd.Series(np.where(is_apart, written, found), pd.Index(forms), "str")


def _pairs(variants: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """List each `word` with each `other` that it is exchanged with, as rows of the `words`, the commonest first."""
    sides = np.array([rows_in(variants[side], words["word"]) for side in ("source", "target")])
    pairs, (sources, targets) = variants[(sides >= 0).all(axis=0)], sides[:, (sides >= 0).all(axis=0)]
    counts, is_inflection = pairs["count"].to_numpy(), (pairs["type"] == "inflection").to_numpy()
    shares, is_spelling = counts / words["count"].to_numpy()[sources], (pairs["class"] == "spelling").to_numpy()
    is_one = pairs["type"].isin(ONE_WORD).to_numpy() & (shares >= VARIANTS.spelling_share)
    probability = np.where(is_inflection, pairs["type_probability"], pairs["class_probability"])
    # A known word may be no more than the spelling of another, as sone is of son.
    is_taken_up = np.bincount(targets, ~is_spelling, len(words)) > 0
    flags = {
        "is_respelt": is_one & ~is_inflection,
        "is_sure": is_one & ~(probability < VARIANTS.sure_spelling),
        "is_given_up": is_spelling & ~is_taken_up[sources],
    }
    both = pd.DataFrame(
        {"word": np.append(sources, targets), "other": np.append(targets, sources)}
        | {name: np.append(own, np.zeros_like(own)) for name, own in flags.items()}
    )
    return both.take(np.argsort(-np.tile(counts, 2), kind="stable"))


def _leaders(count: int, words: Ints, others: Ints) -> Ints:
    """Follow each of so many words from other to other. A step that would close a circle is not taken."""
    leaders = [*range(count)]

    def last(word: int) -> int:
        while leaders[word] != word:
            word = leaders[word]
        return word

    for word, other in zip(words.tolist(), others.tolist(), strict=True):
        leaders[word] = last(other)
    found = np.arange(count)
    found[words] = [*map(last, words.tolist())]
    return found


def _by_stem(usual: pd.DataFrame, is_plain: Flags) -> list[tuple[int, str]]:
    """Give each open form the lemma of the first form with its rendering and its stem.

    A form comes first if it `is_plain` and stands for the lemma itself, as clepe does for call.
    """
    usual = usual.take(np.argsort(~is_plain, kind="stable"))
    usual = usual[usual.groupby(["rendering", usual["form"].str[:1]])["is_open"].transform("any")]
    heads: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    found = []
    columns = "word", "form", "lemma", "rendering", "is_respelt", "is_open"
    for word, form, own, rendering, is_respelt, is_open in tuples_of(usual, *columns):
        letters = letters_of(form)
        kin = heads[rendering, letters[: VARIANTS.lemma_stem]]
        lemma = next((lemma for head, lemma in kin if _share_a_stem(letters, head)), None)
        if lemma is None:
            kin.append((letters, lemma := rendering if is_open and is_respelt else own))
        if is_open:
            found.append((word, lemma))
    return found


def _share_a_stem(first: str, second: str) -> bool:
    return Prefix.similarity(first, second) >= min(len(first), len(second)) - VARIANTS.lemma_ending
