"""Reload a project from a newer copy of its source, keeping all that the user has added."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.amendments import result_of
from runin.competition.cutoff import LATEST, Cutoff
from runin.competition.match import Fixture, Match
from runin.competition.match_pairing import Pairing, carried_pin, carried_result, pair_matches
from runin.competition.scenario import Edit, Scenario
from runin.competition.season import Season
from runin.competition.team_names import (
    Names,
    free_names,
    renamed_rules,
    renamed_season,
    renamed_seasons,
    season_without,
)
from runin.errors import InputError
from runin.project.comparison import with_last_seen
from runin.project.edits.advances import has_round, overtaken
from runin.project.edits.deductions import with_listed_deductions
from runin.project.edits.editable_matches import known_season, possible_matches
from runin.project.edits.pairings import knockout_warnings
from runin.project.evidence_files import with_evidence, with_newer_evidence, without_evidence
from runin.project.format_choice import with_format_updated
from runin.project.from_sources import is_project_file, open_sources
from runin.project.project import Project
from runin.project.updating.reapply_entries import (
    Matches,
    ReloadLog,
    every_match,
    reapply,
    result_text,
)
from runin.project.updating.source_identity import check_same_season, respelt_clubs
from runin.readers.read_options import Reading
from runin.report.provenance import edit_text


class Reloaded(NamedTuple):
    project: Project
    notes: tuple[str, ...]  # The first says how many results are new.
    dropped: tuple[str, ...]  # Those of the notes that tell of the user's work being lost.


def read_again(project: Project, files: Sequence[str] = ()) -> Reading:
    """Read the project's files, or these, taking its own season of them if they hold a later."""
    from runin.readers.read import read_sources

    files, options = files or project.origin.files, project.origin.options
    if not files:
        raise InputError("These results did not come from a file, so there is none to reload.")
    if any(map(is_project_file, files)):
        other = open_sources(files)
        return Reading(other.season, other.history, other.origin.report, other.evidence)
    paths = [Path(file) for file in files]
    reading, label = read_sources(paths, options), project.season.label
    if reading.season.label != label and label in reading.report.seasons:
        return read_sources(paths, replace(options, season=label))
    return reading


def reloaded_from(project: Project, files: Sequence[str]) -> Reloaded:
    """Reload from other files, which become the project's source."""
    outcome = reloaded(project, read_again(project, files))
    origin = replace(outcome.project.origin, files=tuple(files), download=None)
    return outcome._replace(project=replace(outcome.project, origin=origin))


def reloaded(project: Project, reading: Reading) -> Reloaded:
    """Return `project` on the results of `reading`, and an account of whatever that changes."""
    notes = ReloadLog()
    fresh, listed = reapply(_on_source(project, reading, notes), project, notes)
    fresh = replace(fresh, cut=_cutoff_after_reload(project, fresh))
    # Listing an entry can change the generated fixtures, so those are paired only now.
    supposed = (e.fixture for each in project.scenarios for e in each.edits if not e.added)
    known, after = _editable(project), _editable(fresh)
    # Where there are knockouts, any match that only a scenario has is one of theirs.
    stage = project.rules.knockouts[0].name if project.rules.knockouts else ""
    before = [*known.values(), *(_unplayed(f, stage) for f in supposed if f not in known)]
    pairing = pair_matches(before, after.values(), listed)
    had_result = {pairing.get(match.fixture) for match in project.season.results}
    arrived = {m.fixture: m for m in known_season(fresh).results if m.fixture not in had_result}
    with_ties = _possible_ties(before, pairing, after, fresh) | pairing
    carried = (
        _carried_over(each, fresh.season, with_ties, after, arrived, notes)
        for each in project.scenarios
    )
    scenarios = tuple(_with_advances_left(each, project, fresh, notes) for each in carried)
    stranded = knockout_warnings(project, fresh) if fresh.amendments.pairings else ()
    for file in fresh.origin.evidence:
        if not os.path.isfile(file):  # noqa: PTH113  Never raises.
            notes.tell(f"{file} is no longer there, so its results are kept as they were.")
    fresh = with_evidence(fresh, list(filter(os.path.isfile, fresh.origin.evidence)))
    held = {each.competition for each in project.evidence}
    fresh = without_evidence(fresh, *{*project.origin.removed_evidence} - held)
    lines = (*_changes(project, fresh, pairing), *notes.lines, *stranded)
    fresh = with_last_seen(replace(fresh, scenarios=scenarios), project)
    return Reloaded(fresh, lines, tuple(notes.dropped))


