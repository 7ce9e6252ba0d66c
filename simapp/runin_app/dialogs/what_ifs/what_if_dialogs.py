"""The dialogs for what-ifs that need input. Each makes one undo step."""

import datetime as dt
from contextlib import suppress

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from runin.competition.scenario import MAX_NUDGE, Nudge
from runin.errors import InputError
from runin.project.edits import scenarios, what_ifs
from runin.project.edits.editable_matches import supposed_season
from runin.project.project import Project
from runin_app.state.document import Document
from runin_app.state.menu_advice import error_text
from runin_app.widgets.buttons import Segmented, link
from runin_app.widgets.forms import DateEdit, Form
from runin_app.widgets.plain_text import Label
from runin_app.widgets.team_box import TeamBox

_MOST_WEEKS = 104


class EditDialog(Form):
    """A dialog that makes one edit. If the edit is refused, it stays open and shows why."""

    def __init__(self, parent: QWidget, document: Document, title: str) -> None:
        super().__init__(parent, title)
        self.document = document
        self.problem = Label(tone="bad", wrap=True)
        self.problem.hide()
        self.setMinimumWidth(420)

    def build(self, about: str, action: str, *fields: tuple[str, QWidget]) -> None:
        form = QFormLayout()
        for name, field in fields:
            form.addRow(name, field)
        box, self.accept_button = self.buttons(action)
        self.lay_out(Label(about, tone="muted", wrap=True), form, self.problem, box)

    def team_box(self, name: str) -> TeamBox:
        box = TeamBox(name)
        box.set_teams(self.document.project.season.teams)
        box.set_team(self.document.team)
        return box

    def edited(self, project: Project) -> tuple[str, Project]:
        """Return the edit's description for Undo, and the edited project."""
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.document.edit(*self.edited(self.document.project))
        except InputError as error:
            self.problem.setText(error_text(error))
            self.problem.show()
        else:
            super().accept()


class RenameDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Rename the scenario")
        self.name = QLineEdit(document.project.scenario.name)
        self.name.setAccessibleName("Scenario name")
        self.name.selectAll()
        self.build("The name appears in comparisons and exports.", "Rename", ("&Name", self.name))

    def edited(self, project: Project) -> tuple[str, Project]:
        return "Rename the scenario", scenarios.with_name(project, self.name.text())


class WinOrLoseAllDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "A team wins or loses all")
        self.team = self.team_box("Team")
        self.outcome = Segmented("Result", ["Wins them all", "Loses them all"])
        about = "Picks every match that the team has left. A picked score stays if it agrees."
        if document.project.rules.title_knockout:
            about += " A team that wins them all wins every round of the knockout."
        self.build(about, "Pick", ("&Team", self.team), ("", self.outcome))

    def edited(self, project: Project) -> tuple[str, Project]:
        team, wins = self.team.currentText(), self.outcome.index == 0
        changed = what_ifs.with_every_match(project, team, "win" if wins else "loss")
        if changed == project:
            raise InputError(f"{team} has no match left to pick that way.")
        self.document.select_team(team)
        return f"{team} {'wins' if wins else 'loses'} all", changed


class MoveMatchDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Move the match")
        assert document.fixture is not None
        self.fixture = fixture = document.fixture
        matches = supposed_season(document.project).matches
        date = next((match.date for match in matches if match.fixture == fixture), None)
        self.date = DateEdit("Date", date or _last_day(document.project) or dt.date.today())
        about = f"{fixture} takes another day, and stays played or unplayed."
        self.build(about, "Move", ("&Date", self.date))

    def edited(self, project: Project) -> tuple[str, Project]:
        return f"Move {self.fixture}", what_ifs.with_date(project, self.fixture, self.date.day)


