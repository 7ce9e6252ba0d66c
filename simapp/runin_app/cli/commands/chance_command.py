"""`runin chance`: the chance of any event, counted over every simulated season."""

from argparse import ArgumentParser, Namespace

from runin.api.chance_api import chance_for
from runin.report.provenance import about_forecast
from runin.report.text.event_sentences import GIVEN_IS_NO_PIN
from runin_app.cli.output import (
    print_heading,
    print_json,
    print_notes,
    progress_on_stderr,
    setup_json,
)
from runin_app.cli.project_options import add_json_option, add_project_options, request_from, worded

_CONDITIONS = """A condition is "TEAM: TEST". TEAM may be any, none or newcomers. Some tests:
place <= 4, points >= 90, losses = 0, goal difference > 50, above Chelsea, Relegation,
not Relegation, reaches Final, beats Chelsea, wins next. A wrong test lists the rest."""


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the question", _CONDITIONS).add_argument
    add("--that", action="append", required=True, metavar="COND", help="the event; repeatable")
    add("--given", action="append", metavar="COND", help="count only such seasons; repeatable")
    add_project_options(parser)
    add_json_option(parser)


def run(args: Namespace) -> None:
    request = request_from(args)
    with progress_on_stderr("Simulating") as progress:
        result = chance_for(request, args.that, args.given, progress)
    project = request.project
    setup, notes = project.setup(), worded(result.plain_notes(), project)
    print_notes(notes)
    if args.json:
        about = setup_json(setup)
        print_json({**result.figures(), "sentence": result.sentence, **about, "notes": notes})
    else:
        print_heading(about_forecast(project.name, setup))
        print(*filter(None, [result.sentence, result.basis]), sep="\n")
        print_notes([GIVEN_IS_NO_PIN] if args.given else [])
