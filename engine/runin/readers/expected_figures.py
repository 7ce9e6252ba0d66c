"""Reads a typed or pasted list of teams with their expected points, ratings or outright odds."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from runin.competition.expectation import Expectation, Measure
from runin.competition.team_names import tidied
from runin.errors import InputError, nearest
from runin.grammar import counted, listed
from runin.readers.teams.normalise import club_key, listed_club, spelling_of
from runin.readers.teams.similarity import look_alike
from runin.readers.values.prices import price_of
from runin.readers.values.scores import parse_number

CHANCES: tuple[Measure, ...] = ("title", "relegation")

_HEADINGS: dict[Measure, str] = {
    "relegation": r"relegat\w*|go(ing)? down",
    "title": r"title|champions?|win(ner)?|outright",
    "elo": r"elo",
    "points": r"x?(points|pts)",
    "rating": r"ratings?|marks?|strength|spi",
}
_PER_CENT = re.compile(r"%|per ?cent|chance|prob", re.I)
_FIGURE = re.compile(r"[-−+]?[\d.,]*\d([/-][\d.,]+)?%?|evens|evs|[-–—]", re.I)
_RANK = re.compile(r"^(\d{1,3}(st|nd|rd|th)?[.)]?|[-•*])\s+")
_NONE = ("", "-", "–", "—")


class ExpectedFigures(NamedTuple):
    expectations: tuple[Expectation, ...]  # Their strengths are not yet found.
    notes: tuple[str, ...]


class _Heading(NamedTuple):
    measure: Measure | None
    text: str = ""


def read_expectations(
    text: str, teams: Sequence[str], measure: Measure | None = None
) -> ExpectedFigures:
    """Read a team and its figures from each line, or raise an error that names every bad line.

    A line of headings says what the figures below it are. Without one, they are of `measure`.
    """
    found: dict[str, dict[Measure, str]] = {}
    headings, notes = [_Heading(measure)], []
    faults, strangers = [], []
    for number, line in _lines(text, teams):
        cells = _cells(line, teams)
        if named := _headings(cells, teams, measure):
            headings = named
            continue
        if not any(heading.measure for heading in headings):
            raise InputError(
                f"Line {number} has no heading above it to say what its figures are. Add a line "
                "with Points, Rating, Elo, Title or Relegation."
            )
        column, team = _team_in(cells, teams)
        try:
            if team is None:
                raise InputError(f"no team has this name. Nearest: {nearest(cells[column], teams)}")
            if team not in (written := _RANK.sub("", cells[column]), cells[column]):
                notes.append(f'"{written}" is read as {team}')
            notes += _unused_columns(cells, column, headings)
            for kind, figure in _figures(cells, column, headings):
                if found.setdefault(team, {}).setdefault(kind, figure) != figure:
                    raise InputError(f"{team} is listed twice")
        except InputError as fault:
            faults.append(f'Line {number}, "{tidied(line)[:60]}": {fault}.')
            strangers += [f'"{cells[column]}"'] if team is None else []
    # A list that has every team may well cover other leagues too.
    if len(found) == len(teams) and faults and len(strangers) == len(faults):
        notes.append(f"left out, as not in this season: {listed(strangers)}")
    elif faults:
        raise InputError("\n".join(faults))
    if not found:
        raise InputError("There is no team with a figure beside it.")
    kinds = {kind for figures in found.values() for kind in figures}
    if len(kinds) > 1 and kinds & {"rating", "elo"}:
        raise InputError(f"Ratings cannot be mixed with other figures: {listed(sorted(kinds))}.")
    expectations = (Expectation(team, tuple(figures.items())) for team, figures in found.items())
    sentence = "; ".join(dict.fromkeys(notes))
    return ExpectedFigures(
        tuple(expectations), (f"{sentence[0].upper()}{sentence[1:]}.",) if notes else ()
    )


def expectations_text(expectations: Sequence[Expectation]) -> str:
    """Write the figures as lines that read back the same, under a heading for each measure."""
    lines: dict[Measure, list[str]] = {}
    for each in expectations:
        for measure, figure in each.figures:
            lines.setdefault(measure, [measure.capitalize()]).append(f"{each.team}\t{figure}")
    return "\n\n".join(map("\n".join, lines.values()))


def value_of(measure: Measure, figure: str) -> float:
    """Return a figure's number. Odds become the chance that they imply, margin and all."""
    plain = re.sub(r"(?<=[1-9]),(?=\d{3}\b)|(?<=\d0),(?=\d{3}\b)", "", figure.replace("−", "-"))
    if measure not in CHANCES:
        value = parse_number(plain.removesuffix("/10") if measure == "rating" else plain)
        if value is None or not abs(value) < 10**9:
            raise InputError(f'"{figure}" is not a number')
        return value
    if plain.endswith("%"):
        value = parse_number(plain.rstrip("% ").lstrip("<>"))
        value = value and value / 100
    elif (value := price_of(re.sub(r"(?<=\d)-", "/", plain))) and abs(value) > 1:
        if plain[0] in "+-" and abs(value) >= 100:  # American odds.
            value = 1 + (value / 100 if value > 0 else -100 / value)
        value = 1 / value
    if value is None or not 0 <= value <= 1:
        raise InputError(f'"{figure}" is not odds such as 3.5 or 5/2, or a chance such as 25%')
    return value


