"""The import report, which shows what was read and lets the user change the read options."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QPlainTextEdit, QTabWidget, QWidget

from runin.errors import InputError
from runin.progress import Cancelled
from runin.project.project import Project
from runin.readers.read_options import ImportReport, ReadOptions
from runin.report.import_report import headline, particulars, set_aside_table, sources_table
from runin_app.dialogs.importing.club_questions import ClubQuestions
from runin_app.dialogs.importing.importer import Importer
from runin_app.dialogs.importing.mapping_dialog import MappingDialog
from runin_app.state.menu_advice import advised_notes, error_text
from runin_app.widgets import messages
from runin_app.widgets.buttons import button
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import ElidedLabel, Label
from runin_app.widgets.table_view import TableView

ENCODINGS = {
    "Automatic": None,
    "UTF-8": "utf-8",
    "Western": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Mac": "mac-roman",
}


class ImportReportDialog(Form):
    """Shows how `project` was read. Without an importer, the report is read-only."""

    def __init__(
        self, parent: QWidget, project: Project, importer: Importer | None, *, is_open: bool
    ) -> None:
        super().__init__(parent, "Import report")
        self.project, self._importer = project, importer
        self._already_open = project if is_open else None
        self.title, self.headline = ElidedLabel(tone="muted"), Label(kind="headline")
        self.particulars = Label(tone="muted", wrap=True)
        self.pickers = {field: QComboBox() for field in ("division", "season", "encoding")}
        self._captions = {field: Label(field.capitalize()) for field in self.pickers}
        for field, picker in self.pickers.items():
            picker.setAccessibleName(field.capitalize())
            picker.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            picker.setMaximumWidth(260)
            picker.textActivated.connect(partial(self._choose, field))
        self.columns = button("Columns…", self._map_columns)
        self.columns.setAutoDefault(False)
        self.columns.setHidden(importer is None)
        self.clubs = ClubQuestions(self._reread)
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self.aside, self.sources = TableView("What was set aside"), TableView("What was read")
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("Report")
        for page in (self.notes, self.aside, self.sources):
            self.tabs.addTab(page, "")
        self._box, self.accept_button = self.buttons("Open")
        choosers = (w for f in self.pickers for w in (self._captions[f], self.pickers[f]))
        self.lay_out(
            column(self.title, self.headline, self.particulars, gap=4),
            row(*choosers, self.columns, None),
            self.clubs,
            (self.tabs, 1),
            self._box,
        )
        self.resize(860, 580)
        self._show()
        self.accept_button.setFocus()

    def _show(self) -> None:
        project, report = self.project, self.project.origin.report
        season = project.schedule.season
        self.title.setText(" ".join(dict.fromkeys((project.name, season.label))))
        self.headline.setText(headline(season, project.rules))
        self.particulars.setText(particulars(season, project.history, project.evidence))
        self._offer("division", report.divisions, report.division)
        self._offer("season", report.seasons[::-1], season.label)
        encoding = project.origin.options.encoding
        named = next((name for name in ENCODINGS if ENCODINGS[name] == encoding), encoding)
        garbled = encoding or not "".join(season.teams).isascii()
        self._offer("encoding", list(ENCODINGS) if garbled and project.origin.files else (), named)
        self.clubs.show_proposals(
            report if self._importer else ImportReport(), project.origin.options
        )
        # Only the first sentence is compared, because projects saved earlier end it differently.
        asked = tuple(p.note.rpartition(" Are ")[0] for p in report.proposals if self._importer)
        listed = [note for note in project.notes if not note.startswith(asked)]
        notes = [
            f"⚠  {text}" if note in report.warnings else text
            for note, text in zip(listed, advised_notes(project, listed), strict=True)
        ]
        self.notes.setPlainText("\n\n".join(notes) or "Every row was read as it stands.")
        self.aside.show_table(set_aside_table(report))
        self.sources.show_table(sources_table(report))
        counts = {
            "Notes": len(notes),
            "Rows set aside": sum(each.count for each in report.set_aside),
            "Files": len(report.sources),
        }
        for index, (name, count) in enumerate(counts.items()):
            self.tabs.setTabText(index, f"{name} ({count:,})")
        unchanged = project is self._already_open
        self.accept_button.setText("Close" if unchanged else "Open")
        self._box.button(QDialogButtonBox.StandardButton.Cancel).setHidden(unchanged)

    def _offer(self, field: str, choices: Sequence[str], chosen: str | None) -> None:
        picker = self.pickers[field]
        picker.clear()
        picker.addItems(choices)
        picker.setCurrentIndex(picker.findText(chosen or ""))
        for widget in (picker, self._captions[field]):
            widget.setHidden(len(choices) < 2 or self._importer is None)

    def _choose(self, field: str, text: str) -> None:
        options = self.project.origin.options
        if field == "division":  # Another division may not have this season.
            self._reread(replace(options, division=text, season=None))
        else:
            self._reread(
                replace(options, **{field: ENCODINGS[text] if field == "encoding" else text})
            )

    def _map_columns(self) -> None:
        assert self._importer
        options = self.project.origin.options
        with self._showing_read_errors():
            dialog = MappingDialog(self, self._importer.previews(self, options))
            if dialog.ask():
                self._reread(dialog.applied_to(options))

    def _reread(self, options: ReadOptions) -> None:
        assert self._importer
        with self._showing_read_errors():
            self.project = self._importer.read(self, options)
        self._show()

    @contextmanager
    def _showing_read_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            messages.warn(self, error_text(error))
        except Cancelled:
            pass
