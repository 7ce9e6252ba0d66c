"""Infer a column's role from the contents of its cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from random import Random

from runin.readers.formats.match_lines import match_in
from runin.readers.teams.normalise import NATIONAL, listed_club
from runin.readers.values.dates import date_within, is_date, serial_date, written_date
from runin.readers.values.scores import is_kick_off, is_mangled_score, parse_number, parse_score
from runin.readers.values.season_labels import years_in
from runin.readers.vocabulary import is_blank, is_value, kinds_in, listed, squashed, words_of

SAMPLE_ROWS = 1000
SAMPLE_CELLS = 24


class ColumnSample:
    """A random sample of a table's rows, used to test what each column holds."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        # Every nth row might be a heading or a blank line.
        spread = sorted(Random(0).sample(range(len(rows)), min(len(rows), SAMPLE_ROWS)))
        self.rows = [rows[n] for n in spread if len(rows[n]) - rows[n].count("") > 1]
        self._columns: dict[int, list[str]] = {}
        self._cells: dict[int, list[str]] = {}

    def column(self, index: int) -> list[str]:
        if index not in self._columns:
            self._columns[index] = [r[index].strip() if index < len(r) else "" for r in self.rows]
        return self._columns[index]

    def cells(self, index: int) -> list[str]:
        """Return a small sample of a column's cells that are not blank."""
        if index not in self._cells:
            column = self.column(index)
            blank = {cell for cell in set(column) if len(cell) < 10 and is_blank(cell)}
            filled = [cell for cell in column if cell not in blank]
            # Every nth cell might be the heading of a round.
            self._cells[index] = Random(0).sample(filled, min(len(filled), SAMPLE_CELLS))
        return self._cells[index]

    def share(self, index: int, test: Callable[[str], object]) -> float:
        cells = self.cells(index)
        return sum(1 for cell in cells if test(cell)) / len(cells) if cells else 0

    def varies(self, index: int) -> bool:
        return len(set(self.column(index)) - {""}) > 1

    def suits(self, index: int, role: str) -> bool:
        """Return whether a column headed as `role` holds such things.

        A few bad cells are allowed.
        """
        if role in ("home", "away", "team"):
            return self.share(index, is_team_name) >= 0.5
        if not self.cells(index):
            return role not in ("match", "side", "day", "month", "year")
        if role == "score":
            return self.share(index, _may_be_score) >= 0.3
        if role.endswith(("goals", "shots", "on_target", "xg", "odds", "figure")):
            return self.share(index, _may_be_number) >= 0.3
        least = 0.9 if role == "side" else 0.5
        return role not in _TESTS or self.share(index, _TESTS[role]) >= least

    def shared(self, pair: tuple[int, int]) -> float:
        """Return the Jaccard similarity of two columns' names, or 0 if rows often repeat one."""
        one, other = map(self.column, pair)
        if 5 * sum(a == b != "" for a, b in zip(one, other, strict=True)) > len(one):
            return 0
        return len(set(one) & set(other) - {""}) / len({*one, *other})

    def teams(self, free: Sequence[int]) -> tuple[int, int] | None:
        """Return the two columns most likely to hold the home and away teams."""
        names = {n: self.column(n) for n in free if self.share(n, _is_club_name) >= 0.7}
        # Coaches and badges are shared just as teams are, but stand further from the score.
        score = self.score(free) or 0
        pairs = sorted(combinations(names, 2), key=lambda pair: sum(abs(n - score) for n in pair))
        best = max(pairs, key=self.shared, default=None)
        if best and self.shared(best) >= 0.25:
            return best
        # In a first round, or one club's home matches, no team is both home and away.
        varied = [
            n
            for n, cells in names.items()
            if len(set(cells)) >= 0.8 * len(cells) or self.share(n, _is_listed_club) == 1
        ]
        return (varied[0], varied[1]) if len(varied) == 2 else None

    def score(self, free: Sequence[int]) -> int | None:
        """Return the column of scores with the most goals, which is taken to be full time."""

        def goals(index: int) -> int:
            return sum(sum(parse_score(cell).score or ()) for cell in self.column(index))

        found = [n for n in free if self.share(n, is_score) >= 0.5]
        return max(found, key=lambda n: (self.varies(n), goals(n)), default=None)  # Not "7x7".

    def goals(self, free: Sequence[int], teams: tuple[int, int]) -> tuple[int, int] | None:
        """Return the two columns of small whole numbers nearest after or around the teams."""
        counts = [n for n in free if self.may_be_goals(n)]
        after = [n for n in counts if n > min(teams)]
        if len(after) > 1 and after[0] <= max(teams) + 2 and after[1] - after[0] <= 2:
            return after[0], after[1]
        around = min(teams) - 1, max(teams) + 1
        return around if set(around) <= set(counts) else None

    def others(self, free: Sequence[int], first_team: int) -> Iterator[tuple[str, int]]:
        for index in free:
            if self.share(index, _is_any_date) >= 0.7:
                yield "date", index
            elif self.share(index, is_round_name) >= 0.7 or (
                index < first_team and self._counts_up(index)
            ):
                yield "round", index
            elif self.share(index, _is_season) >= 0.9:
                yield "season", index
            elif self.share(index, _is_status) >= 0.5:
                yield "notes", index

    def may_be_goals(self, index: int) -> bool:
        numbers = [n for n in map(parse_number, self.column(index)) if n is not None]
        return (
            self.share(index, _may_be_number) >= 0.7
            and bool(numbers)
            and all(number.is_integer() for number in numbers)
            and sum(numbers) <= 9 * len(numbers)
            and (len(numbers) < 20 or (0 in numbers and len(set(numbers)) > 2))
        )

    def never_less(self, one: int, other: int) -> bool:
        pairs = zip(*(map(parse_number, self.column(n)) for n in (one, other)), strict=True)
        return all(a >= b for a, b in pairs if a is not None and b is not None)

    def _counts_up(self, index: int) -> bool:
        cells = self.column(index)
        if not all(cell.isdecimal() and len(cell) < 3 and int(cell) for cell in cells):
            return False
        steps = [int(b) - int(a) for a, b in pairwise(cells)]
        return bool(steps) and min(steps) >= 0 and 2 * steps.count(0) >= len(steps)


