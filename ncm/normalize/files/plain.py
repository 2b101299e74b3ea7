"""Normalise plain text, or a column of a table."""

from collections.abc import Iterable, Iterator

from ncm.normalize.files.parts import Part, in_batches
from ncm.normalize.normalizer import Normalizer, apply_changes
from ncm.readers.text_streams import Excerpt


def normalize_excerpts(normalizer: Normalizer, excerpts: Iterable[Excerpt], are_words: bool) -> Iterator[Part]:
    offset, find = 0, normalizer.word_changes if are_words else normalizer.changes
    for batch in in_batches(excerpts, lambda excerpt: len(excerpt.before) + len(excerpt.text) + len(excerpt.after)):
        parts, rows = list[str](), []
        for excerpt, changes in zip(batch, find([excerpt.text for excerpt in batch]), strict=True):
            offset += len(excerpt.before)
            parts += excerpt.before, apply_changes(excerpt.text, changes), excerpt.after
            rows += [(excerpt.line + excerpt.text.count("\n", 0, own.start), own.moved(offset)) for own in changes]
            offset += len(excerpt.text) + len(excerpt.after)
        yield Part("".join(parts).encode(), rows)
