"""The window's header, which shows the league, its format and rules, the cut-off and the model."""

from contextlib import suppress

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QWidget

from runin.progress import Cancelled
from runin.project.edits.authorship import has_source
from runin.readers.demo import demo_league
from runin_app import theme
from runin_app.shell.cutoff_control import CutoffControl
from runin_app.shell.model_panel import ModelPanel
from runin_app.state.document import Document
from runin_app.widgets.buttons import button, link
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import ElidedLabel, literal, tip


class Header(QWidget):
    command_requested = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.title = ElidedLabel(kind="title")
        self.assumption = ElidedLabel(tone="whatif")
        self.confirm = link("Confirm", self._confirm_format)
        self.confirm.setAccessibleName("Confirm the format")
        self.cut_off = CutoffControl(document)
        self.rules = link("", lambda: self.command_requested.emit("rules.edit"))
        self.rules.setToolTip(tip("See or change the tie-breakers, zones and format"))
        self.model = button("Settings  ▾", self.show_model_panel)
        self.model.setAccessibleName("Model settings")
        self.model.setToolTip(tip("How teams are rated, and how many seasons are simulated"))
        self.refresh = link("Refresh", lambda: self.command_requested.emit("league.refresh"))
        self.enter = link("Enter results", lambda: self.command_requested.emit("league.results"))
        self.export = button("Export…", lambda: self.command_requested.emit("export.dialog"))
        self.share = button("Share…", lambda: self.command_requested.emit("export.share"))
        self.share.setToolTip(tip("Make a picture to post"))
        self._panel: ModelPanel | None = None
        heading = row(self.title, self.assumption, self.confirm, None, gap=8)
        facts = row(self.cut_off.summary, self.rules, self.refresh, self.enter, None, gap=4)
        layout = row(
            (column(heading, facts, gap=0), 6),
            (self.cut_off.slider, 5),
            row(self.model, self.export, self.share),
            gap=24,
        )
        self.setLayout(layout)
        self.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, 2)
        self.cut_off.setParent(self)
        document.project_changed.connect(self._describe)
        document.forecast_changed.connect(self._offer_export)
        self._describe()
        self._offer_export()

    def show_model_panel(self) -> ModelPanel:
        panel = self._panel = self._panel or ModelPanel(self._document, self)
        panel.setWindowFlag(Qt.WindowType.Popup)
        panel.adjustSize()
        corner = QPoint(self.model.width() - panel.width(), self.model.height() + 4)
        panel.move(self.model.mapToGlobal(corner))
        panel.show()
        return panel

    def _confirm_format(self) -> None:
        """Accept the assumed format or, if newer results speak against it, ask which it is."""
        from runin_app.dialogs.importing.format_dialog import with_format_asked

        with suppress(Cancelled):
            project = with_format_asked(self, self._document.project, confirm=True)
            self._document.edit("Confirm the format", project)

    def _offer_export(self) -> None:
        for each in (self.export, self.share):
            each.setEnabled(self._document.forecast is not None)

    def _describe(self) -> None:
        project = self._document.project
        name, season = project.name, project.season.label
        self.title.setText(name if season in name else f"{name} {season}")
        assumption = project.rules.assumption
        self.assumption.setText(assumption)
        self.assumption.setVisible(bool(assumption))
        self.confirm.setVisible(bool(assumption))
        self.confirm.setToolTip(tip(f"This forecast holds {assumption}. Click if that is so."))
        rules = self.fontMetrics().elidedText(project.rules.title, Qt.TextElideMode.ElideRight, 190)
        self.rules.setText(literal(f"{rules} rules"))
        self.refresh.setVisible(project.origin.download is not None)
        is_typed = not has_source(project)
        is_demo = is_typed and project.history and project.history == demo_league().history
        self.enter.setVisible(is_typed and not is_demo)
        self.model.setText("Classic model  ▾" if project.model.kind == "classic" else "Settings  ▾")
