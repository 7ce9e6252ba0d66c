"""Build the whole schedule that a league's format implies, whatever part of it is listed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.groups import groups_of
from runin.competition.made_up_fixtures import made_up_fixtures
from runin.competition.match import Match
from runin.competition.meetings import (
    USUAL_MEETINGS,
    cycles,
    is_whole_as_listed,
    least_meetings,
)
from runin.competition.rules import Rules
from runin.competition.season import Members, Season
from runin.competition.slots import Entrant
from runin.competition.split import closed_groups
from runin.competition.venues import at_neutral_ground
from runin.errors import InputError, Remedy, nearest

_MOST_NAMED = 5
_UNNAMED_ROUND = "Play-off"


class Schedule(NamedTuple):
    season: Season
    notes: tuple[str, ...]
    remedies: Mapping[str, Remedy] = {}  # By note, for those notes that have one.


def round_robin(teams: Sequence[str], meetings: int) -> Iterator[Match]:
    """Yield a balanced schedule by the circle method, with byes for an odd number of teams."""
    size = len(teams) + len(teams) % 2
    rounds = size - 1
    for number in range(meetings * rounds):
        # Starting three turns on spares anyone three home matches running where cycles join.
        cycle, turn = number // rounds, (number + 3) % rounds
        for step in range(size // 2):
            home = (turn + step) % rounds
            away = (turn - step) % rounds if step else rounds
            if ((step or turn) + cycle) % 2:
                home, away = away, home
            if max(home, away) < len(teams):
                yield Match(teams[home], teams[away], round=number + 1)


def first_phase_schedule(season: Season, rules: Rules) -> Schedule:
    """Complete the opening table's fixtures, and mark the matches beyond it as knockout ties."""
    if not rules.has_table:
        for stage in rules.knockouts:
            for slot in stage.sources:
                if isinstance(slot, Entrant) and slot.team not in season.teams:
                    raise InputError(
                        f'The {rules.title} rules enter "{slot.team}", which is not one of the '
                        f"teams. Nearest: {nearest(slot.team, season.teams)}."
                    )
        alone = tuple(Members("", (team,)) for team in season.teams)
        return Schedule(replace(season, matches=as_knockout(season.matches), groups=alone), ())
    table = replace(season.without_knockouts, groups=())
    if rules.table.groups:
        table = replace(table, groups=groups_of(table, rules.table))
    table, notes, remedies = _opening_table(table, rules)
    matches = [*table.matches, *(match for match in season.matches if match.knockout)]
    if rules.neutral_grounds:
        matches = [m if m.knockout else at_neutral_ground(m, rules.hosts) for m in matches]
    earlier = _earlier_table(season, rules)
    return Schedule(
        replace(table, matches=tuple(matches), earlier_tournament=earlier), notes, remedies
    )


def as_knockout(matches: Iterable[Match]) -> tuple[Match, ...]:
    """Mark matches that no table has room for. A tie that claims one gives it its round's name."""
    return tuple(
        replace(m, knockout=m.knockout or _UNNAMED_ROUND, after_split=False) for m in matches
    )


def _earlier_table(season: Season, rules: Rules) -> tuple[Match, ...]:
    """Keep only the table results of the year's earlier tournament, which had the same format."""
    if not any(stage.adds_earlier_tournament for stage in rules.aggregates):
        return ()
    own = (m for m in season.earlier_tournament if not m.knockout and {*m.pair} <= {*season.teams})
    table = _opening_table(replace(season, matches=tuple(own), groups=()), rules).season
    return tuple(table.without_knockouts.results)


