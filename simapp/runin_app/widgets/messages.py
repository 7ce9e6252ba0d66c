"""Message boxes, in plain text."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from runin.text_direction import isolate_names
from runin_app.widgets.plain_text import literal


def tell(parent: QWidget | None, text: str, detail: str = "") -> None:
    _show(_box(parent, QMessageBox.Icon.Information, text, detail))


def warn(parent: QWidget | None, text: str, detail: str = "", log: str = "") -> None:
    """Say that something could not be done. `log` waits behind a Show Details button."""
    box = _box(parent, QMessageBox.Icon.Warning, text, detail)
    box.setDetailedText(log)
    box.addButton(QMessageBox.StandardButton.Ok)
    _show(box)


def ask(parent: QWidget | None, text: str, answers: Sequence[str], detail: str = "") -> str | None:
    """Ask a question and return the answer, or None for Cancel. The first is the default."""
    box = _box(parent, QMessageBox.Icon.Question, text, detail)
    role = QMessageBox.ButtonRole
    buttons = [
        box.addButton(literal(answer), role.ActionRole if index else role.AcceptRole)
        for index, answer in enumerate(answers)
    ]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    _show(box)
    chosen = box.clickedButton()
    return next((a for a, button in zip(answers, buttons, strict=True) if button is chosen), None)


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str, detail: str) -> QMessageBox:
    box = QMessageBox(icon, "Run-In", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(isolate_names(f"{text}\n\n{detail}" if detail else text))
    return box


def _show(box: QMessageBox) -> None:
    box.exec()
    box.deleteLater()
