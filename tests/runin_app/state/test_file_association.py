"""Opening projects by double-click, in a scratch home or under a scratch registry key."""

import os
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import QSettings

from runin_app.state import file_association

pytestmark = pytest.mark.skipif(
    sys.platform != "win32" and not (shutil.which("xdg-mime") and shutil.which("gio")),
    reason="needs Windows, or a Linux desktop's xdg-mime and gio",
)
SCRATCH_KEY = r"Software\Run-In tests"


@pytest.fixture(autouse=True)
def program(tmp_path, monkeypatch):
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setattr(file_association, "CLASSES", rf"HKEY_CURRENT_USER\{SCRATCH_KEY}")
    folder = tmp_path / "Şule's $5 programs"
    folder.mkdir()
    monkeypatch.setattr(sys, "argv", [str(folder / "runin")])
    program = folder / ("runin-window" + ".exe" * (os.name == "nt"))
    program.write_text('#!/bin/sh\necho "opened $1"\n')
    program.chmod(0o755)
    yield program
    if sys.platform == "win32":
        QSettings(r"HKEY_CURRENT_USER\Software", QSettings.NativeFormat).remove("Run-In tests")


def opens(project, program):
    """Ask the system, and not Run-In, whether it would open this project with this program."""
    if sys.platform == "win32":
        import winreg

        try:
            kind = winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"{SCRATCH_KEY}\.runin")
        except FileNotFoundError:
            return False
        command = rf"{SCRATCH_KEY}\{kind}\shell\open\command"
        return winreg.QueryValue(winreg.HKEY_CURRENT_USER, command) == f'"{program}" "%1"'
    only_ours = os.environ | {"XDG_DATA_DIRS": str(project.parent)}
    done = subprocess.run(["gio", "open", project], capture_output=True, text=True, env=only_ours)
    return done.stdout == f"opened {project}\n"


def test_it_is_turned_on_only_when_asked_and_can_be_turned_off(window, boxes, program, tmp_path):
    project = tmp_path / "my league.runin"
    project.write_text("{}")
    for answers, is_on in (([], False), (["Turn On"], True), ([], True), (["Turn Off"], False)):
        boxes.answers[:] = answers
        window.run_command("file.associate")
        assert opens(project, program) == file_association.is_associated() == is_on


def test_a_missing_program_is_named_and_nothing_is_changed(window, boxes, program):
    program.unlink()
    boxes.answers[:] = ["Turn On"]
    window.run_command("file.associate")
    assert str(program) in boxes.shown[-1] and not file_association.is_associated()
