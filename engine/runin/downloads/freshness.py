"""Say how up to date a season's results are."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from runin.competition.match import Match
from runin.grammar import counted, long_date

QUIET_DAYS = 21  # Longer than an international break.


class Freshness(NamedTuple):
    last_result: dt.date | None
    overdue: int  # Fixtures dated before today that have no result, and are not called off.
    in_play: int = 0
    may_have_stopped: bool = False  # Matches remain, none is dated, and results have dried up.

    @property
    def is_behind(self) -> bool:
        return bool(self.overdue) or self.may_have_stopped

    def __str__(self) -> str:
        said = ["There are no results yet."]
        if self.last_result:
            said = [f"The last result is from {long_date(self.last_result)}."]
        if self.overdue:
            lacking = counted(self.overdue, "past fixture still lacks", "past fixtures still lack")
            said.append(f"{lacking} a result: the source can lag by weeks.")
        elif self.may_have_stopped:
            said.append("The season is unfinished and no later match is dated: it may be behind.")
        if self.in_play:
            said.append(f"{counted(self.in_play, 'match is', 'matches are')} in play.")
        return " ".join(said)


def freshness(matches: Sequence[Match], today: dt.date) -> Freshness:
    last = max((match.date for match in matches if match.played and match.date), default=None)
    due = [m for m in matches if not (m.played or m.in_play) and m.status == "normal"]
    days = [match.date for match in due if match.date]
    is_quiet = last is not None and (today - last).days > QUIET_DAYS
    in_play = sum(match.in_play is not None for match in matches)
    overdue = sum(day < today for day in days)
    return Freshness(last, overdue, in_play, is_quiet and bool(due) and not days)
