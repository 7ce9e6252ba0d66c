import datetime as dt
import re
from operator import attrgetter
from pathlib import Path

import pytest
from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import season_of
from runin.competition.slots import Place
from runin.competition.tiebreakers import HeadToHead
from runin.competition.zones import zones_for
from runin.errors import InputError
from runin.presets.rule_checks import check_rules
from runin.presets.rulebook import (
    find_rules,
    is_made_for,
    is_preset,
    presets,
    save_rules,
    usual_sizes,
)
from tests.runin.standings.leagues import names


def league(size, label="2026-27", teams=None):
    return season_of(label, (), teams=teams or names(size))


def from_text(tmp_path, text, season=None):
    path = tmp_path / "Our league.toml"
    path.write_text(text, encoding="utf-8")
    return find_rules(str(path), season or league(8))


def places(rules, size):
    return {zone.name: zone.places for zone in zones_for(rules, league(size))}


def test_generic_is_the_default():
    assert find_rules("generic", league(7)) == Rules()
    assert presets()[0].name == "generic"


@pytest.mark.parametrize("name", [preset.name for preset in presets()[1:]])
def test_every_version_is_sound_and_survives_saving(name, tmp_path):
    labels = [f"{year}{end}" for year in range(1987, 2029) for end in ("", f"-{year + 1}")]
    seasons = (league(n, label) for label in labels for n in usual_sizes(name, league(2, label)))
    versions = {find_rules(name, s): s for s in seasons if is_made_for(name, s)}
    assert versions
    for rules, season in versions.items():
        check_rules(rules, season.teams)
        assert rules.name == name
        assert len({zone.colour for zone in rules.zones}) == len(rules.zones), season.label
        save_rules(rules, tmp_path / "saved.toml")
        assert find_rules(str(tmp_path / "saved.toml"), season) == rules


@pytest.mark.parametrize(
    ("name", "label", "size", "key", "value"),
    [
        ("la-liga", "1994-95", 20, "win", 2),
        ("la-liga", "1995-96", 22, "win", 3),
        ("2-bundesliga", "1994-95", 18, "win", 2),
        ("league-two", "1998-99", 24, "table.tiebreakers", ("goals_for", "goal_difference")),
        ("premier-league", "2018-19", 20, "table.tiebreakers", ("goal_difference", "goals_for")),
        ("ligue-1", "2018-19", 20, "rank_by", "points"),
        ("ligue-1", "2019-20", 20, "rank_by", "points_per_game"),
        ("ligue-1", "2020-21", 20, "rank_by", "points"),
        ("serie-a", "2021-22", 20, "knockouts", ()),
        ("belgian-pro-league", "2026-27", 18, "split", None),
        ("swiss-super-league", "2022-23", 10, "table.meetings", 4),
        ("swiss-super-league", "", 10, "table.meetings", 4),
        ("scottish-league-two", "2023-24", 10, "table.meetings", 4),
        ("scottish-league-two", "2020-21", 10, "table.meetings", 2),
        ("conference-league", "2024-25", 36, "table.matches_each", 6),
        ("conference-league", "2023-24", 32, "table.matches_each", None),
        ("a-league", "2023-24", 12, "table.matches_each", 27),
        ("mls", "", 29, "table.matches_each", 34),
        ("argentina", "2023", 28, "knockouts", ()),
        ("swiss-super-league", "", 12, "table.meetings", 3),
    ],
)
def test_the_version_follows_the_season(name, label, size, key, value):
    assert attrgetter(key)(find_rules(name, league(size, label))) == value


def test_the_championship_play_offs_grew_in_2026():
    before, after = (find_rules("championship", league(24, s)) for s in ("2025-26", "2026-27"))
    assert (places(before, 24)["Play-offs"], places(after, 24)["Play-offs"]) == ((3, 6), (3, 8))


def test_places_from_the_bottom_follow_the_size_of_the_league():
    decider = find_rules("serie-a", league(18)).knockouts[1]
    assert decider.final.sides == (Place(15), Place(16))


