"""The cards about movement: what changed, and the race over time."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from runin.analysis.chance import IMPOSSIBLE
from runin.analysis.changes import Change
from runin.analysis.timeline import TimelinePoint, comparable_points
from runin.analysis.zone_targets import zone_phrase
from runin.competition.rules import Zone
from runin.errors import InputError
from runin.grammar import day_and_month, possessive
from runin.report.cards.card_content import (
    Bar,
    Entry,
    Field,
    Listing,
    Story,
    Tag,
)
from runin.report.cards.card_headlines import goal, move_headline, race_headline, team_headline
from runin.report.cards.league_cards import race_story
from runin.report.cards.subject import Subject
from runin.report.charts.timeline_charts import chances_chart
from runin.report.club_looks import dashes_for
from runin.report.content import Axis, Line
from runin.report.text.numbers import format_chance, signed

_NOTABLE = 0.1
_TEAM = Field(align="left")


def changes_story(subject: Subject) -> Story:
    changes = subject.context.changes(subject.progress, subject.spec.since, with_parts=False)
    zone, teams = subject.chosen_zone, subject.chosen_teams(most := subject.by_shape(6, 9, 11))
    moves = [m for m in changes.moves if zone in (None, m.zone) and (m.team in teams or not teams)]
    moves = replace(changes, moves=moves).by_team()[:most]
    if not moves:
        story = race_story(subject)  # The race as it stands is then the only picture.
        quiet = f"{f'{zone.name}: little' if zone else 'Little'} has changed since {changes.since}"
        return story._replace(headline=quiet) if changes.since else story
    first, largest = moves[0], max(abs(_points(move)) for move in moves) or 1
    aim = zone_phrase(first.zone) if first.zone.round is None else ""
    headline = move_headline(subject, first.team, first.zone, first.was, first.now, aim)
    if first.now.proved:
        headline = team_headline(subject, first.team, first.zone)
    moves.sort(key=lambda move: -abs(_points(move)))
    rows: list[list[Entry]] = [
        [
            subject.name(move.team, move is first),
            *([] if zone else [move.zone.name]),
            format_chance(move.was, 0),
            Tag(format_chance(move.now, 0)),
            Bar(
                signed(_points(move)),
                abs(_points(move)) / largest,
                "good" if (move.difference > 0) == move.zone.wanted else "bad",
            ),
        ]
        for move in moves
    ]
    fields = [_TEAM, *[_TEAM] * (not zone), Field("Was", "right"), Field("Now", "right"), _TEAM]
    what = f"{zone.name}: the biggest moves" if zone else "The biggest moves"
    shown = subject.showing([move.team for move in moves], zone)
    return Story(headline, f"{what} since {changes.since}", [[Listing(fields, rows)]], shown)


def _points(move: Change) -> int:
    """Return the difference between the two whole per cents that are printed."""
    return round(100 * move.now.value) - round(100 * move.was.value)


def timeline_story(subject: Subject) -> Story:
    context, zone, most = subject.context, subject.race, subject.by_shape(4, 6, 6)
    timeline = context.timeline(subject.progress)
    if len(timeline) < 2:
        raise InputError("There is no race to chart until a round has been played.")
    chart = chances_chart(timeline, context.looks, zone, context.focus)
    courses = {
        team: [point.outlook.chances[zone][number] for point in timeline]
        for number, team in enumerate(subject.forecast.teams)
    }

    def interest(team: str) -> float:
        values = [chance.value for chance in courses[team]]
        return (
            2 * (team == context.team)
            + max(values)
            - min(values)
            + 1.5 * values[-1] * (1.3 - values[-1])
        )

    ranked = sorted(courses, key=interest, reverse=True)[:most]
    teams = subject.chosen_teams(most) or [
        team for team in ranked if team in ranked[:2] or interest(team) > interest(ranked[1]) / 2.5
    ]
    teams.sort(key=lambda team: (courses[team][-1].value, courses[team][-1] != IMPOSSIBLE))
    dashes = dashes_for(context.looks, reversed(teams))
    lines = [
        Line(
            [point.stop.rounds for point in timeline],
            [chance.value for chance in courses[team]],
            subject.colour(team),
            end_label=f"{subject.short(team)} {format_chance(courses[team][-1], 0)}",
            dashes=dashes[team],
        )
        for team in teams
    ]
    peak = max(chance.value for team in teams for chance in courses[team])
    step = 0.25 if peak > 0.4 else 0.1 if peak > 0.2 else 0.05
    ticks = [(n * step, f"{n * step:.0%}") for n in range(max(ceil(peak / step), 1) + 1)]
    chart = replace(
        chart, layers=lines, y=Axis(percent=True, ticks=ticks, limits=(0, ticks[-1][0]))
    )
    headline = _trend_headline(subject, zone, teams, comparable_points(timeline))
    when = "round by round" if chart.x.title else "over time"
    subtitle = f"Chance of {goal(subject, zone)}, {when}"
    return Story(headline, subtitle, [[chart]], subject.showing(teams[::-1], zone))


def _trend_headline(
    subject: Subject, zone: Zone, teams: Sequence[str], timeline: Sequence[TimelinePoint]
) -> str:
    """State the biggest rise from a low or fall from a peak, or else how the race stands."""
    now, focus = subject.chances(zone), subject.context.team
    swings = [
        (team, point.outlook.chances[zone][subject.forecast.teams.index(team)], point.stop)
        for team in teams
        if focus not in teams or team == focus
        for point in timeline
    ]
    team, was, stop = max(swings, key=lambda swing: abs(now[swing[0]].value - swing[1].value))
    if abs(now[team].value - was.value) < _NOTABLE or now[team].proved:
        return race_headline(subject, zone)
    when = day_and_month(stop.date) if stop.date else stop.phrase if stop.played else "the start"
    return (
        f"{possessive(subject.short(team))} {'chance' if zone.wanted else 'risk'} of "
        f"{goal(subject, zone)} has {'risen' if now[team].value > was.value else 'fallen'} "
        f"from {format_chance(was, 0)} to {format_chance(now[team], 0)} since {when}"
    )