def _opening_table(season: Season, rules: Rules) -> Schedule:
    if (each := rules.table.matches_each) and isinstance(rules.table.meetings, int):
        listed = _league_phase(season, each).season
        made_up = made_up_fixtures(listed, each, rules.table.meetings)
        note = f"{added_text(made_up)}, against made-up opponents, so that each team plays {each}."
        return Schedule(
            replace(listed, matches=(*listed.matches, *made_up)), (note,) * bool(made_up)
        )
    if season.groups and rules.table.meetings != "listed":
        return _round_robin_groups(season, rules)
    if (
        rules.table.meetings == "auto"
        and not rules.split
        and (seen := _with_groups_seen(season, rules))
    ):
        return seen
    meetings = meetings_of(season, rules)
    if meetings is None and rules.table.matches_each:
        return _league_phase(season, rules.table.matches_each)
    if meetings is None:
        if rules.table.meetings == "listed":
            return Schedule(season, ())
        note = "Only the listed fixtures are played. The rest need a number of meetings."
        return Schedule(season, (note,), {note: Remedy("meetings")})
    if rules.split and (size := sum(g.size for g in rules.split.groups)) != len(season.teams):
        raise InputError(
            f"The {rules.title} rules split {size} teams into groups, but this season has "
            f"{len(season.teams)}. Choose other rules."
        )
    league, surplus = _league_matches(season, rules, meetings)
    missing = missing_fixtures(season.teams, league, meetings, alternate=True)
    notes = (
        [f"{added_text(missing)} so that each pair meets {times_text(meetings)}."]
        if missing
        else []
    )
    owed = Counter(team for match in missing for team in match.pair)
    if len(missing) >= len(season.teams) > 2 and max(owed.values()) == len(missing):
        notes.append(
            f"Every one involves {owed.most_common(1)[0][0]}. If they have left the league, "
            "withdraw them, or set the meetings to those listed."
        )
    remedies: dict[str, Remedy] = {}
    if missing and rules.inferred and rules.assumption:
        remedies[notes[0]] = Remedy("meetings")
    if surplus and not rules.knockouts and (rules.inferred or rules.table.meetings == "auto"):
        note = "If those are league matches, the number of meetings should be higher."
        remedies[note] = Remedy("meetings")
    return Schedule(
        replace(season, matches=(*league, *missing, *as_knockout(surplus))),
        tuple(dict.fromkeys((*notes, *remedies))),
        remedies,
    )


def _round_robin_groups(season: Season, rules: Rules) -> Schedule:
    room: Counter[tuple[str, str]] = Counter()
    missing = []
    for group in season.groups:
        meetings = rules.table.meetings
        meetings = cycles(group.teams, season.matches, 1) if isinstance(meetings, str) else meetings
        room.update(dict.fromkeys(combinations(group.teams, 2), meetings))
        missing += missing_fixtures(group.teams, season.matches, meetings)
    league, surplus = within_room(season.matches, room)
    notes = (f"{added_text(missing)} to complete the groups.",) if missing else ()
    return Schedule(replace(season, matches=(*league, *missing, *as_knockout(surplus))), notes)


def within_room(
    matches: Iterable[Match], room: Counter[tuple[str, str]]
) -> tuple[list[Match], list[Match]]:
    """Separate each pair's first `room` meetings from the surplus."""
    left, within, surplus = room.copy(), list[Match](), list[Match]()
    for match in matches:
        left[match.pair] -= 1
        (surplus if left[match.pair] < 0 else within).append(match)
    return within, surplus


def first_matches(matches: Iterable[Match], matches_each: int) -> tuple[list[Match], list[Match]]:
    """Separate the matches that are among both teams' first `matches_each` from the surplus."""
    games, within, surplus = Counter[str](), list[Match](), list[Match]()
    for match in matches:
        games.update(match.pair)
        is_due = max(games[team] for team in match.pair) <= matches_each
        (within if is_due else surplus).append(match)
    return within, surplus


def added_text(missing: Sequence[Match]) -> str:
    were = "fixture was" if len(missing) == 1 else "fixtures were"
    return f"{len(missing)} unlisted {were} added"


def set_aside_notes(surplus: Sequence[Match], rules: Rules) -> list[str]:
    if len(surplus) > _MOST_NAMED:
        return [
            f"{len(surplus)} matches, the first of them {surplus[0].fixture}, are set aside as "
            f"play-offs: the {rules.title} format has no room for them."
        ]
    return [
        f"{match.home} v {match.away}{f' on {match.date}' if match.date else ''} is set aside "
        f"as a play-off: the {rules.title} format has no further meeting of these teams."
        for match in surplus
    ]


