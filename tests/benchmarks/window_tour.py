"""Uses every feature of a running window, and reports the longest stall in each."""

import time
from functools import partial
from statistics import median

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from runin.competition.match import InPlay
from runin.project.edits.what_ifs import with_pin
from runin_app.shell.tab_stack import TITLES

ONLY_OPENED = (
    "rules.deduct", "rules.award", "league.get", "league.teams", "league.expect", "league.looks",
    "league.next", "whatif.add", "whatif.wins", "file.update", "file.evidence", "export.print",
)  # fmt: skip
PINS = 9


class Stopwatch:
    """A pulse on the UI thread: the longest gap between its beats is the longest stall."""

    def __init__(self):
        self.waiting = []  # Each nested loop, with the condition that ends it.
        self.pulse = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.pulse.timeout.connect(self.beat)
        self.pulse.start()
        self.last, self.last_cpu = time.perf_counter(), time.thread_time()
        self.stall = self.cpu = 0.0
        self.stalls = []

    def beat(self):
        now, cpu = time.perf_counter(), time.thread_time()
        self.cpu, self.last_cpu = max(self.cpu, cpu - self.last_cpu), cpu
        self.stall, self.last = max(self.stall, now - self.last), now
        if self.waiting and self.waiting[-1][1]():
            self.waiting[-1][0].quit()

    def wait(self, condition):
        self.waiting.append((loop := QEventLoop(), condition))
        loop.exec()
        self.waiting.pop()

    def pause(self, seconds):
        end = time.perf_counter() + seconds
        self.wait(lambda: time.perf_counter() > end)

    def report(self, what):
        print(f"{what} (longest stall {1000 * self.stall:.0f} ms, {1000 * self.cpu:.0f} of CPU)")
        self.stalls.append((self.stall, what))
        self.stall = self.cpu = 0.0

    def each(self, what, *steps, until=lambda: True):
        for step in steps:
            step()
            self.pause(0.08)
            self.wait(until)
        self.pause(0.05)
        self.report(what)


