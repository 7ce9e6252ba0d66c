"""A forecast's tables, in which the teams stand in projected order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING

from runin.analysis.match_preview import preview
from runin.competition.rules import Zone
from runin.competition.season import Members
from runin.report.content import Cell, Column, Table
from runin.report.palette import printed
from runin.report.projection import (
    ProjectedRow,
    group_names,
    projected_order,
    projected_rows,
    total_chances,
)
from runin.report.provenance import edit_text
from runin.simulation.forecast import Forecast
from runin.standings.open_goals import OPEN_GOALS
from runin.standings.table import Standing

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

TEAM = Column("Team")
GROUP = Column("Group", divides=True)
_PROJECTION = (
    TEAM,
    Column("Played", "integer"),
    Column("Points", "integer"),
    Column("GD", "integer", signed=True),
    Column("Projected points", "number"),
)
# No lots have been drawn, nor any decider played: such teams stand in alphabetical order.
_UNSEPARATED: dict[str | None, str] = {
    "lots": "level: lots",
    "decider": "level: a decider",
    OPEN_GOALS: "level: goals open",
}
_OPEN_SCORES = "A picked outcome counts for its points. No score is picked, so it adds no goals."
_TINT = 0.6  # Every match has a likely outcome, so full-strength shading would be too loud.


def standings_table(standings: Sequence[Standing], groups: Sequence[Members] = ()) -> Table:
    """Tabulate a real or simulated table, or the season's `groups` one after another.

    The last four columns appear only when needed.
    """
    counts = ("Played", "Won", "Drawn", "Lost", "For", "Against")
    columns = [Column("Place", "integer"), TEAM, *(Column(name, "integer") for name in counts)]
    columns += [Column("GD", "integer", signed=True), Column("Points", "integer")]
    rows: list[list[Cell]] = []
    for row in standings:
        record = row.played, row.wins, row.draws, row.losses, row.goals_for, row.goals_against
        rows.append([row.place, row.team, *record, row.goal_difference, row.points])
    extras: dict[Column, list[Cell]] = {
        Column("Scores open", "integer"): [row.open_scores or None for row in standings],
        Column("Adjusted", "integer", signed=True): [-row.deducted or None for row in standings],
        Column("Group", "integer"): [
            None if r.group is None or groups else r.group + 1 for r in standings
        ],
        Column("Separated by"): [_UNSEPARATED.get(r.decided_by, r.decided_by) for r in standings],
    }
    for column, cells in extras.items():
        if any(cells):
            columns.append(column)
            rows = [[*row, cell] for row, cell in zip(rows, cells, strict=True)]
    caption = _OPEN_SCORES * any(row.open_scores for row in standings)
    names = {team: group.name for group in groups for team in group.teams}
    title = "Group tables" if groups else "League table"
    return with_groups(Table(title, columns, rows, caption), names)


def with_groups(table: Table, names: Mapping[str, str]) -> Table:
    """Put each team's group after its name, in a table whose teams run group by group."""
    if not names:
        return table
    at = table.columns.index(TEAM) + 1
    return replace(
        table,
        columns=[*table.columns[:at], GROUP, *table.columns[at:]],
        rows=[[*row[:at], names[str(row[at - 1])], *row[at:]] for row in table.rows],
        outlined={(row, column + 1) for row, column in table.outlined},
    )


def projected_table(forecast: Forecast, proofs: "Proofs | None" = None) -> Table:
    columns = [*_PROJECTION, Column("80% low", "integer"), Column("80% high", "integer")]
    columns += zone_columns(forecast)
    if proofs:
        columns += [Column("Best possible", "integer"), Column("Worst possible", "integer")]
    rows = [
        [*_projection_cells(row), *row.points_range, *row.zones, *(row.bounds or ())]
        for row in projected_rows(forecast, proofs)
    ]
    caption = "Four seasons in five end between the low and the high total."
    caption += f" {_OPEN_SCORES}" * any(row.open_scores for row in forecast.table)
    return _by_group(forecast, Table("Projected table", columns, rows, caption))


def _by_group(forecast: Forecast, table: Table) -> Table:
    return with_groups(table, group_names(forecast.season))


def _projection_cells(row: ProjectedRow) -> list[Cell]:
    now = row.standing
    return [row.team, now.played, now.points, now.goal_difference, row.mean_points]


def positions_table(forecast: Forecast, proofs: "Proofs | None" = None) -> Table:
    rows: list[list[Cell]] = [[row.team, *row.places] for row in projected_rows(forecast, proofs)]
    caption = "The chance of finishing in each place."
    columns = [TEAM, *place_columns(forecast)]
    return _by_group(forecast, Table("Position chances", columns, rows, caption))


def points_table(forecast: Forecast) -> Table:
    columns = [
        Column(str(total), "chance", colour="accent", square=True, group="Final points (% chance)")
        for total in forecast.point_totals
    ]
    rows: list[Sequence[Cell]] = [
        (forecast.teams[team], *total_chances(forecast, team)) for team in projected_order(forecast)
    ]
    caption = "The chance of finishing on each total."
    return _by_group(forecast, Table("Points distributions", [TEAM, *columns], rows, caption))


