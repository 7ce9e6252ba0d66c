"""Prints the next round, for the commands that include it."""

import textwrap

from runin.report.content import Table
from runin.report.round_report import RoundReport
from runin_app.cli.output import WIDTH, print_table


def print_round(found: RoundReport, *, has_matches: bool = True) -> None:
    """Print the round's matches, any team's view of them, and the permutations."""
    if has_matches:
        _print_titled(found.matches_table())
    if found.guide and found.preview.open:
        _print_titled(found.cheering_table())
        for name, extreme in found.extreme_records().items():
            _print_paragraph(f"{name.capitalize()} results: {extreme['sentence']}")
    if (table := found.permutations_table()).rows:
        print(f"\n{table.title}")
        for *_, sentence in table.rows:
            _print_paragraph(str(sentence))


def _print_titled(table: Table) -> None:
    print(f"\n{table.title}", textwrap.fill(table.caption, WIDTH), sep="\n")
    if table.rows:
        print_table(table)


def _print_paragraph(text: str) -> None:
    print(textwrap.fill(text, WIDTH, initial_indent="- ", subsequent_indent="  "))
