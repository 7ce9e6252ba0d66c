"""Matches in play: typing them, their score matrix, and the forecasts that follow."""

import math
from itertools import pairwise

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import poisson

import runin
from runin.analysis.importance import important_games
from runin.analysis.match_preview import fixture_chances, preview
from runin.competition.cutoff import LATEST, Cutoff
from runin.competition.match import KICK_OFF, InPlay, Match
from runin.competition.match_clock import moved_on
from runin.competition.match_pairing import carried_pin
from runin.competition.scenario import Edit
from runin.errors import InputError
from runin.model.in_play import further_goals_matrix, share_left
from runin.model.model_settings import MODEL_KINDS, ModelSettings
from runin.project.edits.awards import with_award
from runin.project.edits.editable_matches import known_season, supposed_season
from runin.project.edits.results import with_result
from runin.project.edits.what_ifs import parse_pin, with_clocks_moved, with_pin
from runin.project.project import Project
from runin.project.storage.project_file import load_project, save_project
from runin.simulation.run import simulate
from tests.runin.project.small import SPLIT, league
from tests.runin.simulation.published_example import paper_matrix
from tests.runin.simulation.test_knockouts import TOLERANCE, four_team_cup, setup_of

HOUR = InPlay((1, 0), 60)
RATES = np.array([1.7, 1.1])


def live(project, *texts):
    for match, text in zip(known_season(project).remaining, texts, strict=False):
        project = with_pin(project, match.fixture, parse_pin(text))
    return project


def marked_by_source(project, state):
    first = project.season.remaining[0]
    matches = tuple(replace(m, in_play=state) if m == first else m for m in project.season.matches)
    return replace(project, season=replace(project.season, matches=matches))


@pytest.mark.parametrize(
    ("state", "texts"),
    [
        (HOUR, ["1-0 60'", "1-0 60", "1-0@60", "1:0 (60)", "1–0 60’", "1 - 0, 60 min", "1-0 60´"]),
        (InPlay((1, 0), 45, at_break=True), ["1-0 HT", "1-0@ht", "1-0 (half-time)", "1-0 H.T."]),
        (InPlay((2, 2), 90, 3), ["2-2 90+3'", "2-2 90’+3’", "2-2@90 + 3"]),
        (InPlay((1, 0), 60, red_cards=(0, 1)), ["1-0r 60", "1-0 60' red away", "1-0R@60"]),
        (InPlay((0, 0), 9, red_cards=(2, 1)), ["0rr-0r 9", "0-0 9, 2 reds home, away red card"]),
        (InPlay((1, 1), 105, at_break=True), ["1-1 ET HT"]),
    ],
)
def test_a_live_score_is_read_as_people_type_it_and_as_it_is_shown(state, texts):
    assert {parse_pin(text) for text in (*texts, str(state))} == {state}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1-0 150", "120 with extra time"),
        ("1-0 60+2", "added time follows"),
        ("1-0 90+45", "at most 30"),
        ("1rrrrr-0 60", "at most 4 red"),
        ("100-0 60", "at most 99"),
        ("1-0 60 red", "an r for a red card"),
        ("1-0r", "live score such as"),
        ("1-060", "not a result"),
    ],
)
def test_a_refusal_says_why(text, reason):
    with pytest.raises(InputError, match=reason):
        parse_pin(text)


def test_the_matrix_at_kick_off_is_the_papers():
    matrix = further_goals_matrix(RATES, -0.1, KICK_OFF)
    assert matrix == pytest.approx(paper_matrix(*RATES, -0.1, len(matrix)), abs=1e-9)


def test_the_matrix_is_as_the_manual_describes_it():
    """The home side is a goal down and a man down at half-time."""
    matrix = further_goals_matrix(RATES, -0.1, InPlay((0, 1), 45, 0, True, (1, 0)))
    home, away = 1.7 * 0.56 * 0.7 * math.exp(0.05), 1.1 * 0.56 * 1.65 * math.exp(-0.01)
    expected = np.outer(*(poisson.pmf(range(len(matrix)), rate) for rate in (home, away)))
    expected[0, 0] *= 1 - 1.7 * 0.1  # It ends 0-1.
    expected[1, 0] *= 1 + 0.1  # It ends 1-1.
    assert matrix == pytest.approx(expected / expected.sum(), abs=1e-9)


@pytest.mark.parametrize(("start", "share"), [(KICK_OFF, 1), (InPlay((0, 0), 90, 0, True), 1 / 3)])
def test_the_time_left_falls_steadily_to_nothing(start, share):
    states = [start]
    while (later := moved_on(states[-1], 1)) != states[-1]:
        states.append(later)
    shares = list(map(share_left, states))
    assert (shares[0], shares[-1]) == pytest.approx((share, 0), abs=1e-3)
    assert all(0 < before - after < 0.03 for before, after in pairwise(shares))


