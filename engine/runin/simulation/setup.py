"""Everything that one forecast depends on."""

import datetime as dt

from msgspec import Struct

from runin.competition.expectation import Expectation
from runin.competition.rules import Rules
from runin.competition.scenario import BASELINE, Scenario
from runin.competition.season import Season
from runin.model.model_settings import ModelSettings

DEFAULT_RUNS = 100_000
MAX_RUNS = 100_000_000
DEFAULT_SEED = 1


class Setup(Struct, frozen=True):
    """The inputs of a simulation. Equal setups give equal forecasts."""

    season: Season  # From `season_at`: the whole schedule, as known at the cut.
    history: tuple[Season, ...] = ()  # Oldest first.
    rules: Rules = Rules()
    as_of: dt.date | None = None
    model: ModelSettings = ModelSettings()
    runs: int = DEFAULT_RUNS
    seed: int = DEFAULT_SEED
    scenario: Scenario = BASELINE
    evidence: tuple[Season, ...] = ()  # Other competitions' results before the cut.
    expectations: tuple[Expectation, ...] = ()
    is_rewound: bool = False  # The cut-off hides results, and so any nudge that starts after it.
    credit: str = ""  # The sources of any downloaded results, which every report names.
