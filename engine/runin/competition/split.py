"""Infer a split league's real groups from its fixture list."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from runin.competition.groups import Teams
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import Deduction, Season
from runin.competition.stages import TableStage

_SMALLEST_GROUP = 4  # Fewer teams than this can all meet by chance, or in a play-off.


def awaits_split(season: Season, rules: Rules) -> bool:
    return rules.split is not None and not season.has_split


def awaits_halving(season: Season, rules: Rules) -> bool:
    """Return whether a split that is still to come will halve any team's points."""
    groups = rules.split.groups if rules.split and not season.has_split else ()
    return any(group.carry != "all" for group in groups)


def listed_groups(
    teams: Sequence[str], matches: Iterable[Match], split: TableStage
) -> list[Teams] | None:
    """Return the sets of teams that play each other after the split, once enough is listed to tell.

    Matches are taken in order, so the play-offs that later cross the groups are never reached.
    """
    sizes = Counter(group.size for group in split.groups if group.meetings)
    idle = len(split.groups) - sizes.total()
    for linked in _connected_sets(teams, matches):
        groups = [each for each in linked if len(each) in sizes]
        if Counter(map(len, groups)) == sizes and idle <= 1:
            # A group with no further matches is whoever is left.
            return groups + [frozenset(teams).difference(*groups)] * idle
    return None


def groups_from(order: Sequence[str], matches: Sequence[Match], split: TableStage) -> list[Teams]:
    """Divide the table at the split into groups, keeping together teams listed to meet after it.

    So the real groups stand even if a deduction, or a step such as fair play, is unknown here.
    """

    def mean_place(teams: Teams) -> float:
        return sum(map(order.index, teams)) / len(teams)

    if listed := listed_groups(order, matches, split):
        listed.sort(key=mean_place)
        return [listed.pop(list(map(len, listed)).index(group.size)) for group in split.groups]
    for linked in reversed(list(_connected_sets(order, matches))):
        if groups := _assigned_to_groups(sorted(linked, key=mean_place), split):
            return groups
    return _assigned_to_groups((frozenset([team]) for team in order), split)


def closed_groups(season: Season, before: int) -> list[list[str]]:
    """Find the groups whose teams meet only each other after `before` meetings, bar play-offs."""
    rivals = {team: {team} for team in season.teams}

    def is_closed(team: str) -> bool:
        group = rivals[team]
        is_part = _SMALLEST_GROUP <= len(group) < len(rivals)
        return is_part and all(rivals[other] == group for other in group)

    met: Counter[tuple[str, str]] = Counter()
    crossing = 0
    for match in season.matches:
        met[match.pair] += 1
        if met[match.pair] <= before or match.away in rivals[match.home]:
            continue
        if is_closed(match.home) or is_closed(match.away):
            crossing += 1
        else:
            rivals[match.home].add(match.away)
            rivals[match.away].add(match.home)
    busy = [team for team in season.teams if len(rivals[team]) > 1]
    if 2 * crossing >= len(rivals) or not all(map(is_closed, busy)):
        return []
    return [sorted(rivals[team]) for team in busy if team == min(rivals[team])]


def deductions_after_split(season: Season) -> list[Deduction]:
    """Return the deductions dated after the first phase, which are not halved and move no group."""
    dates = [match.date for match in season.table_matches if not match.after_split]
    if not dates or None in dates:
        return []
    last = max(date for date in dates if date)
    return [each for each in season.deductions if each.date is not None and each.date > last]


def _connected_sets(teams: Sequence[str], matches: Iterable[Match]) -> Iterator[list[Teams]]:
    """Yield the sets of teams connected by matches after the split, whenever a match joins two."""
    group_of = {team: frozenset([team]) for team in teams}
    for match in matches:
        if match.after_split and match.away not in group_of[match.home]:
            joined = group_of[match.home] | group_of[match.away]
            group_of.update(dict.fromkeys(joined, joined))
            yield list(dict.fromkeys(group_of.values()))


def _assigned_to_groups(sets: Iterable[Teams], split: TableStage) -> list[Teams]:
    """Put each set into the highest group with room for it, or return [] if one does not fit."""
    groups: list[Teams] = [frozenset()] * len(split.groups)
    for teams in sets:
        for number, group in enumerate(split.groups):
            if len(groups[number]) + len(teams) <= group.size:
                groups[number] |= teams
                break
        else:
            return []
    return groups
