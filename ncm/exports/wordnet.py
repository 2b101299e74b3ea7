"""Write the synonym sets as a wordnet, in the Global WordNet Association's format WN-LMF 1.1."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ncm.core.strings import rows_in
from ncm.errors import NcmError
from ncm.exports.collations import attribute
from ncm.run import Run
from ncm.variants.listing import named, tuples_of

# The wn package takes these two lines only as they stand here.
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
"""
_PARTS_OF_SPEECH, _UNKNOWN = "nvar", "u"
_ID_DIGITS = 8


def write_wordnet(path: Path, run: Run, sets: pd.DataFrame) -> None:
    """Write a synset for each of some `sets` of a run, and an entry for each lemma with its forms in the texts."""
    if sets.empty:
        raise NcmError("there is no synonym set to write, and a wordnet needs one; accept some synonyms in a review")
    store, cited = run.store, run.citation()
    # The id differs with the sets, so that several wordnets can be loaded side by side.
    name = "ncm-" + hashlib.sha256("\n".join([cited, *sets["members"]]).encode()).hexdigest()[:_ID_DIGITS]
    senses, synsets, sense_counts = defaultdict(list), [], store.language().thesaurus.sense_counts
    for number, (written, usage) in enumerate(tuples_of(sets, "members", "usage"), 1):
        members, synset = written.split(", "), f"{name}-{number}"
        part, ids = _part_of_speech(members, sense_counts), [f"{synset}-{at}" for at in range(1, len(members) + 1)]
        for member, sense in zip(members, ids, strict=True):
            senses[member, part].append(_element("Sense", id=sense, synset=synset))
        synsets.append(_element("Synset", id=synset, ili="", partOfSpeech=part, members=" ".join(ids), note=usage))
    forms: dict[str, list[str]] = defaultdict(list)
    for form, lemma in store.lemmas[rows_in(store.lemmas.index, store.words["word"]) >= 0].items():
        forms[lemma] += [_element("Form", writtenForm=str(form))] * (form != lemma)
    entries = [
        _element(
            "LexicalEntry",
            [_element("Lemma", writtenForm=lemma, partOfSpeech=part), *forms[lemma], *own],
            id=f"{name}-w{number}",
        )
        for number, ((lemma, part), own) in enumerate(sorted(senses.items()), 1)
    ]
    about = {"label": f"Synonyms in {named(run.versions())}", "language": run.manifest["language"]["code"]}
    lexicon = _element(
        "Lexicon", entries + synsets, id=name, **about, email="", license="", version="1", citation=cited
    )
    path.write_text(f"{_HEAD}{lexicon}</LexicalResource>\n", encoding="utf-8", newline="")


def _part_of_speech(lemmas: Sequence[str], sense_counts: Callable[[str], list[int]]) -> str:
    """Take the one that all lemmas in the thesaurus may be, unless there are several such."""
    counts = np.array([own for own in map(sense_counts, lemmas) if any(own)]).reshape(-1, len(_PARTS_OF_SPEECH))
    shared = np.flatnonzero(counts.all(axis=0))
    return _PARTS_OF_SPEECH[shared[0]] if len(shared) == 1 else _UNKNOWN


def _element(tag: str, children: Sequence[str] = (), **attributes: str) -> str:
    opening = " ".join([tag, *(f"{name}={attribute(value)}" for name, value in attributes.items())])
    return f"<{opening}>\n{''.join(children)}</{tag}>\n" if children else f"<{opening}/>\n"
