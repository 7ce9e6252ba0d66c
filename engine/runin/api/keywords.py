"""The keywords that every public function takes, and the same once they have been checked."""

import datetime as dt
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypedDict, TypeVar, get_args

from runin.api import checks
from runin.competition.cutoff import Cutoff
from runin.competition.match import Score, Winner
from runin.competition.scenario import Nudge
from runin.competition.season import Deduction
from runin.competition.stages import MAX_MEETINGS
from runin.errors import InputError
from runin.model.model_settings import MODEL_KINDS, ModelKind, xi_for_half_life
from runin.readers.read_options import ROLES, Column, DateOrder, NamePair, ReadOptions
from runin.simulation.setup import MAX_RUNS

if TYPE_CHECKING:
    import pandas as pd

OneSource: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"
Value = TypeVar("Value")
# A mapping's key type is invariant, so any narrower one would reject most callers' dicts.
Entries = Mapping[Any, Value] | Sequence[tuple[Any, Value]]

LIMITS = {
    "played": (0, 10**6),
    "xi": (0, 1),
    "half_life": (3, 10**6),
    "runs": (1, MAX_RUNS),
    "seed": (0, 2**63 - 1),
}


class Options(TypedDict, total=False):
    """The keywords of every function that takes a source. None means the default.

    Reading:
        season: which season of several, such as "2023-24". Later ones are ignored.
        division, sheet: which division, or which sheet of a workbook.
        date_order: "day-first", "month-first" or "year-first".
        encoding: such as "cp1250".
        columns: headings, or numbers from 1, by role: {"home": "Hosts", "score": 4}.
        same_clubs, different_clubs: pairs of names.
        saved_aliases: also apply the answers about clubs that the user has saved.

    The league:
        as_of: count only the matches before this date.
        played: count only the season's first N matches.
        rules: a preset's name, or the path of a TOML file.
        meetings: how often each pair meets, or "listed".
        deduct: points by team: 8, (8, "2023-11-17"), or "+3" to give points.
        award: scores by fixture, which count in the table and not in the fit.

    The model:
        model: "calibrated" or "classic".
        xi, half_life: time decay, per half-week or in days.
        odds: False leaves the bookmakers' prices out of the ratings.
        evidence: other competitions' results, for the ratings only: paths or DataFrames.
        expect: what you expected before the season: a file, a DataFrame, or figures by team under
            "points", "rating", "elo", "title" or "relegation": {"title": {"Arsenal": "5/2"}}.
        runs, seed: 100,000 and 1 by default.

    What-ifs:
        scenario: the name of one of a project's scenarios, or "baseline".
        pins: "2-1", (2, 1), "home", "draw", "away" or the winner's name, by fixture. In a
            knockout, a team's name pins who goes through. "1-0@60" is a live score.
        through: a knockout round by team, which wins every tie up to and including that round.
        nudges: (attack, defence) in per cent, by team. A first day, and a last, may follow:
            (-10, 5, "2027-01-02", "2027-02-13").
        learn: let the ratings learn from the what-ifs.

    Charts and cards:
        short_names, colours: by team, such as "Spurs" and "#132257".

    A fixture is (home, away) or "Home v Away".
    """

    season: str | int | None
    division: str | int | None
    sheet: str | None
    date_order: DateOrder | None
    encoding: str | None
    columns: Entries[str | int] | None
    same_clubs: Entries[str] | None
    different_clubs: Entries[str] | None
    saved_aliases: bool
    as_of: dt.date | str | None
    played: int | None
    rules: str | os.PathLike[str] | None
    meetings: int | Literal["listed"] | None
    deduct: Entries[int | str | tuple[int | str, dt.date | str]] | None
    award: Entries[str | tuple[int, int]] | None
    model: ModelKind | None
    xi: float | None
    half_life: float | None
    odds: bool | None
    evidence: "OneSource | Sequence[OneSource] | None"
    expect: "str | os.PathLike[str] | pd.DataFrame | Mapping[str, Mapping[str, Any]] | None"
    runs: int | None
    seed: int | None
    scenario: str | None
    pins: Entries[str | tuple[int, int]] | None
    through: Entries[str] | None
    nudges: Entries[tuple[float, float, *tuple[dt.date | str | None, ...]]] | None
    learn: bool | None
    short_names: Entries[str] | None
    colours: Entries[str] | None


