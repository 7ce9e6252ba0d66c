"""Read matches that are written as lines of text, such as "Ashby 2-1 Brill"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from runin.competition.team_names import tidied
from runin.readers.formats.emoji_names import EMOJI, with_emoji
from runin.readers.formats.grid import Grid
from runin.readers.values.dates import is_date
from runin.readers.values.remarks import read_remark
from runin.readers.values.scores import DASHES, SHOOT_OUT
from runin.readers.vocabulary import is_value, kinds_in, listed, squashed, words_of

HEADINGS = ["Date", "Home", "Away", "Score", "Notes", "Round", "Number"]
LONGEST_LINE = 200

_KICKS = r"(?: ?\(\d\d?\))?"
_GOALS = rf"\d\d?(?:{_KICKS}\s?[{DASHES}:xX×]\s?(?:\(\d\d?\) ?)?| vs? )\d\d?"
_PENALTIES = rf"\d\d?[-:]\d\d? {SHOOT_OUT}"
_NO_GOALS = r"[PA] ?- ?[PA]|[HA]-W|[-+]:[-+]|[?_] ?[-:x] ?[?_]|(?:awd|abd|ppd|n/p|w/o)\b\.?"
_AFTER_GOALS = r"\*?(?:\s?(?:a\.?e\.?t|AET|n\.V|awd|abd|w/o)\b\.?)?(?:\s?\(\d[^()]*+\))?"
_SCORE = (
    rf"(?P<score>(?:{_PENALTIES} )?(?:{_GOALS}|{_NO_GOALS}){_AFTER_GOALS}(?:,? {_PENALTIES})?"
    rf"|{_PENALTIES} \(\d[^()]*+\))"
)
_LONE_CAPITAL = rf"[VX](?!\s+(?i:vs?\.?|[x{DASHES}])\s)"  # Unless it ends a name.
_VERSUS = rf"\s+(?:v\.?|(?i:vs\.?)|[x×]|{_LONE_CAPITAL}|gegen|contre|[{DASHES}])\s+"
_HOME, _AWAY = r"(?P<home>[\W\d]*+.+?)", r"(?P<away>[\W\d]*+.+?)"
_ONE, _OTHER = (rf"(?: \(\d\))?\s(?P<{side}>[1-9]?\d)" for side in ("one", "other"))
_FIXTURE = rf"{_HOME}{_VERSUS}{_AWAY}"
_FORMS = (
    rf"{_HOME}(?:{_VERSUS}| : ){_AWAY}(?:\s[{DASHES}=|]>?)?[\s:,]+{_SCORE}",
    rf"{_HOME}\s+vs?\.?\s+{_AWAY}[\s:,]+{_SCORE}[\s,]+(?P<remark>.+)",
    rf"{_HOME}\s+{_SCORE}\s+{_AWAY}",
    rf"{_HOME}{_VERSUS}{_AWAY} \({_SCORE}\)",
    _FIXTURE,
    rf"{_HOME}(?:\s+|(?<=[^\W\d]|[.)])){_SCORE}(?:\s+|(?=[A-ZÀ-Þ])){_AWAY}",  # Run together.
    rf"{_HOME}{_ONE}(?:,| :)?\s+(?!\d\d?[, ]|\(){_AWAY}{_OTHER}",
    rf"{_HOME}{_ONE}{_OTHER}\s+(?!\d\d? ){_AWAY}",
)
_GOALS_AFTER_NAMES = rf"{_HOME}{_ONE}{_VERSUS}{_AWAY}{_OTHER}"
_HYPHENED = rf"(?P<home>(?=[^-–]*?[^\W\d])[^-–]++)[-–](?P<away>[A-ZÀ-Þ][^-–]*?)(?:[\s:,]+{_SCORE})?"
_TIME = re.compile(r"^\d\d?[:.h]\d\d\s+(?:UTC[-+]\d+\s+)?(?:\(\d\d?[:.]\d\d [^()]*+\) )?|^Uhr\s+")
_ROUND_FIRST = re.compile(rf"(([^\W\d]+) ?\d\d?) ?[{DASHES}:|] (.+)")
_DATE_LAST = re.compile(r"(.+?)[ ,(\[–-]{1,4}(\d{1,4}[-./]\d\d?[-./]\d{2,4})[)\]]?")
_CHAT = re.compile(r"^\[?([\d./]{6,10}),? [\d:]+(?:\s?[apAP][mM])?(?:\]| -) [^:]+: ")
_ORNAMENT = re.compile(rf"{EMOJI}|[\ufe0f\u200d]|\.{{3,}}|\*\*")
_BULLET = re.compile(r"^[-•*]\s+")
_MATCH_NUMBER = re.compile(r"^\s*+\((\d{1,3})\)\s++(?=\S+ )")
_COMMENT = re.compile(rf"\s#++\s.*|{_MATCH_NUMBER.pattern}")
_TABLE_ROW = re.compile(r"(?:\s\d{1,3}){4}\s")
_NUMBER = re.compile(r"^(\d{1,4})[.)]?\s+")
_AFTERWORD = re.compile(
    r"\s(?:FT|HT|\(FT\)|\([^\W\d](?=[^()]*?(?: \d|,))[^()]*+\))$"  # Half-time, or scorers.
    r"|[\s,@(-]{1,4}(?:KO )?(?:\d\d?(?:[.:]\d\d)?\s?[ap]m|\d\d?\.\d\d)(?: KO)?\)?$"  # A kick-off.
    r"|(?<!\d) \(\d\d?:\d\d\)$"
)
_REMARK = re.compile(r"\s(?:\[.*|@.*|\([^()\d]*+\)|\w++)$")
_BREAK = re.compile(
    r"(?<=\S)(?:\s{2,}+|\t|[,;:]\s|\s(?=[-–(]|\w++\.?:))"
)  # Where a remark may start.


class MatchLine(NamedTuple):
    date: str
    home: str
    away: str
    score: str
    notes: str
    round: str = ""


def match_in(text: str, hyphened: bool = True, forms: Sequence[str] = ()) -> MatchLine | None:
    """Return the teams in a line or a cell, with the date before them and the score, if given.

    Only if `hyphened` is "Inter-Milan" two teams.
    """
    if len(text) > LONGEST_LINE or _TABLE_ROW.search(text):
        return None
    text, notes = " ".join(_BULLET.sub("", text).split()), ""
    if (headed := _ROUND_FIRST.fullmatch(text)) and is_value(headed[2], "round"):
        line = match_in(headed[3], False, forms)
        is_match = line and (line.score or " - " not in headed[3]) and not is_date(f"1 {line.away}")
        return line._replace(round=headed[1]) if line and is_match else None
    if (dated := _DATE_LAST.fullmatch(text)) and not kinds_in(text, "statuses"):
        text = f"{dated[2]} {dated[1]}" if dated[1][0].isalpha() else text
    if afterword := _AFTERWORD.search(text):
        text, notes = text[: afterword.start()], afterword[0]
    words = text.split()
    starts = range(min(7, len(words)), 0, -1)
    length = next((n for n in starts if is_date(" ".join(words[:n]))), 0)
    while (
        length > 1
        and words[length - 1].rstrip(".").isalpha()
        and is_date(" ".join(words[: length - 1]))
    ):
        length -= 1  # "AS" and "Den" begin names more often than they end dates.
    rest = _TIME.sub("", " ".join(words[length:]).lstrip(f"{DASHES}:, "))
    if (remark := _REMARK.search(rest)) and _is_remark(remark[0].strip()):
        rest, notes = rest[: remark.start()], remark[0] + notes
    for form in forms or ((*_FORMS, _HYPHENED) if hyphened else _FORMS):
        if found := re.fullmatch(form, rest):
            parts = found.groupdict()
            if re.split(r"\d", squashed(parts["home"]))[0] in listed("values", "round"):
                return None  # "Matchday 1 - 15 August" is a heading.
            if re.search(r"[,;]\S", parts["home"]):
                return None  # These are cells with separators.
            score = f"{parts['one']}-{parts['other']}" if "one" in parts else parts.get("score")
            if not score and _is_marked_heading(rest):
                return None
            date, notes = " ".join(words[:length]), f"{parts.get('remark', '')}{notes}".strip()
            return MatchLine(date, parts["home"], parts["away"], score or "", notes)
    return None


def _is_marked_heading(line: str) -> bool:
    """Return whether a line is one of openfootball's headings, such as "▪ Play-offs - Final"."""
    return line[0] in "▪»" and bool(
        kinds_in(line, "stages") or listed("values", "round").intersection(words_of(line))
    )


