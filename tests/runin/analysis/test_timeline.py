import datetime as dt
import re

import numpy as np
import pytest
from msgspec.structs import replace

from runin.analysis.clinching.proofs import prove
from runin.analysis.timeline import biggest_movers, forecast_rounds, round_ends, timeline_so_far
from runin.competition.cutoff import LATEST, Cutoff, rewind
from runin.competition.rules import Rules
from runin.competition.scenario import Edit, Nudge, Scenario
from runin.competition.schedule import round_robin
from runin.competition.season import Deduction, season_of
from runin.model.model_settings import ModelSettings
from runin.progress import no_progress
from runin.project.creation.new_league import new_league
from runin.project.edits.results import with_result
from runin.project.edits.team_edits import with_team_withdrawn
from runin.project.from_sources import open_sources
from runin.project.project import Project
from runin.project.report_context import report_context
from runin.report.catalogue import CHARTS
from runin.report.charts.timeline_charts import chances_chart, projected_points_chart
from runin.report.club_looks import club_looks
from runin.report.tables.question_tables import movers_table
from runin.report.text.trend_sentences import movers_sentence
from runin.simulation.run import simulate

START = dt.date(2030, 8, 3)


def league(dated=True, numbered=True):
    """Ten weekends of three matches, the last of each on the Sunday. A wins everything."""
    matches = [
        replace(
            match,
            date=START + dt.timedelta(7 * (n // 3) + (n % 3 == 2)) if dated else None,
            round=match.round if numbered else None,
            score=(2, 0) if match.home == "A" else (0, 2) if match.away == "A" else (n % 3, n % 2),
        )
        for n, match in enumerate(round_robin("ABCDEF", 2))
    ]
    return Project("League", season_of("2030", matches), cut=LATEST, runs=1000)


def timeline(project):
    return timeline_so_far(project.season, simulate(project.setup()), None)


def points(found):
    return np.array([moment.outlook.mean_points for moment in found])


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("numbered", [True, False])
def test_there_is_a_point_after_every_round(dated, numbered):
    season = league(dated, numbered).season
    stops = round_ends(season, Rules())
    assert [(stop.number, stop.played) for stop in stops] == [(n, 3 * n) for n in range(11)]
    assert [len(rewind(season, stop.cutoff).results) for stop in stops] == list(range(0, 31, 3))


def test_a_postponed_match_does_not_push_the_points_into_mid_weekend():
    matches = list(league(numbered=False).season.matches)
    matches[3] = replace(matches[3], date=START + dt.timedelta(7 * 7 + 4))
    stops = round_ends(season_of("2030", matches), Rules())
    assert [stop.number for stop in stops] == list(range(11))
    assert 5 not in [stop.date.weekday() for stop in stops[1:]]


def test_real_seasons_have_a_point_for_each_round(data):
    for name, rounds in (("premier-league/2020-21", 38), ("league-one/2018-19", 46)):
        project = open_sources([str(data / f"seasons/{name}.csv")])
        stops = round_ends(project.season, project.rules)
        assert [stop.number for stop in stops] == list(range(rounds + 1))


def test_each_point_is_the_forecast_that_rewinding_to_it_gives():
    project = league()
    for stop, outlook in timeline(project)[::4]:
        forecast = simulate(replace(project, cut=stop.cutoff).setup())
        assert outlook.mean_points.tolist() == forecast.mean_points.tolist()


def test_later_results_and_deductions_change_no_earlier_point():
    project = league()
    matches = project.season.matches
    changed = (*matches[:15], *(match.with_score((0, 5)) for match in matches[15:]))
    deduction = Deduction("A", 10, START + dt.timedelta(7 * 4 + 3))
    season = replace(project.season, matches=changed, deductions=(deduction,))
    before, after = points(timeline(project)), points(timeline(replace(project, season=season)))
    assert (before[:6] == after[:6]).all()
    assert after[6, 0] < before[6, 0] - 8


def test_every_point_has_the_same_what_ifs():
    project = replace(league(), cut=Cutoff(played=24))
    own = [match for match in project.season.matches if "A" in match.pair]
    edits = (Edit(own[4].fixture, (1, 1)), Edit(own[9].fixture, "draw"))
    project = replace(project, scenarios=(Scenario("Slip", edits, (Nudge("A", -50),)),), active=0)
    for stop, outlook in timeline(project):
        forecast = simulate(replace(project, cut=stop.cutoff).setup())
        assert outlook.mean_points.tolist() == forecast.mean_points.tolist()


@pytest.mark.parametrize("runs", [100_000, 120_000])
def test_a_nudged_team_that_loses_falls_from_what_the_forecast_showed(runs):
    whole = league().season
    matches = [m.with_score((0, 3)) if n == 12 else m for n, m in enumerate(whole.matches)]
    loser, scenario = (
        matches[12].home,
        Scenario("Nudged", nudges=(Nudge(matches[12].home, 80, 60),)),
    )
    then, now = (
        Project(
            "",
            season_of("2030", matches[:n]),
            rules=Rules().with_table(meetings=2),
            runs=runs,
            scenarios=(scenario,),
            active=0,
        )
        for n in (12, 15)
    )
    shown, forecast = simulate(then.setup()), simulate(now.setup())
    found = timeline_so_far(now.season, forecast, None, last=1)
    _, zone, was, latest = next(r for r in movers_table(found, whole.teams).rows if r[0] == loser)
    names = [each.name for each in shown.zones]
    assert was.value == shown.zone_chances[whole.teams.index(loser), names.index(zone)]
    assert latest.value < was.value


def test_a_level_start_is_no_story():
    found, teams = timeline(league()), league().season.teams
    title = next(iter(found[0].outlook.chances))
    assert movers_table(found[:2], teams).rows == []
    for team in (0, None):
        for chart in (chances_chart, projected_points_chart):
            early, late = (
                chart(each, club_looks(teams), title, team).caption for each in (found[:4], found)
            )
            assert not re.search("risen|fallen|were heading", early)
            assert "round 5" in late if team == 0 else "season began" not in late


def test_the_story_starts_with_the_season_when_the_teams_are_known():
    project = league()
    found = timeline(replace(project, history=(replace(league(dated=False).season, label="2029"),)))
    title = next(iter(found[0].outlook.chances))
    assert "this season" in chances_chart(found, club_looks(project.season.teams), title, 0).caption


@pytest.mark.parametrize("chart", ["timeline", "timeline-points"])
def test_the_whole_leagues_chart_picks_out_no_team(chart):
    project = replace(open_sources(["demo"]), runs=1000)
    forecast = simulate(project.setup())
    subject = report_context(
        project, forecast, prove(forecast.season, project.rules, {}), None, None
    )
    built = CHARTS[chart].build(subject, no_progress)
    assert "ink" not in [line.colour for line in built.layers]
    story = re.search(r"risen most for (.+) \(.+ and fallen most for (.+) \(", built.caption)
    assert set(story.groups()) <= {line.name for line in built.layers}


def test_rounds_that_classic_refuses_are_left_out():
    project = replace(open_sources(["demo"]), history=(), model=ModelSettings("classic"), runs=100)
    stops = round_ends(project.season, project.rules)
    found = forecast_rounds(project.season, project.setup(), [stops[0], stops[1], stops[-1]])
    assert [moment.stop for moment in found] == [stops[-1]]


def test_certainty_arrives_by_proof_and_movers_are_clear_of_noise():
    project = league()
    found = timeline(project)
    title = next(iter(found[0].outlook.chances))
    assert [found[n].outlook.chances[title][0].proved for n in (5, 9)] == [False, True]
    moves = biggest_movers(found[0].outlook, found[5].outlook)
    assert (moves[0].team, moves[0].zone) == (0, title)
    assert len({move.team for move in moves}) == len(moves)
    sentence = movers_sentence(moves, project.season.teams, found[0])
    assert sentence.startswith("Since the season began, A’s chance of the title has risen from 1")
    reseeded = timeline(replace(project, seed=2))
    assert biggest_movers(found[3].outlook, reseeded[3].outlook) == []


def test_rounds_keep_their_numbers_after_a_withdrawal():
    project = new_league("Sunday", list("ABCDEFGHI"), 1, dt.date(2026, 9, 6))
    for match in project.season.matches:
        project = with_result(project, match.fixture, (1, 0))
    project = with_team_withdrawn(project, "G")
    ends = round_ends(project.season, project.rules)[1:]
    assert [(end.number, end.date) for end in ends] == sorted(
        {(match.round, match.date) for match in project.season.matches}
    )


def test_no_round_knows_the_undated_results_after_it():
    matches = [
        replace(m, date=None) if n >= 24 else m for n, m in enumerate(league().season.matches)
    ]
    season = season_of("2030", matches)
    stops = round_ends(season, Rules())
    assert [len(rewind(season, stop.cutoff).results) for stop in stops] == [*range(0, 31, 3)]
