"""Sharing the window's width among the Season table's columns."""

from itertools import accumulate, pairwise

from PySide6.QtGui import QFontMetrics

from runin_app import theme
from runin_app.tabs.season.season_rows import Field, Sheet
from runin_app.widgets.text_painting import MARK_WIDTH

CHANGE = 32  # For the change from the baseline, beside a figure.
GUTTER = 12  # Before the heat map; it belongs to the column on its left.
DEDUCTION = 46
SMALLEST_PLACE, LEGIBLE_PLACE = 5, 20


def column_widths(sheet: Sheet, room: int) -> list[int]:
    """Return column widths, which all grow together through four sizes from cramped to generous."""
    name = longest_name(sheet)
    ladders = [_sizes(sheet, field, name) for field in sheet.fields]
    ladders[sheet.first_place - 1] = [size + GUTTER for size in ladders[sheet.first_place - 1]]
    steps = list(zip(*ladders, strict=True))
    widths: list[float] = list(steps[0])
    for smaller, larger in pairwise(steps):
        if room > sum(smaller):
            share = min((room - sum(smaller)) / (sum(larger) - sum(smaller)), 1)
            widths = [low + (high - low) * share for low, high in zip(smaller, larger, strict=True)]
    return [right - left for left, right in pairwise([0, *map(round, accumulate(widths))])]


def _sizes(sheet: Sheet, field: Field, name: int) -> list[int]:
    change = CHANGE * sheet.has_baseline
    match field.kind:
        case "now":
            return [32, 34, 38, 44]
        case "team":
            return [min(name, 140), min(name, 210), min(name, 240), min(name, 340) + 40]
        case "projected":
            return [size + change for size in (102, 102, 230, 440)]
        case "zone":
            words = sheet.zones[field.number].name.split() or [""]
            word = min(max(map(QFontMetrics(theme.font("small")).horizontalAdvance, words)) + 6, 90)
            return [max(size + change, word) for size in (52, 56, 72, 110)]
        case "place":
            return [SMALLEST_PLACE, LEGIBLE_PLACE, 27, 80]
        case _:
            return [32, 34, 40, 56]


def longest_name(sheet: Sheet) -> int:
    measure = QFontMetrics(theme.font("strong")).horizontalAdvance
    standings = (row.standing for row in sheet.rows)
    return (
        14
        + MARK_WIDTH
        + max(measure(row.team) + DEDUCTION * bool(row.deducted) for row in standings)
    )
