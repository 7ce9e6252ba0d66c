"""The teams, zones, rounds and matches that a question about one competition may name."""

from runin.analysis.events.conditions import Condition, Subject
from runin.analysis.events.predicates import (
    Above,
    HasResult,
    InZone,
    Predicate,
    Reaches,
    TeamResult,
    Threshold,
)
from runin.competition.zones import zones_for
from runin.errors import InputError
from runin.grammar import ordinal
from runin.simulation.setup import Setup
from runin.standings.scenario_season import season_under


class QuestionTerms:
    """Built from a setup alone, so that a mistaken question is refused before any simulation."""

    def __init__(self, setup: Setup) -> None:
        self.rules = rules = setup.rules
        self.season = season = season_under(setup.season, rules, setup.scenario)
        self.zones = [InZone(zone) for zone in zones_for(rules, season) if zone.round is None]
        # Each knockout from winning it back to its first round, the main one first.
        stages = sorted(rules.knockouts, key=lambda stage: stage != rules.main_knockout)
        self.rounds = [Reaches(s, n) for s in stages for n in range(len(s.rounds), -1, -1)]
        # The teams that last season lacked. If most are new, it was hardly the same league.
        earlier = setup.history[-1].teams if setup.history else season.teams
        new = tuple(team for team in season.teams if team not in earlier)
        self.newcomers = new if 2 * len(new) <= len(season.teams) else ()
        real = {match.fixture for match in setup.season.results}
        self._to_come = [m for m in season.matches if not (m.played and m.fixture in real)]

    @property
    def endings(self) -> list[InZone | Reaches]:
        """The zones and the rounds, with whichever decides the title first."""
        if self.rules.title_knockout:
            return [*self.rounds, *self.zones]
        return [*self.zones, *self.rounds]

    def results(self, team: str, result: TeamResult) -> list[HasResult]:
        """List this result in each of the team's matches after the cut-off, pinned or not."""
        own = (match for match in self._to_come if team in match.pair)
        return [HasResult(each, "home" if each.home == team else "away", result) for each in own]

    def condition(self, subject: Subject, predicate: Predicate, negated: bool = False) -> Condition:
        """Make a condition, or refuse one that has no meaning in this competition."""
        if isinstance(predicate, Above) and subject.teams == (predicate.rival,):
            raise InputError(f"{predicate.rival} cannot finish above themselves. Name a rival.")
        if isinstance(predicate, Threshold):
            if not self.rules.has_table:
                raise InputError("A cup has rounds, and no places or table. Ask about a round.")
            size = max(map(self.season.places_for, subject.teams or self.season.teams))
            place = predicate.number
            if (predicate.measure, predicate.relation) == ("place", "=") and not 0 < place <= size:
                raise InputError(f"There is no {ordinal(place)} place among {size} teams.")
        return Condition(subject, predicate, negated)
