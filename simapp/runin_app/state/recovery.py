"""Copies of unsaved work, kept so that it can be offered back after a crash or a kill."""

import os
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from runin.errors import InputError
from runin.files import abandon_writes, atomic_write, user_folder
from runin.project.from_sources import is_project_file
from runin.project.project import Project
from runin_app.state.document import Document

DELAY_MS = 600


class RecoveryFile:
    """One window's recovery file. It is abandoned if no running process holds its lock."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.is_outdated = False  # `read` sets this if the project file has been saved since.
        self.stored: Project | None = None  # Otherwise `read` sets this to that file's project.
        self._note = file.with_suffix(".path")  # Where the user last saved this work.
        self._base = file.with_suffix(".base")  # The fingerprint of what was saved there.
        self._based_on: Project | None = None  # That project, as a fingerprint is slow to take.
        self._lock = QLockFile(str(file.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        """Try to lock the file, and return False if another running window holds it."""
        lock = self._lock
        if lock.isLocked() or lock.tryLock(0):
            return True
        if lock.removeStaleLockFile():  # A damaged lock. The system protects one that is in use.
            lock.tryLock(0)
        return lock.error() != QLockFile.LockError.LockFailedError  # A full disk holds no lock.

    def release(self) -> None:
        self._lock.unlock()

    def read(self) -> tuple[Project, Path | None]:
        """Load the unsaved project, and return it with the path that Save may overwrite, if any."""
        from runin.project.storage.project_file import fingerprint, load_project

        project = load_project(self.file)
        with suppress(OSError, ValueError, InputError):
            home = Path(os.fsdecode(self._note.read_bytes()))
            if is_project_file(str(home)):
                stored = load_project(home)
                if self._base.exists():
                    self.is_outdated = fingerprint(stored) != self._base.read_text("ascii")
                else:
                    self.is_outdated = home.stat().st_mtime > self.file.stat().st_mtime
                if not self.is_outdated:
                    self.stored = stored
                    return project, home
        return project, None

    def write(self, project: Project, home: Path | None, stored: Project | None = None) -> None:
        """Write the recovery copy. `stored` is the project last read from or saved to `home`."""
        from runin.project.storage.project_file import fingerprint, save_project

        with suppress(OSError):  # The write that follows says what is wrong.
            self.file.parent.mkdir(parents=True, exist_ok=True)
        self.claim()
        with atomic_write(self._note) as note:
            note.write(os.fsencode(home or ""))
        if stored is not None and not (stored is self._based_on and self._base.exists()):
            with atomic_write(self._base) as base:
                base.write(fingerprint(stored).encode())
            self._based_on = stored
        save_project(project, self.file)

    def discard(self) -> None:
        for file in (self.file, self._note, self._base):
            abandon_writes(file)
            with suppress(OSError):
                file.unlink()
        self.release()


def abandoned_files() -> list[RecoveryFile]:
    """Lock and return the recovery files that no running window holds, newest first."""
    folder = user_folder("recovery")
    written: dict[RecoveryFile, float] = {}
    with suppress(OSError):
        for name in {file.stem for kind in ("*.runin", "*.lock") for file in folder.glob(kind)}:
            if not (recovery_file := RecoveryFile(folder / f"{name}.runin")).claim():
                continue
            if recovery_file.file.exists():
                written[recovery_file] = recovery_file.file.stat().st_mtime
            else:  # Killed during its first write.
                recovery_file.discard()
    return sorted(written, key=written.__getitem__, reverse=True)


class Autosave(QObject):
    """Writes the document's unsaved changes to a recovery file, off the UI thread."""

    failed = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.recovery_file = RecoveryFile(user_folder("recovery") / f"{uuid.uuid4().hex}.runin")
        self._disk = disk = ThreadPoolExecutor(1, "autosave")  # One keeps the writes in order.
        self.destroyed.connect(lambda: disk.shutdown(wait=False))
        self._due = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._due.timeout.connect(self._catch_up)
        document.file_changed.connect(self._schedule)

    def take_over(self, recovery_file: RecoveryFile) -> None:
        """Continue in the recovery file that was restored, so that the work always has a copy."""
        self._disk.submit(self.recovery_file.discard)
        self.recovery_file = recovery_file

    def finish(self) -> None:
        """Delete the recovery file, once the user has saved or discarded the work."""
        self._due.stop()
        self._disk.submit(self.recovery_file.discard).result()

    def _schedule(self) -> None:
        if not self._document.is_dirty:
            self._catch_up()  # At once, or a crash would offer back something older than the file.
        elif not self._due.isActive():  # Not restarted: steady editing must still be saved.
            self._due.start()

    def _catch_up(self) -> None:
        document = self._document
        if document.is_dirty:
            write = partial(
                self.recovery_file.write, document.project, document.path, document.stored
            )
            self._disk.submit(self._attempt, write)
        else:
            self._disk.submit(self.recovery_file.discard)

    def _attempt(self, write: Callable[[], None]) -> None:
        try:
            write()
        except Exception as error:  # Nobody reads this thread's result.
            self.failed.emit(f"No recovery copy could be kept, so save your work. {error}")
