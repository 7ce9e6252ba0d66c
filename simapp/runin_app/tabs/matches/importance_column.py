"""The fixture list's importance column, worked out once the user pauses."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from runin.competition.match import Fixture
from runin.progress import Progress
from runin.simulation.forecast import Forecast
from runin_app.state.document import Document
from runin_app.state.jobs import Job

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

PAUSE_MS = 200


class Importance(QObject):
    changed = Signal(object)  # As `FixtureList.show_importance` takes it.

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._of: tuple[Forecast, Proofs | None] | None = None
        self.job = Job(self)
        self.job.ready.connect(self.changed)
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._start)
        document.project_changed.connect(self._give_way)
        document.opened.connect(lambda: self.changed.emit({}))

    def follow(self) -> None:
        forecast, proofs = self._document.forecast, self._document.proofs
        if forecast is None:
            self._give_way()
            self.changed.emit({})
        elif (forecast, proofs) != self._of and self._document.forecaster.is_settled:
            self._of = forecast, proofs
            self._pause.start()

    def _give_way(self) -> None:
        self._of = None
        self._pause.stop()
        self.job.cancel()
        self.changed.emit(None)

    def _start(self) -> None:
        if self._of is not None:
            self.job.start(partial(_importance, *self._of))


def _importance(
    forecast: Forecast, proofs: "Proofs | None", progress: Progress
) -> dict[Fixture, tuple[float, str]]:
    from runin.analysis.importance import important_games, with_proofs
    from runin.report.text.sentences import importance_sentence

    clear = (game for game in important_games(forecast, progress) if game.is_clear)
    games = [with_proofs(game, proofs, progress) for game in clear]
    most = max((game.weight for game in games), default=1)
    return {
        game.match.fixture: (
            game.weight / most,
            importance_sentence(game, forecast.season),
        )
        for game in games
    }
