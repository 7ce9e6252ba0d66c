"""The commands, options and JSON keys of earlier versions are all still there."""

import json
import re
import shlex
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest

from runin_app.cli import main

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))


def key_paths(value, above=""):
    if isinstance(value, dict):
        for key, part in value.items():
            path = above + (key if re.fullmatch(r"[a-z][a-z_0-9]*", key) else "*")
            yield path
            yield from key_paths(part, f"{path}.")
    elif isinstance(value, list):
        for part in value:
            yield from key_paths(part, above)


@pytest.mark.parametrize("command", PUBLISHED["options"])
def test_options(command, capsys):
    with suppress(SystemExit):
        main([command, "--help"])
    offered = re.findall(r"(?m)(?:^  |, )(--[a-z-]+)", capsys.readouterr().out)
    assert set(PUBLISHED["options"][command].split()) <= set(offered)


@pytest.mark.parametrize("command", PUBLISHED["keys"], ids=lambda command: command.split()[0])
def test_json_keys(command, capsys):
    assert main([*shlex.split(command), "--json"]) == 0
    found = key_paths(json.loads(capsys.readouterr().out))
    assert set(PUBLISHED["keys"][command].split()) <= set(found)
