"""Conditions are checked against seasons that plain Python adds up from their scorelines."""

import tracemalloc
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from runin.analysis.clinching.proofs import proofs_of
from runin.analysis.events.condition_parser import parse_condition, parse_question
from runin.analysis.events.conditions import Condition, Subject
from runin.analysis.events.event_chance import event_chance
from runin.analysis.events.predicates import MEASURES, RELATIONS, Above, Threshold
from runin.analysis.events.question_terms import QuestionTerms
from runin.analysis.round_chances import rounds_rows
from runin.competition.match import Fixture, Match
from runin.competition.rules import Rules, Zone
from runin.competition.scenario import Edit, Scenario
from runin.competition.season import Deduction, season_of
from runin.competition.short_form import ShortLeague, Split, SplitGroup
from runin.errors import InputError
from runin.project.from_sources import open_sources
from runin.project.project import Project
from runin.report.text.event_sentences import answer_sentence, count_sentence, figure_text
from runin.simulation import run
from tests.runin.report.competitions import project_of

A, B, C, D = TEAMS = "Ash", "Club: Brill", "Cole 04", "Not Quite"
RESULTS = [
    Match(A, B, score=(3, 0)),
    Match(C, D, score=(1, 1)),
    Match(A, C, score=(2, 0)),
    Match(B, D, score=(1, 0)),
]
ZONES = Zone("Title", (1, 1)), Zone("Top 2", (1, 2)), Zone("Relegation", (-1, -1), wanted=False)
DOUBLE = Rules(zones=ZONES).with_table(meetings=2)
SPLIT = Rules(stages=ShortLeague(meetings=1, split=Split((SplitGroup(2), SplitGroup(2)))).stages)
LAST_YEAR = season_of("2025", [Match(A, B, score=(1, 0)), Match("Gone", "Went", score=(0, 0))])


@cache
def forecast_of(rules=DOUBLE, runs=400, **more):
    season = replace(season_of("2026", RESULTS), deductions=(Deduction(B, 2),))
    project = Project("Cup", season, history=(LAST_YEAR,), rules=rules, runs=runs, **more)
    return run.simulate(project.setup())


def ask(forecast, that, given=()):
    that = [that] if isinstance(that, str) else that
    question = parse_question(that, given, QuestionTerms(forecast.setup))
    return event_chance(question, forecast, lambda: proofs_of(forecast))


@cache
def plain_seasons(rules):
    """List each season's figures by team, and its matches."""
    sample, seasons = forecast_of(rules).sample, []
    for number in range(sample.size):
        matches, figures = [*RESULTS, *sample.scorelines(number)], {t: Counter() for t in TEAMS}
        for match, team in product(matches, TEAMS):
            if team in match.pair:
                us, them = match.score_for(team)
                figures[team].update(
                    wins=int(us > them), draws=int(us == them), losses=int(us < them)
                )
                figures[team].update({"goals for": us, "goals against": them})
        for row in sample.table(number):
            own = figures[row.team]
            own["points"] = 3 * own["wins"] + own["draws"] - 2 * (row.team == B)
            own["goal difference"], own["place"] = (
                own["goals for"] - own["goals against"],
                row.place,
            )
        seasons.append((figures, {match.fixture: match.outcome for match in matches}))
    return seasons


