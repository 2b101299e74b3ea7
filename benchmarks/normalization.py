"""Word accuracy of `ncm normalize`: on corpora that their editors normalised, on the Bible of 1611, and on plays."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from benchmarks.harness import Bench, call_ncm, open_bench, print_table, words_of

CORPORA = {
    "german-anselm": "de",
    "german-ridges": "de",
    "icelandic-icepahc": "is",
    "slovene-goo300k-bohoric": "sl",
    "archimob": "de",
}
SENTENCES = {"french": "fr", "slovene-spoken": "sl"}
TRANSFERS = {  # the language, and the Bibles that are learned from
    "plays": ("en", "tyndale", "geneva1599", "kjv1611", "kjv"),
    "french.dev": ("fr", "fr_geneve1669", "fr_synodale1921"),
}
CONFIDENCES = (0.5, 0.65, 0.8, 0.9, 0.97, 1.0)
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


def measure_sentences(bench: Bench, name: str, lang: str, trusted: bool) -> dict[str, object]:
    pairs, run = bench.data / "sentences" / f"{name}.train.tsv", bench.work / f"{name}-{trusted}"
    call_ncm("mine", "--pairs", pairs, "--lang", lang, *["--trusted"] * trusted, "-o", run)
    return {"corpus": name, "--trusted": "yes" if trusted else "no", **_line_scores(bench, run, f"{name}.dev", str)}


def measure_transfer(bench: Bench, name: str) -> tuple[dict[str, object], list[dict[str, object]]]:
    """Learn from Bibles, normalise another kind of text, and see how often the changes of each confidence are right."""
    (lang, *bibles), run, table = TRANSFERS[name], bench.work / f"for-{name}", bench.work / "changes.tsv"
    paths = (bench.data / "bibles" / f"{bible}.tsv" for bible in bibles)
    call_ncm("mine", *paths, "--base", bibles[-1], "--lang", lang, "-o", run)
    (old, right), key = _sentences(bench, name), _without_elision if lang == "en" else str.lower
    _normalized(bench, run, old, "--min-confidence", str(CONFIDENCES[0]), "--changes", str(table))
    changes = pd.read_csv(table, sep="\t", keep_default_na=False).query("reason != 'letter shapes'")
    found = zip(changes["new"], changes["line"], strict=True)
    changes["right"] = [_bag(new, key) <= _bag(right[line - 1], key) for new, line in found]
    bands = changes.groupby(pd.cut(changes["confidence"], CONFIDENCES), observed=True)
    return {"text": name, **_line_scores(bench, run, name, key)}, [
        {"text": name, "confidence": f"{band.left} to {band.right}", "changes": len(own)}
        | {"stated": 100 * own["confidence"].mean(), "right": 100 * own["right"].mean()}
        for band, own in bands
    ]


def _sentences(bench: Bench, name: str) -> list[tuple[str, ...]]:
    lines = (bench.data / "sentences" / f"{name}.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return [*zip(*(line.split("\t") for line in lines), strict=True)]


def _without_elision(text: str) -> str:
    """The editors of the plays add apostrophes and change capitals."""
    return re.sub("['’-]", "", text.lower())


def _bag(text: str, key: Callable[[str], str]) -> Counter[str]:
    return Counter(re.findall(r"[\w&]+", key(text)))


def _line_scores(bench: Bench, run: Path, name: str, key: Callable[[str], str]) -> dict[str, object]:
    """A word is right if its line's gold has it, and a change is wrong if neither that nor the source has."""
    old, right = _sentences(bench, name)
    old, right, new = ([_bag(line, key) for line in side] for side in (old, right, _normalized(bench, run, old)))

    def accuracy(lines: Sequence[Counter[str]]) -> float:
        pairs = [*zip(lines, right, strict=True)]
        return 100 * sum((a & b).total() for a, b in pairs) / sum(max(a.total(), b.total()) for a, b in pairs)

    changed = sum((a - b).total() for a, b in zip(new, old, strict=True))
    wrong = sum((a - (b | c)).total() for a, b, c in zip(new, old, right, strict=True))
    return {"untouched": accuracy(old), "ncm": accuracy(new), "wrong changes, %": 100 * wrong / changed}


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
        print_table([measure_sentences(bench, *corpus, own) for corpus in SENTENCES.items() for own in (False, True)])
        scores, bands = zip(*(measure_transfer(bench, name) for name in TRANSFERS), strict=True)
        print_table(scores)
        print_table([band for own in bands for band in own])
