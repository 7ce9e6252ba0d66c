"""Keep the fixtures that Run-In made for a new competition in step with its groups."""

from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import Members, Season, season_of
from runin.competition.stage_edits import members_of
from runin.project.creation.new_league import group_fixtures
from runin.project.project import Origin, Project


def with_rescheduling(project: Project, rules: Rules) -> Project:
    """Use these rules. If they regroup a competition made in Run-In, its fixtures follow them.

    Before the first result the schedule is made again, on the same dates. Later, only the unplayed
    fixtures between groups go, and the rules add those that are missing.
    """
    season, changed, meetings = project.season, replace(project, rules=rules), rules.table.meetings
    origin = project.origin
    is_made_here = origin == Origin() or (origin.evidence and not origin.files)
    if not is_made_here or meetings == "listed":
        return changed
    groups = _groups(season, rules)
    if _sets(groups) == _sets(_groups(season, project.rules)):
        return changed
    if isinstance(meetings, int) and not season.results:
        dates = {match.round: match.date for match in reversed(season.matches)}
        made = (replace(m, date=dates.get(m.round)) for m in group_fixtures(groups, meetings))
        matches = season_of(season.label, made).matches
    else:
        matches = tuple(m for m in season.matches if m.played or m.knockout or _within(m, groups))
    gone = {match.fixture for match in season.matches} - {match.fixture for match in matches}
    dates_kept = tuple(each for each in project.amendments.dates if each.fixture not in gone)
    return replace(
        changed,
        season=replace(season, matches=matches),
        scenarios=tuple(scenario.without_pins(gone) for scenario in project.scenarios),
        amendments=replace(project.amendments, dates=dates_kept),
    )


def _groups(season: Season, rules: Rules) -> tuple[Members, ...]:
    """Return the sets of teams that meet in a table. A cup has none."""
    whole = (Members("", season.teams),) if rules.has_table else ()
    return members_of(season, rules.table) or whole


def _sets(groups: tuple[Members, ...]) -> set[frozenset[str]]:
    return {frozenset(group.teams) for group in groups}


def _within(match: Match, groups: tuple[Members, ...]) -> bool:
    return any({*match.pair} <= {*group.teams} for group in groups)
