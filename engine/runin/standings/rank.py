"""Ranks all teams by one packed sort key, then applies tie-breakers to the pairs still level."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runin.arrays import IntArray, UnsignedArray
from runin.competition.tiebreakers import HeadToHead
from runin.progress import in_parallel
from runin.standings.head_to_head import apply_head_to_head
from runin.standings.level_pairs import LevelPairs, Reasons
from runin.standings.small_groups import MOST_TEAMS, break_small_group_ties
from runin.standings.sort_keys import PACKABLE, appended, from_zero, teams_above
from runin.standings.tiebreak_inputs import Places, Steps, TieBreakInputs

_BLOCK_CELLS = 250_000  # Teams times seasons: a block's keys stay in the processor's cache.
_KEY_LIMIT = 1 << 16
_LEAST_SPAN = 30  # No tie-breaker is packed unless the key has room for this many values.
_FEW_TEAMS = 4
_FROM_SPLIT = ("half_point", "position_before_split")

Flags = NDArray[np.bool_]


class Ranking(NamedTuple):
    inputs: TieBreakInputs
    places: Places
    by_key: Places  # Places by the packed key alone, in which level teams share a place.
    packed: int  # The number of tie-breakers in the key.
    fragile: Flags  # The seasons with a tie that went as far as opponents' records.


def rank(
    inputs: TieBreakInputs,
    threads: int = 1,
    reasons: Reasons | None = None,
    earlier: Ranking | None = None,
    changed: Sequence[int] = (),
    lines: Sequence[int] = (),
) -> Ranking:
    """Find each team's place in each season.

    `reasons` collects the rules that separated teams level on points. An `earlier` ranking saves
    time and does not affect the result. It may differ only in the matches and points of the
    `changed` teams, and in the seasons whose split made other groups. Given `lines`, each a number
    of places, only the side of them that a team is on matters, and other ties may be left level.
    """
    at_hand = PACKABLE if inputs.group is None else (*PACKABLE, *_FROM_SPLIT)
    leading = takewhile(lambda step: step in at_hand, inputs.tiebreakers)
    packable = [str(step) for step in leading if reasons is None]
    earlier = earlier if len(changed) <= _FEW_TEAMS else None
    key, packed = _packed_key(inputs, packable)
    season_count, work = key.shape[1], []
    fragile = stale = np.zeros(season_count, np.bool_)
    # A key that holds the position at the split leaves no ties, and so nothing worth reusing.
    if earlier and earlier.packed == packed and "position_before_split" not in packable[:packed]:
        by_key, places, stale = earlier.by_key.copy(), earlier.places.copy(), earlier.fragile
        if inputs.group is not None:
            stale = stale | _split_differs(inputs, earlier.inputs, changed)
    else:
        earlier, by_key, places = None, np.zeros(key.shape, np.uint8), np.zeros(key.shape, np.uint8)
    # Only with a tie or two in every season are numpy's calls long enough for threads to help.
    threads = 1 if earlier or {*PACKABLE} & {*packable[:packed]} else threads
    for pool in inputs.pools:
        own = [row for row, team in enumerate(pool.tolist()) if team in changed]
        if len(pool) < 2 or (earlier and not own and not stale.any()):
            continue
        # A slice is a view, where a list of teams would be a copy.
        rows = slice(pool[0], pool[-1] + 1) if pool[-1] - pool[0] < len(pool) else pool
        width = _BLOCK_CELLS // len(pool)
        for start in range(0, season_count, width):
            block = rows, slice(start, start + width)
            if earlier and inputs.group is None and len(pool) > 3 * len(own):
                by_key[block] = _teams_above_again(key[block], by_key[block], own)
            else:
                by_key[block] = teams_above(np.ascontiguousarray(key[block]))
        places[rows] = by_key[rows]
        steps = inputs.tiebreakers[packed:]
        if len(pool) <= MOST_TEAMS and reasons is None:
            steps = break_small_group_ties(inputs, steps, pool, places)
        elif earlier:
            was = earlier.by_key[rows]
            places[rows] += _reused_drops(earlier.places[rows] - was, by_key[rows], was, own, stale)
        parts = threads if len(inputs.pools) == 1 else 1
        edges = [season_count * part // parts for part in range(parts + 1)]
        work += [(steps, pool, slice(*ends)) for ends in pairwise(edges)]

    def break_ties_in(part: tuple[Steps, IntArray, slice]) -> None:
        steps, pool, block = part
        seasons: slice | IntArray = block
        if lines:  # Where a tie lies across a line, no team holds the place just below it.
            is_clear = [(places[pool, block] == line).any(axis=0) for line in lines]
            seasons = np.flatnonzero(~np.all(is_clear, axis=0)) + block.start
        _break_ties(inputs, steps, LevelPairs(places, pool, seasons, reasons), fragile)

    in_parallel(break_ties_in, work, threads)
    return Ranking(inputs, places, by_key, packed, fragile)


def _split_differs(
    inputs: TieBreakInputs, earlier: TieBreakInputs, changed: Sequence[int]
) -> Flags:
    """Mark the seasons in which any team's group, or the other teams' order at the split, moved."""
    differs: Flags = np.any(inputs.group != earlier.group, axis=0)
    if "position_before_split" not in inputs.tiebreakers:
        return differs
    orders = []
    for table in inputs, earlier:
        standing = table.given["position_before_split"]
        orders.append(order := standing.copy())
        for team in changed:
            order += (standing[team] > standing).view(np.int8)
        order[list(changed)] = 0
    differs |= (orders[0] != orders[1]).any(axis=0)
    return differs


def _teams_above_again(key: UnsignedArray, was: Places, changed: list[int]) -> Places:
    """Return `teams_above(key)`, given what it was before some teams' keys changed."""
    above = was.copy()
    for team in changed:
        above -= (was[team] < was).view(np.uint8)
        above += (key[team] > key).view(np.uint8)
    for team in changed:
        above[team] = (key > key[team]).view(np.uint8).sum(axis=0, dtype=np.uint8)
    return above


