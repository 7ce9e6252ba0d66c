"""The window as a whole process."""

import os
import subprocess
import sys

import pytest
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from runin.files import user_folder
from runin.project.storage.project_file import load_project, save_project
from runin_app import launch
from runin_app.cli import main
from runin_app.shell.crash_reporter import CrashReporter
from runin_app.state import recovery

DRIVER = """
import os, sys, runin_app.cli
from pathlib import Path
from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

def drive():
    window = next(w for w in QApplication.topLevelWidgets() if w.inherits("QMainWindow"))
    document = window.document
{steps}

run = QApplication.exec
QApplication.exec = staticmethod(lambda: (QTimer.singleShot(0, drive), run())[1])
QMessageBox.exec = lambda box: (print(box.text(), box.detailedText()), QApplication.exit(0))
sys.argv = ["runin", *sys.argv[1:]]
sys.exit(runin_app.cli.main())
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")


def run(*steps, arguments=(), **environment):
    code = DRIVER.format(steps="\n".join(f"    {step}" for step in steps))
    changed = {**os.environ, "QT_QPA_PLATFORM": "offscreen", **environment}
    return subprocess.run(
        [sys.executable, "-c", code, *arguments],
        env={name: value for name, value in changed.items() if value is not None},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def test_it_starts_without_slow_imports_and_closes_cleanly_mid_run():
    done = run(
        "slow = {'pyqtgraph', 'scipy', 'pandas', 'matplotlib', 'runin_app.dialogs'}",
        "print(document.project.runs, *slow & set(sys.modules))",
        "QTimer.singleShot(200, window.close)",
        arguments=["demo", "--runs", "100000000"],
    )
    assert (done.returncode, done.stdout.strip()) == (0, "100000000")
    assert "Traceback" not in done.stderr


def test_a_kill_during_a_save_leaves_the_old_file_and_the_work_to_restore(qapp, project, tmp_path):
    save_project(project, file := tmp_path / "mine.runin")
    run(
        "document.edit('Seed', replace(document.project, seed=77))",
        "def save():",
        "    if window.autosave.recovery_file.file.exists():",
        "        os.fsync = lambda _: os._exit(9)",
        "        window.run_command('file.save')",
        "timer = QTimer(window, interval=20)",
        "timer.timeout.connect(save)",
        "timer.start()",
        arguments=[file],
    )
    (draft,) = recovery.abandoned_files()
    assert load_project(file) == project and draft.read() == (replace(project, seed=77), file)
    assert len(list(tmp_path.iterdir())) == 2
    save_project(project, file)
    assert list(tmp_path.iterdir()) == [file]


def test_a_kill_during_the_first_recovery_copy_leaves_no_litter(qapp):
    run("os.fsync = lambda _: os._exit(9)", "document.edit('', replace(document.project, seed=7))")
    assert list(user_folder("recovery").iterdir())
    assert recovery.abandoned_files() == [] and not list(user_folder("recovery").iterdir())


FAULTS = {
    "event": [
        "class Broken(QWidget): showEvent = lambda self, event: [][1]",
        "QTimer.singleShot(0, lambda: Broken().show())",
    ],
    "worker": ["import runin.api.forecast_api as f", "f.simulate = lambda *_, **__: [][1]"],
    "chart": [
        "import pyqtgraph",
        "pyqtgraph.AxisItem.generateDrawSpecs = lambda *_: [][1]",
        "window.show_view('Ratings')",
    ],
}


@pytest.mark.parametrize("fault", FAULTS)
def test_an_unexpected_error_gives_a_dialog_and_a_log_and_the_work_can_be_saved(fault, tmp_path):
    done = run(
        f"document.path = Path({str(tmp_path / 'mine.runin')!r})",
        "def report(box):",
        "    print(box.text(), box.detailedText())",
        "    window.repaint()",
        "    window.run_command('file.save')",
        "    QApplication.quit()",
        "QMessageBox.exec = report",
        *FAULTS[fault],
        "document.edit('Seed', replace(document.project, seed=78, runs=100))",
    )
    assert done.returncode == 0 and "did not expect" in done.stdout and "IndexError" in done.stdout
    assert "IndexError" in (user_folder("logs") / "errors.log").read_text("utf-8")
    assert load_project(tmp_path / "mine.runin").seed == 78


def test_files_that_macos_delivers_are_opened_at_launch_and_after_a_dialog(project, tmp_path):
    for seed in (5, 6):
        save_project(replace(project, seed=seed), tmp_path / f"{seed}.runin")
    done = run(
        "from PySide6.QtGui import QFileOpenEvent",
        "from PySide6.QtWidgets import QDialog",
        "app, dialog = QApplication.instance(), QDialog(window, modal=True)",
        "def deliver(seed):",
        f"    app.sendEvent(app, QFileOpenEvent({str(tmp_path)!r} + f'/{{seed}}.runin'))",
        "def opened():",
        "    print(document.project.seed, dialog.isVisible())",
        "    if document.project.seed == 6: return QTimer.singleShot(0, window.close)",
        "    dialog.show(), deliver(6), QTimer.singleShot(400, dialog.close)",
        "document.opened.connect(opened)",
        "ready, app.open_files = app.open_files, None",
        "deliver(5), QTimer.singleShot(200, lambda: setattr(app, 'open_files', ready))",
    )
    assert done.stdout.split() == ["5", "False", "6", "False"], done.stderr


def test_an_error_that_recurs_gets_one_dialog(window, boxes):
    reporter = CrashReporter(window)
    for kind in (IndexError, KeyError, IndexError, KeyError):
        reporter(kind, kind(), None)
        QApplication.processEvents()
    assert len(boxes.shown) == 2 and "again" in window.footer.evidence.text()


def test_damaged_settings_do_not_stop_it_starting():
    user_folder("window").mkdir()
    (user_folder("window") / "settings.ini").write_text(
        "[General]\nlast=a\\0b.runin\ngeometry=7\ntheme=1,2\nrecent=@Rect(1\n"
    )
    done = run("print(document.project.name)", "window.close()")
    assert (done.returncode, done.stdout.strip()) == (0, "Demo League")


@pytest.mark.parametrize(
    ("arguments", "words"), [(["gone.csv"], "no file gone.csv"), (["--ruin"], "--ruin")]
)
def test_without_a_console_a_refusal_is_shown_in_a_box(boxes, monkeypatch, arguments, words):
    monkeypatch.setattr(sys, "stderr", None)
    with pytest.raises(SystemExit, match="2"):
        sys.exit(main(arguments))
    assert len(boxes.shown) == 1 and words in boxes.shown[0]


def test_without_a_console_an_unexpected_error_is_shown_too(boxes, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    monkeypatch.setattr("runin_app.cli.commands.window_command.launch", lambda *_: [][1])
    with pytest.raises(IndexError):
        main([])
    assert "did not expect" in boxes.shown[0]


@linux_only
def test_without_a_display_it_says_so():
    done = run(QT_QPA_PLATFORM=None, DISPLAY=None, WAYLAND_DISPLAY=None, XDG_SESSION_TYPE=None)
    assert done.returncode == 2 and "there is no display" in done.stderr
    assert "xcb-cursor" not in done.stderr and "Traceback" not in done.stderr


@linux_only
def test_the_library_that_is_really_missing_is_named(qapp, monkeypatch):
    def load(_):
        raise OSError("libxcb-icccm.so.4: cannot open shared object file: No such file")

    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(launch.ctypes, "CDLL", load)
    assert "library libxcb-icccm.so.4 is missing" in launch._diagnose_start_failure("Qt gives up")
    monkeypatch.setattr(launch.ctypes, "CDLL", lambda _: None)
    assert "display :0 does not answer" in launch._diagnose_start_failure("Qt gives up")
