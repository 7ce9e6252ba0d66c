"""`runin match`: the chances of any pairing."""

from argparse import ArgumentParser, Namespace

import runin
from runin.analysis.match_preview import MatchPreview
from runin.report.charts.match_charts import (
    GOAL_LINES,
    LIKELIEST_SCORES,
)
from runin.report.text.live_text import state_record
from runin_app.cli.export_options import add_out_options, check_out, export
from runin_app.cli.output import print_heading, print_json, print_notes, print_table
from runin_app.cli.project_options import add_json_option, add_project_options, keywords, worded


def add_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    add = parser.add_argument_group("the match").add_argument
    add("--home", required=True, metavar="TEAM")
    add("--away", required=True, metavar="TEAM")
    add("--neutral", action="store_true", help="neither side is at home")
    add_json_option(parser)
    add_out_options(parser)


def run(args: Namespace) -> None:
    check_out(args)
    result = runin.match(args.sources, args.home, args.away, neutral=args.neutral, **keywords(args))
    match, half, fit, report = result.full_time, result.half_time, result.model, result.report()
    notes = worded(result.plain_notes(), result.project)
    print_notes(notes)
    export(args, report)
    if args.json:
        print_json(
            {
                "home": match.home,
                "away": match.away,
                "neutral": match.neutral,
                **({"away_is_host": True} if match.away_is_host else {}),
                **({"in_play": state_record(match.in_play)} if match.in_play else {}),
                "as_of": result.project.setup().as_of,
                "model": fit.kind,
                "rho": fit.rho,
                "home_advantage": fit.home_advantage,
                "log_likelihood": fit.log_likelihood,
                "notes": notes,
                **_figures(match),
                "market": match.market,
                "half_time": _figures(half),
            }
        )
    else:
        print_heading(report.about)
        print(report.title, *result.sentences(), sep="\n")
        for table in report.tables:
            print()
            print_table(table)


def _figures(match: MatchPreview) -> dict[str, object]:
    scores = match.scores
    return {
        "expected_goals": match.expected_goals,
        "outcome": scores.outcome,
        "outcome_unadjusted": match.unadjusted.outcome,
        "both_score": scores.both_score,
        **{f"over_{line}".replace(".", "_"): scores.over(line) for line in GOAL_LINES},
        "likeliest": [
            {"score": score, "chance": chance}
            for score, chance in scores.likeliest(LIKELIEST_SCORES)
        ],
        "matrix": scores.matrix,
    }
