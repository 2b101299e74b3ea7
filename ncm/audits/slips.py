"""Readings that are probably mistakes."""

from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from ncm.audits.mined import OTHER_SIDE, MinedCorpus
from ncm.audits.policies import Policies
from ncm.audits.texts import Texts
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Floats, Ints, pack_all
from ncm.core.hashing import look_up_all, table_of, tally
from ncm.lexicon.edit_types import Is, types_that
from ncm.text.columns import VERSIONS
from ncm.text.keys import letters_of
from ncm.text.letter_edits import letter_changes

_COLUMNS = ["version", "id", "kind", "before", "reading", "after", "expected", "reason", "against", "rank", "pair"]


def find_slips(mined: MinedCorpus, found: Policies, words: pd.DataFrame) -> pd.DataFrame:
    """List the slips, surest first. `against` is the version that shows a slip; `words` is the run's table of words."""
    swaps = _word_swaps(mined)
    policies = found.policies[(found.policies["scope"] == "words") & (found.policies["source"] != "")]
    parts = [_missed(mined, found._replace(policies=policies)), _reversed(mined, policies, swaps)]
    parts += (_non_words(mined, swaps, words, side) for side in OTHER_SIDE)
    table = pd.concat(parts, ignore_index=True).sort_values(["rank", "pair"], ascending=[False, True], kind="stable")
    return table.drop_duplicates(["version", "id", "reading"], ignore_index=True).drop(columns="rank")


def _as_slips(table: pd.DataFrame, kind: str, side: str) -> pd.DataFrame:
    """Give rows the columns of slips that were made by the version on one side."""
    version, against = table[f"{side}_version"], table[f"{OTHER_SIDE[side]}_version"]
    return table.assign(version=version, id=table[f"{side}_id"], kind=kind, against=against)[_COLUMNS]


def _missed(mined: MinedCorpus, found: Policies) -> pd.DataFrame:
    """Find where a strict policy kept the old reading. A capital or an accent depends on its place, and is no slip."""
    texts, policies = mined.texts, found.policies.set_index("habit")
    misses = policies["chances"] - policies["applied"]
    is_strict = (policies["applied"] >= AUDIT.uses_for_each_slip * misses) & (policies["kept"] <= AUDIT.max_slips)
    strict = policies.assign(rank=policies["applied"] / misses, result=policies["token"])
    strict = strict[is_strict & ~strict["type"].isin(["case", "diacritics"])]
    kept = found.exceptions[(found.exceptions["outcome"] == "kept") & found.exceptions["habit"].isin(strict.index)]
    in_revision = _is_revision(mined)[mined.column("comparison")[kept["pair"]]]
    kept = kept[kept["type"].isin(types_that(Is.ACCIDENTAL)) | in_revision]
    kept = kept.join(strict[["applied", "chances", "rank", "result"]], on="habit")
    kept = kept[~_cannot_follow(texts, kept["token"].to_numpy() - 1, kept["result"].to_numpy())].reset_index(drop=True)
    targets = mined.column("target")[kept["pair"]]
    starts = np.array([_counterpart(texts, *place) for place in zip(kept["token"], targets, strict=True)], np.int64)
    ends = texts.token_at(targets, texts.tokens.starts[starts] + kept["source"].str.len().to_numpy(np.int64))
    ends = np.minimum(ends, texts.spans_of(targets).ends - 1)
    quoted = texts.context(starts, ends, reading=texts.written(starts, ends))
    slips = kept.assign(**quoted, expected=kept["target"], reason=_policy_reasons(kept))
    return _as_slips(slips[slips["reading"].str[1:] == slips["found"].str[1:]], "missed", "target")


def _is_revision(mined: MinedCorpus) -> Flags:
    """Does each comparison change few words? Whoever translates afresh chooses each word for its place."""
    comparisons, count = mined.column("comparison"), len(mined.comparisons)
    changes = np.bincount(comparisons[mined.edits.pairs], ~mined.is_accidental, count)
    return np.asarray(changes <= AUDIT.revision_changes * np.bincount(comparisons, mined.column("source_words"), count))


def _cannot_follow(texts: Texts, firsts: Ints, seconds: Ints) -> Flags:
    """Do two words meet far less often than their counts predict? So "the bee" was not meant to be "the be"."""
    keys, counts = texts.keys, np.bincount(texts.keys)
    by_chance = counts[keys[firsts]] * counts[keys[seconds]] / len(keys)
    return np.asarray(texts.is_word[firsts] & (by_chance >= AUDIT.meetings * (_meetings(texts, firsts, seconds) + 1)))


def _meetings(texts: Texts, firsts: Ints, seconds: Ints) -> Floats:
    """Count how often the word of each second token follows that of the first."""
    keys = texts.keys
    opening = np.flatnonzero(np.isin(keys[:-1], keys[firsts]) & np.isin(keys[1:], keys[seconds]))
    met = table_of(*tally(pack_all(keys[opening], keys[opening + 1])))
    return look_up_all(met, pack_all(keys[firsts], keys[seconds]))


def _counterpart(texts: Texts, token: int, other: int) -> int:
    """Find the nearest token of another text that is the same word."""
    start, end = texts.tokens.offsets[other : other + 2]
    same = np.flatnonzero(texts.keys[start:end] == texts.keys[token])
    return int(start + same[abs(same - (token - texts.tokens.offsets[texts.owners[token]])).argmin()])


def _policy_reasons(table: pd.DataFrame) -> "pd.Series[str]":
    rows = zip(*(table[name] for name in ("source", "target", "condition", "applied", "chances")), strict=True)
    reasons = [
        f"{old} → {new or '∅'}{condition and f', {condition},'} in {applied:,} of {chances:,} places"
        for old, new, condition, applied, chances in rows
    ]
    return pd.Series(reasons, table.index, "str")


