"""Which matches count as the next round, and what is said to hang on them."""

import dataclasses
import datetime as dt
import re

import pytest
from msgspec.structs import replace

import runin
from runin.analysis.chance import Chance
from runin.analysis.clinching.proofs import proofs_of
from runin.analysis.next_round import next_round
from runin.analysis.round_preview import Extreme, best_and_worst, cheering_guide, round_preview
from runin.competition.cutoff import LATEST, date_of
from runin.competition.match import OUTCOMES, Match
from runin.competition.rules import Rules
from runin.competition.season import season_of
from runin.project.project import Project
from runin.report.race_rows import race_rows
from runin.report.text.round_sentences import (
    NO_CLEAR_EFFECT,
    cheer_for,
    guide_sentence,
    match_line,
    round_title,
)
from runin.report.text.sentences import points_sentence
from tests.runin.analysis.leagues import results

SATURDAY = dt.date(2030, 3, 2)


def chosen(*lines):
    """Return the next round of lines such as "AB 0 x": teams, days after Saturday, and a mark.

    The marks are x for played, p for postponed and g for generated. "r3" is a round with no date.
    """
    matches = []
    for line in lines:
        teams, when, *mark = line.split()
        match = Match(*teams, score=(1, 0) if mark == ["x"] else None, generated=mark == ["g"])
        match = replace(match, status="postponed") if mark == ["p"] else match
        if when.startswith("r"):
            match = replace(match, round=int(when[1:]))
        elif when != "?":
            match = replace(match, date=SATURDAY + dt.timedelta(int(when)))
        matches.append(match)
    season = season_of("2030", matches, teams="ABCDEFGH")
    found = next_round(season, Rules(), date_of(season, LATEST))
    return " ".join(match.home + match.away for match in found.matches), found.order


FIRST = "AB 0 x", "CD 0 x", "EF 0 x", "GH 1 x"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        pytest.param(
            (*FIRST, "AC 6", "BD 7", "EG 7", "FH 9", "AD 14"), "AC BD EG FH", id="weekend"
        ),
        pytest.param(
            ("AB 0 x", "CD 0 x", "EF 1", "GH 2", "AC 3", "BD 3", "EG 4", "FH 4"),
            "AB CD EF GH",
            id="half played, with a midweek round behind it",
        ),
        pytest.param(
            (*FIRST, "AC 3", "BD 3", "EG 4", "FH 4", "AD 7", "BC 7"), "AC BD EG FH", id="midweek"
        ),
        pytest.param(
            (*FIRST, "AH 3", "AC 7", "BD 7", "EG 7", "FH 8", "AD 14"),
            "AH AC BD EG FH",
            id="one rearranged match joins the weekend",
        ),
        pytest.param(
            (*FIRST, "AH 5 x", "BD 7", "EG 7", "AC 8", "FH 8"),
            "BD EG AC FH",
            id="Thursday's teams play on Sunday",
        ),
        pytest.param((*FIRST, "AC 7 p", "BD 7", "EG 7", "FH 8"), "BD EG FH", id="postponed"),
        pytest.param(("AH -21", *FIRST, "AC 7", "BD 7", "EG 7"), "AC BD EG", id="overdue"),
        pytest.param(
            ("AB r1 x", "CD r1 x", "EF r1", "AC r2 x", "BD r2 x", "EG r2 x", "AD r3", "BC r3"),
            "AD BC",
            id="numbered rounds, with a match left behind",
        ),
        pytest.param(("AB ? x", "AC ?", "BD ?", "AD ?", "EF ?"), "AC BD EF", id="only an order"),
    ],
)
def test_the_calendar_gives_the_next_round(lines, expected):
    assert chosen(*lines) == (expected, "listed")


def test_fixtures_without_a_calendar_are_not_passed_off_as_a_round():
    assert chosen(*FIRST, "AC ? g", "BD ? g", "AH -7") == ("AH AC BD", "last")
    teams, order = chosen(*FIRST, *(f"{pair} ? g" for pair in ("AC", "AD", "AE", "BD", "FH")))
    assert order == "unknown"
    assert len({*teams} - {" "}) == len(teams.replace(" ", "")) >= 4
    assert chosen(*FIRST)[0] == ""


@pytest.mark.parametrize(
    ("file", "day", "title", "count"),
    [
        ("seasons/premier-league/2023-24.csv", "2024-01-01", "30 Dec – 2 Jan", 10),
        ("competitions/worldcup/2022.json", "2022-11-29", "29 Nov – 2 Dec", 16),
        ("competitions/uefa/cl-2024-25.txt", "2025-04-10", "Quarter-finals, 15–16 Apr", 4),
        ("pyramid/sco.1/2023-24.csv", "2024-04-20", "27–28 Apr", 6),
    ],
)
def test_real_calendars(data, file, day, title, count):
    preview = round_preview(runin.forecast(data / file, as_of=day, runs=100).simulation)
    assert (round_title(preview), len(preview.matches)) == (title, count)


def test_a_second_leg_gives_the_first_and_the_favourite(data):
    result = runin.forecast(
        data / "competitions/uefa/cl-2024-25.txt", as_of="2025-04-10", runs=2000
    )
    preview = round_preview(result.simulation)
    (madrid,) = (each for each in preview.matches if each.match.home.startswith("Real Madrid"))
    through = result.rounds.loc[madrid.match.away, "Semi-finals"]
    assert match_line(preview, madrid) == f"First leg 0–3 · Arsenal {through:.0%} to go through"


