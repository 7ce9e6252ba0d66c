"""Define `Project`, an immutable value that holds a season and all of the user's choices."""

from typing import Annotated

from msgspec import Meta, Struct

from runin.competition.amendments import Amendments
from runin.competition.club_look import ClubLook
from runin.competition.cutoff import Cutoff, date_of, default_cutoff, evidence_at, history_before
from runin.competition.expectation import Expectation
from runin.competition.rules import Rules
from runin.competition.scenario import BASELINE, Scenario
from runin.competition.schedule import Schedule
from runin.competition.season import Season
from runin.downloads.providers import OPENFOOTBALL, credit_of
from runin.grammar import counted
from runin.model.model_settings import ModelSettings
from runin.project.last_seen import LastSeen
from runin.project.league_history import Background, background_of
from runin.project.saved_export import SavedExport
from runin.readers.read_options import ImportReport, ReadOptions
from runin.simulation.setup import DEFAULT_RUNS, DEFAULT_SEED, MAX_RUNS, Setup
from runin.standings.season_at_cutoff import season_at, whole_schedule

STALE_EXPECTATIONS = (
    "The earlier results have changed since your expectations were matched, so the ratings may no "
    "longer give them. Enter them again to match them afresh."
)


class Origin(Struct, frozen=True):
    """Where the results came from, so that they can be reloaded."""

    files: tuple[str, ...] = ()
    options: ReadOptions = ReadOptions()
    report: ImportReport = ImportReport()
    download: str | None = None  # The league's code, if it was downloaded.
    awards_recorded: bool = False  # Whether every award that `amendments` lacks is the source's.
    partial_files: tuple[str, ...] = ()  # Read along with DataFrames, so they cannot be reloaded.
    evidence: tuple[str, ...] = ()  # The files that are read for the ratings alone.
    removed_evidence: tuple[str, ...] = ()  # Competitions that a reload must not bring back.
    providers: tuple[str, ...] = ()  # The sources of what was downloaded, the season's own first.

    @property
    def credit(self) -> str:
        """Credit the sources. A download that was saved without them is from openfootball."""
        return credit_of(self.providers or (OPENFOOTBALL.id,) * bool(self.download))


class Project(Struct, frozen=True):
    """A season with its history, and everything that the user has chosen for its forecast."""

    name: str
    season: Season  # The real results and listed fixtures, with deductions and awards.
    history: tuple[Season, ...] = ()
    rules: Rules = Rules()
    cut: Cutoff | None = None  # None: half-way through a finished season, else its last result.
    model: ModelSettings = ModelSettings()
    runs: Annotated[int, Meta(ge=1, le=MAX_RUNS)] = DEFAULT_RUNS
    seed: Annotated[int, Meta(ge=0)] = DEFAULT_SEED
    scenarios: tuple[Scenario, ...] = ()
    active: int | None = None  # Index of the scenario shown; None for the baseline.
    origin: Origin = Origin()
    amendments: Amendments = Amendments()
    evidence: tuple[Season, ...] = ()  # Other competitions, for the ratings only. Oldest first.
    expectations: tuple[Expectation, ...] = ()  # What the user expected before the season.
    expectations_basis: tuple[int, int] | None = None  # `pre_season_basis`, as they were matched.
    looks: tuple[ClubLook, ...] = ()  # The short names and colours that the user has chosen.
    last_seen: LastSeen | None = None  # From before the latest results were taken in.
    exports: tuple[SavedExport, ...] = ()  # The files that each update writes.

    def __repr__(self) -> str:
        season = self.season
        facts = [
            f"{self.name} {season.label}".strip(),
            counted(len(season.teams), "team"),
            counted(len(season.results), "result"),
            counted(len(self.history), "earlier season"),
            f"{self.rules.name} rules",
            counted(len(self.scenarios), "scenario"),
        ]
        return f"<Project: {', '.join(facts)}>"

    @property
    def scenario(self) -> Scenario:
        return BASELINE if self.active is None else self.scenarios[self.active]

    @property
    def schedule(self) -> Schedule:
        """Every league match, generated ones too, with every result that the source has."""
        return whole_schedule(self.season, self.rules)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know about how the results were read and the schedule made."""
        return (*self.origin.report.notes, *self.schedule.notes, *self.expectations_notes)

    @property
    def background(self) -> Background:
        """The history and the evidence, as the ratings use them."""
        return background_of(self.season, self.history, self.evidence)

    @property
    def pre_season_basis(self) -> tuple[int, int]:
        """The numbers of results, and of prices in use, that come before the first match."""
        earlier = (*self.history, *evidence_at(self.evidence, self.season, Cutoff(played=0)))
        results = [match for season in earlier for match in season.results]
        return len(results), self.model.use_odds * sum(bool(match.odds) for match in results)

    @property
    def expectations_notes(self) -> tuple[str, ...]:
        is_used = self.expectations and self.model.kind != "classic"
        is_stale = is_used and self.expectations_basis not in (None, self.pre_season_basis)
        return (STALE_EXPECTATIONS,) if is_stale else ()

    @property
    def effective_cutoff(self) -> Cutoff:
        return default_cutoff(self.schedule.season, self.rules) if self.cut is None else self.cut

    def setup(self, scenario: Scenario | None = None) -> Setup:
        """Return the simulation's inputs, for the active scenario unless another is given."""
        cut = self.effective_cutoff
        known = season_at(self.season, self.rules, cut)
        history, evidence = self.background
        return Setup(
            season=known,
            history=history_before(history, cut.as_of) if cut.as_of else history,
            rules=self.rules,
            as_of=date_of(self.schedule.season, cut),
            model=self.model,
            runs=self.runs,
            seed=self.seed,
            scenario=self.scenario if scenario is None else scenario,
            expectations=self.expectations,
            is_rewound=len(known.results) < len(self.schedule.season.results),
            evidence=evidence_at(evidence, self.schedule.season, cut),
            credit=self.origin.credit,
        )
