import os
from pathlib import Path

import pytest
from hypothesis import settings

import runin_app  # noqa: F401  Limits BLAS threads before numpy loads, as the app does.

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if os.name == "nt":  # There, Qt's offscreen platform finds no fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, which --fail-on-skip forbids.", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def data():
    """The folder of real seasons, which is not part of the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return SHARED / "data"


@pytest.fixture(scope="session")
def cases():
    """Small invented leagues, each standing for a kind of fault."""
    return Path(__file__).parent / "cases"


@pytest.fixture
def symlink():
    """Makes a symbolic link, as `os.symlink` does."""
    if os.name == "nt":
        pytest.skip("Windows makes symbolic links only with a privilege")
    return os.symlink


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own settings, downloads or recovery files."""
    monkeypatch.setenv("RUNIN_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session", autouse=True)
def no_real_sources():
    """Naming a mirror turns the real sources off, and this one is refused before any connection."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("GITHUB_URL", "OPENLIGADB_URL", "FOOTBALL_DATA_URL", "FOOTBALL_DATA_KEY"):
            patch.delenv(f"RUNIN_{name}", raising=False)
        patch.setenv("RUNIN_DOWNLOAD_URL", "tests-use-their-own-server")
        yield


@pytest.fixture
def server(monkeypatch):
    """The local server that downloads go to."""
    from tests.openfootball import serving

    with serving(monkeypatch) as server:
        yield server
