"""The page that a card is drawn on, whose text always stays inside the box that it is given."""

from collections.abc import Iterator, Sequence

from runin.export.drawing.fonts import TextStyle
from runin.export.drawing.page import Page
from runin.grammar import abbreviated
from runin.report.charts.chart_style import Stroke
from runin.report.charts.label_placement import Box, Pair
from runin.report.colours import contrast, fill_on, visible_on
from runin.report.content import Colour
from runin.report.palette import ROLES, blended
from runin.text_direction import RIGHT_TO_LEFT, is_right_to_left

WIDTH = 400  # A point on the page is then a pixel on a small phone.
SMALLEST_TEXT = 8
LEADING = 1.15
_TEXT_CONTRAST = 4.5  # WCAG 2.1, success criterion 1.4.3.
_PALE = 2  # A colour with less contrast than this would not be itself once it was legible.
_EDGE = 0.5


class CardPage(Page):
    def __init__(self, height: float, dark: bool) -> None:
        super().__init__(WIDTH)
        self.dark = dark
        self.set_facecolor(self.colour("paper"))
        self.advance(height - self.y)

    def colour(self, colour: Colour, strength: float = 1) -> str:
        """Return a role's colour, or a club's fill, blended towards the paper."""
        paper = ROLES["paper"][self.dark]
        full = ROLES[colour][self.dark] if colour in ROLES else fill_on(colour, paper)
        return blended(full, paper, strength)

    def style(self, size: float, colour: Colour = "ink", bold: bool = False) -> TextStyle:
        paper = self.colour("paper")
        ink = self.colour(colour if contrast(self.colour(colour), paper) >= _PALE else "ink")
        legible = visible_on(ink, paper, _TEXT_CONTRAST)
        return TextStyle(max(size, SMALLEST_TEXT), bold, legible)

    def fill(self, box: Box, colour: Colour, strength: float = 1) -> None:
        edge = self._edge(colour) if strength == 1 else None
        self.boxes([box.corners], fc=self.colour(colour, strength), ec=edge, lw=_EDGE * bool(edge))

    def trace(
        self,
        points: Sequence[Pair],
        colour: Colour = "rule",
        width: float = 0.6,
        dashes: Sequence[float] = (),
    ) -> None:
        if edge := self._edge(colour):
            self.polyline(points, Stroke(edge, width, dashes=dashes))
            width, dashes = 0.7 * width, [each / 0.7 for each in dashes]  # In line widths.
        self.polyline(points, Stroke(self.colour(colour), width, dashes=dashes))

    def dot(self, at: Pair, colour: Colour, diameter: float) -> None:
        edge = {"mec": self._edge(colour) or "none", "mew": _EDGE}
        self.polyline([at], Stroke(self.colour(colour), 0), marker="o", ms=diameter, **edge)

    def _edge(self, colour: Colour) -> str | None:
        """Return a darker outline for a club's colour that is too pale to stand out alone."""
        edge = visible_on(self.colour(colour), self.colour("paper"))
        return None if colour in ROLES or edge == self.colour(colour) else edge

    def write_in(
        self, box: Box, text: str, style: TextStyle, align: str = "left", is_own: bool = False
    ) -> None:
        """Centre the text in the box's height. `is_own` text may run from right to left."""
        style, lines = fitted(text, style, box.right - box.left, box.bottom - box.top)
        x = {"left": box.left, "center": box.centre[0], "right": box.right}[align]
        mark = RIGHT_TO_LEFT * (is_own and is_right_to_left(text))
        for number, line in enumerate(lines):
            y = box.centre[1] + (number - (len(lines) - 1) / 2) * style.size * LEADING
            self.write((x, y), mark + line, style, align)


def fitted(text: str, style: TextStyle, width: float, height: float) -> tuple[TextStyle, list[str]]:
    """Wrap the text, then shrink it, and only then cut it short, until it fits."""
    if style.width(text) <= width + 0.01:
        return style, [text] if text else []
    for smaller in _shrinking(style):
        most = max(int(height / (smaller.size * LEADING) + 0.01), 1)
        lines = smaller.wrapped(text, width)
        if len(lines) <= most and {word for line in lines for word in _words(line)} == _words(text):
            return smaller, _balanced(text, smaller, width, lines)
    if len(lines) > most:
        lines[most - 1 :] = [
            _cut(" ".join(lines[most - 1 :]) if most > 1 else text, smaller, width)
        ]
    return smaller, lines


def _words(text: str) -> set[str]:
    """Return the words that are not to be broken. A script without spaces may break anywhere."""
    return {word for word in text.replace("-", " ").split() if max(word) < "\u0e00"}


def _shrinking(style: TextStyle) -> Iterator[TextStyle]:
    while style.size > SMALLEST_TEXT:
        yield style
        style = style._replace(size=max(style.size * 0.94, SMALLEST_TEXT))
    yield style


def _balanced(text: str, style: TextStyle, width: float, lines: list[str]) -> list[str]:
    """Move words down from the first of two lines, so that the second is no stub."""
    if len(lines) != 2 or style.width(lines[1]) > width / 3 or " " not in lines[0]:
        return lines
    narrower = style.wrapped(text, max(0.72 * width, *map(style.width, text.split())))
    return narrower if len(narrower) == 2 else lines


def _cut(text: str, style: TextStyle, width: float) -> str:
    """Abbreviate a line's names, then cut it short but keep its last word, such as a value."""
    text = abbreviated(text, lambda each: style.width(each) <= width)
    start, _, last = text.rpartition(" ")
    if start and style.width(f" {last}") < 0.6 * width:
        return f"{style.shortened(start, width - style.width(f' {last}'))} {last}"
    return style.shortened(text, width)
