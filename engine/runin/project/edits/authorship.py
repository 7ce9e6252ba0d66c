"""Infer which of a project's results are the user's own, where its amendments do not say."""

from msgspec.structs import replace

from runin.competition.amendments import Amendments, EnteredResult, MatchResult, result_of
from runin.competition.match import Fixture, Match
from runin.project.project import Project


def has_source(project: Project) -> bool:
    return bool(project.origin.files or project.origin.download)


def own_amendments(project: Project) -> Amendments:
    """Return the amendments in full. In a project without a source, every result is one."""
    results = project.amendments.results
    if not has_source(project):
        typed = (
            (
                match.fixture,
                _result_as_played(match) if match.status == "awarded" else result_of(match),
            )
            for match in project.season.matches
        )
        results = tuple(
            EnteredResult.of(fixture, result, MatchResult())
            for fixture, result in typed
            if result != MatchResult()
        )
    awards, pairings = own_awards(project), own_pairings(project)
    return replace(project.amendments, results=results, awards=awards, pairings=pairings)


def own_pairings(project: Project) -> tuple[Fixture, ...]:
    """Return the knockout matches that the user listed, by entering a draw, a date or a result."""
    if has_source(project):
        return project.amendments.pairings
    return tuple(match.fixture for match in project.season.matches if match.knockout)


def own_awards(project: Project) -> tuple[EnteredResult, ...]:
    """Return the awards that the user is known to have made."""
    inferred = (
        EnteredResult.of(match.fixture, result_of(match), _result_as_played(match))
        for match in _unrecorded_awards(project)
        if _is_users(project, match)
    )
    return (*project.amendments.awards, *inferred)


def unattributed_awards(project: Project) -> list[Match]:
    """Return the awards, saved by 0.2.0 or earlier, that may be the user's or the source's."""
    return [match for match in _unrecorded_awards(project) if not _is_users(project, match)]


def _unrecorded_awards(project: Project) -> list[Match]:
    if project.origin.awards_recorded and has_source(project):
        return []
    entries = (*project.amendments.results, *project.amendments.awards)
    recorded = {entry.fixture for entry in entries if entry.status == "awarded"}
    return [
        m for m in project.season.results if m.status == "awarded" and m.fixture not in recorded
    ]


def _is_users(project: Project, award: Match) -> bool:
    """Return whether the user made an award: it covers a score, or the source had no awards."""
    report = project.origin.report
    source_had_none = bool(report.sources) and not any("awarded" in note for note in report.notes)
    return source_had_none or award.score_as_played is not None or not has_source(project)


def _result_as_played(award: Match) -> MatchResult:
    return result_of(replace(award, score=award.score_as_played, status="normal", winner=None))