@pytest.mark.parametrize(
    ("name", "first_year", "counts"),
    [
        ("premier-league", 2023, [4, 5, 5, 4]),
        ("la-liga", 2023, [4, 5]),
        ("serie-a", 2022, [4, 5, 4]),
        ("bundesliga", 2022, [4, 5, 4]),
        ("eredivisie", 2022, [2, 3, 3, 3, 2]),
        ("primeira-liga", 2022, [3, 2, 2, 2, 3]),
    ],
)
def test_champions_league_places_follow_the_season(name, first_year, counts):
    for year, count in enumerate(counts, first_year):
        rules = find_rules(name, league(18, f"{year}-{year - 1999}"))
        assert places(rules, 18)["Champions League"] == (1, count), year


@pytest.mark.parametrize(
    ("label", "first_day", "first_round"),
    [
        ("2022-23 Clausura", "2023-01-06", "Repechage"),
        ("2023 Apertura", "2023-06-30", "Play-in"),
        ("2025-26 Apertura", None, "Play-in"),
        ("2025-26 Clausura", None, "Quarter-finals"),
        ("2025-26", "2026-01-09", "Quarter-finals"),
    ],
)
def test_the_version_follows_the_half_of_the_year(label, first_day, first_round):
    teams = names(18)
    opener = Match(*teams[:2], first_day and dt.date.fromisoformat(first_day))
    rules = find_rules("liga-mx", season_of(label, [opener], teams=teams))
    assert rules.title_knockout.rounds[0] == first_round


@pytest.mark.parametrize(
    ("name", "label", "size"),
    [("mls", "2027-28", 30), ("mls", "2020", 26), ("j1-league", "2026", 20)],
)
def test_a_season_of_another_format_is_not_claimed(name, label, size):
    assert not is_made_for(name, league(size, label))


def test_the_annual_table_needs_the_earlier_tournament():
    season = league(30, "2025 Clausura")
    alone = find_rules("argentina", season)
    earlier = (Match(*season.teams[:2], score=(1, 0)),)
    both = find_rules("argentina", replace(season, earlier_tournament=earlier))
    assert (alone.aggregates, [zone.table for zone in alone.zones]) == ((), [""])
    assert [table.adds_earlier_tournament for table in both.aggregates] == [True]
    check_rules(both, season.teams)


@pytest.mark.parametrize("spelling", ["USA", "United States"])
def test_hosts_are_spelt_as_in_the_season(spelling):
    rules = find_rules("world-cup", league(48, "2026", (*names(46), spelling, "MEXICO")))
    assert rules.hosts == ("MEXICO", spelling)
    ties = {tie.name: tie.hosts for tie in rules.title_knockout.ties}
    assert [ties[f"Match {n}"] for n in (79, 83, 104)] == [("MEXICO",), (), (spelling,)]


def test_reserve_teams_cannot_go_up_from_the_segunda():
    teams = ("Albacete", "Barcelona B", "Real Madrid Castilla", "Sevilla Atlético", "Sevilla")
    assert find_rules("segunda", league(5, teams=teams)).ineligible == teams[1:4]


def test_a_season_before_the_preset_begins_says_so():
    assert "not covered" in find_rules("premier-league", league(22, "1970-71")).unconfirmed[-1]


@pytest.mark.parametrize("spelling", ["La Liga", " LA_LIGA ", "laliga"])
def test_names_as_typed(spelling):
    assert find_rules(spelling, league(20)).name == "la-liga"


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(InputError, match="Nearest: premier-league"):
        find_rules("premier-leage", league(20))


def test_an_edited_preset_is_no_longer_one():
    rules = find_rules("Scotland", league(12))
    assert is_preset(rules, league(12))
    assert not is_preset(replace(rules, win=2), league(12))


def test_a_file_may_build_on_a_preset(tmp_path):
    text = '\ufeffbased_on = "la-liga"\nwin = 2\n[places]\nRelegation = [-1, -1]\nTitle = [1, 1]'
    rules = from_text(tmp_path, text)
    assert (rules.name, rules.title, rules.win) == ("custom", "Our league", 2)
    assert isinstance(rules.table.tiebreakers[0], HeadToHead)
    assert list(places(rules, 8).items()) == [("Title", (1, 1)), ("Relegation", (8, 8))]


