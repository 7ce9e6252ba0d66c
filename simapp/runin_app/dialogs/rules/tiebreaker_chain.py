"""Editing a chain of tie-breakers, and the options of its head-to-head steps."""

from collections.abc import Sequence
from typing import Literal, get_args

from PySide6.QtWidgets import QStackedWidget, QWidget

from runin.competition.tiebreakers import HeadToHead, MatchStatistic, SeasonStatistic, TieBreaker
from runin.standings.table import describe_rule
from runin_app.dialogs.rules.fields import check_box, hint, show_number, show_tick, spin_box
from runin_app.dialogs.rules.ordered_list import OrderedList
from runin_app.widgets.buttons import Callback
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import Label

NEW_HEAD_TO_HEAD = HeadToHead(("points", "goal_difference"))
AFTER_SPLIT = ("half_point", "position_before_split")

_REAPPLY: dict[Literal["never", "after_block", "each_step"], str] = {
    "never": "Stay in the same mini-table",
    "after_block": "Start a new one after the whole list",
    "each_step": "Start a new one after each step",
}
_ORDER = "Teams level on points are separated by these steps, in order."
_SETTING_UP = "Select or add a head-to-head step to set it up."
_MEANINGS = {
    "goal_difference": "Goals scored less goals conceded, over the whole season.",
    "half_point": "A team whose points were rounded down at the split goes first.",
    "given_order": "An order that you set under Zones and teams, such as fair play.",
    "opponents_points": "The points of all a team's opponents, added up.",
}


def describe_step(step: TieBreaker) -> str:
    if isinstance(step, HeadToHead):
        return f"Head-to-head: {', '.join(map(describe_rule, step.head_to_head))}"
    return describe_rule(step).capitalize()


class ChainEditor(QWidget):
    def __init__(
        self, name: str, chain: Sequence[TieBreaker], on_change: Callback, *, after_split: bool
    ) -> None:
        super().__init__()
        statistics = (*get_args(MatchStatistic), *get_args(SeasonStatistic))
        left_out = ("points", *(() if after_split else AFTER_SPLIT))
        self._usable = [each for each in statistics if each not in left_out]
        self.steps = OrderedList[TieBreaker](name, chain, describe_step, self._offers, on_change)
        self.within = OrderedList[MatchStatistic](
            "Head-to-head steps",
            NEW_HEAD_TO_HEAD.head_to_head,
            describe_step,
            lambda used: (each for each in get_args(MatchStatistic) if each not in used),
            self._amend,
            least=1,
        )
        self.reapply = ChoiceBox("Teams still level", _REAPPLY, "never", self._amend)
        self.needs = spin_box("Meetings needed", 0, (0, 10), self._amend)
        self.needs.setSpecialValueText("none")
        self.needs.setFixedWidth(84)
        self.only_two = check_box("Only when just two teams are level", False, self._amend)
        options = QWidget()
        options.setLayout(
            column(
                hint("A mini-table of the level teams' matches:"),
                (self.within, 1),
                row(Label("Still level"), (self.reapply, 1)),
                row(Label("Meetings needed first"), self.needs, None),
                self.only_two,
                gap=6,
            )
        )
        self._meaning = hint("")
        plain = QWidget()
        plain.setLayout(column(self._meaning, None))
        self._details = QStackedWidget()
        self._details.addWidget(plain)
        self._details.addWidget(options)
        self.setLayout(row((self.steps, 1), (self._details, 1), gap=16))
        self.steps.list.currentRowChanged.connect(self._show_step)
        self._show_step()

    @property
    def chain(self) -> tuple[TieBreaker, ...]:
        return tuple(self.steps.values)

    def _offers(self, used: Sequence[TieBreaker]) -> list[TieBreaker]:
        return [NEW_HEAD_TO_HEAD, *(each for each in self._usable if each not in used)]

    def _show_step(self) -> None:
        step = self.steps.current
        self._details.setCurrentIndex(isinstance(step, HeadToHead))
        if not isinstance(step, HeadToHead):
            meaning = _MEANINGS.get(step or "", "Over the whole season; more is better.")
            self._meaning.setText(f"{_ORDER}\n\n{meaning}\n\n{_SETTING_UP}")
            return
        self.within.show_values(step.head_to_head)
        self.reapply.offer(_REAPPLY, step.reapply)
        show_number(self.needs, step.needs_meetings)
        show_tick(self.only_two, step.only_two_teams)

    def _amend(self) -> None:
        options = self.reapply.value, self.needs.value(), self.only_two.isChecked()
        self.steps.amend(HeadToHead(tuple(self.within.values), *options))
