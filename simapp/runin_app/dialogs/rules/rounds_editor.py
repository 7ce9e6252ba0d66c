"""A knockout's rounds and ties in words, with fields for the selected round or tie."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from runin.competition.brackets import TieFormat, third_place_tie
from runin.competition.knockout_edits import with_format, with_side
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.slot_names import SlotNames
from runin.competition.slots import Entrant, LoserOf, Place, Slot, WinnerOf
from runin.competition.stages import KnockoutStage, Series, Settler, Tie, Venue
from runin.grammar import listed
from runin_app import theme
from runin_app.dialogs.rules.fields import form, plain_button
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import Label, tip

Value = TypeVar("Value")
Ground = tuple[Venue, tuple[str, ...] | None]
"""A venue, and the teams that are at home there if it is neutral."""

_SERIES: dict[Series, str] = {
    "single": "One match",
    "two_legs": "Two legs",
    "best_of_three": "Best of three",
    "replay": "Replay if drawn",
}
_VENUES: dict[Venue, str] = {
    "better_placed": "The better-placed side hosts",
    "better_record": "The better record hosts",
    "first_named": "The first-named side hosts",
    "neutral": "Neutral ground",
}
_HOSTED_MATCH = (
    "The host is at home in a single match, the second of two legs, or first in a series."
)
_SETTLERS = {"higher_seed": "higher place", "more_points": "more league points"}
_IF_LEVEL: tuple[tuple[Settler, ...], ...] = (
    ("extra_time", "penalties"),
    ("penalties",),
    ("extra_time", "higher_seed"),
    ("higher_seed",),
    ("more_points", "extra_time", "penalties"),
    ("away_goals", "penalties"),
    ("away_goals", "extra_time", "penalties"),
    ("away_goals", "extra_time", "away_goals", "penalties"),
)
_VARIES = "Varies by tie"


class RoundsEditor(QWidget):
    def __init__(self, season: Season, on_change: Callable[[KnockoutStage], object]) -> None:
        super().__init__()
        self._season, self._on_change = season, on_change
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setProperty("framed", True)
        self.tree.setHeaderHidden(True)
        self.tree.setAccessibleName("Rounds and ties")
        self.tree.setIndentation(14)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.tree.currentItemChanged.connect(self._show_selected)
        self.series = ChoiceBox[Series | None]("Played as", {}, None, self._change_series)
        self.ground = ChoiceBox[Ground | None]("Venue", {}, None, self._change_ground)
        self.ground.setToolTip(tip(_HOSTED_MATCH))
        self.if_level = ChoiceBox[tuple[Settler, ...] | None](
            "If level", {}, None, self._change_settlers
        )
        self.copy_button = plain_button("Same in every round", self._copy_format)
        self.sides = [
            ChoiceBox[Slot | None](name, {}, None, partial(self._change_side, side))
            for side, name in enumerate(("First side", "Second side"))
        ]
        fields = form(
            ("The round", row((self.series, 2), (self.ground, 3))),
            ("If level", row((self.if_level, 1), self.copy_button)),
            ("The tie", row((self.sides[0], 1), Label("v"), (self.sides[1], 1))),
        )
        self.setLayout(column((self.tree, 1), fields))

    def show_stage(self, stage: KnockoutStage, rules: Rules) -> None:
        """List the stage, and keep the selection and the scroll position as far as possible."""
        self._stage, self._rules, self._names = stage, rules, SlotNames.of(rules, stage)
        selected, scrolled = self._selected, self.tree.verticalScrollBar().value()
        with QSignalBlocker(self.tree):
            self.tree.clear()
            for number, ties in enumerate(stage.ties_by_round):
                heading = _item(self.tree, ties[0].round, _format_words(ties, rules))
                heading.setFont(0, theme.font("strong"))
                heading.setForeground(1, theme.colour("muted"))
                for tie in ties:
                    sides = "  v  ".join(map(self._names.words, tie.sides))
                    _item(heading, tie.name, sides).setForeground(0, theme.colour("muted"))
                if number <= selected[0]:
                    self.tree.setCurrentItem(heading.child(selected[1]) or heading)
            self.tree.expandAll()
            self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)
        self._show_selected()

    @property
    def _selected(self) -> tuple[int, int]:
        """The index of the selected round, and of its tie or else -1."""
        index = self.tree.currentIndex()
        parent = index.parent()
        return (parent.row(), index.row()) if parent.isValid() else (max(index.row(), 0), -1)

    @property
    def _round(self) -> list[Tie]:
        return self._stage.ties_by_round[self._selected[0]]

    @property
    def _tie(self) -> Tie:
        """The selected tie, or the first of the selected round."""
        return self._round[max(self._selected[1], 0)]

    def _show_selected(self) -> None:
        ties = self._round
        grounds: list[Ground] = [(venue, None) for venue in _VENUES]
        if not self._rules.has_table:  # Nobody has a place or a record.
            grounds = [("first_named", None), ("neutral", None)]
        grounds += [("neutral", ())] if self._rules.hosts else []
        own_grounds = [(tie.venue, tie.hosts) for tie in ties]
        own_steps = [tie.if_level for tie in ties]
        _offer(self.series, _SERIES, [tie.series for tie in ties])
        words = {each: _ground_words(each, self._rules) for each in (*grounds, *own_grounds)}
        _offer(self.ground, words, own_grounds)
        steps = {each: _settler_words(each).capitalize() for each in (*_IF_LEVEL, *own_steps)}
        _offer(self.if_level, steps, own_steps)
        sides: dict[Slot | None, str] = {s: self._names.words(s) for s in self._possible_sides()}
        for box, slot in zip(self.sides, self._tie.sides, strict=True):
            box.offer(sides, slot)
        self.copy_button.setEnabled(len(self._stage.ties_by_round) > 1)

    def _possible_sides(self) -> list[Slot]:
        """List the sides of this round, the earlier ties' teams, and those that could enter."""
        earlier = [tie for ties in self._stage.ties_by_round[: self._selected[0]] for tie in ties]
        places = range(1, self._season.place_count + 1)
        groups = range(self._rules.table.group_count)
        entering: list[Slot] = [Place(place, group) for place in places for group in groups]
        return [
            *(slot for tie in self._round for slot in tie.sides),
            *(side(tie.name) for side in (WinnerOf, LoserOf) for tie in earlier),
            *(entering if self._rules.has_table else map(Entrant, self._season.teams)),
        ]

    def _change_series(self) -> None:
        self._change_round(series=self.series.value)

    def _change_settlers(self) -> None:
        self._change_round(if_level=self.if_level.value)

    def _change_ground(self) -> None:
        assert self.ground.value is not None
        self._change_round(venue=self.ground.value[0], hosts=self.ground.value[1])

    def _change_round(self, **changes: object) -> None:
        self._on_change(with_format(self._stage, self._tie.round, **changes))

    def _copy_format(self) -> None:
        stage, played = self._stage, TieFormat.of(self._tie)
        for first, *_ in stage.ties_by_round:
            is_third = first == third_place_tie(stage)
            own = played._replace(series=first.series) if is_third else played
            stage = with_format(stage, first.round, **own._asdict())
        self._on_change(stage)

    def _change_side(self, side: int) -> None:
        slot = self.sides[side].value
        assert slot is not None
        self._on_change(with_side(self._stage, self._tie.name, side, slot))


