"""Create a league, a tournament or a cup from its teams' names alone."""

import datetime as dt
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.brackets import (
    TieFormat,
    drawn_cup,
    group_knockout,
    seeded_knockout,
    with_byes,
    with_third_place,
)
from runin.competition.cutoff import LATEST
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.schedule import round_robin
from runin.competition.season import MAX_NAME_LENGTH, MAX_TABLE_TEAMS, MAX_TEAMS, Members, season_of
from runin.competition.slot_names import SlotNames
from runin.competition.slots import Entrant
from runin.competition.stages import MAX_MEETINGS, Group, KnockoutStage, TableStage, Venue
from runin.competition.team_names import tidied
from runin.competition.zones import with_neutral_zones
from runin.errors import InputError
from runin.presets.rule_checks import check_rules
from runin.presets.rulebook import CUSTOM
from runin.project.project import Project
from runin.readers.vocabulary import is_value

WEEKLY = 7


class KnockoutOptions(NamedTuple):
    one_ground: bool = False  # Nobody is at home, in the groups or after them.
    third_place: bool = False
    straight_to_penalties: bool = False

    def tie_format(self, venue: Venue) -> TieFormat:
        played = TieFormat(venue="neutral" if self.one_ground else venue)
        return played._replace(if_level=("penalties",)) if self.straight_to_penalties else played


class GoingThrough(NamedTuple):
    """How many teams reach the knockout from each group, and how many more from the next place."""

    per_group: int = 2
    best_of_rest: int = 0


_TOP_TWO, _USUAL_OPTIONS = GoingThrough(), KnockoutOptions()


def new_league(
    name: str,
    teams: Iterable[str],
    meetings: int = 2,
    start: dt.date | None = None,
    days_between: int = WEEKLY,
) -> Project:
    """Create a league with a balanced schedule, whose rounds are dated if there is a `start`."""
    teams = checked_teams(teams, MAX_TABLE_TEAMS)
    matches = _dated(_round_robin(teams, meetings), start, days_between)
    rules = with_neutral_zones(Rules().with_table(meetings=meetings), season_of("", matches))
    return _project(tidied(name) or "My league", teams, matches, rules)


def new_tournament(
    name: str,
    groups: Sequence[Members],
    through: GoingThrough = _TOP_TWO,
    options: KnockoutOptions = _USUAL_OPTIONS,
    meetings: int = 1,
    start: dt.date | None = None,
    days_between: int = WEEKLY,
) -> Project:
    """Create groups and the knockout that follows. With 0 `days_between`, it takes one day."""
    groups = [Members(group.name, tuple(map(checked_name, group.teams))) for group in groups]
    teams = checked_teams(team for group in groups for team in group.teams)
    check_groups(groups, through)
    knockout = group_knockout(
        "Knockout",
        len(groups),
        through.per_group,
        options.tie_format("better_placed"),
        best_of_rest=through.best_of_rest,
        third_place=options.third_place,
    )
    listed = tuple(Group(group.name, teams=group.teams) for group in groups)
    stages = TableStage("Groups", groups=listed, meetings=meetings), knockout
    rules = Rules(CUSTOM, "Groups and knockout", stages=stages, neutral_grounds=options.one_ground)
    matches = group_fixtures(groups, meetings)
    if start:
        matches += tie_placeholders(rules, knockout, after=matches[-1].round or 0)
    return _project(
        tidied(name) or "My tournament", teams, _dated(matches, start, days_between), rules
    )


def new_cup(
    name: str, teams: Iterable[str], is_drawn: bool, options: KnockoutOptions = _USUAL_OPTIONS
) -> Project:
    """Create a cup, which has no fixtures until its bracket or a draw gives them."""
    teams = checked_teams(teams)
    rules = Rules(CUSTOM, "Cup", stages=(cup_stage(teams, is_drawn, options),))
    return _project(tidied(name) or "My cup", teams, [], rules)


