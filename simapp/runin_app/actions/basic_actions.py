"""The commands that any document window has: files, undo, views and help."""

import sys
from typing import get_args

from PySide6.QtGui import QKeySequence

from runin.report.tables.forecast_tables import projected_table
from runin_app import theme
from runin_app.actions import open_and_save
from runin_app.actions.command import Command, Role
from runin_app.state.document import Document
from runin_app.state.settings import choose_theme
from runin_app.widgets import messages
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.table_view import copy_table
from runin_app.widgets.task import run_task

Key = QKeySequence.StandardKey


def _show_guide(window: DocumentWindow) -> None:
    from runin_app.dialogs.guide import Guide

    Guide(window).show()


def _show_about(window: DocumentWindow) -> None:
    from importlib.metadata import version

    messages.tell(
        window,
        f"Run-In {version('runin')}",
        "Forecasts where every team in a football league may finish, by fitting a time-weighted "
        "model (Dixon and Coles, 1997) to the matches played and simulating the rest.\n\n"
        "Built with Qt for Python, pyqtgraph, NumPy, Matplotlib and HiGHS.",
    )


def _offer_double_click(window: DocumentWindow) -> None:
    from runin_app.state import file_association as association

    is_on = association.is_associated()
    answer = messages.ask(
        window,
        "Open .runin files in this copy of Run-In when you double-click them?",
        ["Turn On", *["Turn Off"] * is_on],
        "It is on already. If you have moved Run-In, turn it on again."
        if is_on
        else "This affects only your account, and you can turn it off here.",
    )
    if answer == "Turn On":
        run_task(window, "Saving…", lambda _: association.associate(association.window_program()))
        window.show_status("Double-clicking a .runin file now opens it")
    elif answer == "Turn Off":
        run_task(window, "Saving…", lambda _: association.dissociate())
        window.show_status("Double-clicking a .runin file no longer opens it")


def _has_settled(document: Document) -> bool:
    return document.forecast is not None and document.forecaster.is_settled


def _copy_table(window: DocumentWindow) -> None:
    assert window.document.forecast is not None
    copy_table(projected_table(window.document.forecast, window.document.proofs))
    window.show_status("Copied the projected table")


def _theme(choice: theme.Choice) -> Command:
    return Command(
        f"theme.{choice}",
        f"&{choice.capitalize()}",
        "View/&Theme",
        lambda _: choose_theme(choice),
        checked=lambda _: theme.chosen() == choice,
        group=90,
    )


COMMANDS: tuple[Command, ...] = (
    Command("file.open", "&Open…", "File", open_and_save.choose_and_open, Key.Open, group=10),
    Command("file.demo", "Open the &demo", "File", lambda w: w.open_sources(["demo"]), group=10),
    Command("file.save", "&Save", "File", open_and_save.save, Key.Save, group=30),
    Command("file.save_as", "Save &as…", "File", open_and_save.save_as, "Ctrl+Shift+S", group=30),
    Command(
        "file.quit", "&Quit", "File", lambda w: w.close(), "Ctrl+Q", group=90, role=Role.QuitRole
    ),
    Command(
        "edit.undo",
        "&Undo",
        "Edit",
        lambda window: window.document.undo(),
        Key.Undo,
        lambda document: document.undo_description is not None,
        group=10,
    ),
    Command(
        "edit.redo",
        "&Redo",
        "Edit",
        lambda window: window.document.redo(),
        Key.Redo,
        lambda document: document.redo_description is not None,
        group=10,
    ),
    Command("edit.copy", "&Copy the projected table", "Edit", _copy_table, None, _has_settled, 20),
    *map(_theme, get_args(theme.Choice)),
    Command("help.guide", "&How to read this", "Help", _show_guide, Key.HelpContents),
    Command("help.about", "&About Run-In", "Help", _show_about, role=Role.AboutRole),
)
if sys.platform != "darwin":  # There the bundle itself claims its files.
    _TITLE = "Open projects by double-clic&k…"
    COMMANDS += (Command("file.associate", _TITLE, "File", _offer_double_click, group=80),)
