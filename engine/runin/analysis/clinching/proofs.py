"""Proves what is certain whatever the remaining results. Only that may be shown as 0% or 100%.

Every claim is sound. Where a tie, a format or a search limit leaves a case open, less is claimed.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Literal

from msgspec import structs

from runin.analysis.clinching.best_placed import best_placed
from runin.analysis.clinching.knockout_bounds import KnockoutBounds
from runin.analysis.clinching.place_bounds import PlaceBounds
from runin.analysis.clinching.table_bounds import Pins
from runin.competition.match import OUTCOMES, Fixture, Outcome
from runin.competition.rules import Rules, Zone
from runin.competition.scenario import BASELINE, Scenario
from runin.competition.season import Season, TieState
from runin.competition.slots import LoserOf, WinnerOf
from runin.competition.stages import KnockoutStage, TableStage
from runin.competition.zones import last_good_place, zone_if_cancelled
from runin.progress import Progress, no_progress
from runin.simulation.forecast import Forecast
from runin.standings.table import league_table

Prospect = Literal["secured", "own_hands", "open", "lost"]
"""The state of a team's aim, which is a wanted zone or better, or to stay above an unwanted one."""

_MOST_OWN_MATCHES = 5  # With this few matches left, each way of reaching a total is tried.


@dataclass(frozen=True, eq=False)
class Proofs:
    """Each team's proved best and worst place, and what follows from them.

    Teams are indices of `season.teams`, places count from 1, and zones are `Forecast.zones`.
    """

    season: Season
    rules: Rules
    pins: Pins
    best: tuple[int, ...]
    worst: tuple[int, ...]
    bounds: PlaceBounds
    aggregates: Mapping[str, "Proofs"]  # For each aggregate table, by name.
    scenario: Scenario = BASELINE  # For its pins of who goes through.

    def certain(self, team: int, zone: Zone) -> bool | None:
        """Return True if the team must end in the zone, False if it cannot, and otherwise None."""
        if zone.round is not None or zone.table:
            return self._certain_elsewhere(team, zone)
        return _agreed(self._certain_by_place(team, each) for each in self._versions(zone))

    def _certain_by_place(self, team: int, zone: Zone) -> bool | None:
        first, last = zone.places
        best, worst = self._range(team, zone.skips_ineligible)
        joins = [self._joins(team, zone, play_off) for play_off in self.rules.knockouts]
        if first <= best <= worst <= last or True in joins:
            return True
        return False if max(best, first) > min(worst, last) and None not in joins else None

    def secured(self, team: int, zone: Zone) -> bool | None:
        """Return whether the team's aim (see `Prospect`) is surely met or missed; None if open."""
        if zone.round is not None:
            return self._certain_elsewhere(team, zone)
        if zone.table in self.aggregates:
            return self.aggregates[zone.table].secured(team, structs.replace(zone, table=""))
        if zone.table:
            return None
        return _agreed(self._secured_by_place(team, each) for each in self._versions(zone))

    def _secured_by_place(self, team: int, zone: Zone) -> bool | None:
        best, worst = self._range(team, zone.skips_ineligible)
        line = last_good_place(zone)
        joins = [self._joins(team, zone, play_off) for play_off in self.rules.knockouts]
        if True in joins:
            return zone.wanted
        if worst <= line and (zone.wanted or None not in joins):
            return True
        return False if best > line and not (zone.wanted and None in joins) else None

    def _versions(self, zone: Zone) -> list[Zone]:
        """List the places that the zone may turn out to have, as a gap can cancel a play-off."""
        cancelled = zone_if_cancelled(self.rules, zone)
        if cancelled is None or not self._has_places_for(cancelled[0]):
            return [zone]
        is_played = self._is_played(cancelled[0])
        return [zone] * (is_played is not False) + [cancelled[1]] * (is_played is not True)

    def _has_places_for(self, play_off: KnockoutStage) -> bool:
        skipped = play_off.skips_ineligible * len(self._barred())
        return max(play_off.entry_places) <= len(self.best) - skipped

    def _is_played(self, play_off: KnockoutStage) -> bool | None:
        """Return whether the points gap surely lets a play-off take place, or surely does not."""
        gap, table, rules = play_off.gap, self.bounds.final, self.rules
        if gap is None or self.season.ties_of(play_off.name):
            return True
        is_by_points = rules.rank_by == "points" and not (rules.split or self.season.groups)
        if table and is_by_points and not self._barred():
            # A place's total lies between that place's among the least totals and the greatest.
            least, most = sorted(table.least), sorted(table.most)
            upper, lower = sorted(gap.places)
            if most[-upper] - least[-lower] <= gap.at_most:
                return True
            if least[-upper] - most[-lower] > gap.at_most:
                return False
        return False if self._walkover(play_off) else None

    def plays_in(self, team: int, stage: KnockoutStage, round_name: str) -> bool | None:
        """Return whether the team surely plays in this round or surely does not; None if open."""
        ties = [tie for tie in stage.ties if tie.round == round_name]
        return self._knockouts[stage.name].plays_in(team, ties)

    def wins(self, team: int, stage: KnockoutStage, tie_name: str) -> bool | None:
        """Return whether the team surely wins this tie or surely does not; None if open."""
        return self._knockouts[stage.name].fills(team, WinnerOf(tie_name))

    def _certain_elsewhere(self, team: int, zone: Zone) -> bool | None:
        """Judge a zone that is a knockout round, or places in an aggregate table."""
        if zone.round is None or (stage := self.rules.title_knockout) is None:
            table = self.aggregates.get(zone.table)
            return table.certain(team, structs.replace(zone, table="")) if table else None
        if ties := stage.ties_from(zone.round):
            return self._knockouts[stage.name].plays_in(team, ties)
        return self.wins(team, stage, stage.final.name)

    @cached_property
    def _knockouts(self) -> dict[str, KnockoutBounds]:
        found, table = {}, self.bounds.final
        for stage in self.rules.knockouts:
            ranges = [self._range(team, stage.skips_ineligible) for team in range(len(self.best))]
            is_plain = self.season.groups and not (stage.skips_ineligible and self._barred())
            compared = best_placed(stage, table, ranges) if table and is_plain else []
            found[stage.name] = KnockoutBounds(stage, self.season, ranges, self.scenario, compared)
        return found

    def secured_after(
        self, outcomes: Pins, team: int, zone: Zone, progress: Progress = no_progress
    ) -> bool | None:
        """Return `secured` as it would be if some more matches had these outcomes."""
        bounds, best, worst = self._supposing(outcomes, progress), list(self.best), list(self.worst)
        best[team], worst[team] = bounds.best(team), bounds.worst(team)
        return replace(self, best=tuple(best), worst=tuple(worst), bounds=bounds).secured(
            team, zone
        )

    def surely_above(self, team: int, rival: int) -> bool:
        one, other = (self.season.group_of(self.season.teams[each]) for each in (team, rival))
        if one != other:
            return False
        return self.worst[team] <= self.best[rival] or self.bounds.surely_above(team, rival)

    def prospect(self, team: int, zone: Zone, progress: Progress = no_progress) -> Prospect:
        """Classify the team's aim. It is in its own hands if winning every match secures it."""
        if (secured := self.secured(team, zone)) is not None:
            return "secured" if secured else "lost"
        wins: dict[Fixture, Outcome] = {
            fixture: "home" if fixture.home == self.season.teams[team] else "away"
            for fixture in self._own_fixtures(team)
        }
        place = self._safe_place(team, zone)
        assured = wins and place and self._supposing(wins, progress).assures(team, place)
        return "own_hands" if assured else "open"

    def reach(self, team: int) -> list[int]:
        """List, in rising order, every total that the team could end on or have at the split."""
        return sorted(self.bounds.current.totals(team)) if self.bounds.current else []

    def guarantee(self, team: int, zone: Zone, progress: Progress = no_progress) -> int | None:
        """Return the lowest total in the team's `reach` that secures its aim, if any does."""
        bounds, place = self._supposing({}, progress), self._safe_place(team, zone)
        totals = self.reach(team) if place else []
        lowest = bisect_left(totals, True, key=lambda total: bounds.assures(team, place, total))
        # The bound for "at least this total" can be too cautious, so exact totals are tried next.
        while lowest and self._assured_on(team, place, totals[lowest - 1], bounds, progress):
            lowest -= 1
        return totals[lowest] if lowest < len(totals) else None

    def _assured_on(
        self, team: int, place: int, total: int, bounds: PlaceBounds, progress: Progress
    ) -> bool:
        fixtures, rules, table = self._own_fixtures(team), self.rules, bounds.current
        if len(fixtures) > _MOST_OWN_MATCHES or table is None or not table.is_exact:
            return False
        gains = {"home": (rules.win, rules.loss), "away": (rules.loss, rules.win)}
        sides = [fixture.away == self.season.teams[team] for fixture in fixtures]
        start = table.least[team] - len(fixtures) * min(rules.win, rules.draw, rules.loss)
        for outcomes in product(OUTCOMES, repeat=len(fixtures)):
            gain = sum(
                gains[outcome][side] if outcome in gains else rules.draw
                for outcome, side in zip(outcomes, sides, strict=True)
            )
            supposed = dict(zip(fixtures, outcomes, strict=True))
            if start + gain == total and not self._supposing(supposed, progress).assures(
                team, place
            ):
                return False
        return True

    def _own_fixtures(self, team: int) -> list[Fixture]:
        name = self.season.teams[team]
        fixtures = (
            match.fixture for match in self.season.without_knockouts.remaining if name in match.pair
        )
        return [fixture for fixture in fixtures if fixture not in self.pins]

    def _supposing(self, outcomes: Pins, progress: Progress) -> PlaceBounds:
        return PlaceBounds(self.season, self.rules, {**self.pins, **outcomes}, progress)

    def _safe_place(self, team: int, zone: Zone) -> int:
        """Return the lowest place that secures the team's aim, or 0 if none does."""

        def leaves_open(place: int) -> bool:
            best, worst = list(self.best), list(self.worst)
            best[team], worst[team] = 1, place
            return not replace(self, best=tuple(best), worst=tuple(worst)).secured(team, zone)

        places = range(1, self.season.place_count + 1)
        return 0 if leaves_open(1) else bisect_left(places, True, lo=1, key=leaves_open)

    def _barred(self) -> list[int]:
        return [n for n, team in enumerate(self.season.teams) if team in self.rules.ineligible]

    def _range(self, team: int, skips_ineligible: bool) -> tuple[int, int]:
        """Return the team's best and worst place, among eligible teams if `skips_ineligible`."""
        barred = self._barred() if skips_ineligible else []
        if not barred:
            return self.best[team], self.worst[team]
        if team in barred:
            return len(self.best) + 1, len(self.best) + 1
        if group := self.season.group_of(self.season.teams[team]):
            barred = [each for each in barred if self.season.teams[each] in group.teams]
        places = range(self.best[team], self.worst[team] + 1)
        best = min(place - sum(self.best[each] < place for each in barred) for place in places)
        worst = max(place - sum(self.worst[each] <= place for each in barred) for place in places)
        return max(best, 1), min(worst, len(self.best) - len(barred))

    def _joins(self, team: int, zone: Zone, play_off: KnockoutStage) -> bool | None:
        """Return whether the play-off surely puts the team in the zone or not; None if open."""
        ends, skips, places = play_off.joins, play_off.skips_ineligible, play_off.entry_places
        if zone.name not in ends or not self._has_places_for(play_off):
            return False
        if self.season.ties_of(play_off.name):
            finalists: list[WinnerOf | LoserOf] = [
                WinnerOf(play_off.final.name),
                LoserOf(play_off.final.name),
            ]
            slots = (slot for slot, end in zip(finalists, ends, strict=True) if end == zone.name)
            verdicts = [self._knockouts[play_off.name].fills(team, slot) for slot in slots]
            return True if True in verdicts else None if None in verdicts else False
        if unplayed := self._walkover(play_off):
            return (team, zone.name) in zip(unplayed, ends, strict=True)
        best, worst = self._range(team, skips)
        return None if any(best <= place <= worst for place in places) else False

    def _walkover(self, play_off: KnockoutStage) -> tuple[int, int] | None:
        """Return the winner and loser, if the points gap is sure to be too wide for a tie."""
        gap, table = play_off.gap, self.bounds.final
        if gap is None or table is None:
            return None
        ranges = [self._range(team, play_off.skips_ineligible) for team in range(len(self.best))]
        if any((place, place) not in ranges for place in gap.places):
            return None
        upper, lower = (ranges.index((place, place)) for place in sorted(gap.places))
        return (upper, lower) if table.least[upper] - table.most[lower] > gap.at_most else None


