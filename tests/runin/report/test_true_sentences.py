"""Sentences that must stay true of splits, knockouts and small samples. Most use real seasons."""

import pytest
from msgspec.structs import replace

import runin
from runin.analysis.chance import Chance
from runin.analysis.round_chances import likely_route, required_knockout
from runin.analysis.round_preview import Extreme, cheering_guide, round_preview
from runin.analysis.team_outlook import team_outlook
from runin.analysis.timeline import timeline_so_far
from runin.analysis.zone_targets import aim_phrase, find_zone, zone_phrase
from runin.competition.rules import Zone
from runin.report import import_report
from runin.report.cards.build import build_card
from runin.report.cards.card_spec import CardSpec
from runin.report.provenance import about_forecast
from runin.report.race_rows import race_rows
from runin.report.report import reader_facts
from runin.report.round_report import RoundReport
from runin.report.text import round_sentences, sentences
from runin.report.text.headline import headline
from runin.report.text.knockout_sentences import route_sentence
from runin.report.text.trend_sentences import team_trend_sentence

ROMANIA = "shapes/ro.1_2023-24.csv"  # 240 matches, and then a split that halves the points.
CHAMPIONSHIP = "competitions/england/championship-2024-25.json"


@pytest.mark.parametrize(("played", "is_ahead"), [(232, True), (250, False)])
def test_a_halving_is_named_until_it_has_happened(data, played, is_ahead):
    result = runin.forecast(data / ROMANIA, played=played, runs=3000)
    forecast = result.simulation
    team = forecast.teams.index("FCSB")
    outlook = team_outlook(forecast, None, team, find_zone(forecast.zones, "Title"))
    for said in sentences.points_sentence(forecast, team), sentences.needed_sentence(outlook):
        assert ("after any halving" in said) == is_ahead
    summary = import_report.headline(forecast.season, forecast.setup.rules)
    assert summary.endswith("8 matches to play before the split") == is_ahead
    # FCSB have ten matches after the split, so the one before it is not all that is left.
    assert (" left " in result.card("run-in", team="FCSB").headline) != is_ahead


def test_a_series_is_scored_in_matches_won_and_the_table_is_named(data):
    source = data / "competitions/mls/2024.txt"
    forecast = runin.forecast(source, as_of="2024-11-01", runs=200).simulation
    preview = round_preview(forecast)
    lines = {e.match.home: round_sentences.match_line(preview, e) for e in preview.matches}
    assert lines["Colorado Rapids"].startswith("Series 0–1")  # They lost 5–0.
    assert lines["Minnesota United FC"].startswith("Series 1–0")  # They won a shoot-out.
    teams = map(forecast.teams.index, ("Inter Miami CF", "Atlanta United FC"))
    assert "Atlanta United FC in the table" in sentences.head_to_head_sentence(
        forecast, None, *teams
    )


def test_an_open_draw_has_no_likeliest_opponent(data, tmp_path):
    lines = (data / "competitions/england/facup-2023-24.txt").read_bytes().splitlines(True)
    (source := tmp_path / "cup.txt").write_bytes(b"".join(lines[:152]))  # To the third round.
    forecast = runin.forecast(source, runs=3000).simulation
    team = forecast.teams.index("Newport County")
    route = likely_route(forecast, required_knockout(forecast), team)
    assert route_sentence("Newport County", route).endswith("any of 31 opponents.")
    assert round_sentences.round_title(round_preview(forecast)) == "Round of 32: still to be drawn"


def test_a_team_in_the_play_offs_is_racing_for_promotion(data):
    result = runin.forecast(data / CHAMPIONSHIP, as_of="2025-05-11", runs=3000)
    forecast = result.simulation
    rows = race_rows(cheering_guide(round_preview(forecast), None, 0), forecast, None)
    assert [row.race for row in rows[2:6]] == ["Promotion"] * 4
    assert " left " not in result.card("run-in", team="Coventry City").headline


def test_a_round_that_the_top_eight_skip_is_not_promised_to_them(data):
    forecast = runin.forecast(data / "competitions/uefa/cl-2024-25.txt", runs=100).simulation
    first, second = (aim_phrase(z, forecast.season) for z in forecast.zones if z.round in (0, 1))
    assert first == "a place in the knockout play-offs or better"
    assert second == "a place in the round of 16"
    assert zone_phrase(Zone("Third place", (3, 3))) == "third place"


def test_too_few_seasons_to_show_an_effect_do_not_deny_one():
    forecast = runin.forecast("demo", runs=100).simulation
    guide = cheering_guide(round_preview(forecast), None, forecast.order[0])
    assert not guide.games
    assert round_sentences.guide_sentence(guide, ()).endswith("this round clearly moves it.")


def test_a_footer_counts_the_results_that_have_no_date():
    setup = runin.read("demo").setup()
    matches = [replace(m, date=None) if n < 2 else m for n, m in enumerate(setup.season.matches)]
    about = about_forecast("", replace(setup, season=replace(setup.season, matches=(*matches,))))
    (footer,) = (fact for fact in reader_facts(about) if fact.startswith("Results before"))
    assert footer.endswith(", and 2 undated")


def test_a_race_is_settled_only_by_a_proof_that_lasts(data):
    """Juventus were sure of Europa League football until ten points were taken on 22 May."""
    result = runin.forecast(data / "tables/serie-a-2022-23.csv", played=380, runs=200)
    forecast = result.simulation
    timeline = timeline_so_far(result.project.season, forecast, result.prove())
    team, zone = forecast.teams.index("Juventus"), find_zone(forecast.zones, "Europa League")
    assert team_trend_sentence(timeline, forecast.teams, team, zone).endswith("by round 38.")


def test_long_shots_are_not_on_course(data):
    result = runin.forecast(
        data / "competitions/england/facup-2023-24.txt", played=113, runs=20_000
    )
    assert result.rounds["Final"].max() < 0.2
    assert "on course" not in result.card("race", zone="Final").headline


def test_worst_results_that_would_help_are_left_out():
    report = RoundReport(runin.forecast("demo", runs=100).simulation, None, "Port Averley")
    now, sign = report.guide.chance.value, 1 if report.guide.zone.wanted else -1
    vars(report)["extremes"] = [Extreme({}, 0.1, Chance(now + sign * by)) for by in (0.02, 0.01)]
    assert list(report.named_extremes) == ["best"]


def test_a_bracket_with_an_unknown_draw_has_its_favourite_in_the_final(data):
    source = data / "competitions/uefa/cl-2024-25.txt"
    result = runin.forecast(source, as_of="2025-03-07", runs=5000)
    story = build_card(result.context(), CardSpec("bracket", shape="square")).story
    (final,) = story.panels[0][0].rounds[-1][1]
    expected = f"{result.rounds['Final'].max():.0%}"
    assert (final.sides[0][0].text, final.sides[0][1]) == ("Arsenal", expected)


def test_a_relegation_play_off_is_named_in_prose(data):
    result = runin.forecast(data / "pyramid/sco.4/2015-16.csv", played=180, runs=100)
    said = headline(result.simulation, proofs=result.prove())
    assert said.endswith("East Stirling finish in the relegation play-off.")
