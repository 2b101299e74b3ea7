import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from ncm.lexicography.usage import set_table
from ncm.text.letter_edits import letter_changes
from ncm.variants.sets import spelling_clusters, synonym_sets

WORDS = st.text("abe", min_size=1, max_size=7)


def test_letter_rules_have_context_counts_and_examples(mine_words):
    pairs = [
        *["haue/have"] * 3, "euen/even", "loue/love", "vnto/unto", "vpon/upon", "lorde/lord", "worde/word",
        "honour/honor", "labour/labor", "favour/favor", "kyng/king", "ship/boat", "sayed/sayde", "layed/layde",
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
    clusters = mine_words([*names, *["shew/show"] * 20, "shew/shew", "ship/boat"]).spelling_clusters()
    assert clusters["members"].tolist() == ["show, shew", "anathothite, anethothite, anetothite, antothite"]
    assert clusters.iloc[0][["head", "size", "count", "usage", "frequency"]].tolist() == [
        "show", 2, 20, "show: target 20; shew: source 20", "show: target 20; shew: source 21, target 1",
    ]  # fmt: skip


def test_synonym_sets_hold_lemmas_and_no_chain_through_a_word_of_many_senses(mine_words):
    run = mine_words(["created/made", "creates/produces", "producing/making", "earned/made", "sonne/son"] * 3)
    store = run.store
    sets = set_table(store, synonym_sets(store.listed.assign(type_probability=1), store.words, store.lemmas))
    assert [set(members.split(", ")) for members in sets["members"]] == [
        {"create", "make", "produce"},
        {"earn", "make"},
    ]
    assert sets["count"].tolist() == [9, 3]
    assert "create: source 6" in sets["usage"][0]
    assert sets["usage"][1] == "make: target 3; earn: source 3"
    assert sets["frequency"][1] == "make: target 9; earn: source 3"


def test_words_that_a_regular_version_keeps_apart_share_no_cluster():
    variants = pd.DataFrame(
        {"source": ["then"], "target": "than", "type": "letters", "count": 8, "class_probability": 1}
    )
    uses = [("old", "then", 12), ("new", "than", 8), ("new", "then", 4)]
    words = pd.DataFrame(uses, columns=["version", "word", "count"]).assign(known=True, role="grammatical")
    assert spelling_clusters(variants, words).members == []
    assert spelling_clusters(variants, words[:2]).members == [["than", "then"]]


def test_a_set_takes_only_sure_synonyms_of_one_part_of_speech():
    rows = [
        ("ship", "boat", 0.95),
        ("ship", "harbour", 0.6),
        ("teaching", "instruction", 0.95),
        ("slaying", "killing", 0.95),
    ]
    variants = pd.DataFrame(rows, columns=["source", "target", "type_probability"]).assign(type="synonym", count=5)
    lemmas = {"teaching": "teach", "slaying": "slay", "killing": "kill"}
    forms = ["ship", "boat", "harbour", "instruction", *lemmas, *lemmas.values()]
    words = pd.DataFrame(
        {"word": forms, "standard": forms, "role": "content", "version": "a", "count": 20, "known": True}
    )
    words["lemma"] = words["word"].replace(lemmas)
    sets = synonym_sets(variants, words, words.set_index("word")["lemma"])
    assert sets.members == [["boat", "ship"], ["kill", "slay"]]
