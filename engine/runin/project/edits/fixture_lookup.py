"""Find the fixture that a user means by a name such as "Girona v Barcelona"."""

import re

from runin.competition.match import Match
from runin.competition.season import Season
from runin.errors import InputError, nearest

# A match starts only at the first of a run of spaces, which keeps the search linear.
_VERSUS = re.compile(r"(?<!\s)\s++(?:vs?\.?|[-–])\s++", re.IGNORECASE)
_MEETING = re.compile(r"(?<!\s)\s++#(\d{1,3})$")


def matches_named(season: Season, name: str) -> list[Match]:
    """Return every match that this home side hosts against this away side, or the one after "#"."""
    numbered = _MEETING.search(name := name.strip())
    home, away = _sides(season, name[: numbered.start()] if numbered else name)
    found = [
        match
        for match in season.matches
        if (match.home, match.away) == (home, away)
        and (numbered is None or match.meeting == int(numbered[1]))
    ]
    if not found:
        others = nearest(name, (str(match.fixture) for match in season.matches))
        raise InputError(f'There is no fixture "{name}" in this season. Nearest: {others}.')
    return found


def _sides(season: Season, name: str) -> tuple[str, str]:
    # A club's own name may hold a "v" or a dash, so every division is tried.
    refusal = InputError(f'Write "{name}" as "Home team v Away team".')
    for versus in _VERSUS.finditer(name):
        try:
            return season.find_team(name[: versus.start()]), season.find_team(name[versus.end() :])
        except InputError as error:
            refusal = error
    raise refusal
