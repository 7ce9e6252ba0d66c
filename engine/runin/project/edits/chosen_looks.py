"""Check and keep the short names and colours that the user gives teams."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from runin.competition.club_look import COLOUR, ClubLook
from runin.competition.team_names import tidied
from runin.errors import InputError
from runin.project.project import Project
from runin.report.club_looks import club_looks

ByTeam = Iterable[tuple[str, str]]


def with_looks(project: Project, short_names: ByTeam, colours: ByTeam) -> Project:
    """Set these teams' short names and colours. Only what differs from the usual is kept."""
    season, looks = project.season, {look.team: look for look in project.looks}
    usual = club_looks(season.teams)
    for field, given, checked in ("short_name", short_names, tidied), ("colour", colours, _colour):
        for name, text in given:
            team, value = season.find_team(name), checked(text)
            own = "" if value == getattr(usual[team], field) else value
            looks[team] = replace(looks.get(team, ClubLook(team)), **{field: own})
    chosen = tuple(look for look in looks.values() if look.short_name or look.colour)
    named: dict[str, str] = {}
    for team, look in club_looks(season.teams, chosen).items():
        if (other := named.setdefault(look.short_name.casefold(), team)) != team:
            raise InputError(f'{other} and {team} cannot both be "{look.short_name}".')
    return replace(project, looks=chosen)


def _colour(text: str) -> str:
    if not re.fullmatch(COLOUR, code := "#" + text.strip().removeprefix("#").lower()):
        raise InputError(f'"{text}" is not a colour: write one like #c8102e.')
    return code
