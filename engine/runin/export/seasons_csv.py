"""Streams any number of simulated seasons to CSV, assembling the rows with numpy."""

import codecs
import csv
import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from runin.analysis.events.conditions import Condition
from runin.analysis.knockout_scores import knockout_scores
from runin.arrays import IntArray
from runin.competition.rules import Zone
from runin.errors import InputError
from runin.export.write import check_path
from runin.files import atomic_write
from runin.progress import Progress, no_progress
from runin.report.cells import data_text
from runin.report.content import Cell
from runin.report.projection import group_names
from runin.report.provenance import about_forecast
from runin.report.report import Report
from runin.report.season_search import Selection, not_found, selections
from runin.report.text.event_sentences import clause
from runin.simulation.forecast import Forecast
from runin.simulation.simulated_seasons import NOT_PLAYED, SimulatedSeasons

Fields = NDArray[np.bytes_]
"""One column's text, each with its leading comma, padded to one length with zero bytes."""

Bytes = NDArray[np.uint8]

_ROWS_AT_ONCE = 20_000
_ROW_END = b",\r\n"
_TABLE_TITLES = (
    "Place",
    "Team",
    "Played",
    "Won",
    "Drawn",
    "Lost",
    "For",
    "Against",
    "GD",
    "Points",
)
_SCORE_TITLES = ("Date", "Home", "Away", "Home goals", "Away goals")
_KNOCKOUT_TITLES = ("Round", "Extra time", "Shoot-out winner")


def check_seasons_path(path: Path) -> None:
    if check_path(path).holds != "table":
        raise InputError(f"Cannot write {path}: simulated seasons are exported as .csv.")


def write_seasons(
    path: Path,
    forecast: Forecast,
    count: int,
    league: str = "",
    *,
    scorelines: bool = False,
    conditions: Sequence[Condition] = (),
    progress: Progress = no_progress,
) -> int:
    """Write final tables or all sampled scores, and return the number of seasons written.

    As in any other CSV, the last column says in its first row what made the file.
    """
    check_seasons_path(path)
    zones = forecast.zones
    if scorelines:
        titles = [*_SCORE_TITLES, *(_KNOCKOUT_TITLES if forecast.sample.knockouts else ())]
    else:
        titles = ["Group"] * bool(group_names(forecast.season))
        titles += _TABLE_TITLES if forecast.setup.rules.has_table else ["Team"]
        titles += (zone.name for zone in zones)
    only = {"Only": clause(conditions, forecast.setup)} if conditions else {}
    about = {**about_forecast(league, forecast.setup), **only}
    credit = _field(Report("", about, ()).credit(most=None)) + b"\r\n"
    written, reported = 0, 0.0

    def report(share: float) -> None:
        nonlocal reported
        progress(reported := max(reported, share))

    with atomic_write(path) as file:
        file.write(codecs.BOM_UTF8 + b"Simulation" + _field(*titles, "About") + b"\r\n")
        for chosen in selections(forecast, count, conditions, report):
            for seasons, rows in _score_rows(chosen) if scorelines else _table_rows(chosen, zones):
                file.write(rows if written else rows.replace(_ROW_END, credit, 1))
                written += seasons
                report(written / count)
        if conditions and not written:
            raise not_found(forecast, conditions)
    return written


def _table_rows(chosen: Selection, zones: Sequence[Zone]) -> Iterator[tuple[int, bytes]]:
    batch = chosen.batch
    names = np.array([_field(team) for team in batch.season.teams])
    inside = [batch.in_zone(zone).view(np.int8) for zone in zones]
    records, season = batch.records(), batch.season
    sizes = [len(group.teams) for group in season.groups] or [len(names)]
    places = _numbers(np.concatenate([np.arange(1, size + 1) for size in sizes]))
    before = np.zeros(len(names), np.uint8)  # How many teams the groups before a team's own have.
    for start, group in zip(accumulate(sizes, initial=0), season.groups, strict=False):
        before[[season.teams.index(team) for team in group.teams]] = start
    groups = [_field(group.name) for group in season.groups if group.name for _ in group.teams]
    for numbers, some in _chunks(chosen, len(names)):
        teams = (batch.places[:, some].T + before).argsort(axis=1, kind="stable")
        cells = teams * batch.size + some[:, None]
        fields = [names.take(teams)]
        if batch.rules.has_table:
            *results, scored, conceded = (each.take(cells) for each in records)
            figures = *results, scored, conceded, scored - conceded, batch.points.take(cells)
            fields = [*[np.array(groups)] * bool(groups), places, *fields, *map(_numbers, figures)]
        fields += (_numbers(flags.take(cells)) for flags in inside)
        yield len(some), _rows(numbers, fields).tobytes().translate(None, b"\0")