def _on_source(project: Project, reading: Reading, notes: ReloadLog) -> Project:
    """Return the project on the source's matches, with its own names, teams and deductions."""
    spellings = respelt_clubs(project, reading.season)
    for new, old in spellings.items():
        notes.tell(f'"{new}" in the source is taken to be {old}.')
    names = dict(project.amendments.names) | spellings
    withdrawn = project.amendments.withdrawn
    free = free_names(reading.season, names)
    check_same_season(
        project.season, season_without(renamed_season(reading.season, free), withdrawn)
    )
    fresh = _with_format_again(project, reading, free)
    season = season_without(fresh.season, withdrawn)
    if fresh.rules.title != project.rules.title:
        notes.tell(f"The newer results show another format: {fresh.rules.title}.")
    for each in project.season.deductions:
        if each.team not in season.teams and not each.from_preset:
            notes.drop(
                f"{each.team} is no longer in the league, so its points adjustment is dropped."
            )
    for team in (each.team for each in project.expectations if each.team not in season.teams):
        notes.drop(f"{team} is no longer in the league, so what was expected of it is dropped.")
    deductions = tuple(each for each in season.deductions if each.team in season.teams)
    fresh = replace(
        fresh,
        season=replace(season, deductions=deductions),
        expectations=tuple(each for each in project.expectations if each.team in season.teams),
        history=renamed_seasons(reading.history, names) or project.history,
    )
    return with_newer_evidence(fresh, renamed_seasons(reading.evidence, names))


def _with_format_again(project: Project, reading: Reading, names: Names) -> Project:
    """Put the project on the source's season, whose format is recognised by the source's names."""
    back = {shown: name for name, shown in names.items()}
    deductions = renamed_season(project.season, back).deductions
    fresh = with_format_updated(
        replace(
            project,
            season=replace(reading.season, deductions=deductions),
            history=reading.history or renamed_seasons(project.history, back),
            rules=renamed_rules(project.rules, back),
            origin=replace(project.origin, report=reading.report, awards_recorded=True),
        )
    )
    fresh = with_listed_deductions(fresh, project.origin.report.deductions)
    season, rules = renamed_season(fresh.season, names), renamed_rules(fresh.rules, names)
    return replace(fresh, season=season, rules=rules)


def _cutoff_after_reload(old: Project, fresh: Project) -> Cutoff | None:
    """Return the cut-off after a reload. A project that counted every result goes on doing so."""
    if _uncounted(old):
        return old.cut if fresh.effective_cutoff == old.effective_cutoff else old.effective_cutoff
    return old.cut if not _uncounted(fresh) else LATEST


def _uncounted(project: Project) -> int:
    return len(project.schedule.season.results) - len(known_season(project).results)


def _editable(project: Project) -> Matches:
    """Return every match that a what-if can name, now or at the cut-off."""
    matches = every_match(project)
    return {**matches, **possible_matches(known_season(project), project.rules), **matches}


def _unplayed(fixture: Fixture, knockout: str = "") -> Match:
    return Match(fixture.home, fixture.away, meeting=fixture.meeting, knockout=knockout)


def _possible_ties(
    before: Sequence[Match], pairing: Pairing, after: Matches, fresh: Project
) -> dict[Fixture, Fixture]:
    """Renumber the knockout matches that the schedule lacks, but that a scenario may still make."""
    hosted, possible = Counter(fixture[:2] for fixture in after), {}
    for match in sorted(before, key=lambda match: match.meeting) if fresh.rules.knockouts else ():
        is_left = match.fixture not in pairing and match.fixture not in possible
        if match.knockout and is_left and {*match.pair} <= {*fresh.season.teams}:
            hosted[match.home, match.away] += 1
            possible[match.fixture] = match.fixture._replace(meeting=hosted[match.home, match.away])
    return possible


