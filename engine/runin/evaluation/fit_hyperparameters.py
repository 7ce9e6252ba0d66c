"""Fits the calibrated model's constants, and writes the file from which Run-In reads them.

    python -m runin.evaluation.fit_hyperparameters DATA

Each group of constants in turn is fitted by least squares, from round starting values. The same
data always give the same file. docs/accuracy.md describes DATA and the method.
"""

import argparse
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace
from scipy.special import expit

from runin.arrays import FloatArray
from runin.evaluation import pool_cases
from runin.evaluation.training_data import BIG_FIVE, SHOTS, league_seasons, read_seasons
from runin.evaluation.training_errors import Origin, forecast_errors, origins_of, pool_errors
from runin.files import atomic_write
from runin.model.hyperparameters import FITTED, FITTED_FILE, Hyperparameters

Errors = Callable[[Hyperparameters], FloatArray]
# A field of `Hyperparameters`, or of its `pool`, starts at a positive number or at several.
Starts = Mapping[str, float | tuple[float, ...] | None]
SHARE = None  # This marks a constant that lies between 0 and 1, and starts at a half.

GROUPS: dict[str, Starts] = {
    "results": {
        "strength_sds": (0.2, 0.2),
        "style_sd": 0.1,
        "strength_persistence": SHARE,
        "style_persistence": SHARE,
        "finishing_persistence": SHARE,
        "strength_change_sd": 0.1,
        "style_change_sd": 0.1,
        "league_change_sd": 0.03,
        "long_run_reversion": SHARE,
        "newcomer_sd": 0.1,
        "returner_persistence": SHARE,
        "shots_share": SHARE,
        "on_target_share": SHARE,
        "weight_per_share": 1,
        "shot_power": 1,
        "game_state": 0.1,
        "in_season_variance": 0.01,
        "finishing_weight": SHARE,
        "recent_finishing_discount": SHARE,
        "skew": 0.1,
        "skew_distance": 0.1,
    },
    "xg": {"xg_share": SHARE},
    "odds": {"odds_decay_power": 3, "odds_noise_sd": 0.03, "odds_result_pull": 0.03},
    "nations": {
        "half_life_days": 1000,
        "international_widening": 1,
        "international_stretch": 1,
        "international_home_stretch": 1,
    },
    "divisions": {
        "move_persistence": SHARE,
        "move_sd": 0.1,
        "from_above": 0.1,
        "tier_gap": 1,
        "promoted_share": SHARE,
    },
    "cups": {"outsider_gap": 0.3},
}

FIRST_TEST_SEASON, FIRST_XG_TEST_SEASON, FIRST_TEST_TOURNAMENT = "2016", "2018", 2014
_SMALLER_LEAGUES = (
    *(f"seasons/{name}" for name in ("league-one", "serie-b", "super-lig")),
    *(f"pyramid/{name}" for name in ("eng.4", "eng.5", "sco.1", "sco.2", "sco.3", "sco.4")),
)
_TOURNAMENTS = (*pool_cases.MAJORS, "Copa América", "African Cup of Nations", "AFC Asian Cup")
# This holds a constant within a factor of about e of its start, where the data say little.
_RIDGE = 0.5
_DIFFERENCE, _LEAST_GAIN, _MOST_STEPS = 0.05, 0.1, 12


def training_origins(data: Path, group: str) -> Iterator[Origin]:
    """Yield the leagues' cut-offs, once for each kind of evidence that bears on the group."""
    if group == "xg":
        sources = [read_seasons(data / f"fivethirtyeight/{name}.csv") for name in BIG_FIVE]
    else:
        odds = group == "odds"
        sources = [] if odds else [read_seasons(data / folder) for folder in _SMALLER_LEAGUES]
        for without in (), (*SHOTS, "over_under"):
            sources += [league_seasons(data, name, odds, without) for name in BIG_FIVE]
    end = FIRST_XG_TEST_SEASON if group == "xg" else FIRST_TEST_SEASON
    for number, seasons in enumerate(sources):
        training = [season for season in seasons if season.label < end]
        yield from origins_of(training, phase=number)
        # Many users have no earlier season, so half of the seasons are also forecast without.
        yield from origins_of(training[number % 2 :: 2], alone=True, phase=number + 3)


