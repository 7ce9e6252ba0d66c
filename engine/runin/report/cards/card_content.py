"""A card as data: its words, and the panels of figures between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from runin.report.cards.card_spec import CardSpec, HouseStyle
from runin.report.content import Chart, Colour
from runin.report.report import About, letters_in


class Name(NamedTuple):
    """A team's short name, beside a mark in its colour."""

    text: str
    colour: Colour
    bold: bool = False


class Shade(NamedTuple):
    """A chance, on a background that deepens with it."""

    text: str
    chance: float
    colour: Colour


class Bar(NamedTuple):
    text: str
    length: float  # From 0 to 1.
    colour: Colour


class Split(NamedTuple):
    """One bar, divided among the chances of a match's three outcomes."""

    chances: Sequence[float]
    colours: Sequence[Colour]
    labelled: bool = True


class Tag(NamedTuple):
    """A few bold letters in a colour."""

    text: str
    colour: Colour = "ink"


Entry = str | Name | Shade | Bar | Split | Tag


class Field(NamedTuple):
    """A column of a listing."""

    title: str = ""
    align: Literal["left", "center", "right"] = "center"


@dataclass(frozen=True)
class Listing:
    fields: Sequence[Field]
    rows: Sequence[Sequence[Entry]]
    breaks: Sequence[int] = ()  # The rows that follow a gap, or start a section.
    title: str = ""  # On the wall sheet.


class KeyFigure(NamedTuple):
    text: str
    label: str
    colour: Colour = "ink"


@dataclass(frozen=True)
class KeyFigures:
    figures: Sequence[KeyFigure]


@dataclass(frozen=True)
class ColumnChart:
    """Upright bars, each over a label and perhaps a note."""

    title: str
    bars: Sequence[Bar]
    labels: Sequence[str]
    notes: Sequence[str] = ()


class TieSide(NamedTuple):
    name: Name
    figure: str = ""  # Its goals, or its chance of being in the tie.
    is_faint: bool = False  # It lost, or is not yet sure to be here.


class TieBox(NamedTuple):
    name: str
    sides: Sequence[TieSide]
    feeders: Sequence[str]


@dataclass(frozen=True)
class Bracket:
    rounds: Sequence[tuple[str, Sequence[TieBox]]]  # Each round's ties, from top to bottom.
    winner: KeyFigure


Panel = Listing | KeyFigures | ColumnChart | Bracket | Chart


class Story(NamedTuple):
    """What one kind of card has to say."""

    headline: str
    subtitle: str  # What the figures are.
    panels: Sequence[Sequence[Panel]]  # From top to bottom, and then from left to right.
    chosen: CardSpec  # The spec, with the zone, teams, match and columns that were shown.


@dataclass(frozen=True)
class Card:
    spec: CardSpec
    style: HouseStyle
    league: str
    story: Story
    footer: str
    about: About

    @property
    def headline(self) -> str:
        return self.spec.headline.strip() or self.story.headline

    @property
    def letters(self) -> str:
        """Return each letter that is anywhere on the card, to choose fonts by."""
        words = self.league, self.headline, self.story[1:3], self.footer, self.style.credit
        return letters_in(words)
