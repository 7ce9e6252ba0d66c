"""Counts the places, points, zones and ties with which the simulated seasons ended."""

from dataclasses import dataclass

import numpy as np

from runin.arrays import IntArray
from runin.competition.rules import Zone
from runin.competition.slots import LoserOf
from runin.competition.stages import KnockoutStage
from runin.simulation.simulated_seasons import SimulatedSeasons
from runin.simulation.tally import tally


@dataclass
class ForecastCounts:
    """The counts of one batch or the sum of several, each with a row per team."""

    positions: IntArray
    in_zones: IntArray
    points: IntArray
    least_points: int  # The total that the first column of `points` stands for.
    ties: dict[str, IntArray]  # By stage, as `PlayedKnockout.counts`.

    def __add__(self, other: "ForecastCounts") -> "ForecastCounts":
        least = min(self.least_points, other.least_points)
        end = max(each.least_points + each.points.shape[1] for each in (self, other))
        points = np.zeros((len(self.points), end - least), np.int64)
        for each in self, other:
            points[:, each.least_points - least :][:, : each.points.shape[1]] += each.points
        ties = {name: counts + other.ties[name] for name, counts in self.ties.items()}
        return ForecastCounts(
            self.positions + other.positions, self.in_zones + other.in_zones, points, least, ties
        )


def counts_of(zones: tuple[Zone, ...], batch: SimulatedSeasons) -> ForecastCounts:
    least, place_count = int(batch.points.min()), batch.season.place_count
    # One pass counts points and places together.
    shape = len(batch.points), int(batch.points.max()) - least + 1, place_count
    joint = np.zeros(shape, np.int64)
    dtype = np.min_scalar_type(joint[0].size)
    for counts, points, places in zip(joint, batch.points, batch.places, strict=True):
        cells = (points - least).astype(dtype)
        cells *= place_count
        cells += places
        counts.ravel()[:] = tally(cells, counts.size)
    positions = joint.sum(axis=1)
    ties = {name: played.counts for name, played in batch.knockouts.items()}
    in_zones = np.zeros((len(joint), len(zones)), np.int64)
    for column, zone in enumerate(zones):
        if zone.round is not None and (stage := batch.rules.title_knockout):
            in_zones[:, column] = reaching_counts(stage, ties[stage.name], zone.round)
        elif batch.goes_by_place(zone):
            first, last = zone.places
            in_zones[:, column] = positions[:, first - 1 : last].sum(axis=1)
        else:
            in_zones[:, column] = [np.count_nonzero(row) for row in batch.in_zone(zone)]
    return ForecastCounts(positions, in_zones, joint.sum(axis=2), least, ties)


def reaching_counts(stage: KnockoutStage, counts: IntArray, round_index: int) -> IntArray:
    """Count the seasons in which each team reaches a round: it goes out then or later, or wins."""
    ties = stage.ties_from(round_index)
    sources = stage.sources_of(*(side for tie in ties for side in tie.sides))
    reprieved = {source.tie for source in sources if isinstance(source, LoserOf)}
    last_chances = {tie.name for tie in ties} - reprieved
    rows = [n for n, tie in enumerate(stage.ties) if tie.name in last_chances]
    one, other, wins = counts[rows].sum(axis=0)
    reaching: IntArray = one + other - wins + counts[-1, 2]
    return reaching
