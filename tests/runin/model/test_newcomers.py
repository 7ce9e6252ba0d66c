"""Newcomers to a league when no file has the tiers beside it."""

import numpy as np
import pytest

from runin.competition.cutoff import Cutoff, rewind
from runin.model.fit import fit
from runin.model.model_settings import DEFAULT_SETTINGS
from runin.model.walk_forward import walk_forward
from tests.runin.model.leagues import play, strength

STAYERS = ["Blackburn", "Bristol City", "Coventry", "Derby", "Hull", "Millwall", "Preston", "QPR"]
STAYERS += ["Birmingham", "Bolton", "Huddersfield", "Middlesbrough", "Reading", "Stoke", "Swansea"]
STAYERS += ["Watford", "Sheffield United", "Oxford", "Portsmouth", "Plymouth", "West Brom"]
NEWCOMERS = ["Ipswich", "Leicester", "Wrexham"]


def seasons_of(stayers, leavers, newcomers=NEWCOMERS):
    level = dict.fromkeys(stayers, 0)
    return play(level | leavers, 2024), play(level | dict.fromkeys(newcomers, 0), 2025)


def rated(last, season, played=0):
    ratings = fit(rewind(season, Cutoff(played=played)), [last], DEFAULT_SETTINGS)
    return dict(zip(ratings.teams, strength(ratings), strict=True)), ratings.notes


CHAMPIONSHIP = seasons_of(STAYERS, {"Leeds": 0.5, "Norwich": 0.4, "Cardiff": -0.4})


def test_a_newcomer_leans_toward_the_tier_in_which_it_usually_plays():
    found, notes = rated(*CHAMPIONSHIP)
    assert found["Leicester"] > found["Ipswich"] + 0.03 > found["Wrexham"] + 0.06
    assert notes == (
        "The files do not show whether Ipswich, Leicester and Wrexham came up or down. "
        "The ratings start Leicester a little stronger, for usually playing higher. "
        "The ratings start Wrexham a little weaker, for usually playing lower.",
    )
    assert not rated(*CHAMPIONSHIP, played=120)[1]


def test_a_backtest_starts_newcomers_as_a_forecast_does():
    last, season = CHAMPIONSHIP
    ratings = fit(rewind(season, Cutoff(played=0)), [last], DEFAULT_SETTINGS)
    walk = walk_forward(CHAMPIONSHIP, "calibrated", np.array([ratings.xi]))
    expected = [ratings.expected_goals(m.home, m.away) for m in season.matches[:5]]
    np.testing.assert_allclose(walk.rates[0, len(last.matches) :][:5], expected)


def test_every_newcomer_to_a_top_tier_came_up():
    stayers = ["Arsenal", "Chelsea", "Everton", "Fulham", "Liverpool", "Newcastle", "Tottenham"]
    stayers += ["Aston Villa", "Brentford", "Brighton", "West Ham", "Sunderland", *STAYERS[:5]]
    found, notes = rated(*seasons_of(stayers, {"Burnley": -0.5, "Wolves": -0.5, "Luton": -0.5}))
    assert found["Leicester"] == pytest.approx(found["Wrexham"])
    assert not notes


@pytest.mark.parametrize(("leaver", "is_noted"), [(0.8, True), (-0.8, False)])
def test_in_an_unknown_league_the_note_needs_a_sign_of_a_tier_above(leaver, is_noted):
    seasons = seasons_of([f"Team {n}" for n in range(8)], {"Gone": leaver}, ["Ashby", "Brill"])
    found, notes = rated(*seasons)
    assert found["Ashby"] == pytest.approx(found["Brill"])
    assert notes == ("The files do not show whether Ashby and Brill came up or down.",) * is_noted
