import csv
from collections import Counter, defaultdict

import numpy as np
import pytest
from msgspec.structs import replace

from runin.analysis.chance import CERTAIN, IMPOSSIBLE
from runin.analysis.events.condition_parser import parse_condition
from runin.analysis.events.question_terms import QuestionTerms
from runin.analysis.importance import important_games, with_proofs
from runin.analysis.match_preview import preview
from runin.analysis.points_needed import points_lines
from runin.analysis.rivals import chance_above, closest_rival
from runin.analysis.round_chances import likely_route, rounds_rows
from runin.analysis.timeline import round_ends
from runin.analysis.zone_targets import aim_phrase
from runin.competition.match import Match
from runin.competition.rules import NO_PLACES, Zone
from runin.competition.season import Season
from runin.errors import InputError
from runin.evaluation.season_backtest import backtest_seasons
from runin.export.seasons_csv import write_seasons
from runin.export.write import FORMATS, write_report
from runin.progress import no_progress
from runin.project.edits.what_ifs import with_advance
from runin.report.catalogue import CHARTS, TABLES
from runin.report.content import Table
from runin.report.forecast_report import forecast_report
from runin.report.knockout_rows import bracket_ties, legs_text
from runin.report.projection import projected_rows, total_chances
from runin.report.season_search import SimulatedSeason, find_season
from runin.standings.season_at_cutoff import season_at
from tests.runin.report.competitions import context_of, played, project_of, real_final

MIDWAY = [("groups", 6), ("conferences", 30), ("reseeded", 47), ("cup", 2), ("play-offs", 20)]


def ties_by_season(forecast, stage):
    """List each season's ties as (round, winner, loser), in plain Python."""
    ties = forecast.sample.knockouts[stage.name].ties
    return [
        [(tie.round, *ties[tie.name].outcome[:, n].tolist()) for tie in stage.ties_from(0)]
        for n in range(forecast.runs)
    ]


@pytest.mark.parametrize(("name", "results"), MIDWAY)
def test_rounds_and_routes_are_counts_of_the_seasons(name, results):
    context = context_of(project_of(name, results, runs=400))
    forecast, stage = context.forecast, context.knockout
    seasons = ties_by_season(forecast, stage)
    for row in rounds_rows(forecast, stage, context.proofs):
        own = [[tie for tie in ties if row.index in tie[1:]] for ties in seasons]
        for number, chance in enumerate(row.reaches.values()):
            hits = sum(any(tie[0] in stage.rounds[number:] for tie in ties) for ties in own)
            assert chance.value == hits / 400
        assert row.wins.value == sum(ties[-1][1] == row.index for ties in seasons) / 400
        counts = Counter(tie for ties in own for tie in ties)
        for step in likely_route(forecast, stage, row.index, context.proofs):
            for rival, meets, beats in step.opponents:
                pair = row.index, forecast.teams.index(rival)
                won, lost = counts[step.round, *pair], counts[step.round, *pair[::-1]]
                assert meets.value == (won + lost) / 400
                assert beats is None or beats.value == won / (won + lost)


def test_the_bracket_has_real_ties_then_open_ones():
    context = context_of(project_of("groups", 13))
    first, second, _, final = bracket_ties(context.forecast, context.knockout, context.proofs)
    sides, winner = played("groups")[1].ties["Knockout"][first.name]
    assert ({side.team for side in first.sides}, first.winner) == ({*sides}, winner)
    assert [side.label for side in first.sides] == ["1A", "2B"]
    assert second.winner is None and second.dates and not second.is_pinned
    assert [side.team for side in final.sides] == [winner, None]
    assert {each.team for each in final.sides[1].contenders} == {s.team for s in second.sides}
    assert final.feeders == [first.name, second.name]


def test_a_round_that_is_not_drawn_has_no_feeders():
    context = context_of(project_of("cup", 0))
    ties = bracket_ties(context.forecast, context.knockout)
    assert [tie.awaits_draw for tie in ties[:10]] == [False] * 4 + [True] * 6
    assert not any(tie.feeders for tie in ties[:10])


