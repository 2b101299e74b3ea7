"""Mining, linking, collating and normalising all see the same words."""

import random
import unicodedata
from itertools import product

import pytest

import ncm
from ncm.text.tokenizer import Tokenizer
from tests.support import ENGLISH, SENTENCE, token_spans, variant_pairs, version

# Words of the older version, and what the later one has for some of them.
CHINESE = "天 地 山 水 人 王 來 去 見 大 小 在 有 無 上 下 門徒 先知 耶路撒冷 百姓 聖殿 祭司 上帝 曰 夫子".split()  # noqa: SIM905
RENDERINGS = {"上帝": "神", "曰": "說", "夫子": "拉比"}


@pytest.fixture(scope="module")
def chinese_run(tmp_path_factory):
    choose = random.Random(1)
    rows = [choose.sample(CHINESE, 9) for _ in range(120)]
    pairs = [("".join(row) + "。", "".join(RENDERINGS.get(word, word) for word in row) + "。") for row in rows]
    return ncm.mine_pairs(pairs, tmp_path_factory.mktemp("zh") / "run", ncm.Settings(lang="zh"))


def test_a_script_without_spaces_is_listed_by_words(chinese_run):
    assert {*RENDERINGS.items()} <= variant_pairs(chinese_run)
    assert not {"上", "帝", "夫", "子"} & {source for source, _ in variant_pairs(chinese_run)}
    assert set(chinese_run.variants()["class"]) == {"paradigmatic"}


def test_a_run_keeps_the_words_that_it_found(chinese_run):
    text, tokenizer = "上帝在耶路撒冷見門徒", ncm.open_run(chinese_run.folder).store.forms.tokenizer
    assert [text[start:end] for start, end in token_spans(text, tokenizer)] == ["上帝", "在", "耶路撒冷", "見", "門徒"]


def test_the_division_is_the_best_of_all():
    choose = random.Random(2)
    for _ in range(50):
        words = {"".join(choose.choices("天地人", k=choose.randint(2, 4))): choose.random() for _ in range(12)}
        text = "".join(choose.choices("天地人", k=9))
        cuts = (zip(text, [*spaces, ""], strict=True) for spaces in product(["", " "], repeat=len(text) - 1))
        divisions = ["".join(map("".join, own)).split() for own in cuts]
        found = [text[start:end] for start, end in token_spans(text, Tokenizer(unspaced_words=words))]

        def score(division, words=words):
            return sum(words.get(word, 0 if len(word) == 1 else -99) for word in division)

        assert score(found) == pytest.approx(max(map(score, divisions)))


def test_a_language_that_is_told_from_the_text_splits_its_elisions(tmp_path):
    old = "et il n'avoit pas de pain dans la maison, et les gens qu'il aimoit le virent"
    run = ncm.mine_pairs([(old, old.replace("oit ", "ait "))], tmp_path / "run")
    assert variant_pairs(run) == {("avoit", "avait"), ("aimoit", "aimait")}
    assert ncm.load_normalizer(run)("Qu’il avoit, et l'avoit") == "Qu’il avait, et l'avait"


def test_cantillation_splits_no_rule_unless_a_pack_says_so(tmp_path):
    pairs = [(f"בֵּית דָּוִ{accent}יד", f"בֵּית דָּוִ{accent}ד") for accent in "\u0596\u05a3\u0594"]
    (pack := tmp_path / "accents.toml").write_text("[words.same]\ncantillation = []\n")
    for packs, counts in (((), [3]), ((pack,), [1, 1, 1])):
        run = ncm.mine_pairs(pairs, tmp_path / "run", ncm.Settings(lang="he", packs=packs))
        assert run.variants()["count"].tolist() == run.rules()["count"].tolist() == counts


def test_a_normalised_word_keeps_its_cantillation(tmp_path):
    run = ncm.mine_word_pairs([("דָּוִיד", "דָּוִד")], tmp_path / "run", ncm.Settings(lang="he"))
    assert ncm.load_normalizer(run)("דָּוִ\u0596יד") == unicodedata.normalize("NFC", "דָּוִ\u0596ד")


