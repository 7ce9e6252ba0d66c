"""Work out each row's extra time and shoot-out, from its score, its notes and their own columns."""

from collections.abc import Sequence

from runin.competition.match import Score, Side
from runin.readers.assemble.table_body import TableBody
from runin.readers.formats.grid import map_distinct
from runin.readers.values.extra_time import (
    Decider,
    decider_in_note,
    decider_in_score,
    says_extra_time,
)
from runin.readers.values.remarks import teams_named
from runin.readers.values.scores import parse_goals, parse_score
from runin.readers.vocabulary import is_value

FEWEST_KICKS = 3  # Fewer in a column of penalties were scored in play.

Scores = Sequence[Score | None]


def scores_and_deciders(scores: Scores, body: TableBody) -> tuple[Scores, list[Decider]]:
    """Return each score with its extra time and without its kicks, and how the match ended."""
    kicks = map_distinct(_shoot_out, _pairs(body, "kicks"))
    at_90 = _pairs(body, "at_90")
    scores = map_distinct(_without_kicks, scores, kicks, at_90, _pairs(body, "extra_time"))
    extra = _extra_goals(scores, body)
    if any(extra) and not any(at_90):
        scores, at_90 = _with_extra_time(scores, extra)
    flags = map_distinct(_is_flagged, _cells(body, "extra_time"), _cells(body, "duration"))
    written = body.column("score")
    if "home_goals" in body.layout.roles:
        written = map_distinct("{}-{}".format, *map(body.column, ("home_goals", "away_goals")))
    notes = map_distinct("{} {}".format, body.column("status"), body.column("notes"))
    deciders = []
    for n, (score, winner) in enumerate(zip(scores, _cells(body, "kicks_winner"), strict=True)):
        if score is None:
            side = _side(winner, body.homes[n], body.aways[n]) if winner else None
            deciders.append(Decider(shoot_out_winner=side))
            continue
        found = decider_in_score(written[n], score)
        if body.layout.away_first and any(found):
            found = _turned(decider_in_score(written[n], (score[1], score[0])))
        if kicks[n] or extra[n] or flags[n] or winner or notes[n].strip():
            teams = body.homes[n], body.aways[n]
            noted = decider_in_note(notes[n], score, *teams)
            extra_time = any((found.extra_time, noted.extra_time, extra[n], flags[n]))
            shoot_out = kicks[n] or found.shoot_out or noted.shoot_out
            found = Decider(
                extra_time,
                (at_90[n] or found.score_at_90) if extra_time else None,
                shoot_out,
                None if shoot_out else _side(winner, *teams) or noted.shoot_out_winner,
            )
        deciders.append(found)
    return scores, deciders


def _cells(body: TableBody, kind: str) -> list[str]:
    columns = body.layout.deciders.get(kind)
    return [row[columns[0]] for row in body.rows] if columns else [""] * len(body.rows)


def _pairs(body: TableBody, kind: str) -> Scores:
    """Read the figures of a kind, from one column of scores or from one column for each side."""
    columns = body.layout.deciders.get(kind, ())
    if len(columns) == 2:
        cells = ([row[index] for row in body.rows] for index in columns)
        return [result.score for result in map_distinct(parse_goals, *cells)]
    scores = [result.score for result in map_distinct(parse_score, _cells(body, kind))]
    return [s and (s[1], s[0]) for s in scores] if body.layout.away_first else scores


def _shoot_out(kicks: Score | None) -> Score | None:
    return kicks if kicks and kicks[0] != kicks[1] and sum(kicks) >= FEWEST_KICKS else None


def _without_kicks(
    score: Score | None, kicks: Score | None, at_90: Score | None, extra: Score | None
) -> Score | None:
    """Subtract a shoot-out's kicks from a full-time score to which the source has added them."""
    if score and kicks and (rest := _less(score, kicks)):
        # Only a second leg can go to kicks when it is not level, and then it has few goals.
        is_added = rest[0] == rest[1] or min(kicks) >= 2
        adds_up = at_90 and _less(rest, at_90) == (extra or (0, 0))
        return rest if is_added or adds_up else score
    return score


def _less(score: Score, part: Score) -> Score | None:
    rest = score[0] - part[0], score[1] - part[1]
    return rest if min(rest) >= 0 else None


def _extra_goals(scores: Scores, body: TableBody) -> Scores:
    """Read the column of extra time. Noughts mean none, if most decided matches have them."""
    extra = [e if s else None for s, e in zip(scores, _pairs(body, "extra_time"), strict=True)]
    decided = [e for s, e in zip(scores, extra, strict=True) if s and s[0] != s[1]]
    if 2 * decided.count((0, 0)) > len(decided):
        return [None if goals == (0, 0) else goals for goals in extra]
    return extra


def _with_extra_time(scores: Scores, extra: Scores) -> tuple[Scores, Scores]:
    """Return the scores after extra time and before it, judging the column as a whole.

    It may hold the score at the end, or only the goals of extra time, which the main score may
    or may not include.
    """
    rows = list(zip(scores, extra, strict=True))
    both = [(score, goals) for score, goals in rows if score and goals]
    level = sum(home == away for (home, away), _ in both)
    if all(_less(goals, score) for score, goals in both):
        if level < len(both) and all(score == goals for score, goals in both):
            return scores, [None] * len(rows)
        return [goals or score for score, goals in rows], scores
    before = [_less(score, goals) for score, goals in both]
    if all(before) and sum(s[0] == s[1] for s in before if s) > level:
        return scores, [score and goals and _less(score, goals) for score, goals in rows]
    return [(s[0] + goals[0], s[1] + goals[1]) if s and goals else s for s, goals in rows], scores


def _is_flagged(extra_time: str, duration: str) -> bool:
    is_ticked = is_value(extra_time, "yes") and not is_value(extra_time, "no")
    return is_ticked or says_extra_time(f"{extra_time} {duration}")


def _side(winner: str, home: str, away: str) -> Side | None:
    named = set(teams_named(winner, home, away))
    return named.pop() if len(named) == 1 else None


def _turned(found: Decider) -> Decider:
    at_90, kicks = (pair and (pair[1], pair[0]) for pair in (found.score_at_90, found.shoot_out))
    return found._replace(score_at_90=at_90, shoot_out=kicks)
