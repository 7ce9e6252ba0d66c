import datetime as dt

import pytest
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QFileDialog, QListWidget

from runin.competition.brackets import seeded_knockout
from runin.competition.rules import Rules, Zone
from runin.competition.season import Deduction
from runin.competition.slots import Place, WinnerOf
from runin.competition.stages import Group, TableStage
from runin.competition.tiebreakers import HeadToHead
from runin.competition.zones import zones_for
from runin.errors import InputError
from runin.presets.rulebook import find_rules
from runin.project.creation.new_league import new_league
from runin.project.from_sources import open_sources
from runin.readers.read_options import ReadOptions
from runin_app.dialogs.rules.knockout_form import Prize
from runin_app.dialogs.rules.rules_editor import RulesEditor
from runin_app.dialogs.rules.ruling_dialogs import AwardsDialog, DeductionsDialog
from tests.runin.simulation.round_counts import round_chances


@pytest.fixture
def opened(qtbot, document):
    dialogs = []

    def opened(kind):
        dialogs.append(kind(None, document))
        dialogs[-1].show()
        return dialogs[-1]

    yield opened
    for dialog in dialogs:
        dialog.deleteLater()


@pytest.fixture
def editor(opened):
    return opened(RulesEditor)


def page(editor, title):
    titles = [editor.tabs.tabText(index) for index in range(editor.tabs.count())]
    editor.tabs.setCurrentIndex(titles.index(title))
    return editor.page


def stage_form(editor, index):
    stages = page(editor, "Stages")
    stages.list.setCurrentRow(index)
    return stages.form


def add_stage(editor, title):
    pick(page(editor, "Stages").add_button, title)
    return editor.page.form


def pick(menu_button, title):
    menu_button.menu().aboutToShow.emit()
    next(each for each in menu_button.menu().actions() if each.text() == title).trigger()


def points_of(document, settle, team):
    return next(row.points for row in settle(document).table if row.team == team)


def test_choosing_a_preset_is_one_undoable_edit(editor, document, settle):
    editor.preset.choose("la-liga")
    editor.apply_button.click()
    assert settle(document).setup.rules == find_rules("la-liga", document.project.season)
    document.undo()
    assert document.project.rules == Rules()


@pytest.mark.parametrize("name", ["serie-b", "greek-super-league", "champions-league"])
def test_looking_at_every_page_changes_nothing(editor, document, name):
    editor.preset.choose(name)
    for index in range(editor.tabs.count()):
        editor.tabs.setCurrentIndex(index)
        for kind in (QComboBox, QAbstractSpinBox, QListWidget):
            assert all(field.accessibleName() for field in editor.page.findChildren(kind))
    assert editor.rules == find_rules(name, document.project.season)


def test_the_tab_key_goes_from_the_tabs_through_the_page(editor):
    zones = page(editor, "Zones and teams").zones
    editor.tabs.tabBar().setFocus()
    visited = []
    for _ in range(3):
        editor.focusNextChild()
        visited.append(editor.focusWidget())
    assert visited == [zones.lines[0].colour_button, zones.lines[0].name, zones.lines[0].first]


@pytest.mark.parametrize("stage", [0, 1])
def test_the_tab_key_goes_round_the_whole_editor(editor, stage):
    editor.preset.choose("serie-b")
    form = stage_form(editor, stage)
    editor.preset.setFocus()
    visited = []
    while editor.focusWidget() not in visited:
        visited.append(editor.focusWidget())
        editor.focusNextChild()
    expected = [
        editor.page.list,
        form.name,
        editor.preview,
        editor.apply_button,
        editor.open_button,
    ]
    assert [each for each in visited if each in expected] == expected


def test_no_form_leaves_a_field_outside_the_editor(editor):
    before = set(QApplication.topLevelWidgets())
    add_stage(editor, "A play-off")
    assert all(each.parent() for each in set(QApplication.topLevelWidgets()) - before)


def test_a_split_of_another_size_cannot_be_used(editor):
    editor.preset.choose("scottish-premiership")
    assert editor.problem.text() == "Split: the groups hold 12 teams, but the league has 20."
    assert not editor.apply_button.isEnabled()
    split = stage_form(editor, 1)
    split.count.choose(3)
    split.lines[1][3].choose("half_up")
    assert editor.rules.split.groups == (
        Group(size=6, meetings=1),
        Group(size=7, meetings=1, carry="half_up"),
        Group(size=7, meetings=1),
    )
    assert editor.apply_button.isEnabled()


