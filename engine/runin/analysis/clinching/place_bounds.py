"""Best and worst final places under a league's whole format: splits and deciders included."""

from collections import Counter
from functools import cached_property
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from runin.analysis.clinching.points_caps import Int64Array
from runin.analysis.clinching.table_bounds import Pins, TableBounds
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.split import deductions_after_split, listed_groups
from runin.competition.stages import Group
from runin.progress import Progress
from runin.standings.season_at_cutoff import first_phase, possible_after_split


class PlaceBounds:
    """Bounds on each team's final place, counted from 1, that hold whatever the results."""

    def __init__(self, season: Season, rules: Rules, pins: Pins, progress: Progress) -> None:
        self._paired_stages = {tie.stage for tie in season.ties}
        season = season.without_knockouts
        self._season, self._rules, self._size = season, rules, len(season.teams)
        self._groups = rules.split.groups if rules.split else ()
        self._ends = np.cumsum([group.size for group in self._groups])
        has_split = bool(rules.split) and season.has_split
        self._to_come = possible_after_split(season, rules)
        self._late = deductions_after_split(season) if has_split or self._to_come else []
        early = tuple(each for each in season.deductions if each not in self._late)
        before = replace(first_phase(season), deductions=early)
        self._first = TableBounds(before if rules.split else season, rules, pins, progress)
        # `final` is the table that the season ends on, once the groups are known.
        self.final = None if self._to_come else self._first
        if has_split:
            final = TableBounds(season, rules, pins, progress)
            self.final = final if self._groups_are_settled(final) else None
        # `current` is the table now being played, to which any points total refers.
        self.current = self._first if self._to_come else self.final
        if rules.assumption:  # More matches may follow than the schedule has, so nothing is sure.
            self.final, self.current, self._to_come = None, None, ()

    def best(self, team: int) -> int:
        place = self._best_in_table(team)
        for top, bottom, margin in self._deciders:
            if top < place <= bottom:
                place = top if margin is None else max(top, self._first.best(team, margin))
        return place

    def worst(self, team: int) -> int:
        place = self._worst_in_table(team, None, None)
        for top, bottom, margin in self._deciders:
            if top <= place < bottom:
                place = bottom if margin is None else min(bottom, self._first.worst(team, margin))
        return place

    def assures(self, team: int, place: int, total: int | None = None) -> bool:
        """Return whether the team is sure of this place or better with at least `total` points."""
        for top, bottom, margin in reversed(self._deciders):
            if top <= place < bottom:
                if margin is not None and self._first.worst(team, margin, total, place) <= place:
                    return True
                place = top - 1
        return self._worst_in_table(team, total, place) <= place

    def surely_above(self, team: int, rival: int) -> bool:
        if self.final is None or any(margin is None for _, _, margin in self._deciders):
            return False
        if self._season.groups and self.final.group[team] != self.final.group[rival]:
            return False
        widest = max((margin or 0 for _, _, margin in self._deciders), default=None)
        return bool(self.final.floors(team, widest)[rival] > self.final.most[rival]) and bool(
            self.final.group[team] <= self.final.group[rival]
        )

    def _best_in_table(self, team: int) -> int:
        if self.final:
            return self.final.best(team)
        if not self._to_come:
            return 1
        number = self._group_of(self._first.best(team))
        group, end = self._groups[number], int(self._ends[number])
        if self._rules.rank_by != "points":
            return end - group.size + 1
        total = int(self._first.most[team])
        reach = (
            _carried(total, group)
            + self._most_gain_after_split(group)
            - self._late_deductions[team]
            + self._late_deductions
        )
        ceilings = np.maximum(_last_total_carrying(reach, group), total)
        return max(
            end - group.size + 1, self._size - self._first.most_rivals_held_to(team, ceilings)
        )

    def _worst_in_table(self, team: int, total: int | None, aim: int | None) -> int:
        if self.final:
            return self.final.worst(team, None, total, aim)
        if not self._to_come:
            return self._season.place_count
        number = self._group_of(self._first.worst(team, None, total))
        group, end = self._groups[number], int(self._ends[number])
        if self._rules.rank_by != "points":
            return end
        least = int(self._first.least[team]) if total is None else total
        needed = (
            _carried(least, group)
            - self._most_gain_after_split(group)
            - self._late_deductions[team]
            + self._late_deductions
        )
        floors = np.minimum(_last_total_carrying(needed - 1, group) + 1, least)
        floors[team] = least
        return min(end, self._first.floors_as_caps(team, floors).most_within_caps())

    def _group_of(self, place: int) -> int:
        return min(int(np.searchsorted(self._ends, place)), len(self._groups) - 1)

    def _most_gain_after_split(self, group: Group) -> int:
        """Return the most points that one team of a group can gain on another after the split."""
        pairs = Counter(match.pair for match, cycle in self._to_come if cycle <= group.meetings)
        most = max(self._rules.win, self._rules.draw, self._rules.loss)
        return most * (group.size - 1) * max(pairs.values(), default=0)

    @cached_property
    def _late_deductions(self) -> Int64Array:
        teams = self._season.teams
        return np.array([sum(d.points for d in self._late if d.team == team) for team in teams])

    def _groups_are_settled(self, final: TableBounds) -> bool:
        assert self._rules.split is not None
        best, worst = (
            np.array([bound(team) for team in range(self._size)])
            for bound in (self._first.best, self._first.worst)
        )
        if listed_groups(self._season.teams, self._season.matches, self._rules.split) is None:
            return list(map(self._group_of, best)) == list(map(self._group_of, worst))
        # The fixture list fixes the members; their mean place says which group is on top.
        members = [final.group == number for number in range(len(self._groups))]
        return all(worst[upper].mean() < best[lower].mean() for upper, lower in pairwise(members))

    @cached_property
    def _deciders(self) -> list[tuple[int, int, int | None]]:
        """Return the places that each decider can reorder, and the points gap that it needs."""
        rules = self._rules
        barred = len(set(rules.ineligible) & set(self._season.teams))
        deciders: list[tuple[int, int, int | None]] = []
        for play_off in rules.knockouts:
            skipped = barred * play_off.skips_ineligible
            places = play_off.entry_places
            if not play_off.decides_places or max(places) > self._size - skipped:
                continue
            top, bottom, gap = min(places), max(places) + skipped, play_off.gap
            by_points = not (rules.split or skipped) and rules.rank_by == "points"
            alone = all(bottom < above or below < top for above, below, _ in deciders)
            # A decider on the fixture list takes place, whatever the gap.
            spans = len(places) == 2 and play_off.name not in self._paired_stages
            margin = gap.at_most if gap and spans and by_points and alone else None
            deciders.append((top, bottom, margin))
        return deciders


def _carried(total: int, group: Group) -> int:
    return total if group.carry == "all" else (total + (group.carry == "half_up")) // 2


def _last_total_carrying(carried: Int64Array, group: Group) -> Int64Array:
    return carried if group.carry == "all" else 2 * carried + (group.carry == "half_down")
