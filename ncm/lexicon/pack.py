"""Read language packs: the TOML files in which a philologist states facts about a language."""

import gzip
import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import regex

from ncm.errors import file_error
from ncm.readers.files import check_readable
from ncm.resources import language_tables, shipped_folder
from ncm.text.bible_books import BOOKS, BookNames, book_names
from ncm.text.keys import key_of, letters_of, without_diacritics
from ncm.text.tokenizer import WordRules

UNDETERMINED = "und"

WordMap = Mapping[str, tuple[str, ...]]

# The layout of a pack. A table with the key `str` takes any name.
_REWRITE = {"name": str, "old": str, "new": [str], "unless_known": bool}
_LAYOUT: dict[Any, Any] = {
    "name": str,
    "files": dict.fromkeys(("lexicon", "words", "forms", "spellings", "varieties", "senses", "synsets"), str),
    "words": {"elided": str, "elisions": [str], "same": {str: [str]}, "capitals": {str: str}},
    "grammar": {str: str},
    "inflection": {
        "endings": [str],
        "beginnings": [str],
        "reach": int,
        **dict.fromkeys(("marks", "clitics", "nominal", "derivational"), str),
    },
    "letters": dict.fromkeys(("vowels", "glides", "points", "silent", "suspended"), str),
    "spelling": {"skeleton": [[str]], "lookup": [[str]], "positional": [[str]], "words": {str: str}},
    "abbreviations": {str: str},
    "contractions": {str: str},
    "shapes": {str: str},
    "signs": {str: str},
    "archaic": {"endings": [_REWRITE], "regular": [_REWRITE], "forms": {str: str}, "words": {str: str}},
    "regional": {"patterns": [_REWRITE], "words": {str: str}},
    "numbers": {str: int},
    "lemmas": {str: str},
    "synonyms": {str: str},
    "books": dict.fromkeys(BOOKS, str),
}


class PackSource(NamedTuple):
    """A pack as it was written, in a form that a run can keep."""

    name: str
    parts: tuple[tuple[str, bytes], ...]  # its text as "pack", and the contents of the files that it names, by kind

    @property
    def is_word_list(self) -> bool:
        return all(kind == "word_list" for kind, _ in self.parts)


@dataclass(frozen=True, slots=True)
class Rewrite:
    """A pattern, and each thing that may replace it."""

    name: str
    old: re.Pattern[str]
    new: tuple[str, ...]
    unless_known: bool = False

    def results(self, word: str) -> list[str]:
        return [self.old.sub(new, word) for new in self.new] if self.old.search(word) else []


@dataclass(frozen=True, slots=True)
class Pack:
    name: str
    files: Mapping[str, list[bytes]]  # by kind, the contents of each
    words: WordRules
    grammar: Mapping[str, frozenset[str]]
    inflections: tuple[frozenset[str], ...]  # sets of endings that one stem may take; "" is no ending
    beginnings: tuple[frozenset[str], ...]  # the same for what stands before a stem
    inflection_reach: int  # so many letters from the end, any difference but one of spelling is an inflection
    inflection_marks: str  # the diacritics that can tell two forms of a word apart
    clitics: tuple[str, ...]
    nominal_endings: tuple[str, ...]
    derivational_endings: tuple[str, ...]
    vowels: str
    glides: str  # vowels that are consonants where they open a word before a vowel
    points: str  # marks that write vowels, and stay in a skeleton
    silent_letters: str
    suspended_letters: str
    skeleton_rules: tuple[Rewrite, ...]
    positional: tuple[Rewrite, ...]
    lookup: tuple[Rewrite, ...]
    spellings: WordMap
    abbreviations: WordMap
    contractions: WordMap  # words and parts of words with an apostrophe, each with its full forms
    shapes: WordMap  # old shapes of letters, each with its plain letters
    signs: WordMap  # marks and ligatures, each with all that it may stand for
    archaic_endings: tuple[Rewrite, ...]
    replaced_endings: tuple[Rewrite, ...]
    archaic_forms: WordMap
    archaic_words: WordMap
    regional_patterns: tuple[Rewrite, ...]
    regional_words: WordMap
    numbers: Mapping[str, int]
    lemmas: WordMap
    synonyms: WordMap
    books: BookNames

    def host(self, key: str) -> str:
        """Take a clitic off a word: king's gives king."""
        return next((key.removesuffix(clitic) for clitic in self.clitics if key[1:].endswith(clitic)), key)

    def skeleton(self, key: str) -> str:
        """Take from a word the differences that spelling alone makes."""
        if points := self.points:
            letters = "".join(
                sign if sign in points else without_diacritics(sign) for sign in unicodedata.normalize("NFD", key)
            )
        return rewritten(letters if points else letters_of(key), self.skeleton_rules) or key

    def without_files(self) -> "Pack":
        """Give its rules alone, which are small."""
        return replace(self, files={})

    def pairings(self) -> tuple[WordMap, ...]:
        """Give the lists that pair a word with its other forms."""
        return self.abbreviations, self.archaic_forms, self.archaic_words, self.regional_words, self.spellings


