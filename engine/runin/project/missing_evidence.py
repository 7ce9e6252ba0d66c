"""Works out which missing data would help a project's forecast most, and adds it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec.structs import replace

from runin.downloads.downloadable import Competition, competitions, find_competition
from runin.downloads.season_cache import providers_of
from runin.errors import InputError
from runin.grammar import counted, listed
from runin.model.pool import is_league
from runin.progress import Progress
from runin.project.evidence_files import with_evidence
from runin.project.project import Project

if TYPE_CHECKING:
    from runin.project.updating.reload import Reloaded

Kind = Literal[
    "the fixture list",
    "last season",
    "the tier below",
    "the tiers beside it",
    "internationals",
    "domestic leagues",
]

_NATIONAL_PRESETS = ("world-cup", "euro")


class MissingEvidence(NamedTuple):
    kind: Kind
    reason: str  # A sentence on what the forecast lacks without it.
    league: Competition | None = None  # The competition whose download has it, if any does.
    year: int = 0  # In which the season to download starts, or 0 for the latest.


def most_helpful(project: Project) -> MissingEvidence | None:
    """Return what would help most. A league that was typed in, or the demo, lacks nothing."""
    if not project.origin.files:
        return None
    rules, schedule, label = project.rules, project.schedule.season, project.season.label[:4]
    uses_evidence = project.model.kind != "classic"
    history, evidence = project.background
    seen = {team for season in evidence for team in season.teams}
    year = int(label) if label.isdecimal() else 0
    own = next((each for each in competitions() if year and each.name == rules.name), None)
    if rules.title_knockout and not is_league(schedule):
        if not uses_evidence or 2 * len(seen.intersection(schedule.teams)) > len(schedule.teams):
            return None
        is_national = rules.name in _NATIONAL_PRESETS or rules.neutral_grounds
        reason = "The ratings know little of these teams beyond this competition."
        if is_national:
            return MissingEvidence("internationals", reason, find_competition("world-cup"))
        return MissingEvidence("domestic leagues", reason, own, year)
    unlisted = sum(
        match.generated for match in schedule.without_knockouts.remaining if not match.after_split
    )
    reason = f"The source leaves {counted(unlisted, 'fixture')} to be worked out, without dates."
    fixtures = MissingEvidence("the fixture list", reason, own, year) if unlisted else None
    if fixtures and rules.assumption:  # Even the number of matches is a guess.
        return fixtures
    if not history:
        reason = "Without an earlier season, the ratings know little of how good each team was."
        return MissingEvidence("last season", reason, own, year - 1)
    newcomers = sorted({*schedule.teams} - {*history[-1].teams})
    if newcomers and uses_evidence and seen.isdisjoint(newcomers):
        beside = own.neighbours if own else []
        kind: Kind = "the tiers beside it" if beside[1:] else "the tier below"
        reason = f"The ratings know nothing of last season for {listed(newcomers)}."
        return MissingEvidence(kind, reason, own if beside else None, year - 1)
    return fixtures


def downloaded(missing: MissingEvidence, progress: Progress) -> list[str]:
    """Download what is missing, and return the files."""
    from runin.downloads.season_download import download

    assert missing.league is not None
    fetched = download(missing.league, str(missing.year or ""), progress=progress)
    own = {"the fixture list": fetched.files[-1:], "last season": fetched.files}
    if not (files := own.get(missing.kind, fetched.evidence)):
        raise InputError(f"No season of {missing.kind} could be downloaded.")
    return list(map(str, files))


def with_missing(
    project: Project, kind: Kind, files: Sequence[str], progress: Progress
) -> "Reloaded":
    """Read the competition's own files along with its source, and any others as evidence."""
    from runin.project.updating.reload import Reloaded, reloaded_from

    if kind in ("the fixture list", "last season"):
        outcome = reloaded_from(project, tuple(dict.fromkeys((*project.origin.files, *files))))
    else:
        outcome = Reloaded(with_evidence(project, files, progress), (), ())
    providers = tuple(dict.fromkeys((*project.origin.providers, *providers_of(files))))
    origin = replace(outcome.project.origin, download=project.origin.download, providers=providers)
    return outcome._replace(project=replace(outcome.project, origin=origin))
