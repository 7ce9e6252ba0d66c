"""Chooses what goes into a forecast's file: one item, every table, or the full report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from runin.analysis.rivals import rivals_of
from runin.analysis.round_chances import featured_knockout, main_knockout
from runin.errors import InputError
from runin.progress import Progress, no_progress, part_of
from runin.report.catalogue import CHARTS, TABLES, Item
from runin.report.charts import points_ranges, ratings_chart, team_charts, timeline_charts
from runin.report.content import Table
from runin.report.context import ReportContext
from runin.report.report import Heading, Holds, Part, Report
from runin.report.tables import forecast_tables, knockout_tables, question_tables
from runin.report.text.headline import table_headline
from runin.report.text.live_text import what_if_label
from runin.report.text.sentences import outlook_sentence
from runin.simulation.forecast import Forecast

_GAMES, _MOVERS = 10, 8  # How many a report lists.


def forecast_report(
    context: ReportContext, holds: Holds, item: Item | None = None, progress: Progress = no_progress
) -> Report:
    """Build a report of one item or, without an item, of as much as the format holds."""
    if item or holds in ("table", "picture"):
        item = item or opening_of(context, holds)
        if not item.suits(context.forecast.setup.rules):
            raise InputError(f"“{item.title}” needs a {item.needs}, and this competition has none.")
        return context.report([item.build(context, progress)], looks_back=item.looks_back)
    summary = context.headline
    if context.team:
        summary = what_if_label(context.forecast.setup.scenario)
        summary += outlook_sentence(context.outlook(lambda _: progress(0)))
    if holds == "tables":
        parts = _every_table(context, progress)
    else:
        parts = (_team_report if context.team else _league_report)(context, progress)
    report = context.report(list(parts), summary, looks_back=True)
    title = ": ".join(filter(None, [context.team, report.title]))
    return replace(report, title=title)


def opening_of(context: ReportContext, holds: Holds) -> Item:
    """Return the report's first item, which is the default for a format that holds only one."""
    rules = context.forecast.setup.rules
    if holds != "picture":
        return TABLES["big-games" if context.team else "projected" if rules.has_table else "rounds"]
    stage = featured_knockout(context.forecast)
    if stage and stage.decides_title:
        return TABLES["route"] if context.team else CHARTS["rounds"]
    return CHARTS["final-place" if context.team else "season"]


def _every_table(context: ReportContext, progress: Progress) -> Iterator[Part]:
    items = [item for item in TABLES.values() if context.team or item.team != "needed"]
    items = [item for item in items if item.suits(context.forecast.setup.rules)]
    if main_knockout(context.forecast) is None:  # The table may be too small for its play-offs.
        items = [item for item in items if item.needs != "knockout"]
    items.remove(TABLES["results"])  # They are the forecast's input, and a file of their own.
    items.sort(key=lambda item: item.team != "needed")
    if context.forecast.setup.scenario.is_empty:
        items.remove(TABLES["changes"])
    for number, item in enumerate(items):
        yield item.build(context, part_of(progress, number, len(items)))


def _league_report(context: ReportContext, progress: Progress) -> Iterator[Part]:
    forecast, (first, second, third) = context.forecast, _thirds(progress)
    yield from _season(context, first)
    proofs, shows_points = context.proofs, not _is_table_settled(forecast)
    if not forecast.season.is_table_over:
        sizes = map(forecast.season.places_for, forecast.teams)
        bounds = zip(proofs.best, proofs.worst, sizes, strict=True)
        is_proved = any((best, worst) != (1, size) for best, worst, size in bounds)
        yield from _section(
            "What it will take",
            points_ranges.points_ranges_chart(forecast),
            question_tables.points_lines_table(forecast),
            *(
                [question_tables.certainty_table(forecast, proofs, lambda _: second(0))]
                if is_proved
                else []
            ),
        )
    if forecast.season.remaining:
        yield from _section(
            "Games that matter",
            *context.next_round(lambda _: second(0)).tables(),
            question_tables.important_games_table(forecast, proofs, _GAMES, second),
        )
    if forecast.zones and len(timeline := context.timeline(third)) > 1:
        top = context.aim
        dangers = [zone for zone in forecast.zones if not zone.wanted and zone != top]
        zones = top, *dangers[-1:]
        yield from _section(
            "How we got here",
            *(timeline_charts.chances_chart(timeline, context.looks, zone, None) for zone in zones),
            *[timeline_charts.projected_points_chart(timeline, context.looks, top, None)]
            * shows_points,
            question_tables.movers_table(timeline, forecast.teams, _MOVERS),
        )
    yield from _section(
        "Ratings",
        ratings_chart.ratings_chart(forecast.fit, context.looks),
        ratings_chart.strength_table(forecast.fit, ranges=False),
    )


