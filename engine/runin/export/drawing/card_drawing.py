"""Drawing a card: the league, the headline, the panels and the footer."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib.image import BboxImage
from matplotlib.transforms import Bbox, TransformedBbox
from PIL import Image

from runin.export.drawing.card_page import LEADING, SMALLEST_TEXT, WIDTH, CardPage, fitted
from runin.export.drawing.fonts import TextStyle
from runin.export.drawing.panel_drawing import draw_panel
from runin.export.drawing.wall_drawing import MARGIN, WallPage, draw_wall
from runin.report.cards.card_content import Card, KeyFigures, Listing, Panel
from runin.report.cards.card_spec import SHAPES
from runin.report.charts.label_placement import Box

_WIDEST_LOGO, _WIDEST_CREDIT = 80, 150
_KEY_FIGURES_WIDTH, _KEY_FIGURES_HEIGHT = 104, 56


def card_figure(card: Card) -> CardPage:
    if card.spec.kind == "wall":
        return _wall_figure(card)
    across, down = SHAPES[card.spec.shape]
    page, is_wide = CardPage(WIDTH * down / across, card.spec.dark), across > down
    side, margin, gap = (17, 12, 7) if is_wide else (22, 19, 12)
    box = Box(side, margin, WIDTH - side, page.y - 0.75 * margin)
    top = _draw_heading(page, card, box, is_wide)
    bottom = _draw_footer(page, card, box)
    _draw_panels(page, card.story.panels, box._replace(top=top + gap, bottom=bottom - gap))
    return page


def _wall_figure(card: Card) -> CardPage:
    page = WallPage(card.spec.paper)
    box = Box(MARGIN, MARGIN, page.width - MARGIN, page.y - MARGIN)
    top = _draw_heading(page, card, box, False, 1.35)
    bottom = _draw_footer(page, card, box)
    draw_wall(page, card.story.panels, box._replace(top=top + 4, bottom=bottom - 6))
    return page


def _draw_heading(page: CardPage, card: Card, box: Box, is_wide: bool, scale: float = 1) -> float:
    """Write the league, the headline and the subtitle, and return where they end."""
    if card.style.logo:
        box = box._replace(right=_draw_logo(page, card.style.logo, box, 28 if is_wide else 38) - 8)

    def write(
        top: float, text: str, style: TextStyle, height: float, is_own: bool = False
    ) -> float:
        shrunk, lines = fitted(text, style, box.right - box.left, height)
        end = top + len(lines) * shrunk.size * LEADING
        page.write_in(box._replace(top=top, bottom=end), text, shrunk, is_own=is_own)
        return end

    label, title = (9, 18) if is_wide else (10.5 * scale, 23 * scale)
    y = write(box.top, card.league, page.style(label, "accent", True), 0)
    # A headline may shrink by a quarter to stay on one line.
    style = page.style(title, bold=True)
    is_one_line = 0.75 * style.width(card.headline) < box.right - box.left
    height = 0 if is_one_line else 2 * LEADING * (14 if is_wide else 21)
    y = write(y + 1.5, card.headline, style, height, bool(card.spec.headline))
    return write(
        y + 1.5, card.story.subtitle, page.style(label + 0.5, "muted"), 0 if is_wide else 25
    )


def _draw_logo(page: CardPage, logo: bytes, box: Box, tallest: float) -> float:
    """Put the logo in the top right corner, and return where it starts."""
    pixels = Image.open(io.BytesIO(logo)).convert("RGBA")
    scale = min(_WIDEST_LOGO / pixels.width, tallest / pixels.height)
    left = box.right - scale * pixels.width
    corners = Bbox.from_extents(left, box.top, box.right, box.top + scale * pixels.height)
    image = BboxImage(TransformedBbox(corners, page.points), interpolation="auto", origin="upper")
    image.set_data(np.asarray(pixels))
    page.add_artist(image)
    return left


def _draw_footer(page: CardPage, card: Card, box: Box) -> float:
    """Write the facts on the left and the credit on the right, and return where they start."""
    plain, bold = page.style(SMALLEST_TEXT, "muted"), page.style(SMALLEST_TEXT, bold=True)
    credit = " · ".join(filter(None, [card.style.credit.strip(), "Run-In"]))
    split, line = box.right - min(bold.width(credit) + 0.1, _WIDEST_CREDIT), plain.size * LEADING
    lines = max(
        len(fitted(card.footer, plain, split - 10 - box.left, 3 * line)[1]),
        len(fitted(credit, bold, box.right - split, 2 * line)[1]),
    )
    box = box._replace(top=box.bottom - lines * line)
    page.write_in(box._replace(right=split - 10), card.footer, plain)
    page.write_in(box._replace(left=split), credit, bold, "right", is_own=True)
    page.trace([(box.left, box.top - 3), (box.right, box.top - 3)], "edge", 0.5)
    return box.top - 3


def _draw_panels(page: CardPage, rows: Sequence[Sequence[Panel]], box: Box) -> None:
    """Share the height among the rows by what they hold, and each row's width among its panels."""
    gap, top = 10, box.top
    weights = [max(map(_weight, row)) for row in rows]
    spare = box.bottom - top - gap * (len(rows) - 1) - _KEY_FIGURES_HEIGHT * weights.count(0)
    for row, weight in zip(rows, weights, strict=True):
        height = spare * weight / sum(weights) or _KEY_FIGURES_HEIGHT
        left = box.left
        for number, panel in enumerate(row):
            width = (box.right - left + 1.6 * gap) / (len(row) - number) - 1.6 * gap
            if isinstance(panel, KeyFigures) and len(row) > 1:
                width = _KEY_FIGURES_WIDTH
            draw_panel(page, panel, Box(left, top, left + width, top + height))
            left += width + 1.6 * gap
        top += height + gap


def _weight(panel: Panel) -> float:
    """Return the height that a panel wants, in rows of a listing. Key figures have their own."""
    if isinstance(panel, Listing):
        return len(panel.rows) + 0.7 * any(field.title for field in panel.fields)
    return 0 if isinstance(panel, KeyFigures) else 6.5
