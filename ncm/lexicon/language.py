"""A language: what its pack and its dictionary say about a single word."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain, permutations

import regex

from ncm.errors import NcmError
from ncm.lexicon.pack import UNDETERMINED, Pack, PackSource, Rewrite, later_stage, lines_of, load_pack, rewritten
from ncm.lexicon.thesaurus import Thesaurus, parse_thesaurus
from ncm.lexicon.thresholds import LEXICON
from ncm.resources import language_tables
from ncm.text.keys import key_of, letters_of

_STEM = "012"  # stands for any stem, and no rule of a pack changes it


@dataclass(frozen=True, slots=True)
class Language:
    code: str
    pack: Pack
    dictionary: Mapping[str, str]  # form to lemma
    standard_words: frozenset[str]  # today's words, where the pack lists them; otherwise the dictionary's count
    own_words: frozenset[str]  # further known words
    forms: Mapping[str, str]  # further forms, each to its lemma
    varieties: Mapping[str, str]  # word to the only variety that spells it so
    thesaurus: Thesaurus
    grammar: Mapping[str, str]  # grammatical word to its group
    endings: frozenset[tuple[str, str]]  # each two that the pack gives one stem, also as they stand in a skeleton
    beginnings: frozenset[tuple[str, str]]  # the same, written backwards
    paired: frozenset[str]  # the words that head a row of the pack's lists, and the bare letters of abbreviations
    own_packs: tuple[PackSource, ...]
    _found: dict[str, list[str]] = field(default_factory=dict, init=False)  # the dictionary is slow

    def is_known(self, key: str) -> bool:
        """Is this a word of today's language?"""
        if key in self.own_words or key in self.grammar:
            return True
        if not self.standard_words:
            return bool(self._entries(key))
        return self.standard_words.issuperset(self.pack.host(key).split("-"))

    def lemmas(self, key: str) -> tuple[str, ...]:
        """List each lemma that the pack or the dictionary has for a form, the likeliest first."""
        listed = [self.forms[key]] if key in self.forms else []
        own = [key] if key in self.thesaurus.sense_rows else []
        return tuple(dict.fromkeys([*self.pack.lemmas.get(key, ()), *self._entries(key), *listed, *own]))

    def updated(self, key: str) -> list[tuple[str, str]]:
        """List today's forms for an older inflection, each with a name for what is old: loveth gives loves."""
        if key in self.pack.archaic_forms:
            return [(form, f"form {key}") for form in self.pack.archaic_forms[key]]
        return [
            (form, f"ending {ending.name}")
            for ending in self.pack.archaic_endings
            for form in ending.results(key)
            if self.is_known(form) and not (ending.unless_known and self.is_known(key))
        ]

    def citation_form(self, key: str) -> str:
        """Write a key as the pack and the dictionary would: καὶ is καί."""
        return with_marks_rewritten(key, self.pack.lookup)

    def _entries(self, key: str) -> list[str]:
        if key not in self._found:
            forms = dict.fromkeys(form for base in (key, self.citation_form(key)) for form in (base, base.capitalize()))
            self._found[key] = [
                lemma.lower().replace("_", "") for form in forms if (lemma := self.dictionary.get(form))
            ]
        return self._found[key]


@lru_cache(maxsize=8)
def load_language(code: str, own: tuple[PackSource, ...] = ()) -> Language:
    """Load a language with the user's `own` packs. Any ISO 639 code will do: without resources, no word is known."""
    from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY  # slow to import, and not needed to look up a variant

    if not regex.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", code):
        raise NcmError(f"{code!r} is not a language code; give an ISO 639 code such as en, de, la or grc")
    code = regex.split("[-_]", code.lower())[0]
    code = language_tables()["aliases"].get(code, code)
    pack = load_pack(code, own)
    try:
        dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary(later_stage(code))
    except ValueError:
        dictionary = {}
    lines = lines_of([*pack.files["words"], *pack.files["word_list"]])
    return Language(
        code,
        pack,
        dictionary,
        frozenset(lines_of(pack.files["lexicon"])),
        frozenset(key_of(word.strip()) for line in lines for word in line.split("\t")),
        dict(line.partition("\t")[::2] for line in lines_of(pack.files["forms"])),
        dict(line.partition("\t")[::2] for line in lines_of(pack.files["varieties"])),
        parse_thesaurus(lines_of(pack.files["senses"][-1:]), lines_of(pack.files["synsets"][-1:])),
        {word: group for group, words in reversed([*pack.grammar.items()]) for word in sorted(words)},
        _alternating(
            own for endings in pack.inflections for own in (endings, {_skeletal(end, pack) for end in endings})
        ),
        _alternating({start[::-1] for start in beginnings} for beginnings in pack.beginnings),
        frozenset(chain(*pack.pairings(), map(letters_of, pack.abbreviations))),
        own,
    )


def _alternating(sets: Iterable[Set[str]]) -> frozenset[tuple[str, str]]:
    return frozenset(pair for affixes in sets for pair in permutations(map(letters_of, affixes), 2))


def _skeletal(ending: str, pack: Pack) -> str:
    """Write an ending as it stands in the skeleton of a word."""
    return rewritten(_STEM + ending, pack.skeleton_rules).removeprefix(_STEM)


def detect_language(counts: Mapping[str, float]) -> str:
    """Tell a text's language from the counts of its words, which are bare letters."""
    covered = {code: sum(counts.get(word, 0) for word in words) for code, words in common_words().items()}
    best = max(covered, key=covered.__getitem__)
    return later_stage(best) if covered[best] > LEXICON.min_coverage * sum(counts.values()) else UNDETERMINED


@cache
def common_words() -> dict[str, set[str]]:
    """Give the bare letters of the words that each language is told by."""
    return {code: {*map(letters_of, words.split())} for code, words in language_tables()["common_words"].items()}


def with_marks_rewritten(word: str, rules: Sequence[Rewrite]) -> str:
    """Apply rules that are written for letters with their accents as separate marks."""
    return unicodedata.normalize("NFC", rewritten(unicodedata.normalize("NFD", word), rules)) if rules else word