def _is_remark(ending: str) -> bool:
    """Return whether a line's ending is a remark, and not the last part of a team's name."""
    return ending[0] in "[@" or (len(ending) > 2 and bool(kinds_in(ending, "statuses")))


def _other_readings(line: str, first: MatchLine) -> Iterator[MatchLine]:
    """Yield other parses of a line: its score as part of the names, or its end as a remark."""
    plain = _plain(line)
    if fixture := match_in(plain, forms=[_FIXTURE]):
        yield fixture
    if remarked := match_in(plain, forms=[_FORMS[0] + r"[\s,]+(?P<remark>.+)"]):
        yield remarked
    for found in reversed(list(_BREAK.finditer(line.strip()))):
        kept, remark = found.string[: found.start()], found.string[found.end() :]
        match = match_in(_plain(kept))
        is_second_team = squashed(remark) in listed("clubs", "second_teams")
        if match and match.score == first.score and not is_second_team:
            yield match._replace(notes=f"{match.notes} {remark}".strip())


def _best_parses(
    matches: dict[int, MatchLine], lines: Sequence[str]
) -> Iterator[tuple[int, MatchLine]]:
    """Yield each line's parse, preferring one whose teams also appear in the other lines.

    Other lines tell whether "Ashby 04 - 09 Corfe" is a result, and where "Brill, great game" ends.
    """
    homes = Counter(match.home for match in matches.values())
    aways = Counter(match.away for match in matches.values())

    def support(reading: MatchLine, first: MatchLine) -> list[tuple[bool, int]]:
        own = first.home, first.away
        return sorted(
            (name in homes and name in aways, homes[name] + aways[name] - own.count(name))
            for name in (reading.home, reading.away)
        )

    for number, first in matches.items():
        best = first
        if first.home not in aways or first.away not in homes:
            for other in _other_readings(lines[number - 1][:LONGEST_LINE], first):
                names = {other.home, other.away} - {first.home, first.away}
                is_known = all(name in homes or name in aways for name in names)
                is_status = other.score == first.score and read_remark(other.notes).kinds
                if names and (
                    is_status or (is_known and support(other, first) > support(best, first))
                ):
                    best = other
        yield number, best


