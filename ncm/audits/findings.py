"""All findings of an audit, each worked out when it is first asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from numbers import Integral

import numpy as np
import pandas as pd
from scipy import sparse

from ncm.audits import changes, concepts, distances, fingerprints, positions, slips
from ncm.audits.fingerprints import Rates
from ncm.audits.mined import MinedCorpus, read_mined
from ncm.audits.policies import Policies, find_policies
from ncm.audits.program import list_program
from ncm.audits.shared_readings import shared_readings
from ncm.audits.stemma import tables as stemma_tables
from ncm.audits.stemma.building import NoStemma, Root, Stemma, build_stemma, root_of
from ncm.audits.substance import with_all_accidentals
from ncm.core.arrays import Floats, Ints
from ncm.core.display import clipped, html_block, html_table, html_text
from ncm.errors import NcmError
from ncm.lexicon.language import Language
from ncm.run import Run
from ncm.store.schema import file_name
from ncm.text.columns import VERSIONS
from ncm.variants.listing import named

_DIGITS = 3
_MAX_NAMED = 10
_ROWS_SHOWN = 10
_SHOWN = {
    "distances": ["version", "other", "bits_per_word"],
    "policies": [*VERSIONS, "scope", "source", "target", "condition", "applied", "chances"],
    "changes": [*VERSIONS, "source_id", "kind", "source", "target"],
}

Finding = Callable[["Audit"], pd.DataFrame]
FINDINGS: dict[str, Finding] = {}
"""What works out each table of the audit. The exports and the report take their names from here."""
TREE_TABLES = ("tree", "branch_readings", "contamination")


def _finding(method: Finding) -> Finding:
    """Enter a method of Audit in FINDINGS, and let it work out its table only once."""
    FINDINGS[method.__name__] = method
    return wraps(method)(lambda audit: audit.table(method.__name__))


@dataclass(frozen=True, repr=False)
class Audit:
    """The editorial audit of a run, as `audit` makes it. docs/audit.md explains each table.

    `mined` has the run's pairs and edits, `words` its table of words, and `language` what is known of their language.
    `origin` is a hash of the pairs, which tells these findings from those of another run. `root` is the version
    that is known to be the oldest, or the base.
    """

    mined: MinedCorpus
    words: pd.DataFrame
    language: Language
    origin: str
    root: Root | None
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def __repr__(self) -> str:
        versions = [*dict.fromkeys(self.mined.comparisons[VERSIONS].to_numpy().T.ravel())]
        return (
            f"<Audit of {clipped(named(versions))}: {len(self.mined.pairs):,} pairs, {len(self.mined.prices):,} edits>"
        )

    def _repr_html_(self) -> str:
        tables = (
            html_text(name, "h5") + html_table(self.table(name)[own], _ROWS_SHOWN) for name, own in _SHOWN.items()
        )
        further = ", ".join(f"{name}()" for name in FINDINGS)
        return html_block(html_text(repr(self)[1:-1], "h4"), *tables, html_text(f"The findings in full: {further}."))

    @_finding
    def distances(self) -> pd.DataFrame:
        """Measure how far each version is from each other one on their shared passages, in all and by class."""
        return distances.distances(self.mined, self._bits)

    @_finding
    def tree(self) -> pd.DataFrame:
        """List the steps that join the versions to a stemma. If there are none, `tree_note` says why."""
        return stemma_tables.steps(self.stemma)

    @_finding
    def branch_readings(self) -> pd.DataFrame:
        """List the readings that support each branch of the tree."""
        return stemma_tables.branch_readings(self.stemma)

    @_finding
    def contamination(self) -> pd.DataFrame:
        """List the witnesses that draw on two branches of the tree."""
        return stemma_tables.contamination(self.stemma)

    def tree_note(self) -> str:
        """Say what the tree rests on and whether it has a root, or why there is none."""
        return self.stemma.note

    @_finding
    def fidelity(self) -> pd.DataFrame:
        """Measure how closely each version follows its sources: who quotes most faithfully."""
        return distances.fidelity(self.mined, self._bits)

    @_finding
    def gaps(self) -> pd.DataFrame:
        """List the books and other large parts that a version lacks. They are in no other finding."""
        return positions.gaps(self.mined)

    @_finding
    def policies(self) -> pd.DataFrame:
        """List the rules that a version applies at most of its chances, each with the condition under which it does."""
        return self._followed.policies

    @_finding
    def exceptions(self) -> pd.DataFrame:
        """List each place where a policy's condition holds, and it was not applied."""
        return self._followed.exceptions

    @_finding
    def changes(self) -> pd.DataFrame:
        """List the substantive changes, heaviest first."""
        is_policy = np.zeros(len(self.mined.prices), bool)
        is_policy[self._followed.uses] = True
        return changes.find_changes(self.mined, self.language, self._bits, self._concepts, is_policy, self.moved)

    @_finding
    def terms(self) -> pd.DataFrame:
        """List the key terms that each section gains and loses."""
        return concepts.key_terms(self.mined, self._concepts)

    @_finding
    def slips(self) -> pd.DataFrame:
        """List the readings that go against a strict policy, or that make a non-word."""
        return slips.find_slips(self.mined, self._followed, self.words)

    @_finding
    def shared_readings(self) -> pd.DataFrame:
        """List the rare words that just two versions have at a place."""
        return shared_readings(self.mined, self.words)

    @_finding
    def fingerprints(self) -> pd.DataFrame:
        """List each version's most characteristic rules."""
        return fingerprints.fingerprints(self._rates)

    @_finding
    def telltales(self) -> pd.DataFrame:
        """Find the smallest set of rules that tells the versions apart, with its score on held-out sections."""
        return fingerprints.telltales(self._rates)

    @_finding
    def breaks(self) -> pd.DataFrame:
        """List the places where the rate of a rule changes, surest first."""
        return self._followed.breaks

    @_finding
    def heat(self) -> pd.DataFrame:
        """Measure the amount of change along the text."""
        return positions.heat(self.mined, self._bits)

    @_finding
    def dots(self) -> pd.DataFrame:
        """Say where the two sides of each link stand, for texts that were not joined by id."""
        return positions.dots(self.mined)

    def program(self, source: str | None = None, target: str | None = None, *, rules: int = 100) -> pd.DataFrame:
        """List so many `rules` for each pair of versions, in the order of the bits that they save.

        `source` and `target` choose the pairs that have these versions on these sides.
        """
        if not isinstance(rules, Integral) or rules < 1:
            raise NcmError(f"rules must be a whole number above 0, not {rules!r}")
        names, wanted = self.mined.comparisons, np.ones(len(self.mined.comparisons), bool)
        for column, name in zip(VERSIONS, (source, target), strict=True):
            wanted &= name is None or (names[column] == name).to_numpy()
        if not wanted.any():
            pairs = ", ".join(names[VERSIONS[0]][:_MAX_NAMED] + " → " + names[VERSIONS[1]][:_MAX_NAMED])
            more = " and more" if len(names) > _MAX_NAMED else ""
            raise NcmError(f"the run has no program for {source or '…'} → {target or '…'}; it has {pairs}{more}")
        return list_program(self.mined, wanted, rules).round({"rate": _DIGITS, "bits": 0})

    def table(self, name: str) -> pd.DataFrame:
        """Give a finding by its `name`, which is that of its method."""
        return self.located(name).drop(columns=["pair", "last_pair", "habit", "token", "all_chances"], errors="ignore")

    def located(self, name: str) -> pd.DataFrame:
        """Give the finding of this `name` with the numbers of the `pair`, `habit` and `token` that a row is about."""
        if name not in FINDINGS:
            raise NcmError(f"the audit has no table {name!r}; there are {', '.join(FINDINGS)}")
        if name not in self._tables:
            self._tables[name] = FINDINGS[name](self).round(_DIGITS).reset_index(drop=True)
        return self._tables[name]

    @cached_property
    def stemma(self) -> Stemma | NoStemma:
        """The table of witnesses and sites with its tree, which the tables of the tree are drawn from."""
        return build_stemma(self.mined, self.moved, self.root)

    @cached_property
    def moved(self) -> list[Ints]:
        """The runs of pairs that stand together in both texts, but not in the same place."""
        return positions.moved_pairs(self.mined)

    @cached_property
    def _bits(self) -> Floats:
        return distances.edit_bits(self.mined)

    @cached_property
    def _concepts(self) -> sparse.csr_array:
        return concepts.concept_weights(self.mined, self.language.thesaurus)

    @cached_property
    def _rates(self) -> Rates:
        return fingerprints.rule_rates(self.mined)

    @cached_property
    def _followed(self) -> Policies:
        return find_policies(self.mined)


def audit(run: Run) -> Audit:
    """Audit the editorial changes of `run`. Each finding is worked out when it is first asked for."""
    language = run.store.language()
    mined = with_all_accidentals(read_mined(run.store), language.pack.contractions)
    return Audit(mined, run.store.words, language, origin_of(run), root_of(run.manifest))


def origin_of(run: Run) -> str:
    return run.store.tables.hashes[file_name("pairs")]