def rewritten(word: str, rules: Iterable[Rewrite]) -> str:
    for rule in rules:
        if rule.old.search(word):  # most rules do not apply, and `sub` is slow to find that out
            word = rule.old.sub(rule.new[0], word)
    return word


@lru_cache(maxsize=8)
def load_pack(code: str, own: tuple[PackSource, ...] = ()) -> Pack:
    """Merge what holds for any language with the shipped pack of this one, and then with the user's `own`."""
    folders = (shipped_folder("rules") / name for name in dict.fromkeys([UNDETERMINED, later_stage(code), code]))
    return merge_packs([*(read_pack(path) for folder in folders for path in sorted(folder.glob("*.toml"))), *own])


def later_stage(code: str) -> str:
    """Name the language of which this is an older stage, or else the language itself."""
    return language_tables()["older_stages"].get(code, code)


def read_pack(path: Path) -> PackSource:
    """Read a pack with the files that it names."""
    check_readable(path)
    parts = [("pack", text := path.read_bytes())]
    for kind, name in _parse(str(path), text).get("files", {}).items():
        if not (file := path.parent / name).is_file():
            raise file_error(path, f"it names the file {name}, which does not exist")
        parts.append((kind, gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()))
    merge_packs([source := PackSource(str(path), tuple(parts))])  # to name a faulty rule with its whole path
    return source._replace(name=path.name)


def word_list_pack(name: str, rows: Iterable[Iterable[str]]) -> PackSource:
    """Make a pack in which each word of a row is known, and a synonym of the others in its row."""
    return PackSource(name, (("word_list", "".join("\t".join(row) + "\n" for row in rows).encode()),))


def merge_packs(sources: Sequence[PackSource]) -> Pack:
    """Make one pack that holds the entries of all."""
    parts = [(source.name, kind, contents) for source in sources for kind, contents in source.parts]
    documents = [(name, _parse(name, contents)) for name, kind, contents in parts if kind == "pack"]
    files = {kind: [contents for _, own, contents in parts if own == kind] for kind in (*_LAYOUT["files"], "word_list")}
    rows = [key_of(line).split("\t") for line in lines_of(files["word_list"])]

    def sections(*names: str) -> Iterator[tuple[str, Any]]:
        for path, section in documents:
            for name in names:
                section = section.get(name, {})
            if section:
                yield path, section

    def words(*names: str) -> dict[str, tuple[str, ...]]:
        merged: dict[str, tuple[str, ...]] = {}
        for _, section in sections(*names):
            for word, others in section.items():
                merged[key_of(word)] = (*merged.get(key_of(word), ()), *key_of(others).split())
        return merged

    def rewrites(*names: str) -> tuple[Rewrite, ...]:
        """A later pack's come first, since it is written for words as they stand."""
        return tuple(_rewrite(path, entry) for path, entries in reversed([*sections(*names)]) for entry in entries)

    def listed(*names: str) -> tuple[str, ...]:
        return tuple(item.strip("-") for _, items in sections(*names) for item in items.split())

    def affixes(name: str) -> tuple[frozenset[str], ...]:
        sets = (key_of(members) for _, own in sections("inflection", name) for members in own)
        return tuple(frozenset(affix.strip("-") for affix in members.split()) for members in sets)

    spellings = {
        word: (*others.split(),) for word, _, others in (row.partition("\t") for row in lines_of(files["spellings"]))
    }
    synonyms = words("synonyms")
    for row in (row for row in rows if len(row) > 1):
        synonyms |= {key: (*synonyms.get(key, ()), *row) for key in row}
    return Pack(
        name=next((name for _, name in sections("name")), ""),
        files=files,
        words=_word_rules(sections("words")),
        grammar={group: frozenset(members) for group, members in words("grammar").items()},
        inflections=affixes("endings"),
        beginnings=affixes("beginnings"),
        inflection_reach=max((reach for _, reach in sections("inflection", "reach")), default=0),
        inflection_marks="".join(listed("inflection", "marks")),
        clitics=listed("inflection", "clitics"),
        nominal_endings=listed("inflection", "nominal"),
        derivational_endings=listed("inflection", "derivational"),
        vowels="".join(listed("letters", "vowels")),
        glides="".join(listed("letters", "glides")),
        points="".join(listed("letters", "points")),
        silent_letters="".join(listed("letters", "silent")),
        suspended_letters="".join(listed("letters", "suspended")),
        positional=rewrites("spelling", "positional"),
        skeleton_rules=rewrites("spelling", "skeleton"),
        lookup=rewrites("spelling", "lookup"),
        spellings=spellings | words("spelling", "words"),
        abbreviations=words("abbreviations"),
        contractions=words("contractions"),
        shapes={shape: letters for shape, letters in words("shapes").items() if letters},
        signs=words("signs"),
        archaic_endings=rewrites("archaic", "endings"),
        replaced_endings=rewrites("archaic", "regular"),
        archaic_forms=words("archaic", "forms"),
        archaic_words=words("archaic", "words"),
        regional_patterns=rewrites("regional", "patterns"),
        regional_words=words("regional", "words"),
        numbers={key_of(word): value for _, section in sections("numbers") for word, value in section.items()},
        lemmas=words("lemmas"),
        synonyms=synonyms,
        books=book_names(table for _, table in sections("books")),
    )