def test_points_show_in_the_preview(qtbot, editor, document):
    stage_form(editor, 0).win.setValue(2)
    qtbot.waitUntil(lambda: not editor.preview.job.busy)
    most = max(2 * row.wins + row.draws for row in document.forecast.table)
    assert editor.preview.topLevelItem(0).text(2) == str(most)
    assert (editor.rules.name, editor.rules.title) == ("custom", "Generic (edited)")
    editor.page.form.win.setValue(3)
    assert editor.rules == Rules()


def test_building_a_chain_of_tie_breakers(qtbot, editor):
    chain = stage_form(editor, 0).chain
    pick(chain.steps.add_button, "Head-to-head: points, goal difference")
    chain.steps.up.click()
    chain.steps.up.click()
    pick(chain.within.add_button, "Away goals")
    chain.reapply.choose("after_block")
    chain.needs.setValue(2)
    chain.steps.list.setCurrentRow(1)
    chain.steps.remove.click()
    step = HeadToHead(("points", "goal_difference", "away_goals"), "after_block", 2)
    assert editor.rules.table.tiebreakers == (step, "goals_for")


def test_a_new_zone_and_a_play_off_that_follows_its_name(editor, document, settle):
    zones = page(editor, "Zones and teams").zones
    zones.lines[1].remove.click()
    pick(zones.add_button, "Promotion")
    zones.lines[1].first.setValue(1)
    zones.lines[1].set_colour("#123456")
    play_offs = add_stage(editor, "A play-off")
    play_offs.prize.choose(Prize("Promotion"))
    assert play_offs.name.text() == "Promotion play-off"
    assert (play_offs.first.value(), play_offs.last.value()) == (3, 6)
    play_offs.first.setValue(2)
    assert not editor.apply_button.isEnabled() and "outside" in editor.problem.text()
    play_offs.first.setValue(3)
    zones = page(editor, "Zones and teams").zones
    for name in ("", "Title", "<b>Up & away</b>"):
        zones.lines[1].name.setText(name)
        assert editor.apply_button.isEnabled() == ("Up" in name)
    editor.apply_button.click()
    forecast = settle(document)
    assert [zone.places for zone in forecast.zones] == [(1, 1), (1, 2), (18, 20)]
    assert (forecast.zones[1].name, forecast.zones[1].colour) == ("<b>Up & away</b>", "#123456")
    assert forecast.zone_chances[:, 1].sum() == pytest.approx(3)


def test_amending_a_presets_play_off_changes_only_what_was_asked(editor):
    editor.preset.choose("serie-b")
    promotion, play_out = editor.rules.knockouts
    play_offs = stage_form(editor, 1)
    rounds = play_offs.rounds
    rounds.tree.setCurrentItem(rounds.tree.topLevelItem(2))
    rounds.series.choose("single")
    rounds.ground.choose(("neutral", None))
    play_offs.gap.setValue(9)
    final = replace(promotion.final, series="single", venue="neutral")
    gap = replace(promotion.gap, at_most=9)
    amended = replace(promotion, ties=(*promotion.ties[:-1], final), gap=gap)
    assert editor.rules.knockouts == (amended, play_out)
    play_offs.last.setValue(6)
    ties = editor.rules.knockouts[0].ties
    assert [tie.sides for tie in ties] == [
        (Place(3), Place(6)),
        (Place(4), Place(5)),
        (WinnerOf("Semi-final 1"), WinnerOf("Semi-final 2")),
    ]
    assert [(tie.series, tie.venue) for tie in ties[1:]] == [
        ("two_legs", "better_placed"),
        ("single", "neutral"),
    ]
    play_offs.last.setValue(8)
    assert editor.rules.knockouts[0] == amended
    stage_form(editor, 2).has_gap.setChecked(False)
    assert editor.rules.knockouts[1] == replace(play_out, gap=None)
    assert editor.apply_button.isEnabled()


