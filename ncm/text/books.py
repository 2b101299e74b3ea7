"""The books of the Bible, and the names that references call them by."""

import re
from collections import defaultdict
from functools import lru_cache

# OSIS id, USFM code, English names, and after a semicolon the short forms that no name begins with.
_TABLE = """
Gen GEN Genesis; Gn | Exod EXO Exodus | Lev LEV Leviticus; Lv | Num NUM Numbers; Nm | Deut DEU Deuteronomy; Dt
Josh JOS Joshua | Judg JDG Judges | Ruth RUT Ruth; Rt | 1Sam 1SA 1 Samuel; 1Sm | 2Sam 2SA 2 Samuel; 2Sm
1Kgs 1KI 1 Kings; 1Kg | 2Kgs 2KI 2 Kings; 2Kg | 1Chr 1CH 1 Chronicles | 2Chr 2CH 2 Chronicles | Ezra EZR Ezra
Neh NEH Nehemiah | Esth EST Esther | Job JOB Job | Ps PSA Psalms, Psalm; Pss | Prov PRO Proverbs; Prv
Eccl ECC Ecclesiastes, Qoheleth | Song SNG Song of Solomon, Song of Songs, Canticles; Sol | Isa ISA Isaiah
Jer JER Jeremiah | Lam LAM Lamentations | Ezek EZK Ezekiel | Dan DAN Daniel; Dn | Hos HOS Hosea | Joel JOL Joel; Jl
Amos AMO Amos | Obad OBA Obadiah | Jonah JON Jonah | Mic MIC Micah | Nah NAM Nahum | Hab HAB Habakkuk
Zeph ZEP Zephaniah | Hag HAG Haggai | Zech ZEC Zechariah | Mal MAL Malachi
Matt MAT Matthew; Mt | Mark MRK Mark; Mk | Luke LUK Luke; Lk | John JHN John; Jn | Acts ACT Acts, Acts of the Apostles
Rom ROM Romans; Rm | 1Cor 1CO 1 Corinthians | 2Cor 2CO 2 Corinthians | Gal GAL Galatians | Eph EPH Ephesians
Phil PHP Philippians | Col COL Colossians | 1Thess 1TH 1 Thessalonians | 2Thess 2TH 2 Thessalonians
1Tim 1TI 1 Timothy; 1Tm | 2Tim 2TI 2 Timothy; 2Tm | Titus TIT Titus | Phlm PHM Philemon | Heb HEB Hebrews
Jas JAS James | 1Pet 1PE 1 Peter; 1Pt | 2Pet 2PE 2 Peter; 2Pt | 1John 1JN 1 John | 2John 2JN 2 John | 3John 3JN 3 John
Jude JUD Jude | Rev REV Revelation, Revelation of John, Apocalypse; Rv
Jdt JDT Judith | Wis WIS Wisdom, Wisdom of Solomon | Tob TOB Tobit | Sir SIR Sirach, Ecclesiasticus | Bar BAR Baruch
1Macc 1MA 1 Maccabees | 2Macc 2MA 2 Maccabees | 3Macc 3MA 3 Maccabees | 4Macc 4MA 4 Maccabees
EsthGr ESG Greek Esther | DanGr DAG Greek Daniel | EpJer LJE Letter of Jeremiah, Epistle of Jeremiah
PrAzar S3Y Prayer of Azariah | Sus SUS Susanna | Bel BEL Bel and the Dragon | 1Esd 1ES 1 Esdras | 2Esd 2ES 2 Esdras
PrMan MAN Prayer of Manasseh, Prayer of Manasses | AddPs PS2 Additional Psalm | Odes ODA Odes
PssSol PSS Psalms of Solomon | 4Ezra EZA 4 Ezra | Jub JUB Jubilees | 1En ENO Enoch, 1 Enoch | EpLao LAO Laodiceans
"""
_ROWS = [entry.split(maxsplit=2) for entry in re.split(r"[|\n]", _TABLE.strip())]
_PROTESTANT_BOOKS = 66
_ORDINALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "first": "1", "second": "2", "third": "3"}

BOOKS = tuple(osis for osis, _, _ in _ROWS)
"""OSIS ids in the order of the Protestant canon, and then the other books."""


def _folded(name: str) -> str:
    first, *rest = re.split(r"[\s._]+", name.lower().strip())
    return "".join([_ORDINALS.get(first, first), *rest])


def _name_tables() -> tuple[dict[str, str], dict[str, str]]:
    """The standard names as they are written, and every name that can mean only one book, folded."""
    standard: dict[str, str] = {}
    beginnings: dict[str, set[str]] = defaultdict(set)
    short: dict[str, str] = {}
    for number, (osis, code, names) in enumerate(_ROWS):
        full, _, abbreviations = names.partition("; ")
        standard |= dict.fromkeys([osis, code, *full.split(", ")], osis)
        short |= dict.fromkeys(map(_folded, abbreviations.split()), osis)
        for name in map(_folded, full.split(", ") if number < _PROTESTANT_BOOKS else ()):
            for length in range(2, len(name)):
                beginnings[name[:length]].add(osis)
    folded = {_folded(name): osis for name, osis in standard.items()} | short
    folded |= {name: min(books) for name, books in beginnings.items() if len(books) == 1}
    del folded["jud"]  # Jude in some lists and Judges in others
    return standard, folded


_STANDARD, _FOLDED = _name_tables()


@lru_cache(maxsize=1024)
def book_named(name: str, is_scripture: bool = True) -> str | None:
    """The OSIS id. Unless the name is known to be of scripture, "Am" may be Ovid's and "Act" a play's."""
    if name in _STANDARD:
        return _STANDARD[name]
    folded = _folded(name)
    return _FOLDED.get(folded) if is_scripture or (len(folded) > 2 and folded != "act") else None
