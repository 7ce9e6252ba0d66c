"""Tell Windows or a Linux desktop to open this user's .runin files with Run-In, or to stop.

macOS reads the same from the bundle's Info.plist.
"""

import ctypes
import re
import shutil
import subprocess
import sys
from pathlib import Path

import platformdirs
from PySide6.QtCore import QSettings

from runin.errors import InputError
from runin.files import atomic_write
from runin_data import FOLDER

CLASSES = r"HKEY_CURRENT_USER\Software\Classes"
_PROG_ID, _MIME_TYPE, _DESKTOP_FILE = "RunIn.Project", "application/x-runin", "runin.desktop"
_SHCNE_ASSOCCHANGED = 0x08000000
_MIME_PACKAGE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_MIME_TYPE}">
    <comment>Run-In project</comment>
    <glob pattern="*.runin"/>
  </mime-type>
</mime-info>
"""


def window_program() -> Path:
    """Find the program that opens the window without a console, beside the one that is running."""
    is_bundle = getattr(sys, "frozen", False)
    running, name = (sys.executable, "Run-In") if is_bundle else (sys.argv[0], "runin-window")
    program = Path(running).absolute().with_name(name + ".exe" * (sys.platform == "win32"))
    if not program.is_file():
        raise InputError(f"There is no program {program} to open the files with.")
    return program


if sys.platform == "win32":

    def is_associated() -> bool:
        return bool(_classes().value(".runin/.") == _PROG_ID)

    def associate(program: Path) -> None:
        classes = _classes()
        classes.setValue(".runin/.", _PROG_ID)  # To Qt, a dot is a key's default value.
        classes.setValue(f"{_PROG_ID}/.", "Run-In project")
        classes.setValue(f"{_PROG_ID}/DefaultIcon/.", f"{program},0")
        classes.setValue(f"{_PROG_ID}/shell/open/command/.", f'"{program}" "%1"')
        _announce(classes)

    def dissociate() -> None:
        classes = _classes()
        if is_associated():
            classes.remove(".runin")
        classes.remove(_PROG_ID)
        _announce(classes)

    def _classes() -> QSettings:
        return QSettings(CLASSES, QSettings.Format.NativeFormat)

    def _announce(classes: QSettings) -> None:
        classes.sync()
        if classes.status() != QSettings.Status.NoError:
            raise InputError("Windows did not allow the change to its registry.")
        ctypes.windll.shell32.SHChangeNotify(_SHCNE_ASSOCCHANGED, 0, None, None)

else:

    def is_associated() -> bool:
        return _entry_file().exists()

    def associate(program: Path) -> None:
        quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(program)).replace("%", "%%")
        entry = (
            "[Desktop Entry]\nType=Application\nName=Run-In\nCategories=Education;Sports;\n"
            f'Exec="{quoted}" %f\nIcon={FOLDER / "icon.svg"}\nMimeType={_MIME_TYPE};\n'
        )
        _write(_package_file(), _MIME_PACKAGE)
        _run("update-mime-database", _package_file().parents[1])
        platformdirs.user_config_path(ensure_exists=True)
        _run("xdg-mime", "default", _DESKTOP_FILE, _MIME_TYPE)
        _write(_entry_file(), entry.replace("\\", "\\\\"))

    def dissociate() -> None:
        _entry_file().unlink(missing_ok=True)
        _package_file().unlink(missing_ok=True)
        _run("update-mime-database", _package_file().parents[1])

    def _entry_file() -> Path:
        return platformdirs.user_data_path() / "applications" / _DESKTOP_FILE

    def _package_file() -> Path:
        return platformdirs.user_data_path() / "mime" / "packages" / "runin.xml"

    def _write(path: Path, text: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(text.encode())

    def _run(tool: str, *arguments: str | Path) -> None:
        if not shutil.which(tool):
            raise InputError(f"This needs the program {tool}, which is not installed.")
        done = subprocess.run([tool, *arguments], capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise InputError(f"{tool} failed. {done.stderr.strip()}")
