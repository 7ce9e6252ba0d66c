"""Tabulates what has changed since an earlier forecast, for readers and for programs."""

from collections.abc import Sequence

from runin.analysis.changes import USUAL_CAUSES, Change, Changes
from runin.report.content import Cell, Column, Table
from runin.report.tables.forecast_tables import TEAM
from runin.report.text import change_sentences
from runin.report.text.change_sentences import CAUSE_TITLES, rounded_parts


def what_changed_table(changes: Changes, moves: Sequence[Change] | None = None) -> Table:
    """Tabulate these moves, or all of them, with their parts in percentage points."""
    moves = changes.moves if moves is None else moves
    parts = [rounded_parts(move) for move in moves]
    causes = [c for c in CAUSE_TITLES if c in USUAL_CAUSES or any(each.get(c) for each in parts)]
    columns = [TEAM, Column("Chance of"), Column("Was", "chance"), Column("Now", "chance")]
    titles = ("Change", *(CAUSE_TITLES[cause] for cause in causes))
    columns += [Column(title, "number", signed=True) for title in titles]
    rows: list[list[Cell]] = [
        [
            *(move.team, move.zone.name, move.was, move.now, round(sum(each.values()), 1)),
            *(each.get(cause, 0.0) for cause in causes),
            change_sentences.scoreline(changes, move.results[0][0]) if move.results else None,
        ]
        for move, each in zip(moves, parts, strict=True)
    ]
    return Table(
        f"What changed since {changes.since}" if changes.since else "What changed",
        [*columns, Column("Result that mattered most")],
        rows,
        change_sentences.changes_summary(changes),
        "Changes are in percentage points.",
    )


def change_records(changes: Changes) -> list[dict[str, object]]:
    """Return a JSON record for each move, whose `parts` add up to `now` less `was`."""
    return [
        {
            "team": move.team,
            "zone": move.zone.name,
            "was": move.was.value,
            "now": move.now.value,
            "parts": dict(move.parts),
            "results": [
                {"home": m.home, "away": m.away, "date": m.date, "score": m.score, "moved": moved}
                for m, moved in move.results
            ],
            "sentence": change_sentences.change_story(changes, move),
        }
        for move in changes.moves
    ]
