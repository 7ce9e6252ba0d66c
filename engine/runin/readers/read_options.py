"""Define the options for reading sources and the import report. Project files save both."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from runin.competition.season import Deduction, Season
from runin.errors import Remedy

DateOrder = Literal["day-first", "month-first", "year-first"]
NamePair = tuple[str, str]

ROLES = {
    "date": "Date",
    "home": "Home team",
    "away": "Away team",
    "match": "Both teams",
    "score": "Score",
    "home_goals": "Home goals",
    "away_goals": "Away goals",
    "round": "Round",
    "stage": "Stage",
    "status": "Status",
    "notes": "Notes",
    "finished": "Finished (yes or no)",
    "season": "Season",
    "division": "Division",
    "country": "Country",
    "group": "Group",
    "neutral": "Neutral venue",
    "side": "First team home or away",
    "day": "Day",
    "month": "Month",
    "year": "Year",
    "home_shots": "Home shots",
    "away_shots": "Away shots",
    "home_on_target": "Home shots on target",
    "away_on_target": "Away shots on target",
    "home_xg": "Home xG",
    "away_xg": "Away xG",
    "home_odds": "Home odds",
    "draw_odds": "Draw odds",
    "away_odds": "Away odds",
}
"""What a column can hold, and how that is shown."""


def missing_roles(roles: Collection[str]) -> list[str]:
    """Return what a table with these columns still needs before it can be read."""
    needed = [] if "match" in roles else ["home", "away"]
    if "score" not in roles and ("home_goals" in roles or "away_goals" in roles):
        needed += ["home_goals", "away_goals"]
    return [role for role in needed if role not in roles]


class Column(Struct, frozen=True):
    role: str
    name: str  # Its heading or its number from 1. If empty, no column has this role.
    source: str = ""  # The table that this applies to. If empty, it applies to every table.


class ReadOptions(Struct, frozen=True):
    """The user's answers where a file is ambiguous."""

    season: str | None = None
    division: str | None = None
    sheet: str | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None
    columns: tuple[Column, ...] = ()
    same_clubs: tuple[NamePair, ...] = ()
    different_clubs: tuple[NamePair, ...] = ()


class Source(Struct, frozen=True):
    """A file, or one sheet of it."""

    name: str
    rows: int  # The number of rows below the headings that are not blank.
    used: int  # The number of those that became matches. The rest are set aside.
    columns: tuple[Column, ...] = ()


class SetAside(Struct, frozen=True):
    source: str
    rows: str  # "4, 9–12", numbered as a spreadsheet shows them.
    count: int
    reason: str


class Proposal(Struct, frozen=True):
    """Two names that may be one club. They stay apart until the user says so."""

    names: NamePair
    reason: str
    pressing: bool = False  # The season's own table is wrong if they are one club.

    @property
    def note(self) -> str:
        one, other = self.names
        return f'"{one}" and "{other}" are kept apart. Are they one club?'


class ImportReport(Struct, frozen=True):
    """What was read, and what was set aside and why."""

    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # Those of the notes that may call for a correction.
    sources: tuple[Source, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    proposals: tuple[Proposal, ...] = ()
    seasons: tuple[str, ...] = ()  # All that this division offers, oldest first.
    divisions: tuple[str, ...] = ()  # Every division in the sources, if there are several.
    division: str = ""  # The one of them that was read.
    confirmed: tuple[NamePair, ...] = ()  # Merged on the user's word, given now or remembered.
    deductions: tuple[Deduction, ...] = ()  # Those that the sources list for the season.
    points: tuple[int, ...] = ()  # For a win, a draw and a loss, if the sources state them.

    @property
    def remedies(self) -> dict[str, Remedy]:
        """Map each of the notes that has a remedy to that remedy."""
        return {each.note: Remedy("same_clubs", (each.names,)) for each in self.proposals}


class Reading(Struct, frozen=True):
    season: Season  # It has only the listed matches, and no generated fixture.
    history: tuple[Season, ...] = ()  # Oldest first.
    report: ImportReport = ImportReport()
    evidence: tuple[Season, ...] = ()  # The results of other competitions, oldest first.
    rules: str = ""  # The rules that an exported file states, as written.
