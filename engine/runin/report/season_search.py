"""Lists, searches and tabulates individual simulated seasons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from runin.analysis.events.conditions import Condition, all_hold
from runin.analysis.events.event_chance import counted_batches
from runin.analysis.knockout_scores import knockout_scores
from runin.competition.match import Match
from runin.competition.season import in_playing_order
from runin.errors import InputError
from runin.grammar import listed as in_a_list
from runin.progress import Progress, no_progress
from runin.report.content import Cell, Column, Table
from runin.report.knockout_rows import score_text
from runin.report.provenance import edit_text
from runin.report.tables.forecast_tables import TEAM, standings_table, without_empty_columns
from runin.report.text.event_sentences import cannot_happen, clause, place_range
from runin.report.text.knockout_sentences import prize_phrase
from runin.simulation.forecast import Forecast
from runin.simulation.run import batches
from runin.simulation.setup import MAX_RUNS
from runin.simulation.simulated_seasons import NOT_PLAYED, SimulatedSeasons

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

FURTHER_SEARCHED = 3_000_000  # Beyond the forecast's own seasons.


class Selection(NamedTuple):
    """Some of a batch's seasons."""

    batch: SimulatedSeasons
    before: int  # How many seasons come before the batch.
    listed: NDArray[np.intp]  # Where they stand in `SimulatedSeasons.listing`.


@dataclass(frozen=True, eq=False)
class SimulatedSeason:
    forecast: Forecast
    batch: SimulatedSeasons
    listed: int  # Where it stands in `SimulatedSeasons.listing`.
    number: int  # From 1, as in an exported file.

    @property
    def index(self) -> int:
        """Return the season's index in the batch's arrays."""
        return int(self.batch.listing[self.listed])

    def order(self) -> list[str]:
        """List the teams as `table` does: group by group or, in a cup, by how far they go."""
        if self.batch.rules.has_table:
            return [row.team for row in self.batch.table(self.index)]
        furthest = next(iter(self.batch.knockouts.values())).furthest_round[:, self.index]
        return [self.forecast.teams[team] for team in np.argsort(-furthest, kind="stable")]

    def summary(self) -> str:
        opening, rules = f"In season {self.number:,}", self.batch.rules
        if (stage := rules.title_knockout) and stage.name in self.batch.knockouts:
            winner, loser = self._finalists(stage.name)
            return f"{opening}, {winner} win {prize_phrase(rules, stage)}, beating {loser}."
        first, *_, last = table = self.batch.table(self.index)
        if self.batch.season.groups:
            return (
                f"{opening}, {in_a_list([r.team for r in table if r.place == 1])} win their groups."
            )
        return (
            f"{opening}, {first.team} finish first on {first.points} points, "
            f"and {last.team} last on {last.points}."
        )

    def table(self) -> Table:
        """Return the final table, with the zone that each team ends in after any knockout."""
        inside = {zone: self.batch.in_zone(zone)[:, self.index] for zone in self.forecast.zones}
        standings, season = self.batch.table(self.index), self.batch.season
        places, ends = {row.team: row.place for row in standings}, list[Cell]()
        for team in (order := self.order()):
            zones = [zone for zone in inside if inside[zone][season.teams.index(team)]]
            # Zones overlap. The last round says most, then a play-off's zone, then the first.
            zones.sort(key=lambda zone: zone.places[0] <= places[team] <= zone.places[1])
            zones.sort(key=lambda zone: 1 if zone.round is None else -zone.round)
            ends.append(zones[0].name if zones else None)
        if self.batch.rules.has_table:
            table = standings_table(standings, season.groups)
        else:
            table = Table("", [TEAM], [[team] for team in order])
        last = Column("Reached" if self.batch.rules.title_knockout else "Zone")
        rows = [[*row, end] for row, end in zip(table.rows, ends, strict=True)]
        return Table(f"Simulated season {self.number:,}", [*table.columns, last], rows)

    def scorelines(self, team: str | None = None) -> Table:
        """Tabulate every sampled or pinned score, or those of one team. The knockouts come last."""
        pins = {e.fixture: edit_text(e) for e in self.forecast.setup.scenario.edits if e.pin}
        pinned = [match for match in self.batch.season.results if match.fixture in pins]
        table = [*(m for m in pinned if not m.knockout), *self.batch.scorelines(self.index)]
        rounds = [tie.round for stage in self.batch.rules.knockouts for tie in stage.ties]
        knockout = [*(m for m in pinned if m.knockout), *self._knockout_matches()]
        knockout.sort(key=lambda match: rounds.index(match.knockout))

        def what_if(match: Match) -> str | None:
            if match in pinned or not match.knockout:
                return pins.get(match.fixture)
            return None if match.played else "picked"

        rows: list[list[Cell]] = [
            [m.date, m.knockout or None, *_result_cells(m), what_if(m)]
            for m in (*in_playing_order(table), *knockout)
            if team in (None, *m.pair)
        ]
        titles = "Round", "Home", "Score", "Away", "What-if"
        columns = [Column("Date", "date"), *map(Column, titles)]
        return without_empty_columns(Table("Scorelines", columns, rows))

    def play_offs(self) -> list[str]:
        """Describe how each knockout ended, apart from the one that `summary` describes."""
        return [
            "{}: {} come through, at the expense of {}.".format(name, *self._finalists(name))
            for name, played in self.batch.knockouts.items()
            if not played.stage.decides_title
        ]

    def _finalists(self, stage: str) -> list[str]:
        return [
            self.forecast.teams[t] for t in self.batch.knockouts[stage].finalists[:, self.index]
        ]

    def _knockout_matches(self) -> Iterator[Match]:
        """Yield the sampled legs, and a match with no score for each tie that a pin overruled."""
        scores, names = knockout_scores(self.batch, np.array([self.index])), self.forecast.teams
        scored = set()
        for number, leg in enumerate(scores.legs):
            (home, away), goals = scores.teams[:, 0, number], scores.goals[:, 0, number].tolist()
            if NOT_PLAYED not in goals:
                scored.add(leg.tie)
                sides: dict[int, Literal["home", "away"]] = {int(home): "home", int(away): "away"}
                yield Match(
                    names[home],
                    names[away],
                    leg.date,
                    tuple(goals),
                    knockout=leg.tie.round,
                    extra_time=bool(scores.extra_time[0, number]),
                    shoot_out_winner=sides.get(int(scores.shoot_out_winner[0, number])),
                )
        scenario = self.forecast.setup.scenario
        for played in self.batch.knockouts.values():
            for tie in played.stage.ties if played.is_played[self.index] else ():
                winner, loser = (names[t] for t in played.ties[tie.name].outcome[:, self.index])
                if tie not in scored and scenario.pinned_winner(tie.round, (winner, loser)):
                    yield Match(winner, loser, knockout=tie.round)


