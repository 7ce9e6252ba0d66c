"""Words a question about the simulated seasons, and its answer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from runin.analysis.events.conditions import Condition
from runin.analysis.events.event_chance import EventChance
from runin.analysis.events.predicates import Above, InZone, Threshold
from runin.analysis.events.sampling_error import FEWEST_SEASONS
from runin.grammar import counted, joined, ordinal
from runin.report.club_looks import prose_names
from runin.report.text.numbers import format_chance
from runin.simulation.setup import Setup

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

GIVEN_IS_NO_PIN = (
    "“Given” counts only the seasons in which that happened, and those also hint at who is better "
    "than we thought. Picking a result as a what-if fixes it in every season, and by default "
    "leaves the ratings alone, so it tends to move a chance less."
)
_IRREGULAR = {"go": "goes", "do": "does", "have": "has", "finish": "finishes", "reach": "reaches"}


def clause(conditions: Sequence[Condition], setup: Setup) -> str:
    """State the conditions, as in "Arsenal win the title and no team stays unbeaten"."""
    return joined([_statement(each, setup) for each in dict.fromkeys(conditions)])


def figure_text(answer: EventChance) -> str:
    """Write the chance as a percentage, or return "" if too few seasons bear on it."""
    chance = answer.chance
    if chance is None or (answer.seasons < FEWEST_SEASONS and not chance.proved):
        return ""
    # By the rule of three, what n seasons never show may yet have a chance of up to 3 / n.
    unseen = 3 / answer.seasons
    if not chance.proved and answer.hits in (0, answer.seasons) and unseen > 0.001:
        return f">{1 - unseen:.1%}" if answer.hits else f"<{unseen:.1%}"
    return format_chance(chance)


def answer_sentence(answer: EventChance, setup: Setup) -> str:
    """Give the answer in a sentence that can be quoted."""
    that, given = (clause(each, setup) for each in answer.question)
    if answer.chance is None:
        if answer.impossible:
            return f"There is no answer. {cannot_happen(answer.impossible, setup)}"
        return f"There is no answer: in none of {_seasons(answer.runs)} is it true that {given}."
    opening = f"Given that {given}, the" if given else "The"
    if figure := figure_text(answer):
        figure = figure.replace("<", "under ").replace(">", "over ")
        return f"{opening} chance that {that} is {figure}."
    return f"{opening} chance that {that} cannot be told from only {_seasons(answer.seasons)}."


def count_sentence(answer: EventChance, setup: Setup) -> str:
    """Say what the answer rests on: a proof, or a count and its standard error."""
    chance, hits, seasons = answer.chance, answer.hits, answer.seasons
    if chance is None:
        return "" if answer.impossible else "That does not prove it impossible."
    if chance.proved:
        if answer.impossible and not answer.question.given:
            return cannot_happen(answer.impossible, setup)
        return f"It is {'certain' if hits else 'impossible'}, whatever the results."
    among = _seasons(seasons)
    if answer.question.given:
        among = f"the {counted(seasons, 'such season')} among {answer.runs:,} simulated"
    if hits in (0, seasons):
        share, sure = ("every one", "certain") if hits else ("none", "impossible")
        return f"It happens in {share} of {among}, which does not prove it {sure}."
    error = 100 * (answer.standard_error or 0)
    size = f"{error:.2f}" if error >= 0.01 else "under 0.01"
    return (
        f"It happens in {hits:,} of {among}. "
        f"Give or take {size} percentage points (the standard error)."
    )


def cannot_happen(condition: Condition, setup: Setup) -> str:
    return f"It cannot happen: no results lead to a season in which {_statement(condition, setup)}."


def place_range(condition: Condition, proofs: "Proofs") -> str:
    """Say where the team can still finish, if the condition is about one team's place."""
    teams, predicate = condition.subject.teams, condition.predicate
    is_place = isinstance(predicate, Threshold) and predicate.measure == "place"
    if len(teams) != 1 or not (is_place or isinstance(predicate, InZone)):
        return ""
    team = proofs.season.team_index[teams[0]]
    best, worst = ordinal(proofs.best[team]), ordinal(proofs.worst[team])
    if best == worst:
        return f"They are certain to finish {best}."
    return f"They can finish no higher than {best}, and no lower than {worst}."


def _statement(condition: Condition, setup: Setup) -> str:
    (teams, quantifier), predicate = condition.subject, condition.predicate
    short = prose_names(setup.season.teams)
    phrase = "do not " * condition.negated + predicate.phrase(setup.rules, short)
    rival = predicate.rival if isinstance(predicate, Above) else None
    names = [short.get(team, team) for team in teams if team != rival]
    if quantifier == "all" and names:
        each = "" if len(names) == 1 else " both" if len(names) == 2 else " all"
        return f"{joined(names)}{' each' if each and condition.negated else each} {phrase}"
    if names:
        subject = f"{'at least one' if quantifier == 'any' else 'none'} of {joined(names)}"
    else:
        amount = {"any": "at least one", "none": "no", "all": "every"}[quantifier]
        subject = f"{amount} {'other ' if rival else ''}team"
    verb, rest = phrase.split(" ", 1)
    return f"{subject} {_IRREGULAR.get(verb, verb + 's')} {rest}"


def _seasons(count: int) -> str:
    return counted(count, "simulated season")
