import random
import re
from pathlib import Path

import msgspec
import pytest

from runin.competition.brackets import drawn_cup, group_knockout, with_byes
from runin.competition.rules import Rules
from runin.competition.slots import Drawn, LoserOf, Place, Seeded, WinnerOf
from runin.competition.stages import Group, TableStage
from runin.errors import InputError
from runin.presets.rule_checks import check_rules
from runin.presets.rulebook import find_rules, save_rules
from runin.simulation.run import simulate
from runin.simulation.setup import Setup
from runin.standings.season_at_cutoff import season_at
from tests.runin.presets.test_rulebook import from_text, league
from tests.runin.simulation.tournaments import FORMATS

TABLE = "[[stages]]\n"
GROUPS = "[[stages]]\ngroups = 2\ngroup_size = 4\n"
FOUR_GROUPS = "[[stages]]\ngroups = 4\n"
SEMIS = '{ name = "Semi-finals", ties = ["1 v 4", "2 v 3"] }'
FINAL = '{ name = "Final" }'


def knockout(*rounds, keys=""):
    return f"[[stages]]\n{keys}\nrounds = [{', '.join(rounds)}]\n"


def final(tie, keys=""):
    return knockout(f'{{ name = "Final", ties = ["{tie}"] }}', keys=keys)


def test_the_narrowest_format_counts(tmp_path):
    semis = '{ name = "Semi-finals", ties = ["1 v 4", { teams = [2, -6], series = "replay" }] }'
    last = '{ name = "Final", venue = "neutral" }'
    keys = 'series = "two_legs"\nthird_place = true\nfirst_match = 13'
    stage = from_text(tmp_path, TABLE + knockout(semis, last, keys=keys)).title_knockout
    assert [(tie.name, tie.sides, tie.series, tie.venue) for tie in stage.ties] == [
        ("Match 13", (Place(1), Place(4)), "two_legs", "better_placed"),
        ("Match 14", (Place(2), Place(3)), "replay", "better_placed"),
        ("Match 15", (LoserOf("Match 13"), LoserOf("Match 14")), "single", "neutral"),
        ("Match 16", (WinnerOf("Match 13"), WinnerOf("Match 14")), "two_legs", "neutral"),
    ]


def test_a_round_may_be_reseeded_or_drawn_with_late_entrants(tmp_path):
    first = '{ name = "Eliminators", ties = ["3 v 6", "4 v 5"] }'
    semis = '{ name = "Semi-finals", pairing = "%s", joined_by = [1, 2] }'
    teams = WinnerOf("Eliminator 1"), WinnerOf("Eliminator 2"), Place(1), Place(2)
    reseeded, drawn = (
        from_text(tmp_path, TABLE + knockout(first, semis % pairing, FINAL)).title_knockout
        for pairing in ("reseeded", "drawn")
    )
    assert reseeded.ties[2].sides == (Seeded(teams, 1), Seeded(teams, 4))
    assert drawn.ties[2].sides == (Drawn("Semi-finals"),) * 2
    assert drawn.pot("Semi-finals").slots == teams


def test_short_keys_and_stages_amend_a_preset_with_stages(tmp_path):
    season = league(32, "2018")
    preset = find_rules("world-cup", season)
    rules = from_text(tmp_path, 'based_on = "world-cup"\nmeetings = 2', season)
    assert rules.stages == preset.with_table(meetings=2).stages
    text = 'based_on = "world-cup"\nstages = [{ name = "Group stage", tiebreakers = ["wins"] }]'
    rules = from_text(tmp_path, text, season)
    assert rules.stages == preset.with_table(tiebreakers=("wins",)).stages[:1]


def test_stages_replace_the_play_offs_of_a_plain_preset(tmp_path):
    text = 'based_on = "championship"\nzones = []\n' + TABLE + final("1 v 2")
    rules, preset = from_text(tmp_path, text), find_rules("championship", league(24))
    assert rules.table == preset.table
    assert [stage.decides_title for stage in rules.knockouts] == [True]


