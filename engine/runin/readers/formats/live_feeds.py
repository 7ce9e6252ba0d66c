"""Find the score and minute of a match that football-data.org or OpenLigaDB marks as in play."""

import datetime as dt
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from runin.competition.match import (
    FULL_TIME,
    HALF_TIME,
    MAX_ADDED_TIME,
    MAX_GOALS,
    PERIOD_ENDS,
    InPlay,
    Score,
)

IN_PLAY = "in play"  # The heading of a column of live scores, written as they can be typed.
ESTIMATED = "minute estimated"  # The heading of a column that is filled where no minute was given.

# Minutes after kick-off, with usual stoppages.
_FIRST_HALF_ENDS, _SECOND_HALF_STARTS, _MATCH_IS_OVER = 48, 63, 180
_LIVE_STATUSES = ("IN_PLAY", "PAUSED", "LIVE", "EXTRA_TIME", "PENALTY_SHOOTOUT")
_ANOTHER_SHAPE = (AttributeError, KeyError, OverflowError, TypeError, ValueError)

Record = dict[str, Any]


def with_live_score(record: Record, now: dt.datetime | None = None) -> Record:
    """Add the live score to the record of a match in play.

    A missing minute is estimated from the kick-off and `now`, or else the record's last update.
    If `now` is given and neither fits the match, its source has only forgotten to end it.
    """
    is_unfinished = record.get("matchIsFinished", record.get("MatchIsFinished")) is False
    if IN_PLAY in record or not (is_unfinished or record.get("status") in _LIVE_STATUSES):
        return record
    with suppress(*_ANOTHER_SHAPE):
        found = _openligadb(_lowered(record), now) if is_unfinished else _football_data(record, now)
        if found:
            return record | {IN_PLAY: str(found[0])} | ({ESTIMATED: "yes"} if found[1] else {})
    return record | {IN_PLAY: ""} if now else record


def _football_data(record: Record, now: dt.datetime | None) -> tuple[InPlay, bool] | None:
    goals, status = record["score"]["fullTime"], record["status"]
    score = _score(
        goals.get("home", goals.get("homeTeam")), goals.get("away", goals.get("awayTeam"))
    )
    duration = record["score"].get("duration")
    if "PENALTY_SHOOTOUT" in (status, duration):
        kicks = record["score"].get("penalties") or {}  # These are added to `fullTime`.
        score = _score(score[0] - (kicks.get("home") or 0), score[1] - (kicks.get("away") or 0))
        return InPlay(score, PERIOD_ENDS[-1], at_break=True), False
    minute, is_extra = int(record.get("minute") or 0), "EXTRA_TIME" in (status, duration)
    if status == "PAUSED":
        period = max((end for end in PERIOD_ENDS if end <= minute), default=HALF_TIME)
        return InPlay(score, max(period, FULL_TIME * is_extra), at_break=True), False
    if minute > 0:
        last = PERIOD_ENDS[-1] if is_extra else FULL_TIME
        added = int(record.get("injuryTime") or 0) * (minute in PERIOD_ENDS) + max(0, minute - last)
        return InPlay(score, min(minute, last), min(added, MAX_ADDED_TIME)), False
    if is_extra:
        return InPlay(score, PERIOD_ENDS[2]), True
    kick_off = record["utcDate"]
    elapsed = _elapsed(kick_off, now) or _elapsed(kick_off, record.get("lastUpdated"))
    return None if now and not elapsed else (_estimated(score, elapsed), True)


def _openligadb(record: Record, now: dt.datetime | None) -> tuple[InPlay, bool] | None:
    goals = list(map(_lowered, record.get("goals") or ()))
    scores = [_score(goal["scoreteam1"], goal["scoreteam2"]) for goal in goals]
    results = map(_lowered, record["matchresults"] or ())
    scores += [_score(result["pointsteam1"], result["pointsteam2"]) for result in results]
    # The kick-off is given in UTC and in German time, and the last update only in German time.
    elapsed = _elapsed(record.get("matchdatetimeutc"), now) or _elapsed(
        record.get("matchdatetime"), record.get("lastupdatedatetime")
    )
    if not scores or not (elapsed or (not now and any(map(any, scores)))):
        return None
    state = _estimated(max(scores, key=sum), elapsed)
    last_goal = min(max((goal.get("matchminute") or 0 for goal in goals), default=0), FULL_TIME)
    if last_goal > state.minute and not (state.at_break and last_goal <= _FIRST_HALF_ENDS):
        state = replace(state, minute=last_goal, at_break=False)
    return state, True


def _elapsed(kick_off: object, moment: object) -> float | None:
    """Return the minutes from the kick-off to a moment, if the match could have been on then."""
    with suppress(TypeError, ValueError):
        start, end = (dt.datetime.fromisoformat(str(each)) for each in (kick_off, moment))
        if 0 < (minutes := (end - start).total_seconds() / 60) < _MATCH_IS_OVER:
            return minutes
    return None


def _estimated(score: Score, elapsed: float | None) -> InPlay:
    """Turn the time since the kick-off into a minute. With no time at all, take the middle."""
    if elapsed is None:
        return InPlay(score, HALF_TIME)
    if elapsed < _SECOND_HALF_STARTS:
        return InPlay(score, min(round(elapsed), HALF_TIME), at_break=elapsed > _FIRST_HALF_ENDS)
    return InPlay(score, min(round(elapsed) - _SECOND_HALF_STARTS + HALF_TIME + 1, FULL_TIME))


def _score(home: int | None, away: int | None) -> Score:
    score = int(home or 0), int(away or 0)
    if not 0 <= min(score) <= max(score) <= MAX_GOALS:
        raise ValueError(score)
    return score


def _lowered(record: Record) -> Record:
    """OpenLigaDB's older replies start each key with a capital."""
    return {key.lower(): value for key, value in record.items()}
