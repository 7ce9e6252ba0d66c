import datetime as dt
import json
import os
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from runin.competition.club_look import ClubLook
from runin.competition.match import Fixture, InPlay
from runin.competition.scenario import Nudge
from runin.competition.slots import Place, Seeded, WinnerOf
from runin.competition.stages import Gap, Group
from runin.competition.team_names import renamed_season
from runin.errors import InputError
from runin.project.edits.what_ifs import with_pin
from runin.project.from_sources import open_sources
from runin.project.last_seen import LastSeen
from runin.project.project import Origin
from runin.project.saved_export import SavedExport
from runin.project.storage import project_file
from runin.project.storage.project_file import load_project, save_project
from runin.report.cards.card_spec import CardSpec, HouseStyle
from runin.simulation.run import simulate
from tests.runin.project.small import league

SAMPLES = Path(__file__).parent / "samples"
VERSION_1 = SAMPLES / "version-1.runin"
VERSION_2 = SAMPLES / "version-2.runin"
SHORT_KEYS = {
    ("rules", k) for k in ("tiebreakers", "meetings", "matches_each", "split", "play_offs")
}


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, (*path, key))
    else:
        yield path, value


def altered(tmp_path, path, value, sample=VERSION_1):
    """The sample, with the value at this path of keys changed."""
    whole = part = json.loads(sample.read_bytes())
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    file = tmp_path / "altered.runin"
    file.write_text(json.dumps(whole))
    return file


def test_every_format_version_has_a_sample():
    wanted = {f"version-{number + 1}.runin" for number in range(project_file.VERSION)}
    assert {path.name for path in SAMPLES.glob("version-*")} == wanted


def test_version_1_opens_whole(tmp_path):
    project = load_project(VERSION_1)
    assert (project.name, project.seed, project.model.xi) == ("Vale League", 42, 0.004)
    assert project.scenario.nudges == (Nudge("Dunlow", 12.5, -10),)
    assert project.scenario.edits[-1].fixture == Fixture("Ashby", "Brill", 3)
    assert project.history[0].teams[-1] == "Gößnitz"
    save_project(project, tmp_path / "again.runin")
    before, after = (
        dict(leaves(json.loads(path.read_bytes())["project"]))
        for path in (VERSION_1, tmp_path / "again.runin")
    )
    assert {item for item in before.items() if item[0][:2] not in SHORT_KEYS} <= after.items()
    table, split, play_off = project.rules.stages
    assert (table.meetings, table.matches_each, table.tiebreakers[1:]) == (
        2,
        10,
        ("wins", "given_order"),
    )
    assert table.tiebreakers[0].head_to_head == ("points", "away_goals")
    assert split.groups == (Group("", 4, (), 1, "half_up"), Group("", 2, (), 2, "half_down"))
    assert split.tiebreakers == ("half_point", "goal_difference")
    assert [(tie.sides, tie.series, tie.venue, tie.if_level[0]) for tie in play_off.ties] == [
        ((Place(3), Place(4)), "two_legs", "better_placed", "away_goals"),
        ((Place(2), Seeded((WinnerOf("Semi-final"),), 1)), "single", "neutral", "extra_time"),
    ]
    assert (play_off.joins, play_off.gap) == (("Promotion", "Relegation"), Gap((2, 3), 9))
    assert play_off.decides_places and play_off.skips_ineligible
    assert simulate(project.setup()).position_counts.sum() == 6 * 3000


def test_version_2_opens_whole(tmp_path):
    project = load_project(VERSION_2)
    save_project(project, tmp_path / "again.runin")
    before, after = (
        dict(leaves(json.loads(path.read_bytes())))
        for path in (VERSION_2, tmp_path / "again.runin")
    )
    assert before.items() <= after.items()
    assert (project.season.matches[0].over_under, project.model.use_odds) == ((1.9, 1.95), False)
    assert [each.competition for each in project.evidence] == ["Summer Shield"]
    assert project.expectations[0].figures == (("title", "5/2"),)
    assert str(project.scenario.nudges[0].end) == "2026-10-12"
    winners = [(tie.name, tie.winner) for tie in project.schedule.season.ties if tie.winner]
    assert winners == [("Semi-final 1", "Frome"), ("Plate 1", "Cowes"), ("Plate 2", "Goole")]
    forecast = simulate(project.setup())
    assert forecast.zone_chances[forecast.teams.index("Brill"), -1] == 1  # As the scenario pins.


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("saved-*")), ids=lambda path: path.stem)
def test_what_an_earlier_program_saved_opens_whole(tmp_path, sample):
    """Each was made by that program, with every kind of what-if, ruling and entry that it had."""
    save_project(project := load_project(sample), tmp_path / "again.runin")
    before, after = (
        dict(leaves(json.loads(path.read_bytes())["project"]))
        for path in (sample, tmp_path / "again.runin")
    )
    kept = {key: value for key, value in before.items() if key[:2] not in SHORT_KEYS}
    assert {key: after.get(key) for key in kept} == kept  # A null may now be left out.
    assert [each.name for each in project.scenarios] == ["Hope", "What-if"]
    assert "Goole Town" in simulate(replace(project, runs=100).setup()).teams


