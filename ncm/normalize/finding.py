"""Find the changes to a text of tokens: which readings are sure enough, which words are joined, and their case."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from ncm.core.arrays import Flags, Ints, offsets_of
from ncm.core.hashing import text_hashes
from ncm.normalize.candidates import Form
from ncm.normalize.choosing import Chooser, Reason, Spans
from ncm.normalize.model import Model
from ncm.normalize.phrases import find_phrases
from ncm.normalize.thresholds import NORMALIZE


class Text(NamedTuple):
    """Passages of tokens, each with an empty one at its end."""

    written: Sequence[str]
    tokens: Ints  # numbers of these
    offsets: Ints
    joinable: Flags  # it may make one word with the token before
    is_free: Flags  # it may change


class Found(NamedTuple):
    """A change to the tokens from `start` to `end`."""

    start: int
    end: int
    key: str
    is_capital: bool
    reason: Reason
    confidence: float


def find_changes(text: Text, model: Model, chooser: Chooser, protected: Set[str], least: float) -> Iterator[Found]:
    """Find the changes with at `least` this confidence, in their order. Of two that overlap, the longer counts."""
    tokenizer, signs = model.writing.tokenizer, model.writing.signs
    keys = [*map(tokenizer.key, text.written)]
    plain = [
        Form(_plain(key, model), tokenizer.plain(own)[:1].isupper())
        for key, own in zip(keys, text.written, strict=True)
    ]
    is_free = text.is_free & np.array([signs.plain(key) not in protected for key in keys], bool)[text.tokens]
    forms, spans = _spans(text._replace(is_free=is_free), plain, model)
    is_reshaped = np.array([form.key != key for form, key in zip(plain, keys, strict=True)], bool)[text.tokens]
    choices = chooser.choose(forms, spans, text.offsets, is_reshaped)

    is_changed = text_hashes(choices.texts)[choices.rows] != text_hashes([form.key for form in forms])[spans.forms]
    bar = max(least, NORMALIZE.likely)  # for joining words and for case, where the likeliest reading is one of two
    is_changed &= choices.probabilities >= np.where(spans.ends - spans.starts > 1, bar, least)
    is_changed &= np.array([form.key not in protected for form in forms], bool)[spans.forms]
    is_recased = np.array([_other_case(form.key, form, model) > bar for form in plain], bool)[text.tokens]
    is_touched = is_changed | np.pad(is_reshaped | is_recased, (0, len(is_changed) - len(text.tokens)))
    reasons = np.where(
        is_changed, choices.reasons, np.where(is_reshaped[spans.starts], Reason.LETTER_SHAPES, Reason.DICTIONARY)
    )
    confidences = np.where(is_changed, choices.probabilities.round(3), 1)

    rows = np.flatnonzero(is_touched & is_free[spans.starts])
    rows, following, names = rows[np.lexsort((-spans.ends[rows], spans.starts[rows]))], 0, [*Reason]
    columns = [
        column[rows].tolist() for column in (*spans, np.where(is_changed, choices.rows, -1), reasons, confidences)
    ]
    for start, end, form, reading, reason, confidence in zip(*columns, strict=True):
        if start >= following:
            key, following = choices.texts[reading] if reading >= 0 else forms[form].key, end
            if is_other_case := (other := _other_case(key, forms[form], model)) > bar:
                confidence = round(confidence * other, 3)
            yield Found(start, end, key, forms[form].is_capital != is_other_case, names[reason], confidence)


def _spans(text: Text, plain: Sequence[Form], model: Model) -> tuple[list[Form], Spans]:
    """List the tokens, and then the phrases that may be read as one word, each with the number of its form."""
    starts, ends, phrases = find_phrases(model.phrases, text_hashes([form.key for form in plain])[text.tokens])
    apart, fixed = (offsets_of((~flags).astype(np.int64)) for flags in (text.joinable, text.is_free))
    may_join = (apart[ends] == apart[starts + 1]) & (fixed[ends] == fixed[starts])
    starts, ends, places = starts[may_join], ends[may_join], np.arange(len(text.tokens))
    found = zip(phrases[may_join].tolist(), text.tokens[starts].tolist(), strict=True)
    joined = [Form(model.phrases.keys[phrase], plain[first].is_capital) for phrase, first in found]
    numbers: dict[Form, int] = {}
    own = np.array([numbers.setdefault(form, len(numbers)) for form in (*plain, *joined)], np.int64)
    forms = np.append(own[text.tokens], own[len(plain) :])
    return [*numbers], Spans(np.append(places, starts), np.append(places + 1, ends), forms)


def _plain(key: str, model: Model) -> str:
    """Write a key in plain letters. An abbreviation is written out, unless trusted pairs say what it is."""
    signs, reader = model.writing.signs, model.reader
    plain = signs.plain(key)
    return plain if reader.trusted and plain in reader.seen else signs.expansion(key) or plain


def _other_case(reading: str, form: Form, model: Model) -> float:
    """Give the probability that the first letter of a reading has another case than that of its form."""
    if not (model.capitals and form.key[:1].isalpha()):
        return 0.0
    capital = model.capitals.get(Form(reading, form.is_capital), model.capitals[Form("", form.is_capital)])
    return 1 - capital if form.is_capital else capital
