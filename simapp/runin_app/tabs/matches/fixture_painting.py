"""Lays out and paints a row of the fixture list."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from runin.competition.match import OUTCOMES, Outcome
from runin.grammar import dashed
from runin.report.text.numbers import format_chance
from runin_app import theme
from runin_app.tabs.matches.fixture_rows import Row
from runin_app.widgets.painted_list import side_by_side
from runin_app.widgets.score_box import shown_score
from runin_app.widgets.text_painting import CENTRE, LEFT, RIGHT, write, write_heading, write_name

SIDES: tuple[Outcome, Outcome] = ("home", "away")
_ROOMY = 640
_MARK_WIDTH = 22
_CARD_STEP, _RED_CARD = 11, "#d92b2b"
_ROUND_HINT = "Chances are for 90 minutes. A circle picks who goes through."
_PIN_WORDS = ("Home", "Draw", "Away")


class Button(NamedTuple):
    """One of a row's buttons, which pins an outcome, or that side as the winner of the tie."""

    outcome: Outcome
    pins_tie: bool = False


class Parts(NamedTuple):
    when: QRect
    home: QRect
    score: QRect
    away: QRect
    pins: tuple[QRect, ...]
    last: QRect  # The importance, or any remarks.

    @property
    def marks(self) -> tuple[QRect, QRect]:
        """The buttons beside the score that pin the home and the away side to win their tie."""
        top, height = self.score.top(), self.score.height()
        lefts = self.score.left() - _MARK_WIDTH, self.away.left()
        return QRect(lefts[0], top, _MARK_WIDTH, height), QRect(lefts[1], top, _MARK_WIDTH, height)


def parts_of(area: QRect) -> Parts:
    when, score, pin, last = (82, 56, 52, 84) if area.width() >= _ROOMY else (52, 40, 38, 68)
    name = (area.width() - when - score - 3 * pin - last - 8) // 2
    cells = side_by_side(area, area.left() + 8, (when, name, score, name, pin, pin, pin, last))
    pins = tuple(cells[4:7])
    return Parts(cells[0], cells[1], cells[2], cells[3], pins, cells[7].adjusted(8, 0, -2, 0))


def paint_heading(painter: QPainter, area: QRect) -> None:
    parts = parts_of(area)
    for cell, title, align in (
        (parts.when, "When", LEFT),
        (parts.score, "Score", CENTRE),
        *((cell, word, CENTRE) for cell, word in zip(parts.pins, _PIN_WORDS, strict=True)),
        (parts.last.adjusted(-8, 0, 2, 0), "Importance", CENTRE),
    ):
        write_heading(painter, cell, title, align)


def paint_round(painter: QPainter, area: QRect, title: str, has_hint: bool) -> None:
    painter.fillRect(area, theme.colour("wash"))
    inside = area.adjusted(8, 0, -8, 0)
    write(painter, inside, title, LEFT, "ink", "strong")
    if has_hint:
        inside.setLeft(inside.left() + painter.fontMetrics().horizontalAdvance(title) + 16)
        write(painter, inside, _ROUND_HINT, RIGHT, "muted", "small")


