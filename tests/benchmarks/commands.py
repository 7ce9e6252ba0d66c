"""Times whole commands: python -m tests.benchmarks.commands SEASON.csv"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import median_clock

# isort: split
from runin.project.storage.project_file import save_project
from tests.benchmarks.leagues import invented

RUNIN = "import sys; from runin_app.cli import main; sys.exit(main())"

QUESTIONS = {
    "table": ["table"],
    "forecast": ["forecast"],
    "match": ["match", "--home", "Team 01", "--away", "Team 02"],
    "team": ["team", "--team", "Team 01"],
    "a million runs": ["forecast", "--runs", "1000000"],
}


def process(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return lambda _: subprocess.run(command, capture_output=True, check=True)


def against_imports(season):
    ours, imports = median_clock(
        process(RUNIN, "forecast", season), process("import pandas, scipy.linalg")
    )
    print(f"forecast: {ours:.2f} s, {ours / imports:.2f}× importing pandas and scipy.linalg")


def by_league(folder):
    leagues = {
        "6 teams": invented(6),
        "20 teams, half-way": invented(20),
        "24 teams, no match played": invented(24, share_played=0),
        "Scotland, before its split": invented(12, "scottish-premiership"),
        "20 earlier seasons": invented(20, earlier_seasons=20),
        "200 earlier seasons": invented(20, earlier_seasons=200),
    }
    for name, project in leagues.items():
        save_project(project, path := Path(folder) / "league.runin")
        timings = median_clock(
            *(process(RUNIN, *each, path) for each in QUESTIONS.values()), repeats=3
        )
        figures = (f"{what} {time:.2f} s" for what, time in zip(QUESTIONS, timings, strict=True))
        print(f"{name}: {', '.join(figures)}")


if __name__ == "__main__":
    against_imports(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        by_league(scratch)