def _with_advances_left(
    scenario: Scenario, old: Project, fresh: Project, notes: ReloadLog
) -> Scenario:
    """Keep the pinned winners whose team and round are still there, and whose tie is still open."""
    left = overtaken(scenario, fresh.rules, known_season(old), known_season(fresh)).advances
    kept = []
    for each in scenario.advances:
        pin = f"the what-if that {each.team} wins in {each.round}"
        if each.team not in fresh.season.teams or not has_round(fresh.rules, each.round):
            notes.drop(f"{scenario.name}: {pin} no longer fits the competition, and is dropped.")
        elif each not in left:
            notes.tell(f"{scenario.name}: a real result replaces {pin}.")
        else:
            kept.append(each)
    return replace(scenario, advances=tuple(kept))


def _carried_over(
    scenario: Scenario,
    season: Season,
    pairing: Pairing,
    matches: Matches,
    arrived: Matches,
    notes: ReloadLog,
) -> Scenario:
    # A match that the scenario adds becomes a real one if the source has gained such a meeting.
    claimed = set(pairing.values())
    gained = (match for match in season.matches if match.fixture not in claimed)
    added = pair_matches((_unplayed(e.fixture) for e in scenario.edits if e.added), gained)
    edits: dict[Fixture, Edit] = {}
    for edit in scenario.edits:
        fixture = (added if edit.added else pairing).get(edit.fixture)
        if fixture is not None:
            pin = edit.pin and carried_pin(edit.pin, edit.fixture, fixture)
            edit = replace(edit, fixture=fixture, pin=pin, added=False)
            if fixture in arrived:
                ended = f"{fixture} ended {result_text(result_of(arrived[fixture]))}"
                notes.tell(f"{scenario.name}: {ended}, which replaces {edit_text(edit)}.")
            elif edit != Edit(fixture):
                edits[fixture] = edit
        elif edit.added and set(edit.fixture[:2]) <= set(season.teams):
            fixture = edit.fixture
            while fixture in matches or fixture in edits:
                fixture = fixture._replace(meeting=fixture.meeting + 1)
            edits[fixture] = replace(edit, fixture=fixture)
        else:
            notes.drop(
                f"{scenario.name}: {edit.fixture} is no longer in the schedule, so its what-if "
                f"({edit_text(edit)}) is dropped."
            )
    for team in (nudge.team for nudge in scenario.nudges if nudge.team not in season.teams):
        notes.drop(
            f"{scenario.name}: {team} is no longer in the league, so its rating change is dropped."
        )
    nudges = tuple(nudge for nudge in scenario.nudges if nudge.team in season.teams)
    return replace(scenario, edits=tuple(edits.values()), nudges=nudges)


def _changes(old: Project, fresh: Project, pairing: Pairing) -> Iterator[str]:
    after = {match.fixture: result_of(match) for match in fresh.season.results}
    count = len(after.keys() - {pairing.get(match.fixture) for match in old.season.results})
    yield f"{count or 'No'} new result{'' if count == 1 else 's'}."
    if count and _uncounted(fresh):
        yield "The forecast date stays where it was: move it to the latest result to count them."
    for match in old.season.results:
        was, fixture = result_of(match), pairing.get(match.fixture)
        if fixture is None or fixture not in after:
            yield f"{match.fixture} ({result_text(was)}) no longer has a result in the source."
        elif not after[fixture].includes(was := carried_result(was, match.fixture, fixture)):
            now = result_text(after[fixture])
            yield f"{fixture} is corrected from {result_text(was)} to {now}."
    for team in sorted(set(old.season.teams) ^ set(fresh.season.teams)):
        yield f"{team} is {'new to' if team in fresh.season.teams else 'no longer in'} the league."
