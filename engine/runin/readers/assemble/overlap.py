"""Find which fixtures in one source have been played in another, where dates cannot tell.

Where a side hosts another more than once, a fixture may be a result again or the next meeting.
A list repeats only the results since it was saved, and the true schedule is the most regular one.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from runin.competition.match import Match
from runin.competition.season import in_playing_order

LISTED_SHARE = 0.8  # A list has at least this share of the results since it was saved.
IN_A_RUN = 0.7  # This share of repeated results must be consecutive. By chance, under half are.
LENGTH_COST = 0.5  # Of two schedules about as regular, the shorter is believed.
ORDER_COST = 0.3  # A list in playing order begins with the results that it repeats.
MOST_SINCE = 150  # A list older than this many results is tried only whole, to save time.

Sides = tuple[str, str]


def already_played(listed: Sequence[Match], results: Iterable[Match]) -> Counter[Sides]:
    """Count the `results` that are also among `listed`, by home and away team."""
    results = in_playing_order(results)
    if _starts_after(listed, results):
        return Counter()
    rows = [(match.home, match.away) for match in listed]
    own = Counter(rows)
    played = [(match.home, match.away) for match in results]
    both = own + Counter(played)
    first_round = rows[: len({*chain.from_iterable(both)}) // 2]
    opening = Counter(() if rows == sorted(rows) else first_round)

    def cost(reading: tuple[Counter[Sides], float]) -> float:
        overlap, unlisted = reading
        schedule = both - overlap
        is_out_of_order = bool(overlap and opening and not overlap & opening)
        length = LENGTH_COST * math.log(schedule.total())
        return _irregularity(schedule) + unlisted + length + ORDER_COST * is_out_of_order

    return min(_overlaps(own, played), key=cost)[0]


def _starts_after(listed: Sequence[Match], results: Sequence[Match]) -> bool:
    if first := min((match.date for match in listed if match.date), default=None):
        return all(match.date and match.date < first for match in results)
    teams = {team for match in results for team in match.pair}
    rounds_before = min(match.round or 1 for match in listed) - 1
    return rounds_before * (len(teams) // 2) >= len(results)


def _overlaps(
    own: Counter[Sides], played: Sequence[Sides]
) -> Iterator[tuple[Counter[Sides], float]]:
    """Yield each set of results that a list may repeat, with the share of them that it lacks."""
    latest: Counter[Sides] = Counter()
    hits: list[bool] = []
    yield Counter(), 0
    for sides in reversed(played):
        hits.append(latest[sides] < own[sides])
        latest[sides] += hits[-1]
        is_tried = (hits[-1] and len(hits) <= MOST_SINCE) or len(hits) == len(played)
        if is_tried and (share := sum(hits) / len(hits)) >= LISTED_SHARE:
            yield +latest, 1 - share
    # An old round's list, or a few matches that were brought forward.
    teams = len({team for sides in played for team in sides})
    in_a_run = sum(one and other for one, other in pairwise(hits))
    hosts_again = 2 * (len(played) - len(set(played))) > teams
    if not hosts_again and (2 * sum(hits) < teams or in_a_run >= IN_A_RUN * (sum(hits) - 1)):
        yield +latest, 0


def _irregularity(hosted: Counter[Sides]) -> float:
    """Return the entropy of the pairs' and teams' match counts, which is 0 if all are equal."""
    pairs = Counter(map(frozenset, hosted.elements()))
    games = Counter(chain.from_iterable(hosted.elements()))
    return _entropy(pairs.values()) + _entropy(games.values())


def _entropy(counts: Iterable[int]) -> float:
    often = Counter(counts)
    shares = (each / often.total() for each in often.values())
    return -sum(share * math.log(share) for share in shares)
