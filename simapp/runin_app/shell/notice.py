"""The placeholder that replaces a tab while there is no forecast, and says why."""

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from runin_app.state.document import Document
from runin_app.state.forecaster import STOPPED
from runin_app.widgets.buttons import button
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import Label, literal


class NoForecastNotice(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.heading = Label(kind="headline")
        self.reason = Label(tone="muted", wrap=True)
        self.reason.setFixedWidth(560)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.again = button("Forecast again", self._forecast_again, primary=True)
        self.calibrate = button("Use the recommended model", self._calibrate, primary=True)
        self.undo = button("", document.undo)
        remedies = row(self.again, self.calibrate, self.undo, None)
        text = column((None, 2), self.heading, self.reason, remedies, (None, 3), gap=14)
        self.setLayout(row(None, text, None))
        document.forecast_changed.connect(self._explain)
        document.forecaster.job.busy_changed.connect(self._explain)
        self._explain()

    def _explain(self) -> None:
        document = self._document
        problem = "" if document.forecaster.job.busy else document.forecaster.problem
        refused = bool(problem) and problem != STOPPED
        self.heading.setText("No forecast can be made" if refused else problem or "Forecasting…")
        self.heading.setAlignment(
            Qt.AlignmentFlag.AlignLeft if problem else Qt.AlignmentFlag.AlignHCenter
        )
        self.heading.set_tone("ink" if problem else "muted")
        self.reason.setText(problem if refused else "")
        self.reason.setVisible(refused)
        self.again.setVisible(problem == STOPPED)
        self.calibrate.setVisible(refused and document.project.model.kind == "classic")
        self.undo.setText(literal(f"Undo: {document.undo_description}"))
        self.undo.setVisible(bool(problem) and document.undo_description is not None)

    def _forecast_again(self) -> None:
        self._document.forecaster.request(self._document.project)

    def _calibrate(self) -> None:
        project = self._document.project
        model = replace(project.model, kind="calibrated")
        self._document.edit("Change the model", replace(project, model=model))
