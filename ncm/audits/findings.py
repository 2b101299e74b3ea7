"""All findings of an audit, each worked out when it is first asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from ncm.audits import changes, concepts, distances, fingerprints, positions, slips
from ncm.audits.breaks import find_breaks
from ncm.audits.fingerprints import Rates
from ncm.audits.meanings import Meanings
from ncm.audits.mined import MinedCorpus
from ncm.audits.policies import Policies, find_policies
from ncm.audits.shared_readings import shared_readings
from ncm.audits.trials import Habits, find_habits, follow_habits
from ncm.core.arrays import Floats
from ncm.errors import NcmError
from ncm.lexicon.language import Language

TABLE_NAMES = (
    *("distances", "tree", "fidelity", "gaps", "policies", "exceptions", "changes", "terms"),
    *("slips", "shared_readings", "fingerprints", "telltales", "breaks", "heat", "dots"),
)
_DIGITS = 3


@dataclass(frozen=True)
class Audit:
    """The editorial audit of a run. docs/audit.md explains each table."""

    mined: MinedCorpus
    words: pd.DataFrame
    language: Language
    origin: str  # tells the pairs that it was made from

    def distances(self) -> pd.DataFrame:
        """How far each version is from each other one on their shared passages, in all and by class."""
        return self.table("distances")

    def tree(self) -> pd.DataFrame:
        """The steps that join the versions to a tree, nearest first."""
        return self.table("tree")

    def fidelity(self) -> pd.DataFrame:
        """How closely each version follows its sources: who quotes most faithfully."""
        return self.table("fidelity")

    def gaps(self) -> pd.DataFrame:
        """The books and other large parts that a version lacks. They are in no other finding."""
        return self.table("gaps")

    def policies(self) -> pd.DataFrame:
        """The rules that a version applies at most of its chances."""
        return self.table("policies")

    def exceptions(self) -> pd.DataFrame:
        """Each place where a policy was not applied."""
        return self.table("exceptions")

    def changes(self) -> pd.DataFrame:
        """The substantive changes, heaviest first."""
        return self.table("changes")

    def terms(self) -> pd.DataFrame:
        """The key terms that each section gains and loses."""
        return self.table("terms")

    def slips(self) -> pd.DataFrame:
        """Readings that go against a strict policy, or that make a non-word."""
        return self.table("slips")

    def shared_readings(self) -> pd.DataFrame:
        """Rare words that just two versions have at a place."""
        return self.table("shared_readings")

    def fingerprints(self) -> pd.DataFrame:
        """Each version's most characteristic rules."""
        return self.table("fingerprints")

    def telltales(self) -> pd.DataFrame:
        """The smallest set of rules that tells the versions apart, with its score on held-out sections."""
        return self.table("telltales")

    def breaks(self) -> pd.DataFrame:
        """The places where the rate of a rule changes, surest first."""
        return self.table("breaks")

    def heat(self) -> pd.DataFrame:
        """The amount of change along the text."""
        return self.table("heat")

    def dots(self) -> pd.DataFrame:
        """Where the two sides of each link stand, for texts that were not joined by id."""
        return self.table("dots")

    def table(self, name: str) -> pd.DataFrame:
        """One of the tables above, by its name."""
        return self.located(name).drop(columns=["pair", "habit", "token"], errors="ignore")

    def located(self, name: str) -> pd.DataFrame:
        """The same, with the number of the pair of the mined that each row is about, where it has one."""
        if name not in TABLE_NAMES:
            raise NcmError(f"the audit has no table {name!r}; there are {', '.join(TABLE_NAMES)}")
        if name not in self._tables:
            self._tables[name] = self._makers()[name]().round(_DIGITS).reset_index(drop=True)
        return self._tables[name]

    def _makers(self) -> dict[str, Callable[[], pd.DataFrame]]:
        mined = self.mined
        return {
            "distances": lambda: distances.distances(mined, self._bits),
            "tree": lambda: distances.tree(self.distances()),
            "fidelity": lambda: distances.fidelity(mined, self._bits),
            "gaps": lambda: positions.gaps(mined),
            "policies": lambda: self._followed[0].policies,
            "exceptions": lambda: self._followed[0].exceptions,
            "changes": self._changes,
            "terms": lambda: concepts.key_terms(mined, self._concepts),
            "slips": lambda: slips.find_slips(mined, self._followed[0], self.words),
            "shared_readings": lambda: shared_readings(mined, self.words),
            "fingerprints": lambda: fingerprints.fingerprints(self._rates),
            "telltales": lambda: fingerprints.telltales(self._rates),
            "breaks": lambda: self._followed[1],
            "heat": lambda: positions.heat(mined, self._bits),
            "dots": lambda: positions.dots(mined),
        }

    def _changes(self) -> pd.DataFrame:
        is_policy = np.isin(self._habits.of_edits, self._followed[0].policies["habit"])
        return changes.find_changes(
            self.mined,
            Meanings(self.mined, self.language),
            changes.WordPrices(self._bits, self._concepts, is_policy),
            positions.moved_pairs(self.mined),
        )

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        return {}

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
    def _followed(self) -> tuple[Policies, pd.DataFrame]:
        """The policies with their exceptions, and the breaks, from one pass over the chances of all habits."""
        mined, habits = self.mined, self._habits
        parts = [
            (*find_policies(mined, habits, trials), find_breaks(mined, habits, trials))
            for trials in follow_habits(mined, habits)
        ]
        policies, exceptions, breaks = (pd.concat(tables, ignore_index=True) for tables in zip(*parts, strict=True))
        comparisons = habits.table["comparison"].to_numpy()[policies["habit"]]
        policies = policies.iloc[np.lexsort((-policies["applied"], comparisons))]
        ranks = pd.Index(policies["habit"]).get_indexer(pd.Index(exceptions["habit"]))
        exceptions = exceptions.iloc[np.lexsort((exceptions["outcome"] != "kept", ranks))]
        return Policies(policies, exceptions), breaks.sort_values("bits", ascending=False, kind="stable")
