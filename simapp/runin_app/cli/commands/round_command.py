"""`runin round`: the next matches, what hangs on them, and who needs what in the last rounds."""

from argparse import ArgumentParser, Namespace

from runin.analysis.zone_targets import find_zone
from runin.competition.zones import zones_for
from runin.export.write import check_path
from runin.project.from_sources import is_project_file
from runin.report.provenance import about_forecast
from runin.report.round_report import RoundReport
from runin_app.cli.commands.forecast_command import forecast_with_progress
from runin_app.cli.export_options import add_export_options, check_out, export, export_forecast
from runin_app.cli.output import print_heading, print_json, print_notes, setup_json
from runin_app.cli.project_options import add_json_option, add_project_options, request_from, worded
from runin_app.cli.round_output import print_round


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the question").add_argument
    add("--team", help="say whom this team should cheer for, and its best and worst results")
    add("--zone", help="such as title or relegation; default: the one most in the balance")
    add_project_options(parser)
    add_json_option(parser)
    add_export_options(parser, focus=False)


def run(args: Namespace) -> None:
    request = request_from(args)
    project = request.project
    parts = args.table, args.chart, args.card, args.simulated_seasons, args.finishing
    is_of_round = args.out and not (any(parts) or args.scorelines or is_project_file(str(args.out)))
    if is_of_round and check_path(args.out).holds == "picture":
        args.card, is_of_round = "round", False
    check_out(args, project)
    setup = project.setup()
    team = None if args.team is None else setup.season.find_team(args.team)
    zone = None if args.zone is None else find_zone(zones_for(setup.rules, setup.season), args.zone)
    result = forecast_with_progress(request)
    found = RoundReport(result.simulation, result.prove(), team, zone)
    notes = worded(result.plain_notes(), project)
    print_notes(notes)
    if is_of_round:
        export(args, result.context(team).report(found.tables()))
    else:
        export_forecast(args, result, team, args.zone)
    if args.json:
        print_json({**setup_json(setup), **found.record(), "notes": notes})
    else:
        print_heading(about_forecast(project.name, setup))
        print_round(found)
