"""Estimates the chance that one team finishes above another."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from runin.analysis.chance import Chance, proved_or_sampled
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.round_chances import main_knockout, round_bounds
from runin.competition.season import Season
from runin.simulation.forecast import Forecast
from runin.simulation.simulated_seasons import SimulatedSeasons

Comparison = Literal["table", "knockout", "groups"]
"""Two teams compare by places in one table, by how far they go, or by places in two groups."""


def comparison_of(forecast: Forecast, team: int, rival: int) -> Comparison:
    if _share_a_table(forecast.season, team, rival):
        return "table"
    return "knockout" if main_knockout(forecast) else "groups"


def above_in(batch: SimulatedSeasons, team: int, rival: int) -> NDArray[np.bool_]:
    """Mark the seasons in which the team does better than its rival, by their `Comparison`."""
    stage = batch.rules.main_knockout
    if stage and stage.name in batch.knockouts and not _share_a_table(batch.season, team, rival):
        furthest = batch.knockouts[stage.name].furthest_round
        return np.asarray(furthest[team] > furthest[rival])
    return np.asarray(batch.places[team] < batch.places[rival])


def proved_above(proofs: Proofs, team: int, rival: int) -> bool | None:
    """Return whether the team surely does better than its rival or surely not; None if open."""
    if (stage := proofs.rules.main_knockout) and not _share_a_table(proofs.season, team, rival):
        (least, most), (low, high) = (round_bounds(proofs, each, stage) for each in (team, rival))
        return True if least > high else False if most <= low else None
    if proofs.surely_above(team, rival):
        return True
    return False if proofs.surely_above(rival, team) else None


def chance_above(forecast: Forecast, proofs: Proofs | None, team: int, rival: int) -> Chance:
    """Return the chance that the team does better than its rival, by their `Comparison`."""
    chance = int(np.count_nonzero(above_in(forecast.sample, team, rival))) / forecast.sample.size
    verdict = proved_above(proofs, team, rival) if proofs and chance in (0, 1) else None
    return proved_or_sampled(verdict, chance)


def rivals_of(forecast: Forecast, team: int) -> list[int]:
    """List the others in the team's table or group, in projected order. In a cup, that is all."""
    others = [each for each in forecast.order if each != team]
    return [each for each in others if comparison_of(forecast, team, each) == "table"] or others


def closest_rival(forecast: Forecast, team: int) -> int:
    """Return the rival whose mean place, or in a cup whose mean last round, is nearest."""
    means, stage = forecast.mean_place, main_knockout(forecast)
    if stage and not forecast.setup.rules.has_table:
        means = forecast.sample.knockouts[stage.name].furthest_round.mean(axis=1)
    return min(sorted(rivals_of(forecast, team)), key=lambda each: abs(means[each] - means[team]))


def _share_a_table(season: Season, team: int, rival: int) -> bool:
    return season.group_of(season.teams[team]) == season.group_of(season.teams[rival])
