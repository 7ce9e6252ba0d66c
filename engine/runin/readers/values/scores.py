"""Parse scores, goals and other numbers as people write them."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from runin.competition.match import MAX_GOALS, Score, Winner
from runin.readers.values.dates import written_date
from runin.readers.vocabulary import is_blank, kinds_in, squashed

DASHES = "-‐‑‒–—―−"
PLAIN_SCORE = rf"\d\d? ?[{DASHES}:] ?\d\d?"
_SPOILT_DASH = "â€“|‚Äì|[?\ufffd]"  # A dash that was decoded with the wrong encoding.
_BETWEEN = rf"(?:\s*+(?:[{DASHES}]++|{_SPOILT_DASH}|[:xX×])\s*+|\s++(?:a|à|to|vs?|zu)\s++)"
_SCORE = re.compile(rf"([^\d]*+)(\d++){_BETWEEN}(\d++)(?![{DASHES}:/.,]\d)(.*)", re.DOTALL)
_PAIR = re.compile(r"^[(\[](\d\d?), ?(\d\d?)[)\]]$")  # As a program saves a list.
_KICKS = re.compile(r"[(\[]\d\d?[)\]]")  # One side's, as in "2 (3) - 2 (4)".
SHOOT_OUT = r"(?i:(?:on |after )?(?:pens|penalties|pen|pso|[ni]\. ?e|t\.?a\.?b|d\.?c\.?r)\b\.?)"
_HALF_TIME_FIRST = re.compile(rf"^\(\d+{_BETWEEN}\d+\)(?=\s*\d)")
_CLOCK = re.compile(r"(\d\d?)[:.h](\d\d)(?::00)?\s*(?:[ap]\.?m\.?|uhr|h)?", re.IGNORECASE)
_WALKOVERS: dict[str, Winner] = {
    **dict.fromkeys(("hw", "hwo", "homewalkover", "wl", "+-"), "home"),
    **dict.fromkeys(("aw", "awo", "awaywalkover", "lw", "-+"), "away"),
    "ll": "neither",
}


class ParsedScore(NamedTuple):
    score: Score | None = None
    remark: str = ""  # Any words with the score or in place of it.
    winner: Winner | None = None  # The winner of a walkover that has no score.
    fault: str = ""


def walkover_winner(text: str) -> Winner | None:
    return _WALKOVERS.get(squashed(text) or re.sub(r"[\s:/]", "", text))


def parse_time(text: str) -> tuple[int, int] | None:
    found = _CLOCK.fullmatch(text.strip())
    if found and int(found[1]) < 25 and int(found[2]) < 60:
        return int(found[1]), int(found[2])
    return None


def is_kick_off(text: str) -> bool:
    """Return whether text is a time, such as 15:00 or 19:45, and not a score, such as 11:10."""
    time = parse_time(text)
    return time is not None and (
        time[1] < 10 or (time[1] > 10 and time[1] % 5 == 0) or ":" not in text or time[0] > 14
    )


def is_mangled_score(text: str) -> bool:
    """Return whether text is a score that a spreadsheet has made a time, as 2:1 becomes 02:01."""
    time = parse_time(text)
    return time is not None and ":" in text and time[0] < 10 and time[1] < 10 and time[1] % 5 > 0


@lru_cache(maxsize=4096)
def parse_score(cell: str, clocks_are_scores: bool = False) -> ParsedScore:
    """Parse a score in one cell, ignoring a half-time score or a shoot-out beside it."""
    text = unicodedata.normalize("NFKC", cell).strip().strip("='\"")
    if clocks_are_scores and (time := parse_time(text)) and time[1] < 15:
        return ParsedScore(time)
    if winner := walkover_winner(text):
        return ParsedScore(remark="walkover", winner=winner)
    if is_blank(text) or is_kick_off(text):
        return ParsedScore()
    text = _PAIR.sub(r"\1-\2", text)
    has_brackets = "(" in text
    text = _HALF_TIME_FIRST.sub("", _KICKS.sub("", text).strip())
    date = None if has_brackets else written_date(text)
    if (date and (date.year is not None or not date.numeric)) or re.fullmatch(r"[34]\d{4}", text):
        return ParsedScore(
            fault=f'a spreadsheet has turned the score into a date ("{cell}"). Format the column '
            "as Text and enter the scores again, or put home and away goals in two columns"
        )
    if (found := _SCORE.fullmatch(text)) and not found[1].endswith(tuple(DASHES)):
        score = int(found[2][:9]), int(found[3][:9])
        if score[0] != score[1] and (kicks := re.match(rf"[\s(]*+{SHOOT_OUT}", found[4])):
            return _before_shoot_out(cell, score, kicks[0], found[4][kicks.end() :])
        return _checked(score, f"{found[1]} {found[4]}".strip())
    if text in ("P", "A"):
        text = f"{text}-{text}"
    if kinds_in(text, "statuses"):
        return ParsedScore(remark=text)
    return ParsedScore(fault=f'"{cell[:40]}" is not a score. Write it as 2-1, or leave it empty')


@lru_cache(maxsize=4096)
def parse_goals(home: str, away: str) -> ParsedScore:
    """Parse a score whose home and away goals are in two cells."""
    one, other = (parse_number(_KICKS.sub("", cell).replace("*", "")) for cell in (home, away))
    if one is None or other is None:
        if winner := walkover_winner(home + away):
            return ParsedScore(remark="walkover", winner=winner)
        if is_blank(home) and is_blank(away):
            return ParsedScore()
        if one is None and other is None and kinds_in(f"{home} {away}".strip(), "statuses"):
            return parse_score(f"{home} {away}")
        if is_blank(home) or is_blank(away):
            return ParsedScore(fault="only one team's goals are given. Give both, or neither")
        wrong = home if one is None else away
        return ParsedScore(fault=f'"{wrong[:40]}" is not a number of goals')
    if one == other == -1:
        return ParsedScore()
    if min(one, other) < 0 or not (one.is_integer() and other.is_integer()):
        return ParsedScore(
            fault=f"goals are whole numbers from 0 up, not {home.strip()} and {away.strip()}"
        )
    return _checked((int(one), int(other)), "")


@lru_cache(maxsize=4096)
def parse_number(cell: str) -> float | None:
    try:
        number = float(unicodedata.normalize("NFKC", cell).replace(",", ".").replace("_", "?"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _before_shoot_out(cell: str, first: Score, word: str, rest: str) -> ParsedScore:
    """Return the match's own score from a cell that may start with the shoot-out's."""
    pairs = re.findall(rf"(\d\d?) ?[{DASHES}:] ?(\d\d?)", rest)
    later = [(int(home), int(away)) for home, away in pairs]
    # openfootball follows the kicks with the scores at full time and half-time: "(0-1, 0-0)".
    has_periods = len(later) > 1 and all(a >= b for a, b in zip(*later[:2], strict=True))
    if later and word.endswith(".") and (has_periods or not rest.lstrip().startswith("(")):
        return ParsedScore(later[0])  # A second leg need not be level: "4-3 pen. 1-0 a.e.t."
    if level := [score for score in later if score[0] == score[1]]:
        return ParsedScore(max(level))  # Any lower one is the score at half-time.
    if later and word.endswith("."):
        return ParsedScore(later[0])
    if later or squashed(word) == "pen":  # The kicks follow, or the goal was a penalty.
        return _checked(first, "")
    return ParsedScore(fault=f'"{cell[:40]}" gives only the shoot-out. Write it as 2-2 (4-3 pens)')


def _checked(score: Score, remark: str) -> ParsedScore:
    if max(score) > MAX_GOALS:
        return ParsedScore(fault=f"{max(score):,} goals is past the limit of {MAX_GOALS} a side")
    return ParsedScore(score, remark)
