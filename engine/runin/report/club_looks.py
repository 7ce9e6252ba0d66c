"""Give each team a short name and a colour: the user's, the listed ones, or steady ones."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

from runin.competition.club_look import ClubLook
from runin.readers.teams.normalise import club_key, countries_of, spelling_of
from runin.report.colours import are_alike, visible_on
from runin.report.palette import ROLES
from runin_data import FOLDER

Looks = Mapping[str, ClubLook]

DASHES: tuple[tuple[float, ...], ...] = ((), (3, 1.6), (0.6, 1.8), (5, 1.6, 0.6, 1.6), (8, 3))
"""The patterns of lines whose colours are alike, as lengths on and off, in line widths."""

_STEADY_COLOURS = (
    *("#c8102e", "#1d5fbf", "#12814a", "#d97706", "#7b3fb3", "#0e8a9c", "#c2338b", "#7a5230"),
    *("#24356b", "#6b8e23", "#8a1538", "#3b9ad9", "#f2c200", "#e2583e", "#2aa198", "#9a6fd6"),
)
_LONGEST_IN_PROSE = 26
_BRACKETS = re.compile(r"\s*\(([^()]*)\)$")


class _Listed(NamedTuple):
    short_name: str
    colour: str
    countries: frozenset[str]


@lru_cache(maxsize=32)
def club_looks(teams: tuple[str, ...], chosen: tuple[ClubLook, ...] = ()) -> Looks:
    """Return each team's look. `chosen` are the user's; no two of the rest share a short name."""
    listed = _listed_among(teams)
    short = {team: _short_name(team, listed[team]) for team in teams}
    uses = Counter(name.casefold() for name in short.values())
    own, looks = {look.team: look for look in chosen}, {}
    for team, entry in listed.items():
        name = short[team] if uses[short[team].casefold()] == 1 else _unbracketed(team)
        colour = entry.colour if entry else _steady_colour(team)
        given = own.get(team, ClubLook(team))
        looks[team] = ClubLook(team, given.short_name or name, given.colour or colour)
    return looks


@lru_cache(maxsize=32)
def prose_names(teams: tuple[str, ...]) -> Mapping[str, str]:
    """Return the names for sentences: the short one where a name is long or ends in brackets."""
    return {
        team: club_looks(teams)[team].short_name
        if len(team) > _LONGEST_IN_PROSE or _BRACKETS.search(team)
        else team
        for team in teams
    }


def dashes_for(looks: Looks, teams: Iterable[str]) -> dict[str, tuple[float, ...]]:
    """Give each line the first pattern that no earlier line of a like colour has."""
    patterns: dict[str, int] = {}
    for team in teams:
        taken = {n for other, n in patterns.items() if clash(looks[team], looks[other])}
        patterns[team] = next(n for n in count() if n not in taken)
    return {team: DASHES[n % len(DASHES)] for team, n in patterns.items()}


def clash(one: ClubLook, other: ClubLook) -> bool:
    """Return whether two teams' colours, as they are shown in either theme, could be confused."""
    return any(
        are_alike(visible_on(one.colour, paper), visible_on(other.colour, paper))
        for paper in ROLES["paper"]
    )


def _listed_among(teams: tuple[str, ...]) -> dict[str, _Listed | None]:
    """Find each team's entry. Of namesakes, take the one from its own or its rivals' country."""
    found = {
        team: [
            entry
            for entry in _entries().get(club_key(team), ())
            if not (codes := countries_of(team)) or codes & entry.countries
        ]
        for team in teams
    }
    rivals = Counter(entry.countries for entries in found.values() for entry in entries)
    return {
        team: max(entries, key=lambda entry: rivals[entry.countries], default=None)
        for team, entries in found.items()
    }


def _short_name(team: str, entry: _Listed | None) -> str:
    """Return the listed short name, or the name without its country and "FC" if shorter."""
    name = _BRACKETS.sub("", team) if countries_of(team) else _unbracketed(team)
    words, affixes = name.split(), spelling_of(name).affixes
    for end in (0, -1):
        if len(words) > 1 and words[end].isupper() and words[end].casefold() in affixes:
            del words[end]
    name = " ".join(words) or team
    # An entry keeps "FC" where that is what tells it from a namesake.
    return entry.short_name if entry and len(entry.short_name) <= len(f"{name} FC") else name


def _unbracketed(team: str) -> str:
    """Keep the words in a name's last brackets, which would run into a chance in brackets."""
    return _BRACKETS.sub(r" \1", team).strip() or team


def _steady_colour(team: str) -> str:
    """Choose a colour from the name alone, so that it holds from week to week and year to year."""
    return _STEADY_COLOURS[zlib.crc32(club_key(team).encode()) % len(_STEADY_COLOURS)]


@cache
def _entries() -> dict[str, list[_Listed]]:
    entries: dict[str, list[_Listed]] = {}
    countries = frozenset[str]()
    for line in (FOLDER / "club_looks.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            countries = frozenset(re.findall("[A-Z]{3}", line))
        elif line and not line.startswith("#"):
            colour, _, spellings = line.partition(" ")
            names = [name.strip() for name in spellings.split("|")]
            for key in set(map(club_key, names)):
                entries.setdefault(key, []).append(_Listed(names[0], f"#{colour}", countries))
    return entries
