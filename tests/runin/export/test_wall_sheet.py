import re

import pytest

import runin
from runin.errors import InputError
from runin.export.drawing.card_drawing import card_figure
from runin.report.cards.build import build_card
from runin.report.cards.card_spec import PAPERS, CardSpec
from runin_app.cli import main
from tests.pdf_pages import pages_and_size
from tests.runin.export.test_cards import context, faults, league


def sheet(name, paper="a4"):
    if isinstance(name, int):
        teams = [f"Athletic {chr(65 + n // 6)}{chr(97 + n % 6)}ford" for n in range(name)]
        return runin.forecast(league(teams, 2 * name), runs=200).card("wall", paper=paper).content
    return build_card(context(name), CardSpec("wall", paper=paper))


@pytest.mark.parametrize("name", [6, 36, "finished", "24 long names", "world cup"])
def test_no_text_leaves_the_page_or_touches_another(name):
    assert not [fault for fault in faults(sheet(name, "letter")) if fault[0] != "too small"]


@pytest.mark.parametrize(("teams", "least"), [(6, 18), (20, 18), (36, 12)])
def test_every_team_is_in_the_table_in_large_black_type(teams, least):
    texts = card_figure(sheet(teams)).texts
    large = {text.get_text() for text in texts if text.get_fontsize() >= least}
    assert sum(bool(re.fullmatch(r"Athletic \w+", text)) for text in large) == teams
    assert {text.get_color() for text in texts} == {"#000000"}


def test_the_sheet_has_the_table_as_it_stands_the_last_results_and_the_next_round():
    forecast = context("demo").forecast
    (table,), (results, fixtures) = sheet("demo").story.panels
    assert [row[4].text for row in table.rows] == [str(row.points) for row in forecast.table]
    assert [row[2].text for row in results.rows] == [
        "{}–{}".format(*match.score) for match in forecast.season.results[-10:]
    ]
    assert len({side.text for row in fixtures.rows for side in row[1::2]}) == 20


@pytest.mark.parametrize("paper", PAPERS)
def test_the_command_writes_one_page(tmp_path, paper):
    path = tmp_path / "wall.pdf"
    main(
        [
            "forecast",
            "demo",
            "--runs",
            "200",
            "--card",
            "wall",
            "--paper",
            paper,
            "--out",
            str(path),
        ]
    )
    inches = {"a4": (210 / 25.4, 297 / 25.4), "letter": (8.5, 11)}[paper]
    assert pages_and_size(path) == pytest.approx((1, *(72 * each for each in inches)), abs=0.1)


def test_a_small_table_has_each_record_and_marks_a_deduction():
    teams = ["Ashby", "Brill", "Cold Ash", "Dean"]
    forecast = runin.forecast(league(teams, 8), deduct={"Brill": 3}, runs=200)
    (table,), _ = forecast.card("wall").content.story.panels
    assert [field.title for field in table.fields[2:8]] == ["P", "W", "D", "L", "GD", "Pts"]
    (row,) = (row for row in table.rows if row[1].text == "Brill (−3)")
    assert int(row[7].text) == 3 * int(row[3]) + int(row[4]) - 3


def test_the_fixtures_fill_their_rows_and_end_with_a_postponed_match():
    matches = league(list("ABCDEF"), 12)
    matches.iloc[0, 3:] = None
    _, (_, fixtures) = runin.forecast(matches, runs=200).card("wall").content.story.panels
    day, home, _, away = fixtures.rows[-1]
    assert (len(fixtures.rows), day) == (6, "TBA")
    assert [home.text, away.text] == matches.iloc[0, 1:3].tolist()


def test_both_halves_of_a_long_table_have_the_same_columns():
    (top, bottom), _ = sheet(36).story.panels
    assert top.fields == bottom.fields


def test_a_sheet_has_no_shape():
    with pytest.raises(InputError, match='no choice of "shape"'):
        runin.forecast("demo", runs=200).card("wall", shape="square")
