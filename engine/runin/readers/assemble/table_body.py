"""Sort the rows below a table's headings into matches and the headings between them."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from itertools import pairwise

from runin.competition.season import MAX_TEAMS
from runin.competition.team_names import tidied
from runin.readers.columns.by_content import is_name, is_round_name
from runin.readers.columns.header_row import heads_standings
from runin.readers.columns.mapping import ColumnLayout, Roles
from runin.readers.formats.grid import Grid, forward_filled, map_distinct
from runin.readers.formats.match_lines import MatchLine, match_in
from runin.readers.read_log import ReadLog, place
from runin.readers.values.dates import is_date
from runin.readers.values.season_labels import years_in
from runin.readers.values.stage_labels import (
    group_in,
    half_year_in,
    is_knockout,
    split_round,
    without_group,
)
from runin.readers.vocabulary import is_value, kinds_in, squashed

DEDUCTED, ADDED = "Points deducted", "Points added"

_ONE_TEAM = "only one team is named"
_DATE_WORD = re.compile(r"(?i)\bdat(?:es?|um|a)\b")
_DITTOS = frozenset(['"', "''", "”", "〃", "ditto"])
_TALLY = re.compile(r"^\(\d\d?\.?\)|\(\d\d?\.?\)$|^[a-z]{2,3} | [a-z]{2,3}$|^\[?'|'\]?$")
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # It keeps a spreadsheet from running the name.
_ORDINAL_ROUND = re.compile(r"(?:first|second|third|fourth|fifth|sixth|\d(?:st|nd|rd|th))round")
_SCORE_WITHIN = re.compile(r"(?<![\d:./-])\d\d?\s?(?:[-–]\s?\d\d?|:\s?\d)(?![\d:./-])")
_SCORER_OR_STANDING = re.compile(r"[(\[]|\d\d?[-–:]\d\s|.{,60}(?:\s{1,9}\d{1,3}){4}\s")


class TableBody:
    """The rows of a table that name two teams, each with the values of the headings above it."""

    def __init__(self, grid: Grid, layout: ColumnLayout, log: ReadLog) -> None:
        self.layout = layout
        self.rows: list[list[str]] = []
        self.numbers: list[int] = []
        self.lines: list[MatchLine] = []
        self.above: list[dict[str, str]] = []
        self.lost: list[int] = []  # The numbers of rows with a score but not two teams.
        self.adjustments: dict[int, list[str]] = {}  # Rows that deduct or add points, by number.
        self._sort_rows(grid, log)
        self.homes, self.aways = (_unnumbered(self.column(side)) for side in ("home", "away"))
        said = _heading([grid.sheet])
        if (
            said.get("group")
            or is_knockout(said.get("stage", ""))
            or (said and self._is_one_round())
        ):
            self.above = [said | above for above in self.above]

    def column(self, role: str) -> list[str]:
        roles = self.layout.roles
        if role in ("division", "round") and "division" in roles and "round" not in roles:
            return [split_round(row[roles["division"]])[role == "round"] for row in self.rows]
        if (index := roles.get(role)) is not None:
            return [row[index] for row in self.rows]
        if self.lines and role in MatchLine._fields:
            return [getattr(line, role) for line in self.lines]
        return [""] * len(self.rows)

    def headed(self, *headings: str) -> list[int]:
        """Find the columns that have any of these headings."""
        wanted = set(map(squashed, headings))
        return [n for n, heading in enumerate(self.layout.headings) if squashed(heading) in wanted]

    def carried(self, role: str) -> list[str]:
        """Return a column's cells, filling in values written once for a block of rows."""
        cells = self.column(role)
        if not _DITTOS.isdisjoint(cells):
            cells = forward_filled("" if cell in _DITTOS else cell for cell in cells)
        if "" not in cells:
            return cells
        runs = [(a, b) for a, b in pairwise(cells) if b]
        blocks = runs and cells[0] and 2 * sum(not a for a, _ in runs) > len(runs)
        if blocks and all(a != b for a, b in runs):
            return forward_filled(cells)
        return [cell or above.get(role, "") for cell, above in zip(cells, self.above, strict=True)]

    def _is_one_round(self) -> bool:
        return len({*self.homes, *self.aways}) == 2 * len(self.rows)

    def _sort_rows(self, grid: Grid, log: ReadLog) -> None:
        roles, width = self.layout.roles, len(self.layout.headings)
        both = None if "home" in roles and "away" in roles else roles["match"]
        headings = [self.layout.headings[roles[s]] for s in ("home", "away") if both is None]
        above = {"section": grid.title, "group": group_in(grid.title)} if grid.title else {}
        goals = [roles[role] for role in ("home_goals", "away_goals") if role in roles]
        playing = cache(partial(_names_in, grid.rows[self.layout.start :], roles))
        adjusting = self.headed(DEDUCTED, ADDED)
        in_standings = False
        empty_rounds = 0  # Headings of rounds since the last match.
        for row in grid.rows[: self.layout.start] if any(self.layout.headings) else ():
            said = _heading(row)  # A date alone up here is more likely the day of saving.
            above |= said if said.keys() & {"round", "group"} else _section(row)
        for index in range(self.layout.start, len(grid.rows)):
            row = grid.rows[index]
            if len(row) < width:
                row = row + [""] * (width - len(row))
            line = None if both is None else match_in(row[both])
            if both is None:
                teams = [row[roles["home"]], row[roles["away"]]]
            else:
                teams = [line.home, line.away] if line else ["", ""]
            named = _is_team(teams[0]) + _is_team(teams[1])
            if in_standings:
                in_standings = any(row) and not all(map(is_name, teams))
            elif len(teams[0] + teams[1]) < 12 and not re.search(r"\d", "".join(row)):
                in_standings = heads_standings(row)
            if in_standings:
                log.set_aside_row(grid.source, grid.number(index), "a league table")
            elif named == 2 and teams != headings:
                self.rows.append(row)
                self.numbers.append(grid.number(index))
                self.above.append(above)
                empty_rounds = 0
                if line:
                    self.lines.append(line)
            elif teams != headings and any(squashed(row[n]) for n in adjusting):
                self.adjustments[grid.number(index)] = row
                log.set_aside_row(grid.source, grid.number(index), "a points deduction", True)
            elif any(map(squashed, row)):
                said = _heading(row)
                empty_rounds += bool(said.get("round"))
                if empty_rounds > 1 and said.keys() <= {"group", "stage"}:
                    # Those were a schedule, and headed nothing.
                    above = above | {"round": "", "date": ""}
                above = above | (said or _section(row))
                reason, quietly = "not two teams", True
                if (said and not _has_score_beside(said.get("date"), row)) or teams == headings:
                    reason = "a heading"
                elif said or _looks_played(row) or (named and any(row[n] for n in goals)):
                    self.lost.append(grid.number(index))
                elif named and sum(map(bool, row)) > 1:
                    reason, quietly = _ONE_TEAM, False
                is_noted = not quietly or grid.number(index) in self.lost[-1:]
                if not is_noted and (fault := _broken_match(row, playing())):
                    reason, quietly = fault, False
                log.set_aside_row(grid.source, grid.number(index), reason, quietly)
        if self.lost:
            log.warnings.append(
                f"{place(grid.source, self.lost)}: set aside, as there is a score but two teams "
                "cannot be found."
            )


