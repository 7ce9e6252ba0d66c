"""Entering real knockout results and pairings, and changing a tournament's teams."""

import datetime as dt

import pytest
from msgspec.structs import replace

from runin.competition.amendments import MatchResult, result_of
from runin.competition.match import Fixture, Match
from runin.competition.season import Deduction
from runin.competition.stage_edits import divided
from runin.errors import InputError
from runin.project.creation.new_league import new_tournament
from runin.project.edits.awards import with_award, without_award
from runin.project.edits.deductions import with_deduction
from runin.project.edits.pairings import (
    knockout_warnings,
    open_draws,
    with_pairing,
    with_venue_switched,
    without_pairing,
)
from runin.project.edits.results import match_of, with_result
from runin.project.edits.team_edits import with_team_renamed, with_team_withdrawn
from runin.project.edits.typed_results import result_cell, typed_result
from runin.project.edits.what_ifs import with_advance
from runin.project.overwriting import losses
from runin.project.project import Origin
from runin.project.storage.project_file import load_project, save_project
from runin.simulation.run import simulate
from tests.runin.inference.test_format_finder import won
from tests.runin.project.small import EIGHT, cup, day, tournament

SEMI, OTHER_SEMI = Fixture("Ashby", "Frome"), Fixture("Egton", "Brill")
ORIGINS = [Origin(), Origin(("results.csv",), awards_recorded=True)]


def typed(project, fixture, text, today=dt.date(2030, 1, 1)):
    return with_result(project, fixture, typed_result(text, match_of(project, fixture)), today)


def winners(project):
    return {" v ".join(sorted(t.teams)): t.winner for t in project.schedule.season.ties}


def between(project, *teams):
    matches = project.schedule.season.matches
    return [m.fixture for m in matches if m.pair == tuple(sorted(teams))][-1]


def drawn(project):
    for home, away in zip(EIGHT[::2], EIGHT[1::2], strict=True):
        project = with_pairing(project, "Quarter-finals", home, away)
    return project


@pytest.mark.parametrize(
    ("text", "shown", "winner"),
    [
        ("1-1 (4-3 pens)", "1–1 (4–3 pens)", "Ashby"),
        ("1-1 aet, 3-4 on penalties", "1–1 (3–4 pens)", "Frome"),
        ("0:0 (2:4)", "0–0 (2–4 pens)", "Frome"),
        ("1-1 5-4", "1–1 (5–4 pens)", "Ashby"),
        ("2-1 aet", "2–1 aet", "Ashby"),
        ("1–2 (a.e.t.)", "1–2 aet", "Frome"),
        ("2-2 (1-0)", "2–2", None),
        ("A-W", "A–W", "Frome"),
    ],
)
def test_a_result_is_read_as_typed_and_what_is_shown_reads_the_same(text, shown, winner):
    project = typed(tournament(), SEMI, text)
    assert result_cell(result_of(match_of(project, SEMI))) == shown
    assert winners(project)["Ashby v Frome"] == winner
    assert typed(project, SEMI, shown) == project


@pytest.mark.parametrize("origin", ORIGINS)
def test_a_result_is_corrected_and_clearing_it_leaves_no_trace(origin):
    start = tournament(origin=origin)
    project = typed(typed(start, SEMI, "1-1 (4-3 pens)", day(4)), SEMI, "0-1")
    assert result_of(match_of(project, SEMI)) == MatchResult((0, 1))
    assert with_result(project, SEMI, None) == start


@pytest.mark.parametrize("today", [day(4), dt.date(2030, 1, 1)])
def test_entered_ties_lead_to_the_trophy(today, tmp_path):
    project = typed(typed(tournament(), SEMI, "1-1 (4-3 pens)", today), OTHER_SEMI, "0-2", today)
    final = between(project, "Ashby", "Brill")
    assert match_of(project, final).knockout == "Final"
    project = typed(project, final, "1-2 aet", today)
    project = typed(project, between(project, "Egton", "Frome"), "3-0", today)
    save_project(project, tmp_path / "a.runin")
    forecast = simulate(load_project(tmp_path / "a.runin").setup())
    assert forecast.zone_chances[EIGHT.index("Brill"), -1] == 1
    assert [row.played for row in forecast.table] == [3] * 8


