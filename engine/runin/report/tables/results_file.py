"""The results and fixtures as a table, under headings that the readers take back."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from runin.competition.match import WALKOVERS, Match
from runin.competition.rules import Rules
from runin.competition.season import Deduction, Season
from runin.presets.preset_deductions import preset_deductions
from runin.presets.recognition import recognise_rules
from runin.presets.rulebook import GENERIC, rules_as_line
from runin.readers.assemble.stated_rules import POINTS, REASON, RULES
from runin.readers.assemble.table_body import ADDED, DEDUCTED
from runin.readers.vocabulary import kinds_in
from runin.report.content import Cell, Column, Table
from runin.standings.season_at_cutoff import whole_schedule

CAPTION = (
    "Every result and listed fixture, with the earlier seasons. Open this file to read them back. "
    "Deductions and your rules come too. A project holds everything."
)
_ALWAYS = ("Home team", "Away team", "Home goals", "Away goals")
_COMPETITION, _SEASON = Column("Competition"), Column("Season")
_SIDES = ("Home", "Away")

Record = dict[Column, Cell]
Field = tuple[Column, Callable[[Match], Cell]]


def results_file_table(
    league: str, season: Season, history: Sequence[Season], rules: Rules
) -> Table:
    """List every season's matches, oldest first, leaving out the columns that no match fills."""
    # The rules are not in the file, so it must say which grounds they make neutral.
    neutral = {m.fixture for m in whole_schedule(season, rules).season.matches if m.neutral}
    marked = [replace(m, neutral=True) if m.fixture in neutral else m for m in season.matches]
    name = season.competition or league
    usual = recognise_rules(replace(season, competition=name))
    if usual.name == rules.name:  # Reading the file makes the preset's awards again, on their days.
        marked = [match.before_ruling() for match in marked]
    season = replace(season, matches=tuple(marked))
    matches = [
        (each.label, match)
        for each in (*history, season)
        for match in (*each.matches, *each.undrawn)
    ]
    fields = [
        (column, cell)
        for column, cell in _fields()
        if column.title in _ALWAYS or any(cell(match) is not None for _, match in matches)
    ]
    records: list[Record] = [
        {_COMPETITION: name, _SEASON: label} | {column: cell(match) for column, cell in fields}
        for label, match in matches
    ]
    if records:
        own = {_COMPETITION: name, _SEASON: season.label}
        records[0] |= _rules_that_differ(rules, usual, season)
        records += [own | each for each in _deductions_that_differ(season, usual.name)]
    filled = (column for each in records for column, cell in each.items() if cell is not None)
    columns = [*dict.fromkeys([_COMPETITION, _SEASON, *(column for column, _ in fields), *filled])]
    rows = [[record.get(column) for column in columns] for record in records]
    return Table("Results", columns, rows, CAPTION)


def _deductions_that_differ(season: Season, preset: str) -> Iterator[Record]:
    """Yield a team's deductions if they differ from the preset's. A nought lifts those."""
    supplied = preset_deductions(preset, season)
    for team in season.teams:
        own = [each for each in season.deductions if each.team == team]
        if own != [each for each in supplied if each.team == team]:
            for each in own or [Deduction(team, 0)]:
                yield {
                    Column("Date", "date"): each.date,
                    Column("Home team"): team,
                    Column(ADDED if each.points < 0 else DEDUCTED, "integer"): abs(each.points),
                    Column(REASON): each.reason or None,
                }


def _rules_that_differ(rules: Rules, usual: Rules, season: Season) -> Record:
    """State the points if they are unusual, and any rules that reading would not find again."""
    record: Record = {}
    if (points := (rules.win, rules.draw, rules.loss)) != (usual.win, usual.draw, usual.loss):
        record |= zip((Column(heading, "integer") for heading in POINTS), points, strict=True)
    line = "" if rules.inferred else rules_as_line(rules, season)
    if line and (line != usual.name or line == GENERIC):
        record[Column(RULES)] = line
    return record


def _fields() -> Iterator[Field]:
    yield Column("Date", "date"), lambda m: m.date
    yield Column("Round", "integer"), lambda m: m.round
    yield Column("Stage"), _stage
    yield Column("Group"), lambda m: m.group or None
    yield Column("Match number", "integer"), lambda m: m.number
    yield Column("Home team"), lambda m: m.home
    yield Column("Away team"), lambda m: m.away
    yield from _figures("score", "{} goals")
    yield Column("Status"), _status
    yield Column("Extra time"), lambda m: "yes" if m.extra_time else None
    yield from _figures("score_at_90", "{} goals at 90")
    yield from _figures("shoot_out", "{} shoot-out")
    yield (
        Column("Shoot-out winner"),
        lambda m: m.shoot_out_winner and getattr(m, m.shoot_out_winner),
    )
    yield Column("Neutral"), lambda m: "yes" if m.neutral else None
    yield from _figures("shots", "{} shots")
    yield from _figures("shots_on_target", "{} shots on target")
    yield from _figures("xg", "{} xG", digits=2)
    yield from _figures("odds", "{} closing odds", ("Home", "Draw", "Away"), 2)
    yield from _figures("over_under", "{} 2.5 closing odds", ("Over", "Under"), 2)
    yield from _figures("opening_odds", "{} opening odds", ("Home", "Draw", "Away"), 2)


def _figures(
    name: str, heading: str, outcomes: Sequence[str] = _SIDES, digits: int = 0
) -> Iterator[Field]:
    """Yield a column for each figure in the field of `Match` that has this name."""

    def cell(index: int) -> Callable[[Match], Cell]:
        return lambda match: figures[index] if (figures := getattr(match, name)) else None

    for index, outcome in enumerate(outcomes):
        yield (
            Column(heading.format(outcome), "number" if digits else "integer", digits),
            cell(index),
        )


def _stage(match: Match) -> str | None:
    """Name a knockout's round so that it cannot pass for a league's, or for another cup."""
    is_plain = match.knockout and {"knockout", "play_off"}.isdisjoint(
        kinds_in(match.knockout, "stages")
    )
    return f"Knockout, {match.knockout}" if is_plain else match.knockout or None


def _status(match: Match) -> str | None:
    if match.status == "normal":
        return None
    return WALKOVERS.get(match.winner or "", match.status).capitalize()
