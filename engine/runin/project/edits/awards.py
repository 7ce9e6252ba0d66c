"""Award results and lift awards. An award is a fact, not a what-if."""

import datetime as dt

from msgspec.structs import replace

from runin.competition.amendments import EnteredResult, MatchResult, awarded, result_of
from runin.competition.match import Fixture, Match, Score, Winner, outcome_of
from runin.presets.preset_awards import known_awards
from runin.project.edits.authorship import has_source, own_awards
from runin.project.edits.results import match_of, with_entry, with_match
from runin.project.project import Project


def with_award(
    project: Project,
    fixture: Fixture,
    score: Score,
    winner: Winner | None = None,
    day: dt.date | None = None,
) -> Project:
    """Award a match of the schedule, listed or not. `winner` overrides the score.

    Until `day`, the score counts as it was played.
    """
    match = _match(project, fixture)
    ruled = awarded(match, score, None if winner == outcome_of(score) else winner, day)
    changed = with_match(project, ruled)
    if not has_source(project):
        return changed
    awards = {award.fixture: award for award in own_awards(project)}
    covered = awards[fixture].covered if fixture in awards else result_of(match)
    awards[fixture] = EnteredResult.of(fixture, result_of(ruled), covered)
    return replace(changed, amendments=replace(changed.amendments, awards=tuple(awards.values())))


def without_award(project: Project, fixture: Fixture) -> Project:
    """Lift an award.

    Lifting the user's restores the earlier result; lifting the source's clears it.
    """
    match = _match(project, fixture)
    if match.status != "awarded":
        return project
    beneath = (award.covered for award in own_awards(project) if award.fixture == fixture)
    return with_entry(project, match, next(beneath, MatchResult()))


def with_awards_of(project: Project, preset: str) -> Project:
    """Make the awards that this preset's league made, and lift those of any other preset."""
    for league, match, award in known_awards(project.season):
        if league == preset and match.status != "awarded":
            project = with_award(project, match.fixture, award.awarded, award.winner, award.date)
        elif league != preset and (match.score, match.winner) == (award.awarded, award.winner):
            project = without_award(project, match.fixture)
    return project


def _match(project: Project, fixture: Fixture) -> Match:
    # A match that the format sets aside is listed, but not in the schedule.
    listed = (match for match in project.season.matches if match.fixture == fixture)
    return next(listed, None) or match_of(project, fixture)
