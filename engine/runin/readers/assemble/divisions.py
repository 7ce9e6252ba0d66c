"""Choose one division's seasons from all the tables: the season to forecast and its history."""

import re
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from runin.competition.season import SAME_LEAGUE
from runin.errors import InputError
from runin.readers.assemble.group_stage import divisions_of
from runin.readers.assemble.half_years import tournaments_of
from runin.readers.assemble.join_parts import join_parts
from runin.readers.assemble.season_breaks import Part, name_seasons
from runin.readers.questions import ChoiceQuestion
from runin.readers.read_log import ReadLog
from runin.readers.read_options import ReadOptions
from runin.readers.values.season_labels import Years, without_years, years_in
from runin.readers.values.stage_labels import (
    FIRST_TOURNAMENT,
    SECOND_TOURNAMENT,
    closes_year,
    half_year_in,
    without_half_year,
)
from runin.readers.vocabulary import squashed

CURRENT_DAYS = 200  # A division whose last match is older than this has left the file.
_ORDER = attrgetter("order")


class ChosenSeasons(NamedTuple):
    seasons: list[Part]  # Oldest first. The last is the one to forecast.
    labels: tuple[str, ...]
    divisions: tuple[str, ...]
    division: str
    others: Sequence[Part] = ()  # The seasons of every other competition.


def choose(parts: list[Part], options: ReadOptions, log: ReadLog) -> ChosenSeasons:
    sources = list(dict.fromkeys(part.entries[0].source for part in parts))
    name_seasons(parts)
    _name_the_undated(parts, options, log)
    parts = [
        each for part in join_parts(parts) for each in divisions_of(part, options.division or "")
    ]
    parts = [each for part in parts for each in tournaments_of(part, options.same_clubs)]
    names = _division_names(parts)
    offered = tuple(dict.fromkeys(names[part] for part in parts if names[part]))
    candidates = parts
    division = without_half_year(options.division or "")
    if division and (offered or len(parts) > 1):
        wanted = division_named(division, offered)
        candidates = [part for part in parts if names[part] == wanted]
    if season := f"{options.season or ''} {half_year_in(options.division or '')}".strip():
        candidates = _in_season(candidates, season)
    chosen = _default_part(sorted(candidates, key=lambda p: sources.index(p.entries[0].source)))
    if len(candidates) > 1 and not options.division and _are_loose_fixtures(parts):
        log.warnings.append(
            f"These fixtures are of several divisions ({', '.join(offered)}) and have no results. "
            "Open them with a results file, or choose a division."
        )
        everything = Part([entry for part in parts for entry in part.entries], years=chosen.years)
        return ChosenSeasons([everything], (chosen.label,), offered, "")
    line = _same_league(chosen, parts, names)
    seasons = line[: line.index(chosen) + 1]
    for part in line[len(seasons) :]:
        log.set_aside(part.entries, "a later season", quietly=True)
    rest = [part for part in parts if part not in line]
    if others := list(dict.fromkeys(names[part] or part.entries[0].source for part in rest)):
        is_only = options.division or all(part.period != chosen.period for part in rest)
        (log.notes if is_only else log.warnings).append(
            f"{names[chosen] or chosen.entries[0].source} is read. For the ratings only, unless "
            f"chosen as the division: {', '.join(others[:12])}{' and more' * (len(others) > 12)}."
        )
    labels = tuple(part.label for part in line)
    return ChosenSeasons(seasons, labels, offered if others else (), names[chosen], rest)


def _name_the_undated(parts: Sequence[Part], options: ReadOptions, log: ReadLog) -> None:
    """Give an undated table the season asked for, the one in its file name, or else the latest."""
    latest = max((part.years for part in parts if part.years), default=None)
    asked = years_in(options.season or "")
    for part in parts:
        if part.span is None and part.stated and part.stated != part.years == latest:
            source, year = part.entries[0].source, part.stated[0]
            log.notes.append(f"{source} has no dates: its season {year} is taken as {part.label}.")
        elif part.span is None and not part.stated:
            if asked and (len(parts) == 1 or latest is None):
                part.years = asked
            elif part.years:
                source = part.entries[0].source
                log.notes.append(f"{source} has no dates: its name suggests {part.label}.")
            else:
                part.years = latest


def _division_names(parts: Sequence[Part]) -> dict[Part, str]:
    """Name each part's division by its column, or else by its sheet, title or file name."""
    names = {part: without_years(part.division) or part.division for part in parts}
    by_season = defaultdict(list)
    for part in parts:
        by_season[part.period].append(part)
    for together in by_season.values():
        marks = [(part.sheet, part.title, _file_name(part)) for part in together]
        telling = (texts for texts in zip(*marks, strict=True) if len(set(texts)) > 1)
        for texts in (*telling, ("League",) * len(together)):
            told = [
                names[p] or without_years(text) for p, text in zip(together, texts, strict=True)
            ]
            if len(together) > 1 and all(told) and len(set(told)) == len(told):
                names.update(zip(together, told, strict=True))
                break
    return names


def _file_name(part: Part) -> str:
    source = part.entries[0].source
    return part.file if part.file and years_in(source) else source


