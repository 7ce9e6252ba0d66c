"""Builders of knockout stages: a seeded bracket, one that follows groups, and an open draw."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import combinations
from math import comb
from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.slots import (
    Allocated,
    Drawn,
    Entrant,
    LoserOf,
    Place,
    Seeded,
    Slot,
    Source,
    WinnerOf,
)
from runin.competition.stages import KnockoutStage, Pot, Series, Settler, Tie, Venue, group_letter
from runin.errors import InputError

THIRD_PLACE = "Match for third place"
MAX_ALLOCATED_GROUPS = 16

_LAST_ROUNDS = {2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}
_MAX_ALLOCATION_ROWS = 500

Pair = tuple[Slot, Slot]


class TieFormat(NamedTuple):
    """How the ties of a round are played."""

    series: Series = "single"
    if_level: tuple[Settler, ...] = ("extra_time", "penalties")
    venue: Venue = "better_placed"
    hosts: tuple[str, ...] | None = None

    @classmethod
    def of(cls, tie: Tie) -> "TieFormat":
        return cls(tie.series, tie.if_level, tie.venue, tie.hosts)


_ONE_MATCH = TieFormat()
_FIRST_DRAWN_AT_HOME = TieFormat(venue="first_named")


def seeded_knockout(
    name: str,
    seeds: Sequence[Slot],
    each_round: TieFormat = _ONE_MATCH,
    final: TieFormat | None = None,
    *,
    third_place: bool = False,
) -> KnockoutStage:
    """Build a fixed bracket in which the best seed meets the worst, with byes for the best.

    A match for third place is added only if there are two semi-finals.
    """
    if len(seeds) < 2:
        raise InputError("A knockout needs at least two teams.")
    sides, ties = list(seeds), list[Tie]()
    while (size := bracket_size(len(sides))) > 2:
        byes = size - len(sides)
        played = round_of(round_name(size), best_against_worst(sides[byes:]), each_round)
        sides = [*sides[:byes], *winners_of(played)]
        ties += played
    last = final or each_round
    stage = KnockoutStage(name, (*ties, *round_of(round_name(2), [(sides[0], sides[1])], last)))
    return with_third_place(stage, third_place)


def semi_finals(stage: KnockoutStage) -> list[str]:
    """Name the two ties whose losers could play for third place. Empty if there are not two."""
    ties = [tie for tie in stage.ties if tie.round in stage.rounds[-2:-1]]
    winners = set(stage.sources_of(*stage.final.sides))
    return [tie.name for tie in ties] if len(ties) == 2 and winners == {*winners_of(ties)} else []


def third_place_tie(stage: KnockoutStage) -> Tie | None:
    losers = set(map(LoserOf, semi_finals(stage)))
    return next((tie for tie in stage.ties if set(tie.sides) == losers), None)


def with_third_place(stage: KnockoutStage, is_played: bool) -> KnockoutStage:
    """Add or remove the match for third place. A new one is a single match, played as the final."""
    present, semis = third_place_tie(stage), semi_finals(stage)
    if not is_played or present or not semis:
        return replace(stage, ties=tuple(t for t in stage.ties if is_played or t != present))
    played = TieFormat.of(stage.final)._replace(series="single")
    added = round_of(THIRD_PLACE, [(LoserOf(semis[0]), LoserOf(semis[1]))], played)
    return replace(stage, ties=(*stage.ties[:-1], *added, stage.final))


def group_knockout(
    name: str,
    group_count: int,
    per_group: int,
    each_round: TieFormat = _ONE_MATCH,
    final: TieFormat | None = None,
    *,
    best_of_rest: int = 0,
    first_place: int = 1,
    third_place: bool = False,
) -> KnockoutStage:
    """Build a bracket for the top of each group, in which a group's teams meet as late as can be.

    `best_of_rest` more go through from the next place down, as the best thirds do. Where only
    some holders of a place can have a bye, those with the best records get it.
    """
    if not 0 <= best_of_rest < group_count:
        raise InputError(f"At most {group_count - 1} teams can go through as the best of the rest.")
    total = group_count * per_group + best_of_rest
    byes = bracket_size(total) - total
    group_of: dict[int, int] = {}  # By seed.
    seeds: list[Slot] = []
    next_place = first_place + per_group
    for place in range(first_place, next_place):
        tier = range(len(seeds), len(seeds) + group_count)
        if tier.start < byes < tier.stop:
            seeds += _by_record(place, group_count, group_count)
        else:
            groups = _kept_apart(tier, range(group_count), group_of, total)
            group_of.update(zip(tier, groups, strict=True))
            seeds += [Place(place, group) for group in groups]
    rest, rows = range(len(seeds), total), list[str]()
    is_small = comb(group_count, best_of_rest) <= _MAX_ALLOCATION_ROWS
    if best_of_rest > 1 and group_count <= MAX_ALLOCATED_GROUPS and is_small:
        for qualified in combinations(range(group_count), best_of_rest):
            rows.append("".join(map(group_letter, _kept_apart(rest, qualified, group_of, total))))
        seeds += [Allocated(next_place, column) for column in range(best_of_rest)]
    else:
        seeds += _by_record(next_place, group_count, best_of_rest)
    stage = seeded_knockout(name, seeds, each_round, final, third_place=third_place)
    return replace(stage, allocation=tuple(rows))


def best_of_rest_needed(group_count: int, per_group: int) -> int:
    """Count the teams from the next place that fill the bracket, or 0 if it needs byes anyway."""
    missing = bracket_size(group_count * per_group) - group_count * per_group
    return missing if missing < group_count else 0


def drawn_cup(
    name: str,
    entering: Sequence[Sequence[str]],
    each_round: TieFormat = _FIRST_DRAWN_AT_HOME,
    *,
    round_names: Sequence[str] = (),
) -> KnockoutStage:
    """Build a cup with an open draw for every round. `entering` lists the teams that join in each.

    The first rounds take their names from `round_names`, and the rest have the usual ones.
    """
    left: list[Source] = []
    ties, pots = list[Tie](), list[Pot]()
    while (number := len(pots)) < len(entering) or len(left) != 1:
        left += map(Entrant, entering[number] if number < len(entering) else ())
        is_complete = not any(entering[number + 1 :])
        usual = _LAST_ROUNDS.get(len(left)) if is_complete else None
        title = round_names[number] if number < len(round_names) else usual or f"Round {number + 1}"
        if not left or len(left) % 2:
            raise InputError(f"{title} would have {len(left)} teams, which cannot all be paired.")
        pots.append(Pot(title, tuple(left)))
        is_final = is_complete and len(left) == 2
        pairs = [(Drawn(title), Drawn(title))] * (len(left) // 2)
        played = round_of(title, pairs, each_round)
        ties += played
        left = [*winners_of(played)]
        if is_final:
            break
    return KnockoutStage(name, tuple(ties), tuple(pots))


def with_byes(teams: Sequence[str]) -> list[Sequence[str]]:
    """Divide teams into the rounds that they enter, for `drawn_cup`. The first listed get byes."""
    byes = bracket_size(len(teams)) - len(teams)
    return [teams[byes:], teams[:byes]] if byes else [teams]


def round_of(name: str, pairs: Sequence[Pair], played: TieFormat) -> list[Tie]:
    names = tie_names(name, len(pairs))
    return [Tie(tie, name, pair, *played) for tie, pair in zip(names, pairs, strict=True)]


def round_name(team_count: int) -> str:
    return _LAST_ROUNDS.get(team_count, f"Round of {team_count}")


def tie_names(round_name: str, count: int) -> list[str]:
    """Name a round's ties after it, as in "Semi-final 1" or "Round of 16, tie 1"."""
    stem = f"{round_name}, tie" if round_name[-1:].isdigit() else round_name.removesuffix("s")
    if count == 1:
        return [stem.removesuffix(", tie")]
    return [f"{stem} {number + 1}" for number in range(count)]


