"""Rules, projects, pins, conditions, expectations and download replies under seeded mutations."""

import json
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest
import tomli_w
from msgspec.structs import replace

from runin.analysis.events.condition_parser import parse_condition
from runin.analysis.events.question_terms import QuestionTerms
from runin.competition.match import InPlay
from runin.downloads.downloadable import find_competition
from runin.downloads.providers import PROVIDERS
from runin.downloads.verification import read_reply
from runin.downloads.web_client import Unavailable
from runin.errors import InputError
from runin.presets.rulebook import read_rules
from runin.presets.rules_writer import keys_of
from runin.project.edits.what_ifs import parse_pin
from runin.project.storage.project_file import load_project, save_project
from runin.readers.expected_figures import read_expectations
from runin.simulation.run import simulate
from tests.mutations import cut_short, damaged, joined, recased, respaced, trials
from tests.openfootball import football_data, openligadb, season_json, season_text
from tests.runin.project.small import SPLIT, TEAMS, cup, league, tournament

SAMPLES = sorted((Path(__file__).parent / "project" / "samples").glob("version-*"))
ODD_VALUES = (None, 0, 1, 2, 3, -1, 99, 10**9, 0.5, True, "", "x", "Ashby", "2026-02-30", [], {})


def reordered(value, rng):
    """Shuffle the keys of every table or object."""
    if isinstance(value, dict):
        return {key: reordered(value[key], rng) for key in rng.sample([*value], len(value))}
    return [reordered(each, rng) for each in value] if isinstance(value, list | tuple) else value


def with_odd_value(whole, rng, values=ODD_VALUES):
    """Drop, repeat or replace one value, chosen so that long lists get no more than their share."""
    part = whole = json.loads(json.dumps(whole, default=str))
    while True:
        key = rng.choice([*part] if isinstance(part, dict) else range(len(part)))
        if not (part[key] and isinstance(part[key], dict | list)) or rng.random() < 0.15:
            break
        part = part[key]
    if rng.random() < 0.25:
        del part[key]
    elif isinstance(part, list) and rng.random() < 0.3:
        part.append(part[key])
    else:
        part[key] = rng.choice(values)
    return whole


def assert_forecasts(project):
    """Every team has one place, unless the forecast is refused with a message."""
    with suppress(InputError):
        forecast = simulate(replace(project, runs=64).setup())
        if project.rules.has_table:
            assert set(forecast.position_counts.sum(axis=1)) == {64}


@pytest.mark.parametrize("project", [league(rules=SPLIT), tournament(1), cup()], ids=repr)
def test_rules_files(project, tmp_path):
    keys, file = msgspec.to_builtins(keys_of(project.rules)), tmp_path / "ours.toml"

    def read(text):
        file.write_text(text, encoding="utf-8", newline="")
        return read_rules(file, project.season)

    right = read(text := tomli_w.dumps(keys))
    assert right.stages == project.rules.stages
    for rng in trials("rules", 25):
        lines = tomli_w.dumps(reordered(keys, rng)).splitlines()
        end = rng.choice(["\n", "\r\n", "  # A note\n\n"])
        assert read(rng.choice(["", "\ufeff"]) + end.join(lines)) == right
        odd = tomli_w.dumps(with_odd_value(keys, rng, ODD_VALUES[1:]))  # TOML has no null.
        for changed in (damaged(text, rng), cut_short(text, rng), odd):
            try:
                rules = read(changed)
            except InputError as error:
                assert "ours.toml" in str(error)
            else:
                assert_forecasts(replace(project, rules=rules))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_project_files(sample, tmp_path):
    text, right, file = sample.read_text("utf-8"), load_project(sample), tmp_path / "a.runin"
    whole = json.loads(text)
    for rng in trials("projects", 12):
        lines = json.dumps(reordered(whole, rng), indent=rng.choice([None, 1])).splitlines()
        file.write_bytes(joined(lines, rng).encode())
        assert load_project(file) == right
        odd = whole | {"project": with_odd_value(whole["project"], rng)}
        for changed in (damaged(text, rng), json.dumps(odd)):
            file.write_bytes(changed.encode())
            try:
                project = load_project(file)
            except InputError as error:
                assert "a.runin" in str(error)
            else:
                save_project(project, file)
                assert load_project(file) == project
                assert_forecasts(project)


