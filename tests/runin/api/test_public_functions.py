import datetime as dt
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.stats import binomtest

import runin
from runin.competition.schedule import round_robin
from runin.evaluation.tuning import tune
from runin.project.backtests import seasons_of
from runin.readers.read_options import ReadOptions
from runin.readers.teams.saved_aliases import remember
from runin_app.cli import main

A, B, C = "Port Averley", "Redmarsh United", "Ullsbridge"
MANUAL = [Path(__file__).parents[3] / "docs" / name for name in ("notebook.md", "python.md")]


def command(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_manuals_examples_run(results_file, monkeypatch, capsys):
    monkeypatch.chdir(results_file.parent)
    text, names = "".join(page.read_text(encoding="utf-8") for page in MANUAL), {}
    for example in re.findall(r"(?s)```python\n(.*?)```", text):
        exec(example, names)
    assert "Nearest: Port Averley" in capsys.readouterr().out
    assert Path("season.png").read_bytes().startswith(b"\x89PNG")
    assert len(pd.read_csv("positions.csv")) == 20
    assert names["baseline"].table.points_now[C] == names["what_if"].table.points_now[C]


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import runin; dir(runin)", "numpy pandas scipy"),
        ("from runin_app.cli import main; main(['forecast', 'demo'])", "pandas scipy matplotlib"),
        ("import runin_app.shell.startup", "pandas scipy matplotlib"),
    ],
)
def test_libraries_load_only_when_needed(code, unwanted):
    code += f"; import sys; sys.exit(str({set(unwanted.split())} & set(sys.modules)))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1] == "set()"


def test_every_public_name_is_there_and_documented():
    assert all(getattr(runin, name).__doc__ for name in runin.__all__)
    assert set(runin.__all__) < set(dir(runin)) and re.match(r"\d+\.\d+", runin.__version__)
    assert not hasattr(runin, "forcast")


def test_keywords_give_the_commands_numbers(capsys, frame, results_file):
    options = ["--runs", 3000, "--seed", 7, "--as-of", "2026-11-01", "--rules", "la-liga"]
    options += ["--deduct", f"{A}=4@2026-10-01", "--deduct", f"{C}=+2", "--pin", f"{A} v {B}=0-3"]
    options += ["--nudge", f"{B}=-10,5", "--award", f"{C} v {A}=3-0", "--half-life", 90, "--learn"]
    teams = command(capsys, "forecast", results_file, *options)["teams"]
    forecast = runin.forecast(
        frame,
        runs=np.int64(3000),
        seed=7,
        as_of=pd.Timestamp("2026-11-01"),
        rules="la-liga",
        deduct={A: (4, dt.date(2026, 10, 1)), C: "+2"},
        pins={(A, B): (0, 3)},
        nudges={B: (-10, 5)},
        award={(C, A): "3-0"},
        half_life=90,
        learn=True,
    )
    table = forecast.table
    assert list(table.index) == [team["team"] for team in teams]
    for key in ("points_now", "points_mean", "best_possible", "worst_possible"):
        assert list(table[key]) == [team[key] for team in teams]
    assert table[list(teams[0]["zones"])].to_dict("records") == [team["zones"] for team in teams]
    assert forecast.positions.to_numpy().tolist() == [team["positions"] for team in teams]


