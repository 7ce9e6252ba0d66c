"""Choose the earlier forecast that a project's own is compared with."""

import datetime as dt
from collections import Counter
from contextlib import suppress
from typing import Literal

from msgspec.structs import replace

from runin.analysis.changes import Earlier
from runin.analysis.timeline import RoundEnd, earlier_rounds
from runin.competition.cutoff import LATEST, Cutoff
from runin.errors import InputError
from runin.grammar import long_date
from runin.project.last_seen import LastSeen
from runin.project.project import Project
from runin.simulation.scenario_ratings import held_ratings

Since = dt.date | RoundEnd | Literal["last"]
"""A day, the end of a round, or the forecast last seen, for which the last round may stand in."""


def earlier_forecast(project: Project, since: Since = "last") -> Earlier:
    """Return the forecast to compare with. If "last" finds none, it is the project's own."""
    if isinstance(since, dt.date):
        return _at(project, Cutoff(as_of=since), long_date(since))
    if isinstance(since, RoundEnd):
        return _at(project, since.cutoff, since.phrase if since.played else "the start")
    if earlier := _usual(project):
        with suppress(InputError):  # The classic model refuses a season's first rounds.
            held_ratings(earlier.setup)
            return earlier
    return Earlier(project.setup(), "")


def usable_last_seen(project: Project) -> LastSeen | None:
    """Return what was last seen, unless the teams differ or the cut-off hides the new results."""
    seen = project.last_seen
    is_usable = seen and seen.season.teams == project.season.teams
    return seen if is_usable and not project.setup().is_rewound else None


def with_last_seen(new: Project, old: Project) -> Project:
    """Remember the forecast of `old`, if `new` has other results or deductions."""

    def facts(project: Project) -> object:
        results = ((m.fixture[:2], m.score, m.winner, m.shoot_out) for m in project.season.results)
        return Counter(results), project.season.deductions

    if new.season is old.season or new.season.teams != old.season.teams or facts(new) == facts(old):
        return new
    return replace(new, last_seen=LastSeen(old.season, old.scenario))


def _at(project: Project, cut: Cutoff, phrase: str) -> Earlier:
    then = replace(project, cut=cut).setup(project.scenario.without_live_scores)
    now = project.setup()
    if len(then.season.results) > len(now.season.results):
        day = f", {long_date(now.as_of)}" if now.as_of else ""
        raise InputError(
            f"Cannot compare with {phrase}, which is after the forecast’s own date{day}. "
            "Choose an earlier day."
        )
    return Earlier(then, phrase)


def _usual(project: Project) -> Earlier | None:
    if seen := usable_last_seen(project):
        then = replace(project, season=seen.season, cut=LATEST)
        is_same = seen.scenario.name == project.scenario.name
        scenario = seen.scenario if is_same else project.scenario.without_live_scores
        return Earlier(then.setup(scenario), "the last update")
    rounds = earlier_rounds(project.season, project.setup())
    return earlier_forecast(project, rounds[-1]) if rounds else None
