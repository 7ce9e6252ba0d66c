"""The pop-up panel that sets the model, its half-life, the number of runs and the seed."""

import math

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QFrame, QWidget

from runin.model.model_settings import DEFAULT_XI, ModelKind, half_life_days, xi_for_half_life
from runin.simulation.setup import MAX_RUNS
from runin_app.state.document import Document
from runin_app.widgets.buttons import Segmented
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import Label

KINDS: dict[ModelKind, str] = {
    "calibrated": "Allows for how little a few matches prove, so its chances can be trusted.",
    "classic": "Dixon and Coles’s model as published. It takes its ratings as exact, "
    "so it is overconfident.",
}
DECAYS = OWN, CHOSEN, NONE = ("Automatic", "Chosen", "Never")
SHORTEST_HALF_LIFE, LONGEST_HALF_LIFE, LARGEST_SEED = 3, 99_999, 10**15


class ModelPanel(QFrame):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("Model settings")
        self.setFixedWidth(420)
        self._document = document
        self.kind = Segmented("Model", ["Recommended", "Classic"])
        self._about = Label(kind="small", tone="muted", wrap=True)
        self._about.setMinimumHeight(30)
        self.decay = QComboBox()
        self.decay.setAccessibleName("How fast old results fade")
        self.decay.addItems(DECAYS)
        self.half_life = _number(
            "Days until a result counts half", SHORTEST_HALF_LIFE, LONGEST_HALF_LIFE, 10
        )
        self.half_life.setSuffix(" days")
        self.odds = QCheckBox("Use bookmakers’ odds")
        self.runs = _number("Simulated seasons", 1, MAX_RUNS, 10_000)
        self.runs.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.seed = _number("Shuffle number", 0, LARGEST_SEED, 1)
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=5)
        for title, field, hint in (
            ("Model", row(self.kind), self._about),
            (
                "Results fade",
                row(self.decay, (self.half_life, 1)),
                "A match this old counts half as much.",
            ),
            ("Odds", row(self.odds), "Where the files have them. Classic never does."),
            ("Seasons", row(self.runs), "How many are simulated. More are steadier."),
            ("Shuffle", row(self.seed), "The same number (the seed) gives the same figures."),
        ):
            form.addRow(Label(title, "strong"), field)
            note = Label(hint, "small", "muted") if isinstance(hint, str) else hint
            note.setContentsMargins(0, 0, 0, 6)
            form.addRow("", note)
        form.setContentsMargins(14, 14, 14, 8)
        self.setLayout(form)
        self.kind.chosen.connect(self._set_kind)
        self.odds.clicked.connect(self._set_odds)
        self.decay.activated.connect(self._set_decay)
        self.half_life.valueChanged.connect(self._set_decay)
        self.runs.valueChanged.connect(
            lambda runs: self._set("the number of seasons", runs=int(runs))
        )
        self.seed.valueChanged.connect(lambda seed: self._set("the shuffle", seed=int(seed)))
        document.project_changed.connect(self._fill)

    def showEvent(self, event: QShowEvent) -> None:
        self._document.end_merge()
        self._fill()
        self.focusNextChild()

    def _fill(self) -> None:
        if not self.isVisible():
            return
        project = self._document.project
        xi = project.model.xi
        self.kind.set_index(list(KINDS).index(project.model.kind))
        self._about.setText(KINDS[project.model.kind])
        self.decay.setCurrentText(OWN if xi is None else CHOSEN if xi else NONE)
        self.odds.setChecked(project.model.use_odds)
        self.odds.setEnabled(project.model.kind != "classic")
        self.half_life.setEnabled(bool(xi))
        self.half_life.setVisible(xi != 0)
        days = half_life_days(xi or DEFAULT_XI[project.model.kind])
        shown = (self.half_life, days), (self.runs, project.runs), (self.seed, project.seed)
        for box, value in shown:
            if not math.isclose(box.value(), round(value)):  # Else it would undo any typing.
                with QSignalBlocker(box):
                    box.setValue(value)

    def _set_kind(self, index: int) -> None:
        self._set("the model", model=replace(self._document.project.model, kind=list(KINDS)[index]))

    def _set_odds(self, is_on: bool) -> None:
        self._set("the use of odds", model=replace(self._document.project.model, use_odds=is_on))

    def _set_decay(self) -> None:
        rates = {OWN: None, CHOSEN: xi_for_half_life(self.half_life.value()), NONE: 0.0}
        model = replace(self._document.project.model, xi=rates[self.decay.currentText()])
        self._set("how results fade", model=model)

    def _set(self, what: str, **change: object) -> None:
        self._document.edit(f"Change {what}", replace(self._document.project, **change), merge=what)


def _number(name: str, least: float, most: float, step: float) -> QDoubleSpinBox:
    # Not a QSpinBox, which stops at 32 bits.
    box = QDoubleSpinBox(decimals=0, minimum=least, maximum=most, singleStep=step)
    box.setAccessibleName(name)
    box.setGroupSeparatorShown(True)
    box.setKeyboardTracking(False)
    return box