def test_a_match_and_a_table_are_the_commands(capsys):
    said = command(capsys, "match", "demo", "--home", A, "--away", B, "--played", 100)
    match = runin.match(runin.read("demo", played=100), A.lower(), B)
    assert list(match.outcome) == said["outcome"] and match.over(2.5) == said["over_2_5"]
    assert match.matrix.to_numpy().tolist() == said["matrix"]
    rows = command(capsys, "table", "demo")["teams"]
    assert list(runin.table("demo").points.items()) == [(r["team"], r["points"]) for r in rows]


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        *(({"runs": bad}, "runs must be") for bad in (0, True, 2.5, "9", 10**9, float("nan"))),
        ({"run": 5}, "Nearest: runs"),
        ({"seed": -1}, "seed must be"),
        ({"xi": float("nan")}, "xi must be"),
        ({"xi": 0, "half_life": 30}, "not both"),
        ({"as_of": "2026-11-01", "played": 0}, "not both"),
        *(({"as_of": bad}, "as_of must be") for bad in ("soon", pd.NaT, 20261101)),
        ({"model": "clasic"}, "calibrated, classic"),
        ({"rules": "la-lija"}, "la-liga"),
        ({"rules": 3}, "rules must be"),
        ({"meetings": 0}, "meetings"),
        ({"scenario": "basline"}, "Nearest: baseline"),
        ({"columns": {"host": 1}}, "role must be"),
        ({"learn": "no"}, "True or False"),
        ({"pins": {("Port Averly", B): "home"}}, f"Nearest: {A}"),
        ({"pins": {(A, B): "2-x"}}, "not a result"),
        *(({"pins": {(A, B): bad}}, "must be") for bad in ((2, -1), (1.5, 0), (1,), 3, None)),
        ({"pins": {(A,): "home"}}, "A fixture"),
        ({"pins": "home"}, "a dict"),
        ({"award": {(A, B): "home"}}, "An award"),
        ({"deduct": {A: -3}}, "ambiguous"),
        ({"nudges": {A: (200, 0)}}, "A nudge"),
        ({"reuse": 1}, "reuse must be"),
        ({"progress": True}, "progress must be"),
    ],
)
def test_a_bad_keyword_is_refused(keywords, said):
    with pytest.raises(runin.InputError, match=said):
        runin.forecast("demo", **keywords)


@pytest.mark.parametrize(
    "source",
    [None, 3, [], {}, "", "no.csv", "a\0b", pd.DataFrame(), pd.Series([1]), ["demo", "demo"]],
    ids=lambda source: type(source).__name__,
)
def test_a_bad_source_is_refused(source):
    with pytest.raises(runin.InputError):
        runin.forecast(source)


def test_advice_names_a_keyword(frame):
    with pytest.raises(runin.InputError) as refusal:
        runin.read(frame, season="1999-00")
    assert refusal.value.__notes__ == ["Pass season='2026-27'."]


def test_saved_aliases_apply_only_when_asked_for(frame):
    remember(ReadOptions(same_clubs=((C, "The Millers"),)))
    frame = frame.replace({C: "The Millers"}).where(frame.date > "2026-12-01", frame)
    assert len(runin.read(frame, saved_aliases=True).season.teams) == 20
    with pytest.raises(runin.InputError, match="one club"):
        runin.read(frame)


@pytest.mark.parametrize(
    "make",
    [
        lambda: runin.forecast("demo", runs=500, rules="championship", pins={(A, B): "home"}),
        lambda: runin.fit("demo", model="classic"),
        lambda: runin.match("demo", A, B),
        lambda: runin.backtest("demo", runs=200, cut_offs=[50]),
        lambda: runin.tune("demo"),
    ],
    ids=["forecast", "fit", "match", "backtest", "tune"],
)
def test_a_result_pickles_prints_briefly_draws_and_exports(make, tmp_path):
    result = make()
    text = repr(result)
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == text and len(text.splitlines()) < 35 and len(text) < 4000
    assert copy.project == result.project and len(repr(result.project)) < 200
    assert "<table" in copy._repr_html_() and copy.chart().get_figwidth() > 0
    copy.export(tmp_path / "out.csv")
    assert len(pd.read_csv(tmp_path / "out.csv")) > 1


def test_names_are_escaped_in_a_notebook(frame):
    shown = runin.match(frame.replace({A: "<b>A&B"}), "<b>A&B", B)._repr_html_()
    assert "<b>" not in shown and "&lt;b&gt;A&amp;B" in shown


def test_an_export_never_replaces_a_source(results_file):
    before = results_file.read_bytes()
    for result in (runin.forecast(runin.read(results_file), runs=10), runin.fit(results_file)):
        with pytest.raises(runin.InputError, match="one of the sources"):
            result.export(results_file)
    assert results_file.read_bytes() == before


def test_an_export_never_replaces_a_file_that_was_read_beside_a_data_frame(frame, tmp_path):
    frame[:100].to_csv(path := tmp_path / "autumn.csv", index=False)
    runin.save_project(runin.read([path, frame[100:]]), saved := tmp_path / "league.runin")
    for source in (saved, runin.load_project(saved)):
        with pytest.raises(runin.InputError, match="one of the sources"):
            runin.fit(source).export(path)


