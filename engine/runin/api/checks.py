"""Check the values that callers pass, and convert them to the engine's types."""

import datetime as dt
import os
import re
import reprlib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path
from typing import TypeVar, cast, get_args

import numpy as np

from runin.competition.expectation import Measure
from runin.competition.match import MAX_GOALS, Score, Winner
from runin.competition.scenario import MAX_NUDGE, Nudge
from runin.competition.season import Deduction
from runin.errors import InputError, nearest
from runin.project.edits.what_ifs import parse_pin

Word = TypeVar("Word", bound=str)


def refusal(name: str, wanted: str, value: object) -> InputError:
    shown = reprlib.repr(value)
    return InputError(f"{name} must be {wanted}, not {' '.join(shown.split())}.")


def whole_number(name: str, value: object, least: int, most: int) -> int:
    """Accept any integer but a bool, and a float with no fraction, such as 1e6."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise refusal(name, f"a whole number from {least:,} to {most:,}", value)


def number(name: str, value: object, least: float, most: float) -> float:
    with suppress(OverflowError):
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if is_number and least <= (found := float(cast(Real, value))) <= most:
            return found
    raise refusal(name, f"a number from {least:,} to {most:,}", value)


def flag(name: str, value: object) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise refusal(name, "True or False", value)


def text(name: str, value: object) -> str:
    """Accept an integer too, because a season or a team may be named by one."""
    if isinstance(value, str | Integral) and not isinstance(value, bool):
        return str(value)
    raise refusal(name, "text", value)


def path(name: str, value: object) -> Path:
    if isinstance(value, str | os.PathLike) and str(value) and "\0" not in str(value):
        return Path(os.path.expanduser(os.fsdecode(value)))  # noqa: PTH111  Path's may raise.
    raise refusal(name, "a path", value)


def one_of(name: str, value: object, known: Collection[Word]) -> Word:
    for word in known:
        if isinstance(value, str) and value == word:
            return word
    raise refusal(name, f"one of {', '.join(known)}", value)


def known_keywords(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise InputError(f'There is no keyword "{name}". Nearest: {nearest(name, known)}.')


def date(name: str, value: object) -> dt.date:
    """Accept a date, a datetime of any library, or ISO text."""
    with suppress(ValueError):
        if isinstance(value, str | dt.date | np.datetime64):
            return dt.datetime.fromisoformat(str(value).strip()).date()
    raise refusal(name, "a date like 2024-01-31", value)


def pairs(name: str, value: object) -> list[tuple[object, object]]:
    """Accept a mapping, or a list of pairs, in which a key may repeat."""
    items = list(value.items()) if isinstance(value, Mapping) else value
    if isinstance(items, list | tuple) and all(map(_is_pair, items)):
        return [(key, each) for key, each in items]
    raise refusal(name, "a dict or a list of pairs", value)


def fixture_name(value: object) -> str:
    """Convert (home, away) or (home, away, meeting) to the text "Home v Away #2"."""
    if isinstance(value, str):
        return value
    if not isinstance(value, tuple | list) or len(value) not in (2, 3):
        raise refusal("A fixture", '(home, away) or "Home v Away"', value)
    meeting = f" #{whole_number('A meeting', value[2], 1, 999)}" if value[2:] else ""
    return f"{text('A team', value[0])} v {text('A team', value[1])}{meeting}"


def pin(fixture: str, value: object) -> str:
    """Accept a result, or the name of one of the fixture's teams."""
    result = _result_text(value).strip()
    if not re.search(rf"^{(team := re.escape(result))}\s|\s{team}(\s+#\d+)?$", fixture, re.I):
        parse_pin(result)
    return result


def award(value: object) -> tuple[Score, Winner | None]:
    pattern = r"(\d{1,2})\s*[-–:]\s*(\d{1,2})[\s,:]*(home|draw|away|neither)?"
    if not (found := re.fullmatch(pattern, _result_text(value).strip())):
        raise refusal("An award", 'a score such as "3-0", "0-0 away" or "0-0 neither"', value)
    winner = next((each for each in get_args(Winner) if each == found[3]), None)
    return (int(found[1]), int(found[2])), winner


def deduction(team: object, value: object) -> Deduction:
    """Accept points, (points, date), or the text "8", "8@2023-11-17" or "+3"."""
    when: object = None
    if isinstance(value, tuple | list) and len(value) == 2:
        value, when = value
    if not isinstance(value, str):
        if isinstance(value, Real) and value < 0:
            raise InputError(
                f"A deduction of {value} is ambiguous. Write {-value} to take the points away, "
                f'or "+{-value}" to give them.'
            )
        value = str(whole_number("A deduction", value, 0, 9999))
    if not (found := re.fullmatch(r"([-−+]?)(\d{1,4})\s*(?:@(.+))?", value.strip())):
        raise refusal("A deduction", 'like 8, "8@2023-11-17" or "+3"', value)
    # "-8" is how tables print a deduction, so only a plus sign gives points.
    points, when = int(found[2]) * (-1 if found[1] == "+" else 1), found[3] or when
    day = None if when is None else date("A deduction's date", when)
    return Deduction(text("A team", team), points, day)


def nudge(team: object, value: object) -> Nudge:
    if not isinstance(value, tuple | list) or not 2 <= len(value) <= 4:
        raise refusal("A nudge", "(attack, defence) in per cent, then any start and end", value)
    attack, defence = (number("A nudge", each, -MAX_NUDGE, MAX_NUDGE) for each in value[:2])
    days = (None if day is None else date("A nudge's date", day) for day in value[2:])
    return Nudge(text("A team", team), attack, defence, *days)


def expectations(name: str, value: object) -> Path | str:
    """Accept a path, or write a DataFrame or a dict of figures by measure as a file would be."""
    if to_csv := getattr(value, "to_csv", None):
        return str(to_csv(sep="\t"))
    if not isinstance(value, Mapping):
        return path(name, value)
    lines = []
    for measure, figures in value.items():
        lines.append(one_of(f"A key of {name}", measure, get_args(Measure)))
        lines += (f"{team}\t{figure}" for team, figure in pairs(f"{name}[{measure!r}]", figures))
    return "\n".join(lines)


def _result_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, tuple | list) and len(value) == 2:
        return "-".join(str(whole_number("A side's goals", goals, 0, MAX_GOALS)) for goals in value)
    raise refusal("A result", 'text such as "2-1", or a pair of goals', value)


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2


def callback(name: str, value: object) -> None:
    if not callable(value):
        raise refusal(name, "a function", value)
