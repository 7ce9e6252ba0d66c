"""Finished seasons, each decided by some rule, against their published tables."""

import json
import re

import pytest

from runin.presets.rulebook import find_rules
from runin.project.edits.deductions import with_rules
from runin.project.from_sources import open_sources
from runin.standings.table import league_table

PRESETS = {
    "first-division": "championship",
    "greece": "greek-super-league",
    "belgium": "belgian-pro-league",
    "scotland": "scottish-premiership",
    "austria": "austrian-bundesliga",
}


@pytest.fixture(scope="module")
def official(data):
    listed = json.loads((data / "tables" / "expected.json").read_text(encoding="utf-8"))["cases"]
    return {case["id"]: case for case in listed}


def project_of(case, data):
    project = open_sources([str(data / "tables" / case["file"])])
    league = re.sub(r"-\d{4}.*", "", case["id"])
    rules = find_rules(PRESETS.get(league, league), project.season)
    # The 1998-99 file has no title, and its clubs have changed tier too often to tell.
    assert project.rules == rules or league == "first-division"
    return with_rules(project, rules)


def table_of(case, data):
    project = project_of(case, data)
    return league_table(project.schedule.season, project.rules)


@pytest.mark.parametrize("number", range(25))
def test_official_order_and_points(official, data, number):
    case = list(official.values())[number]
    table = table_of(case, data)
    assert [row.team for row in table] == case["order"], case["id"]
    assert [row.points for row in table] == case["points"], case["id"]
    assert not {row.decided_by for row in table} & {"lots", "decider"}


@pytest.mark.parametrize(
    ("season", "team", "rule"),
    [
        ("la-liga-2006-07", "Real Madrid", "head-to-head points"),
        ("premier-league-2011-12", "Man City", "goal difference"),
        ("first-division-1998-99", "Bury", "goals scored"),
        ("ligue-1-2023-24", "Metz", "head-to-head away goals"),
        ("austria-2021-22", "Hartberg", "rounding at the split"),
        ("brasileirao-2019", "Santos", "wins"),
        ("champions-league-2024-25", "Real Madrid CF (ESP)", "away wins"),
    ],
)
def test_the_table_names_the_deciding_rule(official, data, season, team, rule):
    assert {row.team: row.decided_by for row in table_of(official[season], data)}[team] == rule
