"""Give a project's season at its cut-off, and the matches that a what-if can name in it."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec.structs import replace

from runin.competition.match import Fixture, Match
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.project.project import Project
from runin.standings.scenario_season import has_real_groups, season_under
from runin.standings.season_at_cutoff import first_phase, possible_after_split, season_at


def known_season(project: Project) -> Season:
    """Return the season as it really stood at the cut-off."""
    return season_at(project.season, project.rules, project.effective_cutoff)


def supposed_season(project: Project) -> Season:
    """Return the season as the scenario shown has it."""
    return season_under(known_season(project), project.rules, project.scenario)


def editable_matches(project: Project) -> Mapping[Fixture, Match]:
    """Return every match that a what-if can name, as it is without one.

    That is the real schedule, then the fixtures that the scenario adds or that its split and
    knockouts bring, then those that a split still undecided might bring.
    """
    known, rules, scenario = known_season(project), project.rules, project.scenario
    real = possible_matches(known, rules)
    if not (rules.split or rules.knockouts or any(edit.added for edit in scenario.edits)):
        return real
    unmoved = tuple(replace(edit, date=None, neutral=None) for edit in scenario.edits)
    further = {
        match.fixture: match.with_score(None)
        for match in season_under(known, rules, replace(scenario, edits=unmoved)).matches
        if match.fixture not in real or (match.knockout and match.generated)
    }
    return {**real, **further}


@lru_cache(maxsize=4)
def possible_matches(known: Season, rules: Rules) -> Mapping[Fixture, Match]:
    """Return the matches of a schedule, then those that a split still undecided might bring."""
    matches = known.by_fixture()
    if not has_real_groups(known):
        for match, _ in possible_after_split(first_phase(known), rules):
            matches.setdefault(match.fixture, match)
    return matches