def cup_stage(teams: Sequence[str], is_drawn: bool, options: KnockoutOptions) -> KnockoutStage:
    """Build a cup's knockout. The first teams listed are the top seeds, and get any byes."""
    played = options.tie_format("first_named")
    if is_drawn:
        stage = drawn_cup("Cup", with_byes(teams), played)
    else:
        stage = seeded_knockout("Cup", [Entrant(team) for team in teams], played)
    return with_third_place(stage, options.third_place)


def group_fixtures(groups: Sequence[Members], meetings: int) -> list[Match]:
    """List every group's round robin, a round at a time."""
    matches = (
        replace(match, group=group.name)
        for group in groups
        for match in _round_robin(group.teams, meetings)
    )
    return sorted(matches, key=lambda match: match.round or 0)


def check_groups(groups: Sequence[Members], through: GoingThrough) -> None:
    if len(groups) < 2:
        raise InputError("A tournament needs at least two groups.")
    least = max(2, through.per_group + bool(through.best_of_rest))
    for group in groups:
        if len(group.teams) < least:
            raise InputError(f"{group.name} needs at least {least} teams.")
        if len(group.teams) > MAX_TABLE_TEAMS:
            raise InputError(f"{group.name} has room for at most {MAX_TABLE_TEAMS} teams.")


def tie_placeholders(rules: Rules, stage: KnockoutStage, after: int) -> list[Match]:
    """List the ties as "1A v 2B", in the rounds that follow. Third place shares the final's."""
    label = SlotNames.of(rules, stage).label
    rounds = {name: number for number, name in enumerate(stage.rounds, after + 1)}
    last = max(rounds.values())
    return [
        Match(
            label(t.sides[0]), label(t.sides[1]), round=rounds.get(t.round, last), knockout=t.round
        )
        for t in stage.ties
    ]


def _round_robin(teams: Sequence[str], meetings: int) -> list[Match]:
    if not 1 <= meetings <= MAX_MEETINGS:
        raise InputError(f"Each pair of teams meets from 1 to {MAX_MEETINGS} times.")
    return list(round_robin(teams, meetings))


def _dated(matches: list[Match], start: dt.date | None, days_between: int) -> list[Match]:
    if days_between < 0:
        raise InputError("A round cannot be played before the one that it follows.")
    if start is None:
        return matches
    try:
        days = [start + dt.timedelta(days_between * ((m.round or 1) - 1)) for m in matches]
    except OverflowError:
        raise InputError("These rounds would run past the end of the calendar.") from None
    return [replace(match, date=day) for match, day in zip(matches, days, strict=True)]


def _project(name: str, teams: Sequence[str], matches: list[Match], rules: Rules) -> Project:
    check_rules(rules, teams)
    years = [match.date.year for match in matches if match.date] or [dt.date.today().year]
    first, last = min(years), max(years)
    label = str(first) if first == last else f"{first}-{last % 100:02}"
    season = season_of(label, [match for match in matches if not match.knockout], name, teams)
    undrawn = tuple(match for match in matches if match.knockout)
    return Project(name, replace(season, undrawn=undrawn), rules=rules, cut=LATEST)


def checked_teams(names: Iterable[str], most: int = MAX_TEAMS) -> list[str]:
    """Tidy the names and drop blank ones, refusing duplicates and too few or too many teams."""
    teams: dict[str, str] = {}
    for team in (checked_name(name) for name in names if tidied(name)):
        if team.casefold() in teams:
            raise InputError(f'"{team}" is listed twice. Give each team its own name.')
        teams[team.casefold()] = team
        if len(teams) > most:
            raise InputError(f"This format has room for at most {most} teams.")
    if len(teams) < 2:
        raise InputError("A competition needs at least two teams.")
    return list(teams.values())


def checked_name(name: str) -> str:
    name = tidied(name)
    if not name:
        raise InputError("A team needs a name.")
    if is_value(name, "no_team"):
        raise InputError(f'"{name}" would count as a team. Leave it out: byes are worked out.')
    if is_value(name, "undecided"):
        raise InputError(f'"{name}" is no name. Call the team "New team", and rename it later.')
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f'"{name[:30]}…" is longer than the {MAX_NAME_LENGTH} characters that a name may have.'
        )
    return name
