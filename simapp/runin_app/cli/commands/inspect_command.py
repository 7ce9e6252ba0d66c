"""`runin inspect`: how the files were read."""

import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from runin.api.request import request_for
from runin.competition.season import Season
from runin.project.project import Project
from runin.readers.teams.saved_aliases import remember
from runin.report.import_report import (
    group_names,
    headline,
    knockout_rounds,
    particulars,
    set_aside_table,
    sources_table,
)
from runin_app.cli.output import print_json, print_notes, print_table
from runin_app.cli.project_options import add_json_option, add_project_options, keywords, worded

WIDTH = 100
LISTED_ROWS = 40  # Characters. --json has every row.


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add_json_option(parser)
    purpose = "keep the --same-club and --different-clubs answers for every later file"
    parser.add_argument("--remember", action="store_true", help=purpose)


def run(args: Namespace) -> None:
    # The report says which names may be one club, so that question is not raised as an error.
    request = request_for(args.sources, keywords(args), every_result=True, ask=False)
    project, season = request.project, request.project.setup().season
    if args.remember:
        remember(request.options.reading)
    print_notes(worded(project.notes, project))
    if args.json:
        print_json(_facts(project, season))
    else:
        _print_report(project, season)


def _facts(project: Project, season: Season) -> dict[str, object]:
    report = project.origin.report
    generated = sum(match.generated for match in season.remaining)
    return {
        "season": season.label,
        "competition": season.competition,
        "rules": project.rules.name,
        "teams": season.teams,
        "groups": group_names(season),
        "knockout_rounds": knockout_rounds(season),
        "undrawn": len(season.undrawn),
        "played": len(season.results),
        "unplayed_listed": len(season.remaining) - generated,
        "unplayed_generated": generated,
        "total_goals": sum(sum(m.score_as_played or m.score or ()) for m in season.matches),
        "first_date": min((m.date for m in season.matches if m.date), default=None),
        "last_played_date": max((m.date for m in season.results if m.date), default=None),
        "history": [earlier.label for earlier in project.history],
        "with_odds": sum(bool(match.odds) for match in season.matches),
        "evidence": [
            {"competition": each.competition, "season": each.label, "played": len(each.matches)}
            for each in project.evidence
        ],
        "notes": worded(project.notes, project),
        "warnings": worded(report.warnings, project),
        "seasons": report.seasons,
        "divisions": report.divisions,
        "sources": report.sources,
        "set_aside": report.set_aside,
        "proposals": report.proposals,
    }


def _print_report(project: Project, season: Season) -> None:
    report = project.origin.report
    print(f"{' '.join(filter(None, (season.competition, season.label))) or project.name}: ", end="")
    print(headline(season, project.rules))
    lines = [
        particulars(season, project.history, project.evidence),
        f"Teams: {', '.join(season.teams)}",
    ]
    for name, offered in (("Seasons", report.seasons), ("Divisions", report.divisions)):
        lines += [f"{name}: {', '.join(offered)}"] if len(offered) > 1 else []
    for line in filter(None, lines):
        print(textwrap.fill(line, WIDTH, subsequent_indent="  ", break_on_hyphens=False))
    if (read := sources_table(report)).rows:
        print()
        counts = [(name, *rest) for name, _, *rest in read.rows]
        print_table(replace(read, columns=(read.columns[0], *read.columns[2:]), rows=counts))
        for columns in dict.fromkeys(str(row[1]) for row in read.rows):
            print(textwrap.fill(f"Columns: {columns}", WIDTH, subsequent_indent="  "))
    if (aside := set_aside_table(report)).rows:
        print(f"\n{aside.title}")
        rows = [
            (name, textwrap.shorten(str(n), LISTED_ROWS), *rest) for name, n, *rest in aside.rows
        ]
        print_table(replace(aside, rows=rows))
