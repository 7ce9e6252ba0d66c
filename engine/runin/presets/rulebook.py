"""Find rules by name or in a TOML file, and save them as such a file."""

import datetime as dt
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

import msgspec
from msgspec.structs import replace

from runin.competition import tiebreakers
from runin.competition.listed_bracket import cup_rules
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.stages import RecordStatistic, Series, Settler, Venue
from runin.errors import InputError, nearest
from runin.files import atomic_write
from runin.presets.rule_checks import check_rules
from runin.presets.rule_versions import (
    Keys,
    Start,
    caveats_of_places,
    expanded,
    fitted_to,
    laid_over,
    starts_of_versions,
    version_for,
)
from runin.presets.rules_writer import keys_of
from runin.presets.stage_keys import FormatKeys, compiled_rules
from runin.readers.vocabulary import squashed
from runin_data import FOLDER

GENERIC = "generic"
CUSTOM = "custom"
CUP = "cup"
MAX_FILE_BYTES = 200_000

_PRESETS = FOLDER / "rules"
_EARLIER_UNCHECKED = "The places and play-offs of earlier seasons, such as this one, are unchecked."
_TOO_LARGE = "it holds a number that is far too large for any rule."
_CHOICES = {
    "tiebreakers": (*get_args(tiebreakers.MatchStatistic), *get_args(tiebreakers.SeasonStatistic)),
    "head_to_head": get_args(tiebreakers.MatchStatistic),
    "if_level": get_args(Settler),
    "reapply": ("never", "after_block", "each_step"),
    "carry": ("all", "half_up", "half_down"),
    "rank_by": ("points", "points_per_game"),
    "last_resort": ("lots", "decider"),
    "meetings": ("auto", "listed", "a number"),
    "pick": ("highest", "lowest"),
    "series": get_args(Series),
    "venue": get_args(Venue),
    "across_groups": get_args(RecordStatistic),
    "pairing": ("in_order", "reseeded", "drawn"),
    "keeps_apart": ("group", "country"),
}


class Preset(NamedTuple):
    name: str
    title: str


def preset_names() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("*.toml"))


def presets() -> list[Preset]:
    """List the presets: the generic rules first, and then the competitions by title."""
    found = [Preset(name, _preset_keys(name)["title"]) for name in preset_names()]
    return sorted(found, key=lambda each: (each.name != GENERIC, each.title.lstrip("2. ")))


def find_rules(name_or_toml_path: str, season: Season) -> Rules:
    """Return a preset in its version for this season, or the rules in a file."""
    given = name_or_toml_path.strip()
    if given in preset_names():
        return _preset(given, season)
    if given.casefold() == CUP:
        return cup_rules(season).as_chosen()
    if given.casefold().endswith(".toml") or Path(given).name != given:
        return read_rules(Path(given), season)
    for name, title in presets():
        spellings = name, title, _preset_keys(name).get("also_called", title)
        if squashed(given) in map(squashed, spellings):
            return _preset(name, season)
    raise InputError(f"{_no_such_preset(given)} A rules file's name ends in .toml.")


def in_place_of(current: Rules, chosen: Rules) -> Rules:
    """Return `chosen`. If it leaves the schedule open, keep the cup, groups or list now in use."""
    if chosen.table.meetings != "auto" or chosen.split:
        return chosen
    if not (current.has_table or chosen.knockouts):
        return replace(chosen, stages=current.stages, zones=(), hosts=current.hosts)
    if current.name == GENERIC and current.assumption and not current.table.groups:
        return chosen
    table = current.table
    if table.groups or table.meetings == "listed":
        chosen = chosen.with_table(meetings=table.meetings, matches_each=table.matches_each)
    if table.groups and not chosen.table.groups:
        # A knockout that was only guessed would pass for the user's choice.
        is_kept = current.title_knockout and not (current.assumption or chosen.stages[1:])
        chosen = chosen.with_table(groups=table.groups)
        return replace(
            chosen,
            stages=chosen.stages + (current.knockouts if is_kept else ()),
            neutral_grounds=chosen.neutral_grounds or current.neutral_grounds,
            hosts=chosen.hosts or current.hosts,
        )
    return chosen


