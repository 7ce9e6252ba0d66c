"""The bar that offers the what-ifs and, once there is a scenario, chooses the one shown."""

from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from runin.competition.scenario import BASELINE
from runin.project.edits.scenarios import scenario_words, shown_name, with_active
from runin_app.state.document import Document
from runin_app.widgets.command_menu import CommandMenu
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import ElidedLabel

_MENU = (
    ("whatif.wins", "whatif.nudge"),
    ("whatif.learn",),
    ("scenario.new", "scenario.duplicate", "scenario.rename", "scenario.delete"),
    ("scenario.compare",),
    ("whatif.clear_all",),
)


class ScenarioBar(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.summary = ElidedLabel(tone="whatif")
        self.choice = QComboBox(minimumContentsLength=13)
        self.choice.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.choice.setAccessibleName("Scenario shown")
        self.more = QPushButton()
        self.more.setMenu(CommandMenu(self, _MENU))
        self.setLayout(row(self.summary, self.choice, self.more, gap=10))
        self.choice.activated.connect(self._choose)
        document.project_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        project = self._document.project
        names = [shown_name(scenario) for scenario in (BASELINE, *project.scenarios)]
        if names != [self.choice.itemText(index) for index in range(self.choice.count())]:
            self.choice.clear()
            self.choice.addItems(names)
        self.choice.setVisible(bool(project.scenarios))
        # The list often reads "What-if", which the button beside it should not echo.
        self.more.setText("Options  " if project.scenarios else "What if…  ")
        self.choice.setCurrentIndex(0 if project.active is None else project.active + 1)
        self.summary.setText("" if project.active is None else scenario_words(project.scenario))

    def _choose(self, index: int) -> None:
        project = with_active(self._document.project, index - 1 if index else None)
        self._document.edit(f"Show {shown_name(project.scenario)}", project, merge="scenario")
