"""Rename a team in the real season, or withdraw it."""

from msgspec.structs import replace

from runin.competition import team_names
from runin.competition.amendments import (
    MatchResult,
)
from runin.competition.stages import MOST_LEGS
from runin.competition.withdrawal import grouped_rules_without, rules_without
from runin.errors import InputError
from runin.project.creation.new_league import checked_name
from runin.project.edits.authorship import has_source
from runin.project.edits.results import (
    generated_fixtures,
    match_of,
    schedule_has,
    with_listed,
    with_result,
)
from runin.project.project import Project
from runin.standings.table import league_table


def with_team_renamed(project: Project, team: str, name: str) -> Project:
    """Rename a team everywhere.

    Taking a club's name from earlier seasons joins it to that history.
    """
    team, name = project.season.find_team(team), checked_name(name)
    if name == team:
        return project
    for season in (project.season, *reversed(project.history)):
        others = (*season.teams, *project.amendments.withdrawn)
        taken = name.casefold() in {other.casefold() for other in others if other != team}
        if taken and team in season.teams:
            raise InputError(f'Another team in {season.label} is called "{name}".')
    names, before = {team: name}, project.amendments
    from_source = {source: names.get(shown, shown) for source, shown in before.names}
    from_source.setdefault(team, name)
    amendments = replace(
        before,
        names=tuple((source, shown) for source, shown in from_source.items() if source != shown),
        results=tuple(
            replace(e, fixture=team_names.renamed_fixture(e.fixture, names)) for e in before.results
        ),
        awards=tuple(
            replace(e, fixture=team_names.renamed_fixture(e.fixture, names)) for e in before.awards
        ),
        dates=tuple(
            replace(e, fixture=team_names.renamed_fixture(e.fixture, names)) for e in before.dates
        ),
        pairings=tuple(team_names.renamed_fixture(each, names) for each in before.pairings),
    )
    # Generated fixtures take their venues from the alphabet, which the new name may upset.
    listed, due = project.season, generated_fixtures(project)
    rules = team_names.renamed_rules(project.rules, names)
    renamed = replace(project, season=team_names.renamed_season(listed, names), rules=rules)
    if not schedule_has(renamed, due, names):
        listed = with_listed(listed, due)
    return replace(
        project,
        season=team_names.renamed_season(listed, names),
        history=tuple(team_names.renamed_season(season, names) for season in project.history),
        evidence=team_names.renamed_seasons(project.evidence, names),
        rules=rules,
        scenarios=tuple(team_names.renamed_scenario(each, names) for each in project.scenarios),
        expectations=tuple(
            replace(e, team=names.get(e.team, e.team)) for e in project.expectations
        ),
        looks=tuple(replace(each, team=names.get(each.team, each.team)) for each in project.looks),
        last_seen=project.last_seen and project.last_seen.renamed(names),
        exports=tuple(each.renamed(names) for each in project.exports),
        amendments=amendments if has_source(project) else before,
    )


def with_team_withdrawn(project: Project, team: str) -> Project:
    """Annul a team's results and drop its fixtures. Earlier seasons still count as evidence.

    In a knockout for the title its results stand instead, and its opponent has a walkover.
    """
    team = project.season.find_team(team)
    if is_in_knockout(project, team):
        return _with_walkover(project, team)
    if (size := len(project.season.teams)) <= 2:
        raise InputError("A league needs at least two teams.")
    before = project.amendments
    amendments = replace(
        before,
        withdrawn=(*before.withdrawn, team),
        results=tuple(entry for entry in before.results if team not in entry.fixture),
        dates=tuple(entry for entry in before.dates if team not in entry.fixture),
        awards=tuple(entry for entry in before.awards if team not in entry.fixture),
        pairings=tuple(fixture for fixture in before.pairings if team not in fixture),
    )
    if groups := project.schedule.season.groups:
        rules = grouped_rules_without(project.rules, team, groups)
    else:
        rules = rules_without(project.rules, team, size, _place_since_split(project, team))
    # Annulled results change the table at the split, but not the groups that it has made.
    in_groups = [m for m in project.schedule.season.matches if m.after_split and m.generated]
    return replace(
        project,
        season=team_names.season_without(with_listed(project.season, in_groups), [team]),
        rules=replace(rules, inferred=False),  # The source's matches no longer show them.
        cut=project.effective_cutoff,
        scenarios=tuple(team_names.scenario_without(each, team) for each in project.scenarios),
        expectations=tuple(each for each in project.expectations if each.team != team),
        amendments=amendments if has_source(project) else before,
    )


def is_in_knockout(project: Project, team: str) -> bool:
    """Return whether a team plays in a cup, or has reached the knockout for the title."""
    title, ties = project.rules.title_knockout, project.schedule.season.ties
    has_tie = title and any(tie.stage == title.name and team in tie.teams for tie in ties)
    return bool(has_tie) or not project.rules.has_table


def _with_walkover(project: Project, team: str) -> Project:
    """Give the team's opponent every match left in their tie."""
    ties = [tie for tie in project.schedule.season.ties if team in tie.teams]
    if ties and ties[-1].winner not in (None, team):
        raise InputError(f"{team} is already out, and its results stand.")
    if not ties or ties[-1].winner:
        raise InputError(f"{team} has no tie to forfeit. Withdraw it once its opponent is known.")
    first = ties[-1].fixtures[0]
    for _ in range(max(MOST_LEGS.values()) + 1):
        if not (tie := project.schedule.season.tie_of(first)) or tie.winner:
            return project
        legs = [match_of(project, leg) for leg in tie.fixtures]
        match = next((leg for leg in legs if not leg.played), legs[-1])
        walkover = MatchResult((0, 0), "awarded", "away" if match.home == team else "home")
        project = with_result(project, match.fixture, walkover)
    raise InputError(f"A walkover does not settle {first}: the fixtures do not fit these rules.")


def _place_since_split(project: Project, team: str) -> int | None:
    season = project.schedule.season
    if not season.has_split:
        return None
    return [row.team for row in league_table(season, project.rules)].index(team) + 1
