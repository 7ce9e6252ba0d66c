"""Flatten each list of records in a JSON document to a grid."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from runin.errors import InputError
from runin.readers.columns.by_content import is_name, is_round_name
from runin.readers.columns.by_header import (
    LONGEST_HEADING,
    heading_words,
    roles_named,
    side_of_identifier,
)
from runin.readers.formats.grid import Grid, check_size
from runin.readers.formats.live_feeds import with_live_score
from runin.readers.values.dates import is_date
from runin.readers.values.season_labels import years_in
from runin.readers.vocabulary import squashed

# A short list of records is told apart by one of these, as {"homeAway": "home", ...} is.
LABEL_KEYS = ("homeAway", "home_away", "side", "qualifier", "resultName", "ResultName")
NAME_KEYS = ("name", "teamname", "nombre", "nome", "nom", "naam")
TITLE_KEYS = ("name", "title", "competition.name", "league.name", "competition", "league")
MAX_DEPTH = 6
OUTER_CELLS = 60

Cells = dict[str, str]


class Item(NamedTuple):
    path: str  # The key of the list that holds it.
    outer: Cells  # What the keys and records around it say.
    value: Any


def json_grids(text: str, name: str) -> Iterator[list[Grid]]:
    """Yield grids for the outermost lists first, and then for the lists nested within those."""
    root = _parsed(text, name)
    about = _flat(root) if isinstance(root, dict) else {}
    title = " ".join(
        filter(None, (next(filter(None, map(about.get, TITLE_KEYS)), ""), about.get("season")))
    )
    level: list[Item] = [Item("", {}, root)]
    names: Cells = {}
    for _ in range(MAX_DEPTH):
        tables: defaultdict[str, list[Item]] = defaultdict(list)
        for parent in level:
            for item in _items(*parent, MAX_DEPTH):
                tables[item.path].append(item)
        for path, items in tables.items():
            check_size(name, len(items))
            names |= _team_names(items) if "team" in roles_named(path) else {}
        yield [
            _grid(items, f"{name}, list {path}" if len(tables) > 1 else name, title, names)
            for path, items in tables.items()
        ]
        level = [
            Item(path, outer | dict(islice(_as_outer(path, value), OUTER_CELLS)), value)
            for items in tables.values()
            for path, outer, value in items
            if isinstance(value, dict)
        ]


def _parsed(text: str, name: str) -> Any:
    try:
        try:
            return json.loads(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data" or not text[error.pos :].startswith("{"):
                raise
            return json.loads(f"[{','.join(filter(str.strip, text.splitlines()))}]")  # JSON Lines
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid JSON, or is cut short: {error}.") from error


def _items(path: str, outer: Cells, node: Any, depth: int) -> Iterator[Item]:
    """Yield the records or rows of the outermost lists within `node`."""
    rows: list[Any] = []
    if isinstance(node, list):
        rows = [item for item in node if isinstance(item, dict | list)]
        if all(isinstance(row, list) and row and isinstance(row[0], dict) for row in rows):
            rows = [match for row in rows for match in row]
    elif isinstance(node, dict) and depth:
        values = list(node.values())
        if isinstance(node.get("columns"), list) and isinstance(node.get("data"), list):
            rows = [node["columns"], *node["data"]]
        elif len(values) > 2 and all(map(_is_column, values)):
            columns = [list(v.values()) if isinstance(v, dict) else v for v in values]
            rows = [list(node), *map(list, zip(*columns, strict=False))]
        elif all(map(_is_match, values)) or (
            len(values) > 2 and all(_same_keys(value, values[0]) for value in values)
        ):
            for key, value in node.items():
                is_record = _is_match(value) or not any(map(_is_nested, value.values()))
                said = (
                    {"id": _text(key)} if is_record else _said_by(key, outer) or {"key": _text(key)}
                )
                yield Item(path, outer | said, value)
        else:
            for key, value in node.items():
                said = _said_by(key, outer)
                above = said or ({"key": path} if path else {})
                yield from _items(path if said else _text(key), outer | above, value, depth - 1)
    yield from (Item(path, outer, row) for row in rows)


def _said_by(key: str, outer: Cells) -> Cells:
    """Read a key that is itself a date, a season or a round as a cell of every record within."""
    if len(key) > LONGEST_HEADING:
        return {}
    text = " ".join(heading_words(key))
    if is_date(key):
        return {"planned date": _text(key)}  # A record's own date comes first.
    if years_in(key) and not re.search(r"[^\W\d_]", re.sub("(?i)season", "", key)):
        return {"year" if key.isdecimal() else "season": _text(key)}
    if text.isdecimal() or is_round_name(text):
        # Of two numbered keys, one within the other, the outer is the season.
        is_nested = outer.get("round", "").isdecimal() and "season" not in outer
        return {"round": text} | ({"season": outer["round"]} if is_nested else {})
    return {}


def _is_nested(value: Any) -> bool:
    return isinstance(value, dict | list)


def _is_column(value: Any) -> bool:
    if isinstance(value, dict) and all(key.isdigit() for key in value):
        value = list(value.values())
    return isinstance(value, list) and bool(value) and not isinstance(value[0], dict | list)


def _same_keys(one: Any, other: Any) -> bool:
    both = isinstance(one, dict) and isinstance(other, dict)
    return both and 2 * len(one.keys() & other.keys()) > len(other)


def _as_outer(path: str, record: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield the cells that a record passes to its nested records, such as a round's name."""
    for key, cell in _flat(record).items():
        yield path.removesuffix("s") if key in ("name", "title", "number") else key, cell


