import random
from contextlib import suppress

import numpy as np
import pytest
from msgspec.structs import replace

from runin.competition.cutoff import Cutoff
from runin.competition.rules import Rules
from runin.errors import InputError
from runin.project.edits import scenarios, what_ifs
from runin.project.edits.editable_matches import editable_matches, supposed_season
from runin.project.storage.project_file import load_project, save_project
from runin.project.updating.reload import reloaded
from runin.readers.read_options import Reading
from runin.simulation.run import simulate
from tests.runin.project.small import SPLIT, TEAMS, day, league, season, split_rules

ONE_MORE_MEETING = split_rules(2, (4, 1), (2, 1))


def edited_at_random(project, rng):
    fixture = rng.choice(list(editable_matches(project)))
    score = rng.randrange(4), rng.randrange(4)

    def play_out():
        played = project
        for match in supposed_season(project).remaining:
            played = what_ifs.with_pin(played, match.fixture, (rng.randrange(3), rng.randrange(3)))
        return played

    choices = (
        play_out,
        lambda: what_ifs.with_pin(project, fixture, rng.choice([score, "home", "draw", None])),
        lambda: what_ifs.with_unplayed(project, fixture),
        lambda: what_ifs.with_removed(project, fixture),
        lambda: what_ifs.with_neutral(project, fixture, True),
        lambda: what_ifs.with_date(project, fixture, day(rng.randrange(15))),
        lambda: what_ifs.with_added(project, *rng.sample(TEAMS, 2), day(rng.randrange(15))),
        lambda: what_ifs.with_every_match(project, fixture.home, "win"),
        lambda: what_ifs.with_nudge(project, fixture.home, 10, -20),
        lambda: what_ifs.without_edit(project, fixture),
        lambda: scenarios.with_learning(project, rng.random() < 0.5),
        lambda: replace(project, cut=Cutoff(played=rng.randrange(20, 31))),
        lambda: reloaded(project, Reading(season(rng.randrange(8, 11)))).project,
    )
    with suppress(InputError):
        return rng.choice(choices)()
    return project


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rules", [Rules(), SPLIT, ONE_MORE_MEETING])
def test_any_run_of_edits_saves_and_forecasts_as_a_fresh_start_would(tmp_path, rules, seed):
    rng, path, forecast = random.Random(seed), tmp_path / "a.runin", None
    project = replace(league(9, rules=rules), runs=200)
    for _ in range(20):
        project = edited_at_random(project, rng)
        forecast = simulate(project.setup(), reuse=forecast)
        fixtures = [match.fixture for match in forecast.season.matches]
        assert len(set(fixtures)) == len(fixtures)
        assert set(fixtures) <= set(editable_matches(project))
    save_project(project, path)
    fresh = simulate(load_project(path).setup())
    assert np.array_equal(fresh.point_counts, forecast.point_counts)
    assert np.array_equal(fresh.position_counts, forecast.position_counts)
