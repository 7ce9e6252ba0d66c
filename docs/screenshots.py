"""Retakes the pictures in docs/images, all of invented teams: python -m docs.screenshots"""

import os
import tempfile
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

import runin
from runin.competition.cutoff import Cutoff
from runin.competition.season import season_of
from runin.export.image import card_bytes
from runin.progress import no_progress
from runin.project.edits.what_ifs import with_advance, with_pin
from runin.project.from_sources import DEMO, open_sources
from runin_app import theme
from runin_app.dialogs.export.share_dialog import ShareDialog
from runin_app.dialogs.export.snapshot import Snapshot
from runin_app.shell.window import MainWindow
from runin_app.state.document import Document
from runin_app.state.jobs import Job
from tests.runin_app.tabs.tournaments import tournament

IMAGES = Path(__file__).parent / "images"
SIZE, SCALE = (1366, 704), "2"
CARD_PIXELS = 1000
QUIET_MS = 600  # Longer than any pause between one background job and the next.


def wait_until_idle(window: MainWindow) -> None:
    loop, quiet = QEventLoop(), QTimer(singleShot=True, interval=QUIET_MS)
    quiet.timeout.connect(loop.quit)
    watch = QTimer(interval=10)
    watch.timeout.connect(lambda: any(j.busy for j in window.findChildren(Job)) and quiet.start())
    watch.start()
    quiet.start()
    loop.exec()


def take(window: MainWindow, tab: str, name: str) -> None:
    window.show_view(tab).setFocus()
    wait_until_idle(window)
    window.grab().save(str(IMAGES / f"{name}.png"))


def take_tournament(window: MainWindow) -> None:
    document, project = window.document, tournament(12)
    results = project.season.table_matches
    document.open(
        replace(
            project,
            season=season_of("2026", [*results[:48], *(m.with_score(None) for m in results[48:])]),
        )
    )
    take(window, "Season", "groups")
    document.open(replace(project, cut=Cutoff(played=84)))
    wait_until_idle(window)
    document.select_team(document.team)
    document.edit("Pin", with_advance(document.project, document.team, "Round of 16"))
    take(window, "Season", "bracket")


def take_cards() -> None:
    forecast = runin.forecast(DEMO)
    for name, card in (
        ("card-race", forecast.card("race", zone="Relegation")),
        ("card-timeline", forecast.card("timeline", dark=True)),
    ):
        (IMAGES / f"{name}.png").write_bytes(card_bytes(card.content, pixels=CARD_PIXELS))


def take_share_dialog(window: MainWindow) -> None:
    dialog = ShareDialog(window, Snapshot(window.document).subject(no_progress))
    dialog.show()
    wait_until_idle(window)
    dialog.grab().save(str(IMAGES / "share.png"))
    dialog.reject()


def main() -> None:
    take_cards()
    theme.apply("light")
    document = Document(open_sources([DEMO]))
    window = MainWindow(document)
    window.resize(*SIZE)
    window.show()
    for tab in ("Season", "Team", "Timeline", "Ratings"):
        take(window, tab, tab.lower())
    take(window, "This round", "round")
    theme.apply("dark")
    take(window, "Season", "season-dark")
    theme.apply("light")
    take_share_dialog(window)
    first, second, third = document.project.season.remaining[:3]
    for match, pin in ((first, (0, 2)), (second, "home"), (third, "draw")):
        document.edit("Pin", with_pin(document.project, match.fixture, pin))
    take(window, "Matches", "matches")
    take_tournament(window)
    window.autosave.finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(RUNIN_HOME=home, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR=SCALE)
        IMAGES.mkdir(exist_ok=True)
        app = QApplication([])
        main()
