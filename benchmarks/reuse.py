"""The Old Testament's quotations in the New, and the verses that come from chapters known by their n-grams alone."""

import random
from collections import Counter

import ncm
from benchmarks.harness import Bench, f1, open_bench, print_table, read_table, words_of

NEAR = 2  # verses by which a link may miss, since the list has the Hebrew numbering


def scores(precision: float, recall: float) -> dict[str, float]:
    return {"precision": 100 * precision, "recall": 100 * recall, "F": 100 * f1(precision, recall)}


def quotations(bench: Bench, old: str, new: str, lang: str) -> dict[str, object]:
    """A linked verse of the New Testament is right if one of its links is listed."""
    places = {ref: place for place, ref in enumerate(bench.verses("kjv"))}
    testaments = [
        ncm.Version(
            f"{name} {is_new}",
            tuple(
                ncm.Passage(ref, text)
                for ref, text in bench.verses(name).items()
                if ref in places and (places[ref] >= places["Matt.1.1"]) == is_new
            ),
        )
        for name, is_new in ((old, False), (new, True))
    ]
    links = ncm.link(*testaments, ncm.Linking(all_links=True), ncm.Settings(lang=lang))
    sources, found = links["source_id"].map(places).groupby(links["target_id"]).agg(list), []
    for quoted, quoting in read_table(bench.data / "labels" / "quotations.tsv").to_numpy():
        listed = [places[ref] for ref in quoted.split() if ref in places]
        found.append(
            {ref for ref in quoting.split() if any(abs(a - b) <= NEAR for a in sources.get(ref, ()) for b in listed)}
        )
    return {
        "old": old,
        "new": new,
        **scores(len(set().union(*found)) / len(sources), sum(map(bool, found)) / len(found)),
    }


def counted(bench: Bench, known: str, text: str, lang: str, share: float) -> dict[str, object]:
    """A `share` of the New Testament's chapters is counted in one version, and sought in another."""
    refs = [*bench.verses("kjv")]
    refs = refs[refs.index("Acts.1.1") :]
    chosen = {ref for ref in refs if random.Random(ref.rpartition(".")[0]).random() < share}
    verses = [words_of(verse) for ref, verse in bench.verses(known).items() if ref in chosen]
    counts = Counter(
        " ".join(own[at : at + n]) for own in verses for n in range(1, 6) for at in range(len(own) - n + 1)
    )
    table = bench.write("counts.tsv", ((ngram, str(count)) for ngram, count in counts.items()))
    written = bench.verses(text)
    passages = tuple(ncm.Passage(ref, written[ref]) for ref in refs if ref in written)
    found = {
        *ncm.link(ncm.Version(text, passages), None, ncm.Linking(ngrams=table), ncm.Settings(lang=lang))["target_id"]
    }
    right = len(found & chosen)
    return {
        "counted": known,
        "text": text,
        "share, %": 100 * share,
        **scores(right / len(found), right / len(chosen & written.keys())),
    }


if __name__ == "__main__":
    with open_bench(__doc__) as bench:
        bibles = (
            ("kjv", "kjv", "en"),
            ("web", "web", "en"),
            ("kjv1611", "web", "en"),
            ("luther1912", "luther1912", "de"),
        )
        print_table([quotations(bench, *own) for own in (*bibles, ("vulgate_clementine", "vulgate_clementine", "la"))])
        texts = ("kjv", "web", "en", 0.5), ("kjv", "web", "en", 0.1), ("kjv", "bbe", "en", 0.5)
        print_table([counted(bench, *own) for own in (*texts, ("es_valera1909", "es_valera1865", "es", 0.5))])
