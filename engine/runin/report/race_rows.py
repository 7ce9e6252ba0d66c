"""The table as it stands during a round, with each team's chance in the race that it is in."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from runin.analysis.chance import Chance
from runin.analysis.clinching.permutations import lines_of
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.round_preview import CheeringGuide
from runin.analysis.zone_targets import (
    aim_title,
    proved_chances,
    reach_chances,
    title_zone,
    usual_zone,
)
from runin.competition.rules import Zone
from runin.report.projection import group_names
from runin.simulation.forecast import Forecast
from runin.standings.live_table import table_as_it_stands
from runin.standings.table import Standing, league_table

SETTLED = 0.005  # A smaller chance is no race.

_usual_zones: WeakKeyDictionary[Forecast, list[Zone]] = WeakKeyDictionary()


class RaceRow(NamedTuple):
    team: str
    race: str  # Such as "Title" or "Play-offs or better".
    colour: str
    chance: Chance
    was: Chance  # Without what-ifs or live scores.
    standing: Standing | None = None  # None once only a knockout is left.
    group: str = ""
    rise: int = 0  # In places, since the round began.
    ends_zone: bool = False  # A zone's line runs beneath this place.
    is_playing: bool = False


def race_rows(guide: CheeringGuide, baseline: Forecast, proofs: Proofs | None) -> list[RaceRow]:
    """List the table or, once it is over, the teams left in the knockout for the title.

    The baseline chooses each team's race, so that no score changes the question.
    """
    forecast = guide.preview.forecast
    season, rules = forecast.season, forecast.setup.rules
    if baseline not in _usual_zones:
        _usual_zones[baseline] = _races(baseline)
    zones = dict(zip(baseline.teams, _usual_zones[baseline], strict=True))
    is_table_over = baseline.season.is_table_over
    if is_table_over and (title := title_zone(forecast.zones)):
        zones = dict.fromkeys(zones, title)
    else:
        title, zones[guide.team] = None, guide.zone
    now = {zone: proved_chances(forecast, proofs, zone) for zone in {*zones.values()}}
    was = {zone: proved_chances(baseline, None, zone) for zone in now}
    playing = {team for match in season.matches if match.in_play for team in match.pair}
    rows = {
        team: RaceRow(
            team,
            aim_title(zone, season),
            zone.colour,
            now[zone][n],
            was[zone][n],
            is_playing=team in playing,
        )
        for n, (team, zone) in enumerate(zones.items())
    }
    if title:
        alive = {team for each in guide.preview.matches for team in each.match.pair}
        alive = {team for team in alive if not rows[team].chance.proved}  # Not for third place.
        left = (row for row in rows.values() if row.was.value or row.team in alive)
        return sorted(left, key=lambda row: -row.was.value)
    this_round = {each.match.fixture for each in guide.preview.matches}
    earlier = tuple(m.with_score(None) if m.fixture in this_round else m for m in season.matches)
    before = {row.team: row.place for row in league_table(replace(season, matches=earlier), rules)}
    has_begun = any(match.played for match in earlier)
    lines, groups = {line.place for line in lines_of(rules, forecast.zones)}, group_names(season)
    return [
        rows[row.team]._replace(
            standing=row,
            group=groups.get(row.team, ""),
            rise=(before[row.team] - row.place) * has_begun,
            ends_zone=row.place in lines,
        )
        for row in table_as_it_stands(season, rules, forecast.sample.outcome_pins)
    ]


def _races(forecast: Forecast) -> list[Zone]:
    """Choose each team's usual zone or, if that is settled, one that it is set for.

    These are the table's races, so the knockout's rounds after the first are left out.
    """
    zones = [zone for zone in forecast.zones if not zone.round] or list(forecast.zones)
    chances = {zone: reach_chances(forecast, zone) for zone in zones}
    races = []
    for team, name in enumerate(forecast.teams):
        usual = usual_zone(forecast, team, zones)
        likely = (zone for zone in zones if chances[zone][team] > 0.5)
        is_through = usual.round == 0 and chances[usual][team] > 1 - SETTLED
        is_playing = any(name in tie.teams and not tie.winner for tie in forecast.season.ties)
        is_open = chances[usual][team] >= SETTLED and not is_through
        races.append(usual if is_open or is_playing else next(likely, usual))
    return races