def _item(parent: QTreeWidget | QTreeWidgetItem, name: str, words: str) -> QTreeWidgetItem:
    item = QTreeWidgetItem(parent, [f"{name}  ", words])
    item.setToolTip(1, tip(words))
    return item


def _offer(
    box: ChoiceBox[Value | None], options: Mapping[Value, str], found: Iterable[Value]
) -> None:
    """Select the value that all of `found` share, or else say that it varies."""
    first, *others = dict.fromkeys(found)
    offered: dict[Value | None, str] = {None: _VARIES} if others else {}
    offered.update(options.items())
    box.offer(offered, None if others else first)


def _format_words(ties: Sequence[Tie], rules: Rules) -> str:
    parts = {
        "matches": {_SERIES[tie.series] for tie in ties},
        "venues": {_ground_words((tie.venue, tie.hosts), rules) for tie in ties},
        "deciders": {_settler_words(tie.if_level).capitalize() for tie in ties},
    }
    return " · ".join(min(own) if len(own) == 1 else f"Various {k}" for k, own in parts.items())


def _ground_words(ground: Ground, rules: Rules) -> str:
    venue, hosts = ground
    if venue != "neutral" or not (rules.hosts or hosts):
        return _VENUES[venue]
    if hosts is None:
        return "Neutral, except for the hosts"
    return f"Neutral, except for {listed(hosts)}" if hosts else "Neutral, even for the hosts"


def _settler_words(steps: Sequence[Settler]) -> str:
    return ", ".join(_SETTLERS.get(step, step.replace("_", " ")) for step in steps) or "penalties"
