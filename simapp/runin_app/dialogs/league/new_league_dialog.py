"""The "New league…" dialog."""

import datetime as dt
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
)

from runin.competition.season import MAX_NAME_LENGTH, MAX_TABLE_TEAMS, MAX_TEAMS
from runin.competition.stages import MAX_MEETINGS
from runin.errors import InputError
from runin.project.creation.new_league import (
    WEEKLY,
    KnockoutOptions,
    checked_teams,
    new_cup,
    new_league,
    new_tournament,
)
from runin.project.creation.new_league_text import cup_text, league_text, tournament_text
from runin.project.project import Project
from runin_app.dialogs.league.new_groups_panel import GroupsPanel
from runin_app.dialogs.rules.fields import check_box, order_tabs
from runin_app.widgets.buttons import Segmented
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.forms import DateEdit, Form
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import Label
from runin_app.widgets.task import run_task

LEAGUE, TOURNAMENT, CUP = range(3)
FORMATS = {"League": "league", "Groups and knockout": "tournament", "Cup": "cup"}
MEETINGS = ("Once", "Twice, home and away", *(f"{n} times" for n in range(3, MAX_MEETINGS + 1)))

_CUP_PAIRINGS = {False: "A seeded bracket", True: "Drawn each round"}
_OPTIONS = (
    "All on one day",
    "All at one ground",
    "A match for third place",
    "Level ties go straight to penalties",
)
_LATER = {
    LEAGUE: "A win is worth 3 points and a draw 1. You can change that later, and add play-offs or "
    "relegation, under League ▸ Rules.",
    TOURNAMENT: "A win is worth 3 points and a draw 1. The rules can be changed later.",
    CUP: "Each tie is one match. Two legs, replays and each round's venue can be set later, in "
    "the League menu.",
}


def create_league(window: DocumentWindow) -> None:
    dialog = NewLeagueDialog(window)
    if dialog.ask():
        window.show_status(
            "Enter results with League ▸ Enter results, and save the league to keep it."
        )


