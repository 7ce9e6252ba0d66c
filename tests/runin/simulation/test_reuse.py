"""A forecast that reuses the one before it equals a fresh run, through a chain of changes."""

import numpy as np
import pytest
from msgspec.structs import replace

from runin.competition.match import InPlay
from runin.competition.scenario import Advance, Edit, Scenario
from runin.competition.season import Deduction
from runin.simulation.run import simulate
from tests.benchmarks.leagues import invented_preset
from tests.runin.standings.leagues import league_rules

PINS = (2, 0), "away", InPlay((1, 0), 60)


def outcome_of(forecast):
    sample = forecast.sample
    arrays = [sample.places, sample.points, forecast.zone_counts]
    arrays += [each.places for each in sample.standings.aggregates.values()]
    for played in sample.knockouts.values():
        arrays += [side for tie in played.ties.values() for side in (tie.sides, tie.outcome)]
    return arrays


def check_chain(setup):
    forecast = simulate(setup)
    edits = tuple(map(Edit, [match.fixture for match in setup.season.remaining[::3]], PINS))
    chain = [Scenario(edits=edits[:count]) for count in (1, 2, 3)]
    if stage := setup.rules.main_knockout:
        favourite = forecast.teams[forecast.order[1]]
        chain += [Scenario(edits=edits, advances=(Advance(favourite, r),)) for r in stage.rounds]
    for scenario in [*chain, Scenario(edits=edits[1:])]:
        changed = replace(setup, scenario=scenario)
        forecast = simulate(changed, reuse=forecast)
        assert all(map(np.array_equal, outcome_of(forecast), outcome_of(simulate(changed))))


@pytest.mark.parametrize(
    "preset",
    ["champions-league", "libertadores", "mls", "romanian-superliga", "greek-super-league"],
)
def test_presets_with_draws_aggregate_tables_and_splits(preset):
    check_chain(replace(invented_preset(preset, 0.5).setup(), runs=3000))


def test_deductions_that_come_and_go_with_no_match_changed():
    setup = replace(invented_preset("premier-league", 0.5).setup(), runs=3000)
    forecast = simulate(setup)
    for deductions in (Deduction(setup.season.teams[3], 6),), ():
        changed = replace(setup, season=replace(setup.season, deductions=deductions))
        forecast = simulate(changed, reuse=forecast)
        assert all(map(np.array_equal, outcome_of(forecast), outcome_of(simulate(changed))))


def test_a_tie_that_the_opponents_records_break_moves_with_other_teams_results():
    setup = invented_preset("champions-league", 0.5).setup()
    rules = league_rules(meetings="listed", tiebreakers=("opponents_points",))
    check_chain(replace(setup, rules=rules, runs=3000))
