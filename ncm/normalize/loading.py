"""Load the normaliser of a run, for a goal."""

from dataclasses import dataclass
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path

import pandas as pd

from ncm.core.cache import kept
from ncm.core.display import brief
from ncm.errors import NcmError
from ncm.lexicon.frequencies import Frequencies, GeneralWords, foreign_words, general_words
from ncm.lexicon.language import Language
from ncm.lexicon.pack import later_stage, word_list_pack
from ncm.normalize.dictionary import chosen_types
from ncm.normalize.model import Model, fit_model
from ncm.normalize.normalizer import Normalizer
from ncm.normalize.training_data import read_training_data
from ncm.options import make_tuples
from ncm.readers.word_lists import names_a_file, read_word_list
from ncm.resources import code_version, language_tables
from ncm.run import Run


@dataclass(frozen=True, slots=True, kw_only=True)
class Goal:
    """What to normalise towards, and how far.

    `to` is a version of the run, by default the last, and `sources` are those to learn from, by default all others.
    `add` goes beyond spelling, with any of archaic, inflections and synonyms. `protect` has words that stay as they
    are, or files of them, such as names.txt. `lexicons` are files of further words of the target. `encoding` is that
    of all these files, if it cannot be told. A change needs `min_confidence`: by default 0.65, or none if the pairs are
    trusted.
    """

    to: str | None = None
    sources: tuple[str, ...] = ()
    add: tuple[str, ...] = ()
    protect: tuple[str | PathLike[str], ...] = ()
    lexicons: tuple[str | PathLike[str], ...] = ()
    encoding: str | None = None
    min_confidence: float | None = None

    __repr__ = brief

    def __post_init__(self) -> None:
        make_tuples(self)
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise NcmError(f"a confidence lies between 0 and 1, and {self.min_confidence} does not")

    def files(self) -> list[Path]:
        """List the files that the goal reads."""
        return [Path(path) for path in (*self.lexicons, *filter(names_a_file, self.protect))]


def load_normalizer(run: Run, goal: Goal | None = None) -> Normalizer:
    """Give the normaliser of `run`. `goal` says towards what and how far: by default, the last version's spelling.

    It is fitted once, and kept in the user's cache until the run, its verdicts or the goal change.
    """
    goal = goal or Goal()
    listed, types = [[word] for path in goal.lexicons for word in _words_in(path, goal)], chosen_types(goal.add)
    protected = [_words_in(item, goal) if names_a_file(item) else [str(item)] for item in goal.protect]

    def fit() -> Model:
        language = run.store.language(*[word_list_pack("lexicons", listed)] * bool(listed))
        training = read_training_data(run, goal.to, goal.sources, types, language)
        return fit_model(training, language, *word_lists_of(language, training.trusted))

    recorded = [run.store.manifest[name] for name in ("files", "settings", "language")]
    model = kept((code_version(), recorded, run.parts, goal.to, sorted(goal.sources), sorted(types), listed), fit)
    files = [path.resolve() for path in goal.files()]
    return Normalizer(model, chain(*protected, *listed), goal.min_confidence, run.folder.resolve(), files)


def word_lists_of(language: Language, trusted: bool) -> tuple[GeneralWords, list[Frequencies]]:
    """Give the words of a language, and of those that it may quote. Without its own, any text would be foreign."""
    packs = [pack for pack in language.own_packs if not pack.is_word_list]  # which add nothing to the general words
    general = kept((code_version(), language.code, packs), partial(general_words, language))
    quoted = language_tables()["often_quoted"]["codes"].split() if language.dictionary and not trusted else []
    codes = [code for code in quoted if code != later_stage(language.code)]
    return general, [kept((code_version(), code), partial(foreign_words, code)) for code in codes]


def _words_in(path: str | PathLike[str], goal: Goal) -> list[str]:
    return [word for row in read_word_list(Path(path), goal.encoding) for word in row]


def dictionary(run: Run, goal: Goal | None = None) -> pd.DataFrame:
    """List the mappings of `run` that hold without context. `goal` is as in `load_normalizer`.

    The columns are source, target, class, type, count, share, confidence and basis.
    """
    return load_normalizer(run, goal).dictionary
