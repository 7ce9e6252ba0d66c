"""The controls that choose the team and the zone that a tab shows."""

from PySide6.QtWidgets import QComboBox, QWidget

from runin.analysis.zone_targets import aim_title, reach_chances, usual_zone
from runin.competition.rules import Zone
from runin.simulation.forecast import Forecast
from runin_app.state.document import Document
from runin_app.state.settings import follow_team
from runin_app.widgets.layout import row
from runin_app.widgets.team_box import TeamBox

_LIVE = 0.005  # A chosen zone is kept for the next team if its chance is this far from 0 and 1.


class Choosers(QWidget):
    """A choice made here is the document's selection, and so holds in every view."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.team, self.zone = TeamBox("Team"), QComboBox()
        self.zone.setAccessibleName("Zone")
        self.zone.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.zone.setMaximumWidth(220)
        self.team.setMinimumContentsLength(15)
        self.setLayout(row(self.team, self.zone))
        self.team.textActivated.connect(document.select_team)
        self.team.textActivated.connect(follow_team)
        self.zone.activated.connect(lambda: document.select_zone(self.zone.currentData()))
        self._document = document
        self._followed: str | None = None
        document.opened.connect(self._forget)
        self._zones: list[tuple[str, str]] = []

    def follow_selection(self) -> Zone:
        """Show the selected team, and return the selected zone or else the team's usual one."""
        document, forecast = self._document, self._document.forecast
        assert forecast is not None
        # What-ifs never move the default zone, or a pin would change the question.
        plain, team = document.baseline or forecast, forecast.teams.index(document.team)
        is_new_team, self._followed = self._followed not in (None, document.team), document.team
        if document.zone and is_new_team:
            chance = reach_chances(plain, document.zone)[team]
            if not _LIVE < chance < 1 - _LIVE:
                document.select_zone(None)
        zone = document.zone or usual_zone(plain, team)
        self.show_choice(forecast, document.team, zone)
        return zone

    def _forget(self) -> None:
        self._followed = None

    def show_choice(self, forecast: Forecast, team: str, zone: Zone) -> None:
        self.team.set_teams(forecast.teams)
        self.team.set_team(team)
        zones = [(aim_title(each, forecast.season), each.name) for each in forecast.zones]
        if zones != self._zones:
            self._zones = zones
            self.zone.clear()
            for title, name in zones:
                self.zone.addItem(title, name)
        self.zone.setCurrentIndex(forecast.zones.index(zone))
