"""Describes in a sentence what a scenario changes."""

from typing import TYPE_CHECKING

import numpy as np

from runin.analysis.zone_targets import aim_phrase, proved_chances
from runin.report.text.numbers import format_chance
from runin.simulation.forecast import Forecast

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

_LEAST_WORTH_SAYING = 0.005


def change_sentence(
    forecast: Forecast,
    baseline: Forecast,
    proofs: "Proofs | None",
    baseline_proofs: "Proofs | None",
    team: str | None = None,
) -> str:
    """Describe the biggest change in any zone's chance, preferring a notable one for `team`."""
    teams, zones = forecast.teams, forecast.zones
    is_live = not forecast.setup.scenario.goes_beyond_live_scores and forecast.season.in_play
    before = [proved_chances(baseline, baseline_proofs, zone) for zone in zones]
    after = [proved_chances(forecast, proofs, zone) for zone in zones]
    moves = np.abs(np.array(after, float) - np.array(before, float)).reshape(len(zones), len(teams))
    if (own := moves * [name == team for name in teams]).max(initial=0) >= _LEAST_WORTH_SAYING:
        moves = own
    if moves.max(initial=0) < _LEAST_WORTH_SAYING:
        cause = "The live scores" if is_live else "These what-ifs"
        return f"{cause} move no team’s chances by as much as half a point."
    zone, mover = divmod(int(moves.argmax()), len(teams))
    old, new = before[zone][mover], after[zone][mover]
    aim = aim_phrase(zones[zone], forecast.season)
    why = "with the live scores" if is_live else "in this scenario"
    verb = "rises" if new.value > old.value else "falls"
    return (
        f"For {teams[mover]}, the chance of {aim} "
        f"{verb} from {format_chance(old)} to {format_chance(new)} {why}."
    )
