"""The matches, rules and ratings that every simulated season of a forecast is played with."""

from dataclasses import dataclass

from runin.competition.match import Fixture, Match, Outcome
from runin.competition.rules import Rules
from runin.competition.scenario import Advance
from runin.competition.season import Season
from runin.model.ratings import Fit
from runin.simulation.rating_samples import longest_block
from runin.simulation.setup import Setup
from runin.standings.season_at_cutoff import first_phase, possible_after_split

Due = tuple[Match, int]
"""A match, and its `BatchMatch.needs_group_meetings`."""


@dataclass(frozen=True, eq=False)
class Plan:
    season: Season  # With the what-ifs applied.
    rules: Rules
    fit: Fit
    outcome_pins: dict[Fixture, Outcome]
    advances: tuple[Advance, ...]
    due: dict[Fixture, Due]  # The season's matches, then those that a split still open might bring.
    longest_block: int  # Ignores the what-ifs, which must not move any season's random numbers.


def plan_for(setup: Setup, rated_as: Setup | None = None) -> Plan:
    """Plan the setup's seasons. `rated_as` lends the ratings, and random numbers, of another."""
    # A worker is sent its plan, and starts sooner without the code that fits ratings.
    from runin.simulation.scenario_ratings import held_ratings, ratings_for
    from runin.standings.scenario_season import season_under

    rated = rated_as or setup
    season = season_under(setup.season, setup.rules, setup.scenario)
    due = [(match, 0) for match in season.matches]
    if not season.has_split:
        # The real schedule is used, so adding or removing a fixture leaves the second phase alone.
        due += possible_after_split(first_phase(setup.season), setup.rules)
    by_fixture = {match.fixture: (match, further) for match, further in due}
    longest = longest_block(held_ratings(rated), len(rated.season.without_knockouts.remaining))
    pins = setup.scenario.outcome_pins
    return Plan(
        season, setup.rules, ratings_for(rated), pins, setup.scenario.advances, by_fixture, longest
    )
