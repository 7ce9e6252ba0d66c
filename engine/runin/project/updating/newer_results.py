"""Take in a project's newest results, from wherever it got its own."""

from pathlib import Path

from msgspec.structs import replace

from runin.competition.cutoff import LATEST
from runin.grammar import counted
from runin.progress import Progress
from runin.project.edits.authorship import has_source
from runin.project.project import Project
from runin.project.storage.source_files import with_moved_files
from runin.project.updating.reload import Reloaded, read_again, reloaded

NO_SOURCE = "Its results have no source to read again."


def newer_results(project: Project, path: Path | None, progress: Progress) -> Reloaded:
    """Reload the project saved at `path`. New results count, even if it was left looking back."""
    if not has_source(project):
        return Reloaded(project, (NO_SOURCE,), ())
    latest = replace(with_moved_files(project, path), cut=LATEST)
    if project.origin.download:
        from runin.project.updating.from_download import refreshed

        outcome = refreshed(latest, progress)
    else:
        outcome = reloaded(latest, read_again(latest))
    if (lost := len(project.season.results) - len(outcome.project.season.results)) > 0:
        # Nobody may be watching, and a stale or cut-short copy must not be saved over good results.
        fewer = f"The source has {counted(lost, 'result')} fewer than the project."
        outcome = outcome._replace(dropped=(*outcome.dropped, fewer))
    if outcome.project.season.results == project.season.results:
        return outcome._replace(project=replace(outcome.project, cut=project.cut))
    return outcome
