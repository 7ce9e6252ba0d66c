"""Suggest the teams that leave and join a league, from its final table and those beside it."""

import re
from collections.abc import Iterator
from statistics import mean
from typing import Literal, NamedTuple

from msgspec.structs import replace

from runin.competition.cutoff import LATEST, is_finished
from runin.competition.rules import Zone
from runin.competition.scenario import BASELINE
from runin.competition.season import Season
from runin.competition.zones import zone_if_cancelled, zones_for
from runin.errors import InputError
from runin.model.model_settings import ModelSettings
from runin.model.pool import is_league
from runin.project.format_choice import with_format_found
from runin.project.project import Project
from runin.readers.values.season_labels import years_in
from runin.report.text.numbers import format_chance
from runin.simulation.run import simulate
from runin.standings.table import league_table

Direction = Literal["promoted", "relegated"]

_RUNS = 4_000
_ZONE_WORDS: dict[Direction, str] = {
    "promoted": "promot|going up",
    "relegated": "relegat|going down",
}


class Move(NamedTuple):
    team: str
    reason: str  # Such as "relegated", or "41% likely to be promoted".
    is_guess: bool = False  # The results do not yet settle it.

    def __str__(self) -> str:
        return f"{self.team} ({self.reason})" if self.reason else self.team


def leavers(project: Project) -> list[Move]:
    """List the teams that go up or down, play-offs included, or else are the likeliest to."""
    return [move for direction in _ZONE_WORDS for move in _moves(project, direction)]


def joiners(project: Project) -> list[Move]:
    """List the teams that come from the divisions above and below, if the evidence has those."""
    found = []
    for other, direction in _neighbours(project):
        origin = f" from {other.name}" if other.name else ""
        try:
            found += [m._replace(reason=m.reason + origin) for m in _moves(other, direction)]
        except InputError:  # Its format is unclear, so it suggests nobody.
            continue
    return found


def play_off_notes(project: Project) -> Iterator[str]:
    """Name the teams in a play-off against another division, whose result is not in the season."""
    if not (project.rules.has_table and project.schedule.season.is_table_over):
        return
    season, rules = project.schedule.season, project.rules
    table = league_table(season, rules)
    for zone in zones_for(rules, season):
        if any(_direction_named(zone, each) for each in _ZONE_WORDS) and _is_play_off(zone):
            first, last = zone.places
            teams = [row.team for row in table if first <= row.place <= last]
            if (cancelled := zone_if_cancelled(rules, zone)) and (gap := cancelled[0].gap):
                upper, lower = (table[place - 1].points for place in sorted(gap.places))
                if upper - lower > gap.at_most:
                    continue
            if not any(team in tie.teams for tie in season.ties for team in teams):
                yield f"{zone.name}: {', '.join(teams)}. Its result is not known here."


def _moves(project: Project, direction: Direction) -> list[Move]:
    season, rules = project.schedule.season, project.rules
    zones = [z for z in zones_for(rules, season) if _direction_named(z, direction)]
    if not (zones := [zone for zone in zones if not _is_play_off(zone)]):
        return []
    if rules.rank_by == "points_per_game":  # It was curtailed, so the table stands.
        places = {place for z in zones for place in range(z.places[0], z.places[1] + 1)}
        return [Move(r.team, direction) for r in league_table(season, rules) if r.place in places]
    latest = replace(project, cut=LATEST, runs=_RUNS, model=ModelSettings())
    sample = simulate(latest.setup(BASELINE)).sample
    moving = sample.in_zone(zones[0])
    for zone in zones[1:]:
        moving = moving | sample.in_zone(zone)
    chances = dict(zip(season.teams, moving.mean(axis=1).tolist(), strict=True))
    likeliest = sorted(chances, key=lambda team: -chances[team])[: round(sum(chances.values()))]
    is_over = is_finished(season, rules)
    return [
        Move(team, direction)
        if is_over and chances[team] == 1
        else Move(
            team, f"{format_chance(chances[team], 0)} likely to be {direction}", is_guess=True
        )
        for team in likeliest
    ]


def _direction_named(zone: Zone, direction: Direction) -> bool:
    return re.search(_ZONE_WORDS[direction], zone.name, re.IGNORECASE) is not None


def _is_play_off(zone: Zone) -> bool:
    return re.search(r"play|group|round", zone.name, re.IGNORECASE) is not None


def _neighbours(project: Project) -> Iterator[tuple[Project, Direction]]:
    """Yield each division beside this one, with the way that its teams move to join this one.

    The division below is the one that now has last season's bottom teams. Without a last season,
    only a top division's single neighbour can be placed.
    """
    season, (history, evidence) = project.season, project.background
    others = [
        each
        for each in evidence
        if years_in(each.label) == years_in(season.label)
        and is_league(each)
        and {*each.teams}.isdisjoint(season.teams)
    ]
    zones = zones_for(project.rules, project.schedule.season)
    is_top = not any(_direction_named(zone, "promoted") for zone in zones)
    balance = _wins_less_defeats(history[-1]) if history else {}
    for other in others:
        moved = [balance[team] for team in other.teams if team in balance]
        if moved or (is_top and len(others) == 1):
            league = with_format_found(Project("", other))
            name = other.competition if league.rules.name == "generic" else league.rules.title
            is_above = bool(moved) and mean(moved) > 0
            yield replace(league, name=name), "relegated" if is_above else "promoted"


def _wins_less_defeats(season: Season) -> dict[str, int]:
    balance = dict.fromkeys(season.teams, 0)
    for match in season.results:
        won = (match.outcome == "home") - (match.outcome == "away")
        balance[match.home] += won
        balance[match.away] -= won
    return balance
