"""Write a new word in the manner of the old one."""

from rapidfuzz.distance import Levenshtein

from ncm.text.characters import APOSTROPHES


def in_manner_of(old: str, new: str, apostrophe: str) -> str:
    """Give `new`, which is in lower case, the capitals and apostrophe of `old`: LORDE → LORD, Beth-El → Bethel."""
    new = new.replace("'", next((sign for sign in old if sign in APOSTROPHES), apostrophe))
    if not any(map(str.isupper, old)):
        return new
    if old.isupper() and len(old) > 1:
        return new.upper()
    letters = [new[0].title() if old[0].isupper() else new[0], *new[1:]]
    if any(map(str.isupper, old[1:])):
        for block in Levenshtein.opcodes([letter.lower() for letter in old], [*new]):
            places = range(block.src_start, block.src_end), range(block.dest_start, block.dest_end)
            for at, other_at in zip(*places, strict=False):
                is_joined = not old[at - 1].isalpha() and new[other_at - 1].isalpha()
                if old[at].isupper() and not is_joined:
                    letters[other_at] = new[other_at].upper()
    return "".join(letters)
