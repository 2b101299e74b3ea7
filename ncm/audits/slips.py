"""Readings that are probably mistakes."""

from collections import Counter

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from ncm.audits.mined import MinedCorpus
from ncm.audits.policies import Policies
from ncm.audits.texts import Texts
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Floats, Ints
from ncm.core.hashing import look_up_all, pack_all, table_of, tally
from ncm.lexicon.edit_types import Is, types_that
from ncm.text.columns import VERSIONS
from ncm.text.keys import letters_of
from ncm.text.letter_edits import letter_changes

COLUMNS = ["version", "id", "kind", "before", "reading", "after", "expected", "reason", "against", "rank", "pair"]


def find_slips(mined: MinedCorpus, found: Policies, words: pd.DataFrame) -> pd.DataFrame:
    """Surest first. `against` is the version that shows the slip; `words` is the run's table of words."""
    swaps = _word_swaps(mined)
    parts = [_missed(mined, found), _reversed(mined, found.policies, swaps)]
    parts += (_non_words(mined, swaps, words, side) for side in ("source", "target"))
    table = pd.concat([part[COLUMNS] for part in parts], ignore_index=True)
    table = table.sort_values(["rank", "pair"], ascending=[False, True], kind="stable")
    return table.drop_duplicates(["version", "id", "reading"], ignore_index=True).drop(columns="rank")


def _missed(mined: MinedCorpus, found: Policies) -> pd.DataFrame:
    """A capital or an accent that was left is no slip, since each depends on its place."""
    texts, policies = (
        mined.texts,
        found.policies[~found.policies["type"].isin(["case", "diacritics"])].set_index("habit"),
    )
    misses = policies["chances"] - policies["applied"]
    strict = policies[
        (policies["applied"] >= AUDIT.uses_for_each_slip * misses) & (policies["kept"] <= AUDIT.max_slips)
    ]
    kept = found.exceptions[(found.exceptions["outcome"] == "kept") & found.exceptions["habit"].isin(strict.index)]
    kept = kept[
        kept["type"].isin(types_that(Is.ACCIDENTAL)) | _is_revision(mined)[mined.column("comparison")[kept["pair"]]]
    ]
    kept = kept.join(strict[["applied", "chances"]].assign(result=strict["token"]), on="habit")
    kept = kept[~_cannot_follow(texts, kept["token"].to_numpy() - 1, kept["result"].to_numpy())]
    targets = mined.column("target")[kept["pair"]]
    starts = np.array([_counterpart(texts, *place) for place in zip(kept["token"], targets, strict=True)], np.int64)
    ends = texts.token_at(targets, texts.tokens.starts[starts] + kept["source"].str.len().to_numpy(np.int64))
    ends = np.minimum(ends, texts.tokens.offsets[targets + 1] - 1)
    slips = kept.reset_index(drop=True).assign(
        **texts.context(starts, ends),
        reading=texts.written(starts, ends),
        version=lambda table: table["target_version"],
        id=lambda table: table["target_id"],
        kind="missed",
        expected=lambda table: table["target"],
        reason=_policy_reasons,
        against=lambda table: table["source_version"],
        rank=lambda table: table["applied"] / (table["chances"] - table["applied"]),
    )
    return slips[slips["reading"].str[1:] == slips["found"].str[1:]]


def _is_revision(mined: MinedCorpus) -> Flags:
    """For each comparison: are few words changed? Whoever translates afresh chooses each word for its place."""
    comparisons, count = mined.column("comparison"), len(mined.comparisons)
    changes = np.bincount(comparisons[mined.edits.pairs], ~mined.has_type(types_that(Is.ACCIDENTAL)), count)
    return np.asarray(changes <= AUDIT.revision_changes * np.bincount(comparisons, mined.column("source_words"), count))


def _cannot_follow(texts: Texts, firsts: Ints, seconds: Ints) -> Flags:
    """Two words that hardly ever meet, though chance would have them. So "the bee" was not meant to be "the be"."""
    keys, counts = texts.keys, np.bincount(texts.keys)
    by_chance = counts[keys[firsts]] * counts[keys[seconds]] / len(keys)
    return np.asarray(texts.is_word[firsts] & (by_chance >= AUDIT.meetings * (_meetings(texts, firsts, seconds) + 1)))


def _meetings(texts: Texts, firsts: Ints, seconds: Ints) -> Floats:
    """How often the word of each second token follows that of the first."""
    keys = texts.keys
    opening = np.flatnonzero(np.isin(keys[:-1], keys[firsts]) & np.isin(keys[1:], keys[seconds]))
    met = table_of(*tally(pack_all(keys[opening], keys[opening + 1])))
    return look_up_all(met, pack_all(keys[firsts], keys[seconds]))


def _counterpart(texts: Texts, token: int, other: int) -> int:
    """The nearest token of another text that is the same word."""
    start, end = texts.tokens.offsets[other : other + 2]
    same = np.flatnonzero(texts.keys[start:end] == texts.keys[token])
    return int(start + same[abs(same - (token - texts.tokens.offsets[texts.owners[token]])).argmin()])


def _policy_reasons(table: pd.DataFrame) -> "pd.Series[str]":
    rows = zip(*(table[name] for name in ("source", "target", "applied", "chances")), strict=True)
    reasons = [f"{old} → {new or '∅'} in {applied:,} of {chances:,} places" for old, new, applied, chances in rows]
    return pd.Series(reasons, table.index, "str")


