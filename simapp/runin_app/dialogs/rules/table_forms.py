"""The forms for tables: the opening one, a split, and an overall or annual table."""

from functools import partial
from typing import Literal

from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSpinBox, QWidget

from runin.competition.rules import Rules
from runin.competition.season import MAX_NAME_LENGTH, Members, Season
from runin.competition.stage_edits import divided, members_of, usual_split, with_groups
from runin.competition.stages import MAX_MEETINGS, Carry, Group, Meetings, TableStage
from runin_app.dialogs.rules.fields import StageForm, check_box, form, hint, spin_box, tab_widget
from runin_app.dialogs.rules.groups_grid import GroupsGrid
from runin_app.dialogs.rules.tiebreaker_chain import ChainEditor
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.layout import Part, column, row
from runin_app.widgets.plain_text import Label

MOST_SPLIT_GROUPS = 4

GroupLine = tuple[Label, QSpinBox, ChoiceBox[int], ChoiceBox[Carry]]

_TIMES = {1: "Once", 2: "Twice"}
_MEETINGS: dict[Meetings, str] = {
    "auto": "As the matches suggest",
    **{count: _TIMES.get(count, f"{count} times") for count in range(1, MAX_MEETINGS + 1)},
    "listed": "Only as listed",
}
_RANK_BY: dict[Literal["points", "points_per_game"], str] = {
    "points": "Points",
    "points_per_game": "Points per game",
}
_LAST_RESORT: dict[Literal["lots", "decider"], str] = {
    "lots": "Draw lots",
    "decider": "Play a deciding match on neutral ground",
}
_FURTHER = {0: "No more matches", 1: "Meet once more", 2: "Meet twice more"} | {
    count: f"Meet {count} more times" for count in (3, 4)
}
_CARRY: dict[Carry, str] = {
    "all": "Keep all points",
    "half_up": "Halve points, rounding up",
    "half_down": "Halve points, rounding down",
}