def test_a_split_shares_the_tables_tie_breakers_until_it_has_its_own(editor):
    add_stage(editor, "A split")
    stage_form(editor, 0).chain.steps.remove.click()
    assert editor.rules.split.tiebreakers == ("goals_for",)
    split = stage_form(editor, 1)
    split.has_own.setChecked(True)
    pick(split.chain.steps.add_button, "Rounding at the split")
    pick(stage_form(editor, 0).chain.steps.add_button, "Wins")
    assert [stage.tiebreakers for stage in editor.rules.stages] == [
        ("goals_for", "wins"),
        ("goals_for", "half_point"),
    ]
    stage_form(editor, 1)
    editor.page.remove.click()
    assert editor.rules.split is None


def test_a_league_becomes_conferences_with_an_overall_table_and_finals(
    qtbot, editor, document, settle
):
    teams, table = document.project.season.teams, stage_form(editor, 0)
    table.meetings.choose("listed")
    table.group_count.choose(2)
    table.members.grid.setCurrentCell(2, 0)
    mover = table.members.team
    pick(table.members.move_button, "Group B")
    qtbot.keyClick(table.group_name, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClicks(table.group_name, "Far West")
    west = editor.rules.table.groups[1]
    assert west.name == "Far West" and mover in west.teams
    add_stage(editor, "An overall table")
    zones = page(editor, "Zones and teams").zones
    pick(zones.add_button, "Europe")
    zones.lines[1].table.choose("Overall table")
    zones.lines[1].last.setValue(len(teams) - 2)
    stage_form(editor, 1).name.clear()
    editor.page.form.name.setText("Shield")
    finals = add_stage(editor, "A knockout for the title")
    finals.last.setValue(3)
    finals.pairing.choose("reseeded")
    finals.third_place.setChecked(True)
    qtbot.waitUntil(lambda: not editor.preview.job.busy)
    assert editor.preview.topLevelItem(0).text(0) == "Group A"
    editor.apply_button.click()
    forecast, stage = settle(document), document.project.rules.title_knockout
    reaching = [chances.sum() for chances in round_chances(forecast, stage).values()]
    assert reaching == pytest.approx([4, 4, 2])
    assert [(zone.table, zone.places) for zone in forecast.zones[:2]] == [
        ("", (1, 1)),
        ("Shield", (2, 18)),
    ]


def test_a_knockout_for_the_title_takes_the_title_from_the_table(editor):
    editor.preset.choose("premier-league")
    add_stage(editor, "A knockout for the title")
    assert editor.rules.zones[0].name == "Top of table" and editor.apply_button.isEnabled()


def test_removing_the_table_leaves_a_cup_for_every_team(editor):
    assert not page(editor, "Stages").remove.isEnabled()
    add_stage(editor, "A play-off")
    stage_form(editor, 0)
    editor.page.remove.click()
    assert not editor.rules.has_table and len(editor.rules.title_knockout.ties) == 19
    assert editor.apply_button.isEnabled()
    add_stage(editor, "A table before it")
    assert editor.rules.title_knockout.entry_places == {1, 2, 3, 4}
    assert editor.apply_button.isEnabled()


def test_choosing_a_side_swaps_it_and_a_fault_names_the_tie(editor):
    rounds = add_stage(editor, "A play-off").rounds
    rounds.sides[1].choose(Place(3))
    assert rounds.tree.topLevelItem(0).child(1).text(1) == "2nd place  v  4th place"
    rounds.tree.setCurrentItem(rounds.tree.topLevelItem(1))
    rounds.sides[0].choose(Place(1))
    assert editor.problem.text() == 'Semi-final 1: there is no earlier tie called "Semi-final 1".'


def test_accepting_makes_an_assumed_format_known(opened, document):
    assumed = Rules(assumption="if each pair meets twice", inferred=True)
    document.edit("", replace(document.project, rules=assumed))
    opened(RulesEditor).apply_button.click()
    rules = document.project.rules
    assert (rules.assumption, rules.inferred) == ("", False)
    assert zones_for(rules, document.project.season)[-1].name == "Bottom 3"


def test_rules_for_a_larger_league_can_still_be_edited(opened, document):
    season = document.project.season
    play_off = replace(seeded_knockout("Plate", [Place(21), Place(22)]), decides_places=True)
    zones = Zone("Top 8", (1, 8)), Zone("Play-offs", (9, 24)), Zone("Eliminated", (25, -1))
    rules = Rules(stages=(TableStage(), play_off), zones=zones)
    document.edit("", replace(document.project, rules=rules))
    editor = opened(RulesEditor)
    stage_form(editor, 0).win.setValue(2)
    assert editor.apply_button.isEnabled()
    assert zones_for(editor.rules, season) == zones_for(rules, season)
    assert not editor.rules.knockouts


def test_saving_and_opening(editor, monkeypatch, tmp_path, qtbot, boxes):
    path = tmp_path / "ours.toml"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "ours"), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    editor.preset.choose("serie-b")
    editor.name.selectAll()
    qtbot.keyClicks(editor.name, "Sunday League")
    saved = editor.rules
    editor.save_button.click()
    editor.preset.choose("generic")
    editor.open_button.click()
    assert editor.rules == saved
    assert (saved.title, saved.unconfirmed, boxes.shown) == ("Sunday League", (), [])
    path.write_text("wins = 3", encoding="utf-8")
    with pytest.raises(InputError, match="wins: there is no such key"):
        editor._open()
    assert editor.rules == saved


