"""Finds the starting strengths whose forecast agrees with what the user expects of a season."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from runin.analysis.zone_targets import title_zone
from runin.arrays import FloatArray
from runin.competition.expectation import MAX_STRENGTH, Expectation, Measure
from runin.errors import InputError
from runin.model.ratings import Fit
from runin.progress import Progress, no_progress, part_of
from runin.readers.expected_figures import CHANCES, value_of
from runin.simulation.forecast import Forecast
from runin.simulation.run import simulate
from runin.simulation.scenario_ratings import held_ratings
from runin.simulation.setup import Setup

LONG_SHOT = 0.002  # Bookmakers stop lengthening near here, so a smaller chance is only a limit.
RUNS = 100_000

_STEP_RUNS = (10_000,) * 16 + (RUNS,) * 8
_MOST_LEFT = 0.1  # The teams missing from a list of odds share its longest price, up to this.
_PLAUSIBLE_BOOK = (0.8, 2.0)  # The sum of the implied chances, for each place at stake.
# Elo's expected score rises by ln(10) / 1600 a point, and the model's by 0.62 a unit of strength.
_STRENGTH_PER_ELO = np.log(10) / 1600 / 0.62
_LUCK_VARIANCE = 0.5  # That of a team's strength as one match's result would measure it.


class Target(NamedTuple):
    """One measure for every team, in the order of `Season.teams`."""

    measure: Measure
    asked: FloatArray  # NaN for a team without a figure. Chances are without their margin.
    note: str = ""


def with_implied_strengths(
    setup: Setup, expectations: Sequence[Expectation], progress: Progress = no_progress
) -> tuple[Expectation, ...]:
    """Set each expectation's strength. `setup` is the season before its first match.

    Each step simulates the season, measures each team's miss in standard deviations of its
    outcome, and moves its strength by as many. A step is shortened for a team that overshoots.
    """
    setup = replace(setup, expectations=(), runs=_STEP_RUNS[0])
    unaided, index = simulate(setup), setup.season.team_index
    targets, named = targets_of(expectations, unaided), [index[e.team] for e in expectations]
    strengths = _strengths(unaided.fit)

    def tried(runs: int) -> Setup:
        found = (
            replace(each, strength=float(strengths[index[each.team]])) for each in expectations
        )
        return replace(setup, expectations=tuple(found), runs=runs)

    if targets[0].measure in ("rating", "elo"):
        wanted = _rated_strengths(targets[0], unaided.fit, held_ratings(tried(1)))[named]
        for _ in range(8):  # The fit adds a little to a prior's strengths, which this takes back.
            miss = wanted - _strengths(held_ratings(tried(1)))[named]
            strengths[named] = (strengths[named] + 0.8 * miss).clip(-MAX_STRENGTH, MAX_STRENGTH)
        return tried(1).expectations

    knockout = setup.rules.title_knockout
    matches = 2 * len(setup.season.table_matches) / len(index)
    if knockout and targets[0].measure != "points":
        matches = min(matches, 10) + len(knockout.rounds)
    gain = np.full(len(index), 0.8 * np.sqrt(_LUCK_VARIANCE / max(matches, 1) + 0.01))
    last = np.zeros(len(index))
    for step, runs in enumerate(_STEP_RUNS):
        forecast = simulate(tried(runs), part_of(progress, step, len(_STEP_RUNS)))
        misses, weights = np.stack([_misses(target, forecast) for target in targets], axis=1)
        miss = (misses * weights).sum(axis=0) / weights.sum(axis=0).clip(1e-12)
        gain[miss * last < -0.01] *= 0.7
        strengths += gain * miss.clip(-2, 2)
        strengths -= strengths.mean() * (len(named) == len(index))
        strengths, last = strengths.clip(-MAX_STRENGTH, MAX_STRENGTH), miss
    return tried(1).expectations


def targets_of(expectations: Sequence[Expectation], forecast: Forecast) -> list[Target]:
    """Gather the figures by measure, and bring each set to a total that a season can have."""
    figures: dict[Measure, FloatArray] = {}
    index = forecast.season.team_index
    for each in expectations:
        for measure, figure in each.figures:
            values = figures.setdefault(measure, np.full(len(index), np.nan))
            values[index[each.team]] = value_of(measure, figure)
    targets = []
    for measure, values in figures.items():
        if measure in CHANCES:
            targets.append(_without_margin(measure, values, outcomes(measure, forecast).sum()))
        elif measure == "points":
            targets.append(_possible_points(values, forecast))
        else:
            targets.append(Target(measure, values))
    return targets


def outcomes(measure: Measure, forecast: Forecast) -> FloatArray:
    """Return each team's mean points, or its chance of the title or of relegation."""
    zones = forecast.zones
    if measure == "title":
        if zone := title_zone(zones):
            return forecast.zone_chances[:, zones.index(zone)]
        if len(forecast.season.groups) <= 1:
            return forecast.position_chances[:, 0]
    elif measure == "relegation":
        unwanted = [zone for zone in zones if not zone.wanted]
        if zone := max(unwanted, key=lambda zone: zone.places[1], default=None):
            return forecast.zone_chances[:, zones.index(zone)]
    elif forecast.setup.rules.has_table:
        return forecast.mean_points
    raise InputError(f"This competition has no {measure} to expect.")


