"""What the classifier's tests look at: two words, and how the corpus treats them."""

from typing import NamedTuple

from ncm.lexicon.entries import Entry
from ncm.lexicon.language import Language
from ncm.lexicon.pack import WordMap


class WordPair(NamedTuple):
    source: Entry
    target: Entry
    language: Language
    places: int
    share: float  # of the source's uses, those that became the target
    similarity: float  # by the letter changes that the corpus taught
    is_capitalized: bool
    survives: bool  # the target versions use the source form too
    preexists: bool  # the source versions use the target form too
    old_spelling: bool  # the source versions spell much of their text otherwise

    def both_ways(self) -> tuple[tuple[Entry, Entry], tuple[Entry, Entry]]:
        return (self.source, self.target), (self.target, self.source)

    def are_two_words(self) -> bool:
        """Are both forms words in their own right, for the dictionary and for both sides?"""
        return self.survives and self.preexists and self.source.is_known and self.target.is_known

    def is_listed(self, listing: WordMap) -> bool:
        source, target = self.source.standard, self.target.standard
        return target in listing.get(source, ()) or source in listing.get(target, ())
