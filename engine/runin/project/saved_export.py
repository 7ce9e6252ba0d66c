"""Define `SavedExport`, which is one of the files that a project writes at each update."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from runin.competition.team_names import Names, renamed_fixture
from runin.report.cards.card_spec import CardSpec, HouseStyle
from runin.simulation.setup import MAX_RUNS


class SavedExport(Struct, frozen=True, omit_defaults=True):
    """What to export, and under what name. It has no say in the folder."""

    name: str  # The file's name after the date. Its extension picks the format.
    kind: Literal["report", "page", "table", "chart", "card", "seasons", "scorelines"] = "report"
    item: str = ""  # The name of the table or chart in the catalogue.
    team: str | None = None
    zone: str | None = None
    scenario: str | None = None  # By name. None is the forecast without what-ifs.
    card: CardSpec | None = None
    style: HouseStyle = HouseStyle()
    seasons: Annotated[int, Meta(ge=1, le=MAX_RUNS)] = 1  # How many simulated seasons.

    def renamed(self, names: Names) -> "SavedExport":
        """Return the same export of the same teams, under their new names."""
        card = self.card and replace(
            self.card,
            teams=tuple(names.get(team, team) for team in self.card.teams),
            match=self.card.match and renamed_fixture(self.card.match, names),
        )
        return replace(self, team=self.team and names.get(self.team, self.team), card=card)