def _without_margin(measure: Measure, implied: FloatArray, places: float) -> Target:
    """Raise the chances to the power at which they fill the places, as for a match's odds."""
    total, is_whole = np.nansum(implied), not np.isnan(implied).any()
    room = places if is_whole else places - min(np.nanmin(implied), _MOST_LEFT)
    least, most = (places * share for share in _PLAUSIBLE_BOOK)
    is_fixed = np.count_nonzero(implied == 1) >= room or np.count_nonzero(implied > 0) <= room
    if abs(total - places) < 0.002 and is_whole:
        return Target(measure, implied)
    if not is_whole and total < places + 0.002:
        note = f"Some teams have no {measure} figure, so any bookmakers’ margin is left in."
        return Target(measure, implied, note)
    if is_fixed or not least <= total <= most:
        raise InputError(
            f"The {measure} figures come to {total:.0%} in all, where the season has "
            f"{places:.0%} to share out. A plain number is read as decimal odds: write 25% for a "
            "chance."
        )
    from scipy.optimize import brentq  # Slow to import, and few lists of figures need it.

    power = brentq(lambda power: np.nansum(implied**power) - room, 1e-6, 1e6)
    note = f"The {measure} figures came to {total:.0%}, and are brought to {room:.0%}."
    return Target(measure, implied**power, note)


def _possible_points(points: FloatArray, forecast: Forecast) -> Target:
    """Refuse points that cannot be won, and shift a full list to the total of a season."""
    means, totals = outcomes("points", forecast), forecast.point_totals
    beyond = (points < min(totals[0], 0)) | (points > totals[-1])
    if teams := [team for team, is_beyond in zip(forecast.teams, beyond, strict=True) if is_beyond]:
        raise InputError(f"{', '.join(teams)} cannot end this season with the points given.")
    excess = points.mean() - means.mean()
    if not abs(excess) >= 0.25:
        return Target("points", points)
    note = (
        f"The points add up to {points.sum():,.0f} and a season gives about {means.sum():,.0f}, "
        f"so each team gets about {abs(excess):.1f} {'fewer' if excess > 0 else 'more'}."
    )
    return Target("points", points, note)


def _misses(target: Target, forecast: Forecast) -> FloatArray:
    """Return how much stronger each team should be, in standard deviations, and a weight."""
    asked, given = target.asked, outcomes(target.measure, forecast)
    if target.measure == "points":
        deviations = forecast.point_totals - given[:, None]
        spread = np.sqrt((forecast.point_chances * deviations**2).sum(axis=1)).clip(0.5)
        excess = np.nan_to_num((asked - given).mean())  # Only a full list has one.
        return np.nan_to_num([(asked - given - excess) / spread, asked * 0 + 1])
    from scipy.special import ndtri

    least = 0.5 / forecast.runs
    wanted, given = asked.clip(LONG_SHOT / 4, 1 - LONG_SHOT / 4), given.clip(least, 1 - least)
    miss = ndtri(wanted) - ndtri(given)
    is_met = (asked < LONG_SHOT) & (miss > 0)
    # Of a team's two prices, the one nearer to evens says more.
    weight = np.maximum(wanted * (1 - wanted), given * (1 - given)) * ~is_met
    return np.nan_to_num([miss if target.measure == "title" else -miss, weight])


def _rated_strengths(target: Target, unaided: Fit, aided: Fit) -> FloatArray:
    """Place ratings about the rated teams' own average. Any scale but Elo's takes their spread."""
    is_rated = ~np.isnan(target.asked)
    strengths, leads = _strengths(unaided)[is_rated], target.asked - np.nanmean(target.asked)
    if is_rated.sum() < 2:
        raise InputError("Ratings only compare teams, so give at least two.")
    scale = _STRENGTH_PER_ELO
    if target.measure == "rating":
        # The spread that the ratings explain is the known spread, and the doubt that they remove.
        doubt = (unaided.covariance - aided.covariance).diagonal()[-len(leads) :][is_rated]
        scale = np.sqrt(strengths.var() + max(doubt.mean(), 0)) / (np.nanstd(leads) or 1)
    wanted: FloatArray = strengths.mean() + scale * leads
    return wanted


def _strengths(fit: Fit) -> FloatArray:
    return (fit.attack - fit.defence) / 2
