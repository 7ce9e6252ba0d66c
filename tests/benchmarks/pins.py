"""Times each kind of pin in every preset: python -m tests.benchmarks.pins [PRESET...]

Each is timed before the first match and half-way, at 100,000 runs. "cup" is a drawn cup of 124.
"""

import sys

from tests.benchmarks.timing import median_cpu

# isort: split
from msgspec.structs import replace

from runin.competition.match import InPlay
from runin.competition.scenario import Advance, Edit, Scenario
from runin.presets.rulebook import preset_names
from runin.simulation.run import simulate
from tests.benchmarks.leagues import cup, invented_preset

PINS = {"score": (2, 0), "outcome": "away", "live": InPlay((1, 0), 60)}


def works_on(setup):
    """A whole forecast, and each kind of pin after it. None repeats, so none is remembered."""
    forecast, matches = simulate(setup), setup.season.remaining

    def pinned(**pins):
        return simulate(replace(setup, scenario=Scenario(**pins)), reuse=forecast)

    works = {"whole": lambda n: simulate(replace(setup, seed=n + 2))}
    for name, pin in PINS.items() if matches else ():
        works[name] = lambda n, pin=pin: pinned(edits=(Edit(matches[n].fixture, pin),))
    if stage := setup.rules.main_knockout:
        teams = [forecast.teams[team] for team in forecast.order]
        works["winner"] = lambda n: pinned(advances=(Advance(teams[n], stage.rounds[:2][-1]),))
    return works


if __name__ == "__main__":
    for name in sys.argv[1:] or [*preset_names(), "cup"]:
        for share in (0,) if name == "cup" else (0, 0.5):
            setup = (cup() if name == "cup" else invented_preset(name, share)).setup()
            works = works_on(setup)
            timings = zip(works, median_cpu(*works.values(), repeats=5), strict=True)
            figures = ", ".join(f"{what} {1000 * seconds:.0f}" for what, seconds in timings)
            print(f"{name}, {len(setup.season.teams)} teams, {share:.0%} played: {figures} ms")
