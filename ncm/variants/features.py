"""What the words of a pair say for or against it, apart from its places and its type."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ncm.alignment.model import Model
from ncm.core.arrays import Flags, Floats, Ints, offsets_of, owners, pack_all, ranges
from ncm.core.hashing import look_up_all, table_of, tally
from ncm.lexicon.analysis import ARTICLE, CAPITALIZED, CONTENT, GROUPS, NEGATION, NUMBER, Lexicon, grammatical_groups
from ncm.lexicon.edit_types import Is
from ncm.lexicon.language import Language
from ncm.text.keys import Kind
from ncm.variants.listing import pairs_that, tuples_of
from ncm.variants.thresholds import VARIANTS

# How well kinds of grammatical word, as the packs name them, fill one slot.
_SLOT_FITS = {
    ("pronouns", "conjunctions"): VARIANTS.misfit,
    ("pronouns", "prepositions"): VARIANTS.misfit,
    ("possessives", "conjunctions"): VARIANTS.misfit,
    ("negations", "auxiliaries"): VARIANTS.misfit,
    ("negations", "pronouns"): VARIANTS.misfit,
    ("prepositions", "particles"): VARIANTS.near_fit,
    ("conjunctions", "particles", "relatives"): VARIANTS.near_fit,
    ("articles", "possessives", "determiners"): VARIANTS.slot_fit,
    ("pronouns", "determiners", "relatives"): VARIANTS.slot_fit,
}
_STRAYS = (
    ("pronouns", "possessives"),
    ("conjunctions",),
)  # kinds of word that a phrase has on both sides or on neither


class _Side(NamedTuple):
    """The words of one side of all pairs, end to end."""

    words: Ints
    offsets: Ints
    pairs: Ints  # for each word


def pair_features(variants: pd.DataFrame, words: pd.DataFrame, lexicon: Lexicon, model: Model) -> pd.DataFrame:
    """Describe each pair by its words. `words` has the `relation` of the single words. The columns are:

    fit: from 1, for two words of one kind, to VARIANTS.misfit, for two that cannot fill one slot
    disparity: the logarithm of how much commoner one word is than the other
    in_phrases: the places of the phrases of which two words are pieces, as not/didn't are of knew not/didn't know
    is_tied: whether the thesaurus relates a word on one side to one on the other
    loose: the content words of a phrase that are not known to stand for any on the other side
    has_stray_word: whether one side of a phrase alone has a pronoun or a conjunction, as in exhorting/exhorted
        them; in a script without spaces, whether one side alone begins with a grammatical word
    is_unspaced: whether it is in a script without spaces
    """
    language, groups = lexicon.language, model.features.groups
    source, target = (_split(variants[side], variants[f"{side}_key"], lexicon) for side in ("source", "target"))
    first, second = source.words[source.offsets[:-1]], target.words[target.offsets[:-1]]
    is_word = (np.diff(source.offsets) == 1) & (np.diff(target.offsets) == 1)
    fit = _slot_fits(language)[groups[first], groups[second]]
    is_tied, loose = _ties(source, target, model)

    def sides_with(*names: str) -> Ints:
        wanted = [group for name, group in grammatical_groups(language).items() if name in names]
        has = [np.bincount(side.pairs, np.isin(groups[side.words], wanted)) > 0 for side in (source, target)]
        return np.asarray(np.sum(has, axis=0))

    # A negation on both sides holds a phrase together, whatever its other words: deferred not, without loss of time.
    are_negated = (sides_with("negations") == 2) & ~is_word
    fit = np.where(is_word, fit, are_negated & (np.minimum(np.diff(source.offsets), np.diff(target.offsets)) == 2))
    columns = {
        "fit": np.where(_has_joined_word(variants.assign(type=words["relation"]), language), VARIANTS.misfit, fit),
        "disparity": abs(np.log(model.backward.frequency[first] / model.forward.frequency[second])) * is_word,
        "in_phrases": _in_phrases(source, target, variants["count"].to_numpy(), is_word),
        "is_tied": is_tied,
        "loose": loose * ~(is_word | are_negated),
        "has_stray_word": np.any([sides_with(*names) == 1 for names in _STRAYS], axis=0) & ~is_word,
        "is_unspaced": np.bincount(lexicon.forms.table.words, lexicon.forms.table.kinds == Kind.CHARACTER)[first] > 0,
    }
    columns["has_stray_word"][columns["is_unspaced"]] = _has_stray_character(variants[columns["is_unspaced"]], lexicon)
    return pd.DataFrame(columns)


def _in_phrases(source: _Side, target: _Side, counts: Ints, is_word: Flags) -> Floats:
    left, right = _each_with_each(source, target)
    keys, pairs = pack_all(source.words[left], target.words[right]), source.pairs[left]
    places = table_of(*tally(keys[~is_word[pairs]], counts[pairs][~is_word[pairs]].astype(float)))
    return np.asarray(np.bincount(pairs, look_up_all(places, keys), len(counts)) * is_word)


def _each_with_each(source: _Side, target: _Side) -> tuple[Ints, Ints]:
    """Pair each word of a source with each word of its target."""
    left = np.repeat(np.arange(len(source.words)), np.diff(target.offsets)[source.pairs])
    return left, ranges(target.offsets[source.pairs], target.offsets[source.pairs + 1])


def _has_stray_character(variants: pd.DataFrame, lexicon: Lexicon) -> Flags:
    """Does just one side begin with a grammatical word and go on? 的信心 for 信 has taken in its neighbour."""
    small = [word for word, group in zip(lexicon.forms.words, lexicon.groups.tolist(), strict=True) if group < NUMBER]
    begins = [variants[side].str[:1].isin(small) for side in ("source", "target")]
    goes_on = [variants[side].str.len() > 1 for side in ("source", "target")]
    return np.asarray((begins[0] != begins[1]) & goes_on[0].where(begins[0], goes_on[1]), bool)


def _split(texts: "pd.Series[str]", first_keys: "pd.Series[int]", lexicon: Lexicon) -> _Side:
    """Split texts into words. One that does not fall apart at its spaces, as in Chinese, counts as its first word."""
    parts = pc.split_pattern(pa.array(texts, pa.string()), " ")
    offsets = offsets_of(np.array(pc.list_value_length(parts)))
    keys = np.array(pc.index_in(pc.list_flatten(parts), pa.array(lexicon.forms.keys, pa.string())).fill_null(-1))
    words, pairs = lexicon.words_of_keys, owners(offsets)
    return _Side(words[np.where(keys < 0, first_keys.to_numpy()[pairs], keys)], offsets, pairs)


def _slot_fits(language: Language) -> Floats:
    """Tabulate how well each two groups of words fill one slot."""
    fits = np.full((GROUPS, GROUPS), VARIANTS.unknown_fit)
    fits[NUMBER:, NUMBER:] = 0
    fits[ARTICLE, :] = fits[:, ARTICLE] = VARIANTS.misfit
    fits[:NUMBER, CAPITALIZED] = fits[CAPITALIZED, :NUMBER] = VARIANTS.misfit
    fits[NEGATION, CONTENT:] = fits[CONTENT:, NEGATION] = VARIANTS.negation_fit
    fits[ARTICLE, NUMBER] = fits[NUMBER, ARTICLE] = 0
    np.fill_diagonal(fits[:NUMBER], 1)
    np.fill_diagonal(fits[CONTENT + 1 :, CONTENT + 1 :], VARIANTS.near_fit)
    fits[NUMBER, NUMBER] = VARIANTS.number_fit
    groups = grammatical_groups(language)
    for names, fit in _SLOT_FITS.items():
        for one, other in permutations([groups[name] for name in names if name in groups], 2):
            fits[one, other] = fit
    return fits


def _has_joined_word(variants: pd.DataFrame, language: Language) -> Flags:
    """Is the prefix or suffix a small word, which the other side is likely to have too? day/today, nine/twenty-nine"""

    def is_small(part: str) -> bool:
        return part in language.grammar or part.strip("-") in language.pack.numbers

    affixed, joined = pairs_that(Is.AFFIXED, variants), np.zeros(len(variants), np.bool_)
    for row, (type_, *words) in zip(affixed.index, tuples_of(affixed, "type", "source", "target"), strict=True):
        short, long = sorted(words, key=len)
        rest = long[: -len(short)] if type_ == "prefix" else long[len(short) :]
        joined[row] = is_small(rest) or (is_small(short) and not language.is_known(long))
    return joined


def _ties(source: _Side, target: _Side, model: Model) -> tuple[Flags, Floats]:
    """Work out the columns `is_tied` and `loose`."""
    features, pairs = model.features, len(source.offsets) - 1
    left, right = _each_with_each(source, target)
    first, second = source.words[left], target.words[right]
    are_content = (features.groups[first] >= NUMBER) & (features.groups[second] >= NUMBER)
    stems = features.stems[first], features.stems[second]
    tied = are_content & ((stems[0] == stems[1]) | (look_up_all(features.relations, pack_all(*stems)) > 0))
    held = tied | (are_content & (look_up_all(model.stem_links, pack_all(*stems)) >= VARIANTS.held_links))
    loose = np.zeros(pairs)
    for side, places in ((source, left), (target, right)):
        is_loose = (features.groups[side.words] >= NUMBER) & (np.bincount(places, held, len(side.words)) == 0)
        loose += np.bincount(side.pairs, is_loose, pairs)
    return np.bincount(source.pairs[left], tied, pairs) > 0, loose
