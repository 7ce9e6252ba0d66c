import datetime as dt
from collections import Counter

import pytest
from msgspec.structs import replace

import runin
from runin.competition.amendments import MatchResult
from runin.competition.season import Deduction, Members
from runin.errors import InputError
from runin.presets.rulebook import CUSTOM, find_rules
from runin.project.creation.new_league import new_cup, new_league, new_tournament
from runin.project.edits.deductions import with_deduction
from runin.project.edits.results import with_result
from runin.project.edits.team_edits import with_team_withdrawn
from runin.project.edits.what_ifs import with_every_match
from runin.project.evidence_files import with_evidence
from runin.project.from_sources import open_sources
from runin.project.rollover.next_season import next_season, suggested_changes
from runin.project.rollover.next_season_dates import next_label
from runin.project.saved_export import SavedExport
from runin.project.updating.from_download import refreshed
from runin.project.updating.reload import reloaded_from
from runin_app.cli import main
from tests.openfootball import serving

TEAMS = ["Ash", "Brill", "Cray", "Dean", "Eton", "Ford"]
START = dt.date(2024, 9, 1)


def played_out(project):
    """Play every match. The team that is first in the alphabet always wins."""
    while remaining := project.schedule.season.remaining:
        match = remaining[0]
        score = (2, 0) if match.home < match.away else (0, 2)
        project = with_result(project, match.fixture, MatchResult(score))
    return project


@pytest.fixture(scope="module")
def league():
    return played_out(new_league("Sunday", TEAMS, 2, START, 14))


def teams_of(moves):
    return {move.team for move in moves}


def test_a_typed_league_keeps_its_history_and_settings_but_not_its_rulings(league):
    old = with_deduction(replace(league, seed=7), Deduction("Ash", 3))
    new = next_season(old, ["Ford"], ["Goring"])
    assert new.season.teams == (*TEAMS[:5], "Goring")
    assert (new.season.label, new.seed, new.rules) == ("2025-26", 7, old.rules)
    assert len(new.history[-1].results) == 30
    assert not (new.season.results or new.season.deductions)
    assert set(Counter((m.home, m.away) for m in new.season.matches).values()) == {1}
    days = sorted({match.date for match in new.season.matches})
    assert days == [START + dt.timedelta(364 + 14 * number) for number in range(10)]


def test_saved_exports_carry_over_unless_their_team_leaves(league):
    exports = tuple(SavedExport("report.html", team=team) for team in (None, "Ash", "Ford"))
    assert next_season(replace(league, exports=exports), ["Ford"]).exports == exports[:2]


def test_a_newcomer_starts_near_the_team_that_it_replaces(league):
    def points(leaver):
        fresh = next_season(league, [leaver], ["Goring"])
        return runin.forecast(fresh, runs=500).table.points_mean

    assert points("Ford")["Goring"] < points("Ford")["Cray"] < points("Ford")["Ash"]
    assert points("Ash")["Goring"] > points("Ford")["Goring"] + 3


