"""Find the columns that tell of extra time and shoot-outs."""

import re
from collections.abc import Sequence

from runin.readers.columns.by_content import ColumnSample
from runin.readers.columns.by_header import LONGEST_HEADING, heading_words, roles_named

_KICKS = r"(?:penalty )?(?:shoot ?outs?|pens?|penal\w+|pso|pks?)"
_WINNER = r"(?:id )?(?:winner|vencedor|ganador|vainqueur)(?: id)?"
_NUMBER = r"(?:match ?|game ?)?(?:num|number|no|nr)"
_KINDS = {
    "kicks_winner": rf"{_KICKS} {_WINNER}|{_WINNER} (?:on |of )?{_KICKS}|won on {_KICKS}",
    "kicks": rf"{_KICKS}|(?<=^score )p|(?<=^score [12] )p",
    "extra_time": r"(?:after )?extra ?time|a?et",
    "at_90": r"regular ?time|normal ?time|(?:at |after )?90(?: min\w*)?",
    "duration": r"duration|decided (?:by|in)",
}


def decider_columns(headings: Sequence[str], sample: ColumnSample) -> dict[str, tuple[int, ...]]:
    """Give each kind that the table has its one column, or its home and away columns."""
    found: dict[str, dict[str, int]] = {}
    texts = list(map(_spaced, headings))
    for index, text in enumerate(texts):
        if text == "winner" and "first shooter" in texts:
            text = "shootout winner"
        for kind, pattern in _KINDS.items():
            rest, count = re.subn(rf"\b(?:{pattern})\b", "", text)
            if count and (side := _side_named(rest.strip())):
                # A column of 0 and 1 says only whether there was a shoot-out.
                figures = r"\d\D+\d" if side == "both" else r"\d"
                if kind != "kicks" or sample.share(index, re.compile(figures).search) > 0.5:
                    found.setdefault(kind, {}).setdefault(side, index)
                break
    return {
        kind: (sides["home"], sides["away"]) if "both" not in sides else (sides["both"],)
        for kind, sides in found.items()
        if "both" in sides or len(sides) == 2
    }


def _spaced(heading: str) -> str:
    return " ".join(heading_words(heading[:LONGEST_HEADING]))


def _side_named(rest: str) -> str:
    """Return whose figure the rest of a heading says this is, or nothing if it is no figure."""
    roles = set(roles_named(rest))
    sides = (side for side in ("home", "away") if {side, f"{side}_goals"} & roles)
    return next(sides, "both" if not rest or "score" in roles else "")


def number_column(headings: Sequence[str]) -> int | None:
    """Find the column of the source's own numbers for its matches."""
    named = (re.fullmatch(_NUMBER, _spaced(heading)) for heading in headings)
    return next((index for index, found in enumerate(named) if found), None)
