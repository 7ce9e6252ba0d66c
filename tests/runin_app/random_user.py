"""Someone who clicks and types at random in the real window."""

import random
from itertools import count

from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices, QPdfWriter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QColorDialog,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QTabBar,
    QWidget,
)

from runin.analysis.clinching.proofs import proofs_of
from runin.analysis.events.event_chance import event_chance
from runin.competition.scenario import Scenario
from runin.project.storage.project_file import load_project
from runin.report.text.event_sentences import answer_sentence
from runin.simulation.run import simulate
from runin_app.charts.plot import Plot
from runin_app.dialogs.ask_dialog import AskDialog
from runin_app.dialogs.export import print_dialog
from runin_app.dialogs.export.card_dialog import CardDialog
from runin_app.dialogs.export.repeat_check_box import RepeatCheckBox
from runin_app.dialogs.league.results_sheet import ResultsSheet
from runin_app.dialogs.league.teams_dialog import TeamsDialog
from runin_app.shell.season_slider import SeasonSlider
from runin_app.shell.tab_stack import TITLES
from runin_app.shell.window import MainWindow
from runin_app.state.document import Document
from tests.runin.project.small import write_results

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
ARROWS = (Key.Key_Up, Key.Key_Down, Key.Key_Down, Key.Key_Left, Key.Key_Right)
KEYS = (*ARROWS, Key.Key_PageDown, Key.Key_Home, Key.Key_End, Key.Key_Delete, Key.Key_Space)
TYPED = ("h", "d", "a", "u", "n", "21\r", "0-0\r", "1-9\r", "3-\r", "4")
LIVE = ("1-0 60'", "0-0 HT", "2-2r 90+3", "0-3 1", "1-1 105", "1-1 pens", "1-0 130", "4-4")
NAMES = ("Ashby", "Brill", "<b>A & B</b>", "", "  ", "3", "0, 50", "x" * 90)
TEXT_BOXES = (QLineEdit, QPlainTextEdit)
POINTED_AT = (QAbstractItemView, QTabBar, Plot, SeasonSlider)
CONTROLS = (QAbstractButton, QComboBox, QAbstractSpinBox, *TEXT_BOXES, *POINTED_AT)
NEVER = ("league.get", "league.refresh", "file.quit", "theme.system")  # No network; no end.
OFTEN = ("edit.undo", "edit.undo", "edit.redo", "rules.", "league.results", "league.teams", "cut.")
WEEKLY = ("export.share", "export.share", "view.changes", "league.next", "file.add_evidence")
RUNS, WAIT = 600, 120_000


def open_window(project, path=None):
    window = MainWindow(Document(project, path=path))
    window.resize(1366, 700)
    window.show()
    window.activateWindow()
    return window


def check_answer(dialog, project):
    if dialog.answer is not None:
        fresh = simulate(project.setup())
        answer = event_chance(dialog.question, fresh, lambda: proofs_of(fresh))
        assert dialog.sentence.text() == answer_sentence(answer, fresh.setup)


