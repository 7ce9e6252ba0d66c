"""Times the window: launch, pin to repaint, dragging the cut-off, dialogs and the longest stalls.

Run it on a display, or under xvfb-run: python -m tests.benchmarks.window [WHAT]. Alone, it times
the launch. WHAT is some sources, a key of LEAGUES or a preset, after --pins to time only the
pins. A stall is also given as the UI thread's CPU time, which a busy machine moves less.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import runin_app  # noqa: F401  Limits BLAS threads before numpy loads, as the app does.

LEAGUES = {
    "6-teams": {"teams": 6},
    "24-teams": {"teams": 24, "rules": "championship", "share_played": 0},
    "36-teams": {"teams": 36},
    "split": {"teams": 12, "rules": "scottish-premiership"},
    "history": {"teams": 20, "earlier_seasons": 20},
}
EMPTY_PLOT = """
import os, PySide6.QtWidgets as widgets, pyqtgraph
app = widgets.QApplication([])
plot = pyqtgraph.PlotWidget()
paint = pyqtgraph.GraphicsView.paintEvent
pyqtgraph.GraphicsView.paintEvent = lambda *args: (paint(*args), os._exit(0))
plot.show()
app.exec()
"""
# The painter is found only once Qt has started, so that the app imports everything in its own way.
ON_SCREEN = """
import os, pkgutil, runin_app.cli, runin_app.launch as launch
def start(start=launch._application):
    app, widget = start(), pkgutil.resolve_name("runin_app.{}")
    paint = widget.paintEvent
    widget.paintEvent = lambda *args: (paint(*args), os._exit(0))
    return app
launch._application = start
runin_app.cli.main([])
"""
WINDOW_ON_SCREEN = ON_SCREEN.format("shell.season_slider:SeasonSlider")
DEMO_ON_SCREEN = ON_SCREEN.format("tabs.season.season_grid:SeasonGrid")


def time_launch(folder):
    """A first start has no settings, and shows the welcome."""
    from tests.benchmarks.timing import median_clock

    def start(code, home):
        environment = os.environ | {"RUNIN_HOME": str(folder / home)}
        subprocess.run([sys.executable, "-c", code], check=True, env=environment)

    start(DEMO_ON_SCREEN, "used")
    window, first, later, plot = median_clock(
        lambda _: start(WINDOW_ON_SCREEN, "used"),
        lambda n: start(DEMO_ON_SCREEN, str(n)),
        lambda _: start(DEMO_ON_SCREEN, "used"),
        lambda _: start(EMPTY_PLOT, "used"),
        repeats=15,
    )
    for what, ours in (("window", window), ("forecast", later), ("first forecast ever", first)):
        print(f"Launch to the {what}: {ours:.2f} s, {ours / plot:.2f}× an empty plot's")


def write_league(name, folder):
    """As a project, and beside it 21 seasons of results to import."""
    from runin.project.storage.project_file import save_project
    from tests.benchmarks.leagues import invented, invented_preset

    if name in LEAGUES:
        save_project(invented(**LEAGUES[name]), folder / "league.runin")
    elif name != "demo" and not Path(name).exists():
        save_project(invented_preset(name), folder / "league.runin")
    project = invented(**LEAGUES["history"])
    lines = [
        f"{match.date},{match.home},{match.away},{match.score[0]},{match.score[1]}"
        for season in (*project.history, project.season)
        for match in season.results
    ]
    (folder / "league.csv").write_text("\n".join(["Date,HomeTeam,AwayTeam,FTHG,FTAG", *lines]))


def time_window(sources, folder, only_pins):
    """Drives the app as it is really launched, from a timer inside its own event loop."""
    from PySide6.QtWidgets import QApplication

    from runin_app.launch import launch

    def drive():
        from tests.benchmarks.window_tour import Tour

        window = next(w for w in QApplication.topLevelWidgets() if w.inherits("QMainWindow"))
        Tour(window, folder).run(only_pins)
        sys.stdout.flush()
        os._exit(0)

    QApplication.exec = staticmethod(drive)
    launch(sources)


def main(arguments, folder):
    os.environ["RUNIN_HOME"] = str(folder)
    if not (sources := [each for each in arguments if each != "--pins"]):
        time_launch(folder)
        return
    # In another process, or this one would have imported what the app must import for itself.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_league, sources[0], folder).result()
    league = folder / "league.runin"
    time_window([str(league)] if league.exists() else sources, folder, "--pins" in arguments)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        main(sys.argv[1:], Path(home))
