"""Gather from a run what a normaliser learns from. Its words keep their diacritics, also where the run folds them."""

from collections.abc import Callable, Collection, Mapping, Set
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ncm.core.arrays import Flags, Ints, offsets_of, pack_all
from ncm.core.hashing import number_keys, text_hashes
from ncm.errors import NcmError
from ncm.lexicon.entries import entry_of
from ncm.lexicon.language import Language
from ncm.normalize.mappings import KEPT, barred_pairs, borrowed_changes, credible_changes, is_modernised
from ncm.normalize.phrases import find_phrases, phrases_of
from ncm.normalize.signs import Signs, signs_of
from ncm.normalize.uses import NO_RULE, Observed, RunningText, Uses, joined_uses, observe_passages, observe_word_pairs
from ncm.run import Run
from ncm.store.reader import Store
from ncm.text.columns import VERSIONS
from ncm.text.tokenizer import Tokenizer
from ncm.text.vocabulary import number_strings
from ncm.variants.listing import REJECTED

PAIR = ["source", "target"]


class Writing(NamedTuple):
    """How the versions are written, apart from what becomes of each form."""

    language: str
    tokenizer: Tokenizer
    signs: Signs
    names: Set[str]  # the words that the lexicon has as capitalised
    apostrophe: str  # the sign that the target uses

    def key(self, text: str) -> str:
        return self.signs.plain(self.tokenizer.key(text))


class TrainingData(NamedTuple):
    writing: Writing
    observed: Observed  # with only those uses that are to be learned
    changes: pd.DataFrame  # the type and the confidence of each source and target
    borrowed: pd.DataFrame  # the same with a count, from other versions than the target
    barred: Set[tuple[str, str]]  # rejected pairs, and those of types that were not chosen
    unspelled: Set[str]  # old forms whose plain spelling the target lacks, because it has a newer word
    trusted: bool  # people made the pairs, as normalisations

    def without(self, is_held: Callable[[Ints], Flags]) -> tuple["TrainingData", Uses]:
        """Hold back the pairs at some places, and give their uses."""
        seen = self.observed
        held = is_held(seen.old.places[seen.uses.starts])
        old, new = (text._replace(words=text.words * ~is_held(text.places)) for text in (seen.old, seen.new))
        is_left = (new.words > 0) | (seen.new.words == 0)
        rest = seen._replace(
            old=old, new=RunningText(new.words[is_left], new.places[is_left]), uses=seen.uses.take(~held)
        )
        return self._replace(observed=rest), seen.uses.take(held)

    def mappings(self) -> pd.DataFrame:
        """Count what becomes of each form, and how often it then has a capital. A kept one is its own target."""
        (uses, keys), capitals = (self.observed.uses, pd.array(self.observed.keys, "str")), self.observed.capitals
        kinds, firsts = number_keys(pack_all(uses.olds, uses.news))
        counted = pd.DataFrame({"source": keys.take(uses.olds[firsts]), "target": keys.take(uses.news[firsts])})
        counted["count"], counted["capitals"] = np.bincount(kinds), np.bincount(kinds, capitals[uses.starts])
        counted = counted.merge(self.changes, "left", PAIR).fillna({"type": "rewrite", "confidence": 1.0})
        counted.loc[counted["source"] == counted["target"], ["type", "confidence"]] = KEPT, 1.0
        return pd.concat([counted, self.borrowed.assign(capitals=0.0)], ignore_index=True)


def word_counts(keys: list[str], text: RunningText) -> dict[str, int]:
    counts = np.bincount(text.words, None, len(keys)).tolist()
    return {key: count for key, count in zip(keys, counts, strict=True) if key and count}


def read_training_data(
    run: Run, to: str | None, sources: Collection[str], types: Collection[str], language: Language
) -> TrainingData:
    """Gather the changes from `sources` (by default all others) to `to` (by default the last).

    Of a trusted run all count, and of any other those of some `types`.
    """
    store, settings = run.store, run.store.manifest["settings"]
    forward, backward, sideways = _directions(run, to, sources)
    pairs, tokenizer = store.tables.read("pairs", ["comparison", "status"]), store.forms.tokenizer.unfolded()
    comparisons = np.array(pairs["comparison"])
    rows = np.flatnonzero(np.array(pc.equal(pairs["status"], "paired")) & (forward | backward)[comparisons])
    if not len(rows):
        raise NcmError(f"{'this part' if run.parts else 'the run'} has no pair of passages between those versions")
    are_words = settings["method"] == "trusted"
    trusted, is_turned = are_words or settings.get("trusted", False), backward[comparisons[rows]]
    if are_words:
        observed = observe_word_pairs(store, rows, is_turned, tokenizer.key)
    else:
        observed = observe_passages(store, rows, is_turned, tokenizer.key, trusted)
    writing = _writing(store, language, observed)
    observed = _in_plain_letters(observed, writing.signs)
    if trusted:
        return _trusted_data(store, writing, observed, bool(is_turned.all()))
    return _mined_data(store, writing, observed, _other_changes(store, sideways, writing), types, language)