def paint_row(
    painter: QPainter, area: QRect, row: Row, is_active: bool, hovered: Button | None
) -> None:
    """Paint a row. An active row, hovered or selected, shows everything that can be clicked."""
    parts, match = parts_of(area), row.match
    if row.edit or (row.tie and row.tie.pinned):
        painter.fillRect(area, theme.colour("whatif", 0.09))
        painter.fillRect(area.left(), area.top(), 3, area.height(), theme.colour("whatif"))
    if row.starts_group:
        painter.fillRect(area.left(), area.top(), area.width(), 1, theme.colour("rule"))
    if match.in_play:
        write(painter, parts.when, match.in_play.clock, LEFT, "bad", "strong")
    elif row.shows_when or is_active or area.top() <= 0:
        write(painter, parts.when, row.when(area.width() >= _ROOMY), LEFT, "muted", "small")
    winner, tone = row.pinned or match.outcome, "ink" if row.is_due else "muted"
    inset = _MARK_WIDTH + 2 if row.tie else 0
    home, away = parts.home.adjusted(0, 0, -inset, 0), parts.away.adjusted(inset, 0, 0, 0)
    if len(letter := row.group.rpartition(" ")[2]) <= 2 and letter:
        write(painter, home, letter, LEFT, "muted", "small")
        home.setLeft(home.left() + 14)
    if match.in_play:
        home_room, away_room = (cards * _CARD_STEP for cards in match.in_play.red_cards)
        home.setRight(home.right() - home_room)
        for start, room in ((home.right() + 4, home_room), (away.left(), away_room)):
            for left in range(start, start + room, _CARD_STEP):
                _fill(painter, QRect(left, area.center().y() - 5, 8, 12), QColor(_RED_CARD), 1)
        away.setLeft(away.left() + away_room)
    write_name(painter, home, match.home, RIGHT, tone, "strong" if winner == "home" else "body")
    write_name(painter, away, match.away, LEFT, tone, "strong" if winner == "away" else "body")
    if tie := row.tie:
        for cell, side, team in zip(parts.marks, SIDES, match.fixture[:2], strict=True):
            if team == tie.winner:
                _paint_mark(painter, cell, "whatif" if tie.pinned or row.edit else "muted", True)
            elif is_active or not tie.winner or tie.pinned:
                _paint_mark(painter, cell, "whatif" if hovered == (side, True) else "edge", False)
    if row.remarks:
        remarks = ", ".join(row.remarks)
        write(painter, parts.last, remarks, LEFT, "whatif" if row.edit else "muted", "small")
    if row.edit and row.edit.removed:
        across = parts.home.united(parts.away)
        painter.fillRect(
            across.left(), area.center().y() + 1, across.width(), 1, theme.colour(tone)
        )
        return
    _paint_score(painter, parts.score, row, is_active)
    for number, (cell, outcome) in enumerate(zip(parts.pins, OUTCOMES, strict=True)):
        if row.chances or is_active or outcome == row.pinned:
            _paint_pin(
                painter, cell.adjusted(1, 2, -1, -2), row, number, hovered == Button(outcome)
            )


def paint_importance(painter: QPainter, area: QRect, share: float, is_current: bool) -> None:
    """Paint a bar scaled to the most important match left, faint while it is being recomputed."""
    cell = parts_of(area).last
    bar = QRectF(cell.left(), cell.center().y() - 2, max(2, cell.width() * share), 6)
    _fill(painter, bar, theme.colour("muted", 0.7 if is_current else 0.18), 2)


def _paint_mark(painter: QPainter, cell: QRect, tone: str, is_ticked: bool) -> None:
    centre = QRectF(cell).center()
    painter.setPen(QPen(theme.colour(tone), 1.4))
    painter.setBrush(theme.colour(tone if is_ticked else "card"))
    painter.drawEllipse(centre, 6.5, 6.5)
    if is_ticked:
        painter.setPen(QPen(theme.colour("card"), 1.7))
        painter.drawPolyline([centre + QPointF(*at) for at in ((-3.2, 0), (-1, 2.4), (3.2, -2.4))])


def _paint_score(painter: QPainter, cell: QRect, row: Row, is_active: bool) -> None:
    score = shown_score(row.match)
    if state := row.match.in_play:
        _fill(painter, cell.adjusted(3, 3, -3, -3), theme.colour("bad"))
        write(painter, cell, dashed(state.score), CENTRE, "card", "strong")
        return
    if is_active:
        _fill(painter, cell.adjusted(6, 3, -6, -3), theme.colour("card"), edge="edge")
    if not score:
        write(painter, cell, "v", CENTRE, "muted", "small")
    else:
        write(painter, cell, score, CENTRE, "whatif" if row.pinned else "ink", "strong")


def _paint_pin(painter: QPainter, cell: QRect, row: Row, number: int, is_hovered: bool) -> None:
    """Paint a pin button, with a bar along its foot whose length is the outcome's chance."""
    outcome = OUTCOMES[number]
    text = format_chance(row.chances[number], 0) if row.chances else _PIN_WORDS[number]
    if outcome == row.pinned:
        _fill(painter, cell, theme.colour("whatif"))
        write(painter, cell, text, CENTRE, "card", "small")
        return
    _fill(painter, cell, theme.colour("wash"), edge="whatif" if is_hovered else None)
    if row.chances and not row.pinned:
        bar = QRectF(
            cell.left(), cell.bottom() - 4, 1 + (cell.width() - 1) * row.chances[number], 5
        )
        _fill(painter, bar, theme.colour(outcome), 1)
        cell = cell.adjusted(0, 0, 0, -3)
    write(
        painter, cell, text, CENTRE, "ink" if row.chances and not row.pinned else "muted", "small"
    )


def _fill(
    painter: QPainter,
    area: QRect | QRectF,
    colour: QColor,
    radius: int = 3,
    edge: str | None = None,
) -> None:
    painter.setPen(theme.colour(edge) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)
