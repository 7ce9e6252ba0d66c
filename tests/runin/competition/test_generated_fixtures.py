import datetime as dt
from collections import Counter

import pytest
from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.meetings import with_usual_meetings
from runin.competition.rules import Rules
from runin.competition.schedule import first_phase_schedule, round_robin
from runin.competition.season import season_of
from runin.standings.season_at_cutoff import whole_schedule
from tests.runin.standings.leagues import league_rules

TEAMS = list("ABCDEFGH")


def listed(meetings, rounds=None, days_apart=7):
    start = dt.date(2026, 2, 1)
    return [
        replace(match, date=start + dt.timedelta(days_apart * match.round), score=(1, 0))
        for match in round_robin(TEAMS, meetings)
        if rounds is None or match.round <= rounds
    ]


def hosted(season):
    return Counter((match.home, match.away) for match in season.matches)


@pytest.mark.parametrize("rounds", [1, 7, 9, 14])
def test_each_side_hosts_each_other_once_by_default(rounds):
    season, _, _ = first_phase_schedule(season_of("", listed(2, rounds)), Rules())
    assert hosted(season) == {(home, away): 1 for home in TEAMS for away in TEAMS if home != away}
    assert sum(match.generated for match in season.matches) == 56 - 4 * rounds


def test_a_third_cycle_once_begun_is_completed():
    season, notes, _ = first_phase_schedule(season_of("", listed(3, 15)), Rules())
    assert set(Counter(match.pair for match in season.matches).values()) == {3}
    assert "3 times" in notes[0]


def test_a_single_round_robin_shares_home_matches_evenly():
    season, _, _ = first_phase_schedule(season_of("", [], teams=TEAMS), league_rules(meetings=1))
    assert set(Counter(match.home for match in season.matches).values()) == {3, 4}


def test_an_unlabelled_play_off_is_set_aside_with_a_note():
    final = Match("A", "B", dt.date(2026, 6, 1), (2, 1))
    season, notes, _ = whole_schedule(season_of("", [*listed(2), final]), Rules())
    assert len(season.matches) == 56
    assert "A v B on 2026-06-01 is set aside" in notes[0]


def test_listed_fixtures_are_never_added_to():
    season = season_of("", listed(1, 3))
    assert first_phase_schedule(season, league_rules(meetings="listed")) == (season, (), {})


ONCE = listed(1)


@pytest.mark.parametrize(
    "matches",
    [
        listed(1, days_apart=35),
        listed(1, days_apart=1),
        [replace(match, neutral=True) for match in ONCE],
        [match.with_score(None) for match in ONCE],
    ],
)
def test_a_single_round_robin_is_whole_where_its_matches_show_it(matches):
    as_saved_before = season_of("", matches)
    assert len(first_phase_schedule(as_saved_before, Rules()).season.matches) == 56
    [season] = with_usual_meetings([as_saved_before], last_is_over=False)
    assert first_phase_schedule(season, Rules()).season == season
    assert len(first_phase_schedule(season, league_rules(meetings=2)).season.matches) == 56


def test_what_may_be_a_first_half_is_one():
    mistyped = replace(ONCE[0], date=ONCE[0].date.replace(year=2025))
    [season] = with_usual_meetings([season_of("", [mistyped, *ONCE[1:]])], last_is_over=False)
    assert len(first_phase_schedule(season, Rules()).season.matches) == 56


def test_a_year_long_part_of_a_round_robin_is_taken_as_whole():
    season = season_of("", listed(1, 5, days_apart=70))
    whole, notes, _ = first_phase_schedule(season, Rules())
    assert whole == season
    assert "Only the listed fixtures" in notes[0]


def after_a_split(rounds=None):
    """Two meetings of all eight, then two more within each half."""
    start = dt.date(2026, 6, 1)
    return listed(2) + [
        replace(match, date=start + dt.timedelta(7 * match.round), score=(1, 0))
        for half in (TEAMS[:4], TEAMS[4:])
        for match in round_robin(half, 2)
        if rounds is None or match.round <= rounds
    ]


@pytest.mark.parametrize("rounds", [4, 6])
def test_no_fixture_is_added_across_a_split_that_the_rules_lack(rounds):
    play_off = Match("D", "E", dt.date(2026, 9, 1), (2, 1))
    season, notes, _ = whole_schedule(season_of("", [*after_a_split(rounds), play_off]), Rules())
    assert hosted(season) == hosted(season_of("", after_a_split()))
    assert "D v E" in notes[0]
    assert "in groups" in notes[1]


@pytest.mark.parametrize("rounds", range(1, 29))
def test_an_ordinary_cycle_is_never_taken_for_a_split(rounds):
    season, _, _ = first_phase_schedule(season_of("", listed(4, rounds)), Rules())
    assert len(season.matches) == 28 * max(2, -(-rounds // 7))


def test_a_team_that_stopped_playing_is_named():
    matches = [match for match in listed(2) if "C" not in match.pair or match.round <= 4]
    assert "Every one involves C." in first_phase_schedule(season_of("", matches), Rules()).notes[1]


def test_a_knockout_among_most_teams_is_no_third_cycle():
    ties = ["CF", "DE", "AD", "BC", "AB"]
    knockout = [Match(*tie, dt.date(2026, 6, day), (1, 0)) for day, tie in enumerate(ties, 1)]
    season, _, _ = whole_schedule(season_of("", listed(2) + knockout), Rules())
    assert season.matches == season_of("", listed(2)).matches


@pytest.mark.parametrize("rounds", [7, 10, 14, 18])
def test_a_third_cycle_repeats_the_first(rounds):
    season = season_of("2026", listed(3, rounds))
    found = first_phase_schedule(season, league_rules(meetings=3)).season.matches
    assert Counter((m.home, m.away) for m in found) == Counter((m.home, m.away) for m in listed(3))
