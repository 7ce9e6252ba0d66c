"""Writes out each figure of the page for readers that a tapped result can change."""

from collections.abc import Mapping
from typing import NamedTuple

from runin.analysis.chance import Chance
from runin.competition.rules import Zone
from runin.grammar import ordinal
from runin.report.cards.card_headlines import race_headline, team_headline
from runin.report.cards.subject import Subject
from runin.report.projection import projected_order, zone_chances
from runin.report.text.numbers import FAINT, format_chance, signed, tick_or_chance, with_minus
from runin.standings.live_table import table_as_it_stands


class Figure(NamedTuple):
    """A figure as it is printed, so that a browser has nothing to work out."""

    text: str
    size: int = 0  # A chance in whole per cents, or minus a place. Lists put the largest first.
    move: str = ""  # From the figure without the tapped result, as in "▲5".
    tone: str = ""  # Whether that move is "good" or "bad" for the team.


Figures = Mapping[str, Figure]
"""By key: a team's index and a column, as in "3.pts", or a race's headline, as in "race0".

The column "in2" is the chance of the zone with index 2, and "to2" of that zone or beyond it.
"""


def page_figures(subject: Subject, aims: Mapping[str, Zone], before: Figures) -> Figures:
    """Return every figure, with its move from `before`. `aims` has each team's own race."""
    forecast, figures = subject.forecast, _table_figures(subject)
    reaches = [subject.chances(zone) for zone in forecast.zones]
    for index, team in enumerate(forecast.teams):
        inside = zone_chances(forecast, subject.context.proofs, index)
        for number, zone in enumerate(forecast.zones):
            for column, chance in (("in", inside[number]), ("to", reaches[number][team])):
                key, now = f"{index}.{column}{number}", _chance(chance, is_cell=column == "in")
                figures[key] = _moved(now, before.get(key, now), zone)
        if team in aims:
            figures[f"{index}.story"] = Figure(team_headline(subject, team, aims[team]))
    for number, zone in enumerate(forecast.zones):
        figures[f"race{number}"] = Figure(race_headline(subject, zone))
    return figures


def _table_figures(subject: Subject) -> dict[str, Figure]:
    forecast, figures = subject.forecast, dict[str, Figure]()
    rules, pins = forecast.setup.rules, forecast.setup.scenario.outcome_pins
    table, means = table_as_it_stands(forecast.season, rules, pins), forecast.mean_points
    has_begun, expected = any(row.played for row in table), projected_order(forecast)
    for number, row in enumerate(table):
        index = forecast.season.team_index[row.team]
        columns = {
            "place": Figure(str(row.place), -number)
            if has_begun
            else Figure("", -expected.index(index)),
            "nth": Figure(ordinal(row.place) if has_begun else "–"),
            "played": Figure(str(row.played)),
            "gd": Figure(signed(row.goal_difference)),
            "pts": Figure(with_minus(row.points)),
            "proj": Figure(with_minus(round(means[index]))),
        }
        figures |= {f"{index}.{column}": figure for column, figure in columns.items()}
    return figures


def _chance(chance: Chance, is_cell: bool) -> Figure:
    text = tick_or_chance(chance) if is_cell else format_chance(chance, 0)
    return Figure(text, round(100 * chance.value) * (chance.value >= FAINT))


def _moved(now: Figure, was: Figure, zone: Zone) -> Figure:
    if now.text == was.text:
        return was
    if not (rise := now.size - was.size):
        return now
    tone = "good" if (rise > 0) == zone.wanted else "bad"
    return now._replace(move=f"{'▲' if rise > 0 else '▼'}{abs(rise)}", tone=tone)