@lru_cache(maxsize=4096)
def _is_team(cell: str) -> bool:
    return bool(tidied(cell).strip(" -–—?:.")) and not is_value(cell, "no_team")


def _names_in(rows: list[list[str]], roles: Roles) -> set[str]:
    """Return the names that are both at home and away."""
    if not roles.keys() >= {"home", "away"}:
        return set()
    home, away = roles["home"], roles["away"]
    pairs = {(row[home], row[away]) for row in rows if len(row) > max(home, away)}
    homes, aways = ({pair[n] for pair in pairs if all(map(_is_team, pair))} for n in (0, 1))
    return set(map(str.strip, homes)) & set(map(str.strip, aways))


def _broken_match(row: list[str], names: set[str]) -> str:
    """Say why a row that names one or two of the teams is not a match. Other rows get ""."""
    line = " ".join(row).strip()
    found = [name for name in names if name in line] if len(names) <= MAX_TEAMS else []
    whole = [name for name in found if is_name(name) and sum(name in each for each in found) == 1]
    if len(whole) == 2 and line[0] not in "#=":
        return "two teams are named, but not as a match"
    return _ONE_TEAM if sum(map(bool, row)) > 1 and set(whole) & set(map(str.strip, row)) else ""


def _unnumbered(names: list[str]) -> list[str]:
    """Strip the place, country code or quotation marks that nearly every name has."""
    names = map_distinct(lambda name: _FORMULA_GUARD.sub("", name), names)
    bare = {name: _TALLY.sub("", name.strip()).strip() or name for name in set(names)}
    numbered = sum(name.strip() != short and not name.islower() for name, short in bare.items())
    return list(map(bare.__getitem__, names)) if numbered > 0.9 * len(bare) else names


