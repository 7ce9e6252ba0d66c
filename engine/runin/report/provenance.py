"""Describes a forecast's inputs in enough detail to reproduce it."""

import math
from collections import Counter
from collections.abc import Iterator

from runin.competition.rules import Rules
from runin.competition.scenario import Edit, Nudge, Scenario
from runin.competition.season import Deduction, Season
from runin.grammar import counted, dashed, date_text, round_phrase
from runin.model.model_settings import ModelSettings, half_life_days, xi_of
from runin.report.report import About, Fact
from runin.report.text.live_text import live_scores
from runin.simulation.setup import Setup
from runin.standings.scenario_season import season_under

_OUTCOME_WORDS = {"home": "home win", "draw": "draw", "away": "away win"}


def about_forecast(league: str, setup: Setup) -> About:
    season, scenario = setup.season, setup.scenario
    played = f"{len(season.results):,} played"
    undated = sum(not match.date for match in season.results)
    day = setup.as_of and date_text(setup.as_of) + f", and {undated:,} undated" * bool(undated)
    about: dict[str, Fact] = {
        "League": league_title(league, setup),
        "Rules": setup.rules.title,
        "Cut-off": f"before {day} ({played})" if day else played,
        "Model": model_text(setup.model),
        "Runs": setup.runs,
        "Seed": setup.seed,
    }
    if setup.credit:
        about["Data"] = setup.credit
    if season.deductions:
        about["Points adjusted"] = _net_adjustments(season)
    if live := live_scores(season_under(season, setup.rules, scenario)):
        about["In play"] = live
    if scenario.is_empty:
        return {**about, "What-ifs": []}
    return {
        **about,
        "Scenario": scenario.name,
        "What-ifs": what_ifs(scenario, setup.rules),
        "Ratings": "learn from the what-ifs" if scenario.ratings_learn else "held as fitted",
    }


def deduction_text(deduction: Deduction) -> str:
    """Describe a deduction, as in "Everton: 10 points deducted on 17 Nov 2023 (overspending)"."""
    points = counted(abs(deduction.points), "point")
    verb = "deducted" if deduction.points > 0 else "added"
    when = f"on {date_text(deduction.date)}" if deduction.date else "from the start"
    why = f" ({deduction.reason})" if deduction.reason else ""
    return f"{deduction.team}: {points} {verb} {when}{why}"


def notes_on_awards(known: Season) -> Iterator[str]:
    """Yield a sentence for each award that overturns a score."""
    for match in known.results:
        if match.score and (played := match.score_as_played):
            winners = {"home": match.home, "away": match.away, "neither": "neither side"}
            winner = winners.get(match.winner or "")
            award = f"to {winner}" if winner else dashed(match.score)
            when = f" on {date_text(match.awarded_on)}" if match.awarded_on else ""
            yield f"{match.fixture} ended {dashed(played)}, but was awarded {award}{when}."


def notes_on_deductions(known: Season) -> list[str]:
    """Return a sentence for each deduction that counts although the user did not enter it."""
    return [f"{deduction_text(each)}." for each in known.deductions if each.from_preset]


def notes_on_rules(rules: Rules) -> list[str]:
    return [f"Unconfirmed in these rules: {doubt}" for doubt in rules.unconfirmed]


def league_title(league: str, setup: Setup) -> str:
    """Name the competition and its season, with whatever its format takes for granted."""
    label = setup.season.label
    title = league if label in league else f"{league} {label}"
    return f"{title}, {setup.rules.assumption}" if setup.rules.assumption else title


def model_text(settings: ModelSettings) -> str:
    days = half_life_days(xi_of(settings))
    return f"{settings.kind}, " + (f"half-life {days:,.0f} days" if days < math.inf else "no decay")


def what_ifs(scenario: Scenario, rules: Rules | None = None) -> list[str]:
    """Describe each what-if. With the rules, a run of pinned rounds is named by its ends."""
    edits = [f"{edit.fixture} {edit_text(edit)}" for edit in scenario.edits]
    teams = dict.fromkeys(each.team for each in scenario.advances)
    advances = [_advance_text(team, scenario, rules) for team in teams]
    return [*edits, *advances, *map(_nudge_text, scenario.nudges)]


def _advance_text(team: str, scenario: Scenario, rules: Rules | None) -> str:
    pinned = [each.round for each in scenario.advances if each.team == team]
    for stage in rules.knockouts if rules and len(pinned) > 2 else ():
        for start in range(len(stage.rounds)):
            if {*(run := stage.rounds[start : start + len(pinned)])} == {*pinned}:
                return (
                    f"{team} win every tie from {' to '.join(map(round_phrase, (run[0], run[-1])))}"
                )
    return f"{team} win in {' and '.join(map(round_phrase, reversed(pinned)))}"


def edit_text(edit: Edit) -> str:
    pin = edit.pin
    parts = [
        "added" if edit.added else "",
        "removed" if edit.removed else "",
        "unplayed" if edit.unplayed and pin is None else "",
        dashed(pin) if isinstance(pin, tuple) else _OUTCOME_WORDS.get(str(pin), str(pin or "")),
        f"on {date_text(edit.date)}" if edit.date else "",
        {True: "at a neutral venue", False: "at the home ground", None: ""}[edit.neutral],
    ]
    return ", ".join(filter(None, parts))


def _net_adjustments(season: Season) -> list[str]:
    totals: Counter[str] = Counter()
    for each in season.deductions:
        totals[each.team] -= each.points
    return [f"{team} {total:+}" for team, total in totals.items()]


def _nudge_text(nudge: Nudge) -> str:
    sides = {"attack": nudge.attack, "defence": nudge.defence}
    days = {"from": nudge.start, "to" if nudge.start else "until": nudge.end}
    change = ", ".join(f"{side} {by:+g}%" for side, by in sides.items() if by)
    dates = "".join(f" {word} {date_text(day)}" for word, day in days.items() if day)
    return f"{nudge.team} {change}{dates}"