def division_named(wanted: str, offered: Sequence[str]) -> str:
    key = squashed(wanted)
    found = [name for name in offered if squashed(name) == key]
    found = found or [name for name in offered if key in squashed(name)]
    if not offered:
        raise InputError(f'There is no division "{wanted}": these files name none.')
    if len(found) != 1:
        choices = {name: name for name in found or offered}
        raise ChoiceQuestion(f'Which division is meant by "{wanted}"?', "division", choices)
    return found[0]


def _in_season(parts: Sequence[Part], wanted: str) -> list[Part]:
    years, found = years_in(wanted), list(parts)
    unnamed = (name for name in (FIRST_TOURNAMENT, SECOND_TOURNAMENT) if name in wanted.lower())
    if half := half_year_in(wanted) or next(unnamed, ""):
        found = [p for p in parts if p.half_year and closes_year(p.half_year) == closes_year(half)]
    if years or not half:
        found = _in_years(found, years, bool(half))
    if not found:
        labels = {part.label: part.label for part in sorted(parts, key=_ORDER) if part.years}
        if not labels:
            raise InputError(f'"{wanted}" is not a season. Write it as 2023-24, or 2023.')
        raise ChoiceQuestion(f"There is no season {wanted} here.", "season", labels)
    return found


def _in_years(parts: Sequence[Part], years: Years | None, is_half: bool) -> list[Part]:
    found = [part for part in parts if part.years == years and years]
    if found or not years:
        return found
    if years[0] == years[1]:  # "2023" for 2023-24, but "Clausura 2024" for its second half.
        starts = ((p, p.span[0].year if is_half and p.span else p.order[0][0]) for p in parts)
        return [part for part, start in starts if start == years[0]]
    halves = (part for part in parts if part.half_year)
    return [part for part in halves if part.order[0][0] == years[closes_year(part.half_year)]]


def _default_part(parts: Sequence[Part]) -> Part:
    """Return the latest season's first division in the first file, ignoring cups beside it."""
    latest = max(parts, key=_ORDER)
    if latest.half_year:  # Of two with no dates, the later is listed last.
        latest = max(reversed(parts), key=_ORDER)
    ends = {part: part.span[1] for part in parts if part.span}
    current = [
        part
        for part in parts
        if part.period == latest.period
        or (
            part in ends
            and latest in ends
            and (ends[latest] - ends[part]).days < CURRENT_DAYS
            and part.division not in ("", latest.division)
            and part.overlap(latest) == 0
        )
    ]
    last = max(map(_season_number, current))
    current = [part for part in current if _season_number(part) == last]
    leagues = [part for part in current if not part.is_knockout] or current
    with_results = [part for part in leagues if part.has_results] or leagues
    source = with_results[0].entries[0].source
    current = [part for part in current if part.entries[0].source == source]
    current = [part for part in current if len(part.clubs) > 2] or current  # Two make no table.
    most = max(len(part.entries) / len(part.clubs) for part in current)
    first = next(part for part in current if 2 * len(part.entries) / len(part.clubs) >= most)
    if any(part.has_results for part in current) and not first.has_results:
        first = next(part for part in current if part.has_results)
    same = (part for part in current if part.division == first.division)
    return max(same, key=lambda part: (part.order[0], part is first))


def _season_number(part: Part) -> int:
    found = re.search(r"Season (\d\d?)$", part.division)
    return int(found[1]) if found else 0


def _are_loose_fixtures(parts: Sequence[Part]) -> bool:
    """Return whether these are one week's fixtures from several divisions, too few for a league."""
    days = [day for part in parts for day in part.span or ()]
    return (
        len({part.division for part in parts}) > 1
        and (not days or (max(days) - min(days)).days <= 7)
        and all(not part.has_results and len(part.entries) <= len(part.clubs) for part in parts)
    )


def _same_league(chosen: Part, parts: Sequence[Part], names: dict[Part, str]) -> list[Part]:
    """Return the chosen league in every season, matched by name or, if that changes, by clubs."""
    by_season = defaultdict(list)
    for part in sorted(parts, key=_ORDER):
        by_season[part.period].append(part)
    periods = list(by_season)
    own = periods.index(chosen.period)
    line = [chosen]
    for seasons in (periods[:own][::-1], periods[own + 1 :]):
        last, passed = chosen, list(by_season[chosen.period])
        for period in seasons:
            found = by_season[period]
            named = [part for part in found if names[part] and names[part] == names[last]]
            best = max(named or found, key=last.overlap)
            heir = max([last, *(part for part in passed if part not in line)], key=best.overlap)
            goes_on = names[best] and names[best] in map(names.get, by_season[last.period])
            # A far larger competition has the league's clubs without being the league.
            alike = best.overlap(last) >= SAME_LEAGUE and (
                len(best.clubs) <= 2 * len(last.clubs) or len(last.entries) < len(last.clubs)
            )
            if named or (alike and heir is last and not goes_on):
                line.append(last := best)
            passed += found
    return sorted(line, key=lambda part: periods.index(part.period))
