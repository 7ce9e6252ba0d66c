"""Reloading the results from their source, and reporting what changed."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from runin.progress import Cancelled
from runin.project.storage.source_files import with_moved_files
from runin.project.updating.reload import Reloaded, reloaded_from
from runin.report.text.change_sentences import changes_headline
from runin_app.state.menu_advice import advised_notes
from runin_app.widgets import messages
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.file_dialogs import ask_for_files
from runin_app.widgets.forms import NotesDialog
from runin_app.widgets.task import run_task

_MOST_LISTED = 6  # A message box does not scroll.


def reload_results(window: DocumentWindow, choose: bool = False) -> None:
    """Reload the results, asking for the files if `choose` is set or one is missing."""
    project = window.document.project
    if project.origin.download is not None and not choose:
        window.run_command("league.refresh")
        return
    project = with_moved_files(project, window.document.path)
    files = project.origin.files
    if choose or not files or not all(Path(file).is_file() for file in files):
        files = tuple(ask_for_files(window, "Choose the newer results"))
    outcome = run_task(window, "Reloading…", lambda _: reloaded_from(project, files))
    apply_reload(window, "Reload the results", outcome)
    fresh, notes, _ = outcome
    window.show_status(notes[0])
    known = project.origin.report.warnings
    if more := [*notes[1:], *(each for each in fresh.origin.report.warnings if each not in known)]:
        show_changes(window, notes[0], advised_notes(fresh, more))


def apply_reload(window: DocumentWindow, description: str, outcome: Reloaded) -> None:
    """Make a reload one step to undo, first asking if it would drop any of the user's work."""
    if outcome.dropped:
        lines, rest = list(outcome.dropped[:_MOST_LISTED]), outcome.dropped[_MOST_LISTED:]
        if rest:
            lines.append(
                f"And {len(rest)} more, which are listed afterwards. Undo brings all back."
            )
        question = "The newer results would drop some of your work. Take them in?"
        if messages.ask(window, question, ["Take them in"], "\n\n".join(lines)) is None:
            raise Cancelled
    is_news = outcome.project.last_seen != window.document.project.last_seen
    window.document.edit(description, outcome.project)
    if is_news:
        count = outcome.notes[0]
        window.document.tracker.tell(lambda c: window.show_status(f"{count} {changes_headline(c)}"))


def show_changes(parent: QWidget, outcome: str, changes: Sequence[str]) -> None:
    undo = "Undo brings back the project as it was."
    NotesDialog(parent, "Results reloaded", outcome, changes, undo).ask()
