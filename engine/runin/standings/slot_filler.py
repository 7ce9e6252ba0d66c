"""Fill a knockout's slots with teams, in many seasons at once.

Arrays of teams hold indices of `Season.teams`, and their last axis is the season.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from runin.arrays import IntArray, UnsignedArray
from runin.competition.season import Season
from runin.competition.slots import (
    Allocated,
    Drawn,
    Entrant,
    LoserOf,
    Place,
    Seeded,
    Slot,
    WinnerOf,
)
from runin.competition.stages import KnockoutStage, Pot, Settler, Tie, group_index
from runin.standings.final_standings import Standings
from runin.standings.sort_keys import sort_key
from runin.standings.tiebreak_inputs import Places

Teams = NDArray[np.uint8]

_SEASONS_AT_ONCE = 10_000  # Their seeds stay in the processor's cache.
_MOST_REDRAWS = 300
_COUNTRY = re.compile(r"\(([A-Z]{3})\)$")


class SlotFiller:
    """Works through one stage round by round. Record each tie's outcome before the next round."""

    def __init__(
        self,
        stage: KnockoutStage,
        season: Season,
        standings: Standings,
        random_for: Callable[[str], np.random.Generator],
    ) -> None:
        self.stage, self._season, self._standings = stage, season, standings
        self._random_for = random_for
        self.places = standings.eligible_places if stage.skips_ineligible else standings.places
        self.size = self.places.shape[1]
        self.outcomes: dict[str, Teams] = {}  # By tie: (2, seasons), the winner and the loser.
        self._filled: dict[Slot, Teams] = {}
        self._might_be = season.might_be(stage.name)
        self._ordered: dict[tuple[Slot, ...], Teams] = {}

    @property
    def has_every_place(self) -> bool:
        """Whether the table has enough teams for every place that the stage names."""
        eligible = self.places[:, 0] < len(self.places)
        smallest = min(int(eligible[group].sum()) for group in self._standings.final.pools)
        return max(self.stage.entry_places, default=0) <= smallest

    def sides_of(self, ties: Sequence[Tie], known: Mapping[str, Sequence[int]]) -> list[Teams]:
        """Return the (2, seasons) teams of each tie of a round. `known` pairings override slots.

        A team that a known pairing displaces takes the slot that the other team has left.
        """
        for tie in ties:
            for slot, team in zip(tie.sides, known.get(tie.name, ()), strict=False):
                if isinstance(slot, Seeded) and slot.ranks_places:
                    self._give_rank(slot, team)
        sides = np.zeros((len(ties), 2, self.size), np.uint8)
        undrawn: dict[Pot, list[int]] = {}
        is_all_known = all(tie.name in known for tie in ties)
        for number, tie in enumerate(() if is_all_known else ties):
            for side, slot in enumerate(tie.sides):
                if not isinstance(slot, Drawn):
                    sides[number, side] = self.team_in(slot)
                elif tie.name not in known:
                    undrawn.setdefault(self.stage.pot(slot.pot), []).append(2 * number + side)
        for number, tie in enumerate(ties):
            for side, team in enumerate(known.get(tie.name, ())):
                is_filled = not (is_all_known or isinstance(tie.sides[side], Drawn))
                if is_filled and (sides[number, side] != team).any():
                    np.copyto(sides, sides[number, side].copy(), where=sides == team)
                sides[number, side] = team
        if undrawn:
            taken = [team for tie in ties for team in known.get(tie.name, ())]
            self._draw(sides.reshape(-1, self.size), undrawn, taken)
        return list(sides)

    def team_in(self, slot: Slot) -> Teams:
        """Return the (seasons,) team in any slot but a drawn one."""
        if slot not in self._filled:
            self._filled[slot] = self._fill(slot)
        return self._filled[slot]

    def host_first(self, tie: Tie, sides: Teams) -> Teams:
        """Return the tie's sides, with the one that has home advantage first."""
        if tie.venue not in ("better_placed", "better_record"):
            return sides
        return swapped(sides, self._seeding_lead(sides, tie.venue == "better_placed") < 0)

    def leads(self, tie: Tie, sides: Teams) -> dict[Settler, IntArray]:
        """Map each settler that reads the table to 1 where it favours the first side, or -1."""
        leads: dict[Settler, IntArray] = {}
        if "higher_seed" in tie.if_level:
            leads["higher_seed"] = self._seeding_lead(sides, by_place=True)
        if "more_points" in tie.if_level:
            leads["more_points"] = _lead(self.points_of(sides))
        return leads

    def _seeding_lead(self, sides: Teams, by_place: bool) -> IntArray:
        """Compare two sides by place, if asked, and then by record in the seasons still level."""
        cells = cells_of(sides)
        if not self._has_groups:
            return -_lead(self.places.take(cells))
        first, *others = [self.places, *self._record] if by_place else self._record
        lead = _lead(first.take(cells)) * np.int8(-1 if by_place else 1)
        level = np.flatnonzero(lead == 0)
        for values in others:
            lead[level] = further = _lead(values.take(cells.take(level, axis=1)))
            level = level.compress(further == 0)
        return lead

    def points_of(self, teams: Teams) -> IntArray:
        return self._standings.final.points.take(cells_of(teams))

    def seed_of(self, teams: Teams) -> UnsignedArray:
        """Number each season's teams so that the better placed is higher, and then by record."""
        return self._seed_at(cells_of(teams))

    def _seed_at(self, cells: IntArray) -> UnsignedArray:
        from_bottom = ~self.places.take(cells)
        if not self._has_groups:
            return from_bottom
        return sort_key([from_bottom, *(values.take(cells) for values in self._record)])

    @cached_property
    def is_played(self) -> NDArray[np.bool_]:
        """Whether the points gap lets the stage take place, as (seasons,)."""
        if (gap := self.stage.gap) is None:
            return np.ones(self.size, np.bool_)
        upper, lower = self.points_of(self.walkover)
        played: NDArray[np.bool_] = upper - lower <= gap.at_most
        return played

    @property
    def walkover(self) -> Teams:
        """The winner and the loser where the stage does not take place, as (2, seasons)."""
        assert self.stage.gap is not None
        return np.stack([self.team_in(Place(place)) for place in sorted(self.stage.gap.places)])

    @property
    def _has_groups(self) -> bool:
        return len(self._standings.final.pools) > 1

    @cached_property
    def _record(self) -> list[IntArray | UnsignedArray]:
        table = self._standings.final
        steps = self.stage.steps_across_groups(table.tiebreakers)
        # Drawing whole words is several times quicker than drawing bytes.
        lots = self._random_for("lots").bit_generator.random_raw(self.places.size // 8 + 1)
        return [table.points, *map(table.whole_season, steps), lots.view(np.uint8)]

    def _fill(self, slot: Slot) -> Teams:
        team: Teams
        match slot:
            case WinnerOf() if slot.tie in self._might_be:
                team = self._shuffled_winner(slot)
            case WinnerOf() | LoserOf():
                team = self.outcomes[slot.tie][int(isinstance(slot, LoserOf))]
            case Entrant():
                team = np.full(self.size, self._season.teams.index(slot.team), np.uint8)
            case Place():
                team = self._placed(slot)
            case Seeded():
                team = self._best_first(slot.among)[slot.rank - 1]
            case Allocated():
                team = self._allocated(slot)
            case Drawn():
                raise ValueError("A drawn slot is filled with the rest of its round.")
        return team

    def _shuffled_winner(self, slot: WinnerOf) -> Teams:
        """Deal the winners of ties whose places in the bracket are unknown, and return this one."""
        names = self._might_be[slot.tie]
        winners = np.stack([self.outcomes[name][0] for name in names])
        shuffled = self._random_for(f"place of {names[0]}").permuted(winners, axis=0)
        self._filled.update(zip(map(WinnerOf, names), shuffled, strict=True))
        return self._filled[slot]

    def _placed(self, slot: Place) -> Teams:
        team = np.zeros(self.size, np.uint8)
        for member in self._standings.final.pools[slot.group].tolist():
            team += (self.places[member] == slot.place - 1).view(np.uint8) * np.uint8(member)
        return team

    def _ranks(self, teams: Teams) -> Places:
        """Count how many of these teams are seeded above each. The earlier row wins a dead heat."""
        ranks = np.zeros(teams.shape, np.uint8)
        for start in range(0, self.size, _SEASONS_AT_ONCE):
            some = slice(start, start + _SEASONS_AT_ONCE)
            seeds = self._seed_at(cells_of(teams, some))
            for row in range(1, len(seeds)):
                is_above = (seeds[:row] >= seeds[row]).view(np.uint8)
                ranks[row, some] = is_above.sum(axis=0, dtype=np.uint8)
                ranks[:row, some] += is_above ^ 1
        return ranks

    def _best_first(self, slots: tuple[Slot, ...]) -> Teams:
        if slots not in self._ordered:
            teams = np.stack([self.team_in(slot) for slot in slots])
            self._ordered[slots] = np.empty_like(teams)
            for ranks, team in zip(self._ranks(teams), teams, strict=True):
                self._ordered[slots].ravel()[cells_of(ranks)] = team
        return self._ordered[slots]

    def _give_rank(self, slot: Seeded, team: int) -> None:
        """Swap a team into this rank, so that it cannot also hold one with a bye."""
        ordered = self._best_first(slot.among)
        is_team = ordered == team
        np.copyto(ordered, ordered[slot.rank - 1].copy(), where=is_team)
        ordered[slot.rank - 1, is_team.any(axis=0)] = team

    def _allocated(self, slot: Allocated) -> Teams:
        """Fill every column of the allocation table at once, and return this one."""
        rows, groups = self.stage.allocation, range(len(self._standings.final.pools))
        teams = np.stack([self.team_in(Place(slot.place, group)) for group in groups])
        qualified = np.zeros(self.size, np.uint16)
        for group, rank in zip(groups, self._ranks(teams), strict=True):
            qualified |= (rank < len(rows[0])).astype(np.uint16) << group
        chosen = _allocation_table(rows, len(groups)).take(qualified, axis=1)
        for column, group_chosen in enumerate(chosen):
            self._filled[Allocated(slot.place, column)] = teams.take(cells_of(group_chosen))
        return self._filled[slot]

    def _draw(self, sides: Teams, undrawn: Mapping[Pot, list[int]], taken: list[int]) -> None:
        """Deal each pot into its rows of `sides`, again wherever a forbidden pairing comes up."""
        pots = {pot: np.stack([self.team_in(slot) for slot in pot.slots]) for pot in undrawn}
        randoms = {pot: self._random_for(pot.name) for pot in undrawn}
        labels_by_rule = {
            rule: self._clash_labels(rule) for pot in undrawn for rule in pot.keeps_apart
        }
        seasons, dealt = season_numbers(self.size), sides
        for _ in range(_MOST_REDRAWS):
            for pot, rows in undrawn.items():
                teams = pots[pot].copy() if dealt is sides else pots[pot].take(seasons, axis=1)
                teams = _shuffled(teams, randoms[pot])
                if taken:  # Those already in a known tie go to the bottom of the pot.
                    order = np.isin(teams, taken).argsort(axis=0, kind="stable")
                    teams = np.take_along_axis(teams, order, axis=0)
                dealt[rows] = teams[: len(rows)]
            if dealt is not sides:
                sides[:, seasons] = dealt
            clashes = np.zeros(len(seasons), np.bool_)
            for pot, rows in undrawn.items():
                for labels in map(labels_by_rule.__getitem__, pot.keeps_apart):
                    for row in {row & ~1 for row in rows}:
                        clashes |= np.equal(*labels.take(dealt[row : row + 2]))
            if not len(seasons := seasons[clashes]):
                return
            dealt = dealt.compress(clashes, axis=1)

    def _clash_labels(self, rule: str) -> IntArray:
        """Label each team with a number that those of one group, or one country, share."""
        if rule == "group":
            labels = np.zeros(len(self.places), np.intp)
            for number, members in enumerate(self._standings.final.pools):
                labels[members] = number
            return labels
        found = [(_COUNTRY.search(team), team) for team in self._season.teams]
        return np.unique([tag[1] if tag else team for tag, team in found], return_inverse=True)[1]


def _lead(values: IntArray | UnsignedArray) -> IntArray:
    """Return 1 where the first of two rows is higher, -1 where it is lower, and otherwise 0."""
    one, other = values
    lead: IntArray = (one > other).view(np.int8) - (one < other).view(np.int8)
    return lead


def _shuffled(teams: Teams, random: np.random.Generator) -> Teams:
    """Shuffle each season's teams in place, by the Fisher-Yates method."""
    size = teams.shape[1]
    for row in range(1, len(teams)):
        # Scaling 16 random bits is several times quicker than `integers`, and right to 1 in 65,536.
        fractions = random.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size]
        if row == 1:  # Most pots hold two teams, and a swap is far quicker than indexing.
            teams[:2] = swapped(teams[:2], fractions < 1 << 15)
            continue
        cells = (fractions * np.uint32(row + 1) >> 16).astype(np.intp)
        cells *= size
        cells += np.arange(size)
        picked = teams.take(cells)
        teams.ravel()[cells] = teams[row].copy()
        teams[row] = picked
    return teams


def cells_of(teams: Teams, seasons: slice = slice(None)) -> IntArray:
    """Index each of these teams, in its own season, in a flattened (teams, seasons) array."""
    cells = teams[..., seasons].astype(np.intp)
    cells *= teams.shape[-1]
    cells += season_numbers(teams.shape[-1])[seasons]
    return cells


def swapped(sides: Teams, swap: NDArray[np.bool_]) -> Teams:
    """Return the (2, seasons) teams, with the two changing places wherever `swap` is true."""
    result: Teams = sides ^ (sides[0] ^ sides[1]) * swap.view(np.uint8)
    return result


@cache
def _allocation_table(rows: tuple[str, ...], group_count: int) -> Teams:
    """Tabulate the group that each column takes, as (columns, bit masks of qualifying groups)."""
    table = np.zeros((len(rows[0]), 1 << group_count), np.uint8)
    for row in rows:
        groups = [group_index(letter) for letter in row]
        table[:, sum(1 << group for group in groups)] = groups
    return table


@lru_cache(maxsize=4)
def season_numbers(size: int) -> IntArray:
    """Return 0, 1, 2... as an array that is shared, and so must not be changed."""
    return np.arange(size)
