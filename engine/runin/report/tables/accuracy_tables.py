"""Backtests and tuning as tables, and as sentences that a reader could quote."""

from collections.abc import Sequence

from runin.analysis.chance import Chance
from runin.competition.match import OUTCOMES
from runin.evaluation.match_backtest import MatchBacktest, MatchScore
from runin.evaluation.metrics import ReliabilityBin
from runin.evaluation.season_backtest import SeasonBacktest, SeasonScore
from runin.evaluation.tuning import Tuning
from runin.model.model_settings import MODEL_KINDS, half_life_days
from runin.report.content import Cell, Column, Table

FORECASTERS = {
    "calibrated": "Calibrated",
    "classic": "Classic",
    "table": "Table stays as it is",
    "bookmakers": "Bookmakers",
}
FEW_SEASONS, FEW_MATCHES = 5, 500

SEASON_KEY = (
    "Cut-off: how much of the season had been played when the forecast was made.\n"
    "Position RPS: the error in the final order. Lower is better, and 0 is certain and right.\n"
    "Points error: the average miss on a team’s final total. RMSE weighs big misses more.\n"
    "80% held: how often the total fell in its 80% range. Near 80% is honest.\n"
    "Table stays as it is: the order when the forecast was made, and each team’s points per game."
)
MATCH_KEY = (
    "Each week’s matches are forecast from earlier weeks only. Lower is better for all three "
    "scores. RPS counts a draw as nearer to a win than a defeat is; log loss punishes confident "
    "mistakes most; Brier is the squared error of the three chances. Saying a third each for home, "
    "draw and away scores about 0.235, 1.099 and 0.667."
)
TUNING_KEY = (
    "The rate (ξ) sets how fast old results fade, per half-week. After one half-life a match "
    "counts half as much as today’s."
)

_FORECASTER = Column("Forecaster")
_SEASON_COLUMNS = (
    _FORECASTER,
    Column("Seasons", "integer"),
    Column("Position RPS", "number", 4),
    Column("Points error", "number", 2),
    Column("RMSE", "number", 2),
    Column("80% held", "chance", 0),
)


def share_name(share: float) -> str:
    return {0.0: "Start", 0.5: "Half-way"}.get(share, f"{share * 100:g}%")


def half_life_text(xi: float) -> str:
    return f"half weight after {half_life_days(xi):,.0f} days" if xi else "no fading"


def season_finding(backtest: SeasonBacktest) -> str:
    """Describe the cut-off nearest half-way, comparing only rivals scored on the same seasons."""
    share = min(backtest.shares, key=lambda each: abs(each - 0.5))
    ours, *others = backtest.scores(share)
    rivals = {"classic": "for the classic model", "table": "if the table stays as it is"}
    against = " and ".join(
        f"{score.points_mae:.1f} {rivals[score.forecaster]}"
        for score in others
        if score.forecasts == ours.forecasts
    )
    start = {0.0: "the start", 0.5: "half-way"}.get(share, f"{share * 100:g}% of the way")
    classic = "".join(
        f", and classic’s {score.coverage:.0%}"
        for score in others
        if score.forecasts == ours.forecasts and score.coverage is not None
    )
    seasons = "one season" if ours.forecasts == 1 else f"{ours.forecasts} seasons"
    return (
        f"From {start} in {seasons}, the calibrated model missed a team’s final total by "
        f"{ours.points_mae:.1f} points on average{f', against {against}' if against else ''}. "
        f"Its 80% ranges held {ours.coverage or 0:.0%} of the time{classic}."
    )


def season_notes(backtest: SeasonBacktest) -> tuple[str, ...]:
    if (count := len(backtest.seasons)) >= FEW_SEASONS:
        return backtest.notes
    few = "One finished season has" if count == 1 else f"{count} finished seasons have"
    caution = f"{few} too few results to be sure of these figures. Open more seasons together."
    return (caution, *backtest.notes)


def match_finding(backtest: MatchBacktest) -> str:
    ours, *others = backtest.scores_with_odds or backtest.scores
    rivals = {"classic": "the classic model", "bookmakers": "the bookmakers"}
    against = " and ".join(f"{score.rps:.4f} for {rivals[score.forecaster]}" for score in others)
    matches = "one match" if ours.matches == 1 else f"{ours.matches:,} matches"
    return (
        f"Over {matches}, the {ours.forecaster} model’s error (RPS) was {ours.rps:.4f}"
        f"{f', against {against}' if against else ''}. Lower is better."
    )


def match_notes(backtest: MatchBacktest) -> tuple[str, ...]:
    notes = list(backtest.notes)
    if (backtest.scores_with_odds or backtest.scores)[0].matches < FEW_MATCHES:
        notes.insert(0, "These are too few matches to tell the forecasters apart with confidence.")
    if not backtest.scores_with_odds:
        notes.append("These results come without odds, so the bookmakers are not compared.")
    return tuple(notes)


