import json
import math
from itertools import product

import pytest

import runin
from runin.analysis.match_preview import fixture_chances, preview
from runin.competition.match import Match
from runin.project.from_sources import open_sources
from runin.report.charts.match_charts import margin_chart, match_chances, scoreline_chart
from runin.simulation.scenario_ratings import ratings_for
from runin_app.cli import main


@pytest.fixture(scope="module")
def setup():
    return open_sources(["demo"]).setup()


@pytest.fixture
def answer(capsys):
    def run(source, home, away, *options):
        assert main(["match", str(source), "--home", home, "--away", away, "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def dixon_coles(home, away, rho):
    """The paper's formula, cell by cell."""
    low = {(0, 0): -home * away, (0, 1): home, (1, 0): away, (1, 1): -1}
    return {
        (h, a): (1 + rho * low.get((h, a), 0))
        * math.exp(-home - away)
        * (home**h / math.factorial(h))
        * (away**a / math.factorial(a))
        for h, a in product(range(30), repeat=2)
    }


@pytest.mark.parametrize(("neutral", "half_time"), list(product([False, True], repeat=2)))
def test_every_figure_agrees_with_the_formula(setup, neutral, half_time):
    fit = ratings_for(setup)
    match = preview(fit, Match(fit.teams[3], fit.teams[0], neutral=neutral), half_time)
    share = 0.44 if half_time else 1
    rates = [rate * share for rate in fit.expected_goals(match.home, match.away, neutral)]
    for scores, rho in ((match.scores, 0 if half_time else fit.rho), (match.unadjusted, 0)):
        cells = dixon_coles(*rates, rho)

        def chance(test, cells=cells):
            return pytest.approx(sum(p for score, p in cells.items() if test(*score)), abs=1e-8)

        assert scores.outcome[0] == chance(lambda h, a: h > a)
        assert scores.both_score == chance(lambda h, a: h and a)
        assert scores.over(3.5) == chance(lambda h, a: h + a >= 4)
        assert scores.margins[2] == chance(lambda h, a: h - a == 2)
        assert scores.margins[-1] == chance(lambda h, a: h - a == -1)
        assert [s for s, _ in scores.likeliest(5)] == sorted(cells, key=cells.get)[::-1][:5]
    assert all(p * odds == pytest.approx(1) for _, p, odds in match_chances(match).rows if odds)


def test_the_fixture_list_has_the_same_chances(setup):
    fit, matches = ratings_for(setup), setup.season.remaining[:5]
    for match, chances in zip(matches, fixture_chances(fit, matches), strict=True):
        assert chances == pytest.approx(preview(fit, match).scores.outcome)
    assert fixture_chances(fit, []).shape == (0, 3)


@pytest.mark.parametrize("name", ["high-scores.csv", "never-scored.csv"])
def test_the_charts_hold_all_of_a_lopsided_match(cases, name):
    match = preview(
        ratings_for(open_sources([str(cases / name)]).setup()), Match("Ashby", "Dunlow")
    )
    tips = [tip for row in scoreline_chart(match).layers[0].tips for tip in row]
    shown = sum(float(tip.split(": ")[1][:-1]) for tip in tips if "<" not in tip)
    assert shown == pytest.approx(100, abs=1.5)
    bars, dots = margin_chart(match).layers
    assert min(sum(bars.heights), sum(dots.y)) > 0.98


def test_the_published_example(answer, data):
    source = data / "seasons" / "premier-league" / "2011-12.csv"
    found = answer(source, "Bolton", "Blackburn", "--model", "classic", "--xi", "0")
    assert found["expected_goals"] == pytest.approx([2.070, 1.596], abs=1e-3)
    assert found["log_likelihood"] == pytest.approx(-1087.359, abs=1e-3)
    assert found["outcome"] == pytest.approx([0.4774, 0.2341, 0.2885], abs=1e-4)
    assert found["outcome_unadjusted"] == pytest.approx([0.4886, 0.2115, 0.2998], abs=1e-4)
    figures = [found[key] for key in ("home_advantage", "rho", "both_score", "over_2_5")]
    assert figures == pytest.approx([0.2728, -0.1336, 0.7080, 0.7088], abs=1e-4)


def test_high_scores_fit_in_the_matrix(answer, cases):
    found = answer(cases / "high-scores.csv", "Ashby", "Dunlow")
    rows = [sum(row) for row in found["matrix"]]
    assert sum(rows) == pytest.approx(1) and rows[-1] < 1e-6
    mean = sum(goals * chance for goals, chance in enumerate(rows))
    assert mean == pytest.approx(found["expected_goals"][0]) and mean > 5


def test_a_neutral_venue_favours_neither_side(answer, cases):
    sides = ("Ashby", "Dunlow")
    one, other = (answer(cases / "never-scored.csv", *s, "--neutral") for s in (sides, sides[::-1]))
    assert one["outcome"] == pytest.approx(other["outcome"][::-1])


@pytest.mark.parametrize(("away", "message"), [("Dunlo", "Nearest: Dunlow"), ("ashby", "itself")])
def test_a_wrong_pairing_is_refused(capsys, cases, away, message):
    source = str(cases / "never-scored.csv")
    assert main(["match", source, "--home", "Ashby", "--away", away]) == 2
    assert message in capsys.readouterr().err


def test_a_coming_final_is_on_neutral_ground(data):
    source = data / "competitions/england/championship-2024-25.txt"
    final = runin.forecast(source, played=556, runs=128).fixtures.iloc[0]
    turned = runin.match(source, final["away"], final["home"], played=556).outcome
    assert turned.tolist() == pytest.approx(final[["away_win", "draw", "home_win"]].tolist())
