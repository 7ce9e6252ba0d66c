"""Reduce the spellings of a club's name to one key."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from runin.readers.vocabulary import listed, section, words_of
from runin_data import FOLDER

NATIONAL = frozenset({"NAT"})  # The country of every national team, as clubs.txt has it.

_SPELT_OUT = {"utd": "united", "and": "", "saint": "st"}
_FOUNDED = re.compile(r"(?:18|19|20)\d\d|0\d")
_COUNTRY = re.compile(r"\(([A-Z]{3})\)\s*$")
_INITIALS = re.compile(r"\b\w(?:\.\w\b)+")


class Spelling(NamedTuple):
    whole: str  # Without case, accents, spaces or punctuation.
    core: tuple[str, ...]  # Its words, but for the affixes.
    affixes: frozenset[str]  # Such as FC, and any emoji.


class Club(NamedTuple):
    key: str
    calendar_year: bool
    countries: frozenset[str]  # The codes that its country goes by.


@lru_cache(maxsize=65536)
def club_key(name: str) -> str:
    """Return the key shared by a club's spellings, such as "Man Utd" and "Manchester United"."""
    club = listed_club(name)
    return club.key if club else "".join(spelling_of(name).core)


@lru_cache(maxsize=65536)
def listed_club(name: str) -> Club | None:
    by_whole, by_core = _clubs()
    spelling = spelling_of(name)
    core = "".join(spelling.core)
    return by_whole.get(spelling.whole) or by_whole.get(core) or by_core.get(core)


def are_of_two_countries(one: str, other: str) -> bool:
    """Return whether the names end in different countries, as "(PAR)" and "(URU)"."""
    first, second = _COUNTRY.search(one), _COUNTRY.search(other)
    return bool(first and second and first[1] != second[1])


def are_numbered_apart(one: str, other: str) -> bool:
    """Return whether the names hold different years, or such numbers as "Team 01" and "Team 03"."""
    first, second = ({year[-2:] for year in _FOUNDED.findall(name)} for name in (one, other))
    return bool(first and second) and first.isdisjoint(second)


def countries_of(name: str) -> frozenset[str]:
    """Return every code of the country that ends a name, as "(GER)" does, or none."""
    found = _COUNTRY.search(name)
    if not found:
        return frozenset()
    codes = (club.countries for club in _clubs()[0].values() if found[1] in club.countries)
    return next(codes, frozenset({found[1]}))


def home_countries(name: str) -> frozenset[str]:
    """Return the codes of the country that a name gives, or else that of its listed club."""
    club = listed_club(name)
    return countries_of(name) or (club.countries if club else frozenset())


def plays_calendar_years(teams: Iterable[str]) -> bool | None:
    """Return whether these clubs' seasons are calendar years, if most of them are listed."""
    kinds = Counter(club and club.calendar_year for club in map(listed_club, teams))
    return next((kind for kind, count in kinds.items() if 2 * count > kinds.total()), None)


@lru_cache(maxsize=65536)
def spelling_of(name: str) -> Spelling:
    if "." in name or "(" in name:
        name = _INITIALS.sub(lambda found: found[0].replace(".", ""), _COUNTRY.sub("", name))
    words = [spelt for word in words_of(name) if (spelt := _SPELT_OUT.get(word, word))]
    words = list(map(_cities().get, words, words)) or [name.strip()]
    affixes = listed("clubs", "affixes")
    core = [word for word in words if word not in affixes and not _FOUNDED.fullmatch(word)]
    if words[0] == "1" and len(core) > 1 and words[1] in affixes:  # 1. FC Köln
        del core[0]
    if all(word.isdecimal() for word in core):
        core = words
    symbols = [] if name.isascii() else [c for c in name if unicodedata.category(c) == "So"]
    marks = affixes.intersection(words).union(symbols)
    return Spelling("".join(words + symbols), tuple(core), marks)


@cache
def _cities() -> dict[str, str]:
    return {local: english for english, names in section("cities").items() for local in names}


@cache
def _clubs() -> tuple[dict[str, Club], dict[str, Club | None]]:
    by_whole: dict[str, Club] = {}
    by_core: dict[str, Club | None] = {}
    calendar_year, countries = False, frozenset[str]()
    for line in (FOLDER / "clubs.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            calendar_year = line.endswith("calendar")
            countries = frozenset(re.findall("[A-Z]{3}", line))
        elif line and not line.startswith("#"):
            spellings = [spelling_of(name) for name in line.split("|")]
            club = Club(spellings[0].whole, calendar_year, countries)
            for spelling in spellings:
                by_whole[spelling.whole] = club
                core = "".join(spelling.core)
                by_core[core] = club if by_core.get(core, club) == club else None
    return by_whole, by_core