def winners_of(ties: Iterable[Tie]) -> list[WinnerOf]:
    return [WinnerOf(tie.name) for tie in ties]


def best_against_worst(sides: Sequence[Slot]) -> list[Pair]:
    return [(sides[number], sides[-1 - number]) for number in range(len(sides) // 2)]


def bracket_size(team_count: int) -> int:
    return 1 << (team_count - 1).bit_length()


def _by_record(place: int, group_count: int, count: int) -> list[Seeded]:
    among = tuple(Place(place, group) for group in range(group_count))
    return [Seeded(among, rank + 1) for rank in range(count)]


@cache
def _teams_left_at_meeting(one: int, other: int, team_count: int) -> int:
    """Count the teams in the round where two seeds, numbered from 0, could meet."""
    size = bracket_size(team_count)
    while (one := min(one, size - 1 - one)) != (other := min(other, size - 1 - other)):
        size //= 2
    return size


def _kept_apart(
    seeds: Sequence[int], groups: Iterable[int], placed: dict[int, int], team_count: int
) -> list[int]:
    """Give each seed one of the groups, so that it meets that group's `placed` seeds late."""
    order = list(groups)
    cost = {(seed, group): 0 for seed in seeds for group in order}
    for seed in seeds:
        for other, group in placed.items():
            if group in order:
                cost[seed, group] += _teams_left_at_meeting(seed, other, team_count) ** 4
    return _improved_by_swaps(order, lambda index, group: cost[seeds[index], group])


def _improved_by_swaps(order: list[int], cost: Callable[[int, int], int]) -> list[int]:
    """Swap two entries for as long as that lowers the total of `cost(index, entry)`."""
    is_improving = True
    while is_improving:
        is_improving = False
        for one, other in combinations(range(len(order)), 2):
            now = cost(one, order[one]) + cost(other, order[other])
            if cost(one, order[other]) + cost(other, order[one]) < now:
                order[one], order[other], is_improving = order[other], order[one], True
    return order
