"""Time the reader on invented files: python -m tests.benchmarks.reading"""

import datetime as dt
import tempfile
from contextlib import suppress
from pathlib import Path

from runin.errors import InputError
from runin.readers.read import read_sources
from runin.readers.read_options import ReadOptions
from tests.benchmarks.timing import median_clock
from tests.runin.readers.leagues import invented, lines

HEAD = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HS,AS,HST,AST,AvgH,AvgD,AvgA\n"
FORM = ",{d:%d/%m/%Y},{h},{a},{x},{y},12,9,5,3,2.1,3.3,3.6"


def table(seasons, divisions):
    return HEAD + "".join(
        lines(
            invented(dt.date(year, 8, 9), [f"Club {d}-{n}" for n in range(20)]), f"D{d}{FORM}", ""
        )
        for year in range(2026 - seasons, 2026)
        for d in range(divisions)
    )


def main():
    large = table(44, 30)
    cases = {
        "one season, with first-use imports": table(1, 1),
        "one season": table(1, 1),
        "20 seasons": table(20, 1),
        "44 seasons of 30 divisions": large,
        "past the limit (refused)": large * 2,
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results.csv"

        def read(_):
            with suppress(InputError):
                read_sources([path], ReadOptions())

        for name, text in cases.items():
            path.write_text(text, encoding="utf-8")
            repeats = 1 if "first-use" in name or len(text) >= len(large) else 5
            (seconds,) = median_clock(read, repeats=repeats)
            print(f"{name:36}{text.count(chr(10)) - 1:>10,} rows{seconds:8.3f} s")


if __name__ == "__main__":
    main()
