"""The line under a list of matches that moves on the clocks of all the matches in play."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from runin.competition.season import Season
from runin.project.edits.what_ifs import with_clocks_moved
from runin.report.text.live_text import in_play_sentence, live_scores
from runin_app import theme
from runin_app.state.document import Document
from runin_app.widgets.buttons import link
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import ElidedLabel, tip

_STEPS = (
    ("+1 min", 1, "Move every live match on by a minute"),
    ("+5 min", 5, "Move every live match on by five minutes"),
    ("Full time", None, "End every live match at its present score, as a what-if"),
)


def move_clocks(document: Document, minutes: int | None) -> None:
    """Move every live match on, or with None end it, as one step of undo."""
    what = "Move the live matches on" if minutes else "End the live matches"
    document.edit(what, with_clocks_moved(document.project, minutes))


class LiveBar(QWidget):
    moved = Signal(object)  # By some minutes, or None to the final whistle.

    def __init__(self) -> None:
        super().__init__()
        self.text = ElidedLabel(kind="strong", tone="bad")
        self.links = [link(text, partial(self.moved.emit, step)) for text, step, _ in _STEPS]
        for each, (_, _, purpose) in zip(self.links, _STEPS, strict=True):
            each.setToolTip(tip(purpose))
        self.setLayout(row((self.text, 1), *self.links, gap=theme.GAP))
        self.hide()

    def show_season(self, season: Season) -> None:
        self.text.setText(in_play_sentence(season))
        self.setToolTip(tip("\n".join(live_scores(season))))
        self.setVisible(bool(season.in_play))
