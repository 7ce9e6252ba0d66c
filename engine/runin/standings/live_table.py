"""The table as it stands, which counts the matches in play at their present scores."""

from msgspec.structs import replace

from runin.competition.match import Fixture, Outcome
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.standings.table import Standing, league_table


def table_as_it_stands(
    season: Season, rules: Rules, outcome_pins: dict[Fixture, Outcome] | None = None
) -> tuple[Standing, ...]:
    """Rank the teams as `league_table` does, as if every table match in play ended now."""
    matches = tuple(
        match.with_score(match.in_play.score) if match.in_play and not match.knockout else match
        for match in season.matches
    )
    return league_table(replace(season, matches=matches), rules, outcome_pins)
