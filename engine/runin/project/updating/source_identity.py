"""Check that a newer copy of the source holds the project's season, and match up its clubs."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.season import Season
from runin.errors import InputError
from runin.project.project import Project
from runin.readers.teams.normalise import club_key, listed_club
from runin.readers.teams.similarity import look_alike
from runin.readers.values.season_labels import years_in

_HALF_SEASON_DAYS = 150  # Seasons that start further apart than this are not the same one.
_MOST_CORRECTIONS = 3  # So few changed results are corrections, however short the season.


def respelt_clubs(project: Project, fresh: Season) -> dict[str, str]:
    """Return the project's names by the source's, for the clubs that the source has respelt.

    Clubs are matched by name, then by results, then by similar names, and last by fixtures.
    """
    old, renamed = project.season, dict(project.amendments.names)
    in_source = {renamed.get(team, team) for team in fresh.teams}
    gone = {*old.teams, *project.amendments.withdrawn} - in_source
    new = {t for t in fresh.teams if t not in (*old.teams, *project.amendments.withdrawn, *renamed)}
    spellings: dict[str, str] = {}
    redated = {entry.fixture for entry in project.amendments.dates}
    old = replace(old, matches=tuple(m for m in old.matches if m.fixture not in redated))

    def settle(is_same: Callable[[str, str], bool]) -> None:
        alike = [
            (name, team) for name in sorted(new) for team in sorted(gone) if is_same(name, team)
        ]
        names, teams = Counter(name for name, _ in alike), Counter(team for _, team in alike)
        spellings.update((name, team) for name, team in alike if names[name] == teams[team] == 1)
        new.difference_update(spellings)
        gone.difference_update(spellings.values())

    def by_name(is_same: Callable[[str, str], bool]) -> None:
        settle(
            lambda name, team: any(
                is_same(name, former) and not _are_two_listed_clubs(name, former)
                for former in (team, *(key for key, shown in renamed.items() if shown == team))
            )
        )

    def by_matches(with_scores: bool) -> None:
        known = {team: renamed.get(team, team) for team in fresh.teams} | spellings
        before = _records(old, {team: team for team in old.teams}, gone, with_scores)
        after = _records(fresh, known, new, with_scores)
        shared = {(n, t): (after[n] & before[t]).total() for n in new for t in gone}
        best = {team: max((shared[name, team] for name in new), default=0) for team in gone}
        settle(
            lambda name, team: (
                shared[name, team] == best[team]
                and 2 * best[team] > min(before[team].total(), after[name].total())
                and (with_scores or not _are_two_listed_clubs(name, team))
            )
        )

    by_name(lambda one, other: club_key(one) == club_key(other))
    by_matches(with_scores=True)
    by_name(look_alike)
    # Two leagues can share one pattern of fixtures, so that alone shows nothing.
    if 2 * len(gone) <= len(old.teams):
        by_matches(with_scores=False)
    return spellings


def check_same_season(old: Season, fresh: Season) -> None:
    """Refuse another league or season. Both seasons must use the same names for their clubs."""
    if 2 * len(set(old.teams) & set(fresh.teams)) < len(old.teams):
        cause = "most of this league's teams are not in it"
    elif _is_at_another_time(old, fresh):
        cause = f"it is not of the same dates as {old.label or 'this season'}"
    elif _has_other_results(old, fresh):
        cause = "most of its results differ from this season's"
    else:
        return
    label = f" ({fresh.label})" if fresh.label else ""
    raise InputError(
        f"The source seems to hold another season or league{label}: {cause}. Nothing was "
        "reloaded. Open it as a new project."
    )


def _are_two_listed_clubs(one: str, other: str) -> bool:
    clubs = {listed_club(one), listed_club(other)}
    return len(clubs) == 2 and None not in clubs


def _records(
    season: Season, names: dict[str, str], unsure: Collection[str], with_scores: bool
) -> defaultdict[str, Counter[object]]:
    """Return each unsure team's results or fixtures, by day and opponent."""
    records: defaultdict[str, Counter[object]] = defaultdict(Counter)
    for match in season.results if with_scores else season.matches:
        for team, rival in (match.pair, match.pair[::-1]):
            if team in unsure and not match.generated:
                is_home = team == match.home
                # The venue, which may have been switched, serves only for want of the opponent.
                opponent = is_home if rival in unsure else names[rival]
                goals = match.score_for(team) if with_scores else None
                records[team][match.date or match.round, opponent, goals] += 1
    return records


def _is_at_another_time(old: Season, fresh: Season) -> bool:
    before, after = _match_days(old.matches), _match_days(fresh.matches)
    if not before or not after:
        one, other = years_in(old.label), years_in(fresh.label)
        return bool(one and other and not ({*one} <= {*other} or {*other} <= {*one}))
    if 2 * len(before & after) >= min(len(before), len(after)):
        return False
    (start, _), (end, _) = min(before), max(before)
    (fresh_start, _), (fresh_end, _) = min(after), max(after)
    is_apart = bool(old.results) and (fresh_start > end or fresh_end < start)
    return is_apart or abs((fresh_start - start).days) > _HALF_SEASON_DAYS


def _match_days(matches: Iterable[Match]) -> set[tuple[dt.date, tuple[str, str]]]:
    return {(match.date, match.pair) for match in matches if match.date}


def _has_other_results(old: Season, fresh: Season) -> bool:
    """Return whether most results have another score, on another day, in the newer copy."""
    newer = {match.fixture: match for match in fresh.results}
    both = [(match, newer[match.fixture]) for match in old.results if match.fixture in newer]
    differing = sum(
        was.score != now.score and (was.date is None or was.date != now.date) for was, now in both
    )
    return differing > max(_MOST_CORRECTIONS, len(both) / 2)