@pytest.mark.parametrize(
    ("text", "pin"),
    [
        ("away", "away"),
        ("12 - 1", (12, 1)),
        ("1-0 60'", InPlay((1, 0), 60)),
        ("2:1 half time", InPlay((2, 1), 45, 0, True)),
        ("2-3r 90+4", InPlay((2, 3), 90, 4, False, (0, 1))),
        ("0-2 at 75 min red home", InPlay((0, 2), 75, 0, False, (1, 0))),
    ],
)
def test_pins_and_live_scores(text, pin):
    for rng in trials(text, 100):
        assert parse_pin(respaced(recased(text, rng), rng)) == pin
        changed = rng.choice([damaged, cut_short])(text, rng)
        with suppress(InputError):
            found = parse_pin(changed)
            goals = found.score if isinstance(found, InPlay) else found
            typed = [int(each) for each in re.findall(r"\d+", changed.replace("²", "2"))]
            assert isinstance(found, str) or [*goals] == typed[:2], changed
            if isinstance(found, InPlay) and not found.at_break:
                assert found.minute == typed[2], changed


@pytest.mark.parametrize(
    "text",
    [
        "Ashby: points >= 15",
        "any: gd at most -4",
        "Brill: not finishes above Frome",
        "Cowes: top 3",
        "Dunlow: wins next",
        "nobody: unbeaten",
        "Egton: title",
    ],
)
def test_conditions(text):
    terms = QuestionTerms(league(2).setup())
    right = parse_condition(text, terms)
    for rng in trials(text, 60):
        assert parse_condition(respaced(recased(text, rng), rng), terms) == right
        changed = rng.choice([damaged, cut_short])(text, rng)
        try:
            found = parse_condition(changed, terms)
        except InputError as error:
            assert str(error).startswith("In the condition")
        else:  # Only a number, a sign or "not" can change into another meaning.
            telling = [re.findall(r"\d|[-<>=]|not ", each) for each in (text, changed)]
            assert found.subject == right.subject, changed
            assert found == right or telling[0] != telling[1], changed


@pytest.mark.parametrize("mark", [",", ";", "\t", " ", " | "])
def test_expectations(mark):
    right = {
        team: (("points", f"{10 + 3 * n}"), ("title", f"{n + 3}/2")) for n, team in enumerate(TEAMS)
    }
    head = mark.join(["Team", "Points", "Title"])
    rows = [mark.join([team, *dict(figures).values()]) for team, figures in right.items()]

    def read(text):
        return {each.team: each.figures for each in read_expectations(text, TEAMS).expectations}

    for rng in trials(mark, 40):
        lines = [head, *rng.sample(rows, len(rows))]
        same = [*lines[:3], *[head] * rng.randrange(2), *lines[3:]]
        assert read(joined([respaced(recased(line, rng), rng) for line in same], rng)) == right
        at = rng.randrange(len(lines))
        lines[at] = damaged(lines[at], rng)
        with suppress(InputError):
            found = read(text := "\n".join(lines))
            assert found.keys() == right.keys(), lines
            is_noted = "not used" in "".join(read_expectations(text, TEAMS).notes)
            assert is_noted or sum(found[team] != right[team] for team in right) <= (at > 0), lines


@pytest.mark.parametrize(
    ("provider", "write"),
    [
        ("football-json", season_json),
        ("openfootball", season_text),
        ("openligadb", openligadb),
        ("football-data", football_data),
    ],
)
def test_download_replies(provider, write):
    def read(text):
        copy = read_reply(text.encode(), PROVIDERS[provider], find_competition("de.1"), 2025)
        return Counter((m.home, m.away, m.score) for m in copy.season.matches), copy.warnings

    right, _ = read(text := write(2025, 7).decode())
    for rng in trials(provider, 15):
        changed = [damaged(text, rng)]
        if provider == "openfootball":
            assert read(joined(text.splitlines(), rng))[0] == right
        else:
            assert read(json.dumps(reordered(json.loads(text), rng), indent=1))[0] == right
            changed += [cut_short(text, rng), json.dumps(with_odd_value(json.loads(text), rng))]
        for each in changed:
            with suppress(Unavailable):
                found, _ = read(each)
                assert (right - found).total() <= 1 and (found - right).total() <= 1, each