def lines_of(files: Iterable[bytes]) -> list[str]:
    return [line for contents in files for line in contents.decode("utf-8-sig", "replace").splitlines()]


def _parse(path: str, text: bytes) -> Any:
    try:
        document = tomllib.loads(text.decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise file_error(path, f"not valid TOML: {error}") from error
    _check_layout(path, document, _LAYOUT, "")
    return document


def _check_layout(path: str, value: object, layout: Any, where: str) -> None:
    expected = layout if isinstance(layout, type) else type(layout)
    if not isinstance(value, expected):
        names = {dict: "a table", list: "a list", str: "text in quotes", int: "a whole number", bool: "true or false"}
        raise file_error(path, f"{where} must be {names[expected]}")
    if isinstance(value, list):
        for item in value:
            _check_layout(path, item, layout[0], f"each entry of {where}")
    elif isinstance(value, dict):
        for name, item in value.items():
            if name not in layout and str not in layout:
                raise file_error(path, f"unknown entry {name!r}; {where or 'a pack'} takes {', '.join(layout)}")
            _check_layout(path, item, layout.get(name, layout.get(str)), f"{where}.{name}".lstrip("."))


def _rewrite(path: str, entry: Any) -> Rewrite:
    if isinstance(entry, list) and len(entry) == 2:
        entry = {"old": entry[0], "new": entry[1:]}
    if "old" not in entry or "new" not in entry:
        raise file_error(path, f"the rule {entry} needs a pattern and its replacement")
    try:
        pattern = re.compile(entry["old"])
        for new in entry["new"]:
            pattern.sub(new, "")
    except (re.error, IndexError) as error:
        raise file_error(path, f"the rule {entry['old']!r} is not valid: {error}") from error
    return Rewrite(entry.get("name", entry["old"]), pattern, tuple(entry["new"]), entry.get("unless_known", False))


def _word_rules(sections: Iterable[tuple[str, Any]]) -> WordRules:
    """Merge the sections `words`. A rewrite replaces an earlier one of its name, and an empty one removes it."""
    elisions, rewrites, capitals = list[str](), dict[str, list[str]](), dict[str, str]()
    for path, section in sections:
        elided = "|".join(regex.escape(word.rstrip("'")) for word in key_of(section.get("elided", "")).split())
        own, same = (
            [*section.get("elisions", ()), *[rf"(?<=(?<![\w\p{{M}}-])(?:{elided}))'"] * bool(elided)],
            section.get("same", {}),
        )
        for rule in (*([pattern, ""] for pattern in own), *filter(None, same.values())):
            try:
                pattern, new = rule
                regex.compile(pattern, regex.V1).sub(new, "")
            except (regex.error, ValueError) as error:
                raise file_error(path, f"the rule {rule[0]!r} is not valid: {error}") from error
        elisions, rewrites, capitals = elisions + own, rewrites | same, capitals | section.get("capitals", {})
    return WordRules(
        (*elisions,), tuple((rule[0], rule[1]) for rule in rewrites.values() if rule), (*capitals.items(),)
    )
