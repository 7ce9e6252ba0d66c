"""The tab bar and its pages. Each tab is imported and built when it is first needed."""

from importlib import import_module

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QTabBar, QWidget

from runin_app import theme
from runin_app.shell.notice import NoForecastNotice
from runin_app.shell.scenario_bar import ScenarioBar
from runin_app.state.document import Document
from runin_app.tabs.view import View
from runin_app.widgets.layout import Rule, Stack, column, row
from runin_app.widgets.task import run_task

TITLES = ("Season", "This round", "Team", "Matches", "Timeline", "Ratings", "Accuracy")
OVERLAY_AFTER_MS = 350


def view_class(title: str) -> type[View]:
    """Import the class of the tab with this title."""
    name = title.split()[-1].lower()
    module = import_module(f"runin_app.tabs.{name}.{name}_tab")
    found: type[View] = getattr(module, f"{name.capitalize()}View")
    return found


class Tabs(QWidget):
    command_requested = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._views: dict[str, View] = {}
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.bar.setAccessibleName("Views")
        self.bar.setFont(theme.font("strong"))
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in TITLES:
            self.bar.addTab(title)
        self.scenarios = ScenarioBar(document)
        top = row(self.bar, None, self.scenarios)
        top.setAlignment(self.bar, Qt.AlignmentFlag.AlignBottom)
        top.setContentsMargins(theme.MARGIN - 12, 0, theme.MARGIN, 0)
        self.notice = NoForecastNotice(document)
        self._pages = Stack()
        self.setLayout(column(top, Rule(), (self._pages, 1), gap=0))
        self._pages.addWidget(self.notice)
        self.busy_overlay = _BusyOverlay(self)
        self._slow = QTimer(self, singleShot=True, interval=OVERLAY_AFTER_MS)
        self._slow.timeout.connect(self._cover)
        self._open(0, view_class(TITLES[0]))
        self.bar.currentChanged.connect(self._switch)
        document.forecast_changed.connect(self._turn_page)
        document.forecaster.job.busy_changed.connect(self._follow_work)

    @property
    def current_view(self) -> View:
        return self._current

    def show_view(self, title: str) -> View:
        self.bar.setCurrentIndex(TITLES.index(title))
        return self._current

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.busy_overlay.setGeometry(self._pages.geometry())

    def _switch(self, index: int) -> None:
        title = TITLES[index]
        if title in self._views:
            self._open(index, type(self._views[title]))
            return
        try:
            self._open(index, run_task(self, f"Opening {title}…", lambda _: view_class(title)))
        except Exception:
            self.bar.setCurrentIndex(TITLES.index(self._current.accessibleName()))
            raise

    def _open(self, index: int, kind: type[View]) -> None:
        title = TITLES[index]
        self.prepare(title, kind)
        self._current = self._views[title]
        self._turn_page()

    def prepare(self, title: str, kind: type[View]) -> None:
        """Build a view without showing it."""
        if title not in self._views:
            view = self._views[title] = kind(self._document)
            view.setAccessibleName(title)
            view.view_requested.connect(self.show_view)
            view.command_requested.connect(self.command_requested)
            self._pages.addWidget(view)
            view.ensurePolished()

    def _turn_page(self) -> None:
        is_empty = self._current.needs_forecast and self._document.forecast is None
        self._pages.setCurrentWidget(self.notice if is_empty else self._current)
        if self.busy_overlay.isVisible():
            self._cover()

    def _follow_work(self, busy: bool) -> None:
        if busy:
            self._slow.start()
        else:
            self._slow.stop()
            self.busy_overlay.hide()

    def _cover(self) -> None:
        self.busy_overlay.setGeometry(self._pages.geometry())
        self.busy_overlay.setVisible(
            self._document.forecast is not None and self._document.forecaster.job.busy
        )
        self.busy_overlay.raise_()


class _BusyOverlay(QWidget):
    """Fades figures that a slow forecast is about to replace. Clicks and keys pass through it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("paper", 0.55))
