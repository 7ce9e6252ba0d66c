import datetime as dt
from collections import Counter
from itertools import combinations
from string import ascii_uppercase

import pytest

from runin.competition.stage_edits import divided, usual_knockout, with_groups, with_stage_added
from runin.competition.zones import zones_for
from runin.errors import InputError
from runin.project.creation.new_league import (
    GoingThrough,
    KnockoutOptions,
    new_cup,
    new_league,
    new_tournament,
)
from runin.project.creation.new_league_text import cup_text, tournament_text
from runin.project.creation.regrouping import with_rescheduling
from runin.project.edits.pairings import open_draws, with_pairing
from runin.project.edits.results import with_result
from runin.project.storage.project_file import load_project, save_project


@pytest.mark.parametrize("meetings", [1, 2, 3, 4])
@pytest.mark.parametrize("size", [2, 3, 4, 5, 6, 7, 8, 11, 12, 20, 21])
def test_the_schedule_is_balanced(size, meetings):
    project = new_league("Sunday", [f"T{n:02}" for n in range(size)], meetings)
    season = project.schedule.season
    assert season == project.season  # Nothing is added or set aside.
    hosted = Counter((match.home, match.away) for match in season.matches)
    for one, other in combinations(season.teams, 2):
        assert hosted[one, other] + hosted[other, one] == meetings
        assert abs(hosted[one, other] - hosted[other, one]) == meetings % 2
    rounds = Counter(match.round for match in season.matches)
    assert rounds == dict.fromkeys(range(1, meetings * (size - 1 + size % 2) + 1), size // 2)
    for team in season.teams:
        own = [match for match in season.matches if team in match.pair]
        assert len({match.round for match in own}) == len(own)
        venues = "".join("H" if match.home == team else "A" for match in own)
        assert abs(venues.count("H") - venues.count("A")) == len(own) % 2
        if size != 4:  # With four teams, mirrored halves cannot avoid it.
            assert "HHH" not in venues and "AAA" not in venues


def test_rounds_are_dated_from_the_start():
    season = new_league("", "ABC", 1, dt.date(2026, 12, 10), 14).season
    assert [str(m.date) for m in season.matches] == ["2026-12-10", "2026-12-24", "2027-01-07"]
    assert season.label == "2026-27"


def test_pasted_names_are_tidied():
    names = [" Red\u00a0 Lion ", "", "\ufeffCafe\u0301 XI", "\u200b"]
    assert new_league("", names).season.teams == ("Café XI", "Red Lion")


@pytest.mark.parametrize(
    ("teams", "cause"),
    [
        (["A", " "], "at least two"),
        (["Red Lion", "B", "red  lion"], "listed twice"),
        ([str(n) for n in range(101)], "at most 100"),
        (["A", "B" * 81], "80 characters"),
    ],
)
def test_bad_lists_are_refused(teams, cause):
    with pytest.raises(InputError, match=cause):
        new_league("", teams)


def played_out(project):
    """Enter results until none is due. The earlier letter wins, by margins that rule out lots."""
    while project.schedule.season.remaining or open_draws(project):
        for draw in open_draws(project):
            project = with_pairing(project, draw.round, *draw.teams[:2])
        for match in project.schedule.season.remaining:
            goals = 14 - ascii_uppercase.index(min(match.pair))
            score = (goals, 0) if match.home < match.away else (0, goals)
            project = with_result(project, match.fixture, score)
    return project


def knockout_pairs(project):
    return [(m.knockout, "".join(m.pair)) for m in project.schedule.season.matches if m.knockout]


def test_a_youth_tournament_is_played_out_on_one_day_and_saved(tmp_path):
    day, options = dt.date(2026, 6, 13), KnockoutOptions(True, True, True)
    groups = divided("ACEGBDFH", 2)
    project = new_tournament("Under 12", groups, GoingThrough(2), options, 1, day, 0)
    matches = project.schedule.season.matches
    assert [match.round for match in matches] == [1] * 4 + [2] * 4 + [3] * 4
    assert {(match.date, match.neutral) for match in matches} == {(day, True)}
    assert not project.rules.assumption
    assert {tie.if_level for tie in project.rules.title_knockout.ties} == {("penalties",)}
    project = played_out(project)
    assert knockout_pairs(project) == [
        ("Semi-finals", "AD"),
        ("Semi-finals", "BC"),
        ("Match for third place", "CD"),
        ("Final", "AB"),
    ]
    save_project(project, tmp_path / "youth.runin")
    assert load_project(tmp_path / "youth.runin").schedule == project.schedule
    assert tournament_text(groups, GoingThrough(2), options, 1, day, 0) == (
        "2 groups of 4 play 12 matches in 3 rounds, all on 13 Jun 2026. Then 4 teams play the "
        "semi-finals, a match for third place and the final: 4 matches."
    )


@pytest.mark.parametrize(
    ("size", "count", "through"), [(7, 2, (1, 0)), (10, 3, (2, 0)), (12, 3, (2, 2)), (9, 3, (1, 1))]
)
def test_any_groups_lead_to_a_winner(size, count, through):
    groups = divided(ascii_uppercase[:size], count)
    project = played_out(new_tournament("", groups, GoingThrough(*through)))
    assert len(knockout_pairs(project)) == count * through[0] + through[1] - 1
    assert project.schedule.season.ties[-1].winner == "A"


@pytest.mark.parametrize("is_drawn", [False, True])
@pytest.mark.parametrize("size", [2, 3, 6, 8, 11])
def test_a_cup_leads_to_a_winner_and_the_first_listed_have_the_byes(size, is_drawn):
    teams = ascii_uppercase[:size]
    project = played_out(new_cup("", teams, is_drawn, KnockoutOptions(third_place=True)))
    pairs = knockout_pairs(project)
    assert len(pairs) == size - 1 + (size >= 4)
    assert project.schedule.season.ties[-1].winner == "A"
    byes = {2: 0, 3: 1, 6: 2, 8: 0, 11: 5}[size]
    assert {team for name, pair in pairs if name == pairs[0][0] for team in pair} == {*teams[byes:]}


def test_a_cup_is_described_with_its_byes():
    assert cup_text(ascii_uppercase[:6], True, KnockoutOptions()) == (
        "6 teams play round 1, the semi-finals and the final: 5 matches. "
        "Each round is drawn. The first 2 have byes."
    )


def test_a_group_must_hold_those_that_go_through():
    with pytest.raises(InputError, match="Group B needs at least 3 teams"):
        new_tournament("", divided("ABCDE", 2), GoingThrough(3))


def regrouped(project, order):
    return with_rescheduling(project, with_groups(project.rules, divided(order, 2)))


def test_other_groups_get_a_new_schedule_on_the_same_dates():
    start = dt.date(2026, 6, 13)
    project = regrouped(new_tournament("", divided("ABCDEFGH", 2), start=start), "ABCHDEFG")
    fresh = new_tournament("", divided("ABCHDEFG", 2), start=start)
    assert project.schedule == fresh.schedule


def test_other_groups_keep_the_results_and_drop_only_fixtures_that_cross_them():
    project = new_tournament("", divided("ABCDEFGH", 2))
    played = next(match for match in project.season.matches if match.pair == ("A", "B"))
    schedule = regrouped(with_result(project, played.fixture, (2, 1)), "ABCHEFGD").schedule
    assert [match.score for match in schedule.season.results] == [(2, 1)]
    assert len(schedule.season.matches) == 12 and not schedule.season.ties


@pytest.mark.parametrize(("name", "advice"), [("BYE", "Leave it out"), ("tbd", "rename it later")])
def test_a_placeholder_is_not_taken_for_a_team(name, advice):
    with pytest.raises(InputError, match=advice):
        new_league("Sunday", ["Ash", "Box", "Elm", name])


def test_play_offs_for_the_title_replace_the_plain_top_places():
    project = new_league("Sunday", ascii_uppercase[:9])
    rules = with_stage_added(project.rules, usual_knockout("Knockout", project.rules, 9))
    names = [zone.name for zone in zones_for(rules, project.season)]
    assert names == ["Top of table", "Bottom place", "Semi-finals", "Final", "Title"]