def is_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and cell.lower() not in ("true", "false")


def is_team_name(cell: str) -> bool:
    return is_name(cell) and not (cell[0].isdecimal() and is_score(cell)) and "://" not in cell


def is_score(cell: str) -> bool:
    result = parse_score(cell)
    return result.score is not None and len(result.remark) < 25 and not cell[:3].isalpha()


def is_round_name(cell: str) -> bool:
    words = words_of(cell)
    return any(map(str.isdecimal, words)) and not listed("values", "round").isdisjoint(words)


def _is_club_name(cell: str) -> bool:
    return (
        is_team_name(cell)
        and not (is_date(cell) or is_score(cell) or is_kick_off(cell) or is_round_name(cell))
        and len(cell) > 1
    )


def _is_listed_club(cell: str) -> bool:
    club = listed_club(cell)
    return club is not None and club.countries != NATIONAL


def _may_be_score(cell: str) -> bool:
    result = parse_score(cell)
    if len(cell) == 1 or result.winner:  # As likely to be H, D or A for the outcome.
        return False
    if result.fault:
        return written_date(cell) is not None or serial_date(cell) is not None
    return bool(result.score or result.remark) or is_mangled_score(cell) or is_kick_off(cell)


def _may_be_number(cell: str) -> bool:
    return parse_number(cell) is not None or bool(kinds_in(cell, "statuses"))


def _is_any_date(cell: str) -> bool:
    """Return whether a cell is a date. A bare number counts only as 20260815 or as milliseconds."""
    counted = serial_date(cell) if re.fullmatch(r"\d{8}|\d{9}0000", cell) else None
    return is_date(cell) or bool(counted and counted.date())


def _is_season(cell: str) -> bool:
    return re.fullmatch(r"\d{4}[-/]\d{2,4}", cell) is not None and years_in(cell) is not None


def _is_status(cell: str) -> bool:
    return len(cell) > 2 and bool(kinds_in(cell, "statuses"))


def is_flag(cell: str) -> bool:
    return is_value(cell, "yes") or is_value(cell, "no")


_TESTS: dict[str, Callable[[str], object]] = {
    "date": lambda cell: written_date(date_within(cell)) or serial_date(cell),
    "match": match_in,
    "round": lambda cell: not is_date(cell),
    "status": lambda cell: not is_date(cell) and not is_score(cell),
    "finished": is_flag,
    "neutral": is_flag,
    "side": lambda c: is_value(c, "home_side") or is_value(c, "away_side") or is_value(c, "yes"),
    "day": parse_number,
    "month": squashed,
    "year": parse_number,
    "season": lambda cell: years_in(cell) or not cell.isdecimal() or len(cell) < 3,
}
