"""A condition, which applies a predicate to one team or to several, and a question made of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from runin.analysis.events.predicates import Above, Flags, Predicate, is_met_by_somebody
from runin.simulation.simulated_seasons import SimulatedSeasons

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs


class Subject(NamedTuple):
    """The teams that a condition is about, and how many of them must meet it."""

    teams: tuple[str, ...]  # Empty for the whole competition.
    quantifier: Literal["all", "any", "none"] = "all"


ANY_TEAM, NO_TEAM = Subject((), "any"), Subject((), "none")


@dataclass(frozen=True)
class Condition:
    """A statement about one season. `negated` applies to each team, before they are counted."""

    subject: Subject
    predicate: Predicate
    negated: bool = False

    def holds(self, batch: SimulatedSeasons) -> Flags:
        each = self.predicate.holds(batch, self._teams(batch.season.teams)) != self.negated
        if self.subject.quantifier == "all":
            return np.asarray(each.all(axis=0))
        return np.asarray(each.any(axis=0) == (self.subject.quantifier == "any"))

    def verdict(self, proofs: "Proofs") -> bool | None:
        """Return whether the condition surely holds or surely fails, or None if it is open."""
        teams, quantifier = self.subject
        is_about_anybody = not teams and self.negated == (quantifier == "all")
        if is_about_anybody and is_met_by_somebody(self.predicate, proofs):
            return quantifier == "any"
        found = (self.predicate.verdict(proofs, team) for team in self._teams(proofs.season.teams))
        each = [None if verdict is None else verdict != self.negated for verdict in found]
        if quantifier == "all":
            return verdict_of_all(each)
        nobody = verdict_of_all([None if verdict is None else not verdict for verdict in each])
        return None if nobody is None else nobody == (quantifier == "none")

    def _teams(self, everyone: Sequence[str]) -> list[int]:
        """List the subject's teams by index. A rival is never compared with itself."""
        rival = self.predicate.rival if isinstance(self.predicate, Above) else None
        return [everyone.index(team) for team in self.subject.teams or everyone if team != rival]


class Question(NamedTuple):
    """The chance that all of some conditions hold, in the seasons where all of the given do."""

    that: tuple[Condition, ...]
    given: tuple[Condition, ...] = ()


def all_hold(conditions: Sequence[Condition], batch: SimulatedSeasons) -> Flags:
    """Mark the batch's seasons that meet every condition."""
    met = np.ones(batch.size, np.bool_)
    for condition in conditions:
        met &= condition.holds(batch)
    return met


def verdict_of_all(verdicts: Sequence[bool | None]) -> bool | None:
    """Combine verdicts by three-valued "and", in which None stands for open."""
    return False if False in verdicts else None if None in verdicts else True
