"""The cards about a whole competition: a race and the table."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from math import ceil

from runin.analysis.chance import CERTAIN, IMPOSSIBLE, Chance
from runin.competition.rules import Zone
from runin.competition.split import awaits_halving
from runin.errors import InputError
from runin.grammar import listed
from runin.report.cards.card_content import (
    Bar,
    ColumnChart,
    Entry,
    Field,
    Listing,
    Name,
    Shade,
    Story,
    Tag,
)
from runin.report.cards.card_headlines import goal, race_headline
from runin.report.cards.subject import Subject
from runin.report.projection import ProjectedRow, projected_rows
from runin.report.text.numbers import FAINT, format_chance, points_text, signed, tick_or_chance

_CONTENDER, _MOST_IN_A_COLUMN_CHART = 0.25, 4
_TEAM = Field(align="left")

Columns = Mapping[str, Callable[[ProjectedRow], Entry]]


def race_story(subject: Subject) -> Story:
    zone, is_over = subject.race, subject.forecast.season.is_table_over
    chances, rows = subject.chances(zone), _rows(subject)
    order = sorted(list(rows)[:: 1 if zone.wanted else -1], key=lambda team: -chances[team].value)
    is_final = is_over and zone.round is None and not zone.table
    is_final &= all(chance.proved for chance in chances.values())
    chosen, most = subject.chosen_teams(_most_rows(subject)), subject.by_shape(6, 9, 11)
    teams = [team for team in order if team in chosen]
    teams = teams or _contenders(order, chances, most, most - 2 if is_final else 2)
    subtitle, usual = f"Chance of {goal(subject, zone)}", ["Pts", "Projected"]
    if not chosen and (ahead := order[: order.index(teams[0])]):
        names = listed(list(map(subject.short, ahead))) if len(ahead) < 4 else f"{len(ahead)} teams"
        least = chances[ahead[-1]]
        more = " or more" * (len(ahead) > 1 and least.value < 0.99)
        subtitle += f". Not shown: {names}, on {format_chance(least, 0)}{more}"
    figures = {team: (format_chance(chances[team], 0), chances[team].value) for team in teams}
    if is_final:
        teams.sort(key=list(rows).index)
        points = {team: rows[team].standing.points for team in teams}
        figures = {team: (str(total), max(total, 0)) for team, total in points.items()}
        subtitle, usual = "Final points", ["GD"]
    elif is_over or zone.round:
        usual = []
    best = max(FAINT, *(value for _, value in figures.values()))
    bars = {
        team: Bar(
            text, value / best, "edge" if chances[team] == IMPOSSIBLE else subject.colour(team)
        )
        for team, (text, value) in figures.items()
    }
    columns = _chosen_columns(subject, usual)
    subtitle += _halving_note(subject, columns)
    entries = [
        [
            subject.name(team, chances[team] == CERTAIN),
            *(entry(rows[team]) for entry in columns.values()),
            bars[team],
        ]
        for team in teams
    ]
    panel: Listing | ColumnChart = Listing([_TEAM, *map(Field, columns), Field()], entries)
    if len(teams) <= _MOST_IN_A_COLUMN_CHART and not (subject.is_wide or subject.spec.columns):
        notes = [_points_note(rows[team]) * ("Projected" in columns) for team in teams]
        panel = ColumnChart("", list(bars.values()), list(map(subject.short, teams)), notes)
    shown = subject.showing(teams, zone, list(columns))
    return Story(race_headline(subject, zone), subtitle, [[panel]], shown)


def _halving_note(subject: Subject, columns: Columns) -> str:
    is_ahead = awaits_halving(subject.forecast.season, subject.forecast.setup.rules)
    return ". Projected points are after any halving" * (is_ahead and "Projected" in columns)


def _points_note(row: ProjectedRow) -> str:
    return f"{points_text(row.standing.points)}, heading for {row.mean_points:.0f}"


def _contenders(
    order: list[str], chances: Mapping[str, Chance], most: int, least: int
) -> list[str]:
    """Take the teams with a chance. If there are too many, the surest make way for contenders."""
    count = max(sum(chances[team].value >= FAINT for team in order), least)
    count += count < most and chances[order[min(count, len(order)) - 1]] == CERTAIN
    start = 0
    while start + most < count and chances[order[start + most]].value > max(
        _CONTENDER, 1 - chances[order[start]].value
    ):
        start += 1
    return order[start : start + min(count, most)]


def table_story(subject: Subject) -> Story:
    forecast, rows, most = subject.forecast, _rows(subject), _most_rows(subject)
    zone, is_over = subject.chosen_zone or subject.context.aim, forecast.season.is_table_over
    is_tournament = zone.round is not None
    order = list(rows)
    if is_tournament:
        reaches = [subject.chances(each) for each in forecast.zones if each.round is not None]
        order.sort(key=lambda team: [-each[team].value for each in reversed(reaches)])
        order = order[
            : max(sum(not reaches[-1][team].proved for team in order), subject.by_shape(8, 8, 12))
        ]
    groups = groupby(order, lambda team: rows[team].group)
    places = {team: place for _, group in groups for place, team in enumerate(group, 1)}
    teams = [team for team in rows if team in subject.chosen_teams(most)]
    teams.sort(key=[*order, *rows].index)
    if not teams:
        has_danger = not all(each.wanted for each in forecast.zones) and not forecast.season.groups
        bottom = ceil(most / 3) * (has_danger and not is_tournament and len(order) > most)
        teams = order[: most - bottom] + order[len(order) - bottom :]
    columns = _chosen_columns(subject, _usual_columns(subject, is_tournament, teams))
    entries = [
        [
            *([] if is_tournament else [str(places[team])]),
            table_name(subject, rows[team]),
            *(entry(rows[team]) for entry in columns.values()),
        ]
        for team in teams
    ]
    breaks = [
        number
        for number in range(1, 0 if is_tournament else len(teams))
        if places[teams[number]] != places[teams[number - 1]] + 1
    ]
    fields = [*([] if is_tournament else [Field(align="right")]), _TEAM, *map(Field, columns)]
    subtitle = "The final table" if is_over else "The projected final table"
    if is_tournament:
        subtitle = "Chance of reaching each round"
    if len(teams) < len(order):
        subtitle += f": {len(teams)} of {len(order)} teams"
    if not is_over and any(isinstance(e, Shade) and not e.text for row in entries for e in row):
        subtitle += ". A blank is under 1%"
    subtitle += _halving_note(subject, columns)
    headline = race_headline(subject, zone if is_tournament else subject.race)
    shown = subject.showing(teams, zone, list(columns))
    return Story(headline, subtitle, [[Listing(fields, entries, breaks)]], shown)


def table_name(subject: Subject, row: ProjectedRow) -> Name:
    """Name the team with any points deducted, without which its total would look wrong."""
    name, deducted = subject.name(row.team), row.standing.deducted
    return name._replace(text=f"{name.text} ({signed(-deducted)})") if deducted else name


def _usual_columns(subject: Subject, is_tournament: bool, teams: Sequence[str]) -> list[str]:
    zones = [zone for zone in subject.forecast.zones if (zone.round is not None) == is_tournament]
    groups = ["Group"] * (len(subject.forecast.season.groups) > 1 and not is_tournament)
    if is_tournament:
        undecided = [z for z in zones if not all(subject.chances(z)[t].proved for t in teams)]
        return [zone.name for zone in (undecided or zones)[-5:]]
    if subject.forecast.season.is_table_over and not any(map(subject.doubt, zones)):
        return [
            *groups,
            "Played",
            "GD",
            "Pts",
            *(z.name for z in zones if z in (zones[0], zones[-1])),
        ]
    first = [
        subject.race,
        *zones[:1],
        *zones[-1:],
        *sorted(zones, key=lambda z: not subject.doubt(z)),
    ]
    kept = list(dict.fromkeys(zone for zone in first if zone in zones))[
        : subject.by_shape(3, 4, 4) - len(groups)
    ]
    points = ["Pts"] if subject.forecast.season.is_table_over else ["Pts", "Projected"]
    return [*groups, *points, *(zone.name for zone in zones if zone in kept)]


def table_columns(subject: Subject) -> Columns:
    """Return the columns that a race or a table may have, by their headings."""
    forecast, is_over = subject.forecast, subject.forecast.season.is_table_over
    columns: dict[str, Callable[[ProjectedRow], Entry]] = {}
    if len(forecast.season.groups) > 1:
        columns["Group"] = lambda row: row.group.removeprefix("Group ")
    if forecast.setup.rules.has_table:
        columns |= {
            "Played": lambda row: str(row.standing.played),
            "GD": lambda row: signed(row.standing.goal_difference),
            "Pts": lambda row: (Tag if is_over else str)(str(row.standing.points)),
            "Projected": lambda row: Tag(f"{row.mean_points:.0f}"),
        }

    def shade(number: int, zone: Zone) -> Callable[[ProjectedRow], Entry]:
        def entry(row: ProjectedRow) -> Entry:
            chance = row.zones[number]
            return Shade(tick_or_chance(chance), chance.value, zone.colour)

        return entry

    return columns | {zone.name: shade(n, zone) for n, zone in enumerate(forecast.zones)}


def _chosen_columns(subject: Subject, usual: Sequence[str]) -> Columns:
    known, most = table_columns(subject), 6 if subject.spec.kind == "table" else 4
    titles = {title.casefold(): title for title in known}
    for title in subject.spec.columns:
        if title.casefold() not in titles:
            raise InputError(f'There is no column "{title}". Choose from: {", ".join(known)}.')
    chosen = [titles[title.casefold()] for title in subject.spec.columns]
    if len(set(chosen)) > most:
        raise InputError(f"A {subject.spec.kind} card holds {most} columns. Choose fewer.")
    return {title: known[title] for title in chosen or usual if title in known}


def _rows(subject: Subject) -> dict[str, ProjectedRow]:
    return {row.team: row for row in projected_rows(subject.forecast, subject.context.proofs)}


def _most_rows(subject: Subject) -> int:
    return subject.by_shape(8, 20, 26)
