"""One team's charts: where it finishes, on how many points, and how many it needs."""

import numpy as np

from runin.analysis.chance import chance_of_any
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.round_chances import main_knockout
from runin.analysis.team_outlook import TeamOutlook
from runin.grammar import ordinal
from runin.report.content import Axis, Bars, Chart, Layer, Line, Marker, Points
from runin.report.palette import with_places_through
from runin.report.projection import place_chances, total_chances
from runin.report.tables.forecast_tables import place_colour
from runin.report.tables.question_tables import about, chances_by_total, totals_title
from runin.report.text import sentences
from runin.report.text.numbers import format_chance
from runin.simulation.forecast import Forecast

_VISIBLE_CHANCE = 0.0002
_FEWEST_TOTALS = 7
_FURTHEST_MARK = 8  # Points beyond the simulated totals.


def position_chart(forecast: Forecast, proofs: Proofs | None, team: int) -> Chart:
    size = forecast.season.places_for(forecast.teams[team])
    chances, places = place_chances(forecast, proofs, team)[:size], range(1, size + 1)
    colours = [place_colour(forecast.zones, place) for place in places]
    if (stage := main_knockout(forecast)) and stage.decides_title and forecast.season.groups:
        colours = with_places_through(colours, stage, len(forecast.season.groups))
    bars = Bars(
        places,
        [chance.value for chance in chances],
        colours,
        tips=[f"{ordinal(n)}: {format_chance(chance)}" for n, chance in enumerate(chances, 1)],
    )
    step = 1 if len(places) <= 10 else 2 if len(places) <= 12 else 5 if len(places) <= 40 else 10
    ticks = [(place, ordinal(place)) for place in places if place == 1 or place % step == 0]
    return Chart(
        f"Final place: {forecast.teams[team]}",
        Axis(ticks=ticks, limits=(0.4, len(places) + 0.6)),
        Axis(percent=True),
        [bars],
        sentences.place_sentence(forecast, proofs, team),
    )


def final_points_chart(forecast: Forecast, team: int) -> Chart:
    """Chart the team's final points, with the middle 80% of seasons in colour."""
    chances = total_chances(forecast, team)
    first, last = np.flatnonzero(np.array(chances, float) > _VISIBLE_CHANCE)[[0, -1]]
    totals = forecast.point_totals[first : last + 1].tolist()
    visible = chances[first : last + 1]
    at_least = [chance_of_any(chances, start, len(chances)) for start in range(first, last + 1)]
    low, high = forecast.points_range()[team]
    tips = [
        f"{total} points: {format_chance(chance)}\n{total} or more: {format_chance(more)}"
        for total, chance, more in zip(totals, visible, at_least, strict=True)
    ]
    colours = ["accent" if low <= total <= high else "edge" for total in totals]
    return Chart(
        f"Final points: {forecast.teams[team]}",
        Axis(limits=_span(totals)),
        Axis(percent=True),
        [Bars(totals, [chance.value for chance in visible], colours, tips=tips)],
        sentences.points_sentence(forecast, team),
    )


def points_needed_chart(outlook: TeamOutlook) -> Chart:
    points, zone, chances = outlook.points, outlook.zone, chances_by_total(outlook)
    # The long flat run of hopeless totals says nothing.
    hopeful = int(points.chances.searchsorted(_VISIBLE_CHANCE * 10))
    first = max(hopeful - 3, 0) if hopeful < len(chances) - 3 else 0
    totals, seasons = points.totals[first:].tolist(), points.seasons[first:].tolist()
    chances, colour = chances[first:], zone.colour if zone.wanted else "good"
    aim = sentences.aim_of(outlook)
    tips = [
        f"{total} points: {format_chance(chance)} chance of {aim}\nFrom {count:,} seasons"
        for total, chance, count in zip(totals, chances, seasons, strict=True)
    ]
    heights = [chance.value for chance in chances]
    layers: list[Layer] = [Line(totals, heights, colour, dots=True, tips=tips)]
    shown = totals or [round(outlook.forecast.mean_points[outlook.team])]
    marks = {
        total: level
        for level, total in points.needed.items()
        if total is not None and total in totals and total != outlook.guarantee
    }
    layers.append(
        Points(
            list(marks),
            [heights[totals.index(total)] for total in marks],
            "ink",
            [str(total) for total in marks],
            tips=[tips[totals.index(total)] for total in marks],
        )
    )
    if (enough := outlook.guarantee) is not None and enough <= shown[-1] + _FURTHEST_MARK:
        layers.append(Marker("x", enough, f"Certain on {enough}", "good"))
        shown = [*shown, enough]
    quarters = [(share / 4, f"{share / 4:.0%}") for share in range(5)]
    return Chart(
        f"Points needed: {about(outlook)}",
        Axis(totals_title(outlook), limits=_span(shown)),
        Axis(percent=True, ticks=quarters, limits=(-0.03, 1.12)),
        layers,
        sentences.needed_sentence(outlook),
    )


def _span(totals: list[int]) -> tuple[float, float]:
    room = max((_FEWEST_TOTALS - max(totals) + min(totals)) / 2, 0.8)
    return min(totals) - room, max(totals) + room
