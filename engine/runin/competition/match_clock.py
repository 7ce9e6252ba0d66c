"""The clock of a match in play: which times the match can have, and how it moves on."""

from msgspec.structs import replace

from runin.competition.knockout_rounds import aggregate_of
from runin.competition.match import FULL_TIME, MAX_ADDED_TIME, PERIOD_ENDS, Fixture, InPlay, Score
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.errors import InputError


def fitted_to_match(state: InPlay, fixture: Fixture, season: Season, rules: Rules) -> InPlay:
    """Check a state against its match. If there can be no extra time, minute 93 means 90+3."""
    if not state.in_extra_time:
        return state
    known = season.tie_of(fixture)
    tie = known and rules.tie(known.stage, known.name)
    is_first_leg = (
        known and tie and tie.series in ("two_legs", "replay") and fixture == known.fixtures[0]
    )
    if not (known and tie) or is_first_leg or "extra_time" not in tie.if_level:
        return _in_added_time(state, f"{fixture} has no extra time")
    legs = [season.by_fixture()[each] for each in known.fixtures]
    earlier: Score | None = (0, 0)
    if tie.series == "two_legs":
        earlier = aggregate_of([legs[0], legs[1].with_score((0, 0))])
    if earlier is None:
        raise InputError(f"{fixture} can go to extra time only once its first leg has a score.")
    (home, away), behind = state.score, earlier[1] - earlier[0]
    # Once extra time is under way, any of the goals may have come in it.
    was_level = home - away == behind if state.minute == FULL_TIME else -away <= behind <= home
    if was_level:
        return state
    return _in_added_time(state, f"{fixture} goes to extra time only if the tie is level")


def _in_added_time(state: InPlay, reason: str) -> InPlay:
    """Read a minute past 90 as added time, or refuse a time that only extra time has."""
    if state.at_break or state.added:
        raise InputError(f"{reason}. Give its final score, or a minute.")
    return replace(state, minute=FULL_TIME, added=state.minute - FULL_TIME)


def moved_on(state: InPlay, minutes: int) -> InPlay:
    """Move the clock on, stopping at each period's end. A last half then runs into added time."""
    if state.is_after_extra_time:
        return state
    end = next(end for end in PERIOD_ENDS if state.minute + state.at_break <= end)
    if state.minute < end:
        return replace(state, minute=min(state.minute + minutes, end), added=0, at_break=False)
    if end in (FULL_TIME, PERIOD_ENDS[-1]):
        return replace(state, added=min(state.added + minutes, MAX_ADDED_TIME))
    return replace(state, added=0, at_break=True)


def at_final_whistle(state: InPlay) -> InPlay | Score:
    """End the match at its present score. A plain score would leave out any extra time."""
    if not state.in_extra_time:
        return state.score
    return replace(state, minute=PERIOD_ENDS[-1], added=0, at_break=True)
