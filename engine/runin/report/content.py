"""Tables and charts as data, so that the window and every file format show the same thing."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from runin.analysis.chance import Chance
from runin.arrays import FloatArray

Number = int | float | Chance
Cell = str | Number | dt.date | None
Numbers = Sequence[float] | FloatArray

Colour = str
""""#rrggbb", or one of `palette.ROLES`, which each theme fills."""


@dataclass(frozen=True)
class Column:
    title: str
    kind: Literal["text", "integer", "number", "chance", "date"] = "text"
    digits: int = 1
    colour: Colour | None = None  # Shades a chance column as a heat map.
    signed: bool = False  # Shows +3, as for a goal difference.
    square: bool = False  # On a page, one small square of a heat map, in whole per cent.
    group: str = ""  # A heading that neighbouring columns share.
    divides: bool = False  # A new section of the table starts wherever its value changes.


@dataclass(frozen=True)
class Table:
    """A chance column holds fractions, or a `Chance` wherever there could be a proof."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""  # The finding, or how to read the table.
    note: str = ""  # How to read its heat map, printed beneath it on a page.
    outlined: Collection[tuple[int, int]] = ()  # (row, column) of cells to pick out on a page.


@dataclass(frozen=True)
class Axis:
    title: str = ""
    percent: bool = False
    ticks: Sequence[tuple[float, str]] | None = None
    limits: tuple[float, float] | None = None
    reversed: bool = False


@dataclass(frozen=True)
class Bars:
    x: Numbers
    heights: Numbers
    colours: Colour | Sequence[Colour] = "accent"
    width: float = 0.85
    name: str = ""  # Shown in the legend.
    tips: Sequence[str] = ()  # Exact values, on hover.


@dataclass(frozen=True)
class Line:
    x: Numbers
    y: Numbers
    colour: Colour = "accent"
    band: tuple[Numbers, Numbers] | None = None
    dashed: bool = False
    dots: bool = False
    name: str = ""
    tips: Sequence[str] = ()
    end_label: str = ""  # Written where the line ends, in place of a legend.
    dashes: Sequence[float] = ()  # Lengths on and off, to tell it from a line of a like colour.


@dataclass(frozen=True)
class Points:
    x: Numbers
    y: Numbers
    colours: Colour | Sequence[Colour] = "accent"
    labels: Sequence[str] = ()
    x_range: tuple[Numbers, Numbers] | None = None
    y_range: tuple[Numbers, Numbers] | None = None
    tips: Sequence[str] = ()


@dataclass(frozen=True)
class Grid:
    """A heat map: `shades[row, column]`, from 0 to 1, is centred on x = column, y = row."""

    shades: FloatArray
    texts: Sequence[Sequence[str]]
    colours: Colour | Sequence[Sequence[Colour]] = "accent"
    tips: Sequence[Sequence[str]] = ()


@dataclass(frozen=True)
class Marker:
    """A labelled line across the chart at one value of an axis."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""
    colour: Colour = "muted"


Layer = Bars | Line | Points | Grid | Marker


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    caption: str = ""  # The finding, as a sentence that could be quoted.
