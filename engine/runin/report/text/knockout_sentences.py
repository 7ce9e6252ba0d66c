"""Writes the sentences about a knockout."""

import re
from collections.abc import Sequence

from runin.analysis.chance import CERTAIN, IMPOSSIBLE
from runin.analysis.round_chances import RouteStep
from runin.competition.rules import Rules
from runin.competition.stages import KnockoutStage
from runin.grammar import round_phrase
from runin.report.club_looks import prose_names
from runin.report.text.numbers import format_chance

_NAMED_TROPHY = re.compile(r"\b(Cup|Copa|Championship|Trophy|Shield)\b|\w League$")


def prize_phrase(rules: Rules, stage: KnockoutStage) -> str:
    """Name what the stage's winner wins: "the World Cup", "the title" or "the play-offs"."""
    if not stage.decides_title:
        return round_phrase(stage.name)
    if " " in rules.title and _NAMED_TROPHY.search(rules.title):
        return f"the {rules.title.removeprefix('The ')}"
    return "the title" if rules.has_table else "the cup"


def route_sentence(team: str, route: Sequence[RouteStep]) -> str:
    """Describe the team's next step in the knockout, or how its run ended."""
    rivals = {each.team for step in route for each in step.opponents}
    names = prose_names(tuple(sorted({team, *rivals})))
    team = names[team]
    if not route:
        return f"{team} reach the knockout in none of the simulated seasons."
    ahead = [step for step in route if step.opponents[0].beats != CERTAIN] or route[-1:]
    # A round that the team will probably skip is not its next step.
    likeliest = max(step.plays.value for step in ahead)
    step = next(step for step in ahead if step.plays.value >= likeliest / 2)
    (rival, meets, beats), when = step.opponents[0], round_phrase(step.round)
    rival = names[rival]
    if beats == CERTAIN:
        return f"{team} beat {rival} in {when}."
    if beats == IMPOSSIBLE:
        return f"{team} lose to {rival} in {when}."
    if beats and meets == CERTAIN:
        chance = format_chance(beats, 0)
        return f"{team} meet {rival} in {when}, and win the tie in {chance} of seasons."
    if not step.has_likeliest:
        return f"In {when}, the draw could give {team} any of {len(step.opponents)} opponents."
    return f"In {when}, {team} are likeliest to meet {rival} ({format_chance(meets, 0)})."
