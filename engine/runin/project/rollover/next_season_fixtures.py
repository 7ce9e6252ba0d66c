"""Put the next season's teams in their groups, and make its fixtures."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from statistics import median_low

from msgspec.structs import replace

from runin.competition.made_up_fixtures import made_up_fixtures
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.schedule import meetings_of
from runin.competition.season import Members, Season
from runin.competition.stage_edits import divided
from runin.errors import InputError, nearest
from runin.project.creation.new_league import group_fixtures, tie_placeholders
from runin.project.project import Project
from runin.readers.teams.normalise import club_key


def next_groups(
    old: Season,
    rules: Rules,
    season: Season,
    successors: Mapping[str, str],
    chosen: Mapping[str, str],
) -> Sequence[Members]:
    """Keep each team in its group. A newcomer takes a leaver's place, or joins the smallest."""
    names = [group.name for group in rules.table.groups]
    if not names:
        if chosen:
            raise InputError("This competition has no groups to put a team in.")
        return [Members("", season.teams)] if rules.has_table else []
    before = old.groups if len(old.groups) == len(names) else divided(season.teams, len(names))
    group_of = {
        successors.get(team, team): name
        for name, group in zip(names, before, strict=True)
        for team in group.teams
    }
    for team, wanted in chosen.items():
        named = [n for n in names if wanted.casefold() in (n.casefold(), n.casefold().split()[-1])]
        if len(named) != 1:
            raise InputError(f'There is no group "{wanted}". Nearest: {nearest(wanted, names)}.')
        spelt = (each for each in season.teams if club_key(each) == club_key(team))
        group_of[season.find_team(team if team in season.teams else next(spelt, team))] = named[0]
    sizes = Counter(group_of[team] for team in season.teams if team in group_of)
    for team in (team for team in season.teams if team not in group_of):
        group_of[team] = min(names, key=sizes.__getitem__)
        sizes[group_of[team]] += 1
    if small := [name for name in names if sizes[name] < 2]:
        raise InputError(f"{small[0]} needs at least two teams.")
    return [Members(name, tuple(t for t in season.teams if group_of[t] == name)) for name in names]


def has_drawn_fixtures(rules: Rules) -> bool:
    """Return whether the table's fixtures are not a round robin."""
    return rules.table.meetings == "listed" or bool(rules.table.matches_each)


def next_fixtures(
    project: Project, rules: Rules, season: Season, members: Sequence[Members]
) -> list[Match]:
    if not rules.has_table:
        return []
    old = project.schedule.season
    first_phase = [match for match in old.table_matches if not match.after_split]
    meetings = rules.table.meetings
    if isinstance(meetings, str):
        meetings = median_low(Counter(match.pair for match in first_phase).values() or [2])
    is_irregular = not old.groups and meetings_of(project.season, project.rules) is None
    if has_drawn_fixtures(rules) or (is_irregular and rules.table.meetings == "auto"):
        each = rules.table.matches_each or round(2 * len(first_phase) / len(old.teams))
        within = max(1, each // max(len(group.teams) for group in members) + 1)
        grouped = replace(season, groups=tuple(members))
        matches = list(_in_rounds(made_up_fixtures(grouped, each, within)))
    else:
        shuffle = random.Random(season.label).sample  # So that the order is not last season's.
        drawn = [Members(g.name, tuple(shuffle(g.teams, len(g.teams)))) for g in members]
        matches = group_fixtures(drawn, meetings)
    if rules.title_knockout and project.season.undrawn and not project.origin.report.sources:
        matches += tie_placeholders(rules, rules.title_knockout, matches[-1].round or 0)
    return matches


def _in_rounds(matches: Sequence[Match]) -> Iterator[Match]:
    """Put each match in the first round in which both of its teams are free."""
    busy: set[tuple[str, int]] = set()
    for match in matches:
        number = next(n for n in count(1) if busy.isdisjoint((team, n) for team in match.pair))
        busy.update((team, number) for team in match.pair)
        yield replace(match, round=number, generated=False)
