"""The dialogs for points deductions and awarded results. Each change is an undoable edit."""

import datetime as dt

from PySide6.QtWidgets import QLayout, QWidget

from runin.competition.cutoff import date_of
from runin.competition.match import MAX_GOALS, Fixture, Match, Winner
from runin.competition.season import MAX_DEDUCTION, Deduction
from runin.errors import InputError
from runin.grammar import counted, date_text
from runin.project.edits.awards import with_award, without_award
from runin.project.edits.deductions import (
    NO_POINTS,
    with_deduction,
    with_known_deductions,
    without_deduction,
)
from runin.project.edits.pairings import knockout_warnings
from runin.project.project import Project
from runin.report.provenance import deduction_text
from runin.standings.season_at_cutoff import season_at
from runin_app.dialogs.rules.fields import check_box, form, hint, plain_button, spin_box, text_list
from runin_app.state.document import Document
from runin_app.widgets import messages
from runin_app.widgets.buttons import button
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.forms import DateEdit, Form
from runin_app.widgets.layout import Rule, row
from runin_app.widgets.plain_text import Label

_NOT_YET = "after the forecast date, so not counted yet"


class RulingsDialog(Form):
    """A list of the league's rulings, under the fields that add one."""

    def __init__(self, parent: QWidget, document: Document, title: str) -> None:
        super().__init__(parent, title)
        self.document = document
        self._is_pending = False
        self.warning = Label(tone="bad", wrap=True)
        self.warning.hide()

    def arrange(self, about: str, fields: QLayout, verb: str, *more: QWidget) -> None:
        self.list = text_list(self.windowTitle())
        self.add_button = button(verb, self._add, primary=True)
        self.add_button.setDefault(True)
        self.remove_button = plain_button("Remove selected", self._remove)
        self.done_button = plain_button("Done", self._finish)
        self.lay_out(
            Label(self.windowTitle(), "title"),
            hint(about),
            fields,
            row(self.add_button, None),
            Rule(),
            (self.list, 1),
            self.warning,
            row(self.remove_button, *more, None, self.done_button),
        )
        self.resize(600, 500)
        self._show()

    def lines(self) -> list[str]:
        raise NotImplementedError

    def added(self) -> tuple[str, Project]:
        raise NotImplementedError

    def removed(self, index: int) -> tuple[str, Project]:
        raise NotImplementedError

    def touched(self) -> None:
        self._is_pending = True

    def _add(self) -> None:
        self._apply(*self.added())
        self._is_pending = False

    def _remove(self) -> None:
        self._apply(*self.removed(self.list.currentRow()))

    def _apply(self, description: str, project: Project) -> None:
        warnings = knockout_warnings(self.document.project, project)
        self.document.edit(description, project)
        self.warning.setText(" ".join(warnings))
        self.warning.setVisible(bool(warnings))
        self._show()

    def _finish(self) -> None:
        if self._is_pending and self.add_button.isEnabled():
            verb = self.add_button.text()
            answer = messages.ask(self, f"{self.added()[0]} before closing?", [verb, "Leave it"])
            if answer is None:
                return
            if answer == verb:
                self._add()
        self.accept()

    def _show(self) -> None:
        lines = self.lines()
        self.list.clear()
        self.list.addItems(lines or ["None this season."])
        self.list.setCurrentRow(len(lines) - 1)
        self.list.setEnabled(bool(lines))
        self.remove_button.setEnabled(bool(lines))


