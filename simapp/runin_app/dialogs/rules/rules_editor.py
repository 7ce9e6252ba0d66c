"""The rules editor: choose a preset, change anything, and see the table that results."""

import re
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from runin.competition.groups import groups_of
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.stage_edits import with_members
from runin.competition.stages import KnockoutStage, Stage
from runin.competition.zones import plain_zones, zones_for
from runin.errors import InputError
from runin.presets.rule_checks import check_rules
from runin.presets.rulebook import (
    CUSTOM,
    find_rules,
    in_place_of,
    is_preset,
    presets,
    read_rules,
    save_rules,
)
from runin.project.creation.regrouping import with_rescheduling
from runin.project.edits.deductions import with_deductions_of
from runin.project.project import Project
from runin_app.dialogs.rules.fields import RulesPage, order_tabs, plain_button, tab_widget
from runin_app.dialogs.rules.stages_page import StagesPage
from runin_app.dialogs.rules.table_preview import TablePreview
from runin_app.dialogs.rules.teams_page import ZonesAndTeamsPage
from runin_app.state.document import Document
from runin_app.state.settings import last_folder, remember_folder
from runin_app.widgets import messages
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.file_dialogs import ask_where_to_save
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import column, row, section_title
from runin_app.widgets.plain_text import Label

_PAGES: dict[str, type[RulesPage]] = {"Stages": StagesPage, "Zones and teams": ZonesAndTeamsPage}
_KEYED_FAULT = (
    r"(?:(?:stages\[(?P<stage>\d+)\](?:\.ties\[(?P<tie>\d+)\])?)?[\w.\[\]]*: )?(?P<fault>.+)"
)


class RulesEditor(Form):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Rules")
        self._document, self._season = document, document.project.season
        self.page = RulesPage(document.project.rules, self._season)
        self.preset = ChoiceBox("Start from", {CUSTOM: ""}, CUSTOM, self._choose_preset)
        self.name = QLineEdit(maxLength=80)
        self.name.setAccessibleName("Name of these rules")
        self.tabs = tab_widget("Parts of the rules")
        for title in _PAGES:
            holder = QWidget()
            holder.setLayout(column())
            self.tabs.addTab(holder, title)
        self.tabs.currentChanged.connect(self._build_page)
        self.preview = TablePreview()
        self.preview.job.refused.connect(self._show_problem)
        self._preview_title = section_title("")
        self.problem = Label(tone="bad", wrap=True)
        self.open_button = plain_button("Open…", self._open, "Open a rules file")
        self.save_button = plain_button("Save as…", self._save, "Save these rules as a file")
        buttons, self.apply_button = self.buttons("Use these rules")
        self.lay_out(
            row(Label("Rules", "title"), None, self.open_button, self.save_button),
            row(Label("Start from"), (self.preset, 1), Label("   Name"), (self.name, 1)),
            (
                row(
                    (self.tabs, 1),
                    column(self._preview_title, (self.preview, 1), gap=2),
                    gap=24,
                ),
                1,
            ),
            row((self.problem, 1), buttons),
        )
        self.resize(1240, 680)
        self._start_from(document.project.rules)
        self.preset.setFocus()

    @property
    def rules(self) -> Rules:
        """The edited rules. After any change they are custom rules, and lose the preset's name."""
        start, title = self._start, self.name.text().strip() or self._start.title
        if self._draft == _fitted(start, self._season) and title == start.title:
            return start
        if title != start.title:
            return replace(self._draft, name=CUSTOM, title=title, unconfirmed=())
        title += "" if start.name == CUSTOM else " (edited)"
        return replace(self._draft, name=CUSTOM, title=title)

    def accept(self) -> None:
        self._document.edit(f"Use {self.rules.title} rules", self._project_under(self.rules))
        super().accept()

    def reject(self) -> None:
        if self._may_discard():
            super().reject()

    def _project_under(self, rules: Rules) -> Project:
        """Return the project under these rules. Only a change of preset changes its deductions."""
        project = self._document.project
        if self._start.name != project.rules.name:
            project = with_deductions_of(project, self._start.name)
        return with_rescheduling(project, rules)

    def _may_discard(self) -> bool:
        if self.rules in (self._start, self._saved):
            return True
        return bool(messages.ask(self, "Discard your changes to these rules?", ["Discard"]))

    def _start_from(self, rules: Rules) -> None:
        season, chosen = with_members(self._season, rules), rules.as_chosen()
        if zones_for(chosen, season) != zones_for(rules, season):  # "Bottom 3" is no relegation.
            chosen = replace(chosen, zones=tuple(plain_zones(rules, season)))
        self._start = self._saved = rules = chosen
        self._draft = _fitted(rules, self._season)
        self.name.setText(rules.title)
        self._offer_presets()
        self._build_page()

    def _change_to(self, rules: Rules) -> None:
        self._start_from(in_place_of(self._document.project.rules, rules))

    def _offer_presets(self) -> None:
        own = {} if is_preset(self._start, self._season) else {CUSTOM: self._start.title}
        self.preset.offer(own | dict(presets()), CUSTOM if own else self._start.name)

    def _choose_preset(self) -> None:
        if self.preset.value != CUSTOM and self._may_discard():
            self._change_to(find_rules(self.preset.value, self._season))
        else:
            self._offer_presets()

    def _build_page(self) -> None:
        """Rebuild the visible page, since it may depend on changes made on another."""
        self.page.hide()
        self.page.deleteLater()
        index = self.tabs.currentIndex()
        season = with_members(self._season, self._draft)
        self.page = _PAGES[self.tabs.tabText(index)](self._draft, season)
        layout = self.tabs.currentWidget().layout()
        assert layout is not None
        layout.addWidget(self.page)
        self.page.show()
        self.page.changed.connect(self._review)
        self._review()

    def _review(self) -> None:
        self._draft = rules = self.page.rules
        self._preview_title.setText("The table now" if rules.has_table else "The ties so far")
        self._show_problem(self.page.problem or _first_fault(rules, self._season))
        if self.problem.text():
            self.preview.job.cancel()
        else:
            self.preview.show_table(self._project_under(rules))
        if layout := self.layout():
            order_tabs(layout)  # A change may have added fields.

    def _show_problem(self, problem: str) -> None:
        self.problem.setText(problem)
        for needs_sound_rules in (self.apply_button, self.save_button, self.preview):
            needs_sound_rules.setEnabled(not problem)

    def _open(self) -> None:
        folder = str(last_folder())
        chosen, _ = QFileDialog.getOpenFileName(self, "Open rules", folder, "Rules (*.toml)")
        if chosen:
            remember_folder(Path(chosen))
            rules = read_rules(Path(chosen), self._season)
            if self._may_discard():
                self._change_to(rules)

    def _save(self) -> None:
        rules = self.rules
        stem = "-".join(re.findall(r"\w+", rules.title.lower())) or "rules"
        path = ask_where_to_save(self, "Save rules", stem, {".toml": "Rules"})
        save_rules(_fitted(rules, self._season), path)
        self._saved = rules


