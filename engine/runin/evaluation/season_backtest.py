"""Season forecasts from past cut-offs, scored against the final tables."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Literal

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from runin.arrays import FloatArray
from runin.competition.cutoff import cutoff_at_share, date_of, evidence_at, history_before
from runin.competition.rules import Rules, Zone
from runin.competition.season import Season
from runin.competition.zones import zones_for
from runin.errors import InputError
from runin.evaluation.metrics import (
    ReliabilityBin,
    interval_holds,
    ranked_probability_scores,
    reliability,
)
from runin.model.model_settings import (
    DEFAULT_SETTINGS,
    MODEL_KINDS,
    ModelKind,
    ModelSettings,
    settings_for,
)
from runin.progress import Progress, no_progress, part_of
from runin.simulation.run import simulate
from runin.simulation.setup import DEFAULT_SEED, Setup
from runin.standings.season_at_cutoff import season_at, whole_schedule
from runin.standings.table import league_table
from runin.work_sharing import share_out

SeasonForecaster = ModelKind | Literal["table"]
SEASON_FORECASTERS: tuple[SeasonForecaster, ...] = (*MODEL_KINDS, "table")
DEFAULT_SHARES = (0.25, 0.5, 0.75)
BACKTEST_RUNS = 10_000


@dataclass(frozen=True, eq=False)
class Trial:
    """One forecast of one season, beside what happened. Arrays are by team."""

    season: str
    share: float
    forecaster: SeasonForecaster
    rps: FloatArray
    points_errors: FloatArray  # Forecast less actual.
    holds: NDArray[np.bool_] | None  # The 80% interval; None for the table, which has none.
    zones: dict[
        str, tuple[FloatArray, NDArray[np.bool_]]
    ]  # Chance of finishing in it; whether it did.


@dataclass(frozen=True)
class SeasonScore:
    forecaster: SeasonForecaster
    forecasts: int
    rps: float
    points_rmse: float
    points_mae: float
    coverage: float | None


@dataclass(frozen=True, eq=False)
class SeasonBacktest:
    shares: tuple[float, ...]
    trials: tuple[Trial, ...]
    notes: tuple[str, ...]

    @property
    def seasons(self) -> list[str]:
        return list(dict.fromkeys(trial.season for trial in self.trials))

    @property
    def zones(self) -> list[str]:
        return list(dict.fromkeys(name for trial in self.trials for name in trial.zones))

    def scores(self, share: float | None = None, season: str | None = None) -> list[SeasonScore]:
        """A row for each forecaster, over one cut-off or season, or over all."""
        chosen = [t for t in self.trials if share in (None, t.share) and season in (None, t.season)]
        groups = ([t for t in chosen if t.forecaster == each] for each in SEASON_FORECASTERS)
        return [score_trials(group) for group in groups if group]

    def reliability(
        self, forecaster: SeasonForecaster, zone: str | None = None
    ) -> tuple[ReliabilityBin, ...]:
        """For one zone, or for all of them together."""
        pairs = [
            pair
            for trial in self.trials
            for name, pair in trial.zones.items()
            if trial.forecaster == forecaster and zone in (None, name)
        ]
        return reliability(*map(np.concatenate, zip(*pairs, strict=True))) if pairs else ()


def backtest_seasons(
    seasons: Sequence[Season],
    rules_for: Callable[[Season], Rules] = lambda season: Rules(),
    settings: ModelSettings = DEFAULT_SETTINGS,
    shares: Sequence[float] = DEFAULT_SHARES,
    runs: int = BACKTEST_RUNS,
    seed: int = DEFAULT_SEED,
    progress: Progress = no_progress,
    evidence: Sequence[Season] = (),
) -> SeasonBacktest:
    """Forecast each finished season from each share of its matches, knowing the seasons before.

    `seasons` is oldest first. `settings` gives the decay rate of its own kind of model.
    Each forecast knows the other competitions in `evidence` up to its cut-off.
    """
    if not shares or not all(0 <= share < 1 for share in shares):
        raise InputError(
            "A forecast is made after a share of the season, from 0 up to but not including 1."
        )
    shares = tuple(sorted(set(shares)))
    notes, scored, unscored = [], [], dict[str, None]()
    for number, season in enumerate(seasons):
        try:
            rules = rules_for(season)
            finished = _finished(season, rules)
        except InputError as error:
            notes.append(f"{season.label} is not scored. {error}")
            continue
        unscored |= {z.name: None for z in zones_for(rules, finished) if not _is_scored(z)}
        scored.append((number, rules, finished))
    work = partial(_season_trials, seasons, evidence, shares, settings, runs, seed)
    trials = list(chain.from_iterable(share_out(work, scored, progress)))
    made = sum(trial.forecaster in MODEL_KINDS for trial in trials)
    refusals = len(scored) * len(shares) * len(MODEL_KINDS) - made
    if not trials:
        raise InputError(" ".join(["Scoring season forecasts needs a finished season.", *notes]))
    if unscored:
        notes.append(
            "Only the places and points of each table or group are scored, and not the chances "
            f"of: {', '.join(unscored)}."
        )
    if refusals:
        asked = sum(trial.forecaster == "calibrated" for trial in trials)
        notes.append(
            f"The classic model had no best fit for {refusals} of the {asked} forecasts, "
            "and is scored on the rest."
        )
    return SeasonBacktest(shares, tuple(trials), tuple(notes))


def _season_trials(
    seasons: Sequence[Season],
    evidence: Sequence[Season],
    shares: Sequence[float],
    settings: ModelSettings,
    runs: int,
    seed: int,
    scored: tuple[int, Rules, Season],
    progress: Progress,
) -> list[Trial]:
    """Score one season, given as its index, rules and end. The classic model may refuse some."""
    (number, rules, finished), trials = scored, []
    for step, share in enumerate(shares):
        report = part_of(progress, step, len(shares))
        cut = cutoff_at_share(finished, share)
        known, today = season_at(seasons[number], rules, cut), date_of(finished, cut)
        history = history_before(seasons[:number], today) if today else tuple(seasons[:number])
        others = evidence_at(evidence, finished, cut)
        for turn, kind in enumerate(MODEL_KINDS):
            model = settings_for(kind, settings)
            setup = Setup(known, history, rules, today, model, runs, seed, evidence=others)
            try:
                part = part_of(report, turn, len(MODEL_KINDS))
                trials.append(model_trial(setup, finished, share, part))
            except InputError:
                if kind != "classic":
                    raise
        if known.results:
            trials.append(_table_trial(known, finished, rules, share))
    return trials


def model_trial(
    setup: Setup, finished: Season, share: float, progress: Progress = no_progress
) -> Trial:
    """Simulate `setup`, and compare it with the season as it `finished`."""
    forecast = simulate(setup, progress=progress)
    places, points, _ = _standing(finished, setup.rules)
    return Trial(
        season=finished.label,
        share=share,
        forecaster=setup.model.kind,
        rps=ranked_probability_scores(forecast.position_chances, places),
        points_errors=forecast.mean_points - points,
        holds=interval_holds(forecast.point_chances, forecast.point_totals, points),
        zones=_zones(forecast.position_chances, places, zones_for(setup.rules, finished)),
    )


def score_trials(trials: Sequence[Trial]) -> SeasonScore:
    """Position RPS is the mean of the forecasts' own means; the rest pool every team."""
    errors = np.concatenate([trial.points_errors for trial in trials])
    holds = [trial.holds for trial in trials if trial.holds is not None]
    return SeasonScore(
        forecaster=trials[0].forecaster,
        forecasts=len(trials),
        rps=float(np.mean([trial.rps.mean() for trial in trials])),
        points_rmse=float(np.sqrt(np.mean(errors**2))),
        points_mae=float(np.abs(errors).mean()),
        coverage=float(np.concatenate(holds).mean()) if holds else None,
    )


