"""Refits the in-play model's constants on the big five's half-time scores before 2016-17.

    python -m runin.evaluation.fit_in_play DATA

docs/accuracy.md describes DATA. Each match's goal rates come from the weeks before its own.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from runin.arrays import FloatArray
from runin.competition.match import HALF_TIME, InPlay
from runin.evaluation.fit_hyperparameters import FIRST_TEST_SEASON
from runin.evaluation.pool_cases import rows_of
from runin.evaluation.training_data import BIG_FIVE, league_seasons
from runin.model.in_play import FIRST_HALF_SHARE, SCORE_EFFECTS, ScoreEffects, further_goals_matrix
from runin.model.model_settings import ModelKind, ModelSettings, xi_of
from runin.model.walk_forward import walk_forward


class HalfTimes(NamedTuple):
    """The matches that had one half-time score."""

    state: InPlay
    rates: FloatArray  # (matches, 2), as forecast before kick-off.
    rho: FloatArray
    goals: FloatArray  # (matches, 2), at full time.


def half_times(
    data: Path, training: bool, kind: ModelKind = "calibrated", odds: bool = False
) -> list[HalfTimes]:
    """Group the training or the test matches by half-time score. A first season is left out."""
    groups = defaultdict(list)
    for league in BIG_FIVE:
        scores = {
            (row["Date"], row["HomeTeam"]): (int(row["HTHG"]), int(row["HTAG"]))
            for path in sorted((data / "seasons" / league).glob("*.csv"))[1:]
            if (path.stem < FIRST_TEST_SEASON) == training
            for row in rows_of(path)
            if row["HTHG"]
        }
        seasons = league_seasons(data, league, odds)
        known = [each for each in seasons if each.label < FIRST_TEST_SEASON or not training]
        walk = walk_forward(known, kind, np.array([xi_of(ModelSettings(kind))]))
        for number in np.flatnonzero(walk.forecast):
            match = walk.matches[number]
            if score := scores.get((str(match.date), match.home)):
                groups[score].append(
                    (walk.rates[0, number], walk.rho[0, number], walk.goals[number])
                )
    return [
        HalfTimes(InPlay(score, HALF_TIME, at_break=True), *map(np.array, zip(*rows, strict=True)))
        for score, rows in groups.items()
    ]


def refit(groups: Sequence[HalfTimes]) -> ScoreEffects:
    """Maximise the likelihood of the second halves' scores, starting from no effects."""

    def log_chances(effects: ScoreEffects) -> Iterator[FloatArray]:
        for state, rates, rho, goals in groups:
            home, away = (goals - state.score).clip(0).astype(np.intp).T
            matrix = further_goals_matrix(rates, rho, state, effects=effects)
            yield np.log(matrix[np.arange(len(home)), home, away])

    def loss(values: FloatArray) -> float:
        return -float(np.concatenate([*log_chances(ScoreEffects(*values))]).mean())

    return ScoreEffects(*minimize(loss, np.zeros(len(SCORE_EFFECTS))).x.tolist())


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    groups = half_times(parser.parse_args(arguments).data, training=True)
    early = sum(sum(each.state.score) * len(each.goals) for each in groups)
    share = early / sum(each.goals.sum() for each in groups)
    print(f"{sum(len(each.goals) for each in groups):,} matches")
    print(f"first_half_share: {FIRST_HALF_SHARE} in use, {share:.2f} refitted")
    for name, used, value in zip(ScoreEffects._fields, SCORE_EFFECTS, refit(groups), strict=True):
        print(f"{name}: {used} in use, {value:.3f} refitted")


if __name__ == "__main__":
    main()
