"""Breaks a tie on points when the remaining matches have outcomes but no scores yet.

Every statistic is then a linear function of unknown goals, none of them negative. A tie-breaker
is settled if no goals can change its sign, and is otherwise returned as a `Margin`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from runin.competition.match import LEAST_SCORES, Fixture, Match, Outcome
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.tiebreakers import HeadToHead
from runin.standings.records import CONCEDED, LOST, PLAYED, SCORED, WON, weights
from runin.standings.tiebreak_inputs import GIVEN_STEPS, Steps, TieBreakInputs

Outcomes = Mapping[Fixture, Outcome]
Unknown = tuple[Fixture, Literal["both", "winner"]]
"""The goals that both sides add to a match's least score, or those that only its winner adds."""


class Margin(NamedTuple):
    """The condition that one team finishes above another that is level with it on points."""

    team: str
    rival: str
    rule: str  # The first tie-breaker that the outcomes leave open.
    lead: int | None = None  # The team's on that rule so far, if the rule alone can decide.
    if_level: bool | str = False  # Whether the team is then above, or the rule that comes next.
    # If one match's margin decides: the match, whether the team wants it wide, and the margin
    # that leaves the two level on the rule.
    match: tuple[Fixture, bool, int] | None = None

    def reversed(self) -> "Margin":
        """Return the condition that the rival finishes above the team."""
        if_level = self.if_level if isinstance(self.if_level, str) else not self.if_level
        match = self.match and (self.match[0], not self.match[1], self.match[2])
        return Margin(self.rival, self.team, self.rule, self.lead and -self.lead, if_level, match)


class _Comparison(NamedTuple):
    statistic: str
    among: frozenset[str]  # The teams of the head-to-head table.


class _Reapply(NamedTuple):
    """Go back to `steps` if the teams still level are no longer these."""

    among: frozenset[str]
    steps: "tuple[_Step, ...]"


_Step = str | HeadToHead | _Comparison | _Reapply


class _Figure(NamedTuple):
    now: int  # From the matches that have been played.
    least: int  # With the least score of each outcome.
    goals: dict[Unknown, int]  # What each unknown goal adds.


@dataclass(frozen=True, eq=False)
class OpenTable:
    """A table's matches, played or not, and the tie-breakers that will rank its teams."""

    rules: Rules
    tiebreakers: Steps
    matches: Sequence[Match]
    given: Mapping[str, Mapping[str, int]]  # By tie-breaker and team, where no match affects it.

    def verdicts(
        self, team: str, rivals: frozenset[str], outcomes: Outcomes
    ) -> dict[str, bool | Margin]:
        """Say whether the team finishes above each of the rivals, which are all level with it."""
        return self._resolve(team, rivals, tuple(self.tiebreakers), outcomes, {}, is_sure=True)

    def _resolve(
        self,
        team: str,
        rivals: frozenset[str],
        steps: tuple[_Step, ...],
        outcomes: Outcomes,
        known: Mapping[Unknown, int],
        is_sure: bool,  # No other team can be level with these on the steps so far.
    ) -> dict[str, bool | Margin]:
        if not (rivals and steps):
            return _undecided(team, rivals, self.rules.last_resort)
        step, rest, level = steps[0], steps[1:], rivals | {team}
        if isinstance(step, _Reapply):
            rest = rest if is_sure and level == step.among else step.steps
            return self._resolve(team, rivals, rest, outcomes, known, is_sure)
        if isinstance(step, HeadToHead):
            if not is_sure:
                return _undecided(team, rivals, "head_to_head")
            rest = (*self._mini_table(step, level, steps), *rest)
            return self._resolve(team, rivals, rest, outcomes, known, is_sure)
        if isinstance(step, str) and step.startswith("opponents_"):
            return _undecided(team, rivals, step)
        rule = step if isinstance(step, str) else f"head_to_head_{step.statistic}"
        own = self._figure(team, step, outcomes)
        gaps = {rival: _gap(own, self._figure(rival, step, outcomes), known) for rival in rivals}
        found: dict[str, bool | Margin] = {}
        for rival, gap in gaps.items():
            if gap.least and all(gap.least * each > 0 for each in gap.goals.values()):
                found[rival] = gap.least > 0
        still_level = rivals.difference(found)
        for rival in (rival for rival in still_level if gaps[rival].goals):
            fixed = {**known, **_when_level(gaps[rival])}
            is_alone = is_sure and len(still_level) == 1
            after = self._resolve(team, frozenset([rival]), rest, outcomes, fixed, is_alone)[rival]
            found[rival] = _margin(team, rival, rule, gaps[rival], after)
        is_sure &= still_level.isdisjoint(found)
        return found | self._resolve(team, rivals.difference(found), rest, outcomes, known, is_sure)

    def _mini_table(
        self, step: HeadToHead, level: frozenset[str], steps: tuple[_Step, ...]
    ) -> list[_Step]:
        """Spell out a head-to-head step for these teams. It is empty if it does not apply."""
        met = Counter(match.pair for team in level for match in self._by_team[team])
        fewest = min(met[pair] for pair in combinations(sorted(level), 2)) // 2
        if fewest < step.needs_meetings or (step.only_two_teams and len(level) > 2):
            return []
        spelt: list[_Step] = []
        for statistic in step.head_to_head:
            spelt += [_Comparison(statistic, level)]
            spelt += [_Reapply(level, steps)] * (step.reapply == "each_step")
        return spelt + [_Reapply(level, steps)] * (step.reapply == "after_block")

    def _figure(self, team: str, step: str | _Comparison, outcomes: Outcomes) -> _Figure:
        if isinstance(step, str) and step in self.given:
            return _Figure(self.given[step][team], self.given[step][team], {})
        name = step if isinstance(step, str) else step.statistic
        worth = Counter(weights(name, self.rules))
        if (team, step) not in self._counted:
            matches = [
                match
                for match in self._by_team[team]
                if (isinstance(step, str) or step.among.issuperset(match.pair))
                and (match.away == team or not name.startswith("away_"))
            ]
            so_far = sum(_worth(team, match, worth) for match in matches if match.played)
            self._counted[team, step] = so_far, [match for match in matches if not match.played]
        now, left = self._counted[team, step]
        least, goals = now, dict[Unknown, int]()
        for match in left:
            outcome = outcomes[match.fixture]
            least += _worth(team, match.with_score(LEAST_SCORES[outcome]), worth)
            goals[match.fixture, "both"] = worth[SCORED] + worth[CONCEDED]
            if outcome != "draw":
                has_won = (outcome == "home") == (team == match.home)
                goals[match.fixture, "winner"] = worth[SCORED if has_won else CONCEDED]
        return _Figure(now, least, goals)

    @cached_property
    def _counted(self) -> dict[tuple[str, str | _Comparison], tuple[int, list[Match]]]:
        """A cache of each team's figure so far on a step, with the matches still to count."""
        return {}

    @cached_property
    def _by_team(self) -> dict[str, list[Match]]:
        found: dict[str, list[Match]] = {}
        for match in self.matches:
            for team in match.pair:
                found.setdefault(team, []).append(match)
        return found


