"""The bracket as a view, in which a click or the space bar pins a team to win a tie."""

from collections.abc import Hashable, Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu

from runin.report.text.numbers import format_chance
from runin_app.tabs.season.bracket.card_layout import Layout, lay_out
from runin_app.tabs.season.bracket.card_painter import lines_of, paint_bracket
from runin_app.tabs.season.bracket.tie_cards import Bracket, Card, Entry, Side
from runin_app.widgets.canvas_view import CanvasView, Spot
from runin_app.widgets.plain_text import literal

MOST_IN_A_TIP = 8
STILL = 4  # Pixels that a resting pointer may drift.
_MEASURES = {
    "gets_here": "to be here",
    "wins_tie": "to win the tie",
    "wins_final": "to win the final",
}
_KEYS = {
    "gets_here": "Blue: the chance of being there",
    "wins_tie": "Green: the chance of winning the tie",
    "wins_final": "Gold: the chance of winning the final",
}


class BracketView(CanvasView):
    advanced = Signal(str, str)  # A team, and the round that it is pinned to win or no longer.
    _clicked: tuple[QPoint, Hashable] | None = None  # Qt asks `indexAt` during `__init__`.

    def __init__(self) -> None:
        super().__init__("Bracket", "Space picks the team to win the tie. Enter opens the team.")
        self.bracket: Bracket | None = None
        self.arrangement: Layout | None = None

    def show_bracket(self, bracket: Bracket) -> None:
        self.bracket = bracket
        self.rearrange()

    def key(self) -> str:
        """Explain the marks that are on show."""
        shown = [(card, entry) for card, _, entry in (s.content for s in self.spots) if entry]
        measures = {card.measure for card, entry in shown if entry.chance}
        marks = {
            "Right-click a slot to pick its winner": not shown,
            "Click a team to pick it as the winner, or right-click for more teams": any(
                card.is_open for card, _ in shown
            ),
            **{text: measure in measures for measure, text in _KEYS.items()},
            "Purple: your picks": any(card.is_pinned or entry.is_pinned for card, entry in shown),
            "(4) Penalties": any("(" in "".join(entry.goals) for _, entry in shown),
        }
        return "      ".join(text for text, is_shown in marks.items() if is_shown)

    def arrange(self, room: QSize) -> tuple[Sequence[Spot], QSize]:
        if self.bracket is None:
            return [], QSize()
        self.arrangement = layout = lay_out(self.bracket, room)
        cards = [*(card for cards in self.bracket.rounds for card in cards), *self.bracket.extras]
        spots = []
        for box in (*(layout.boxes[card.name] for card in cards), layout.trophy):
            for side, rank, area in lines_of(box, layout):
                entry = side.entries[rank] if side.entries else None
                team = entry.team if entry else None
                key = box.card.name, team or side.words
                spots.append(Spot(area, key, team, (box.card, side, entry)))
        return spots, layout.size

    def paint(self, painter: QPainter, visible: QRect) -> None:
        if self.arrangement:
            hovered = self.hovered.team if self.hovered else None
            paint_bracket(painter, self.arrangement, visible, self.team, hovered)

    def describe(self, spot: Spot) -> str:
        card, side, entry = spot.content
        title = (
            card.name
            if card.name.startswith(card.round[:-1]) or len(card.sides) == 1
            else f"{card.round}, {card.name}"
        )
        if entry is None:
            return f"{title}\n{side.words}"
        lines = [f"{entry.team}: {_status(card, entry)}", title]
        if card.measure == "wins_tie":
            one, other = (each.entries[0].team for each in card.sides)
            lines.append(f"{one} v {other}" + f": {card.result}" * bool(card.result))
        elif len(side.entries) > 1:
            lines += ["", f"{side.words}:", *(_listed(e) for e in side.entries[:MOST_IN_A_TIP])]
            if (more := len(side.entries) - MOST_IN_A_TIP) > 0:
                lines.append(f"and {more} more")
        if _can_pin(card, entry):
            lines += [
                "",
                "Click to take the pick back" if entry.is_pinned else "Click to pick as the winner",
            ]
        return "\n".join(lines)

    def press(self, spot: Spot) -> None:
        card, _, entry = spot.content
        if _can_pin(card, entry):
            self.advanced.emit(entry.team, card.round)

    def hover(self, spot: Spot | None) -> None:
        super().hover(spot)
        can_pin = spot is not None and _can_pin(spot.content[0], spot.content[2])
        self.setCursor(Qt.CursorShape.PointingHandCursor if can_pin else Qt.CursorShape.ArrowCursor)

    def indexAt(self, point: QPoint) -> QModelIndex:
        """A pin may move its team. Until the pointer moves too, it still points at that team."""
        if self._clicked and (point - self._clicked[0]).manhattanLength() <= STILL:
            for number, spot in enumerate(self.spots):
                if spot.key == self._clicked[1]:
                    return self.model().index(number, 0)
        return super().indexAt(point)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._clicked = None
        super().scrollContentsBy(dx, dy)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (
            self._clicked
            and (event.position().toPoint() - self._clicked[0]).manhattanLength() > STILL
        ):
            self._clicked = None
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_at(point := event.position().toPoint())
        super().mousePressEvent(event)
        self._clicked = (point, spot.key) if spot else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_at(event.position().toPoint())
        if spot and spot.team and not _can_pin(spot.content[0], spot.content[2]):
            self.team_activated.emit()
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        spot = self.spot_at(event.pos()) if is_by_mouse else self.current
        has_teams = spot is not None and bool(spot.team or spot.content[1].unlisted)
        if spot is None or not has_teams or not spot.content[0].is_open:
            super().contextMenuEvent(event)
            return
        corner = self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())
        self._menu(*spot.content[:2]).popup(event.globalPos() if is_by_mouse else corner)

    def _menu(self, card: Card, side: Side) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(literal(f"Pick to win: {card.round}")).setEnabled(False)
        for entry in (*side.entries, *side.unlisted):
            figure = format_chance(entry.chance) if entry.chance else ""
            action = menu.addAction(f"{literal(entry.team)}\t{figure}")
            action.setCheckable(True)
            action.setChecked(entry.is_pinned)
            action.triggered.connect(partial(self._choose, entry.team, card.round))
        return menu

    def _choose(self, team: str, round_name: str, checked: bool = False) -> None:
        self.team_selected.emit(team)
        self.advanced.emit(team, round_name)


def _can_pin(card: Card, entry: Entry | None) -> bool:
    return entry is not None and (card.is_open or entry.is_pinned)


def _status(card: Card, entry: Entry) -> str:
    if entry.chance:
        text = f"{format_chance(entry.chance)} {_MEASURES[card.measure]}"
    elif entry.has_won is not None or card.measure == "wins_final":
        text = "lost" if entry.has_won is False else "won"
    else:
        text = "certain to be here"
    return text + " (picked)" * (entry.is_pinned or (card.is_pinned and entry.has_won is not None))


def _listed(entry: Entry) -> str:
    return f"{entry.team}  {format_chance(entry.chance) if entry.chance else '✓'}"
