"""A matplotlib figure that grows downwards as text, charts and tables are added to it."""

import io
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from runin.export.drawing.fonts import LINE_SPACING, TextStyle, families_for, one_line
from runin.report.charts.chart_style import Stroke
from runin.report.charts.label_placement import Box, Pair
from runin.report.palette import printed

POINTS_PER_INCH = 72


class Page(Figure):
    """Positions are in points from the top left corner inside the margin, with y downwards."""

    def __init__(self, width: float, margin: float = 0) -> None:
        super().__init__(dpi=2 * POINTS_PER_INCH, facecolor="white")
        self.set_layout_engine("none")
        self.width, self.margin, self.y = width, margin, 0.0
        self._to_fractions = Affine2D()
        self.points = self._to_fractions + self.transFigure
        self._frames: dict[Axes, Box] = {}
        self.advance(1)

    @property
    def size(self) -> Pair:
        return self.width + 2 * self.margin, self.y + 2 * self.margin

    def advance(self, height: float) -> None:
        """Lengthen the page, leaving what is on it in place."""
        self.y += height
        (width, height), margin = self.size, self.margin
        self.set_size_inches(width / POINTS_PER_INCH, height / POINTS_PER_INCH)
        self._to_fractions.clear().translate(margin, margin - height).scale(1 / width, -1 / height)
        for axes, box in self._frames.items():
            self.place(axes, box)

    def place(self, axes: Axes, box: Box) -> None:
        self._frames[axes] = box
        corners = Bbox.from_extents(box.left, box.bottom, box.right, box.top)
        axes.set_position(corners.transformed(self._to_fractions))

    def write(self, at: Pair, text: str, style: TextStyle, align: str = "left") -> None:
        """Add one line of text, with the middle of its capitals at the height of `at`."""
        baseline = at[1] + 0.33 * style.size
        text = one_line(text)
        self.text(at[0], baseline, text, ha=align, transform=self.points, **style.properties())

    def written(self) -> list[Text]:
        """List every piece of text on the page, the labels of any axes among them."""
        return [each for each in self.findobj(Text) if each.get_text()]

    def draw(self, renderer: RendererBase) -> None:
        """Give each piece of text the fallback fonts that its letters need, and draw the page."""
        for each in self.written():
            if not each.get_text().isascii():
                each.set_fontfamily(families_for(each.get_text()))
        super().draw(renderer)

    def paragraph(self, text: str, style: TextStyle, after: float = 4) -> None:
        lines, height = style.wrapped(text, self.width), style.size * LINE_SPACING
        for number, line in enumerate(lines):
            self.write((0, self.y + height * (number + 0.5)), line, style)
        self.advance(height * len(lines) + after * bool(lines))

    def line(self, start: Pair, end: Pair, stroke: Stroke, **properties: Any) -> None:
        self.polyline([start, end], stroke, **properties)

    def polyline(self, points: Sequence[Pair], stroke: Stroke, **properties: Any) -> None:
        xs, ys = zip(*points, strict=True)
        properties |= line_properties(stroke)
        self.add_artist(Line2D(xs, ys, transform=self.points, **properties))

    def boxes(self, corners: Sequence[Sequence[Pair]], **properties: Any) -> None:
        self.add_artist(PolyCollection(corners, transform=self.points, **properties))

    def png(self, dots_per_inch: float, metadata: dict[str, str] | None = None) -> bytes:
        """Render the page. Unlike `savefig`, this ignores the user's matplotlib settings."""
        file, usual = io.BytesIO(), self.dpi
        self.set_dpi(dots_per_inch)
        FigureCanvasAgg(self).print_png(file, metadata=metadata)  # type: ignore[no-untyped-call]
        self.set_dpi(usual)
        return file.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """Show the figure in a notebook, which does that by itself only once pyplot is in use."""
        return self.png(192), {"width": round(96 * self.get_figwidth())}


def line_properties(stroke: Stroke) -> dict[str, Any]:
    """Return the arguments for a matplotlib line."""
    dashes = (0, tuple(stroke.dashes)) if stroke.dashes else "-"
    colour = printed(stroke.colour, stroke.opacity)
    return {"color": colour, "linewidth": stroke.width, "linestyle": dashes}
