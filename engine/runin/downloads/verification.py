"""Read a source's reply, and hold it to the competition and season that were asked for."""

import datetime as dt
import json
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.season import SAME_LEAGUE, Season
from runin.downloads.downloadable import Competition, competitions
from runin.downloads.providers import FOOTBALL_JSON, OPENFOOTBALL, Provider
from runin.downloads.season_json import season_json
from runin.downloads.web_client import Missing, Unavailable
from runin.errors import InputError
from runin.presets.recognition import presets_by_clubs, presets_by_title
from runin.presets.rulebook import preset_names
from runin.progress import no_progress
from runin.readers.assemble.file_parts import File
from runin.readers.assemble.row_live_scores import MINUTE_ESTIMATED
from runin.readers.columns.match_tables import match_tables
from runin.readers.formats.detect import text_grids
from runin.readers.formats.live_feeds import with_live_score
from runin.readers.read import read_files
from runin.readers.read_log import Entry, ReadLog
from runin.readers.read_options import ReadOptions
from runin.readers.teams.normalise import club_key
from runin.readers.values.season_labels import without_years, years_in
from runin.readers.vocabulary import is_value

NOT_MATCHES = "the reply was not a whole list of matches"
_SOUND_SHARE = 0.9


class Copy(NamedTuple):
    """One source's account of a season."""

    provider: Provider
    content: bytes  # As the cache keeps it.
    season: Season  # With both tournaments, where a year has two.
    warnings: tuple[str, ...] = ()  # Of faults in the reply that `content` no longer shows.

    @property
    def progress(self) -> tuple[int, int, int]:
        """The numbers of results, live scores and matches. The freshest copy has the most."""
        matches = self.season.matches
        return len(self.season.results), sum(bool(m.in_play) for m in matches), len(matches)


def read_reply(reply: bytes, provider: Provider, competition: Competition, year: int) -> Copy:
    """Read a reply as the season asked for, or raise `Unavailable`."""
    log = ReadLog()
    try:
        text = reply.decode("utf-8-sig").strip()
        if text == "[]":  # OpenLigaDB's answer for a season that it lacks.
            raise Missing("the source does not have that season")
        if text.startswith(("{", "[")):
            now = dt.datetime.now(dt.UTC)
            text = json.dumps(json.loads(text, object_hook=lambda each: with_live_score(each, now)))
        elif provider != OPENFOOTBALL or text.startswith("<"):
            raise Unavailable(NOT_MATCHES)
        grids = text_grids(text, provider.title)
        tables = match_tables(provider.title, competition.label(year), grids, ReadOptions(), log)
    except (InputError, ValueError, RecursionError):
        raise Unavailable(NOT_MATCHES) from None
    if not (entries := [entry for table in tables for entry in table.entries]):
        raise Unavailable(NOT_MATCHES)
    entries = _sound(entries, log)
    title = tables[0].title or entries[0].division
    if (stated := years_in(title)) and competition.edition(stated[0]) != year:
        raise Unavailable(f"the reply was of another season, {competition.label(stated[0])}")
    _hold_to_dates(entries, competition, year, log)
    if provider != FOOTBALL_JSON or log.warnings:
        title = f"{without_years(title) or competition.title} {competition.label(year)}"
        is_estimated = any(note.endswith(MINUTE_ESTIMATED) for note in log.notes)
        reply = season_json(title, entries, provider, is_estimated)
    warnings = (each.removesuffix(" Correct it in the file.") for each in log.warnings)
    copy = read_copy(reply, provider, competition, year)._replace(warnings=tuple(warnings))
    if rival := _rival(copy.season, competition):
        raise Unavailable(f"the reply was of another competition, {rival.title}")
    if competition.name in preset_names() and not _is_recognised(copy.season, competition):
        doubt = f"Neither its title nor its teams show this to be {competition.title}: check them."
        return copy._replace(warnings=(*copy.warnings, doubt))
    return copy


