"""The right-click menu with which any table or chart is copied or saved as a picture."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from runin.report.content import Chart, Table
from runin_app.widgets.document_window import Use, document_window

Content = Callable[[], Table | Chart | None]
"""Returns what the view shows when an item is chosen, or None if the view paints itself."""

ITEMS: dict[Use, str] = {
    "copy": "&Copy as a picture",
    "save": "&Save as a picture…",
    "alt text": "Copy the picture’s &alt text",
}


def add_picture_items(menu: QMenu, view: QWidget, content: Content = lambda: None) -> None:
    def export(use: Use) -> None:
        if window := document_window(view):
            window.export_picture(view, content(), use)

    menu.addSeparator()
    for use, title in ITEMS.items():
        menu.addAction(title, partial(export, use))


def show_picture_menu(view: QWidget, at: QPoint, content: Content = lambda: None) -> None:
    """Offer the view's own actions, then its picture, and then the actions of its tab."""
    menu = QMenu(view)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addActions(view.actions())
    add_picture_items(menu, view, content)
    menu.addSeparator()
    around = view.parentWidget()
    while around is not None and not around.isWindow():
        if around.contextMenuPolicy() == Qt.ContextMenuPolicy.ActionsContextMenu:
            menu.addActions(around.actions())
        around = around.parentWidget()
    menu.popup(at)
