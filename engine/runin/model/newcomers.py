"""Places a lower tier's newcomers when no file shows whether they came up or down.

A club that usually plays higher has mostly come down, and one that usually plays lower has mostly
come up. The presets' lists of clubs say where each usually plays.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from runin.grammar import listed
from runin.model.hyperparameters import Hyperparameters
from runin.model.observations import Observations
from runin.model.prior import RatingDistribution, centred
from runin.model.ratings import Fit
from runin.presets.recognition import usual_tiers_above

# After this many matches each, a team's own results matter more than where it came from.
_NOTED_MATCHES = 10


def likely_directions(seasons: Sequence[Observations]) -> dict[str, int]:
    """Map each newcomer to 1 if it probably came down, -1 if up, and 0 if nothing tells.

    A club from an earlier season is left out, since its strength then shows how it left.
    """
    *history, observations = seasons
    teams, seen = observations.season.teams, {t for each in history for t in each.season.teams}
    newcomers = [team for team in teams if team not in seen]
    if not newcomers or 2 * len(newcomers) > len(teams):
        return {}
    if (above := usual_tiers_above(history[-1].season, tuple(newcomers))) is not None:
        return {team: int(np.sign(tiers)) for team, tiers in above}
    # In a league that no preset knows, only a leader's leaving shows that there is a tier above.
    last = history[-1]
    goal_differences = np.bincount(last.sides.ravel(), (last.goals - last.goals[:, ::-1]).ravel())
    leaders = {last.season.teams[team] for team in np.argsort(goal_differences)[-2:]}
    return {} if leaders <= set(teams) else dict.fromkeys(newcomers, 0)


def with_directions(
    prior: RatingDistribution, seasons: Sequence[Observations], hyper: Hyperparameters
) -> RatingDistribution:
    """Move each newcomer's prior strength as far as its likely direction says."""
    directions = likely_directions(seasons)
    if not any(directions.values()):
        return prior
    signs = np.array([directions.get(team, 0) for team in seasons[-1].season.teams])
    strength = centred(prior.teams.strength + hyper.newcomer_lean * signs)
    return prior._replace(teams=prior.teams._replace(strength=strength))


def with_directions_noted(ratings: Fit, seasons: Sequence[Observations]) -> Fit:
    """Say, early in the season, what is assumed of the newcomers."""
    is_early = 2 * len(seasons[-1].matches) < _NOTED_MATCHES * len(ratings.teams)
    if not (directions := likely_directions(seasons) if is_early else {}):
        return ratings
    note = f"The files do not show whether {listed(list(directions))} came up or down."
    for sign, how in (
        (1, "stronger, for usually playing higher"),
        (-1, "weaker, for usually playing lower"),
    ):
        if teams := [team for team, direction in directions.items() if direction == sign]:
            note += f" The ratings start {listed(teams)} a little {how}."
    return replace(ratings, notes=(*ratings.notes, note))
