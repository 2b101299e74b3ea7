"""What the user can choose about mining."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path

from ncm.core.display import brief
from ncm.errors import NcmError, checked_text
from ncm.lexicon.language import load_language
from ncm.lexicon.pack import UNDETERMINED, PackSource, read_pack, word_list_pack
from ncm.options import make_tuples
from ncm.readers.layout import Layout
from ncm.readers.word_lists import read_word_list
from ncm.text.tokenizer import Tokenizer


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The settings that a run's results depend on."""

    lang: str | None = None
    """An ISO 639 code; by default the language is told from the text."""

    lacunae: tuple[str, ...] = ()
    """Signs for lost text, such as "[…]". What stands opposite one yields no rule."""

    fold_diacritics: bool = False
    """Take words that differ only in accents or letter shapes as the same word."""

    packs: tuple[str | PathLike[str], ...] = ()
    """Language packs of your own, which add to the shipped one."""

    word_lists: tuple[str | PathLike[str], ...] = ()
    """Files of known words. Words that share a line are synonyms."""

    varieties: Mapping[str, str] = field(default_factory=dict)
    """The variety of the language that each version is in. What regularly divides two varieties is dialect."""

    method: str = "full"
    """With "published", the variant list holds just what Büchler's rule extracts. Word pairs are "trusted"."""

    trusted: bool = False
    """Each target is the normalised form of its source, so a normaliser learns every substitution, of any class."""

    format: str | None = None
    """The format of the input files; by default each tells its own."""

    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    """For a role such as id, text, source or target, the column that plays it. Several texts are several versions."""

    encoding: str | None = None
    """The encoding of those inputs that are not plainly Unicode; by default it is told from each."""

    keep: tuple[str, ...] = ()
    """Parts of a document to read as text too: any of front, back, headings and speakers."""

    regularized: bool = False
    """Read the regularised, corrected and expanded readings of TEI, and not those of the witness."""

    order: tuple[str, ...] = ()
    """Names of versions, oldest first. This gives linked pairs their direction, and chooses among a file's versions."""

    base: str | None = None
    """Compare each version with this one only."""

    ignore_ids: bool = False
    """Pair passages by content alone, as in running text."""

    __repr__ = brief

    def __post_init__(self) -> None:
        make_tuples(self)
        self.layout()
        if len(set(self.order)) < len(self.order) or len(self.order) == 1:
            raise NcmError("an order names two or more versions, each once")
        if self.method not in ("full", "published", "trusted"):
            raise NcmError(f"the method is full or published, not {self.method!r}")
        if any(not sign or sign != checked_text(sign).strip() for sign in self.lacunae):
            raise NcmError("the sign for a lacuna must not be empty, or begin or end with a space")

    def files(self) -> list[Path]:
        return [Path(path) for path in (*self.packs, *self.word_lists)]

    def own_packs(self) -> tuple[PackSource, ...]:
        """Read the user's packs, and each word list as one more."""
        lists = (word_list_pack(path.name, read_word_list(path, self.encoding)) for path in map(Path, self.word_lists))
        return (*map(read_pack, map(Path, self.packs)), *lists)

    def layout(self) -> Layout:
        columns = {role: [names] if isinstance(names, str) else names for role, names in self.columns.items()}
        return Layout(self.format, columns, self.encoding, self.keep, self.regularized)

    def recorded(self) -> dict[str, object]:
        """Give the settings for a run's manifest, which names files but not where they were."""
        names = {name: [Path(path).name for path in getattr(self, name)] for name in ("packs", "word_lists")}
        return asdict(self) | names

    def tokenizer(self, packs: Sequence[PackSource], at_spaces: bool = False) -> Tokenizer:
        """Give the tokeniser for texts that have not been read yet, and whose language may be unknown."""
        rules = load_language(self.lang or UNDETERMINED, tuple(packs)).pack.words
        return Tokenizer(at_spaces, tuple(self.lacunae), self.fold_diacritics, rules)
