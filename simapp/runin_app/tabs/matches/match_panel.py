"""The panel that previews one match, either the selected fixture or any pairing."""

from collections.abc import Sequence
from itertools import zip_longest

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from runin.analysis.match_preview import MatchPreview, meeting_of, preview
from runin.competition.match import Match
from runin.grammar import dashed
from runin.report.charts.match_charts import (
    GOAL_LINES,
    LIKELIEST_SCORES,
    fair_odds,
    margin_chart,
    match_chances,
    scoreline_chart,
)
from runin.report.text.numbers import format_chance
from runin.simulation.forecast import Forecast
from runin_app.charts.chart_view import ChartView
from runin_app.widgets.buttons import Segmented, link
from runin_app.widgets.layout import Rule, column, row
from runin_app.widgets.plain_text import ElidedLabel, Label, tip
from runin_app.widgets.table_view import copy_table
from runin_app.widgets.team_box import TeamBox

Align = Qt.AlignmentFlag

_LINES = 6  # Of figures, with their heading.


class MatchPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shown: MatchPreview | None = None
        self._forecast: Forecast | None = None
        self._selected: Match | None = None
        self._followed: object = None
        self.home, self.away = TeamBox("Home team"), TeamBox("Away team")
        self.neutral = QCheckBox("Neutral")
        self.neutral.setAccessibleName("Neutral venue")
        self.period = Segmented("Period", ["Full time", "Half-time"])
        self.goals, self.adjustment = Label(kind="strong"), ElidedLabel(tone="muted")
        self.scores, self.margins = ChartView(), ChartView()
        self.blocks = [_Block(4), _Block(), _Block()]
        swap, copy = link("Swap", self._swap), link("Copy", self._copy)
        swap.setAccessibleName("Swap home and away")
        copy.setToolTip(tip("Copy these chances and their fair odds, for a spreadsheet"))
        self.extras = QWidget()  # For the row of tabs above the panel.
        self.extras.setLayout(row(copy, self.period))
        self.setLayout(
            column(
                row((self.home, 1), Label("v", tone="muted"), (self.away, 1), swap, self.neutral),
                row(self.goals, None, self.adjustment),
                (row((self.scores, 1), (self.margins, 1), gap=14), 1),
                Rule(),
                row(
                    (self.blocks[0], 5),
                    Rule(vertical=True),
                    (self.blocks[1], 4),
                    Rule(vertical=True),
                    (self.blocks[2], 4),
                    gap=12,
                ),
                gap=6,
            )
        )
        for signal in (self.home.activated, self.away.activated, self.period.chosen):
            signal.connect(self._draw)
        self.neutral.clicked.connect(self._draw)

    def show_match(self, forecast: Forecast, match: Match | None) -> None:
        """Follow `match`, though a pairing chosen by hand stays until another is selected."""
        if forecast is self._forecast and match == self._selected:
            return
        self._forecast, self._selected = forecast, match
        match = match and match.host_first
        followed = match and (match.fixture, match.neutral, forecast.teams)
        self.home.set_teams(forecast.teams)
        self.away.set_teams(forecast.teams, 1)
        if match and followed != self._followed:
            self.home.set_team(match.home)
            self.away.set_team(match.away)
            self.neutral.setChecked(match.neutral)
        self._followed = followed
        self._draw()

    def _draw(self) -> None:
        home, away, forecast = self.home.team, self.away.team, self._forecast
        if forecast is None or home is None or away is None:
            return
        if home == away:  # Choosing the opponent for one side turns the pairing round.
            before = (self.shown.home, self.shown.away) if self.shown else ()
            others = (team for team in (*before, *forecast.teams) if team in forecast.teams)
            box = self.home if self.sender() is self.away else self.away
            box.set_team(next(team for team in others if team != home))
            self._draw()
            return
        pairing, setup = Match(home, away, neutral=self.neutral.isChecked()), forecast.setup
        meeting = meeting_of(pairing, forecast.season, setup.as_of, self._selected)
        match = self.shown = preview(forecast.fit, meeting, self.period.index == 1, home)
        for view, chart in (
            (self.scores, scoreline_chart(match)),
            (self.margins, margin_chart(match)),
        ):
            view.show_chart(chart, caption=False)
            view.title.setText(chart.title.partition(":")[0])
            view.title.setToolTip(tip(chart.caption))
        self.goals.setText("Expected goals {:.2f} – {:.2f}".format(*match.expected_goals))
        plain, adjusted = (format_chance(s.outcome[1]) for s in (match.unadjusted, match.scores))
        adjustment = f"Adjusted for low scores: draw {plain} → {adjusted}" * (not match.half_time)
        if state := match.in_play:
            adjustment = f"In play: {state}"
        self.adjustment.setText("As forecast before kick-off" if match.is_past else adjustment)
        self.adjustment.set_tone("bad" if state else "muted")
        for block, lines in zip(self.blocks, _figures(match), strict=True):
            block.show_lines(lines)

    def _swap(self) -> None:
        home, away = self.home.team, self.away.team
        self.home.set_team(away)
        self.away.set_team(home)
        self._draw()

    def _copy(self) -> None:
        if self.shown:
            copy_table(match_chances(self.shown))


class _Block(QWidget):
    """A heading over five lines, each a name and its figures."""

    def __init__(self, columns: int = 3) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        self.labels = [
            [Label() if line else Label(kind="small", tone="muted") for _ in range(columns)]
            for line in range(_LINES)
        ]
        for line, labels in enumerate(self.labels):
            for place, label in enumerate(labels):
                label.setAlignment(
                    Align.AlignVCenter | (Align.AlignRight if place else Align.AlignLeft)
                )
                grid.addWidget(label, line, place)

    def show_lines(self, lines: Sequence[Sequence[str]]) -> None:
        for labels, texts in zip(self.labels, lines, strict=True):
            for label, text in zip(labels, texts, strict=True):
                label.setText(text)
                label.setVisible(bool(text))


def _figures(match: MatchPreview) -> list[Sequence[Sequence[str]]]:
    def priced(name: str, chance: float) -> tuple[str, str, str]:
        odds = fair_odds(chance)
        return name, format_chance(chance), f"{odds:.2f}" if odds else "–"

    scores, verb = match.scores, "lead" if match.half_time else "win"
    outcomes = (f"Home {verb}", "Level" if match.half_time else "Draw", f"Away {verb}")
    overs = {line: scores.over(line) for line in GOAL_LINES}
    results = [
        ("Result", "Chance", "Fair odds"),
        *map(priced, outcomes, scores.outcome.tolist()),
        priced("Both score", scores.both_score),
        priced("Not both", 1 - scores.both_score),
    ]
    market = [] if match.market is None else ["Market", *map(format_chance, match.market)]
    return [
        [(*line, cell) for line, cell in zip_longest(results, market, fillvalue="")],
        [
            ("Likeliest", "Chance", "Odds"),
            *(priced(dashed(score), p) for score, p in scores.likeliest(LIKELIEST_SCORES)),
        ],
        [
            ("Goals", "Over", "Under"),
            *((str(line), format_chance(p), format_chance(1 - p)) for line, p in overs.items()),
        ],
    ]
