"""Times each answer through the Python API, on real competitions and on outsized ones.

python -m tests.benchmarks.features DATA [COMPETITION...]. Each figure is a median of three, in
milliseconds, with the features taking turns on a new forecast, so that no answer is remembered.
A feature that takes over two seconds is timed once.
"""

import datetime as dt
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median

from tests.benchmarks.timing import median_clock

# isort: split
from msgspec.structs import replace

import runin
from runin.progress import no_progress
from tests.benchmarks.leagues import invented

REPEATS, LONG = 3, 2


def competitions(data):
    def league(name, years=3, **options):
        files = sorted((data / "seasons" / name).glob("*.csv"))
        files = [file for file in files if file.stem <= "2023-24"][-years:]
        return lambda: runin.read(files, **{"as_of": "2024-02-20", **options})

    def tournament(name, **options):
        return lambda: runin.read(data / "competitions" / name, **options)

    others = sorted(data.glob("pyramid/eng.*/*.csv"))
    nations = data / "internationals/results.csv"
    return {
        "premier-league": league("premier-league"),
        "league-one": league("league-one"),
        "scotland": lambda: runin.read(data / "pyramid/sco.1/2023-24.csv", as_of="2024-02-20"),
        "6-teams": lambda: invented(6),
        "world-cup": tournament("worldcup/2026-during.json", evidence=nations),
        "mls": tournament("mls/2024.txt", as_of="2024-08-01"),
        "champions-league": tournament("uefa/cl-2024-25.txt", as_of="2024-12-01"),
        "cup": tournament("england/facup-2023-24.txt", as_of="2024-01-01"),
        "runs": league("premier-league", runs=1_000_000),
        "history": league("premier-league", years=19),
        "evidence": league("league-one", years=13, evidence=others),
    }


def features(folder):
    def live(result):
        fixture = result.simulation.season.remaining[0].fixture
        return runin.forecast(result.project, pins={fixture[:2]: "1-0@60"}, reuse=result)

    def question(result):
        first, second = (result.simulation.teams[n] for n in result.simulation.order[:2])
        return result.chance(f"{first}: above {second}").chance

    def half_a_year(result):
        day = (result.simulation.setup.as_of or dt.date.today()) - dt.timedelta(days=182)
        return result.context().changes(no_progress, day)

    def save_and_load(result):
        runin.save_project(result.project, path := folder / "league.runin")
        runin.load_project(path)
        path.unlink()

    return {
        "table": lambda result: result.table,
        "live score": live,
        "next round": lambda result: repr(result.next_round()),
        "a team": lambda result: result.context().outlook(no_progress),
        "a question": question,
        "changes": lambda result: result.changes,
        "six months' changes": half_a_year,
        "timeline": lambda result: result.context().timeline(no_progress),
        "card": lambda result: result.card("race").export(folder / "card.png"),
        "page": lambda result: result.export(folder / "page.html"),
        "PDF": lambda result: result.export(folder / "report.pdf"),
        "save and load": save_and_load,
        "next season": lambda result: runin.next_season(replace(result.project, cut=None)),
    }


def time_features(read, works, repeats=REPEATS, clock=time.perf_counter):
    """A feature that the competition refuses is left out."""
    timings = defaultdict(list)

    def timed(name, work, *arguments):
        with suppress(runin.InputError):
            start, answer = clock(), work(*arguments)
            timings[name].append(clock() - start)
            return answer

    project = timed("read", read)
    for seed in range(repeats):
        result = timed("forecast", runin.forecast, replace(project, seed=seed))
        for name, work in works.items():
            if max(timings.get(name, [0])) < LONG:
                timed(name, work, result)
    return ", ".join(f"{name} {1000 * median(own):.0f}" for name, own in timings.items())


def time_data_frame(data):
    """Each repeat has other results, so that both sides fit, simulate and prove afresh."""
    import pandas as pd

    from runin.analysis.clinching.proofs import proofs_of
    from runin.simulation.run import simulate

    frame = pd.read_csv(data / "seasons/premier-league/2022-23.csv")
    setups = [runin.read(frame[: 181 + 2 * n]).setup() for n in range(9)]
    whole, engine = median_clock(
        lambda n: runin.forecast(frame[: 180 + 2 * n]).table,
        lambda n: proofs_of(simulate(setups[n])),
        repeats=9,
    )
    print(f"A DataFrame to .table: {1000 * whole:.0f} ms, {whole / engine:.2f}× the engine's time")


if __name__ == "__main__":
    known = competitions(Path(sys.argv[1]))
    time_data_frame(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as scratch:
        for each in sys.argv[2:] or known:
            print(f"{each}: {time_features(known[each], features(Path(scratch)))}", flush=True)
