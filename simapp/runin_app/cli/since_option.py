"""`--since`, which adds what has changed since an earlier forecast, and why."""

import datetime as dt
from argparse import ArgumentParser
from typing import TYPE_CHECKING, Literal

from runin_app.cli import option_values
from runin_app.cli.output import print_table, progress_on_stderr

if TYPE_CHECKING:
    from runin.analysis.changes import Changes
    from runin.api.forecast_api import ForecastResult


def add_since_option(parser: ArgumentParser) -> None:
    purpose = 'add what has changed since this day, and why; "last" is the last update or round'
    parser.add_argument("--since", type=_since, metavar="DATE", help=purpose)


def changes_asked_for(result: "ForecastResult") -> "Changes | None":
    if result.since is None:
        return None
    with progress_on_stderr("Comparing") as progress:
        return result.context().changes(progress)


def changes_json(changes: "Changes | None") -> dict[str, object]:
    if changes is None:
        return {}
    from runin.report.tables.change_tables import change_records

    return {"since": changes.since, "changes": change_records(changes)}


def print_changes(changes: "Changes") -> None:
    """Print the biggest moves in words, and then each team's biggest move in a table."""
    from runin.report.tables.change_tables import what_changed_table
    from runin.report.text.change_sentences import biggest_stories

    print("", *biggest_stories(changes), sep="\n")
    if moves := changes.by_team():
        table = what_changed_table(changes, moves)
        print(f"\n{table.title}. {table.note}\n")
        print_table(table)


def _since(text: str) -> dt.date | Literal["last"]:
    return "last" if text.strip().casefold() == "last" else option_values.date(text)
