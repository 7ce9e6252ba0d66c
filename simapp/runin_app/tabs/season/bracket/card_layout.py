"""Places a bracket's cards: in two halves around the final if that fits better, or else in one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize

from runin_app.tabs.season.bracket.tie_cards import Bracket, Card

HEADING, CAPTION = 22, 14  # Above the columns, and above each card.
LEAST_PITCH, MOST_PITCH = 56, 230  # From one card to the next in the fullest column.
NARROWEST, WIDEST = 108, 250
LEAST_GAP, MOST_GAP = 12, 56
MOST_RIVALS = 4  # Listed under a slot's likeliest team.
LONGEST_TREE = 16

Links = Mapping[str, Sequence[Card]]
"""The cards that each card is joined to in earlier rounds."""


class Box(NamedTuple):
    card: Card
    area: QRect
    lines: int  # The most teams listed for each side.


class Layout(NamedTuple):
    boxes: dict[str, Box]  # By the card's name.
    trophy: Box
    headings: list[tuple[QRect, str]]
    links: list[tuple[Box, Box]]  # From a tie to the one that its winner plays next.
    lead: int  # The height of a side's first line.
    minor: int  # The height of each other line.
    size: QSize


class _Position(NamedTuple):
    card: Card
    round: int
    is_right: bool
    row: float  # Of its middle, among the `rows` of its part of the bracket.
    rows: int


def lay_out(bracket: Bracket, room: QSize) -> Layout:
    count, tall = len(bracket.rounds), room.height() - HEADING
    links, positions = _best_arrangement(bracket, room)
    is_halved = any(position.is_right for position in positions)
    columns = 2 * count - 1 if is_halved else count + 1
    gap = min(max(room.width() // columns - 200, LEAST_GAP), MOST_GAP)
    width = min(max((room.width() + gap) // columns - gap, NARROWEST), WIDEST)
    across = columns * (width + gap) - gap
    most_rows = max(position.rows for position in positions)
    is_roomy = max(most_rows, 2 + 2 * len(bracket.extras)) * 100 <= tall and width >= 150
    lead, minor = (28, 21) if is_roomy else (20, 16)
    has_list = any(len(position.card.sides) == 1 for position in positions)
    height = tall if has_list else min(tall, most_rows * MOST_PITCH)

    def column_at(column: int, top: int, length: int) -> QRect:
        return QRect(
            max(room.width() - across, 0) // 2 + column * (width + gap), top, width, length
        )

    def box(card: Card, column: int, middle: float, space: float) -> Box:
        fitting = int((space - CAPTION - 8) / len(card.sides) - lead) // minor
        lines = 1 + max(min(fitting, MOST_RIVALS) if len(card.sides) > 1 else fitting, 0)
        length = sum(lead + minor * (min(len(s.entries) or 1, lines) - 1) for s in card.sides)
        return Box(card, column_at(column, round(middle + (CAPTION - length) / 2), length), lines)

    def middle_of(position: _Position) -> float:
        return HEADING + position.row * max(height / position.rows, LEAST_PITCH)

    boxes: dict[str, Box] = {}
    for column in range(columns):
        own = [p for p in positions if column == (columns - 1 - p.round if p.is_right else p.round)]
        middles = sorted(map(middle_of, own))
        foot = HEADING + max([height, *(LEAST_PITCH * p.rows for p in own)])
        ends = [2 * (middle - HEADING) for middle in middles[:1]]
        ends += [2 * (foot - middle) for middle in middles[-1:]]
        space = min([*ends, *(below - above for above, below in pairwise(middles))], default=0)
        for position in own:
            is_tie = len(position.card.sides) > 1
            is_crowded = is_tie and (is_halved or (bracket.extras and column == count - 1))
            limit = min(space, height * 0.3) if is_crowded else space
            boxes[position.card.name] = box(position.card, column, middle_of(position), limit)
    final = boxes[bracket.rounds[-1][-1].name]
    bottom = final.area.bottom()
    for card in bracket.extras:
        boxes[card.name] = extra = box(card, count - 1, 0, height * 0.2)
        extra.area.moveTop(bottom + 2 * CAPTION + lead)
        bottom = extra.area.bottom()
    if is_halved:
        trophy = box(
            bracket.trophy, count - 1, 0, min(final.area.top() - HEADING - 2 * CAPTION, 170)
        )
        trophy.area.moveBottom(final.area.top() - 2 * CAPTION - 6)
    else:
        middle = final.area.center().y() - CAPTION / 2
        trophy = box(bracket.trophy, count, middle, min(2 * (middle - HEADING), 11 * minor))

    names = [cards[0].round for cards in bracket.rounds]
    titles = [*names[:-1], "", *names[-2::-1]] if is_halved else [*names, bracket.trophy.name]
    headings = [(column_at(n, 0, HEADING), title) for n, title in enumerate(titles) if title]
    if is_halved:
        headings.append(
            (column_at(count - 1, trophy.area.top() - HEADING - 4, HEADING), trophy.card.name)
        )
    joined = [(boxes[c.name], boxes[name]) for name, cards in links.items() for c in cards]
    lowest = max(each.area.bottom() for each in (*boxes.values(), trophy))
    size = QSize(across, lowest + 1)
    return Layout(boxes, trophy, headings, [*joined, (final, trophy)], lead, minor, size)


def _best_arrangement(bracket: Bracket, room: QSize) -> tuple[Links, list[_Position]]:
    """Join rounds by the draws made too, but only the last few if the tree would be too tall."""
    links = _links(bracket, lambda card: card.feeders)
    positions = _positions(bracket, links, is_halved=False)
    if max(position.rows for position in positions) > LONGEST_TREE:
        late = {cards[0].round for cards in bracket.rounds[-3:]}
        links = _links(bracket, lambda c: c.feeders if c.round in late else c.fixed_feeders)
        positions = _positions(bracket, links, is_halved=False)
    is_tall = max(position.rows for position in positions) * LEAST_PITCH > room.height() - HEADING
    has_room = (2 * len(bracket.rounds) - 1) * (NARROWEST + LEAST_GAP) - LEAST_GAP <= room.width()
    has_halves = len(links[bracket.rounds[-1][-1].name]) == 2
    if is_tall and has_room and has_halves and all(len(c[0].sides) > 1 for c in bracket.rounds):
        positions = _positions(bracket, links, is_halved=True)
    return links, positions


def _links(bracket: Bracket, feeders: Callable[[Card], Sequence[str]]) -> Links:
    """Join a round to the later ones only if the next tie of every one of its winners is known."""
    cards = [card for cards in bracket.rounds for card in cards]
    fed = {name for card in cards for name in feeders(card)}
    whole = (own for own in bracket.rounds if fed.issuperset(card.name for card in own))
    joined = {card.name: card for own in whole for card in own}
    return {card.name: [joined[name] for name in feeders(card) if name in joined] for card in cards}


def _positions(bracket: Bracket, links: Links, *, is_halved: bool) -> list[_Position]:
    """Give a row to each tie that nothing leads to, and centre every other on its feeders."""
    round_of = {card.name: n for n, cards in enumerate(bracket.rounds) for card in cards}
    final, positions = bracket.rounds[-1][-1], list[_Position]()

    def place(card: Card, rows: dict[str, tuple[Card, float]], leaves: list[Card]) -> float:
        if not links[card.name]:
            leaves.append(card)
        feeders = [place(feeder, rows, leaves) for feeder in links[card.name]]
        rows[card.name] = card, fmean(feeders) if feeders else len(leaves) - 0.5
        return rows[card.name][1]

    for roots in _joined_parts(bracket, links, round_of):
        if is_halved and roots[0] is final:
            roots = [*links[final.name], *roots[1:]]
        half = (len(roots) + 1) // 2 if is_halved else len(roots)
        for is_right, own in enumerate((roots[:half], roots[half:])):
            rows: dict[str, tuple[Card, float]] = {}
            leaves: list[Card] = []
            for root in own:
                place(root, rows, leaves)
            positions += [
                _Position(card, round_of[name], bool(is_right), row, len(leaves))
                for name, (card, row) in rows.items()
            ]
    if is_halved:
        semi = next(position for position in positions if position.card is links[final.name][0])
        positions.append(_Position(final, round_of[final.name], False, semi.rows / 2, semi.rows))
    return positions


def _joined_parts(
    bracket: Bracket, links: Links, round_of: Mapping[str, int]
) -> Iterator[list[Card]]:
    """Cut the rounds wherever no line crosses, and yield each part's cards that lead nowhere."""
    fed = {card.name for cards in links.values() for card in cards}
    roots: list[Card] = []
    earliest = len(bracket.rounds)
    for number, cards in reversed(list(enumerate(bracket.rounds))):
        roots += [card for card in cards if card.name not in fed]
        earliest = min(earliest, number, *(round_of[f.name] for c in cards for f in links[c.name]))
        if earliest == number:
            yield roots
            roots = []
