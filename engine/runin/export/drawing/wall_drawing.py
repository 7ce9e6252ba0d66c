"""Drawing the sheet for the clubhouse wall, in black on white, with type as large as fits."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from runin.export.drawing.card_page import CardPage
from runin.export.drawing.fonts import TextStyle
from runin.report.cards.card_content import Entry, Listing, Name, Panel, Shade, Split, Tag
from runin.report.cards.card_spec import PAPERS, Paper
from runin.report.charts.label_placement import Box
from runin.report.content import Colour
from runin.report.text.numbers import FAINT

MARGIN = 30  # Printers leave up to a quarter of an inch blank.
_GUTTER, _HEADING, _MATCH_ROW = 16, 22, 14.5
_LARGEST_TEXT, _LARGEST_MATCH_TEXT, _TALLEST_ROW = 32, 16, 80
_TEXT_SHARE = 0.86  # Of a row's height.
_GAP, _LONGEST_NAME = 0.55, 8.5  # In ems. A longer name shrinks alone.
_DARKEST_SHADE = 0.3  # Black figures stay clear on it.


class WallPage(CardPage):
    def __init__(self, paper: Paper) -> None:
        width, height = PAPERS[paper]
        super().__init__(height, dark=False)
        self.width = width
        self.advance(0)

    def colour(self, colour: Colour, strength: float = 1) -> str:
        """Return white for the paper, and black or a grey for everything else."""
        return "#" + f"{255 if colour == 'paper' else round(255 * (1 - strength)):02x}" * 3


def draw_wall(page: CardPage, panels: Sequence[Sequence[Panel]], box: Box) -> None:
    """Draw the rows of tables, over the last row, which lists matches."""
    *tables, matches = ([each for each in row if isinstance(each, Listing)] for row in panels)
    if matches:
        count = max(len(each.rows) for each in matches)
        table_rows = sum(max(len(each.rows) for each in row) for row in tables)
        share = 0.6 * (box.bottom - box.top) / (table_rows + count)  # A small league has room.
        height = _HEADING + count * max(_MATCH_ROW, share)
        _draw_grid(page, [matches], box._replace(top=box.bottom - height), _LARGEST_MATCH_TEXT)
        box = box._replace(bottom=box.bottom - height - 6)
    _draw_grid(page, tables, box, _LARGEST_TEXT)


def _draw_grid(page: CardPage, grid: Sequence[Sequence[Listing]], box: Box, largest: float) -> None:
    """Draw the listings in equal columns, with one set of measures and one size of type."""
    across, counts = len(grid[0]), [max(len(each.rows) for each in row) for row in grid]
    width = (box.right - box.left + _GUTTER) / across - _GUTTER
    height = min((box.bottom - box.top - _HEADING * len(grid)) / sum(counts), _TALLEST_ROW)
    ems = [
        max(column) for column in zip(*(_ems(each) for row in grid for each in row), strict=True)
    ]
    size, top = min(_TEXT_SHARE * height, width / sum(ems), largest), box.top
    for row, count in zip(grid, counts, strict=True):
        for number, listing in enumerate(row):
            left = box.left + number * (width + _GUTTER)
            head = Box(left, top, left + width, top + _HEADING)
            _draw_listing(page, listing, head, height, size, ems)
        top += _HEADING + count * height


def _ems(listing: Listing) -> list[float]:
    """Return each column's width in type of size 1, with its gap."""

    def width(entry: Entry) -> float:
        if isinstance(entry, Shade):
            return 2.7
        return min(TextStyle(1, _is_bold(entry)).width(_text(entry)), _LONGEST_NAME)

    return [_GAP + max(map(width, column)) for column in zip(*listing.rows, strict=True)]


def _draw_listing(
    page: CardPage, listing: Listing, head: Box, height: float, size: float, ems: Sequence[float]
) -> None:
    """Draw the headings in `head`, and the rows beneath it. Names take any spare width."""
    widths, gap = [size * each for each in ems], _GAP * size / 2
    grows = [isinstance(entry, Name | Shade) for entry in listing.rows[0]]
    spare = (head.right - head.left - sum(widths)) / sum(grows)
    widths = [each + spare * more for each, more in zip(widths, grows, strict=True)]
    edges = list(pairwise(accumulate(widths, initial=head.left)))
    page.write_in(head._replace(left=head.left + gap), listing.title, page.style(15, bold=True))
    for field, (left, right) in zip(listing.fields, edges, strict=True):
        inset = 2.5 if field.align == "center" else gap
        cell = Box(
            left + inset * (field.align != "right"), head.top + 1, right - inset, head.bottom
        )
        page.write_in(cell, field.title, page.style(min(size, 13), bold=True), field.align)
    for number, row in enumerate(listing.rows):
        top = head.bottom + number * height
        page.trace([(head.left, top), (head.right, top)], "ink", 0.25 if number else 1.5)
        for entry, field, (left, right) in zip(row, listing.fields, edges, strict=True):
            cell, style = (
                Box(left, top, right, top + height),
                page.style(size, bold=_is_bold(entry)),
            )
            if isinstance(entry, Shade) and entry.chance < FAINT:
                style = page.style(0.6 * size)
            elif isinstance(entry, Shade):
                page.fill(cell._replace(left=left + 1), "ink", _DARKEST_SHADE * entry.chance)
            cell = cell._replace(left=left + gap, right=right - gap)
            page.write_in(cell, _text(entry), style, field.align)


def _text(entry: Entry) -> str:
    return entry if isinstance(entry, str) else "" if isinstance(entry, Split) else entry.text


def _is_bold(entry: Entry) -> bool:
    return entry.bold if isinstance(entry, Name) else isinstance(entry, Tag | Shade)
