import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import isotonic_regression

from runin.analysis.clinching.proofs import prove
from runin.analysis.points_needed import points_lines, points_needed
from runin.analysis.rivals import chance_above
from runin.analysis.team_outlook import team_outlook
from runin.analysis.zone_targets import aim_phrase, reach_chances, usual_zone
from runin.competition.cutoff import Cutoff
from runin.competition.rules import Rules, Zone
from runin.competition.season import Season
from runin.presets.rulebook import find_rules
from runin.project.from_sources import open_sources
from runin.report.text import sentences
from runin.simulation import run
from runin.simulation.run import simulate
from runin.simulation.setup import Setup
from tests.runin.analysis.leagues import results


@pytest.fixture(scope="module")
def forecast():
    return simulate(replace(open_sources(["demo"]), runs=40_000).setup())


def answered(season, team, zone=0):
    forecast = simulate(Setup(season, rules=Rules().with_table(meetings="listed"), runs=4000))
    proofs = prove(season, forecast.setup.rules, {})
    return team_outlook(forecast, proofs, season.team_index[team], forecast.zones[zone])


def test_chances_are_the_isotonic_fit_of_the_seasons_on_each_total(forecast):
    team, zone = forecast.order[-3], forecast.zones[-1]
    points, safe = forecast.sample.points[team], ~forecast.sample.in_zone(zone)[team]
    totals, counts = np.unique(points, return_counts=True)
    fitted = isotonic_regression([safe[points == each].mean() for each in totals], weights=counts).x
    found = points_needed(forecast, team, zone)
    assert found.totals.tolist() == totals[counts >= 20].tolist()
    assert found.chances == pytest.approx(fitted[counts >= 20])
    assert found.needed == {level: totals[fitted >= level][0] for level in (0.5, 0.9, 0.99)}


def test_totals_that_few_seasons_reach_are_judged_by_the_rivals_and_hold_up(forecast):
    team, title = forecast.order[0], forecast.zones[0]
    reach = prove(forecast.season, forecast.setup.rules, {}).reach(team)
    few = simulate(replace(forecast.setup, runs=2000))
    assert points_needed(few, team, title).needed[0.99] is None
    needed = points_needed(few, team, title, reach).needed
    assert needed[0.5] < needed[0.9] < needed[0.99] <= reach[-1]
    ample = forecast.sample.points[team] >= needed[0.9]
    assert forecast.sample.in_zone(title)[team, ample].mean() > 0.9


def test_no_line_is_drawn_below_every_simulated_total(forecast):
    found = points_needed(forecast, forecast.order[0], forecast.zones[-1])
    assert found.chances.min() > 0.99
    assert set(found.needed.values()) == {None}


def test_the_leagues_lines_are_the_points_of_the_places_at_each_edge(forecast):
    by_place = np.sort(forecast.sample.points, axis=0)[::-1]
    lines = points_lines(forecast)
    assert [line.place for line in (lines[0], lines[-1])] == [1, 17]
    for line in lines:
        deciles = np.quantile(by_place[line.place - 1], [0.1, 0.5, 0.9], method="inverted_cdf")
        assert [line.low, line.points, line.high] == deciles.tolist()
        assert line.next_points == np.quantile(by_place[line.place], 0.5, method="inverted_cdf")


def test_a_zone_in_mid_table_counts_with_all_beyond_it(forecast):
    places = forecast.position_chances
    assert reach_chances(forecast, Zone("Mid", (5, 6))) == pytest.approx(places[:, :6].sum(axis=1))
    danger = Zone("Play-off", (17, 17), wanted=False)
    assert reach_chances(forecast, danger) == pytest.approx(places[:, 16:].sum(axis=1))


def test_a_zone_or_better_is_counted_over_every_batch(forecast, monkeypatch):
    monkeypatch.setattr(run, "_BATCH_SEASONS", 1024)
    longer = run.simulate(replace(forecast.setup, runs=3000))
    places = np.hstack([batch.places for batch in run.batches(longer.setup)])
    assert reach_chances(longer, Zone("Mid", (5, 6))) == pytest.approx((places < 6).mean(axis=1))


def test_the_default_zone_is_the_one_at_stake(forecast):
    assert usual_zone(forecast, forecast.order[0]).name == "Title"
    assert usual_zone(forecast, forecast.order[-1]).name == "Relegation"


def test_head_to_heads_add_up_to_the_mean_place(forecast):
    above = sum(chance_above(forecast, None, rival, 0).value for rival in range(1, 20))
    assert 1 + above == pytest.approx(forecast.mean_place[0])


def test_only_a_proof_makes_a_sentence_certain():
    season = results("A B 9-0", "A C 1-0", "B C 1-0", "B D", "C D 0-0")
    open_race = answered(season, "A")
    assert sentences.outlook_sentence(open_race) == "A’s chance of the title is >99.9%."
    assert (
        sentences.outlook_sentence(answered(season, "C")) == "C are out of the race for the title."
    )
    assert sentences.outlook_sentence(answered(season, "A", -1)) == "A are safe from relegation."
    said = [
        sentences.head_to_head_sentence(open_race.forecast, open_race.proofs, 0, rival)
        for rival in (1, 2)
    ]
    assert said == [
        "A’s chance of finishing above B is >99.9%.",
        "A are certain to finish above C.",
    ]


def test_a_last_day_decider_in_words():
    answers = answered(results("A C 1-0", "A D 0-0", "B C 1-0", "B D 0-1", "A B"), "B")
    assert sentences.outlook_sentence(answers).endswith("and it is in their own hands.")
    assert sentences.needed_sentence(answers) == "For the title, B need 6 points to be certain."
    assert sentences.big_games_sentence(answers) == (
        "A v B matters most. B’s chance of the title is 100% if they win, 0% after a draw "
        "and 0% if A win."
    )


@pytest.mark.parametrize(
    ("zone", "phrase"),
    [
        (Zone("Top 4", (1, 4)), "a place in the top 4"),
        (Zone("Europe", (1, 6)), "a place in Europe"),
        (Zone("Champions League", (1, 4)), "a place in the Champions League"),
        (Zone("Automatic promotion", (1, 2)), "automatic promotion"),
        (Zone("Play-offs", (3, 6)), "a place in the play-offs or better"),
    ],
)
def test_zones_read_as_english(zone, phrase):
    assert aim_phrase(zone, Season("", tuple(map(str, range(20))), ())) == phrase


def test_before_a_split_the_top_group_is_counted_in_points_at_the_split(data):
    project = open_sources([str(data / "tables" / "austria-2021-22.csv")])
    rules = find_rules("austrian-bundesliga", project.season)
    forecast = simulate(replace(project, rules=rules, cut=Cutoff(played=114), runs=20_000).setup())
    proofs, index = prove(forecast.season, rules, {}), forecast.season.team_index
    zones = {zone.name: zone for zone in forecast.zones}
    ried = team_outlook(forecast, proofs, index["Ried"], zones["Top group"])
    # Ried had 24 points, and three matches before the split.
    assert ried.points.totals.tolist() == [24, 25, 26, 27, 28, 29, 30, 31, 33]
    assert ried.points.chances[0] < 0.05 < 0.95 < ried.points.chances[-1]
    assert ried.guarantee in (31, 33)
    assert "points at the split" in sentences.needed_sentence(ried)
    line = next(line for line in points_lines(forecast) if line.place == 6)
    assert (line.at_split, 27 <= line.points <= 30) == (True, True)
    salzburg = team_outlook(forecast, proofs, index["Salzburg"], zones["Title"])
    assert (salzburg.points.at_split, salzburg.guarantee) == (False, None)
