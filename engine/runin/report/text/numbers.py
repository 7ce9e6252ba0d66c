"""Formats chances, places and points for a reader."""

from runin.analysis.chance import CERTAIN, Chance
from runin.grammar import counted

FAINT = 0.01  # A smaller chance is left out of a picture or a page.
FINE_SWING = 0.03  # Smaller changes need a decimal place to be seen.


def format_chance(chance: Chance | float, digits: int = 1) -> str:
    """Write a chance as a percentage. Only a proved one is ever written as 0% or 100%."""
    value, least = float(chance), 10 ** -(digits + 2)
    if isinstance(chance, Chance) and chance.proved:
        return f"{value:.0%}"
    if value < least:
        return f"<{least:.{digits}%}"
    if value > 1 - least:
        return f">{1 - least:.{digits}%}"
    return f"{value:.{digits}%}"


def tick_or_chance(chance: Chance) -> str:
    """Fill a reader's table with a tick if certain, a blank if faint, or else a whole per cent."""
    return "✓" if chance == CERTAIN else format_chance(chance, 0) * (chance.value >= FAINT)


def points_text(total: int) -> str:
    return counted(total, "point")


def with_minus(figure: object) -> str:
    """Write a figure with a true minus sign in place of a hyphen."""
    return str(figure).replace("-", "−")


def signed(number: float, digits: int = 0, zero: str = "0") -> str:
    """Write a difference as in "+3" or "−3", or as `zero` if it rounds to nothing."""
    return with_minus(f"{number:+.{digits}f}") if round(number, digits) else zero
