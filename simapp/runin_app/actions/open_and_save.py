"""Opening and saving projects, without ever losing unsaved work."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from runin.errors import InputError
from runin.files import is_same_file, user_folder
from runin.progress import Cancelled
from runin.project.from_sources import DEMO, PROJECT_SUFFIX, is_project_file, open_sources
from runin.project.project import Project
from runin.readers.read_options import ReadOptions
from runin_app.actions.import_actions import open_files
from runin_app.state import recovery
from runin_app.state.settings import last_folder, remember_folder, remember_recent, settings
from runin_app.widgets import messages
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.file_dialogs import ask_where_to_save
from runin_app.widgets.task import run_task

PROJECTS = "Run-In projects (*.runin)"
OPENABLE = "Results and projects (*.runin *.csv *.tsv *.txt *.xlsx *.xls *.ods *.json)"


def last_project() -> tuple[Project, Path | None]:
    """Return the last project and its path. Raise `InputError` if it can no longer be opened."""
    if is_project_file(saved := str(settings().value("last", ""))):
        return open_sources([saved]), Path(saved)
    return open_sources(
        [str(_last_project_copy()) if _last_project_copy().is_file() else DEMO], ReadOptions()
    ), None


def remember_last_project(window: DocumentWindow, project: Project, path: Path | None) -> None:
    """Note the project for the next start, keeping a copy of one that has no file."""
    from runin.project.storage.project_file import save_project

    settings().setValue("last", str(path or ""))
    if path is None:
        with suppress(InputError, OSError, Cancelled):  # A convenience: no work is at stake.
            _last_project_copy().parent.mkdir(parents=True, exist_ok=True)
            run_task(window, "Opening…", lambda _: save_project(project, _last_project_copy()))


def choose_and_open(window: DocumentWindow) -> None:
    filters = f"{OPENABLE};;{PROJECTS};;All files (*)"
    files, _ = QFileDialog.getOpenFileNames(window, "Open", str(last_folder()), filters)
    if files:
        window.open_sources(files)


def open_any(window: DocumentWindow, sources: Sequence[str], options: ReadOptions | None) -> None:
    """Open a project, the demo, or results files."""
    before = window.document.project
    files = [str(Path(source).absolute()) for source in sources if source != DEMO]
    projects = [Path(file) for file in files if is_project_file(file)]
    if projects or len(files) < len(sources):
        project = run_task(window, "Opening…", lambda _: open_sources(sources, options))
        window.replace_project(project, projects[0] if projects else None)
    else:
        open_files(window, files, options)
    if files and window.document.project is not before:
        remember_recent(files)
        remember_folder(Path(files[0]))


def save(window: DocumentWindow) -> bool:
    path = window.document.path
    return save_as(window) if path is None else _write(window, path)


def save_as(window: DocumentWindow) -> bool:
    document = window.document
    suggestion, kinds = document.path or document.project.name, {PROJECT_SUFFIX: "Run-In projects"}
    try:
        return _write(window, ask_where_to_save(window, "Save project", suggestion, kinds))
    except InputError as error:
        messages.warn(window, str(error))
    except Cancelled:
        pass
    return False


def confirm_close(window: DocumentWindow) -> bool:
    """Offer to save any changes, and return whether the project may be closed."""
    if not window.document.is_dirty:
        return True
    question = f"Save your changes to {window.document.project.name}?"
    answer = messages.ask(window, question, ["Save", "Don’t Save"], "Otherwise they will be lost.")
    return save(window) if answer == "Save" else answer is not None


def offer_recovery(window: DocumentWindow) -> None:
    """Offer to restore work left by a crash. Unanswered offers return at the next start."""
    copies = recovery.abandoned_files()
    try:
        for copy in copies:
            if _restore(window, copy):
                window.autosave.take_over(copy)
                copies.remove(copy)
                return
    finally:
        for copy in copies:
            copy.release()


def _restore(window: DocumentWindow, copy: recovery.RecoveryFile) -> bool:
    try:
        project, path = run_task(window, "Looking for unsaved work…", lambda _: copy.read())
    except InputError as error:
        if (
            messages.ask(
                window, "Unsaved work could not be restored.", ["Keep", "Discard"], str(error)
            )
            == "Discard"
        ):
            copy.discard()
        return False
    question = f"Run-In did not close properly. Restore your unsaved work on {project.name}?"
    detail = "If you cancel, it is offered again at the next start."
    if copy.is_outdated:
        detail = f"Its project file has since been saved with other changes. {detail}"
    answer = messages.ask(window, question, ["Restore", "Discard"], detail)
    if answer == "Discard":
        copy.discard()
    if answer != "Restore" or not window.replace_project(project, path, unsaved=True):
        return False
    window.document.stored = copy.stored
    return True


def _write(window: DocumentWindow, path: Path, *, overwrite: bool = False) -> bool:
    from runin.project.storage.project_file import ProjectChanged, check_unchanged, save_project

    document, check = window.document, None
    project = document.project
    if not overwrite and document.path and is_same_file(path, document.path):
        check = partial(check_unchanged, path, document.stored or project, project)
    try:
        run_task(window, "Saving…", lambda _: save_project(project, path, check))
    except Cancelled:
        return False
    except ProjectChanged as error:
        return _resolve_conflict(window, path, str(error))
    except InputError as error:
        messages.warn(window, str(error), "Your work is still open. Try Save As, somewhere else.")
        return False
    window.document.mark_saved(project, path)
    remember_last_project(window, project, path)
    remember_recent([str(path)])
    remember_folder(path)
    window.show_status(f"Saved {path.name}")
    return True


def _resolve_conflict(window: DocumentWindow, path: Path, problem: str) -> bool:
    """Ask what to do when another process has changed the file. The default keeps both."""
    copies = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    copy = next(each for each in copies if not os.path.lexists(each))
    detail = (
        f"Keep Both leaves it as it is, and saves this window’s work as {copy.name}. "
        "Replace loses the other changes."
    )
    answer = messages.ask(window, problem, ["Keep Both", "Replace"], detail)
    if answer == "Replace":
        return _write(window, path, overwrite=True)
    return answer is not None and _write(window, copy)


def _last_project_copy() -> Path:
    return user_folder("window") / f"last{PROJECT_SUFFIX}"
