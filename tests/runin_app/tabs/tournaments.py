"""Invented tournaments, played to the end, for the window's tests, benchmark and pictures."""

import datetime as dt
from itertools import product

import numpy as np
from msgspec.structs import replace

from runin.competition.brackets import TieFormat, best_of_rest_needed, group_knockout
from runin.competition.rules import Rules
from runin.competition.schedule import round_robin
from runin.competition.season import season_of
from runin.competition.slot_names import group_name
from runin.competition.stages import Group, TableStage
from runin.project.project import Project
from runin.standings.season_at_cutoff import season_at

START = dt.date(2026, 6, 11)
_STEMS = (
    "Alder",
    "Bram",
    "Cinder",
    "Dun",
    "Elm",
    "Fen",
    "Glen",
    "Harrow",
    "Kings",
    "Marl",
    "Red",
    "Salt",
)
TEAMS = ["".join(parts) for parts in product(_STEMS, ("ford", "mouth", "wick", "holme"))]


def tournament(groups):
    """Groups of four, whose top two and any best thirds go into a knockout."""
    rng = np.random.default_rng(groups)
    teams = rng.permutation(TEAMS)[: 4 * groups].tolist()
    matches = [
        replace(match, group=group_name(group), date=_day(5 * (match.round - 1) + group // 3))
        for group in range(groups)
        for match in round_robin(teams[group::groups], 1)
    ]
    table = TableStage(
        "Groups", groups=tuple(Group(group_name(n)) for n in range(groups)), meetings=1
    )
    table = replace(table, tiebreakers=(*table.tiebreakers, "given_order"))  # So never lots.
    thirds, neutral = best_of_rest_needed(groups, 2), TieFormat(venue="neutral")
    knockout = group_knockout("Knockout", groups, 2, neutral, best_of_rest=thirds, third_place=True)
    return played_out(
        teams,
        matches,
        Rules(
            title="Demo Cup",
            stages=(table, knockout),
            neutral_grounds=True,
            given_order=tuple(teams),
        ),
    )


def played_out(teams, fixtures, rules):
    """Play the fixtures and every tie that follows, after a year of friendlies."""
    rng = np.random.default_rng(len(teams))
    strength = dict(zip(teams, rng.normal(0, 0.3, len(teams)), strict=True))

    def played(match, date):
        lead = strength[match.home] - strength[match.away]
        score = tuple(rng.poisson(np.exp([0.2 + lead, 0.2 - lead])).tolist())
        match = replace(match, score=score, date=date, generated=False)
        is_level = match.knockout and score[0] == score[1]
        return replace(match, extra_time=True, shoot_out=(4, 3)) if is_level else match

    friendlies = [
        played(m, _day(7 * m.round - 300)) for m in round_robin(teams, 1) if m.round <= 20
    ]
    results = [played(match, match.date) for match in fixtures]
    day = 12
    while left := season_at(season := season_of("2026", results, teams=teams), rules).remaining:
        day += 5
        results += [played(match, _day(day + number // 4)) for number, match in enumerate(left)]
    return Project("Demo Cup 2026", season, (season_of("2025", friendlies),), rules)


def _day(number):
    return START + dt.timedelta(days=number)