def _has_score_beside(date: str | None, row: list[str]) -> bool:
    return date is not None and _looks_played(cell.replace(date, "") for cell in row)


def _looks_played(row: Iterable[str]) -> bool:
    filled = [cell.strip() for cell in row if cell.strip()]
    if len(filled) == 1 and _SCORER_OR_STANDING.match(filled[0]):
        return False
    return any(_SCORE_WITHIN.search(c) and not is_date(c) and not years_in(c) for c in filled)


def _section(row: Iterable[str]) -> dict[str, str]:
    """Return a row's only filled cell as a section title, which may name a division."""
    filled = [cell.strip(" =#*:") for cell in row if squashed(cell)]
    return {"section": filled[0]} if len(filled) == 1 else {}


def _heading(row: Iterable[str]) -> dict[str, str]:
    """Return the date, round, group, stage or season that a heading gives to the rows below it."""
    filled = [cell.strip() for cell in row if cell.strip()]
    said: dict[str, str] = {}
    for cell in filled if len(filled) <= 2 else ():
        for part in [cell] if is_date(cell) else re.split(r"\s[-–|]\s|[:,(\[]", cell, maxsplit=1):
            is_short = len(part) < 40 and not years_in(part)
            if is_short and half_year_in(part):
                said |= {"half_year": half_year_in(part), "stage": "", "round": ""}
            if is_date(part):
                said["date"] = part
            elif is_short and group_in(part) and not kinds_in(part, "stages"):
                said = {"stage": ""} | said | {"group": group_in(part)}
                said |= {"round": part} if is_round_name(without_group(part)) else {}
            elif is_round_name(part) or (is_short and _ORDINAL_ROUND.fullmatch(squashed(part))):
                said = {"stage": ""} | said | {"round": part}
            elif is_short and kinds_in(part, "stages"):
                said |= {"stage": f"{said.get('stage', '')}, {part}".strip(", "), "round": ""}
            elif re.fullmatch(r"(?:\w+ )?\d{4}[-/]\d{2,4}", part) and years_in(part):
                said |= {"season": part, "stage": ""}
            elif is_value(part, "regular"):
                said |= {"stage": ""}
            elif part.isdecimal() and "stage" in said and not said.get("round"):
                said["round"] = part  # As in "Regular Season - 4".
            elif len(filled) == 1 and is_value(_DATE_WORD.sub("", part), "undecided"):
                said.setdefault("date", "")  # The date above no longer holds.
    ends_groups = is_knockout(f"{said.get('stage', '')} {said.get('round', '')}")
    return {"group": ""} | said if ends_groups else said
