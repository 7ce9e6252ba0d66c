"""A slider along the season, drawn as a time line."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSlider

from runin_app import theme
from runin_app.widgets.plain_text import tip

HEIGHT, LINE, INSET, KNOB, SNAP = 50, 25, 10, 7.5, 5


class Track(NamedTuple):
    """The layout of the slider's track, with positions measured in matches played."""

    length: int
    stops: Sequence[int]
    marks: Mapping[int, str]  # These labels, such as half-way, go above the line.
    calendar: Mapping[int, str]  # These go below it.


class SeasonSlider(QSlider):
    """A slider whose value is an index into its track's stops."""

    moved = Signal()  # Only the user's moves emit this.

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setPageStep(5)
        self.setAccessibleName("Forecast date")
        self.setToolTip(tip("Drag to forecast from an earlier day. Later results are ignored."))
        self.setFixedHeight(HEIGHT)
        self.setMinimumWidth(300)
        self.setFont(theme.font("small"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.track = Track(1, [0], {}, {})
        self.actionTriggered.connect(lambda: self.move_to(self.sliderPosition()))

    def show_track(self, track: Track) -> None:
        self.track = track
        self.setMaximum(len(track.stops) - 1)
        self.setEnabled(len(track.stops) > 1)
        self.update()

    def move_to(self, stop: int) -> None:
        before = self.value()
        self.setValue(stop)
        if self.value() != before:
            self.moved.emit()

    def x_of(self, matches: int) -> float:
        return INSET + (self.width() - 2 * INSET) * matches / self.track.length

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            labels = self._mark_boxes().items()
            mark = next((at for at, box in labels if box.contains(event.position())), None)
            self._go_near(event.position().x() if mark is None else self.x_of(mark))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._go_near(event.position().x())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        stops = self.track.stops
        knob = QPointF(self.x_of(stops[self.value()]), LINE)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_calendar(painter)
            self._paint_marks(painter)
            for end, role, width in (
                (self.x_of(self.track.length), "rule", 2),
                (self.x_of(stops[-1]), "edge", 4),
                (knob.x(), "accent", 4),
            ):
                painter.setPen(QPen(theme.colour(role), width, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(QPointF(INSET, LINE), QPointF(end, LINE))
            painter.setPen(QPen(theme.colour("accent" if self.isEnabled() else "edge"), 2.5))
            painter.setBrush(theme.colour("accent" if self.hasFocus() else "card"))
            painter.drawEllipse(knob, KNOB - 1, KNOB - 1)

    def _go_near(self, x: float) -> None:
        def distance(index: int) -> float:
            stop = self.track.stops[index]
            return abs(self.x_of(stop) - x) - SNAP * (stop in self.track.marks)

        self.move_to(min(range(len(self.track.stops)), key=distance))

    def _mark_boxes(self) -> dict[int, QRectF]:
        boxes, limit = {}, float(self.width())
        for matches, text in sorted(self.track.marks.items(), reverse=True):
            width = self.fontMetrics().horizontalAdvance(text) + 6
            left = max(min(self.x_of(matches) - width / 2, limit - width), 0)
            boxes[matches], limit = QRectF(left, 0, width, 15), left
        return boxes

    def _paint_marks(self, painter: QPainter) -> None:
        for matches, box in self._mark_boxes().items():
            is_here = matches == self.track.stops[self.value()]
            painter.setPen(theme.colour("accent" if is_here else "muted"))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.track.marks[matches])
            x = round(self.x_of(matches)) + 0.5
            painter.drawLine(QPointF(x, LINE - 9), QPointF(x, LINE))

    def _paint_calendar(self, painter: QPainter) -> None:
        free = 0.0
        for matches, text in sorted(self.track.calendar.items()):
            x, width = round(self.x_of(matches)) + 0.5, self.fontMetrics().horizontalAdvance(text)
            if x >= free and x + width + 3 <= self.width():
                painter.setPen(theme.colour("rule"))
                painter.drawLine(QPointF(x, LINE), QPointF(x, LINE + 19))
                painter.setPen(theme.colour("muted"))
                painter.drawText(QPointF(x + 3, LINE + 19), text)
                free = x + width + 6
