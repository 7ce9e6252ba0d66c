"""The options that the commands share, and the project that they describe."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable

from runin.api.keywords import LIMITS, Options
from runin.api.option_notes import PRESET_DEDUCTIONS
from runin.api.request import Request, request_for
from runin.competition.stages import MAX_MEETINGS
from runin.errors import InputError
from runin.project.project import Project
from runin_app.cli import option_values
from runin_app.cli.advice import advised
from runin_app.cli.reading_options import add_reading_options

_LIFTING_DEDUCTIONS = (
    'These deductions come with the rules. --deduct "TEAM=0" lifts those of a team.'
)


def add_project_options(parser: ArgumentParser, sources: str = "+") -> None:
    """Add the options that every command takes, so that one set of them serves any command."""
    parser.add_argument(
        "sources",
        nargs=sources,
        metavar="SOURCE",
        help="a results or fixtures file, a .runin project, or the word demo",
    )
    add_reading_options(parser)

    add = parser.add_argument_group("the league").add_argument
    add(
        "--as-of",
        type=option_values.date,
        metavar="DATE",
        help="count only matches before this date",
    )
    played = option_values.number_in(int, *LIMITS["played"])
    add("--played", type=played, metavar="N", help="count only the season's first N matches")
    add("--rules", metavar="NAME|FILE.toml", help="such as la-liga or generic; else recognised")
    meetings = ["listed", *map(str, range(1, MAX_MEETINGS + 1))]
    add("--meetings", choices=meetings, metavar="N|listed", help="how often each pair meets")
    for option, read, form, purpose in (
        (
            "--deduct",
            option_values.deduction,
            "TEAM=N[@DATE]",
            "take points away; 0 lifts a preset's",
        ),
        (
            "--award",
            option_values.award,
            '"HOME v AWAY=3-0"',
            "count in the table but not in the fit",
        ),
    ):
        add(option, type=read, metavar=form, help=purpose, action="append", default=[])

    add = parser.add_argument_group("the model").add_argument
    add("--model", choices=["calibrated", "classic"], help="default: calibrated")
    add("--xi", type=option_values.number_in(float, *LIMITS["xi"]), help="time decay per half-week")
    days = option_values.number_in(float, *LIMITS["half_life"])
    add("--half-life", type=days, metavar="DAYS", help="time decay, in place of --xi")
    purpose = "other competitions' results, for the ratings only; repeatable"
    add("--evidence", metavar="FILE", help=purpose, action="append", default=[])
    purpose = "let the bookmakers' prices in the files inform the ratings; default: yes"
    add("--odds", action=BooleanOptionalAction, help=purpose)
    add("--expect", metavar="FILE", help="pre-season points, ratings, or title and relegation odds")
    add(
        "--runs",
        type=option_values.number_in(int, *LIMITS["runs"]),
        metavar="N",
        help="default: 100,000",
    )
    add("--seed", type=option_values.number_in(int, *LIMITS["seed"]), help="default: 1")

    add = parser.add_argument_group("what-ifs").add_argument
    add("--scenario", metavar="NAME", help="one of a project's scenarios, or baseline")
    for option, read_what_if, form, purpose in (
        (
            "--pin",
            option_values.pin,
            '"HOME v AWAY=2-1"',
            "suppose a score, =home, =draw or =away, =TEAM to go through, or a live score: "
            "=1-0@60, =1-0@HT, or =1-0r@60 with a red card for the away side",
        ),
        (
            "--through",
            option_values.through,
            "TEAM=ROUND",
            "suppose that it wins every tie up to and including that round",
        ),
        (
            "--nudge",
            option_values.nudge,
            "TEAM=ATTACK,DEFENCE[@FROM[..TO]]",
            "make a team better, in per cent, in the matches of those dates",
        ),
    ):
        add(option, type=read_what_if, metavar=form, help=purpose, action="append", default=[])
    add("--learn", action="store_true", help="let the ratings learn from the what-ifs")

    add = parser.add_argument_group("charts and cards").add_argument
    for option, form in (("--short-name", "TEAM=NAME"), ("--colour", "TEAM=#RRGGBB")):
        add(option, type=option_values.look, metavar=form, action="append", default=[])


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def keywords(args: Namespace) -> Options:
    """Translate the shared options into the Python API's keywords."""
    if args.as_of is not None and args.played is not None:
        raise InputError("Give either --as-of or --played, not both.")
    if args.xi is not None and args.half_life is not None:
        raise InputError("Give either --xi or --half-life, not both.")
    return Options(
        season=args.season,
        division=args.division,
        sheet=args.sheet,
        date_order=args.date_order,
        encoding=args.encoding,
        columns=args.column,
        same_clubs=args.same_club,
        different_clubs=args.different_clubs,
        saved_aliases=True,
        as_of=args.as_of,
        played=args.played,
        rules=args.rules,
        meetings=int(args.meetings) if (args.meetings or "").isdigit() else args.meetings,
        deduct=args.deduct,
        award=args.award,
        model=args.model,
        xi=args.xi,
        half_life=args.half_life,
        odds=args.odds,
        evidence=args.evidence,
        expect=args.expect,
        runs=args.runs,
        seed=args.seed,
        scenario=args.scenario,
        pins=args.pin,
        through=args.through,
        nudges=args.nudge,
        learn=args.learn or None,
        short_names=args.short_name,
        colours=args.colour,
    )


def request_from(args: Namespace, every_result: bool = False) -> Request:
    """Read the sources and apply the options, as the Python API does."""
    return request_for(args.sources, keywords(args), every_result)


def worded(notes: Iterable[str], project: Project) -> list[str]:
    """Return the engine's notes with the options that would help."""
    notes = advised(notes, project)
    return [_LIFTING_DEDUCTIONS if note == PRESET_DEDUCTIONS else note for note in notes]