def _team_report(context: ReportContext, progress: Progress) -> Iterator[Part]:
    forecast, proofs, index = context.forecast, context.proofs, context.index
    first, second, third = _thirds(progress)
    found = context.outlook(first)
    shows_points, stage = not _is_table_settled(forecast), featured_knockout(forecast)
    if stage:
        yield from _unless_empty(knockout_tables.route_table(forecast, stage, index, proofs))
    if shows_points:
        yield team_charts.position_chart(forecast, proofs, index)
        yield team_charts.final_points_chart(forecast, index)
    if forecast.season.remaining:
        needs: list[Part] = []
        if not forecast.season.is_table_over:
            rivals = {*rivals_of(forecast, index), index}
            place = [team for team in forecast.order if team in rivals].index(index)
            against = question_tables.head_to_head_table(forecast, proofs, index)
            needs = [team_charts.points_needed_chart(found), _closest(against, place)]
        yield from _section(
            "What they need",
            *needs,
            *context.next_round(lambda _: first(1)).tables()[1:],
            question_tables.big_games_table(found, _GAMES),
            forecast_tables.fixtures_table(forecast, context.team),
        )
    if len(timeline := context.timeline(second)) > 1:
        story = timeline, context.looks, found.zone, index
        points = [timeline_charts.projected_points_chart(*story)] * shows_points
        yield from _section("How they got here", timeline_charts.chances_chart(*story), *points)
    whole = "The competition" if stage and stage.decides_title else "The league"
    yield from _section(whole, *_season(context, third, has_finding=True))


def _season(context: ReportContext, progress: Progress, has_finding: bool = False) -> list[Part]:
    """Return the table and any knockout, whichever decides the title first, and the what-ifs."""
    forecast, proofs, stage = context.forecast, context.proofs, featured_knockout(context.forecast)
    is_tournament = bool(stage and stage.decides_title)
    parts: list[Part] = []
    if not _is_table_settled(forecast):
        finding = table_headline(forecast, proofs) if has_finding or is_tournament else ""
        parts.append(forecast_tables.season_sheet(forecast, proofs, context.actual, finding))
    elif forecast.setup.rules.has_table:
        parts.append(forecast_tables.standings_table(forecast.table, forecast.season.groups))
    if stage:
        finding = context.headline if has_finding and is_tournament else ""
        rounds = knockout_tables.rounds_table(forecast, stage, proofs, finding)
        parts.insert(0 if is_tournament else 1, knockout_tables.still_open(rounds))
        parts += _unless_empty(knockout_tables.ties_table(forecast, proofs))
    if not forecast.setup.scenario.is_empty:
        changes = forecast_tables.changes_table(forecast, context.baseline(progress))
        parts += _unless_empty(_noticeable(changes))
    return parts


def _is_table_settled(forecast: Forecast) -> bool:
    """Return whether a knockout for the title is all that is left to forecast."""
    stage = featured_knockout(forecast)
    return bool(stage and stage.decides_title and forecast.season.is_table_over)


def _section(heading: str, *parts: Part) -> Iterator[Part]:
    return chain([Heading(heading)], _unless_empty(*parts))


def _unless_empty(*parts: Part) -> Iterator[Part]:
    """Yield the parts, replacing a table that has no rows with its title and caption."""
    for part in parts:
        yield f"{part.title}. {part.caption}" if isinstance(part, Table) and not part.rows else part


def _noticeable(changes: Table) -> Table:
    """Blank the changes that round to zero, and drop the teams that have no others."""
    rows = [
        [None if isinstance(cell, float) and not round(cell, 1) else cell for cell in row]
        for row in changes.rows
    ]
    rows = [row for row in rows if any(row[1:])]
    caption = changes.caption if rows else "Nothing moves by as much as a tenth of a point."
    return forecast_tables.without_empty_columns(replace(changes, rows=rows, caption=caption))


def _closest(rivals: Table, place: int) -> Table:
    start = max(min(place - _GAMES // 2, len(rivals.rows) - _GAMES), 0)
    return replace(rivals, rows=rivals.rows[start : start + _GAMES])


def _thirds(progress: Progress) -> Sequence[Progress]:
    return [part_of(progress, number, 3) for number in range(3)]
