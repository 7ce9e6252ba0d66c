from collections import Counter

import pytest
from msgspec.structs import replace

import runin
from runin.competition.zones import zones_for
from runin.errors import InputError
from runin.project.creation.new_league import new_league
from runin.project.format_choice import (
    format_question,
    with_format_confirmed,
    with_format_updated,
    with_meetings,
)
from runin.project.from_sources import open_sources, project_from
from runin.project.project import Origin
from runin.project.updating.reload import reloaded
from runin.readers.read_options import Reading
from runin.report.provenance import about_forecast
from tests.runin.inference.test_format_finder import league

TEAMS = ["Ashby", "Brill", "Corfe", "Dunlow", "Eyam", "Frome", "Goole", "Hythe", "Ilkley", "Jarrow"]


def project_of(*shape):
    return project_from(Reading(league(TEAMS, *shape)), Origin())


def as_file(path, season):
    rows = (f"{m.date},{m.home},{m.away},{m.score[0]}-{m.score[1]}" for m in season.results)
    path.write_text("\n".join(["Date,Home,Away,Score", *rows]), encoding="utf-8")
    return path


def test_an_assumed_format_is_in_the_heading_and_proves_nothing_until_it_is_confirmed():
    project = project_of(2, 17)
    heading = about_forecast(project.name, project.setup())["League"]
    assert heading == "League 2025-26, if each pair meets twice"
    assert max(runin.forecast(project, runs=100).prove().best) == 1
    confirmed = with_format_confirmed(project)
    assert about_forecast(project.name, confirmed.setup())["League"] == "League 2025-26"
    assert max(runin.forecast(confirmed, runs=100).prove().best) > 1
    assert zones_for(confirmed.rules, project.season)[-1].name == "Bottom place"


def test_a_forecast_is_refused_with_the_options_but_a_table_is_not(tmp_path):
    file = as_file(tmp_path / "results.csv", league(TEAMS, 4, 20))
    with pytest.raises(InputError, match=r"4 times: 80 matches left.*3 times: 35") as raised:
        runin.forecast(file)
    assert raised.value.remedy[:2] == ("meetings", (4, 3, "listed"))
    assert set(runin.table(file).played) == {20}
    for answer in ({"meetings": 4}, {"rules": "generic"}):
        assert not runin.forecast(file, runs=100, **answer).project.rules.assumption


def test_a_reload_works_out_again_only_what_the_user_has_not_chosen():
    early, later = project_of(4, 5), Reading(league(TEAMS, 4, 30))
    assert reloaded(early, later).project.rules.assumption == "if each pair meets 4 times"
    confirmed = with_format_confirmed(early)
    assert reloaded(confirmed, later).project.rules == confirmed.rules


def test_a_known_format_stays_known_once_its_fixtures_are_all_played():
    listed = project_of(1, 3, 9)
    finished = with_format_updated(replace(listed, season=league(TEAMS, 1)))
    assert (finished.rules, finished.rules.table.meetings) == (listed.rules, 1)


def test_mls_without_a_fixture_list_is_asked_about(data, tmp_path):
    rows = (data / "shapes/us.1_2023.csv").read_text(encoding="utf-8").splitlines()
    (tmp_path / "usa.csv").write_text("\n".join(rows[:201]), encoding="utf-8")
    project = open_sources([str(tmp_path / "usa.csv")])
    options = format_question(project).options
    assert [(each.meetings, each.left) for each in options] == [(2, 293), ("listed", 0)]
    made_up = with_meetings(project, 2)
    season = made_up.schedule.season
    assert set(Counter(team for m in season.matches for team in m.pair).values()) == {34}
    assert made_up.rules.assumption == "if the unlisted fixtures are made up"
    assert format_question(made_up) is None


def test_only_the_generic_rules_relegate_from_an_unknown_league(tmp_path):
    file = as_file(tmp_path / "results.csv", league(TEAMS, 2, 5))
    assert "Bottom place" in runin.forecast(file, runs=100, meetings=4).table
    assert "Bottom place" in runin.forecast(new_league("", TEAMS), runs=100).table
    assert "Relegation" in runin.forecast(file, runs=100, rules="generic").table
