"""Waits that a server asks for, proxies, certificates, and keeping the key secret."""

import io
import logging
import os
import sys
import time
import traceback
from email.utils import formatdate
from pathlib import Path

import pytest

import runin
from runin.downloads import web_client
from runin.downloads.api_key import current_key, save_key
from runin.downloads.downloadable import find_competition
from runin.downloads.season_download import download
from runin.errors import InputError
from runin.progress import Cancelled
from runin_app.cli import main
from tests.openfootball import EVERY_SOURCE, football_data, season_json, serving

ENGLAND = find_competition("en.1")
CURRENT, KEYED = "/2025-26/en.1.json", "/v4/competitions/PL/matches?season=2025"
KEY = "5ec4e7c0ffee5ec4e7c0ffee"
NOON = 1_767_268_800


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch, EVERY_SOURCE) as server:
        yield server


@pytest.fixture
def mirror(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


def test_a_short_wait_is_sat_through(mirror):
    mirror.pages[CURRENT] = [{"status": 429, "Retry-After": "1"}, season_json(2025)]
    started = time.time()
    assert download(ENGLAND, "2025").problem is None
    assert time.time() - started >= 1


@pytest.mark.parametrize(
    ("refusal", "left"),
    [
        ({"status": 429, "Retry-After": "600"}, "10 minutes"),
        ({"status": 503, "Retry-After": "600"}, "10 minutes"),
        ({"status": 429, "Retry-After": "9" * 400}, "1440 minutes"),
        ({"status": 429, "X-RequestCounter-Reset": "39"}, r"3\d seconds"),
        ({"status": 429, "Retry-After": "soon"}, r"[56]\d seconds"),
        (
            {
                "status": 429,
                "Date": formatdate(NOON, usegmt=True),
                "Retry-After": formatdate(NOON + 300, usegmt=True),
            },
            "5 minutes",
        ),
    ],
)
def test_a_long_wait_is_reported_and_remembered(mirror, refusal, left):
    mirror.pages[CURRENT] = refusal
    for _ in range(2):
        with pytest.raises(InputError, match=f"left alone for {left}"):
            download(ENGLAND, "2025")
    assert mirror.asked == [CURRENT]


def test_a_wait_can_be_cancelled(mirror):
    mirror.pages[CURRENT], polls = {"status": 429, "Retry-After": "9"}, []

    def cancel(share):
        polls.extend(mirror.asked)
        if len(polls) > 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        download(ENGLAND, "2025", progress=cancel)
    assert mirror.asked == [CURRENT]


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [
        ("all_proxy", "socks5://ann:hunter2@127.0.0.1:{port}", "SOCKS"),
        ("all_proxy", "socks://ann:hunter2@127.0.0.1:{port}", "SOCKS"),
        ("SSL_CERT_FILE", "no-such-file.pem", "no-such-file.pem, which is missing"),
        ("SSL_CERT_FILE", __file__, "holds no certificates"),
    ],
)
def test_a_faulty_setting_gets_a_message(mirror, monkeypatch, capsys, variable, value, cause):
    monkeypatch.setenv(variable, value.format(port=mirror.server_port))
    assert main(["download", "en.1", "2025"]) == 2
    said = capsys.readouterr().err
    assert cause in said and "hunter2" not in said


def test_the_key_goes_to_its_own_source_and_into_no_file_or_log(server, tmp_path, capsys, caplog):
    caplog.set_level(logging.DEBUG)
    save_key(KEY)
    server.pages[KEYED] = football_data(2025, 9).replace(b"Test League", f"League {KEY}".encode())
    project = str(tmp_path / "league.runin")
    assert main(["download", "en.1", "2025", "--json", "--out", project]) == 0
    for name in ("out.html", "out.json", "out.csv"):
        assert main(["forecast", project, "--runs", "200", "--out", str(tmp_path / name)]) == 0
    assert runin.load_project(project).origin.providers[0] == "football-data"
    assert [path for path, headers in server.headers if KEY in path + headers] == [KEYED]
    home = Path(os.environ["RUNIN_HOME"])
    files = [path for folder in (home, tmp_path) for path in folder.rglob("*") if path.is_file()]
    holding = [path for path in files if KEY.encode() in bytes(path) + path.read_bytes()]
    assert holding == [home / "keys" / "football-data.org"]
    assert sys.platform == "win32" or holding[0].stat().st_mode & 0o077 == 0
    assert KEY not in "".join([*capsys.readouterr(), caplog.text])


def test_the_key_follows_no_redirect(server, monkeypatch):
    monkeypatch.setenv("RUNIN_FOOTBALL_DATA_KEY", KEY)
    with serving(monkeypatch, ()) as other:
        server.pages[KEYED] = {"status": 302, "Location": f"{other.url}{KEYED}"}
        assert "where the key is not sent" in download(ENGLAND, "2025").notes[0]
        assert other.asked == []


def test_a_mirror_on_another_computer_gets_no_key(server, monkeypatch):
    monkeypatch.setenv("RUNIN_FOOTBALL_DATA_KEY", KEY)
    monkeypatch.setattr(web_client, "_THIS_COMPUTER", ())
    download(ENGLAND, "2025")
    assert KEYED in server.asked and KEY not in str(server.headers)


@pytest.mark.parametrize(
    ("key", "page"),
    [
        (KEY, 400),
        (KEY, f'{{"message": "{KEY} is invalid"}}'.encode()),
        (KEY, {"status": 200, f"Bad header {KEY}": "1"}),
        (f"{KEY}\n{KEY}", 404),
        (f"{KEY}é", 404),
    ],
    ids=["refused", "quoted", "garbled", "two lines", "accent"],
)
def test_no_error_quotes_the_key(server, monkeypatch, key, page):
    monkeypatch.setenv("RUNIN_FOOTBALL_DATA_KEY", key)
    server.pages = {KEYED: page}
    with pytest.raises(InputError, match=r"at football-data\.org") as caught:
        download(ENGLAND, "2025")
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_without_a_key_its_source_is_not_asked(server):
    download(ENGLAND, "2025")
    assert KEYED not in server.asked


def test_the_command_saves_and_forgets_the_key(monkeypatch, capsys):
    for typed, status, kept in ((f" {KEY}\n", 0, KEY), (f"{KEY} x\n", 2, KEY), ("\n", 0, "")):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        assert (main(["download", "--save-key"]), current_key()) == (status, kept)
    assert KEY not in "".join(capsys.readouterr())
