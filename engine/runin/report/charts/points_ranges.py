"""Charts the range of every team's final points."""

from itertools import groupby

from runin.competition.split import awaits_halving
from runin.report.content import Axis, Chart, Points
from runin.report.projection import projected_rows
from runin.report.tables.forecast_tables import place_colour
from runin.simulation.forecast import Forecast


def points_ranges_chart(forecast: Forecast) -> Chart:
    order = forecast.order
    if forecast.season.groups:
        order.sort(key=lambda team: -forecast.mean_points[team])
    low, high = forecast.points_range()[order].T.tolist()
    means, rows = forecast.mean_points[order], range(len(order))
    groups = groupby(projected_rows(forecast), lambda row: row.group)
    places = {row.index: place for _, group in groups for place, row in enumerate(group, 1)}
    colours = [place_colour(forecast.zones, places[team]) for team in order]
    teams = [(row, forecast.teams[team]) for row, team in enumerate(order)]
    when = " after any halving" * awaits_halving(forecast.season, forecast.setup.rules)
    return Chart(
        "Projected points, with 80% ranges",
        Axis("Final points"),
        Axis(ticks=teams, limits=(-0.6, len(order) - 0.4), reversed=True),
        [Points(means, rows, colours, x_range=(low, high))],
        f"{teams[0][1]} are heading for about {means[0]:.0f} points{when}, "
        f"and end on {low[0]} to {high[0]} in four seasons out of five.",
    )
