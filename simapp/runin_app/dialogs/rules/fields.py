"""The rules editor's input fields, which report the user's changes but not the program's."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialogButtonBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QScrollArea,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from runin.competition.rules import Rules
from runin.competition.season import MAX_NAME_LENGTH, Season
from runin.competition.stage_edits import with_stage
from runin_app import theme
from runin_app.widgets.buttons import Callback, button
from runin_app.widgets.layout import Part, column
from runin_app.widgets.plain_text import Label, literal, tip


class RulesPage(QWidget):
    """A page that edits part of the rules. Each field amends only its own part of `rules`."""

    changed = Signal()

    def __init__(self, rules: Rules, season: Season) -> None:
        super().__init__()
        self.rules, self.season = rules, season
        self.problem = ""  # Says why, if the fields cannot be turned into rules.

    def amend(self, rules: Rules, problem: str = "") -> None:
        self.rules, self.problem = rules, problem
        self.changed.emit()

    def amend_rules(self, **changes: object) -> None:
        self.amend(replace(self.rules, **changes), self.problem)

    def lay_out(self, *parts: Part, top: int = theme.GAP) -> None:
        layout = column(*parts, gap=10)
        layout.setContentsMargins(0, top, 0, 0)
        self.setLayout(layout)


class StageForm(RulesPage):
    """The form for one stage, which starts with its name."""

    def __init__(self, rules: Rules, season: Season, index: int) -> None:
        super().__init__(rules, season)
        self.index = index
        name = rules.stages[index].name
        self.name = QLineEdit(name, placeholderText=name, maxLength=max(len(name), MAX_NAME_LENGTH))
        self.name.setAccessibleName("Name of the stage")
        self.name.textChanged.connect(lambda text: self.amend_stage(name=text.strip() or name))

    def amend_stage(self, **changes: object) -> None:
        stage = replace(self.rules.stages[self.index], **changes)
        self.amend(with_stage(self.rules, self.index, stage), self.problem)


def order_tabs(layout: QLayout) -> None:
    """Make the Tab key follow the layout. Qt's own order is that in which widgets got a parent."""
    for before, after in pairwise(_fields(layout)):
        QWidget.setTabOrder(before, after)


def _fields(part: QLayout | QWidget | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _fields(item.widget() or item.layout())
    elif isinstance(part, QTabWidget):
        yield part.tabBar()
        for index in range(part.count()):
            yield from _fields(part.widget(index))
    elif isinstance(part, QDialogButtonBox):
        return  # It orders its own buttons, and stays last.
    elif isinstance(part, QScrollArea):
        yield from _fields(part.widget())
    elif part and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif part:
        yield from _fields(part.layout())


def spin_box(name: str, value: int, span: tuple[int, int], on_change: Callback) -> QSpinBox:
    made = QSpinBox(minimum=min(span[0], value), maximum=max(span[1], value), value=value)
    made.setAccessibleName(name)
    made.setFixedWidth(max(62, 44 + 9 * len(str(span[1]))))
    made.valueChanged.connect(lambda _: on_change())
    return made


def show_number(box: QSpinBox, value: int) -> None:
    with QSignalBlocker(box):
        box.setMaximum(max(box.maximum(), value))
        box.setValue(value)


def show_tick(box: QCheckBox, is_ticked: bool) -> None:
    with QSignalBlocker(box):
        box.setChecked(is_ticked)


def check_box(text: str, checked: bool, on_change: Callback) -> QCheckBox:
    made = QCheckBox(literal(text))
    made.setChecked(checked)
    made.toggled.connect(lambda _: on_change())
    return made


def plain_button(text: str, on_click: Callback, name: str = "") -> QPushButton:
    """Make a button that is never the dialog's default, so that Enter does not press it."""
    made = button(text, on_click)
    made.setAutoDefault(False)
    made.setAccessibleName(name)
    made.setToolTip(tip(name))
    return made


def form(*lines: tuple[str, QWidget | QLayout]) -> QFormLayout:
    made = QFormLayout(horizontalSpacing=theme.GAP, verticalSpacing=8)
    made.setContentsMargins(0, 0, 0, 0)
    for title, field in lines:
        made.addRow(Label(title), field)
    return made


def hint(text: str) -> Label:
    return Label(text, tone="muted", wrap=True)


def tab_widget(name: str) -> QTabWidget:
    """Make tabs whose bar alone takes the focus. As its proxy, it would trap the Tab key."""
    made = QTabWidget()
    made.setFocusProxy(None)  # type: ignore[arg-type]
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setAccessibleName(name)
    return made


def text_list(name: str) -> QListWidget:
    made = QListWidget()
    made.setAccessibleName(name)
    made.setWordWrap(True)
    made.setSpacing(2)
    made.setMinimumHeight(60)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    return made
