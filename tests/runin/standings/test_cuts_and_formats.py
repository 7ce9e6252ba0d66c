"""What is known, and what is still to play, at each point of a season."""

import datetime as dt
import random

import pytest
from msgspec.structs import replace

from runin.competition.cutoff import LATEST, Cutoff, cutoff_at_share
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import Deduction, season_of
from runin.competition.short_form import Split, SplitGroup
from runin.competition.zones import zone_if_cancelled
from runin.simulation.run import simulate
from runin.simulation.setup import Setup
from runin.standings.season_at_cutoff import season_at, whole_schedule
from runin.standings.table import league_table
from tests.runin.standings.leagues import (
    LEAGUE_PRESETS,
    START,
    as_listed,
    every_version,
    league_rules,
    whole_season,
)
from tests.runin.standings.reference import reference_table

HALVED = league_rules(
    meetings=2, split=Split((SplitGroup(4, 2, "half_down"), SplitGroup(4, 1, "half_up")))
)
FIRST_PHASE = 56
GOALS = (0, 0, 1, 1, 2, 3)


@pytest.fixture
def split_season():
    return whole_season(HALVED, 8, random.Random(5), goals=GOALS)


def top_group(season):
    return {row.team for row in league_table(season, HALVED) if row.group == 0}


def test_a_cut_before_the_split_knows_nothing_of_the_groups(split_season):
    known = season_at(as_listed(split_season), HALVED, Cutoff(played=12))
    assert len(known.matches) == FIRST_PHASE
    forecast = simulate(Setup(known, rules=HALVED, runs=2000))
    assert (forecast.position_chances[:, :4].sum(axis=1) > 0).all()
    assert {len(forecast.sample.scorelines(number)) for number in range(50)} == {44 + 12 + 6}


@pytest.mark.parametrize("played", [FIRST_PHASE, FIRST_PHASE + 1, FIRST_PHASE + 9])
def test_a_cut_after_the_split_keeps_the_real_groups_and_fixtures(split_season, played):
    known = season_at(as_listed(split_season), HALVED, Cutoff(played=played))
    assert [m.fixture for m in known.matches] == [m.fixture for m in split_season.matches]
    forecast = simulate(Setup(known, rules=HALVED, runs=500))
    in_top_four = forecast.position_chances[:, :4].sum(axis=1)
    assert list(in_top_four.round(9)) == [team in top_group(split_season) for team in known.teams]


@pytest.mark.parametrize("listed_after", [4, 8, 18])
def test_listed_matches_fix_the_groups_even_against_the_table(split_season, listed_after):
    """The league deducted points that this file does not record, or the other way round."""
    table = reference_table(split_season.teams, split_season.matches[:FIRST_PHASE], HALVED)
    (fourth, points), (_, below) = table[3:5]
    listed = replace(
        split_season,
        matches=split_season.matches[: FIRST_PHASE + listed_after],
        deductions=(Deduction(fourth, points - below + 1),),
    )
    known = season_at(as_listed(listed), HALVED)
    assert top_group(known) == top_group(split_season)
    assert len(known.matches) == len(split_season.matches)


@pytest.mark.parametrize(("home", "away"), [(3, 4), (6, 7), (0, 1)])
def test_unlabelled_play_offs_after_a_split_are_set_aside(split_season, home, away):
    table = league_table(split_season, HALVED)
    play_off = Match(table[home].team, table[away].team, dt.date(2027, 6, 1), (9, 0))
    season, notes, _ = whole_schedule(
        season_of("2026-27", (*as_listed(split_season).matches, play_off)), HALVED
    )
    assert league_table(season, HALVED) == table
    assert ["set aside" in note for note in notes] == [True]


def test_a_dated_deduction_counts_only_from_its_date():
    season = whole_season(Rules(), 6, random.Random(1))
    team, day = season.teams[0], START + dt.timedelta(weeks=5)
    docked = replace(season, deductions=(Deduction(team, 8, day), Deduction(team, 1)))

    def lost(cut):
        plain, less = (
            {row.team: row.points for row in league_table(season_at(each, Rules(), cut), Rules())}
            for each in (season, docked)
        )
        return plain[team] - less[team]

    cuts = (
        Cutoff(played=0),
        Cutoff(as_of=day),
        Cutoff(as_of=day + dt.timedelta(1)),
        Cutoff(played=20),
        LATEST,
    )
    assert [lost(cut) for cut in cuts] == [1, 1, 9, 9, 9]


def test_a_league_phase_neither_gains_fixtures_nor_counts_knockout_ties():
    rules = league_rules(meetings="listed", matches_each=3)
    season = whole_season(rules, 8, random.Random(1))
    final = Match(*season.teams[:2], dt.date(2027, 5, 1), (1, 0))
    with_final = whole_schedule(season_of("2026-27", (*season.matches, final)), rules)
    assert with_final.season.matches == season.matches
    part = whole_schedule(replace(season, matches=season.matches[:8]), rules)
    assert len(part.season.matches) == 8
    assert "Only 8 of the 12 fixtures" in part.notes[0]


@pytest.mark.parametrize("name", LEAGUE_PRESETS)
def test_every_version_of_every_preset_forecasts_a_season_of_its_size(name):
    versions = every_version(name)
    assert versions
    for (rules, size), label in versions.items():
        season = whole_season(rules, size, random.Random(size), label, GOALS)
        is_latest = label == "2027"
        for share in (0, 0.5, 1) if is_latest else (0.9,):
            known = season_at(as_listed(season), rules, cutoff_at_share(season, share))
            forecast = simulate(Setup(known, rules=rules, runs=200))
            assert len(forecast.zones) == len(rules.zones) <= 6
            assert (forecast.position_counts.sum(axis=0) == 200).all()
            assert sum(row.played for row in forecast.sample.table(0)) == 2 * len(season.matches)
            joined = [zone for p in rules.knockouts for zone in (p.winner_joins, p.loser_joins)]
            for zone, counts in zip(forecast.zones, forecast.zone_counts.T, strict=True):
                places = zone.places[1] - zone.places[0] + 1 + joined.count(zone.name)
                if not zone_if_cancelled(rules, zone):
                    assert counts.sum() == 200 * places, (label, zone.name)
