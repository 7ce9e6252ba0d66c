"""The projected table as data, from which every interface and file format draws its own."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from runin.analysis.chance import CERTAIN, IMPOSSIBLE, Chance, proved_or_sampled
from runin.analysis.round_chances import main_knockout, rounds_rows
from runin.competition.season import Season
from runin.competition.split import awaits_split
from runin.report.text.headline import starts_level
from runin.simulation.forecast import Forecast
from runin.standings.table import Standing

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs


@dataclass(frozen=True)
class ProjectedRow:
    """One team's record so far and its forecast. Places count from 1, within any drawn group."""

    index: int  # In `Forecast.teams`.
    standing: Standing
    place_now: int
    mean_points: float
    points_range: tuple[int, int]  # The middle 80% of simulated seasons.
    zones: list[Chance]  # In the order of `Forecast.zones`.
    places: list[Chance]
    bounds: tuple[int, int] | None  # The best and worst possible place, if there are proofs.
    group: str = ""  # The name of its drawn group or conference, if the table has any.
    through: Chance | None = None  # Of reaching the knockout for the title, if there is one.

    @property
    def team(self) -> str:
        return self.standing.team


def projected_rows(forecast: Forecast, proofs: "Proofs | None" = None) -> list[ProjectedRow]:
    """Return a row for each team, in `projected_order`. Without proofs, no chance is proved."""
    now = {row.team: row for row in forecast.table}
    means, ranges = forecast.mean_points.tolist(), forecast.points_range().tolist()
    groups, through = group_names(forecast.season), _chances_of_going_through(forecast, proofs)
    return [
        ProjectedRow(
            team,
            now[name := forecast.teams[team]],
            now[name].place,
            means[team],
            tuple(ranges[team]),
            zone_chances(forecast, proofs, team),
            place_chances(forecast, proofs, team),
            (int(proofs.best[team]), int(proofs.worst[team])) if proofs else None,
            groups.get(name, ""),
            through.get(team),
        )
        for team in projected_order(forecast)
    ]


def projected_order(forecast: Forecast) -> list[int]:
    """Order the teams group by group and by mean place or, in a cup, by how far they go."""
    if not forecast.setup.rules.has_table and (stage := main_knockout(forecast)):
        return [row.index for row in rounds_rows(forecast, stage)]
    numbers = {team: n for n, group in enumerate(forecast.season.groups) for team in group.teams}
    order = forecast.order
    if starts_level(forecast):
        order.sort()
    return sorted(order, key=lambda team: numbers.get(forecast.teams[team], 0))


def group_names(season: Season) -> dict[str, str]:
    """Map each team to the name of its drawn group. It is empty for a single table or a cup."""
    return {team: name for team, name in season.group_name_by_team.items() if name}


def standing_record(row: Standing, season: Season) -> dict[str, object]:
    """Return a table's row for a program to read, with any drawn group by its name."""
    group = group_names(season).get(row.team) if season.groups else row.group
    return {**asdict(row), "group": group, "goal_difference": row.goal_difference}


def _chances_of_going_through(forecast: Forecast, proofs: "Proofs | None") -> dict[int, Chance]:
    stage = main_knockout(forecast)
    if not (stage and stage.decides_title and forecast.setup.rules.has_table):
        return {}
    return {row.index: row.reaches[stage.rounds[0]] for row in rounds_rows(forecast, stage, proofs)}


def zone_chances(forecast: Forecast, proofs: "Proofs | None", team: int) -> list[Chance]:
    """Return the team's chance of ending in each of the forecast's zones."""
    return [
        proved_or_sampled(proofs.certain(team, zone) if proofs else None, chance)
        for zone, chance in zip(forecast.zones, forecast.zone_chances[team].tolist(), strict=True)
    ]


def place_chances(forecast: Forecast, proofs: "Proofs | None", team: int) -> list[Chance]:
    """Return the team's chance of ending in each place."""
    chances = forecast.position_chances[team].tolist()
    if not proofs:
        return [Chance(chance) for chance in chances]
    best, worst = proofs.best[team], proofs.worst[team]
    return [
        IMPOSSIBLE if not best <= place <= worst else CERTAIN if best == worst else Chance(chance)
        for place, chance in enumerate(chances, 1)
    ]


def total_chances(forecast: Forecast, team: int) -> list[Chance]:
    """Return the team's chance of ending on each of the forecast's points totals.

    Totals that are out of reach are proved impossible, unless a split could yet change the points
    or the fixtures are only assumed.
    """
    name, rules = forecast.teams[team], forecast.setup.rules
    chances = [Chance(chance) for chance in forecast.point_chances[team].tolist()]
    if rules.assumption or awaits_split(forecast.season, rules):
        return chances
    now = next(row for row in forecast.table if row.team == name)
    remaining = forecast.season.without_knockouts.remaining
    left = sum(name in match.pair for match in remaining) - now.open_scores
    least, most = now.points + rules.loss * left, now.points + rules.win * left
    for index, total in enumerate(forecast.point_totals.tolist()):
        if not left and total == now.points:
            chances[index] = CERTAIN
        elif not least <= total <= most and not chances[index].value:
            chances[index] = IMPOSSIBLE
    return chances
