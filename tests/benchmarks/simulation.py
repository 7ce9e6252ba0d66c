"""Times the simulation on one core: python -m tests.benchmarks.simulation BASELINE.py

BASELINE.py is a plain numpy simulator with `position_counts(runs)`. pl-winner's simulator is timed
too when the `benchmark` dependency group is installed.
"""

import os
import runpy
import subprocess
import sys
from importlib.util import find_spec
from itertools import count
from types import SimpleNamespace

from tests.benchmarks.timing import median_cpu

# isort: split
import numpy as np
from msgspec.structs import replace

from runin.progress import CORES_VARIABLE
from runin.project.from_sources import open_sources
from runin.simulation.run import simulate
from tests.benchmarks.leagues import invented

RUNS = 100_000
SEEDS = count()
PEAK_MEMORY = """
import resource, sys
from runin_app.cli import main
main(["forecast", "demo", "--json", "--runs", sys.argv[1]])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


def fresh(setup):
    """A new seed each time, so that no random numbers are remembered."""
    return lambda _: simulate(replace(setup, seed=next(SEEDS)))


def against_others(baseline):
    setup = open_sources(["demo"]).setup()
    sources = [np.random.SFC64(number) for number in range(190)]
    works = {
        "The baseline": (lambda _: baseline["position_counts"](RUNS), RUNS),
        "Run-In": (fresh(setup), RUNS),
        "Run-In, a million seasons": (fresh(replace(setup, runs=10 * RUNS)), 10 * RUNS),
        "A random byte for each side of each match, and nothing else": (
            lambda _: [source.random_raw(RUNS // 4).size for source in sources],
            RUNS,
        ),
    }
    if find_spec("pl_winner"):
        works["pl-winner"] = pl_winner(simulate(setup), 2000), 2000
    timings = median_cpu(*(work for work, _ in works.values()))
    speeds = [runs / seconds for (_, runs), seconds in zip(works.values(), timings, strict=True)]
    for name, speed in zip(works, speeds, strict=True):
        print(f"{name}: {speed:,.0f} seasons a second, {speed / speeds[0]:.2f}× the baseline")


def pl_winner(forecast, runs):
    import pandas as pd
    from pl_winner.simulate import simulate_season

    table = [(row.team, row.points, row.goal_difference, row.goals_for) for row in forecast.table]
    fixtures = [(match.home, match.away) for match in forecast.season.remaining]
    state = SimpleNamespace(
        teams=forecast.teams,
        standings=pd.DataFrame(table, columns=["Team", "Pts", "GD", "GF"]),
        remaining=pd.DataFrame(fixtures, columns=["HomeTeam", "AwayTeam"]),
    )
    return lambda _: simulate_season(state, forecast.fit, runs, show_progress=False)


def by_league():
    leagues = {
        "20 teams, half-way": invented(20),
        "La Liga": invented(20, "la-liga"),
        "Serie A": invented(20, "serie-a"),
        "Scotland, before its split": invented(12, "scottish-premiership"),
        "Championship, with play-offs": invented(24, "championship"),
        "6 teams": invented(6),
        "24 teams, no match played": invented(24, share_played=0),
        "20 earlier seasons": invented(20, earlier_seasons=20),
        "200 earlier seasons": invented(20, earlier_seasons=200),
    }
    generic = leagues["20 teams, half-way"].setup()
    for name, project in leagues.items():
        setup = project.setup()
        forecast = simulate(setup)
        plain, whole = median_cpu(fresh(generic), fresh(setup))
        (tenfold,) = median_cpu(fresh(replace(setup, runs=10 * RUNS)), repeats=3)
        pace = len(forecast.sample.scorelines(0)) / whole * plain / len(generic.season.remaining)
        print(
            f"{name}: {1000 * whole:.0f} ms, {pace:.0%} of generic per match; "
            f"ten times the runs {tenfold / whole:.1f}× as long"
        )


def memory():
    for runs in (RUNS, 100 * RUNS):
        done = subprocess.run([sys.executable, "-c", PEAK_MEMORY, str(runs)], capture_output=True)
        print(f"{runs:,} seasons: {int(done.stdout.splitlines()[-1])} MB at the peak")


def spread_across_seeds(seeds=40):
    forecasts = map(fresh(open_sources(["demo"]).setup()), range(seeds))
    chances = [np.hstack([each.position_chances, each.zone_chances]) for each in forecasts]
    spread = 100 * np.std(chances, axis=0, ddof=1).max()
    print(f"Largest standard deviation of a chance over {seeds} seeds: {spread:.2f} points")


if __name__ == "__main__":
    os.environ[CORES_VARIABLE] = "1"
    memory()  # First: a child process starts with its parent's peak.
    against_others(runpy.run_path(sys.argv[1]))
    by_league()
    spread_across_seeds()
