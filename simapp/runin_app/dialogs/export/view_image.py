"""A picture of a view that paints itself, with nothing scrolled out of sight, and its words."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter, QRegion
from PySide6.QtWidgets import QAbstractItemView, QWidget

from runin.text_direction import isolate_names
from runin_app import theme
from runin_app.widgets.painted_list import HEADING_HEIGHT, PaintedList
from runin_app.widgets.text_painting import write

MOST_LINES = 60  # Of a longer list, such as a season's fixtures, only what is in sight is pictured.
_SCALE, _MARGIN, _HEAD, _LINE = 2, 20, 56, 20


def view_image(view: QAbstractItemView, league: str, title: str, footer: str) -> QImage:
    """Paint the view at twice its size, under the league and the title, over the footer."""
    footer, wrap = isolate_names(footer), Qt.TextFlag.TextWordWrap
    with _unscrolled(view) as size:
        foot = QRect(0, _HEAD + size.height() + 10, size.width(), 0)
        foot.setHeight(QFontMetrics(theme.font("small")).boundingRect(foot, wrap, footer).height())
        whole = QSize(size.width() + 2 * _MARGIN, foot.bottom() + 2 * _MARGIN)
        image = QImage(whole * _SCALE, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_SCALE)
        image.fill(theme.colour("paper"))
        with QPainter(image) as painter, theme.without_selection():
            painter.translate(_MARGIN, _MARGIN)
            write(painter, QRect(0, 0, size.width(), _LINE), league, tone="muted", kind="strong")
            write(painter, QRect(0, _LINE, size.width(), _HEAD - _LINE - 6), title, kind="headline")
            painter.setFont(theme.font("small"))
            painter.setPen(theme.colour("muted"))
            painter.drawText(foot, wrap, footer)
            area = QRegion(QRect(QPoint(), size))
            view.render(painter, QPoint(0, _HEAD), area, QWidget.RenderFlag.DrawChildren)
    image.setDevicePixelRatio(1)
    return image


def view_lines(view: QAbstractItemView) -> list[str]:
    """Return what a screen reader would say of each row or part of the picture."""
    model, sight = view.model(), view.viewport().rect()
    parts = [model.index(number, 0) for number in range(model.rowCount())]
    if isinstance(view, PaintedList) and len(parts) > MOST_LINES:
        parts = [part for part in parts if sight.intersects(view.visualRect(part))]
    texts = (part.data(Qt.ItemDataRole.AccessibleTextRole) for part in parts)
    return [text.replace(".\n", ". ").replace("\n", "; ") for text in texts if text]


def write_png(image: QImage, file: IO[bytes], texts: Mapping[str, str]) -> None:
    """Encode a picture on any thread. `save_export.image_from` says why Qt does not."""
    from PIL import Image, PngImagePlugin

    metadata = PngImagePlugin.PngInfo()
    for key, text in texts.items():
        metadata.add_text(key, text)
    size, pixels = (image.width(), image.height()), bytes(image.constBits())
    Image.frombytes("RGB", size, pixels, "raw", "BGRX").save(file, "png", pnginfo=metadata)


@contextmanager
def _unscrolled(view: QAbstractItemView) -> Iterator[QSize]:
    """Enlarge the view until it needs no scroll bars, and yield the size of what it shows."""
    before, bars = view.size(), (view.horizontalScrollBar(), view.verticalScrollBar())
    scrolled = [bar.value() for bar in bars]
    size = before + QSize(bars[0].maximum(), bars[1].maximum())
    if isinstance(view, PaintedList):
        if len(view.lines) > MOST_LINES:
            yield QSize(view.viewport().width(), before.height())
            return
        size.setHeight(HEADING_HEIGHT + view.line_height * max(len(view.lines), 1))
    limit = view.maximumSize()
    view.setMaximumSize(limit.expandedTo(size))
    view.resize(size.expandedTo(before))
    view.doItemsLayout()
    try:
        yield size
    finally:
        view.setMaximumSize(limit)
        view.resize(before)
        view.doItemsLayout()
        for bar, value in zip(bars, scrolled, strict=True):
            bar.setValue(value)