@pytest.mark.parametrize("kind", MODEL_KINDS)
def test_the_forecast_runs_from_no_pin_at_kick_off_to_the_score_at_the_end(kind):
    project = league(model=ModelSettings(kind))
    plain, start, minute, end, final = (
        simulate(live(project, *texts).setup()).position_counts
        for texts in ((), ["0-0 0"], ["0-0 1"], ["0-2 90+30"], ["0-2"])
    )
    assert np.array_equal(start, plain)
    assert 0 < np.abs(minute - plain).max() <= 12 < np.abs(final - plain).max()
    assert np.abs(end - final).max() <= 2


@pytest.mark.parametrize("text", ["1-0 60", "0-3r 20", "1r-1 HT", "17-2 80"])
def test_the_sampled_scores_follow_the_matrix_that_is_shown(text):
    project = live(replace(league(model=ModelSettings("classic")), runs=40_000), text)
    forecast = simulate(project.setup())
    [match] = forecast.season.in_play
    shown = preview(forecast.fit, match).scores
    home, away = forecast.sample.batch_matches[match.fixture].goals_in(np.arange(40_000))
    counts = np.zeros_like(shown.matrix)
    np.add.at(counts, (home, away), 1)
    assert counts / 40_000 == pytest.approx(shown.matrix, abs=0.006)
    assert fixture_chances(forecast.fit, [match])[0] == pytest.approx(shown.outcome)
    turned = preview(forecast.fit, match, first=match.away).scores
    assert turned.matrix == pytest.approx(shown.matrix.T)


def test_reuse_changes_nothing_and_the_ratings_learn_nothing():
    before, after = (live(league(), text, "2-2 HT") for text in ("1-0 60", "1-0 61"))
    after = replace(after, scenarios=(replace(after.scenario, ratings_learn=True),))
    fresh, reused = (simulate(after.setup(), reuse=r) for r in (None, simulate(before.setup())))
    assert np.array_equal(fresh.position_counts, reused.position_counts)
    assert np.array_equal(fresh.fit.parameters, simulate(league().setup()).fit.parameters)


def test_a_live_score_counts_in_the_table_as_it_stands_and_proves_nothing():
    texts = "5-0", "0-0", "0-1"
    project, final = live(league(9), *(f"{t} 90+9" for t in texts)), live(league(9), *texts)
    assert runin.table(project).equals(runin.table(final))
    ahead, plain = (runin.forecast(each).prove() for each in (project, league(9)))
    assert np.array_equal((ahead.best, ahead.worst), (plain.best, plain.worst))
    assert not np.array_equal(ahead.best, ahead.worst)


def test_live_scores_before_a_split_leave_its_groups_open():
    project = live(league(9, rules=SPLIT), "5-0 80", "0-0 80", "0-1 80")
    assert not supposed_season(project).has_split
    assert set(runin.table(project)["played"]) == {10}
    assert supposed_season(with_clocks_moved(project, None)).has_split


def test_a_pin_outranks_the_source_and_a_rewound_forecast_sees_neither():
    project = marked_by_source(league(), HOUR)
    assert np.array_equal(
        *(simulate(each.setup()).position_counts for each in (project, live(league(), "1-0 60")))
    )
    assert [m.in_play.minute for m in supposed_season(live(project, "1-1 70")).in_play] == [70]
    assert live(project, "1-0 60").scenario.is_empty
    assert not supposed_season(live(project, "away")).in_play
    for cut in (Cutoff(played=18), Cutoff(as_of=project.season.remaining[0].date)):
        assert not replace(project, cut=cut).setup().season.in_play


def test_a_result_outranks_an_earlier_live_pin_but_not_one_typed_over_it():
    stale = replace(live(league(7, cut=Cutoff(played=18)), "1-0 60"), cut=LATEST)
    assert supposed_season(stale) == known_season(stale)
    fixture = stale.scenario.edits[0].fixture
    replayed = with_pin(stale, fixture, HOUR)
    assert [m.fixture for m in supposed_season(replayed).in_play] == [fixture]
    assert with_pin(replayed, fixture, None).scenario.is_empty


def test_an_entered_result_or_award_ends_the_sources_live_score():
    project = marked_by_source(league(), HOUR)
    [match] = project.season.in_play
    for enter in (with_result, with_award):
        assert not supposed_season(enter(project, match.fixture, (2, 0))).in_play


def test_a_result_that_can_hardly_happen_makes_no_match_important():
    project = replace(league(9), runs=20_000)
    fixture = important_games(simulate(project.setup()))[0].match.fixture
    games = important_games(simulate(with_pin(project, fixture, InPlay((4, 0), 88)).setup()))
    assert fixture not in [game.match.fixture for game in games if game.is_clear]


