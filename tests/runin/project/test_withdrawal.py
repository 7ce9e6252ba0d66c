"""Withdrawing a team from a league whose rules count on its size."""

import random
from collections import Counter

import pytest
from msgspec.structs import replace

from runin.competition.cutoff import LATEST
from runin.competition.rules import Rules, Zone
from runin.competition.season import season_of
from runin.competition.withdrawal import rules_without, zone_changes
from runin.competition.zones import zones_for
from runin.presets.rule_checks import check_rules
from runin.presets.rulebook import find_rules, preset_names, usual_sizes
from runin.project.creation.new_league import new_league
from runin.project.edits.results import with_result
from runin.project.edits.team_edits import with_team_withdrawn
from runin.project.project import Origin, Project
from runin.project.storage.project_file import load_project, save_project
from runin.project.updating.reload import reloaded
from runin.readers.read_options import Reading
from runin.simulation.run import simulate
from runin.standings.table import league_table
from tests.runin.project.small import SPLIT, league, split_rules
from tests.runin.standings.leagues import as_listed, whole_season


def sizes(project):
    return [group.size for group in project.rules.split.groups]


def under(name, size):
    project = new_league("", [f"Team {n}" for n in range(size)], 1)
    rules = find_rules(name, replace(project.season, label="2026"))
    if groups := rules.table.groups:
        teams, count = project.season.teams, len(groups)
        named = tuple(replace(g, teams=teams[n::count]) for n, g in enumerate(groups))
        rules = rules.with_table(groups=named, meetings=1, matches_each=None)
        project = replace(project, season=season_of("2026", (), teams=teams))
    return replace(project, rules=rules, runs=99)


def test_before_a_split_the_bottom_group_shrinks():
    project = with_team_withdrawn(league(rules=SPLIT), "Ashby")
    assert sizes(project) == [3, 2]
    assert simulate(project.setup()).position_chances.shape == (5, 5)


@pytest.mark.parametrize("place", range(6))
def test_after_a_split_the_other_teams_keep_their_groups(place):
    project = league(10, rules=SPLIT, cut=LATEST)
    project = with_result(project, project.schedule.season.remaining[0].fixture, (1, 0))
    groups = {row.team: row.group for row in league_table(project.setup().season, SPLIT)}
    team = list(groups)[place]
    project = with_team_withdrawn(project, team)
    assert sizes(project) == ([2, 3] if groups.pop(team) == 0 else [3, 2])
    table = league_table(project.setup().season, project.rules)
    assert {row.team: row.group for row in table} == groups


def groups_of(project):
    return {row.team: row.group for row in league_table(project.setup().season, project.rules)}


@pytest.mark.parametrize("seed", [*range(20), 343])  # In 343, the groups' mean places cross.
def test_the_groups_survive_a_withdrawal_and_a_reload(seed):
    rng = random.Random(seed)
    rules = split_rules(2, (4, rng.randint(1, 2)), (4, 2))
    whole = as_listed(whole_season(rules, 8, rng))
    whole = season_of(whole.label, whole.matches)
    earlier, later = sorted(rng.choices((56, 56, 57, 59, 63), k=2))
    source = replace(whole, matches=whole.matches[:earlier])
    project = Project("", source, rules=rules, cut=LATEST, origin=Origin(("results.csv",)))
    groups, team = groups_of(project), rng.choice(whole.teams)
    del groups[team]
    project = with_team_withdrawn(project, team)
    entered = project.schedule.season.remaining[-1].fixture
    project = with_result(project, entered, (7, 0)) if seed % 2 else project
    assert groups_of(project) == groups
    again = reloaded(project, Reading(source)).project
    assert set(again.schedule.season.matches) == set(project.schedule.season.matches)

    fresh, *_ = reloaded(project, Reading(replace(whole, matches=whole.matches[:later])))
    assert groups_of(fresh) == groups
    due = [Counter(m.pair for m in each.schedule.season.matches) for each in (project, fresh)]
    assert due[0] == due[1]


def test_a_team_is_never_left_alone_in_a_group():
    rules = split_rules(2, (2, 2), (2, 2), (2, 2))
    project = with_team_withdrawn(league(rules=rules), "Ashby")
    assert sizes(project) == [2, 3]
    project = with_team_withdrawn(with_team_withdrawn(project, "Brill"), "Cowes")
    assert project.rules.split is None


@pytest.mark.parametrize("name", preset_names())
def test_every_preset_still_fits_and_forecasts(name, tmp_path):
    size = max(usual_sizes(name, league().season), default=6)
    project = with_team_withdrawn(under(name, size), "Team 1")
    check_rules(project.rules, project.season.teams)
    assert simulate(project.setup()).position_chances.sum() == pytest.approx(size - 1)
    save_project(project, tmp_path / "a.runin")
    assert load_project(tmp_path / "a.runin") == project


def test_a_relegation_decider_stays_on_the_line():
    title, relegation = with_team_withdrawn(under("serie-a", 20), "Team 1").rules.knockouts
    assert (title.entry_places, relegation.entry_places) == ({1, 2}, {16, 17})
    assert relegation.gap.places == (16, 17)


@pytest.mark.parametrize("size", range(4, 21))
def test_the_default_zones_keep_their_names_and_sizes(size):
    project = new_league("", [f"Team {n}" for n in range(size)], 1)

    def zones():
        found = zones_for(project.rules, project.season)
        return [(zone.name, zone.places[1] - zone.places[0]) for zone in found]

    before = zones()
    for team in ("Team 1", "Team 2"):
        project = with_team_withdrawn(project, team)
        assert zones() == before
        assert zones_for(project.rules, project.season)[-1].places[1] == len(project.season.teams)


def test_a_zone_that_loses_a_place_is_named():
    rules = Rules(zones=(Zone("Top 3", (1, 3)), Zone("Plate", (7, 9)), Zone("Spoon", (9, 9))))
    assert zone_changes(rules, rules_without(rules, "Ashby", 9), 9) == [
        "“Plate” will have 2 places, not 3.",
        "“Spoon” will have 0 places, not 1.",
    ]
