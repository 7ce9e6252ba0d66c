import json

import runin
from runin_app.cli import main


def test_the_command_the_function_and_the_forecast_agree(capsys):
    forecast = runin.forecast("demo", runs=3000, seed=4)
    team, options = forecast.table.index[1], ["--runs", "3000", "--seed", "4", "--json"]
    that, given = [f"{team}: Title", "any: points >= 75"], f"{team}: wins next"
    assert main(["chance", "demo", *(f"--that={c}" for c in that), "--given", given, *options]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert 0 < printed["hits"] < printed["seasons"] < printed["runs"] == 3000
    for result in (
        forecast.chance(that, given),
        runin.chance("demo", that, given, runs=3000, seed=4),
    ):
        assert [printed[key] for key in ("chance", "standard_error", "seasons")] == [
            result.chance,
            result.standard_error,
            result.seasons,
        ]
        assert repr(result).startswith(printed["sentence"])
    assert forecast.chance(that[0]).chance == forecast.table.loc[team, "Title"]


def test_a_given_that_never_happens_has_no_chance(capsys):
    question = ["--that", "any: Title", "--given", "any: points > 500"]
    assert main(["chance", "demo", *question, "--runs", "100", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["chance"], printed["standard_error"], printed["seasons"]) == (None, None, 0)


def test_a_mistaken_condition_is_refused(capsys):
    assert main(["chance", "demo", "--that", "any: Europe"]) == 2
    assert 'There is no test "Europe". Choose from' in capsys.readouterr().err
