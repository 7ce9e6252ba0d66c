"""Times long runs on each number of cores: python -m tests.benchmarks.cores BASELINE.py CUP.py

BASELINE.py is a plain numpy league with `position_counts(runs)`, and CUP.py a plain 48-team
tournament with `simulate(rng)` and `RUNS`. Run-In is timed through `runin forecast`, less the same
command with one run. Each figure is the median of several turns, by the clock.
"""

import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import median_clock

# isort: split
import numpy as np

from runin.progress import CORES_VARIABLE, allowed_cores
from runin.project.storage.project_file import save_project
from tests.benchmarks.leagues import invented_preset

RUNIN = "import sys; from runin_app.cli import main; sys.exit(main())"
CORES = sorted({min(2**power, allowed_cores()) for power in range(8)})


def forecast(source, runs, cores):
    command = [sys.executable, "-c", RUNIN, "forecast", source, "--runs", str(runs)]
    variables = os.environ | {CORES_VARIABLE: str(cores)}
    return lambda _: subprocess.run(command, env=variables, capture_output=True, check=True)


def compare(title, source, baseline, baseline_runs, lengths):
    cases = [(runs, cores) for runs in lengths for cores in CORES]
    works = [forecast(source, *case) for case in cases]
    plain, start_up, *timings = median_clock(baseline, forecast(source, 1, 1), *works, repeats=3)
    print(f"{title}. Baseline: {baseline_runs / plain:,.0f} a second. Start-up: {start_up:.2f} s.")
    for (runs, cores), seconds in zip(cases, timings, strict=True):
        ratio = runs / (seconds - start_up) * plain / baseline_runs
        print(f"  {runs:,} runs on {cores} of the cores: {seconds - start_up:.2f} s, {ratio:.1f}×")


if __name__ == "__main__":
    league, cup = map(runpy.run_path, sys.argv[1:])
    compare("The demo", "demo", lambda _: league["position_counts"](100_000), 100_000, [8_000_000])
    with tempfile.TemporaryDirectory() as scratch:
        save_project(invented_preset("world-cup"), path := Path(scratch) / "cup.runin")
        compare(
            "The World Cup",
            path,
            lambda repeat: cup["simulate"](np.random.default_rng(repeat)),
            cup["RUNS"],
            [100_000, 4_000_000],
        )
