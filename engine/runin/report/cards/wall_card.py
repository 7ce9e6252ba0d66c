"""The sheet for the clubhouse wall: the table with its chances, the results and the fixtures."""

from collections.abc import Sequence
from math import ceil

from runin.analysis.chance import CERTAIN, IMPOSSIBLE
from runin.analysis.favourites import favourite_count
from runin.analysis.round_preview import round_preview
from runin.competition.match import Match
from runin.competition.rules import Zone
from runin.grammar import day_and_month
from runin.report.cards.card_content import Entry, Field, Listing, Shade, Story, Tag
from runin.report.cards.card_headlines import goal, race_headline
from runin.report.cards.league_cards import Columns, table_columns, table_name
from runin.report.cards.subject import Subject
from runin.report.knockout_rows import score_text
from runin.report.projection import ProjectedRow, projected_rows
from runin.report.text.headline import starts_level
from runin.report.text.numbers import FAINT, format_chance

_TALLEST_TABLE = 24  # With more rows than this, tables stand side by side.
_MOST_CUP_TEAMS, _MOST_CHANCES, _MOST_FAVOURITES = 24, 3, 4
_FEWEST_MATCHES, _MOST_MATCHES, _MATCHES_IF_CROWDED = 5, 18, 12
_MOST_POSTPONED = 2
_MOST_WITH_RECORD = 14  # A longer table's type would shrink for these three columns.
_RECORD: Columns = {
    "W": lambda row: str(row.standing.wins),
    "D": lambda row: str(row.standing.draws),
    "L": lambda row: str(row.standing.losses),
}


