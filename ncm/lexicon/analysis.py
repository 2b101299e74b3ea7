"""Look up every key of a corpus, once."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Floats
from ncm.lexicon.language import Language
from ncm.text.keys import key_of
from ncm.text.vocabulary import Forms

# Languages with a pack are left out: their dictionaries do better.
_SNOWBALL = {
    "ar": "arabic", "da": "danish", "es": "spanish", "fi": "finnish", "fr": "french", "hu": "hungarian",
    "it": "italian", "nb": "norwegian", "nl": "dutch", "nn": "norwegian", "pt": "portuguese", "ro": "romanian",
    "ru": "russian", "sv": "swedish",
}  # fmt: skip


class Entry(NamedTuple):
    is_known: bool  # as a word of today's language
    skeleton: str
    standard: str  # for an unknown word the commonest known one with its skeleton: sonnes has sons
    lemmas: tuple[str, ...]  # of the standard; never empty


def look_up_keys(forms: Forms, form_counts: Floats, language: Language) -> list[Entry]:
    """An entry for each of `forms.keys`."""
    # A key may have lost its diacritics, which the dictionary needs, so its commonest form with any stands for it.
    unfolded = [key_of(form) for form in forms.written]
    has_more = [form != forms.keys[key] for form, key in zip(unfolded, forms.table.keys.tolist(), strict=True)]
    ranked = np.lexsort((form_counts, has_more))
    best = np.zeros(len(forms.keys), np.int64)
    best[forms.table.keys[ranked]] = ranked
    cited = [language.citation_form(unfolded[form]) for form in best.tolist()]
    known, skeletons = [language.is_known(key) for key in cited], [language.skeleton(key) for key in cited]
    explained = [is_known or bool(language.updated(key)) for key, is_known in zip(cited, known, strict=True)]
    ascending = np.argsort(np.bincount(forms.table.keys, form_counts), kind="stable").tolist()
    by_skeleton = {skeletons[at]: cited[at] for at in ascending if explained[at]}
    standards = [key if explained[at] else by_skeleton.get(skeletons[at], key) for at, key in enumerate(cited)]
    return [
        Entry(is_known, skeleton, standard, lemmas_of(standard, language))
        for is_known, skeleton, standard in zip(known, skeletons, standards, strict=True)
    ]


def lemmas_of(key: str, language: Language) -> tuple[str, ...]:
    """By the dictionary, also under an older ending; failing that a stem, or the word itself."""
    if key in language.grammar:  # is, was and been behave differently, and each is common enough to learn alone
        return (key,)
    key = key.removesuffix("'s") or key
    if key in language.pack.archaic_forms or not (lemmas := language.lemmas(key)):
        lemmas = next((language.lemmas(form) for form, _ in language.updated(key)), ())
    return lemmas or (_stemmer(language.code)(key) if language.code in _SNOWBALL else key,)


@cache
def _stemmer(code: str) -> Callable[[str], str]:
    from nltk.stem import SnowballStemmer  # takes a second to import

    stem: Callable[[str], str] = SnowballStemmer(_SNOWBALL[code]).stem
    return stem
