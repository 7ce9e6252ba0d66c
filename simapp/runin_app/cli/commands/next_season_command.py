"""`runin next-season`: start the following season as a new project."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from runin.api.next_season_api import next_season
from runin.errors import InputError
from runin.files import is_same_file
from runin.project.from_sources import PROJECT_SUFFIX, is_project_file
from runin.project.rollover.next_season import season_summary
from runin_app.cli import option_values
from runin_app.cli.export_options import add_overwrite_option
from runin_app.cli.output import print_json, print_notes
from runin_app.cli.project_options import add_json_option, add_project_options, keywords
from runin_app.cli.save_project import save


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the new season").add_argument
    for option, purpose in (
        ("--drop", 'a team that leaves; default: those going up or down; "" for none'),
        ("--add", 'a team that joins; default: enough to fill the places; "" for none'),
    ):
        add(option, action="append", metavar="TEAM", help=purpose)
    add("--group", type=_in_group, action="append", metavar="TEAM=GROUP", help="a team's group")
    add("--start", type=option_values.date, metavar="DATE", help="the day of the first round")
    add("--label", metavar="NAME", help="the season's name, such as 2027-28")
    add("--out", type=Path, metavar=f"FILE{PROJECT_SUFFIX}", help="save it; else only describe it")
    add_overwrite_option(add)
    add_project_options(parser)
    add_json_option(parser)


def run(args: Namespace) -> None:
    if args.out and not is_project_file(str(args.out)):
        raise InputError(f"Cannot write {args.out}: a project's name ends in {PROJECT_SUFFIX}.")
    if args.out and any(is_same_file(path, args.out) for path in args.opened):
        raise InputError(f"{args.out} holds the old season. Save the new one under another name.")
    project, dropped, added, notes = next_season(
        args.sources,
        drop=args.drop,
        add=args.add,
        groups=dict(args.group or ()),
        start=args.start,
        label=args.label,
        **keywords(args),
    )
    print_notes(notes)
    if args.out:
        save(args, project)
    print(f"Wrote {args.out}" if args.out else "Add --out FILE.runin to save it.", file=sys.stderr)
    if args.json:
        print_json(
            {
                "season": project.season.label,
                "rules": project.rules.name,
                "teams": project.season.teams,
                "dropped": [move._asdict() for move in dropped],
                "added": [move._asdict() for move in added],
                "fixtures": len(project.season.matches),
                "notes": notes,
            }
        )
        return
    print(season_summary(project))
    for title, moves in (("Out", dropped), ("In", added)):
        for move in moves:
            print(f"{title + ':':<5}{move}")


def _in_group(text: str) -> tuple[str, str]:
    team, _, group = map(str.strip, text.rpartition("="))
    if not (team and group):
        raise ArgumentTypeError(f'write it as "TEAM=GROUP", not "{text}"')
    return team, group
