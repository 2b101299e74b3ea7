"""Senses and their relations, in WordNet's manner. Rows are parsed only when they are asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ncm.lexicon.thresholds import LEXICON

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")


@dataclass(frozen=True, slots=True)
class Thesaurus:
    sense_rows: Mapping[str, str]  # for each part of speech the numbers of a lemma's synsets, commonest first
    synset_rows: Sequence[str]  # the numbers of a synset's hypernyms, and of otherwise related synsets
    _depths: dict[int, int] = field(default_factory=dict)

    def senses(self, lemma: str, most: int | None = None) -> list[int]:
        """List the synsets of a lemma; with `most`, only that many for each part of speech."""
        return [int(n) for group in self.sense_rows.get(lemma, "").split("\t") for n in group.split()[:most]]

    def sense_counts(self, lemma: str) -> list[int]:
        """Count the senses of a lemma as each part of speech."""
        return [len(group.split()) for group in self.sense_rows.get(lemma, "\t\t\t").split("\t")]

    def hypernyms(self, synset: int) -> list[int]:
        return [int(n) for n in self.synset_rows[synset].partition("\t")[0].split()]

    def kinds(self, lemma: str) -> list[int]:
        """List what a noun in its commonest senses is a kind of, unless that is as vague as "act" or "thing".

        The hypernym's own hypernyms count too where they still say something: an owl is a bird of prey, and so a bird.
        """
        counts = self.sense_counts(lemma)
        senses = self.senses(lemma)[: min(counts[0], LEXICON.senses_with_kinds)] if counts[0] == max(counts) else []
        near = [kind for synset in senses for kind in self.hypernyms(synset)]
        above = [above for kind in near if self._depth(kind) > LEXICON.specific_depth for above in self.hypernyms(kind)]
        return [kind for kind in near + above if self._depth(kind) >= LEXICON.specific_depth]

    def neighbours(self, synset: int) -> list[int]:
        """List the hypernyms, similar senses and derivations of a synset."""
        return [int(n) for n in self.synset_rows[synset].split()]

    def _depth(self, synset: int) -> int:
        if synset not in self._depths:
            self._depths[synset] = 0  # in case the hypernyms form a circle
            self._depths[synset] = min((1 + self._depth(above) for above in self.hypernyms(synset)), default=0)
        return self._depths[synset]


def parse_thesaurus(sense_lines: Sequence[str], synset_lines: Sequence[str]) -> Thesaurus:
    return Thesaurus(dict(line.partition("\t")[::2] for line in sense_lines), synset_lines)
