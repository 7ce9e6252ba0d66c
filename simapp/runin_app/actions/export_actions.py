"""The commands that export reports, and browse and question the simulated seasons."""

from runin_app.actions.command import Command, has_forecast
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.task import run_task


def _export(window: DocumentWindow) -> None:
    from runin_app.dialogs.export.export_dialog import ExportDialog

    ExportDialog(window.document, window).ask()


def _share(window: DocumentWindow) -> None:
    from runin_app.dialogs.export.share_dialog import share

    share(window)


def _print(window: DocumentWindow) -> None:
    from runin_app.dialogs.export.print_dialog import PrintDialog

    PrintDialog(window).ask()


def _browse(window: DocumentWindow) -> None:
    from runin_app.dialogs.export.season_browser import SeasonBrowser
    from runin_app.dialogs.export.snapshot import Snapshot

    subject = run_task(window, "Simulating…", Snapshot(window.document).subject)
    team, teams = window.document.team, subject.forecast.teams
    SeasonBrowser(subject, team if team in teams else teams[0], window).ask()


def _ask(window: DocumentWindow) -> None:
    from runin_app.dialogs.ask_dialog import AskDialog

    dialog = window.findChild(AskDialog) or AskDialog(window.document, window)
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()


COMMANDS = [
    Command("export.share", "S&hare a picture…", "File", _share, "Ctrl+Shift+P", has_forecast, 40),
    Command("export.dialog", "&Export…", "File", _export, "Ctrl+Shift+E", has_forecast, 40),
    Command("export.print", "&Print…", "File", _print, "Ctrl+P", has_forecast, 40),
    Command("view.ask", "&Ask anything…", "View", _ask, "Ctrl+K", has_forecast, 40),
    Command("export.seasons", "Simulated seaso&ns…", "View", _browse, "Ctrl+B", has_forecast, 40),
]
