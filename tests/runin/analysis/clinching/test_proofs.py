import random
from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from runin.analysis.clinching import points_caps
from runin.analysis.clinching.integer_programme import may_be_solvable
from runin.analysis.clinching.points_caps import PointsCaps
from runin.analysis.clinching.proofs import prove
from runin.analysis.zone_targets import reached
from runin.competition.cutoff import LATEST, Cutoff
from runin.competition.match import OUTCOMES, Fixture
from runin.competition.rules import Rules, Zone
from runin.competition.scenario import Edit, Scenario
from runin.competition.season import Deduction
from runin.competition.short_form import PlayOff, PlayOffTie, Split, SplitGroup
from runin.competition.slots import Allocated, Place, Seeded
from runin.competition.stages import Gap, Group, TableStage
from runin.competition.tiebreakers import HeadToHead
from runin.competition.zones import zones_for
from runin.presets.rulebook import find_rules, is_made_for
from runin.progress import Cancelled
from runin.project.from_sources import open_sources
from runin.simulation.run import simulate
from runin.simulation.setup import Setup
from runin.standings.season_at_cutoff import season_at
from tests.runin.analysis.leagues import invented, played_out, results, with_left
from tests.runin.simulation.tournaments import FORMATS, play_tournament, with_best_thirds
from tests.runin.standings.leagues import LEAGUE_PRESETS, league_rules

TITLE = Zone("Title", (1, 1))


def every_ending(season, rules, pins):
    """The reference: each team's final points and ranking figure, for all outcomes in turn."""
    gains = {
        "home": (rules.win, rules.loss),
        "draw": (rules.draw, rules.draw),
        "away": (rules.loss, rules.win),
    }
    games = Counter(team for match in season.matches for team in match.pair)
    choices = [
        [m.outcome] if m.played else [pins[m.fixture]] if m.fixture in pins else OUTCOMES
        for m in season.matches
    ]
    for outcomes in product(*choices):
        points = Counter({each.team: -each.points for each in season.deductions})
        for match, outcome in zip(season.matches, outcomes, strict=True):
            points[match.home] += gains[outcome][0]
            points[match.away] += gains[outcome][1]
        totals = [points[team] for team in season.teams]
        per_game = [Fraction(points[team], games[team]) for team in season.teams]
        yield totals, totals if rules.rank_by == "points" else per_game


def best_and_worst(keys, team):
    return 1 + sum(key > keys[team] for key in keys), sum(key >= keys[team] for key in keys)


def awkward_league(seed, values):
    rng = random.Random(seed)
    season = invented(rng.randint(4, 7), rng.randint(2, 6), seed, rng.choice([1, 2]))
    first, *others = season.matches
    per_game = seed % 4 == 0
    matches = (replace(first, winner="away", status="awarded"), *others[per_game:])
    if not first.played:
        matches = season.matches
    deduction = Deduction(rng.choice(season.teams), rng.randint(-2, 9))
    season = replace(season, matches=matches, deductions=(deduction,))
    pins = {m.fixture: rng.choice(OUTCOMES) for m in season.remaining if rng.random() < 0.2}
    rank_by = "points_per_game" if per_game else "points"
    return season, Rules("", "", *values, rank_by).with_table(tiebreakers=()), pins


@pytest.mark.parametrize(
    "values", [(3, 1, 0), (2, 1, 0), (3, 2, 1), (4, 1, 0), (5, 4, 0), (1, 0, 0)]
)
def test_bounds_and_guarantees_equal_brute_force(values):
    for seed in range(16):
        season, rules, pins = awkward_league(seed, values)
        endings = list(every_ending(season, rules, pins))
        proofs = prove(season, rules, pins)
        zone = Zone("Top", (1, 1 + seed % 3))
        for team in range(len(season.teams)):
            places = [(points[team], *best_and_worst(keys, team)) for points, keys in endings]
            assert proofs.best[team] == min(best for _, best, _ in places)
            assert proofs.worst[team] == max(worst for _, _, worst in places)
            totals = sorted({total for total, _, _ in places})
            failing = [total for total, _, worst in places if worst > zone.places[1]]
            enough = next((total for total in totals if total > max(failing, default=-99)), None)
            assert proofs.reach(team) == totals
            assert proofs.guarantee(team, zone) == enough
            assert (proofs.prospect(team, zone) in ("secured", "own_hands")) == (enough is not None)