def test_a_pickled_forecast_is_small_and_has_the_same_seasons():
    forecast = runin.forecast("demo", runs=20_000, pins={(A, B): "draw"})
    pickled = pickle.dumps(forecast)
    assert len(pickled) < 500_000
    assert_frame_equal(pickle.loads(pickled).simulated.scorelines, forecast.simulated.scorelines)


def test_a_file_of_unclear_format_can_be_read():
    rows = [(m.home, m.away, "1-0" if m.round < 5 else None) for m in round_robin("ABCDEF", 1)]
    frame = pd.DataFrame(rows, columns=["home", "away", "score"])
    with pytest.raises(runin.InputError, match="unclear"):
        runin.forecast(frame)
    project = runin.read(frame)
    assert len(runin.forecast(project, meetings=1, runs=10).fixtures) == 3
    assert "if each pair meets once" in repr(runin.forecast(project, runs=10))


def test_a_save_loses_no_work_unasked(frame, tmp_path):
    path, project = tmp_path / "league.runin", runin.read(frame, pins={(A, B): "9-0"})
    runin.save_project(project, path)
    with pytest.raises(runin.InputError, match="would lose"):
        runin.save_project(runin.read(frame), path)
    assert runin.load_project(path) == project
    runin.save_project(runin.read(frame), path, overwrite=True)
    assert not runin.load_project(path).scenarios


def test_reuse_never_alters_a_result(demo):
    assert runin.forecast("demo", runs=2000, reuse=demo).simulation is demo.simulation
    demo.prove()
    pinned = {"runs": 2000, "pins": {(A, B): "0-5"}}
    fresh = runin.forecast("demo", **pinned)
    assert_frame_equal(runin.forecast("demo", reuse=demo, **pinned).table, fresh.table)


def test_intervals_are_as_wide_as_the_standard_error_of_the_same_question():
    forecast = runin.forecast("demo", runs=20_000)
    limits = forecast.interval("title", 0.9)
    error = forecast.chance(f"{limits.index[0]}: Title").standard_error
    assert limits.high.iloc[0] - limits.low.iloc[0] == pytest.approx(2 * 1.645 * error, rel=0.02)
    assert tuple(limits.iloc[-1]) == pytest.approx((0, *binomtest(0, 20_000).proportion_ci(0.9)))


def test_the_other_frames_agree(demo):
    assert (demo.points @ demo.points.columns).tolist() == pytest.approx(
        list(demo.table.points_mean)
    )
    first, fit = demo.fixtures.iloc[0], runin.fit("demo")
    match = fit.match(first.home, first.away)
    assert list(first[match.outcome.index]) == pytest.approx(list(match.outcome))
    assert (first.home_expected_goals, first.away_expected_goals) == match.expected_goals
    assert_frame_equal(demo.ratings, fit.ratings)


def test_predictions_give_the_backtests_score():
    backtest = runin.backtest("demo", only="matches")
    rows = backtest.predictions.dropna(subset=["classic_draw"])
    chances = rows[["classic_home_win", "classic_draw", "classic_away_win"]].to_numpy()
    happened = 1 - np.sign((rows.home_goals - rows.away_goals).to_numpy(int))
    loss = -np.log(chances[np.arange(len(rows)), happened].clip(1e-12)).mean()
    assert loss == pytest.approx(backtest.matches.log_loss["classic"]) and backtest.seasons.empty


def test_the_refined_decay_rate_is_as_good_as_a_fine_grid():
    tuned = runin.tune("demo", model="classic")
    near = np.linspace(max(tuned.best_xi - 0.0005, 0), tuned.best_xi + 0.0005, 11)
    scores = tune(seasons_of(tuned.project), "classic", [tuned.refine(), *near]).scores
    assert scores[0] >= scores.max() - 1e-7


def test_the_next_round_shows_its_matches_and_pickles(demo):
    found = demo.next_round(A)
    assert all(team in found._repr_html_() for team in found.matches["home"])
    assert_frame_equal(pickle.loads(pickle.dumps(found)).matches, found.matches)


def test_a_result_is_a_source(demo):
    assert runin.chance(demo, f"{A}: Title").chance == demo.table.loc[A, "Title"]
    assert_frame_equal(runin.table(demo), runin.table("demo"))
