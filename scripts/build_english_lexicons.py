"""Derive the English thesaurus and regional word lists from Debian's `wordnet-base` and `scowl`.

apt-get install wordnet-base scowl && python scripts/build_english_lexicons.py
"""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

WORDNET = Path("/usr/share/wordnet")
SCOWL = Path("/usr/share/dict/scowl")
PACK = Path(__file__).resolve().parent.parent / "rules" / "en"
PARTS_OF_SPEECH = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
HYPERNYM_POINTERS = {"@"}
# Similar to, also see, verb group, derivation, pertainym.
RELATED_POINTERS = {"&", "^", "$", "+", "\\"}
LARGEST_SCOWL_SIZE = 70

Synset = tuple[str, str]


def records(kind: str) -> Iterator[tuple[str, list[str]]]:
    for name, letter in PARTS_OF_SPEECH.items():
        for line in (WORDNET / f"{kind}.{name}").read_text(encoding="ascii").splitlines():
            if not line.startswith(" "):  # the licence header is indented
                yield letter, line.partition(" | ")[0].split()


def pointers(fields: list[str], symbols: set[str]) -> list[Synset]:
    at = 4 + 2 * int(fields[3], 16)
    quadruples = (fields[at + 1 + 4 * n : at + 5 + 4 * n] for n in range(int(fields[at])))
    return [(letter.replace("s", "a"), offset) for symbol, offset, letter, _ in quadruples if symbol in symbols]


def write(name: str, rows: Iterable[Iterable[str]]) -> None:
    text = "".join("\t".join(row) + "\n" for row in rows)
    (PACK / name).write_bytes(gzip.compress(text.encode(), mtime=0))


def build_thesaurus() -> None:
    synsets = {(letter, fields[0]): fields for letter, fields in records("data")}
    number = {synset: n for n, synset in enumerate(synsets)}

    def listed(members: Iterable[Synset]) -> str:
        return " ".join(dict.fromkeys(str(number[member]) for member in members))

    senses = defaultdict(lambda: dict.fromkeys(PARTS_OF_SPEECH.values(), ""))
    for letter, fields in records("index"):
        if re.fullmatch(r"[a-z]+(?:[-_'][a-z]+)?", fields[0]):
            senses[fields[0].replace("_", " ")][letter] = listed((letter, at) for at in fields[-int(fields[2]) :])
    write("senses.tsv.gz", ([lemma, *groups.values()] for lemma, groups in sorted(senses.items())))
    write(
        "synsets.tsv.gz",
        ((listed(pointers(f, HYPERNYM_POINTERS)), listed(pointers(f, RELATED_POINTERS))) for f in synsets.values()),
    )


def scowl_words(variety: str) -> set[str]:
    paths = (path for path in SCOWL.glob(f"{variety}-words.*") if int(path.suffix[1:]) <= LARGEST_SCOWL_SIZE)
    return {word for path in paths for word in path.read_text(encoding="utf-8").split() if not word.endswith("'s")}


def build_word_lists() -> None:
    american, british = scowl_words("american"), scowl_words("british")
    rows = [(word, "American") for word in american - british] + [(word, "British") for word in british - american]
    write("varieties.tsv.gz", sorted(rows))
    write("words.txt.gz", ([word] for word in sorted(scowl_words("english") | american | british)))


def build_irregular_verbs() -> None:
    lines = (WORDNET / "verb.exc").read_text(encoding="ascii").splitlines()
    write("forms.tsv.gz", (line.split()[:2] for line in lines if "_" not in line))


def copy_licences() -> None:
    for package, name in (("wordnet-base", "WordNet"), ("scowl", "SCOWL")):
        (PACK / f"{name}.LICENSE").write_bytes(Path(f"/usr/share/doc/{package}/copyright").read_bytes())


if __name__ == "__main__":
    build_thesaurus()
    build_word_lists()
    build_irregular_verbs()
    copy_licences()