def _directions(run: Run, to: str | None, sources: Collection[str]) -> tuple[Flags, Flags, Flags]:
    """Mark the comparisons from a source to the target, from the target to a source, and from a source to another."""
    versions, compared = run.versions(), run.comparisons()[VERSIONS]
    to = to or versions[-1]
    for name in (to, *sources):
        if name not in versions:
            raise NcmError(f"the run has no version {name!r}; it has {', '.join(versions[:20])}")
    from_old, to_old = compared.isin([version for version in sources or versions if version != to]).to_numpy().T
    from_target, to_target = (compared == to).to_numpy().T
    forward, backward = from_old & to_target, from_target & to_old
    if not (forward | backward).any():
        raise NcmError(f"the run compares {to} with none of the versions to normalise")
    return forward, backward, from_old & ~to_target


def _writing(store: Store, language: Language, observed: Observed) -> Writing:
    forms, tokenizer = store.forms, store.forms.tokenizer.unfolded()
    counts = [word_counts(observed.keys, text) for text in (observed.old, observed.new)]
    signs = signs_of(language.pack, *counts)
    names = compress(forms.written, store.lexicon["capitalized"].to_numpy()[forms.table.keys])
    new_words = {word for word, count in counts[1].items() if count > counts[0].get(word, 0) / 2}
    written = "".join(form for form in forms.written if not form.isalpha() and tokenizer.key(form) in new_words)
    apostrophe = max("'\N{RIGHT SINGLE QUOTATION MARK}", key=written.count)
    return Writing(language.code, tokenizer, signs, {signs.plain(tokenizer.key(name)) for name in names}, apostrophe)


def _in_plain_letters(observed: Observed, signs: Signs) -> Observed:
    numbers: dict[str, int] = {}
    plain = number_strings(numbers, [*map(signs.plain, observed.keys)])
    old, new = (text._replace(words=plain[text.words]) for text in (observed.old, observed.new))
    uses = observed.uses._replace(olds=plain[observed.uses.olds], news=plain[observed.uses.news])
    return Observed([*numbers], old, observed.capitals, new, uses)


def _trusted_data(store: Store, writing: Writing, observed: Observed, is_turned: bool) -> TrainingData:
    """Learn every change, whatever its class, unless the user has rejected it."""
    known = store.candidates.rename(columns={"source": "target", "target": "source"} if is_turned else {})
    known = known.assign(**{side: known[side].map(writing.key).astype("str") for side in PAIR}, confidence=1.0)
    barred = barred_pairs(known[known["verdict"] == REJECTED], ())
    numbers, uses = {key: number for number, key in enumerate(observed.keys)}, observed.uses
    rejected = [numbers[old] << 32 | numbers[new] for old, new in barred if old in numbers and new in numbers]
    uses = uses._replace(news=np.where(np.isin(pack_all(uses.olds, uses.news), rejected), uses.olds, uses.news))
    changes = known[[*PAIR, "type", "confidence"]].drop_duplicates(PAIR)
    none = changes[:0].assign(count=0)
    return TrainingData(writing, _with_kept_phrases(observed, uses), changes, none, barred, frozenset(), trusted=True)


def _mined_data(
    store: Store,
    writing: Writing,
    observed: Observed,
    sideways: pd.DataFrame,
    types: Collection[str],
    language: Language,
) -> TrainingData:
    """Learn the credible changes. A word counts as kept where its change was rejected, or was to a newer word."""
    keys, uses = pd.array(observed.keys, "str"), observed.uses
    old_counts, new_counts = (word_counts(observed.keys, text) for text in (observed.old, observed.new))
    kinds, firsts = number_keys(pack_all(uses.olds, uses.news))
    sides = {"source": keys.take(uses.olds[firsts]), "target": keys.take(uses.news[firsts])}
    # The rules of a pair share its candidate, so any will do. A place that was judged on its own does not count.
    is_judged = np.append(_is_judged(store), True)[uses.rules]
    rules = np.full(len(firsts), NO_RULE)
    rules[kinds[is_judged]] = uses.rules[is_judged]
    changes = _judged(store, pd.DataFrame(sides).assign(count=np.bincount(kinds, is_judged)), rules)
    changes, sideways = (_with_forms(table, old_counts, new_counts, language) for table in (changes, sideways))

    is_credible, is_newer = credible_changes(changes, types, language), is_modernised(changes, types)
    stays = (
        (changes["source"] == changes["target"]) | (changes["verdict"] == REJECTED) | (is_newer & changes["is_word"])
    )
    uses = uses._replace(news=np.where(stays.to_numpy()[kinds], uses.olds, uses.news))
    uses = uses.take(stays.to_numpy()[kinds] | (is_credible.to_numpy()[kinds] & is_judged))
    borrowed = borrowed_changes(sideways, changes[is_credible | stays], types, language)
    newer = changes.loc[is_newer & ~changes["source"].str.contains(" "), "source"]
    return TrainingData(
        writing,
        _with_kept_phrases(observed, uses),
        changes.loc[is_credible, [*PAIR, "type", "confidence"]],
        borrowed[[*PAIR, "type", "confidence", "count"]],
        (barred_pairs(changes, types) | barred_pairs(sideways, types)).difference(
            zip(changes["source"][is_credible], changes["target"][is_credible], strict=True)
        ),
        frozenset(newer).difference(changes["source"][is_credible | stays], borrowed["source"]),
        trusted=False,
    )


