"""The round's matches, each with a score box, its chances and what hangs on it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from runin.analysis.round_preview import CheeringGuide, RoundMatch
from runin.competition.match import OUTCOMES, Outcome
from runin.grammar import dashed, day_and_month
from runin.report.text import round_sentences as words
from runin.report.text.numbers import format_chance
from runin_app import theme
from runin_app.widgets.painted_list import PaintedList, side_by_side
from runin_app.widgets.score_box import ScoreBox, shown_score
from runin_app.widgets.text_painting import CENTRE, LEFT, RIGHT, fitted_name, write, write_name

_LOWEST_LINE, _TALLEST_LINE, _TOP_LINE, _UNDER_LINE = 42, 104, 23, 16
_WHEN, _SCORE, _RESULT, _TYPING = 46, 54, 50, 96
_KEYS = {outcome[0]: outcome for outcome in OUTCOMES}


class MatchLine(NamedTuple):
    entry: RoundMatch
    stake: str
    is_own: bool  # The chosen team plays in it.
    description: str
    advice: str = ""  # Whom to cheer for, if the match matters to the chosen team.
    cheer_for: tuple[Outcome, ...] = ()


class _Parts(NamedTuple):
    when: QRect
    home: QRect
    score: QRect
    away: QRect
    results: tuple[QRect, ...]


def match_lines(guide: CheeringGuide) -> list[MatchLine]:
    preview, lines = guide.preview, []
    for entry in preview.matches:
        match = entry.match
        score = shown_score(match) or match.in_play or ""
        line = MatchLine(
            entry,
            words.match_line(preview, entry),
            guide.team in match.pair,
            f"{match.fixture} {score}".strip(),
        )
        if entry in preview.open:
            game, advice = guide.games.get(match.fixture), words.cheer_for(guide, match.fixture)
            advice = "a draw" if game and game.cheer_for == ("draw",) else advice
            said = (words.stake_sentence(preview, each) for each in (entry.stake, game) if each)
            line = line._replace(
                advice="" if advice == words.NO_CLEAR_EFFECT else advice,
                cheer_for=game.cheer_for if game else (),
                description="\n".join([line.description, *dict.fromkeys(said)]),
            )
        lines.append(line)
    return lines


class RoundList(PaintedList):
    lines: Sequence[MatchLine]

    pinned = Signal(object, object)  # A fixture, and its pin or None.

    def __init__(self) -> None:
        super().__init__("This round. Type a score, or H, D or A", _LOWEST_LINE)
        self.title = ""
        self._shown: object = None
        self.box = ScoreBox(self.viewport())
        self.box.entered.connect(self.pinned)
        self.box.stepped.connect(self._step)
        self.verticalScrollBar().valueChanged.connect(self._place_box)
        self.setMouseTracking(True)

    def show_round(self, title: str, lines: Sequence[MatchLine]) -> None:
        self.title = title
        self.show_lines(lines, [line.entry.match.fixture for line in lines])
        self._fit()
        # The chosen team's match is brought into sight once, or else the first still to be played.
        wanted = min(
            lines, key=lambda each: (not each.is_own, not each.entry.chances), default=None
        )
        if (
            shown := (title, wanted and wanted.is_own and wanted.entry.match.fixture)
        ) != self._shown:
            self._shown = shown
            if wanted:
                index = self.model().index(lines.index(wanted), 0)
                self.scrollTo(index, self.ScrollHint.PositionAtCenter)

    def score_area(self, number: int) -> QRect:
        return self._parts(self.line_area(number)).score

    def result_area(self, number: int, outcome: Outcome) -> QRect:
        return self._parts(self.line_area(number)).results[OUTCOMES.index(outcome)]

    def describe(self, number: int) -> str:
        return self.lines[number].description

    def paint_heading(self, painter: QPainter, area: QRect) -> None:
        cells = self._parts(area).results
        write(painter, area.adjusted(0, 0, -3 * _RESULT, 0), self.title, LEFT, "ink", "heading")
        for cell, title in zip(cells, ("Home", "Draw", "Away"), strict=True) if self.lines else ():
            room = QRect(cell.left(), area.bottom() - 16, cell.width(), 14)
            write(painter, room, title, CENTRE, "muted", "small")

    def paint_line(self, painter: QPainter, area: QRect, number: int) -> None:
        line, parts = self.lines[number], self._parts(area)
        match = line.entry.match
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme.colour("rule", 0.6))
        if line.is_own:
            painter.fillRect(
                area.left(), area.top() + 3, 3, area.height() - 6, theme.colour("accent")
            )
        under = QRect(parts.home.left(), parts.home.bottom() + 1, 0, _UNDER_LINE)
        if match.date and parts.when.width():
            write(painter, parts.when, f"{match.date:%a}", LEFT, "muted", "small")
            day = QRect(parts.when.left(), under.top() - 2, _WHEN, _UNDER_LINE)
            write(painter, day, day_and_month(match.date), LEFT, "muted", "tiny")
        for cell, name, side, align in (
            (parts.home, match.home, "home", RIGHT),
            (parts.away, match.away, "away", LEFT),
        ):
            tone = "good" if side in line.cheer_for else "ink" if line.entry.chances else "muted"
            write_name(painter, cell, name, align, tone, "strong")
        self._paint_score(painter, parts.score, line.entry)
        under.setRight(parts.away.right())
        clock = str(match.in_play).partition(" ")[2] if match.in_play else ""
        note = " · ".join(filter(None, [clock, line.stake]))
        write(painter, under, note, CENTRE, "whatif" if clock else "muted", "small")
        for column, cell in enumerate(parts.results if line.entry.chances else ()):
            self._paint_result(painter, cell.adjusted(2, 1, -2, -1), line, column)
        under.setLeft(parts.results[0].left() - 10)
        under.setRight(parts.results[-1].right() - 2)
        full = f"Cheer for {line.advice}" * bool(line.advice)
        fits = fitted_name(full, "small", under.width()) == full
        write(painter, under, full if fits else line.advice, RIGHT, "good", "small")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        text, key = event.text().casefold(), event.key()
        is_plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self.current < 0 or not is_plain:
            super().keyPressEvent(event)
        elif text in _KEYS:
            self._toggle(self.current, _KEYS[text])
        elif text.isdecimal() or key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self._type(text if text.isdecimal() else "")
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.pinned.emit(self.lines[self.current].entry.match.fixture, None)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        number, target = self._under(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and target is not None:
            self._type() if target is True else self._toggle(number, target)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        _, target = self._under(event.position().toPoint())
        shapes = Qt.CursorShape
        pointer = shapes.PointingHandCursor if target else shapes.ArrowCursor
        self.setCursor(shapes.IBeamCursor if target is True else pointer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        self.fit_lines(_LOWEST_LINE, _TALLEST_LINE)
        self._place_box()

    def _type(self, typed: str = "") -> None:
        match = self.lines[self.current].entry.match
        shown = str(match.in_play or "") if match.score is None else dashed(match.score)
        self.box.begin(match.fixture, self._box_area(self.current), shown, typed)

    def _place_box(self) -> None:
        if (number := self.number_of(self.box.fixture)) < 0:
            self.box.cancel()
        else:
            self.box.place(self._box_area(number))

    def _box_area(self, number: int) -> QRect:
        wider = (_TYPING - _SCORE) // 2
        return self.score_area(number).adjusted(-wider, -2, wider, 2)

    def _step(self, rows: int) -> None:
        self.go_to(min(max(self.current + rows, 0), len(self.lines) - 1))

    def _toggle(self, number: int, outcome: Outcome) -> None:
        entry = self.lines[number].entry
        self.pinned.emit(entry.match.fixture, None if outcome == entry.pinned else outcome)

    def _under(self, point: QPoint) -> tuple[int, Outcome | Literal[True] | None]:
        """Return the line at a point, and the result there, or True for its score box."""
        if (number := self.indexAt(point).row()) < 0:
            return number, None
        if self.score_area(number).contains(point):
            return number, True
        results = OUTCOMES if self.lines[number].entry.chances else ()
        return number, next(
            (o for o in results if self.result_area(number, o).contains(point)), None
        )

    def _parts(self, area: QRect) -> _Parts:
        when = _WHEN * (len({line.entry.match.date for line in self.lines}) > 1)
        name = (area.width() - 12 - when - _SCORE - 3 * _RESULT) // 2
        top = area.top() + (area.height() - _TOP_LINE - _UNDER_LINE) // 2 + 1
        widths = when, name, _SCORE, name, _RESULT, _RESULT, _RESULT
        cells = side_by_side(QRect(0, top, 0, _TOP_LINE), area.left() + 10, widths)
        day, home, score, away, *results = cells
        return _Parts(day, home, score.adjusted(6, 0, -6, 0), away, tuple(results))

    def _paint_score(self, painter: QPainter, cell: QRect, entry: RoundMatch) -> None:
        match = entry.match
        is_typed = bool(match.in_play) or (entry.is_supposed and match.played)
        if is_typed or not match.played:
            painter.setPen(theme.colour("whatif" if is_typed else "edge"))
            painter.setBrush(theme.colour("card"))
            painter.drawRoundedRect(QRectF(cell).adjusted(0.5, 1.5, -0.5, -1.5), 4, 4)
        text = shown_score(match) or str(match.in_play or "–").partition(" ")[0]
        tone = "whatif" if is_typed else "ink" if match.played else "edge"
        write(painter, cell, text, CENTRE, tone, "strong")

    def _paint_result(self, painter: QPainter, cell: QRect, line: MatchLine, column: int) -> None:
        outcome, chance, pinned = OUTCOMES[column], line.entry.chances[column], line.entry.pinned
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("whatif" if outcome == pinned else "wash"))
        painter.drawRoundedRect(cell, 3, 3)
        if not pinned:
            bar = QRectF(cell.left(), cell.bottom() - 2, chance * cell.width(), 3)
            painter.setBrush(theme.colour(outcome))
            painter.drawRoundedRect(bar, 1.5, 1.5)
        if outcome == pinned:
            write(painter, cell, "Picked", CENTRE, "card", "small")
        else:
            tone = "muted" if pinned else "ink"
            above = cell.adjusted(0, 0, 0, -2)
            write(painter, above, format_chance(chance, 0), CENTRE, tone, "figures")
