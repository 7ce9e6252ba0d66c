import datetime as dt

import pytest
from msgspec.structs import replace

import runin
from runin.analysis.changes import Earlier, changes_since
from runin.competition.cutoff import Cutoff
from runin.competition.rules import Rules
from runin.competition.scenario import Edit, Scenario
from runin.competition.schedule import round_robin
from runin.competition.season import Deduction, season_of
from runin.progress import no_progress
from runin.project.comparison import with_last_seen
from runin.project.edits.results import with_result
from runin.project.edits.team_edits import with_team_renamed
from runin.project.storage.project_file import load_project, save_project
from runin.project.updating.reload import reloaded
from runin.readers.read_options import Reading
from runin.report.text.change_sentences import changes_summary, rounded_parts
from tests.runin.project.small import TEAMS, day, league, season, tournament


def changes_of(project, since=None):
    return runin.forecast(project, since=since).context().changes(no_progress)


def chance(project, move, **options):
    return runin.forecast(project, **options).table.loc[move.team, move.zone.name]


def causes(changes):
    return {
        cause for move in changes.moves for cause, part in move.parts.items() if abs(part) > 0.01
    }


def reload(project, rounds):
    project = replace(project, origin=replace(project.origin, files=("results.csv",)))
    return reloaded(project, Reading(season(rounds))).project


@pytest.mark.parametrize("project", [league(8), tournament(3)], ids=["league", "tournament"])
def test_the_ends_are_real_forecasts_and_the_parts_add_up(project):
    changes = changes_of(project, day(2))
    assert len(changes.moves) > 3
    was, now = runin.forecast(project, as_of=day(2)).table, runin.forecast(project).table
    for move in changes.moves:
        cell = move.team, move.zone.name
        assert (move.was.value, move.now.value) == (was.loc[cell], now.loc[cell])
        assert sum(move.parts.values()) == pytest.approx(move.difference, abs=1e-12)
        printed = round(100 * move.now.value, 1) - round(100 * move.was.value, 1)
        assert sum(rounded_parts(move).values()) == pytest.approx(printed)


def test_a_live_score_is_news_and_leaves_the_past_alone():
    project = league(8)
    plain = runin.forecast(project, since=day(6)).context()
    pins = {project.season.remaining[0].fixture[:2]: "0-3@80"}
    live = runin.forecast(project, since=day(6), pins=pins).context()
    changes, was = live.changes(no_progress), runin.forecast(project, as_of=day(6)).table
    assert "live_scores" in causes(changes)
    assert "what_ifs" not in causes(changes)
    for move in changes.moves:
        assert move.was.value == was.loc[move.team, move.zone.name]
        assert sum(move.parts.values()) == pytest.approx(move.difference, abs=1e-12)
    rounds = ([point.outlook.chances for point in c.timeline(no_progress)] for c in (plain, live))
    *same, latest = (one == other for one, other in zip(*rounds, strict=True))
    assert same and all(same) and not latest


def test_a_result_is_worth_what_a_pick_of_it_was_worth():
    before = replace(league(7), runs=20_000)
    match = before.season.remaining[0]
    after = with_last_seen(with_result(before, match.fixture, (0, 4)), before)
    picked = replace(
        before, scenarios=(Scenario("Pick", (Edit(match.fixture, (0, 4)),)),), active=0
    )
    moves = changes_of(after).moves
    assert {move.team in match.pair for move in moves} == {True, False}
    for move in moves:
        own, rivals = move.parts["own_results"], move.parts["rivals_results"]
        worth = chance(picked, move) - chance(before, move)
        assert (own, rivals) == pytest.approx((worth, 0) if move.team in match.pair else (0, worth))
    assert f"mattered most was {match.home} 0–4 {match.away}." in changes_summary(changes_of(after))


def test_a_reload_is_compared_with_what_was_last_seen_even_after_reopening(tmp_path):
    seen = reload(league(2), 4)
    save_project(reload(reload(seen, 8), 8), path := tmp_path / "small.runin")
    changes = changes_of(load_project(path))
    assert changes.since == "the last update" and changes.moves
    assert all(move.was.value == chance(seen, move) for move in changes.moves)
    renamed = changes_of(with_team_renamed(load_project(path), changes.moves[0].team, "Zennor"))
    assert renamed.since == "the last update" and "Zennor" in {move.team for move in renamed.moves}


def test_a_correction_a_deduction_and_what_ifs_are_named():
    before = league(7)
    leader = runin.table(before).index[0]
    win = next(m for m in before.season.results if m.home == leader and m.outcome == "home")
    corrected = with_last_seen(with_result(before, win.fixture, (0, 5)), before)
    assert causes(changes_of(corrected)) - {"ratings"} == {"corrections"}
    docked = replace(before, season=replace(before.season, deductions=(Deduction(leader, 6),)))
    assert causes(changes_of(with_last_seen(docked, before))) == {"deductions"}
    last = next(m for m in reversed(before.season.remaining) if m.home == leader)
    upset = replace(docked, scenarios=(Scenario("Mine", (Edit(last.fixture, (0, 5)),)),), active=0)
    plain = replace(before, scenarios=(Scenario("Mine"),), active=0)
    assert causes(changes_of(with_last_seen(upset, plain))) == {"deductions", "what_ifs"}


def test_a_result_that_is_reported_late_is_a_new_result():
    whole = league(7)
    late = whole.season.results[3]
    changes = changes_of(with_last_seen(whole, with_result(whole, late.fixture, None)))
    assert {match for move in changes.moves for match, _ in move.results} == {late}
    assert causes(changes) <= {"own_results", "rivals_results", "ratings"}


def test_sampling_noise_is_no_change():
    project = league(5)
    forecast = runin.forecast(project).simulation
    for seed in range(2, 8):
        other = Earlier(replace(project, seed=seed).setup(), "then")
        changes = changes_since(other, project.season, forecast, None)
        assert changes_summary(changes) == "No chance has clearly moved since then."


def test_a_day_after_the_forecast_is_refused():
    with pytest.raises(runin.InputError, match="Choose an earlier day"):
        changes_of(league(8, cut=Cutoff(as_of=day(3))), day(6))
    assert not changes_of(league(8), dt.date(2030, 1, 1)).moves
    assert changes_summary(changes_of(league(0))).startswith("There is no earlier forecast")


def test_a_draw_is_not_credited_to_the_match_before_it(data):
    source = data / "competitions/uefa/cl-2024-25.txt"
    frame = runin.forecast(source, as_of="2025-02-21", since="2025-02-19", runs=5000).changes
    assert frame["draw"].abs().max() > 0.05


def test_a_guessed_venue_is_no_fixture_change():
    matches = [replace(m, date=day(m.round), score=(1, 1)) for m in round_robin(TEAMS, 3)]
    old = season_of("2026", matches[:36])
    new = season_of("2026", [*matches[:36], *(m.reversed() for m in matches[36:42])])
    project = replace(league(), season=old, rules=Rules().with_table(meetings=3), runs=20_000)
    changes = changes_of(with_last_seen(replace(project, season=new), project))
    assert changes.moves
    assert not any("fixtures" in move.parts for move in changes.moves)
