"""Random use of the real window.

For a long run, set RUNIN_RANDOM_STEPS (say 1000) and RUNIN_RANDOM_SEEDS (say "1 2 3"). It then
opens real seasons too, compares every tab each time, and prints the memory in use (pytest -s).
"""

import gc
import os
import threading
from pathlib import Path

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication

from runin.competition.cutoff import Cutoff
from runin.errors import InputError
from runin.files import user_folder
from runin.presets.rulebook import find_rules
from runin.progress import Cancelled
from runin.project.from_sources import open_sources
from runin.project.saved_export import SavedExport
from runin.project.storage.project_file import save_project
from runin.report.cards.card_spec import CardSpec
from runin.simulation.forecast import Forecast
from runin_app import theme
from runin_app.shell.crash_reporter import forget_last_error
from runin_app.shell.tab_stack import TITLES
from tests.runin.project.small import cup, write_results
from tests.runin.project.small import tournament as youth_tournament
from tests.runin_app.random_user import RUNS, User, open_window
from tests.runin_app.screens import assert_fresh
from tests.runin_app.tabs.tournaments import tournament

IS_LONG = "RUNIN_RANDOM_STEPS" in os.environ
STEPS = int(os.environ.get("RUNIN_RANDOM_STEPS", 90))
SEEDS = os.environ.get("RUNIN_RANDOM_SEEDS", "1 2").split()
CHECK_EVERY, CLOSE_EVERY = (50, 3000) if IS_LONG else (10, 80)
MOST_FORECASTS = 12  # Each tab may still hold the last that it drew.
MOST_WIDGETS = 1400  # About 1,000 with every page built and a question open.


@pytest.fixture
def sources(request, cases, tmp_path):
    pairs = [(a, b) for a in range(12) for b in range(12) if a != b]
    rows = [f"Club {a},Club {b},{(a * b) % 4},{(a + b) % 3}" for a, b in pairs]
    texts = {
        "undated": rows[::2],
        "finished": rows,
        "tiny": ["Ashby,Brill,1,0"],
        "unplayed": [f"Club {a},Club {b},," for a, b in pairs if max(a, b) < 5],
        "empty": [],
    }
    for name, lines in texts.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(["Home,Away,FTHG,FTAG", *lines]))
    (tmp_path / "damaged.runin").write_text("{")
    league = open_sources([str(tmp_path / "undated.csv")])
    for name in ("scottish-premiership", "austrian-bundesliga", "championship"):
        rules = find_rules(name, league.season)
        save_project(replace(league, rules=rules, runs=RUNS), tmp_path / f"{name}.runin")
    for groups, played in ((2, 6), (3, 19)):
        finals = replace(tournament(groups), cut=Cutoff(played=played), runs=RUNS)
        save_project(finals, tmp_path / f"{groups}-groups.runin")
    weekly = open_sources([str(write_results(tmp_path / "weekly.csv", 3))])
    exports = SavedExport("race.png", "card", card=CardSpec("race")), SavedExport("all.md")
    made = {
        "weekly": replace(weekly, exports=exports),
        "two-legs": youth_tournament(series="two_legs"),
        "cup": cup(),
    }
    for name, each in made.items():
        save_project(replace(each, runs=RUNS), tmp_path / f"{name}.runin")
    found = ["demo", *sorted(cases.iterdir()), *sorted(tmp_path.iterdir()), tmp_path / "gone.csv"]
    if IS_LONG:
        data = request.getfixturevalue("data")
        found += sorted([*data.glob("tables/*[0-9].*"), *data.glob("formats/*")])
    return found


def close_mid_run(window):
    window.document.edit("More", replace(window.document.project, runs=10_000_000))
    while not window.close():  # The user may cancel.
        pass
    window.deleteLater()


def tidy():
    QApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


def forecasts_held():
    return sum(type(each) is Forecast for each in gc.get_objects())


def widgets():
    return {each for each in QApplication.allWidgets() if not each.inherits("QTipLabel")}


def usage():
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    counts = forecasts_held(), len(widgets()), threading.active_count(), len(gc.get_objects())
    memory = [line for line in lines if line.startswith("VmRSS")]
    return "{} forecasts, {} widgets, {} threads, {} objects".format(*counts), *memory


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("seed", SEEDS)
def test_every_tab_always_equals_a_fresh_forecast(
    qtbot, project, sources, tmp_path, monkeypatch, request, seed
):
    errors = []

    def note(kind, error, trace):
        forget_last_error()
        if not isinstance(error, InputError | Cancelled):  # The app shows these as messages.
            errors.append(error)

    monkeypatch.setattr("sys.excepthook", note)
    gc.disable()
    request.addfinalizer(gc.enable)
    theme.apply("light")
    tidy()
    held, widgets_before, threads = forecasts_held(), widgets(), set(threading.enumerate())
    user = User(sources, tmp_path, monkeypatch, qtbot, int(seed))
    project = replace(project, runs=RUNS)
    user.window = open_window(project)
    try:
        for step in range(1, STEPS + 1):
            user.act()
            qtbot.wait(user.pick([0, 0, 5, 40]))
            if step % CHECK_EVERY == 0:
                titles = TITLES if IS_LONG else [TITLES[step // CHECK_EVERY % len(TITLES)]]
                assert_fresh(user.window, titles, qtbot, user.has_stopped)
                user.has_stopped = False
                tidy()
                assert forecasts_held() <= held + MOST_FORECASTS
                assert len(widgets() - widgets_before) < MOST_WIDGETS
                if IS_LONG:
                    print(step, *usage())
            if errors:
                raise errors[0]
            if step % CLOSE_EVERY == 0 and step < STEPS:
                close_mid_run(user.window)
                user.window = open_window(project)
    finally:
        print(*user.diary[-60:], sep="\n")
        close_mid_run(user.window)
        user.window = None

    def has_let_go():
        tidy()
        assert widgets() <= widgets_before and set(threading.enumerate()) <= threads
        assert forecasts_held() <= held

    qtbot.waitUntil(has_let_go)
    assert not errors and not list(user_folder("recovery").glob("*"))
    assert not list(tmp_path.glob(".*"))
