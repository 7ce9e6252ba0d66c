"""Other divisions, cups and internationals as evidence, on invented teams with known strengths."""

import datetime as dt
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.optimize import minimize

from runin.analysis.timeline import forecast_rounds, round_ends
from runin.competition.cutoff import Cutoff, rewind
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import season_of
from runin.evaluation.match_backtest import backtest_matches
from runin.evaluation.season_backtest import backtest_seasons
from runin.model.fit import fit
from runin.model.hyperparameters import FITTED
from runin.model.model_settings import DEFAULT_SETTINGS, ModelSettings
from runin.model.observations import observations_of
from runin.model.pool_prior import pool_ratings
from runin.model.posterior import update_prior
from runin.model.prior import default_prior
from runin.simulation.setup import Setup
from runin.standings.table import league_table
from tests.runin.model.leagues import play, strength


def division(name, level=0.0, teams=12, spread=0.3):
    return {f"{name} {n:02}": level + s for n, s in enumerate(np.linspace(spread, -spread, teams))}


def unplayed(season):
    return rewind(season, Cutoff(played=0))


def rated(season, history=(), evidence=(), settings=DEFAULT_SETTINGS):
    return fit(season, history, settings, evidence)


def strengths(*arguments):
    ratings = rated(*arguments)
    return dict(zip(ratings.teams, strength(ratings), strict=True))


