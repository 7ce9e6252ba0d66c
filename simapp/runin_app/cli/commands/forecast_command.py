"""`runin forecast`: the rest of the season, simulated."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import runin
from runin.analysis.chance import Chance
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.importance import important_games, with_proofs
from runin.analysis.points_needed import points_lines
from runin.analysis.round_chances import featured_knockout
from runin.analysis.timeline import TimelinePoint, timeline_so_far
from runin.api.forecast_api import ForecastResult
from runin.api.request import Request
from runin.report.content import Cell, Column, Table
from runin.report.projection import projected_rows
from runin.report.provenance import about_forecast
from runin.report.round_report import RoundReport
from runin.report.tables import knockout_tables, question_tables
from runin.report.tables.forecast_tables import projected_table, table_zones
from runin.report.text.headline import headline
from runin.report.text.live_text import in_play_records
from runin.simulation.forecast import Forecast
from runin_app.cli.export_options import add_export_options, check_out, export_forecast
from runin_app.cli.output import (
    print_heading,
    print_json,
    print_notes,
    print_table,
    progress_on_stderr,
    setup_json,
)
from runin_app.cli.project_options import add_json_option, add_project_options, request_from, worded
from runin_app.cli.round_output import print_round
from runin_app.cli.since_option import (
    add_since_option,
    changes_asked_for,
    changes_json,
    print_changes,
)

_ROWS_SHOWN = 5


def add_options(parser: ArgumentParser) -> None:
    purpose = "add the biggest movers, and every team's chances after each round so far"
    parser.add_argument("--timeline", action="store_true", help=purpose)
    add_since_option(parser)
    add_project_options(parser)
    add_json_option(parser)
    add_export_options(parser)


def run(args: Namespace) -> None:
    request = request_from(args)
    project = request.project
    check_out(args, project)
    result = replace(forecast_with_progress(request), since=args.since)
    changes = changes_asked_for(result)
    forecast, proofs, setup = result.simulation, result.prove(), result.simulation.setup
    with progress_on_stderr("Forecasting each round") as progress:
        timeline = (
            timeline_so_far(project.season, forecast, proofs, progress) if args.timeline else []
        )
    notes = worded(result.plain_notes(), project)
    print_notes(notes)
    export_forecast(args, result, args.focus, args.focus_zone)
    if args.json:
        print_json(
            _forecast_json(forecast, proofs, notes)
            | _timeline_json(timeline, forecast.teams)
            | changes_json(changes)
        )
        return
    print_heading(about_forecast(project.name, setup))
    print(headline(forecast, proofs=proofs))
    tables, stage = [], featured_knockout(forecast)
    is_table_open = not forecast.season.is_table_over
    if is_table_open or not (stage and stage.decides_title):
        print()
        print_table(_compact(projected_table(forecast, proofs), table_zones(forecast)))
    if stage:
        tables += [
            knockout_tables.still_open(knockout_tables.rounds_table(forecast, stage, proofs))
        ]
    if is_table_open:
        tables += [question_tables.points_lines_table(forecast)]
    if forecast.season.remaining:
        tables += [question_tables.important_games_table(forecast, proofs, _ROWS_SHOWN)]
    if timeline:
        tables += [question_tables.movers_table(timeline, forecast.teams, _ROWS_SHOWN)]
        last_rounds = [zone for zone in forecast.zones if zone.round is not None][-2:]
        tables += [question_tables.timeline_table(timeline, forecast.teams, only=last_rounds)]
    for table in tables:
        if table.rows:
            print(f"\n{table.caption}\n")
            print_table(table)
    if forecast.season.remaining:
        print_round(RoundReport(forecast, proofs))
    if changes:
        print_changes(changes)


def forecast_with_progress(request: Request) -> ForecastResult:
    """Simulate and prove, reporting each on standard error."""
    with progress_on_stderr("Simulating") as progress:
        result = replace(runin.forecast(request.project, progress=progress), request=request)
    with progress_on_stderr("Proving best and worst places") as progress:
        result.prove(progress)
    return result


def _compact(projected: Table, shown: Sequence[bool]) -> Table:
    """Shorten the headings, put each range in one column, and keep the zones that are `shown`."""
    low = len(projected.columns) - len(shown) - 4
    *names, played, points, difference, mean = projected.columns[:low]
    columns = [*names, replace(played, title="P"), replace(points, title="Pts"), difference, mean]
    zones = compress(projected.columns[low + 2 :], shown)
    columns += [Column("80% range", "integer"), *zones, Column("Can finish", "integer")]
    rows = [
        [*row[:low], _span(*row[low : low + 2]), *compress(row[low + 2 :], shown), _span(*row[-2:])]
        for row in projected.rows
    ]
    return replace(projected, columns=columns, rows=rows)


def _span(low: Cell, high: Cell) -> str:
    return f"{low}" if low == high else f"{low}{' to ' if str(low)[0] == '-' else '-'}{high}"


def _timeline_json(timeline: Sequence[TimelinePoint], teams: Sequence[str]) -> dict[str, object]:
    if not timeline:
        return {}
    movers = [
        [cell.exported if isinstance(cell, Chance) else cell for cell in row]
        for row in question_tables.movers_table(timeline, teams).rows
    ]
    return {
        "movers": [dict(zip(("team", "chance_of", "was", "now"), m, strict=True)) for m in movers],
        "timeline": {
            team: question_tables.timeline_records(timeline, n) for n, team in enumerate(teams)
        },
    }


def _forecast_json(forecast: Forecast, proofs: Proofs, notes: list[str]) -> dict[str, object]:
    setup, zones = forecast.setup, forecast.zones
    totals = forecast.point_totals.tolist()
    knockout = knockout_tables.rounds_records(forecast, proofs)
    teams = [
        {
            "team": row.team,
            "group": row.group or None,
            "played": row.standing.played,
            "points_now": row.standing.points,
            "points_mean": row.mean_points,
            "points_80": row.points_range,
            "goals_mean": forecast.mean_goals[row.index],
            "positions": [
                float(chance) for chance in row.places[: forecast.season.places_for(row.team)]
            ],
            "points": {
                str(total): chance
                for total, chance in zip(totals, forecast.point_chances[row.index], strict=True)
                if chance
            },
            "zones": {z.name: float(chance) for z, chance in zip(zones, row.zones, strict=True)},
            "best_possible": proofs.best[row.index],
            "worst_possible": proofs.worst[row.index],
            "proved": {
                zone.name: bool(chance.value)
                for zone, chance in zip(zones, row.zones, strict=True)
                if chance.proved
            },
            **knockout.get(row.team, {}),
        }
        for row in projected_rows(forecast, proofs)
    ]
    return {
        **setup_json(setup),
        "xi": forecast.fit.xi,
        "evidence": forecast.fit.evidence,
        "format": "assumed" if setup.rules.assumption else "known",
        "rules_unconfirmed": setup.rules.unconfirmed,
        **({"in_play": in_play_records(forecast.season)} if forecast.season.in_play else {}),
        "ratings_learn": setup.scenario.ratings_learn,
        "notes": notes,
        "teams": teams,
        "points_lines": [question_tables.line_record(line) for line in points_lines(forecast)],
        "next_round": RoundReport(forecast, proofs).record(),
        "important_games": [
            question_tables.importance_record(with_proofs(stake, proofs), forecast.season)
            for stake in important_games(forecast)
            if stake.is_clear
        ],
    }