def _first_fault(rules: Rules, season: Season) -> str:
    """Say what is wrong with the rules, naming the stage and the tie in place of a file's keys."""
    try:
        check_rules(rules, season.teams)
        if rules.table.groups:
            groups_of(season, rules.table)
    except InputError as error:
        found = re.fullmatch(_KEYED_FAULT, str(error), re.DOTALL)
        assert found is not None
        stage = rules.stages[int(found["stage"])] if found["stage"] else None
        fault = found["fault"]
        is_unclear = stage and len(rules.stages) > 1 and f'"{stage.name}"' not in fault
        where = stage.name if stage and is_unclear else ""
        if found["tie"] and isinstance(stage, KnockoutStage):
            where = stage.ties[int(found["tie"])].name
        return f"{where}: {fault}" if where else fault[0].upper() + fault[1:]
    return ""


def _fitted(rules: Rules, season: Season) -> Rules:
    """Drop the zones, play-offs and teams that do not fit this season, as the forecast does."""
    season = with_members(season, rules)
    teams, size = season.teams, season.place_count
    shown = tuple(zone for zone in zones_for(rules, season) if zone.round is None)
    if any(abs(p) > (len(teams) if z.table else size) for z in rules.zones for p in z.places):
        rules = replace(rules, zones=shown)
    names = {None, *(zone.name for zone in shown)}

    def fits(stage: Stage) -> bool:
        if not isinstance(stage, KnockoutStage) or stage.decides_title:
            return True
        return max(stage.entry_places, default=0) <= size and {*stage.joins} <= names

    named = {
        key: tuple(team for team in getattr(rules, key) if team in teams)
        for key in ("given_order", "ineligible", "hosts")
    }
    return replace(rules, stages=tuple(filter(fits, rules.stages)), **named)
