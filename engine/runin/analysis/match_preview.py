"""Computes one match's chances. All are sums over one score matrix, so no two can disagree."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from runin.arrays import FloatArray
from runin.competition.match import InPlay, Match, Score
from runin.competition.season import Season
from runin.errors import InputError
from runin.model.in_play import (
    FIRST_HALF_SHARE,
    final_score_matrix,
    further_goals_matrix,
    live_outcome_chances,
)
from runin.model.odds import fair_chances
from runin.model.ratings import Fit, log_rates
from runin.model.score_matrix import outcome_chances, score_matrix


@dataclass(frozen=True, eq=False)
class Scorelines:
    """`matrix[home goals, away goals]` is the chance of that score."""

    matrix: FloatArray

    @property
    def outcome(self) -> FloatArray:
        """Return the chances of a home win, a draw and an away win."""
        return outcome_chances(self.matrix)

    @property
    def mean_goals(self) -> tuple[float, float]:
        goals = np.arange(len(self.matrix))
        return float(goals @ self.matrix.sum(axis=1)), float(goals @ self.matrix.sum(axis=0))

    @property
    def both_score(self) -> float:
        return float(self.matrix[1:, 1:].sum())

    def over(self, line: float) -> float:
        """Return the chance that the match has more goals than `line`."""
        goals = np.arange(len(self.matrix))
        return float(self.matrix[np.add.outer(goals, goals) > line].sum())

    @property
    def margins(self) -> dict[int, float]:
        """Return the chance of each goal difference, home minus away, lowest first."""
        size = len(self.matrix)
        return {margin: float(self.matrix.trace(-margin)) for margin in range(1 - size, size)}

    def likeliest(self, count: int) -> list[tuple[Score, float]]:
        cells = np.argsort(-self.matrix, axis=None, kind="stable")[:count].tolist()
        return [(divmod(cell, len(self.matrix)), float(self.matrix.flat[cell])) for cell in cells]


@dataclass(frozen=True, eq=False)
class MatchPreview:
    home: str
    away: str
    neutral: bool
    half_time: bool
    expected_goals: tuple[float, float]
    scores: Scorelines
    unadjusted: Scorelines  # Two independent Poisson counts: ρ = 0.
    away_is_host: bool = False  # The side named second has home advantage.
    market: FloatArray | None = None  # The chances of each outcome that the odds imply.
    in_play: InPlay | None = None  # The state of play that the chances start from.
    is_past: bool = False  # It is of a half that is over, as that looked before kick-off.


def preview(
    fit: Fit, match: Match, half_time: bool = False, first: str | None = None
) -> MatchPreview:
    """Forecast any match, listed or not. For half-time, both scoring rates are scaled down.

    The team given as `first` is named first, whichever way round the match has it.
    """
    if match.home == match.away:
        raise InputError(f"{match.home} cannot play itself. Choose two teams.")
    rates = goal_rates(fit, [match])[0]
    if first == match.away:
        rates = rates[::-1]
        match = replace(match.reversed(), away_is_host=not (match.neutral or match.away_is_host))
    rho = 0 if half_time else fit.rho  # At half-time it would overstate 0-0.
    is_past = bool(half_time and match.in_play and not match.in_play.in_first_half)
    if state := None if is_past else match.under_way:
        further = (further_goals_matrix(rates, each, state, half_time) for each in (rho, 0))
        scores, unadjusted = (Scorelines(final_score_matrix(each, state)) for each in further)
        home, away = scores.mean_goals
    else:
        home, away = (rates * (FIRST_HALF_SHARE if half_time else 1)).tolist()
        scores, unadjusted = (Scorelines(score_matrix(home, away, each)) for each in (rho, 0))
    implied = fair_chances(np.array([match.odds or (np.nan,) * 3]))[0]
    market = None if half_time or state or np.isnan(implied).any() else implied
    return MatchPreview(
        *(match.home, match.away, match.neutral, half_time, (home, away), scores, unadjusted),
        *(match.away_is_host, market, state, is_past),
    )


def meeting_of(
    pairing: Match, season: Season, as_of: dt.date | None, selected: Match | None = None
) -> Match:
    """Find the match of these teams at this venue: the selected one, the next, or else the last.

    If there is none, the pairing is played at the cut-off and is none of the season's fixtures.
    """

    def venue(match: Match) -> object:
        return match.pair, None if match.neutral else match.host_first.home

    listed = filter(None, (selected, *season.in_play, *season.remaining, *reversed(season.results)))
    unlisted = replace(pairing, date=as_of, meeting=0)
    return next((match for match in listed if venue(match) == venue(pairing)), unlisted)


def goal_rates(fit: Fit, matches: Sequence[Match]) -> FloatArray:
    """Return each side's goals expected before kick-off, in the match's order: (matches, 2)."""
    index = {team: number for number, team in enumerate(fit.teams)}
    hosted = [match.host_first for match in matches]
    sides = np.array([(index[m.home], index[m.away]) for m in hosted], np.intp).reshape(-1, 2)
    logs = log_rates(fit.parameters, sides, np.array([m.neutral for m in matches], bool))
    turned = [number for number, match in enumerate(matches) if match.away_is_host]
    logs[turned] = logs[turned, ::-1]
    return np.exp(logs + fit.offsets(matches))


def fixture_chances(fit: Fit, matches: Sequence[Match]) -> FloatArray:
    """Return every match's chances of a home win, a draw and an away win, as (matches, 3)."""
    rates = goal_rates(fit, matches)
    chances = outcome_chances(score_matrix(rates[:, 0], rates[:, 1], fit.rho))
    for number, match in enumerate(matches):
        if state := match.under_way:
            chances[number] = live_outcome_chances(rates[number], fit.rho, state)
    return chances
