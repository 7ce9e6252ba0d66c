"""Work out the division, season, stage and group that each row belongs to."""

import datetime as dt
import re
from collections.abc import Sequence

from msgspec.structs import replace

from runin.readers.assemble.plausibility import Sides, keeps_teams_apart
from runin.readers.assemble.table_body import TableBody
from runin.readers.columns.by_header import heading_words, roles_named
from runin.readers.formats.grid import forward_filled, map_distinct
from runin.readers.read_log import Entry
from runin.readers.values.season_labels import years_in
from runin.readers.values.stage_labels import (
    group_in,
    group_named,
    half_year_in,
    is_knockout,
    without_group,
    without_half_year,
)
from runin.readers.vocabulary import is_blank, kinds_in, listed, words_of

MARK_COLUMNS = 12

_CUP_ROUND = re.compile(r"(?i)\b(?:r?\d+(?:st|nd|rd|th)?|round|[qs]f|semi|quarter|final|replay)\b")


def place_entries(entries: Sequence[Entry], body: TableBody) -> None:
    """Set each entry's division, season and stage. Entries match the body's rows one to one."""
    sides = [(entry.match.home, entry.match.away) for entry in entries]
    spare = _spare_columns(body)
    divisions, stages = _divisions(body, spare, sides), body.carried("stage")
    if body.layout.roles.keys().isdisjoint(("stage", "group")):
        stages = next(filter(_name_stages, spare), stages)
    if any(group_in(cell) and not without_group(cell) for cell in set(divisions)):
        # One column has "Group A" and "Final": these are stages, whatever its heading.
        stages = map_distinct(lambda a, b: _label(a, b if _is_part(b) else ""), stages, divisions)
        divisions = ["" if _is_part(cell) else cell for cell in divisions]
    groups = body.carried("group")
    notes = map_distinct(_cup_in_note, body.column("notes"))
    named = map_distinct(lambda cell: "" if is_knockout(cell) else cell, groups)
    if keeps_teams_apart(named, sides):  # Otherwise they may be the phases of a season.
        stages = map_distinct(lambda a, b: _label(a, b if is_knockout(b) else ""), stages, groups)
    else:
        stages = map_distinct(_label, stages, groups)
        named = map_distinct(lambda cell: group_in(group_named(cell)), named)
    labels = map_distinct(_label, stages, body.carried("round"), notes)
    groups = map_distinct(_group, named, labels, divisions)
    seasons = body.carried("season")
    halves = map_distinct(_half_year, labels, seasons, divisions, body.carried("half_year"))
    divisions = map_distinct(lambda cell: without_half_year(without_group(cell)), divisions)
    years = forward_filled(map_distinct(_year, [entry.match.date for entry in entries]))
    heading = _season_heading(body)
    if not any(years) and "end" in heading_words(heading):
        seasons = [f"{int(year) - 1}-{year}" if _is_year(year) else year for year in seasons]
    if "year" in roles_named(heading) and seasons == years and len(set(years)) > 1:
        seasons = [""] * len(entries)  # It is only the date's year, which changes in mid-season.
    numbered = _numbered_seasons(seasons, any(years))
    marks = _marks(spare, sides) or body.carried("section")  # The line above may name a group.
    half_year = ""
    for entry, division, season, label, group, half, mark in zip(
        entries, divisions, seasons, labels, groups, halves, marks, strict=True
    ):
        edition, entry.season = numbered.get(season, ("", season))
        entry.division = _phrase(division, edition) if edition else division
        entry.label, entry.mark = label, mark
        entry.stage = label if label and kinds_in(label, "stages") else ""
        # Play-offs belong to the tournament above them.
        entry.half_year = half_year = half or (half_year if entry.stage else "")
        if group:
            entry.match = replace(entry.match, group=group)


def _is_part(cell: str) -> bool:
    return bool(group_in(cell)) or is_knockout(cell)


def _group(cell: str, label: str, division: str) -> str:
    """Return a row's group. A knockout round has none, even if a merged cell runs on beside it."""
    kinds = kinds_in(label, "stages")
    if "knockout" in kinds and "qualifying" not in kinds:
        return ""
    return ("" if is_blank(cell) else group_named(cell)) or group_in(label) or group_in(division)


