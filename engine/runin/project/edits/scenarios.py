"""Manage a project's named scenarios. Every function returns a new project."""

from msgspec.structs import replace

from runin.competition.scenario import BASELINE, Scenario
from runin.errors import InputError
from runin.grammar import numbered
from runin.project.project import Project

FIRST_NAME = "What-if"
MAX_NAME_LENGTH = 80


def with_scenario(project: Project, scenario: Scenario) -> Project:
    """Replace the scenario shown. The baseline never changes: a change to it starts a new one."""
    if scenario == project.scenario:
        return project
    if project.active is None:
        return _appended(project, scenario, FIRST_NAME)
    scenarios = list(project.scenarios)
    scenarios[project.active] = scenario
    return replace(project, scenarios=tuple(scenarios))


def with_new_scenario(project: Project) -> Project:
    return _appended(project, Scenario(ratings_learn=project.scenario.ratings_learn), FIRST_NAME)


def with_duplicate(project: Project) -> Project:
    if project.active is None:
        return with_new_scenario(project)
    return _appended(project, project.scenario, f"{project.scenario.name} copy")


def with_name(project: Project, name: str) -> Project:
    """Rename the scenario shown."""
    name = " ".join(name.split())
    if project.active is None:
        raise InputError("Only a scenario can be renamed. Start one first.")
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"A scenario needs a name of 1 to {MAX_NAME_LENGTH} characters.")
    if name.casefold() in _names(project) - {project.scenario.name.casefold()}:
        raise InputError(f'There is already a scenario called "{name}". Choose another name.')
    old = project.scenario.name
    exports = tuple(replace(e, scenario=name) if e.scenario == old else e for e in project.exports)
    return with_scenario(replace(project, exports=exports), replace(project.scenario, name=name))


def without_scenario(project: Project) -> Project:
    """Delete the scenario shown, and show the baseline."""
    kept = (each for index, each in enumerate(project.scenarios) if index != project.active)
    return replace(project, scenarios=tuple(kept), active=None)


def with_active(project: Project, index: int | None) -> Project:
    """Show one of `project.scenarios`, or the baseline for None."""
    if index is not None and not 0 <= index < len(project.scenarios):
        raise InputError(f"This project has no scenario number {index + 1}.")
    return replace(project, active=index)


def with_learning(project: Project, ratings_learn: bool) -> Project:
    return with_scenario(project, replace(project.scenario, ratings_learn=ratings_learn))


def shown_name(scenario: Scenario) -> str:
    """Return the scenario's name in the window, which has plainer words for the baseline."""
    return "No what-ifs" if scenario.name == BASELINE.name else scenario.name


def scenario_words(scenario: Scenario) -> str:
    """Describe how many what-ifs a scenario has, and whether the ratings learn from them."""
    total = len(scenario.edits) + len(scenario.nudges) + len({a.team for a in scenario.advances})
    ratings = ", changing the ratings too" * scenario.ratings_learn
    return f"{total or 'No'} what-if{'' if total == 1 else 's'}{ratings}"


def _appended(project: Project, scenario: Scenario, stem: str) -> Project:
    taken = _names(project)
    free = next(name for name in numbered(stem) if name.casefold() not in taken)
    named = replace(scenario, name=free)
    return replace(project, scenarios=(*project.scenarios, named), active=len(project.scenarios))


def _names(project: Project) -> set[str]:
    return {scenario.name.casefold() for scenario in (BASELINE, *project.scenarios)}