def _word_swaps(mined: MinedCorpus) -> pd.DataFrame:
    """List each short substitution of words in each comparison, in lower case, with its count and its last edit."""
    edits = mined.edits
    lengths = edits.ends - edits.starts, edits.target_ends - edits.target_starts
    is_short = (np.minimum(*lengths) == 1) & (np.maximum(*lengths) <= AUDIT.longest_swap) & ~mined.is_move
    rows = np.flatnonzero(is_short & mined.texts.is_word[edits.starts] & mined.is_shared)
    shown = np.zeros(len(mined.rules), np.int64)
    shown[edits.rules[rows]] = rows
    rules = mined.rules.assign(edit=shown, rule=mined.rules.index).take(np.unique(edits.rules[rows]))
    swaps = rules.assign(**{side: rules[side].str.lower() for side in OTHER_SIDE})
    return swaps.join(mined.comparisons, on="comparison")


def _uses(mined: MinedCorpus, swaps: pd.DataFrame, kind: str, side: str) -> pd.DataFrame:
    """Make a slip of each use of some swaps, with the words of one side as the reading."""
    texts, edits = mined.texts, mined.edits.take(np.isin(mined.edits.rules, swaps["rule"])).seen_from(side)
    quoted = texts.context(*edits.source, reading=texts.written(*edits.source))
    table = mined.places_of(edits.pairs, **quoted, expected=texts.written(*edits.target), rule=edits.rules)
    return _as_slips(table.merge(swaps[["rule", "reason", "rank"]], on="rule"), kind, side)


def _reversed(mined: MinedCorpus, policies: pd.DataFrame, swaps: pd.DataFrame) -> pd.DataFrame:
    """Find changes that bring in what the edition otherwise takes out: to → unto where unto → to is the policy.

    The policy must be strict in the whole text, and not only under its condition.
    """
    misses = policies["all_chances"] - policies["applied"]
    is_strict = (policies["applied"] >= AUDIT.uses_for_each_slip * misses.clip(1)) & policies["source"].str.islower()
    strict = policies.assign(rank=policies["applied"] / (misses + 1))[is_strict]
    backwards = {side: strict[other].str.lower() for side, other in OTHER_SIDE.items()}
    turned = strict[[*VERSIONS, "rank"]].assign(**backwards, reason=_policy_reasons(strict))
    found = swaps[swaps["count"] <= AUDIT.rare_reversal].merge(turned, on=[*VERSIONS, "source", "target"])
    return _uses(mined, found.drop_duplicates("rule"), "reversed", "target")


def _non_words(mined: MinedCorpus, swaps: pd.DataFrame, words: pd.DataFrame, side: str) -> pd.DataFrame:
    """Find unknown forms, seen once in all versions, for a word that their version otherwise writes as the other does.

    A change of letters that the version makes in several words is its spelling, and no slip.
    """
    texts, edits, other = mined.texts, mined.edits.seen_from(side), OTHER_SIDE[side]
    totals = words.groupby("word")["count"].sum().reindex(texts.words.index).fillna(0)
    facts = texts.words.assign(total=totals).take(texts.keys[edits.starts[swaps["edit"]]])
    is_odd = ~facts["known"] & (facts["total"] == 1) & facts["role"].isin(["content", "name"])
    is_word = ~swaps[side].str.contains(r"\s") & (swaps[side].str.len() >= AUDIT.shortest_non_word)
    may_slip = swaps["type"].isin(["letters", "other", "word-division", *types_that(Is.AFFIXED)])
    odd = swaps[is_odd.to_numpy() & is_word & may_slip]
    uses = words.set_index(["version", "word"])["count"]
    parts = odd[other].str.split().explode()
    wanted = pd.MultiIndex.from_arrays([odd[f"{side}_version"][parts.index], parts])
    odd = odd.assign(uses=uses.reindex(wanted).fillna(0).groupby(parts.index).min().astype(np.int64))
    odd = odd[odd["uses"] >= AUDIT.usual_form]
    letters = [[letters_of(word).replace(" ", "") for word in odd[name]] for name in (side, other)]
    apart = cpdist(*letters, scorer=OSA.distance)
    # Two words run together are a slip if they often stand side by side, and one is too slight to make a compound.
    firsts = edits.target_starts[odd["edit"]]
    has_slight = (texts.lemmas[firsts] < 0) | (texts.lemmas[firsts + 1] < 0)
    is_glued = (apart == 0) & has_slight & (_meetings(texts, firsts, firsts + 1) >= AUDIT.usual_form)
    odd = odd[np.where(odd[other].str.contains(" "), is_glued, apart == 1)]
    spelt = swaps[swaps["type"].isin(types_that(Is.RESPELLING)) & swaps["comparison"].isin(odd["comparison"])]
    habits = Counter(chain.from_iterable(_letter_changes(spelt.drop_duplicates(["comparison", "source", "target"]))))
    is_habit = [all(habits[change] >= AUDIT.habit_words for change in changes) for changes in _letter_changes(odd)]
    odd = odd[~np.array(is_habit, bool)]
    reasons = [
        "two words run together" if " " in word else f"this version has the usual form {count:,} times"
        for word, count in zip(odd[other], odd["uses"], strict=True)
    ]
    return _uses(mined, odd.assign(reason=pd.array(reasons, "str"), rank=odd["uses"].astype(float)), "non-word", side)


def _letter_changes(swaps: pd.DataFrame) -> list[set[tuple[int, str, str]]]:
    rows = zip(swaps["comparison"], swaps["source"], swaps["target"], strict=True)
    return [{(number, step.old, step.new) for step in letter_changes(old, new)} for number, old, new in rows]
