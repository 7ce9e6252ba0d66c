"""Find two tournaments in a year's matches, where no label tells them apart."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from msgspec import structs

from runin.readers.assemble.elimination import by_date, closing_knockout
from runin.readers.assemble.plausibility import teams_in
from runin.readers.assemble.season_breaks import BREAK_DAYS, Part
from runin.readers.read_log import Entry
from runin.readers.read_options import NamePair
from runin.readers.teams.normalise import club_key
from runin.readers.values.stage_labels import FIRST_TOURNAMENT, SECOND_TOURNAMENT

FEWEST_TEAMS = 8
MOST_ROUNDS = 50  # No league fits more into a year.
DAYS_AFTER_FINAL = 4


def tournaments_of(part: Part, same_clubs: Sequence[NamePair]) -> list[Part]:
    """Divide a season where a knockout ends and the league starts again, or a cup follows it."""
    if part.half_year or len(part.teams) < FEWEST_TEAMS:
        return [part]
    if not all(entry.match.date for entry in part.entries if entry.match.score):
        return [part]
    entries = by_date(part.entries)
    # Names are unified only later, and one match under another spelling would hide the pattern.
    answered = {club_key(other): club_key(one) for one, other in same_clubs}
    keys = {team: answered.get(key := club_key(team), key) for team in teams_in(entries)}
    namesakes = {keys[e.match.home] for e in entries if keys[e.match.home] == keys[e.match.away]}
    keys |= {team: team for team, key in keys.items() if key in namesakes}
    plain = [_renamed(entry, keys) for entry in entries]
    teams = len({keys[team] for team in part.teams})
    if restart := _restart(plain, teams):
        # Within one calendar year, countries differ over which of the two is the Apertura.
        spans_new_year = part.years and part.years[0] < part.years[1]
        names = (
            ("Apertura", "Clausura") if spans_new_year else (FIRST_TOURNAMENT, SECOND_TOURNAMENT)
        )
        return [
            replace(part, entries=entries[:restart], half_year=names[0]),
            replace(part, entries=entries[restart:], half_year=names[1]),
        ]
    if end := _end_of_long_league(plain, teams):
        later = f"{part.division} Later competition".strip()
        return [
            replace(part, entries=entries[:end]),
            replace(part, entries=entries[end:], division=later),
        ]
    return [part]


def _renamed(entry: Entry, names: Mapping[str, str]) -> Entry:
    match = structs.replace(entry.match, home=names[entry.match.home], away=names[entry.match.away])
    return structs.replace(entry, match=match)


def _restart(entries: Sequence[Entry], teams: int) -> int:
    """Return the index of the first match after a final, if knocked-out teams then play again."""
    games: Counter[str] = Counter()
    restart = 0
    for index, (last, following) in enumerate(pairwise(entries), 1):
        games[last.match.home] += 1
        games[last.match.away] += 1
        if _days_between(last, following) < DAYS_AFTER_FINAL or 3 * index < teams * teams / 2:
            continue
        # A finalist has played more than most teams, which is quicker to test.
        if min(games[team] for team in last.match.pair) < 2 * index / len(games) + 1:
            continue
        ties = closing_knockout(entries[:index])
        in_ties = {team for entry in ties for team in entry.match.pair}
        idle = games.keys() - in_ties
        resumed = {team for entry in entries[index:] for team in entry.match.pair}
        has_resumed = len(idle & resumed) > 2 or _days_between(last, following) >= BREAK_DAYS
        if len(in_ties) >= 4 and idle & resumed and has_resumed and ties[-1] is last:
            restart = index  # Unless this was only a semi-final.
    return restart


def _end_of_long_league(entries: Sequence[Entry], teams: int) -> int:
    """Return where a round robin ends, if a break follows and return matches could not fit."""
    pairs = teams * (teams - 1) // 2
    if 2 * (teams - 1) <= MOST_ROUNDS or len(entries) <= pairs:
        return 0
    is_complete = len({entry.match.pair for entry in entries[:pairs]}) == pairs
    pause = _days_between(entries[pairs - 1], entries[pairs])
    return pairs if is_complete and pause >= BREAK_DAYS else 0


def _days_between(one: Entry, other: Entry) -> int:
    return (other.match.date - one.match.date).days if one.match.date and other.match.date else 0
