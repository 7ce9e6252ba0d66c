"""A label keeps two right-to-left names on their own sides of a score."""

from PySide6.QtGui import QTextLayout

from runin_app.widgets.plain_text import Label


def test_a_label_shows_the_home_side_and_its_goals_first(qtbot):
    label = Label("חיפה 3–0 אשדוד")
    qtbot.addWidget(label)
    layout = QTextLayout(label.text(), label.font())
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    places = [line.cursorToX(label.text().index(letter))[0] for letter in "י30ש"]
    assert places == sorted(places)
