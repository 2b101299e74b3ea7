"""What conditions see, worked out plainly, and how they are sent."""

import unicodedata
from typing import NamedTuple

from ncm.conditions.features import FEATURES
from ncm.text.characters import QUOTATION_MARKS
from ncm.text.keys import without_diacritics
from tests.bits.arithmetic import count, one_of

SIGNS = "the end of the passage", "the end of a sentence", "a quotation mark", "punctuation inside a sentence"
CASES = {"lower": str, "capital": lambda base: base[:1].upper() + base[1:], "upper": str.upper}
WEIGHTS = {feature.name: feature.weight for feature in FEATURES}
SYLLABLES = "the first syllable", "a later syllable"
EDGE = "\t"
WINDOWS = {  # letters before and after, and whether only their sounds count
    "sound before": (1, 0, True),
    "sound after": (0, 1, True),
    "sounds around": (1, 1, True),
    "letter before": (1, 0, False),
    "letter after": (0, 1, False),
    "letters around": (1, 1, False),
    "letters before": (2, 0, False),
    "letters after": (0, 3, False),
}


class Knowledge(NamedTuple):
    """What both ends know of the language."""

    classes: dict  # of any base
    class_names: list  # the last, from "a capitalized word" on, are those of content words
    vowels: str
    glides: str

    def is_word(self, base):
        return self.classes[base] not in SIGNS

    def class_of(self, form):
        base, case = split_case(form)
        is_content = self.class_names.index(self.classes[base]) > self.class_names.index("a capitalized word")
        return "a capitalized word" if is_content and case != "lower" else self.classes[base]

    def sound(self, letter):
        bare = without_diacritics(letter.lower())[:1]
        scripts = {unicodedata.name(vowel).split()[0] for vowel in self.vowels}
        if not bare.isalpha() or unicodedata.name(bare).split()[0] not in scripts:
            return None
        return "vowel" if bare in self.vowels else "consonant"


class Condition(NamedTuple):
    context: object = None
    feature: str = ""
    values: tuple = ()


def split_case(form):
    base = form.lower()
    return next(((base, case) for case, write in CASES.items() if write(base) == form), (form, "lower"))


def first_holding(conditions, context, values):
    """Give the first condition of a context that holds, and whether the context has none at all."""
    own = [condition for condition in conditions if condition.context == context]
    return next((condition for condition in own if values[condition.feature] in condition.values), None), not own


def step_values(known, before, first, after, section, history):
    """`history` has the step before, the last base written, and the last quotation mark."""
    left, own, right = (split_case(form)[0] for form in (before, first, after))
    is_glide = right[:1] in [*known.glides] and known.sound(right[1:2]) == "vowel"
    return {
        "opens a clause": "word" if known.is_word(left) else "sign",
        "closes a clause": "word" if known.is_word(right) else "sign",
        "word before": left,
        "word after": right,
        "class before": known.class_of(before),
        "class after": known.class_of(after),
        "next sound": "consonant" if is_glide else known.sound(right[:1]),
        "next letter": known.is_word(right) and right[0],
        "ending before": known.is_word(left) and left[-1],
        "ending after": known.is_word(right) and right[-1],
        "case after": right != right.upper() and split_case(after)[1],
        "case": own != own.upper() and split_case(first)[1],
        "step before": history[0],
        "written": known.classes[history[1]],
        "quotation": history[2],
        "section": section,
    }


def send_step_conditions(coder, known, bases, sections, conditions):
    words = [base for base in bases if known.is_word(base)]
    contexts = [(asks, base) for asks in ("token", "insertion after a sign") for base in bases]
    contexts += [("insertion after a word", ""), ("further insertion", "")]
    options = {
        **dict.fromkeys(("opens a clause", "closes a clause"), ("sign", "word")),
        **dict.fromkeys(("word before", "word after"), bases),
        **dict.fromkeys(("class before", "class after", "written"), known.class_names),
        **dict.fromkeys(("ending before", "ending after"), tuple(word[-1] for word in words)),
        "next sound": ("vowel", "consonant"),
        "next letter": [word[0] for word in words],
        **dict.fromkeys(("case", "case after"), CASES),
        "step before": ("copy", "substitute", "insert", "delete", "move"),
        "quotation": ["", *QUOTATION_MARKS, "closed"],
        "section": sections,
    }

    def send(condition):
        context, feature = one_of(coder, contexts, condition.context), coder.choose(WEIGHTS, condition.feature)
        values = (one_of(coder, options[feature], next(iter(condition.values), None)),)
        if feature == "section":
            width = one_of(coder, range(1, min(len(sections) // 2, 40) + 1), len(condition.values))
            values = tuple(sections[sections.index(values[0]) :][:width])
        return Condition(context, feature, values)

    return _send_all(coder, conditions, send)


def letter_values(known, word, at):
    padded = EDGE * 2 + word + EDGE * 4
    sounds = "".join(own if own == EDGE else (known.sound(own) or "?")[0].upper() for own in padded)
    values = {"class": known.classes[word], "syllable": SYLLABLES["VC" in sounds[: at + 3]]}
    for name, (before, after, by_sound) in WINDOWS.items():
        row = sounds if by_sound else padded
        values[name] = row[at + 2 - before : at + 2] + row[at + 3 : at + 3 + after]
    return values


def send_letter_conditions(coder, known, bases, conditions):
    alphabet = [EDGE, *"".join(bases)]

    def send(condition):
        letter = one_of(coder, alphabet, condition.context)
        feature, value = one_of(coder, [*WINDOWS, "class", "syllable"], condition.feature), "".join(condition.values)
        if feature not in WINDOWS:
            options = known.class_names if feature == "class" else SYLLABLES
            return Condition(letter, feature, (one_of(coder, options, value),))
        before, after, by_sound = WINDOWS[feature]
        seen = (one_of(coder, f"VC?{EDGE}" if by_sound else alphabet, own) for own in value.ljust(before + after))
        return Condition(letter, feature, ("".join(seen),))

    return _send_all(coder, conditions, send)


def _send_all(coder, conditions, send):
    listed = iter(conditions)
    return [send(next(listed, Condition())) for _ in range(count(coder, len(conditions)))]
