"""Drawing a card's listing: rows of names, figures, and bars."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from runin.export.drawing.card_page import LEADING, SMALLEST_TEXT, CardPage, fitted
from runin.export.drawing.fonts import TextStyle
from runin.report.cards.card_content import Bar, Entry, Listing, Name, Shade, Split, Tag
from runin.report.charts.label_placement import Box
from runin.report.palette import heat, ink_on
from runin.report.text.numbers import format_chance

_TALLEST_ROW, _LARGEST_TEXT = 96, 16
_GAP, _MARK = 7, 7.5  # Between columns, and for the mark beside a name.
_OVERHANG, _WIDEST_HEADING = 2.5, 58  # A shade reaches into the gap on each side of its column.
_NARROWEST_BAR, _NARROWEST_SPLIT = 0.3, 0.4  # As shares of the listing's width.
_HEADING = TextStyle(SMALLEST_TEXT + 0.5)


def draw_listing(page: CardPage, listing: Listing, box: Box) -> None:
    titles, count = [field.title for field in listing.fields], max(len(listing.rows), 1)
    size = min(6 + 0.27 * (box.bottom - box.top - 12 * any(titles)) / count, _LARGEST_TEXT)
    overhang = _OVERHANG * any(isinstance(row[-1], Shade) for row in listing.rows)
    size, widths = _fit_columns(listing, size, box.right - box.left - overhang)
    edges = list(pairwise(accumulate(widths, initial=box.left - _GAP / 2)))
    is_wrapped = any(_HEADING.width(t) > w - _GAP for t, w in zip(titles, widths, strict=True))
    top = box.top + any(titles) * ((1 + is_wrapped) * _HEADING.size * LEADING + 3)
    for field, (left, right) in zip(listing.fields, edges, strict=True):
        cell = Box(left + _GAP / 2, box.top, right - _GAP / 2, top - 3)
        if _HEADING.width(field.title) <= cell.right - cell.left:
            cell = cell._replace(top=cell.bottom - _HEADING.size * LEADING)
        page.write_in(cell, field.title, page.style(_HEADING.size, "muted"), field.align)
    height = min((box.bottom - top) / count, _TALLEST_ROW)
    is_ruled = not any(isinstance(entry, Bar | Split) for row in listing.rows for entry in row)
    name_size = min(  # All names shrink alike.
        (
            _name_size(entry, size, right - left - _GAP, height)
            for row in listing.rows
            for entry, (left, right) in zip(row, edges, strict=True)
            if isinstance(entry, Name)
        ),
        default=size,
    )
    for number, row in enumerate(listing.rows):
        y = top + number * height
        if number in listing.breaks:
            page.trace([(box.left, y), (box.right, y)], "muted", 0.9, (2, 2))
        elif is_ruled if number else any(titles):
            page.trace([(box.left, y), (box.right, y)], "rule" if number else "edge", 0.5)
        for entry, field, (left, right) in zip(row, listing.fields, edges, strict=True):
            cell = Box(left + _GAP / 2, y, right - _GAP / 2, y + height)
            _draw_entry(
                page, entry, cell, name_size if isinstance(entry, Name) else size, field.align
            )


def draw_name(page: CardPage, name: Name, box: Box, style: TextStyle, align: str = "left") -> None:
    """Write a name beside its mark, which is on the side that the name is aligned to."""
    half, middle = min(0.55 * style.size, (box.bottom - box.top) / 2 - 1.5), box.centre[1]
    x = box.right - 3 if align == "right" else box.left
    page.fill(Box(x, middle - half, x + 3, middle + half), name.colour)
    room = min(_MARK, 0.68 * style.size)
    inset = {"right": box.right - room} if align == "right" else {"left": box.left + room}
    inset |= {"top": box.top + 1, "bottom": box.bottom - 1}
    page.write_in(box._replace(**inset), name.text, style, align)


def _name_size(name: Name, size: float, width: float, height: float) -> float:
    height = min(height - 2, 2 * LEADING * size)
    return fitted(name.text, TextStyle(size, name.bold), width - _MARK, height)[0].size


def _fit_columns(listing: Listing, size: float, width: float) -> tuple[float, list[float]]:
    """Return the text size and the columns' widths. Names give way first, and graphics grow."""
    columns = list(zip(*listing.rows, strict=True)) or [()] * len(listing.fields)

    def having(*kinds: type) -> list[int]:
        return [n for n, each in enumerate(columns) if any(isinstance(e, kinds) for e in each)]

    graphics, names = having(Bar, Split), having(Name)
    while True:
        narrowest = width * (_NARROWEST_SPLIT if having(Split) and size > 10 else _NARROWEST_BAR)
        widths = [
            _GAP + (narrowest if n in graphics else _width(field.title, each, size))
            for n, (field, each) in enumerate(zip(listing.fields, columns, strict=True))
        ]
        spare = width + _GAP - sum(widths)
        if spare >= 0 or size <= 10:
            break
        size -= 0.5
    everything = list(range(len(widths)))
    if spare < 0:
        takers = names if sum(widths[n] for n in names) + spare > 60 * len(names) else everything
        total = sum(widths[n] for n in takers)
        return size, [w + spare * w / total * (n in takers) for n, w in enumerate(widths)]
    takers = graphics or [*names, *having(Shade), *having(Tag)] or everything
    widths = [w + spare / len(takers) * (n in takers) for n, w in enumerate(widths)]
    shaded = [widths[n] for n in having(Shade)]
    if shaded and min(shaded) >= max(shaded) - spare / len(takers):  # Equal, if all still fit.
        widths = [
            sum(shaded) / len(shaded) if n in having(Shade) else w for n, w in enumerate(widths)
        ]
    return size, widths


