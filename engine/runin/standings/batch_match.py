"""One match, with its score in every season of a batch."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from runin.arrays import IntArray
from runin.bitplanes.arithmetic import Bits, values_in
from runin.competition.match import Match

Goals = NDArray[np.uint8]

_AS_IS, _SWAPPED = slice(None), slice(None, None, -1)


class BatchMatch(Struct, frozen=True, eq=False):
    match: Match
    home: int
    away: int
    # (2, planes, bytes), for each side: whether it won, then its goals. None once it is played.
    bits: Bits | None = None
    # After a split that is still open: it is played only by two teams in a group with at
    # least this many meetings. `happens` then says in which seasons; only there do `bits` count.
    needs_group_meetings: int = 0
    happens: Bits | None = None

    def side_of(self, team: int) -> slice:
        """Return the slice that turns a (home, away) pair into (this team, its opponent)."""
        return _AS_IS if team == self.home else _SWAPPED

    @property
    def wins(self) -> Bits:
        """The seasons in which each side wins, as (2, bytes)."""
        assert self.bits is not None
        return self.bits[:, 0]

    def goals_in(self, seasons: IntArray) -> Goals:
        """Unpack the scores sampled in these seasons, as (2, seasons)."""
        assert self.bits is not None
        return values_in(self.bits.take(seasons >> 3, axis=-1)[:, 1:].swapaxes(0, 1), seasons)

    def only_in(self, seasons: Bits) -> "BatchMatch":
        """Restrict a sampled match to the seasons that are set in a plane."""
        happens = seasons if self.happens is None else seasons & self.happens
        return structs.replace(self, happens=happens)

    def without_goals(self) -> "BatchMatch":
        """Keep only who won a sampled match, which is enough for points."""
        return self if self.bits is None else structs.replace(self, bits=self.bits[:, :1])

    def happens_in(self, seasons: IntArray) -> NDArray[np.bool_]:
        if self.happens is None:
            return np.ones(len(seasons), np.bool_)
        return values_in(self.happens[None, seasons >> 3], seasons).view(np.bool_)


def played_match(match: Match, team_index: dict[str, int]) -> BatchMatch:
    """Wrap a played match, whose score is the same in every season."""
    return BatchMatch(match, team_index[match.home], team_index[match.away])


def by_team(matches: Iterable[BatchMatch], team_count: int) -> list[list[BatchMatch]]:
    lists: list[list[BatchMatch]] = [[] for _ in range(team_count)]
    for batch_match in matches:
        lists[batch_match.home].append(batch_match)
        lists[batch_match.away].append(batch_match)
    return lists
