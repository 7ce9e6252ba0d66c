"""The Export dialog, in which the user chooses an item, a scenario and a file format."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSpinBox, QWidget

from runin.competition.rules import Zone
from runin.competition.scenario import BASELINE
from runin.competition.zones import zones_for
from runin.export.write import FORMATS
from runin.progress import Progress, part_of
from runin.project.edits.scenarios import shown_name
from runin.project.export_set import write_export
from runin.report.cards.build import build_card
from runin.report.cards.card_spec import CardSpec
from runin.report.catalogue import TABLES
from runin.report.content import Table
from runin.report.context import ReportContext
from runin.report.forecast_report import forecast_report, opening_of
from runin.report.provenance import league_title
from runin.report.report import Report
from runin.report.season_search import SimulatedSeason
from runin.simulation.setup import MAX_RUNS
from runin_app import theme
from runin_app.dialogs.export import save_export
from runin_app.dialogs.export.export_choices import (
    EXPLANATIONS,
    FORMAT_NAMES,
    GROUPS,
    SUFFIXES,
    ExportChoice,
)
from runin_app.dialogs.export.export_preview import ExportPreview
from runin_app.dialogs.export.repeat_check_box import RepeatCheckBox
from runin_app.dialogs.export.snapshot import Snapshot
from runin_app.state.document import Document
from runin_app.widgets.buttons import Segmented, button
from runin_app.widgets.forms import Form, combo
from runin_app.widgets.layout import Rule, column, row
from runin_app.widgets.plain_text import ElidedLabel, Label
from runin_app.widgets.table_view import copy_table
from runin_app.widgets.task import run_task

_PREVIEW_DOTS_PER_INCH = 130
_SPREADSHEET_ROWS = 1_048_576


class ExportDialog(Form):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:
        super().__init__(parent, "Export")
        self._snapshot, project = Snapshot(document), document.project
        teams = project.season.teams  # The selected team is the forecast's, which may lag behind.
        self._usual_team = 1 + (teams.index(document.team) if document.team in teams else 0)
        self._scenarios = [BASELINE, *project.scenarios]
        self._choices: dict[int, ExportChoice] = {}
        self.what = self._listing()
        self.scenario = combo("Scenario", list(map(shown_name, self._scenarios)))
        self.scenario.setCurrentIndex(0 if project.active is None else project.active + 1)
        self.team = combo("Team", ["Whole league", *teams])
        self._asked_team = 0  # The user's own choice, which an item about one team overrides.
        self._zones = [None, *zones_for(project.rules, project.schedule.season)]
        self.zone = combo("Zone", [z.name if z else "Zone most at stake" for z in self._zones])
        self.zone.setCurrentIndex(
            self._zones.index(document.zone) if document.zone in self._zones else 0
        )
        self.count = QSpinBox(minimum=1, maximum=MAX_RUNS, value=1000, suffix=" seasons")
        self.count.setAccessibleName("Number of seasons")
        self.count.setGroupSeparatorShown(True)
        self.format = Segmented("Format")
        self.heading, self.explanation = (
            ElidedLabel(kind="headline"),
            Label(tone="muted", wrap=True),
        )
        self.preview = ExportPreview()
        self.repeat = RepeatCheckBox(document)
        self.copy_button = button("Copy", self.copy)
        self.save_button = button("Save…", self.save, primary=True)
        right = column(
            row((self.heading, 1), self.scenario, self.team, self.zone, self.count),
            self.explanation,
            (self.preview, 1),
            Rule(),
            row(
                *(self.format, self.repeat, None),
                *(button("Close", self.reject), self.copy_button, self.save_button),
            ),
        )
        self.setLayout(row(self.what, (right, 1), gap=theme.MARGIN))
        self.setContentsMargins(*[theme.GAP + 4] * 4)
        self.save_button.setDefault(True)
        self.resize(1100, 640)
        self.what.setCurrentRow(min(self._choices))
        self.what.currentRowChanged.connect(self._refresh)
        self.scenario.activated.connect(self._refresh)
        self.team.activated.connect(self._choose_team)
        self.zone.activated.connect(self._refresh)
        self.count.valueChanged.connect(self._explain)
        self.finished.connect(self.preview.job.cancel)
        self._refresh()

    @property
    def choice(self) -> ExportChoice:
        return self._choices[self.what.currentRow()]

    def choose(self, title: str, kind: str) -> None:
        found = (n for n, each in self._choices.items() if (each.title, each.kind) == (title, kind))
        self.what.setCurrentRow(next(found))

    def save(self) -> None:
        choice, subject = self.choice, self._subject()
        suffix = SUFFIXES[choice.kind][self.format.index]
        path = save_export.choose_path(self, self._file_name(), [suffix])
        zone = self._zone()
        export = replace(
            choice.saved_as(path.name),
            team=self._team(),
            zone=zone and zone.name,
            scenario=self.scenario.currentText() if self.scenario.currentIndex() else None,
            seasons=self.count.value() if choice.is_of_seasons else 1,
        )

        def write(progress: Progress) -> list[str]:
            return write_export(export, path, subject(lambda _: progress(0)), progress)

        save_export.run_writer(self, path, write)
        self.repeat.remember(export)
        self.accept()

    def copy(self) -> None:
        if self.choice.kind == "picture":
            save_export.copy_picture(
                self, partial(_export_report, self._subject(), self.choice, ".png")
            )
        else:
            make = partial(_export_report, self._subject(), self.choice, ".csv")
            copy_table(run_task(self, "Copying…", make).tables[0])
            save_export.announce(self, "Copied the table")
        self.accept()

    def _listing(self) -> QListWidget:
        listing = QListWidget()
        listing.setAccessibleName("What to export")
        listing.setFixedWidth(230)
        for title, choices in GROUPS.items():
            heading = QListWidgetItem(title, listing)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(theme.font("caps"))
            heading.setForeground(theme.colour("muted"))
            heading.setTextAlignment(Qt.AlignmentFlag.AlignBottom)
            heading.setSizeHint(listing.fontMetrics().size(0, title) * 1.7)
            for choice in choices:
                if choice.item is TABLES["changes"] and len(self._scenarios) == 1:
                    continue
                if choice.item and not choice.item.suits(self._snapshot.project.rules):
                    continue
                self._choices[listing.count()] = choice
                listing.addItem(f"  {choice.title}")
        return listing

    def _choose_team(self, index: int) -> None:
        self._asked_team = index
        self._refresh()

    def _refresh(self) -> None:
        choice = self.choice
        self.team.setCurrentIndex(self._asked_team)
        if choice.needs_team and not self.team.currentIndex():
            self.team.setCurrentIndex(self._usual_team)
        self.heading.setText(choice.title)
        self.scenario.setVisible(len(self._scenarios) > 1)
        self.team.setVisible(choice.uses_team)
        self.zone.setVisible(self._uses_zone())
        self.count.setVisible(choice.is_of_seasons)
        self.format.set_options([FORMAT_NAMES.get(s, s[1:].upper()) for s in SUFFIXES[choice.kind]])
        self.copy_button.setVisible(choice.item is not None)
        self._explain()
        self.preview.prepare(partial(_preview, self._subject(), choice))

    def _explain(self) -> None:
        choice, project = self.choice, self._snapshot.project
        text = EXPLANATIONS[choice.kind]
        if choice.is_of_seasons:
            season = project.setup().season
            each = len(season.teams if choice.kind == "seasons" else season.remaining)
            if choice.kind == "scorelines":
                each += sum(len(stage.ties) for stage in project.rules.knockouts) - len(season.ties)
            if (rows := each * self.count.value()) >= _SPREADSHEET_ROWS:
                text = f"About {rows:,} rows: too many for a spreadsheet, but not for R or pandas."
        self.explanation.setText(text)

    def _team(self) -> str | None:
        return (
            self.team.currentText() if self.team.currentIndex() and self.choice.uses_team else None
        )

    def _uses_zone(self) -> bool:
        return self.choice.uses_zone(has_team=self._team() is not None)

    def _zone(self) -> Zone | None:
        return self._zones[self.zone.currentIndex()] if self._uses_zone() else None

    def _subject(self) -> Callable[[Progress], ReportContext]:
        scenario = self._scenarios[self.scenario.currentIndex()]
        return partial(
            self._snapshot.subject, scenario=scenario, team=self._team(), zone=self._zone()
        )

    def _file_name(self) -> str:
        project, scenario = self._snapshot.project, self.scenario
        words = [
            league_title(project.name, project.setup()),
            scenario.currentText() if scenario.currentIndex() else None,
            self._team(),
            self.choice.title.lower(),
        ]
        return " ".join(filter(None, words))


def _export_report(
    subject: Callable[[Progress], ReportContext],
    choice: ExportChoice,
    suffix: str,
    progress: Progress,
) -> Report:
    holds = FORMATS[suffix].holds
    return forecast_report(
        subject(part_of(progress, 0, 2)), holds, choice.item, part_of(progress, 1, 2)
    )


def _preview(
    ask: Callable[[Progress], ReportContext], choice: ExportChoice, progress: Progress
) -> Table | QImage:
    subject = ask(progress)
    if choice.is_of_seasons:
        season = SimulatedSeason(subject.forecast, subject.forecast.sample, 0, 1)
        return season.table() if choice.kind == "seasons" else season.scorelines()
    if choice.kind == "page":
        from runin.export.image import card_bytes

        card = build_card(subject, CardSpec("table", "portrait"))
        return save_export.image_from(card_bytes(card))
    is_drawn = choice.kind in ("report", "picture")
    item = choice.item or opening_of(subject, "picture" if is_drawn else "table")
    report = forecast_report(subject, "picture", item, progress)
    if is_drawn:
        return save_export.image_of(report, progress, _PREVIEW_DOTS_PER_INCH)
    return report.tables[0]
