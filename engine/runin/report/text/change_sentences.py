"""Says what has changed since an earlier forecast, and why, in sentences that could be quoted."""

from runin.analysis.changes import Cause, Change, Changes
from runin.analysis.zone_targets import zone_phrase
from runin.competition.match import Match
from runin.grammar import dashed
from runin.report.club_looks import prose_names
from runin.report.knockout_rows import goals_text
from runin.report.text.trend_sentences import change_clause

CAUSE_TITLES: dict[Cause, str] = {
    "own_results": "Own results",
    "rivals_results": "Rivals’ results",
    "ratings": "Change in ratings",
    "corrections": "Corrected results",
    "deductions": "Points deductions",
    "draw": "The draw",
    "fixtures": "Fixture changes",
    "live_scores": "Live scores",
    "what_ifs": "What-ifs",
}
_STORIES = 3
_PHRASES: dict[Cause, str] = {
    "own_results": "their own results",
    "ratings": "the change in the teams’ ratings",
}


def changes_headline(changes: Changes) -> str:
    """Give the biggest move, or say that there is none."""
    if not changes.since:
        return "There is no earlier forecast to compare with."
    if not changes.moves:
        return f"No chance has clearly moved since {changes.since}."
    return move_sentence(changes, changes.moves[0])


def move_sentence(changes: Changes, move: Change) -> str:
    name, aim = prose_names(changes.season.teams)[move.team], zone_phrase(move.zone)
    return f"Since {changes.since}, {change_clause(name, aim, move.was, move.now)}."


def why_sentence(changes: Changes, move: Change) -> str:
    """Name the causes that stand clear of sampling noise, and the result that mattered most."""
    parts = sorted(move.parts.items(), key=lambda part: -abs(part[1]))
    if not parts or abs(move.difference) <= move.noise:
        return ""
    shown = rounded_parts(move)
    clauses = [
        f"{_PHRASES.get(cause, CAUSE_TITLES[cause].lower())} "
        f"{'added' if part > 0 else 'took off'} {abs(shown[cause]):.1f}"
        for cause, part in parts
        if abs(part) > move.noise or cause == parts[0][0]
    ]
    clauses[0] = f"{clauses[0][0].upper()}{clauses[0][1:]} percentage points"
    sentence = ", and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]])) + "."
    if not move.results:
        return sentence
    return f"{sentence} The result that mattered most was {scoreline(changes, move.results[0][0])}."


def change_story(changes: Changes, move: Change) -> str:
    return f"{move_sentence(changes, move)} {why_sentence(changes, move)}".strip()


def biggest_stories(changes: Changes) -> list[str]:
    """Give the few biggest moves with their causes, or say that there is none."""
    stories = [change_story(changes, move) for move in changes.by_team()[:_STORIES]]
    return stories or [changes_headline(changes)]


def changes_summary(changes: Changes) -> str:
    """Give the biggest move and its causes."""
    return change_story(changes, changes.moves[0]) if changes.moves else changes_headline(changes)


def rounded_parts(move: Change) -> dict[Cause, float]:
    """Round the parts to tenths of a percentage point that add up to the difference as printed."""
    exact = {cause: 1000 * part for cause, part in move.parts.items()}
    tenths = {cause: round(part) for cause, part in exact.items()}
    whole = round(10 * (round(100 * move.now.value, 1) - round(100 * move.was.value, 1)))
    if tenths:
        tenths[max(exact, key=lambda cause: abs(exact[cause]))] += whole - sum(tenths.values())
    return {cause: part / 10 for cause, part in tenths.items()}


def scoreline(changes: Changes, match: Match) -> str:
    """Write a result as in "Arsenal 0–2 West Ham", with any shoot-out or award."""
    names = prose_names(changes.season.teams)
    text = f"{names[match.home]} {goals_text(match)} {names[match.away]}"
    if match.status == "awarded":
        return f"{text}, as awarded"
    return f"{text}, {dashed(match.shoot_out)} on penalties" if match.shoot_out else text
