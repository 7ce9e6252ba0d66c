"""A team's record, the statistics that are read from it, and records in chosen seasons."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from runin.arrays import IntArray
from runin.bitplanes.arithmetic import Bits, values_in
from runin.competition.rules import Rules
from runin.standings.batch_match import BatchMatch

ROWS = WON, LOST, SCORED, CONCEDED, PLAYED = range(5)
"""These index the first axis of a record."""

Weights = dict[int, int]

_SIDES = ("home", "away")


class RecordRequest(NamedTuple):
    """A request for one team's record in some matches, for a slice of a list of seasons."""

    entries: slice
    team: int
    matches: Sequence[BatchMatch]


def weights(name: str, rules: Rules) -> Weights:
    """Express points, goal difference, wins or goals as a weight for each row of a record."""
    match name.removeprefix("away_").removeprefix("opponents_"):
        case "points":
            return {WON: rules.win - rules.draw, LOST: rules.loss - rules.draw, PLAYED: rules.draw}
        case "goal_difference":
            return {SCORED: 1, CONCEDED: -1}
        case "wins":
            return {WON: 1}
    return {SCORED: 1}


def statistic(name: str, record: IntArray, rules: Rules) -> IntArray:
    """Compute the named statistic from a record of any shape (5, ...)."""
    value: IntArray = np.zeros_like(record[WON])
    for row, weight in weights(name, rules).items():
        value += weight * record[row]
    return value


def shared_record(team: int, matches: Iterable[BatchMatch]) -> tuple[int, ...]:
    """Add up the part of a team's record that is the same in every season."""
    won = lost = scored = conceded = played = 0
    for batch_match in matches:
        played += batch_match.happens is None
        if (score := batch_match.match.score) is not None:
            side = 0 if team == batch_match.home else 1
            outcome = batch_match.match.outcome
            won += outcome == _SIDES[side]
            lost += outcome in (_SIDES[1 - side], "neither")
            scored += score[side]
            conceded += score[1 - side]
    return won, lost, scored, conceded, played


def records_in(
    seasons: IntArray,
    requests: Sequence[RecordRequest],
    dtype: DTypeLike,
    rows: Collection[int] = ROWS,
) -> IntArray:
    """Return the requested records as (5, entries). Only `rows` are complete.

    The requests must cover `seasons` in order.
    """
    sides = 2 if LOST in rows or CONCEDED in rows else 1
    shared = np.array([shared_record(team, matches) for _, team, matches in requests], dtype)
    record: IntArray = shared.T.repeat(
        [request.entries.stop - request.entries.start for request in requests], axis=1
    )
    # A layer holds one sampled match of each request, so that it can be decoded all at once.
    layers: dict[int, list[tuple[slice, Bits, slice, Bits | None]]] = defaultdict(list)
    for entries, team, matches in requests:
        sampled = 0
        for each in matches:
            if each.bits is not None:
                bits, side = each.bits, each.side_of(team)
                if sides == 1:
                    bits = bits[side][:1]
                layers[sampled].append((entries, bits, side, each.happens))
                sampled += 1
    bytes_of = seasons >> 3
    for layer in layers.values():
        planes = max(bits.shape[1] for _, bits, _, _ in layer)
        found = np.zeros((sides, planes, len(seasons)), np.uint8)
        played = np.zeros(len(seasons), np.uint8)  # Of the matches that may not happen.
        for entries, bits, side, happens in layer:
            own = bits.take(bytes_of[entries], axis=-1, mode="wrap")
            if happens is not None:
                played[entries] = happens.take(bytes_of[entries])
                own &= played[entries]
            found[side, : bits.shape[1], entries] = own
        wins, *digits = found.swapaxes(0, 1)
        record[WON : WON + sides] += values_in([wins], seasons)
        record[SCORED : SCORED + sides] += values_in(digits, seasons)
        if played.any():
            record[PLAYED] += values_in([played], seasons)
    return record
