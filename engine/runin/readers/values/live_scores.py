"""Parse the score of a match in play as people type it, such as 1-0 60' or 2-2r 90+3."""

import re
import unicodedata

from runin.competition.match import (
    FULL_TIME,
    HALF_TIME,
    MAX_ADDED_TIME,
    MAX_GOALS,
    MAX_RED_CARDS,
    PERIOD_ENDS,
    InPlay,
)
from runin.errors import InputError
from runin.readers.values.scores import DASHES

_BREAKS = {
    **dict.fromkeys(("ht", "h t", "half time", "halftime"), HALF_TIME),
    **dict.fromkeys(("et", "extra time"), FULL_TIME),
    **dict.fromkeys(("et ht", "etht"), PERIOD_ENDS[2]),
    **dict.fromkeys(("aet", "a e t", "pens", "penalties"), PERIOD_ENDS[3]),
}
_FILLER = re.compile(r"['’‘′´`\"”@,.()\[\]\u0301]|(?<![a-z])(?:at|after|min(?:ute)?s?|cards?)\b")
_LIVE = re.compile(
    rf"(?P<home>\d{{1,9}}) ?(?P<home_reds>r*)(?: ?[{DASHES}:] ?| )"
    r"(?P<away>\d{1,9})(?: ?(?P<away_reds>r+))?(?!\d) ?"
    r"(?:(?P<minute>\d{1,9})(?:st|nd|rd|th|m)?(?: ?\+ ?(?P<added>\d{0,9}))?"
    rf"|(?P<pause>{'|'.join(_BREAKS)}))"
    r"(?P<cards>(?: (?:\d )?(?:reds? (?:home|away)|(?:home|away) reds?))*)"
)
_CARDS = re.compile(r"(?:(\d) )?(?:reds? (home|away)|(home|away) reds?)")


def parse_live_score(text: str) -> InPlay | None:
    """Return the match in play that the text describes, or None if it has no score and minute.

    An r beside a side's goals is a red card for that side, as is "red home" or "red away".
    """
    plain = _FILLER.sub(" ", unicodedata.normalize("NFKC", text).casefold())
    plain = re.sub(rf"(?<=[a-z])[{DASHES}](?=[a-z])", " ", plain)
    if not (found := _LIVE.fullmatch(" ".join(plain.split()))):
        return None
    reds = {side: len(found[f"{side}_reds"] or "") for side in ("home", "away")}
    for count, after, before in _CARDS.findall(found["cards"]):
        reds[after or before] += int(count or 1)
    score, added = (int(found["home"]), int(found["away"])), int(found["added"] or 0)
    minute = _BREAKS[found["pause"]] if found["pause"] else int(found["minute"])
    faults = {
        f"a side can score at most {MAX_GOALS}": max(score) > MAX_GOALS,
        f"a match has {FULL_TIME} minutes, or 120 with extra time": minute > PERIOD_ENDS[-1],
        "added time follows minute 45, 90, 105 or 120": added and minute not in PERIOD_ENDS,
        f"added time can be at most {MAX_ADDED_TIME} minutes": added > MAX_ADDED_TIME,
        f"a side can have at most {MAX_RED_CARDS} red cards": max(reds.values()) > MAX_RED_CARDS,
    }
    if fault := next((fault for fault, is_found in faults.items() if is_found), None):
        raise InputError(f'"{text}" is not a live score: {fault}.')
    return InPlay(score, minute, added, bool(found["pause"]), (reds["home"], reds["away"]))