def test_a_typed_league_with_play_offs_sends_up_their_winner(league, tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text(
        "meetings = 2\n[places]\nPromotion = [1, 1]\nRelegation = [-1, -1]\n"
        '[[play_offs]]\nname = "P"\n'
        'winner_joins = "Promotion"\nties = [{ name = "Final", teams = [2, 3] }]\n'
    )
    old = replace(league, rules=find_rules(str(path), league.season))
    assert [move.is_guess for move in suggested_changes(old).leaving] == [False, True, False]
    old = with_result(old, old.schedule.season.remaining[0].fixture, MatchResult((0, 1)))
    result = runin.next_season(old)
    assert {move[:2] for move in result.dropped} == {
        ("Ash", "promoted"),
        ("Cray", "promoted"),
        ("Ford", "relegated"),
    }
    assert len(result.project.season.teams) == 6
    assert result.project.rules == old.rules


def test_an_unfinished_season_is_said_to_be_so_and_its_what_ifs_stay_behind():
    demo = open_sources(["demo"])
    result = runin.next_season(with_every_match(demo, "Ullsbridge", "win"))
    assert "not over: it has 190 matches to play" in result.notes[0]
    assert "Ullsbridge" in teams_of(result.dropped)
    assert all(move.is_guess for move in result.dropped)
    assert result.project.scenarios == ()


def test_an_undated_league_stays_undated_unless_it_is_given_a_start():
    old = played_out(new_league("Sunday", TEAMS[:4], 1))
    assert {match.date for match in next_season(old).season.matches} == {None}
    assert next_season(old, start=dt.date(2040, 3, 4)).season.label == "2040"


def test_two_seasons_in_one_year_have_two_names():
    spring = new_league("Fives", TEAMS, 1, dt.date(2024, 3, 3))
    assert next_label(spring, dt.date(2024, 9, 1)) == "2024 (2)"


def test_newcomers_take_the_leavers_groups_unless_others_are_named():
    groups = [Members("Group A", tuple(TEAMS[:3])), Members("Group B", tuple(TEAMS[3:]))]
    old = played_out(new_tournament("Fives", groups, start=START))
    new = next_season(old, ["Ash"], ["Goring", "Hove"], {"Hove": "B"})
    assert [group.teams for group in new.schedule.season.groups] == [
        ("Brill", "Cray", "Goring"),
        ("Dean", "Eton", "Ford", "Hove"),
    ]
    assert len(new.season.matches) == 3 + 6
    assert min(tie.date for tie in new.season.undrawn) > new.season.matches[-1].date


@pytest.mark.parametrize("joining", [[], ["Goring"], ["Goring", "Hove", "Iver", "Jarrow"]])
def test_a_cup_takes_any_number_of_teams(joining):
    new = next_season(played_out(new_cup("Vase", TEAMS, is_drawn=False)), ["Ford"], joining)
    chances = runin.forecast(new, runs=2000).table["Title"]
    assert set(chances.index) == {*TEAMS[:5], *joining}
    assert chances.sum() == pytest.approx(1)
    assert chances["Ash"] > chances["Eton"] > 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"drop": "Brll"}, "Nearest: .*Brill"),
        ({"add": "ash"}, "listed twice"),
        ({"drop": TEAMS[1:], "add": []}, "at least two"),
        ({"start": "2024-10-01"}, "after the last result"),
        ({"label": "2024-25"}, "already been a season"),
        ({"groups": {"Ash": "East"}}, "no groups"),
    ],
)
def test_mistakes_are_named(league, change, words):
    with pytest.raises(InputError, match=words):
        runin.next_season(league, **change)


def test_a_preset_moves_on_and_keeps_the_users_edit(data):
    old = open_sources([str(data / "competitions/england/championship-2025-26.json")])
    edited = replace(old.rules, name=CUSTOM, title="Championship (edited)", win=4)
    rules = next_season(replace(old, rules=edited)).rules
    assert rules.win == 4
    assert next(zone.places for zone in rules.zones if zone.name == "Play-offs") == (3, 8)


def test_a_split_league_lists_only_its_first_phase(data):
    result = runin.next_season(data / "pyramid/sco.1/2022-23.csv")
    assert teams_of(result.dropped) == {"Dundee United"}
    assert len(result.project.season.matches) == 198
    assert any("Ross County" in note for note in result.notes)


def test_the_division_below_supplies_the_newcomers(data):
    old = open_sources([str(data / f"seasons/serie-a/{s}.csv") for s in ("2021-22", "2022-23")])
    old = with_evidence(old, [str(data / "seasons/serie-b/2022-23.csv")])
    assert {"Frosinone", "Genoa"} < teams_of(suggested_changes(old).joining)


def test_the_real_season_reloads_into_the_one_that_was_made(data):
    old, real = (str(data / f"seasons/premier-league/{s}.csv") for s in ("2022-23", "2023-24"))
    made = runin.next_season(old)
    assert teams_of(made.dropped) == {"Leeds", "Leicester", "Southampton"}
    reloaded = reloaded_from(made.project, [real]).project
    tables = [runin.forecast(s, runs=200, played=100).table for s in (reloaded, [old, real])]
    assert tables[0].equals(tables[1])


def test_a_downloaded_leagues_next_season_refreshes_into_the_real_one(monkeypatch, tmp_path):
    path = tmp_path / "old.runin"
    with serving(monkeypatch):
        assert main(["download", "en.1", "2024-25", "--out", str(path)]) == 0
        made = next_season(runin.load_project(path), ["Dunlow"], ["New team 1"])
        real = refreshed(made).project
    assert (real.season.label, len(real.season.results)) == ("2025-26", 6)
    assert "Dunlow" in real.season.teams
    assert [season.label for season in real.history] == ["2023-24", "2024-25"]


def test_a_withdrawal_leaves_no_blank_weeks_in_the_next_season():
    project = new_league("Sunday", [*TEAMS, "Gale", "Hale", "Ince"], 1, START)
    fresh = next_season(with_team_withdrawn(project, "Gale"))
    days = sorted({match.date for match in fresh.season.matches})
    assert days == [days[0] + dt.timedelta(weeks=n) for n in range(7)]
