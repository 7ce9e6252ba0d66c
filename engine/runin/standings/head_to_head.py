"""Head-to-head tie-breakers, which rank level teams by the matches among them."""

from collections.abc import Sequence

import numpy as np

from runin.arrays import IntArray
from runin.competition.tiebreakers import HeadToHead
from runin.standings.level_pairs import LevelPairs
from runin.standings.records import (
    CONCEDED,
    LOST,
    PLAYED,
    SCORED,
    WON,
    RecordRequest,
    records_in,
    statistic,
)
from runin.standings.tiebreak_inputs import TieBreakInputs

_OTHER_SIDE = [LOST, WON, CONCEDED, SCORED, PLAYED]


def apply_head_to_head(step: HeadToHead, inputs: TieBreakInputs, ties: LevelPairs) -> None:
    """Separate the ties that this step can, and reapply it to the rest if the rules say so.

    Reapplying it to all ties is safe: teams that it did not separate get the same mini-table again.
    """
    again = True
    while again and ties:
        parted = False
        totals = _mini_tables(step, inputs, ties)
        for name, total in zip(step.head_to_head, totals, strict=True):
            parted |= ties.separate(f"head_to_head_{name}", total.take(ties.tied_cells()))
            if parted and step.reapply == "each_step":
                break
        again = parted and step.reapply != "never"


def _mini_tables(step: HeadToHead, inputs: TieBreakInputs, ties: LevelPairs) -> Sequence[IntArray]:
    """Return each statistic, to be indexed by `ties.tied_cells`. It is zero where skipped."""
    if any(name.startswith("away_") for name in step.head_to_head):
        at_home, away = (_pair_records(inputs, ties, is_away) for is_away in (False, True))
        records = {False: (at_home[0] + away[0], at_home[1] + away[1]), True: (away[0], at_home[1])}
    else:
        records = {False: _pair_records(inputs, ties)}
    own = records[False][0]

    skipped = np.zeros(0, np.intp)
    if (too_few := own[PLAYED] < step.needs_meetings).any():
        skipped = ties.groups()[too_few]
    if step.only_two_teams:
        groups, pair_counts = np.unique(ties.groups(), return_counts=True)
        skipped = np.concatenate([skipped, groups[pair_counts > 1]])
    applies = ~np.isin(ties.groups(), skipped) if len(skipped) else True

    totals, both_cells = [], ties.tied_cells()
    for name in step.head_to_head:
        total = np.zeros(ties.tied_cell_count, own.dtype)
        for cells, record in zip(both_cells, records[name.startswith("away_")], strict=True):
            np.add.at(total, cells, statistic(name, record, inputs.rules) * applies)
        totals.append(total)
    return totals


def _pair_records(
    inputs: TieBreakInputs, ties: LevelPairs, is_first_away: bool | None = None
) -> tuple[IntArray, IntArray]:
    """Return the (5, pairs) records of each pair's first and second team against each other.

    `is_first_away` chooses the matches at one of the two grounds.
    """
    requests = []
    for entries, one, other in ties.by_pair():
        matches = inputs.matches_by_pair.get((one, other), [])
        if is_first_away is not None:
            matches = [each for each in matches if (each.away == one) == is_first_away]
        requests.append(RecordRequest(entries, one, matches))
    first = records_in(ties.seasons, requests, inputs.points.dtype)
    second = first[_OTHER_SIDE]
    for entries, _, played in requests:
        # A double forfeit is the one defeat that is not the opponent's win.
        if both_lost := sum(batch_match.match.winner == "neither" for batch_match in played):
            second[WON, entries] -= both_lost
            second[LOST, entries] += both_lost
    return first, second
