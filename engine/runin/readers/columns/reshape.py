"""Rearrange a grid so that each row is one match, under one row of headings."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import zip_longest

from runin.readers.columns.by_header import UNWANTED, roles_named, says_at_home
from runin.readers.columns.mapping import ColumnLayout
from runin.readers.formats.grid import Grid
from runin.readers.vocabulary import is_value, squashed

_SIDED = {"team": "team", "goals": "goals", "shots": "shots", "on_target": "on target", "xg": "xG"}


def reshaped(grid: Grid, layout: ColumnLayout) -> Grid | None:
    """Return the grid rearranged, or None if it has no need to be."""
    if not layout.start:
        return None
    return _stacked(grid, layout) or _realigned(grid, layout.start) or _paired(grid, layout)


def _stacked(grid: Grid, layout: ColumnLayout) -> Grid | None:
    """Stack blocks that stand side by side under the same headings, or return None if none do."""
    home, away = (layout.roles.get(side) for side in ("home", "away"))
    if home is None or away is None or {"home", "away"} & set(layout.guessed):
        return None
    names = layout.headings
    shifts = [
        shift
        for shift in range(len(names) - max(home, away))
        if (names[home + shift], names[away + shift]) == (names[home], names[away])
    ]
    if len(shifts) < 2 or shifts[1] <= max(home, away):
        return None
    rows = [row[shift : shift + shifts[1]] for shift in shifts for row in grid.rows]
    numbers = list(map(grid.number, range(len(grid.rows)))) * len(shifts)
    return grid._replace(rows=rows, numbers=numbers)


def _realigned(grid: Grid, start: int) -> Grid | None:
    """Where the headings recur in another order, move the cells below them to one order."""
    first = grid.rows[start - 1]
    sides = [n for n, cell in enumerate(first) if {"home", "away"} & set(roles_named(cell))][:2]
    cells = {row[n] for n in sides for row in grid.rows[start:] if n < len(row)}
    words = set(filter(roles_named, cells))
    found = (row for row in grid.rows[start:] if words and not words.isdisjoint(row))
    alike = {id(row) for row in found if not set(first).isdisjoint(filter(None, row))}
    if len(sides) < 2 or not alike:
        return None
    keys = _keys(first)
    headings = dict(zip(keys, first, strict=True))
    order: list[int | None] = []
    rows = grid.rows[:start]
    for row in grid.rows[start:]:
        if id(row) in alike and {keys[n] for n in sides} <= set(own := _keys(row)):
            order = []
            if any(key in keys and keys.index(key) != n for n, key in enumerate(own)):
                headings |= {k: cell for k, cell in zip(own, row, strict=True) if k not in headings}
                order = [own.index(key) if key in own else None for key in headings]
            rows.append(first)  # Worded otherwise, the headings would be taken for a match.
        else:
            rows.append([row[n] if n is not None and n < len(row) else "" for n in order] or row)
    if rows == grid.rows:
        return None
    rows[start - 1] = list(headings.values())
    return grid._replace(rows=rows)


def _keys(headings: Sequence[str]) -> list[Hashable]:
    """Identify each column by its meaning if no other has the same, and otherwise by its name."""
    meanings = list(map(roles_named, headings))
    names = [
        roles[0]
        if roles and roles[0] != UNWANTED and meanings.count(roles) == 1
        else squashed(cell)
        for cell, roles in zip(headings, meanings, strict=True)
    ]
    return [(name, names[:n].count(name)) for n, name in enumerate(names)]


def _paired(grid: Grid, layout: ColumnLayout) -> Grid | None:
    """Join the two rows of each match, where a row has one team and says which side it is.

    The rows are paired by a column that identifies the match, or else they must alternate.
    """
    if "away" in layout.roles or "home" not in layout.roles:
        return None
    kept = [n for n in range(layout.start, len(grid.rows)) if any(grid.rows[n])]
    rows = [grid.rows[n] for n in kept]
    columns = list(zip_longest(*rows, fillvalue=""))
    named = list(zip(layout.headings, columns, strict=False))
    side = next((n for n, column in enumerate(named) if _home_value(*column)), None)
    if side is None:
        return None
    home = _home_value(*named[side])
    is_home = [cell == home for cell in columns[side]]
    turns = [[str(n // 2) for n in range(len(rows))]] if len(set(is_home[::2])) == 1 else []
    numbered = (cells for cells in columns if set(Counter(cells).values()) == {2})
    teams = [row[layout.roles["home"] :][:1] for row in rows]
    for matches in (*numbered, *turns):
        at = {key: n for n, key in enumerate(zip(matches, is_home, strict=True))}
        if len(at) == len(rows) == 2 * sum(is_home) == 2 * len(set(matches)):
            pairs = [(n, at[match, False]) for (match, at_home), n in at.items() if at_home]
            if all(teams[one] != teams[other] for one, other in pairs):
                break
    else:
        return None
    joined = []
    for heading, cells in named[:side] + named[side + 1 :]:
        homes, aways = ([cells[pair[n]] for pair in pairs] for n in (0, 1))
        if word := next((_SIDED[role] for role in roles_named(heading) if role in _SIDED), ""):
            joined += [[f"Home {word}", *homes], [f"Away {word}", *aways]]
        elif all(a == b or not (a and b) for a, b in zip(homes, aways, strict=True)):
            joined.append([heading, *(a or b for a, b in zip(homes, aways, strict=True))])
        elif "date" in roles_named(heading):
            return None
    numbers = map(grid.number, (*range(layout.start), *(kept[min(pair)] for pair in pairs)))
    rows = [*grid.rows[: layout.start - 1], *map(list, zip(*joined, strict=True))]
    return grid._replace(rows=rows, numbers=list(numbers))


def _home_value(heading: str, cells: Sequence[str]) -> str:
    """Return the value that means the home side, if this column gives each row's side."""
    values = set(cells)
    is_flag = says_at_home(heading) or {"home", "side", "team"} & set(roles_named(heading))
    kinds = ("home_side", "yes") if is_flag else ("home_side",)
    homes = (cell for cell in values for kind in kinds if is_value(cell, kind))
    return next(homes, "") if len(values) == 2 else ""