def _plain(line: str) -> str:
    """Strip a line of emoji, rows of dots, a comment, and the time and sender of a copied chat."""
    return _COMMENT.sub("", _ORNAMENT.sub(" ", _CHAT.sub(r"\1 ", tidied(line))).strip())


def is_punctuated_prose(lines: Sequence[str]) -> bool:
    """Return whether these are matches in words, with their commas only in dates and asides."""
    spaced = [line for line in lines if ", " in line and not re.search(r"[;|\t]|,\S", line)]
    found = [match for line in spaced if (match := match_in(_plain(line)))]
    is_plain = not any("," in m.home + re.split(r" [-–(]", m.away)[0] for m in found)
    return is_plain and 4 * len(found) > sum(bool(line.strip()) for line in lines)


def prose_grid(lines: Sequence[str], name: str) -> Grid | None:
    """Build a grid from one match a line.

    Other lines are kept, as they may give a date or round.
    """
    rows, title = {0: HEADINGS}, ""
    matches: dict[int, MatchLine] = {}
    top = next((n for n, line in enumerate(lines, 1) if squashed(line)), 0)
    hyphened = _in_most(lines, r"\w[-–][A-Z]")
    if _are_numbered(lines):
        lines = [_NUMBER.sub("", line) for line in lines]
    scorers = False
    for number, line in enumerate(map(_plain, lines), 1):
        if number == top and _is_title(line):
            title = line
            continue
        scorers = scorers or (line.startswith(("(", "[")) and not is_date(line.split("]")[0]))
        if scorers and number - 1 in matches and read_remark(line).kinds - {"unfinished"}:
            above = matches[number - 1]
            matches[number - 1] = above._replace(notes=f"{above.notes} {line}".strip())
        elif not (scorers or line.startswith(("=", "#"))) and (match := match_in(line, hyphened)):
            matches[number] = match
        scorers = scorers and bool(line) and not line.endswith((")", "]"))
        rows[number] = [line]
        if number == 200 and not matches:
            return None
    if 5 * len(matches) < sum(map(any, rows.values())) - 1 or not matches:
        return None
    # "Holt 2 - Brill 1" may be two numbered teams, but not in a list that has a "Brill 0".
    unscored = {number: match for number, match in matches.items() if not match.score}
    if any(re.search(r" 0$|\(0\)", name) for m in unscored.values() for name in (m.home, m.away)):
        for number, match in unscored.items():
            line = re.sub(r"\((\d\d?)\)", r"\1", _plain(lines[number - 1]))
            matches[number] = match_in(line, forms=[_FORMS[2], _GOALS_AFTER_NAMES]) or match
    matches = dict(_best_parses(matches, lines))
    if sum(team in title for team in {match.home for match in matches.values()}) == 2:
        rows, title = {0: HEADINGS, top: [title]} | rows, ""  # It is a mistyped match.
    teams = with_emoji([(lines[n - 1], match.home, match.away) for n, match in matches.items()])
    for (number, match), (home, away) in zip(matches.items(), teams, strict=True):
        own = _MATCH_NUMBER.match(lines[number - 1])
        rows[number] = [*match._replace(home=home, away=away), own[1] if own else ""]
    return Grid(name, list(rows.values()), title=title, numbers=list(rows))


def _are_numbered(lines: Sequence[str]) -> bool:
    """Return whether the lines start with a match's or round's number, not a day's or a club's."""
    found = [number for line in lines[:100] if (number := _NUMBER.match(line))]
    counted = [int(number[1]) for number in found]
    is_dated = any(is_date(" ".join(n.string.split()[:size])) for n in found for size in (2, 3))
    counts_up = counted == sorted(counted) and counted[:1] == [1] and 2 in counted
    return counts_up and not is_dated and _in_most(lines, _NUMBER.pattern)


def _in_most(lines: Sequence[str], pattern: str) -> bool:
    first = list(filter(str.strip, lines[:100]))
    return 2 * sum(re.search(pattern, line) is not None for line in first) > len(first)


def _is_title(line: str) -> bool:
    if found := match_in(line):
        return not found.score and re.search(r"\d{4}", found.home + found.away) is not None
    return bool(line) and not is_date(line) and not re.search(r"(?<![\d/-])\d\d?(?![\d/-])", line)
