"""Sort a season's rows into table matches, knockout ties and the rows of other competitions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import inf
from statistics import median
from typing import NamedTuple

from msgspec.structs import replace

from runin.readers.assemble.duplicates import without_repeats
from runin.readers.assemble.elimination import is_cup
from runin.readers.assemble.placeholders import placeholders, superseded
from runin.readers.assemble.plausibility import GROUP_OPPONENTS, teams_in
from runin.readers.columns.by_content import is_name
from runin.readers.read_log import Entry, ReadLog
from runin.readers.teams.similarity import look_alike
from runin.readers.values.stage_labels import (
    UNNAMED_ROUND,
    is_knockout,
    is_matchday,
    knockout_round,
)
from runin.readers.vocabulary import is_value, kinds_in

GUEST_MATCHES = 4
OUTSIDER_MATCHES = 2
OTHER_COMPETITION = "a match of another competition"
QUALIFYING = "a qualifying round"
WITH_GUEST = "a play-off with a club from another division"
OUTSIDER = (
    "taken as a cup tie or a friendly, as one side has hardly any other match. If that side is in "
    "the league, correct its name or list more of its fixtures."
)
UNKNOWN_TEAMS = "a match whose teams are not known"


class SortedRows(NamedTuple):
    own: list[Entry]
    undrawn: list[Entry]
    others: list[Entry]  # Of cups and friendlies.


def own_matches(entries: Sequence[Entry], title: str, log: ReadLog, quietly: bool) -> SortedRows:
    """Sort a season's rows, and mark its ties. The rows that are in no list are set aside."""
    _label_unknown_rounds(entries)
    unknown = placeholders(entries)
    undrawn = [e for e in entries if e.match.home in unknown or e.match.away in unknown]
    entries = _without(entries, undrawn)
    outside = _outside(entries)
    own = _without(entries, outside)
    ties = own if is_cup(own, title) else _labelled_ties(own)
    # A league's final may be called its cup.
    finalists = teams_in(ties)
    ties = ties + [e for e in outside if finalists.issuperset(e.match.pair) and _is_last(e, own)]
    aside = {OTHER_COMPETITION: _without(outside, ties), QUALIFYING: [], WITH_GUEST: []}
    if ties and (table := _without(own, ties)):
        for entry, reason in _foreign_ties(ties, table):
            aside[reason].append(entry)
    aside[UNKNOWN_TEAMS] = [entry for entry in undrawn if not _awaits_draw(entry)]
    for entry in (*ties, *undrawn):
        name = knockout_round(entry.label)
        entry.match = replace(entry.match, knockout=name, round=None, group="")
    aside["listed in another source too"] = superseded(
        _without(undrawn, aside[UNKNOWN_TEAMS]), ties
    )
    gone = [entry for rows in aside.values() for entry in rows]
    others = aside.pop(OTHER_COMPETITION)
    log.note_rows(() if quietly else others, f"{OTHER_COMPETITION}, used for the ratings only.")
    for reason, rows in aside.items():
        log.set_aside(rows, reason, quietly)
    entries = without_repeats(_without(entries, gone), log, quietly)
    table = [entry for entry in entries if not entry.match.knockout]
    guests = _guests_matches(table)
    log.set_aside(guests, WITH_GUEST, quietly)
    visits = _outsiders_matches(_without(table, guests))
    log.note_rows(() if quietly else visits, OUTSIDER, warn=True)
    return SortedRows(_without(entries, guests + visits), _without(undrawn, gone), others + visits)


def _label_unknown_rounds(entries: Sequence[Entry]) -> None:
    """Mark the named rounds in which the groups go on to meet as knockouts, in any language."""
    grouped = [entry for entry in entries if entry.match.group]
    if not grouped:
        return
    group_of = {team: entry.match.group for entry in grouped for team in entry.match.pair}
    end = max((_day(entry), entry.row) for entry in grouped)
    later = [entry for entry in entries if (_day(entry), entry.row) > end]
    if any(len({group_of.get(team) for team in e.match.pair} - {None}) == 2 for e in later):
        for entry in later:
            if is_name(entry.label) and not (entry.stage or is_matchday(entry.label)):
                entry.stage = f"{UNNAMED_ROUND}, {entry.label}"


def _says(entry: Entry, kind: str) -> bool:
    return kind in kinds_in(entry.stage, "stages")


def _outside(entries: Sequence[Entry]) -> list[Entry]:
    """Return the rows that are labelled as a cup or a friendly, unless the whole file is one."""
    rows = [e for e in entries if e.stage and _says(e, "outside") and not e.match.group]
    is_whole = all(_says(entry, "outside") or _says(entry, "knockout") for entry in entries)
    rows = [entry for entry in rows if not is_whole or _says(entry, "friendly")]
    return rows if len(rows) < len(entries) else []


def _is_last(entry: Entry, others: Sequence[Entry]) -> bool:
    return not _says(entry, "friendly") and all(0 < _day(o) < _day(entry) for o in others)


def _awaits_draw(entry: Entry) -> bool:
    """Return whether a row with a placeholder is a tie, and not a league's fixture with a gap."""
    is_blank = any(is_value(team, "undecided") for team in entry.match.pair)
    return not entry.match.score and (is_knockout(entry.stage) or not is_blank)


