"""Charts of how good past forecasts were, and of the decay rate."""

from collections.abc import Mapping, Sequence

import numpy as np

from runin.evaluation.match_backtest import MatchBacktest
from runin.evaluation.metrics import ReliabilityBin, reliability
from runin.evaluation.season_backtest import SEASON_FORECASTERS, SeasonBacktest
from runin.evaluation.tuning import Tuning
from runin.model.model_settings import DIXON_COLES_XI, MODEL_KINDS, decay_weights
from runin.report.content import Axis, Bars, Chart, Layer, Line, Marker, Points
from runin.report.tables.accuracy_tables import FORECASTERS, half_life_text, share_name

_COLOURS = {"calibrated": "accent", "classic": "away", "table": "draw", "bookmakers": "ink"}
_PERCENT = (-0.02, 1.02)
_CURVE_DAYS = 3 * 365
_FEWEST_IN_A_POINT = 20
_SLOW_XI, _FAST_XI = 0.002, 0.02


def points_error_chart(backtest: SeasonBacktest) -> Chart:
    width = 0.26
    layers = []
    for offset, forecaster in enumerate(SEASON_FORECASTERS, -1):
        name = FORECASTERS[forecaster]
        errors = {
            index + offset * width: (share, score.points_mae)
            for index, share in enumerate(backtest.shares)
            for score in backtest.scores(share)
            if score.forecaster == forecaster
        }
        if errors:
            heights = [error for _, error in errors.values()]
            tips = [f"{name}, {share_name(s)}: {error:.2f} points" for s, error in errors.values()]
            layers.append(Bars(list(errors), heights, _COLOURS[forecaster], width, name, tips))
    ticks = [(float(index), share_name(share)) for index, share in enumerate(backtest.shares)]
    return Chart(
        "How far out were the final points?",
        Axis("Share of the season played", ticks=ticks),
        Axis("Average miss, in points"),
        layers,
        "Shorter bars are better.",
    )


def zone_reliability_chart(backtest: SeasonBacktest, zone: str | None = None) -> Chart:
    bins = {str(kind): backtest.reliability(kind, zone) for kind in MODEL_KINDS}
    return _reliability_chart(f"{zone or 'All zones'}: did the chances come true?", bins)


def match_reliability_chart(backtest: MatchBacktest) -> Chart:
    scores = backtest.scores_with_odds or backtest.scores
    bins = {str(score.forecaster): score.reliability for score in scores}
    return _reliability_chart("Wins and draws: did the chances come true?", bins)


def tuning_chart(tuning: Tuning) -> Chart:
    xis, scores, reach = tuning.xis, tuning.scores, 2 * tuning.errors
    tips = [
        f"Rate {xi:g} ({half_life_text(xi)})\nScore {score:.5f} ± {error:.5f}"
        for xi, score, error in zip(xis, scores, reach, strict=True)
    ]
    best = int(scores.argmax())
    low, high = float((scores - reach).min()), float((scores + reach).max())
    room = (high - low or 0.01) / 8  # For the markers' labels.
    return Chart(
        f"Which rate of fading forecast best? ({tuning.kind} model)",
        Axis("Rate of fading (ξ), per half-week"),
        Axis("Score per match (log-likelihood)", limits=(low - room / 4, high + room)),
        [
            Marker("x", DIXON_COLES_XI, f"Dixon and Coles, {DIXON_COLES_XI:g}"),
            Marker("y", scores[best], f"Best, at {xis[best]:g}", "accent"),
            Line(xis, scores, band=(scores - reach, scores + reach), tips=tips),
            Points([xis[best]], [scores[best]], tips=[tips[best]]),
        ],
        "Higher is better. The band is two standard errors of the gap to the best: a rate whose "
        "band reaches the best score may be just as good.",
    )


def decay_chart(tuning: Tuning) -> Chart:
    days = np.arange(0, _CURVE_DAYS + 1, 15, dtype=float)
    styles = {_SLOW_XI: ("", "draw"), DIXON_COLES_XI: ("", "ink"), _FAST_XI: ("", "away")}
    styles[tuning.best_xi] = ("Best: ", "accent")
    layers: list[Layer] = [Marker("y", 0.5, "Counts half")]
    for xi, (prefix, colour) in sorted(styles.items()):
        weights = decay_weights(xi, days)
        tips = [
            f"Rate {xi:g}: a match {day:.0f} days old counts {weight:.0%}"
            for day, weight in zip(days, weights, strict=True)
        ]
        name = f"{prefix}{xi:g}, {half_life_text(xi)}"
        layers.append(Line(days, weights, colour, dashed=not prefix, name=name, tips=tips))
    return Chart(
        "How fast do old results fade?",
        Axis("Age of the match, in days", limits=(0, _CURVE_DAYS)),
        Axis("Weight beside today’s match", percent=True, limits=(0, 1.02)),
        layers,
    )


def pooled(bins: Sequence[ReliabilityBin]) -> list[ReliabilityBin]:
    """Join thin bands to their neighbours: a point made of three forecasts is only noise."""
    groups: list[list[ReliabilityBin]] = [[]]
    for index, each in enumerate(bins):
        if min(_count(groups[-1]), _count(bins[index:])) >= _FEWEST_IN_A_POINT:
            groups.append([])
        groups[-1].append(each)
    return [_joined(group) for group in groups]


def _count(bins: Sequence[ReliabilityBin]) -> int:
    return sum(each.forecasts for each in bins)


def _joined(bins: Sequence[ReliabilityBin]) -> ReliabilityBin:
    count = _count(bins)
    given = sum(each.forecast * each.forecasts for each in bins) / count
    hits = round(sum(each.observed * each.forecasts for each in bins))
    return reliability(np.full(count, given), np.arange(count) < hits)[0]


def _reliability_chart(title: str, bins: Mapping[str, Sequence[ReliabilityBin]]) -> Chart:
    layers: list[Layer] = [Line([0, 1], [0, 1], "muted", dashed=True)]
    drawn = [(forecaster, pooled(each)) for forecaster, each in bins.items() if each]
    for index, (forecaster, each) in enumerate(drawn):
        name = FORECASTERS[forecaster]
        given, happened, _, low, high = zip(*each, strict=True)
        tips = [
            f"{name}: {b.forecasts:,} given about {b.forecast:.0%}\n"
            f"{b.observed:.0%} happened (95% range {b.low:.0%} to {b.high:.0%})"
            for b in each
        ]
        band = None if index else (low, high)
        layers.append(Line(given, happened, _COLOURS[forecaster], band, False, True, name, tips))
    return Chart(
        title,
        Axis("Chance given", percent=True, limits=_PERCENT),
        Axis("How often it happened", percent=True, limits=_PERCENT),
        layers,
        "Honest chances follow the diagonal. The band shows how far luck alone may move a point.",
    )
