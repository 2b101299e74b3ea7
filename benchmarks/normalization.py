"""Word accuracy of `ncm normalize`: on five corpora that their editors normalised, and on the Bible of 1611."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.harness import Bench, call_ncm, open_bench, print_table, words_of

CORPORA = {
    "german-anselm": "de",
    "german-ridges": "de",
    "icelandic-icepahc": "is",
    "slovene-goo300k-bohoric": "sl",
    "archimob": "de",
}
TEACHERS = ("kjv1611", "geneva1599")


def word_pairs(path: Path) -> list[list[str]]:
    """In lower case and without punctuation, as is usual for these corpora."""
    lines = unicodedata.normalize("NFC", path.read_text(encoding="utf-8")).lower().split("\n")
    rows = ([cell.strip() for cell in line.split("\t")[:2]] for line in lines)
    return [row for row in rows if len(row) == 2 and all(map(_is_word, row))]


def measure_corpus(bench: Bench, name: str, lang: str) -> dict[str, object]:
    """`lookup` gives each word its commonest normalisation in the training part."""
    training, test = (word_pairs(bench.data / "word-pairs" / f"{name}.{part}.txt") for part in ("train", "dev"))
    call_ncm("mine", "--word-pairs", bench.write("training.txt", training), "--lang", lang, "-o", bench.work / name)
    old, right = zip(*test, strict=True)
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for word, normal in training:
        seen[word][normal] += 1
    guesses = {
        "untouched": old,
        "lookup": [seen[word].most_common(1)[0][0] if word in seen else word for word in old],
        "ncm": _normalized(bench, bench.work / name, old, "--word-per-line"),
    }
    scores = {method: 100 * sum(map(str.__eq__, words, right)) / len(right) for method, words in guesses.items()}
    return {"corpus": name, "words": len(right), **scores}


def measure_bible(bench: Bench, teacher: str) -> dict[str, object]:
    """Learn from an Old Testament and that of 1769, and normalise New Testaments.

    Only verses count that have as many words in 1611 as in 1769, since the others differ in more than spelling.
    """
    modern, old, other = map(bench.verses, ("kjv", "kjv1611", "web"))
    refs = list(modern)
    first, second = refs[: refs.index("Matt.1.1")], refs[refs.index("Matt.1.1") :]
    versions = [
        bench.write(f"{name}.tsv", [("ref", "text"), *((ref, verses[ref]) for ref in first if ref in verses)])
        for name, verses in (("old", bench.verses(teacher)), ("new", modern))
    ]
    run = bench.work / f"{teacher}-old-testament"
    call_ncm("mine", *versions, "--lang", "en", "-o", run)
    judged = [ref for ref in second if len(words_of(old.get(ref, ""))) == len(words_of(modern[ref]))]

    def lines(verses: Mapping[str, str]) -> list[str]:
        return [verses.get(ref, "") for ref in judged]

    return {
        "learned from": teacher,
        "untouched": _agreement(lines(old), lines(modern)),
        "ncm": _agreement(_normalized(bench, run, lines(old)), lines(modern)),
        "changed in kjv, %": 100 - _agreement(_normalized(bench, run, lines(modern)), lines(modern)),
        "changed in web, %": 100 - _agreement(_normalized(bench, run, lines(other)), lines(other)),
    }


def _is_word(cell: str) -> bool:
    return any(unicodedata.category(character)[0] not in "PZ" for character in cell)


def _normalized(bench: Bench, run: Path, lines: Sequence[str], *options: str) -> list[str]:
    text = bench.write("text.txt", ([line] for line in lines))
    return call_ncm("normalize", run, text, *options).out.split("\n")[: len(lines)]


def _agreement(lines: Sequence[str], right: Sequence[str]) -> float:
    """The percentage of the right words that their line has."""
    found, wanted = ([Counter(words_of(line.casefold())) for line in side] for side in (lines, right))
    shared = sum((ours & theirs).total() for ours, theirs in zip(found, wanted, strict=True))
    return 100 * shared / sum(words.total() for words in wanted)


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        print_table([measure_corpus(bench, name, lang) for name, lang in CORPORA.items()])
        print_table([measure_bible(bench, teacher) for teacher in TEACHERS], 2)