def _divisions(body: TableBody, spare: Sequence[list[str]], sides: Sequence[Sides]) -> list[str]:
    def name(country: str, division: str) -> str:
        return _phrase(country if division and country not in division else "", division)

    divisions = body.carried("division")
    if "division" not in body.layout.roles:
        columns = (cells for cells in spare if _name_leagues(cells, sides))
        divisions = next(columns, divisions)
    # Until teams have played twice, anything that varies seems to keep them apart.
    is_telling = len({team for pair in sides for team in pair}) <= len(sides)
    if is_telling and not any(divisions):
        sections = body.carried("section")
        divisions = sections if keeps_teams_apart(sections, sides) else divisions
    countries = body.column("country")  # Unless it is only where each match was played.
    are_few = is_telling or 2 * len(set(countries)) <= len(sides) + 1
    is_venue = "neutral" in body.layout.roles
    if is_venue or not (are_few and keeps_teams_apart(countries, sides, least=1)):
        countries = [""] * len(countries)
    return map_distinct(name, countries, divisions)


def _spare_columns(body: TableBody) -> list[list[str]]:
    """Return the cells of each of the first columns that has no role."""
    first = range(min(len(body.layout.headings), MARK_COLUMNS))
    spare = (index for index in first if index not in body.layout.roles.values())
    return [[row[index].strip() for row in body.rows] for index in spare]


def _name_leagues(cells: list[str], sides: Sequence[Sides]) -> bool:
    """Return whether a column holds names such as "League One", and each team keeps to one."""
    names = set(cells)
    if not 1 < len(names) < len(cells):
        return False
    words = listed("heading_words", "division") | listed("values", "league")
    leagues = sum(not words.isdisjoint(words_of(name)) for name in names)
    return 2 * leagues >= len(names) and keeps_teams_apart(cells, sides)


def _name_stages(cells: list[str]) -> bool:
    """Return whether a column has a few recurring labels, such as "Group A" or "Friendly"."""
    names = set(cells)
    if "" in names or not 1 < len(names) <= len(cells) / 2:
        return False
    # Without one of those, "Final" may be a status, and "1st leg" half of a league's season.
    is_sure = any(group_in(name) or "outside" in kinds_in(name, "stages") for name in names)
    return is_sure and 2 * sum(map(_is_part, names)) >= len(names)


def _marks(spare: Sequence[list[str]], sides: Sequence[Sides]) -> list[str]:
    """Find the column with no role in which teams seldom change their value, as in a division."""
    for cells in spare:
        if 1 < len(set(cells)) <= len(cells) / 3:
            last: dict[str, str] = {}
            changes = 0
            for cell, pair in zip(cells, sides, strict=True):
                changes += any(last.get(team, cell) != cell for team in pair)
                if 10 * changes > len(cells):
                    break
                last |= dict.fromkeys(pair, cell)
            else:
                return cells
    return []


def _numbered_seasons(seasons: list[str], dated: bool) -> dict[str, tuple[str, str]]:
    """Give each season that has a number, and no year, a name as a division or else a year."""
    found = {cell: re.fullmatch(r"\D{,20}(\d\d?)", cell) for cell in set(seasons)}
    if len(found) < 2 or any(map(years_in, found)):
        return {}
    numbered = {cell: match for cell, match in found.items() if match}
    if not dated and all(len(cell) == 2 and cell.isdecimal() for cell in numbered):
        return {cell: ("", str(dt.datetime.strptime(cell, "%y").year)) for cell in numbered}
    return {cell: (f"Season {match[1]}", "") for cell, match in numbered.items()}


def _season_heading(body: TableBody) -> str:
    index = body.layout.roles.get("season")
    return "" if index is None else body.layout.headings[index]


def _is_year(cell: str) -> bool:
    return len(cell) == 4 and cell.isdecimal()


def _year(date: dt.date | None) -> str:
    return str(date.year) if date else ""


def _half_year(*cells: str) -> str:
    return next(filter(None, map(half_year_in, cells)), "")


def _cup_in_note(note: str) -> str:
    """Return "cup" if a note is only a cup and its round, as in "County Cup R2", or else ""."""
    words = words_of(_CUP_ROUND.sub("", note))
    return "cup" if len(words) <= 2 and listed("values", "outside").intersection(words[-1:]) else ""


def _label(*cells: str) -> str:
    return ", ".join(filter(None, map(_phrase, cells)))


def _phrase(*cells: str) -> str:
    return " ".join(" ".join(cell.split()) for cell in cells if not is_blank(cell))