def meet(truth, pairs, start, name, seed=0, neutral=False):
    """One match a day, with a home advantage of 0.3 unless the grounds are neutral."""
    rng, matches = np.random.default_rng(seed), []
    for day, (home, away) in enumerate(pairs):
        edge = truth[home] - truth[away] + 0.15 * (not neutral)
        score = tuple(rng.poisson(1.2 * np.exp([edge, -edge])).tolist())
        matches.append(Match(home, away, start + dt.timedelta(day // 4), score, neutral=neutral))
    return season_of(str(start.year), matches, name)


TOP, MIDDLE, BOTTOM = division("Top", 0.4), division("Middle"), division("Bottom", -0.4)
LAST_YEAR = [play(each, 2020, meetings=4, seed=n) for n, each in enumerate((TOP, MIDDLE, BOTTOM))]
MOVED = {"Top 10": 0.15, "Top 11": 0.1, "Bottom 00": -0.1, "Bottom 01": -0.15}
NEXT_MIDDLE = play(dict(list(MIDDLE.items())[2:-2]) | MOVED, 2021)


def test_relegated_clubs_start_above_promoted_ones():
    alone = strengths(unplayed(NEXT_MIDDLE), LAST_YEAR[1:2])
    assert alone["Top 10"] == pytest.approx(alone["Bottom 00"])
    found = strengths(unplayed(NEXT_MIDDLE), LAST_YEAR[1:2], LAST_YEAR[::2])
    assert found["Top 10"] + found["Top 11"] > found["Bottom 00"] + found["Bottom 01"]
    stayers = list(MIDDLE)[2:-2]
    assert np.ptp([found[team] - alone[team] for team in stayers]) < 0.01  # From the skew.


def test_a_newcomer_starts_from_what_it_did_in_its_old_division():
    below = play(BOTTOM | {"Bottom 00": 0.4}, 2020, meetings=4)
    found = strengths(unplayed(NEXT_MIDDLE), LAST_YEAR[1:2], [below])
    assert found["Bottom 00"] > found["Bottom 01"] + 0.1
    # The tier above is missing, so the newcomers that were not below must have come from it.
    assert found["Top 10"] > 0


def test_only_the_highest_known_tier_discounts_a_promoted_clubs_old_division():
    def shares(evidence):
        seasons = [observations_of(each) for each in (LAST_YEAR[1], unplayed(NEXT_MIDDLE))]
        found, index = pool_ratings(seasons, evidence, FITTED).shares, NEXT_MIDDLE.team_index
        return tuple(found[index[team]] for team in ("Bottom 00", "Top 10", "Middle 05"))

    assert shares(LAST_YEAR[2:]) == (FITTED.pool.promoted_share, 1, 0)
    assert shares(LAST_YEAR[::2]) == (1, 1, 0)


@pytest.mark.parametrize("champion", [0.3, 0.8])
def test_the_tier_below_alone_never_makes_a_promoted_club_the_favourite(champion):
    below = play(MIDDLE | {"Middle 00": champion}, 2020)
    promoted = [row.team for row in league_table(below, Rules())[:3]]
    season = play(dict.fromkeys([*list(TOP)[:9], *promoted], 0), 2021)
    found = strengths(unplayed(season), (), [below])
    assert max(found[team] for team in promoted) < found["Top 00"]


def test_unrelated_evidence_changes_nothing():
    season, history = rewind(NEXT_MIDDLE, Cutoff(played=30)), LAST_YEAR[1:2]
    abroad = play(division("Abroad"), 2020, goals=3, advantage=1)
    # A club that is in another league at the same time is only a namesake.
    namesake = play(division("Far") | {"Middle 05": 1}, 2020)
    for related in ([], LAST_YEAR[::2]):
        before = rated(season, history, related)
        after = rated(season, history, [abroad, namesake, *related])
        assert np.array_equal(before.parameters, after.parameters)
        assert np.array_equal(before.season_covariance, after.season_covariance)
        assert before.evidence == after.evidence


def test_the_classic_model_ignores_evidence():
    classic = ModelSettings("classic")
    found = [rated(NEXT_MIDDLE, (), each, classic).parameters for each in ((), LAST_YEAR)]
    assert np.array_equal(*found)


def test_cup_results_move_a_league_club():
    day = dt.date(2021, 5, 1)
    wins = [
        Match("Middle 05", team, day + dt.timedelta(3 * n), (4, 0)) for n, team in enumerate(TOP)
    ]
    cup = season_of("2021", [replace(match, knockout="Round") for match in wins], "Cup")
    before, after = (
        strengths(unplayed(NEXT_MIDDLE), LAST_YEAR[1:2], [LAST_YEAR[0], *extra])
        for extra in ([], [cup])
    )
    assert after["Middle 05"] > before["Middle 05"] + 0.03


ENTRANTS = [f"{name} 0{n}" for name in ("North", "South") for n in range(4)]
CONTINENT = division("North", 0.3) | division("South", -0.3)
DOMESTIC = [play(division(name), 2020, seed=len(name)) for name in ("North", "South")]
CROSSINGS = [(a, b) for a in ENTRANTS for b in ENTRANTS if a[0] != b[0]]


def cup_of(year, pairs=CROSSINGS):
    season = meet(CONTINENT, pairs, dt.date(year, 9, 1), "Cup", year)
    return replace(season, matches=tuple(replace(m, group="A") for m in season.matches))


def lead_of_north(ratings):
    """The mean and standard deviation of the gap between the two leagues' entrants."""
    signs = np.array([1 if team[0] == "N" else -1 for team in ratings.teams]) / 4
    contrast = np.r_[0, 0, signs, -signs] / 2
    return contrast @ ratings.parameters, (contrast @ ratings.covariance @ contrast) ** 0.5


def test_a_cup_learns_the_levels_of_its_clubs_leagues():
    season = unplayed(cup_of(2021, CROSSINGS[:13]))
    unlinked, unlinked_sd = lead_of_north(rated(season, (), DOMESTIC))
    linked, linked_sd = lead_of_north(rated(season, [cup_of(2020)], DOMESTIC))
    assert abs(unlinked) < 0.1
    assert unlinked_sd > 0.2 > 0.15 > linked_sd
    assert linked == pytest.approx(0.6, abs=2 * linked_sd)


def test_a_clubs_cup_result_also_rates_its_compatriots():
    season = unplayed(cup_of(2021, CROSSINGS[:13]))
    first, *rest = season.matches
    won = replace(season, matches=(first.with_score((6, 0)), *rest))
    before, after = (strengths(each, (), DOMESTIC) for each in (season, won))
    assert (first.home, first.away) == ("North 00", "South 00")
    assert after["North 03"] - after["South 03"] > before["North 03"] - before["South 03"] + 0.1


NATIONS = division("Nation", teams=60, spread=1.0)
_PAIRS = np.random.default_rng(1).permuted(np.tile(list(NATIONS), (40, 1)), axis=1).reshape(-1, 2)
FRIENDLIES = [
    meet(NATIONS, _PAIRS[:600].tolist(), dt.date(2020, 1, 1), "Friendly"),
    meet(NATIONS, _PAIRS[600:].tolist(), dt.date(2021, 1, 1), "Friendly", 1, neutral=True),
]
FINALISTS = list(NATIONS)[:48:3]
FINALS = meet(
    NATIONS,
    [(a, b) for n, a in enumerate(FINALISTS) for b in FINALISTS[n + 4 :: 4]],
    dt.date(2021, 7, 1),
    "Finals",
    neutral=True,
)


def test_national_teams_are_rated_with_home_advantage_only_off_neutral_ground():
    ratings = rated(unplayed(FINALS), (), FRIENDLIES)
    truth = np.array([NATIONS[team] for team in ratings.teams])
    assert np.std(strength(ratings) - truth) < 0.15 < np.std(truth) / 3
    stretch = FITTED.pool.international_home_stretch
    assert ratings.home_advantage / stretch == pytest.approx(0.3, abs=0.07)
    qualifiers = replace(FINALS, matches=tuple(replace(m, neutral=False) for m in FINALS.matches))
    at_home = rated(unplayed(qualifiers), (), FRIENDLIES).home_advantage
    assert at_home == pytest.approx(ratings.home_advantage / stretch, abs=0.01)
    assert ratings.evidence == "1,200 matches in Friendly"


def test_a_team_with_no_results_is_named():
    season = season_of("2021", unplayed(FINALS).matches, teams=["Atlantis"])
    assert "no results for Atlantis." in rated(season, (), FRIENDLIES).notes[-1]


@pytest.mark.parametrize("dated", [True, False])
def test_no_match_counts_twice(dated):
    copies = [replace(m.reversed(), date=m.date + dt.timedelta(1)) for m in FINALS.matches]
    undated = replace(FINALS, matches=tuple(replace(m, date=None) for m in FINALS.matches))
    season, history = FINALS if dated else undated, FRIENDLIES[:1]
    once = rated(season, history, FRIENDLIES[1:])
    twice = rated(season, history, [*FRIENDLIES, FRIENDLIES[1], season_of("2021", copies)])
    assert twice.parameters == pytest.approx(once.parameters)


def test_the_pool_agrees_with_a_general_optimiser():
    """With a fixed spread and no adjustments, it is a ridge regression that BFGS can solve."""
    pool = replace(FITTED.pool, international_stretch=1, entrant_sd=1e3)
    hyper = replace(FITTED, pool=replace(pool, international_widening=20))
    found = pool_ratings([observations_of(unplayed(FINALS))], FRIENDLIES, hyper)
    matches, names = [m for season in FRIENDLIES for m in season.matches], list(NATIONS)
    home, away = np.array([[names.index(m.home), names.index(m.away)] for m in matches]).T
    ages = np.array([(FINALS.matches[0].date - m.date).days for m in matches])
    hosted, goals = np.array([not m.neutral for m in matches]), np.array([m.score for m in matches])

    def loss(x):
        power, style = x[2:].reshape(2, -1)
        edge = power[home] - power[away] + x[1] * hosted / 2
        logs = x[0] + style[home] + style[away] + np.array([edge, -edge])
        misfit = (np.exp(logs) - goals.T * logs).sum(axis=0) @ 0.5 ** (ages / pool.half_life_days)
        prior = np.sum((style / pool.unattached_style_sd) ** 2) + ((x[1] - 0.26) / 0.08) ** 2
        return misfit + prior / 2

    expected = minimize(loss, np.zeros(122)).x[2:62][[names.index(team) for team in FINALS.teams]]
    assert found.means[0] == pytest.approx(expected - expected.mean(), abs=0.005)


def test_correlated_strengths_give_the_prior_covariance_before_any_result():
    correlation = np.full((12, 12), 0.4) + 0.6 * np.eye(12)
    prior = default_prior(12, 1, FITTED)._replace(inverse_correlation=np.linalg.inv(correlation))
    found = update_prior(prior, observations_of(unplayed(NEXT_MIDDLE)), 0, np.zeros(1), FITTED)
    covariance = found.covariance[0, 2:14, 2:14]
    assert covariance / covariance[0, 0] == pytest.approx(correlation)


def test_backtests_use_evidence_only_up_to_each_cut_off():
    seasons = [LAST_YEAR[1], NEXT_MIDDLE]
    late = NEXT_MIDDLE.matches[len(NEXT_MIDDLE.matches) // 2].date
    routs = [Match("Top 10", team, late, (9, 0), knockout="Round") for team in list(MIDDLE)[:5]]
    known, leaked = LAST_YEAR[::2], [*LAST_YEAR[::2], season_of("2021", routs, "Cup")]

    def errors(evidence):
        found = backtest_seasons(seasons, shares=(0, 0.5, 0.75), runs=200, evidence=evidence)
        return [t.points_errors.tolist() for t in found.trials if t.forecaster == "calibrated"]

    without, honest, tempted = errors(()), errors(known), errors(leaked)
    assert without[:3] == honest[:3]
    assert without[3] != honest[3]
    assert honest[:5] == tempted[:5]
    assert honest[5] != tempted[5]

    chances = [
        backtest_matches(seasons, evidence=e).chances["calibrated"] for e in ((), known, leaked)
    ]
    assert not np.array_equal(chances[0], chances[1], equal_nan=True)
    assert np.array_equal(chances[1], chances[2], equal_nan=True)


def test_the_timeline_uses_evidence_only_up_to_each_round():
    stops = round_ends(NEXT_MIDDLE, Rules())[:3]
    day = NEXT_MIDDLE.matches[0].date + dt.timedelta(4)  # Between the first two rounds.
    routs = [Match("Top 10", team, day, (9, 0), knockout="Round") for team in list(MIDDLE)[:5]]

    def points(*extra):
        setup = Setup(NEXT_MIDDLE, (LAST_YEAR[1],), runs=200, evidence=(LAST_YEAR[0], *extra))
        return [p.outlook.mean_points.tolist() for p in forecast_rounds(NEXT_MIDDLE, setup, stops)]

    honest, tempted = points(), points(season_of("2021", routs, "Cup"))
    assert honest[0] == tempted[0]
    assert honest[2] != tempted[2]


def test_another_divisions_odds_are_evidence_unless_switched_off():
    def priced(match):
        odds = {match.home: (1.2, 7.0, 15.0), match.away: (9.0, 5.5, 1.33)}
        return replace(match, odds=odds.get("Bottom 01", (2.3, 3.3, 3.1)))

    plain = LAST_YEAR[2]
    with_odds = replace(plain, matches=tuple(map(priced, plain.matches)))
    start = unplayed(NEXT_MIDDLE), LAST_YEAR[1:2]
    without, beside = strengths(*start, [LAST_YEAR[0], plain]), [LAST_YEAR[0], with_odds]
    assert strengths(*start, beside)["Bottom 01"] > without["Bottom 01"] + 0.1
    assert strengths(*start, beside, ModelSettings(use_odds=False)) == without


def test_presets_order_tiers_that_only_a_cup_joins():
    top = replace(play(division("Top", teams=20), 2020), competition="E0")
    fourth = replace(play(division("Low", teams=24), 2020), competition="E3")
    ties = [
        Match(f"Top {n:02}", f"Low {n:02}", dt.date(2021, 6, 1), knockout="Round") for n in range(8)
    ]
    found = strengths(season_of("2021", ties, "Cup"), (), [top, fourth])
    assert found["Top 07"] > found["Low 00"]


def test_scipy_is_not_imported_without_evidence():
    code = "import sys, runin.model.fit; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_clubs_that_went_down_with_a_dire_record_do_not_start_below_average():
    above = play(division("Top", spread=0.1) | {"Top 10": -0.6, "Top 11": -0.7}, 2020, meetings=4)
    found = strengths(unplayed(NEXT_MIDDLE), LAST_YEAR[1:2], [above])
    assert found["Top 10"] + found["Top 11"] > max(found["Bottom 00"] + found["Bottom 01"], 0)


@pytest.mark.parametrize(
    ("known", "who"),
    [(3, "Top 03"), (1, "Top 01, Top 02, Top 03"), (0, "any of these teams")],
)
def test_a_tournament_names_the_teams_that_its_evidence_lacks(known, who):
    teams = list(TOP)[:4]
    cup = meet(TOP, [teams[:2], teams[2:]], dt.date(2021, 9, 1), "Cup", neutral=True)
    league = play(MIDDLE | dict.fromkeys(teams[:known], 0), 2020)
    notes = rated(unplayed(cup), (), [league]).notes
    assert notes == (f"The other competitions have no results for {who}.",)
