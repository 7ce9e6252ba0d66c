"""Parse a result that is typed into one cell, and format a result for such a cell."""

import re

from runin.competition.amendments import MatchResult
from runin.competition.match import Match
from runin.errors import InputError
from runin.grammar import dashed
from runin.readers.values.extra_time import decider_in_score
from runin.readers.values.scores import DASHES, parse_score
from runin.readers.values.status import resolve_result

_SCORE = rf"(\d\d?) ?[{DASHES}:] ?(\d\d?)"
_WALKOVERS = {"home": "H–W", "away": "A–W", "neither": "L–L"}
_UNPLAYED = {"postponed": "P–P", "abandoned": "A–A"}


def typed_result(text: str, match: Match) -> MatchResult:
    """Read what a file's score cell may hold, or two numbers as a number pad gives them."""
    if found := re.fullmatch(r"(\d\d?)[\W_]+(\d\d?)|(\d)(\d)", text.strip()):
        return MatchResult((int(found[1] or found[3]), int(found[2] or found[4])))
    read = resolve_result(parse_score(text), "", "", "", match.home, match.away)
    result = MatchResult(read.score, read.status, read.winner)
    if read.fault or (read.note and result == MatchResult()):
        raise InputError(
            f'"{text[:20]}" is not a score. Type it like 2-1, home goals first, or H-W or A-W for '
            "a walkover."
        )
    return _with_decider(result, text, match) if result.status == "normal" else result


def result_cell(result: MatchResult) -> str:
    if result.score is None:
        return _UNPLAYED.get(result.status, "")
    if result.score == (0, 0) and result.winner in _WALKOVERS:
        return _WALKOVERS[result.winner]
    score = dashed(result.score)
    if result.shoot_out:
        return f"{score} ({dashed(result.shoot_out)} pens)"
    if result.shoot_out_winner:
        return f"{score} ({result.shoot_out_winner} on pens)"
    return score + " aet" * result.extra_time


def _with_decider(result: MatchResult, text: str, match: Match) -> MatchResult:
    """Add the extra time and shoot-out that the text gives beside the score."""
    if result.score is None:
        return result
    found = decider_in_score(text, result.score)
    kicks = found.shoot_out
    # In a knockout, a second score that is too high for half-time can only be the kicks.
    if match.knockout and not kicks and len(pairs := re.findall(_SCORE, text)) == 2:
        home, away = map(int, pairs[1])
        kicks = (home, away) if home > result.score[0] or away > result.score[1] else None
    return result._replace(extra_time=found.extra_time, shoot_out=kicks)
