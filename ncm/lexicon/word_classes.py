"""The class of each token, in the words that a condition uses for it.

A class depends on the token and the language alone, never on the corpus, so that a decoder can tell it too.
"""

import regex

from ncm.lexicon.analysis import CONTENT, NUMBER, Lexicon, content_group
from ncm.lexicon.entries import Entry
from ncm.lexicon.language import Language
from ncm.lexicon.thesaurus import PARTS_OF_SPEECH

END, OTHER_SIGN = "the end of the passage", "punctuation inside a sentence"
SIGNS = END, "the end of a sentence", "a quotation mark", OTHER_SIGN
NUMERAL, CAPITALIZED = "a number", "a capitalized word"
_SIGN = regex.compile(r"($)|(\p{Sentence_Terminal})|(\p{Quotation_Mark})|(.)", regex.DOTALL)


def class_names(language: Language) -> list[str]:
    """List all classes: those of signs, of grammatical words, and last those of other words."""
    grammatical = map(_one_of, language.pack.grammar)
    return [*dict.fromkeys([*SIGNS, *grammatical, NUMERAL, CAPITALIZED, *content_classes(language)])]


def content_classes(language: Language) -> list[str]:
    """List the class of a word that nothing is known of, and then the parts of speech."""
    if language.thesaurus.sense_rows:
        return ["a word of unknown class", *map(_one_of, PARTS_OF_SPEECH)]
    return ["a content word" if language.grammar else "a word"]


def word_classes(lexicon: Lexicon) -> list[str]:
    """Give each form its class, whatever its case."""
    forms, content = lexicon.forms, content_classes(lexicon.language)
    grammatical = {group: _one_of(group) for group in lexicon.language.pack.grammar}

    def class_of(entry: Entry) -> str:
        if not (entry.is_current or entry.key[:1].isdigit()):  # its standard spelling may come from the corpus
            return content[0]
        if entry.group:
            return grammatical[entry.group]
        return NUMERAL if (group := content_group(entry)) == NUMBER else content[group - CONTENT]

    by_key = [*map(class_of, lexicon.entries)]
    rows = zip(forms.written, forms.table.keys.tolist(), forms.table.is_word.tolist(), strict=True)
    return [by_key[key] if is_word else _sign_class(form) for form, key, is_word in rows]


def _sign_class(sign: str) -> str:
    found = _SIGN.match(sign)
    return SIGNS[found.lastindex - 1] if found and found.lastindex else OTHER_SIGN


def _one_of(group: str) -> str:
    """Name a member of a group: "an auxiliary" for "auxiliaries"."""
    name = regex.sub("ies$", "y", group).removesuffix("s")
    return f"an {name}" if name[:1] in "aeiou" else f"a {name}"