def test_scores_are_written_from_one_side():
    legs = Match("A", "B", score=(1, 0)), Match("B", "A", None, (2, 1), extra_time=True)
    legs = [legs[0], replace(legs[1], shoot_out=(3, 4))]
    assert legs_text(legs, "A") == "1–0; 1–2 aet, 4–3 pens"


def test_rows_run_group_by_group():
    context = context_of(project_of("groups", 6))
    rows = projected_rows(context.forecast, context.proofs)
    assert [row.group for row in rows] == ["Group A"] * 4 + ["Group B"] * 4
    assert sorted(row.place_now for row in rows[4:]) == [1, 2, 3, 4]
    for row in rows:
        assert row.through.value == pytest.approx(row.places[0].value + row.places[1].value)
    assert closest_rival(context.forecast, rows[0].index) in [row.index for row in rows[1:4]]


def test_each_group_has_its_own_points_line():
    forecast = context_of(project_of("conferences", 30, runs=301)).forecast
    lines = {(line.zone.name, line.group): line.points for line in points_lines(forecast)}
    points = forecast.sample.points
    assert lines == {
        ("Shield", ""): np.median(points.max(axis=0)),
        ("Top two", "Group A"): np.median(np.sort(points[:7], axis=0)[-2]),
        ("Top two", "Group B"): np.median(np.sort(points[7:], axis=0)[-2]),
    }


def test_points_are_proved_by_the_table_alone_and_never_by_an_assumed_one():
    project = project_of("groups", 12)
    assert CERTAIN in total_chances(context_of(project).forecast, 0)
    assumed = replace(project, rules=replace(project.rules, assumption="if each pair meets once"))
    assert not any(chance.proved for chance in total_chances(context_of(assumed).forecast, 0))


def test_a_knockout_match_is_judged_by_the_title_and_its_loser_is_out():
    context = context_of(project_of("groups", 12))
    games = [with_proofs(game, context.proofs) for game in important_games(context.forecast)]
    assert [game.zone.name for game in games] == ["Title"] * 2
    for game in games:
        assert game.chances[2 if game.team == game.match.home else 0] == IMPOSSIBLE
        assert not game.chances[1].proved


def test_a_host_named_second_has_the_home_advantage():
    fit = context_of(project_of("groups", 6)).forecast.fit
    one, other = fit.teams[:2]
    visiting = preview(fit, Match(one, other, away_is_host=True)).expected_goals
    assert visiting[::-1] == pytest.approx(fit.expected_goals(other, one, False), rel=1e-12)


@pytest.mark.parametrize(
    ("name", "results", "words"),
    [
        ("world cup", 0, "Every team starts level"),
        ("cup", 0, "Every team starts level"),
        ("groups", 14, " to win the title"),
        ("cup", 4, " to win the cup"),
        ("groups", 999, "{} win the title, beating {} in the final."),
        ("play-offs", 999, "{} win the play-offs, beating {} in the final."),
        ("play-offs", 30, " to win the play-offs"),
    ],
)
def test_headlines(name, results, words):
    assert words.format(*real_final(name)) in context_of(project_of(name, results)).headline


@pytest.mark.parametrize(
    ("zone", "phrase"),
    [
        (Zone("Semi-finals", NO_PLACES, round=1), "a place in the semi-finals"),
        (Zone("Round 3", NO_PLACES, round=2), "a place in round 3"),
        (Zone("MLS Cup", NO_PLACES, round=4), "a place in the MLS Cup"),
        (Zone("Top of group", (1, 1)), "first place in the group"),
        (Zone("Supporters' Shield", (1, 1), table="Overall"), "the Supporters' Shield"),
        (Zone("Eliminated", (3, 4), wanted=False), "elimination"),
    ],
)
def test_zones_in_words(zone, phrase):
    assert aim_phrase(zone, Season("", tuple(map(str, range(4))), ())) == phrase


