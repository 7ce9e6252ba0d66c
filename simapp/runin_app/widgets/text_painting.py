"""Painting a line of text, for the lists and tables that paint themselves."""

from collections.abc import Mapping
from functools import cache, lru_cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from runin.competition.club_look import ClubLook
from runin.grammar import abbreviated
from runin.report.colours import fill_on, visible_on
from runin.text_direction import isolate_names
from runin_app import theme

_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
LEFT, RIGHT = _LINE | Qt.AlignmentFlag.AlignLeft, _LINE | Qt.AlignmentFlag.AlignRight
CENTRE = _LINE | Qt.AlignmentFlag.AlignHCenter
_DOT, MARK_WIDTH = 6, 11  # A club's mark is round, because the zones' marks are bars.
_looks: dict[str, ClubLook] = {}


def write(
    painter: QPainter,
    area: QRect,
    text: str,
    align: int = LEFT,
    tone: str | QColor = "ink",
    kind: theme.Type = "body",
) -> None:
    """Draw one line of plain text, elided if it does not fit."""
    if text:
        painter.setFont(theme.font(kind))
        painter.setPen(theme.colour(tone) if isinstance(tone, str) else tone)
        painter.drawText(area, align, isolate_names(_fitted(text, kind, area.width())))


def write_heading(painter: QPainter, area: QRect, title: str, align: int) -> None:
    """Draw a column heading at the bottom of `area`, on two lines if it does not fit on one."""
    fits = _fitted(title, "small", area.width()) == title
    top, _, bottom = ("", "", title) if fits or " " not in title else title.partition(" ")
    for text, rise in ((top, 28), (bottom, 16)):
        line = QRect(area.left(), area.bottom() - rise, area.width(), 14)
        write(painter, line, text, align, "muted", "small")


def write_name(
    painter: QPainter,
    area: QRect,
    team: str,
    align: int = LEFT,
    tone: str = "ink",
    kind: theme.Type = "body",
) -> int:
    """Draw a name, after its club's mark or, if aligned right, before it. Return their width."""
    look = _looks.get(team)
    room = area.width() - MARK_WIDTH * bool(look)
    text = fitted_name(team, kind, room)
    width = min(QFontMetrics(theme.font(kind)).horizontalAdvance(text), room)
    if look:
        left = area.left() + (room - width) // 2 * (align == CENTRE)
        x = area.right() + 1 - _DOT if align == RIGHT else left
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        edge, fill = _mark_colours(look.colour, theme.colour("paper").name())
        painter.setPen(QPen(edge, 0.7))
        painter.setBrush(fill)
        painter.drawEllipse(QRectF(x, area.top() + (area.height() - _DOT + 1) / 2, _DOT, _DOT))
        painter.restore()
        area = QRect(area.left() + MARK_WIDTH * (align != RIGHT), area.top(), room, area.height())
    write(painter, area, text, align, tone, kind)
    return width + MARK_WIDTH * bool(look)


def use_looks(looks: Mapping[str, ClubLook]) -> None:
    """Paint names with these short names and colours from now on. A process has one window."""
    _looks.clear()
    _looks.update(looks)
    _widest.cache_clear()


def fitted_name(team: str, kind: theme.Type, width: int) -> str:
    """Return the name to paint. If one team needs its short name in this width, all have theirs."""
    # Judged in bold, so that a team has one name whether or not it won.
    is_short = team in _looks and width < _widest("strong" if kind in ("body", "medium") else kind)
    return _abbreviated(_looks[team].short_name if is_short else team, kind, width)


def unclipped(text: str, width: int) -> str:
    """Return the text or, for a team's name that would be cut off, its short name."""
    is_cut = text in _looks and _fitted(text, "body", width) != text
    return _looks[text].short_name if is_cut else text


@cache
def _widest(kind: theme.Type) -> int:
    """Return the width of the longest name that has a short one."""
    names = (team for team, look in _looks.items() if look.short_name != team)
    return 1 + max(map(QFontMetrics(theme.font(kind)).horizontalAdvance, names), default=0)


@lru_cache(maxsize=512)
def _mark_colours(colour: str, paper: str) -> tuple[QColor, QColor]:
    return QColor(visible_on(colour, paper)), QColor(fill_on(colour, paper))


@lru_cache(maxsize=4096)
def _abbreviated(team: str, kind: theme.Type, width: int) -> str:
    return _fitted(abbreviated(team, lambda text: _fitted(text, kind, width) == text), kind, width)


@lru_cache(maxsize=4096)
def _fitted(text: str, kind: theme.Type, width: int) -> str:
    return QFontMetrics(theme.font(kind)).elidedText(text, Qt.TextElideMode.ElideRight, width)
