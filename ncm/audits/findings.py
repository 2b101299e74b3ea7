"""All findings of an audit, each worked out when it is first asked for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, wraps

import numpy as np
import pandas as pd
from scipy import sparse

from ncm.audits import changes, concepts, distances, fingerprints, positions, slips
from ncm.audits.fingerprints import Rates
from ncm.audits.meanings import Meanings
from ncm.audits.mined import MinedCorpus, read_mined
from ncm.audits.policies import Policies, find_policies
from ncm.audits.shared_readings import shared_readings
from ncm.audits.trials import Habits, find_habits, follow_habits
from ncm.core.arrays import Floats
from ncm.errors import NcmError
from ncm.lexicon.language import Language
from ncm.run import Run
from ncm.store.schema import file_name

_DIGITS = 3

Finding = Callable[["Audit"], pd.DataFrame]
FINDINGS: dict[str, Finding] = {}
"""What works out each table of the audit. The exports and the report take their names from here."""


def _finding(method: Finding) -> Finding:
    """Enter a method of Audit in FINDINGS, and let it work out its table only once."""
    FINDINGS[method.__name__] = method
    return wraps(method)(lambda audit: audit.table(method.__name__))


@dataclass(frozen=True)
class Audit:
    """The editorial audit of a run. docs/audit.md explains each table."""

    mined: MinedCorpus
    words: pd.DataFrame
    language: Language
    origin: str  # tells the pairs that it was made from
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False)

    @_finding
    def distances(self) -> pd.DataFrame:
        """How far each version is from each other one on their shared passages, in all and by class."""
        return distances.distances(self.mined, self._bits)

    @_finding
    def tree(self) -> pd.DataFrame:
        """The steps that join the versions to a tree, nearest first."""
        return distances.tree(self.distances())

    @_finding
    def fidelity(self) -> pd.DataFrame:
        """How closely each version follows its sources: who quotes most faithfully."""
        return distances.fidelity(self.mined, self._bits)

    @_finding
    def gaps(self) -> pd.DataFrame:
        """The books and other large parts that a version lacks. They are in no other finding."""
        return positions.gaps(self.mined)

    @_finding
    def policies(self) -> pd.DataFrame:
        """The rules that a version applies at most of its chances."""
        return self._followed.policies

    @_finding
    def exceptions(self) -> pd.DataFrame:
        """Each place where a policy was not applied."""
        return self._followed.exceptions

    @_finding
    def changes(self) -> pd.DataFrame:
        """The substantive changes, heaviest first."""
        is_policy = np.isin(self._habits.of_edits, self.located("policies")["habit"])
        prices = changes.WordPrices(self._bits, self._concepts, is_policy)
        return changes.find_changes(
            self.mined, Meanings(self.mined, self.language), prices, positions.moved_pairs(self.mined)
        )

    @_finding
    def terms(self) -> pd.DataFrame:
        """The key terms that each section gains and loses."""
        return concepts.key_terms(self.mined, self._concepts)

    @_finding
    def slips(self) -> pd.DataFrame:
        """Readings that go against a strict policy, or that make a non-word."""
        return slips.find_slips(self.mined, self._followed, self.words)

    @_finding
    def shared_readings(self) -> pd.DataFrame:
        """Rare words that just two versions have at a place."""
        return shared_readings(self.mined, self.words)

    @_finding
    def fingerprints(self) -> pd.DataFrame:
        """Each version's most characteristic rules."""
        return fingerprints.fingerprints(self._rates)

    @_finding
    def telltales(self) -> pd.DataFrame:
        """The smallest set of rules that tells the versions apart, with its score on held-out sections."""
        return fingerprints.telltales(self._rates)

    @_finding
    def breaks(self) -> pd.DataFrame:
        """The places where the rate of a rule changes, surest first."""
        return self._followed.breaks

    @_finding
    def heat(self) -> pd.DataFrame:
        """The amount of change along the text."""
        return positions.heat(self.mined, self._bits)

    @_finding
    def dots(self) -> pd.DataFrame:
        """Where the two sides of each link stand, for texts that were not joined by id."""
        return positions.dots(self.mined)

    def table(self, name: str) -> pd.DataFrame:
        """One of the tables above, by its name."""
        return self.located(name).drop(columns=["pair", "habit", "token"], errors="ignore")

    def located(self, name: str) -> pd.DataFrame:
        """The same, with the number of the pair of the mined that each row is about, where it has one."""
        if name not in FINDINGS:
            raise NcmError(f"the audit has no table {name!r}; there are {', '.join(FINDINGS)}")
        if name not in self._tables:
            self._tables[name] = FINDINGS[name](self).round(_DIGITS).reset_index(drop=True)
        return self._tables[name]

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
    def _habits(self) -> Habits:
        return find_habits(self.mined)

    @cached_property
    def _followed(self) -> Policies:
        """The policies with their exceptions, and the breaks, from one pass over the chances of all habits."""
        mined, habits = self.mined, self._habits
        parts = [find_policies(mined, habits, trials) for trials in follow_habits(mined, habits)]
        policies, exceptions, breaks = (pd.concat(tables, ignore_index=True) for tables in zip(*parts, strict=True))
        comparisons = habits.table["comparison"].to_numpy()[policies["habit"]]
        policies = policies.iloc[np.lexsort((-policies["applied"], comparisons))]
        ranks = pd.Index(policies["habit"]).get_indexer(pd.Index(exceptions["habit"]))
        exceptions = exceptions.iloc[np.lexsort((exceptions["outcome"] != "kept", ranks))]
        return Policies(policies, exceptions, breaks.sort_values("bits", ascending=False, kind="stable"))


def audit(run: Run) -> Audit:
    """The findings of the editorial audit. Each is worked out when it is first asked for."""
    return Audit(read_mined(run.store), run.store.words, run.store.language(), origin_of(run))


def origin_of(run: Run) -> str:
    return run.store.tables.hashes[file_name("pairs")]
