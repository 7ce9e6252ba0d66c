from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtWidgets import QAbstractItemView, QApplication, QFileDialog, QHeaderView

from runin.project.edits.what_ifs import with_pin
from runin.report.palette import ROLES
from runin_app.charts.chart_view import ChartView
from runin_app.shell.tab_stack import TITLES
from runin_app.state.jobs import Job
from runin_app.tabs.season.season_grid import SeasonGrid
from runin_app.widgets.buttons import Segmented
from runin_app.widgets.document_window import document_window
from runin_app.widgets.forms import Form
from runin_app.widgets.picture_menu import ITEMS
from tests.runin.report.competitions import project_of


def choose(view, use):
    """Right-click the view, and choose an item of its menu."""
    target, at = view if isinstance(view, ChartView) else view.viewport(), QPoint(2, 2)
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(target, QContextMenuEvent(reason, at, target.mapToGlobal(at)))
    menu = QApplication.activePopupWidget()
    (action,) = (each for each in menu.actions() if each.text() == ITEMS[use])
    menu.hide()
    action.trigger()


def wait_until_still(qtbot, page):
    """Wait for the page's jobs, and for the layouts that their answers set off."""

    def is_still():
        before = [each.geometry() for each in page.findChildren(QAbstractItemView)]
        qtbot.wait(20)
        after = [each.geometry() for each in page.findChildren(QAbstractItemView)]
        return before == after

    def is_idle():
        return not any(job.busy for job in page.findChildren(Job))

    qtbot.waitUntil(lambda: is_idle() and is_still() and is_idle())


def walk(qtbot, page, seen):
    """Copy the alt text of every table and chart, and a picture of one of each class."""
    switches = [each for each in page.findChildren(Segmented) if each.isVisible()]
    buttons = [button for each in switches for button in each._group.buttons()]
    for button in [None, *buttons]:
        if button and button.isVisible() and not button.isChecked():
            button.click()
        wait_until_still(qtbot, page)
        views = [*page.findChildren(QAbstractItemView), *page.findChildren(ChartView)]
        for view in views:
            is_chart = isinstance(view, ChartView)
            if not view.isVisible() or isinstance(view, QHeaderView):
                continue
            if not (view.chart if is_chart else view.model().rowCount()):
                continue
            clipboard, size = QGuiApplication.clipboard(), view.size()
            clipboard.clear()
            choose(view, "alt text")
            assert 60 < len(clipboard.text()) <= 1000, view
            assert clipboard.text().startswith(document_window(view).document.project.name), view
            if type(view).__name__ not in seen:
                seen.add(type(view).__name__)
                choose(view, "copy")
                assert clipboard.image().width() > 400 and view.size() == size, view


def test_every_tab_and_dialog_gives_pictures_and_alt_text(
    window, qtbot, settle, monkeypatch, boxes
):
    document, seen, dialogs = window.document, set(), []
    fixture = document.forecast.season.remaining[0].fixture
    project = with_pin(document.project, fixture, (2, 0))
    document.edit("Pin", replace(project, runs=2000, history=()))
    settle(document, proofs=True)
    for title in TITLES:
        walk(qtbot, window.show_view(title), seen)

    def visit(dialog):
        dialog.show()
        qtbot.waitUntil(lambda: bool(dialog.table.table.columns))
        walk(qtbot, dialog, found := set())
        dialogs.append(found)
        dialog.reject()

    monkeypatch.setattr(Form, "exec", visit)
    for command in ("view.changes", "scenario.compare", "export.seasons"):
        window.run_command(command)
    assert seen >= {"SeasonGrid", "RoundList", "GameList", "FixtureList", "ChartView", "TableView"}
    assert dialogs == [{"TableView"}] * 3 and not boxes.shown


def test_a_tournaments_groups_bracket_and_route_give_pictures(window, qtbot, settle, boxes):
    window.document.open(project_of("world cup", 30, runs=500))
    settle(window.document, proofs=True)
    seen = set()
    for title in ("Season", "Team"):
        walk(qtbot, window.show_view(title), seen)
    assert seen >= {"SmallTables", "BracketView", "RouteView"} and not boxes.shown


def test_a_scrolled_table_is_saved_whole_with_its_alt_text(window, monkeypatch, tmp_path, qtbot):
    path, grid = tmp_path / "table.png", window.show_view("Season").grid
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    window.resize(1366, 540)
    window.header.setMinimumHeight(200)
    qtbot.waitUntil(lambda: grid.height() < 250)
    grid.verticalScrollBar().setValue(50)
    height = grid.height()
    choose(grid, "save")
    with Image.open(path) as image:
        assert image.height > 2 * 20 * grid.rowHeight(0)
        assert grid.rows[0].team in image.info["Description"] and "Seed" in image.info["Source"]
    assert (grid.height(), grid.verticalScrollBar().value()) == (height, 50)


def test_a_picture_of_a_painted_view_does_not_show_the_selection(window, qtbot, settle):
    document, tab = window.document, window.show_view("Season")
    settle(document)
    for team in document.project.season.teams[:2]:
        document.select_team(team)
        qtbot.waitUntil(lambda: not any(job.busy for job in tab.findChildren(Job)))
        choose(tab.findChild(SeasonGrid), "copy")
        image = QGuiApplication.clipboard().image()
        pixels = image.constBits().tobytes()  # Blue, green, red and alpha.
        assert pixels and 8 * bytes.fromhex("ff" + ROLES["selection"][0][1:])[::-1] not in pixels