def _score_rows(chosen: Selection) -> Iterator[tuple[int, bytes]]:
    batch = chosen.batch
    matches, ties = batch.simulated_matches, sum(len(k.ties) for k in batch.knockouts.values())
    if not (matches or knockout_scores(batch, batch.listing[:1]).legs):
        raise InputError("No match is left to simulate, so there are no scorelines to export.")
    fixtures = np.array([_field(m.date, m.home, m.away) for m in matches], np.bytes_)
    seasons = batch.listing[chosen.listed]
    scores, done = batch.goals(seasons).mT, 0
    for numbers, some in _chunks(chosen, (len(matches) + ties) // 4 + 1):
        goals, done = scores[:, done : done + len(some)], done + len(some)
        fields = [fixtures, *map(_numbers, np.ascontiguousarray(goals))]
        lines = [_lines(numbers, [*fields, np.array(b",,,")] if ties else fields, goals[0])]
        if ties:
            lines.append(_knockout_lines(batch, numbers, some))
        text = np.hstack(lines) if ties else lines[0]
        yield len(some), text.tobytes().translate(None, b"\0")


def _knockout_lines(batch: SimulatedSeasons, numbers: IntArray, some: IntArray) -> Bytes:
    legs, teams, goals, extra_time, winners = knockout_scores(batch, some)
    names = np.array([*map(_field, batch.season.teams), b","])  # The last stands for nobody.
    dates = np.array([_field(leg.date) for leg in legs], np.bytes_)
    rounds = np.array([_field(leg.tie.round) for leg in legs], np.bytes_)
    fields = [dates, *names[teams], *map(_numbers, goals), rounds]
    return _lines(numbers, [*fields, _numbers(extra_time.view(np.int8)), names[winners]], goals[0])


def _lines(numbers: IntArray, fields: Sequence[Fields], goals: IntArray) -> Bytes:
    """Return each season's text as one row of bytes, without the matches that it lacks."""
    rows = _rows(numbers, fields)
    rows[goals == NOT_PLAYED] = np.zeros((), rows.dtype)
    return np.asarray(rows).view(np.uint8)


def _chunks(chosen: Selection, rows_each: int) -> Iterator[tuple[IntArray, IntArray]]:
    """Yield chunks of season numbers, from 0, with their indices in the batch's arrays."""
    step = max(_ROWS_AT_ONCE // rows_each, 1)
    for start in range(0, len(chosen.listed), step):
        listed = chosen.listed[start : start + step]
        yield chosen.before + listed, chosen.batch.listing[listed]


def _rows(seasons: NDArray[np.intp], fields: Sequence[Fields]) -> NDArray[np.void]:
    """Return a record for each line of the file, as (seasons, lines per season)."""
    numbers = (seasons + 1).astype(f"S{len(str(seasons[-1] + 1))}")[:, None]
    return np.rec.fromarrays(np.broadcast_arrays(numbers, *fields, np.array(_ROW_END)))


def _numbers(values: IntArray) -> Fields:
    least = int(values.min(initial=0))
    return _number_fields(least, int(values.max(initial=0))).take(values.astype(np.intp) - least)


@lru_cache(maxsize=256)
def _number_fields(least: int, most: int) -> Fields:
    return np.array([b",%d" % number for number in range(least, most + 1)])


def _field(*cells: Cell) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(["", *map(data_text, cells)])
    return text.getvalue().removesuffix("\r\n").encode()
