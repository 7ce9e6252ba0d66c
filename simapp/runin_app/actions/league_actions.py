"""Commands that download, create and organise a league. Their dialogs load on first use."""

from PySide6.QtGui import QKeySequence

from runin_app.actions.command import Command
from runin_app.state.document import Document
from runin_app.widgets.document_window import DocumentWindow


def new_league(window: DocumentWindow) -> None:
    from runin_app.dialogs.league import new_league_dialog

    new_league_dialog.create_league(window)


def get_league(window: DocumentWindow) -> None:
    from runin_app.dialogs.league import download_dialog

    download_dialog.get_league(window)


def refresh(window: DocumentWindow) -> None:
    from runin_app.dialogs.league import download_dialog

    download_dialog.refresh(window)


def enter_results(window: DocumentWindow) -> None:
    from runin_app.dialogs.league import results_sheet

    results_sheet.enter_results(window)


def edit_teams(window: DocumentWindow) -> None:
    from runin_app.dialogs.league import teams_dialog

    teams_dialog.edit_teams(window)


def edit_looks(window: DocumentWindow) -> None:
    from runin_app.dialogs.league.club_looks_dialog import ClubLooksDialog

    ClubLooksDialog(window, window.document).ask()


def edit_expectations(window: DocumentWindow) -> None:
    from runin_app.dialogs.league.expectations_dialog import ExpectationsDialog

    ExpectationsDialog(window, window.document).ask()


def start_next_season(window: DocumentWindow) -> None:
    from runin_app.dialogs.league import next_season_dialog

    next_season_dialog.start_next_season(window)


def was_downloaded(document: Document) -> bool:
    return document.project.origin.download is not None


COMMANDS = (
    Command(
        "league.new", "&New league…", "File", new_league, QKeySequence.StandardKey.New, group=10
    ),
    Command("league.get", "&Get a competition…", "File", get_league, "Ctrl+G", group=10),
    Command("league.refresh", "Re&fresh download", "File", refresh, "F5", was_downloaded, 20),
    Command("league.results", "&Enter results…", "League", enter_results, "Ctrl+E", group=10),
    Command("league.expect", "Your e&xpectations…", "League", edit_expectations, group=10),
    Command("league.looks", "&Colours and short names…", "League", edit_looks, group=30),
    Command("league.teams", "Rename or withdraw a &team…", "League", edit_teams, group=30),
    Command("league.next", "Start &next season…", "League", start_next_season, group=70),
)