def fixtures_table(forecast: Forecast, team: str | None = None) -> Table:
    """Tabulate the matches still to play and those with a pinned score, for one team or all."""
    edits = {edit.fixture: edit for edit in forecast.setup.scenario.edits}
    columns = [
        Column("Date", "date"),
        Column("Round", "integer"),
        Column("Stage"),
        Column("Home"),
        Column("Away"),
        Column("Home win", "chance", colour=printed("home", _TINT)),
        Column("Draw", "chance", colour="draw"),
        Column("Away win", "chance", colour=printed("away", _TINT)),
        Column("Home expected goals", "number", 2),
        Column("Away expected goals", "number", 2),
        *[Column("In play")] * (is_live := bool(forecast.season.in_play)),
        Column("What-if"),
    ]
    rows: list[list[Cell]] = []
    groups = {} if forecast.setup.rules.table.meetings == "listed" else group_names(forecast.season)
    for match in forecast.season.matches:
        edit = edits.get(match.fixture)
        if (match.played and not (edit and edit.pin)) or team not in (None, *match.pair):
            continue
        ahead = preview(forecast.fit, match)
        figures = *ahead.scores.outcome.tolist(), *ahead.expected_goals
        live = [str(match.in_play) if match.in_play else None] * is_live
        what_if = edit_text(edit) if edit else None
        when = match.date, match.round, match.knockout or groups.get(match.home)
        rows.append([*when, match.home, match.away, *figures, *live, what_if])
    caption = "The model's chances for each match" + (", picked or not." if edits else ".")
    caption += " Those of a match in play allow for its score and minute." * is_live
    if any(match.knockout for match in forecast.season.remaining):
        caption += f" A knockout match’s are for 90 minutes{', or 120 in extra time' * is_live}."
    elif not rows:
        columns.remove(Column("Stage"))
    return without_empty_columns(Table("Fixture chances", columns, rows, caption))


def season_sheet(
    forecast: Forecast, proofs: "Proofs | None", actual: Mapping[str, int], finding: str
) -> Table:
    """Join the projected table to its heat map. `actual` has the real final places, if known."""
    projected, shown = projected_rows(forecast, proofs), table_zones(forecast)
    rows = [
        [
            *_projection_cells(row),
            "{} to {}".format(*row.points_range),
            *compress(row.zones, shown),
            *row.places,
        ]
        for row in projected
    ]
    columns = [
        *_PROJECTION,
        Column("80% range", "integer"),
        *compress(zone_columns(forecast), shown),
    ]
    places = [actual.get(row.team) for row in projected]
    outlined = {(row, len(columns) + place - 1) for row, place in enumerate(places) if place}
    note = "Blank squares are under 1%"
    note += "; a frame marks where each team really finished." if outlined else "."
    note += " GD leaves out picked outcomes." * any(row.open_margins for row in forecast.table)
    columns += place_columns(forecast)
    sheet = Table("Where each team may finish", columns, rows, finding, note, outlined)
    return _by_group(forecast, sheet)


def table_zones(forecast: Forecast) -> list[bool]:
    """Mark the zones that the table decides, of which going through to a knockout is one."""
    return [not zone.round for zone in forecast.zones]


def changes_table(forecast: Forecast, baseline: Forecast) -> Table:
    titles = "Projected points", *(zone.name for zone in forecast.zones)
    points = (forecast.mean_points - baseline.mean_points).tolist()
    zones = (100 * (forecast.zone_chances - baseline.zone_chances)).tolist()
    has_table = forecast.setup.rules.has_table
    changes = Table(
        "What the what-ifs change",
        [TEAM, *(Column(title, "number", signed=True) for title in titles)],
        [
            [forecast.teams[team], points[team] if has_table else None, *zones[team]]
            for team in projected_order(forecast)
        ],
        "The rise or fall that the what-ifs make: in points, and for zones in percentage points.",
    )
    return without_empty_columns(changes)


def zone_columns(forecast: Forecast) -> list[Column]:
    return [Column(zone.name, "chance", colour=zone.colour) for zone in forecast.zones]


def place_columns(forecast: Forecast) -> list[Column]:
    group = "Place (%)" if forecast.season.groups else "Final place (% chance)"
    return [
        Column(
            str(place), "chance", 1, place_colour(forecast.zones, place), square=True, group=group
        )
        for place in range(1, forecast.season.place_count + 1)
    ]


def place_colour(zones: Sequence[Zone], place: int) -> str:
    """Return the colour of the narrowest zone that holds the place."""
    around = [
        zone for zone in zones if not zone.table and zone.places[0] <= place <= zone.places[1]
    ]
    return min(around, key=lambda z: z.places[1] - z.places[0]).colour if around else "muted"


def without_empty_columns(table: Table) -> Table:
    kept = [
        index
        for index in range(len(table.columns))
        if not table.rows or any(row[index] is not None for row in table.rows)
    ]
    rows = [[row[index] for index in kept] for row in table.rows]
    return replace(table, columns=[table.columns[index] for index in kept], rows=rows)
