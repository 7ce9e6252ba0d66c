"""List the competitions that can be downloaded, and name their seasons."""

import datetime as dt
import re
from functools import cache
from typing import Literal

import msgspec

from runin.errors import InputError, nearest
from runin.readers.vocabulary import words_of
from runin_data import FOLDER

_JULY = 7
_EDITION_YEARS = 4
_DRAWN_DAYS_BEFORE_ITS_YEAR = 31


class Competition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One entry of downloads.toml, which describes the fields."""

    country: str
    title: str
    name: str
    paths: dict[str, str]
    kind: Literal["league", "club cup", "national"] = "league"
    calendar_year: bool = False
    since: int = 2010
    evidence: tuple[str, ...] = ()
    also_called: str = ""
    code: str = ""

    @property
    def tier(self) -> int:
        """The league's level in its country, with 1 the highest."""
        return int(self.code[-1]) if self.code[-1].isdecimal() else 1

    @property
    def neighbours(self) -> list["Competition"]:
        """The tiers just above and below this one, where they can be downloaded."""
        leagues = (each for each in competitions() if each.kind == self.kind == "league")
        return [e for e in leagues if e.country == self.country and abs(e.tier - self.tier) == 1]

    def label(self, year: int) -> str:
        """Return the season that starts in `year`."""
        return str(year) if self.calendar_year else f"{year}-{(year + 1) % 100:02}"

    def edition(self, year: int) -> int:
        """Return the latest year, up to this one, in which a season or tournament was due."""
        return year - (year - self.since) % _EDITION_YEARS if self.kind == "national" else year

    def years(self, today: dt.date) -> range:
        """Return the years in which the seasons start, from the current one back to the first."""
        if self.kind == "national":
            drawn = today + dt.timedelta(_DRAWN_DAYS_BEFORE_ITS_YEAR)
            return range(self.edition(drawn.year), self.since - 1, -_EDITION_YEARS)
        current = today.year if self.calendar_year or today.month >= _JULY else today.year - 1
        return range(current, self.since - 1, -1)

    def span(self, year: int) -> tuple[dt.date, dt.date]:
        """Return a season's earliest and latest days, with room for delays such as 2020's."""
        if not self.calendar_year:
            return dt.date(year, 6, 1), dt.date(year + 1, 9 if year == 2019 else 7, 15)
        return dt.date(year, 1, 1), dt.date(year + 1, 7 if year == 2020 else 1, 15)

    def year_of(self, season: str) -> int:
        """Return the year in which a season starts, from 2025, 2025-26, 2025/2026 or 25/26."""
        if found := re.fullmatch(r"(19|20)?(\d\d)(?:\s*[-–/_]\s*(?:20)?(\d\d))?", season.strip()):
            century, first, second = found.groups()
            year = int(f"{century or 20}{first}")
            is_held = year >= min(self.since, 2000) and year == self.edition(year)
            if is_held and (second is None or int(second) == int(first) + 1):
                return year
        raise InputError(
            f'"{season}" is not a season that can be downloaded. Write it as '
            f"{self.label(self.edition(2025))}; the earliest is {self.label(self.since)}."
        )


@cache
def competitions() -> tuple[Competition, ...]:
    text = (FOLDER / "downloads.toml").read_bytes()
    listed = msgspec.toml.decode(text, type=dict[str, Competition])
    return tuple(msgspec.structs.replace(each, code=code) for code, each in listed.items())


def matching(typed: str) -> list[Competition]:
    """List the competitions in which each typed word starts a word of a name or the country."""

    def fits(each: Competition) -> bool:
        own = words_of(f"{each.title} {each.country} {each.name} {each.code} {each.also_called}")
        starts = ["".join(own[index:]) for index in range(len(own))]  # "laliga" is La Liga too.
        return all(any(start.startswith(word) for start in starts) for word in words_of(typed))

    return sorted(filter(fits, competitions()), key=lambda each: not _is_called(each, typed))


def find_competition(name: str) -> Competition:
    """Find a competition by its code, the name of its rules, or its title."""
    for each in competitions():
        if _is_called(each, name):
            return each
    alike = ", ".join(each.name for each in matching(name)[:3])
    raise InputError(
        f'There is no league or cup "{name}" to download. '
        f"Nearest: {alike or nearest(name, (each.name for each in competitions()))}. "
        f"The codes are {', '.join(each.code for each in competitions())}."
    )


def _is_called(each: Competition, name: str) -> bool:
    return words_of(name) in map(words_of, (each.code, each.name, each.title))