def test_a_full_word_is_never_normalised_to_an_elided_one(tmp_path):
    pairs = [(f"il alla jusques {place}", f"il alla jusqu'{place}") for place in ("au soir", "à Rome", "en haut")] * 2
    run = ncm.mine_pairs([*pairs, ("il avoit faim", "il avait faim")], tmp_path / "run", ncm.Settings(lang="fr"))
    assert ncm.load_normalizer(run)("il avoit jusques là") == "il avait jusques là"


def test_running_text_keeps_its_broken_words_and_lists_none(tmp_path):
    text = "We walked in the orchard until evening. Then the gardener came, and shut the gate behind us.\n"
    (tmp_path / "a.txt").write_text(text.replace("orchard", "or¬\nchard").replace("gardener", "gar-\ndener"))
    (tmp_path / "b.txt").write_text(text.replace("the gate", "the\ngate"))
    run = ncm.mine([tmp_path / "a.txt", tmp_path / "b.txt"], tmp_path / "run", ENGLISH)
    assert run.edits()[["source", "type"]].to_numpy().tolist() == [["or¬\nchard", "hyphen"], ["gar-\ndener", "hyphen"]]
    assert run.variants().empty and ncm.audit(run).changes().empty


def test_two_encodings_of_a_letter_are_one_reading(tmp_path):
    run = ncm.mine_pairs([("le caf\u00e9 noir", "le cafe\u0301 vert")], tmp_path / "run", ncm.Settings(lang="fr"))
    ncm.export(run, "tei", tmp_path / "out.xml")
    written = (tmp_path / "out.xml").read_text(encoding="utf-8")
    assert "le caf\u00e9 <app" in written and written.count("<app") == 1


def test_a_marked_word_is_normalised_whole_and_keeps_its_marks(tmp_path):
    words = [("kynge", "king"), ("hyther", "hither"), ("sonne", "son")] * 3
    run = ncm.mine_pairs([tuple(map(SENTENCE.format, pair)) for pair in words], tmp_path / "run", ENGLISH)
    (tmp_path / "old.txt").write_bytes(b"[K]y[n]ge, hy-\r\nther, (sonne) s<onne>\nsonn[e] ky-\n  nge\n")
    ncm.normalize_file(ncm.load_normalizer(run), tmp_path / "old.txt", tmp_path / "new.txt")
    assert (tmp_path / "new.txt").read_bytes() == b"[K]i[n]g, hi-\r\nther, (son) s<on>\nson ki-\n  ng\n"


def test_turkish_keeps_its_capitals_when_it_is_normalised(tmp_path):
    run = ncm.mine_word_pairs([("ilim", "bilim"), ("ıssız", "ıssız")], tmp_path / "run", ncm.Settings(lang="tr"))
    assert ncm.load_normalizer(run)("İLİM ISSIZ") == "BİLİM ISSIZ"


def test_linking_reads_through_brackets():
    lines = ["imperator Caesar statuam posuit", "consules aram dedicaverunt", "legio decima murum refecit"]
    marked = ["".join(f"{word[:2]}[{word[2:4]}]{word[4:]} " for word in line.split()) for line in lines]
    texts = version("a", dict(zip("abc", marked, strict=True))), version("b", dict(zip("abc", lines, strict=True)))
    links = ncm.link(*texts, ncm.Linking(score="resemblance", threshold=0.99), ncm.Settings(lang="la"))
    assert links["source_id"].tolist() == links["target_id"].tolist() == [*"abc"]


def test_an_elided_word_that_is_written_out_gets_its_space(tmp_path):
    (pack := tmp_path / "own.toml").write_text("""[words]\nelided = "th'"\n""")
    run = ncm.mine_word_pairs([("th'", "the"), ("ende", "end")], tmp_path / "run", ncm.Settings(lang="en", packs=pack))
    assert ncm.load_normalizer(run)("Th'ende, th' ende") == "The end, the end"