@pytest.mark.parametrize("values", [(1, 3, 0), (0, 1, 3), (2, 0, 1), (0, 0, 0)])
def test_perverse_points_values_claim_no_more_than_is_true(values):
    for seed in range(10):
        season, rules, pins = awkward_league(seed, values)
        proofs = prove(season, rules, pins)
        for _, keys in every_ending(season, rules, pins):
            for team in range(len(keys)):
                best, worst = best_and_worst(keys, team)
                assert proofs.best[team] <= best
                assert worst <= proofs.worst[team]


@pytest.mark.parametrize("drawn", [1, 2])
def test_the_search_agrees_with_the_integer_programme(drawn):
    rng = np.random.default_rng(drawn)
    for _ in range(12):
        matches_left = np.triu(rng.integers(0, 3, (9, 9)), 1)
        matches_left += matches_left.T
        caps = rng.integers(0, 7 * drawn, 9)
        most = PointsCaps(matches_left, caps, 3, drawn).most_within_caps()
        assert may_be_solvable(matches_left, caps, 3, drawn, most, None)
        assert not may_be_solvable(matches_left, caps, 3, drawn, most + 1, None)


def test_reaching_every_limit_claims_less(monkeypatch):
    season = invented(12, 30, 3)
    exact = prove(season, Rules(), {})
    monkeypatch.setattr(points_caps, "_MOST_CELLS", 0)
    monkeypatch.setattr("runin.analysis.clinching.integer_programme._MOST_PAIRS", 0)
    loose = prove(season, Rules(), {})
    assert all(np.less_equal(loose.best, exact.best))
    assert all(np.greater_equal(loose.worst, exact.worst))
    assert (loose.best, loose.worst) != (exact.best, exact.worst)


def test_rivals_who_must_meet_cannot_both_catch_up():
    # B and C are two points behind A, who have finished; only one of them can win their match.
    season = results("A D 1-0", "B D 0-0", "C D 0-0", "B C")
    assert prove(season, Rules(), {}).worst[0] == 2


def test_lots_settle_nothing(cases):
    project = replace(open_sources([str(cases / "dead-heat.csv")]), cut=LATEST)
    proofs = prove(project.setup().season, project.rules, {})
    assert (proofs.best, proofs.worst) == ((1, 1), (2, 2))
    assert proofs.certain(0, TITLE) is None


def test_with_nothing_left_the_tie_breakers_decide():
    proofs = prove(results("A B 3-0", "B A 1-0"), Rules(), {})
    assert proofs.best == proofs.worst == (1, 2)
    assert (proofs.certain(0, TITLE), proofs.certain(1, TITLE)) == (True, False)


def test_a_head_to_head_already_won_clinches_but_a_goal_difference_does_not():
    season = results("A B 1-0", "A C 9-0", "B D 1-0", "A D", "B C")
    season = replace(season, deductions=(Deduction("C", 1), Deduction("D", 1)))
    spanish = league_rules(tiebreakers=(HeadToHead(("points",)), "goal_difference"))
    assert prove(season, spanish, {}).certain(0, TITLE) is True
    assert prove(season, Rules(), {}).certain(0, TITLE) is None
    assert prove(season, Rules(), {Fixture("A", "D"): "draw"}).certain(0, TITLE) is True


def test_a_decider_reopens_only_a_tie_on_points():
    decider = PlayOff(
        "Decider", (PlayOffTie("Final", (1, 2)),), gap=Gap((1, 2), 0), decides_places=True
    )
    rules = league_rules(play_offs=(decider,))
    assert prove(results("A B 3-0", "B A 1-0"), rules, {}).certain(0, TITLE) is None
    assert prove(results("A B 3-0", "B A 1-1"), rules, {}).certain(0, TITLE) is True


