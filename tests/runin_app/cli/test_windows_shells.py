"""What Windows leaves to the program: wildcards, the encoding of pipes, and having no console."""

import errno
import io
import shutil
import sys
from pathlib import Path

import pytest

from runin.files import user_folder
from runin_app.cli import main

HEADING = "Date,HomeTeam,AwayTeam,FTHG,FTAG\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lig [2025]").mkdir()
    for name, rows in {
        "a1": "2025-08-01,Beşiktaş,Göztepe,2,0\n2025-08-08,Göztepe,Sivas,1,1\n",
        "a2": "2025-08-15,Sivas,Beşiktaş,0,3\n",
    }.items():
        Path(f"lig [2025]/{name}.csv").write_text(HEADING + rows, encoding="utf-8")


@pytest.mark.parametrize("pattern", ["lig [2025]/*.csv", "lig*/a?.csv"])
def test_a_wildcard_names_every_match(answer, pattern):
    assert answer("inspect", pattern)["played"] == 3


def test_brackets_are_part_of_a_name(answer):
    shutil.copy("lig [2025]/a1.csv", "a[2].csv")
    shutil.copy("lig [2025]/a2.csv", "a2.csv")
    assert answer("inspect", "a[2].csv")["played"] == 2


def test_a_wildcard_that_matches_nothing_is_named(capsys):
    assert main(["table", "*.json"]) == 2
    assert "*.json" in capsys.readouterr().err


def test_a_file_that_a_wildcard_matches_is_protected():
    assert main(["table", "lig*/*.csv", "--out", "lig [2025]/a2.csv"]) == 2


def test_pipes_get_utf8_whatever_the_code_page(monkeypatch):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert (main(["table", "lig*/*.csv"]), main(["table", "Beşiktaş.csv"])) == (0, 2)
    assert all("Beşiktaş".encode() in each.buffer.getvalue() for each in (sys.stdout, sys.stderr))


def test_without_a_console_commands_write_their_files_and_a_log(monkeypatch):
    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", None)
            patch.setattr(sys, "stderr", None)
            status = main(arguments)
            sys.stdout.close()
        return status, (user_folder("logs") / "last-command.log").read_text(encoding="utf-8")

    status, log = run("forecast", "lig*/*.csv", "--runs", "100", "--out", "lig.runin", "--json")
    assert status == 0 and "Beşiktaş" in log
    assert run("update", "*.runin", "--add", "table.csv")[0] == run("update", "*.runin")[0] == 0
    assert list(Path("lig exports").glob("*table.csv"))
    status, log = run("table", "gone.csv")  # A message box would hold up a scheduled task.
    assert status == 2 and "gone.csv" in log


def test_an_error_with_the_number_of_a_closed_pipe_is_not_hidden(monkeypatch):
    def fail(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("runin_app.cli.commands.table_command.run", fail)
    with pytest.raises(OSError, match="Invalid argument"):
        main(["table", "demo"])