def _result_cells(match: Match) -> list[str]:
    """Write the teams either side of the score, and mark the winner of a shoot-out."""
    sides = ("home", match.home), ("away", match.away)
    home, away = (team + " (pens)" * (match.shoot_out_winner == side) for side, team in sides)
    return [home, score_text(replace(match, shoot_out_winner=None), " – ") or "beat", away]


def selections(
    forecast: Forecast,
    count: int,
    conditions: Sequence[Condition] = (),
    progress: Progress = no_progress,
) -> Iterator[Selection]:
    """Yield the first `count` seasons, or as many as a search finds that meet the conditions.

    The forecast's own come first; any more are those of the next seed.
    """
    limit = forecast.runs + FURTHER_SEARCHED if conditions else count
    seen = found = 0

    def keep_watch(_: float) -> None:
        progress(min(max(seen / limit, found / count), 1))

    for batch in _every_batch(forecast, keep_watch):
        listed = np.arange(min(batch.size, limit - seen))
        if conditions:
            listed = listed[all_hold(conditions, batch).take(batch.listing[listed])]
        yield Selection(batch, seen, listed[: count - found])
        seen, found = seen + batch.size, found + len(listed)
        if seen >= limit or found >= count:
            return


def find_season(
    forecast: Forecast,
    conditions: Sequence[Condition],
    proofs: "Proofs | None" = None,
    after: int = 0,
    progress: Progress = no_progress,
) -> SimulatedSeason:
    """Find the next season after number `after` that meets the conditions, or else the first."""
    if proofs:
        check_possible(forecast, conditions, proofs)
    first = None
    for batch, before, listed in selections(forecast, MAX_RUNS, conditions, progress):
        if len(later := listed[listed >= after - before]):
            return SimulatedSeason(forecast, batch, int(later[0]), before + int(later[0]) + 1)
        if first is None and len(listed):
            first = SimulatedSeason(forecast, batch, int(listed[0]), before + int(listed[0]) + 1)
    if first is None:
        raise not_found(forecast, conditions)
    return first


def check_possible(forecast: Forecast, conditions: Sequence[Condition], proofs: "Proofs") -> None:
    """Refuse to search for what is proved impossible."""
    for condition in conditions:
        if condition.verdict(proofs) is False:
            said = [cannot_happen(condition, forecast.setup), place_range(condition, proofs)]
            raise InputError(" ".join(filter(None, said)))


def not_found(forecast: Forecast, conditions: Sequence[Condition]) -> InputError:
    return InputError(
        f"In none of {forecast.runs + FURTHER_SEARCHED:,} simulated seasons is it true that "
        f"{clause(conditions, forecast.setup)}. That does not prove it impossible."
    )


def _every_batch(forecast: Forecast, progress: Progress) -> Iterator[SimulatedSeasons]:
    # More runs of the same seed would alter the forecast's last batch.
    further = replace(forecast.setup, seed=forecast.setup.seed + 1, runs=MAX_RUNS)
    return chain(counted_batches(forecast, progress), batches(further, progress))