def open_table(season: Season, inputs: TieBreakInputs) -> OpenTable:
    """Take the tie-breakers, and the figures that no match affects, from a ranked table."""
    first_season = np.arange(len(season.teams)) * inputs.points.shape[1]
    given = {
        name: dict(zip(season.teams, inputs.values(name, first_season).tolist(), strict=True))
        for name in GIVEN_STEPS
    }
    return OpenTable(inputs.rules, inputs.tiebreakers, season.table_matches, given)


def _worth(team: str, match: Match, worth: Counter[int]) -> int:
    """Return what one result adds to a statistic that has these weights."""
    own = match.with_first(team)
    scored, conceded = own.score or (0, 0)
    total = worth[PLAYED] + scored * worth[SCORED] + conceded * worth[CONCEDED]
    return total + (0 if own.outcome == "draw" else worth[WON if own.outcome == "home" else LOST])


def _gap(own: _Figure, other: _Figure, known: Mapping[Unknown, int]) -> _Figure:
    """Subtract one team's figure from another's, and fill in the goals that are known."""
    goals = {
        key: own.goals.get(key, 0) - other.goals.get(key, 0) for key in own.goals | other.goals
    }
    least = own.least - other.least + sum(goals.pop(key, 0) * known[key] for key in known)
    return _Figure(own.now - other.now, least, {key: each for key, each in goals.items() if each})


def _when_level(gap: _Figure) -> dict[Unknown, int]:
    """Return the unknown goals that can have only one value if the gap is to be nothing."""
    if len(gap.goals) == 1:
        return {key: -gap.least // each for key, each in gap.goals.items()}
    return dict.fromkeys(gap.goals, 0) if _is_one_way(gap) else {}


def _is_one_way(gap: _Figure) -> bool:
    return not gap.least and len({each > 0 for each in gap.goals.values()}) == 1


def _margin(team: str, rival: str, rule: str, gap: _Figure, after: bool | Margin) -> bool | Margin:
    """Join an open tie-breaker to the verdict that follows if the teams are level on it."""
    (fixture, kind), each = next(iter(gap.goals.items()))
    if _is_one_way(gap) and after is (each > 0):
        return each > 0
    if_level, match = after if isinstance(after, bool) else after.rule, None
    if len(gap.goals) == 1 and kind == "winner":
        extra, remainder = divmod(abs(gap.least), abs(each))
        match = fixture, each > 0, 1 + extra
        if remainder:  # No margin leaves them level, and this one falls just short.
            if_level = each < 0
    return Margin(team, rival, rule, gap.now, if_level, match)


def _undecided(team: str, rivals: frozenset[str], rule: str) -> dict[str, bool | Margin]:
    return {rival: Margin(team, rival, rule) for rival in rivals}