def _lines(text: str, teams: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines. A figure alone on its line belongs to the line above."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(text.lstrip("\ufeff").splitlines(), 1):
        if re.fullmatch(r"[\s,;|:-]*", line):
            continue
        if lines and _FIGURE.fullmatch(line.strip()) and _team_named(lines[-1][1], teams):
            lines[-1] = lines[-1][0], f"{lines[-1][1].strip()}\t{line}"
        else:
            lines.append((number, line))
    yield from lines


def _cells(line: str, teams: Sequence[str]) -> list[str]:
    line = re.sub(r"(?<=\d)\s+(%|pts\b|points\b)", lambda m: "%" * (m[1] == "%"), line)
    for separator in "\t;|,=:":
        cells = [tidied(cell) for cell in next(csv.reader([line[:1000]], delimiter=separator))]
        # In "Ashby 2,5" the comma is a decimal point, and in "Mainz 05,45" it is not.
        is_decimal = separator == "," and re.search(r"\s\d+$", cells[0]) and cells[0] not in teams
        if len(cells) > 1 and not (is_decimal and re.match(r"[^,]*,\d", line)):
            return cells
    words = tidied(line).split()
    end = len(words)
    while end > 1 and _FIGURE.fullmatch(words[end - 1]):
        end -= 1
    # The number in "Schalke 04" is part of the name.
    if end < len(words) and any(
        team.endswith(" ".join(words[end - 1 : end + 1])) for team in teams
    ):
        end += 1
    return [" ".join(words[:end]), *words[end:]]


def _headings(cells: Sequence[str], teams: Sequence[str], usual: Measure | None) -> list[_Heading]:
    """Return what each column holds, or nothing if this is not a line of headings."""
    if any(_FIGURE.fullmatch(cell) or _team_named(cell, teams) for cell in cells):
        return []
    headings = []
    for cell in cells:
        places = {
            found.start(): measure
            for measure, words in _HEADINGS.items()
            if (found := re.search(rf"\b({words})\b", cell.replace("_", " "), re.I))
        }
        kinds = [places[start] for start in sorted(places)]
        if "elo" in kinds:  # As in "Elo rating".
            kinds = ["elo"]
        # Spaces alone may part the headings, as in "Team Title Relegation".
        headings += [_Heading(kind, cell) for kind in kinds[: None if len(cells) == 1 else 1]]
        headings += [] if kinds else [_Heading(None, cell)]
    if any(heading.measure for heading in headings):
        return headings
    is_plain = re.match(r"(team|club|name)s?\b", cells[0], re.I)  # As in "Team, Odds".
    return [*headings[:-1], _Heading(usual, cells[-1])] if is_plain else []


def _team_in(cells: Sequence[str], teams: Sequence[str]) -> tuple[int, str | None]:
    """Find the cell that names a team, or else the first that is not a figure."""
    texts = [n for n, cell in enumerate(cells) if cell in teams or re.search(r"[^\W\d]", cell)]
    column = next((n for n in texts if _team_named(cells[n], teams, exactly=True)), None)
    column = next(iter(texts), 0) if column is None else column
    return column, _team_named(cells[column], teams)


def _team_named(name: str, teams: Sequence[str], exactly: bool = False) -> str | None:
    """Return the one team that a name fits, by the strictest comparison that finds any."""
    if not (name := tidied(name).strip(" -–—:")):
        return None
    if name in teams:
        return name
    for each in dict.fromkeys((name, _RANK.sub("", name))):
        for key in (lambda name: spelling_of(name).whole, club_key):
            if fitting := [team for team in teams if key(team) == key(each)]:
                return fitting[0] if len(fitting) == 1 else None
    if exactly or _FIGURE.fullmatch(name):
        return None
    name = _RANK.sub("", name)
    unlisted = (team for team in teams if not (listed_club(name) and listed_club(team)))
    fitting = [team for team in unlisted if look_alike(name, team)]
    return fitting[0] if len(fitting) == 1 else None


def _unused_columns(cells: Sequence[str], column: int, headings: Sequence[_Heading]) -> list[str]:
    """Word a note for each figure after the team's name whose heading is not understood."""
    pairs = [*zip(headings, cells, strict=True)] if len(cells) == len(headings) else []
    return [
        f'the column "{heading}" is not used' if heading else "a column with no heading is not used"
        for (measure, heading), cell in pairs[column + 1 :]
        if not measure and _FIGURE.fullmatch(cell)
    ]


def _figures(
    cells: Sequence[str], column: int, headings: Sequence[_Heading]
) -> Iterator[tuple[Measure, str]]:
    """Pair a line's figures with their headings: by column, or else in order after the name."""
    wanted = [heading for heading in headings if heading.measure]
    if len(cells) == len(headings) and not headings[column].measure:
        pairs = list(zip(headings, cells, strict=True))
    else:
        figures = [cell for cell in cells[column + 1 :] if cell]
        if len(figures) > len(wanted):  # A dash may only part the name from its figure.
            figures = [cell for cell in figures if cell not in _NONE]
        if len(figures) != len(wanted):
            raise InputError(f"it needs {counted(len(wanted), 'figure')} after the team's name")
        pairs = list(zip(wanted, figures, strict=True))
    for (measure, heading), figure in pairs:
        if measure and figure not in _NONE:
            # Under "Title %" a plain number is per cent. Under "Title chance", 0.25 is a quarter.
            if measure in CHANCES and _PER_CENT.search(heading) and (bare := parse_number(figure)):
                figure += "%" * (bare > 1 or bool(re.search("%|cent", heading)))
            value_of(measure, figure)
            yield measure, figure