def _word_swaps(mined: MinedCorpus) -> pd.DataFrame:
    """A row for each short substitution of words in each comparison, with its count and its last edit."""
    edits, texts = mined.edits, mined.texts
    lengths = edits.ends - edits.starts, edits.target_ends - edits.target_starts
    is_short = (np.minimum(*lengths) == 1) & (np.maximum(*lengths) <= 2) & ~mined.is_move
    rows = np.flatnonzero(is_short & texts.is_word[edits.starts] & mined.is_paired[edits.pairs])
    shown = np.zeros(len(mined.rules), np.int64)
    shown[edits.rules[rows]] = rows
    rules = mined.rules.assign(edit=shown).take(np.unique(edits.rules[rows]))
    swaps = rules[["comparison", "type", "count", "edit"]].assign(
        rule=rules.index, old=rules["source"].str.lower(), new=rules["target"].str.lower()
    )
    return swaps.join(mined.comparisons, on="comparison")


def _in_context(mined: MinedCorpus, swaps: pd.DataFrame, side: str) -> pd.DataFrame:
    """A row for each use of some swaps, with the words of one side as the reading."""
    edits = mined.edits.take(np.isin(mined.edits.rules, swaps["rule"]))
    own, other = (edits.source, edits.target) if side == "source" else (edits.target, edits.source)
    table = mined.places_of(
        edits.pairs,
        **mined.texts.context(*own),
        reading=mined.texts.written(*own),
        expected=mined.texts.written(*other),
        rule=edits.rules,
    ).merge(swaps[["rule", "reason", "rank"]], on="rule")
    against = "target_version" if side == "source" else "source_version"
    return table.assign(version=table[f"{side}_version"], id=table[f"{side}_id"], against=table[against])


def _reversed(mined: MinedCorpus, policies: pd.DataFrame, swaps: pd.DataFrame) -> pd.DataFrame:
    """A change that brings in what the edition otherwise takes out: to → unto where unto → to is the policy."""
    misses = policies["chances"] - policies["applied"]
    strict = policies[
        (policies["applied"] >= AUDIT.uses_for_each_slip * misses.clip(1)) & (policies["source"].str.islower())
    ]
    strict = strict[[*VERSIONS, "source", "target", "applied", "chances"]]
    strict = strict.assign(new=strict["source"].str.lower(), old=strict["target"].str.lower())
    found = (
        swaps[swaps["count"] <= AUDIT.rare_reversal].merge(strict, on=[*VERSIONS, "old", "new"]).drop_duplicates("rule")
    )
    found = found.assign(
        reason=_policy_reasons(found), rank=found["applied"] / (found["chances"] - found["applied"] + 1)
    )
    return _in_context(mined, found, "target").assign(kind="reversed")


def _non_words(mined: MinedCorpus, swaps: pd.DataFrame, words: pd.DataFrame, side: str) -> pd.DataFrame:
    """An unknown form, found once in all versions, for a word that its own version otherwise writes as the other does.

    A change of letters that the version makes in several words is its spelling, and no slip.
    """
    texts, edits = mined.texts, mined.edits
    own, other = ("old", "new") if side == "source" else ("new", "old")
    starts = (edits.starts if side == "source" else edits.target_starts)[swaps["edit"]]
    totals = words.groupby("word")["count"].sum()
    facts = texts.words.assign(total=totals.reindex(texts.words.index).fillna(0)).take(texts.keys[starts])
    is_odd = ~facts["known"] & (facts["total"] == 1) & facts["role"].isin(["content", "name"])
    odd = swaps[is_odd.to_numpy() & ~swaps[own].str.contains(r"\s") & (swaps[own].str.len() >= AUDIT.shortest_non_word)]
    uses = words.set_index(["version", "word"])["count"]
    parts = odd[other].str.split().explode()
    wanted = pd.MultiIndex.from_arrays([odd[f"{side}_version"][parts.index], parts])
    odd = odd.assign(uses=uses.reindex(wanted).fillna(0).groupby(parts.index).min().astype(np.int64))
    odd = odd[
        (odd["uses"] >= AUDIT.usual_form)
        & odd["type"].isin(["letters", "other", "word-division", *types_that(Is.AFFIXED)])
    ]
    letters = [[letters_of(word).replace(" ", "") for word in odd[name]] for name in (own, other)]
    apart = cpdist(*letters, scorer=OSA.distance)
    # Two words run together are a slip if they often stand side by side, and one is too slight to make a compound.
    firsts, is_slight = (edits.target_starts if side == "source" else edits.starts)[odd["edit"]], texts.lemmas < 0
    is_glued = (
        (apart == 0)
        & (is_slight[firsts] | is_slight[firsts + 1])
        & (_meetings(texts, firsts, firsts + 1) >= AUDIT.usual_form)
    )
    odd = odd[np.where(odd[other].str.contains(" "), is_glued, apart == 1)]
    spelt = swaps[swaps["type"].isin(types_that(Is.RESPELLING)) & swaps["comparison"].isin(odd["comparison"])]
    habits = Counter(
        change for changes in _changes(spelt.drop_duplicates(["comparison", "old", "new"])) for change in changes
    )
    is_habit = [all(habits[change] >= AUDIT.habit_words for change in changes) for changes in _changes(odd)]
    odd = odd[~np.array(is_habit, bool)]
    reasons = [
        "two words run together" if " " in word else f"this version has the usual form {count:,} times"
        for word, count in zip(odd[other], odd["uses"], strict=True)
    ]
    found = odd.assign(reason=pd.array(reasons, "str"), rank=odd["uses"].astype(float))
    return _in_context(mined, found, side).assign(kind="non-word")


def _changes(swaps: pd.DataFrame) -> list[set[tuple[int, str, str]]]:
    rows = zip(swaps["comparison"], swaps["old"], swaps["new"], strict=True)
    return [{(number, step.old, step.new) for step in letter_changes(old, new)} for number, old, new in rows]