@pytest.mark.parametrize(
    ("gap", "expected"), [(3, [True, None, None, False]), (2, [True, True, False, False])]
)
def test_a_play_off_keeps_its_zone_open_unless_the_gap_cancels_it(gap, expected):
    season = results("A B 1-0", "A C 1-0", "A D 1-0", "B C 1-0", "B D 1-0", "C D 1-0")
    play_off = PlayOff("Play-off", (PlayOffTie("Final", (2, 3)),), "Up", gap=Gap((2, 3), gap))
    proofs = prove(season, league_rules(play_offs=(play_off,)), {})
    assert [proofs.certain(team, Zone("Up", (1, 1))) for team in range(4)] == expected


def test_a_reserve_team_passes_its_place_down():
    proofs = prove(results("A B 1-0", "A C 1-0", "B C 1-0"), Rules(ineligible=("A",)), {})
    promotion = Zone("Up", (1, 1), skips_ineligible=True)
    assert [proofs.certain(team, promotion) for team in range(3)] == [False, True, False]


def preset_leagues(name, year):
    for size in range(10, 37):
        season = replace(invented(size, 0, size, 1, shuffle=False), label=year)
        if is_made_for(name, season):
            rules = find_rules(name, season)
            return played_out(season, rules.with_table(matches_each=None), year), rules
    return None


def check_no_season_escapes(season, rules, seed):
    rng = random.Random(seed)
    edits = [Edit(m.fixture, rng.choice(OUTCOMES)) for m in season.remaining if rng.random() < 0.1]
    edits += [Edit(rng.choice(season.results).fixture, unplayed=True)] * (seed % 3 == 1)
    scenario = Scenario(edits=tuple(edits))
    forecast = simulate(Setup(season, rules=rules, runs=1500, scenario=scenario))
    proofs, batch = prove(forecast.season, rules, scenario.outcome_pins), forecast.sample
    assert (batch.places.min(axis=1) + 1 >= proofs.best).all()
    assert (batch.places.max(axis=1) + 1 <= proofs.worst).all()
    teams = range(len(season.teams))
    for zone in zones_for(rules, season):
        inside, good = batch.in_zone(zone), reached(batch, zone) == zone.wanted
        for team in teams:
            assert proofs.certain(team, zone) in (None, inside[team].mean())
            assert proofs.secured(team, zone) in (None, good[team].mean())
        team = rng.choice(teams)
        if (enough := proofs.guarantee(team, zone)) is not None:
            table = batch if proofs.bounds.final else batch.standings.first_phase
            assert good[team, table.points[team] >= enough].all()
    for team, rival in (rng.sample(teams, 2) for _ in range(20)):
        if proofs.surely_above(team, rival):
            assert (batch.places[team] < batch.places[rival]).all()
    return proofs


