import pytest
from msgspec.structs import replace

from runin.readers.read_options import ReadOptions
from tests.runin.readers.leagues import TEAMS, facts, invented, lines, noted, read, read_text


def first_match(headings, cells):
    rows = [f"2025-08-{day},{teams},{cells}" for day, teams in ((16, "A,B,1-0"), (23, "B,A,"))]
    text = "\n".join([f"Date,HomeTeam,AwayTeam,Score,{headings}", *rows])
    result, fixture = read_text(text, ReadOptions()).season.matches
    assert (result.score, fixture.score, fixture.odds) == ((1, 0), None, result.odds)
    return result


@pytest.mark.parametrize(
    "headings",
    [
        "Home odds,Draw odds,Away odds",
        "odds_1,odds_x,odds_2",
        "1,X,2",
        "H,D,A",
        "Home,Draw,Away",
        "Home win,Draw,Away win",
        "OddHome,OddDraw,OddAway",
        "WHH,WHD,WHA",
        "ZzH,ZzD,ZzA",
        "Quote Heim,Quote Remis,Quote Gast",
    ],
)
@pytest.mark.parametrize("cells", ["1.8,3.5,4.5", "4/5,5/2,7/2", "-125,+250,+350"])
def test_layouts_and_notations(headings, cells):
    assert first_match(headings, cells).odds == pytest.approx((1.8, 3.5, 4.5))


@pytest.mark.parametrize(
    "headings", ["Avg>2.5,Avg<2.5", "Over 2.5,Under 2.5", "O2.5,U2.5", "over25,under25"]
)
def test_over_and_under(headings):
    assert first_match(f"1,X,2,{headings}", "1.8,3.5,4.5,evens,4/5").over_under == (2, 1.8)


def test_closing_prices_come_before_opening_ones():
    match = first_match(
        "home_open,home_close,draw_open,draw_close,away_open,away_close,over_2.5_open,"
        "over_2.5_close,under_2.5_open,under_2.5_close,Over 3.5,Under 3.5",
        "2.0,1.8,3.4,3.5,3.9,4.5,1.9,2.1,1.9,1.7,3.0,1.4",
    )
    assert (match.odds, match.opening_odds) == ((1.8, 3.5, 4.5), (2, 3.4, 3.9))
    assert match.over_under == (2.1, 1.7)


@pytest.mark.parametrize("cells", ["0.5,0.3,0.2", "50,30,20"])
def test_probabilities_are_not_prices(cells):
    assert first_match("prob_home,prob_draw,prob_away", cells).odds is None


def test_an_impossible_book_costs_only_its_prices():
    rows = ["A,B,1-0,1.8,3.5,4.5", "B,C,1-0,1.8,3.5,4.5", "C,A,1-0,18,3.5,4.5"]
    reading = read_text("\n".join(["Home,Away,Score,PSH,PSD,PSA", *rows]), ReadOptions())
    assert [bool(match.odds) for match in reading.season.results] == [True, True, False]
    assert noted(reading, "row 4", "odds cannot be read")


@pytest.mark.parametrize(("kept", "score"), [(0, "{s}"), (2, "{s}"), (3, "")])
@pytest.mark.parametrize("order", [1, -1])
def test_a_file_of_odds_joins_the_results_however_it_spells_the_clubs(tmp_path, kept, score, order):
    season = invented()
    names = dict(
        zip(TEAMS, (*TEAMS[:kept], "Owls", "Bees", "Rams", "Imps", "Cats", "Tykes"), strict=False)
    )
    priced = [replace(m, home=names[m.home], away=names[m.away]) for m in season]
    odds = lines(
        priced, "{d},{h},{a}," + score + ",1.8,3.5,4.5", "Date,Home,Away,Score,PSH,PSD,PSA"
    )
    reading = read(tmp_path, *(lines(season), odds)[::order])
    assert facts(reading.season.matches) == facts(season if order == 1 else priced)
    assert {match.odds for match in reading.season.matches} == {(1.8, 3.5, 4.5)}


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_sources_the_closing_prices_are_kept(tmp_path, order):
    early = lines(invented(), "{d},{h},{a},{s},2,3.4,3.9", "Date,Home,Away,Score,PSH,PSD,PSA")
    late = lines(invented(), "{d},{h},{a},{s},1.8,3.5,4.5", "Date,Home,Away,Score,PSCH,PSCD,PSCA")
    matches = read(tmp_path, *(early, late)[::order]).season.matches
    assert {(m.odds, m.opening_odds) for m in matches} == {((1.8, 3.5, 4.5), (2, 3.4, 3.9))}
