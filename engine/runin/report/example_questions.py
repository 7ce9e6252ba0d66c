"""Suggests questions that suit a forecast, to show what can be asked."""

import math

from runin.analysis.events.conditions import ANY_TEAM, Condition, Question, Subject
from runin.analysis.events.predicates import UNBEATEN, InZone, Reaches, Threshold
from runin.analysis.events.question_terms import QuestionTerms
from runin.analysis.zone_targets import usual_zone
from runin.report.club_looks import prose_names
from runin.simulation.forecast import Forecast

_ROUND_NUMBER = 5


def example_questions(forecast: Forecast, terms: QuestionTerms, team: str) -> dict[str, Question]:
    """Return a few questions by their short titles. The first is about `team`."""
    names, own, rules = prose_names(forecast.teams), Subject((team,)), terms.rules
    examples = {}
    if forecast.zones:
        zone, stage = usual_zone(forecast, forecast.teams.index(team)), rules.title_knockout
        aim = Reaches(stage, zone.round) if stage and zone.round is not None else InZone(zone)
        wins = [each for each in terms.results(team, "win") if not each.match.played]
        given = tuple(Condition(own, win) for win in wins[:1])
        title = f"If {names[team]} win next" if given else f"{names[team]}: {zone.name}"
        examples[title] = Question((Condition(own, aim),), given)
    if (stage := rules.title_knockout) and stage.name in forecast.tie_counts:
        final = Reaches(stage, len(stage.rounds) - 1)
        pair = (forecast.teams[each] for each in (-forecast.win_chances(stage)).argsort()[:2])
        examples["The favourites’ final"] = Question(
            tuple(Condition(Subject((each,)), final) for each in pair)
        )
    elif rules.has_table:
        high = math.ceil(forecast.points_range()[:, 1].max() / _ROUND_NUMBER) * _ROUND_NUMBER
        reaching = Condition(ANY_TEAM, Threshold("points", ">=", high))
        examples[f"Anyone on {high} points"] = Question((reaching,))
    drop = next((each for each in reversed(terms.zones) if not each.zone.wanted), None)
    if drop and terms.newcomers:
        has_room = len(terms.newcomers) <= drop.zone.places[1] - drop.zone.places[0] + 1
        new = Subject(terms.newcomers, "all" if has_room else "any")
        title = f"{'All the new clubs' if has_room else 'Any new club'}: {drop.zone.name}"
        examples[title] = Question((Condition(new, drop),))
    unbeaten = [row.team for row in forecast.table if not row.losses]
    if unbeaten and rules.has_table and not rules.title_knockout:
        who = team if team in unbeaten else unbeaten[0]
        staying = Condition(Subject((who,)), UNBEATEN)
        examples[f"{names[who]} unbeaten"] = Question((staying,))
    return examples
