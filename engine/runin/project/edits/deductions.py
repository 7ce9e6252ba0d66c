"""Add and remove points deductions. A deduction is a fact, not a what-if."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from runin.competition.rules import Rules
from runin.competition.season import MAX_DEDUCTION, Deduction, Season
from runin.errors import InputError
from runin.presets.preset_deductions import preset_deductions
from runin.presets.recognition import recognise_rules
from runin.presets.rulebook import GENERIC, preset_names
from runin.project.edits.awards import with_awards_of
from runin.project.project import Project

NO_POINTS = "A cup has no table, so there are no points to deduct."


def with_deduction(project: Project, deduction: Deduction) -> Project:
    """Add a deduction in place of the preset's for that team. Zero points only removes those."""
    team = project.season.find_team(deduction.team)
    if not project.rules.has_table:
        raise InputError(NO_POINTS)
    kept = [d for d in project.season.deductions if not (d.from_preset and d.team == team)]
    kept += [replace(deduction, team=team)] if deduction.points else []
    if sum(abs(each.points) for each in kept if each.team == team) > MAX_DEDUCTION:
        raise InputError(f"A team's deductions are at most {MAX_DEDUCTION} points in all.")
    return _with_only(project, kept)


def with_listed_deductions(project: Project, before: Collection[Deduction] = ()) -> Project:
    """Make the deductions that the source lists, in place of those that it listed `before`."""
    listed = project.origin.report.deductions
    kept = [each for each in project.season.deductions if each in listed or each not in before]
    project = _with_only(project, kept)
    for each in listed:
        if each not in kept and each not in before:
            project = with_deduction(project, each)
    return project


def without_deduction(project: Project, index: int) -> Project:
    """Remove a deduction. Removing a preset's also removes the points given back on appeal."""
    kept = list(project.season.deductions)
    gone = kept.pop(index)
    if gone.from_preset and gone.points > 0:
        for later in [each for each in kept[index:] if each.team == gone.team]:
            if later.points > 0:
                break
            kept.remove(later)
    return _with_only(project, kept)


def with_rules(project: Project, rules: Rules) -> Project:
    """Set the rules.

    A preset also replaces the last preset's deductions and awards; other rules leave them.
    """
    return with_deductions_of(replace(project, rules=rules), rules.name)


def with_deductions_of(project: Project, preset: str) -> Project:
    """Return the project with that preset's deductions and awards, if the name is a preset's."""
    if preset not in preset_names():
        return project
    season = season_with_deductions_of(project.season, preset)
    return with_awards_of(replace(project, season=season), preset)


def season_with_deductions_of(season: Season, preset: str) -> Season:
    """Keep the user's own deductions, and add the preset's for every other team."""
    own = [each for each in season.deductions if not each.from_preset]
    decided = {each.team for each in own}
    supplied = [each for each in preset_deductions(preset, season) if each.team not in decided]
    return replace(season, deductions=(*supplied, *own))


def with_known_deductions(project: Project) -> Project:
    """Add the league's deductions on request, even under generic rules or the user's own."""
    preset = project.rules.name
    if preset == GENERIC or preset not in preset_names():
        preset = recognise_rules(project.season).name
    return project if preset == GENERIC else with_deductions_of(project, preset)


def _with_only(project: Project, deductions: Iterable[Deduction]) -> Project:
    return replace(project, season=replace(project.season, deductions=tuple(deductions)))
