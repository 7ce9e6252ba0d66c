"""The colour roles, shared by the window and every exported file."""

from collections.abc import Sequence
from functools import lru_cache

from runin.competition.stages import KnockoutStage
from runin.report.colours import contrast

# Light, then dark. Hues that carry meaning follow Okabe and Ito's set for colour-blind readers.
ROLES = {
    "paper": ("#faf9f6", "#16181c"),
    "card": ("#ffffff", "#1e2126"),
    "wash": ("#f0eee9", "#272b31"),
    "rule": ("#dfdcd5", "#343941"),
    "edge": ("#bdb9b0", "#555c67"),
    "muted": ("#62666e", "#9da3ad"),
    "ink": ("#1b1d21", "#ebe9e4"),
    "accent": ("#0b66a8", "#62b2ef"),
    "selection": ("#dcebf7", "#233a4f"),
    "home": ("#0072b2", "#56a9e4"),
    "draw": ("#a9acb1", "#717780"),
    "away": ("#e08a00", "#eca93b"),
    "good": ("#00725c", "#45c9a5"),
    "bad": ("#b84600", "#ff9256"),
    "whatif": ("#8a3f9e", "#d6a0e6"),
}
GOLD, BLUE, SKY = "#e69f00", "#0072b2", "#56b4e9"  # Winning, going through, and perhaps doing so.


def with_places_through(colours: Sequence[str], stage: KnockoutStage, groups: int) -> list[str]:
    """Colour a group's places that lead to the knockout, palely if only their best holders do."""
    entrants = stage.teams_left(0)
    through = {place: BLUE if place * groups <= entrants else SKY for place in stage.entry_places}
    return [
        through.get(place, colour) if colour == "muted" else colour
        for place, colour in enumerate(colours, 1)
    ]


def heat(chance: float) -> float:
    """Return how strongly to shade a chance. Small ones are boosted, so that they can be seen."""
    return float(min(max(chance, 0), 1) ** 0.7)


def printed(colour: str, strength: float = 1) -> str:
    """Blend a role or "#rrggbb" with white: strength 0 gives white, and 1 the full colour."""
    return blended(ROLES[colour][0] if colour in ROLES else colour, "#ffffff", strength)


def blended(colour: str, background: str, strength: float) -> str:
    """Mix two "#rrggbb" colours: strength 0 gives the background, and 1 the colour."""
    channels = zip(bytes.fromhex(background[1:]), bytes.fromhex(colour[1:]), strict=True)
    return "#" + bytes(round(back + (fore - back) * strength) for back, fore in channels).hex()


@lru_cache(maxsize=4096)
def ink_on(background: str) -> str:
    """Return near-black or white, whichever has the greater contrast with "#rrggbb"."""
    return max("#14161a", "#ffffff", key=lambda ink: contrast(ink, background))