class OpeningTableForm(StageForm):
    def __init__(self, rules: Rules, season: Season, index: int) -> None:
        super().__init__(rules, season, index)
        table, self._opened_with = rules.table, rules
        self.win, self.draw, self.loss = (
            spin_box(f"Points for a {key}", getattr(rules, key), (0, 20), partial(self._score, key))
            for key in ("win", "draw", "loss")
        )
        self.rank_by = ChoiceBox("Rank by", _RANK_BY, rules.rank_by, self._change_ranking)
        self.last_resort = ChoiceBox(
            "If still level", _LAST_RESORT, rules.last_resort, self._change_ranking
        )
        self.meetings = ChoiceBox(
            "Each pair meets", _MEETINGS, table.meetings, self._change_meetings
        )
        self.neutral = check_box("On neutral ground", rules.neutral_grounds, self._change_grounds)
        most = max(len(season.teams) // 2, len(table.groups))
        counts = {0: "One table"} | {count: f"{count} groups" for count in range(2, most + 1)}
        self.group_count = ChoiceBox("Groups", counts, len(table.groups), self._divide)
        self.members = GroupsGrid(self._take_members, across=4)
        self.group_name = QLineEdit(maxLength=MAX_NAME_LENGTH)
        self.group_name.setAccessibleName("Name of the selected team's group")
        self.group_name.textEdited.connect(self._rename_group)
        self.members.tools.addLayout(row(Label("Group's name"), self.group_name))
        self.members.grid.currentCellChanged.connect(self._show_group_name)
        self.chain = ChainEditor(
            "Tie-breakers", table.tiebreakers, self._change_chain, after_split=bool(rules.split)
        )
        self.parts = tab_widget("Parts of the table")
        self.parts.addTab(_padded((self.members, 1)), "Groups")
        last_resort = form(("If still level", self.last_resort))
        self.parts.addTab(_padded((self.chain, 1), last_resort), "Tie-breakers")
        points = self.win, Label("a draw"), self.draw, Label("a loss"), self.loss
        self.lay_out(
            form(
                ("Name", row((self.name, 1), Label("played in"), self.group_count)),
                ("Each pair meets", row((self.meetings, 1), self.neutral, gap=16)),
                ("Points for a win", row(*points, Label("  Rank by"), (self.rank_by, 1))),
            ),
            (self.parts, 1),
            top=0,
        )
        self._show_groups()

    def _score(self, key: str) -> None:
        self.amend_rules(**{key: getattr(self, key).value()})

    def _change_ranking(self) -> None:
        self.amend_rules(rank_by=self.rank_by.value, last_resort=self.last_resort.value)

    def _change_grounds(self) -> None:
        self.amend_rules(neutral_grounds=self.neutral.isChecked())

    def _change_chain(self) -> None:
        self.amend_stage(tiebreakers=self.chain.chain)

    def _change_meetings(self) -> None:
        is_listed = self.meetings.value == "listed"
        matches_each = self._opened_with.table.matches_each if is_listed else None
        self.amend_stage(meetings=self.meetings.value, matches_each=matches_each)

    def _take_members(self) -> None:
        self.amend(with_groups(self.rules, self.members.groups))

    def _divide(self) -> None:
        """Start from the groups and knockouts as opened, so that stepping back restores them."""
        count, opened = self.group_count.value, self._opened_with
        tables = (stage for stage in self.rules.stages if isinstance(stage, TableStage))
        rules = replace(self.rules, stages=(*tables, *opened.knockouts))
        rules = rules.with_table(groups=opened.table.groups)
        if count != len(opened.table.groups):
            usual = divided(self.season.teams, count) if count else ()
            unknown = replace(rules.table, groups=tuple(Group(group.name) for group in usual))
            rules = with_groups(rules, members_of(self.season, unknown))
        self.amend(rules)
        self._show_groups()

    def _show_groups(self) -> None:
        self.members.show_groups(members_of(self.season, self.rules.table))
        self.parts.setTabVisible(0, bool(self.members.groups))
        self.parts.setCurrentIndex(0 if self.members.groups else 1)

    def _show_group_name(self) -> None:
        number, typed = self.members.group_index, self.group_name.text().strip()
        if number is not None and (name := self.members.groups[number].name) != typed:
            self.group_name.setText(name)

    def _rename_group(self, text: str) -> None:
        number, groups = self.members.group_index, list(self.rules.table.groups)
        if number is None:
            return
        groups[number] = replace(groups[number], name=text.strip())
        shown = zip(self.members.groups, groups, strict=True)
        self.members.show_groups([Members(group.name, own.teams) for own, group in shown])
        self.amend_stage(groups=tuple(groups))


class LaterTableForm(StageForm):
    """A table that follows the opening one, and has its tie-breakers unless given others."""

    def __init__(self, rules: Rules, season: Season, index: int) -> None:
        super().__init__(rules, season, index)
        is_own = self.table.tiebreakers != rules.table.tiebreakers
        self.has_own = check_box("Other tie-breakers than the opening table's", is_own, self._take)
        self.chain = ChainEditor(
            "Tie-breakers", self.table.tiebreakers, self._take, after_split=bool(self.table.groups)
        )
        self.chain.setEnabled(is_own)

    @property
    def table(self) -> TableStage:
        stage = self.rules.stages[self.index]
        assert isinstance(stage, TableStage)
        return stage

    def _take(self) -> None:
        self.chain.setEnabled(is_own := self.has_own.isChecked())
        self.amend_stage(tiebreakers=self.chain.chain if is_own else self.rules.table.tiebreakers)


class AggregateForm(LaterTableForm):
    def __init__(self, rules: Rules, season: Season, index: int) -> None:
        super().__init__(rules, season, index)
        self.is_annual = check_box(
            "Add the year's earlier tournament, such as the Apertura",
            self.table.adds_earlier_tournament,
            lambda: self.amend_stage(adds_earlier_tournament=self.is_annual.isChecked()),
        )
        meaning = "It ranks all the teams on the matches already played. Zones can use its places."
        parts = form(("Name", self.name)), hint(meaning), self.is_annual, self.has_own
        self.lay_out(*parts, (self.chain, 1), top=0)


class SplitForm(LaterTableForm):
    def __init__(self, rules: Rules, season: Season, index: int) -> None:
        super().__init__(rules, season, index)
        groups = self.table.groups
        most = max(min(MOST_SPLIT_GROUPS, len(season.teams) // 2), len(groups))
        shapes = {n: f"{n} groups, which teams cannot leave" for n in range(2, most + 1)}
        self.count = ChoiceBox("Splits into", shapes, len(groups), self._divide)
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self._grid.setColumnStretch(2, 2)
        self._grid.setColumnStretch(3, 3)
        self._groups = [*groups, *[Group(size=2, meetings=1)] * (most - len(groups))]
        self.lines = [self._line(number) for number in range(most)]
        heading = form(("Name", row((self.name, 2), Label("into"), (self.count, 3))))
        self.lay_out(heading, self._grid, self.has_own, (self.chain, 1), top=0)
        self._show_lines()

    def _line(self, number: int) -> GroupLine:
        name, group, size = f"Group {number + 1}", self._groups[number], len(self.season.teams)
        line: GroupLine = (
            Label(group.name or name),
            spin_box(f"{name}: teams", group.size, (2, size), self._take_groups),
            ChoiceBox(f"{name}: further meetings", _FURTHER, group.meetings, self._take_groups),
            ChoiceBox(f"{name}: points carried", _CARRY, group.carry, self._take_groups),
        )
        line[1].setSuffix(" teams")
        line[1].setFixedWidth(108)
        for place, widget in enumerate(line):
            self._grid.addWidget(widget, number, place)
        return line

    def _take_groups(self) -> None:
        groups = [
            replace(group, size=size.value(), meetings=meetings.value, carry=carry.value)
            for group, (_, size, meetings, carry) in zip(self._groups, self.lines, strict=True)
        ]
        self.amend_stage(groups=tuple(groups[: self.count.value]))

    def _divide(self) -> None:
        even = usual_split(self.rules, len(self.season.teams), self.count.value)
        for group, line in zip(even.groups, self.lines, strict=False):
            line[1].setValue(group.size)
        self._show_lines()
        self._take_groups()

    def _show_lines(self) -> None:
        for number, line in enumerate(self.lines):
            for widget in line:
                widget.setVisible(number < self.count.value)


def _padded(*parts: Part) -> QWidget:
    page, layout = QWidget(), column(*parts)
    layout.setContentsMargins(0, 8, 0, 0)
    page.setLayout(layout)
    return page
