import json

from PySide6.QtCore import Qt

from runin.competition.match import InPlay
from runin_app.cli import main
from runin_app.tabs.matches.side_panel import MATCH
from runin_app.widgets.score_box import SCORE_HINT
from tests.runin_app.tabs.matches.test_matches_tab import LEFT, figures, pins

ENTER = Qt.Key.Key_Return


def test_typed_live_scores_move_the_table_and_the_chances(qtbot, view, keys, settle):
    before = view.fixtures.lines[190]
    points = int(figures(view, before.match.home)[0].text)
    assert not view.live.isVisible()
    keys("2-0r 80'")
    box = view.fixtures.box
    assert view.hint.text() == SCORE_HINT
    assert box.width() > box.fontMetrics().horizontalAdvance(box.text())
    keys(ENTER, "01 HT", ENTER)
    settle(view.document)
    assert view.live.text.text() == "2 matches are in play."
    assert view.fixtures.lines[190].chances[0] > 0.99 > before.chances[0]
    assert "down to 10" in view.fixtures.describe(190)
    assert figures(view, before.match.home)[0].text == str(points + 3)
    assert "with the live scores" in view.headline.text()
    keys("+")
    qtbot.mouseClick(view.live.links[1], LEFT)
    assert pins(view) == [InPlay((2, 0), 86, red_cards=(0, 1)), InPlay((0, 1), 51)]
    settle(view.document)
    view.fixtures.go_to(190)
    view.side.pages.set_index(MATCH)
    view.refresh()
    assert view.side.match.adjustment.text() == "In play: 2–0r 86'"
    qtbot.mouseClick(view.live.links[2], LEFT)
    assert (pins(view), view.live.isVisible()) == ([(2, 0), (0, 1)], False)


def test_a_days_date_moves_to_its_first_match_that_is_not_in_play(view, keys, settle):
    def dated():
        day = view.fixtures.lines[190].match.date
        lines = enumerate(view.fixtures.lines)
        return [number for number, row in lines if row.shows_when and row.match.date == day]

    assert dated() == [190]
    keys("2-0 80'", ENTER)
    settle(view.document)
    assert dated() == [191]


def test_a_refused_live_score_leaves_its_reason_on_show(view, keys):
    keys("1-1 ET", ENTER)
    assert "has no extra time" in view.hint.text()
    assert pins(view) == []


def test_the_commands_say_what_is_in_play(capsys):
    pin = "--pin", "Marlstead v Saltreach=1-0@60"
    for command in ("forecast", "table"):
        assert main([command, "demo", *pin]) == 0
        assert "In play: Marlstead 1–0 Saltreach (60')" in capsys.readouterr().out
        main([command, "demo", "--json", *pin])
        [match] = json.loads(capsys.readouterr().out)["in_play"]
        assert (match["home"], match["score"], match["minute"]) == ("Marlstead", [1, 0], 60)
