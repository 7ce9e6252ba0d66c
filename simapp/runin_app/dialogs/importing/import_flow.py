"""Importing files or pasted text as the window's project."""

from runin.grammar import counted
from runin.project.project import Project
from runin.readers.read_options import ReadOptions
from runin.readers.teams.saved_aliases import remember
from runin.report.import_report import headline
from runin_app.dialogs.importing.format_dialog import with_format_asked
from runin_app.dialogs.importing.import_report_dialog import ImportReportDialog
from runin_app.dialogs.importing.importer import Importer
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.task import run_task


def import_results(window: DocumentWindow, importer: Importer, options: ReadOptions) -> None:
    """Import results. The report is shown first if there are warnings or the text was pasted."""
    project = importer.read(window, options)
    if project.origin.report.warnings or not importer.files:
        dialog = ImportReportDialog(window, project, importer, is_open=False)
        if not dialog.ask():
            return
        project = dialog.project
    _adopt(window, project)


def show_import_report(window: DocumentWindow) -> None:
    """Show the open project's import report, and adopt the result if it is read again."""
    project = window.document.project
    origin = project.origin
    is_from_files = origin.files and origin.download is None
    importer = Importer(origin.files, evidence=origin.evidence) if is_from_files else None
    dialog = ImportReportDialog(window, project, importer, is_open=True)
    if dialog.ask() and dialog.project is not project:
        _adopt(window, dialog.project)


def _adopt(window: DocumentWindow, project: Project) -> None:
    project = with_format_asked(window, project)
    origin = project.origin
    if not window.replace_project(project, unsaved=not origin.files):
        return
    notes = origin.report.notes
    more = f" File ▸ Import report has {counted(len(notes), 'note')}." if notes else ""
    season = project.schedule.season
    rewound = "" if season.remaining else " Use the slider to forecast it from any day."
    window.show_status(f"Read {headline(season, project.rules)}.{rewound}{more}")
    if origin.options.same_clubs or origin.options.different_clubs:
        run_task(window, "Remembering the clubs…", lambda _: remember(origin.options))