def test_live_scores_are_saved_and_follow_a_switch_of_venue(tmp_path):
    project = live(marked_by_source(league(), HOUR), "1-1r 90+2", "0-0 HT")
    save_project(project, path := tmp_path / "live.runin")
    assert load_project(path) == project
    old, new = Match("A", "B").fixture, Match("B", "A").fixture
    assert carried_pin(parse_pin("2-1r 70"), old, new) == parse_pin("1r-2 70")


def test_the_clocks_move_on_together():
    project = with_clocks_moved(live(league(), "1-0 42", "0-0 HT", "2-2r 93"), 5)
    shown = [str(match.in_play) for match in supposed_season(project).in_play]
    assert shown == ["1–0 45'", "0–0 50'", "2–2r 90+8'"]
    ended = with_clocks_moved(project, None).scenario
    assert [edit.pin for edit in ended.edits] == [(1, 0), (0, 0), (2, 2)]


@pytest.mark.parametrize("text", ["1-1 80", "1-1 100", "2-1 110", "1-1 ET", "2-2 119"])
@pytest.mark.parametrize("series", ["single", "two_legs"])
def test_a_tie_goes_on_from_its_live_score(series, text):
    """After a first leg of 1-1, away goals decide a level tie at 90 minutes but not later."""
    steps = "away_goals", "extra_time", "penalties"
    shape = four_team_cup(series=series, if_level=steps, venue="first_named")
    match, state = Match(*shape.teams[:2]), parse_pin(text)
    legs = [replace(match.reversed(), score=(1, 1))] * (series == "two_legs")
    forecast = simulate(setup_of(shape, legs, edits=(Edit(match.fixture, state),)))
    scores = preview(forecast.fit, forecast.season.in_play[0]).scores
    (win, level, _), level_wins = scores.outcome, 0.5
    if not state.in_extra_time:
        extra = paper_matrix(
            *np.divide(forecast.fit.expected_goals(*match.pair), 3), forecast.fit.rho
        )
        level_wins = np.tril(extra, -1).sum() + extra.trace() / 2
        level = scores.matrix[1, 1] if legs else level
    through = forecast.tie_counts["Cup"][0, 2, 0] / forecast.setup.runs
    assert through == pytest.approx(win + level * level_wins, abs=TOLERANCE)


def test_away_goals_in_extra_time_count_only_if_the_rules_say_so():
    steps = "away_goals", "extra_time", "penalties"
    shape = four_team_cup(series="two_legs", if_level=steps, venue="first_named")
    match = Match(*shape.teams[:2])
    legs = [replace(match.reversed(), score=(1, 1))]
    forecast = simulate(setup_of(shape, legs, edits=(Edit(match.fixture, parse_pin("2-2 AET")),)))
    through = forecast.tie_counts["Cup"][0, 2, 0] / forecast.setup.runs
    assert through == pytest.approx(0.5, abs=TOLERANCE)


def test_extra_time_needs_a_tie_that_can_have_it():
    with pytest.raises(InputError, match="has no extra time"):
        live(league(), "1-1 ET")
    shape = four_team_cup(series="two_legs")
    cup = Project("Cup", shape.season(()), rules=shape.rules)
    first, second = known_season(cup).ties[0].fixtures
    assert with_pin(cup, first, parse_pin("1-0 93")).scenario.edits[0].pin == InPlay((1, 0), 90, 3)
    with pytest.raises(InputError, match="once its first leg has a score"):
        with_pin(cup, second, parse_pin("1-0 100"))
    cup = with_pin(cup, first, (1, 0))
    for text in ("0-0 ET", "2-0 ET", "0-0 pens", "0-2 105+1"):
        with pytest.raises(InputError, match="only if the tie is level"):
            with_pin(cup, second, parse_pin(text))
    # Only a goal for the second leg's home side could have brought extra time.
    for text, clock in {"0-0 93": (90, 3), "0-2 95": (90, 5), "1-1 93": (93, 0)}.items():
        edits = with_pin(cup, second, parse_pin(text)).scenario.edits
        assert [(e.pin.minute, e.pin.added) for e in edits if e.fixture == second] == [clock]
    ended = with_clocks_moved(with_pin(cup, second, parse_pin("2-0 118")), None)
    assert supposed_season(ended).tie_of(second).winner == second.home


def test_the_api_takes_a_live_score_and_shows_it_everywhere():
    home, away = sides = league().season.remaining[0].fixture[:2]
    pins = {sides: "1-0r@60"}
    row = runin.forecast(league(), pins=pins).fixtures.iloc[0]
    match = runin.match(league(), home, away, pins=pins)
    assert row["in_play"] == "1–0r 60'"
    assert row["home_win"] == pytest.approx(match.outcome["home_win"])
    assert row["home_expected_goals"] == pytest.approx(match.expected_goals[0])
    assert match.matrix.loc[0].sum() == 0
    assert match.half_time.is_past
    assert match.report().tables[-1].columns[0].title.endswith("as forecast before kick-off")
    assert match.report().about["In play"] == [f"{home} 1–0 {away} (60', {away} down to 10)"]
