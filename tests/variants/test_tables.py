import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from ncm.text.letter_edits import letter_changes
from ncm.variants.sets import spelling_clusters, synonym_sets

WORDS = st.text("abe", min_size=1, max_size=7)


def test_letter_rules_have_context_counts_and_examples(mine_words):
    pairs = [
        *["haue/have"] * 3, "euen/even", "loue/love", "vnto/unto", "vpon/upon", "lorde/lord", "worde/word",
        "honour/honor", "labour/labor", "favour/favor", "kyng/king", "ship/boat",
    ]  # fmt: skip
    rules = mine_words(pairs).letter_rules().set_index("rule")
    assert rules[["class", "words", "count"]].T.to_dict("list") == {
        "u → v between vowels": ["spelling", 3, 5],
        "initial v → u": ["spelling", 2, 2],
        "final e dropped": ["spelling", 2, 2],
        "final our → or": ["dialect", 3, 3],
    }
    assert rules.at["u → v between vowels", "examples"].startswith("haue/have, ")


@given(WORDS, WORDS)
def test_each_letter_change_is_a_piece_of_the_source(source, target):
    changes = letter_changes(source, target)
    assert bool(changes) == (source != target)
    assert all(change.before + change.old + change.after == source for change in changes)
    assert sum(len(change.new) - len(change.old) for change in changes) == len(target) - len(source)


def test_spellings_cluster_under_the_form_that_later_versions_use(mine_words):
    names = [f"{old}/Anathothite" for old in ("Anethothite", "Anetothite", "Antothite")]
    clusters = mine_words([*names, *["shew/show"] * 4, "shew/shew", "ship/boat"]).spelling_clusters()
    assert clusters["members"].tolist() == ["show, shew", "anathothite, anethothite, anetothite, antothite"]
    assert clusters.iloc[0][["head", "size", "count", "usage"]].tolist() == [
        "show", 2, 4, "show: target 4; shew: source 5, target 1",
    ]  # fmt: skip


def test_synonym_sets_hold_lemmas_and_no_chain_through_a_word_of_many_senses(mine_words):
    pairs = ["created/made", "creates/produces", "producing/making", "earned/made", "sonne/son"]
    sets = mine_words(pairs * 3).synonym_sets()
    assert [set(members.split(", ")) for members in sets["members"]] == [
        {"create", "make", "produce"},
        {"earn", "make"},
    ]
    assert "create: source 6" in sets["usage"][0]


def test_words_that_a_regular_version_keeps_apart_share_no_cluster():
    variants = pd.DataFrame({"source": ["then"], "target": "than", "type": "letters", "count": 8})
    uses = [("old", "then", 12), ("new", "than", 8), ("new", "then", 4)]
    words = pd.DataFrame(uses, columns=["version", "word", "count"]).assign(known=True, role="grammatical")
    assert spelling_clusters(variants, words).empty
    assert spelling_clusters(variants, words[:2])["members"].tolist() == ["than, then"]


def test_a_part_of_a_phrase_is_no_synonym():
    rows = [("truly", "very surely", "phrase", 9), ("truly", "very", "other", 5), ("ship", "boat", "other", 5)]
    variants = pd.DataFrame(rows, columns=["source", "target", "type", "count"])
    forms = ["truly", "very", "surely", "ship", "boat"]
    words = pd.DataFrame({"word": forms, "lemma": forms, "role": "content", "version": "a", "count": 20})
    assert synonym_sets(variants, words)["members"].tolist() == ["boat, ship"]
    assert len(synonym_sets(variants[1:], words)) == 2