def is_preset(rules: Rules, season: Season) -> bool:
    """Return whether these are a preset's unaltered rules for the season."""
    if rules.name not in preset_names():
        return False
    # A saved project has the notes in the words of the version that saved it.
    return rules == replace(_preset(rules.name, season), unconfirmed=rules.unconfirmed)


def is_made_for(name: str, season: Season) -> bool:
    """Return whether the preset knows this season, and had this many teams in it."""
    keys, start = _preset_keys(name), _start_for(_preset_keys(name), season)
    return len(season.teams) in usual_sizes(name, season) and (
        start is None or start.year >= keys["since"]
    )


def usual_sizes(name: str, season: Season) -> list[int]:
    """List the numbers of teams that a preset allows in this season. Other rules give none."""
    keys = _preset_keys(name) if name in preset_names() else {}
    return list(version_for(keys, _start_for(keys, season)).get("teams", ())) if keys else []


def starting_year(season: Season) -> int | None:
    """Return the year in which the season starts, by its label or else by its first date."""
    if found := re.search(r"\b(18|19|20)\d\d", season.label):
        return int(found[0])
    return next((match.date.year for match in season.matches if match.date), None)


def read_rules(path: Path, season: Season) -> Rules:
    try:
        if not path.is_file():
            raise InputError(f"{path}: there is no such rules file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: a rules file is at most {MAX_FILE_BYTES // 1000} kB.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: save the rules file as UTF-8 text.") from error
    return _rules_in(text, season, str(path), path.stem)


def _rules_in(toml: str, season: Season, source: str, default_title: str) -> Rules:
    try:
        keys = _parsed(toml)
        own = {"name": CUSTOM} | keys | {"title": keys.get("title") or default_title}
        rules, key_names = compiled_rules(_full_keys(own, season))
        places = version_for(keys, _start_for(keys, season)).get("places", {})
        check_rules(rules, season.teams, key_names | _zone_keys(rules, places))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{source} is not valid TOML: {error}.") from error
    except msgspec.ValidationError as error:
        raise InputError(f"{source}: {_in_plain_words(str(error))}") from error
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    return rules


def rules_as_line(rules: Rules, season: Season) -> str:
    """Write rules to fit a table's cell: a preset's name, or a rules file's keys as JSON."""
    return rules.name if is_preset(rules, season) else msgspec.json.encode(keys_of(rules)).decode()


def rules_from_line(line: str, season: Season, source: str) -> Rules:
    """Read what `rules_as_line` wrote. `source` names it in a message."""
    import tomli_w

    if line in preset_names():
        return _preset(line, season)
    try:  # As TOML, it passes every check that a rules file does.
        toml = tomli_w.dumps(msgspec.json.decode(line[:MAX_FILE_BYTES], type=dict))
    except (msgspec.DecodeError, TypeError, RecursionError) as error:
        raise InputError(f"{source}: this is no preset's name, and no set of rules.") from error
    return _rules_in(toml, season, source, "Own rules")


def save_rules(rules: Rules, path: Path) -> None:
    import tomli_w

    with atomic_write(path) as file:
        tomli_w.dump(keys_of(rules), file)


def _parsed(text: str) -> Keys:
    """Parse TOML, enforcing its 64-bit limit on integers, which tomllib leaves to its caller."""
    try:
        keys = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        raise
    except ValueError as error:  # Python converts no more than 4,300 digits.
        raise InputError(_TOO_LARGE) from error
    if any(abs(number) >= 2**63 for number in _whole_numbers(keys)):
        raise InputError(_TOO_LARGE)
    return keys


def _whole_numbers(value: object) -> Iterator[int]:
    if isinstance(value, int):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _whole_numbers(each)


@cache
def _preset_keys(name: str) -> Keys:
    return tomllib.loads((_PRESETS / f"{name}.toml").read_text(encoding="utf-8"))