def test_the_figures_agree_with_pinning_the_results():
    result, team = runin.forecast("demo"), "Redmarsh United"
    preview = round_preview(result.simulation)
    guide = cheering_guide(preview, None, result.simulation.teams.index(team))

    def pinned(results):
        pins = {fixture[:2]: outcome for fixture, outcome in results.items()}
        return runin.forecast("demo", pins=pins, reuse=result)

    fixture, game = next(iter(guide.games.items()))
    for outcome, chance in zip(OUTCOMES, game.chances, strict=True):
        after = pinned({fixture: outcome}).table.loc[team, "Title"]
        assert chance.value == pytest.approx(after, abs=0.01)
    best, worst = best_and_worst(guide, None)
    assert best.chance.value > guide.chance.value > worst.chance.value
    supposed = pinned(best.results)
    assert supposed.table.loc[team, "Title"] == best.chance.value
    fixtures = [each.match.fixture for each in preview.matches]
    assert [each.match.fixture for each in round_preview(supposed.simulation).matches] == fixtures
    idle = [each for each in fixtures if {team, "Port Averley"}.isdisjoint(each)]
    assert {cheer_for(guide, each) for each in idle} == {NO_CLEAR_EFFECT}


@pytest.mark.parametrize(
    ("file", "played", "team", "zone"),
    [
        ("seasons/bundesliga/2022-23.csv", 297, "Schalke 04", "Relegation"),
        ("competitions/worldcup/2022.json", 56, "Argentina", "Title"),
    ],
)
def test_the_worst_round_stops_at_a_defeat_that_settles_it(data, file, played, team, zone):
    worst = runin.forecast(data / file, played=played, runs=20_000).next_round(team, zone).worst
    (result,) = worst["results"]
    assert team in (result["home"], result["away"])
    assert re.search(r" is (100|0)%\. That happens", worst["sentence"])
    assert ("in 90 minutes" in worst["sentence"]) == (zone == "Title")


def test_the_teams_playing_for_third_place_are_not_still_in_it(data):
    forecast = runin.forecast(data / "competitions/worldcup/2022.json", played=62).simulation
    proofs = proofs_of(forecast)
    rows = race_rows(cheering_guide(round_preview(forecast), proofs, 0), forecast, proofs)
    assert {row.team for row in rows} == {"Argentina", "France"}


def test_a_last_day_with_too_many_ways_still_gives_what_is_enough(data):
    result = runin.forecast(data / "competitions/uefa/cl-2025-26.txt", played=126, runs=100)
    said = " ".join(result.next_round().permutations["sentence"])
    assert "Liverpool secure a place in the top 8 if they win, whatever happens" in said
    assert "Ajax must win to" in said
    assert "Whether" not in said


def test_a_team_is_heading_for_about_the_total_that_the_table_projects(data):
    forecast = runin.forecast(data / "seasons/bundesliga/2022-23.csv", played=297).simulation
    team = forecast.teams.index("Bayern Munich")  # On 68 points, with one match left.
    assert round(forecast.mean_points[team]) == 70
    assert "heading for about 70 points" in points_sentence(forecast, team)


@pytest.mark.parametrize(
    ("best", "worst", "words"),
    [
        (0.6, 0.3, "60% at best and 30% at worst."),
        (0.6, 0.51, "60% at best, and hardly any worse."),
        (0.49, 0.3, "30% at worst, and hardly any better."),
    ],
)
def test_the_worst_round_is_never_said_to_improve_a_chance(best, worst, words):
    guide = cheering_guide(round_preview(runin.forecast("demo", runs=500).simulation), None, 0)
    guide = dataclasses.replace(guide, chance=Chance(0.5, False))
    extremes = tuple(Extreme({}, 0.1, Chance(value, False)) for value in (best, worst))
    assert guide_sentence(guide, extremes).endswith(f"is 50%. This round could make it {words}")


def test_the_best_results_are_best_together(data):
    """Brazil losing helps Chile only if Chile come second: otherwise it makes the two meet."""
    source, evidence = data / "competitions/worldcup/2014.json", data / "internationals/results.csv"
    now = runin.forecast(source, evidence=evidence, as_of="2014-06-23", runs=20_000)
    won = runin.forecast(now, pins={("Netherlands", "Chile"): "away"}, reuse=now)
    best = now.next_round("Chile", "Quarter-finals").best
    assert best["chance"] >= won.rounds.loc["Chile", "Quarter-finals"]


def test_the_best_results_go_on_from_a_live_score():
    # B must win well to top the table on goal difference, and lead by three.
    season = results("A B 1-0", "C A 3-0", "B C")
    project = Project("", season, rules=Rules().with_table(meetings=1), cut=LATEST, runs=20_000)
    live = runin.forecast(project, pins={("B", "C"): "3-0@30"})
    is_won = live.simulated.wins["B"] == 1
    expected = live.simulated.in_zone("Title")["B"][is_won].mean()
    assert expected > 0.4
    assert live.next_round("B", "Title").best["chance"] == pytest.approx(expected, abs=0.01)
