"""Parse the values of options. argparse names the option in each refusal."""

import datetime as dt
import re
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import TypeVar

from runin.api import checks
from runin.errors import InputError

Number = TypeVar("Number", int, float)


def number_in(kind: type[Number], least: float, most: float) -> Callable[[str], Number]:
    def read(text: str) -> Number:
        try:
            if least <= (value := kind(text)) <= most:
                return value
        except ValueError:
            pass
        what = "a whole number" if kind is int else "a number"
        raise ArgumentTypeError(f'"{text}" is not {what} from {least:,} to {most:,}')

    return read


def date(text: str) -> dt.date:
    try:
        return dt.date.fromisoformat(text.strip())
    except ValueError:
        raise ArgumentTypeError(f'"{text}" is not a date like 2024-01-31') from None


def deduction(text: str) -> tuple[str, str]:
    example = '"Everton=8" or "Everton=8@2023-11-17"'
    return _assignment(text, example, lambda points: checks.deduction("", points))


def award(text: str) -> tuple[str, str]:
    example = (
        '"Verona v Roma=3-0", "Nantes v Bastia=0-0 away" if the score hides the winner, '
        'or "Ashby v Corfe=0-0 neither" if both lose'
    )
    return _assignment(text, example, checks.award)


def pin(text: str) -> tuple[str, str]:
    example = '"Girona v Barcelona=2-1", or =home, =draw, =away, =1-0@60'
    fixture, result = _parts(r"(.+)=(.+)", text, example)
    return fixture, result


def through(text: str) -> tuple[str, str]:
    team, round_name = _parts(r"(.+)=(.+)", text, '"France=Final"')
    return team, round_name


def look(text: str) -> tuple[str, str]:
    team, value = _parts(r"(.+)=(.+)", text, '"Tottenham=Spurs" or "Tottenham=#132257"')
    return team, value


def nudge(text: str) -> tuple[str, tuple[float, float, dt.date | None, dt.date | None]]:
    percent = r"\s*([-+]?(?:[1-8]?\d(?:\.\d+)?|90))%?\s*"
    team, attack, defence, *days = _parts(
        rf"(.+)={percent},{percent}(?:@(?=.)([^.]*)(?:\.\.(.*))?)?",
        text,
        '"Arsenal=-10,5" or "Arsenal=-10,5@2027-01-02..2027-02-13": attack and defence, up to 90%',
    )
    start, end = (date(day) if day else None for day in days)
    return team, (float(attack), float(defence), start, end)


def _assignment(text: str, example: str, check: Callable[[str], object]) -> tuple[str, str]:
    """Split NAME=VALUE, and try the value now, so that a refusal names the option."""
    name, value = _parts(r"(.+)=(.+)", text, example)
    try:
        check(value)
    except InputError as error:
        raise ArgumentTypeError(f'write "{text}" like {example}') from error
    return name, value


def _parts(pattern: str, text: str, example: str) -> list[str]:
    if found := re.fullmatch(pattern, text.strip()):
        return [part.strip() for part in found.groups("")]
    raise ArgumentTypeError(f'write "{text}" like {example}')
