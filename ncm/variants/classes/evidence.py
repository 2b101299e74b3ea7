"""The evidence of the classifier's two regressions, from the columns that `measuring` gives each pair of words.

`sameness` asks whether two forms are one word. `relation` asks what two words are to each other, if they are not.
Counts enter as logarithms and shares as roots, and each is bounded where more of it would say no more.
"""

import numpy as np
import pandas as pd

from ncm.core.arrays import Flags
from ncm.variants.regression import Evidence, Options, arrays_of, bounded_log

# How a reason words the evidence that weighed most. Evidence without words is never named.
WORDS = {
    "same_letters": "the same but for diacritics",
    "same_skeleton": "the same but for interchangeable letters",
    "one_sense": "like letters and the same senses",
    "same_older_form": "one older ending",
    "regular": "its letter changes are regular",
    "given_up": "the old form is given up",
    "replaced": "replaced in most of its uses",
    "own_language": "each form belongs to one language",
    "name": "two forms of a name",
    "homograph": "the later version tells two words apart",
    "older_ending": "an older ending",
    "regular_ending": "an ending that is regularly replaced",
    "grammatical": "a grammatical word",
    "same_lemma": "forms of {lemma}",
    "alternating_ending": "its endings alternate on other stems",
    "inflectional_ending": "its endings make forms of other words",
    "within_reach": "one stem with two endings",
    "alternating_beginning": "its beginnings alternate on other stems",
    "listed_affixes": "one stem with two listed affixes",
    "stem": "a common stem",
    "inner_stem": "a common part",
    "same_sense": "same WordNet synset",
    "related_senses": "related senses",
    "places": "they replace each other in several places",
    "lemma_share": "one replaces the other in a fair share of its uses",
}


def sameness(table: pd.DataFrame) -> Options:
    """Weigh for another spelling, an older ending and an older grammatical word; and against those, an inflection."""
    t = arrays_of(table)
    are_known = t["old_known"] & t["new_known"]
    trust = t["coverage"] ** 2  # in what the dictionary says
    two_lemmas = (are_known & ~t["same_lemma"] & (t["written_is_listed_form"] == 0)) * trust
    age = bounded_log(t["respelt"], 0.002, 0.2)
    modern, are_two = np.log(100) - age, two_lemmas * t["are_vouched_for"] * (t["shared_senses"] == 0) * ~t["is_name"]
    unexplained = 1 - t["has_lost_stroke"] * age / np.log(100)
    takeover = np.sqrt(t["uses"] / (t["new_after"] + 1)) * (1 - t["new_before"] / t["new_after"]).clip(0)
    novel = takeover * (t["new_before"] == 0) * bounded_log(t["new_after"], 5, 100)
    replaced = {
        "given_up": bounded_log((t["old_before"] + 0.5) / (t["old_after"] + 0.5), 1, 50),
        "replaced": np.sqrt(t["uses"] / (t["old_before"] + 1)),
    }
    new = {
        "new": bounded_log((t["new_after"] + 0.5) / (t["new_before"] + 0.5), 1, 50),
        "uses": bounded_log(t["uses"], 1, 20),
    }
    languages = {"own_language": t["is_foreign"], "two_languages": t["is_across"]}
    return {
        "spelling": {
            **replaced,
            **new,
            **languages,
            "replacing": np.sqrt(t["uses"] / (t["new_after"] + 1)),
            "same_letters": t["same_letters"],
            "unmarked": t["same_letters"] & t["is_unmarked"],
            "same_skeleton": t["distance"] == 0,
            "distance": -t["distance"].clip(0, 4) * unexplained,
            "consonants": -t["consonants"].clip(0, 4) * unexplained,
            "same_start": t["same_start"],
            "nested": -unexplained * t["is_nested"],
            "regular": t["least_regularity"],
            "mostly_regular": t["regularity"],
            "still_in_use": -1 * (t["old_after"] > 0),
            "rival": -t["rival"].clip(0, 3) * (t["distance"] > 0) * unexplained,
            "one_sense": t["shared_senses"] * (~t["same_lemma"] & (t["distance"] <= 1)),
            "other_word": -1 * t["spells_other"],
            "other_form": -1 * (t["spells_other"] & t["same_lemma"]),
            "two_vouched": -two_lemmas * t["are_vouched_for"] * (t["distance"] > 0),
            "two_in_modern": -are_two * modern,
            "homograph": two_lemmas * takeover * (t["consonants"] == 0) * (t["old_after"] > 0),
            "known_names": -two_lemmas * t["is_name"],
            "grammatical_words": -(t["distance"] - 1).clip(0, 2) * (t["old_grammatical"] & t["new_grammatical"]),
            "common_name": -bounded_log(t["uses"], 10, 1000) * t["is_name"] * t["distance"].clip(0, 4),
            "two_by_marks": -two_lemmas * t["same_letters"] * modern,
            "one_unknown": (t["old_known"] != t["new_known"]) * trust * t["closeness"],
            "nonce": (~t["old_known"] & (t["old_before"] == 1) | ~t["new_known"] & (t["new_after"] == 1)) * trust,
            "old_spelling": age,
            "name": t["is_name"],
            "same_older_form": t["same_update"],
            "one_older_form": -1 * (t["has_older_ending"] | t["is_updated"]),
        },
        "ending": {
            **replaced,
            **new,
            "novel": novel,
            "older_ending": t["has_older_ending"],
            "same_lemma": t["same_lemma"],
            "two_lemmas": -two_lemmas,
            "vouched": -1 * t["are_vouched_for"],
            "other_word": -1 * (t["spells_other"] & ~t["is_updated"] & ~t["has_older_ending"]),
            "old_spelling": age,
            "closeness": t["closeness"],
            "distance": -t["distance"].clip(0, 4),
            "only_ending": (t["written_ending"] > 0) & (t["written_beginning"] == 0),
            "same_end": -1 * t["same_end"],
            "regular_ending": t["regularity"],
            "alternating": np.sqrt(t["written_ending_share"]),
            "rival": -t["rival"].clip(0, 3),
        },
        "word": {
            **replaced,
            **new,
            **languages,
            "grammatical": bounded_log(t["old_before"] / t["words"], 1e-4, 3e-3),
            "both_grammatical": t["old_grammatical"] & t["new_grammatical"],
            "consonants": -t["consonants"].clip(0, 4),
            "novel": novel * (t["consonants"] <= 1) * t["old_grammatical"],
            "usual": t["usual"],
            "same_lemma": t["same_lemma"],
            "names": -1 * t["is_name"],
        },
        "form": {
            **_affixes(t, "written_", t["same_lemma"], ~are_known),
            "respelt_form": t["spells_other"] & t["same_lemma"],
            "listed_name": t["written_is_listed_form"] * t["is_name"],
            "lemma_end": t["same_lemma"] & ~t["same_end"],
            "two_lemmas": -two_lemmas,
            "one_older_form": t["is_updated"],
        },
    }