def wall_story(subject: Subject) -> Story:
    """Build the sheet. Its last row of panels holds the matches, and the others the tables."""
    forecast, aim = subject.forecast, subject.context.aim
    rows = projected_rows(forecast, subject.context.proofs)
    is_knockout = aim.round is not None and forecast.season.is_table_over
    is_knockout &= not forecast.setup.rules.has_table or len(rows) > _TALLEST_TABLE
    tables = [[_rounds(subject, rows)]] if is_knockout else _tables(subject, rows)
    chances = subject.chances(aim)
    ranked = sorted(chances.items(), key=lambda each: -each[1].value)
    favourites = ranked[: min(favourite_count(forecast, ranked), _MOST_FAVOURITES)]
    figures = ", ".join(
        f"{subject.short(team)} {format_chance(chance, 0)}"
        for team, chance in favourites
        if chance.value >= FAINT
    )
    has_favourites = figures and subject.doubt(aim) and not starts_level(forecast)
    subtitle = f"Chance of {goal(subject, aim)}: {figures}" if has_favourites else ""
    most = max(sum(len(table.rows) for row in tables for table in row) // 2, _FEWEST_MATCHES)
    if most > _MOST_MATCHES or len(tables) > 2:
        most = min(most, _MATCHES_IF_CROWDED)
    matches = [each for each in (_results(subject, most), _fixtures(subject, most)) if each.rows]
    return Story(race_headline(subject, aim), subtitle, [*tables, matches], subject.showing())


def _tables(subject: Subject, rows: Sequence[ProjectedRow]) -> list[list[Listing]]:
    """List each group as it stands, or cut a long table into parts that stand side by side."""
    groups: dict[str, list[ProjectedRow]] = {}
    for row in rows:
        groups.setdefault(row.group, []).append(row)
    parts = [(name, sorted(each, key=lambda row: row.place_now)) for name, each in groups.items()]
    across = min(ceil((len(rows) + len(parts) - 1) / _TALLEST_TABLE), 3)
    if len(parts) == 1:
        (name, whole), step = parts[0], ceil(len(rows) / across)
        parts = [(name, whole[start : start + step]) for start in range(0, len(whole), step)]
    zones = _telling(subject, _MOST_CHANCES + 1 - across)
    tables = [_table(subject, name, part, zones, across) for name, part in parts]
    return [tables[start : start + across] for start in range(0, len(tables), across)]


def _telling(subject: Subject, most: int) -> list[Zone]:
    """Choose the zones that must be there, and then those most in doubt."""
    zones = subject.forecast.zones
    needed = [subject.context.aim] * (most == _MOST_CHANCES)
    needed += [zone for zone in zones if not zone.wanted][-1:]
    needed = needed or [zone for zone in zones if zone.round is not None][:1]  # Going through.

    def rank(zone: Zone) -> tuple[bool, bool, float]:
        interest = subject.doubt(zone) / (zones.index(zone) + 1)  # A lesser prize counts less.
        return zone not in needed, zone.round is not None, -interest

    return [zone for zone in zones if zone in sorted(zones, key=rank)[:most]]


def _table(
    subject: Subject, name: str, rows: Sequence[ProjectedRow], zones: Sequence[Zone], across: int
) -> Listing:
    columns = table_columns(subject)
    record = dict([("P", columns["Played"]), ("GD", columns["GD"])][: 3 - across])
    if across == 1 and len(subject.forecast.teams) <= _MOST_WITH_RECORD:
        record = {"P": record["P"], **_RECORD, "GD": record["GD"]}
    entries: list[list[Entry]] = [
        [
            str(row.place_now),
            table_name(subject, row)._replace(bold=True),
            *(entry(row) for entry in record.values()),
            Tag(str(row.standing.points)),
            *_shades(subject, row, zones),
        ]
        for row in rows
    ]
    figures = (Field(title, "right") for title in (*record, "Pts"))
    fields = [Field(align="right"), Field(name, "left"), *figures]
    return Listing([*fields, *(Field(subject.aim_title(zone)) for zone in zones)], entries)


def _rounds(subject: Subject, rows: Sequence[ProjectedRow]) -> Listing:
    """List the teams that may go furthest in a knockout, with their chances of its last rounds."""
    zones = [zone for zone in subject.forecast.zones if zone.round]
    reaches = [subject.chances(zone) for zone in reversed(zones)]
    ranked = sorted(rows, key=lambda row: [-each[row.team].value for each in reaches])
    alive = sum(reaches[0][row.team] != IMPOSSIBLE for row in rows)
    shown, zones = ranked[: min(max(alive, 8), _MOST_CUP_TEAMS)], zones[-4:]
    title = f"The likeliest {len(shown)} of {alive} teams left" * (alive > len(shown))
    entries = [[subject.name(row.team, True), *_shades(subject, row, zones)] for row in shown]
    return Listing([Field(title, "left"), *(Field(zone.name) for zone in zones)], entries)


def _shades(subject: Subject, row: ProjectedRow, zones: Sequence[Zone]) -> list[Entry]:
    def shade(zone: Zone) -> Shade:
        chance = subject.chances(zone)[row.team]
        marks = {CERTAIN: "✓" * zone.wanted, IMPOSSIBLE: "–"}  # A tick would read as good news.
        return Shade(marks.get(chance) or format_chance(chance, 0), chance.value, "ink")

    return list(map(shade, zones))


def _results(subject: Subject, most: int) -> Listing:
    results = subject.forecast.setup.season.results[-most:]
    return _matches(subject, "Latest results", results)


def _fixtures(subject: Subject, most: int) -> Listing:
    found = round_preview(subject.forecast, subject.context.proofs, subject.progress)
    matches = [each.match for each in found.matches if each.is_supposed or not each.match.played]
    title = "Among the matches left" if found.order == "unknown" else "Next fixtures"
    if len(matches) > most:
        title += f": {most} of {len(matches)}"
    season, today = subject.forecast.setup.season, subject.forecast.setup.as_of
    listed = {match.fixture for match in matches}
    rest = [match for match in season.remaining if not (match.generated or match.fixture in listed)]
    late = [match for match in rest if today and match.date and match.date < today]
    shown = [*matches, *(match for match in rest if match not in late)][:most]
    return _matches(subject, title, shown, late[:_MOST_POSTPONED])


def _matches(
    subject: Subject, title: str, matches: Sequence[Match], late: Sequence[Match] = ()
) -> Listing:
    days = [day_and_month(match.date) if match.date else "" for match in matches]
    days += ["TBA"] * len(late)
    rows: list[list[Entry]] = [
        [
            "" if number and day == days[number - 1] else day,
            subject.name(match.home),
            Tag(score_text(match)) if match.played else "v",
            subject.name(match.away),
        ]
        for number, (match, day) in enumerate(zip([*matches, *late], days, strict=True))
    ]
    fields = [Field(align="left"), Field(align="right"), Field(), Field(align="left")]
    return Listing(fields, rows, title=title)
