"""`--card`, and the options that design one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, cast, get_args

from runin.errors import InputError
from runin.report.cards.card_spec import PAPERS, SHAPES, CardSpec, HouseStyle, Kind

if TYPE_CHECKING:
    from runin.api.card_api import CardOptions

_DESIGN = ("shape", "paper", "dark", "teams", "columns", "match", "headline", "credit", "logo")


def add_card_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("cards, for --out FILE.png, .svg or .pdf").add_argument
    kinds = get_args(Kind)
    add("--card", choices=kinds, metavar="KIND", help=f"a picture to post: {', '.join(kinds)}")
    add("--shape", choices=SHAPES, help="16:9 (the default), 1:1 or 4:5")
    add("--paper", type=str.lower, choices=PAPERS, help="the page of --card wall; default a4")
    add("--dark", action="store_true", default=None, help="draw it on a dark background")
    add("--teams", type=_names, metavar="A,B", help="the teams to show")
    add("--columns", type=_names, metavar="A,B", help="the columns of a race or a table")
    add("--match", metavar='"A v B"', help="the match of a match card")
    add("--headline", metavar="TEXT", help="your own headline")
    add("--credit", metavar="TEXT", help="your name or handle, for the footer")
    add("--logo", type=Path, metavar="FILE", help="a picture for the top corner")


def card_keywords(args: Namespace, team: str | None, zone: str | None) -> "CardOptions":
    """Return the keywords for `ForecastResult.card`."""
    design = {name: getattr(args, name) for name in _DESIGN}
    since = getattr(args, "since", None) if args.card == "changes" else None
    day = None if isinstance(since, str) else since
    return cast("CardOptions", {**design, "team": team, "zone": zone, "since": day})


def card_from(args: Namespace) -> tuple[CardSpec, HouseStyle] | None:
    """Check the card's options, and return them as the values that a project saves."""
    if not hasattr(args, "card"):
        return None
    if args.card is None:
        for name in (name for name in _DESIGN if getattr(args, name) is not None):
            raise InputError(f"--{name} designs a card: add --card KIND.")
        return None
    from runin.api.card_api import card_choices

    names = ("focus", "focus_zone") if hasattr(args, "focus") else ("team", "zone")
    team, zone = (getattr(args, name, None) for name in names)
    return card_choices(args.card, card_keywords(args, team, zone))


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]
