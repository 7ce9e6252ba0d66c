"""Times tournaments from their start: python -m tests.benchmarks.tournaments BASELINE.py

BASELINE.py is a plain numpy simulator of a 48-team tournament, with `simulate(rng)` and `RUNS`.
"""

import datetime as dt
import math
import runpy
import sys
from itertools import combinations, count

from tests.benchmarks.timing import median_cpu

# isort: split
import numpy as np
from msgspec.structs import replace

from runin.competition.brackets import drawn_cup, with_byes
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.scenario import Advance, Edit, Scenario
from runin.competition.schedule import round_robin
from runin.competition.season import season_of
from runin.competition.stages import group_letter
from runin.presets.rulebook import find_rules
from runin.project.project import Project
from runin.simulation.run import simulate
from tests.runin.standings.leagues import names

SEEDS = count(2)
START = dt.date(2026, 6, 11)


def setup_of(teams, fixtures, rules):
    """No match is played yet. Last year's friendlies give the teams unequal, uncertain ratings."""
    rng = np.random.default_rng(len(teams))
    strength = dict(zip(teams, rng.normal(0, 0.35, len(teams)), strict=True))
    friendlies = []
    for match in round_robin(teams, 1):
        if match.round <= 10:
            lead = strength[match.home] - strength[match.away]
            score = tuple(rng.poisson([math.exp(0.3 + lead), math.exp(0.1 - lead)]).tolist())
            date = START - dt.timedelta(weeks=40 - match.round)
            friendlies.append(replace(match, score=score, date=date))
    season = season_of("2026", [replace(match, date=START) for match in fixtures], teams=teams)
    rules = find_rules(rules, season) if isinstance(rules, str) else rules
    return Project("Invented", season, (season_of("2025", friendlies),), rules).setup()


def world_cup():
    teams = ("USA", "Mexico", "Canada", *names(45))
    fixtures = [
        Match(*pair, group=f"Group {group_letter(group)}")
        for group in range(12)
        for pair in combinations(teams[group::12], 2)
    ]
    return setup_of(teams, fixtures, "world-cup")


def cup():
    teams = names(124)
    return setup_of(teams, [], Rules(stages=(drawn_cup("Cup", with_byes(teams)),)))


def conferences():
    teams = names(30)
    east, west = teams[:15], teams[15:]
    fixtures = [
        replace(match, group=name)
        for name, own in (("Eastern Conference", east), ("Western Conference", west))
        for match in round_robin(own, 2)
    ]
    for step in range(6):
        pairs = zip(east, west[step:] + west[:step], strict=True)
        fixtures += [Match(*pair[:: (-1) ** step]) for pair in pairs]
    return setup_of(teams, fixtures, "mls")


def league_phase():
    teams = names(36)
    return setup_of(teams, [m for m in round_robin(teams, 1) if m.round <= 8], "champions-league")


def works_on(setup):
    """A whole forecast, and each kind of pin after it. None repeats, so none is remembered."""
    forecast, matches = simulate(setup), setup.season.remaining
    second_round = setup.rules.main_knockout.rounds[1]

    def pinned(**pins):
        return simulate(replace(setup, scenario=Scenario(**pins)), reuse=forecast)

    works = {"whole": lambda _: simulate(replace(setup, seed=next(SEEDS)))}
    if matches:
        works["a pinned score"] = lambda n: pinned(edits=(Edit(matches[n].fixture, (2, 0)),))
        works["a pinned outcome"] = lambda n: pinned(edits=(Edit(matches[n].fixture, "away"),))
    works["a pinned winner"] = lambda n: pinned(
        advances=(Advance(forecast.teams[n], second_round),)
    )
    return works


def report(title, works):
    seconds = dict(zip(works, median_cpu(*works.values()), strict=True))
    print(f"{title}: " + "; ".join(f"{name} {1000 * own:.0f} ms" for name, own in seconds.items()))
    return seconds


if __name__ == "__main__":
    baseline, setup = runpy.run_path(sys.argv[1]), world_cup()
    plain = {"the baseline": lambda n: baseline["simulate"](np.random.default_rng(n))}
    seconds = report("World Cup, 48 teams", plain | works_on(setup))
    ratio = seconds["the baseline"] / baseline["RUNS"] * setup.runs / seconds["whole"]
    print(f"That is {ratio:.1f}× the baseline.")
    report("A drawn cup, 124 teams", works_on(cup()))
    report("Conferences and best-of-three, 30 teams", works_on(conferences()))
    report("A league phase and drawn two-legged rounds, 36 teams", works_on(league_phase()))
