"""The page that lists a competition's stages, adds and removes them, and shows one's form."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from runin.competition.knockout_edits import entrant_count
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.stage_edits import (
    usual_knockout,
    usual_split,
    with_members,
    with_opening_table,
    with_stage_added,
    without_stage,
)
from runin.competition.stages import KnockoutStage, Stage, TableStage
from runin_app.dialogs.rules.fields import RulesPage, StageForm, plain_button, text_list
from runin_app.dialogs.rules.knockout_form import NEW_PLAY_OFF, KnockoutForm
from runin_app.dialogs.rules.table_forms import AggregateForm, OpeningTableForm, SplitForm
from runin_app.widgets.buttons import Callback, menu_button
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import Label

_LIST_WIDTH = 206


class StagesPage(RulesPage):
    def __init__(self, rules: Rules, season: Season) -> None:
        super().__init__(rules, season)
        self.list = text_list("Stages")
        self.list.setSpacing(4)
        self.add_button = menu_button("Add a stage", self._additions)
        self.remove = plain_button("Remove", self._remove, "Remove this stage")
        delete = QAction(self.list, shortcut=QKeySequence("Del"))
        delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        delete.triggered.connect(self.remove.click)
        self.list.addAction(delete)
        left = column((self.list, 1), row((self.add_button, 1), self.remove, gap=4), gap=6)
        if rules.unconfirmed:
            doubts = "\n\n".join(rules.unconfirmed)
            notes = QPlainTextEdit(doubts, readOnly=True, tabChangesFocus=True)
            notes.setAccessibleName("Not confirmed in these rules")
            left.addSpacing(6)
            left.addWidget(Label("Not confirmed", "strong"))
            left.addWidget(notes, 1)
        side = QWidget()
        side.setLayout(left)
        side.setFixedWidth(_LIST_WIDTH)
        self.form = self._form_for(0)
        self._holder = column(self.form)
        self.lay_out(row(side, (self._holder, 1), gap=18))
        self.list.currentRowChanged.connect(self._show_form)
        self._list(0)

    def _list(self, selected: int) -> None:
        with QSignalBlocker(self.list):
            if self.list.count() != len(self.rules.stages):
                self.list.clear()
                self.list.addItems([""] * len(self.rules.stages))
            for index, stage in enumerate(self.rules.stages):
                self.list.item(index).setText(
                    f"{index + 1}.  {stage.name}\n      {_kind(stage, index)}"
                )
            self.list.setCurrentRow(selected)
        self.remove.setEnabled(selected > 0 or bool(self.rules.has_table and self.rules.knockouts))
        self.add_button.setEnabled(bool(self._additions()))

    def _show_form(self) -> None:
        self.form.hide()
        self.form.deleteLater()
        self.form = self._form_for(self.list.currentRow())
        self._holder.addWidget(self.form)
        self.form.show()
        self._take_changes()

    def _form_for(self, index: int) -> StageForm:
        kind: type[StageForm] = KnockoutForm
        if isinstance(stage := self.rules.stages[index], TableStage):
            kind = (SplitForm if stage.groups else AggregateForm) if index else OpeningTableForm
        form = kind(self.rules, with_members(self.season, self.rules), index)
        form.changed.connect(self._take_changes)
        return form

    def _take_changes(self) -> None:
        self.amend(self.form.rules, self.form.problem)
        self._list(self.form.index)

    def _additions(self) -> list[tuple[str, Callback]]:
        size = len(self.season.teams)
        if not self.rules.has_table:
            return [
                ("A table before it", lambda: self._use(with_opening_table(self.rules, size), 0))
            ]
        tables = [(title, partial(self._add, stage)) for title, stage in self._new_tables(size)]
        return [*tables, *self._new_knockouts()]

    def _new_tables(self, size: int) -> Iterator[tuple[str, Stage]]:
        rules = self.rules
        if size >= 4 and not (rules.split or rules.aggregates or rules.table.groups):
            yield "A split", usual_split(rules, size)
        if not rules.split:
            overall = TableStage("Overall table", rules.table.tiebreakers)
            if rules.table.groups:
                yield "An overall table", overall
            annual = replace(overall, name="Annual table", adds_earlier_tournament=True)
            yield "An annual table", annual

    def _new_knockouts(self) -> Iterator[tuple[str, Callback]]:
        """Offer the knockouts. None is built until chosen, as placing best thirds is slow."""
        rules, play_off = self.rules, partial(self._add_knockout, name=NEW_PLAY_OFF)
        if not rules.table.groups:
            yield "A play-off", partial(play_off, decides_places=True)
        elif rules.title_knockout and (zones := [z for z in rules.zones if z.wanted]):
            yield "A play-off", partial(play_off, winner_joins=zones[-1].name)
        if not rules.title_knockout:
            yield "A knockout for the title", self._add_knockout

    def _add_knockout(self, **changes: object) -> None:
        knockout = usual_knockout("Knockout", self.rules, len(self.season.teams))
        self._add(replace(knockout, **changes))

    def _add(self, stage: Stage) -> None:
        rules = with_stage_added(self.rules, stage)
        index = next(n for n, each in enumerate(rules.stages) if each not in self.rules.stages)
        self._use(rules, index)
        self.form.name.setFocus()

    def _remove(self) -> None:
        index = self.list.currentRow()
        self._use(without_stage(self.rules, index, self.season.teams), max(index - 1, 0))

    def _use(self, rules: Rules, selected: int) -> None:
        self.rules = rules
        self._list(selected)
        self._show_form()


def _kind(stage: Stage, index: int) -> str:
    if isinstance(stage, KnockoutStage):
        return f"Knockout of {entrant_count(stage)}"
    if index:
        return f"Split in {len(stage.groups)}" if stage.groups else "Table of all the teams"
    return f"{len(stage.groups)} groups" if stage.groups else "One table"
