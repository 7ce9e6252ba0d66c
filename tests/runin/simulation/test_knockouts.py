"""Small knockouts against exact enumeration, and large ones against the plain reference."""

import random
from functools import cache
from itertools import chain

import numpy as np
import pytest
from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.scenario import Advance, Edit, Nudge, Scenario
from runin.competition.schedule import round_robin
from runin.competition.season import season_of
from runin.competition.slots import Drawn, Entrant, Place
from runin.competition.stages import KnockoutStage, Pot, TableStage
from runin.model.model_settings import ModelSettings
from runin.simulation.run import simulate
from runin.simulation.setup import Setup
from runin.standings.season_at_cutoff import season_at
from tests.runin.simulation.exact_knockout import (
    NO_TABLE,
    exact_counts,
    team_in,
    tie_chance,
)
from tests.runin.simulation.tournaments import (
    FORMATS,
    Format,
    cup,
    entry_of,
    goals_by,
    in_groups,
    play_tournament,
    ranked,
    round_of,
    to_the_final,
)
from tests.runin.standings.leagues import START, names, played

RUNS = 40_000
TOLERANCE = 4.5 * 0.5 / RUNS**0.5  # Four and a half standard errors.
EXTRA_TIME = "extra_time", "penalties"


@cache
def history(teams):
    """Last season, with a strong home advantage so that a mix-up of venues shows."""
    rng = random.Random(0)
    fixtures = [match for match in round_robin(teams, 8) if match.round <= 12]
    matches = played(fixtures, rng, START.replace(year=2025), (0, 0, 1, 1, 2))
    return (season_of("2025", [replace(m, score=(m.score[0] + 1, m.score[1])) for m in matches]),)


def setup_of(shape, matches=(), runs=RUNS, **scenario):
    rng = random.Random(1)
    nudges = tuple(Nudge(team, rng.uniform(-30, 30), rng.uniform(-30, 30)) for team in shape.teams)
    return Setup(
        season_at(shape.season(matches), shape.rules),
        history(shape.teams),
        shape.rules,
        model=ModelSettings("classic"),
        runs=runs,
        scenario=Scenario(nudges=nudges, **scenario),
    )


def check_exactly(forecast, entry, **keys):
    rules = forecast.setup.rules
    [stage] = rules.knockouts
    assert forecast.fit.home_advantage > 0.2
    exact = exact_counts(stage, entry, forecast.fit, rules.hosts, **keys)
    found = forecast.tie_counts[stage.name] / RUNS
    assert found[:, 2] == pytest.approx(exact[:, 2], abs=TOLERANCE)
    assert found[:, :2].sum(axis=1) == pytest.approx(exact[:, :2].sum(axis=1), abs=TOLERANCE)


def entrants(teams):
    return [Entrant(team) for team in teams]


def four_team_cup(hosts=(), **keys):
    """The semi-finals are on the fixture list, and the final is not: each is played its own way."""
    one, two, three, four = entrants(teams := names(4))
    ties = to_the_final(round_of("Semi-final", [(one, two), (three, four)], **keys), True, **keys)
    return Format(Rules(stages=(KnockoutStage("Cup", ties),), hosts=hosts), teams)


@pytest.mark.parametrize("if_level", [(), EXTRA_TIME, ("away_goals", "extra_time", "away_goals")])
@pytest.mark.parametrize("series", ["single", "two_legs", "best_of_three", "replay"])
@pytest.mark.parametrize(
    ("venue", "hosts"),
    [("first_named", ()), ("neutral", ()), ("neutral", ("Team 01", "Team 02"))],
    ids=["home", "neutral", "hosts"],
)
def test_each_series_settler_and_ground(series, if_level, venue, hosts):
    shape = four_team_cup(hosts, series=series, if_level=if_level, venue=venue)
    check_exactly(simulate(setup_of(shape)), NO_TABLE)


def test_a_tie_may_have_its_own_hosts():
    shape = four_team_cup(("Team 00",), venue="neutral")
    [stage] = shape.rules.knockouts
    stage = replace(stage, ties=(*stage.ties[:-1], replace(stage.final, hosts=("Team 03",))))
    shape = shape._replace(rules=replace(shape.rules, stages=(stage,)))
    check_exactly(simulate(setup_of(shape)), NO_TABLE)