def _width(title: str, entries: Sequence[Entry], size: float) -> float:
    def of(entry: Entry) -> float:
        if isinstance(entry, Name | Shade | Tag):
            return TextStyle(size, True).width(entry.text) + _MARK * (not isinstance(entry, Tag))
        return TextStyle(size).width(entry) if isinstance(entry, str) else 0

    lines = _HEADING.wrapped(title, _WIDEST_HEADING)
    heading = (
        max(map(_HEADING.width, lines), default=0)
        if len(lines) < 3
        else 0.6 * _HEADING.width(title)
    )
    return max([heading, *map(of, entries)]) + 0.1


def _draw_entry(page: CardPage, entry: Entry, box: Box, size: float, align: str) -> None:
    half = min(0.36 * (box.bottom - box.top), 14)
    band = box._replace(top=box.centre[1] - half, bottom=box.centre[1] + half)
    match entry:
        case Name():
            draw_name(page, entry, box, page.style(size, bold=entry.bold), align)
        case Tag():
            page.write_in(box, entry.text, page.style(size, entry.colour, True), align)
        case Shade() if entry.text:
            strength = 0.06 + 0.62 * heat(entry.chance)
            cell = Box(box.left - _OVERHANG, box.top + 0.8, box.right + _OVERHANG, box.bottom - 0.8)
            page.fill(cell, entry.colour, strength)
            ink = ink_on(page.colour(entry.colour, strength))
            page.write_in(box, entry.text, page.style(size, bold=True)._replace(colour=ink), align)
        case Bar():
            style = page.style(size, bold=True)
            end = box.left + max(
                entry.length * (box.right - box.left - style.width("100%") - 5), 0.8
            )
            page.fill(band._replace(right=end), entry.colour)
            page.write_in(box._replace(left=end + 4), entry.text, style)
        case Split():
            _draw_split(page, entry, band, size)
        case str():
            page.write_in(box, entry, page.style(size - 0.5, "muted"), align)


def _draw_split(page: CardPage, split: Split, box: Box, size: float) -> None:
    edges = accumulate((each * (box.right - box.left) for each in split.chances), initial=box.left)
    for (left, right), chance, colour in zip(pairwise(edges), *split[:2], strict=True):
        part = box._replace(left=left + 0.5, right=max(right - 0.5, left + 0.5))
        strength = 0.45 if colour == "draw" else 1
        page.fill(part, colour, strength)
        ink, text = ink_on(page.colour(colour, strength)), format_chance(chance, 0)
        part = part._replace(left=part.left + 1, right=part.right - 1)
        room = (part.right - part.left) / TextStyle(SMALLEST_TEXT, True).width(text)
        if split.labelled and (room >= 1 or (room >= 0.6 and chance >= 0.01)):
            style = page.style(min(size - 1, 12), bold=True)._replace(colour=ink)
            page.write_in(part, text if room >= 1 else text[:-1], style, "center")
