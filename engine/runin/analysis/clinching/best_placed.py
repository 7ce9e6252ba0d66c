"""Proves who goes through, or not, from a place that only the best teams go through from.

An example is third place at the World Cup, from which eight teams of twelve go through.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from runin.analysis.clinching.table_bounds import Record, TableBounds
from runin.competition.slots import Allocated, Place, Seeded, Slot
from runin.competition.stages import KnockoutStage


class BestPlaced(NamedTuple):
    """One comparison of the teams in the same place of several groups."""

    slots: frozenset[Slot]  # Those that the best teams fill.
    place: int
    verdicts: dict[int, bool]  # By team: if it ends in that place, is it surely in or surely out?


def best_placed(
    stage: KnockoutStage, table: TableBounds, ranges: Sequence[tuple[int, int]]
) -> list[BestPlaced]:
    """Judge each of the stage's comparisons. `ranges` has each team's best and worst place."""
    found, steps = [], stage.steps_across_groups(table.rules.table.tiebreakers)
    for slots, place, groups in _comparisons(stage, int(table.group.max()) + 1):
        records = {
            team: table.record_range(team, place, steps)
            for team, (best, worst) in enumerate(ranges)
            if best <= place <= worst and table.group[team] in groups
        }
        by_group = defaultdict[int, list[tuple[Record, Record]]](list)
        for team, limits in records.items():
            by_group[int(table.group[team])].append(limits)
        # The worst and the best record of whoever ends in this place, in each group.
        spans = {
            group: (min(low for low, _ in own), max(high for _, high in own))
            for group, own in by_group.items()
        }
        verdicts = {}
        for team, (low, high) in records.items():
            own_group = int(table.group[team])
            others = [span for group, span in spans.items() if group != own_group]
            may_be_above = sum(most >= low for _, most in others)
            are_above = sum(least > high for least, _ in others)
            if may_be_above < len(slots) or are_above >= len(slots):
                verdicts[team] = may_be_above < len(slots)
        found.append(BestPlaced(slots, place, verdicts))
    return found


def _comparisons(
    stage: KnockoutStage, group_count: int
) -> Iterator[tuple[frozenset[Slot], int, set[int]]]:
    """Yield the slots, the place and the groups, for each place that leads to nothing else."""
    sides = {slot for tie in stage.ties for slot in tie.sides}
    for place in stage.entry_places:
        slots = frozenset(
            slot
            for slot in sides
            if any(isinstance(s, Place) and s.place == place for s in stage.sources_of(slot))
        )
        first = next(iter(slots), None)
        if slots and all(isinstance(slot, Allocated) for slot in slots):
            if len(slots) == len(stage.allocation[0]):
                yield slots, place, set(range(group_count))
        elif isinstance(first, Seeded):
            groups = {s.group for s in first.among if isinstance(s, Place) and s.place == place}
            best = {Seeded(first.among, rank + 1) for rank in range(len(slots))}
            if len(groups) == len(first.among) and slots == best:
                yield slots, place, groups
