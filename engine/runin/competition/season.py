"""A season of one competition: its teams, matches and points deductions."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from runin.competition.match import Fixture, Match
from runin.competition.stages import MAX_MEETINGS, KnockoutStage
from runin.errors import InputError, nearest

MAX_TEAMS = 200
MAX_TABLE_TEAMS = 100
MAX_NAME_LENGTH = 80
MAX_DEDUCTION = 999
SAME_LEAGUE = 1 / 3  # The share of its clubs that a league keeps from one season to another.
_TRIMMINGS = re.compile(r"^(A?FC|CF) | (A?FC|CF)(?=$| \()| \([A-Z]{3}\)$")  # "Arsenal FC (ENG)".


class Deduction(Struct, frozen=True):
    """Points taken from a team, or given if negative. Undated, it applies from the start."""

    team: str
    points: Annotated[int, Meta(ge=-MAX_DEDUCTION, le=MAX_DEDUCTION)]
    date: dt.date | None = None
    reason: str = ""
    from_preset: bool = False  # Supplied by the league's preset, not entered by the user.


class Members(Struct, frozen=True):
    """The teams in one group of the opening table."""

    name: str
    teams: tuple[str, ...]


class TieState(Struct, frozen=True):
    """A knockout tie whose two teams are known."""

    stage: str
    name: str
    teams: tuple[str, str]  # In the order of the tie's slots.
    fixtures: tuple[Fixture, ...]  # The matches that it is sure to have, played or not.
    winner: str | None = None
    # A draw placed it in the bracket, and no later fixture yet shows where: as any of these ties.
    might_be: tuple[str, ...] = ()

    @property
    def loser(self) -> str | None:
        return self.teams[self.winner == self.teams[0]] if self.winner else None


class Season(Struct, frozen=True, cache_hash=True):
    """One season of one league. Build it with `season_of`."""

    label: str  # "2023-24", or "2026" for a calendar year.
    teams: tuple[str, ...]  # Sorted. Every array in the engine follows this order.
    matches: tuple[Match, ...]  # In playing order.
    competition: str = ""  # The source's title or division code.
    deductions: tuple[Deduction, ...] = ()
    # How often pairs met in the league's last finished season, or else as this one shows.
    usual_meetings: Annotated[int, Meta(ge=1, le=MAX_MEETINGS)] | None = None
    # Listed knockout fixtures with a placeholder, such as "1A" or "W74", for a team.
    undrawn: tuple[Match, ...] = ()
    # The results of the same year's earlier tournament, such as the Apertura before a Clausura.
    earlier_tournament: tuple[Match, ...] = ()

    # The schedule works out the rest from the matches and the rules.
    groups: tuple[Members, ...] = ()  # Empty for a single table. In a cup, each team is alone.
    ties: tuple[TieState, ...] = ()
    # Where cards or lots split level teams, later fixtures show how: the lower number is above.
    places_shown: tuple[tuple[str, int], ...] = ()

    @property
    def table_matches(self) -> list[Match]:
        return [match for match in self.matches if not match.knockout]

    @property
    def without_knockouts(self) -> "Season":
        """This season with only the matches of its tables."""
        if len(matches := self.table_matches) == len(self.matches):
            return self
        return replace(self, matches=tuple(matches), ties=())

    @property
    def is_table_over(self) -> bool:
        """Whether no match is left in a table. A knockout may still be to play."""
        return all(match.knockout for match in self.remaining)

    @property
    def place_count(self) -> int:
        """The number of places in the table, or in its largest group."""
        return max((len(group.teams) for group in self.groups), default=len(self.teams))

    @property
    def teams_by_group(self) -> list[tuple[str, ...]]:
        """The teams of each drawn group. A single table is one group."""
        return [group.teams for group in self.groups] or [self.teams]

    @property
    def group_name_by_team(self) -> dict[str, str]:
        """The name of each team's drawn group. This is empty for a single table."""
        return {team: group.name for group in self.groups for team in group.teams}

    def group_of(self, team: str) -> Members | None:
        return next((group for group in self.groups if team in group.teams), None)

    def tie_of(self, fixture: Fixture) -> TieState | None:
        return next((tie for tie in self.ties if fixture in tie.fixtures), None)

    def places_for(self, team: str) -> int:
        """Count the places in the team's own table or group."""
        return len((self.group_of(team) or self).teams)

    def ties_of(self, stage: str) -> dict[str, TieState]:
        return {tie.name: tie for tie in self.ties if tie.stage == stage}

    def final_of(self, stage: KnockoutStage) -> TieState | None:
        """Return the stage's final, once its teams are known."""
        return self.ties_of(stage.name).get(stage.final.name)

    def might_be(self, stage: str) -> dict[str, tuple[str, ...]]:
        """Map each tie whose place in the bracket is unknown to the places that it might have."""
        return {name: t.might_be for t in self.ties_of(stage).values() for name in t.might_be}

    def __repr__(self) -> str:
        counts = f"{len(self.teams)} teams, {len(self.results)} of {len(self.matches)} played"
        return f"<Season {self.label!r}: {counts}>"

    @property
    def results(self) -> list[Match]:
        return [match for match in self.matches if match.score is not None]

    @property
    def remaining(self) -> list[Match]:
        return [match for match in self.matches if match.score is None]

    @property
    def in_play(self) -> list[Match]:
        return [match for match in self.matches if match.in_play]

    def by_fixture(self) -> dict[Fixture, Match]:
        """Return a new dictionary of the matches, in playing order."""
        return {match.fixture: match for match in self.matches}

    @property
    def has_split(self) -> bool:
        """Return whether the matches after a split are among `matches`."""
        return any(match.after_split for match in self.matches)

    @property
    def team_index(self) -> dict[str, int]:
        return {team: index for index, team in enumerate(self.teams)}

    def find_team(self, name: str) -> str:
        """Return the team that the user means by `name`, or a refusal with the nearest names."""
        if name in self.teams:
            return name
        typed = name.strip().casefold()
        found = [team for team in self.teams if team.casefold() == typed]
        bare = [team for team in self.teams if _TRIMMINGS.sub("", team).casefold() == typed]
        if found or len(bare) == 1:
            return (found or bare)[0]
        suggestions = nearest(name, self.teams)
        raise InputError(f'There is no team "{name}" in this season. Nearest: {suggestions}.')


def in_playing_order(matches: Iterable[Match]) -> tuple[Match, ...]:
    """Sort matches by date, then the undated ones by round, and otherwise keep their order."""

    def when(match: Match) -> tuple[dt.date, float]:
        if match.date is not None:
            return match.date, 0
        return dt.date.max, float("inf") if match.round is None else match.round

    return tuple(sorted(matches, key=when))


def season_of(
    label: str, matches: Iterable[Match], competition: str = "", teams: Iterable[str] = ()
) -> Season:
    """Order the matches and number repeated fixtures. `teams` adds any without a match."""
    hosted: Counter[tuple[str, str]] = Counter()
    numbered = []
    for match in in_playing_order(matches):
        hosted[match.home, match.away] += 1
        meeting = hosted[match.home, match.away]
        numbered.append(match if match.meeting == meeting else replace(match, meeting=meeting))
    names = {*teams, *(team for sides in hosted for team in sides)}
    return Season(label, tuple(sorted(names)), tuple(numbered), competition)
