"""Builds the reports of backtests and of tuning."""

from collections.abc import Sequence

from runin.evaluation.match_backtest import MatchBacktest
from runin.evaluation.season_backtest import SeasonBacktest
from runin.evaluation.tuning import Tuning
from runin.report.charts import accuracy_charts as charts
from runin.report.report import About, Heading, Part, Report
from runin.report.tables import accuracy_tables


def backtest_report(
    about: About,
    seasons: SeasonBacktest | None,
    matches: MatchBacktest | None,
    notes: Sequence[str] = (),
    *,
    each_match: bool = False,
) -> Report:
    """Build a backtest's report. `each_match` adds a table with a row for every match."""
    parts: list[Part] = []
    notes = list(notes)
    if seasons:
        parts += [
            Heading("Forecasting the final table"),
            accuracy_tables.season_finding(seasons),
            accuracy_tables.season_scores_table(seasons),
            charts.points_error_chart(seasons),
            *(charts.zone_reliability_chart(seasons, zone) for zone in (None, *seasons.zones)),
            accuracy_tables.zone_reliability_table(seasons),
            accuracy_tables.each_season_table(seasons),
        ]
        notes += accuracy_tables.season_notes(seasons)
    if matches:
        parts += [
            Heading("Forecasting single matches"),
            accuracy_tables.match_finding(matches),
            accuracy_tables.match_scores_table(matches),
            charts.match_reliability_chart(matches),
            accuracy_tables.match_reliability_table(matches),
            *([accuracy_tables.each_match_table(matches)] if each_match else []),
        ]
        notes += accuracy_tables.match_notes(matches)
    return Report("How good were past forecasts?", about, parts, notes)


def tuning_report(about: About, tuning: Tuning) -> Report:
    parts = (
        charts.tuning_chart(tuning),
        charts.decay_chart(tuning),
        accuracy_tables.tuning_table(tuning),
    )
    return Report("Tuning how fast old results fade", about, parts, summary=tuning.verdict)