@pytest.mark.parametrize("rules", [DOUBLE, SPLIT], ids=["double", "split"])
@pytest.mark.parametrize("measure", ["place", *MEASURES])
def test_figures_include_what_is_played_and_deducted(rules, measure):
    for number in 1, 3, 4:
        expected = sum(figures[B][measure] < number for figures, _ in plain_seasons(rules))
        assert ask(forecast_of(rules), f"{B}: {measure} < {number}").hits == expected


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("any: losses = 0", lambda t, _: any(t[x]["losses"] == 0 for x in t)),
        ("none: points >= 13", lambda t, _: all(t[x]["points"] < 13 for x in t)),
        ("any: not wins >= 1", lambda t, _: any(t[x]["wins"] == 0 for x in t)),
        ("all: wins >= 1", lambda t, _: all(t[x]["wins"] for x in t)),
        (f"any: above {A}", lambda t, _: t[A]["place"] > 1),
        (f"any: not above {D}", lambda t, _: t[D]["place"] < 4),
        (f"{C}: above {B}", lambda t, _: t[C]["place"] < t[B]["place"]),
        (f"{D}: not Relegation", lambda t, _: t[D]["place"] < 4),
        ("newcomers: not top 2", lambda t, _: min(t[C]["place"], t[D]["place"]) > 2),
        ("any newcomer: Top 2", lambda t, _: min(t[C]["place"], t[D]["place"]) <= 2),
        (f"{A}: beats {B}", lambda _, m: m[Fixture(B, A)] == "away"),
        (f"{A}: loses to {D} away", lambda _, m: m[Fixture(D, A)] == "home"),
        (f"{A}: draws with {D} at home", lambda _, m: m[Fixture(A, D)] == "draw"),
    ],
)
def test_conditions_agree_with_a_plain_count(text, reference):
    seasons, given = plain_seasons(DOUBLE), f"{A}: draws <= 1"
    among = [each for each in seasons if each[0][A]["draws"] <= 1]
    answer = ask(forecast_of(), text, [given])
    assert (answer.hits, answer.seasons) == (sum(reference(*each) for each in among), len(among))
    assert 0 < answer.hits < answer.seasons < 400


def test_every_batch_is_counted_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(run, "_BATCH_SEASONS", 4000)
    peaks = []
    for runs in 12_001, 100_001:
        forecast = forecast_of(runs=runs)
        tracemalloc.start()
        answer = ask(forecast, f"{C}: Relegation")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert (answer.hits, answer.seasons) == (forecast.zone_counts[2, 2], runs)
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize(
    ("name", "results"), [("groups", 6), ("reseeded", 47), ("cup", 2), ("play-offs", 20)]
)
def test_rounds_and_zones_equal_the_forecasts_own(name, results):
    forecast = run.simulate(project_of(name, results, runs=300).setup())
    stage, proofs = forecast.setup.rules.main_knockout, proofs_of(forecast)
    terms = QuestionTerms(forecast.setup)

    def chance(text):
        return event_chance(parse_question([text], [], terms), forecast, lambda: proofs).chance

    for row in rounds_rows(forecast, stage, proofs):
        assert {each: chance(f"{row.team}: reaches {each}") for each in row.reaches} == row.reaches
        assert chance(f"{row.team}: wins {stage.name}") == row.wins
        zones = [chance(f"{row.team}: {zone.name}").value for zone in forecast.zones]
        assert zones == forecast.zone_chances[row.index].tolist()


def test_the_standard_error_matches_the_spread_over_seeds():
    setup = open_sources(["demo"]).setup()
    forecast = run.simulate(replace(setup, runs=2000))
    top, second = (forecast.teams[each] for each in forecast.order[:2])
    questions = ([f"{top}: Title"], []), ([f"{second}: above {top}"], [f"{second}: wins next"])
    answers = []
    for seed in range(50):
        forecast = run.simulate(replace(setup, runs=50_000, seed=seed))
        answers.append([ask(forecast, *question) for question in questions])
    for same in zip(*answers, strict=True):
        spread = np.std([each.chance.value for each in same], ddof=1)
        assert 0.75 < np.mean([each.standard_error for each in same]) / spread < 1.35


@pytest.mark.parametrize("rules", [DOUBLE, SPLIT, Rules().with_table(meetings=1)])
def test_no_simulated_season_contradicts_a_proof(rules):
    pins = Scenario(
        "Pins",
        (Edit(QuestionTerms(forecast_of(rules).setup).results(A, "win")[0].match.fixture, "draw"),),
    )
    forecast = forecast_of(rules, scenarios=(pins,), active=0)
    proofs, verdicts = proofs_of(forecast), Counter()
    predicates = [Threshold(*each) for each in product(["place", *MEASURES], RELATIONS, range(7))]
    subjects = [Subject((A,)), Subject((B, C)), Subject((), "any"), Subject((), "none")]
    for parts in product(subjects, [*predicates, Above(D)], (False, True)):
        condition = Condition(*parts)
        verdicts[verdict := condition.verdict(proofs)] += 1
        assert verdict is None or (condition.holds(forecast.sample) == verdict).all(), condition
    assert min(verdicts[True], verdicts[False], verdicts[None]) > 100


