"""Define the grid of text cells that every format is read into, and the limits on its size."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from runin.errors import InputError

MAX_BYTES = 200_000_000
MAX_ROWS = 1_000_000

Value = TypeVar("Value")


class Grid(NamedTuple):
    source: str  # How messages name it.
    rows: list[list[str]]
    sheet: str = ""
    title: str = ""
    numbers: list[int] | None = None  # The rows' numbers in the source, if not 1, 2, 3...
    keyed: bool = False  # Its columns come in no order, as a JSON record's keys do.

    def number(self, index: int) -> int:
        return self.numbers[index] if self.numbers else index + 1


def forward_filled(cells: Iterable[str]) -> list[str]:
    """Fill each empty cell with the value before it, which is what merged cells mean."""
    last = ""
    return [last := cell.strip() or last for cell in cells]


def map_distinct(work: Callable[..., Value], *columns: Sequence[Any]) -> list[Value]:
    """Apply `work` to every row, calling it only once for each distinct combination of cells."""
    if all(cells and cells[0] == cells[-1] and len(set(cells)) == 1 for cells in columns):
        return [work(*(cells[0] for cells in columns))] * len(columns[0])  # As absent columns are.
    done = cache(work)
    return [done(*cells) for cells in zip(*columns, strict=True)]


def check_size(name: str, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{name} has {rows:,} rows, which is past the limit of {MAX_ROWS:,}.")