def meetings_of(season: Season, rules: Rules) -> int | None:
    """Return how often each pair meets before any split; None if only the listed fixtures count."""
    if rules.table.meetings != "auto":
        return None if rules.table.meetings == "listed" else rules.table.meetings
    if rules.split:
        return USUAL_MEETINGS
    season = season.without_knockouts
    meetings = cycles(season.teams, season.matches, least_meetings(season))
    return None if is_whole_as_listed(season, meetings) else meetings


def missing_fixtures(
    teams: Sequence[str], listed: Sequence[Match], meetings: int, alternate: bool = False
) -> list[Match]:
    """Return the fixtures that bring each pair up to `meetings`, sharing home advantage evenly.

    With `alternate`, an odd meeting is played where the pair first met, as in a repeated cycle.
    """
    hosted = Counter((match.home, match.away) for match in listed)
    first_host = {m.pair: m.home for m in reversed(listed)} if alternate and meetings % 2 else {}
    home_surplus: Counter[str] = Counter()
    for (home, away), count in hosted.items():
        home_surplus[home] += count
        home_surplus[away] -= count
    missing = []
    for one, other in combinations(teams, 2):
        for _ in range(meetings - hosted[one, other] - hosted[other, one]):
            first = first_host.get((one, other))
            owed = (hosted[one, other], first != one, home_surplus[one])
            owed_other = (hosted[other, one], first != other, home_surplus[other])
            home, away = (one, other) if owed <= owed_other else (other, one)
            hosted[home, away] += 1
            home_surplus[home] += 1
            home_surplus[away] -= 1
            missing.append(Match(home, away, meeting=hosted[home, away], generated=True))
    return missing


def _with_groups_seen(season: Season, rules: Rules) -> Schedule | None:
    """Return a schedule that keeps to its groups, if the matches show a split not in the rules."""
    met = Counter(match.pair for match in season.matches)
    before = min((met[pair] for pair in combinations(season.teams, 2)), default=0)
    if not before or not (groups := closed_groups(season, before)):
        return None
    room = Counter(dict.fromkeys(met, before))
    missing = []
    for teams in groups:
        meetings = cycles(teams, season.matches, before + 1)
        room.update(dict.fromkeys(combinations(teams, 2), meetings - before))
        missing += missing_fixtures(teams, season.matches, meetings)
    league, surplus = within_room(season.matches, room)
    notes = [
        f"After meeting {times_text(before)}, teams play on in groups, which the {rules.title} "
        "rules know nothing of: every forecast has those fixtures, and all teams are ranked in one "
        "table. Rules with a split would be truer.",
        *([f"{added_text(missing)} to complete the groups."] if missing else []),
    ]
    matches = (*league, *missing, *as_knockout(surplus))
    return Schedule(replace(season, matches=matches), tuple(notes))


def _league_matches(season: Season, rules: Rules, meetings: int) -> tuple[list[Match], list[Match]]:
    """Mark the matches that follow a split, and separate any beyond the league's format."""
    met: Counter[tuple[str, str]] = Counter()
    league, surplus = [], []
    for match in season.matches:
        met[match.pair] += 1
        if met[match.pair] <= meetings:
            league.append(match)
        elif met[match.pair] <= meetings + rules.meetings_after_split:
            league.append(replace(match, after_split=True))
        else:
            surplus.append(match)
    return league, surplus


def _league_phase(season: Season, matches_each: int) -> Schedule:
    """Keep each team's first `matches_each` matches. A draw chose them, so none can be added."""
    league, surplus = first_matches(season.matches, matches_each)
    notes = []
    if len(league) < (due := matches_each * len(season.teams) // 2):
        notes.append(
            f"Only {len(league)} of the {due} fixtures are listed, and the rest cannot be worked "
            "out. Add the full fixture list: until then the season ends with the listed ones."
        )
    return Schedule(replace(season, matches=(*league, *as_knockout(surplus))), tuple(notes))


def times_text(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
