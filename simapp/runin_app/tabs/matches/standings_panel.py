"""The forecast and the table beside the fixture list, each figure with its change."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QKeySequence, QPainter, QResizeEvent

from runin.analysis.round_chances import main_knockout, rounds_rows
from runin.competition.rules import Zone
from runin.competition.split import awaits_halving
from runin.grammar import dashed
from runin.report.content import Table
from runin.report.palette import heat
from runin.report.projection import group_names, projected_rows
from runin.report.tables.forecast_tables import projected_table, standings_table
from runin.report.text.numbers import format_chance, signed
from runin.simulation.forecast import Forecast
from runin.standings.live_table import table_as_it_stands
from runin.standings.table import Standing
from runin_app import theme
from runin_app.state.stage_progress import round_heading
from runin_app.widgets.painted_list import PaintedList, side_by_side
from runin_app.widgets.table_view import Index, copy_table
from runin_app.widgets.text_painting import LEFT, RIGHT, write, write_heading, write_name

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

_PLACE_WIDTH, _LEAST_NAME_WIDTH, _CHANGE_WIDTH, _ZONE_WIDTH = 22, 122, 36, 86
_NAME_WIDTH, _POINTS_WIDTH, _MEAN_WIDTH, _HEADING_REACH = 150, 30, 80, 16
_LOWEST_LINE, _TALLEST_LINE = 18, 26
_SETTLED = 0.005
_WORTH_COLOUR = 0.5  # Points, or percentage points.


def width_for(zones: int) -> int:
    """Return the width that the forecast needs to show this many zones."""
    return _PLACE_WIDTH + _NAME_WIDTH + _POINTS_WIDTH + _MEAN_WIDTH + zones * _ZONE_WIDTH


def is_knockout_phase(forecast: Forecast) -> bool:
    """Return whether nothing but a knockout for the title is left to play."""
    season, rules = forecast.season, forecast.setup.rules
    has_ties = bool(season.ties) or not rules.has_table
    return bool(rules.title_knockout) and has_ties and season.is_table_over


class Heading(NamedTuple):
    title: str
    width: int
    has_change: bool = False
    zone: Zone | None = None


class Figure(NamedTuple):
    text: str
    change: str = ""
    tone: str = "muted"  # Of the change.
    shade: tuple[str, float] | None = None


class Line(NamedTuple):
    team: str
    is_nudged: bool
    figures: tuple[Figure, ...]
    place: int = 0  # 0 for the line that names a group, whose name stands in `team`.
    live_score: str = ""  # With this team's goals first.


class Standings(PaintedList):
    lines: Sequence[Line]
    chosen = Signal(str)
    fitted = Signal()

    def __init__(self) -> None:
        super().__init__("Standings", _TALLEST_LINE)
        self.headings: Sequence[Heading] = ()
        self._shown: Sequence[int] = ()  # The headings that there is room for.
        self._priority: Sequence[int] = ()
        self._copied: Callable[[], Table] = lambda: Table("", (), ())

    def show_forecast(
        self, forecast: Forecast, baseline: Forecast, proofs: "Proofs | None", zone: Zone | None
    ) -> None:
        gains = (forecast.mean_points - baseline.mean_points).tolist()
        moves = ((forecast.zone_chances - baseline.zone_chances) * 100).tolist()
        figures, points = {}, {row.team: row.points for row in _table_now(forecast)}
        for row in projected_rows(forecast, proofs):
            chances = zip(forecast.zones, row.zones, moves[row.index], strict=True)
            figures[row.team] = (
                Figure(str(points[row.team])),
                _changed(f"{row.mean_points:.1f}", gains[row.index]),
                *(
                    _changed(format_chance(chance), move, (each.colour, chance.value))
                    for each, chance, move in chances
                ),
            )
        mean = "Proj." + " halved" * awaits_halving(forecast.season, forecast.setup.rules)
        headings = [Heading("Pts", _POINTS_WIDTH), Heading(mean, _MEAN_WIDTH, True)]
        headings += (Heading(_title(z, forecast), _ZONE_WIDTH, True, z) for z in forecast.zones)
        zones = (2 + forecast.zones.index(each) for each in _by_interest(baseline, zone))
        self._copied = lambda: projected_table(forecast, proofs)
        if is_knockout_phase(baseline) and (stage := main_knockout(baseline)):
            # The baseline's order, so that no pin moves a line.
            ranked = {row.team: figures[row.team] for row in rounds_rows(baseline, stage)}
            self._show(forecast, ranked, headings, list(zones), in_groups=False)
        else:
            self._show(forecast, figures, headings, [0, 1, *zones])

    def show_table(self, forecast: Forecast, baseline: Forecast) -> None:
        before = {row.team: (place, row.points) for place, row in enumerate(baseline.table)}
        figures, table = {}, _table_now(forecast)
        for place, row in enumerate(table):
            rise, gain = before[row.team][0] - place, row.points - before[row.team][1]
            record, at_least = (
                (row.played, row.wins, row.draws, row.losses),
                "+" * bool(row.open_scores),
            )
            arrow = f"{'▲' if rise > 0 else '▼'} {abs(rise)}" if rise else ""
            figures[row.team] = (
                Figure("", arrow, "good" if rise > 0 else "bad"),
                *(Figure(str(count)) for count in record),
                *(Figure(f"{goals}{at_least}") for goals in (row.goals_for, row.goals_against)),
                Figure(signed(row.goal_difference) + "?" * bool(row.open_margins)),
                _changed(str(row.points), gain, digits=0),
            )
        headings = [
            Heading("Move", 37, True),
            *(Heading(title, 38) for title in ("P", "W", "D", "L", "For", "Agst", "GD")),
            Heading("Points", 84, True),
        ]
        self._copied = lambda: standings_table(table, forecast.season.groups)
        self._show(forecast, figures, headings, [8, 7, 1, 0, 2, 3, 4, 5, 6])

    def reveal_group(self, team: str) -> None:
        """Scroll the team's group into sight, if the table has groups."""
        titles = [number for number, line in enumerate(self.lines) if not line.place]
        if titles and (own := self.number_of(team)) >= 0:
            below = min((number for number in titles if number > own), default=len(self.lines))
            for number in (below - 1, max(number for number in titles if number < own), own):
                self.scrollTo(self.model().index(number, 0))

    @property
    def hidden_zones(self) -> list[str]:
        hidden = (self.headings[index] for index in sorted({*self._priority} - {*self._shown}))
        return [each.zone.name for each in hidden if each.zone]

    def paint_heading(self, painter: QPainter, area: QRect) -> None:
        metrics = QFontMetrics(theme.font("small"))
        for index, cell in self._cells(area) if self.lines else ():
            heading = self.headings[index]
            figure = cell.adjusted(0, 0, -_CHANGE_WIDTH * heading.has_change, 0)
            # A zone's name may reach back over the change beside the figure before it.
            room = figure.adjusted(-_HEADING_REACH if heading.zone else 0, 0, 0, 0)
            title = heading.title
            if " " not in title and metrics.horizontalAdvance(title) > room.width():
                title = title.replace("-", "- ", 1)  # So that it breaks there.
            write_heading(painter, room, title, RIGHT)
            if heading.zone:
                rule = QRect(figure.left(), area.bottom() - 2, figure.width() + 2, 3)
                painter.fillRect(rule, theme.colour(heading.zone.colour))

    def paint_line(self, painter: QPainter, area: QRect, number: int) -> None:
        line, cells = self.lines[number], self._cells(area)
        if not line.place:
            painter.fillRect(area, theme.colour("wash"))
            write(painter, area.adjusted(4, 0, 0, 0), line.team, LEFT, "ink", "strong")
            return
        painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme.colour("rule", 0.6))
        place = QRect(area.left(), area.top(), _PLACE_WIDTH - 6, area.height())
        write(painter, place, str(line.place), RIGHT, "muted", "small")
        name = area.adjusted(_PLACE_WIDTH, 0, 0, 0)
        name.setRight(cells[0][1].left() - 2 if cells else area.right())
        if line.live_score:
            write(painter, name.adjusted(0, 0, -2, 0), line.live_score, RIGHT, "bad", "small")
            name.setRight(
                name.right() - painter.fontMetrics().horizontalAdvance(line.live_score) - 6
            )
        write_name(painter, name, line.team, LEFT, "whatif" if line.is_nudged else "ink")
        for index, cell in cells:
            figure = line.figures[index]
            value = cell.adjusted(0, 0, -_CHANGE_WIDTH * self.headings[index].has_change, 0)
            tone = "ink"
            if figure.shade:
                colour, chance = figure.shade
                painter.fillRect(
                    value.adjusted(0, 1, 2, -1), theme.colour(colour, 0.5 * heat(chance))
                )
                tone = "muted" if chance < 0.001 else "ink"
            write(painter, value, figure.text, RIGHT, tone)
            change = cell.adjusted(value.width() + 4, 0, 0, 0)
            write(painter, change, figure.change, LEFT, figure.tone, "small")

    def describe(self, number: int) -> str:
        line = self.lines[number]
        shown = [(self.headings[n], line.figures[n]) for n in sorted(self._priority) if line.place]
        figures = (
            " ".join(filter(None, [f"{heading.title}:", figure.text, figure.change]))
            for heading, figure in shown
            if figure.text or figure.change
        )
        live = [f"In play: {line.live_score}"] * bool(line.live_score)
        return "\n".join([line.team + " (rating changed)" * line.is_nudged, *live, *figures])

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and self.lines[current.row()].place:
            self.chosen.emit(self.lines[current.row()].team)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self.lines:
            copy_table(self._copied())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _show(
        self,
        forecast: Forecast,
        figures: dict[str, tuple[Figure, ...]],
        headings: Sequence[Heading],
        priority: Sequence[int],
        in_groups: bool = True,
    ) -> None:
        nudged = {nudge.team for nudge in forecast.setup.scenario.nudges}
        live = {
            team: dashed(score)
            for match in forecast.season.matches
            if (state := match.in_play)
            for team, score in ((match.home, state.score), (match.away, state.score[::-1]))
        }
        self.headings, self._priority = headings, list(dict.fromkeys(priority))
        groups, lines = group_names(forecast.season) if in_groups else {}, list[Line]()
        for group, teams in groupby(figures, groups.get):
            lines += [Line(group, False, ())] if group else []
            lines += (
                Line(t, t in nudged, figures[t], place, live.get(t, ""))
                for place, t in enumerate(teams, 1)
            )
        self.show_lines(lines, [line.team if line.place else (line.team,) for line in lines])
        self._fit()

    def _fit(self) -> None:
        room = self.viewport().width() - _PLACE_WIDTH - _LEAST_NAME_WIDTH
        shown = [
            index for index in self._priority if (room := room - self.headings[index].width) >= 0
        ]
        self._shown = sorted(shown)
        self.fit_lines(_LOWEST_LINE, _TALLEST_LINE)
        self.viewport().update()
        self.fitted.emit()

    def _cells(self, area: QRect) -> list[tuple[int, QRect]]:
        widths = [self.headings[index].width for index in self._shown]
        cells = side_by_side(area, area.right() - sum(widths), widths)
        return list(zip(self._shown, cells, strict=True))