@pytest.mark.parametrize("is_pinned", [False, True])
@pytest.mark.parametrize(
    ("series", "scores"),
    [
        ("single", [(1, 1)]),
        ("two_legs", [(0, 1)]),
        ("two_legs", [(2, 1)]),
        ("two_legs", [(1, 1), (1, 1)]),
        ("two_legs", [(2, 1), (0, 1)]),
        ("best_of_three", [(0, 2)]),
        ("best_of_three", [(1, 1)]),
        ("best_of_three", [(0, 2), (1, 0)]),
        ("best_of_three", [(1, 1), (1, 0)]),
        ("replay", [(0, 0)]),
        ("replay", [(0, 0), (2, 2)]),
    ],
)
def test_the_scores_so_far_count(series, scores, is_pinned):
    """Scores have the goals of the side with home advantage first."""
    shape = four_team_cup(series=series, if_level=("away_goals", *EXTRA_TIME), venue="first_named")
    team, rival = shape.teams[:2]
    legs = [Match(team, rival, score=score) for score in scores]
    legs = [m.reversed() if (n + (series == "two_legs")) % 2 else m for n, m in enumerate(legs)]
    edits = tuple(Edit(match.fixture, match.score) for match in legs)
    forecast = simulate(setup_of(shape, edits=edits) if is_pinned else setup_of(shape, legs))
    tie = shape.rules.knockouts[0].ties[0]
    exact = tie_chance(forecast.fit, tie, team, rival, played=tuple(scores))
    assert forecast.tie_counts["Cup"][0, 2, 0] / RUNS == pytest.approx(exact, abs=TOLERANCE)


def test_a_pinned_draw_brings_a_replay():
    shape = four_team_cup(series="replay", venue="first_named")
    first = setup_of(shape).season.matches[0]
    forecast = simulate(setup_of(shape, edits=(Edit(first.fixture, "draw"),)))
    assert forecast.season.ties[0].fixtures == (first.fixture, first.reversed().fixture)
    exact = tie_chance(
        forecast.fit, shape.rules.knockouts[0].ties[0], *first.pair, played=((0, 0),)
    )
    assert forecast.tie_counts["Cup"][0, 2, 0] / RUNS == pytest.approx(exact, abs=TOLERANCE)


def test_a_team_pinned_to_win_a_later_round_must_still_get_there():
    shape = four_team_cup(venue="first_named")
    plain = simulate(setup_of(shape)).tie_counts["Cup"]
    pinned = simulate(setup_of(shape, advances=(Advance("Team 01", "Final"),))).tie_counts["Cup"]
    assert np.array_equal(pinned[:-1], plain[:-1])
    assert pinned[-1, 2, 1] == plain[0, 2, 1] > plain[-1, 2, 1]


def finished_table(shape):
    """Return the table's results and how it ended, in a season that needs no lots."""
    for seed in range(100):
        whole = play_tournament(shape, random.Random(seed))
        if len({record[:-1] for record in whole.entry.records.values()}) == len(shape.teams):
            return [match for match in whole.matches if not match.knockout], whole.entry
    raise AssertionError("Every season needed lots.")


@pytest.mark.parametrize("name", ["two groups", "best thirds", "conferences", "reseeded"])
def test_byes_losers_ties_reseeding_and_allocation(name):
    results, entry = finished_table(FORMATS[name])
    check_exactly(simulate(setup_of(FORMATS[name], results)), entry)


def test_an_open_draw_with_late_entrants():
    check_exactly(simulate(setup_of(cup(4, 2, replays=1))), NO_TABLE)


def test_the_rest_of_a_draw_is_random_when_part_of_it_is_listed():
    shape = cup(6, 1)
    listed = shape.teams[4], shape.teams[1]
    forecast = simulate(setup_of(shape, [Match(*listed)]))
    check_exactly(
        forecast, NO_TABLE, allows=lambda ties, pairs: len(ties) < 3 or pairs[0] == listed
    )


