"""Load the results that each preset's league has overturned, from runin_data/awards.toml."""

import datetime as dt
from collections.abc import Iterator
from functools import cache

import msgspec

from runin.competition.match import Match, Score, Winner
from runin.competition.season import Season
from runin.presets.recognition import could_be_of
from runin.presets.rulebook import starting_year
from runin.readers.teams.normalise import club_key
from runin_data import FOLDER


class Award(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    year: int
    home: str
    away: str
    played: Score
    awarded: Score
    date: dt.date
    source: str
    winner: Winner | None = None


def known_awards(season: Season) -> Iterator[tuple[str, Match, Award]]:
    """Yield each preset, match and award where the season has the score as it was played."""
    year = starting_year(season)
    for preset, awards in _awards().items():
        for award in (each for each in awards if each.year == year and could_be_of(preset, season)):
            clubs = club_key(award.home), club_key(award.away)
            for match in season.results:
                is_as_played = (match.score_as_played or match.score) == award.played
                if is_as_played and (club_key(match.home), club_key(match.away)) == clubs:
                    yield preset, match, award


@cache
def _awards() -> dict[str, tuple[Award, ...]]:
    text = (FOLDER / "awards.toml").read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[Award, ...]])