def test_live_scores_looks_the_last_forecast_exports_and_sources_come_back(tmp_path):
    first, second = (match.fixture for match in league().season.remaining[:2])
    project = with_pin(league(), first, InPlay((1, 0), 90, 3, red_cards=(0, 1)))
    card = CardSpec("match", "square", True, "Title", ("Ashby",), second, since=dt.date(2026, 9, 1))
    project = replace(
        with_pin(project, second, InPlay((0, 0), 45, at_break=True)),
        looks=(ClubLook("Ashby", "Ash", "#132257"),),
        last_seen=LastSeen(league(4).season, project.scenario),
        exports=(SavedExport("a.png", "card", card=card, style=HouseStyle("Us", b"\x89PNG\0")),),
        origin=Origin(download="de.1", providers=("openligadb", "openfootball")),
    )
    save_project(project, tmp_path / "a.runin")
    assert load_project(tmp_path / "a.runin") == project


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["rules", "stages", 2, "ties", 0, "colour"], "red", "colour"),
        (["rules", "stages", 2, "ties", 0, "sides", 0, "group"], 5, "group that is not there"),
        (["rules", "stages", 2, "allocation"], [], "column that the allocation table lacks"),
        (["rules", "stages", 3, "pots"], [], "pot that is not there"),
        (["rules", "stages", 3, "name"], "Knockout", "two knockouts"),
        (["scenarios", 0, "advances", 0, "team"], "Nobody", '"Nobody" is not one of'),
        (["scenarios", 0, "advances", 0, "odds"], 2, '"odds"'),
        (["season", "matches", 12, "shoot_out"], [3], "shoot_out"),
    ],
)
def test_a_damaged_tournament_is_refused(tmp_path, path, value, message):
    with pytest.raises(InputError, match=message):
        load_project(altered(tmp_path, ["project", *path], value, VERSION_2))


def test_the_same_numbers_come_back_after_the_source_is_gone(tmp_path, cases):
    source, path = tmp_path / "results.csv", tmp_path / "kept.runin"
    source.write_bytes((cases / "markup-names.csv").read_bytes())
    project = replace(open_sources([str(source)]), runs=500, seed=2**63 - 1)
    project = with_pin(project, project.setup().season.remaining[0].fixture, "away")
    save_project(project, path)
    source.unlink()
    opened = open_sources([str(path)])
    assert opened == project
    assert np.array_equal(*(simulate(each.setup()).point_counts for each in (opened, project)))


def test_any_text_survives(tmp_path):
    names = {"Ashby": 'A {"home": \\', "Brill": "Бриль\n😀"}
    origin = Origin((os.fsdecode(b"caf\xc3\xa9.csv"), "caf\udce9.csv"))
    project = replace(league(), season=renamed_season(league().season, names), origin=origin)
    save_project(project, tmp_path / "a.runin")
    assert load_project(tmp_path / "a.runin") == project


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["version"], 3, "a newer Run-In saved it"),
        (["version"], "1", "no format version"),
        (["format"], "other", "not a Run-In project"),
        (["relative_paths"], {"a.csv": 1}, "relative paths"),
        (["extra"], 1, '"extra"'),
        (["project"], None, "damaged"),
        (["project", "colour"], "red", '"colour"'),
        (["project", "season", "matches", 3, "referee"], "Lee", '"referee"'),
        (["project", "scenarios", 0, "edits", 0, "odds"], 2, '"odds"'),
        (["project", "rules", "bonus"], 1, "bonus"),
        (["project", "active"], 2, "number 3, is not there"),
        (["project", "active"], -1, "is not there"),
        (["project", "runs"], 0, "runs"),
        (["project", "season", "teams"], [], "2 to 100 teams"),
        (["project", "season", "teams", 0], "Zennor", "out of order"),
        (["project", "season", "matches", 0, "home"], "Nobody", '"Nobody" is not one of'),
        (["project", "season", "matches", 0, "score"], [-1, 0], "score"),
        (["project", "season", "matches", 0, "xg"], [float("nan"), 1], "impossible"),
        (["project", "history", 0, "matches", 9, "meeting"], 1, "is there 2 times"),
        (["project", "season", "deductions", 0, "team"], "Nobody", '"Nobody" is not one of'),
        (["project", "scenarios", 0, "edits", 0, "fixture"], ["Ashby"] * 2, "not a possible"),
        (["project", "scenarios", 0, "nudges", 0, "team"], "Nobody", '"Nobody" is not one of'),
        (["project", "rules", "play_offs", 0, "ties", 0, "name"], "Other", "tie that is not"),
    ],
)
def test_a_newer_or_inconsistent_file_is_refused_and_left_alone(tmp_path, path, value, message):
    file = altered(tmp_path, path, value)
    before = file.read_bytes()
    with pytest.raises(InputError, match=message) as refusal:
        load_project(file)
    assert file.name in str(refusal.value)
    assert file.read_bytes() == before


def test_a_file_cut_short_or_of_another_kind_is_refused(tmp_path):
    whole, file = VERSION_1.read_bytes(), tmp_path / "a.runin"
    short = [whole[:size] for size in range(0, len(whole) - 2, 197)]
    for contents in (*short, b"[]", b"\xff\xfe\x00", b"[" * 100_000, bytes(500)):
        file.write_bytes(contents)
        with pytest.raises(InputError, match="not a Run-In project"):
            load_project(file)
    for missing in (tmp_path / "none.runin", tmp_path):
        with pytest.raises(InputError, match="Cannot open"):
            load_project(missing)


def test_a_file_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(project_file, "MAX_MEGABYTES", 0.001)
    with pytest.raises(InputError, match="limit"):
        load_project(VERSION_1)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "a.runin"
    save_project(league(), path)
    with pytest.raises(InputError, match="would not open again"):
        save_project(league(active=3), path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_project(league(2), path)
    assert load_project(path) == league()
    assert list(tmp_path.iterdir()) == [path]
