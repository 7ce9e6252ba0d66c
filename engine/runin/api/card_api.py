"""`ForecastResult.card`: a picture to post."""

import datetime as dt
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, get_args

from runin.api import checks
from runin.api.result import warn_of, writable
from runin.competition.match import Fixture
from runin.errors import InputError
from runin.report.cards.card_spec import PAPERS, SHAPES, CardSpec, HouseStyle, Kind, Paper, Shape

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from runin.report.cards.card_content import Card


class CardOptions(TypedDict, total=False):
    """The keywords of `ForecastResult.card`. Any left out are chosen to suit the forecast."""

    shape: Shape
    dark: bool
    paper: Paper
    zone: str | None
    team: str | None  # The subject of a card about one team, and otherwise set in bold.
    teams: Iterable[str] | None
    match: str | tuple[str, str] | None  # "Home v Away", or the two teams.
    columns: Iterable[str] | None
    since: dt.date | str | None
    headline: str | None
    credit: str | None
    logo: str | os.PathLike[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class CardResult:
    """A card, which shows itself in a notebook."""

    content: "Card"
    _sources: tuple[Path, ...]

    @property
    def headline(self) -> str:
        return self.content.headline

    @property
    def alt_text(self) -> str:
        """The card in words, to post with it."""
        from runin.report.alt_text import alt_text

        return alt_text(self.content)

    @property
    def figure(self) -> "Figure":
        from runin.export.drawing.card_drawing import card_figure

        return card_figure(self.content)

    def export(self, path: str | os.PathLike[str]) -> str:
        """Write the card as PNG, SVG or PDF, and return its alt text."""
        from runin.export.write import write_card

        with writable(path, self._sources) as target:
            warn_of(write_card(target, self.content))
        return self.alt_text

    def __repr__(self) -> str:
        return f"<Card: {self.headline}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        from runin.export.image import card_bytes

        return card_bytes(self.content), {"width": 600}


def card_choices(kind: object, options: CardOptions) -> tuple[CardSpec, HouseStyle]:
    """Check the keywords, and refuse any that this kind of card would ignore."""
    from runin.export.logo import read_logo
    from runin.report.cards.build import KINDS

    checks.known_keywords(options, CardOptions.__annotations__)
    given = {name: value for name, value in options.items() if value is not None}
    chosen: Kind = checks.one_of("The kind of card", kind, get_args(Kind))
    heeded = {"shape", "dark", "headline", "credit", "logo", "team", *KINDS[chosen].choices}
    heeded -= {"shape", "dark"} if chosen == "wall" else set()
    for name in sorted(given.keys() - heeded):
        raise InputError(f'A {chosen} card has no choice of "{name}".')

    def text(name: str) -> str:
        return checks.text(name, given.get(name, ""))

    def texts(name: str) -> tuple[str, ...]:
        value = given.get(name, ())
        values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        return tuple(checks.text(name, each) for each in values)

    sides = tuple(side.strip() for each in texts("match") for side in each.split(" v "))
    if len(sides) != 2 * ("match" in given):
        raise checks.refusal("match", 'two teams, as in "Leeds v Everton"', given["match"])
    spec = CardSpec(
        chosen,
        checks.one_of("shape", given.get("shape", "wide"), SHAPES),
        checks.flag("dark", given.get("dark", False)),
        text("zone"),
        texts("team" if "team" in KINDS[chosen].choices else "teams"),
        Fixture(sides[0], sides[1]) if sides else None,
        texts("columns"),
        text("headline"),
        checks.date("since", given["since"]) if "since" in given else None,
        checks.one_of("paper", given.get("paper", "a4"), PAPERS),
    )
    logo = read_logo(checks.path("logo", given["logo"])) if "logo" in given else b""
    return spec, HouseStyle(text("credit"), logo)
