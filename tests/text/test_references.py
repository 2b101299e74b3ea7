import pytest

from ncm.text.bible_books import BOOKS
from ncm.text.references import standard_id, verses_in


@pytest.mark.parametrize(
    ("standard", "spellings"),
    {
        "Gen.1.1": ["GEN 1:1", "Genesis 1:1", "gen 1.1", "Gen. 1:1", "Gn 1:1", "GEN_001_001", "Gen 1,1", "Gen.01.01"],
        "1John.2.3": ["1JN 2:3", "1 John 2:3", "I John 2:3", "1Jn 2:3", "1. Joh. 2,3", "1John 2:3", "1_John_2_3"],
        "Song.8.14": ["SNG 8:14", "Song of Songs 8:14", "Song of Solomon 8:14"],
        "Ps.119.176": ["PSA 119:176", "Psalm 119:176", "Ps 119:176"],
        "Phil.1.1": ["PHP 1:1", "Phil 1:1", "Philippians 1:1"],
        "Jude.1.5": ["JUD 1:5", "Jude 1:5", "Jude 5", "Judas 5"],
        "Phlm.1.16": ["Phlm.16", "Philemon 16", "Philémon 16"],
        "3John.1.2-4": ["3 John 2-4", "3Jn 2-4"],
        "Rom.1.1": ["Römer 1,1", "Ro\u0308m 1,1", "ROMER 1:1", "Romains 1.1", "Rom.1.1\u200f", "\u202aRom 1:1\u202c"],
        "Deut.6.4": ["5. Mose 6,4", "5Mo 6,4", "Dtn 6,4", "Deutéronome 6:4"],
        "Matt.5.3": ["Mt 5,3", "Matthäus 5,3", "Mateo 5:3"],
        "1Kgs.2.1": ["1 R 2:1", "1. Könige 2,1", "III Regum 2,1"],
        "Isa.1.1": ["Isaiah 1:1", "Is 1:1"],
        "Acts.1.2-4": ["ACT 1:2-4", "Act 1:2–4"],
        "PrAzar.1.1a": ["S3Y 1:1a"],
    }.items(),
)
def test_spellings_of_one_reference(standard, spellings):
    assert {standard_id(spelling) for spelling in [standard, *spellings]} == {standard}


@pytest.mark.parametrize(
    "name",
    [
        "1.10",
        "007",
        "Act 1.2",
        "Am. 1.1",
        "Jud 1:1",
        "Il. 1.1",
        "Letter 1.2",
        "1896-97",
        "Gen 5",
        "Es 1,1",
        "Am. 1,1",
        "Acte 1.2",
        "Ecl. 1.1",
    ],
)
def test_other_ids_stay_and_cover_themselves(name):
    assert (standard_id(name), verses_in(name)) == (name, [name])


def test_each_book_has_one_id():
    assert len(set(BOOKS)) == len(BOOKS)
    assert (BOOKS[38], BOOKS[39], BOOKS[65]) == ("Mal", "Matt", "Rev")
    assert [standard_id(f"{book} 1:1") for book in BOOKS] == [f"{book}.1.1" for book in BOOKS]
