from datetime import date

import pytest
from msgspec.structs import replace

from runin.readers.questions import ClubsQuestion
from runin.readers.read_options import ReadOptions
from runin.readers.teams.normalise import club_key, spelling_of
from runin.readers.teams.saved_aliases import remember
from runin.readers.teams.similarity import look_alike
from runin_data import FOLDER
from tests.runin.readers.leagues import TEAMS, facts, invented, lines, noted, read

SEASON = invented()
EARLIER = invented(date(2024, 8, 10))


@pytest.mark.parametrize(
    "names",
    [
        "Man Utd|Manchester United FC|Man United|Manchester Utd",
        "Nott’m Forest|Nottingham Forest FC|Nott'ham Forest",
        "1. FC Köln|FC Koln|FC Cologne|1.FC Köln",
        "Club Atlético de Madrid (ESP)|Ath Madrid|Atlético Madrid",
        "F.B.C Unione Venezia|Venezia FC",
        "TSG 1899 Hoffenheim|Hoffenheim",
        "1. FSV Mainz 05|Mainz",
        "Brighton and Hove Albion|Brighton & Hove Albion FC|Brighton",
        "AS Saint-Étienne|St Etienne",
        "Beşiktaş|BESIKTAS",
        "FC Sankt Gallen|FC St. Gallen",
        "Grasshoppers|Grasshopper Club Zürich",
    ],
)
def test_spellings_share_a_key(names):
    assert len(set(map(club_key, names.split("|")))) == 1


def test_different_clubs_have_different_keys():
    names = [
        "Dundee FC",
        "Dundee United",
        "Barcelona",
        "Barcelona B",
        "AFC Wimbledon",
        "Wimbledon",
        "Paris FC",
        "Paris SG",
        "Ajaccio",
        "Ajaccio GFCO",
        "Vitória SC",
        "Vitória FC",
        "EC Vitória",
        "Team 1",
        "Team 2",
        "Club 1",
        "Club 2",
        "FC",
        "SC",
    ]
    assert len(set(map(club_key, names))) == len(names)


def test_no_listed_spelling_belongs_to_two_clubs():
    listed = (FOLDER / "clubs.txt").read_text(encoding="utf-8").splitlines()
    clubs = [line for line in listed if line and line[0] not in "#["]
    spellings = [s for club in clubs for s in {spelling_of(n).whole for n in club.split("|")}]
    assert len(spellings) == len(set(spellings))


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Ashby Rvs", "Ashby Rovers", True),
        ("Ashby", "Ashby Town", True),
        ("Dunlow", "Dunlwo", True),
        ("Mühlin", "Muehlin", True),
        ("APR", "Ashby Park Rangers", True),
        ("FC Lindow", "SV Lindow", True),
        ("Ashby City", "Ashby United", False),
        ("Ashby", "Ashby Reserves", False),
        ("Lindow II", "Lindow", False),
        ("Team 11", "Team 12", False),
        ("Ashby", "Brill", False),
    ],
)
def test_likeness(one, other, alike):
    assert look_alike(one, other) is alike


@pytest.mark.parametrize("pair", [("AFC Liverpool", "Liverpool FC"), ("Lindow", "FC Lindow")])
def test_clubs_that_meet_or_play_on_one_day_stay_apart(tmp_path, pair):
    season = invented(teams=(*pair, *TEAMS[:4]))
    for matches in (season, season[:3]):
        reading = read(tmp_path, lines(matches))
        assert len(reading.season.teams) == 6
        assert not reading.report.proposals


def test_other_affixes_are_proposed_and_not_merged(tmp_path):
    old, new = (
        lines(m).replace("Corfe", n) for m, n in ((EARLIER, "SV Corfe"), (SEASON, "FC Corfe"))
    )
    reading = read(tmp_path, old, new)
    assert "SV Corfe" in reading.history[0].teams
    assert [p.names for p in reading.report.proposals] == [("SV Corfe", "FC Corfe")]


def test_a_club_is_not_cut_off_from_its_history_unnoticed(tmp_path):
    texts = lines(EARLIER).replace("Brill Town", "Brill").replace("Eyam", "Zennor"), lines(SEASON)
    reading = read(tmp_path, *texts)
    [(note, remedy)] = reading.report.remedies.items()
    assert note in reading.report.warnings
    assert remedy[:2] == ("same_clubs", (("Brill", "Brill Town"),))
    assert noted(reading, "Not in the earlier seasons", "Eyam")
    joined = read(tmp_path, *texts, same_clubs=(("brill", "Brill Town"), ("Zennor", "Eyam")))
    assert joined.history[0].teams == TEAMS


def misspelt():
    return lines([replace(m, home="Dunlwo") if m.home == "Dünlow" else m for m in SEASON])


def test_a_season_halved_by_a_misspelling_is_a_question_and_the_answer_is_remembered(tmp_path):
    with pytest.raises(ClubsQuestion, match="one club") as asked:
        read(tmp_path, misspelt())
    pair = (("Dunlwo", "Dünlow"),)
    assert asked.value.remedy[:2] == ("same_clubs", pair)
    remember(ReadOptions(same_clubs=pair))
    assert facts(read(tmp_path, misspelt()).season.matches) == facts(SEASON)
    assert len(read(tmp_path, misspelt(), different_clubs=pair).season.teams) == 7
    remember(ReadOptions(different_clubs=pair))
    assert len(read(tmp_path, misspelt()).season.teams) == 7


def test_an_invisible_name_is_no_team(tmp_path):
    reading = read(tmp_path, lines(SEASON) + "2025-10-18,Ashby,\u200b,\n")
    assert reading.season.teams == TEAMS
    assert noted(reading, "row 32", "only one team")


def test_opponents_cannot_be_declared_one_club(tmp_path):
    reading = read(tmp_path, lines(SEASON), same_clubs=(("Ashby", "Corfe"),))
    assert reading.season.teams == TEAMS
    assert noted(reading, "stay two clubs")