def test_in_a_cup_teams_compare_by_how_far_they_go():
    context = context_of(project_of("cup"))
    winner, loser = map(context.forecast.teams.index, real_final("cup"))
    assert chance_above(context.forecast, context.proofs, winner, loser) == CERTAIN
    assert chance_above(context.forecast, context.proofs, loser, winner) == IMPOSSIBLE


def test_the_timeline_stops_after_each_round_of_a_tournament():
    project = project_of("world cup")
    stops = round_ends(project.season, project.rules)
    assert [stop.played for stop in stops] == [0, 24, 48, 72, 88, 96, 100, 102, 104]
    assert [stop.rounds for stop in stops] == list(range(9))
    assert stops[4].phrase == "the opening round"
    for stop in stops:
        assert len(season_at(project.season, project.rules, stop.cutoff).results) == stop.played


@pytest.mark.parametrize(("name", "results"), [*MIDWAY, ("groups", 999), ("cup", 999)])
def test_every_item_suits_or_is_refused(name, results):
    project = project_of(name, results, runs=200)
    context = context_of(project, project.season.teams[0])
    for item in (*TABLES.values(), *CHARTS.values()):
        if not item.suits(project.rules):
            with pytest.raises(InputError, match="needs a table"):
                forecast_report(context, "table", item)
        elif isinstance(part := item.build(context, no_progress), Table):
            assert all(len(row) == len(part.columns) for row in part.rows)


@pytest.mark.parametrize("name", ["groups", "cup"])
@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format(tmp_path, name, suffix):
    context, path = context_of(project_of(name, 6, runs=200)), tmp_path / f"out{suffix}"
    report = forecast_report(context, FORMATS[suffix].holds)
    write_report(path, report)
    assert path.stat().st_size
    assert "Final" in [column.title for table in report.tables for column in table.columns]


@pytest.mark.parametrize(("name", "results"), [("groups", 6), ("groups", 12), ("cup", 0)])
def test_exported_knockout_scores_give_the_exported_winner(tmp_path, name, results):
    forecast = context_of(project_of(name, results)).forecast
    files = []
    for scorelines in (False, True):
        write_seasons(tmp_path / "out.csv", forecast, 150, scorelines=scorelines)
        files.append(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    champions = [row["Team"] for row in files[0] if row["Title"] == "1"]
    finals, counts = [], defaultdict(int)
    for row in files[1]:
        counts[row["Simulation"]] += 1
        if row["Round"] == "Final":
            lead = int(row["Home goals"]) - int(row["Away goals"])
            assert bool(row["Shoot-out winner"]) == (lead == 0)
            finals.append(row["Shoot-out winner"] or row["Home" if lead > 0 else "Away"])
    assert finals == champions and len(finals) == 150
    seventh = SimulatedSeason(forecast, forecast.sample, 6, 7)
    assert len(seventh.scorelines().rows) == counts["7"]
    assert f"{champions[6]} win the" in seventh.summary()


def test_a_season_is_found_by_its_winner_and_shows_a_pinned_tie():
    project = project_of("groups", 12)
    team = real_final("groups")[1]
    forecast = context_of(with_advance(project, team, "Semi-final")).forecast
    found = find_season(
        forecast, [parse_condition(f"{team}: Title", QuestionTerms(forecast.setup))]
    )
    assert f"{team} win the title" in found.summary()
    seasons = (SimulatedSeason(forecast, forecast.sample, n, n + 1) for n in range(30))
    assert {len(season.scorelines(team).rows) for season in seasons} == {2}


def test_backtests_score_groups_and_say_what_they_leave_out():
    project = project_of("groups")
    found = backtest_seasons([project.season], lambda _: project.rules, shares=[0.5], runs=200)
    assert found.zones == ["Top of group"]
    assert "not the chances of: Semi-final, Final, Title." in found.notes[0]
    winners = {group[0] for group in played("groups")[1].entry.groups}
    happened = found.trials[0].zones["Top of group"][1]
    assert set(np.array(project.season.teams)[happened]) == winners
    cup = project_of("cup")
    with pytest.raises(InputError, match="A cup has no table"):
        backtest_seasons([cup.season], lambda _: cup.rules)
