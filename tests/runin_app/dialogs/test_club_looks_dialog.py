"""The table of colours and short names."""

import pytest
from PySide6.QtCore import Qt

from runin.competition.club_look import ClubLook
from runin_app.dialogs.league.club_looks_dialog import COLOUR, SHORT_NAME, ClubLooksDialog


@pytest.fixture
def dialog(qtbot, document):
    dialog = ClubLooksDialog(None, document)
    qtbot.addWidget(dialog)
    with qtbot.waitExposed(dialog):
        dialog.show()
    return dialog


def type_in(qtbot, dialog, row, column, text):
    dialog.table.setCurrentCell(row, column)
    qtbot.keyClick(dialog.table, Qt.Key.Key_F2)
    editor = dialog.table.indexWidget(dialog.table.currentIndex())
    qtbot.keyClick(editor, Qt.Key.Key_Backspace)
    qtbot.keyClicks(editor, text)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: dialog.table.indexWidget(dialog.table.currentIndex()) is None)


def test_typed_names_and_colours_are_one_undoable_edit(qtbot, dialog, document):
    first, second = document.project.season.teams[:2]
    type_in(qtbot, dialog, 0, SHORT_NAME, "Town")
    type_in(qtbot, dialog, 1, COLOUR, "navy")
    type_in(qtbot, dialog, 2, COLOUR, "")
    qtbot.mouseClick(dialog.save, Qt.MouseButton.LeftButton)
    assert document.project.looks == (ClubLook(first, "Town"), ClubLook(second, "", "#000080"))
    document.undo()
    assert document.project.looks == ()


def test_a_bad_colour_is_explained_and_loses_nothing(qtbot, dialog, document):
    type_in(qtbot, dialog, 0, COLOUR, "reddish")
    qtbot.mouseClick(dialog.save, Qt.MouseButton.LeftButton)
    assert '"reddish" is not a colour' in dialog.message.text()
    assert dialog.isVisible()
    assert document.project.looks == ()
