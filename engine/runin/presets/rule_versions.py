"""Expand the shorthand of rules files: other seasons' versions and the standard zones."""

import datetime as dt
import tomllib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from runin.errors import InputError, nearest
from runin.readers.teams.normalise import club_key
from runin_data import FOLDER

Keys = dict[str, Any]
Places = dict[str, Annotated[list[int], Meta(max_length=2)]]

TABLE_KEYS = ("tiebreakers", "meetings", "matches_each")

_ABOUT_THE_FILE = ("since", "checked_since", "teams", "based_on", "also_called")
_PLACES_VARY = (
    "Continental zones are the usual league places, and cup winners are not followed. If one "
    "qualifies by the league too, its place may pass down to the next team."
)


class Start(NamedTuple):
    """When a season starts. The day tells apart two tournaments of one year."""

    year: int
    day: dt.date


class Version(Struct):
    """The keys of a rules table that say which seasons it covers, or that are merged."""

    until: int | dt.date | None = None
    only: int | None = None
    teams: list[int] | None = None
    places: Places | None = None
    play_offs: list[Keys] | None = None
    stages: list[Keys] | None = None
    zones: list[Keys] | None = None
    ineligible: list[str] | None = None
    unconfirmed: list[str] | None = None

    def covers(self, start: Start) -> bool:
        if isinstance(self.until, dt.date):
            return start.day <= self.until
        return start.year == self.only or start.year <= (self.until or 0)


class File(Version):
    based_on: str | None = None
    since: int | None = None
    earlier: list[Version] = []


def version_for(keys: Keys, start: Start | None) -> Keys:
    """Return the file's keys with every `[[earlier]]` table that covers `start` laid over them."""
    versions = msgspec.convert(keys, File).earlier
    merged = {key: value for key, value in keys.items() if key != "earlier"}
    for number, (version, changes) in enumerate(
        zip(versions, keys.get("earlier", ()), strict=True)
    ):
        if (version.until is None) == (version.only is None):
            raise InputError(f"earlier[{number}]: give either `until` or `only`.")
        if start is not None and version.covers(start):
            merged = _giving_way(merged, changes)
            for key in changes.keys() - {"until", "only"}:
                merged[key] = _changed(key, merged.get(key), changes[key])
    return merged


def starts_of_versions(keys: Keys) -> Iterator[Start]:
    """Return the last start that each earlier version covers, latest first."""
    for each in keys.get("earlier", ()):
        last = each.get("until") or each["only"]
        day = last if isinstance(last, dt.date) else dt.date(min(max(last, 1), dt.MAXYEAR), 12, 31)
        yield Start(day.year, day)


def laid_over(base: Keys, own: Keys) -> Keys:
    """Return a file's keys, with those of its base preset wherever it gives none."""
    base = _giving_way(base, own)
    if "stages" in own:
        own = own | {"stages": _changed("stages", base.get("stages"), own["stages"])}
    return base | own


def fitted_to(keys: Keys, teams: Sequence[str], *, has_earlier_tournament: bool) -> Keys:
    """A preset's keys, without the hosts and the annual table that this season lacks.

    Hosts, and the teams that name a group, take the season's own spellings.
    """
    fitted: Keys = _with_names_among(keys, {club_key(team): team for team in teams})
    stages = fitted.get("stages", ())
    annual = [stage["name"] for stage in stages if stage.get("adds_earlier_tournament")]
    if annual and not has_earlier_tournament:
        fitted["stages"] = [stage for stage in stages if stage["name"] not in annual]
        fitted["zones"] = [zone for zone in fitted["zones"] if zone.get("table") not in annual]
    return fitted


def expanded(keys: Keys, teams: Sequence[str]) -> Keys:
    """Expand a file's keys to those that `Rules` knows, for a league of these teams."""
    full = {key: value for key, value in keys.items() if key not in _ABOUT_THE_FILE}
    # TOML has no null, so `false` takes these away.
    full |= {key: None for key in ("split", "matches_each") if full.get(key) is False}
    if places := full.pop("places", None):
        full["zones"] = [*_standard_zones(places), *full.get("zones", ())]
    for key in full.keys() & {"play_offs", "stages"}:
        full[key] = _counted_from_top(full[key], len(teams))
    if "ineligible" in full:
        full["ineligible"] = [
            team
            for name in full["ineligible"]
            for team in (teams if "*" in name else [name])
            if team == name or fnmatchcase(team, name)
        ]
    return full


def caveats_of_places(keys: Keys) -> list[str]:
    known = standard_zones()
    vary = any(known[name].get("varies") for name, span in keys.get("places", {}).items() if span)
    return [_PLACES_VARY] if vary else []


@cache
def standard_zones() -> dict[str, Keys]:
    """Return the standard zones by name, in display order. Each has one colour in every league."""
    text = (FOLDER / "zones.toml").read_text(encoding="utf-8")
    zones: dict[str, Keys] = tomllib.loads(text)["zones"]
    return zones


def _with_names_among(value: Any, teams: dict[str, str], path: tuple[str, ...] = ()) -> Any:
    if isinstance(value, dict):
        return {key: _with_names_among(each, teams, (*path, key)) for key, each in value.items()}
    if path[-1] == "hosts" or path[-2:] == ("groups", "teams"):
        return sorted({teams[key] for key in map(club_key, value) if key in teams})
    return [_with_names_among(v, teams, path) for v in value] if isinstance(value, list) else value


def _giving_way(keys: Keys, changes: Keys) -> Keys:
    """Drop the keys that the changes restate in the other form: as stages, or as short keys."""
    if changes.get("stages"):
        keys = {key: value for key, value in keys.items() if key not in ("split", "play_offs")}
    if not keys.get("stages"):
        return keys
    first, *later = keys["stages"]
    first = {key: v for key, v in first.items() if key not in TABLE_KEYS or key not in changes}
    if "play_offs" in changes:
        later = [stage for stage in later if "rounds" not in stage]
    return keys | {"stages": [first, *later]}


def _changed(key: str, later: Any, change: Any) -> Any:
    if not later or not change:
        return change
    if isinstance(later, dict) and isinstance(change, dict):
        return later | change
    if key == "unconfirmed":
        return later + change
    if key == "play_offs":
        by_name = {str(each.get("name")): each for each in later}
        for each in change:
            name = str(each.get("name"))
            by_name[name] = by_name.get(name, {}) | each
        return list(by_name.values())
    if key == "stages":
        return [
            next((old for old in later if old.get("name") == stage.get("name")), {}) | stage
            for stage in change
        ]
    return change


def _standard_zones(places: Places) -> list[Keys]:
    known = standard_zones()
    for name in places.keys() - known.keys():
        raise InputError(
            f'places: "{name}" is not a standard zone. Nearest: {nearest(name, known)}. '
            "For a name of your own, use [[zones]]."
        )
    return [
        {"name": name, "places": places[name]}
        | {key: value for key, value in zone.items() if key != "varies"}
        for name, zone in known.items()
        if places.get(name)
    ]


def _counted_from_top(value: Any, team_count: int, is_place: bool = False) -> Any:
    """Turn negative places into places from the top.

    One that the league lacks stays out of range.
    """
    if isinstance(value, dict):
        return {
            key: _counted_from_top(each, team_count, key in ("teams", "places", "joined_by"))
            for key, each in value.items()
        }
    if isinstance(value, list):
        return [_counted_from_top(each, team_count, is_place) for each in value]
    if is_place and isinstance(value, int) and value < 0:
        return team_count + 1 + value if -value <= team_count else -value
    return value
