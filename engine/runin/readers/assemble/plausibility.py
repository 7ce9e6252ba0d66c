"""Check whether the rows that were read, taken as a whole, look like a league.

Each cell of a misread file may make sense alone. These tests look at all the matches together. The
reader uses them to choose among readings, and to name the cause when none passes.
"""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from statistics import median_low

from runin.competition.season import MAX_TABLE_TEAMS, MAX_TEAMS
from runin.readers.assemble.placeholders import placeholders
from runin.readers.assemble.table_body import TableBody
from runin.readers.columns.by_header import roles_named
from runin.readers.read_log import Entry
from runin.readers.teams.normalise import club_key

MAX_MATCHES = 20_000
LONGEST_SEASON_DAYS = 400
LONG_GAP_DAYS = 24
FEW_ROWS = 6  # So few matches may have the same hosts throughout by chance.
GOALLESS_RUN = 5  # With one match in twelve goalless, such a run is one in 250,000.
GROUP_OPPONENTS = 3  # In a knockout, or after two rounds of a league, most teams have met fewer.

Sides = tuple[str, str]
Dates = Sequence[dt.date | None]


def objection_to_rows(body: TableBody, strict: bool) -> str:
    """Say why the columns taken for the teams cannot be those of a league, or return nothing.

    A reading that would replace a rejected one is `strict`: it may lose no result at all.
    """
    layout, rows = body.layout, len(body.rows)
    if len(body.lost) > (0 if strict else rows):
        return (
            f"{len(body.lost)} rows have a score but not two teams, such as row {body.lost[0]}, "
            f"and {rows} can be read as matches."
        )
    if not rows or "match" in layout.roles:
        return ""
    homes, aways = (set(map(club_key, set(names))) for names in (body.homes, body.aways))
    one, other = body.homes[0][:40], body.aways[0][:40]
    # One club's own list may have it on one side in each division, as may any club for two rounds.
    fewer = min(len(homes), len(aways))
    divisions = len(set(body.column("division")))
    if fewer > divisions and rows > max(2 * fewer, FEW_ROWS) and 4 * len(homes & aways) < fewer:
        return (
            f'names such as "{one}" are only ever at home, and those such as "{other}" only away, '
            "so these columns do not both hold the teams."
        )
    if len(homes | aways) == 2 * rows and not _is_vouched_for(body):
        return f'"{one}" and the rest are listed once each, as in a league table, not in matches.'
    return ""


def _is_vouched_for(body: TableBody) -> bool:
    """Return whether anything shows that rows in which no name recurs are a round of matches."""
    roles, headings, guessed = body.layout.roles, body.layout.headings, body.layout.guessed
    named = [roles_named(headings[roles[side]]) for side in ("home", "away")]
    if "home" in named[0] or "away" in named[1] or roles.keys() & {"date", "day"}:
        return True
    if any(named):  # A heading of "Team" says no more than a league table's does.
        return all(named) and bool(roles.keys() - guessed & {"score", "home_goals", "round"})
    return not any(headings) or bool(roles.keys() & {"score", "home_goals"})


def objection_to_matches(entries: Sequence[Entry], annulled: int, is_guess: bool) -> str:
    """Say why a table's matches cannot be as they were read, or return nothing.

    `annulled` counts the scores that a status or a note has cancelled. If `is_guess`, no heading
    says which columns hold the teams.
    """
    results = sum(entry.match.score is not None for entry in entries)
    if annulled > results and 2 * annulled > len(teams_in(entries)):  # One round may be in play.
        return f"{annulled} of {annulled + results} scores are marked as not played to a finish."
    if objection := _listed_from_both_sides(entries):
        return f"{objection}."
    days = [entry.match.date for entry in entries if entry.match.date]
    if is_guess and days and (max(days) - min(days)).days > LONG_GAP_DAYS:
        homes = {club_key(entry.match.home) for entry in entries}
        if homes.isdisjoint(club_key(entry.match.away) for entry in entries):
            return "no name is both at home and away over several weeks, so no teams are found."
    seasons = defaultdict(list)
    for entry in entries:
        if entry.match.date and entry.match.round and not entry.stage:
            seasons[entry.division, entry.season].append(entry)
    for season in seasons.values():
        dates = [entry.match.date for entry in season if entry.match.date]
        if (max(dates) - min(dates)).days <= LONGEST_SEASON_DAYS:
            backward = backward_rounds(season, dates)
            if len(backward) > max(2, len({entry.match.round for entry in season}) / 3):
                listed = ", ".join(map(str, backward[:3]))
                return (
                    f"rounds {listed} and others are each dated before the round that they follow, "
                    "so the dates or the rounds are wrong."
                )
    return ""