class AddFixtureDialog(EditDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Add a fixture")
        self.home, self.away = self.team_box("Home team"), self.team_box("Away team")
        self.away.setCurrentIndex((self.home.currentIndex() + 1) % self.away.count())
        day = _last_day(document.project)
        self.date = DateEdit("Date", day) if day else None
        self.neutral = QCheckBox("At a &neutral venue")
        dated = [("&Date", self.date)] if self.date else []
        fields = ("&Home", self.home), ("&Away", self.away), *dated, ("", self.neutral)
        self.build("An extra match, which counts in the table like any other.", "Add", *fields)

    def edited(self, project: Project) -> tuple[str, Project]:
        sides = self.home.currentText(), self.away.currentText()
        day = self.date.day if self.date else None
        added = what_ifs.with_added(project, *sides, day, self.neutral.isChecked())
        fixture = added.scenario.edits[-1].fixture
        self.document.select_fixture(fixture)
        return f"Add {fixture}", added


class NudgeDialog(EditDialog):
    """Adjusts a team's ratings while the forecast follows. Cancel reverts every change."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, document, "Make a team stronger or weaker")
        self._before = document.project
        self.team = self.team_box("Team")
        self.attack, self.defence = _percent_box("Attack"), _percent_box("Defence")
        self._today = document.project.setup().as_of or dt.date.today()
        self.start, self.end = DateEdit("First day", self._today), DateEdit("Last day", self._today)
        self.weeks = QSpinBox(suffix=" weeks", maximum=_MOST_WEEKS)
        self.weeks.setAccessibleName("Weeks")
        self.weeks.setSpecialValueText("the rest of the season")
        self.meaning = Label(tone="whatif", wrap=True)
        self.meaning.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.another = link("Add another for this team", lambda: self._fill(None))
        self.another.setAutoDefault(False)
        fields = ("&Team", self.team), ("&Attack", self.attack), ("&Defence", self.defence)
        dates = ("&From", self.start), ("F&or", self.weeks), ("&Until", self.end)
        about = "For an injury or a new manager. Plus is better, and 0 is no change."
        self.build(about, "Keep", *fields, *dates, ("", self.meaning), ("", self.another))
        self._load()
        # Off centre, so that it leaves the forecast in sight.
        self.move(parent.mapToGlobal(QPoint(parent.width() // 12, parent.height() // 3)))
        self.team.currentIndexChanged.connect(self._load)
        self.attack.valueChanged.connect(self._preview)
        self.defence.valueChanged.connect(self._preview)
        self.start.changed.connect(self._count_weeks)
        self.weeks.valueChanged.connect(self._count_weeks)
        self.end.changed.connect(self._take_end)
        document.end_merge()

    def edited(self, project: Project) -> tuple[str, Project]:
        self._nudged()  # It refuses dates that cannot be used.
        return "Change a rating", project

    def reject(self) -> None:
        self.document.edit("Change a rating", self._before, merge="nudge")
        super().reject()

    def _load(self) -> None:
        team, nudges = self.team.currentText(), self.document.project.scenario.nudges
        self._fill(next((each for each in reversed(nudges) if each.team == team), None))

    def _fill(self, saved: Nudge | None) -> None:
        """Show a nudge to change, or a new one. Each preview starts again from this project."""
        self._saved, self._base = saved, self.document.project
        nudge = saved or Nudge(self.team.currentText())
        start = nudge.start or self._today
        boxes = self.attack, self.defence, self.start, self.weeks, self.end
        for box in boxes:
            box.blockSignals(True)
        self.attack.setValue(round(nudge.attack))
        self.defence.setValue(round(nudge.defence))
        self.start.set_day(start)
        self.weeks.setValue(_weeks_between(start, nudge.end) if nudge.end else 0)
        self._show_end(nudge.end)
        for box in boxes:
            box.blockSignals(False)
        self._explain()

    def _show_end(self, end: dt.date | None) -> None:
        with QSignalBlocker(self.end):
            self.end.set_day(end or self._today)
            if end is None:
                self.end.clear()

    def _count_weeks(self) -> None:
        with suppress(InputError, OverflowError):  # The date is half typed.
            days = dt.timedelta(weeks=self.weeks.value(), days=-1)
            self._show_end(self.start.day + days if self.weeks.value() else None)
        self._preview()

    def _take_end(self) -> None:
        with suppress(InputError), QSignalBlocker(self.weeks):
            has_end = self.end.text().strip()
            self.weeks.setValue(_weeks_between(self.start.day, self.end.day) if has_end else 0)
        self._preview()

    def _nudged(self) -> Project:
        project, saved, start = self._base, self._saved, self.start.day
        end = self.end.day if self.end.text().strip() else None
        if saved:
            others = tuple(each for each in project.scenario.nudges if each != saved)
            project = scenarios.with_scenario(project, replace(project.scenario, nudges=others))
        keeps_no_start = saved and saved.start is None and start == self._today
        percents = self.attack.value(), self.defence.value()
        dates = None if keeps_no_start and any(percents) else start, end
        return what_ifs.with_nudge(project, self.team.currentText(), *percents, *dates)

    def _preview(self) -> None:
        team = self.team.currentText()
        self.document.select_team(team)
        with suppress(InputError):  # Keep says what is wrong with the dates.
            self.document.edit(f"Change the rating of {team}", self._nudged(), merge="nudge")
            self.problem.hide()
        self._explain()

    def _explain(self) -> None:
        def goals(change: int) -> str:
            return f"{abs(change)}% {'more' if change > 0 else 'fewer'}" if change else "as many"

        scores, concedes = goals(self.attack.value()), goals(-self.defence.value())
        text, setup = f"Scores {scores} goals, and concedes {concedes}.", self._base.setup()
        with suppress(InputError):
            if setup.is_rewound and setup.as_of and self.start.day > setup.as_of:
                text += " It starts after the forecast date, so this forecast does not know of it."
        self.meaning.setText(text)
        self.another.setVisible(bool(self.attack.value() or self.defence.value()))


def _weeks_between(first: dt.date, last: dt.date) -> int:
    return max(round(((last - first).days + 1) / 7), 1)


def _percent_box(name: str) -> QSpinBox:
    box = QSpinBox(suffix="%", minimum=-MAX_NUDGE, maximum=MAX_NUDGE, singleStep=5)
    box.setAccessibleName(name)
    return box


def _last_day(project: Project) -> dt.date | None:
    return max((match.date for match in project.season.matches if match.date), default=None)
