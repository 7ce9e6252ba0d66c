"""Adds up every team's record in every season, keeping the sums as bit planes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, zip_longest

import numpy as np
from numpy.typing import DTypeLike

from runin.arrays import IntArray
from runin.bitplanes.arithmetic import Bits, Number, add_up, trimmed, unpack, values_in
from runin.standings.batch_match import BatchMatch
from runin.standings.records import ROWS, Weights, shared_record

_CELLS_AT_ONCE = 150_000  # Teams times seasons: their planes stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class Totals:
    seasons: int
    shared: IntArray  # (rows, teams): the same in every season. Its type can hold any statistic.
    sampled: Sequence[Bits]  # Each row's sum over the sampled matches: (planes, teams, bytes).
    kept: dict[tuple[tuple[int, int], ...], IntArray] = field(default_factory=dict)  # By weights.

    def at(self, teams: IntArray, seasons: IntArray, rows: Collection[int] = ROWS) -> IntArray:
        """Unpack each team's record in its season, as (rows, ...). Only `rows` are complete."""
        record: IntArray = self.shared.take(teams, axis=1)
        for row in rows:
            if len(number := self.sampled[row]):
                bytes_of = teams * number.shape[-1] + (seasons >> 3)
                found = number.reshape(len(number), -1).take(bytes_of, axis=1)
                record[row] += values_in(found, seasons)
        return record

    def weighted(self, weights: Weights) -> IntArray:
        """Unpack a weighted sum of some rows of the record, as (teams, seasons)."""
        least, digits = np.zeros_like(self.shared[0]), []
        for row, weight in weights.items():
            least += weight * self.shared[row]
            shifts = [n for n in range(abs(weight).bit_length()) if abs(weight) >> n & 1]
            for power, plane in enumerate(self.sampled[row]):
                # To subtract a digit, subtract 1 and add its opposite.
                least += min(weight, 0) << power
                digits += [(power + n, plane.copy() if weight > 0 else ~plane) for n in shifts]
        if not digits:
            return np.repeat(least[:, None], self.seasons, axis=1)
        number = trimmed(add_up(digits))
        value = np.empty((len(least), self.seasons), least.dtype)
        for some in _cache_sized(slice(0, len(least)), self.seasons):
            value[some] = unpack([plane[some] for plane in number], self.seasons)
            value[some] += least[some, None]
        return value

    def statistic(self, weights: Weights) -> IntArray:
        """Return `weighted`, and keep it for the next time. It must not be changed."""
        if (key := tuple(weights.items())) not in self.kept:
            self.kept[key] = self.weighted(weights)
        return self.kept[key]

    def of_teams(self, teams: Sequence[int]) -> "Totals":
        return Totals(self.seasons, self.shared[:, teams], [row[:, teams] for row in self.sampled])

    def plus(self, other: "Totals") -> "Totals":
        def both(one: Bits, two: Bits) -> Bits:
            digits = [*enumerate(one.copy()), *enumerate(two.copy())]
            return np.array(trimmed(add_up(digits))) if digits else one

        sampled = list(map(both, self.sampled, other.sampled))
        return Totals(self.seasons, self.shared + other.shared, sampled)


def totals_of(
    by_team: Sequence[Sequence[BatchMatch]],
    seasons: int,
    dtype: DTypeLike,
    earlier: Totals | None = None,
    unchanged: Collection[int] = (),
) -> Totals:
    """Add up each team's matches. The sums of the `unchanged` teams are copied from `earlier`."""
    shared = np.array([shared_record(*each) for each in enumerate(by_team)], dtype).T
    teams, length = range(len(by_team)), -(-seasons // 8)
    parts: list[tuple[slice, Sequence[Number]]] = []
    for is_unchanged, neighbours in groupby(teams, unchanged.__contains__):
        first, *others = neighbours
        run = slice(first, first + 1 + len(others))
        if earlier is not None and is_unchanged:
            parts.append((run, [number[:, run] for number in earlier.sampled]))
        else:
            groups = _cache_sized(run, seasons)
            parts += [(some, _sampled_rows(teams[some], by_team[some])) for some in groups]
    sampled = []
    for row in ROWS:
        depth = max(len(rows[row]) for _, rows in parts)
        number = np.empty((depth, len(teams), length), np.uint8)
        for some, rows in parts:
            number[len(rows[row]) :, some] = 0
            for power, plane in enumerate(rows[row]):
                number[power, some] = plane[:, :length]
        sampled.append(number)
    totals, changed = Totals(seasons, shared, sampled), sorted({*teams} - {*unchanged})
    for key, values in list(earlier.kept.items()) if earlier and unchanged else ():
        totals.kept[key] = own = values.astype(dtype, copy=bool(changed))
        if changed:
            own[changed] = totals.of_teams(changed).weighted(dict(key))
    return totals


def _cache_sized(teams: slice, seasons: int) -> list[slice]:
    edges = [*range(teams.start, teams.stop, _CELLS_AT_ONCE // seasons + 1), teams.stop]
    return [slice(*ends) for ends in pairwise(edges)]


def _sampled_rows(teams: range, by_team: Sequence[Sequence[BatchMatch]]) -> list[Number]:
    """Compute `Totals.sampled` for some of the teams."""
    bits = [
        [(each.bits[each.side_of(team)], each.happens) for each in own if each.bits is not None]
        for team, own in zip(teams, by_team, strict=True)
    ]
    if not any(bits):
        return [[] for _ in ROWS]
    # Counting all of a match's planes together, and weighting them after, takes fewest calls.
    counts = add_up((0, layer) for layer in _layers(bits))
    wins = trimmed([count[:, :, 0].copy() for count in counts])
    goals = add_up(
        (power + worth, count[:, :, 1 + worth].copy())
        for power, count in enumerate(counts)
        for worth in range(count.shape[2] - 1)
        if power + worth == 0 or count[:, :, 1 + worth].max()
    )
    happens = [
        [(each.happens[None, None], None) for each in own if each.happens is not None]
        for own in by_team
    ]
    played = add_up((0, layer[:, 0, 0]) for layer in _layers(happens)) if any(happens) else []
    both = wins, trimmed(goals)  # The team's side, then its opponents': the order of `ROWS`.
    return [*([plane[:, side] for plane in each] for each in both for side in (0, 1)), played]


def _layers(by_team: Sequence[Sequence[tuple[Bits, Bits | None]]]) -> Iterator[Bits]:
    """Yield every team's first array, then its second, and so on, each within any mask it has.

    Each layer is (teams, sides, planes, bytes), padded with zeros.
    """
    shape = max(bits.shape for own in by_team for bits, _ in own)
    for arrays in zip_longest(*by_team, fillvalue=(None, None)):
        layer = np.empty((len(arrays), *shape), np.uint8)
        for team, (bits, mask) in enumerate(arrays):
            planes = 0 if bits is None else bits.shape[1]
            if planes < shape[1]:
                layer[team, :, planes:] = 0
            if bits is not None and mask is not None:
                np.bitwise_and(bits, mask, out=layer[team, :, :planes])
            elif bits is not None:
                layer[team, :, :planes] = bits
        yield layer
