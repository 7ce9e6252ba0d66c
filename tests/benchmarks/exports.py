"""Time every kind of export of the demo: python -m tests.benchmarks.exports"""

import tempfile
import time
from pathlib import Path

from tests.benchmarks.timing import median_clock

# isort: split
from runin.analysis.clinching.proofs import prove
from runin.export.seasons_csv import write_seasons
from runin.export.write import FORMATS, write_report
from runin.project.from_sources import open_sources
from runin.project.report_context import report_context
from runin.report.forecast_report import forecast_report
from runin.simulation.run import simulate


def main():
    project = open_sources(["demo"])
    forecast = simulate(project.setup())
    subject = report_context(project, forecast, prove(forecast.season, project.rules, {}))
    started = time.perf_counter()
    forecast_report(subject, "report")
    print(f"the report's answers and timeline: {time.perf_counter() - started:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        reports = {end: forecast_report(subject, form.holds) for end, form in FORMATS.items()}
        works = (
            lambda _, end=end: write_report(Path(folder, f"out{end}"), reports[end])
            for end in reports
        )
        for end, seconds in zip(reports, median_clock(*works, repeats=3), strict=True):
            print(f"{end}: {seconds:.2f} s, {Path(folder, f'out{end}').stat().st_size:,} bytes")
        for count, scorelines in ((100_000, False), (1_000_000, False), (100_000, True)):
            path, started = Path(folder, "seasons.csv"), time.perf_counter()
            write_seasons(path, forecast, count, scorelines=scorelines)
            seconds, what = time.perf_counter() - started, "scorelines" if scorelines else "tables"
            print(f"{what} of {count:,} seasons: {seconds:.1f} s, {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
