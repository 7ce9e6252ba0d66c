"""Commands that bring results into the window. Their dialogs load on first use."""

from collections.abc import Sequence

from PySide6.QtGui import QGuiApplication, QKeySequence

from runin.errors import InputError
from runin.project.edits import authorship
from runin.readers.read_options import ReadOptions
from runin_app.actions.command import Command
from runin_app.state.document import Document
from runin_app.widgets.document_window import DocumentWindow


def open_files(
    window: DocumentWindow, sources: Sequence[str], options: ReadOptions | None = None
) -> None:
    from runin_app.dialogs.importing import import_flow
    from runin_app.dialogs.importing.importer import Importer

    import_flow.import_results(window, Importer(files=tuple(sources)), options or ReadOptions())


def paste(window: DocumentWindow) -> None:
    from runin_app.dialogs.importing import import_flow
    from runin_app.dialogs.importing.importer import Importer

    data = QGuiApplication.clipboard().mimeData()
    if data is not None and (files := [u.toLocalFile() for u in data.urls() if u.isLocalFile()]):
        window.open_sources(files)
    elif data is not None and data.text().strip():
        import_flow.import_results(window, Importer(text=data.text()), ReadOptions())
    else:
        raise InputError("The clipboard has no text. Copy a table of results, then paste again.")


def show_report(window: DocumentWindow) -> None:
    from runin_app.dialogs.importing import import_flow

    import_flow.show_import_report(window)


def reload(window: DocumentWindow, choose: bool = False) -> None:
    from runin_app.dialogs.importing.reload_flow import reload_results

    reload_results(window, choose)


def add_evidence(window: DocumentWindow) -> None:
    from runin_app.dialogs.importing import evidence_dialog

    evidence_dialog.add_evidence(window)


def show_evidence(window: DocumentWindow) -> None:
    from runin_app.dialogs.importing.evidence_dialog import EvidenceDialog

    EvidenceDialog(window).ask()


def add_most_helpful(window: DocumentWindow) -> None:
    from runin_app.dialogs.importing import evidence_dialog

    evidence_dialog.add_most_helpful(window)


def has_source(document: Document) -> bool:
    return authorship.has_source(document.project)


def has_report(document: Document) -> bool:
    return bool(document.project.origin.report.sources)


COMMANDS = (
    Command(
        "file.paste", "&Paste results…", "File", paste, QKeySequence.StandardKey.Paste, group=10
    ),
    Command("file.report", "&Import report…", "File", show_report, "Ctrl+I", has_report, 20),
    Command("file.reload", "Re&load results", "File", reload, "Ctrl+R", has_source, 20),
    Command(
        "file.reload_from",
        "Reload fro&m another file…",
        "File",
        lambda window: reload(window, choose=True),
        group=20,
    ),
    Command("file.add_evidence", "Add other &competitions…", "File", add_evidence, group=25),
    Command(
        "file.missing", "Add w&hat would help most…", "File", add_most_helpful, None, has_source, 25
    ),
    Command("file.evidence", "&View other competitions…", "File", show_evidence, group=25),
)
