"""The strip that offers a new user three ways to a league of their own, above the demo."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from runin_app import theme
from runin_app.state.document import Document
from runin_app.state.settings import settings
from runin_app.widgets.buttons import button, link
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import ElidedLabel, Label, tip

_WAYS_IN = (
    ("league.get", "Get a competition…", "Download a real league or tournament"),
    ("file.open", "Open a file…", "Results in a spreadsheet, a CSV or a text file"),
    ("league.new", "Start your own…", "Type in the teams of a league, a tournament or a cup"),
)


def is_new_user() -> bool:
    """Return whether the user has never opened, saved or made a league, nor closed the strip."""
    return not any(map(settings().contains, ("welcomed", "last")))


class Welcome(QFrame):
    command_requested = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAccessibleName("Ways to start")
        self.buttons: list[QPushButton] = []
        for command, title, purpose in _WAYS_IN:
            request = partial(self.command_requested.emit, command)
            self.buttons.append(button(title, request, primary=not self.buttons))
            self.buttons[-1].setToolTip(tip(purpose))
        self.dismiss = link("Hide", self._retire)
        self.dismiss.setToolTip(tip("All three stay in the File menu"))
        words = ElidedLabel(
            "This league is made up. Forecast one that you care about:", tone="muted"
        )
        layout = row(
            Label("Welcome to Run-In.", "strong"), words, *self.buttons, None, self.dismiss
        )
        layout.setContentsMargins(theme.MARGIN, 5, theme.MARGIN, 5)
        self.setLayout(layout)
        document.opened.connect(self._retire)

    def _retire(self) -> None:
        settings().setValue("welcomed", True)
        self.hide()