def _agreed(verdicts: Iterable[bool | None]) -> bool | None:
    first, *others = verdicts
    return first if all(each == first for each in others) else None


def proofs_of(forecast: Forecast, progress: Progress = no_progress) -> Proofs:
    """Prove each team's best and worst possible place under the forecast's rules and what-ifs."""
    setup, seen = forecast.setup, forecast.position_counts[:, [0, -1]].astype(bool).tolist()
    proofs = prove(forecast.season, setup.rules, setup.scenario.outcome_pins, progress, seen)
    return replace(proofs, scenario=setup.scenario)


def prove(
    season: Season,
    rules: Rules,
    outcome_pins: Pins,
    progress: Progress = no_progress,
    seen_at_ends: Sequence[Sequence[bool]] = (),
) -> Proofs:
    """Prove each team's best and worst possible place, given the pinned outcomes.

    `seen_at_ends` says whether each team came first, and last, in a simulated season. That bound
    then needs no search.
    """
    best: list[int] = []
    worst: list[int] = []

    def report(_: float = 0) -> None:
        progress(len(worst) / len(season.teams))

    bounds = PlaceBounds(season, rules, outcome_pins, report)
    for team in range(len(season.teams)):
        report()
        came_first, came_last = seen_at_ends[team] if seen_at_ends else (False, False)
        best.append(1 if came_first else bounds.best(team))
        worst.append(season.place_count if came_last else bounds.worst(team))
    for stage in rules.knockouts:
        final = season.final_of(stage)
        if stage.decides_places and final and final.winner:
            _apply_decider(final, season, best, worst)
            for team, place in _settled_places(stage, season, rules).items():
                best[team] = worst[team] = place
    aggregates = {
        stage.name: prove(*_as_one_table(stage, season, rules), outcome_pins, report)
        for stage in rules.aggregates
        if not rules.split
    }
    return Proofs(season, rules, outcome_pins, tuple(best), tuple(worst), bounds, aggregates)