def objection_to_season(entries: Sequence[Entry], before: Sequence[Entry] = ()) -> str:
    """Say why these matches cannot be one season, or return nothing. `before` is the last one."""
    games = Counter(team for entry in entries for team in (entry.match.home, entry.match.away))
    teams = len(games.keys() - placeholders(entries))
    if objection := _objection_to_size(teams, len(entries), MAX_TEAMS):
        return objection
    rounds = {entry.match.round for entry in entries}
    earlier = {entry.match.round or 0 for entry in before if entry.source == entries[0].source}
    only = rounds.pop() if len(rounds) == 1 else None
    is_missing = only and only - 1 in earlier - {0} and only not in earlier
    if is_missing and teams_in(entries) <= teams_in(before):
        return (
            f"round {only} is missing from one season, and would be the whole of the next. "
            f"Correct its date or season, from row {entries[0].row}"
        )
    if not any(entry.match.date for entry in entries):
        if restart := _second_season(entries):
            return (
                f"the rounds start again at row {restart.row}, and the teams meet again. If it "
                "holds several seasons, give it a Date or a Season column"
            )
        met = Counter(entry.match.pair for entry in entries)
        usual, full = median_low(met.values()), max(games.values())
        # Promoted and relegated clubs never meet, and share out the matches of those that stay.
        strangers = [
            (one, other)
            for one, other in combinations(sorted(t for t in games if games[t] > 2), 2)
            if (one, other) not in met
            and (
                (usual > 3 and min(games[one], games[other]) >= len(games))
                or (full > 1.5 * len(games) and share_a_season(games[one], games[other], full))
            )
        ]
        # One team that meets few others has only left or joined.
        if len(strangers) > 3 and not set(games).intersection(*strangers):
            return (
                f"most pairs meet {usual} times, but {' and '.join(strangers[0])} never do. If it "
                "holds several seasons, give it a Date or a Season column"
            )
    return _listed_from_both_sides(entries)


def share_a_season(one: int, other: int, usual: float) -> bool:
    """Return whether two teams' numbers of matches add up to what one team usually has."""
    return max(one, other) < usual and abs(one + other - usual) <= usual / 6


def objection_to_table(entries: Sequence[Entry]) -> str:
    """Say why the matches outside the knockouts are too many for a table, or return nothing."""
    table = [entry for entry in entries if not entry.match.knockout]
    return _objection_to_size(len(teams_in(table)), len(table), MAX_TABLE_TEAMS)


def _objection_to_size(teams: int, matches: int, most_teams: int) -> str:
    if teams <= most_teams and matches <= MAX_MATCHES:
        return ""
    return (
        f"one season has {teams:,} teams and {matches:,} matches, past the limit of "
        f"{MAX_TABLE_TEAMS} teams ({MAX_TEAMS} in a cup) and {MAX_MATCHES:,} matches. If it holds "
        "several leagues or seasons, give it a Division or a Season column"
    )


def _second_season(entries: Sequence[Entry]) -> Entry | None:
    """Find where the rounds return to 1, if what follows cannot be more of the same season."""
    league = [e for e in entries if e.source == entries[0].source and not e.stage]
    rounds = pairwise(entry.match.round or 0 for entry in league)
    start = next((n for n, (last, number) in enumerate(rounds, 1) if number == 1 < last), 0)
    before, after = league[:start], league[start:]
    earlier = {(e.match.home, e.match.away): e.match for e in before if e.match.score}
    again = [
        first.round == match.round
        for match in (entry.match for entry in after if entry.match.score)
        if (first := earlier.get((match.home, match.away))) and first.score != match.score
    ]
    old, new = teams_in(before), teams_in(after)
    is_other = any(again) or bool(old - new and new - old)
    return after[0] if is_other and 2 * len(again) > len(old) else None


def _listed_from_both_sides(entries: Sequence[Entry]) -> str:
    results = {
        (match.date or match.round, match.home, match.away, match.score)
        for match in (entry.match for entry in entries[:MAX_MATCHES])
        if match.score
    }
    mirrored = sum(
        (when, away, home, score[::-1]) in results for when, home, away, score in results
    )
    # With no dates or rounds, a return match may mirror the first by chance.
    is_timed = all(when for when, *_ in results)
    if mirrored > (max(2, len(results) / 2) if is_timed else max(6, 0.9 * len(results))):
        return "each match is listed once for each team, and no column says which was at home"
    return ""


