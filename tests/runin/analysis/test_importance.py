from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

import runin
from runin.analysis.conditional_chances import ConditionalChances
from runin.analysis.importance import big_games, important_games
from runin.analysis.round_preview import round_preview
from runin.analysis.zone_targets import reach_chances, reached
from runin.competition.cutoff import Cutoff
from runin.competition.match import OUTCOMES
from runin.competition.rules import Rules, Zone
from runin.competition.scenario import Edit, Scenario
from runin.competition.season import season_of
from runin.simulation.run import simulate
from runin.simulation.setup import Setup
from runin.standings.season_at_cutoff import season_at
from tests.runin.analysis.leagues import invented, results

ZONES = (Zone("Title", (1, 1)), Zone("Play-offs", (2, 3)), Zone("Down", (-1, -1), wanted=False))


def early_season(learn=False, runs=100_000):
    """Little is known of the teams, so a result says much about them."""
    season = season_at(invented(6, 0, 4, shuffle=False), Rules(), Cutoff(played=6))
    scenario = Scenario(ratings_learn=learn)
    return simulate(Setup(season, rules=Rules(zones=ZONES), runs=runs, scenario=scenario))


@pytest.mark.parametrize("learn", [False, True])
def test_pinning_a_big_game_gives_the_chance_shown(learn):
    forecast = early_season(learn)
    team = forecast.order[0]
    for zone in forecast.zones[:2]:
        game = big_games(forecast, team, zone)[0]
        for outcome, chance, error in zip(OUTCOMES, game.chances, game.errors, strict=True):
            scenario = Scenario(edits=(Edit(game.match.fixture, outcome),), ratings_learn=learn)
            pinned = simulate(replace(forecast.setup, scenario=scenario, seed=7))
            assert reach_chances(pinned, zone)[team] == pytest.approx(chance.value, abs=4 * error)


def test_a_result_moves_the_chance_further_when_the_ratings_learn():
    held, learning = (early_season(learn) for learn in (False, True))
    one, other = (big_games(each, held.order[0], held.zones[0])[0] for each in (held, learning))
    assert other.swing.value > one.swing.value + 6 * max(one.errors)


@pytest.mark.parametrize("runs", [777, 20_001])
def test_the_packed_counts_are_those_of_the_plain_seasons(runs):
    forecast = early_season(learn=True, runs=runs)
    batch = forecast.sample
    for game in big_games(forecast, 2, forecast.zones[2]):
        home, away = batch.batch_matches[game.match.fixture].goals_in(np.arange(batch.size))
        last = batch.places[2] == 5
        plain = [last[seasons].mean() for seasons in (home > away, home == away, home < away)]
        assert list(map(float, game.chances)) == pytest.approx(plain, abs=1e-6)


def test_a_team_cheers_for_itself_whether_the_zone_is_wanted_or_not():
    forecast = early_season()
    name = forecast.teams[3]
    for zone in forecast.zones:
        own = [game for game in big_games(forecast, 3, zone) if name in game.match.pair]
        assert len(own) == 8
        for game in own:
            assert game.cheer_for == ("home" if game.match.home == name else "away",)


def test_matches_that_cannot_matter_are_not_findings():
    # Only A and B can win the title. The 56 matches among the rest change nothing for them.
    rest = "CDEFGHIJ"
    played = [f"{top} {other} {score}" for top in "AB" for other in rest for score in ["1-0"] * 6]
    idle = [f"{home} {away}" for home in rest for away in rest if home != away]
    season = season_of("2030", results(*played, "A B", *idle).matches)
    for seed in range(3):
        forecast = simulate(
            Setup(season, rules=Rules().with_table(meetings="listed"), runs=5000, seed=seed)
        )
        games = big_games(forecast, 0, forecast.zones[0])
        assert len(games) == 57
        assert [str(game.match.fixture) for game in games if game.is_clear] == ["A v B"]
        assert games[1].cheer_for == ()


@pytest.mark.parametrize("chance", [0.0002, 0.3])
def test_noise_seldom_passes_even_once_in_hundreds_of_tests(chance):
    seasons = np.broadcast_to([70_000, 25_000, 5_000], (400, 300, 3))
    found = np.random.default_rng(1).binomial(seasons, chance) / seasons
    assert ConditionalChances(found, seasons).beyond_noise(300).any(axis=1).mean() <= 0.025


def test_importance_is_the_greatest_expected_move_in_a_prominent_race():
    forecast = early_season(learn=True, runs=20_000)
    worth, moves = {"Title": 1, "Play-offs": 0.5, "Down": 0.5}, {}
    for (team, name), zone in product(enumerate(forecast.teams), forecast.zones):
        hits = reached(forecast.sample, zone)[team]
        for match in (each for each in forecast.season.remaining if name in each.pair):
            home, away = forecast.sample.batch_matches[match.fixture].goals_in(np.arange(20_000))
            ends = home > away, home == away, home < away
            move = sum(end.mean() * abs(hits[end].mean() - hits.mean()) for end in ends)
            moves.setdefault(match.fixture, []).append(move * worth[zone.name])
    found = {game.match.fixture: game.weight for game in important_games(forecast)}
    assert found == pytest.approx({key: max(each) for key, each in moves.items()}, abs=1e-4)
    assert list(found.values()) == sorted(found.values(), reverse=True)


@pytest.mark.parametrize(
    ("file", "day", "home", "zone"),
    [
        ("seasons/premier-league/2023-24.csv", "2024-01-01", "Liverpool", "Title"),
        ("seasons/bundesliga/2022-23.csv", "2023-05-27", "Dortmund", "Title"),
        ("competitions/england/championship-2024-25.json", "2025-04-01", "Coventry", "Automatic"),
    ],
)
def test_the_biggest_match_is_in_the_main_race(data, file, day, home, zone):
    game = round_preview(runin.forecast(data / file, as_of=day, runs=20_000).simulation).biggest
    assert game.match.home.startswith(home)
    assert game.zone.name.startswith(zone)


def test_pinned_matches_are_left_out_and_a_handful_of_runs_finds_nothing():
    setup = early_season(runs=5).setup
    fixture = setup.season.remaining[0].fixture
    forecast = simulate(replace(setup, scenario=Scenario(edits=(Edit(fixture, "draw"),))))
    games = important_games(forecast)
    assert len(games) == 23
    assert fixture not in [game.match.fixture for game in games]
    assert {(game.is_clear, game.chances) for game in games} == {(False, (None,) * 3)}


@pytest.mark.parametrize("learn", [False, True])
def test_what_is_remembered_from_before_a_pin_changes_nothing(learn):
    before = early_season(runs=5000)
    important_games(before)
    for edits in [(), (Edit(before.season.remaining[0].fixture, "away"),)]:
        setup = replace(before.setup, scenario=Scenario(edits=edits, ratings_learn=learn))
        assert important_games(simulate(setup, reuse=before)) == important_games(simulate(setup))
