"""The commands that export reports, and browse and question the simulated seasons."""

from typing import TYPE_CHECKING

from runin_app.actions.command import Command, has_forecast
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.task import run_task

if TYPE_CHECKING:
    from collections.abc import Callable

    from runin.progress import Progress
    from runin.report.report import Report


def _export(window: DocumentWindow) -> None:
    from runin_app.dialogs.export.export_dialog import ExportDialog

    ExportDialog(window.document, window).ask()


def _browse(window: DocumentWindow) -> None:
    from runin_app.dialogs.export.season_browser import SeasonBrowser
    from runin_app.dialogs.export.snapshot import Snapshot

    subject = run_task(window, "Simulating…", Snapshot(window.document).subject)
    team, teams = window.document.team, subject.forecast.teams
    SeasonBrowser(subject, team if team in teams else teams[0], window).ask()


def _ask(window: DocumentWindow) -> None:
    from runin_app.dialogs.ask.ask_dialog import AskDialog

    dialog = window.findChild(AskDialog) or AskDialog(window.document, window)
    dialog.show()
    dialog.raise_()
    dialog.activateWindow()


def _save_season_picture(window: DocumentWindow) -> None:
    from runin_app.dialogs.export import save_export

    path = save_export.choose_path(
        window, f"{window.document.project.name} forecast", save_export.PICTURES
    )
    save_export.write(window, path, _season_picture(window))


def _copy_season_picture(window: DocumentWindow) -> None:
    from runin_app.dialogs.export import save_export

    save_export.copy_picture(window, _season_picture(window))


def _season_picture(window: DocumentWindow) -> "Callable[[Progress], Report]":
    from runin.report.forecast_report import forecast_report
    from runin_app.dialogs.export.snapshot import Snapshot

    snapshot = Snapshot(window.document)
    return lambda progress: forecast_report(snapshot.subject(progress), "picture")


COMMANDS = [
    Command("export.dialog", "&Export…", "File", _export, "Ctrl+Shift+E", has_forecast, 40),
    Command(
        "export.season_picture",
        "Save the season as a pic&ture…",
        "File",
        _save_season_picture,
        enabled=has_forecast,
        group=40,
    ),
    Command(
        "export.copy_season_picture",
        "Copy the season as a &picture",
        "Edit",
        _copy_season_picture,
        enabled=has_forecast,
        group=20,
    ),
    Command("view.ask", "&Ask anything…", "View", _ask, "Ctrl+K", has_forecast, 40),
    Command("export.seasons", "Simulated seaso&ns…", "View", _browse, "Ctrl+B", has_forecast, 40),
]