def _reused_drops(
    drops: Places, by_key: Places, was_by_key: Places, changed: list[int], stale: Flags
) -> Places:
    """Keep how far each team dropped in its earlier tie, unless that involves a changed team.

    Nothing is kept in the `stale` seasons.
    """
    still_valid = np.repeat([~stale], len(by_key), axis=0)
    for shared in by_key, was_by_key:
        for team in changed:
            still_valid &= shared != shared[team]
    drops *= still_valid.view(np.uint8)
    return drops


def _break_ties(inputs: TieBreakInputs, steps: Steps, ties: LevelPairs, fragile: Flags) -> None:
    for step in steps:
        if not ties:
            return
        if isinstance(step, HeadToHead):
            apply_head_to_head(step, inputs, ties)
            continue
        if step.startswith("opponents_"):
            fragile[ties.seasons] = True
        ties.separate(step, inputs.values(step, ties.cells))
    one, other = inputs.last_resort(ties.teams, ties.seasons)
    ties.separate(inputs.rules.last_resort, np.array([one >= other, one < other]))


def _packed_key(inputs: TieBreakInputs, packable: list[str]) -> tuple[UnsignedArray, int]:
    """Pack group, points and the leading tie-breakers that fit in 16 bits into one sort key.

    Return the key and the number of tie-breakers in it.
    """
    key, size = from_zero(inputs.first_key())
    if inputs.group is not None:
        key, size = appended(*from_zero(~inputs.group), key, size)
    for packed, name in enumerate(packable):
        if size * _LEAST_SPAN >= _KEY_LIMIT:
            return key, packed
        digit, span = from_zero(
            inputs.given[name] if name in _FROM_SPLIT else inputs.whole_season(name)
        )
        if size * span >= _KEY_LIMIT:
            return key, packed
        key, size = appended(key, size, digit, span)
    return key, len(packable)