def season_scores_table(backtest: SeasonBacktest) -> Table:
    rows = [
        [share_name(share), *_season_cells(score)]
        for share in backtest.shares
        for score in backtest.scores(share)
    ]
    return Table("Season forecasts", (Column("Cut-off"), *_SEASON_COLUMNS), rows, SEASON_KEY)


def each_season_table(backtest: SeasonBacktest) -> Table:
    rows = [
        [season, share_name(share), name, *figures]
        for season in backtest.seasons
        for share in backtest.shares
        for name, _, *figures in map(_season_cells, backtest.scores(share, season))
    ]
    columns = (Column("Season"), Column("Cut-off"), _FORECASTER, *_SEASON_COLUMNS[2:])
    return Table("Each season", columns, rows)


def zone_reliability_table(backtest: SeasonBacktest) -> Table:
    bins = {
        (zone, FORECASTERS[kind]): backtest.reliability(kind, zone)
        for zone in backtest.zones
        for kind in MODEL_KINDS
    }
    return _reliability_table("Zone reliability", (Column("Zone"), _FORECASTER), list(bins.items()))


def match_scores_table(backtest: MatchBacktest) -> Table:
    groups: dict[str, Sequence[MatchScore]] = {"With odds": backtest.scores_with_odds}
    if not backtest.scores_with_odds:
        groups = {"All": backtest.scores}
    elif backtest.scores[0].matches > backtest.scores_with_odds[0].matches:
        groups["All"] = backtest.scores
    columns = [Column("Scored on"), _FORECASTER, Column("Matches", "integer")]
    columns += [Column(title, "number", 4) for title in ("RPS", "Log loss", "Brier")]
    rows: list[list[Cell]] = [
        [group, FORECASTERS[s.forecaster], s.matches, s.rps, s.log_loss, s.brier]
        for group, scores in groups.items()
        for s in scores
    ]
    first = 0 if len(groups) > 1 else 1
    return Table("Match forecasts", columns[first:], [row[first:] for row in rows], MATCH_KEY)


def match_reliability_table(backtest: MatchBacktest) -> Table:
    scores = backtest.scores_with_odds or backtest.scores
    bins = [((FORECASTERS[score.forecaster],), score.reliability) for score in scores]
    return _reliability_table("Match reliability", (_FORECASTER,), bins)


def each_match_table(backtest: MatchBacktest) -> Table:
    columns = [Column("Date", "date"), Column("Home"), Column("Away")]
    columns += [Column("Home goals", "integer"), Column("Away goals", "integer")]
    rows: list[list[Cell]] = [
        [match.date, match.home, match.away, *(match.score or (None, None))]
        for match in backtest.matches
    ]
    for forecaster, chances in backtest.chances.items():
        columns += [Column(f"{FORECASTERS[forecaster]} {each}", "chance") for each in OUTCOMES]
        for row, three in zip(rows, chances.tolist(), strict=True):
            row += three if three[0] >= 0 else [None] * 3  # NaN is no forecast.
    return Table("Each match", columns, rows)


def tuning_table(tuning: Tuning) -> Table:
    columns = (
        Column("ξ", "number", 4),
        Column("Half-life (days)", "number", 0),
        Column("Log-likelihood", "number", 5),
        Column("Behind the best", "number", 5),
        Column("Standard error", "number", 5),
    )
    best = float(tuning.scores.max())
    figures = zip(tuning.xis.tolist(), tuning.scores.tolist(), tuning.errors.tolist(), strict=True)
    rows = [
        (xi, half_life_days(xi) if xi else None, score, best - score, error)
        for xi, score, error in figures
    ]
    return Table("Decay rates", columns, rows, TUNING_KEY)


def _season_cells(score: SeasonScore) -> list[Cell]:
    held = None if score.coverage is None else _observed(score.coverage)
    name = FORECASTERS[score.forecaster]
    return [name, score.forecasts, score.rps, score.points_mae, score.points_rmse, held]


def _reliability_table(
    title: str,
    keys: Sequence[Column],
    bins: Sequence[tuple[tuple[str, ...], Sequence[ReliabilityBin]]],
) -> Table:
    columns = (
        *keys,
        Column("Forecasts", "integer"),
        *(Column(name, "chance") for name in ("Chance given", "Happened", "95% low", "95% high")),
    )
    rows: list[list[Cell]] = [
        [*key, each.forecasts, each.forecast, *map(_observed, (each.observed, each.low, each.high))]
        for key, group in bins
        for each in group
    ]
    return Table(title, columns, rows)


def _observed(share: float) -> Chance:
    """Return a share of what really happened, which may be shown as exactly 0% or 100%."""
    return Chance(float(share), proved=share in (0, 1))