ZONE = '[[zones]]\nname = "Up"\nplaces = [1, 2]\n'
PLAY_OFF = ZONE + '[[play_offs]]\nname = "P"\nwinner_joins = "Up"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tiebreaker = []", "tiebreaker: there is no such key here. Nearest: tiebreakers"),
        ('tiebreakers = ["wins", "gd"]', "tiebreakers[1]: 'gd' is not one of points, goal_diff"),
        ('tiebreakers = [{ head_to_head = ["x"] }]', "tiebreakers[0].head_to_head[0]: 'x'"),
        ('win = "three"', "win: expected a whole number"),
        ("win = 1", "win: a win (1) must be worth more than a draw (1)"),
        ("loss = 2", "draw: a draw (1) cannot be worth less"),
        ("meetings = 0", "meetings: expected a whole number >= 1"),
        ("matches_each = 3", "matches_each: this goes only with"),
        ("win = ", "not valid TOML"),
        ("win = " + "[" * 5000, "not valid TOML"),
        ("# " + "x" * 200_000, "at most 200 kB"),
        (
            'based_on = "la-ligua"',
            'based_on: There are no rules called "la-ligua". Nearest: la-liga',
        ),
        ("places = 3", "places: expected"),
        ("[places]\nTitel = [1, 1]", 'places: "Titel" is not a standard zone. Nearest: Title'),
        ("[places]\nTitle = [1]", "places"),
        ("[[earlier]]\nwin = 2", "earlier[0]: give either"),
        ("[[earlier]]\nuntil = 2030\nplay_offs = 1", "earlier[0].play_offs: expected"),
        (ZONE + ZONE, 'zones: two are called "Up"'),
        (ZONE + 'colour = "red"', "zones[0].colour: write a colour as"),
        (ZONE + 'color = "#ff0000"', "zones[0].color: there is no such key here. Nearest: colour"),
        (ZONE.replace("[1, 2]", "[3, 2]"), "zones[0].places"),
        (ZONE.replace("[1, 2]", "[0, 2]"), "zones[0].places"),
        (ZONE.replace("[1, 2]", "[8, 9]"), "zones[0].places"),
        (ZONE.replace("[1, 2]", "[8, 9]") + "[places]\nTitle = [1, 1]", "zones[0].places"),
        ("[places]\nTitle = [9, 9]", 'places: "Title" needs places from 1 to 8'),
        ('[[zones]]\nname = "Up"', "zones[0]: object missing required field `places`"),
        ("split.groups = [{ size = 4 }, { size = 6 }]", "split.groups: the groups hold 10 teams"),
        ('meetings = "listed"\nsplit.groups = [{ size = 4 }, { size = 4 }]', "meetings: a split"),
        ('ineligible = ["Team 1"]', 'ineligible: there is no team "Team 1"'),
        (PLAY_OFF + 'ties = [{ name = "F", teams = [3, "Semi"] }]', "play_offs[0].ties[0].teams"),
        (PLAY_OFF + 'ties = [{ name = "F", teams = [3, 3] }]', "place 3 already plays"),
        (PLAY_OFF + 'ties = [{ name = "F", teams = [3, 9] }]', "there is no place 9"),
        (PLAY_OFF + 'ties = [{ name = "F", teams = [3, -9] }]', "play_offs[0].ties[0].teams"),
        (PLAY_OFF + 'loser_joins = "Dn"\nties = [{ name = "F", teams = [3, 4] }]', "loser_joins"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_file_is_refused_with_its_key(tmp_path, text, message):
    with pytest.raises(InputError) as refusal:
        from_text(tmp_path, text)
    assert "Our league.toml" in str(refusal.value)
    assert message in str(refusal.value)


def test_a_missing_or_unreadable_file(tmp_path):
    (tmp_path / "wide.toml").write_text("win = 3", encoding="utf-16")
    for name, message in (("absent.toml", "no such rules file"), ("wide.toml", "as UTF-8")):
        with pytest.raises(InputError, match=message):
            find_rules(str(tmp_path / name), league(8))


def test_the_manual_lists_every_preset_and_its_examples_work(tmp_path):
    docs = Path(__file__).parents[3] / "docs"
    manual = "".join((docs / name).read_text("utf-8") for name in ("rules.md", "rules-files.md"))
    assert all(f"`{preset.name}`" in manual for preset in presets())
    sunday, *_, versioned = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert places(from_text(tmp_path, sunday), 8) == {"Promotion": (1, 1), "Relegation": (7, 8)}
    assert from_text(tmp_path, versioned, league(8, "1990-91")).win == 2
