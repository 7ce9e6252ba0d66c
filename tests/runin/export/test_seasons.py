import csv
import tracemalloc
from collections import Counter, defaultdict

import pytest

from runin.analysis.clinching.proofs import prove
from runin.analysis.events.conditions import Condition, Subject
from runin.analysis.events.predicates import Threshold
from runin.competition.match import Match
from runin.competition.rules import Rules, Zone
from runin.competition.scenario import Edit, Scenario
from runin.competition.season import season_of
from runin.competition.short_form import PlayOff, PlayOffTie, ShortLeague, Split, SplitGroup
from runin.errors import InputError
from runin.export.seasons_csv import write_seasons
from runin.project.project import Project
from runin.report import season_search
from runin.report.season_search import SimulatedSeason, find_season
from runin.report.tables.forecast_tables import points_table
from runin.simulation import run

TEAMS = ["=1+1", 'Brill, "the Bees"', "Köln", "Дон"]
RESULTS = [
    Match(TEAMS[0], TEAMS[1], score=(3, 0)),
    Match(TEAMS[2], TEAMS[3], score=(1, 1)),
    Match(TEAMS[0], TEAMS[2], score=(2, 0)),
    Match(TEAMS[1], TEAMS[3], score=(1, 0)),
]
DOUBLE = Rules().with_table(meetings=2)
SPLIT = Rules(stages=ShortLeague(meetings=1, split=Split((SplitGroup(2), SplitGroup(2)))).stages)


def forecast_of(rules=DOUBLE, runs=500, **more):
    return run.simulate(
        Project("Cup", season_of("2026", RESULTS), rules=rules, runs=runs, **more).setup()
    )


def finishing(team, place):
    return [Condition(Subject((team,)), Threshold("place", "=", place))]


def exported(path, forecast, count, **options):
    write_seasons(path, forecast, count, **options)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return [{key: value.removeprefix("'") for key, value in row.items()} for row in rows]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "seasons.csv"


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(run, "_BATCH_SEASONS", 200)
    monkeypatch.setattr(season_search, "FURTHER_SEARCHED", 1000)


def test_the_file_holds_the_forecasts_own_seasons_and_then_more(path, small_batches):
    forecast = forecast_of()
    rows = exported(path, forecast, 730)
    assert [int(row["Simulation"]) for row in rows[::4]] == list(range(1, 731))
    places = Counter((row["Team"], int(row["Place"])) for row in rows[: 4 * 500])
    counts = [[places[team, place] for place in (1, 2, 3, 4)] for team in forecast.teams]
    assert counts == forecast.position_counts.tolist()
    assert all(row["Title"] == str(int(row["Place"] == "1")) for row in rows)
    assert [row["For"] for row in rows[2000:2400]] != [row["For"] for row in rows[:400]]
    assert b",'=1+1," in path.read_bytes()


@pytest.mark.parametrize("rules", [DOUBLE, SPLIT], ids=["double", "split"])
def test_scorelines_add_up_to_the_tables(path, rules):
    forecast = forecast_of(rules)
    played = defaultdict(lambda: [(match.home, match.away, *match.score) for match in RESULTS])
    for row in exported(path, forecast, 40, scorelines=True):
        goals = int(row["Home goals"]), int(row["Away goals"])
        played[row["Simulation"]].append((row["Home"], row["Away"], *goals))
    for row in exported(path, forecast, 40):
        matches = played[row["Simulation"]]
        scores = [(h, a) for home, _, h, a in matches if home == row["Team"]]
        scores += [(a, h) for _, away, h, a in matches if away == row["Team"]]
        won, drawn = sum(us > them for us, them in scores), sum(us == them for us, them in scores)
        scored, conceded = map(sum, zip(*scores, strict=True))
        expected = [len(scores), won, drawn, scored, conceded, scored - conceded, 3 * won + drawn]
        titles = "Played", "Won", "Drawn", "For", "Against", "GD", "Points"
        assert [int(row[title]) for title in titles] == expected


def test_finding_goes_through_the_same_seasons_as_the_file(path, small_batches):
    forecast, finish = forecast_of(), finishing("Köln", 1)
    rows = exported(path, forecast, 1500)
    numbers = [
        int(row["Simulation"]) for row in rows if (row["Team"], row["Place"]) == ("Köln", "1")
    ]
    found = [find_season(forecast, finish, after=n) for n in (0, numbers[0], 500, numbers[-1])]
    beyond = next(number for number in numbers if number > 500)
    assert [each.number for each in found] == [numbers[0], numbers[1], beyond, numbers[0]]
    assert {each.table().rows[0][1] for each in found} == {"Köln"}
    chosen = exported(path, forecast, 10**6, conditions=finish)
    assert [int(row["Simulation"]) for row in chosen[::4]] == numbers


def test_the_impossible_is_told_from_the_unseen(path, small_batches):
    forecast = forecast_of(Rules().with_table(meetings=1))
    proofs, finish = prove(forecast.season, forecast.setup.rules, {}), finishing("=1+1", 4)
    with pytest.raises(
        InputError, match=r"cannot happen: no results .* =1\+1 finish 4th.* no lower"
    ):
        find_season(forecast, finish, proofs)
    with pytest.raises(
        InputError, match=r"none of 1,500 simulated seasons .*\. That does not prove"
    ):
        write_seasons(path, forecast, 1, conditions=finish)
    assert not path.exists()


def test_one_season_shows_its_pins_and_its_play_off():
    final = PlayOff("Play-off", (PlayOffTie("Final", (2, 3)),), winner_joins="Up")
    rules = Rules(
        zones=(Zone("Up", (1, 1)),), stages=ShortLeague(meetings=2, play_offs=(final,)).stages
    )
    pinned = Scenario("Upset", (Edit(Match("Дон", "=1+1").fixture, (7, 0)),))
    forecast = forecast_of(rules, scenarios=(pinned,), active=0)
    season = SimulatedSeason(forecast, forecast.sample, 3, 4)
    *scores, play_off = season.scorelines().rows
    assert play_off[-5] == "Final"
    assert len(scores) == 12 - len(RESULTS)
    assert ["Дон", "7 – 0", "=1+1", "7–0"] in [list(row[-4:]) for row in scores]
    first, second = (row[1] for row in season.table().rows if row[-1] == "Up")
    assert first == season.order()[0]
    assert season.play_offs()[0].startswith(f"Play-off: {second} come through")


def test_memory_does_not_grow_with_the_file(path, monkeypatch):
    monkeypatch.setattr(run, "_BATCH_SEASONS", 5000)
    forecast = forecast_of()
    tracemalloc.start()
    write_seasons(path, forecast, 150_000)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    # Python may rebuild its table of interned names at any time, which alone keeps megabytes.
    assert peak - kept < path.stat().st_size / 3


def test_totals_out_of_reach_are_proved_and_the_rest_are_not():
    table = points_table(forecast_of())
    row = next(row for row in table.rows if row[0] == TEAMS[0])
    cells = zip(table.columns[1:], row[1:], strict=True)
    sampled = [column.title for column, cell in cells if not cell.proved]
    assert sampled == [str(total) for total in range(6, 19)]  # Two wins, and four to play.


def test_the_first_seasons_listed_each_have_ratings_of_their_own():
    sample = forecast_of(runs=100_000).sample
    assert sorted(sample.listing.tolist()) == list(range(sample.size))
    assert len(set((sample.listing[:700] // sample.rating_samples.block_length).tolist())) == 700