def training_errors(data: Path, group: str) -> Errors:
    """Return the function that gives the errors on which a group is fitted."""
    if group == "nations":
        cases = pool_cases.tournaments(data, range(1996, FIRST_TEST_TOURNAMENT), _TOURNAMENTS)
    elif group == "cups":
        cases = pool_cases.training_cups(data)
    elif group == "divisions":
        years = range(2012, int(FIRST_TEST_SEASON))
        cases = [case for top in (True, False) for case in pool_cases.divisions(data, years, top)]
    else:
        return partial(forecast_errors, list(training_origins(data, group)))
    # A later cut-off shows how firm the prior should be. A tournament is too short for that.
    shares = (0,) if group == "nations" else (0, 1 / 3)
    return partial(pool_errors, [(case, share) for case in cases for share in shares])


def moved(hyper: Hyperparameters, starts: Starts, moves: Sequence[float]) -> Hyperparameters:
    """Set each constant to its start, with its move added to its log, or to a share's log odds.

    Values keep four significant figures, so that the last bits of the arithmetic do not show.
    """
    remaining = iter(moves)

    def value(start: float | None) -> float:
        move = next(remaining)
        return float(f"{expit(move) if start is SHARE else start * np.exp(move):.4g}")

    values = {
        name: tuple(map(value, start)) if isinstance(start, tuple) else value(start)
        for name, start in starts.items()
    }
    if values.keys() <= set(hyper.pool.__struct_fields__):
        return replace(hyper, pool=replace(hyper.pool, **values))
    return replace(hyper, **values)


def _no_moves(starts: Starts) -> FloatArray:
    return np.zeros(sum(len(each) if isinstance(each, tuple) else 1 for each in starts.values()))


def fit_group(errors: Errors, hyper: Hyperparameters, starts: Starts) -> Hyperparameters:
    """Minimise the squares of the errors and of the moves from `starts`, by Gauss-Newton steps."""

    def residuals(moves: FloatArray) -> FloatArray:
        return np.append(errors(moved(hyper, starts, moves.tolist())), _RIDGE * moves)

    moves = _no_moves(starts)
    now = residuals(moves)
    for _ in range(_MOST_STEPS):
        slopes = np.array([residuals(moves + d) - now for d in _DIFFERENCE * np.eye(len(moves))])
        step = _DIFFERENCE * np.linalg.solve(slopes @ slopes.T, -slopes @ now)
        step /= max(np.abs(step).max(), 1)
        trials = {share: residuals(moves + share * step) for share in (1, 0.5)}
        share, best = min(trials.items(), key=lambda each: each[1] @ each[1])
        gain = now @ now - best @ best
        if gain > 0:
            moves, now = moves + share * step, best
        if gain < _LEAST_GAIN:
            break
    return moved(hyper, starts, moves.tolist())


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args(arguments).data
    hyper = FITTED
    for starts in GROUPS.values():  # No fitted value is left to influence the result.
        hyper = moved(hyper, starts, _no_moves(starts).tolist())
    for group, starts in GROUPS.items():
        errors = training_errors(data, group)
        before, hyper = hyper, fit_group(errors, hyper, starts)
        first, last = (np.square(errors(each)).sum() for each in (before, hyper))
        print(f"{group}: squared error from {first:.1f} to {last:.1f}", flush=True)
    with atomic_write(FITTED_FILE) as file:
        file.write(msgspec.json.format(msgspec.json.encode(hyper)) + b"\n")
    print(f"Wrote {FITTED_FILE}, which {'is unchanged' if hyper == FITTED else 'has changed'}.")


if __name__ == "__main__":
    main()
