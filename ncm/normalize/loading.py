"""Load the normaliser of a run, for a goal."""

from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path

import pandas as pd

from ncm.lexicon.pack import word_list_pack
from ncm.normalize.dictionary import chosen_types
from ncm.normalize.normalizer import Normalizer
from ncm.normalize.training_data import read_training_data
from ncm.options import make_tuples
from ncm.readers.word_lists import names_a_file, read_word_list
from ncm.run import Run


@dataclass(frozen=True, slots=True, kw_only=True)
class Goal:
    """What to normalise towards, and how far.

    `to` is a version of the run, by default the last, and `sources` are those to learn from, by default all others.
    `add` goes beyond spelling, with any of archaic, inflections and synonyms. `protect` has words that stay as they
    are, or files of them, such as names.txt. `lexicons` are files of further words of the target. `encoding` is that
    of all these files, if it cannot be told.
    """

    to: str | None = None
    sources: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    protect: tuple[str | PathLike[str], ...] = ()
    lexicons: tuple[str | PathLike[str], ...] = ()
    encoding: str | None = None

    def __post_init__(self) -> None:
        make_tuples(self)

    def files(self) -> list[Path]:
        """List the files that the goal reads."""
        return [Path(path) for path in (*self.lexicons, *filter(names_a_file, self.protect))]


def load_normalizer(run: Run, goal: Goal | None = None) -> Normalizer:
    """Learn a normaliser from `run`. `goal` says towards what and how far: by default, the last version's spelling."""
    goal = goal or Goal()
    listed = [[word] for path in goal.lexicons for word in _words_in(path, goal)]
    protected = [_words_in(item, goal) if names_a_file(item) else [str(item)] for item in goal.protect]
    language = run.store.language(*[word_list_pack("lexicons", listed)] * bool(listed))
    training = read_training_data(run, goal.to, goal.sources, chosen_types(goal.add), language)
    return Normalizer(training, chain(*protected), run.folder.resolve(), [path.resolve() for path in goal.files()])


def _words_in(path: str | PathLike[str], goal: Goal) -> list[str]:
    return [word for row in read_word_list(Path(path), goal.encoding) for word in row]


def dictionary(run: Run, goal: Goal | None = None) -> pd.DataFrame:
    """List the mappings of `run` that hold without context. `goal` is as in `load_normalizer`.

    The columns are source, target, class, type, count, share, confidence and basis.
    """
    return load_normalizer(run, goal).dictionary
