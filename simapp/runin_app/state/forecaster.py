"""Keeps a forecast, its baseline and its proofs in step with a project, in the background."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

import runin
from runin.api.forecast_api import ForecastResult, proof_inputs
from runin.progress import Progress, part_of
from runin.project.project import Project
from runin.simulation.forecast import Forecast
from runin_app.state.jobs import Job

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

OwnHands = list[tuple[int, int]]
"""(team, zone), where winning every match would secure the zone, or avoid an unwanted one."""

Results = tuple[ForecastResult, ForecastResult]
"""The forecast of the scenario on show, and that of the baseline."""

RUN_IN = 0.3  # With more of the season left, nearly everything is in everyone's own hands.
DRAFT_RUNS = 5_000
REST_MS = 250  # A pause this long means that the user has stopped dragging or typing.
BROKEN = "The forecast met an error that Run-In did not expect."
STOPPED = "The forecast was stopped."


class Forecaster(QObject):
    requested = Signal()
    forecast_changed = Signal()
    proofs_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.forecast: Forecast | None = None
        self.baseline: Forecast | None = None
        self.results: Results | None = None  # Those that hold `forecast` and `baseline`.
        self.proofs: Proofs | None = None
        self.baseline_proofs: Proofs | None = None
        self.own_hands: OwnHands | None = None
        self.answered: Project | None = None  # The project that `forecast` describes.
        self.problem = ""
        self.is_draft = False
        self.job, self.proof_job = Job(self), Job(self)
        self.job.ready.connect(self._accept)
        self.job.refused.connect(self.clear)
        self.job.broke.connect(lambda: self.clear(BROKEN))
        self.proof_job.partly_ready.connect(self._accept_proofs)
        self.proof_job.ready.connect(self._accept_own_hands)
        self._project: Project | None = None
        self._drafting = False
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._follow_up)

    @property
    def is_settled(self) -> bool:
        """Whether `forecast` or `problem` is the last word on the project."""
        return not self.job.busy and not self.is_draft

    @property
    def is_drafting(self) -> bool:
        return self.job.busy and self._drafting

    @property
    def has_answer(self) -> bool:
        return self.forecast is not None or bool(self.problem)

    def request(self, project: Project, *, draft: bool = False) -> None:
        self._project, self._drafting = project, draft
        self._rest.stop()
        self.proof_job.cancel()
        self.requested.emit()
        if draft:
            project = replace(project, runs=min(project.runs, DRAFT_RUNS))
        self.job.start(partial(_forecasts, project, self.results))
        if not draft:  # A drag is never idle, so the tabs' own work would get no turn.
            self.job.go_first()

    def stop(self) -> None:
        self.job.cancel()
        self.clear(STOPPED)

    def shut_down(self) -> None:
        self._rest.stop()
        for job in self.findChildren(Job):
            job.cancel()

    def clear(self, problem: str = "") -> None:
        """Take the figures away, as they no longer describe the project."""
        self._rest.stop()
        self.proof_job.cancel()
        self.forecast = self.baseline = self.proofs = self.baseline_proofs = self.own_hands = None
        self.results, self.problem, self.is_draft = None, problem, False
        self.forecast_changed.emit()

    def _accept(self, results: Results) -> None:
        forecast, baseline = (result.simulation for result in results)
        if self.forecast is None or proof_inputs(self.forecast) != proof_inputs(forecast):
            self.proofs = self.own_hands = None
        if self.baseline is None or proof_inputs(self.baseline) != proof_inputs(baseline):
            self.baseline_proofs = self.own_hands = None
        self.results, self.forecast, self.baseline = results, forecast, baseline
        self.answered = self._project
        self.problem, self.is_draft = "", self._drafting
        self._rest.start()
        self.forecast_changed.emit()

    def _follow_up(self) -> None:
        if self.is_draft and self._project is not None:
            self.request(self._project)
        elif self.results and self.own_hands is None:
            self.proof_job.stream(partial(_proofs, self.results))

    def _accept_proofs(self, proofs: tuple["Proofs", "Proofs"]) -> None:
        self.proofs, self.baseline_proofs = proofs
        self.proofs_changed.emit()

    def _accept_own_hands(self, own_hands: OwnHands) -> None:
        self.own_hands = own_hands
        if own_hands:
            self.proofs_changed.emit()


def _forecasts(project: Project, earlier: Results | None, progress: Progress) -> Results:
    """Forecast the baseline and then the scenario, each reusing the nearest earlier result."""
    shown, old_baseline = earlier or (None, None)
    steps = 1 if project.active is None else 2
    plain = replace(project, active=None)
    baseline = runin.forecast(plain, progress=part_of(progress, 0, steps), reuse=old_baseline)
    if project.active is None:
        return baseline, baseline
    if old_baseline and baseline.simulation is old_baseline.simulation:
        return runin.forecast(project, progress=progress, reuse=shown), baseline
    return runin.forecast(project, progress=part_of(progress, 1, 2), reuse=baseline), baseline


def _proofs(
    results: Results, progress: Progress, publish: Callable[[tuple["Proofs", "Proofs"]], None]
) -> OwnHands:
    """Publish both results' proofs, and then find which aims are in a team's own hands."""
    shown, baseline = results
    forecast, season, proofs = shown.simulation, shown.simulation.season, shown.prove(progress)
    is_same = proof_inputs(baseline.simulation) == proof_inputs(forecast)
    publish((proofs, proofs if is_same else baseline.prove(progress)))
    if len(season.remaining) > RUN_IN * len(season.matches):
        return []
    return [
        (team, number)
        for team in range(len(season.teams))
        for number, zone in enumerate(forecast.zones)
        if proofs.certain(team, zone) is None
        and proofs.prospect(team, zone, progress) == "own_hands"
    ]
