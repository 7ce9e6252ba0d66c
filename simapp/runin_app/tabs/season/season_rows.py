"""Builds the data that the Season table shows, once for each forecast."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import structs

from runin.competition.rules import Zone
from runin.competition.split import awaits_halving
from runin.grammar import ordinal
from runin.report.projection import ProjectedRow, projected_rows
from runin.report.tables.forecast_tables import place_colour
from runin.simulation.forecast import Forecast

if TYPE_CHECKING:
    from runin.analysis.changes import Change, Changes
    from runin.analysis.clinching.proofs import Proofs

# "mean" is "projected" without its range. "name" is "team" without its record in the table.
Kind = Literal[
    "now", "team", "played", "difference", "points", "projected", "zone", "place",
    "mean", "name", "group",
]  # fmt: skip
LEADING: tuple[Kind, ...] = ("now", "team", "played", "difference", "points", "projected")
NEGLIGIBLE = 0.001


class Field(NamedTuple):
    """A column. `number` says which zone or place, from 0."""

    kind: Kind
    number: int = 0


class Final(NamedTuple):
    """A team's real final place and points in a finished season."""

    place: int
    points: int


@dataclass(frozen=True, kw_only=True)
class Row(ProjectedRow):
    """A row of the projected table, with the marks that only this tab shows."""

    own_hands: Sequence[bool]  # By zone.
    moves: "Sequence[Change | None]"  # By zone: any clear change since the earlier forecast.
    final: Final | None
    baseline: "Row | None"  # While a what-if is on.

    def with_zones(self, numbers: Sequence[int]) -> "Row":
        """Return this row with only some of its zones."""
        return replace(
            self,
            zones=[self.zones[number] for number in numbers],
            own_hands=[self.own_hands[number] for number in numbers],
            moves=[self.moves[number] for number in numbers],
            baseline=self.baseline and self.baseline.with_zones(numbers),
        )

    def sort_key(self, field: Field) -> tuple[float, str]:
        """Return a key that, in ascending order, puts first what a reader would look for first."""
        if field.kind in ("team", "name", "group"):
            return 0, (self.group if field.kind == "group" else self.team).casefold()
        if field.kind in ("zone", "place"):
            return -(self.zones if field.kind == "zone" else self.places)[field.number].value, ""
        keys = {
            "played": -self.standing.played,
            "difference": -self.standing.goal_difference,
            "points": self.place_now / 1000 - self.standing.points,
            "projected": -self.mean_points,
            "mean": -self.mean_points,
        }
        return keys.get(field.kind, self.place_now), ""


@dataclass(frozen=True)
class Sheet:
    rows: Sequence[Row] = ()  # In projected order.
    zones: Sequence[Zone] = ()
    fields: Sequence[Field] = ()
    place_colours: Sequence[str] = ()
    tiebreaks: Sequence[str] = ()  # The rules that part level teams, each a footnote.
    title: str = ""  # Of a group.
    changes: "Changes | None" = None
    awaits_halving: bool = False

    @property
    def first_place(self) -> int:
        """The index of the heat map's first field, or the number of fields if there is no map."""
        return sum(field.kind != "place" for field in self.fields)

    def with_zones(self, numbers: Sequence[int], leading: Sequence[Kind] = LEADING) -> "Sheet":
        """Return this sheet with only some of its zones, after the given columns."""
        zones = (Field("zone", number) for number in range(len(numbers)))
        return replace(
            self,
            rows=[row.with_zones(numbers) for row in self.rows],
            zones=[self.zones[number] for number in numbers],
            fields=[*map(Field, leading), *zones, *self.fields[self.first_place :]],
        )

    @property
    def has_ranges(self) -> bool:
        return Field("projected") in self.fields

    @property
    def has_baseline(self) -> bool:
        return any(row.baseline for row in self.rows)

    def footnote(self, row: Row) -> str:
        rule = row.standing.decided_by
        return ascii_lowercase[self.tiebreaks.index(rule)] if rule in self.tiebreaks else ""


def sheet_of(
    forecast: Forecast,
    baseline: Forecast | None,
    proofs: "Proofs | None",
    baseline_proofs: "Proofs | None",
    own_hands: Collection[tuple[int, int]],
    finals: Mapping[str, Final],
    changes: "Changes | None" = None,
) -> Sheet:
    is_what_if = baseline is not None and not forecast.setup.scenario.is_empty
    before = _rows(baseline, baseline_proofs, (), finals, {}) if baseline and is_what_if else {}
    rows = _rows(forecast, proofs, own_hands, finals, before)
    moves = {(move.team, move.zone): move for move in (changes.moves if changes else ())}
    rows = (
        {
            team: replace(row, moves=[moves.get((team, zone)) for zone in forecast.zones])
            for team, row in rows.items()
        }
        if moves
        else rows
    )
    places = range(forecast.season.place_count)
    own_zones = [zone for zone in forecast.zones if not zone.table]
    rules = (row.decided_by for row in forecast.table if row.decided_by and row.played)
    return Sheet(
        rows=list(rows.values()),
        zones=[_titled(zone, forecast) for zone in forecast.zones],
        fields=[
            *map(Field, LEADING),
            *(Field("zone", number) for number in range(len(forecast.zones))),
            *(Field("place", number) for number in places),
        ],
        place_colours=[place_colour(own_zones, place + 1) for place in places],
        tiebreaks=list(dict.fromkeys(rules)),
        changes=changes,
        awaits_halving=awaits_halving(forecast.season, forecast.setup.rules),
    )


def _titled(zone: Zone, forecast: Forecast) -> Zone:
    """Add the places to a zone that is named like a knockout round, so as to tell the two apart."""
    rounds = (each.name.casefold() for each in forecast.zones if each.round is not None)
    if zone.round is None and any(zone.name.casefold() in name for name in rounds):
        return structs.replace(zone, name=f"{zone.name} ({places_text(zone, '–')})")
    return zone


def places_text(zone: Zone, joiner: str) -> str:
    return joiner.join(dict.fromkeys(map(ordinal, zone.places)))


def _rows(
    forecast: Forecast,
    proofs: "Proofs | None",
    own_hands: Collection[tuple[int, int]],
    finals: Mapping[str, Final],
    baseline: Mapping[str, Row],
) -> dict[str, Row]:
    return {
        row.team: Row(
            **vars(row),
            own_hands=[
                (row.index, zone) in own_hands and chance.value >= NEGLIGIBLE
                for zone, chance in enumerate(row.zones)
            ],
            moves=[None] * len(row.zones),
            final=finals.get(row.team),
            baseline=baseline.get(row.team),
        )
        for row in projected_rows(forecast, proofs)
    }
