"""Format counts, lists, dates and scores for use in a sentence."""

import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count

MOST_LISTED = 4
_SHORTEST_WORD = 5  # Of an abbreviation, with its full stop.


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def listed(names: Sequence[str]) -> str:
    """Join names as in "A, B and C", or as in "A, B, C and 2 others" if there are many."""
    if len(names) > MOST_LISTED:
        names = [*names[: MOST_LISTED - 1], f"{len(names) - MOST_LISTED + 1} others"]
    return joined(names)


def joined(parts: Sequence[str]) -> str:
    """Join every one of the parts, as in "A, B and C"."""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def numbered(stem: str, joiner: str = " ") -> Iterator[str]:
    """Yield "Cup", "Cup 2", "Cup 3" and so on, from which to choose a name that is free."""
    yield stem
    yield from (f"{stem}{joiner}{number}" for number in count(2))


def abbreviated(text: str, fits: Callable[[str], bool]) -> str:
    """Shorten the longest capitalised words until the text fits: "Manch. United" is not City."""
    words = text.split(" ")
    while len(words) > 1 and not fits(" ".join(words)):
        longest = max(words, key=lambda word: len(word) * word[:1].isupper())
        if len(longest) <= _SHORTEST_WORD or not longest[0].isupper():
            break
        words[words.index(longest)] = f"{longest[:-2]}."
    return " ".join(words)


def long_date(date: dt.date) -> str:
    return f"{date.day} {date:%B %Y}"


def date_text(date: dt.date) -> str:
    return f"{date.day} {date:%b %Y}"


def day_and_month(date: dt.date) -> str:
    return f"{date.day} {date:%b}"


def dashed(score: Sequence[int]) -> str:
    """Write a pair of goals or kicks as in "2–1"."""
    return f"{score[0]}–{score[1]}"


def ordinal(number: int) -> str:
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number}{suffix or 'th'}"


def round_phrase(name: str) -> str:
    """Name a knockout round within a sentence: "the semi-finals", or "round 3"."""
    is_common = name[1:] == name[1:].lower() and not name.startswith("Europe")
    lower = name[0].lower() + name[1:] if is_common else name
    return lower if re.match(r"round (?!of )", lower, re.IGNORECASE) else f"the {lower}"


def possessive(name: str) -> str:
    if name.endswith(("'s", "’s")):  # St Mary's.
        return name
    return f"{name}’" if name.endswith("s") else f"{name}’s"


def with_article(percent: str) -> str:
    """Write "a 7%", "an 18%", "less than a 1%" or "more than a 99%"."""
    if percent[0] in "<>":
        return f"{'less' if percent[0] == '<' else 'more'} than a {percent[1:]}"
    return f"{'an' if percent.startswith(('8', '11%', '18%')) else 'a'} {percent}"
