from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pytest
from msgspec.structs import replace

from runin.competition.cutoff import LATEST, Cutoff
from runin.competition.match import Match
from runin.competition.season import season_of
from runin.competition.tiebreakers import HeadToHead
from runin.model.model_settings import ModelSettings
from runin.progress import Cancelled
from runin.project.from_sources import open_sources
from runin.project.project import Project
from runin.simulation.run import batches, simulate
from tests.runin.model.leagues import play, strengths_of
from tests.runin.simulation.published_example import paper_matrix
from tests.runin.standings.leagues import league_rules

DEMO = open_sources(["demo"]).setup()


def same(one, other):
    return np.array_equal(one.position_counts, other.position_counts) and np.array_equal(
        one.point_counts, other.point_counts
    )


def exact_positions(season, fit):
    """Every scoreline of every remaining match, with teams level on everything sharing places."""
    matrices = [
        paper_matrix(*fit.expected_goals(match.home, match.away), fit.rho, 11)
        for match in season.remaining
    ]
    chances = np.zeros((len(season.teams),) * 2)
    for scores in product(product(range(11), repeat=2), repeat=len(matrices)):
        rows = defaultdict(lambda: [0, 0, 0])
        results = [match.score for match in season.results] + list(scores)
        for match, (h, a) in zip(season.results + season.remaining, results, strict=True):
            for team, own, other in (match.home, h, a), (match.away, a, h):
                rows[team][0] += 3 * (own > other) + (own == other)
                rows[team][1] += own - other
                rows[team][2] += own
        chance = np.prod([matrix[score] for matrix, score in zip(matrices, scores, strict=True)])
        for index, team in enumerate(season.teams):
            above = sum(row > rows[team] for row in rows.values())
            level = sum(row == rows[team] for row in rows.values())
            chances[index, above : above + level] += chance / level
    return chances


def test_position_chances_match_exact_enumeration():
    results = {"AB": (1, 1), "BC": (2, 1), "CA": (2, 1), "BA": (1, 2), "CD": (0, 0)}
    results |= {"DA": (1, 1), "BD": (1, 1), "DB": (2, 1), "AC": (1, 1), "DC": (0, 1)}
    season = season_of("", [Match(*sides, score=score) for sides, score in results.items()])
    project = Project("", season, model=ModelSettings("classic", 0), runs=400_000)
    forecast = simulate(project.setup())
    assert len(forecast.season.remaining) == 2
    exact = exact_positions(forecast.season, forecast.fit)
    assert forecast.position_chances == pytest.approx(exact, abs=0.003)


def test_the_thread_count_changes_nothing_and_the_seed_does(monkeypatch):
    # Threads share the work only where head-to-head results come first.
    rules = league_rules(tiebreakers=(HeadToHead(("points", "goal_difference")), "goal_difference"))
    setup = replace(DEMO, runs=40_001, rules=rules)
    one = simulate(setup)
    monkeypatch.setenv("RUNIN_CORES", "1")
    assert same(one, simulate(setup))
    assert not np.array_equal(one.position_counts, simulate(replace(setup, seed=2)).position_counts)


def test_no_chance_wanders_by_more_than_three_tenths_of_a_point_across_seeds():
    forecasts = (simulate(replace(DEMO, seed=seed)) for seed in range(24))
    chances = [np.hstack([each.position_chances, each.zone_chances]) for each in forecasts]
    assert np.std(chances, axis=0, ddof=1).max() < 0.003


def test_nor_does_it_early_in_a_lopsided_league_without_history():
    season = play(strengths_of(12, 0.5), goals=2.5)
    setup = Project("", season, cut=Cutoff(played=12)).setup()
    chances = [simulate(replace(setup, seed=seed)).position_chances for seed in range(40)]
    assert np.std(chances, axis=0, ddof=1).max() < 0.003


@pytest.mark.parametrize("runs", [1, 7, 5000, 102_401])
def test_every_season_is_counted_once(runs):
    forecast = simulate(replace(DEMO, runs=runs))
    for totals in (*map(forecast.position_counts.sum, (0, 1)), forecast.point_counts.sum(axis=1)):
        assert set(totals) == {runs}
    assert sum(batch.size for batch in batches(forecast.setup)) == runs


def test_results_after_the_cut_change_nothing():
    finished = Project("", open_sources(["demo"]).history[-1], runs=5000)
    cut = finished.effective_cutoff.as_of
    rewritten = tuple(
        replace(match, score=(9, 0), shots=(40, 0)) if match.date >= cut else match
        for match in finished.season.matches
    )
    other = replace(finished, season=replace(finished.season, matches=rewritten))
    assert same(simulate(finished.setup()), simulate(other.setup()))


@pytest.mark.parametrize("seed", range(4))
def test_a_dead_heat_is_settled_by_fair_lots(cases, seed):
    project = replace(open_sources([str(cases / "dead-heat.csv")]), cut=LATEST, seed=seed)
    assert simulate(project.setup()).position_chances == pytest.approx(0.5, abs=0.006)


def test_high_scores_are_simulated_at_their_expected_goals(cases):
    forecast = simulate(open_sources([str(cases / "high-scores.csv")]).setup())
    goals = np.zeros((4, 2))
    for match in forecast.season.matches:
        score = match.score or forecast.fit.expected_goals(match.home, match.away)
        goals[forecast.teams.index(match.home)] += score
        goals[forecast.teams.index(match.away)] += score[::-1]
    assert goals.max() > 40
    assert forecast.mean_goals == pytest.approx(goals, rel=0.005)


def test_totals_beyond_a_byte_do_not_overflow():
    results = [Match(home, away, score=(40, 30)) for home, away in combinations("ABCDEFGHIJ", 2)]
    project = Project("", season_of("", results), runs=2000)
    sample = simulate(project.setup()).sample
    scored = sum(
        match.score[match.away == "A"]
        for match in [*results, *sample.scorelines(3)]
        if "A" in match.pair
    )
    assert scored > 360 + 128
    assert next(row for row in sample.table(3) if row.team == "A").goals_for == scored


def test_before_any_match_and_without_history_all_teams_are_alike():
    project = replace(open_sources(["demo"]), history=(), cut=Cutoff(played=0))
    assert simulate(project.setup()).position_chances == pytest.approx(0.05, abs=0.005)


def test_a_long_run_reports_progress_and_stops_when_cancelled():
    shares = []

    def progress(share):
        shares.append(share)
        if share > 0.015:
            raise Cancelled

    with pytest.raises(Cancelled):
        simulate(replace(DEMO, runs=10_000_000), progress)
    assert shares == sorted(shares)
    assert len(set(shares)) > 4
    assert shares[-1] < 0.02
