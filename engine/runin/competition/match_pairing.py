"""Pair the matches in a newer copy of a season with those in the older copy.

A `Fixture` names a match only within one copy: a venue can be switched, and a postponement can
renumber the meetings. Only the two teams stay the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from runin.competition.amendments import MatchResult, result_of, with_match_result
from runin.competition.match import OTHER_SIDE, Fixture, InPlay, Match
from runin.competition.scenario import Pin

Pairing = Mapping[Fixture, Fixture]
"""New fixtures by old. A match that has gone is not listed."""

_SAME_WEEKEND_DAYS = 3


def pair_matches(
    old: Iterable[Match], new: Iterable[Match], settled: Pairing | None = None
) -> dict[Fixture, Fixture]:
    """Pair each two teams' meetings one to one, the most alike first, adding to `settled`.

    `old` may hold several versions of one fixture, such as the source's and the user's. Meetings
    that nothing tells apart are paired in the order given.
    """
    pairing = dict(settled or {})
    taken = set(pairing.values())
    meetings = defaultdict(list)
    for match in new:
        if match.fixture not in taken:
            meetings[match.pair].append(match)
    candidates = [(was, now) for was in old for now in meetings[was.pair]]
    for was, now in sorted(candidates, key=lambda both: -_similarity(*both)):
        if was.fixture not in pairing and now.fixture not in taken:
            pairing[was.fixture] = now.fixture
            taken.add(now.fixture)
    return pairing


def carried_result(result: MatchResult, old: Fixture, new: Fixture) -> MatchResult:
    """Return the same result for the same teams, reversed if the venue has been switched."""
    if old.home == new.home:
        return result
    return result_of(with_match_result(Match(old.home, old.away), result).reversed())


def carried_pin(pin: Pin, old: Fixture, new: Fixture) -> Pin:
    """Return the same what-if for the same teams, reversed if the venue has been switched."""
    if old.home == new.home:
        return pin
    if isinstance(pin, InPlay):
        return pin.reversed()
    return OTHER_SIDE.get(pin, pin) if isinstance(pin, str) else (pin[1], pin[0])


def _similarity(was: Match, now: Match) -> int:
    """Score how alike two matches are: by stage, then day or round, then score, then venue."""
    same_venue = was.home == now.home
    both_played = was.played and now.played
    same_score = was.played and now.score == was.score_for(now.home)
    days = abs((was.date - now.date).days) if was.date and now.date else None
    same_round = was.round is not None and was.round == now.round
    if days == 0 or same_round:
        when = 16 + 2 * (days == 0 and same_round)
    else:
        is_near = days is not None and days <= _SAME_WEEKEND_DAYS
        when = 14 * (is_near and (same_score or not both_played))
    same_stage = bool(was.knockout) == bool(now.knockout)
    return 40 * same_stage + when + 12 * same_score + 8 * same_venue + (was.fixture == now.fixture)
