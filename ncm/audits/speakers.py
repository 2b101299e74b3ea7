"""Find the speech prefixes of a play or a dialogue that was read as plain text."""

from collections import Counter

import numpy as np

from ncm.audits.mined import OTHER_SIDE, MinedCorpus
from ncm.audits.texts import Texts
from ncm.audits.thresholds import AUDIT
from ncm.core.arrays import Flags, Ints

_Label = tuple[int, ...]  # the forms of a speaker's name


def speech_prefixes(mined: MinedCorpus) -> Flags:
    """Tell the tokens that name a speaker: a few capitalised words, closed by a full stop or a colon.

    A version is a play if many of its paragraphs open so. Its names are then looked for inside passages too.
    """
    texts, written = mined.texts, mined.texts.forms.written
    is_capital = np.array([form[:1].isupper() or form[:1].isdigit() or form == "/" for form in written])
    is_sign = np.array([form in (".", ":") for form in written])
    plays = []
    for own, paragraphs in _texts_by_version(mined):
        starts = texts.tokens.offsets[paragraphs]
        ends = _label_ends(texts.tokens.forms, starts, is_capital, is_sign)
        if np.count_nonzero(ends) >= max(AUDIT.speech_share * len(paragraphs), AUDIT.min_speeches):
            plays.append((own, _speakers(texts, starts[ends > 0], ends[ends > 0])))
    names = {written[label[-1]] for _, labels in plays for label in labels}
    shortened = {name[:length] for name in names for length in range(1, len(name))}
    found = np.zeros(len(texts.keys), bool)
    for own, labels in plays:
        _mark(found, texts, np.flatnonzero(np.isin(texts.owners, own)), labels, is_sign, shortened)
    return found


def _texts_by_version(mined: MinedCorpus) -> list[tuple[Ints, Ints]]:
    """List each version's texts, and those of them that open a paragraph, from the first comparison that has it."""
    bounds = np.searchsorted(mined.column("comparison"), np.arange(len(mined.comparisons) + 1))
    sides: dict[str, list[tuple[str, slice]]] = {}
    for side in OTHER_SIDE:
        for version, start, end in zip(mined.comparisons[f"{side}_version"], bounds, bounds[1:], strict=False):
            sides.setdefault(version, []).append((side, slice(start, end)))
    texts = {side: mined.column(side) for side in OTHER_SIDE}
    opens = {side: ~mined.column(f"{side}_continues") & (mined.column(f"{side}_words") > 0) for side in OTHER_SIDE}
    return [
        (np.concatenate([texts[own][rows] for own, rows in parts]), texts[side][first][opens[side][first]])
        for parts in sides.values()
        for side, first in parts[:1]
    ]


def _label_ends(forms: Ints, starts: Ints, is_capital: Flags, is_sign: Flags) -> Ints:
    """Find the sign that closes a label at each start, or give 0."""
    ends, is_open = np.zeros(len(starts), np.int64), np.ones(len(starts), bool)
    for length in range(1, AUDIT.longest_speaker + 1):
        is_open &= is_capital[forms.take(starts + length - 1, mode="clip")]
        closes = is_open & is_sign[forms.take(starts + length, mode="clip")]
        ends[closes] = starts[closes] + length
    return ends


def _speakers(texts: Texts, starts: Ints, ends: Ints) -> set[_Label]:
    """Keep the labels that a speech mostly follows, as none does "Exeunt.", if most of them come again and again."""
    labels = [tuple(texts.tokens.forms[start:end].tolist()) for start, end in zip(starts, ends, strict=True)]
    is_last = (ends + 2 == texts.spans_of(texts.owners[ends]).ends).tolist()
    uses, alone = Counter(labels), Counter(label for label, last in zip(labels, is_last, strict=True) if last)
    repeats = 2 * len(uses) <= len(labels)
    return {label for label, count in uses.items() if repeats and 2 * alone[label] < count}


def _mark(found: Flags, texts: Texts, tokens: Ints, labels: set[_Label], is_sign: Flags, shortened: set[str]) -> None:
    """Mark the labels among some tokens: where they open a passage, or a sentence that a speech follows.

    A name that is `shortened`, and hardly used otherwise, may stand anywhere, since old prints close few speeches.
    """
    forms, written = texts.tokens.forms, texts.forms.written
    is_closed = is_sign[forms.take(tokens + 1, mode="clip")]
    shares = np.bincount(forms[tokens], is_closed, len(written)) / np.bincount(forms[tokens], None, len(written)).clip(
        1
    )
    for last in tokens[is_closed & np.isin(forms[tokens], [label[-1] for label in labels])].tolist():
        for start in range(max(last + 1 - AUDIT.longest_speaker, 0), last + 1):
            if tuple(forms[start : last + 1].tolist()) in labels:
                before = written[forms[start - 1]]
                is_spoken = bool(written[forms[last + 2]])
                opens = not (texts.is_word[start - 1] or before in (",", ";", ":") or found[start - 2])
                is_short = written[forms[last]] in shortened and shares[forms[last]] >= AUDIT.only_prefix
                if not before or (is_spoken and opens) or (is_short and before != ","):
                    found[start : last + 1] = True
                break
