"""Files of matches, in any layout, to a season and its history.

A file becomes grids of cells, a grid's columns get roles, and its rows become entries. Those are
sorted into divisions and seasons, of which one is chosen and tidied with those before it.
The other competitions become evidence for its ratings.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from runin.competition.meetings import with_usual_meetings
from runin.competition.season import Season, in_playing_order, season_of
from runin.errors import InputError
from runin.progress import Progress, no_progress, part_of
from runin.readers.assemble.divisions import ChosenSeasons, choose, division_named
from runin.readers.assemble.file_parts import File, read_parts, sources_of
from runin.readers.assemble.group_stage import divisions_of
from runin.readers.assemble.internationals import by_year, recent_tournaments
from runin.readers.assemble.other_competitions import competition_of, evidence_from
from runin.readers.assemble.plausibility import (
    objection_to_season,
    objection_to_table,
    placeholder_scores,
)
from runin.readers.assemble.row_stages import UNKNOWN_TEAMS, SortedRows, own_matches
from runin.readers.assemble.schedule_warnings import check_history, check_schedule
from runin.readers.assemble.season_breaks import Part, name_seasons, parts_of
from runin.readers.assemble.stated_rules import deductions_in
from runin.readers.columns.mapping import preview_of
from runin.readers.columns.match_tables import match_tables
from runin.readers.formats.detect import file_grids, text_grids
from runin.readers.questions import ChoiceQuestion, ClubsQuestion, Preview
from runin.readers.read_log import Entry, ReadLog
from runin.readers.read_options import ImportReport, Reading, ReadOptions
from runin.readers.teams.merge import propose_merges, unify_names
from runin.readers.teams.saved_aliases import with_remembered
from runin.readers.values.stage_labels import closes_year

PASTED = "The pasted text"


def read_sources(paths: Sequence[Path], options: ReadOptions, ask: bool = True) -> Reading:
    """Unless `ask` is off, two names that seem to halve one club's season are a question."""
    return read_files(files_at(paths, options), options, no_progress, ask)


def files_at(paths: Sequence[Path], options: ReadOptions) -> list[File]:
    paths = list({path.resolve(): path for path in paths}.values())
    count = Counter(path.name for path in paths)
    names = {path: str(path) if count[path.name] > 1 else path.name for path in paths}
    return [
        File(name, _hint(path), file_grids(path, name, options.encoding), path.parent.name)
        for path, name in names.items()
    ]


def _hint(path: Path) -> str:
    folder = path.parent.name
    return f"{path.stem}, {folder}" if re.fullmatch(r"\d{4}(-\d+)?", folder) else path.stem


def pasted(text: str) -> File:
    return File(PASTED, "", text_grids(text, PASTED))


def previews(files: Sequence[File], options: ReadOptions) -> list[Preview]:
    """Return the top of every table, with its columns as they would be read."""
    tables = (table for file in files for table in match_tables(*file[:3], options, ReadLog()))
    return [preview_of(table.grid, table.layout) for table in tables]


def read_files(
    files: Sequence[File],
    options: ReadOptions,
    progress: Progress,
    ask: bool,
    saved_aliases: bool = True,
) -> Reading:
    """Read the files together. `saved_aliases` applies the user's saved answers about clubs."""
    log = ReadLog()
    tables, parts, internationals = read_parts(files, options, log, part_of(progress, 0, 2))
    if not (parts or internationals):
        raise InputError(f"{files[0].name} has headings but no matches.")
    options = with_remembered(options) if saved_aliases else options
    choice = _choice(parts, internationals, options, log)
    *earlier, latest = choice.seasons
    if objection := objection_to_season(latest.entries, earlier[-1].entries if earlier else ()):
        raise InputError(f"{latest.entries[0].source}: {objection}.")
    earlier = [part for part in earlier if _is_usable_history(part, log)]
    confirmed = unify_names([part.entries for part in (*earlier, latest)], options, log)
    deductions = deductions_in(latest.entries, (e for t in tables for e in t.entries), log)
    progress(0.9)
    rows = {part: _earlier_matches(part, log) for part in earlier}
    rows[latest] = _latest_matches(latest, log)
    kept, undrawn = (
        [(part, each.own) for part, each in rows.items() if each.own],
        rows[latest].undrawn,
    )
    proposals = propose_merges([entries for _, entries in kept], options)
    if ask and (pressing := [proposal for proposal in proposals if proposal.pressing]):
        raise ClubsQuestion(pressing)
    is_over = choice.labels[-1] != latest.label
    *history, season = with_usual_meetings([_season(*each) for each in kept], is_over)
    season = replace(season, undrawn=in_playing_order(entry.match for entry in undrawn))
    opening = kept[-2][0].half_year if history else ""
    if closes_year(latest.half_year) and opening and not closes_year(opening):
        season = replace(season, earlier_tournament=tuple(history[-1].results))
    check_history(season, history, log)
    cups = (
        Part(each.others, "Cups", years=part.years) for part, each in rows.items() if each.others
    )
    evidence = evidence_from((*choice.others, *cups), (season, *history[::-1]), options, log)
    proposals += evidence.proposals
    log.warnings += [proposal.note for proposal in proposals]
    report = ImportReport(
        notes=log.all_notes(),
        warnings=tuple(dict.fromkeys(log.warnings)),
        sources=sources_of(tables, log),
        set_aside=log.rows_set_aside(),
        proposals=tuple(proposals),
        seasons=choice.labels,
        divisions=choice.divisions,
        division=choice.division,
        confirmed=tuple(confirmed),
        deductions=deductions,
        points=next((entry.points for entry in latest.entries if entry.points), ()),
    )
    season, *history = evidence.own
    rules = next((entry.rules for entry in latest.entries if entry.rules), "")
    return Reading(season, tuple(history[::-1]), report, evidence.seasons, rules)


