"""Build a project from downloaded files, and keep that project up to date."""

import datetime as dt
from pathlib import Path

from msgspec.structs import replace

from runin.downloads.downloadable import find_competition
from runin.downloads.freshness import Freshness, freshness
from runin.downloads.providers import credit_of
from runin.downloads.season_cache import providers_of
from runin.downloads.season_download import Download, download
from runin.errors import InputError
from runin.grammar import date_text
from runin.presets.rulebook import find_rules, is_made_for, preset_names
from runin.progress import Progress, no_progress
from runin.project.edits.deductions import with_rules
from runin.project.evidence_files import with_evidence
from runin.project.from_sources import project_from
from runin.project.project import Origin, Project
from runin.project.updating.reload import Reloaded, reloaded
from runin.project.updating.source_identity import respelt_clubs
from runin.readers.read import read_sources
from runin.readers.read_options import Reading, ReadOptions
from runin.readers.teams.normalise import club_key
from runin.readers.values.season_labels import years_in


def open_download(fetched: Download) -> Project:
    reading = read_sources(fetched.files, ReadOptions(), ask=False)
    return as_downloaded(project_from(reading, Origin()), fetched)


def as_downloaded(project: Project, fetched: Download) -> Project:
    """Mark a project as downloaded, and give it the rules of the competition that was asked for."""
    league = fetched.league
    if league.name in preset_names() and is_made_for(league.name, project.season):
        project = with_rules(project, find_rules(league.name, project.season))
    return _with_download(replace(project, name=league.title), fetched)


def freshness_of(project: Project) -> Freshness:
    return freshness(project.schedule.season.matches, dt.date.today())


def refreshed(project: Project, progress: Progress = no_progress) -> Reloaded:
    """Ask the sources for the project's own season, even if a later one has begun, and reload."""
    if project.origin.download is None:
        raise InputError("This league was not downloaded, so there is nothing to refresh.")
    league = find_competition(project.origin.download)
    label = project.season.label
    season = str(league.edition(years[0])) if (years := years_in(label)) else label
    fetched = download(league, season, progress=progress)
    refusal = f"{league.title} was not refreshed"
    if fetched.problem:
        # The cached copy may be older than the results that a saved project holds.
        raise InputError(f"{refusal}: {fetched.problem}. Nothing changed.")
    outcome = reloaded(project, reading := _own_season(project, fetched.files))
    fresh = outcome.project
    # An earlier season that failed to arrive this time is still as good as it was.
    held = {season.label: season for season in (*project.history, *fresh.history)}
    fresh = _with_download(replace(fresh, history=tuple(held[at] for at in sorted(held))), fetched)
    before, after = (credit_of(each.origin.providers[:1]) for each in (project, fresh))
    # Sources spell clubs in their own ways, which is no news where the club is plain.
    plain = tuple(
        f'"{new}" '
        for new, old in respelt_clubs(project, reading.season).items()
        if club_key(new) == club_key(old)
    )
    notes = [note for note in outcome.notes if not note.startswith(plain)]
    notes += [note for note in fetched.notes if note not in project.origin.report.notes]
    if before and before != after:
        if len(fresh.season.results) < len(project.season.results):
            raise InputError(
                f"{refusal}: the freshest source that answered has fewer results than this "
                "project. Nothing changed."
            )
        notes.append(f"The results now come from another source: {after}.")
    return outcome._replace(project=fresh, notes=tuple(notes))


def _own_season(project: Project, files: tuple[Path, ...]) -> Reading:
    """Read the files, keeping to the project's tournament if its year has since had another."""
    options, label = project.origin.options, project.season.label
    reading = read_sources(files, options, ask=False)
    if reading.season.label != label and label in reading.report.seasons:
        return read_sources(files, replace(options, season=label), ask=False)
    return reading


def _with_download(project: Project, fetched: Download) -> Project:
    """Add the evidence, the sources and the notes. Unreadable evidence is no reason to fail."""
    files = [file for file in map(str, fetched.evidence) if file not in project.origin.evidence]
    notes = list(fetched.notes)
    try:
        project = with_evidence(project, files)
    except InputError as error:
        notes.append(f"The other competitions are left out of the ratings. {error}")
    origin = project.origin
    providers = providers_of([*fetched.files[::-1], *origin.evidence])
    today = date_text(dt.date.today())
    notes.append(f"Downloaded on {today}. {freshness_of(project)} Data: {credit_of(providers)}.")
    origin = replace(
        origin,
        files=tuple(map(str, fetched.files)),
        report=replace(origin.report, notes=(*notes, *origin.report.notes)),
        download=fetched.league.code,
        providers=providers,
    )
    return replace(project, origin=origin)
