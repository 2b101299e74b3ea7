"""Write a new word in the manner of the old one."""

from bisect import bisect_left

import regex
from rapidfuzz.distance import Levenshtein

from ncm.text.characters import APOSTROPHES, BREAKING_HYPHENS, CLOSING_BRACKET, OPENING_BRACKET
from ncm.text.editors_marks import editors_marks
from ncm.text.tokenizer import Tokenizer

# Brackets that have lost their letters; and a hyphen or a space of the new word where the old one was broken.
_BREAK = rf"[{BREAKING_HYPHENS}](?=[ \t]*\r?\n)"
_SUPERFLUOUS = regex.compile(f"{OPENING_BRACKET}{CLOSING_BRACKET}|-(?={_BREAK})| {_BREAK}", regex.V1)


def in_manner_of(old: str, new: str, is_capital: bool, apostrophe: str, tokenizer: Tokenizer) -> str:
    """Give `new`, which is a key, what has left the key of `old`, such as capitals and brackets: Ky[n]ge → Ki[n]g.

    Its first letter is a capital if `is_capital`.
    """
    new = new.replace("'", next((sign for sign in old if sign in APOSTROPHES), apostrophe))
    if old.isalpha():
        return _with_capitals(old, new, is_capital, tokenizer)
    marks = {at for span in editors_marks(old) for at in range(*span)}
    marks |= {at for at, sign in enumerate(old) if tokenizer.rewritten(f"a{sign}") == "a"}
    kept = [at for at in range(len(old)) if at not in marks]
    bare = "".join(old[at] for at in kept)
    letters = [*_with_capitals(bare, new, is_capital, tokenizer), ""]
    places = [0] * len(bare) + [len(letters) - 1]  # in the new word, for each place in the old
    for block in Levenshtein.opcodes(bare, "".join(letters)):
        for step in range(block.src_end - block.src_start):
            places[block.src_start + step] = min(block.dest_start + step, block.dest_end)
    for at in sorted(marks, reverse=True):
        place = places[before] if (before := bisect_left(kept, at)) else 0
        letters[place] = old[at] + letters[place]
    return _SUPERFLUOUS.sub("", "".join(letters)) if marks else "".join(letters)


def _with_capitals(old: str, new: str, is_capital: bool, tokenizer: Tokenizer) -> str:
    if old.isupper() and sum(map(str.isupper, old)) > 1 and (is_capital or not old[0].isalpha()):
        return tokenizer.upper(new)
    letters = [tokenizer.upper(new[0]).title() if is_capital else new[0], *new[1:]]
    if any(map(str.isupper, old[1:])) and is_capital == old[0].isupper():  # Beth-El → Bethel
        for block in Levenshtein.opcodes([*map(tokenizer.lower, old)], [*new]):
            places = range(block.src_start, block.src_end), range(block.dest_start, block.dest_end)
            for at, other_at in zip(*places, strict=False):
                is_joined = not old[at - 1].isalpha() and new[other_at - 1].isalpha()
                if old[at].isupper() and not is_joined and (block.tag == "equal" or not old[at - 1].isupper()):
                    letters[other_at] = tokenizer.upper(new[other_at])
    return "".join(letters)
