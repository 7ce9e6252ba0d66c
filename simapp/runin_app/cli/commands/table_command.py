"""`runin table`: the league table or the groups, and the knockout ties."""

from argparse import ArgumentParser, Namespace

from msgspec.structs import asdict

from runin.api.project_api import standings_of
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.project.edits.editable_matches import supposed_season
from runin.report.knockout_rows import known_ties, legs_text
from runin.report.projection import standing_record
from runin.report.provenance import about_forecast
from runin.report.report import Report
from runin.report.tables.forecast_tables import standings_table
from runin.report.tables.knockout_tables import results_table
from runin.report.text.live_text import COUNTED_AS_THEY_STAND, in_play_records
from runin_app.cli.export_options import add_out_options, check_out, export
from runin_app.cli.output import print_heading, print_json, print_notes, print_table
from runin_app.cli.project_options import add_json_option, add_project_options, request_from, worded

_OF_FORECASTS = ("Model", "Runs", "Seed", "Ratings")


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_json_option(parser)
    add_out_options(parser)


def run(args: Namespace) -> None:
    check_out(args)
    request = request_from(args, every_result=True)
    project = request.project
    setup = project.setup()
    rows = standings_of(project)
    facts = about_forecast(project.name, setup)
    about = {name: fact for name, fact in facts.items() if name not in _OF_FORECASTS}
    season, rules = supposed_season(project), project.rules
    table, ties = standings_table(rows, season.groups), results_table(known_ties(season, rules))
    tables = [table, *[ties] * bool(ties.rows)] if rules.has_table else [ties]
    notes = worded(request.notes(), project)
    notes += filter(
        None, [table.caption, COUNTED_AS_THEY_STAND * bool(season.without_knockouts.in_play)]
    )
    print_notes(notes)
    export(args, Report(str(about["League"]), about, tables))
    if args.json:
        print_json(
            {
                "season": setup.season.label,
                "as_of": setup.as_of,
                "rules": setup.rules.name,
                "notes": notes,
                "deductions": list(map(asdict, setup.season.deductions)),
                **({"in_play": in_play_records(season)} if season.in_play else {}),
                "teams": [standing_record(row, season) for row in rows],
                **_knockout_json(season, rules),
            }
        )
    else:
        print_heading(about)
        for number, each in enumerate(tables):
            print(end="\n" * bool(number))
            print_table(each)


def _knockout_json(season: Season, rules: Rules) -> dict[str, object]:
    if not (rules.main_knockout or season.ties):
        return {}
    final = season.final_of(rules.main_knockout) if rules.main_knockout else None
    ties = [
        {
            "stage": tie.stage,
            "round": tie.round,
            "teams": tie.teams,
            "score": legs_text(tie.legs, tie.teams[0]) or None,
            "winner": tie.winner,
        }
        for tie in known_ties(season, rules)
    ]
    return {"ties": ties, "winner": final.winner if final else None}
