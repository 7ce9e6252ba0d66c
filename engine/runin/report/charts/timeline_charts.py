"""Charts the forecast round by round, with the contenders in colour and the rest in grey."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil

from runin.analysis.chance import Chance
from runin.analysis.timeline import ForecastSummary, RoundEnd, TimelinePoint, comparable_points
from runin.analysis.zone_targets import aim_phrase
from runin.competition.rules import Zone
from runin.grammar import date_text, day_and_month
from runin.report.club_looks import Looks, dashes_for, prose_names
from runin.report.content import Axis, Chart, Layer, Line
from runin.report.text.numbers import format_chance
from runin.report.text.trend_sentences import (
    league_trend_sentence,
    points_trend_sentence,
    team_trend_sentence,
)

_MOST_NAMED = 6
_NOTABLE = 0.05
_MOST_TICKS = 20


def chances_chart(
    timeline: Sequence[TimelinePoint], looks: Looks, zone: Zone, team: int | None
) -> Chart:
    """Chart the chances by round. `team`, if given, is highlighted and described in the caption."""
    teams = list(prose_names(tuple(looks)).values())
    lines = _lines(
        timeline,
        looks,
        zone,
        team,
        lambda outlook, each: outlook.chances[zone][each],
        format_chance,
        lambda chance: format_chance(chance, 0),
    )
    aim = aim_phrase(zone, timeline[-1].outlook.season)
    return Chart(
        f"Chance of {aim}, round by round",
        _rounds(timeline),
        Axis(percent=True, limits=(-0.02, 1.03)),
        lines,
        league_trend_sentence(timeline, teams, zone)
        if team is None
        else team_trend_sentence(timeline, teams, team, zone),
    )


def projected_points_chart(
    timeline: Sequence[TimelinePoint], looks: Looks, zone: Zone, team: int | None
) -> Chart:
    """Chart projected points by round, with the 80% range of `team` if one is given."""
    ranges = (
        [] if team is None else [point.outlook.points_range[team].tolist() for point in timeline]
    )
    lines = _lines(
        timeline,
        looks,
        zone,
        team,
        lambda outlook, each: float(outlook.mean_points[each]),
        lambda points: f"{points:.1f} points",
        lambda points: f"{points:.0f}",
        band=([low for low, _ in ranges], [high for _, high in ranges]),
    )
    caption = points_trend_sentence(timeline, list(prose_names(tuple(looks)).values()), team)
    return Chart(
        "Projected final points, round by round", _rounds(timeline), Axis(), lines, caption
    )


def stop_text(stop: RoundEnd) -> str:
    if not stop.played:
        return "Before the first match"
    return (stop.name or f"Round {stop.number}") + (
        f", {date_text(stop.date)}" if stop.date else ""
    )


def _lines(
    timeline: Sequence[TimelinePoint],
    looks: Looks,
    zone: Zone,
    team: int | None,
    value: Callable[[ForecastSummary, int], Chance | float],
    written: Callable[[Chance | float], str],
    rounded: Callable[[Chance | float], str],
    band: tuple[list[float], list[float]] | None = None,
) -> list[Layer]:
    teams = list(looks)
    rounds = [point.stop.rounds for point in timeline]
    when = [stop_text(point.stop) for point in timeline]
    named = contenders = _contenders(timeline, zone)
    if team is None and len(compared := comparable_points(timeline)) > 1:
        # The two teams that the caption names are coloured too.
        first, last = compared[0].outlook, compared[-1].outlook
        gains = [float(value(last, n)) - float(value(first, n)) for n in range(len(teams))]
        named = list(dict.fromkeys([gains.index(max(gains)), gains.index(min(gains)), *named]))
    named = list(dict.fromkeys(named if team is None else [team, *named]))[:_MOST_NAMED]
    # In this order, choosing a team changes no other's dashes.
    steady = dict.fromkeys([*contenders[:_MOST_NAMED], *named])
    dashes = dashes_for(looks, [teams[each] for each in steady])
    lines: list[Layer] = []
    for each in [*(n for n in range(len(teams)) if n not in named), *reversed(named)]:
        values, look = [value(point.outlook, each) for point in timeline], looks[teams[each]]
        tips = [f"{look.team}: {written(v)}\n{w}" for v, w in zip(values, when, strict=True)]
        line = Line(rounds, list(map(float, values)), "muted", tips=tips)
        if each in named:
            label = f"{look.short_name} {rounded(values[-1])}"
            line = replace(line, colour=look.colour, dashes=dashes[look.team])
            line = replace(line, name=look.team, end_label=label)
        lines.append(replace(line, band=band, dots=True) if each == team else line)
    return lines


def _contenders(timeline: Sequence[TimelinePoint], zone: Zone) -> list[int]:
    """Rank the teams by how open or likely their chance was, weighting later rounds more."""
    courses = list(
        zip(*(map(float, point.outlook.chances[zone]) for point in timeline), strict=True)
    )
    interest = {
        each: sum(n * chance * (1.1 - chance) for n, chance in enumerate(course, 1))
        for each, course in enumerate(courses)
        if max(course) > _NOTABLE
    }
    return sorted(interest, key=lambda each: -interest[each])


def _rounds(timeline: Sequence[TimelinePoint]) -> Axis:
    return rounds_axis(timeline[-1].stop.rounds, [point.stop for point in timeline])


def rounds_axis(last: float, stops: Sequence[RoundEnd] = ()) -> Axis:
    """Date the rounds, or else number them up to `last`, and name those of a knockout."""
    step = 1 if last <= 12 else 2 if last <= 24 else 5 if last <= 60 else 20
    ticks: list[tuple[float, str]] = [
        (n, str(n) if n else "Start") for n in range(0, int(max(last, 1)) + 1, step)
    ]
    days = {stop.date: stop.rounds for stop in stops if stop.date and stop.played}
    if is_dated := len(days) > max(len(stops) / 2, 1):
        ticks = [(0, "Start"), *((rounds, day_and_month(day)) for day, rounds in days.items())]
    if named := {stop.number: stop for stop in reversed(stops) if stop.name}:
        ends = sorted((stop.rounds, _initials(stop.name)) for stop in named.values())
        ticks = [tick for tick in ticks if not tick[0] or tick[0] < ends[0][0] - step / 2]
        ticks += ends[::-1][:: ceil(last / _MOST_TICKS)][::-1]
    room = max(last, 1) / 60
    return Axis(
        "" if is_dated else "Rounds played", ticks=ticks, limits=(-room, max(last, 1) + room)
    )


def _initials(round_name: str) -> str:
    """Shorten a round's name for an axis: "R16", "QF" or "Final"."""
    words = [word for word in re.findall(r"\w+", round_name) if word not in ("of", "for")]
    if len(words) < 2:
        return round_name
    return "".join(word if word.isdigit() else word[0].upper() for word in words)
