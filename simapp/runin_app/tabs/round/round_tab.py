"""The This round tab: the next matches, what hangs on them, and the table as they are played."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QShowEvent

from runin.analysis.clinching.proofs import Proofs
from runin.competition.match import Fixture, Outcome
from runin.competition.rules import Zone
from runin.competition.scenario import Pin
from runin.errors import InputError
from runin.progress import Progress
from runin.project.edits.what_ifs import with_pin
from runin.report.race_rows import RaceRow, race_rows
from runin.report.round_report import RoundReport
from runin.report.text import round_sentences as words
from runin.report.text.live_text import what_if_label
from runin.simulation.forecast import Forecast
from runin_app import theme
from runin_app.state.document import Document
from runin_app.state.jobs import Job
from runin_app.state.stage_progress import open_ties
from runin_app.tabs.round.race_table import RaceTable
from runin_app.tabs.round.round_list import MatchLine, RoundList, match_lines
from runin_app.tabs.round.story_panel import Section, StoryPanel, sections_of
from runin_app.tabs.team_zone_chooser import Choosers
from runin_app.tabs.view import View
from runin_app.widgets.buttons import link
from runin_app.widgets.layout import Rule, column, row
from runin_app.widgets.live_bar import LiveBar, move_clocks
from runin_app.widgets.plain_text import ElidedLabel, Label
from runin_app.widgets.score_box import SCORE_HINT, apply_pin
from runin_app.widgets.table_view import copy_table

NOTHING_LEFT = "Move the forecast date back to see an earlier round."
NOT_PAIRED = "Once the pairings are known, add them in League ▸ Enter results."
HINT = "Type a score in a box: 2-1, or 1-0 60' while it is on. Click a chance to pick it."


class Scores(NamedTuple):
    """The part of the tab that is ready almost as soon as the forecast is."""

    report: RoundReport
    lines: list[MatchLine]
    rows: list[RaceRow]


class RoundView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.report: RoundReport | None = None
        self.job = Job(self)
        self._asked: object = None
        self.choosers = Choosers(document)
        self.headline = Label(kind="headline", wrap=True)
        self.matches, self.table, self.story = RoundList(), RaceTable(), StoryPanel()
        self.hint = ElidedLabel("", "small", "muted")
        self.live = LiveBar()
        self.clear = link("Clear the picks", self._clear_picks)
        self.clear.hide()
        copy = link("Copy", self._copy_sentences)
        copy.setAccessibleName("Copy the sentences")
        self.headline.setMinimumHeight(2 * self.headline.fontMetrics().lineSpacing())
        self.hint.setMinimumHeight(self.clear.sizeHint().height())

        top = row(self.choosers, (self.headline, 1), copy, gap=theme.GAP)
        left = column((self.matches, 1), self.live, row((self.hint, 1), self.clear), gap=2)
        body = row((left, 43), (self.table, 33), (self.story, 24), gap=theme.MARGIN)
        self.setLayout(column(top, Rule(), (body, 1), gap=4))

        self.job.partly_ready.connect(self._show_part)
        self.job.ready.connect(self.story.show_sections)
        self.matches.pinned.connect(self._pin)
        self.matches.box.opened.connect(partial(self.hint.show_message, SCORE_HINT, "muted"))
        self.matches.box.closed.connect(self._say_hint)
        self.matches.box.refused.connect(lambda reason: self.hint.show_message(reason, "bad"))
        self.live.moved.connect(self._move_clocks)
        self.table.chosen.connect(document.select_team)
        self.story.picked.connect(self._pin_all)
        document.opened.connect(self._forget)
        self.addAction("Copy the sentences", self._copy_sentences)
        self.addAction("Copy the list of matches", self._copy_list)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def refresh(self) -> None:
        document, forecast = self.document, self.document.forecast
        assert forecast is not None
        zone = self.choosers.follow_selection()
        asked = forecast, document.baseline or forecast, document.proofs, document.team, zone
        if asked != self._asked:
            self._asked = asked
            self.job.stream(partial(_work_out, *asked))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.job.busy:  # What was left here is of another team or another forecast.
            self._clear()

    def _show_part(self, part: Scores | str) -> None:
        if isinstance(part, str):
            self.headline.setText(part)
        else:
            self._show_scores(part)

    def _show_scores(self, scores: Scores) -> None:
        self.report = report = scores.report
        is_going_on = open_ties(report.forecast.season, report.forecast.setup.rules)
        self.matches.empty_text = NOT_PAIRED if is_going_on else NOTHING_LEFT
        self.matches.show_round(words.round_title(report.preview), scores.lines)
        self.table.show_rows(scores.rows, report.team)
        self.live.show_season(report.forecast.season)
        self.clear.setVisible(bool(self._picked()))
        if self.matches.box.fixture is None:
            self._say_hint()

    def _say_hint(self) -> None:
        preview = self.report.preview if self.report else None
        hint = words.UNKNOWN_ORDER if preview and preview.order == "unknown" else HINT
        self.hint.show_message(hint if preview and preview.matches else "", "muted")

    def _pin(self, fixture: Fixture, pin: Pin | None) -> None:
        self.document.select_team(self.document.team)  # Even if another now becomes favourite.
        try:
            apply_pin(self.document, fixture, pin)
        except InputError as error:
            self.hint.show_message(str(error), "bad")

    def _pin_all(self, title: str, pins: dict[Fixture, Outcome | None]) -> None:
        self.document.select_team(self.document.team)
        project = self.document.project
        try:
            for fixture, pin in pins.items():
                project = with_pin(project, fixture, pin)
        except InputError as error:
            self.hint.show_message(str(error), "bad")
        else:
            self.document.edit(title, project)

    def _move_clocks(self, minutes: int | None) -> None:
        try:
            move_clocks(self.document, minutes)
        except InputError as error:
            self.hint.show_message(str(error), "bad")

    def _picked(self) -> list[Fixture]:
        edits = self.document.project.scenario.edits
        return [e.fixture for e in edits if e.pin and self.matches.number_of(e.fixture) >= 0]

    def _clear_picks(self) -> None:
        self._pin_all("Clear the round’s picks", dict.fromkeys(self._picked()))

    def _forget(self) -> None:
        self.job.cancel()
        self._asked = None
        self._clear()

    def _clear(self) -> None:
        self.report, self.matches.empty_text = None, ""
        self.headline.clear()
        self.live.hide()
        self.matches.show_round("", [])
        self.table.show_rows([], None)
        self.story.show_sections([])

    def _copy_sentences(self) -> None:
        said = [self.headline.text(), *(section.text for section in self.story.sections)]
        QGuiApplication.clipboard().setText("\n".join(said))

    def _copy_list(self) -> None:
        if self.report is not None:
            copy_table(self.report.matches_table())


def _work_out(
    forecast: Forecast,
    baseline: Forecast,
    proofs: Proofs | None,
    team: str,
    zone: Zone,
    progress: Progress,
    publish: Callable[[Scores | str], None],
) -> list[Section]:
    """Publish the matches and the table, then the headline, and return the rest of the words."""
    report = RoundReport(forecast, proofs, team, zone, progress)
    guide = report.guide
    assert guide is not None
    publish(Scores(report, match_lines(guide), race_rows(guide, baseline, proofs)))
    publish(what_if_label(forecast.setup.scenario) + words.guide_sentence(guide, report.extremes))
    return sections_of(report)