def _finished(season: Season, rules: Rules) -> Season:
    """The season as it stood after its table's last match, without a preset's later rulings."""
    if not rules.has_table:
        raise InputError("A cup has no table to compare a forecast with.")
    whole = whole_schedule(season, rules).season
    table = whole.without_knockouts
    if table.remaining or not table.results:
        raise InputError(
            f"It has results for {len(table.results)} of {len(table.matches)} matches."
        )
    last = max((match.date for match in table.matches if match.date), default=dt.date.max)
    made = (d for d in whole.deductions if not (d.from_preset and d.date and d.date > last))
    return replace(whole, deductions=tuple(made))


def _table_trial(known: Season, finished: Season, rules: Rules, share: float) -> Trial:
    """The order never changes, and each team goes on earning points at the same rate."""
    places, points, played = _standing(finished, rules)
    places_now, points_now, played_now = _standing(known, rules)
    earned = _standing(replace(known, deductions=()), rules)[1]
    pace = np.where(played_now, earned / played_now.clip(1), earned.sum() / played_now.sum())
    chances = np.eye(finished.place_count)[places_now]
    return Trial(
        season=finished.label,
        share=share,
        forecaster="table",
        rps=ranked_probability_scores(chances, places),
        points_errors=points_now + pace * (played - played_now) - points,
        holds=None,
        zones=_zones(chances, places, zones_for(rules, finished)),
    )


def _standing(season: Season, rules: Rules) -> tuple[NDArray[np.intp], FloatArray, FloatArray]:
    """Each team's place from 0 within any group, its points and matches played."""
    table = league_table(season, rules)
    rows = {row.team: (row.place - 1, row.points, row.played) for row in table}
    places, points, played = np.array([rows[team] for team in season.teams], float).T
    return places.astype(np.intp), points, played


def _is_scored(zone: Zone) -> bool:
    return zone.round is None and not zone.table


def _zones(
    chances: FloatArray, places: NDArray[np.intp], zones: Sequence[Zone]
) -> dict[str, tuple[FloatArray, NDArray[np.bool_]]]:
    """Zones as ranges of places, since a season's file may not say who won its play-offs."""
    ranges = {zone.name: zone.places for zone in zones if _is_scored(zone)}
    return {
        name: (chances[:, first - 1 : last].sum(axis=1), (first <= places + 1) & (places < last))
        for name, (first, last) in ranges.items()
    }
