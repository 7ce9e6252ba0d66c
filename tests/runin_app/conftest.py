import gc
from functools import partial

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from runin.project.from_sources import open_sources
from runin.readers.read_options import ReadOptions
from runin_app import theme
from runin_app.shell.override_guard import protect_overrides
from runin_app.shell.window import MainWindow
from runin_app.state.document import Document

protect_overrides()
PATIENCE_MS = 120_000


class Boxes:
    """Stands in for the user at every message box, so that none blocks a test."""

    def __init__(self):
        self.shown = []  # Their texts.
        self.answers = []  # The buttons to press, in turn. Without one: Cancel, or OK.

    def answer(self, box):
        self.shown.append(box.text())
        if self.answers:
            wanted = self.answers.pop(0)
            next(b for b in box.buttons() if b.text().replace("&", "") == wanted).click()
        return 0


@pytest.fixture
def qtbot(qtbot):
    """Patient, so that a busy machine fails no test."""
    qtbot.waitUntil = partial(qtbot.waitUntil, timeout=PATIENCE_MS)
    qtbot.waitSignal = partial(qtbot.waitSignal, timeout=PATIENCE_MS)
    qtbot.waitExposed = partial(qtbot.waitExposed, timeout=PATIENCE_MS)
    return qtbot


@pytest.fixture(autouse=True)
def empty_clipboard(qapp):
    """Qt's offscreen platform crashes at exit if its clipboard still holds data made in Python."""
    yield
    qapp.clipboard().clear()


@pytest.fixture
def boxes(monkeypatch):
    boxes = Boxes()
    monkeypatch.setattr(QMessageBox, "exec", lambda box: boxes.answer(box))
    return boxes


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    """Points the Save dialog at a name in the test's folder, or at a whole path."""

    def answer(name, kind=""):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), kind))
        return tmp_path / name

    return answer


@pytest.fixture
def project():
    """The demo, with few runs."""
    return replace(open_sources(["demo"], ReadOptions()), runs=2_000)


@pytest.fixture
def settle(qtbot):
    """Waits until a document has its final forecast (or refusal) and the views have drawn it."""

    def settle(document, proofs=False):
        qtbot.waitUntil(lambda: document.forecaster.is_settled)
        if proofs:
            qtbot.waitUntil(lambda: document.proofs is not None)
        QApplication.processEvents()
        return document.forecast

    return settle


@pytest.fixture
def document(qapp, project, settle, boxes):
    # As in the app, garbage is collected only on the UI thread: elsewhere it can crash Qt.
    gc.disable()
    theme.apply("light")
    document = Document(project)
    forecaster, owner = document.forecaster, [document]
    document.destroyed.connect(owner.clear)
    settle(document)
    yield document
    if owner:
        forecaster.shut_down()
        document.deleteLater()
    _delete_pending()
    gc.collect(1)
    gc.enable()


@pytest.fixture
def window(qtbot, document, boxes):
    """The real window on `document`. Any widget that outlives it fails the test."""
    before = set(QApplication.topLevelWidgets())
    window = MainWindow(document)
    window.resize(1366, 700)
    with qtbot.waitExposed(window):
        window.show()
    window.activateWindow()
    QApplication.processEvents()
    yield window
    boxes.answers[:] = ["Don’t Save"]
    assert window.close()
    window.deleteLater()
    _delete_pending()
    assert not _widgets_beyond(before) or (gc.collect() and not _widgets_beyond(before))


def _widgets_beyond(known):
    strays = set(QApplication.topLevelWidgets()) - known
    return [widget for widget in strays if not widget.inherits("QTipLabel")]


def _delete_pending():
    QApplication.processEvents()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
