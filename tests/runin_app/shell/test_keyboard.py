"""Every control of every tab and dialog has a spoken name, and Tab reaches it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QScrollBar,
    QTabBar,
    QTabWidget,
    QWidget,
)

from runin.project.edits.what_ifs import with_pin
from runin_app.dialogs.guide import Guide
from runin_app.shell.tab_stack import TITLES
from runin_app.state.jobs import Job
from runin_app.widgets.buttons import Segmented

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox)
DIALOGS = (
    *("league.new", "league.get", "league.results", "league.teams"),
    *("rules.edit", "rules.deduct", "rules.award", "export.dialog", "export.seasons"),
    *("whatif.wins", "whatif.nudge", "whatif.add", "whatif.date"),
    *("scenario.rename", "scenario.compare"),
)
UNCLEAR_FILES = (
    "Date,Home,Away,Score\n01/02/2026,Ashby,Brill,2-1\n02/01/2026,Brill,Ashby,0-0\n",
    "P,Q,R,S,T\nAl,Ashby,Brill,2,1\nBo,Corfe,Eyam,0,3\n",
)


def is_control(widget):
    is_part = isinstance(widget, QScrollBar | QHeaderView) or (
        isinstance(widget, QLineEdit | QAbstractButton)
        and isinstance(widget.parentWidget(), QAbstractSpinBox | QComboBox | QAbstractItemView)
    )
    # A button inside a date box has its own keys, as a combo box's arrow does.
    is_part |= isinstance(widget.parentWidget(), QLineEdit)
    takes_keys = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
    is_live = widget.isVisible() and widget.isEnabled()
    return is_live and not is_part and bool(takes_keys or isinstance(widget, CONTROLS))


def spoken_name(widget):
    named = widget.parentWidget() if isinstance(widget.parentWidget(), QTabWidget) else widget
    if isinstance(widget, QAbstractButton):
        return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
    return named.accessibleName()  # Qt would pass off a combo box's value as its name.


def faults_of(qtbot, top):
    controls = [w for w in top.findChildren(QWidget) if w.window() is top and is_control(w)]
    assert controls
    top.activateWindow()
    QApplication.processEvents()
    reached = set()
    for _ in range(2 * len(controls)):
        qtbot.keyClick(top.focusWidget() or top, Qt.Key.Key_Tab)
        reached.add(top.focusWidget())
    # Within a group of choices, the arrow keys take over.
    groups = [w.group() for w in reached if isinstance(w, QAbstractButton) and w.group()]
    reached.update(button for group in groups for button in group.buttons())
    return {
        f"{type(w).__name__} {spoken_name(w)!r} in {type(w.parentWidget()).__name__}: {fault}"
        for w in controls
        for fault, has_it in (
            ("no name", not any(map(str.isalnum, spoken_name(w)))),
            ("out of reach", w not in reached),
        )
        if has_it
    }


def faults_on_every_page(qtbot, holder):
    def faults():
        QApplication.processEvents()
        jobs = holder.findChildren(Job)
        qtbot.waitUntil(lambda: not any(job.busy for job in jobs), timeout=60_000)
        QApplication.processEvents()
        return faults_of(qtbot, holder.window())

    found = faults()
    for bar in holder.findChildren(QTabBar):
        for index in range(1, bar.count()):
            bar.setCurrentIndex(index)
            found |= faults()
    for choice in filter(QWidget.isVisible, holder.findChildren(Segmented)):
        for segment in choice.findChildren(QAbstractButton)[1:]:
            segment.click()
            found |= faults()
    return found


@pytest.fixture
def supposing(window, settle):
    """With a what-if, which brings more controls out."""
    document = window.document
    fixture = document.forecast.season.remaining[0].fixture
    document.edit("Pin", with_pin(document.project, fixture, "home"))
    document.select_fixture(fixture)
    settle(document, proofs=True)
    return window


def test_every_tab(qtbot, supposing):
    found = {title: faults_on_every_page(qtbot, supposing.show_view(title)) for title in TITLES}
    assert found == {title: set() for title in TITLES}


def test_every_dialog(qtbot, supposing, monkeypatch, tmp_path):
    found = {}

    def walk(dialog):
        if type(dialog).__name__ == "_TaskDialog":
            qtbot.waitUntil(lambda: not dialog.job.busy, timeout=60_000)
            return 0
        dialog.show()
        found[type(dialog).__name__] = faults_on_every_page(qtbot, dialog)
        dialog.done(0)
        return 0

    monkeypatch.setattr(QDialog, "exec", walk)
    for command in DIALOGS:
        supposing.run_command(command)
    supposing.run_command("help.guide")
    walk(supposing.findChild(Guide))
    for text in UNCLEAR_FILES:
        (path := tmp_path / "results.csv").write_text(text)
        supposing.open_sources([str(path)])
    QApplication.clipboard().setText("Ashby 2-1 Brill\nCorfe 0-0 Ashby")
    supposing.run_command("file.paste")
    panel = supposing.header.show_model_panel()
    found["ModelPanel"] = faults_of(qtbot, panel)
    panel.close()
    assert {"ChoiceDialog", "MappingDialog", "ImportReportDialog"} < found.keys()
    assert len(found) == len(DIALOGS) + 5
    assert {name: faults for name, faults in found.items() if faults} == {}
