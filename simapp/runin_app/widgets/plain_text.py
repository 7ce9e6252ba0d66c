"""Labels and escapes for plain text, which Qt would otherwise read as markup or mnemonics."""

import html

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QGuiApplication, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QToolTip

from runin.text_direction import LEFT_TO_RIGHT, isolate_names
from runin_app import theme

LONGEST_UNWRAPPED_TIP = 80


def tip(text: str) -> str:
    """Escape text for a tooltip. Line breaks are kept, and long lines wrap."""
    if not text:
        return ""
    wraps = max(map(len, text.splitlines())) > LONGEST_UNWRAPPED_TIP
    text = isolate_names(text)
    return f'<p style="white-space:{"pre-wrap" if wraps else "pre"}">{html.escape(text)}</p>'


def literal(text: str) -> str:
    """Escape ampersands in the text of a button, tab, check box or menu item."""
    return isolate_names(text).replace("&", "&&")


class Label(QLabel):
    """A plain-text label. Its tone is ink, muted, accent, good, bad or whatif."""

    def __init__(
        self, text: str = "", kind: theme.Type = "body", tone: str = "ink", *, wrap: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setFont(theme.font(kind))
        self.setProperty("tone", tone)
        self.setWordWrap(wrap)

    def setText(self, text: str) -> None:
        super().setText(isolate_names(text))

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text().replace(LEFT_TO_RIGHT, ""))

    def show_message(self, text: str, tone: str) -> None:
        self.setText(text)
        self.set_tone(tone)

    def set_tone(self, tone: str) -> None:
        if tone != self.property("tone"):
            self.setProperty("tone", tone)
            self.style().polish(self)
            self.update()


class ElidedLabel(Label):
    """A one-line label that elides text which does not fit, and shows all of it in a tooltip."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.text()
        if self._is_cut_short():
            text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.setPen(theme.colour(self.property("tone")))
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, text)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and not self.toolTip() and self._is_cut_short():
            QToolTip.showText(event.globalPos(), tip(self.text()), self)
            return True
        return super().event(event)

    def _is_cut_short(self) -> bool:
        return self.sizeHint().width() > self.width()