def read_evidence(
    files: Sequence[File], own: Sequence[Season], options: ReadOptions, progress: Progress
) -> Reading:
    """Read files for the ratings alone. `own` is the season, and then its history, latest first."""
    log = ReadLog()
    # A sheet, or a column's number, was chosen for the season's own files.
    headed = tuple(column for column in options.columns if not column.name.isdecimal())
    general = replace(options, sheet=None, columns=headed)
    tables, parts, internationals = read_parts(files, general, log, progress, own)
    for file in {part.file for part in parts}:  # Each may keep another country's calendar.
        name_seasons([part for part in parts if part.file == file])
    parts = [each for part in parts for each in ([part] if part.division else divisions_of(part))]
    evidence = evidence_from((*parts, *by_year(internationals)), own, options, log)
    log.warnings += [proposal.note for proposal in evidence.proposals]
    report = ImportReport(
        notes=log.all_notes(),
        warnings=tuple(log.warnings),
        sources=sources_of(tables, log),
        set_aside=log.rows_set_aside(),
        proposals=tuple(evidence.proposals),
    )
    season, *history = evidence.own
    return Reading(season, tuple(history[::-1]), report, evidence.seasons)


def _choice(
    parts: list[Part], internationals: list[Entry], options: ReadOptions, log: ReadLog
) -> ChosenSeasons:
    """Choose the season to forecast. It is one of the internationals only if there is no other."""
    if parts:
        choice = choose(parts, options, log)
        return choice._replace(others=[*choice.others, *by_year(internationals)])
    offered = recent_tournaments(internationals)
    if not options.division:
        question = f"{internationals[0].source} has many tournaments. Which is to be forecast?"
        raise ChoiceQuestion(question, "division", {name: name for name in offered})
    name = division_named(options.division, sorted({entry.division for entry in internationals}))
    editions = parts_of((entry for entry in internationals if entry.division == name), "", "", "")
    choice = choose(list(editions), replace(options, division=name), ReadLog())
    # Its earlier editions had other entrants, and are no more telling than any other match.
    own = set(map(id, choice.seasons[-1].entries))
    others = by_year(entry for entry in internationals if id(entry) not in own)
    divisions = tuple(dict.fromkeys((*offered, name)))
    return ChosenSeasons(choice.seasons[-1:], choice.labels, divisions, name, others)


def _is_usable_history(part: Part, log: ReadLog) -> bool:
    if objection := objection_to_season(part.entries):
        log.set_aside(part.entries, objection.partition(". ")[0])
    return not objection


def _matches(part: Part, log: ReadLog, quietly: bool) -> SortedRows:
    noughts = placeholder_scores(part.entries)
    for entry in noughts:
        entry.match = entry.match.with_score(None).with_prices_of(entry.match)
    log.note_rows(noughts, "too many results are all 0-0, so are taken as unplayed.", warn=True)
    title = f"{part.division} {part.title} {part.sheet} {part.entries[0].source}"
    rows = own_matches(part.entries, title, log, quietly)
    for entry in rows.own:
        if entry.match.home == entry.match.away:
            entry.fault = f"{entry.match.home} cannot play itself"
    return rows


def _latest_matches(part: Part, log: ReadLog) -> SortedRows:
    rows = _matches(part, log, quietly=False)
    if not (entries := rows.own):
        raise InputError(f"{part.entries[0].source} has no match whose teams are known.")
    if objection := objection_to_table(entries):
        raise InputError(f"{part.entries[0].source}: {objection}.")
    if faulty := [entry for entry in entries if entry.fault]:
        more = f" ({len(faulty)} rows have faults.)" if faulty[1:] else ""
        raise InputError(f"{faulty[0].place}: {faulty[0].fault}.{more}")
    check_schedule(entries, log)
    return rows


def _earlier_matches(part: Part, log: ReadLog) -> SortedRows:
    """Read earlier seasons' matches, leaving out any faulty row rather than refusing them all."""
    entries, undrawn, others = _matches(part, log, quietly=True)
    log.set_aside(undrawn, UNKNOWN_TEAMS, quietly=True)
    if objection := objection_to_table(entries):
        log.set_aside(entries, objection.partition(". ")[0])
        entries = []
    for entry in entries:
        if entry.fault:
            log.set_aside([entry], entry.fault.partition(". ")[0])
    return SortedRows([entry for entry in entries if not entry.fault], [], others)


def _season(part: Part, entries: Sequence[Entry]) -> Season:
    return season_of(part.label, (entry.match for entry in entries), competition_of(part))
