"""The commands that show what has changed, and update several projects at once."""

from functools import partial

from runin_app.actions.command import Command, has_forecast
from runin_app.actions.open_and_save import save
from runin_app.widgets.document_window import DocumentWindow


def _show_changes(window: DocumentWindow) -> None:
    from runin_app.dialogs.changes_dialog import ChangesDialog

    ChangesDialog(window, window.document).ask()


def _update(window: DocumentWindow) -> None:
    from runin_app.dialogs.export.update_dialog import UpdateDialog

    dialog = UpdateDialog(window, partial(save, window))
    dialog.list_remembered()
    dialog.ask()


COMMANDS = (
    Command("file.update", "&Update projects…", "File", _update, "Ctrl+Shift+R", group=20),
    Command("view.changes", "&What changed…", "View", _show_changes, None, has_forecast, 40),
)
