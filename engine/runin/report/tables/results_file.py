"""The results and fixtures as a table, under headings that the readers take back."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from runin.competition.match import WALKOVERS, Match
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.readers.vocabulary import kinds_in
from runin.report.content import Cell, Column, Table
from runin.standings.season_at_cutoff import whole_schedule

CAPTION = (
    "Every result and listed fixture, with the earlier seasons. Open this file to read them back. "
    "It holds no rules, deductions, what-ifs, settings or other competitions: a project does."
)
_ALWAYS = ("Home team", "Away team", "Home goals", "Away goals")
_SIDES = ("Home", "Away")

Field = tuple[Column, Callable[[Match], Cell]]


def results_file_table(
    league: str, season: Season, history: Sequence[Season], rules: Rules
) -> Table:
    """List every season's matches, oldest first, leaving out the columns that no match fills."""
    # The rules are not in the file, so it must say which grounds they make neutral.
    neutral = {m.fixture for m in whole_schedule(season, rules).season.matches if m.neutral}
    marked = (replace(m, neutral=True) if m.fixture in neutral else m for m in season.matches)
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
    name = season.competition or league
    rows = [[name, label, *(cell(match) for _, cell in fields)] for label, match in matches]
    columns = [Column("Competition"), Column("Season"), *(column for column, _ in fields)]
    return Table("Results", columns, rows, CAPTION)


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
