"""Tells how far a competition has got through its split and its knockouts."""

from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.stages import KnockoutStage, Tie


def awaits_split(season: Season, rules: Rules) -> bool:
    return rules.split is not None and not season.has_split


def awaits_halving(season: Season, rules: Rules) -> bool:
    groups = rules.split.groups if rules.split and not season.has_split else ()
    return any(group.carry != "all" for group in groups)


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
    teams = len(stage.ties_from(stage.rounds.index(name))) + 1
    has_byes = teams > 2 * sum(tie.round == name for tie in stage.ties)
    return f"Last {teams}" if has_byes else name