@pytest.mark.parametrize("name", LEAGUE_PRESETS)
def test_no_simulated_season_falls_outside_the_bounds(name):
    whole, rules = preset_leagues(name, "2024") or preset_leagues(name, "2025")
    size = len(whole.teams)
    whole = replace(whole, deductions=(Deduction(whole.teams[2], 3),))
    rules = replace(rules, ineligible=whole.teams[:3]).with_table(matches_each=None)
    second_phase = sum(match.after_split for match in whole.matches)
    for seed, left in enumerate([0, size, *([second_phase + size // 2] if rules.split else [])]):
        proofs = check_no_season_escapes(with_left(whole, rules, left), rules, seed + 2 * size)
        assert proofs.best != (1,) * size


def test_arsenal_could_win_the_2023_24_title_until_the_last_day(data):
    project = open_sources([str(data / "seasons/premier-league/2023-24.csv")])
    season = with_left(season_at(project.season, Rules()), Rules(), 10)
    proofs, index = prove(season, Rules(), {}), season.team_index
    assert [team for team in season.teams if proofs.best[index[team]] == 1] == [
        "Arsenal",
        "Man City",
    ]
    assert proofs.prospect(index["Man City"], TITLE) == "own_hands"
    assert proofs.prospect(index["Arsenal"], TITLE) == "open"
    assert proofs.guarantee(index["Man City"], TITLE) == 91
    assert proofs.best[index["Liverpool"]] == proofs.worst[index["Liverpool"]] == 3


def test_proving_can_be_cancelled():
    def progress(share):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        prove(invented(8, 12, 1), Rules(), {}, progress)


def test_the_integer_programme_can_be_cancelled():
    def progress(share):
        raise Cancelled

    everyone = 1 - np.eye(23, dtype=int)
    with pytest.raises(Cancelled):
        may_be_solvable(everyone, np.arange(23) + 18, 3, 2, 20, None, progress)


ODD_STEPS = [
    *("goal_difference", "wins", "away_wins", "opponents_points", "given_order", "half_point"),
    "position_before_split",
    HeadToHead(("points", "away_goals"), "after_block"),
    HeadToHead(("points",), needs_meetings=2),
    HeadToHead(("goal_difference",), only_two_teams=True),
]
ODD_ZONES = (
    TITLE,
    Zone("Up", (1, 2), skips_ineligible=True),
    Zone("Middle", (2, 3)),
    Zone("Danger", (-2, -2), wanted=False),
    Zone("Down", (-1, -1), wanted=False),
)


def odd_rules(rng, size):
    """Formats that no league has, but that the rules editor allows."""
    top, carries = rng.randint(2, size - 2), ["all", "half_up", "half_down"]
    groups = (
        SplitGroup(top, rng.randint(1, 2), rng.choice(carries)),
        SplitGroup(size - top, rng.randint(0, 2), rng.choice(carries)),
    )
    play_offs = []
    for number in range(rng.choice([0, 1, 2])):
        upper, middle, lower = sorted(rng.sample(range(1, size + 1), 3))
        two_rounds = (
            PlayOffTie("Semi-final", (middle, lower)),
            PlayOffTie("Final", (upper, "Semi-final")),
        )
        play_off = PlayOff(
            str(number),
            rng.choice([two_rounds, (PlayOffTie("Final", (upper, lower)),)]),
            rng.choice([None, "Up"]),
            rng.choice([None, "Down"]),
            rng.choice([None, Gap((upper, lower), 0), Gap((upper, lower), 2)]),
            decides_places=rng.random() < 0.5,
            skips_ineligible=rng.random() < 0.3,
        )
        play_offs.append(play_off)
    return league_rules(
        win=rng.choice([2, 3]),
        rank_by="points_per_game" if rng.random() < 0.2 else "points",
        tiebreakers=tuple(rng.sample(ODD_STEPS, rng.randint(0, 3))),
        meetings=rng.randint(1, 2),
        split=rng.choice([None, Split(groups, tuple(rng.sample(ODD_STEPS, 2)))]),
        zones=ODD_ZONES,
        play_offs=tuple(play_offs),
        given_order=("T02", "T00"),
        ineligible=("T01",) * rng.randint(0, 1),
    )


def check_an_odd_format(seed):
    rng = random.Random(seed)
    rules = odd_rules(rng, size := rng.randint(4, 7))
    whole = played_out(invented(size, 0, seed, rules.table.meetings, shuffle=False), rules, seed)
    whole = replace(whole, deductions=(Deduction("T00", rng.randint(0, 4)),))
    left = rng.randint(0, min(len(whole.matches) - 1, 14))
    check_no_season_escapes(with_left(whole, rules, left), rules, seed)


def test_no_simulated_season_escapes_under_odd_formats():
    for seed in range(40):
        check_an_odd_format(seed)


@pytest.mark.parametrize("name", ["two groups", "conferences"])
def test_places_in_groups_and_in_an_aggregate_equal_brute_force(name):
    shape = FORMATS[name]
    stages = (replace(s, tiebreakers=()) for s in shape.rules.stages if isinstance(s, TableStage))
    rules = replace(shape.rules, stages=tuple(stages))
    for seed in range(12):
        rng = random.Random(seed)
        table = [match for match in play_tournament(shape, rng).matches if not match.knockout]
        left = rng.sample(table, 6)
        season = season_at(
            shape.season(m.with_score(None) if m in left else m for m in table), rules
        )
        pins = {season.remaining[0].fixture: rng.choice(OUTCOMES)}
        endings = [totals for totals, _ in every_ending(season, rules, pins)]
        proofs = prove(season, rules, pins)
        tables = [(proofs, group) for group in shape.groups]
        for proved, teams in [*tables, *((own, shape.teams) for own in proofs.aggregates.values())]:
            members = [season.teams.index(team) for team in teams]
            for number, team in enumerate(members):
                places = [best_and_worst([each[m] for m in members], number) for each in endings]
                assert proved.best[team] == min(best for best, _ in places), seed
                assert proved.worst[team] == max(worst for _, worst in places), seed


@pytest.mark.parametrize("is_seeded", [False, True])
def test_no_simulated_season_contradicts_a_proof_about_the_best_thirds(is_seeded):
    shape, verdicts = with_best_thirds(6, 4), Counter()
    table, stage = shape.rules.stages
    if is_seeded:
        thirds = tuple(Place(3, group) for group in range(6))
        ties = (
            replace(tie, sides=(tie.sides[0], Seeded(thirds, tie.sides[1].column + 1)))
            if isinstance(tie.sides[1], Allocated)
            else tie
            for tie in stage.ties
        )
        stage = replace(stage, ties=tuple(ties), allocation=())
    rules = replace(shape.rules, stages=(table, stage))
    for seed in range(10):
        rng = random.Random(seed)
        matches = [match for match in play_tournament(shape, rng).matches if not match.knockout]
        left = rng.sample(matches, 1 + seed)
        season = shape.season(m.with_score(None) if m in left else m for m in matches)
        forecast = simulate(Setup(season_at(season, rules), rules=rules, runs=2_000))
        proofs = prove(forecast.season, rules, {})
        zone = next(zone for zone in forecast.zones if zone.round == 0)
        for team, is_through in enumerate(reached(forecast.sample, zone)):
            verdict = proofs.certain(team, zone)
            assert verdict is None or (is_through == verdict).all(), (seed, team)
            verdicts[verdict] += proofs.best[team] == proofs.worst[team] == 3
    assert min(verdicts[True], verdicts[False]) > 3


def test_four_points_were_enough_before_englands_last_match_at_euro_2024(data):
    project = open_sources([data / "competitions/euro/2024.json"])
    forecast = simulate(replace(project, cut=Cutoff(played=28), runs=100).setup())
    proofs = prove(forecast.season, project.rules, {})
    zone = next(zone for zone in forecast.zones if zone.round == 0)
    found = [proofs.certain(forecast.teams.index(team), zone) for team in ("England", "Hungary")]
    assert found == [True, None]


def test_a_reserve_team_passes_its_place_down_only_in_its_own_group():
    groups = Group("One", teams=("A", "B")), Group("Two", teams=("C", "D"))
    rules = Rules(stages=(TableStage(groups=groups, meetings=1),), ineligible=("A",))
    proofs = prove(season_at(results("A B 1-0", "C D 1-0"), rules), rules, {})
    promotion = Zone("Up", (1, 1), skips_ineligible=True)
    assert [proofs.certain(team, promotion) for team in range(4)] == [False, True, True, False]


def test_a_listed_decider_stays_open_whatever_the_gap():
    decider = PlayOff("Decider", (PlayOffTie("Final", (1, 2)),), None, None, Gap((1, 2), 0), True)
    rules = league_rules(meetings=2, play_offs=(decider,))
    season = season_at(results("A B 3-0", "B A 1-1", "A B"), rules)
    assert prove(season, rules, {}).certain(0, TITLE) is None
