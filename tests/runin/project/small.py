"""Small invented leagues to edit."""

import datetime as dt
import random

from msgspec.structs import replace

from runin.competition.brackets import TieFormat, drawn_cup, group_knockout
from runin.competition.cutoff import LATEST
from runin.competition.rules import Rules
from runin.competition.schedule import round_robin
from runin.competition.season import season_of
from runin.competition.short_form import ShortLeague, Split, SplitGroup
from runin.competition.stages import Group, TableStage
from runin.project.project import Project

TEAMS = ("Ashby", "Brill", "Cowes", "Dunlow", "Egton", "Frome")
EIGHT = (*TEAMS, "Goole", "Hythe")


def split_rules(meetings, *groups):
    """Rules with a split. Each group is its size, its meetings and perhaps what it carries."""
    split = Split(tuple(SplitGroup(*group) for group in groups))
    return Rules(stages=ShortLeague(meetings=meetings, split=split).stages)


SPLIT = split_rules(2, (3, 2, "half_up"), (3, 2, "half_up"))


def day(round_number):
    return dt.date(2026, 8, 1) + dt.timedelta(weeks=round_number)


def season(rounds_played):
    """Ten rounds of three matches. Each match has the same score however many are played."""
    rng, matches = random.Random(4), []
    for match in round_robin(TEAMS, 2):
        score = rng.randrange(4), rng.randrange(3)
        played = match.round <= rounds_played
        matches.append(replace(match, date=day(match.round), score=score if played else None))
    return season_of("2026", matches)


def league(rounds_played=6, **fields):
    return Project("Small", season(rounds_played), runs=2000, **fields)


def tournament_rules(series="single"):
    """Two groups of four, then semi-finals, a match for third place and a final."""
    groups = Group("Group A", teams=EIGHT[:4]), Group("Group B", teams=EIGHT[4:])
    knockout = group_knockout("Knockout", 2, 2, TieFormat(series), TieFormat(), third_place=True)
    return Rules(name="custom", stages=(TableStage("Groups", groups=groups, meetings=1), knockout))


def group_matches(rounds_played=3):
    """The team that is first in the alphabet wins each match 1-0."""
    for teams in (EIGHT[:4], EIGHT[4:]):
        for match in round_robin(teams, 1):
            score = (1, 0) if match.home < match.away else (0, 1)
            played = match.round <= rounds_played
            yield replace(match, date=day(match.round), score=score if played else None)


def tournament(rounds_played=3, series="single", later=(), **fields):
    """Once the groups are over, Ashby meet Frome and Egton meet Brill."""
    matches = season_of("2026", [*group_matches(rounds_played), *later])
    return Project(
        "Youth", matches, rules=tournament_rules(series), cut=LATEST, runs=2000, **fields
    )


def cup(matches=(), **fields):
    """Eight teams and an open draw for every round."""
    rules = Rules(name="custom", stages=(drawn_cup("Cup", [EIGHT]),))
    listed = season_of("2026", matches, teams=EIGHT)
    return Project("Cup", listed, rules=rules, cut=LATEST, runs=2000, **fields)


def write_results(path, rounds_played):
    """Write `season` as a results file, with its fixtures."""
    rows = (
        f"{m.date},{m.home},{m.away},{'{},{}'.format(*m.score) if m.score else ','}"
        for m in season(rounds_played).matches
    )
    path.write_text("\n".join(["Date,HomeTeam,AwayTeam,FTHG,FTAG", *rows]))
    return path