def _team_names(items: list[Item]) -> Cells:
    """Read a list of teams as each one's name by its identifier."""
    names = {}
    for _, outer, value in items:
        record = _flat(value) if isinstance(value, dict) else {}
        ids = (cell for key, cell in record.items() if "id" in heading_words(key))
        named = (cell for key, cell in record.items() if squashed(key) in NAME_KEYS)
        names[next(ids, outer.get("id", ""))] = next(named, "")
    return {key: name for key, name in names.items() if key and name}


def _with_names(record: Cells, names: Cells) -> Cells:
    """Replace the identifiers of a match's teams with their names, unless it has those too."""
    named = dict(record)
    for side in ("home", "away"):
        keys = [key for key in record if side_of_identifier(key) == side]
        ids = [key for key in keys if record[key] in names]
        if ids and not any(is_name(record[key]) for key in keys if key not in ids):
            named[f"{side} team"] = names[named.pop(ids[0])]
    return named


def _grid(items: list[Item], source: str, title: str, names: Cells) -> Grid:
    if all(isinstance(item.value, list) for item in items):
        return Grid(source, [list(map(_text, item.value)) for item in items], title=title)
    records = [
        outer | _flat(with_live_score(value))
        for _, outer, value in items
        if isinstance(value, dict)
    ]
    records = [_with_names(record, names) for record in records] if names else records
    headings = list(dict.fromkeys(heading for record in records for heading in record))[:500]
    rows = [[record.get(heading, "") for heading in headings] for record in records]
    numbers = list(range(len(rows) + 1))
    return Grid(source, [headings, *rows], items[0].path, title, numbers, keyed=True)


def _flat(record: dict[str, Any], prefix: str = "", cells: Cells | None = None) -> Cells:
    cells = {} if cells is None else cells
    for key, value in record.items():
        if isinstance(value, dict):
            if prefix.count(".") < MAX_DEPTH:
                _flat(value, f"{prefix}{key}.", cells)
        elif not isinstance(value, list) or (
            len(value) == 2 and all(isinstance(item, int | None) for item in value)
        ):
            cells[prefix + key] = _text(value)
        elif len(value) <= 4 and not any(map(_is_match, value)):
            for number, item in enumerate(value, 1):
                labels = map(item.get, LABEL_KEYS) if isinstance(item, dict) else ()
                label = next(filter(None, labels), number if len(value) > 1 else "")
                _flat({f"{key}.{label}".rstrip("."): item}, prefix, cells)
    return cells


def _is_match(item: Any) -> bool:
    keys = item if isinstance(item, dict) else ()
    roles = {role for key in keys if not key.isdecimal() for role in roles_named(key)}
    return "home" in roles and "away" in roles


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "-".join(str(item) for item in value if item is not None)
    # An escape can spell half a character, which could never be saved.
    return "" if value is None else str(value).encode(errors="replace").decode()
