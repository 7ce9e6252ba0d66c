"""The saved choices that describe a card, and the house style that all of a user's cards share."""

import datetime as dt
from typing import Literal

from msgspec import Struct

from runin.competition.match import Fixture

Kind = Literal[
    "race", "table", "changes", "round", "bracket", "team", "match", "timeline", "run-in", "wall"
]
Shape = Literal["wide", "square", "portrait"]
Paper = Literal["a4", "letter"]

SHAPES: dict[Shape, tuple[int, int]] = {"wide": (16, 9), "square": (1, 1), "portrait": (4, 5)}
PAPERS: dict[Paper, tuple[float, float]] = {"a4": (595.28, 841.89), "letter": (612, 792)}  # Points.
CARD_SUFFIXES = (".png", ".svg", ".pdf")


class CardSpec(Struct, frozen=True, omit_defaults=True):
    """The choices for one card. Whatever is left empty is chosen afresh for each forecast."""

    kind: Kind
    shape: Shape = "wide"
    dark: bool = False
    zone: str = ""
    teams: tuple[str, ...] = ()  # The teams to show. A card about one team takes the first.
    match: Fixture | None = None
    columns: tuple[str, ...] = ()  # By their headings.
    headline: str = ""
    since: dt.date | None = None  # The day that changes are measured from.
    paper: Paper = "a4"  # Of the wall sheet, which has no shape and is never dark.


class HouseStyle(Struct, frozen=True, omit_defaults=True):
    """The credit and the logo that go on every card."""

    credit: str = ""
    logo: bytes = b""  # A PNG file, from `export.logo.read_logo`.
