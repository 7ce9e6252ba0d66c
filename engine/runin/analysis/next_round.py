"""Chooses the round of matches that is under way or comes next, from the calendar as listed.

Many sources number no rounds, and a rearranged match keeps its old number. So rounds are found
from the dates, as the fewest runs of days in which no team plays twice.
"""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from runin.competition.cutoff import breaks_within_days
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.standings.table import league_table

_LONGEST_GAP, _LONGEST_ROUND = 3, 6  # Days from one match day to the next, and to the last.
_STRAY_SHARE = 1 / 3  # Fewer of the teams than this do not make a round of their own.
_LAST_MATCHES = 2

Order = Literal["listed", "last", "unknown"]
"""The calendar puts the matches next, or they are all that is left, or nothing says what is."""


class Round(NamedTuple):
    matches: tuple[Match, ...]  # In playing order, with any that have been played.
    order: Order = "listed"


def next_round(season: Season, rules: Rules, as_of: dt.date | None) -> Round:
    """Return the round of the first match that is still due, passing over any that are overdue.

    A few rearranged matches are joined to the round that follows them.
    """
    calendar = [match for match in season.matches if _has_its_place(match)]
    if (due := _first_due(calendar, as_of)) is None:
        return _unscheduled(season, rules)
    rounds = _rounds([match for match in calendar if _scheduling(match) == _scheduling(due)])
    number = next(number for number, matches in enumerate(rounds) if due in matches)
    chosen = rounds[number]
    for later in rounds[number + 1 :]:
        start, then = due.date, later[0].date
        is_stray = not due.knockout and 2 * len(chosen) < _STRAY_SHARE * len(season.teams)
        if not (is_stray and start and then and (then - start).days <= _LONGEST_ROUND):
            break
        chosen = chosen + later
    return Round(tuple(chosen))


def _has_its_place(match: Match) -> bool:
    """Return whether the match is listed, and was or will be played when the list says."""
    is_off = match.status in ("postponed", "abandoned") and not match.played
    return not (match.generated or is_off or match.status == "awarded")


def _scheduling(match: Match) -> tuple[bool, bool, bool]:
    return bool(match.knockout), bool(match.date), not match.date and match.round is not None


def _first_due(calendar: Sequence[Match], as_of: dt.date | None) -> Match | None:
    """Return the first unplayed match that the latest results have not left behind."""
    listed = Counter(match.round for match in calendar)
    played = Counter(match.round for match in calendar if match.played)
    reached = max((n for n in played if n is not None and 2 * played[n] > listed[n]), default=0)
    for match in calendar:
        if match.date:
            is_overdue = as_of is not None and (as_of - match.date).days > 1
        else:
            is_overdue = match.round is not None and match.round < reached and not match.knockout
        if not (match.played or is_overdue):
            return match
    return None


def _rounds(matches: list[Match]) -> list[list[Match]]:
    """Divide matches that are all dated, or all numbered, or all only in order, into rounds."""
    if not matches[0].date:
        if matches[0].round is not None and not matches[0].knockout:
            return [list(same) for _, same in groupby(matches, lambda match: match.round)]
        waiting = [match for match in matches if not match.played]
        soonest = {team: match for match in reversed(waiting) for team in match.pair}
        return [[m for m in waiting if soonest[m.home] is soonest[m.away] is m]]
    dates = [match.date.toordinal() for match in matches if match.date]
    new_days = (n for n in range(1, len(dates)) if dates[n] != dates[n - 1])
    edges = sorted({0, *new_days, *breaks_within_days(matches), len(matches)})
    # For the matches before each edge: the fewest rounds, minus the days between them, and edges.
    best: dict[int, tuple[int, int, tuple[int, ...]]] = {0: (0, 0, (0,))}
    for number, start in enumerate(edges[:-1]):
        count, rest, cuts = best[start]
        rest -= min(dates[start] - dates[max(start - 1, 0)], _LONGEST_GAP + 1)
        busy: set[str] = set()
        for first, end in pairwise(edges[number:]):
            teams = {team for match in matches[first:end] for team in match.pair}
            is_apart = dates[first] - dates[first - 1] > _LONGEST_GAP
            if busy and (busy & teams or is_apart or dates[first] - dates[start] > _LONGEST_ROUND):
                break
            busy |= teams
            found = count + 1, rest, (*cuts, end)
            best[end] = min(best.get(end, found), found)
    return [matches[start:end] for start, end in pairwise(best[len(matches)][2])]


def _unscheduled(season: Season, rules: Rules) -> Round:
    """Choose among matches that have no place in the calendar."""
    left = season.without_knockouts.remaining
    if not left:
        return Round(tuple(_one_each(season.remaining)))
    if max(Counter(team for match in left for team in match.pair).values()) <= _LAST_MATCHES:
        return Round(tuple(left), "last")
    place = {row.team: number for number, row in enumerate(league_table(season, rules))}
    left.sort(key=lambda match: (abs(place[match.home] - place[match.away]), place[match.home]))
    return Round(tuple(sorted(_one_each(left), key=lambda match: place[match.home])), "unknown")


def _one_each(matches: Sequence[Match]) -> list[Match]:
    """Take the matches in turn, leaving out those of a team that already has one."""
    busy: set[str] = set()
    chosen = []
    for match in matches:
        if busy.isdisjoint(match.pair):
            busy.update(match.pair)
            chosen.append(match)
    return chosen