def _labelled_ties(entries: Sequence[Entry]) -> list[Entry]:
    """Return the knockout rows. The second phase of a split league is none, whatever its label."""
    stages = defaultdict(list)
    for entry in entries:
        is_grouped = entry.match.group and not _says(entry, "play_off")
        stages["" if is_grouped else entry.stage and re.sub(r"\d+", "", entry.stage)].append(entry)
    regular = stages.pop("", [])
    teams = teams_in(regular)
    groups = {name for name, rows in stages.items() if _opponents(rows) >= GROUP_OPPONENTS}
    unsure = {
        name
        for name, rows in stages.items()
        if name not in groups
        and not any(_says(entry, "knockout") for entry in rows)
        and (not teams or teams_in(rows) <= teams)
    }
    # A split that has only just begun has nearly every team in it; play-offs have a few.
    in_unsure = teams_in(entry for name in unsure for entry in stages[name])
    may_split = teams and not groups and not any(entry.match.group for entry in regular)
    begun = may_split and 4 * len(in_unsure) >= 3 * len(teams)
    last_round = max((entry.match.round or 0 for entry in regular), default=0)
    # Whatever its name, a round that follows the table and a knockout round is one too.
    end = max(map(_day, regular), default=inf)
    opening = min((_day(e) for e in entries if _says(e, "knockout") and _day(e) > end), default=inf)
    ties = []
    for name, rows in stages.items():
        plain = "play_off" not in kinds_in(name, "stages") and _day(rows[0]) <= opening
        if name in groups or (name in unsure and (begun or plain)):
            _continue_round_numbers(rows, last_round)
        else:
            ties += rows
    return ties


def _foreign_ties(ties: Sequence[Entry], table: Sequence[Entry]) -> Iterable[tuple[Entry, str]]:
    """Yield the ties that do not follow from the table, each with the reason."""
    days = defaultdict(list)
    for entry in table:
        for team in entry.match.pair:
            days[team].append(_day(entry))
    start = min(filter(None, map(_day, table)), default=0)

    def is_early(entry: Entry) -> bool:
        return _day(entry) < start if _day(entry) and start else _says(entry, "qualifying")

    def is_midway(entry: Entry) -> bool:
        """One league match may have been put off until after a play-off."""
        later = (sum(day > _day(entry) for day in days.get(t, ())) for t in entry.match.pair)
        return _day(entry) > 0 and max(later) > 1

    rounds = [entry for entry in ties if not (is_early(entry) or _says(entry, "play_off"))]
    # The final of a cup that ran beside the league may come after the league's last match.
    is_side_cup = 2 * sum(map(is_midway, rounds)) >= len(rounds)
    for entry in ties:
        if is_early(entry):
            yield entry, QUALIFYING
        elif is_midway(entry) or (is_side_cup and not _says(entry, "play_off")):
            yield entry, OTHER_COMPETITION
        elif not all(team in days for team in entry.match.pair):
            yield entry, WITH_GUEST


def _opponents(entries: Iterable[Entry]) -> float:
    pairs = {entry.match.pair for entry in entries}
    return median(Counter(team for pair in pairs for team in pair).values())


def _continue_round_numbers(entries: Sequence[Entry], last_round: int) -> None:
    """Renumber a second phase whose rounds restart at 1, so that they follow `last_round`."""
    if any(entry.match.round == 1 for entry in entries):
        for entry in entries:
            if entry.match.round is not None:
                entry.match = replace(entry.match, round=entry.match.round + last_round)


def _guests_matches(entries: Sequence[Entry]) -> list[Entry]:
    """Return the matches of teams that turn up only once their opponents' seasons are over."""
    games = Counter(team for entry in entries for team in (entry.match.home, entry.match.away))
    full = median(games.values()) if games else 0
    guests = {team for team, count in games.items() if count <= min(GUEST_MATCHES, full / 5)}
    if not guests:
        return []
    theirs = [entry for entry in entries if guests.intersection(entry.match.pair)]
    league = _without(entries, theirs)
    own = Counter(team for entry in league for team in entry.match.pair)
    last = {t: e.match.date for e in sorted(league, key=_day) for t in e.match.pair}
    shortest = min((own[team] for team in own if own[team] > full / 2), default=0)
    rivals = max(1, len(own) - 1)
    if shortest < 1.75 * rivals and shortest % rivals:  # The season is not yet over.
        return []
    usual = sum(count == shortest for count in own.values()) > len(own) / 4

    def is_after_season(entry: Entry) -> bool:
        date = entry.match.date
        if guests.issuperset(entry.match.pair):
            return date is None or date.toordinal() > median(map(_day, league))
        return all(
            own[team] >= (shortest if usual else full)
            and (date is None or (date - (last[team] or date)).days > -10)
            for team in set(entry.match.pair) - guests
        )

    return theirs if all(map(is_after_season, theirs)) else []


def _outsiders_matches(entries: Sequence[Entry]) -> list[Entry]:
    """Return the matches of sides that appear once or twice and stand for no team of the league."""
    games = Counter(team for entry in entries for team in (entry.match.home, entry.match.away))
    if min(games.values(), default=0) > OUTSIDER_MATCHES:
        return []
    # Taken over matches and not teams, the median is a member's however many outsiders there are.
    full = median([games[team] for team in games.elements()] or [0])
    rare = {team for team, count in games.items() if count <= min(OUTSIDER_MATCHES, full / 5)}
    members = games.keys() - rare
    outsiders = {team for team in rare if not any(look_alike(team, each) for each in members)}
    theirs = [entry for entry in entries if outsiders.intersection(entry.match.pair)]
    # One or two may be members that left or joined. One club's own list has only rare opponents.
    return theirs if len(outsiders) > 2 and 2 * len(theirs) < len(entries) else []


def _day(entry: Entry) -> int:
    return entry.match.date.toordinal() if entry.match.date else 0


def _without(entries: Iterable[Entry], others: Iterable[Entry]) -> list[Entry]:
    gone = set(map(id, others))
    return [entry for entry in entries if id(entry) not in gone] if gone else list(entries)
