import datetime as dt

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

import runin
from runin.analysis.match_preview import fixture_chances, goal_rates
from runin.analysis.timeline import forecast_rounds, round_ends
from runin.competition.cutoff import LATEST
from runin.competition.match import Match
from runin.competition.scenario import Nudge
from runin.competition.season import season_of
from runin.errors import InputError
from runin.project.edits.editable_matches import known_season
from runin.project.edits.what_ifs import with_nudge
from runin.project.from_sources import open_sources
from runin.project.project import Project
from runin.simulation.run import simulate
from runin.simulation.scenario_ratings import ratings_for
from runin_app.cli import option_values
from tests.runin.simulation.round_counts import round_chances

WEEK = dt.timedelta(weeks=1)


@pytest.fixture(scope="module")
def league():
    """The demo as a season in progress."""
    demo = open_sources(["demo"])
    return replace(demo, season=known_season(demo), cut=LATEST, runs=40_000)


def factors(project, nudged, matches):
    before, after = (goal_rates(ratings_for(each.setup()), matches) for each in (project, nudged))
    return after / before


def test_a_nudge_moves_only_the_matches_in_its_dates(league):
    team, left = league.season.teams[0], league.season.remaining
    own = [match for match in left if team in match.pair]
    nudged = with_nudge(league, team, -40, 20, own[2].date, own[7].date)
    expected = [
        ((0.6, 0.8) if m.home == team else (0.8, 0.6)) if m in own[2:8] else (1, 1) for m in left
    ]
    assert factors(league, nudged, left) == pytest.approx(np.array(expected))

    forecast = simulate(nudged.setup(), reuse=simulate(league.setup()))
    assert np.array_equal(forecast.point_counts, simulate(nudged.setup()).point_counts)
    chances = fixture_chances(forecast.fit, own)
    points = sum(
        c[1] + 3 * c[0 if m.home == team else 2] for m, c in zip(own, chances, strict=True)
    )
    now = next(row.points for row in forecast.table if row.team == team)
    assert forecast.mean_points[0] == pytest.approx(now + points, abs=0.25)


def test_an_undated_match_takes_the_share_of_the_time_left():
    teams = "ABCDEF"
    project = Project("", season_of("", [Match(h, a) for h in teams for a in teams if h != a]))
    start = dt.date(2027, 1, 2)
    nudged = with_nudge(project, "A", -50, 0, start, start + 5 * WEEK)  # Of ten rounds.
    assert factors(project, nudged, [Match("A", "B")])[0] == pytest.approx([0.5**0.5, 1], abs=0.01)


def test_an_earlier_cut_off_does_not_know_a_nudge(league):
    league = replace(league, runs=500)
    stops = round_ends(league.season, league.rules)[5:8]
    nudged = with_nudge(league, league.season.teams[0], 50, 50, stops[1].cutoff.as_of)
    plain, changed = (forecast_rounds(p.season, p.setup(), stops) for p in (league, nudged))
    gains = [
        b.outlook.mean_points[0] - a.outlook.mean_points[0]
        for a, b in zip(plain, changed, strict=True)
    ]
    assert gains[0] == 0
    assert min(gains[1:]) > 5
    assert "does not know" in ratings_for(replace(nudged, cut=stops[0].cutoff).setup()).notes[-1]


def test_a_nudge_reaches_only_the_knockout_rounds_in_its_dates(data):
    source = next((data / "competitions/worldcup").glob("*2022*.json"))
    project = replace(runin.fit(source, as_of="2022-12-03").project, runs=20_000)
    project = replace(project, season=replace(project.season, matches=tuple(
        match if match.date < dt.date(2022, 12, 3) else match.with_score(None)
        for match in project.season.matches if match.date < dt.date(2022, 12, 7)
    )), cut=LATEST)  # fmt: skip
    # The last 16 are listed. The later rounds are not, and are taken to be five days apart.
    nudged = with_nudge(project, "Brazil", -80, -80, dt.date(2022, 12, 8), dt.date(2022, 12, 10))
    stage, brazil = project.rules.title_knockout, project.season.teams.index("Brazil")
    before, after = (
        [each[brazil] for each in round_chances(simulate(p.setup()), stage).values()]
        for p in (project, nudged)
    )
    assert after[:2] == before[:2]
    assert after[2] < before[2] / 3
    assert after[3] / after[2] == pytest.approx(before[3] / before[2], abs=0.1)


def test_a_nudge_saved_without_dates_covers_every_match(league):
    nudge = msgspec.json.decode(b'{"team": "A", "attack": 10.0, "defence": 0.0}', type=Nudge)
    assert nudge == Nudge("A", 10, 0, None, None)
    team, left = league.season.teams[0], league.season.remaining
    hosted = [match for match in left if match.home == team]
    assert factors(league, with_nudge(league, team, 10, 0), hosted)[:, 0] == pytest.approx(1.1)


def test_nudges_with_other_dates_add_up_and_zeros_clear_them(league):
    team, day = league.season.teams[0], league.setup().as_of
    both = with_nudge(with_nudge(league, team, 10, 0), team, -50, 0, day, day + WEEK)
    assert factors(league, both, [Match(team, league.season.teams[1], day)])[0, 0] == pytest.approx(
        0.55
    )
    assert with_nudge(both, team, 0, 0).scenario.nudges == ()
    with pytest.raises(InputError, match="ends before it starts"):
        with_nudge(league, team, 5, 0, day, day - WEEK)


@pytest.mark.parametrize(
    ("dates", "start", "end"),
    [
        ("", None, None),
        ("@2027-01-02", 2, None),
        ("@..2027-01-09", None, 9),
        ("@2027-01-02..2027-01-09", 2, 9),
    ],
)
def test_the_option_takes_either_date_or_both(dates, start, end):
    days = [day and dt.date(2027, 1, day) for day in (start, end)]
    assert option_values.nudge(f"Arsenal=-10,5.5{dates}") == ("Arsenal", (-10, 5.5, *days))