def _preset(name: str, season: Season) -> Rules:
    keys = _preset_keys(name)
    start = _start_for(keys, season)
    rules, _ = compiled_rules(_fitted_preset(name, season, start) | {"name": name})
    version = version_for(keys, start)
    caveats = [*rules.unconfirmed, *caveats_of_places(version)]
    if start and start.year < keys.get("since", 0):
        caveats.append(f"Seasons before {keys['since']} are not covered: these are later rules.")
    elif start and start.year < keys.get("checked_since", dt.MAXYEAR):
        caveats += [_EARLIER_UNCHECKED] if version != version_for(keys, None) else []
    return replace(rules, unconfirmed=tuple(caveats))


def _fitted_preset(name: str, season: Season, start: Start | None) -> Keys:
    keys = _full_keys(_preset_keys(name), season, start)
    return fitted_to(keys, season.teams, has_earlier_tournament=bool(season.earlier_tournament))


def _full_keys(keys: Keys, season: Season, start: Start | None = None) -> Keys:
    start = start or _start_for(keys, season)
    version = version_for(keys, start)
    if (base := version.get("based_on")) is None:
        return expanded(version, season.teams)
    if base not in preset_names():
        raise InputError(f"based_on: {_no_such_preset(str(base))}")
    return laid_over(_fitted_preset(base, season, start), expanded(version, season.teams))


def _zone_keys(rules: Rules, places: Keys) -> dict[str, str]:
    """Return the file's key for each zone. Those under `places` come first in the rules."""
    count = sum(map(bool, places.values()))
    keys = {f"zones[{n}]": f"zones[{n - count}]" for n in range(count, len(rules.zones))}
    return keys | {f"zones[{n}]{part}": "places" for n in range(count) for part in ("", ".places")}


def _no_such_preset(name: str) -> str:
    return f'There are no rules called "{name}". Nearest: {nearest(name, preset_names())}.'


def _start_for(keys: Keys, season: Season) -> Start | None:
    """Return the season's start, or else that of the latest version of its size. None is today."""
    if year := starting_year(season):
        first_day = next((match.date for match in season.matches if match.date), None)
        return Start(year, first_day or _usual_first_day(season.label, year))
    if len(season.teams) in version_for(keys, None).get("teams", [len(season.teams)]):
        return None
    fitting = (
        start
        for start in starts_of_versions(keys)
        if len(season.teams) in version_for(keys, start)["teams"]
    )
    return next(fitting, None)


def _usual_first_day(label: str, year: int) -> dt.date:
    """Guess a first day: July for a two-year season, and half a year later for a Clausura."""
    halves = bool(re.search(r"\d{4}[-/]\d", label)) + ("clausura" in label.casefold())
    return dt.date(year + halves // 2, 7 if halves % 2 else 1, 1)


def _in_plain_words(problem: str) -> str:
    """Reword a msgspec validation message so that it starts with the key and gives a hint."""
    what, _, where = problem.partition(" - at `$.")
    key = where.rstrip("`")
    last = key.rpartition(".")[2].partition("[")[0]
    if unknown := re.match(r"Object contains unknown field `(.*)`", what):
        kinds = *tiebreakers.Rule.__subclasses__(), *FormatKeys.__subclasses__()
        known = {"places", "based_on"}.union(*(kind.__struct_fields__ for kind in kinds))
        key = f"{key}.{unknown[1]}".lstrip(".")
        what = f"there is no such key here. Nearest: {nearest(unknown[1], sorted(known))}"
    elif what.startswith("Invalid enum value") and last in _CHOICES:
        what = (
            f"{what.removeprefix('Invalid enum value ')} is not one of {', '.join(_CHOICES[last])}"
        )
    elif "regex" in what:
        what = 'write a colour as "#0072b2"'
    else:
        what = what[0].lower() + what[1:].replace("`str`", "text").replace(
            "`int`", "a whole number"
        )
    return f"{key}: {what}." if key else f"{what}."