def _apply_decider(final: TieState, season: Season, best: list[int], worst: list[int]) -> None:
    """Fix the places of a decider's two teams, if they share the same two places."""
    teams = sorted(final.teams, key=lambda team: team != final.winner)
    winner, loser = map(season.teams.index, teams)
    top = min(best[winner], best[loser])
    if max(worst[winner], worst[loser]) == top + 1:
        best[winner] = worst[winner] = top
        best[loser] = worst[loser] = top + 1


def _settled_places(stage: KnockoutStage, season: Season, rules: Rules) -> dict[int, int]:
    """Return the places of a play-off's entrants once all is played, unless they rest on lots."""
    if season.remaining or not all(tie.winner for tie in season.ties):
        return {}
    rows = [row for row in league_table(season, rules) if row.place in stage.entry_places]
    if any(row.decided_by in ("lots", "decider") for row in rows):
        return {}
    return {season.team_index[row.team]: row.place for row in rows}


def _as_one_table(stage: TableStage, season: Season, rules: Rules) -> tuple[Season, Rules]:
    """Restate an aggregate table as a plain league of all the matches that it counts."""
    earlier = season.earlier_tournament if stage.adds_earlier_tournament else ()
    matches = (*earlier, *season.table_matches)
    league = structs.replace(season, matches=matches, groups=(), ties=(), places_shown=())
    return league, structs.replace(rules, stages=(structs.replace(stage, meetings="listed"),))
