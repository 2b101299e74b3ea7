"""A language: what its pack and its dictionary say about a single word."""

import gzip
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import regex
from simplemma.strategies import DefaultDictionaryFactory

from ncm.errors import NcmError
from ncm.lexicon.pack import Pack, Rewrite, read_packs
from ncm.lexicon.thesaurus import Thesaurus, parse_thesaurus
from ncm.resources import language_tables, shipped_folder
from ncm.text.keys import key_of, letters_of

UNDETERMINED = "und"
# Unrelated languages share enough short words to reach about a tenth.
_MIN_COVERAGE = 0.14
_STEM = "012"  # stands for any stem, and no rule of a pack changes it


@dataclass(frozen=True, slots=True)
class Language:
    code: str
    pack: Pack
    dictionary: Mapping[str, str]  # form to lemma
    lexicon: frozenset[str]  # today's words, where the pack lists them; otherwise the dictionary's count
    words: frozenset[str]  # further known words
    forms: Mapping[str, str]  # further forms, each to its lemma
    varieties: Mapping[str, str]  # word to the only variety that spells it so
    thesaurus: Thesaurus
    grammar: Mapping[str, str]  # grammatical word to its group
    skeletal_inflections: tuple[frozenset[str], ...]  # the pack's sets of endings, as they stand in a skeleton

    def is_known(self, key: str) -> bool:
        """Is this a word of today's language?"""
        if key in self.words or key in self.grammar:
            return True
        if not self.lexicon:
            return bool(self._entries(key))
        return self.lexicon.issuperset(key.removesuffix("'s").split("-"))

    def vouches_for(self, key: str) -> bool:
        """Is it surely one? A lemma dictionary also has old and rare forms, so only word lists count."""
        return key in self.words or key in self.grammar or (bool(self.lexicon) and self.is_known(key))

    def lemmas(self, key: str) -> tuple[str, ...]:
        """Each lemma that a form may belong to, the likeliest first."""
        listed = [self.forms[key]] if key in self.forms else []
        own = [key] if key in self.thesaurus.sense_rows else []
        return tuple(dict.fromkeys([*self.pack.lemmas.get(key, ()), *self._entries(key), *listed, *own]))

    def updated(self, key: str) -> list[tuple[str, str]]:
        """Today's forms for an older inflection, each with a name for what is old: loveth gives loves."""
        if key in self.pack.archaic_forms:
            return [(form, f"form {key}") for form in self.pack.archaic_forms[key]]
        return [
            (form, f"ending {ending.name}")
            for ending in self.pack.archaic_endings
            for form in ending.results(key)
            if self.is_known(form) and not (ending.unless_known and self.is_known(key))
        ]

    def skeleton(self, key: str) -> str:
        """What remains of a word without the differences that spelling alone makes."""
        return _rewritten(letters_of(key), self.pack.skeleton) or key

    def citation_form(self, key: str) -> str:
        """The key as the pack and the dictionary would write it: καὶ is καί."""
        if not self.pack.lookup:
            return key
        return unicodedata.normalize("NFC", _rewritten(unicodedata.normalize("NFD", key), self.pack.lookup))

    def _entries(self, key: str) -> list[str]:
        forms = dict.fromkeys(form for base in (key, self.citation_form(key)) for form in (base, base.capitalize()))
        return [lemma.lower() for form in forms if (lemma := self.dictionary.get(form))]


def load_language(code: str, packs: Sequence[Path] = ()) -> Language:
    """Any ISO 639 code will do: a language without resources knows no word."""
    if not regex.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", code):
        raise NcmError(f"{code!r} is not a language code; give an ISO 639 code such as en, de, la or grc")
    code = regex.split("[-_]", code.lower())[0]
    code = language_tables()["aliases"].get(code, code)
    return _build_language(code, packs) if packs else _shipped_language(code)


def with_word_lists(language: Language, rows: Iterable[Sequence[str]]) -> Language:
    """Each word of a row is known, and a synonym of the others in its row."""
    synonyms, words = dict(language.pack.synonyms), set(language.words)
    for row in rows:
        keys = [key_of(word) for word in row]
        words.update(keys)
        synonyms |= {key: (*synonyms.get(key, ()), *keys) for key in keys if len(keys) > 1}
    return replace(language, words=frozenset(words), pack=replace(language.pack, synonyms=synonyms))


def detect_language(counts: Mapping[str, float]) -> str:
    """From the counts of a text's words, as bare letters."""
    covered = {
        code: sum(counts.get(word, 0) for word in {letters_of(word) for word in common.split()})
        for code, common in language_tables()["common_words"].items()
    }
    best = max(covered, key=covered.__getitem__)
    return best if covered[best] > _MIN_COVERAGE * sum(counts.values()) else UNDETERMINED


@cache
def _shipped_language(code: str) -> Language:
    return _build_language(code, ())


def _build_language(code: str, packs: Sequence[Path]) -> Language:
    pack = read_packs([*sorted((shipped_folder("rules") / code).glob("*.toml")), *packs])
    try:
        dictionary = DefaultDictionaryFactory().get_dictionary(code)
    except ValueError:
        dictionary = {}
    return Language(
        code,
        pack,
        dictionary,
        frozenset(_lines(pack.files["lexicon"])),
        frozenset(key_of(line.strip()) for line in _lines(pack.files["words"])),
        dict(line.partition("\t")[::2] for line in _lines(pack.files["forms"])),
        dict(line.partition("\t")[::2] for line in _lines(pack.files["varieties"])),
        parse_thesaurus(_lines(pack.files["senses"][-1:]), _lines(pack.files["synsets"][-1:])),
        {word: group for group, words in reversed([*pack.grammar.items()]) for word in sorted(words)},
        tuple(
            frozenset(_rewritten(_STEM + ending, pack.skeleton).removeprefix(_STEM) for ending in endings)
            for endings in pack.inflections
        ),
    )


def _lines(paths: Iterable[Path]) -> list[str]:
    contents = (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in paths)
    return [line for content in contents for line in content.decode("utf-8-sig", "replace").splitlines()]


def _rewritten(word: str, rules: Iterable[Rewrite]) -> str:
    for rule in rules:
        word = rule.old.sub(rule.new[0], word)
    return word
