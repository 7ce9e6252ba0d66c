"""A team's likely route through a knockout: a row for each round, with its likeliest opponents."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter

from runin.analysis.chance import CERTAIN
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.round_chances import Opponent, RouteStep, likely_route
from runin.competition.stages import KnockoutStage
from runin.report.knockout_rows import known_ties, legs_text
from runin.report.palette import heat
from runin.report.text.knockout_sentences import route_sentence
from runin.report.text.numbers import format_chance
from runin.simulation.forecast import Forecast
from runin_app import theme
from runin_app.widgets.canvas_view import CanvasView, Spot
from runin_app.widgets.heat_cells import tint
from runin_app.widgets.text_painting import LEFT, RIGHT, write, write_name

HEADING, LOWEST_ROW, HIGHEST_ROW = 20, 34, 64
ROUND, CHANCE, OPPONENT, GAP = 148, 58, 132, 10  # Widths. An opponent's is its least.
MOST_OPPONENTS = 3


class Route(NamedTuple):
    sentence: str = ""
    steps: Sequence[RouteStep] = ()
    scores: Sequence[str] = ()  # By step, with the team's own goals first.


def route_of(forecast: Forecast, stage: KnockoutStage, team: int, proofs: Proofs | None) -> Route:
    name, steps = forecast.teams[team], likely_route(forecast, stage, team, proofs)
    scores = {
        tie.round: legs_text(tie.legs, name)
        for tie in known_ties(forecast.season, forecast.setup.rules)
        if tie.stage == stage.name and name in tie.teams
    }
    return Route(route_sentence(name, steps), steps, [scores.get(s.round, "") for s in steps])


class RouteView(CanvasView):
    def __init__(self) -> None:
        super().__init__("Likely route", "Each round, and the likeliest opponents in it.")
        self.route = Route()

    def show_route(self, route: Route) -> None:
        self.route = route
        self.rearrange()

    def arrange(self, room: QSize) -> tuple[Sequence[Spot], QSize]:
        steps, left, spots = self.route.steps, ROUND + CHANCE, []
        height = min(max((room.height() - HEADING) // (len(steps) or 1), LOWEST_ROW), HIGHEST_ROW)
        across = min(max((room.width() - left) // OPPONENT, 1), MOST_OPPONENTS)
        for number, (step, score) in enumerate(zip(steps, self.route.scores, strict=True)):
            top, is_set = HEADING + number * height, step.opponents[0].meets == CERTAIN
            width = (room.width() - left) // (1 if is_set else across)
            spots.append(Spot(QRect(0, top, left, height), step.round, None, (step, None, "")))
            for rank, rival in enumerate(step.opponents[:across]):
                area = QRect(left + rank * width, top, width, height)
                spots.append(Spot(area, (step.round, rank), None, (step, rival, score)))
        return spots, QSize(0, HEADING + height * len(steps))

    def paint(self, painter: QPainter, visible: QRect) -> None:
        if not self.spots:
            return
        width = self.viewport().width()
        for area, title, align in (
            (QRect(0, 0, ROUND, HEADING), "Round", LEFT),
            (QRect(0, 0, ROUND + CHANCE, HEADING), "Plays in it", RIGHT),
            (QRect(ROUND + CHANCE + GAP, 0, width, HEADING), "Likeliest opponents", LEFT),
        ):
            write(painter, area, title, align, "muted", "small")
        painter.fillRect(0, HEADING - 1, width, 1, theme.colour("edge"))
        for spot in self.spots:
            step, rival, score = spot.content
            if rival is None:
                _paint_round(painter, spot.area, step)
                painter.fillRect(0, spot.area.bottom(), width, 1, theme.colour("rule"))
            else:
                _paint_opponent(painter, spot.area.adjusted(GAP, 0, 0, 0), rival, score)

    def describe(self, spot: Spot) -> str:
        step, rival, score = spot.content
        if rival is None:
            others = [f"{e.team}  {format_chance(e.meets)}" for e in step.opponents[:8]]
            chance = f"{step.round}: {format_chance(step.plays)} to play in it"
            return "\n".join([chance, "", "Chance of meeting:", *others])
        return f"{step.round} against {rival.team}\n{_prospects(rival, score, 1)}"


def _paint_round(painter: QPainter, area: QRect, step: RouteStep) -> None:
    write_name(painter, area.adjusted(0, 0, -CHANCE - 4, 0), step.round, kind="strong")
    cell = QRect(ROUND, area.center().y() - 12, CHANCE, 25)
    fill, ink = tint("home", 0.7 * heat(step.plays.value))
    painter.fillRect(cell, fill)
    text = "✓" if step.plays == CERTAIN else format_chance(step.plays)
    write(painter, cell.adjusted(0, 0, -5, 0), text, RIGHT, ink, "figures")


def _paint_opponent(painter: QPainter, area: QRect, rival: Opponent, score: str) -> None:
    name = QRect(area.left(), area.center().y() - 16, area.width(), 17)
    write_name(painter, name, rival.team)
    is_over = rival.beats is not None and rival.beats.proved
    tone = "good" if rival.beats == CERTAIN else "bad" if is_over else "muted"
    write(painter, name.translated(0, 15), _prospects(rival, score, 0), LEFT, tone, "small")


def _prospects(rival: Opponent, score: str, digits: int) -> str:
    if rival.beats and rival.beats.proved:
        return f"{'Won' if rival.beats.value else 'Lost'} {score}".strip()
    beats = format_chance(rival.beats, digits) if rival.beats else ""
    if rival.meets == CERTAIN:
        return f"After {score}, " * bool(score) + f"{beats} to win the tie"
    return f"Meet {format_chance(rival.meets, digits)}" + f", then win {beats}" * bool(beats)
