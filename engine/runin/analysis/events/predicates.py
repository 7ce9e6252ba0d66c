"""The things that may be true of one team at the end of a season.

Each predicate marks the simulated seasons in which it `holds`, as (teams, seasons), gives the
`verdict` of the proofs (None if it is open), and words itself as a `phrase` to follow "will".
"""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from runin.analysis.rivals import above_in, proved_above
from runin.analysis.round_chances import round_bounds
from runin.analysis.zone_targets import zone_phrase
from runin.competition.match import OTHER_SIDE, Match, Outcome, Side, Winner, outcome_of
from runin.competition.rules import Rules, Zone
from runin.competition.stages import KnockoutStage
from runin.competition.team_names import Names
from runin.competition.zones import zone_if_cancelled
from runin.grammar import counted, day_and_month, ordinal, round_phrase
from runin.simulation.simulated_seasons import SimulatedSeasons
from runin.standings.records import CONCEDED, LOST, PLAYED, SCORED, WON, Weights

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

Flags = NDArray[np.bool_]
Relation = Literal[">=", "<=", "="]
TeamResult = Literal["win", "draw", "lose"]

RELATIONS: dict[Relation, str] = {">=": "at least", "<=": "at most", "=": "exactly"}
PLACE_RELATIONS: dict[Relation, str] = {"=": "", "<=": " or higher", ">=": " or lower"}
# The singular and plural of what each measure counts. A place is the one other measure.
MEASURES = {
    "points": ("point", "points"),
    "wins": ("win", "wins"),
    "draws": ("draw", "draws"),
    "losses": ("defeat", "defeats"),
    "goals for": ("goal scored", "goals scored"),
    "goals against": ("goal conceded", "goals conceded"),
    "goal difference": ("goal difference", "goal difference"),
}
RESULT_VERBS: dict[TeamResult, str] = {"win": "beat", "draw": "draw with", "lose": "lose to"}

_COMPARE = {">=": operator.ge, "<=": operator.le, "=": operator.eq}
_WEIGHTS: dict[str, Weights] = {
    "wins": {WON: 1},
    "draws": {PLAYED: 1, WON: -1, LOST: -1},
    "losses": {LOST: 1},
    "goals for": {SCORED: 1},
    "goals against": {CONCEDED: 1},
    "goal difference": {SCORED: 1, CONCEDED: -1},
}
_UNBOUNDED = 10**9


@dataclass(frozen=True)
class Threshold:
    """A final place, or a figure of the final table, compared with a number."""

    measure: str  # "place", or a key of `MEASURES`.
    relation: Relation
    number: int

    def holds(self, batch: SimulatedSeasons, teams: Sequence[int]) -> Flags:
        compare = _COMPARE[self.relation]
        if self.measure == "place":
            return np.asarray(compare(batch.places[teams], self.number - 1))
        if self.measure == "points":
            return np.asarray(compare(batch.points[teams], self.number))
        totals = batch.standings.final.totals.of_teams(teams)
        return np.asarray(compare(totals.weighted(_WEIGHTS[self.measure]), self.number))

    def verdict(self, proofs: "Proofs", team: int) -> bool | None:
        least, most = _proved_range(self.measure, proofs, team)
        nearest = min(max(self.number, least), most)
        found = {_COMPARE[self.relation](each, self.number) for each in (least, nearest, most)}
        return bool(found.pop()) if len(found) == 1 else None

    def phrase(self, rules: Rules, names: Names) -> str:
        has_groups = len(rules.table.groups) > 1
        if self.measure == "place":
            where = " in their group" * has_groups
            return f"finish {ordinal(self.number)}{PLACE_RELATIONS[self.relation]}{where}"
        period = " before the knockout" if rules.title_knockout else ""
        bound = RELATIONS[self.relation]
        if self.measure == "goal difference":
            return f"end with a goal difference of {bound} {self.number:+}{period}"
        if self == UNBEATEN:
            return f"stay unbeaten{period}"
        verb = "have" if period else "end with"
        return f"{verb} {bound} {counted(self.number, *MEASURES[self.measure])}{period}"


@dataclass(frozen=True)
class InZone:
    """Ending in a zone of places, directly or through a play-off."""

    zone: Zone

    def holds(self, batch: SimulatedSeasons, teams: Sequence[int]) -> Flags:
        return batch.in_zone(self.zone)[teams]

    def verdict(self, proofs: "Proofs", team: int) -> bool | None:
        return proofs.certain(team, self.zone)

    def phrase(self, rules: Rules, names: Names) -> str:
        prize = zone_phrase(self.zone)
        if prize == "relegation":
            return "go down"
        if " place" in prize:
            return f"end up in {prize.removeprefix('a place in ')}"
        return f"{'win' if self.zone.wanted else 'suffer'} {prize}"


@dataclass(frozen=True)
class Reaches:
    """Playing in a knockout round or a later one. The round after the last is winning the final."""

    stage: KnockoutStage
    round: int

    def holds(self, batch: SimulatedSeasons, teams: Sequence[int]) -> Flags:
        if (played := batch.knockouts.get(self.stage.name)) is None:
            return np.zeros((len(teams), batch.size), np.bool_)
        return (played.furthest_round[teams] >= self.round) & played.is_played

    def verdict(self, proofs: "Proofs", team: int) -> bool | None:
        least, most = round_bounds(proofs, team, self.stage)
        return True if least >= self.round else False if most < self.round else None

    def phrase(self, rules: Rules, names: Names) -> str:
        stage = self.stage
        if self.round == len(stage.rounds):
            return "win the title" if stage.decides_title else f"win {round_phrase(stage.name)}"
        name, knockout = round_phrase(stage.rounds[self.round]), round_phrase(stage.name)
        if stage.decides_title:
            return f"reach {name}"
        return f"reach {name} of {knockout}" if len(stage.rounds) > 1 else f"reach {knockout}"