def test_two_legs_are_entered_in_order_and_a_shoot_out_needs_a_level_aggregate():
    project, first = tournament(series="two_legs"), Fixture("Frome", "Ashby")
    with pytest.raises(InputError, match="Frome v Ashby comes first"):
        typed(project, SEMI, "1-0")
    with pytest.raises(InputError, match="first leg"):
        typed(project, first, "1-1 (4-3 pens)")
    project = typed(project, first, "2-1")
    with pytest.raises(InputError, match="level on aggregate"):
        typed(project, SEMI, "1-1 (4-3 pens)")
    assert winners(typed(project, SEMI, "1-0 (2-4 pens)"))["Ashby v Frome"] == "Frome"


def test_a_real_result_ends_the_pinned_winner_of_its_tie():
    project = with_advance(tournament(), "Ashby", "Final")
    assert [each.round for each in typed(project, SEMI, "1-0").scenario.advances] == ["Final"]
    assert typed(project, SEMI, "0-1").scenario.is_empty
    assert typed(project, SEMI, "1-1").scenario == project.scenario


def test_correcting_a_group_keeps_a_played_tie_and_says_that_it_no_longer_follows():
    before = typed(tournament(), SEMI, "2-0")
    group_match = between(before, "Frome", "Goole")
    after = with_result(before, group_match, (5, 0) if group_match.home == "Goole" else (0, 5))
    assert match_of(after, SEMI).score == (2, 0)
    assert knockout_warnings(before, after) == [
        "Ashby v Frome (Semi-finals) stands, though the results no longer lead to it."
    ]
    assert "Ashby v Goole" in winners(without_pairing(with_result(after, SEMI, None), SEMI))
    wider = with_result(before, group_match, (5, 0) if group_match.home == "Frome" else (0, 5))
    assert not knockout_warnings(before, wider)


@pytest.mark.parametrize("origin", ORIGINS)
def test_a_cup_is_drawn_round_by_round(origin):
    start = cup(origin=origin)
    assert open_draws(start) == [("Quarter-finals", EIGHT)]
    one = with_pairing(start, "Quarter-finals", "Hythe", "Ashby", day(1))
    assert open_draws(one) == [("Quarter-finals", EIGHT[1:-1])]
    assert without_pairing(one, Fixture("Hythe", "Ashby")) == start
    with pytest.raises(InputError, match="Ashby is not waiting"):
        with_pairing(one, "Quarter-finals", "Brill", "Ashby")
    project = drawn(start)
    assert not open_draws(project)
    for match in project.schedule.season.matches:
        project = typed(project, match.fixture, "1-0")
    assert open_draws(project) == [("Semi-finals", EIGHT[::2])]
    project = with_pairing(project, "Semi-finals", "Goole", "Ashby")
    assert match_of(project, Fixture("Goole", "Ashby")).knockout == "Semi-finals"
    assert "Ashby v Brill" in winners(with_result(project, Fixture("Ashby", "Brill"), None))
    with pytest.raises(InputError, match="has a result"):
        without_pairing(project, Fixture("Ashby", "Brill"))


def test_a_tie_that_has_not_begun_can_change_its_venue():
    project = with_venue_switched(tournament(series="two_legs"), SEMI)
    assert project.schedule.season.tie_of(SEMI).fixtures == (SEMI, Fixture("Frome", "Ashby"))
    project = with_venue_switched(drawn(cup()), Fixture("Ashby", "Brill"))
    assert between(project, "Ashby", "Brill") == Fixture("Brill", "Ashby")


def test_where_lots_decide_a_group_the_user_says_who_meets_whom():
    project = tournament()
    for match in project.season.matches:
        project = with_result(project, match.fixture, (0, 0))
    assert open_draws(project) == [("Semi-finals", EIGHT)]
    with pytest.raises(InputError, match="do not let Ashby meet Brill"):
        with_pairing(project, "Semi-finals", "Ashby", "Brill")
    assert "Dunlow v Hythe" in winners(with_pairing(project, "Semi-finals", "Dunlow", "Hythe"))


