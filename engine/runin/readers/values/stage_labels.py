"""Read the labels of a competition's parts: groups, knockout rounds and half-year tournaments."""

import re
from functools import cache, lru_cache

from runin.readers.vocabulary import is_value, kinds_in, listed, squashed, words_of

FIRST_TOURNAMENT, SECOND_TOURNAMENT = "first tournament", "second tournament"
UNNAMED_ROUND = "Knockout"
LONGEST_LABEL = 200

_GROUP_ID = r"(?:[A-Za-z]\d?|\d\d?|[IVX]{2,4})"
_SEMESTER = re.compile(r"(?i)\b([12])\s?(?:[°ºo.]|er|do|nd|st)?\s?semest(?:re|er)\b")
_PIECES = re.compile(r"[,:|()]|\s[-–—]\s")
_LAST_ROUND = re.compile(r"(.*?)\b(([^\W\d]++) ?\d\d?|\d\d?[.ªº°]? ([^\W\d]++))")
_LEG = re.compile(
    r"(?i)\b(?:(?:1st|2nd|first|second) leg|(?:leg|game|match) \d|replays?|ida|vuelta|volta"
    r"|aller|retour|andata|ritorno|hinspiel|rückspiel)\b"
)
_SLOT = re.compile(r"[1-4] ?[A-L](?:/?[A-L])*|[A-L][1-4]|(?:[WL]|RU)[ -]?(?:[QS]F)? ?\d{1,3}")


@cache
def _group_pattern() -> re.Pattern[str]:
    words = "|".join(sorted(listed("values", "group")))
    return re.compile(rf"(?<![^\W_])((?i:{words}))[ _]({_GROUP_ID})(?![\w/])")


@lru_cache(maxsize=4096)
def group_in(text: str) -> str:
    """Return the group that a label names, as "Group A" for "GROUP_A", or nothing."""
    found = _group_pattern().search(text)
    return f"{found[1].title()} {found[2].upper()}" if found else ""


def without_group(text: str) -> str:
    return _group_pattern().sub("", text).strip(" ,-–:") if group_in(text) else text


@lru_cache(maxsize=4096)
def split_round(text: str) -> tuple[str, str]:
    """Split a label such as "Ligue 1 - Journée 3" into the competition and the round, if any."""
    found = _LAST_ROUND.fullmatch(text.strip()[:LONGEST_LABEL])
    if found and is_value(found[3] or found[4], "round"):
        return found[1].strip(" ,-–:|"), found[2]
    return text, ""


def group_named(cell: str) -> str:
    """Return the group in a cell of a column of groups, where a letter alone is enough."""
    cell = cell.strip()
    return f"Group {cell.upper()}" if re.fullmatch(_GROUP_ID, cell) else group_in(cell) or cell


@lru_cache(maxsize=4096)
def half_year_in(text: str) -> str:
    """Return "Apertura" or the like, if the text names one half-year tournament."""
    names = {word.title() for word in listed("values", "half_year").intersection(words_of(text))}
    names = names or {f"{number}° Semestre" for number in _SEMESTER.findall(text)}
    return names.pop() if len(names) == 1 else ""


def without_half_year(text: str) -> str:
    if not half_year_in(text):
        return text
    words = _SEMESTER.sub("", text).split()
    return " ".join(word for word in words if not is_value(word, "half_year")).strip(" ,-–:")


def closes_year(half_year: str) -> bool:
    return half_year in ("Clausura", "2° Semestre", SECOND_TOURNAMENT)


def is_knockout(stage: str) -> bool:
    """Return whether a label's words are those of a match outside the table."""
    return bool({"knockout", "play_off", "outside"}.intersection(kinds_in(stage, "stages")))


@lru_cache(maxsize=4096)
def knockout_round(label: str) -> str:
    """Return the most exact part of a label, as "Semifinals" for "Finals, Semifinals, Leg 1"."""
    text = _LEG.sub("", without_half_year(label).replace("_", " "))
    pieces = [" ".join(piece.split()).strip(" -–.▪»•*#=") for piece in _PIECES.split(text)]
    pieces = list(filter(squashed, pieces))
    named = [piece for piece in pieces if not (piece.isdecimal() or is_matchday(piece))]
    name = (named or pieces or [UNNAMED_ROUND])[-1]
    if name.isdecimal():
        return f"Round {name}"
    is_shouted = name.isupper() and len(name) > 4
    return name.capitalize() if is_shouted else name[0].upper() + name[1:]


def is_matchday(label: str) -> bool:
    """Return whether a label has a word for a league's round that no cup uses."""
    return not listed("values", "matchday").isdisjoint(words_of(label))


def is_slot_code(name: str) -> bool:
    """Return whether a name is like "1A" or "W74". A school's team may have such a name too."""
    return _SLOT.fullmatch(name.strip()) is not None


@lru_cache(maxsize=4096)
def describes_slot(name: str) -> bool:
    """Return whether a name describes an undecided team, as "Winner SF1" or "3rd Place" does."""
    first, *rest = words_of(name) or [""]
    if first in listed("values", "placeholder") or (rest and is_value(rest[-1], "placeholder")):
        return True
    is_place = first[:1].isdecimal() or first in ("best", "first", "second", "third")
    return is_place and not {"place", *listed("values", "group")}.isdisjoint(rest)
