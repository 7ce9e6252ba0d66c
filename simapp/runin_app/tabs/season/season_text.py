"""The Season table in words: headings, exact values for hover and screen readers, and the key."""

from string import ascii_lowercase
from typing import TYPE_CHECKING

from runin.analysis.chance import CERTAIN, IMPOSSIBLE, chance_of_any
from runin.grammar import counted, ordinal
from runin.report.text.numbers import format_chance, points_text, signed
from runin.standings.open_goals import OPEN_GOALS
from runin_app.tabs.season.season_rows import Field, Row, Sheet, places_text

if TYPE_CHECKING:
    from runin.analysis.changes import Change, Changes

HEADINGS = {
    "now": ("Now", "Place in the table as it stands"),
    "team": ("Team", "Team"),
    "played": ("Pld", "Matches played"),
    "difference": ("GD", "Goal difference"),
    "points": ("Pts", "Points so far"),
    "projected": (
        "Projected points\nand likely range",
        "Average final points, and the range that four seasons in five end inside",
    ),
    "mean": ("Proj.", "Projected points: the average final total"),
    "name": ("Team", "Team"),
    "group": ("", "Group"),
}
UNSETTLED = {"lots": "a drawing of lots", "decider": "a deciding match"}
_FOOTNOTES = {
    **dict.fromkeys(UNSETTLED, "level on every tie-breaker so far"),
    OPEN_GOALS: "the order depends on scores that you have not picked",
}


def heading(sheet: Sheet, field: Field) -> str:
    if field.kind == "zone":
        return sheet.zones[field.number].name
    if field.kind == "projected" and sheet.awaits_halving:
        return "Projected points\nafter halving"
    return str(field.number + 1) if field.kind == "place" else HEADINGS[field.kind][0]


def explain_heading(sheet: Sheet, field: Field) -> str:
    if field.kind == "zone":
        zone = sheet.zones[field.number]
        if zone.round is not None or zone.name.endswith(f"({places_text(zone, '–')})"):
            return f"Chance of: {zone.name}"
        return f"Chance of: {zone.name} ({places_text(zone, ' to ')})"
    if field.kind == "place":
        return f"Chance of finishing {ordinal(field.number + 1)}"
    return HEADINGS[field.kind][1]


def explain(sheet: Sheet, row: Row, field: Field) -> str:
    if field.kind == "zone":
        lines = _zone(sheet, row, field.number)
    elif field.kind == "place":
        lines = _place(row, field.number)
    elif field.kind in ("name", "group"):
        lines = [row.group] if row.group else []
    else:
        lines = _projection(row) if field.kind in ("projected", "mean") else _record(row)
    return "\n".join([row.standing.team, *lines])


def key(sheet: Sheet, more: str = "") -> str:
    """Explain the marks that are on show."""
    chances = [chance for row in sheet.rows for chance in row.zones if chance.proved]
    marks = {
        "Actual final place" + " and points" * sheet.has_ranges: any(
            row.final for row in sheet.rows
        ),
        more: bool(more),
        "Purple figures: what your what-ifs change": sheet.has_baseline,
        "? No score picked": any(row.standing.open_margins for row in sheet.rows),
        "✓ Certain": CERTAIN in chances,
        "— Impossible": IMPOSSIBLE in chances,
        "• In their own hands": any(any(row.own_hands) for row in sheet.rows),
    }
    parts = [text for text, is_shown in marks.items() if is_shown]
    if sheet.tiebreaks:
        rules = (
            f"({letter}) {_FOOTNOTES.get(rule, f'separated by {rule}')}"
            for letter, rule in zip(ascii_lowercase, sheet.tiebreaks, strict=False)
        )
        parts.append(f"Level on points: {', '.join(rules)}")
    return "      ".join(parts)


def _record(row: Row) -> list[str]:
    now = row.standing
    played = counted(now.played, "match", "matches")
    lines = [
        f"{ordinal(row.place_now)} with {points_text(now.points)} from {played}",
        f"Won {now.wins}, drawn {now.draws}, lost {now.losses}",
        f"Scored {now.goals_for}, conceded {now.goals_against}",
    ]
    if now.open_scores:
        lines.append(
            f"No score picked in {counted(now.open_scores, 'match', 'matches')}, only the result"
        )
    if now.deducted:
        lines.append(f"Points {'deducted' if now.deducted > 0 else 'added'}: {abs(now.deducted)}")
    if row.group:
        lines.insert(0, row.group)
    elif now.group is not None:
        lines.append(f"In group {now.group + 1} after the split, which it cannot leave")
    if now.decided_by in UNSETTLED:
        lines.append(
            f"Level on every tie-breaker so far; it would take {UNSETTLED[now.decided_by]}"
        )
    elif now.decided_by == OPEN_GOALS:
        lines.append("Level on points; the order may depend on scores that you have not picked")
    elif now.decided_by:
        lines.append(f"Level on points; separated by {now.decided_by}")
    return lines


def _projection(row: Row) -> list[str]:
    low, high = row.points_range
    lines = [f"{row.mean_points:.1f} points on average", f"{low} to {high} in four seasons of five"]
    if row.baseline:
        lines.append(f"Without what-ifs: {row.baseline.mean_points:.1f}")
    if row.final:
        lines.append(f"Really ended {ordinal(row.final.place)}, with {row.final.points} points")
    return lines


def _zone(sheet: Sheet, row: Row, number: int) -> list[str]:
    zone, chance = sheet.zones[number], row.zones[number]
    lines = [f"{zone.name}: {format_chance(chance, 2)}"]
    if chance.proved:
        good, bad = ("Clinched", "Eliminated") if zone.wanted else ("Doomed", "Safe")
        lines.append(f"{good if chance.value else bad}, whatever happens")
    if row.own_hands[number]:
        effect = "secures this or better" if zone.wanted else "avoids this"
        lines.append(f"In their own hands: winning every match {effect}")
    if row.baseline:
        lines.append(f"Without what-ifs: {format_chance(row.baseline.zones[number], 2)}")
    if sheet.changes and (move := row.moves[number]):
        lines += ["", *_move(sheet.changes, move)]
    return lines


def _move(changes: "Changes", move: "Change") -> list[str]:
    from runin.report.text.change_sentences import CAUSE_TITLES, rounded_parts, scoreline

    way = "Up" if move.difference > 0 else "Down"
    lines = [f"{way} from {format_chance(move.was)} since {changes.since}"]
    if parts := {cause: part for cause, part in rounded_parts(move).items() if part}:
        lines[0] += ", in percentage points:"
        lines += [f"{signed(part, 1)}  {CAUSE_TITLES[cause]}" for cause, part in parts.items()]
    if move.results:
        lines += ["", "What mattered most:"]
        lines += [f"{signed(100 * by, 1)}  {scoreline(changes, m)}" for m, by in move.results]
    return lines


def _place(row: Row, number: int) -> list[str]:
    place = ordinal(number + 1)
    lines = [f"{place}: {format_chance(row.places[number], 2)}"]
    if 0 < number < len(row.places) - 1:
        lines.append(
            f"{place} or better: {format_chance(chance_of_any(row.places, 0, number + 1), 2)}"
        )
    if row.baseline:
        lines.append(f"Without what-ifs: {format_chance(row.baseline.places[number], 2)}")
    if row.final and row.final.place == number + 1:
        lines.append("This is where they really finished")
    return lines
