"""New league's fields for groups: how many there are, who is in each and who goes through."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from runin.competition.brackets import best_of_rest_needed
from runin.competition.season import Members
from runin.competition.stage_edits import divided
from runin.grammar import ordinal
from runin.project.creation.new_league import GoingThrough
from runin_app.dialogs.rules.fields import form
from runin_app.dialogs.rules.groups_grid import GroupsGrid
from runin_app.widgets.buttons import Callback
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.layout import column
from runin_app.widgets.plain_text import Label

USUAL_GROUP_SIZE = 4


class GroupsPanel(QWidget):
    def __init__(self, on_change: Callback) -> None:
        super().__init__()
        self._on_change = on_change
        self._teams: list[str] = []
        # The user's own choices, which stand for as long as the teams allow them.
        self._count: int | None = None
        self._through: GoingThrough | None = None
        self.count = ChoiceBox("Number of groups", {2: "2"}, 2, self._choose_count)
        self.through = ChoiceBox[GoingThrough]("Going through", {}, GoingThrough(), self._choose)
        self.members = GroupsGrid(self._take_members, across=2)
        fields = form(("Number of groups", self.count), ("Going through", self.through))
        self.setLayout(column(Label("Groups", "strong"), fields, (self.members, 1), gap=10))
        self._divide()

    def show_teams(self, teams: Sequence[str]) -> None:
        """Divide the teams in their order. A corrected name keeps its place in its group."""
        before, self._teams = self._teams, list(teams)
        if len(before) != len(teams):
            self._divide()
        elif before != self._teams:
            now = dict(zip(before, teams, strict=True))
            groups = self.members.groups
            self.members.show_groups(
                [Members(g.name, (*(now[t] for t in g.teams),)) for g in groups]
            )

    def _divide(self) -> None:
        size = len(self._teams)
        counts = {count: str(count) for count in range(2, max(size // 2, 2) + 1)}
        usual = max(size // USUAL_GROUP_SIZE, 2)
        self.count.offer(counts, self._count if self._count in counts else usual)
        self.members.show_groups(divided(self._teams, self.count.value))
        self._offer_places()

    def _offer_places(self) -> None:
        count = self.count.value
        smallest = max(min(len(group.teams) for group in self.members.groups), 2)
        options: dict[GoingThrough, str] = {}
        for top in range(1, smallest + 1):
            options[GoingThrough(top)] = f"The top {top} of each" if top > 1 else "The winners"
            if top < smallest and (rest := best_of_rest_needed(count, top)):
                place = ordinal(top + 1)
                best = f"{rest} best {place}s" if rest > 1 else f"best {place}"
                options[GoingThrough(top, rest)] = f"Top {top}, and the {best}"
        usual = [each for each in options if each.per_group <= 2][-1]
        self.through.offer(options, self._through if self._through in options else usual)

    def _choose_count(self) -> None:
        self._count = self.count.value
        self._divide()
        self._on_change()

    def _choose(self) -> None:
        self._through = self.through.value
        self._on_change()

    def _take_members(self) -> None:
        self._offer_places()
        self._on_change()
