"""Fit the weights of the classifier and of the confidence to labels.tsv, and write rules/weights/variants.toml.

    python scripts/fit_variants.py DATA       with the folder that benchmarks/README.md describes

The labels are model-labelled, in one pass, from one example of each pair at its `place`. Pairs were drawn by their
count, their likeness and the classifier's doubt, and never by their label. | joins two that are defensible.

    spelling, dialect, inflection, synonym    as in docs/classes.md
    derivation                                two lemmas of one root, or one with a prefix, a suffix or a clitic more
    other                                     another word in the same slot
    true                                      the sides stand for each other as wholes; the class was not judged
    noise                                     they are misaligned, or one is a piece of a longer phrase

Each text is classified as it is, with its dictionary alone, and with no resources, where the withheld dictionary labels
further pairs. Short extracts are mined too, so that the weights hold for small corpora. Spanish, Finnish, Slavonic and
Russian have no labels, nor has Darby against the ASV: they are left to test the methods on.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ncm.api.inputs import versions_to_mine
from ncm.core.workers import start_workers
from ncm.lexicon.analysis import Lexicon, build_lexicon
from ncm.lexicon.entries import Entry, entry_of
from ncm.lexicon.language import load_language
from ncm.match.pairing.direction import Directions
from ncm.match.pairing.versions import pair_passages
from ncm.pipeline import Rules, find_rules, learn, read_words
from ncm.settings import Settings
from ncm.text.passages import Passage, Version
from ncm.variants.judging import fit_classes, fit_confidence
from ncm.variants.regression import Prior, Weights

ROOT = Path(__file__).parent.parent
LABELS = pd.read_csv(ROOT / "scripts" / "labels.tsv", sep="\t", dtype="str", na_filter=False)
LANGUAGES = {"fr": "fr", "luther1545": "de", "nl": "nl", "no": "nb", "zh": "zh", "he": "he"}  # by a name's first part
LANGUAGES |= {"grc": "grc", "florilegium": "grc", "vulgate": "la", "sapientia": "la"}
EXTRACTS = (25, 250)  # passages
FREE_LABELS = 150  # from each text
PRIOR = Prior({}, strength=2.0)  # only that weights are small


def read(name: str, data: Path) -> list[Path] | list[Version]:
    if name == "sapientia":  # a row for each witness
        rows = pd.read_csv(data / "traditions" / "sapientia.tsv", sep="\t", quoting=3).to_numpy()
        return [Version(witness, (Passage("1", text),)) for witness, text in rows]
    if name.startswith("sample/"):
        return [ROOT / "data" / f"{name.removeprefix('sample/')}.tsv"]
    return [
        path
        for folder in ("bibles", "editions", "traditions")
        for path in (data / folder).glob(f"{name}.*")
        if path.stem == name
    ]


def mined(versions: str, data: Path) -> Iterator[tuple[str, Rules, Lexicon]]:
    """Mine some versions whole, and then in extracts that have labelled places."""
    code = LANGUAGES.get(versions.split()[0].partition("_")[0], "en")
    settings = Settings(lang=code, ignore_ids=code == "he")
    given = [version for name in versions.split() for version in read(name, data)]
    places = LABELS["place"][LABELS["versions"] == versions].drop_duplicates().sample(frac=1, random_state=0)
    extracts = {f"{size} passages": {*places[size // 10 :].head(size)} for size in EXTRACTS if len(given) == 2}
    with start_workers() as workers:
        compared, tokenizer = Directions((), None).compare(versions_to_mine(given, settings)), settings.tokenizer(())
        pairs = [*pair_passages(compared, settings.ignore_ids, tokenizer, workers)]
        for part, ids in {"whole": None, **extracts}.items():
            own = [pair for pair in pairs if ids is None or (pair.source and pair.source[0].id in ids)]
            if own and (ids is None or 4 * len(own) < len(pairs)):
                with read_words(own, tokenizer, code, (), workers) as (corpus, language):
                    lexicon, model = learn(corpus, language, workers)
                    with find_rules(corpus, model, "full", workers, may_mismatch=True) as rules:
                        yield part, rules, lexicon


def labelled(versions: str, part: str, rules: Rules, lexicon: Lexicon) -> Iterator[pd.DataFrame]:
    """Give the labelled candidates their features, with each choice of resources."""
    nothing, language = load_language("qaa"), lexicon.language
    languages = {"all": language, "dictionary": replace(nothing, dictionary=language.dictionary), "none": nothing}
    labels = LABELS[LABELS["versions"] == versions]
    if not (language.dictionary and language.pack.name):
        del languages["dictionary"]
    for resources, own in languages.items() if len(versions.split()) <= 2 else [("all", language)]:
        own_lexicon = build_lexicon(lexicon.forms, lexicon.form_counts, own)
        found = rules.candidates(own_lexicon, own_lexicon.names(rules.corpus.tokens), Settings())
        table = found.table.join(found.features.words).drop(columns="versions")
        table = table[table["count"] > 0].assign(is_word=table["share"].notna(), part=part, resources=resources)
        table = table.merge(labels, how="left").assign(versions=versions, language=language.code)
        if (resources, part) == ("none", "whole"):
            alike = table[table["label"].isna() & (table["closeness"] >= 0.5)]
            free = alike.sample(min(len(alike), FREE_LABELS), random_state=0)
            table.loc[free.index, "free"] = [
                by_dictionary(*(entry_of(word, language) for word in pair))
                for pair in free[["source", "target"]].to_numpy()
            ]
        yield table[table["label"].notna() | table.get("free", table["label"]).notna()]


def by_dictionary(first: Entry, second: Entry) -> str | None:
    if not (first.is_known and second.is_known and first.lemmas and second.lemmas) or first.skeleton == second.skeleton:
        return None
    return "derivation|synonym|other" if first.family.isdisjoint(second.family) else "inflection"


def labelled_pairs(data: Path) -> pd.DataFrame:
    runs = ((versions, *run) for versions in LABELS["versions"].unique() for run in mined(versions, data))
    return pd.concat((table for run in runs for table in labelled(*run)), ignore_index=True)


def fitted(table: pd.DataFrame) -> Weights:
    words = table[table["is_word"]].infer_objects()
    weights = fit_classes(words, words["label"].fillna(words["free"]), PRIOR)
    # The aligner had all resources, and so the confidence is fitted with them.
    is_plain = table["resources"] == "all"
    return {**weights, **fit_confidence(table[is_plain], words[is_plain[words.index]], PRIOR)}


def write(weights: Weights) -> None:
    tables = (
        f"[{option}]\n" + "".join(f"{name} = {odds:.2f}\n" for name, odds in own.items())
        for option, own in weights.items()
    )
    head = "# Log odds for each piece of evidence, as scripts/fit_variants.py has fitted them.\n"
    (ROOT / "rules" / "weights" / "variants.toml").write_text("\n".join([head, *tables]), encoding="utf-8")


if __name__ == "__main__":
    write(fitted(labelled_pairs(Path(sys.argv[1]))))
