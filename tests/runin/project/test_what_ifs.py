import numpy as np
import pytest
from msgspec.structs import replace

from runin.competition.cutoff import LATEST, Cutoff
from runin.competition.match import Fixture
from runin.competition.scenario import Edit, Nudge
from runin.errors import InputError
from runin.project.edits import scenarios, what_ifs
from runin.project.edits.editable_matches import supposed_season
from runin.project.edits.results import with_result
from runin.project.edits.what_ifs import parse_pin, with_pin
from runin.simulation.run import simulate
from tests.runin.project.small import SPLIT, TEAMS, day, league, split_rules

PROJECT = league()
PAST, NEXT = PROJECT.season.results[0], PROJECT.season.remaining[0]


def supposed(project, fixture):
    return next((m for m in supposed_season(project).matches if m.fixture == fixture), None)


def points_now(project):
    return {row.team: row.points for row in simulate(project.setup()).table}


@pytest.mark.parametrize(
    ("text", "pin"),
    [
        *((text, (2, 1)) for text in ("2-1", "2:1", " 2 – 1 ", "2 1", "2−1", "02-01")),
        ("0-0", (0, 0)),
        ("12-10", (12, 10)),
        ("Home", "home"),
        ("d", "draw"),
        (" AWAY", "away"),
    ],
)
def test_pins_as_people_type_them(text, pin):
    assert parse_pin(text) == pin


@pytest.mark.parametrize("text", ["", "2", "2-", "-1-2", "2.5-1", "1-2-3", "win", "100-0", "²-1"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError):
        parse_pin(text)


def test_editing_the_baseline_starts_a_scenario_and_leaves_the_results_alone():
    pinned = with_pin(PROJECT, NEXT.fixture, (2, 1))
    assert pinned.season is PROJECT.season
    assert (pinned.active, pinned.scenario.name) == (0, "What-if")
    assert pinned.scenario.edits == (Edit(NEXT.fixture, (2, 1)),)
    again = with_pin(scenarios.with_active(pinned, None), NEXT.fixture, "away")
    assert [each.name for each in again.scenarios] == ["What-if", "What-if 2"]
    assert again.scenarios[0] == pinned.scenario


def test_unpinning_restores_the_baseline_and_untouched_teams_never_move():
    baseline = simulate(PROJECT.setup())
    pinned = with_pin(PROJECT, NEXT.fixture, "away")
    gaps = simulate(pinned.setup()).mean_points - baseline.mean_points
    moved = {team for team, gap in zip(TEAMS, gaps, strict=True) if gap}
    assert moved == set(NEXT.pair)
    restored = simulate(with_pin(pinned, NEXT.fixture, None).setup())
    assert np.array_equal(restored.position_counts, baseline.position_counts)


def test_an_edit_that_changes_nothing_is_no_edit():
    for same in (
        with_pin(PROJECT, PAST.fixture, PAST.score),
        with_pin(PROJECT, PAST.fixture, PAST.outcome),
        with_pin(PROJECT, NEXT.fixture, None),
        what_ifs.with_unplayed(PROJECT, NEXT.fixture),
        what_ifs.with_date(PROJECT, NEXT.fixture, NEXT.date),
        what_ifs.with_neutral(PROJECT, NEXT.fixture, False),
        what_ifs.with_nudge(PROJECT, "Ashby", 0, 0),
        what_ifs.without_edits(PROJECT),
    ):
        assert same == PROJECT


def test_edits_to_one_match_combine_and_come_off_one_by_one():
    project = what_ifs.with_date(with_pin(PROJECT, NEXT.fixture, "draw"), NEXT.fixture, day(20))
    project = what_ifs.with_neutral(project, NEXT.fixture, True)
    assert project.scenario.edits == (Edit(NEXT.fixture, "draw", date=day(20), neutral=True),)
    assert supposed_season(project).matches[-1].fixture == NEXT.fixture
    project = what_ifs.with_date(with_pin(project, NEXT.fixture, None), NEXT.fixture, None)
    assert what_ifs.with_neutral(project, NEXT.fixture, False).scenario.is_empty


def test_a_past_result_can_be_unplayed_pinned_and_put_back():
    unplayed = what_ifs.with_unplayed(PROJECT, PAST.fixture)
    assert supposed(unplayed, PAST.fixture).score is None
    replayed = with_pin(unplayed, PAST.fixture, PAST.outcome)
    assert replayed.scenario.outcome_pins == {PAST.fixture: PAST.outcome}
    assert with_pin(replayed, PAST.fixture, None) == unplayed
    assert with_pin(replayed, PAST.fixture, PAST.score).scenario.is_empty


def test_fixtures_are_added_and_removed():
    added = what_ifs.with_added(PROJECT, "ashby", "Brill", day(11), neutral=True)
    extra = Fixture("Ashby", "Brill", 2)
    assert (supposed(added, extra).date, supposed(added, extra).neutral) == (day(11), True)
    assert points_now(with_pin(added, extra, (1, 0)))["Ashby"] == points_now(PROJECT)["Ashby"] + 3
    assert what_ifs.with_removed(added, extra).scenario.is_empty
    removed = what_ifs.with_removed(with_pin(PROJECT, NEXT.fixture, "home"), NEXT.fixture)
    assert supposed(removed, NEXT.fixture) is None
    assert not removed.scenario.outcome_pins
    assert supposed(with_pin(removed, NEXT.fixture, (1, 1)), NEXT.fixture).score == (1, 1)


@pytest.mark.parametrize(("result", "gain"), [("win", 12), ("loss", 0)])
def test_a_team_wins_or_loses_all_four_that_it_has_left(result, gain):
    start = with_pin(PROJECT, NEXT.fixture, (5, 0))
    project = what_ifs.with_every_match(start, NEXT.home, result)
    final = simulate(project.setup()).mean_points[TEAMS.index(NEXT.home)]
    assert final == points_now(PROJECT)[NEXT.home] + gain
    assert project.scenario.edits[0].pin == ((5, 0) if result == "win" else "away")


def test_a_team_has_one_nudge():
    project = what_ifs.with_nudge(what_ifs.with_nudge(PROJECT, "Brill", 10, 0), "brill", -5, 20)
    assert project.scenario.nudges == (Nudge("Brill", -5, 20),)
    assert what_ifs.with_nudge(project, "Brill", 0, 0).scenario.is_empty


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda: with_pin(PROJECT, Fixture("Ashby", "Brill", 3), "home"), "no match Ashby v"),
        (lambda: with_pin(PROJECT, Fixture("Ashby", "Nobody"), (1, 0)), "no match Ashby v"),
        (lambda: what_ifs.with_added(PROJECT, "Ashby", "Ashby"), "cannot play itself"),
        (lambda: what_ifs.with_every_match(PROJECT, "Ashbi", "win"), "Nearest: Ashby"),
        (lambda: what_ifs.with_nudge(PROJECT, "Ashby", 91, 0), "between"),
        (lambda: what_ifs.with_nudge(PROJECT, "Ashby", 0, float("nan")), "between"),
        (lambda: what_ifs.with_date(PROJECT, NEXT.fixture, day(500)), "more than a year"),
    ],
)
def test_impossible_edits_are_refused(edit, message):
    with pytest.raises(InputError, match=message):
        edit()