def test_an_award_overrules_a_shoot_out_until_it_is_lifted():
    played = Match("Ashby", "Frome", day(4), (1, 1), knockout="Semi-finals", shoot_out=(4, 3))
    for origin in ORIGINS:
        project = tournament(later=[played], origin=origin)
        ruled = with_award(project, SEMI, (0, 3))
        assert winners(ruled)["Ashby v Frome"] == "Frome"
        assert without_award(ruled, SEMI) == project


def test_a_new_name_reaches_groups_entrants_hosts_and_pins():
    project = with_advance(typed(tournament(origin=ORIGINS[1]), SEMI, "2-0"), "Ashby", "Final")
    project = replace(project, rules=replace(project.rules, hosts=("Ashby",)))
    renamed = with_team_renamed(project, "Ashby", "Zennor")
    assert "Ashby" not in repr((renamed.season, renamed.rules, renamed.scenarios))
    assert renamed.amendments.pairings == (Fixture("Zennor", "Frome"),)
    assert winners(renamed)["Frome v Zennor"] == "Zennor"
    assert "Brill v Zennor" in winners(with_team_renamed(drawn(cup()), "Ashby", "Zennor"))


def test_a_team_withdraws_from_its_group():
    project = with_team_withdrawn(with_advance(tournament(1), "Ashby", "Final"), "Ashby")
    assert [len(group.teams) for group in project.schedule.season.groups] == [3, 4]
    assert project.scenario.is_empty
    assert simulate(project.setup()).zone_chances[:, -1].sum() == pytest.approx(1)
    with pytest.raises(InputError, match="Group A needs at least 2 teams"):
        with_team_withdrawn(with_team_withdrawn(project, "Brill"), "Cowes")


@pytest.mark.parametrize("series", ["single", "two_legs", "best_of_three", "replay"])
def test_a_team_that_withdraws_from_a_knockout_gives_a_walkover(series):
    project = with_team_withdrawn(tournament(series=series), "Ashby")
    assert winners(project)["Ashby v Frome"] == "Frome"
    assert len(project.schedule.season.table_matches) == 12
    with pytest.raises(InputError, match="already out"):
        with_team_withdrawn(project, "Ashby")


def test_a_cup_refuses_what_it_has_no_place_for():
    with pytest.raises(InputError, match="once its opponent is known"):
        with_team_withdrawn(cup(), "Ashby")
    with pytest.raises(InputError, match="no points"):
        with_deduction(cup(), Deduction("Ashby", 3))


def test_overwriting_would_lose_pairings_shoot_outs_and_pinned_winners():
    start = cup(origin=ORIGINS[1])
    assert losses(drawn(start), start) == ["4 entered pairings"]
    level = typed(tournament(origin=ORIGINS[1]), SEMI, "1-1")
    decided = typed(level, SEMI, "1-1 (4-3 pens)")
    assert (losses(decided, level), losses(level, decided)) == (["1 entered result"], [])
    pinned = with_advance(level, "Ashby", "Semi-finals")
    assert (losses(pinned, level), losses(pinned, decided)) == (['the scenario "What-if"'], [])


@pytest.mark.parametrize(("plays", "rests"), ["EH", "HE"])
def test_where_lots_decide_a_bye_the_pairing_settles_it(plays, rests):
    project = new_tournament("", divided("ABCDEFGHIJ", 3))
    for match in project.season.matches:
        project = with_result(project, match.fixture, won(match.home, match.away))
    ((round_name, waiting),) = open_draws(project)
    assert {plays, rests} <= {*waiting} and "A" not in waiting
    rival = next(team for team in waiting if team not in "EH")
    for impossible in (("A", rival), (plays, rests)):
        with pytest.raises(InputError):
            with_pairing(project, round_name, *impossible)
    project = with_pairing(project, round_name, plays, rival)
    for _ in range(3):
        for match in project.schedule.season.remaining:
            project = with_result(project, match.fixture, won(match.home, match.away))
    ties = project.schedule.season.ties
    assert [tie.winner for tie in ties[4:]] == ["A"]
    assert rests not in (*ties[0].teams, *ties[1].teams)


def test_an_entrant_that_is_not_one_of_the_teams_is_named():
    project = cup()
    with pytest.raises(InputError, match='enter "Hythe", which is not one of the teams'):
        simulate(replace(project, season=replace(project.season, teams=EIGHT[:-1])).setup())