class User:
    def __init__(self, sources, folder, monkeypatch, qtbot, seed):
        self.sources, self.folder, self.random = [*map(str, sources)], folder, random.Random(seed)
        self.pick, self.window = self.random.choice, None
        self.diary = []  # What was done, for the report of a failure.
        self.has_stopped, self.qtbot = False, qtbot
        self.rounds = count(4)  # Those played in weekly.csv, which the sources start with three of.
        self.theirs = {}  # The scenario that another window saved in each file, unseen by this one.
        wait = QDialog.exec
        # A progress dialog is left to finish: giving up would make the run depend on timing.
        monkeypatch.setattr(
            QDialog,
            "exec",
            lambda d: wait(d) if type(d).__name__ == "_TaskDialog" else self.fill(d),
        )
        monkeypatch.setattr(QMessageBox, "exec", lambda box: self.answer(box))
        monkeypatch.setattr(QColorDialog, "getColor", lambda colour, *_: colour.darker())
        monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
        paper = str(folder / "printed.pdf")
        monkeypatch.setattr(print_dialog, "choose_printer", lambda *_: QPdfWriter(paper))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", self.name_a_file)
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (self.a_source(), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([self.a_source()], ""))

    def act(self):
        weights = {self.command: 8, self.use_tab: 8, self.change_tab: 4, self.pin: 3, self.drag: 2}
        weights |= {self.open: 1.5, self.change_model: 1, self.save: 0.5, self.resize: 0.5}
        weights |= {self.organise: 2, self.go_live: 3, self.ask: 1, self.weekly_command: 2}
        weights |= {self.take_in_a_round: 1.5, self.work_in_another_window: 1, self.undo_all: 1}
        action = self.random.choices(list(weights), list(weights.values()))[0]
        self.diary.append(action.__name__)
        document, steps = self.window.document, len(self.diary)
        before, history = document.project, document._done
        depth = len(history)
        action()
        for stray in (QApplication.activePopupWidget(), *self.window.findChildren(QDialog)):
            if stray is not None:
                stray.close()
        is_new = action != self.undo_all and "edit.redo" not in self.diary[steps:]
        if is_new and document._done is history and len(history) > depth:
            self.check_undo(before, len(history) - depth)
        self.check_their_work(has_agreed="> Replace" in self.diary[steps:])
        if document.project.runs > RUNS:  # Like any edit, this abandons the forecast under way.
            document.edit("Fewer runs", replace(document.project, runs=RUNS))

    def check_undo(self, before, steps):
        document = self.window.document
        after = document.project
        if self.random.random() < 0.3:  # Not always, as it starts the forecast again.
            for move, expected in ((document.undo, before), (document.redo, after)):
                for _ in range(steps):
                    move()
                assert document.project == expected

    def check_their_work(self, has_agreed):
        for path, scenario in [*self.theirs.items()]:
            is_seen = any(each.name == scenario for each in self.window.document.project.scenarios)
            if has_agreed or is_seen:
                del self.theirs[path]
            else:
                assert scenario in [each.name for each in load_project(path).scenarios]

    def command(self):
        actions = self.window.menus.actions
        names = [name for name in actions if actions[name].isEnabled() and name not in NEVER]
        weights = [1 + 3 * sum(name.startswith(often) for often in OFTEN) for name in names]
        name = self.random.choices(names, weights)[0]
        if name == "file.paste":
            QApplication.clipboard().setText(self.pick(["A 1-0 B\nB 2-2 C\nC 0-3 A", "?", ""]))
        self.diary.append(name)
        actions[name].trigger()

    def organise(self):
        self.window.menus.actions[self.pick(["league.results", "league.teams"])].trigger()

    def run(self, name):
        self.diary.append(name)
        self.window.menus.actions[name].trigger()

    def settle(self):
        forecaster = self.window.document.forecaster
        self.qtbot.waitUntil(
            lambda: forecaster.is_settled or bool(forecaster.problem), timeout=WAIT
        )

    def weekly_command(self):
        self.settle()
        self.run(self.pick(WEEKLY))

    def go_live(self):
        self.change_tab(title := self.pick(["This round", "Matches"]))
        self.settle()
        self.qtbot.wait(50)
        view = self.window.current_view
        matches = view.fixtures if title == "Matches" else view.matches
        for _ in range(2 * matches.isVisible()):
            matches.setFocus()
            self.diary.append(typed := self.pick(LIVE))
            for key in (Key.Key_Down, *typed, Key.Key_Return, Key.Key_Escape):
                QTest.keyClick(matches.focusWidget() or matches, key)

    def ask(self):
        """Build a question, and go on working with it open."""
        self.settle()
        self.run("view.ask")
        if (dialog := self.window.findChild(AskDialog)) is not None:
            for _ in range(5):
                self.use_one_of(dialog)
            self.pick([self.go_live, self.drag, self.open, self.organise, self.undo_all])()
            self.settle()
            if dialog.isVisible():
                self.qtbot.waitUntil(lambda: not dialog.job.busy, timeout=WAIT)
                check_answer(dialog, self.window.document.project)

    def take_in_a_round(self):
        weekly = write_results(self.folder / "weekly.csv", next(self.rounds) % 11)
        if str(weekly) not in self.window.document.project.origin.files:
            self.window.open_sources([str(weekly.with_suffix(".runin"))])
        self.run(self.pick(["file.reload", "file.update"]))
        self.settle()
        self.run("view.changes")

    def work_in_another_window(self):
        """Save a scenario from a second window on this project, and then save in the first."""
        if self.window.document.path is None:
            self.save()
        if (path := self.window.document.path) is None:
            return
        other = open_window(project := load_project(path), path)
        scenario = Scenario(f"Theirs {len(self.diary)}")
        other.document.edit("Theirs", replace(project, scenarios=(*project.scenarios, scenario)))
        other.menus.actions["file.save"].trigger()
        self.theirs[path] = scenario.name
        assert other.close()
        other.deleteLater()
        # Real windows are separate processes. Here, closing one has stopped the other's jobs.
        self.window.document.forecaster.request(self.window.document.project)
        self.has_stopped = True
        self.window.activateWindow()
        self.pick([self.save, self.save, self.go_live, lambda: self.run("file.update")])()

    def undo_all(self):
        document = self.window.document
        latest, first = document.project, document._done[0].project
        steps = len(document._done) - 1
        for name, expected in (("edit.undo", first), ("edit.redo", latest)):
            for _ in range(steps):
                self.window.menus.actions[name].trigger()
            assert document.project == expected

    def use_tab(self):
        for _ in range(3):
            self.use_one_of(self.window.tabs)

    def change_tab(self, title=None):
        bar = self.window.tabs.bar
        QTest.mouseClick(
            bar, LEFT, pos=bar.tabRect(TITLES.index(title or self.pick(TITLES))).center()
        )

    def pin(self):
        self.change_tab("Matches")
        for _ in range(3):
            self.use(self.window.current_view.fixtures)

    def drag(self):
        slider = self.window.header.cut_off.slider
        QTest.mousePress(slider, LEFT, pos=self.point_in(slider))
        for _ in range(3):
            QTest.mouseMove(slider, point := self.point_in(slider))
            QApplication.processEvents()
        QTest.mouseRelease(slider, LEFT, pos=point)

    def open(self):
        self.window.open_sources([self.a_source()])

    def change_model(self):
        self.window.menus.actions["model.settings"].trigger()
        for _ in range(2):
            self.use_one_of(QApplication.activePopupWidget())

    def save(self):
        steps, document = len(self.diary), self.window.document
        self.run("file.save")
        if document.path is not None and "> Cancel" not in self.diary[steps:]:
            assert load_project(document.path) == document.project and not document.is_dirty
            self.sources.append(str(document.path))

    def resize(self):
        self.window.resize(self.random.randint(1000, 1600), self.random.randint(540, 900))

    def fill(self, dialog):
        """In place of `exec`: use some of its controls, then mostly its main button."""
        self.diary.append(type(dialog).__name__)
        dialog.setModal(True)
        dialog.show()
        if isinstance(dialog, ResultsSheet):
            for key in self.pick(["21\r", "0-0\r", "1-4\r30\r"]):
                QTest.keyClick(dialog.focusWidget(), Key.Key_Return if key == "\r" else key)
        elif isinstance(dialog, TeamsDialog):
            self.use(dialog.teams)
            dialog.name.setText(f"{self.pick(NAMES)} {self.random.randint(1, 99)}")
            self.use(self.pick([dialog.rename_button, dialog.withdraw_button]))
        elif isinstance(dialog, CardDialog):
            dialog.findChild(RepeatCheckBox).setChecked(True)
        for name in ("preset", "grid", "name"):  # The controls that these dialogs are for.
            if isinstance(control := getattr(dialog, name, None), CONTROLS):
                self.use(control)
        for _ in range(self.random.randint(1, 8)):
            QApplication.processEvents()
            if dialog.isVisible():
                self.use_one_of(dialog)
        main = [b for b in dialog.findChildren(QPushButton) if b.property("primary")]
        if main and main[0].isVisible() and self.random.random() < 0.85:
            QTest.mouseClick(main[0], LEFT)
        if dialog.isVisible():
            QDialog.done(dialog, 0)
        return dialog.result()

    def answer(self, box):
        self.diary.append(box.text())
        assert "would not open again" not in box.text()
        if buttons := box.buttons():
            chosen = self.pick([each for each in buttons if each.text() != "Cancel"] * 4 + buttons)
            self.diary.append(f"> {chosen.text()}")
            chosen.click()

    def use_one_of(self, parent):
        usable = [
            each
            for each in parent.findChildren(QWidget)
            if isinstance(each, CONTROLS) and each.isVisible() and each.isEnabled()
            if not isinstance(each.parent(), CONTROLS)
            if not (isinstance(each, QPushButton) and (each.menu() or each.text() == "Cancel"))
        ]
        weights = [4 if isinstance(each, POINTED_AT) else 1 for each in usable]
        if usable:
            self.use(self.random.choices(usable, weights)[0])

    def use(self, control):
        self.diary.append(f"{type(control).__name__} {control.accessibleName()}")
        control.setFocus()
        if isinstance(control, QAbstractButton):
            self.diary[-1] += control.text()
            self.has_stopped |= control.text() == "Stop"
            QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
        elif isinstance(control, QComboBox | QAbstractSpinBox):
            key = self.pick([Key.Key_Up, Key.Key_Down, Key.Key_Down])
            for _ in range(self.pick([1, 1, 2, 7])):
                QTest.keyClick(control, key)
        elif isinstance(control, QPlainTextEdit) and not control.isReadOnly():
            control.setPlainText("\n".join(f"Club {n}" for n in range(self.random.randint(1, 9))))
        elif isinstance(control, TEXT_BOXES):
            control.selectAll()
            QTest.keyClicks(control, self.pick(NAMES))
        else:
            surface = control.viewport() if hasattr(control, "viewport") else control
            QTest.mouseMove(surface, point := self.point_in(surface))
            QTest.mouseClick(surface, LEFT, pos=point)
            if isinstance(control, QAbstractItemView):
                for key in (self.pick(KEYS), *self.pick(TYPED)):
                    focus = control.focusWidget() or control
                    QTest.keyClick(focus, Key.Key_Return if key == "\r" else key)

    def point_in(self, widget):
        return QPoint(*(self.random.randint(1, max(n - 1, 1)) for n in widget.size().toTuple()))

    def a_source(self):
        self.diary.append(source := self.pick(self.sources))
        return source

    def name_a_file(self, parent, title, suggestion, filters):
        return str(self.folder / f"file-{self.random.randint(1, 3)}"), self.pick(
            filters.split(";;")
        )