class DeductionsDialog(RulingsDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        if not document.project.rules.has_table:
            raise InputError(NO_POINTS)
        super().__init__(parent, document, "Points deductions")
        project = document.project
        teams = {team: team for team in project.season.teams}
        self.team = ChoiceBox("Team", teams, document.team, self.touched)
        self.points = spin_box("Points", 3, (1, MAX_DEDUCTION), self.touched)
        self.sign = ChoiceBox("Deducted or added", {1: "deducted", -1: "added"}, 1, self.touched)
        today = date_of(project.schedule.season, project.effective_cutoff)
        # The last day that the cut-off knows of, so that the default counts at once.
        self.date = DateEdit("Date", (today or dt.date.today()) - dt.timedelta(days=1))
        self.date.setEnabled(False)
        self.is_dated = check_box("Only from", False, self._show_date)
        self.is_dated.setEnabled(today is not None)
        self.known_button = plain_button("Add the league's known deductions", self._add_known)
        has_known = any(each.from_preset for each in project.season.deductions)
        self.arrange(
            "A deduction counts from the start of the season, unless you give it a date."
            + " One dated after the split is never halved." * bool(project.rules.split)
            + " Your own for a team replace those that came with the rules." * has_known,
            form(
                ("Team", self.team),
                ("Points", row(self.points, self.sign, None)),
                ("Date", row(self.is_dated, self.date, None)),
            ),
            "Add",
            self.known_button,
        )

    def lines(self) -> list[str]:
        project = self.document.project
        known = season_at(project.season, project.rules, project.effective_cutoff).deductions
        return [
            deduction_text(each) + ("" if each in known else f" ({_NOT_YET})")
            for each in project.season.deductions
        ]

    def added(self) -> tuple[str, Project]:
        team, points = self.team.value, self.points.value() * self.sign.value
        date = self.date.day if self.is_dated.isChecked() else None
        step = f"Deduct {_points(points)} from {team}"
        if points < 0:
            step = f"Give {_points(points)} to {team}"
        return step, with_deduction(self.document.project, Deduction(team, points, date))

    def removed(self, index: int) -> tuple[str, Project]:
        project = self.document.project
        team = project.season.deductions[index].team
        return f"Remove the adjustment to {team}", without_deduction(project, index)

    def _add_known(self) -> None:
        project = with_known_deductions(self.document.project)
        self.document.edit("Add the league's known deductions", project)
        self._show()

    def _show(self) -> None:
        super()._show()
        project = self.document.project
        known = with_known_deductions(project).season.deductions
        self.known_button.setVisible(not set(known) <= set(project.season.deductions))

    def _show_date(self) -> None:
        self.date.setEnabled(self.is_dated.isChecked())
        self.touched()


class AwardsDialog(RulingsDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        if not document.project.schedule.season.matches:
            raise InputError("No tie has been drawn yet, so there is no match to award.")
        super().__init__(parent, document, "Awarded results")
        self._matches = document.project.schedule.season.by_fixture()
        chosen = document.fixture if document.fixture in self._matches else None
        hosts = {team: team for team in sorted({fixture.home for fixture in self._matches})}
        home = chosen.home if chosen else document.team
        self.home = ChoiceBox("Home team", hosts, home, self._offer_opponents)
        opponents = self._opponents()
        self.away = ChoiceBox("Away team", opponents, chosen or min(opponents), self.touched)
        self.home_goals = spin_box("Home goals", 3, (0, MAX_GOALS), self.touched)
        self.away_goals = spin_box("Away goals", 0, (0, MAX_GOALS), self.touched)
        winners: dict[Winner | None, str] = {
            None: "As the score says",
            "home": "To the home team, whatever the score",
            "away": "To the away team, whatever the score",
            "draw": "Shared, whatever the score",
            "neither": "Neither side: both lose",
        }
        self.winner = ChoiceBox("Points", winners, None, self.touched)
        self.arrange(
            "An awarded result counts in the table, and says nothing about the teams' ratings.",
            form(
                ("Home team", self.home),
                ("Away team", self.away),
                ("Score", row(self.home_goals, Label("–"), self.away_goals, None)),
                ("Points", self.winner),
            ),
            "Award",
        )

    def lines(self) -> list[str]:
        project = self.document.project
        known = season_at(project.season, project.rules, project.effective_cutoff)
        played = {match.fixture for match in known.results}
        return [
            f"{match.fixture}: awarded {_score(match.score)}"
            + (f" {_winner(match)}" if match.winner else "")
            + (f", played {_score(match.score_as_played)}" if match.score_as_played else "")
            + ("" if match.fixture in played else f" ({_NOT_YET})")
            for match in self._awards
        ]

    def added(self) -> tuple[str, Project]:
        fixture, score = self.away.value, (self.home_goals.value(), self.away_goals.value())
        project = with_award(self.document.project, fixture, score, self.winner.value)
        return f"Award {fixture} {_score(score)}", project

    def removed(self, index: int) -> tuple[str, Project]:
        fixture = self._awards[index].fixture
        return f"Lift the award of {fixture}", without_award(self.document.project, fixture)

    @property
    def _awards(self) -> list[Match]:
        return [m for m in self.document.project.season.matches if m.status == "awarded"]

    def _opponents(self) -> dict[Fixture, str]:
        hosted = sorted(fixture for fixture in self._matches if fixture.home == self.home.value)
        return {fixture: _opponent(self._matches[fixture]) for fixture in hosted}

    def _offer_opponents(self) -> None:
        self.away.offer(self._opponents(), self.away.value._replace(home=self.home.value))
        self.touched()


def _opponent(match: Match) -> str:
    facts = filter(None, [match.knockout, date_text(match.date) if match.date else ""])
    return f"{match.away}  ({', '.join([*facts, _score(match.score) or 'not played'])})"


def _winner(match: Match) -> str:
    sides = {"home": match.home, "away": match.away, "neither": "neither side"}
    return f"to {sides[match.winner]}" if match.winner in sides else "as a draw"


def _score(score: tuple[int, int] | None) -> str:
    return "–".join(map(str, score or ()))


def _points(count: int) -> str:
    return counted(abs(count), "point")