def _table_now(forecast: Forecast) -> Sequence[Standing]:
    season, setup = forecast.season, forecast.setup
    if not season.in_play:
        return forecast.table
    return table_as_it_stands(season, setup.rules, setup.scenario.outcome_pins)


def _title(zone: Zone, forecast: Forecast) -> str:
    stage = forecast.setup.rules.title_knockout
    is_round = zone.round is not None and stage is not None and zone.name in stage.rounds
    return round_heading(stage, zone.name) if stage and is_round else zone.name


def _by_interest(baseline: Forecast, chosen: Zone | None) -> list[Zone]:
    """Rank the zones for when not all fit, by the baseline so that no pin moves a column."""
    zones = baseline.zones
    prizes = {play_off.winner_joins for play_off in baseline.setup.rules.knockouts}

    rounds = [zone for zone in zones if zone.round is not None]
    main = [*zones[:1], *zones[-1:], *rounds[:1]]
    if is_knockout_phase(baseline):
        return sorted(rounds, key=lambda zone: (zone == chosen, zone.round), reverse=True)

    def interest(zone: Zone) -> tuple[bool, ...]:
        is_main = zone in main or zone.name in prizes
        chances = baseline.zone_chances[:, zones.index(zone)]
        return zone == chosen, any(_SETTLED < each < 1 - _SETTLED for each in chances), is_main

    return sorted(zones, key=interest, reverse=True)


def _changed(
    text: str, change: float, shade: tuple[str, float] | None = None, digits: int = 1
) -> Figure:
    tone = "muted" if abs(change) < _WORTH_COLOUR else "whatif"
    return Figure(text, signed(change, digits if abs(change) < 9.95 else 0, zero=""), tone, shade)
