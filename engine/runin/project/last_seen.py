"""Define `LastSeen`, which is what a project keeps of its forecast before the latest results."""

from msgspec import Struct

from runin.competition.scenario import BASELINE, Scenario
from runin.competition.season import Season
from runin.competition.team_names import Names, renamed_scenario, renamed_season


class LastSeen(Struct, frozen=True, omit_defaults=True):
    """The inputs that new results replace. With the rest of the project they give that forecast."""

    season: Season
    scenario: Scenario = BASELINE

    def renamed(self, names: Names) -> "LastSeen":
        return LastSeen(renamed_season(self.season, names), renamed_scenario(self.scenario, names))