def test_changes_are_not_discarded_unasked(qtbot, editor, document, boxes):
    editor.page.form.win.setValue(2)
    editor.preset.choose("la-liga")
    qtbot.keyClick(editor, Qt.Key.Key_Escape)
    assert editor.isVisible()
    assert (editor.preset.value, editor.rules.win, len(boxes.shown)) == ("generic", 2, 2)
    boxes.answers.append("Discard")
    editor.reject()
    assert not editor.isVisible()
    assert document.project.rules == Rules()


def test_a_dated_deduction(opened, document, settle):
    team, dialog = document.team, opened(DeductionsDialog)
    before = points_of(document, settle, team)
    dialog.points.setValue(8)
    dialog.is_dated.setChecked(True)
    dialog.add_button.click()
    assert points_of(document, settle, team) == before - 8
    dialog.remove_button.click()
    assert points_of(document, settle, team) == before
    dialog.date.set_day(dt.date(2026, 10, 1))
    dialog.sign.choose(-1)
    dialog.add_button.click()
    assert document.project.season.deductions == (Deduction(team, -8, dt.date(2026, 10, 1)),)
    assert dialog.list.item(0).text() == f"{team}: 8 points added on 1 Oct 2026"


def test_a_deduction_left_in_the_form_is_offered_on_closing(opened, document, boxes):
    dialog = opened(DeductionsDialog)
    dialog.points.setValue(5)
    boxes.answers.append("Add")
    dialog.done_button.click()
    assert document.project.season.deductions == (Deduction(dialog.team.value, 5),)


def test_an_award_against_the_score_and_lifting_it(opened, document, settle):
    project = document.project
    match = next(each for each in project.season.results if each.outcome == "home")
    before = [points_of(document, settle, team) for team in (match.home, match.away)]
    dialog = opened(AwardsDialog)
    dialog.home.choose(match.home)
    dialog.away.choose(match.fixture)
    dialog.add_button.click()
    dialog.home_goals.setValue(0)
    dialog.winner.choose("away")
    dialog.add_button.click()
    after = [points_of(document, settle, team) for team in (match.home, match.away)]
    assert after == [before[0] - 3, before[1] + 3]
    assert f"awarded 0–0 to {match.away}, played" in dialog.list.item(0).text()
    dialog.remove_button.click()
    assert document.project == project


@pytest.mark.parametrize("command", ["rules.edit", "rules.deduct", "rules.award"])
def test_the_commands_open_their_dialogs(window, monkeypatch, command):
    shown = []
    for kind in (RulesEditor, DeductionsDialog, AwardsDialog):
        monkeypatch.setattr(kind, "exec", lambda dialog: shown.append(dialog.windowTitle()))
    window.run_command(command)
    assert len(shown) == 1


def test_other_rules_invent_no_fixtures_for_a_league_phase(opened, document, data):
    document.open(open_sources([str(data / "tables/champions-league-2024-25.json")], ReadOptions()))
    editor = opened(RulesEditor)
    editor.preset.setCurrentText("Generic")
    editor.preset.activated.emit(editor.preset.currentIndex())
    editor.accept()
    assert document.project.rules.name == "generic"
    assert len(document.project.schedule.season.matches) == 36 * 8 // 2


def test_a_new_leagues_changed_rules_are_not_called_generic(opened, document):
    document.open(new_league("Sunday", ["Ashby", "Brill", "Corfe"], 2, None, 7))
    editor = opened(RulesEditor)
    editor.page.form.win.stepDown()
    editor.accept()
    assert document.project.rules.title == "Generic (edited)"
