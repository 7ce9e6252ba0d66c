"""`runin.next_season`."""

import datetime as dt
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Unpack

from runin.api import checks
from runin.api.keywords import Options
from runin.api.request import Source, request_for
from runin.project.format_choice import check_format_settled
from runin.project.project import Project
from runin.project.rollover import next_season as seasons
from runin.project.rollover.promotion import Move

Teams = str | Iterable[str] | None


class NextSeason(NamedTuple):
    """The new season's project, the teams that left and joined, and anything not yet settled."""

    project: Project
    dropped: list[Move]
    added: list[Move]
    notes: list[str]


def next_season(
    source: Source,
    *,
    drop: Teams = None,
    add: Teams = None,
    groups: Mapping[str, str] | None = None,
    start: dt.date | str | None = None,
    label: str | None = None,
    **options: Unpack[Options],
) -> NextSeason:
    """Start the season after the source's, keeping its history, settings and rules.

    By default `drop` is the teams that go up or down, and `add` fills their places from any other
    divisions in the evidence, or else with stand-ins. `groups` moves teams to the groups that it
    names. `start` is the day of the first round, and `label` the season's name.
    `runin.Options` describes the other keywords, which apply to the old season.
    """
    project = request_for(source, options, every_result=True).project
    check_format_settled(project)
    moves = checks.pairs("groups", groups or {})
    leaving, joining, notes = seasons.suggested_changes(project, _teams("drop", drop))
    if (added := _teams("add", add)) is not None:
        joining = [Move(team, "") for team in added]
    fresh = seasons.next_season(
        project,
        [move.team for move in leaving],
        [move.team for move in joining],
        {checks.text("A team", team): checks.text("A group", group) for team, group in moves},
        None if start is None else checks.date("start", start),
        None if label is None else checks.text("label", label),
    )
    return NextSeason(fresh, leaving, joining, [*notes, *fresh.notes])


def _teams(name: str, teams: Teams) -> list[str] | None:
    if teams is None:
        return None
    listed = [teams] if isinstance(teams, str) or not isinstance(teams, Iterable) else teams
    return [text for team in listed if (text := checks.text(name, team).strip())]
