"""What a tab shows, as plain values, and whether a newly opened window would show the same."""

import dataclasses
from collections import Counter
from itertools import permutations

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtWidgets import QAbstractItemView, QApplication, QLabel, QWidget

from runin.competition.scenario import BASELINE
from runin.errors import InputError
from runin.simulation.run import simulate
from runin_app.charts.chart_view import ChartView
from runin_app.shell.tab_stack import Tabs
from runin_app.state.document import Document
from runin_app.state.forecaster import STOPPED
from runin_app.state.jobs import Job
from runin_app.tabs.matches.importance_column import Importance
from runin_app.tabs.round.story_panel import StoryPanel
from runin_app.widgets.buttons import Segmented
from runin_app.widgets.table_view import TableView


def assert_fresh(window, titles, qtbot, stopped):
    document = window.document
    window.show_view(titles[0])  # Leaving a typed score pins it, so before the project is copied.
    QApplication.processEvents()
    if document.forecaster.problem == STOPPED:
        document.forecaster.request(document.project)
    holder = QWidget()
    twin = Document(document.project, holder)
    tabs = Tabs(twin)
    tabs.setParent(holder)
    tabs.resize(window.tabs.size())
    holder.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    holder.show()
    try:
        for title in titles:
            view = window.show_view(title)
            _resume(view, title, stopped)
            _wait_for_quiet(window.tabs, document, qtbot)
            _assert_forecast_is_fresh(document)
            copy = tabs.show_view(title)
            qtbot.waitUntil(lambda: twin.forecaster.is_settled)
            if document.forecast is not None or not view.needs_forecast:
                _copy_choices(view, copy, title)
            _wait_for_quiet(tabs, twin, qtbot)
            if title == "Team" and view.page is not None and view.isVisible():
                copy._choose_rival(view.rival.team)
            shown, fresh = _contents(window.tabs), _contents(tabs)
            assert shown == fresh, (
                title,
                *(list(a - b)[:3] for a, b in permutations([shown, fresh])),
            )
    finally:
        twin.forecaster.shut_down()
        holder.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _assert_forecast_is_fresh(document):
    try:
        baseline = simulate(document.project.setup(BASELINE))
        fresh = simulate(document.project.setup())
    except InputError as error:
        assert document.forecast is None and document.forecaster.problem == str(error)
    else:
        assert np.array_equal(document.forecast.position_chances, fresh.position_chances)
        assert np.array_equal(document.baseline.position_chances, baseline.position_chances)


def _resume(view, title, stopped):
    """Start again whatever the user stopped, and take away what was half typed."""
    if title == "Accuracy" and view.page.start_button.isVisible():
        view.page.start_button.click()
    elif title == "Timeline" and stopped:
        view._asked = None
        view.invalidate()
    elif title == "This round":
        view.matches.box.cancel()
        view._say_hint()
    elif title == "Matches":
        view.fixtures.box.cancel()
        view.hint.clear()


def _copy_choices(view, copy, title):
    """What the user chose to look at is no part of the project."""
    document, twin = view.document, copy.document
    if document.chosen_team:
        twin.select_team(document.chosen_team)
    QApplication.processEvents()
    twin.select_zone(document.zone and document.zone.name)
    twin.select_fixture(document.fixture)
    if title == "Timeline":
        copy._usual = view._usual
    elif title == "Accuracy":
        copy.seasons._shares = view.seasons._shares
        view.seasons.zone.setCurrentIndex(0)
        view.seasons.zone.activated.emit(0)
    elif title == "Matches":
        copy.team.set_team(view.team.team)
        copy.edited_only.setChecked(view.edited_only.isChecked())
        view.side.show_standings()
    chosen = {each.accessibleName(): each.index for each in view.findChildren(Segmented)}
    for each in copy.findChildren(Segmented):
        each.set_index(chosen.get(each.accessibleName(), 0))
        each.chosen.emit(each.index)
    copy.invalidate()


def _wait_for_quiet(tabs, document, qtbot):
    view, forecaster = tabs.current_view, document.forecaster
    page = getattr(view, "page", None)
    owner = page if isinstance(page, QWidget) else view
    jobs = [*owner.findChildren(Job), *forecaster.findChildren(Job)]
    pausing = (view, forecaster, *view.findChildren(Importance))
    direct = Qt.FindChildOption.FindDirectChildrenOnly
    timers = [timer for each in pausing for timer in each.findChildren(QTimer, options=direct)]

    def is_quiet():
        # The round's story is laid out a few parts at a time, after its job has ended.
        filling = [t for each in view.findChildren(StoryPanel) for t in each.findChildren(QTimer)]
        return not any(j.busy for j in jobs) and not any(t.isActive() for t in timers + filling)

    qtbot.waitUntil(is_quiet, timeout=300_000)


def _contents(tabs):
    found = []
    hint = getattr(tabs.current_view, "hint", None)
    for widget in tabs.findChildren(QWidget):
        if not widget.isVisible() or widget is hint:
            continue
        if isinstance(widget, ChartView):
            found.append(_plain(widget.plot.chart))
        elif isinstance(widget, TableView):
            found.append(_plain(widget.table))
        elif isinstance(widget, QAbstractItemView):
            found += _cells(widget.model())
        elif isinstance(widget, QLabel):
            found.append(widget.text())
    return Counter(map(repr, found))  # The user may have sorted a table.


def _cells(model):
    roles = Qt.ItemDataRole
    return [
        [
            model.index(row, column).data(role)
            for column in range(model.columnCount(model.index(-1, -1)) if _is_table(model) else 1)
            for role in (roles.DisplayRole, roles.AccessibleTextRole, roles.ToolTipRole)
        ]
        for row in range(model.rowCount())
    ]


def _is_table(model):
    return not model.inherits("QAbstractListModel")


def _plain(value):
    if dataclasses.is_dataclass(value):
        return [_plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(each) for each in value]
    return None if callable(value) else value