def read_copy(content: bytes, provider: Provider, competition: Competition, year: int) -> Copy:
    """Read a file of the cache's format just as a project will, or raise `Unavailable`."""
    try:
        file = File(provider.title, competition.label(year), text_grids(content.decode(), ""))
        reading = read_files([file], ReadOptions(), no_progress, ask=False, saved_aliases=False)
    except (InputError, ValueError):
        raise Unavailable(NOT_MATCHES) from None
    season = reading.season
    if any(years_in(each.label) != years_in(season.label) for each in reading.history):
        raise Unavailable("the reply held more than one season")
    earlier = (match for each in reading.history for match in each.matches)
    return Copy(provider, content, replace(season, matches=(*earlier, *season.matches)))


def check_follows(copy: Copy, held: Copy, competition: Competition) -> None:
    """Refuse a copy that cannot be a later state of the one in the cache."""
    had, has = len(held.season.results), len(copy.season.results)
    # Until a tournament starts, its teams may be only places in the draw.
    is_drawn = had or competition.kind == "league"
    if is_drawn and not _share_clubs(copy.season, held.season):
        is_mending = _is_recognised(copy.season, competition)
        if not is_mending or _is_recognised(held.season, competition):
            raise Unavailable("the reply was of another competition, with other teams")
    # An annulled team takes a few results away; only a fault takes most of them.
    elif has < had / 2:
        raise Unavailable(f"the source now has only {has} of its {had} results")


def _sound(entries: Sequence[Entry], log: ReadLog) -> list[Entry]:
    """Leave out a few faulty rows with a warning, as the user cannot mend them. Refuse many."""
    sound = []
    for entry in entries:
        home, away = entry.match.home, entry.match.away
        is_own_opponent = home == away and not is_value(home, "undecided")
        if fault := entry.fault or "a team plays itself" * is_own_opponent:
            log.note_rows([entry], f"left out, as {fault.partition('. ')[0]}.", warn=True)
        else:
            sound.append(entry)
    if len(sound) < _SOUND_SHARE * len(entries):
        raise Unavailable(NOT_MATCHES)
    return sound


def _hold_to_dates(
    entries: Sequence[Entry], competition: Competition, year: int, log: ReadLog
) -> None:
    """Move the matches that are dated a year out into the season, or refuse another season."""
    first, last = competition.span(year)
    dated = [(entry, entry.match.date) for entry in entries if entry.match.date]
    strays = [(entry, day) for entry, day in dated if not first <= day <= last]
    inside = {_slot(entry.match, entry.label) for entry, day in dated if first <= day <= last}
    for entry, day in strays:
        moved = dt.date(day.year + (1 if day < first else -1), day.month, 1)
        moved += dt.timedelta(day.day - 1)
        is_repeat = _slot(entry.match, entry.label) in inside
        if is_repeat or 4 * len(inside) < len(dated) or not first <= moved <= last:
            raise Unavailable(f"the reply's matches are not all of {competition.label(year)}")
        entry.match = replace(entry.match, date=moved)
    note = f"dated a year outside {competition.label(year)}, so moved into it."
    log.note_rows((entry for entry, _ in strays), note, warn=True)


def _slot(match: Match, label: str) -> tuple[str, str, str]:
    return match.home, match.away, label


def _rival(season: Season, asked: Competition) -> Competition | None:
    """Return the other competition that the season's title or its clubs show it to be."""
    by_title, by_clubs = _recognised(season)
    if asked.kind == "league" and by_clubs:
        # Clubs move between the lower tiers too often for their names to tell those apart.
        place = asked.country, asked.tier == 1
        if not any((each.country, each.tier == 1) == place for each in by_clubs):
            return by_clubs[0]
    return by_title[0] if by_title and asked not in by_title else None


def _recognised(season: Season) -> tuple[list[Competition], list[Competition]]:
    """List the competitions that the season's title names, and those that its teams suggest."""
    by_name = {each.name: each for each in competitions()}
    by_title, by_clubs = (
        [by_name[name] for name in names if name in by_name]
        for names in (presets_by_title(season.competition, season), presets_by_clubs(season))
    )
    return by_title, by_clubs


def _is_recognised(season: Season, competition: Competition) -> bool:
    return any(competition in found for found in _recognised(season))


def _share_clubs(one: Season, other: Season) -> bool:
    ours, theirs = (set(map(club_key, each.teams)) for each in (one, other))
    return len(ours & theirs) >= SAME_LEAGUE * min(len(ours), len(theirs))