class NewLeagueDialog(Form):
    def __init__(self, window: DocumentWindow) -> None:
        super().__init__(window, "New league")
        self._window = window
        self.format = Segmented("Format", list(FORMATS))
        self.format.chosen.connect(self._choose_format)
        self.name = QLineEdit(maxLength=MAX_NAME_LENGTH)
        self.name.setAccessibleName("League name")
        self.teams = QPlainTextEdit(tabChangesFocus=True)
        self.teams.setPlaceholderText("Type or paste the teams,\none on each line")
        self.teams.setAccessibleName("Teams, one on each line")
        self.groups = GroupsPanel(self._describe)
        self.summary = Label(wrap=True)
        box, self.create_button = self.buttons("Create league")
        left = column(
            Label("Name", "strong"), self.name, Label("Teams", "strong"), self.teams, gap=6
        )
        self._form = self._schedule_form()
        right = column(Label("Schedule", "strong"), self._form, self.summary, None, gap=10)
        columns = row((left, 1), (self.groups, 1), (right, 1), gap=24)
        self.lay_out(row(Label("New league", "title"), None, self.format), (columns, 1), box)
        order_tabs(columns)
        self.name.setFocus()
        self._meetings_of = {LEAGUE: 1, TOURNAMENT: 0, CUP: 0}  # Indices of `MEETINGS`.
        self._choose_format(LEAGUE)
        for changed in (
            self.teams.textChanged,
            self.meetings.currentIndexChanged,
            self.dated.toggled,
            self.start.changed,
            self.interval.valueChanged,
        ):
            changed.connect(self._describe)

    def accept(self) -> None:
        """Create the league, or stay open if the user prefers to keep the current project."""
        _, create = self._plan()
        project: Project = run_task(self, "Making the schedule…", lambda _: create())
        if self._window.replace_project(project, unsaved=True):
            super().accept()

    def _schedule_form(self) -> QFormLayout:
        self.meetings = QComboBox()
        self.meetings.addItems(MEETINGS)
        self.meetings.setAccessibleName("Each pair meets")
        self.dated = QCheckBox("Give the rounds &dates")
        self.dated.setChecked(True)
        self.start = DateEdit("First round", dt.date.today())
        self.interval = QSpinBox(minimum=1, maximum=60, value=WEEKLY)
        self.interval.setAccessibleName("Days between rounds")
        self.is_drawn = ChoiceBox("Pairing", _CUP_PAIRINGS, False, self._describe)
        self.one_day, self.one_ground, self.third_place, self.penalties = (
            check_box(text, False, self._describe) for text in _OPTIONS
        )
        form = QFormLayout(verticalSpacing=10)
        form.addRow("Each pair &meets", self.meetings)
        form.addRow(self.dated)
        form.addRow("&First round", self.start)
        form.addRow("Days &between rounds", self.interval)
        form.addRow("&Pairing", self.is_drawn)
        for option in (self.one_day, self.one_ground, self.third_place, self.penalties):
            form.addRow(option)
        return form

    def _choose_format(self, kind: int) -> None:
        for fields, kinds in (
            ((self.meetings, self.dated, self.start, self.interval), (LEAGUE, TOURNAMENT)),
            ((self.one_ground, self.third_place, self.penalties), (TOURNAMENT, CUP)),
            ((self.one_day,), (TOURNAMENT,)),
            ((self.is_drawn,), (CUP,)),
        ):
            for field in fields:
                self._form.setRowVisible(field, kind in kinds)
        self.groups.setVisible(kind == TOURNAMENT)
        noun = list(FORMATS.values())[kind]
        self.name.setPlaceholderText(f"My {noun}")
        self.create_button.setText(f"Create {noun}")
        self.meetings.setCurrentIndex(self._meetings_of[kind])
        self._describe()
        self._take_size(*((1080, 570) if kind == TOURNAMENT else (680, 470)))

    def _take_size(self, width: int, height: int) -> None:
        """Resize about the middle, so that a wider dialog stays on the screen."""
        if layout := self.layout():
            layout.activate()
        area = self.geometry()
        self.resize(width, height)
        if self.isVisible():
            self.move(self.pos() + area.center() - self.geometry().center())

    def _names(self) -> list[str]:
        """Split the text into team names at line breaks, or at the tabs of a spreadsheet row."""
        return self.teams.toPlainText().replace("\t", "\n").splitlines()

    def _plan(self) -> tuple[str, Callable[[], Project]]:
        """Return what the fields describe, in words, and a function that creates it."""
        kind, name = self.format.index, self.name.text()
        teams = checked_teams(self._names(), MAX_TABLE_TEAMS if kind == LEAGUE else MAX_TEAMS)
        ticked = self.one_ground, self.third_place, self.penalties
        options = KnockoutOptions(*(box.isChecked() for box in ticked))
        if kind == CUP:
            cup = teams, self.is_drawn.value, options
            return cup_text(*cup), partial(new_cup, name, *cup)
        start = self.start.day if self.dated.isChecked() else None
        days = self.interval.value() if self.interval.isEnabled() else 0
        rounds = self.meetings.currentIndex() + 1, start, days
        if kind == LEAGUE:
            return league_text(len(teams), *rounds), partial(new_league, name, teams, *rounds)
        self.groups.show_teams(teams)
        plan = self.groups.members.groups, self.groups.through.value, options, *rounds
        return tournament_text(*plan), partial(new_tournament, name, *plan)

    def _describe(self) -> None:
        kind, is_dated = self.format.index, self.dated.isChecked()
        self._meetings_of[kind] = self.meetings.currentIndex()
        self.start.setEnabled(is_dated)
        self.one_day.setEnabled(is_dated)
        self.interval.setEnabled(is_dated and not (kind == TOURNAMENT and self.one_day.isChecked()))
        try:
            text, is_ready = f"{self._plan()[0]}\n\n{_LATER[kind]}", True
        except InputError as error:
            text, is_ready = str(error), False
        is_mistake = not is_ready and len(self._names()) > (3 if kind == TOURNAMENT else 1)
        self.summary.show_message(text, "bad" if is_mistake else "ink" if is_ready else "muted")
        self.create_button.setEnabled(is_ready)