class Tour(Stopwatch):
    def __init__(self, window, folder):
        super().__init__()
        self.window, self.document, self.folder = window, window.document, folder

    def run(self, only_pins):
        self.wait(lambda: self.document.forecast is not None)
        self.pause(0.1)
        self.stall = self.cpu = 0.0
        self.pause(2.5)
        self.report("Proofs and imports after the launch")
        if only_pins:
            self.pins(title for title in TITLES[:-1] if title != "Timeline")
        else:
            if self.document.project.rules.title_knockout:
                self.tournament()
            self.tabs()
            self.pins(TITLES[:-1])
            self.drags()
            self.dialogs()
            self.files()
        worst = (f"{1000 * stall:.0f} ms ({what})" for stall, what in sorted(self.stalls)[:-4:-1])
        print("Longest stalls:", "; ".join(worst))

    def tournament(self):
        view = self.window.current_view
        for page, click in zip(
            view.pages, clicks(view.switch, *range(len(view.pages))), strict=True
        ):
            self.each(f"Opening {page.title}", click)
            for way in [self.pin_directly] + [self.pin_in_bracket] * (page.kind == "bracket"):
                what = way.__name__.replace("_", " ")
                self.report(f"{page.title}: {what} {self.pin(way)}")

    def tabs(self):
        for title in TITLES:
            view = self.window.show_view(title)
            self.pause(0.5)
            self.report(f"Opening {title}")
            if title == "Matches":
                self.each("Beside the fixtures", *clicks(view.side.pages, 1, 2, 0))
            elif title == "Accuracy":
                self.wait(lambda view=view: not view.page.job.busy)
                pages = clicks(view.choice, 1, 2, 0)
                self.each("Every backtest", *pages, until=lambda view=view: not view.page.job.busy)
            themes = (partial(self.window.run_command, f"theme.{x}") for x in ("dark", "light"))
            self.each(f"{title}: switching theme", *themes)

    def pins(self, titles):
        for title in titles:
            view = self.window.show_view(title)
            self.wait(partial(is_idle, view))
            self.stall = self.cpu = 0.0
            ways = {"a pin": self.pin_directly, "a live score": self.go_live}
            if title == "Timeline":
                del ways["a live score"]
            count = 3 if title == "Timeline" else PINS
            figures = (f"{name} {self.pin(way, count)}" for name, way in ways.items())
            self.report(f"{title}: {'; '.join(figures)}")

    def drags(self):
        for title in TITLES[:-1]:
            self.each(f"Back to {title}", partial(self.window.show_view, title))
            self.report(f"{title}: dragging the cut-off, {self.drag():.0f} answers a second")
        self.each("Back to Matches", partial(self.window.show_view, "Matches"))
        for way in (self.pin_by_key, self.pin_by_click):
            self.report(f"Matches: {way.__name__.replace('_', ' ')} {self.pin(way)}")

    def dialogs(self):
        self.each("Back to Season", partial(self.window.show_view, "Season"))
        for command in ONLY_OPENED:
            self.use_dialog(command)
        self.use_dialog("rules.edit", self.edit_rules)
        self.use_dialog("export.dialog", self.preview_exports)
        self.use_dialog("export.share", self.preview_cards)
        self.use_dialog("view.changes", self.compare_with_start)
        self.use_dialog("export.seasons", self.browse)
        self.use_dialog("league.new", self.type_teams)
        self.use_dialog("league.results", self.type_results)
        self.use_dialog("whatif.nudge", lambda box: self.each("Nudging", *[box.attack.stepUp] * 3))
        self.pin_directly(self.document.forecast.season.remaining[0].fixture)
        self.use_dialog("scenario.compare")
        self.undo_all()
        grid = self.window.show_view("Season").grid
        self.each("Copying a picture", partial(self.window.export_picture, grid, None, "copy"))
        for command in ("model.settings", "help.guide", "view.ask"):
            self.each(f"Opening {command}", partial(self.window.run_command, command))
            shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
            panel = next(each for each in shown if each is not self.window)
            if command == "view.ask":
                links = (link for link in panel.example_links if link.isVisible())
                self.each("Asking each example", *(link.click for link in links))
            panel.close()

    def files(self):
        QFileDialog.getSaveFileName = lambda *_: (str(self.folder / "saved"), "")
        self.use_dialog("export.dialog", self.write_reports)
        self.each("Saving", partial(self.window.run_command, "file.save_as"))
        for name in ("saved.runin", "league.csv"):
            opening = partial(self.window.open_sources, [str(self.folder / name)])
            self.each(f"Opening {name}", opening, until=lambda: self.document.forecaster.is_settled)
        self.use_dialog("file.report", lambda report: self.each("Its tabs", *turns(report.tabs)))

    def use_dialog(self, command, use=lambda dialog: None):
        def finish():
            dialog = QApplication.activeModalWidget()
            self.pause(0.4)
            self.report(f"Opening {command}")
            use(dialog)
            dialog.done(0)

        def when_open():
            is_open = hasattr(QApplication.activeModalWidget(), "ask")
            finish() if is_open else QTimer.singleShot(50, when_open)

        if self.window.menus.commands[command].enabled(self.document):
            QTimer.singleShot(50, when_open)
            self.window.run_command(command)
        self.pause(0.1)

    def edit_rules(self, editor):
        presets = (partial(editor.preset.choose, name) for name in ("la-liga", "championship"))
        self.each("Every page of the rules", *turns(editor.tabs), *presets, *turns(editor.tabs))

    def preview_exports(self, dialog):
        rows = [n for n in range(dialog.what.count()) if dialog.what.item(n).flags()]
        steps = (partial(dialog.what.setCurrentRow, row) for row in rows)
        self.each("Previewing every export", *steps, until=lambda: not dialog.preview.job.busy)

    def preview_cards(self, dialog):
        def choose(index):
            dialog.kind.setCurrentIndex(index)
            dialog.kind.activated.emit(index)

        steps = (partial(choose, index) for index in range(dialog.kind.count()))
        self.each("Previewing every card", *steps, until=partial(is_idle, dialog))

    def compare_with_start(self, dialog):
        def choose(index):
            dialog.since.setCurrentIndex(index)
            dialog.since.activated.emit(index)

        steps = (partial(choose, index) for index in (max(dialog.since.count() - 2, 0), 0))
        self.each("Changes since the start", *steps, until=partial(is_idle, self.document.tracker))

    def write_reports(self, dialog):
        for title, kind, index in (
            ("Report", "report", 0),
            ("Report", "report", 1),
            ("All tables", "tables", 0),
        ):
            dialog.choose(title, kind)
            dialog.format.set_index(index)
            self.each(f"Writing {title.lower()}, format {index + 1}", dialog.save)

    def browse(self, browser):
        self.each("Browsing seasons", *[browser.number.stepUp] * 3, browser.find_button.click)

    def type_teams(self, dialog):
        names = "\n".join(f"Team {number}" for number in range(36))
        self.each("Pasting 36 teams", partial(dialog.teams.setPlainText, names))

    def type_results(self, sheet):
        keys = (lambda key=key: QTest.keyClick(sheet.focusWidget(), key) for key in "21\r" * 4)
        self.each("Entering results", *keys)

    def pin_directly(self, fixture):
        self.document.edit("Pin", with_pin(self.document.project, fixture, "home"))

    def go_live(self, fixture):
        self.document.edit("Score", with_pin(self.document.project, fixture, InPlay((1, 0), 60)))

    def pin_by_key(self, fixture):
        fixtures = self.window.current_view.fixtures
        fixtures.go_to(fixtures.number_of(fixture))
        QTest.keyClick(fixtures, "h")

    def pin_by_click(self, fixture):
        from runin_app.tabs.matches.fixture_painting import parts_of

        fixtures = self.window.current_view.fixtures
        fixtures.go_to(number := fixtures.number_of(fixture))
        away = parts_of(fixtures.line_area(number)).pins[2].center()
        QTest.mouseClick(fixtures.viewport(), Qt.MouseButton.LeftButton, pos=away)

    def pin_in_bracket(self, fixture):
        bracket = self.window.current_view.bracket
        pinned = {each.team for each in self.document.project.scenario.advances}
        middle = bracket.spots[len(bracket.spots) // 3 :]
        spot = next(spot for spot in middle if spot.team not in pinned)
        QTest.mouseClick(bracket.viewport(), Qt.MouseButton.LeftButton, pos=spot.area.center())

    def pin(self, way, count=PINS):
        """Time pins to the repaint, and to the last answer of a tab that has more to work out."""
        times, document, view = [], self.document, self.window.current_view

        def is_drawn():  # This round's matches and table come from its own job.
            shown = getattr(view, "report", None)
            return document.forecaster.is_settled and (
                not shown or shown.forecast is document.forecast
            )

        for match in document.forecast.season.remaining[:count]:
            start, own = time.perf_counter(), []
            way(match.fixture)
            assert not document.forecaster.is_settled
            for condition in (is_drawn, partial(is_idle, view)):
                self.wait(condition)
                self.wait(lambda: True)  # The repaint comes before the next beat.
                own.append(time.perf_counter() - start)
            times.append(own)
            self.pause(0.05)
        self.undo_all()
        drawn, whole = (1000 * median(each) for each in zip(*times, strict=True))
        if view.accessibleName() == "Timeline":
            return f"{whole:.0f} ms to every round"
        return f"{drawn:.0f} ms" + f", {whole:.0f} to every answer" * hasattr(view, "job")

    def drag(self, seconds=1):
        slider, answers = self.window.header.cut_off.slider, []
        link = self.document.forecast_changed.connect(lambda: answers.append(1))
        slider.setSliderDown(True)
        start = time.perf_counter()
        for step in range(10**6):
            if time.perf_counter() - start > seconds:
                break
            slider.move_to(step % (slider.maximum() + 1))
            self.pause(0.012)
        slider.setSliderDown(False)
        self.document.disconnect(link)
        self.undo_all()
        return len(answers) / seconds

    def undo_all(self):
        while self.document.undo_description:
            self.document.undo()
            self.wait(lambda: True)
        self.wait(lambda: self.document.forecaster.is_settled)


def is_idle(owner):
    return not (hasattr(owner, "job") and owner.job.busy)


def clicks(segmented, *indices):
    buttons = [each for each in segmented.children() if each.inherits("QPushButton")]
    return [buttons[index].click for index in indices]


def turns(tabs):
    return [partial(tabs.setCurrentIndex, index) for index in (*range(1, tabs.count()), 0)]