def test_play_off_rounds_whose_ties_are_named_alike_stay_apart(tmp_path):
    sides = ["[1, 8]", "[2, 7]", '[3, "Tie 1"]', '[4, "Tie 2"]', '["Tie 3", "Tie 4"]']
    ties = ", ".join(f'{{ name = "Tie {n}", teams = {each} }}' for n, each in enumerate(sides, 1))
    rules = from_text(
        tmp_path, f'[[play_offs]]\nname = "P"\ndecides_places = true\nties = [{ties}]'
    )
    assert list(map(len, rules.knockouts[0].ties_by_round)) == [2, 2, 1]


POT = 'pots = [{ name = "Hat", teams = [%s] }]'
THIRDS = '{ name = "Semi-finals", ties = ["1A v 2nd in column 1", "1B v 1C"] }'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE + "round = []", "stages[0].round: there is no such key here. Nearest: round"),
        (TABLE + final("1 v 2", 'series = "x"'), "stages[1].series: 'x' is not one of single,"),
        (TABLE + final("1-2"), 'stages[1].rounds[0].ties[0]: write "1-2" as two sides'),
        (TABLE + final("1 v 9"), "stages[1].rounds[0].ties[0]: there is no place 9 among 8"),
        (TABLE + final("1 v 1st"), "place 1 already plays"),
        (TABLE + final("1 v Semi"), '"Semi" is not a place, a pot or an earlier tie'),
        (TABLE + final("1 v loser of Final"), 'there is no earlier tie called "Final"'),
        (TABLE + final("1 v drawn from Hat"), 'there is no pot called "Hat"'),
        (TABLE + final("1 v best of 1, 2"), "place 1 already plays"),
        (TABLE + final("best of 1, 2 v 3rd best of 1, 2"), "only 2 teams to be seeded"),
        (TABLE + final("best of 1, 2 v best of 2, 1"), "already plays"),
        (TABLE + final("1 v Hat", POT % "2, 3"), "stages[1].pots[0]: one round must draw all 2"),
        (TABLE + final("1 v Hat", POT % "1"), "stages[1].pots[0].teams: place 1 already plays"),
        (TABLE + final("1 v 2", POT % "3"), 'stages[1].pots[0]: no tie draws from "Hat"'),
        (TABLE + final("1 v 2", "third_place = true"), "stages[1].third_place: this needs two"),
        (TABLE + final("1 v 2", 'hosts = ["Hove"]'), 'there is no team "Hove"'),
        (TABLE + knockout(SEMIS), "stages[1].rounds: the last must be a final"),
        (TABLE + knockout(SEMIS, FINAL, FINAL), 'stages[1].rounds[2]: "Final" would have 1 teams'),
        (TABLE + final("1 v 2") + TABLE + 'name = "T"', "stages[2]: a table cannot follow"),
        (TABLE + final("1 v 2") + final("3 v 4", 'name = "B"'), 'stages[2].winner_joins: "B" dec'),
        ("places.Title = [1, 1]\n" + TABLE + final("1 v 2"), 'remove the zone "Title"'),
        ("matches_each = 3\n" + GROUPS, ": matches_each: this goes only with"),
        (GROUPS + final("1 v 2"), '"1" does not say which group'),
        (GROUPS + final("1A v 1C"), "there is no group C"),
        (GROUPS + final("1A v 5B"), "there is no place 5 among 4"),
        (GROUPS + final("1A v 1 North"), '"1 North" names no group'),
        (GROUPS + final("1A v 1B", "decides_places = true"), "stages[1].decides_places: this ne"),
        (GROUPS.replace("4", "3"), "stages[0].groups: the groups hold 6 teams"),
        (GROUPS + TABLE + 'name = "B"\ngroups = 2', "stages[1].groups: only a single table can"),
        (FOUR_GROUPS + knockout(THIRDS, FINAL), "the allocation table has no column 1"),
        (
            FOUR_GROUPS + knockout(THIRDS, FINAL, keys='allocation = "A B C"'),
            "stages[1].allocation: there is no row for the groups D",
        ),
        (
            FOUR_GROUPS + knockout(THIRDS, FINAL, keys='allocation = "A B C E"'),
            'stages[1].allocation: "E" must have 1 different letters from A to D',
        ),
        (final("1 v 2"), "stages[0].rounds[0].ties[0]: there is no table to give place 1"),
        (
            knockout('{ name = "Final", pairing = "drawn", joined_by = ["Hove", "Rye"] }'),
            'stages[0].rounds[0].joined_by: there is no team "Hove"',
        ),
        (
            'zones = [{ name = "Shield", places = [1, 1], table = "All" }]\n' + GROUPS,
            'zones[0].table: "All" is not a later table',
        ),
    ],
    ids=lambda text: text[-30:],
)
def test_bad_stages_are_refused_with_their_key(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        from_text(tmp_path, text)


AWKWARD_TEAMS = (
    "1A",
    "3rd",
    "Final",
    "Round 1",
    "W 1",
    "W1",
    "best of all",
    "Us v Them",
    "Winner B",
)
BUILT = {
    "awkward names": (Rules(stages=(drawn_cup("Cup", with_byes(AWKWARD_TEAMS)),)), AWKWARD_TEAMS),
    "best thirds": (
        Rules(
            stages=(
                TableStage(groups=(Group(size=3),) * 7, meetings=1),
                group_knockout("Finals", 7, 2, best_of_rest=2, third_place=True),
            )
        ),
        league(21).teams,
    ),
    **{name: (shape.rules, shape.teams) for name, shape in FORMATS.items()},
}


@pytest.mark.parametrize("name", BUILT)
def test_any_rules_survive_saving(tmp_path, name):
    rules, teams = BUILT[name]
    save_rules(rules, tmp_path / "saved.toml")
    assert find_rules(str(tmp_path / "saved.toml"), league(0, teams=teams)) == rules


def parts_of(value):
    """Every list and table within decoded JSON, with each of its keys."""
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    for key in keys:
        yield value, key
        yield from parts_of(value[key])


def mutated(rules, rng):
    """The rules with one value removed, nudged, or replaced by another of its kind."""
    keys = msgspec.json.decode(msgspec.json.encode(rules))
    parts = list(parts_of({"stages": keys["stages"], "zones": keys["zones"]}))
    parent, key = rng.choice(parts)
    value, roll = parent[key], rng.random()
    if isinstance(value, bool):
        parent[key] = not value
    elif isinstance(value, int):
        parent[key] += rng.choice([-2, -1, 1, 2])
    elif roll < 0.3:
        del parent[key]
    else:
        parent[key] = rng.choice([p[k] for p, k in parts if type(p[k]) is type(value)])
    return msgspec.convert(keys, Rules)


@pytest.mark.parametrize("name", [name for name, shape in FORMATS.items() if len(shape.teams) < 25])
def test_rules_that_pass_the_checks_can_be_played(name):
    shape, rng, played = FORMATS[name], random.Random(name), 0
    while played < 12:
        try:
            rules = mutated(shape.rules, rng)
            check_rules(rules, shape.teams)
            season = season_at(shape.season(shape.fixtures), rules)
        except (msgspec.ValidationError, InputError):
            continue
        played += 1
        for each in simulate(Setup(season, rules=rules, runs=100)).sample.knockouts.values():
            assert all((tie.sides[0] != tie.sides[1]).all() for tie in each.ties.values()), rules


def test_the_examples_in_the_manual_work(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "rules-files.md").read_text(encoding="utf-8")
    tournament, cup = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[1:3]
    assert from_text(tmp_path, tournament).title_knockout.rounds == ("Semi-finals", "Final")
    teams = ("Ashby", "Brill", "Corfe", "Dent", "Eyam", "Frome")
    assert len(from_text(tmp_path, cup, league(6, teams=teams)).title_knockout.ties) == 5
