"""Builds the sheets of a tournament: its groups, its rounds, and an aggregate table's zones."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from runin.analysis.round_chances import RoundsRow
from runin.competition.rules import NO_PLACES, Zone
from runin.competition.stages import KnockoutStage, TableStage
from runin.competition.zones import TITLE
from runin.report.content import Cell, Column, Table
from runin.report.palette import BLUE, GOLD, with_places_through
from runin.report.tables.forecast_tables import TEAM
from runin_app.state.stage_progress import round_heading
from runin_app.tabs.season.season_rows import Field, Kind, Row, Sheet

_GROUP_COLUMNS: tuple[Kind, ...] = ("now", "team", "played", "difference", "points", "mean")


def single_table(whole: Sheet) -> Sheet:
    """Keep the table's own zones and the title, and going through if no zone marks that."""
    kept = [n for n, zone in enumerate(whole.zones) if not zone.table and zone.round is None]
    rounds = [n for n, zone in enumerate(whole.zones) if zone.round is not None]
    is_marked = any(whole.zones[n].wanted and whole.zones[n].places[1] > 1 for n in kept)
    kept += rounds[-1:] if is_marked else rounds[:1] + rounds[1:][-1:]
    return whole if len(kept) == len(whole.zones) else whole.with_zones(kept)


def groups(whole: Sheet, stage: KnockoutStage | None) -> Sheet:
    """Show the chance of reaching this title knockout or, if there is none, the table's zones."""
    first_round = [n for n, zone in enumerate(whole.zones) if zone.round == 0]
    if stage is None or not first_round:
        own = [n for n, zone in enumerate(whole.zones) if not zone.table]
        return whole.with_zones(own, _GROUP_COLUMNS)
    sheet = whole.with_zones(first_round, _GROUP_COLUMNS)
    colours = with_places_through(whole.place_colours, stage, len({r.group for r in whole.rows}))
    through = structs.replace(sheet.zones[0], name="Through")
    return replace(sheet, zones=[through], place_colours=colours)


def aggregate(whole: Sheet, table: TableStage) -> Sheet:
    """List every team's chances in an aggregate table, the best prospects first."""
    sheet = whole.with_zones([n for n, zone in enumerate(whole.zones) if zone.table == table.name])
    signs = [-1 if zone.wanted else 1 for zone in sheet.zones]

    def prospects(row: Row) -> tuple[float, float]:
        chances = zip(signs, row.zones, strict=True)
        return sum(sign * chance.value for sign, chance in chances), -row.mean_points

    # A row's record is of this tournament alone.
    record = () if table.adds_earlier_tournament else _GROUP_COLUMNS[2:]
    return _chances(whole, sorted(sheet.rows, key=prospects), sheet.zones, record)


def rounds(
    whole: Sheet, stage: KnockoutStage, shown: Sequence[RoundsRow], baseline: Sequence[RoundsRow]
) -> Sheet:
    """List every team's chance of each round. A round that all have reached is left out."""
    names = [name for name in stage.rounds if any(row.reaches[name].value < 1 for row in shown)]
    last = Zone(TITLE if stage.decides_title else "Winners", NO_PLACES, GOLD, round=len(names))
    titles = [round_heading(stage, name) for name in names]
    zones = [*(Zone(title, NO_PLACES, BLUE, round=n) for n, title in enumerate(titles)), last]
    wanted = [*map(stage.rounds.index, names), len(stage.rounds)] if stage.decides_title else []
    rows, before = {row.team: row for row in whole.rows}, {each.team: each for each in baseline}

    def filled(chances: RoundsRow, earlier: RoundsRow | None) -> Row:
        moves = {move.zone.round: move for move in rows[chances.team].moves if move}
        return replace(
            rows[chances.team],
            zones=[*(chances.reaches[name] for name in names), chances.wins],
            own_hands=[False] * len(zones),
            moves=[moves.get(number) for number in wanted] or [None] * len(zones),
            final=None,
            baseline=filled(earlier, None) if earlier else None,
        )

    return _chances(whole, [filled(each, before.get(each.team)) for each in shown], zones)


def chances_table(title: str, zones: Sequence[Zone], rows: Sequence[Row]) -> Table:
    columns = [TEAM, *(Column(zone.name, "chance", colour=zone.colour) for zone in zones)]
    cells: list[list[Cell]] = [[row.team, *row.zones] for row in rows]
    return Table(title, columns, cells)


def _chances(
    whole: Sheet, rows: Sequence[Row], zones: Sequence[Zone], record: Sequence[Kind] = ()
) -> Sheet:
    fields = [
        Field("name"),
        *[Field("group")] * any(row.group for row in rows),
        *map(Field, record),
    ]
    fields += [Field("zone", number) for number in range(len(zones))]
    return Sheet([replace(row, final=None) for row in rows], zones, fields, changes=whole.changes)
