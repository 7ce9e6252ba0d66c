"""Lists by name the tables and charts that can be exported from a forecast."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from runin.competition.rules import Rules
from runin.progress import Progress
from runin.report.charts import points_ranges, ratings_chart, team_charts, timeline_charts
from runin.report.content import Chart, Table
from runin.report.context import ReportContext
from runin.report.tables import forecast_tables, knockout_tables, question_tables
from runin.report.tables.change_tables import what_changed_table
from runin.report.tables.results_file import results_file_table
from runin.report.text.headline import table_headline


@dataclass(frozen=True)
class Item:
    title: str
    build: Callable[[ReportContext, Progress], Table | Chart]
    team: Literal["ignored", "optional", "needed"] = "ignored"
    heeds_zone: bool = False
    looks_back: bool = False  # It forecasts earlier rounds too.
    needs: Literal["table", "knockout"] | None = None

    def suits(self, rules: Rules) -> bool:
        """Return whether a competition with these rules has anything for this item to show."""
        return {"table": rules.has_table, "knockout": bool(rules.main_knockout), None: True}[
            self.needs
        ]


TABLES = {
    "projected": Item(
        "Projected table",
        lambda s, _: forecast_tables.projected_table(s.forecast, s.proofs),
        needs="table",
    ),
    "positions": Item(
        "Position chances",
        lambda s, _: forecast_tables.positions_table(s.forecast, s.proofs),
        needs="table",
    ),
    "points": Item(
        "Points distributions", lambda s, _: forecast_tables.points_table(s.forecast), needs="table"
    ),
    "rounds": Item(
        "Round by round",
        lambda s, _: knockout_tables.rounds_table(s.forecast, s.knockout, s.proofs),
        needs="knockout",
    ),
    "ties": Item(
        "Ties", lambda s, _: knockout_tables.ties_table(s.forecast, s.proofs), needs="knockout"
    ),
    "fixtures": Item(
        "Fixture chances",
        lambda s, _: forecast_tables.fixtures_table(s.forecast, s.team),
        "optional",
    ),
    "ratings": Item("Ratings", lambda s, _: ratings_chart.strength_table(s.forecast.fit)),
    "standings": Item(
        "League table",
        lambda s, _: forecast_tables.standings_table(s.forecast.table, s.forecast.season.groups),
        needs="table",
    ),
    "results": Item(
        "Results and fixtures",
        lambda s, _: results_file_table(
            s.league, s.season, s.forecast.setup.history, s.forecast.setup.rules
        ),
    ),
    "changes": Item(
        "What the what-ifs change",
        lambda s, p: forecast_tables.changes_table(s.forecast, s.baseline(p)),
    ),
    "certainties": Item(
        "What is certain", lambda s, p: question_tables.certainty_table(s.forecast, s.proofs, p)
    ),
    "points-lines": Item(
        "Points it will take",
        lambda s, _: question_tables.points_lines_table(s.forecast),
        needs="table",
    ),
    "next-round": Item("This round", lambda s, p: s.next_round(p).matches_table()),
    "permutations": Item(
        "Who needs what",
        lambda s, p: s.next_round(p).permutations_table(),
        "optional",
        needs="table",
    ),
    "important-games": Item(
        "Most important games",
        lambda s, p: question_tables.important_games_table(s.forecast, s.proofs, None, p),
    ),
    "movers": Item(
        "Biggest movers",
        lambda s, p: question_tables.movers_table(s.timeline(p, last=1), s.forecast.teams),
        looks_back=True,
    ),
    "what-changed": Item("What changed, and why", lambda s, p: what_changed_table(s.changes(p))),
    "timeline": Item(
        "Timeline",
        lambda s, p: question_tables.timeline_table(s.timeline(p), s.forecast.teams, s.focus),
        "optional",
        looks_back=True,
    ),
    "big-games": Item(
        "A team’s big games",
        lambda s, p: question_tables.big_games_table(s.outlook(p)),
        "needed",
        heeds_zone=True,
    ),
    "cheering": Item(
        "Whom a team should cheer for",
        lambda s, p: s.next_round(p).cheering_table(),
        "needed",
        heeds_zone=True,
    ),
    "points-needed": Item(
        "A team’s points needed",
        lambda s, p: question_tables.points_needed_table(s.outlook(p)),
        "needed",
        heeds_zone=True,
        needs="table",
    ),
    "route": Item(
        "A team’s likely route",
        lambda s, _: knockout_tables.route_table(s.forecast, s.knockout, s.index, s.proofs),
        "needed",
        needs="knockout",
    ),
    "head-to-head": Item(
        "A team against each rival",
        lambda s, _: question_tables.head_to_head_table(s.forecast, s.proofs, s.index),
        "needed",
    ),
}
CHARTS = {
    "rounds": Item(
        "Chance of each round",
        lambda s, _: knockout_tables.still_open(
            knockout_tables.rounds_table(s.forecast, s.knockout, s.proofs, s.headline)
        ),
        needs="knockout",
    ),
    "season": Item(
        "Season table and heat map",
        lambda s, _: forecast_tables.season_sheet(
            s.forecast, s.proofs, s.actual, table_headline(s.forecast, s.proofs)
        ),
        needs="table",
    ),
    "points": Item(
        "Projected points",
        lambda s, _: points_ranges.points_ranges_chart(s.forecast),
        needs="table",
    ),
    "ratings": Item(
        "Attack and defence",
        lambda s, _: ratings_chart.ratings_chart(s.forecast.fit, s.looks, s.team),
        "optional",
    ),
    "timeline": Item(
        "Chances, round by round",
        lambda s, p: timeline_charts.chances_chart(s.timeline(p), s.looks, s.aim, s.focus),
        "optional",
        heeds_zone=True,
        looks_back=True,
    ),
    "timeline-points": Item(
        "Points, round by round",
        lambda s, p: timeline_charts.projected_points_chart(s.timeline(p), s.looks, s.aim, s.focus),
        "optional",
        heeds_zone=True,
        looks_back=True,
        needs="table",
    ),
    "final-place": Item(
        "A team’s final place",
        lambda s, _: team_charts.position_chart(s.forecast, s.proofs, s.index),
        "needed",
        needs="table",
    ),
    "final-points": Item(
        "A team’s final points",
        lambda s, _: team_charts.final_points_chart(s.forecast, s.index),
        "needed",
        needs="table",
    ),
    "points-needed": Item(
        "A team’s points needed",
        lambda s, p: team_charts.points_needed_chart(s.outlook(p)),
        "needed",
        heeds_zone=True,
        needs="table",
    ),
}