def _is_judged(store: Store) -> Flags:
    """Mark the rules that a candidate speaks for, and those of diacritics, for which a run that folds them has none."""
    rules = store.rules
    return (((rules["candidate"] >= 0) & ~rules["twin"]) | (rules["type"] == "diacritics")).to_numpy()


def _judged(store: Store, changes: pd.DataFrame, rules: Ints) -> pd.DataFrame:
    """Give each change the type of its rule, and what is known of that rule's candidate."""
    changes = changes.assign(rule=rules).join(store.rules[["type", "candidate"]], on="rule")
    changes = changes.join(store.candidates[["confidence", "class_probability", "verdict"]], on="candidate")
    return changes.fillna({"type": "other", "confidence": 1.0, "class_probability": 1.0, "verdict": ""})


def _with_forms(
    changes: pd.DataFrame, old: Mapping[str, int], new: Mapping[str, int], language: Language
) -> pd.DataFrame:
    def is_word(word: str) -> bool:
        return word in new or (entry := entry_of(word, language)).is_vouched_for or bool(entry.updates)

    numbers, forms = pd.factorize(changes["source"])
    words = np.array([all(map(is_word, form.split())) for form in forms.tolist()], bool)
    return changes.assign(is_word=words[numbers], uses=np.array([old.get(form, 0) for form in forms.tolist()])[numbers])


def _other_changes(store: Store, comparisons: Flags, writing: Writing) -> pd.DataFrame:
    """Count the changes of single words in some comparisons. A shared codebook's rules do not say whose they are."""
    counts = np.zeros(len(store.rules), np.int64)
    for shard in store.shards(["comparison", "edits.list.element.rule"]) if comparisons.any() else ():
        edits = pc.list_flatten(shard["edits"].filter(comparisons[np.array(shard["comparison"])]))
        np.add.at(counts, np.array(pc.struct_field(edits, "rule"), np.int64), 1)
    rules = store.rules.assign(count=counts)[_is_judged(store) & (counts > 0)]
    rules = rules[~(rules["source"] + rules["target"]).str.contains(" ")].sort_values(
        "count", ascending=False, kind="stable"
    )
    keys = {form: writing.key(form) for form in pd.concat([rules["source"], rules["target"]]).unique().tolist()}
    rules = rules.assign(**{side: rules[side].map(keys).astype("str") for side in PAIR}, rule=rules.index)
    changes = rules.groupby(PAIR, sort=False, as_index=False).agg({"count": "sum", "rule": "first"})
    changes = changes[changes["source"] != changes["target"]].reset_index(drop=True)
    return _judged(store, changes, changes.pop("rule").to_numpy())


def _with_kept_phrases(observed: Observed, uses: Uses) -> Observed:
    """Add the places where the words of a phrase that is elsewhere taken as one go their own ways."""
    is_phrase = uses.ends - uses.starts > 1
    olds = np.unique(uses.olds[is_phrase])
    phrases = phrases_of([observed.keys[old] for old in olds.tolist()])
    starts, ends, numbers = find_phrases(phrases, text_hashes(observed.keys)[observed.old.words])
    is_single = np.zeros(len(observed.capitals), np.int64)
    is_single[uses.starts[~is_phrase]] = 1
    are_apart = np.diff(offsets_of(is_single)[[starts, ends]], axis=0)[0] == ends - starts
    kept = Uses(starts, ends, olds[numbers], olds[numbers], np.full(len(starts), NO_RULE), observed.capitals[starts])
    return observed._replace(uses=joined_uses(uses, kept.take(are_apart)))
