"""`--out`, and the options that choose what it writes. Nothing heavy loads without it."""

import re
import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from runin.analysis.clinching.proofs import Proofs
from runin.analysis.zone_targets import find_zone
from runin.api.forecast_api import ForecastResult, catalogue_item
from runin.api.result import MissingFontWarning, export_report, only_part
from runin.competition.rules import Zone
from runin.competition.zones import zones_for
from runin.errors import InputError
from runin.export.write import FORMATS, check_card_path, check_path
from runin.progress import Progress
from runin.project.from_sources import is_project_file
from runin.project.project import Project
from runin.report.report import Report
from runin.simulation.forecast import Forecast
from runin.simulation.setup import MAX_RUNS
from runin_app.cli import option_values
from runin_app.cli.card_options import add_card_options, card_from, card_keywords
from runin_app.cli.output import print_notes, progress_on_stderr

if TYPE_CHECKING:
    from runin.analysis.events.conditions import Condition

_SEASON_OPTIONS = ("simulated_seasons", "scorelines", "finishing")
_NEED_OUT = ("card", "table", "chart", "focus", "focus_zone", "full_report", *_SEASON_OPTIONS)
_SPELLING = {"focus": "team", "focus_zone": "zone"}


def add_out_options(parser: ArgumentParser) -> Callable[..., Any]:
    """Add --out, --table and --chart, and return the function that adds to their group."""
    add = parser.add_argument_group("export").add_argument
    add("--out", type=Path, metavar="FILE", help=f"write a file: {' '.join(FORMATS)}")
    add("--table", metavar="NAME", help="write just this table; a wrong name lists them")
    add("--chart", metavar="NAME", help="write just this chart; a wrong name lists them")
    return add


def add_export_options(parser: ArgumentParser, focus: bool = True) -> None:
    """Add a forecast's export options. Without `focus`, the command adds --team and --zone."""
    add = add_out_options(parser)
    if focus:
        add("--team", dest="focus", metavar="TEAM", help="export this team's report or answers")
        add("--zone", dest="focus_zone", metavar="ZONE", help="the zone that they are about")
    add("--full-report", action="store_true", help="make .html the long report, not the short page")
    add_overwrite_option(add)
    count = option_values.number_in(int, 1, MAX_RUNS)
    add("--simulated-seasons", type=count, metavar="N", help="write N final tables, as CSV")
    add("--scorelines", action="store_true", help="write their scores in place of their tables")
    add(
        "--finishing",
        type=_finishing,
        metavar="TEAM=PLACE",
        help="only seasons that end so; PLACE may be a round or a zone",
    )
    add_card_options(parser)


def add_overwrite_option(add: Callable[..., Any]) -> None:
    purpose = "let --out FILE.runin replace a project even if work in it is lost"
    add("--overwrite", action="store_true", help=purpose)


def check_out(args: Namespace, project: Project | None = None) -> None:
    """Refuse a mistaken export before any work is done. Give the project of a forecast."""
    given = [name for name in _NEED_OUT if getattr(args, name, None)]
    flags = [f"--{_SPELLING.get(name, name).replace('_', '-')}" for name in given]
    has_card = card_from(args) is not None
    if args.out is None:
        if given:
            raise InputError(f"{flags[0]} chooses what to export: add --out FILE.")
        return
    if project is not None and _saves_project(args):
        if given:
            raise InputError(f"{flags[0]} chooses what to export, but a project holds everything.")
        from runin_app.cli.save_project import check_save

        check_save(args, project)
        return
    holds = check_path(args.out).holds
    wants_seasons = any(name in given for name in _SEASON_OPTIONS)
    if bool(args.table) + bool(args.chart) + wants_seasons + has_card > 1:
        raise InputError(
            "Export one thing at a time: a table, a chart, a card or simulated seasons."
        )
    if has_card:
        check_card_path(args.out)
    if args.chart and holds in ("table", "tables"):
        raise InputError(f"Cannot write {args.out}: save a chart as .png, .svg or .pdf.")
    if wants_seasons:
        from runin.export.seasons_csv import check_seasons_path

        check_seasons_path(args.out)
    if project is not None and hasattr(args, "finishing"):
        team, _ = _focus(args, project)
        has_team = bool(team or getattr(args, "team", None))
        catalogue_item(args.table, args.chart, has_team=has_team, advice="add --team TEAM")
        _finish(args, project)