def relation(table: pd.DataFrame) -> Options:
    """Weigh for an inflection, a derivation and a synonym."""
    t, same_lemma = arrays_of(table), (table["lemma"] != "").to_numpy()
    grammatical = t["old_grammatical"].astype(int) + t["new_grammatical"]
    two_lemmas = (t["are_lemmatised"] & ~same_lemma) * t["coverage"] ** 2
    return {
        "inflection": {
            **_affixes(t, "", same_lemma, ~t["are_lemmatised"]),
            "related_senses": t["is_tied"] * t["likeness"] * ~same_lemma,
            "consonants": -t["standard_consonants"].clip(0, 4) * ~same_lemma,
            "two_lemmas": -two_lemmas * (1 - t["is_listed_form"]),
            "two_listed": -two_lemmas * t["is_listed_form"],
            "grammatical": -grammatical * ~same_lemma,
        },
        "derivation": {
            "stem": t["stem"].clip(0, 5) * (t["beginning"] == 0),
            "inner_stem": t["stem"].clip(0, 5) * (t["beginning"] >= 1) * (t["beginning"] <= 2),
            "later_stem": t["stem"].clip(0, 5) * (t["beginning"] > 2) * t["is_nested"],
            "consonants": -t["standard_consonants"].clip(0, 4),
            "unrelated": -1 * (t["have_senses"] & ~t["is_tied"]),
            "nested": t["is_nested"],
            "related_senses": t["is_tied"] & ~t["same_sense"],
            "affixed": table["relation"].isin(["prefix", "suffix"]),
            "beginnings": np.log1p(t["beginning_stems"]),
            "grammatical_words": -grammatical,
            "only_an_ending": -t["is_within_reach"],
            "listed_ending": -t["is_listed_form"],
        },
        "synonym": {
            "same_sense": t["same_sense"],
            "related_senses": t["is_tied"] & ~t["same_sense"],
            "things": -t["things"],
            "freedom": bounded_log(t["freedom"], 0.001, 0.1),
            "no_common_sense": -1 * (t["have_senses"] & ~t["same_sense"]),
            "places": bounded_log(t["lemma_places"], 1, 30),
            "lemma_share": bounded_log(t["lemma_share"], 0.01, 1) * (t["lemma_places"] > 1),
            "single_share": bounded_log(t["lemma_share"], 0.01, 1) * (t["lemma_places"] <= 1),
            "small_share": bounded_log(t["lemma_share"], 1e-4, 0.01) - np.log(100),
            "common_word": -bounded_log(t["commoner"], 1e-4, 1),
            "names": -1 * t["is_name"],
            "one_grammatical": -1 * (grammatical == 1),
            "both_grammatical": -1 * (grammatical == 2),
            "evidence": (t["evidence"] + t["best"]) / 2,
            "languages": t["is_foreign"],
            "closeness": -t["closeness"] * ~t["same_sense"],
            "lemmatised": t["are_lemmatised"],
            "compounds": table["relation"] == "composition",
            "unspaced": t["is_unspaced"],
        },
    }


def _affixes(t: Evidence, prefix: str, same_lemma: Flags, is_unsettled: Flags) -> Evidence:
    """Weigh what two words have around their stem, unless the dictionary has them as forms of one lemma."""
    is_listed = t[f"{prefix}is_listed_form"]
    evidence = {
        "likeness": t[f"{prefix}likeness"],
        "stem": t[f"{prefix}stem"].clip(0, 5) * ~t["same_end"],
        "same_start": t["same_start"],
        "other_end": ~t["same_end"],
        "alternating_ending": np.log1p(t[f"{prefix}ending_stems"]),
        "ending_share": np.sqrt(t[f"{prefix}ending_share"]),
        "inflectional_ending": t[f"{prefix}ending_lemmas"],
        "other_beginning": (t[f"{prefix}beginning"] > 0) * (is_listed - 1),
        "alternating_beginning": t[f"{prefix}beginning_lemmas"],
        "listed_affixes": is_listed * is_unsettled,
        "within_reach": t[f"{prefix}is_within_reach"] * is_unsettled,
    }
    return {name: column * ~same_lemma for name, column in evidence.items()} | {"same_lemma": same_lemma}
