"""Tells how far a competition has got through its knockouts."""

from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.stages import KnockoutStage, Tie


def sure_knockouts(season: Season, rules: Rules) -> list[KnockoutStage]:
    """List the knockout for the title, and any other once it has a pairing."""
    return [stage for stage in rules.knockouts if stage.decides_title or season.ties_of(stage.name)]


def open_ties(season: Season, rules: Rules) -> list[Tie]:
    """List the ties of `sure_knockouts` that have no winner yet."""
    won = {(state.stage, state.name) for state in season.ties if state.winner}
    stages = sure_knockouts(season, rules)
    return [tie for stage in stages for tie in stage.ties if (stage.name, tie.name) not in won]


def round_heading(stage: KnockoutStage, name: str) -> str:
    """Title the chance of reaching a round. Byes count, so its own name could mislead."""
    number = stage.rounds.index(name)
    return f"Last {stage.teams_left(number)}" if stage.has_byes(number) else name
