"""The dialog that renames and withdraws teams."""

from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from runin.competition.team_names import tidied
from runin.competition.withdrawal import zone_changes
from runin.errors import InputError
from runin.project.edits.pairings import knockout_warnings
from runin.project.edits.team_edits import is_in_knockout, with_team_renamed, with_team_withdrawn
from runin.project.project import Project
from runin_app.state.document import Document
from runin_app.widgets import messages
from runin_app.widgets.buttons import button
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import Rule, column, row
from runin_app.widgets.plain_text import Label

_ANNULLED = "Its results are annulled, for its opponents too, and its fixtures dropped."
_WALKOVER = "Its results stand, and its opponent in the knockout has a walkover."


def edit_teams(window: DocumentWindow) -> None:
    TeamsDialog(window, window.document).ask()


class TeamsDialog(Form):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Teams")
        self._document = document
        self.teams = QListWidget()
        self.teams.setSpacing(2)
        self.teams.setAccessibleName("Teams")
        self.name = QLineEdit()
        self.name.setAccessibleName("New name")
        self.rename_button = button("Rename", self._rename)
        self.withdraw_button = button("Withdraw this team…", self._withdraw)
        self.message = Label(wrap=True)
        done = button("Done", self._finish, primary=True)
        for each in (done, self.withdraw_button):
            each.setAutoDefault(False)
        self.rename_button.setDefault(True)
        renaming = "The name changes everywhere: in earlier seasons, what-ifs and deductions too."
        self.effect = Label(tone="muted", wrap=True)
        actions = column(
            Label("Rename", "heading"),
            Label(renaming, tone="muted", wrap=True),
            row((self.name, 1), self.rename_button),
            Rule(),
            Label("Withdraw", "heading"),
            self.effect,
            row(self.withdraw_button, None),
            self.message,
            None,
            gap=10,
        )
        body = row((self.teams, 2), (actions, 3), gap=20)
        self.lay_out(Label("Teams", "title"), (body, 1), row(None, done))
        self.resize(640, 480)
        self.teams.currentTextChanged.connect(self._show_team)
        self._list(document.team)

    @property
    def _team(self) -> str:
        return self.teams.currentItem().text()

    def _show_team(self, team: str) -> None:
        self.name.setText(team)
        self.effect.setText(
            _WALKOVER if is_in_knockout(self._document.project, team) else _ANNULLED
        )

    def _list(self, chosen: str) -> None:
        teams = self._document.project.season.teams
        self.teams.clear()
        self.teams.addItems(teams)
        self.teams.setCurrentRow(teams.index(chosen) if chosen in teams else 0)

    def _finish(self) -> None:
        """Apply any name that was typed but not confirmed, then close the dialog."""
        if self._rename():
            self.accept()

    def _rename(self) -> bool:
        team, name = self._team, tidied(self.name.text())
        if name == tidied(team):
            return True
        try:
            project = with_team_renamed(self._document.project, team, name)
        except InputError as error:
            self.message.show_message(str(error), "bad")
            return False
        was_chosen = self._document.chosen_team == team
        self._apply(f"Rename {team}", project, f"{team} is now {name}.", name)
        if was_chosen:
            self._document.select_team(name)
        return True

    def _withdraw(self) -> None:
        team, before = self._team, self._document.project
        try:
            project = with_team_withdrawn(before, team)
        except InputError as error:
            self.message.show_message(str(error), "bad")
            return
        annulled = len(before.season.results) - len(project.season.results)
        zones = zone_changes(before.rules, project.rules, len(before.season.teams))
        undo = "Edit ▸ Undo brings the team back."
        effect = (
            _WALKOVER if is_in_knockout(before, team) else f"Results to be annulled: {annulled}."
        )
        zones = zones if team not in project.season.teams else []
        detail = " ".join([effect, *zones, *knockout_warnings(before, project), undo])
        whole = "competition" if before.rules.title_knockout else "league"
        if messages.ask(self, f"Withdraw {team} from the {whole}?", ["Withdraw"], detail):
            self._apply(f"Withdraw {team}", project, f"{team} has been withdrawn.", "")

    def _apply(self, description: str, project: Project, outcome: str, chosen: str) -> None:
        self._document.edit(description, project)
        self._list(chosen)
        self.message.show_message(outcome, "good")
