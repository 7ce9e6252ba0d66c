import pytest

from runin.errors import InputError
from runin.readers.expected_figures import expectations_text, read_expectations, value_of

TEAMS = ("1860 Munich", "Ashby Town", "Mainz 05", "Man United")


def values(text, measure=None):
    found = read_expectations(text, TEAMS, measure).expectations
    assert {(e.team, frozenset(e.figures)) for e in found} == {
        (e.team, frozenset(e.figures))
        for e in read_expectations(expectations_text(found), TEAMS).expectations
    }
    return {(e.team, kind): value_of(kind, figure) for e in found for kind, figure in e.figures}


@pytest.mark.parametrize(
    "text",
    [
        "Man United 70.5\nMainz 05 45\n1860 Munich 30",
        "1. Manchester Utd - 70,5 pts\n2. mainz 05: 45\n\n3. 1860 Munich = 30",
        'Team,Points\n"Manchester United FC","70,5"\nMainz 05,45\n1860 Munich,30',
        "\ufeffPos;Club;P;xPts\r\n1;Man Utd;38;70,5\r\n2;Mainz 05;38;45\r\n3;1860 Munich;38;30",
        "| Team | Pts |\n|---|---|\n| Man Utd | 70.5 |\n| Mainz 05 | 45 |\n| 1860 Munich | 30 |",
        "Man Utd\n70.5\nMainz 05\n45\n1860 Munich\n30",
        "Team\tGuess\nMan Utd\t70.5\nMainz 05\t45\n1860 Munich\t30",
    ],
)
def test_lists_as_people_write_them_read_alike(text):
    expected = {"Man United": 70.5, "Mainz 05": 45, "1860 Munich": 30}
    assert values(text, "points") == {(team, "points"): each for team, each in expected.items()}


@pytest.mark.parametrize(
    ("figure", "chance"),
    [("4", 0.25), ("3/1", 0.25), ("3-1", 0.25), ("25%", 0.25), ("25 %", 0.25), ("0.25", 0.25),
     ("+300", 0.25), ("-300", 0.75), ("evens", 0.5), ("2,5", 0.4), ("1,999/1", 0.0005), ("0%", 0)],
)  # fmt: skip
def test_odds_in_any_form(figure, chance):
    assert values(f"Ashby {figure}", "title") == {("Ashby Town", "title"): pytest.approx(chance)}


def test_two_columns_with_gaps_and_per_cent_in_the_heading():
    found = values("Team,Title %,Relegation\nMan Utd,40,\nAshby Town,0.5,1/1")
    assert found == {
        ("Man United", "title"): 0.4,
        ("Ashby Town", "title"): 0.005,
        ("Ashby Town", "relegation"): 0.5,
    }


def test_every_unreadable_line_is_named():
    text = (
        "Man Utd 70\nMan City 80\nAshby Town lots\nMainz 05\nManchester United 60\n1860 Munich\tx"
    )
    with pytest.raises(InputError) as refusal:
        read_expectations(text, TEAMS, "points")
    assert [line[:6] for line in str(refusal.value).splitlines()] == [
        f"Line {n}" for n in range(2, 7)
    ]


def test_figures_without_a_heading_are_not_guessed_at():
    with pytest.raises(InputError, match="no heading"):
        read_expectations("Man Utd 7", TEAMS)


def test_a_list_with_every_team_may_have_others():
    text = "Rank,Club,Elo\n" + "".join(f"1,{team},1700\n" for team in (*TEAMS, "Real Madrid"))
    found, notes = read_expectations(text, TEAMS)
    assert (len(found), notes) == (4, ('Left out, as not in this season: "Real Madrid".',))


def test_a_column_under_an_unknown_heading_is_noted():
    found = read_expectations("Pos,Team,Points,Ttile\n1,Mainz 05,45,20/1", TEAMS)
    assert found.notes == ('The column "Ttile" is not used.',)
