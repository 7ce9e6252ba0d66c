from PySide6.QtCore import Qt

from runin.project.creation.new_league import new_league
from runin.project.rollover.next_season import suggested_changes
from runin_app.dialogs.league.next_season_dialog import NextSeasonDialog
from runin_app.shell.welcome import is_new_user


def test_the_welcome_offers_three_commands_until_the_user_has_a_league(window, qtbot):
    assert is_new_user()
    welcome, asked = window.show_welcome(), []
    welcome.command_requested.disconnect()
    welcome.command_requested.connect(asked.append)
    for button in welcome.buttons:
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    assert asked == ["league.get", "file.open", "league.new"]
    assert set(asked) <= window.menus.commands.keys()
    window.replace_project(new_league("Sunday", ["Ash", "Brill"]), unsaved=True)
    assert welcome.isHidden()
    assert not is_new_user()


def test_the_newcomers_are_typed_straight_over_their_stand_ins(window, qtbot):
    dialog = NextSeasonDialog(window, suggested_changes(window.document.project))
    qtbot.addWidget(dialog)
    dialog.show()
    for team in ("Oakley", "Pyle"):
        qtbot.keyClicks(dialog.focusWidget(), team)
        qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    assert dialog.isVisible() and dialog.joining.toPlainText().split() == ["Oakley", "Pyle"]


def test_next_season_opens_as_an_unsaved_project(window, qtbot):
    dialog = NextSeasonDialog(window, suggested_changes(window.document.project))
    qtbot.addWidget(dialog)
    dialog.joining.setPlainText("Oakley\nOakley")
    qtbot.waitUntil(lambda: "listed twice" in dialog.summary.text())
    dialog.joining.setPlainText("Oakley")
    qtbot.waitUntil(lambda: "18 teams and 306 fixtures" in dialog.summary.text())
    dialog.accept()
    document = window.document
    assert (document.project.season.label, document.path) == ("2027-28", None)
    assert document.is_dirty
    assert not window.header.enter.isHidden()
