"""Invented leagues of the shapes that the benchmarks time."""

import datetime as dt
import math
import random

import numpy as np
from msgspec.structs import replace

from runin.competition.brackets import drawn_cup, with_byes
from runin.competition.cutoff import Cutoff
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.schedule import round_robin
from runin.competition.season import season_of
from runin.presets.rulebook import find_rules, usual_sizes
from runin.project.project import Project
from tests.runin.standings.leagues import TOURNAMENT_PRESETS, names, whole_season

GOALS = (0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 4)
START = dt.date(2026, 6, 11)


def invented(teams, rules="generic", share_played=0.5, earlier_seasons=2):
    """Evenly matched teams, so ties and close races are more common than in real leagues."""
    rng = random.Random(teams)
    history = []
    for years_ago in range(earlier_seasons, 0, -1):
        season = whole_season(Rules(), teams, rng, str(2026 - years_ago), GOALS)
        earlier = dt.timedelta(days=365 * years_ago)
        matches = tuple(replace(match, date=match.date - earlier) for match in season.matches)
        history.append(replace(season, matches=matches))
    chosen = find_rules(rules, season_of("2026-27", [], teams=names(teams)))
    season = whole_season(chosen, teams, rng, goals=GOALS)
    cut = Cutoff(played=int(share_played * len(season.matches)))
    return Project(rules, season, tuple(history), chosen, cut)


def invented_preset(name, share_played=0):
    """A competition of the preset's usual size. A tournament's teams are unequal."""
    size = max(usual_sizes(name, season_of("2026", ())), default=20)
    if name not in TOURNAMENT_PRESETS:
        return invented(size, name, share_played)
    teams = ("USA", "Mexico", "Canada", *names(size - 3))
    table = find_rules(name, season_of("2026", (), teams=teams)).table
    members = [teams[first :: table.group_count] for first in range(table.group_count)]
    meetings = table.meetings
    if table.matches_each:
        meetings = max(table.matches_each // (len(members[0]) - 1), not table.groups and 3)
    fixtures = [
        replace(match, group=table.groups[number].name if table.groups else "")
        for number, own in enumerate(members)
        for match in round_robin(own, meetings)
        if table.groups or match.round <= (table.matches_each or match.round)
    ]
    fixtures.sort(key=lambda match: match.round)
    while len(fixtures) < table.matches_due(size):  # The rest are between two conferences.
        step, (east, west) = len(fixtures) // len(members[0]) % len(members[0]), members
        pairs = zip(east, west[step:] + west[:step], strict=True)
        fixtures += [Match(*pair[:: (-1) ** step]) for pair in pairs]
    return _tournament(teams, fixtures, name, int(share_played * len(fixtures)))


def cup():
    teams = names(124)
    return _tournament(teams, [], Rules(stages=(drawn_cup("Cup", with_byes(teams)),)), 0)


def _tournament(teams, fixtures, rules, played):
    """Last year's friendlies give the teams unequal, uncertain ratings."""
    rng = np.random.default_rng(len(teams))
    strength = dict(zip(teams, rng.normal(0, 0.35, len(teams)), strict=True))

    def result(match, date):
        lead = strength[match.home] - strength[match.away]
        score = tuple(rng.poisson([math.exp(0.3 + lead), math.exp(0.1 - lead)]).tolist())
        return replace(match, score=score, date=date)

    friendlies = [
        result(match, START - dt.timedelta(weeks=40 - match.round))
        for match in round_robin(teams, 1)
        if match.round <= 10
    ]
    matches = [result(match, START - dt.timedelta(days=1)) for match in fixtures[:played]]
    matches += [replace(match, date=START) for match in fixtures[played:]]
    season = season_of("2026", matches, teams=teams)
    rules = find_rules(rules, season) if isinstance(rules, str) else rules
    return Project("Invented", season, (season_of("2025", friendlies),), rules)