@dataclass(frozen=True)
class Above:
    """Finishing above a rival or, from another group, going further in the knockout."""

    rival: str

    def holds(self, batch: SimulatedSeasons, teams: Sequence[int]) -> Flags:
        rival = batch.season.teams.index(self.rival)
        return np.array([above_in(batch, team, rival) for team in teams])

    def verdict(self, proofs: "Proofs", team: int) -> bool | None:
        return proved_above(proofs, team, proofs.season.teams.index(self.rival))

    def phrase(self, rules: Rules, names: Names) -> str:
        is_one_table = rules.has_table and len(rules.table.groups) < 2
        verb = "finish above" if is_one_table else "do better than"
        return f"{verb} {names.get(self.rival, self.rival)}"


@dataclass(frozen=True)
class HasResult:
    """One side's result in a listed match, after 90 minutes."""

    match: Match  # With the what-ifs applied, so it has a score if one is pinned.
    side: Side
    result: TeamResult

    @property
    def outcome(self) -> Outcome:
        if self.result == "draw":
            return "draw"
        return self.side if self.result == "win" else OTHER_SIDE[self.side]

    @property
    def venue(self) -> Side:
        """Where the team plays. A host nation is at home even if it is named second."""
        return OTHER_SIDE[self.side] if self.match.away_is_host else self.side

    def opponent(self, names: Names) -> str:
        """Name the other team, with the venue and the date that single out this match."""
        match = self.match
        name = match.away if self.side == "home" else match.home
        venue = " at home" if self.venue == "home" else " away"
        when = f" on {day_and_month(match.date)}" if match.date else ""
        if not (when or match.knockout) and match.meeting > 1:
            when = f" (match {match.meeting})"
        return f"{names.get(name, name)}{'' if match.neutral else venue}{when}"

    def holds(self, batch: SimulatedSeasons, teams: Sequence[int]) -> Flags:
        if self.match.played:
            return np.full((1, batch.size), self._pinned_outcome() == self.outcome)
        home, away = batch.batch_matches[self.match.fixture].goals_in(np.arange(batch.size))
        compare = {"home": operator.gt, "draw": operator.eq, "away": operator.lt}[self.outcome]
        return np.asarray(compare(home, away)[None])

    def verdict(self, proofs: "Proofs", team: int) -> bool | None:
        known = self._pinned_outcome() or proofs.pins.get(self.match.fixture)
        return None if known is None else known == self.outcome

    def phrase(self, rules: Rules, names: Names) -> str:
        period = " in 90 minutes" if self.match.knockout else ""
        return f"{RESULT_VERBS[self.result]} {self.opponent(names)}{period}"

    def _pinned_outcome(self) -> Winner | None:
        return outcome_of(self.match.score_at_90) if self.match.score_at_90 else self.match.outcome


Predicate = Threshold | InZone | Reaches | Above | HasResult

UNBEATEN = Threshold("losses", "=", 0)


def is_met_by_somebody(predicate: Predicate, proofs: "Proofs") -> bool:
    """Return whether the format alone makes some team meet the predicate, as one wins the title."""
    match predicate:
        case Threshold("place", relation, number):
            places = range(1, proofs.season.place_count + 1)
            return any(_COMPARE[relation](place, number) for place in places)
        case InZone(zone):
            may_be_empty = proofs.rules.ineligible or zone_if_cancelled(proofs.rules, zone)
            return zone.places[0] == 1 or (zone.places[0] > 1 and not may_be_empty)
        case Reaches(stage):
            return stage.decides_title and not stage.gap
    return False


def _proved_range(measure: str, proofs: "Proofs", team: int) -> tuple[int, int]:
    """Return limits that the team's final figure cannot pass, whatever the results."""
    if measure == "place":
        return proofs.best[team], proofs.worst[team]
    table = proofs.bounds.final  # None while matches may yet be added, as by a split.
    if measure == "points":
        return (table.least[team], table.most[team]) if table else (-_UNBOUNDED, _UNBOUNDED)
    name = proofs.season.teams[team]
    own = [match for match in proofs.season.table_matches if name in match.pair]
    if measure.startswith("goal"):
        scores = [score for match in own if (score := match.score_for(name))]
        scored, conceded = (sum(score[side] for score in scores) for side in (0, 1))
        room = 0 if table and len(scores) == len(own) else _UNBOUNDED
        if measure == "goal difference":
            return scored - conceded - room, scored - conceded + room
        now = scored if measure == "goals for" else conceded
        return now, now + room
    outcomes = [match.outcome or proofs.pins.get(match.fixture) for match in own]
    sides = ("home" if match.home == name else "away" for match in own)
    won, drawn, left = sum(map(operator.eq, outcomes, sides)), *map(outcomes.count, ("draw", None))
    now = {"wins": won, "draws": drawn, "losses": len(own) - won - drawn - left}[measure]
    return now, now + (left if table else _UNBOUNDED)