class CheckedOptions(NamedTuple):
    """`Options` in the engine's types. Names of teams and fixtures are not yet looked up."""

    reading: ReadOptions
    saved_aliases: bool
    cutoff: Cutoff | None
    rules: str | None
    meetings: int | Literal["listed"] | None
    deductions: list[Deduction]
    awards: list[tuple[str, Score, Winner | None]]
    model: ModelKind | None
    xi: float | None
    runs: int | None
    seed: int | None
    scenario: str | None
    pins: list[tuple[str, str]]
    through: tuple[NamePair, ...]
    nudges: list[Nudge]
    odds: bool | None
    evidence: list[object]
    expect: Path | str | None  # A file, or the text of one.
    learn: bool | None
    short_names: tuple[NamePair, ...]
    colours: tuple[NamePair, ...]

    @property
    def has_what_ifs(self) -> bool:
        return bool(self.pins or self.through or self.nudges or self.learn or self.scenario)


def checked(options: Mapping[str, object]) -> CheckedOptions:
    """Check every keyword's name, type and range, before any work is done."""
    checks.known_keywords(options, Options.__annotations__)

    def given(name: str, check: Callable[..., Value], *arguments: object) -> Value | None:
        value = options.get(name)
        return None if value is None else check(name, value, *arguments, *LIMITS.get(name, ()))

    def entries(name: str) -> list[tuple[object, object]]:
        return given(name, checks.pairs) or []

    def names(name: str) -> tuple[NamePair, ...]:
        return tuple((checks.text(name, a), checks.text(name, b)) for a, b in entries(name))

    for one, other in (("as_of", "played"), ("xi", "half_life")):
        if options.get(one) is not None and options.get(other) is not None:
            raise InputError(f"Give either {one} or {other}, not both.")
    cutoff = Cutoff(given("as_of", checks.date), given("played", checks.whole_number))
    half_life = given("half_life", checks.number)
    return CheckedOptions(
        reading=ReadOptions(
            season=given("season", checks.text),
            division=given("division", checks.text),
            sheet=given("sheet", checks.text),
            date_order=given("date_order", checks.one_of, get_args(DateOrder)),
            encoding=given("encoding", checks.text),
            columns=tuple(
                Column(checks.one_of("A column's role", role, ROLES), checks.text("A column", name))
                for role, name in entries("columns")
            ),
            same_clubs=names("same_clubs"),
            different_clubs=names("different_clubs"),
        ),
        saved_aliases=bool(given("saved_aliases", checks.flag)),
        cutoff=None if cutoff == Cutoff() else cutoff,
        rules=given("rules", _rules),
        meetings=given("meetings", _meetings),
        deductions=[checks.deduction(*entry) for entry in entries("deduct")],
        awards=[(checks.fixture_name(k), *checks.award(score)) for k, score in entries("award")],
        model=given("model", checks.one_of, MODEL_KINDS),
        xi=xi_for_half_life(half_life) if half_life else given("xi", checks.number),
        runs=given("runs", checks.whole_number),
        seed=given("seed", checks.whole_number),
        scenario=given("scenario", checks.text),
        pins=[(name := checks.fixture_name(k), checks.pin(name, v)) for k, v in entries("pins")],
        through=names("through"),
        nudges=[checks.nudge(*entry) for entry in entries("nudges")],
        odds=given("odds", checks.flag),
        evidence=given("evidence", _sources) or [],
        expect=given("expect", checks.expectations),
        learn=given("learn", checks.flag),
        short_names=names("short_names"),
        colours=names("colours"),
    )


def _sources(name: str, value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _rules(name: str, value: object) -> str:
    is_name = isinstance(value, str) and not value.startswith("~") and "\0" not in value
    return str(value if is_name else checks.path(name, value))


def _meetings(name: str, value: object) -> int | Literal["listed"]:
    if isinstance(value, str) and value == "listed":
        return "listed"
    return checks.whole_number(f'{name}, unless "listed",', value, 1, MAX_MEETINGS)