def test_a_pin_stays_with_its_match_wherever_the_cut_off_goes():
    early = replace(PROJECT, cut=Cutoff(played=0))
    # Before the cut-off the real score is unknown, so pinning it is a what-if like any other.
    pinned = with_pin(with_pin(early, PAST.fixture, PAST.score), NEXT.fixture, (7, 0))
    assert len(pinned.scenario.edits) == 2
    late = with_pin(replace(pinned, cut=LATEST), NEXT.fixture, (8, 0))
    assert supposed(late, PAST.fixture) == PAST
    assert supposed(replace(late, cut=early.cut), PAST.fixture).score == PAST.score


def test_winning_all_includes_the_matches_after_an_undecided_split():
    before = league(9, rules=SPLIT)
    forecast = simulate(what_ifs.with_every_match(before, "Cowes", "win").setup())
    carried = -(-(points_now(before)["Cowes"] + 3) // 2)
    assert forecast.mean_points[TEAMS.index("Cowes")] == carried + 4 * 3


def test_pinning_every_score_before_a_split_brings_the_fixtures_after_it():
    project = league(9, rules=SPLIT)
    with pytest.raises(InputError, match="only if the split"):
        with_pin(project, Fixture("Ashby", "Brill", 2), (1, 0))
    for match in project.season.remaining:
        project = with_pin(project, match.fixture, (9, 0))
    first_phase = list(points_now(replace(project, rules=replace(SPLIT, stages=(SPLIT.table,)))))
    later = supposed_season(project).remaining
    assert len(later) == 12
    assert all((m.home in first_phase[:3]) == (m.away in first_phase[:3]) for m in later)
    played_out = with_pin(project, later[0].fixture, (2, 0))
    assert points_now(played_out)[later[0].home] == points_now(project)[later[0].home] + 3


def test_a_changed_result_redraws_groups_that_the_league_has_not_published():
    project = league(10, rules=SPLIT)
    last = list(points_now(project))[-1]
    for match in project.season.results:
        if last in match.pair:
            project = with_pin(project, match.fixture, (9, 0) if match.home == last else (0, 9))
    top = simulate(project.setup()).table[0]
    assert (top.team, top.group, top.points) == (last, 0, 15)


def test_published_groups_stand_and_an_added_match_joins_the_second_phase():
    due = league(10, rules=SPLIT).schedule.season
    listed = (replace(m, generated=False, after_split=False) for m in due.matches)
    project = replace(league(rules=SPLIT), season=replace(due, matches=tuple(listed)))
    first, second, *_, last = points = points_now(project)
    with pytest.raises(InputError, match="different groups"):
        what_ifs.with_added(project, first, last)
    added = what_ifs.with_added(project, first, second)
    won = with_pin(added, added.scenario.edits[0].fixture, (1, 0))
    assert points_now(won)[first] == points[first] + 3  # Not halved.


def test_scenarios_are_duplicated_renamed_and_deleted():
    first = scenarios.with_name(with_pin(PROJECT, NEXT.fixture, "home"), "  Best   case ")
    both = scenarios.with_learning(scenarios.with_duplicate(first), True)
    assert [(s.name, s.ratings_learn, len(s.edits)) for s in both.scenarios] == [
        ("Best case", False, 1),
        ("Best case copy", True, 1),
    ]
    for name in ("best CASE", "baseline", " ", "x" * 81):
        with pytest.raises(InputError):
            scenarios.with_name(both, name)
    left = scenarios.without_scenario(scenarios.with_active(both, 0))
    assert (left.scenarios, left.active) == (both.scenarios[1:], None)


def test_a_match_added_after_a_split_still_counts_when_the_cut_off_goes_back():
    rules = split_rules(2, (3, 2), (3, 0))
    project = league(10, rules=rules, cut=LATEST)
    project = with_result(project, project.schedule.season.remaining[0].fixture, (1, 0))
    home, away = (row.team for row in simulate(project.setup()).table[-2:])
    project = replace(what_ifs.with_added(project, home, away), cut=Cutoff(played=12))
    rows = simulate(project.setup()).sample.table(0)
    assert sum(row.played for row in rows) == 2 * (30 + 6 + 1)