def test_only_a_proof_gives_nought_or_a_hundred():
    forecast = forecast_of()
    shown = {
        f"{B}: unbeaten": "0%",
        f"{A}: points >= 19": "0%",
        f"{A}: goals for >= 5": "100%",
        "any: Title": "100%",
        "none: Relegation": "0%",
        "all: not place = 4": "0%",
        f"{A}: goals for >= 90": "<0.8%",
        f"{A}: goals for < 90": ">99.2%",
    }
    assert {text: figure_text(ask(forecast, text)) for text in shown} == shown
    assert figure_text(ask(forecast, f"{A}: Title", [f"{A}: Title"])) == "100%"
    assert figure_text(ask(forecast, f"{A}: not Title", [f"{A}: Title"])) == "0%"


@pytest.mark.parametrize("pin", [(0, 2), "away"])
def test_a_pinned_result_is_certain(pin):
    forecast = forecast_of(scenarios=(Scenario("Pin", (Edit(Fixture(B, A), pin),)),), active=0)
    assert figure_text(ask(forecast, f"{A}: beats {B}")) == "100%"
    assert figure_text(ask(forecast, f"{B}: draws with {A}")) == "0%"


def test_a_given_that_is_rare_or_impossible_is_answered_honestly():
    forecast = forecast_of()
    never, unseen, rare = (
        ask(forecast, f"{A}: Title", [given])
        for given in (f"{B}: unbeaten", f"{A}: gf >= 90", f"{A}: place >= 3")
    )
    assert (never.chance, never.standard_error, never.seasons) == (None, None, 0)
    assert "It cannot happen" in answer_sentence(never, forecast.setup)
    assert count_sentence(unseen, forecast.setup) == "That does not prove it impossible."
    assert 0 < rare.seasons < 30
    assert f"cannot be told from only {rare.seasons} " in answer_sentence(rare, forecast.setup)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("  ASH :Place≤2 ", "Ash: place <= 2"),
        ("ash: position < = 2nd", "Ash: place <= 2"),
        ("Ash： pts>9", "Ash: points >= 10"),
        ("Ash: Losses == 0", "Ash: unbeaten"),
        ("Ash: goal_difference ≥ −3", "Ash: gd at least -3"),
        ("Ash: wins != 3", "Ash: not wins = 3"),
        ("club: brill:top-2", "Club: Brill: Top 2"),
        ("Anyone: not relegated", "any: not Relegation"),
        ("Ash: wins the title", "Ash: Title"),
        ("Ash: finishes above not quite", "Ash: above Not Quite"),
    ],
)
def test_conditions_are_read_as_people_type_them(typed, clean):
    terms = QuestionTerms(forecast_of().setup)
    assert parse_condition(typed, terms) == parse_condition(clean, terms)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ash Title", 'a colon and a test, as in "Ash: Title"'),
        ("Asch: Title", "Nearest: Ash"),
        ("Ash: reaches Final", "Title, Top 2, Relegation, above TEAM"),
        ("Ash:", "There is no test"),
        ("Ash: points >= 8.5", "not a whole number"),
        ("Ash: place = 5", "no 5th place among 4"),
        ("Ash: above Ash", "above themselves"),
        ("any: wins next", "needs one team"),
        (f"Ash: beats {B} at home", "no listed match left against"),
        ("Ash: " + "not " * 2000 + "Title", "too long"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_condition(text, QuestionTerms(forecast_of().setup))


def test_the_answer_is_a_sentence():
    forecast = forecast_of()
    answer = ask(forecast, ["newcomers: not Title", "any: points >= 12"], [f"{A}: beats {B}"])
    assert answer_sentence(answer, forecast.setup) == (
        "Given that Ash beat Club: Brill away, the chance that Cole 04 and Not Quite each do not "
        "win the title and at least one team ends with at least 12 points is "
        f"{answer.hits / answer.seasons:.1%}."
    )
