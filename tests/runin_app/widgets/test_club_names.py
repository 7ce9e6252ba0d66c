from unittest.mock import Mock

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QFontMetrics, QImage, QPainter, QTextLayout

from runin.competition.club_look import ClubLook
from runin_app import theme
from runin_app.widgets.plain_text import Label, literal
from runin_app.widgets.text_painting import LEFT, RIGHT, fitted_name, write, write_name

TEAM = "Northgarth County"


def test_the_projects_short_name_and_colour_are_painted(window):
    document = window.document
    looks = (ClubLook(TEAM, "Garth", "#aa0000"),)
    document.edit("Looks", replace(document.project, looks=looks))
    bold = QFontMetrics(theme.font("strong")).horizontalAdvance(TEAM)
    for kind in ("body", "medium", "strong"):
        assert fitted_name(TEAM, kind, 2 * bold) == TEAM
        assert fitted_name(TEAM, kind, bold - 2) == "Garth"
    for align, x in ((LEFT, 3), (RIGHT, 197)):
        image = QImage(200, 20, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            write_name(painter, QRect(0, 0, 200, 20), TEAM, align)
        assert image.pixelColor(x, 10) == QColor("#aa0000")
    document.undo()
    assert fitted_name(TEAM, "body", bold - 2) != "Garth"


@pytest.mark.parametrize("sides", [("מכבי חיפה", "הפועל ירושלים"), ("الأهلي", "نادي الزمالك")])
def test_a_result_between_right_to_left_names_reads_from_home_to_away(qapp, sides):
    result, painter = "{} 3–0 {}".format(*sides), Mock()
    write(painter, QRect(0, 0, 900, 20), result)
    for text in (Label(result).text(), literal(result), painter.drawText.call_args.args[2]):
        layout = QTextLayout(text)
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        starts = (
            text.index(sides[0]) + 1,
            text.index("3"),
            text.index("0"),
            text.index(sides[1]) + 1,
        )
        across = [line.cursorToX(start)[0] for start in starts]
        assert across == sorted(across)