def export(args: Namespace, report: Report) -> None:
    """Write to --out, if it was given. --table and --chart pick a part by its title."""
    if args.out is None:
        return
    with _exporting() as progress:
        alt_text = export_report(args.out, only_part(report, args.table, args.chart), progress)
    _announce(args.out, alt_text)


def export_forecast(
    args: Namespace, result: ForecastResult, team: str | None, zone: str | None
) -> None:
    """Write a forecast's export, its simulated seasons or its project to --out, if it was given."""
    if args.out is None:
        return
    alt_text = ""
    if _saves_project(args):
        from runin_app.cli.save_project import save

        save(args, result.project)
    elif any(getattr(args, name) for name in _SEASON_OPTIONS):
        _export_seasons(args, result.project, result.simulation, result.prove())
    elif args.card:
        with _exporting() as progress:
            card = result.card(args.card, progress=progress, **card_keywords(args, team, zone))
            alt_text = card.export(args.out)
    else:
        with _exporting() as progress:
            alt_text = result.export(
                args.out,
                table=args.table,
                chart=args.chart,
                team=team,
                zone=zone,
                full_report=args.full_report,
                progress=progress,
            )
    _announce(args.out, alt_text)


@contextmanager
def _exporting() -> Iterator[Progress]:
    """Show an export's progress, and then a note for each font that it lacked."""
    with (
        warnings.catch_warnings(record=True) as caught,
        progress_on_stderr("Exporting") as progress,
    ):
        warnings.simplefilter("always", MissingFontWarning)
        yield progress
    print_notes(str(each.message) for each in caught)


def _announce(path: Path, alt_text: str) -> None:
    print(f"Wrote {path}", file=sys.stderr)
    if alt_text:
        print(f"Alt text: {alt_text}", file=sys.stderr)


def _saves_project(args: Namespace) -> bool:
    return hasattr(args, "finishing") and is_project_file(str(args.out))


def _export_seasons(args: Namespace, project: Project, forecast: Forecast, proofs: Proofs) -> None:
    from runin.export.seasons_csv import write_seasons
    from runin.report.season_search import check_possible
    from runin.report.text.event_sentences import clause

    conditions = _finish(args, project)
    check_possible(forecast, conditions, proofs)
    count = args.simulated_seasons or 1
    with progress_on_stderr("Exporting") as progress:
        written = write_seasons(
            args.out,
            forecast,
            count,
            project.name,
            scorelines=args.scorelines,
            conditions=conditions,
            progress=progress,
        )
    if written < count:
        wanted = clause(conditions, forecast.setup)
        print_notes([f"The search found only {written:,} of the {count:,} in which {wanted}."])


def _focus(args: Namespace, project: Project) -> tuple[str | None, Zone | None]:
    team, zone = getattr(args, "focus", None), getattr(args, "focus_zone", None)
    zones = zones_for(project.rules, project.schedule.season)
    return (
        project.season.find_team(team) if team else None,
        find_zone(zones, zone) if zone else None,
    )


def _finish(args: Namespace, project: Project) -> "list[Condition]":
    if not args.finishing:
        return []
    from runin.analysis.events.condition_parser import parse_condition
    from runin.analysis.events.question_terms import QuestionTerms

    team, place = args.finishing
    test = place if isinstance(place, str) else f"place = {place}"
    return [parse_condition(f"{team}: {test}", QuestionTerms(project.setup()))]


def _finishing(text: str) -> tuple[str, int | str]:
    if found := re.fullmatch(r"(.+)=\s*(?:(\d{1,3})(?:st|nd|rd|th)?|([^\W\d].*))", text.strip()):
        return found[1].strip(), found[3] or int(found[2])
    raise ArgumentTypeError(f'write "{text}" like "Leicester=1" or "Spain=Final"')