@pytest.mark.parametrize("kept_apart", [("group",), ("country",), ("group", "country")])
def test_a_draw_keeps_teams_apart(kept_apart):
    teams = tuple(f"{team} ({'ABCDAFBGHEDJ'[n] * 3})" for n, team in enumerate(names(12)))
    table, fixtures = in_groups(teams, 3, "goal_difference", "goals_for", meetings=2)
    pots = tuple(Pot(str(p), tuple(Place(p, g) for g in range(4)), kept_apart) for p in (1, 2))
    ties = to_the_final(round_of("Last 8", [(Drawn("1"), Drawn("2"))] * 4))
    shape = Format(Rules(stages=(table, KnockoutStage("Cup", ties, pots))), teams, fixtures)
    # Each group ends in alphabetical order, and no two teams have the same record.
    margins = [1 + teams.index(match.home) // 3 for match in fixtures]
    results = [
        replace(match, score=(margin, 0) if match.home < match.away else (0, margin))
        for match, margin in zip(fixtures, margins, strict=True)
    ]
    forecast = simulate(setup_of(shape, results))
    check_exactly(forecast, entry_of(shape, results, dict.fromkeys(shape.teams, 0)))


@pytest.mark.parametrize("name", ["world cup", "conferences", "league phase", "reseeded"])
def test_each_simulated_season_follows_from_its_own_scores(name):
    shape = FORMATS[name]
    order = random.Random(0).sample(shape.teams, len(shape.teams))
    stages = [
        replace(s, tiebreakers=(*s.tiebreakers, "given_order")) if isinstance(s, TableStage) else s
        for s in shape.rules.stages
    ]
    rules = replace(shape.rules, stages=tuple(stages), given_order=tuple(order))
    setup = setup_of(shape._replace(rules=rules), shape.fixtures, runs=3000)
    sample = simulate(replace(setup, model=ModelSettings())).sample
    lots, teams = {team: -place for place, team in enumerate(order)}, shape.teams
    [stage], checked = rules.knockouts, 0
    for number in range(0, 3000, 75):
        results = sample.scorelines(number)
        entry = entry_of(shape, results, lots)
        assert [row.team for row in sample.table(number)] == list(chain(*entry.groups))
        for table in shape.rules.aggregates:
            expected = ranked(teams, [*shape.earlier, *results], table.tiebreakers, rules, lots)
            places = sample.standings.aggregates[table.name].places[:, number]
            assert [teams[team] for team in places.argsort()] == expected
        thirds = [entry.records[group[2]][:-1] for group in entry.groups]
        if stage.allocation and sorted(thirds)[3] == sorted(thirds)[4]:
            continue  # Lots chose the last of the thirds.
        knockout, checked = sample.knockouts[stage.name], checked + 1
        outcomes = {n: [teams[t] for t in p.outcome[:, number]] for n, p in knockout.ties.items()}
        legs = list(knockout.legs(np.array([number])))
        for tie in stage.ties:
            sides = [teams[team] for team in knockout.ties[tie.name].sides[:, number]]
            for team, slot in zip(sides, tie.sides, strict=True):
                slots = stage.pot(slot.pot).slots if isinstance(slot, Drawn) else [slot]
                assert team in [team_in(each, stage, entry, outcomes) for each in slots]
            own = [leg for leg in legs if leg.tie == tie and len(leg.seasons)]
            check_scores(tie, own, teams.index(outcomes[tie.name][0]))
    assert checked > 25


def check_scores(tie, legs, winner):
    signs = [1 if leg.teams[0, 0] == winner else -1 for leg in legs]
    leads = [s * int(leg.goals[0, 0] - leg.goals[1, 0]) for s, leg in zip(signs, legs, strict=True)]
    kicks = [s * int(leg.shoot_out[0]) for s, leg in zip(signs, legs, strict=True)]
    if tie.series == "best_of_three":
        assert sum((lead or kick) > 0 for lead, kick in zip(leads, kicks, strict=True)) == 2
    else:
        assert len(legs) == 1 + (tie.series == "two_legs")
        assert (sum(leads) or kicks[-1] or "higher_seed" in tie.if_level) > 0


@pytest.mark.parametrize(
    "name", ["world cup", "conferences", "league phase", "large cup", "drawn after groups"]
)
def test_the_number_of_ties_that_each_team_wins_agrees_with_the_reference(name):
    shape, trials = FORMATS[name], 300
    forecast = simulate(setup_of(shape, shape.fixtures, runs=10_000))
    [stage], rng = shape.rules.knockouts, random.Random(0)
    score_of, won = goals_by(forecast.fit, rng), np.zeros((trials, len(shape.teams)))
    for row in won:
        for _, winner in play_tournament(shape, rng, score_of).ties[stage.name].values():
            row[shape.teams.index(winner)] += 1
    ties = forecast.sample.knockouts[stage.name].ties.values()
    teams = np.arange(len(shape.teams))[:, None]
    simulated = sum((tie.outcome[0] == teams).astype(int) for tie in ties)
    errors = (won.mean(axis=0) - simulated.mean(axis=1)) / (simulated.std(axis=1) + 0.03)
    assert np.abs(errors).max() * trials**0.5 < 4.5
    assert (errors**2).mean() * trials < 2


@pytest.mark.parametrize("name", ["world cup", "league phase", "small cup"])
def test_threads_change_nothing(name, monkeypatch):
    setup = replace(setup_of(FORMATS[name], FORMATS[name].fixtures), model=ModelSettings())
    several = simulate(setup)
    monkeypatch.setenv("RUNIN_CORES", "1")
    one = simulate(setup)
    assert np.array_equal(one.position_counts, several.position_counts)
    assert np.array_equal([*one.tie_counts.values()], [*several.tie_counts.values()])
