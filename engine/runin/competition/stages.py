"""The stages of a competition: tables and knockouts. docs/rules-files.md describes each key."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta
from msgspec.structs import replace

from runin.competition.slots import (
    Allocated,
    Drawn,
    LoserOf,
    Place,
    PlaceNumber,
    Seeded,
    Slot,
    Source,
    WinnerOf,
)
from runin.competition.tiebreakers import USUAL_TIEBREAKERS, Rule, TieBreaker

MAX_MEETINGS = 8

Meetings = Annotated[int, Meta(ge=0, le=MAX_MEETINGS)] | Literal["auto", "listed"]
RecordStatistic = Literal["goal_difference", "goals_for", "wins"]
Carry = Literal["all", "half_up", "half_down"]
Series = Literal["single", "two_legs", "best_of_three", "replay"]
Settler = Literal["away_goals", "extra_time", "more_points", "higher_seed", "penalties"]
Venue = Literal["better_placed", "better_record", "first_named", "neutral"]
MOST_LEGS: dict[Series, int] = {"single": 1, "two_legs": 2, "replay": 2, "best_of_three": 3}


class Group(Rule, frozen=True):
    """Part of a table stage that is ranked on its own.

    The opening table's groups are drawn, and their members come from the matches. A later
    table's groups take the places of the table before, from the top down.
    """

    name: str = ""
    size: Annotated[int, Meta(ge=0)] = 0  # 0 in the opening table allows any size.
    teams: tuple[str, ...] = ()  # Some or all of its members, where the matches do not name it.
    meetings: Annotated[int, Meta(ge=0, le=4)] = 2  # In a later table.
    carry: Carry = "all"  # The points that its teams bring into a later table.


class TableStage(Rule, frozen=True, tag_field="stage", tag="table"):
    """Teams ranked by points.

    The first table opens the competition. A later one with groups is a split. A later one
    without is an aggregate: it has no matches, and ranks all teams on those already played.
    """

    name: str = "League"
    tiebreakers: tuple[TieBreaker, ...] = USUAL_TIEBREAKERS
    groups: tuple[Group, ...] = ()
    # How often each pair in a group meets. "auto" reads it from the matches; "listed" plays the
    # listed fixtures, which may cross groups, and never adds one.
    meetings: Meetings = "auto"
    # With "listed" meetings, a team's matches beyond this many belong to a knockout.
    matches_each: Annotated[int, Meta(ge=1)] | None = None
    # In an aggregate, the year's earlier tournament counts too, as an Apertura does.
    adds_earlier_tournament: bool = False

    @property
    def group_count(self) -> int:
        """The number of groups, where a single table counts as one."""
        return len(self.groups) or 1

    def matches_due(self, team_count: int) -> int:
        """Count the matches that `matches_each` calls for, or return 0 if it is not set."""
        return (self.matches_each or 0) * team_count // 2


class Tie(Rule, frozen=True):
    """A contest between two sides, which one of them wins."""

    name: str
    round: str
    sides: tuple[Slot, Slot]
    series: Series = "single"
    if_level: tuple[Settler, ...] = ("extra_time", "penalties")
    # Who is at home in a single match, in the second of two legs, or first in a longer series.
    venue: Venue = "better_placed"
    # At a neutral venue, the teams that are at home all the same. None stands for `Rules.hosts`.
    hosts: tuple[str, ...] | None = None

    @property
    def is_drawn(self) -> bool:
        """Whether a draw fills either side."""
        return any(isinstance(slot, Drawn) for slot in self.sides)


class Pot(Rule, frozen=True):
    """Teams that are drawn at random into the ties that name this pot."""

    name: str
    slots: Annotated[tuple[Source, ...], Meta(min_length=1)]
    keeps_apart: tuple[Literal["group", "country"], ...] = ()


class Gap(Rule, frozen=True):
    """Past this points gap nothing is played: the upper place wins and the lower loses."""

    places: tuple[PlaceNumber, PlaceNumber]
    at_most: Annotated[int, Meta(ge=0)]


class KnockoutStage(
    Rule, frozen=True, cache_hash=True, dict=True, tag_field="stage", tag="knockout"
):
    """Ties in playing order, round by round, with the final last."""

    name: str
    ties: Annotated[tuple[Tie, ...], Meta(min_length=1)]
    pots: tuple[Pot, ...] = ()
    # For `Allocated` slots. Each row has a letter for each column: A is the first group. The
    # row that applies is the one whose letters are the groups of the best teams.
    allocation: tuple[str, ...] = ()
    # After points, how teams from different groups compare. None takes the table's own steps.
    across_groups: tuple[RecordStatistic, ...] | None = None
    winner_joins: str | None = None  # A zone's name.
    loser_joins: str | None = None
    gap: Gap | None = None
    decides_places: bool = False  # The finalists take the best two of the entrants' places.
    skips_ineligible: bool = False

    @property
    def joins(self) -> tuple[str | None, str | None]:
        """The zones that the winner and the loser of the final go to."""
        return self.winner_joins, self.loser_joins

    @property
    def decides_title(self) -> bool:
        """Whether this knockout crowns the champions, as it does if it has no other prize."""
        return not (self.winner_joins or self.loser_joins or self.decides_places)

    @property
    def final(self) -> Tie:
        return self.ties[-1]

    @property
    def ties_by_round(self) -> list[list[Tie]]:
        return [list(ties) for _, ties in groupby(self.ties, lambda tie: tie.round)]

    @cached_property
    def rounds(self) -> tuple[str, ...]:
        """The rounds that lead to the final, in order. A match for third place is not one."""
        return tuple(dict.fromkeys(tie.round for tie in self._ties_to_final))

    def ties_from(self, round_index: int) -> list[Tie]:
        """List the ties of one of the `rounds`, and of all those after it."""
        return self._ties_from[round_index] if round_index < len(self.rounds) else []

    def teams_left(self, round_index: int) -> int:
        """Count the teams that play in one of the `rounds` or skip it. Each tie puts one out."""
        return len(self.ties_from(round_index)) + 1

    def has_byes(self, round_index: int) -> bool:
        """Return whether some teams skip one of the `rounds`."""
        ties = sum(tie.round == self.rounds[round_index] for tie in self.ties_from(round_index))
        return self.teams_left(round_index) > 2 * ties

    @cached_property
    def _ties_from(self) -> list[list[Tie]]:
        later = (self.rounds[first:] for first in range(len(self.rounds)))
        return [[tie for tie in self._ties_to_final if tie.round in rounds] for rounds in later]

    @cached_property
    def _ties_to_final(self) -> list[Tie]:
        leading = {self.final.name}
        for tie in reversed(self.ties):
            if tie.name in leading:
                leading.update(self.feeder_ties(tie))
        return [tie for tie in self.ties if tie.name in leading]

    @property
    def sources(self) -> list[Source]:
        """Every direct slot whose team might play in this stage, in the order of the ties."""
        return [source for tie in self.ties for source in self.sources_of(*tie.sides)]

    @cached_property
    def entry_places(self) -> set[int]:
        """The places whose teams might play in this stage, or win it without playing."""
        places = {source.place for source in self.sources if isinstance(source, Place)}
        return places.union(self.gap.places if self.gap else ())

    def steps_across_groups(self, tiebreakers: Sequence[object]) -> tuple[RecordStatistic, ...]:
        """Return what compares teams of different groups after points, given the table's steps."""
        if self.across_groups is not None:
            return self.across_groups
        steps = (step for step in get_args(RecordStatistic) if step in tiebreakers)
        return tuple(sorted(steps, key=tiebreakers.index))

    def pot(self, name: str) -> Pot:
        return next(pot for pot in self.pots if pot.name == name)

    def sources_of(self, *slots: Slot) -> Iterator[Source]:
        """Yield every direct slot whose team might end up in one of these."""
        for slot in slots:
            match slot:
                case Seeded():
                    yield from slot.among
                case Drawn():
                    yield from self.pot(slot.pot).slots
                case Allocated():
                    letters = self._letters_by_column.get(slot.column, ())
                    yield from (Place(slot.place, group_index(letter)) for letter in letters)
                case _:
                    yield slot

    @cached_property
    def _letters_by_column(self) -> dict[int, list[str]]:
        columns = zip(*self.allocation, strict=False)
        return {number: sorted({*letters}) for number, letters in enumerate(columns)}

    def with_sources(self, change: Callable[[Source], Source]) -> "KnockoutStage":
        """Return this stage with every direct slot changed, in its ties and its pots."""

        def changed(slots: tuple[Slot, ...]) -> Any:
            return tuple(map(one, slots))

        def one(slot: Slot) -> Slot:
            if isinstance(slot, Seeded):
                return replace(slot, among=changed(slot.among))
            return slot if isinstance(slot, Allocated | Drawn) else change(slot)

        ties = tuple(replace(tie, sides=changed(tie.sides)) for tie in self.ties)
        pots = tuple(replace(pot, slots=changed(pot.slots)) for pot in self.pots)
        return replace(self, ties=ties, pots=pots)

    def feeder_ties(self, tie: Tie) -> set[str]:
        """Name the ties whose winners or losers might play in this one."""
        return set().union(*(_feeders(self, slot)[0] for slot in tie.sides))

    def feeder_groups(self, tie: Tie, group_count: int) -> set[int]:
        """Return the groups that must finish before the teams they send to this tie are known."""
        if any(isinstance(slot, Allocated) for slot in tie.sides):
            return set(range(group_count))
        return set().union(*(_feeders(self, slot)[1] for slot in tie.sides))


@lru_cache(maxsize=1024)
def _feeders(stage: KnockoutStage, slot: Slot) -> tuple[set[str], set[int]]:
    """Return the ties and groups that might fill a slot, as a draw's are asked for many times."""
    sources = list(stage.sources_of(slot))
    ties = {source.tie for source in sources if isinstance(source, WinnerOf | LoserOf)}
    return ties, {source.group for source in sources if isinstance(source, Place)}


Stage = TableStage | KnockoutStage


def group_index(letter: str) -> int:
    return ord(letter) - ord("A")


def group_letter(index: int) -> str:
    return chr(ord("A") + index)
