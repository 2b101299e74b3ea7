"""Senses and their relations, in WordNet's manner. Rows are parsed only when they are asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")


@dataclass(frozen=True, slots=True)
class Thesaurus:
    sense_rows: Mapping[str, str]  # for each part of speech the numbers of a lemma's synsets, commonest first
    synset_rows: Sequence[str]  # the numbers of a synset's hypernyms, and of otherwise related synsets

    def senses(self, lemma: str, most: int | None = None) -> list[int]:
        """The synsets of a lemma; with `most`, only that many for each part of speech."""
        return [int(n) for group in self.sense_rows.get(lemma, "").split("\t") for n in group.split()[:most]]

    def sense_counts(self, lemma: str) -> list[int]:
        """How many senses a lemma has as each part of speech."""
        return [len(group.split()) for group in self.sense_rows.get(lemma, "\t\t\t").split("\t")]

    def hypernyms(self, synset: int) -> list[int]:
        return [int(n) for n in self.synset_rows[synset].partition("\t")[0].split()]

    def neighbours(self, synset: int) -> list[int]:
        """Hypernyms, similar senses and derivations."""
        return [int(n) for n in self.synset_rows[synset].split()]


def parse_thesaurus(sense_lines: Sequence[str], synset_lines: Sequence[str]) -> Thesaurus:
    return Thesaurus(dict(line.partition("\t")[::2] for line in sense_lines), synset_lines)