def placeholder_scores(entries: Sequence[Entry]) -> list[Entry]:
    """Find the 0-0s after the last goal, or else all of them, if too many to be results."""
    played = [e for e in entries if e.match.score and e.match.status == "normal"]
    when: list[int] = list(range(len(played)))
    scoring = [n for n, entry in enumerate(played) if entry.match.score != (0, 0)]
    if all(played[n].match.date for n in scoring):
        when = [(entry.match.date or dt.date.max).toordinal() for entry in played]
    elif all(entry.match.round for entry in played):
        when = [entry.match.round or 0 for entry in played]
    elif scoring[0] > max(len(played) - 1 - scoring[-1], 2 * GOALLESS_RUN):  # The latest are first.
        when.reverse()
    timed = list(zip(when, played, strict=True))
    last = max((time for time, entry in timed if entry.match.score != (0, 0)), default=-1)
    goalless = [entry for time, entry in timed if time > last]
    earlier = [entry for time, entry in timed if time <= last and entry.match.score == (0, 0)]
    if len(earlier) >= 2 * GOALLESS_RUN and 2 * len(earlier) > len(played) - len(goalless):
        return earlier + goalless
    return goalless if len(goalless) >= GOALLESS_RUN else []


def backward_rounds(entries: Sequence[Entry], dates: Dates) -> list[int]:
    """List the rounds that are dated before the previous one. A date goes with each entry."""
    days = defaultdict(list)
    for entry, date in zip(entries, dates, strict=True):
        if date and entry.match.round:
            days[entry.match.round].append(date)
    usual = [(number, median_low(days[number])) for number in sorted(days)]
    return [number for (_, last), (number, day) in pairwise(usual) if day < last]


def is_plausible_calendar(entries: Sequence[Entry], dates: Dates) -> bool:
    """Return whether match days are close together, with no team playing day after day."""
    days = defaultdict(set)
    for entry, date in zip(entries[:2000], dates, strict=False):
        for team in entry.match.pair if date else ():
            days[team].add(date)
    rests = [gap for own in days.values() for gap in _gaps(own)]
    gaps = _gaps(dates)
    close = 2 * sum(gap > LONG_GAP_DAYS for gap in gaps) < max(1, len(gaps))
    return close and 2 * rests.count(1) <= len(rests)


def _gaps(dates: Iterable[dt.date | None]) -> list[int]:
    return [(b - a).days for a, b in pairwise(sorted(filter(None, set(dates))))]


def keeps_teams_apart(groups: Sequence[str], sides: Sequence[Sides], least: int = 2) -> bool:
    """Return whether each team keeps to one group, as it does not to a phase of the season."""
    if len(set(groups) - {""}) < least or 2 * groups.count("") >= len(groups):
        return False
    found = defaultdict(set)
    for group, pair in set(zip(groups, sides, strict=True)):
        for team in pair:
            found[team].add(group)
    return 10 * sum(len(own - {""}) > 1 for own in found.values()) <= len(found)


def separate_groups(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Divide matches among the sets of teams that never meet, if it is too late for chance."""
    opponents = defaultdict(set)
    for home, away in dict.fromkeys(entry.match.pair for entry in entries):
        opponents[club_key(home)].add(club_key(away))
        opponents[club_key(away)].add(club_key(home))
    group_of: dict[str, str] = {}
    settled = []
    for first in opponents:
        clubs = [] if first in group_of else [first]
        for club in clubs:  # A breadth-first search: the list grows as it is read.
            group_of[club] = first
            reached = opponents[club] - group_of.keys()
            group_of |= dict.fromkeys(reached, first)
            clubs += reached
        if len(clubs) > 2:
            met = median_low(len(opponents[club]) for club in clubs)
            settled += [len(clubs)] if met >= min(GROUP_OPPONENTS, len(clubs) - 1) else []
    if len(settled) < 2 or 2 * sum(settled) <= len(opponents):
        return [list(entries)]
    groups = defaultdict(list)
    for entry in entries:
        groups[group_of[club_key(entry.match.home)]].append(entry)
    return list(groups.values())


def teams_in(entries: Iterable[Entry]) -> set[str]:
    return {team for entry in entries for team in (entry.match.home, entry.match.away)}
