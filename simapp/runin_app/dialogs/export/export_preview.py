"""The preview of the table or picture that is about to be exported."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from runin.progress import Progress
from runin.report.content import Table
from runin_app import theme
from runin_app.state.jobs import Job
from runin_app.widgets.plain_text import Label
from runin_app.widgets.table_view import TableView
from runin_app.widgets.text_painting import CENTRE, write


class ExportPreview(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.message = Label(tone="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table, self.picture = TableView("Preview"), Picture()
        for page in (self.message, self.table, self.picture):
            self.addWidget(page)
        self.job = Job(self)
        self.job.ready.connect(self._show)
        self.job.progressed.connect(lambda share: self._say(f"Preparing a preview… {share:.0%}"))
        self.job.refused.connect(self._say)

    def prepare(self, work: Callable[[Progress], Table | QImage]) -> None:
        self._say("Preparing a preview…")
        self.job.start(work)

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.setCurrentWidget(self.message)

    def _show(self, result: Table | QImage) -> None:
        if isinstance(result, Table):
            self.setCurrentWidget(self.table)
            self.table.show_table(result)
        else:
            self.picture.show_image(result)
            self.setCurrentWidget(self.picture)


class Picture(QWidget):
    """An image, scaled to fit. It is faint while the next one is being drawn."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.image, self.is_faded, self._widest = QImage(), False, 0

    def show_image(self, image: QImage) -> None:
        self.image, self.is_faded = image, False
        self.update()

    def fade(self) -> None:
        self.is_faded = True
        self.update()

    def limit(self, width: int) -> None:
        """Show the image no wider than this, or as large as it fits if `width` is 0."""
        self._widest = width
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image.isNull():
                write(painter, self.rect(), "Drawing…" * self.is_faded, CENTRE, "muted")
                return
            ratio = self.devicePixelRatioF()
            room = QSize(min(self._widest or self.width(), self.width()), self.height())
            fitted = self.image.scaled(
                room * ratio,
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            width, height = fitted.width() / ratio, fitted.height() / ratio
            area = QRectF((self.width() - width) // 2, 0, width, height)
            painter.setOpacity(0.45 if self.is_faded else 1)
            painter.drawImage(area, fitted)
            painter.setPen(theme.colour("edge"))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
