"""Check that the parts of a project agree with one another, which their types cannot ensure."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator

from runin.competition.match import Fixture
from runin.competition.rules import Rules
from runin.competition.season import MAX_TABLE_TEAMS, MAX_TEAMS, Season
from runin.competition.slots import Allocated, Drawn, Place
from runin.competition.stages import KnockoutStage
from runin.project.project import Project


def faults_of(project: Project) -> Iterator[str]:
    """Yield each contradiction in a project, as a clause for a message."""
    is_one_table = project.rules.has_table and not project.rules.table.groups
    most = MAX_TABLE_TEAMS if is_one_table else MAX_TEAMS
    if not 2 <= len(project.season.teams) <= most:
        yield f"a competition like this has 2 to {most} teams, not {len(project.season.teams)}"
    seen = [project.last_seen.season] if project.last_seen else []
    for season in (project.season, *project.history, *project.evidence, *seen):
        yield from (f"in season {season.label}, {fault}" for fault in _season_faults(season))
    if len({stage.name for stage in project.rules.knockouts}) < len(project.rules.knockouts):
        yield "two knockouts have one name"
    for stage in project.rules.knockouts:
        yield from _knockout_faults(stage, project.rules)
    if project.active is not None and not 0 <= project.active < len(project.scenarios):
        yield f"the scenario to show, number {project.active + 1}, is not there"
    yield from _team_faults(project.season, [], (each.team for each in project.expectations))
    scenarios = [(project.season, each) for each in project.scenarios]
    if project.last_seen:
        scenarios.append((project.last_seen.season, project.last_seen.scenario))
    for season, scenario in scenarios:
        fixtures = [edit.fixture for edit in scenario.edits]
        supposed = [each.team for each in scenario.nudges] + [a.team for a in scenario.advances]
        faults = _team_faults(season, fixtures, supposed)
        yield from (f'in scenario "{scenario.name}", {fault}' for fault in faults)


def _season_faults(season: Season) -> Iterator[str]:
    if list(season.teams) != sorted(set(season.teams)):
        yield "the teams are repeated or out of order"
    deducted = [deduction.team for deduction in season.deductions]
    yield from _team_faults(season, [match.fixture for match in season.matches], deducted)
    for match in season.matches:
        prices = match.odds, match.over_under, match.opening_odds
        for figures in (match.shots, match.shots_on_target, match.xg, *prices):
            if figures and not all(0 <= figure < math.inf for figure in figures):
                yield f"{match.fixture} has impossible shots, xG or odds"


def _knockout_faults(stage: KnockoutStage, rules: Rules) -> Iterator[str]:
    earlier: set[str] = set()
    groups, width = rules.table.group_count, min(map(len, stage.allocation), default=0)
    for tie in stage.ties:
        pots = {slot.pot for slot in tie.sides if isinstance(slot, Drawn)}
        if not pots <= {pot.name for pot in stage.pots}:
            yield f'the tie "{tie.name}" is drawn from a pot that is not there'
        elif any(slot.column >= width for slot in tie.sides if isinstance(slot, Allocated)):
            yield f'the tie "{tie.name}" reads a column that the allocation table lacks'
        elif not stage.feeder_ties(tie) <= earlier:
            yield f'the tie "{tie.name}" awaits the winner of a tie that is not there'
        elif any(isinstance(s, Place) and s.group >= groups for s in stage.sources_of(*tie.sides)):
            yield f'the tie "{tie.name}" awaits a group that is not there'
        earlier.add(tie.name)


def _team_faults(season: Season, fixtures: list[Fixture], others: Iterable[str]) -> Iterator[str]:
    named = {*others, *(team for fixture in fixtures for team in fixture[:2])}
    for team in sorted(named.difference(season.teams)):
        yield f'"{team}" is not one of the teams'
    for fixture, count in Counter(fixtures).items():
        if count > 1:
            yield f"{fixture} is there {count} times"
        if fixture.home == fixture.away or fixture.meeting < 1:
            yield f"{fixture} is not a possible match"
