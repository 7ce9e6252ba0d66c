"""Recognise which competition a season belongs to, from its division code, title or teams."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, combinations

import msgspec

from runin.competition.groups import groups_of
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.stages import MOST_LEGS
from runin.errors import InputError
from runin.presets.rulebook import find_rules, is_made_for, starting_year
from runin.readers.teams.normalise import club_key
from runin.readers.values.season_labels import without_years
from runin.readers.vocabulary import words_of
from runin_data import FOLDER

# Clubs move between the lower tiers so much that the lists say nothing of older seasons.
_LOWER_TIERS_SINCE = "2004"
_CONFIRMING_SHARE = 1 / 3


class Tier(msgspec.Struct, frozen=True):
    rules: str
    codes: str = ""
    titles: str = ""
    clubs: str = ""
    years: tuple[int, ...] = ()


class Country(msgspec.Struct, frozen=True):
    words: str
    tiers: tuple[Tier, ...]


class RecognitionData(msgspec.Struct, frozen=True):
    filler: str
    other_sides: str
    countries: tuple[Country, ...]


def recognise_rules(season: Season, file_name: str = "") -> Rules:
    """Return the league's rules for that season, or generic ones where there is any doubt."""
    names = presets_by_title(season.competition, season)
    if not _title(season.competition):
        names = chain(presets_by_title(file_name, season), presets_by_clubs(season))
    if not _has_other_sides(season):
        for name in names:
            if is_made_for(name, season) and _suits(rules := find_rules(name, season), season):
                return rules
    return Rules()


def could_be_of(preset: str, season: Season) -> bool:
    """Return whether the teams could be that league's own, and not others that borrow its rules."""
    countries = (
        c for c in _recognition_data().countries if any(tier.rules == preset for tier in c.tiers)
    )
    return (
        any(_has_clubs_of(country, season) for country in countries)
        and is_made_for(preset, season)
        and not _has_other_sides(season)
    )


def tier_of(season: Season) -> tuple[str, int] | None:
    """Return the country of a recognised league, and its tier there, with 0 the highest."""
    name = recognise_rules(season).name
    places = (
        (country.words, number)
        for country in _recognition_data().countries
        for number, tier in enumerate(country.tiers)
        if tier.rules == name
    )
    return next(places, None)


@lru_cache(maxsize=64)
def usual_tiers_above(season: Season, teams: tuple[str, ...]) -> list[tuple[str, int]] | None:
    """Count how many tiers above the season's league each of some clubs usually plays.

    An unlisted club ranks last. The list is empty for a top tier, and None for an unknown league.
    """
    words, tier = tier_of(season) or ("", 0)
    country = next((each for each in _recognition_data().countries if each.words == words), None)
    if country is None or not _has_clubs_of(country, season):
        return None
    usual, last = _tier_by_club(country), len(country.tiers)
    return [(team, tier - usual.get(club_key(team), last)) for team in teams if tier]


@cache
def _recognition_data() -> RecognitionData:
    return msgspec.toml.decode((FOLDER / "recognition.toml").read_bytes(), type=RecognitionData)


@lru_cache(maxsize=1024)
def _title(text: str, without: str = "") -> str:
    dropped = {*_recognition_data().filler.split(), *without.split()}
    return "".join(word for word in words_of(without_years(text)) if word not in dropped)


def presets_by_title(text: str, season: Season) -> Iterator[str]:
    """Yield the presets whose code or title matches exactly: a near match may be another league."""
    for country in _recognition_data().countries:
        title = _title(text, country.words)
        names_country = title != _title(text)
        for tier in country.tiers if title else ():
            codes, titles = (
                {_title(each, country.words) for each in listed.split(",")}
                for listed in (tier.codes, tier.titles)
            )
            if title in codes or (
                title in titles and (names_country or _has_clubs_of(country, season))
            ):
                yield tier.rules


def presets_by_clubs(season: Season) -> Iterator[str]:
    """Yield the preset of the tier in which the season's median club usually plays."""
    for country in _recognition_data().countries:
        tiers = _usual_tiers(country, season)
        middle = tiers[len(tiers) // 2] if tiers else len(country.tiers)
        if middle == 0 or (
            middle < len(country.tiers)
            and middle == tiers[(len(tiers) - 1) // 2]
            and not "1" <= season.label < _LOWER_TIERS_SINCE
        ):
            tier, year = country.tiers[middle], starting_year(season)
            if not tier.years or (year and year % 4 in tier.years):
                yield tier.rules


def _has_clubs_of(country: Country, season: Season) -> bool:
    known = sum(tier < len(country.tiers) for tier in _usual_tiers(country, season))
    return known >= _CONFIRMING_SHARE * len(season.teams)


def _usual_tiers(country: Country, season: Season) -> list[int]:
    """Return the teams' usual tiers, sorted, with 0 the highest. An unlisted club ranks last."""
    usual = _tier_by_club(country)
    return sorted(usual.get(club_key(team), len(country.tiers)) for team in season.teams)


@cache
def _tier_by_club(country: Country) -> dict[str, int]:
    return {
        club_key(club.strip()): number
        for number, tier in enumerate(country.tiers)
        for club in tier.clubs.split(",")
    }


def _has_other_sides(season: Season) -> bool:
    marks = set(_recognition_data().other_sides.split())
    marked = sum(
        any(word in marks or (word[0] == "u" and word[1:].isdecimal()) for word in words_of(team))
        for team in season.teams
    )
    return 3 * marked > len(season.teams)


def _suits(rules: Rules, season: Season) -> bool:
    """Return whether the format has room for the listed matches, but for its knockouts."""
    table, matches = rules.table, season.table_matches
    ties = (tie for stage in rules.knockouts for tie in stage.ties)
    spare = len(season.teams) // 2 + sum(MOST_LEGS[tie.series] for tie in ties)
    try:
        groups = [group.teams for group in groups_of(season, table)] if table.groups else []
    except InputError:
        return False
    if not isinstance(table.meetings, int):
        return len(matches) <= table.matches_due(len(season.teams)) + spare
    room = Counter(
        {
            pair: table.meetings + rules.meetings_after_split
            for teams in groups or [season.teams]
            for pair in combinations(teams, 2)
        }
    )
    return (Counter(match.pair for match in matches) - room).total() <= spare
