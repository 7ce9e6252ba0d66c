"""Carry a project's rules over to the next season and its teams."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from runin.competition.knockout_edits import with_entrants, with_pairing
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.slots import Entrant
from runin.competition.team_names import renamed_rules
from runin.presets.rulebook import CUP, GENERIC, find_rules, presets
from runin.project.project import Project


def next_rules(project: Project, season: Season) -> Rules:
    """Move a preset to its version for the new season, keeping whatever the user changed in it."""
    own = project.rules
    names = (n for n, title in presets() if own.name == n or own.title == f"{title} (edited)")
    if (name := next(names, GENERIC)) == GENERIC:
        return own
    rules: Rules = _merged(own, find_rules(name, project.season), find_rules(name, season))
    return rules


def rules_for_teams(rules: Rules, season: Season, successors: Mapping[str, str]) -> Rules:
    """Fit the rules to the season's teams: a cup's entrants, a split's sizes and any names."""
    teams = season.teams
    rules = replace(
        rules,
        given_order=tuple(team for team in rules.given_order if team in teams),
        ineligible=tuple(team for team in rules.ineligible if team in teams),
        hosts=tuple(team for team in rules.hosts if team in teams),
    )
    if not rules.has_table:
        cup, *later = renamed_rules(rules, successors).knockouts
        # The teams that entered last keep their byes.
        entrants = [slot.team for slot in cup.sources[::-1] if isinstance(slot, Entrant)]
        if {*entrants} != {*teams} or rules.name == CUP:
            order = dict.fromkeys((*(team for team in entrants if team in teams), *teams))
            cup = with_entrants(cup, list(order))
        # A bracket that was read from results is last season's draw.
        cup = with_pairing(cup, "drawn") if rules.name == CUP else cup
        return replace(rules, stages=(cup, *later)).as_chosen()
    if split := rules.split:
        *upper, bottom = split.groups
        bottom = replace(bottom, size=max(2, len(teams) - sum(group.size for group in upper)))
        resized = replace(split, groups=(*upper, bottom))
        rules = replace(rules, stages=tuple(resized if s is split else s for s in rules.stages))
    return rules


def _merged(own: Any, base: Any, new: Any) -> Any:
    """Make a three-way merge, in which `own` wins where both it and `new` have changed `base`."""
    if own == base or base == new:
        return new if own == base else own
    if isinstance(own, Struct) and type(own) is type(base) is type(new):
        return type(own)(*map(_merged, astuple(own), astuple(base), astuple(new)))
    if all(isinstance(each, tuple) and len(each) == len(own) for each in (own, base, new)):
        return tuple(map(_merged, own, base, new))
    return own
