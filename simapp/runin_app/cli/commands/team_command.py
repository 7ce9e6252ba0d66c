"""`runin team`: one team's big games, the points that it needs, and what is certain."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from runin.analysis.rivals import chance_above, closest_rival, rivals_of
from runin.analysis.round_chances import featured_knockout, likely_route, main_knockout
from runin.analysis.team_outlook import TeamOutlook, team_outlook
from runin.analysis.timeline import TimelinePoint, timeline_so_far
from runin.analysis.zone_targets import aim_title, find_zone, title_zone
from runin.competition.zones import zones_for
from runin.errors import InputError
from runin.report.content import Column, Table
from runin.report.projection import group_names, zone_chances
from runin.report.provenance import about_forecast
from runin.report.round_report import RoundReport
from runin.report.tables import knockout_tables
from runin.report.tables import question_tables as tables
from runin.report.text import sentences
from runin.report.text.trend_sentences import team_trend_sentence
from runin_app.cli import option_values
from runin_app.cli.commands.forecast_command import forecast_with_progress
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


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the question").add_argument
    add("--team", required=True, help="the team to ask about")
    add("--zone", help="such as title or relegation; default: the one most in the balance")
    add("--rival", metavar="TEAM", help="for the head to head; default: the closest")
    add("--timeline", action="store_true", help="add the team's chances after each round so far")
    games = option_values.number_in(int, 0, 10**6)
    add("--games", type=games, default=10, metavar="N", help="big games to print; default: 10")
    add_project_options(parser)
    add_json_option(parser)
    add_export_options(parser, focus=False)


def run(args: Namespace) -> None:
    request = request_from(args)
    project = request.project
    check_out(args, project)
    setup = project.setup()
    season, index = setup.season, setup.season.team_index
    team = index[season.find_team(args.team)]
    rival = None if args.rival is None else index[season.find_team(args.rival)]
    if rival == team:
        raise InputError("--rival must be another team than --team.")
    zones = zones_for(setup.rules, setup.season)
    zone = None if args.zone is None else find_zone(zones, args.zone)

    result = forecast_with_progress(request)
    forecast, proofs = result.simulation, result.prove()
    outlook = team_outlook(forecast, proofs, team, zone)
    rival = closest_rival(forecast, team) if rival is None else rival
    with progress_on_stderr("Forecasting each round") as progress:
        timeline = (
            timeline_so_far(project.season, forecast, proofs, progress) if args.timeline else []
        )

    notes = worded(result.plain_notes(), project)
    print_notes(notes)
    export_forecast(args, result, outlook.name, args.zone)
    if args.json:
        print_json({**_record(outlook, rival, timeline), "notes": notes})
    else:
        print_heading(about_forecast(project.name, setup))
        _print(outlook, rival, timeline, args.games)


def _next_round(outlook: TeamOutlook) -> RoundReport:
    return RoundReport(outlook.forecast, outlook.proofs, outlook.name, outlook.zone)


def _sentences(outlook: TeamOutlook, rival: int) -> dict[str, str]:
    forecast, proofs, team = outlook.forecast, outlook.proofs, outlook.team
    said = {
        "outlook": sentences.outlook_sentence(outlook),
        "place": sentences.place_sentence(forecast, proofs, team),
        "points": sentences.points_sentence(forecast, team),
        "head_to_head": sentences.head_to_head_sentence(forecast, proofs, team, rival),
        "points_needed": sentences.needed_sentence(outlook),
        "big_games": sentences.big_games_sentence(outlook),
    }
    if not forecast.setup.rules.has_table:
        del said["place"], said["points"]
    return said


def _print(outlook: TeamOutlook, rival: int, timeline: list[TimelinePoint], games: int) -> None:
    forecast, team, said = outlook.forecast, outlook.team, _sentences(outlook, rival)
    print(
        *(said[key] for key in ("outlook", "place", "points", "head_to_head") if key in said),
        sep="\n",
    )
    print_round(_next_round(outlook), has_matches=False)
    chances = [zone_chances(forecast, outlook.proofs, team)]
    stage = featured_knockout(forecast)
    has_points = not stage or not forecast.season.is_table_over
    title = title_zone(forecast.zones)  # A tournament has too many rounds for a terminal's line.
    only = list(dict.fromkeys([outlook.zone, title])) if title else []
    parts = [
        Table("Zones", [Column(zone.name, "chance") for zone in forecast.zones], chances),
        *([knockout_tables.route_table(forecast, stage, team, outlook.proofs)] if stage else []),
        tables.big_games_table(outlook, games),
        *([_in_doubt(tables.points_needed_table(outlook), outlook)] if has_points else []),
        *([tables.timeline_table(timeline, forecast.teams, team, only)] if timeline else []),
    ]
    for table in parts:
        print("", *filter(None, [table.title, table.caption]), sep="\n")
        if table.rows:
            print_table(table)
    if timeline:
        print(team_trend_sentence(timeline, forecast.teams, team, outlook.zone))


def _in_doubt(table: Table, outlook: TeamOutlook) -> Table:
    """Keep the totals whose chance is from 1% to 99.9%, and one more at each end."""
    first, last = outlook.points.chances.searchsorted([0.01, 0.999])
    is_settled = outlook.prospect in ("secured", "lost")
    return replace(table, rows=[] if is_settled else table.rows[max(first - 1, 0) : last + 1])


def _record(outlook: TeamOutlook, rival: int, timeline: list[TimelinePoint]) -> dict[str, object]:
    forecast, proofs, team, points = outlook.forecast, outlook.proofs, outlook.team, outlook.points
    setup, season = forecast.setup, forecast.season
    assert proofs is not None
    record: dict[str, object] = {
        **setup_json(setup),
        "ratings_learn": setup.scenario.ratings_learn,
        "team": outlook.name,
        "group": group_names(season).get(outlook.name),
        "zone": outlook.zone.name,
        "chance_of": aim_title(outlook.zone, season),
        "chance": outlook.chance.exported,
        "status": outlook.prospect,
        "best_possible": proofs.best[team],
        "worst_possible": proofs.worst[team],
        "points_now": next(row.points for row in forecast.table if row.team == outlook.name),
        "points_mean": forecast.mean_points[team],
        "positions": forecast.position_chances[team, : season.places_for(outlook.name)],
        "zones": {z.name: forecast.zone_chances[team, n] for n, z in enumerate(forecast.zones)},
        "big_games": [tables.importance_record(stake, season) for stake in outlook.big_games],
        "next_round": _next_round(outlook).record(),
        "games_within_noise": len(outlook.games) - len(outlook.big_games),
        "points_needed": {
            **{f"{level * 100:.0f}": total for level, total in points.needed.items()},
            "guarantee": outlook.guarantee,
            "at_split": points.at_split,
            "totals": [
                {"points": total, "chance": chance.exported, "seasons": seasons}
                for total, chance, seasons in zip(
                    points.totals, tables.chances_by_total(outlook), points.seasons, strict=True
                )
            ],
        },
        "rival": forecast.teams[rival],
        "above_rival": chance_above(forecast, proofs, team, rival).exported,
        "above": {
            forecast.teams[other]: chance_above(forecast, proofs, team, other).exported
            for other in rivals_of(forecast, team)
        },
        "sentences": _sentences(outlook, rival),
    }
    if stage := main_knockout(forecast):
        record |= knockout_tables.rounds_records(forecast, proofs)[outlook.name]
        record["route"] = knockout_tables.route_records(likely_route(forecast, stage, team, proofs))
    if timeline:
        record["timeline"] = tables.timeline_records(timeline, team)
    return record
