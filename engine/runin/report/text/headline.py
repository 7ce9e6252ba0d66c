"""Summarises a forecast in a sentence or two that could be quoted."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from runin.analysis.chance import CERTAIN, Chance
from runin.analysis.favourites import CROWD, crowd_around
from runin.analysis.goal_ratings import are_level
from runin.analysis.round_chances import featured_knockout, rounds_rows
from runin.analysis.zone_targets import zone_phrase
from runin.arrays import FloatArray
from runin.competition.rules import Zone
from runin.competition.stages import KnockoutStage
from runin.competition.zones import TITLE
from runin.grammar import MOST_LISTED, listed
from runin.report.club_looks import prose_names
from runin.report.text.knockout_sentences import prize_phrase
from runin.report.text.live_text import in_play_sentence, what_if_label
from runin.report.text.numbers import format_chance, points_text
from runin.report.text.scenario_changes import change_sentence
from runin.simulation.forecast import Forecast

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

_CONTENDER = 0.05
NECK_AND_NECK = 0.9


def headline(
    forecast: Forecast,
    baseline: Forecast | None = None,
    proofs: "Proofs | None" = None,
    baseline_proofs: "Proofs | None" = None,
) -> str:
    if live := in_play_sentence(forecast.season):
        start = what_if_label(forecast.setup.scenario) + live
        return f"{start} {_at_the_top(forecast, proofs)} {_at_the_bottom(forecast, proofs)}".strip()
    if starts_level(forecast):
        return "Every team starts level: nothing is known of them yet."
    top = _at_the_top(forecast, proofs)
    if forecast.setup.scenario.is_empty:
        return " ".join(filter(None, [top, _at_the_bottom(forecast, proofs)]))
    if baseline:
        return f"What-if: {top} {change_sentence(forecast, baseline, proofs, baseline_proofs)}"
    return f"What-if: {top} {_at_the_bottom(forecast, proofs)}".strip()


def table_headline(forecast: Forecast, proofs: "Proofs | None") -> str:
    """Summarise the table or the groups, which `headline` leaves out if a knockout matters more."""
    stage = featured_knockout(forecast)
    if starts_level(forecast) or not (stage and stage.decides_title):
        return headline(forecast, proofs=proofs)
    return what_if_label(forecast.setup.scenario) + _in_the_table(forecast, proofs)


def _at_the_top(forecast: Forecast, proofs: "Proofs | None") -> str:
    if (stage := featured_knockout(forecast)) is None:
        return _in_the_table(forecast, proofs)
    knockout = _in_the_knockout(forecast, stage, proofs)
    return knockout if stage.decides_title else f"{_in_the_table(forecast, proofs)} {knockout}"


def _in_the_knockout(forecast: Forecast, stage: KnockoutStage, proofs: "Proofs | None") -> str:
    prize, final = prize_phrase(forecast.setup.rules, stage), forecast.season.final_of(stage)
    names = prose_names(forecast.teams)
    if final and final.winner and final.loser:
        return f"{names[final.winner]} win {prize}, beating {names[final.loser]} in the final."
    if (best := rounds_rows(forecast, stage, proofs)[0]).wins == CERTAIN:
        return f"{names[best.team]} are certain to win {prize}."
    return _favourites(forecast, forecast.win_chances(stage), f"to win {prize}")


def _in_the_groups(forecast: Forecast, proofs: "Proofs | None") -> str:
    """Name the likeliest winner of each group, the surest first."""
    chances, index = forecast.position_chances[:, 0], forecast.season.team_index
    groups = [[index[team] for team in group.teams] for group in forecast.season.groups]
    ranked = (sorted(teams, key=lambda team: -chances[team]) for teams in groups)
    leaders = [teams[0] for teams in ranked if not _crowd(forecast, chances, teams, 2)]
    if not leaders:
        return "No group has a favourite yet."
    leaders.sort(key=lambda team: -chances[team])
    sure = [team for team in leaders if proofs and proofs.worst[team] == 1]
    if len(sure) == len(groups):
        verb = "win" if forecast.season.is_table_over else "are certain to win"
        return f"{listed([_names(forecast)[team] for team in leaders])} {verb} their groups."
    names = [
        f"{_names(forecast)[team]} ({'100%' if team in sure else format_chance(chances[team], 0)})"
        for team in leaders[:MOST_LISTED]
    ]
    return f"{listed(names)} are likeliest to win their group{'s' * (len(names) > 1)}."


def _in_the_table(forecast: Forecast, proofs: "Proofs | None") -> str:
    if len(forecast.season.groups) > 1:
        return _in_the_groups(forecast, proofs)
    chances, is_over = (
        forecast.position_chances[:, 0],
        forecast.season.is_table_over,
    )
    first, rules = int(chances.argmax()), forecast.setup.rules
    if proofs and proofs.worst[first] == 1:
        leader, points = _names(forecast)[first], points_text(round(forecast.mean_points[first]))
        for stage in (each for each in rules.knockouts if each.decides_places):
            if (final := forecast.season.final_of(stage)) and final.winner == forecast.teams[first]:
                return f"{leader} finish first, by winning {prize_phrase(rules, stage)}."
        if is_over:
            return f"{leader} finish first, with {points}."
        return f"{leader} are certain to finish first."
    is_final = not any(each.decides_places for each in rules.knockouts)
    level = [team for team, chance in zip(_names(forecast), chances, strict=True) if chance]
    if is_final and is_over and len(level) > 1:
        return f"{listed(level)} finish level at the top, and no tie-breaker separates them."
    is_title = any(zone.places == (1, 1) and zone.name == TITLE for zone in forecast.zones)
    return _favourites(forecast, chances, "for the title" if is_title else "to finish first")


def _favourites(forecast: Forecast, chances: FloatArray, prize: str) -> str:
    order: list[int] = np.argsort(-chances, kind="stable").tolist()
    first, second = order[:2]
    leader, rival = _names(forecast)[first], _names(forecast)[second]
    best, next_best = (format_chance(float(chances[team]), 0) for team in (first, second))
    count = int((chances > NECK_AND_NECK * chances[first]).sum())
    count = max(count, _crowd(forecast, chances, order), 1)
    # The last of them may only be the luckiest of a wider crowd.
    if len(close := order[: count + max(_crowd(forecast, chances, order[count - 1 :]) - 1, 0)]) > 1:
        names = [f"{_names(forecast)[t]} ({format_chance(float(chances[t]), 0)})" for t in close]
        if len(names) > MOST_LISTED:
            return f"{len(names)} teams are neck and neck {prize}, none above {best}."
        return f"{listed(names)} are neck and neck {prize}."
    has_rival = chances[second] >= _CONTENDER and not _crowd(forecast, chances, order[1:])
    chase = f", ahead of {rival} ({next_best})" if has_rival else ""
    return f"{leader} are favourites {prize} ({best}){chase}."


def _crowd(
    forecast: Forecast, chances: FloatArray, teams: Iterable[int], least: int = CROWD
) -> int:
    """Count any crowd that the first of these teams is in."""
    named = [(forecast.teams[team], Chance(float(chances[team]))) for team in teams]
    return crowd_around(forecast, named[0][0], named, least)


def _at_the_bottom(forecast: Forecast, proofs: "Proofs | None") -> str:
    """Name the team most at risk of those that can still escape, or else those that cannot."""
    dangers = [zone for zone in forecast.zones if not zone.wanted]
    if forecast.setup.rules.title_knockout:  # Most teams go out, so that is no news.
        dangers = [zone for zone in dangers if _in_words(zone) != "elimination"]
    if not dangers:
        return ""
    zone = max(dangers, key=lambda zone: zone.places[::-1])
    chances = forecast.zone_chances[:, forecast.zones.index(zone)]
    order = [int(team) for team in np.argsort(-chances, kind="stable")]
    doomed = [team for team in order if proofs and proofs.certain(team, zone)]
    worst = next((team for team in order if team not in doomed and chances[team] > 0), None)
    if worst is None and not doomed:
        return ""
    if worst is None:
        names = listed([_names(forecast)[team] for team in doomed])
        if not forecast.season.is_table_over:
            return f"{names} cannot avoid {_in_words(zone)}."
        fate = "are relegated" if _is_relegation(zone) else f"finish in {_place(zone)}"
        return f"{names} {fate}."
    chance = format_chance(float(chances[worst]), 0)
    lead = "Of those who can still escape, " if doomed else ""
    if crowd := _crowd(forecast, chances, order[order.index(worst) :]):
        return f"{lead}{crowd} teams are equally at risk of {_in_words(zone)}, none above {chance}."
    return f"{lead}{_names(forecast)[worst]} are most at risk of {_in_words(zone)} ({chance})."


def starts_level(forecast: Forecast) -> bool:
    """Return whether all teams start equal, so that any favourite would be due to sampling."""
    points = {row.points for row in forecast.table}
    is_unplayed = not forecast.season.results and forecast.setup.scenario.is_empty
    return is_unplayed and are_level(forecast.fit) and len(points) == 1


def _names(forecast: Forecast) -> list[str]:
    return list(prose_names(forecast.teams).values())


def _is_relegation(zone: Zone) -> bool:
    return zone.name.casefold() in ("relegation", "relegated")


def _in_words(zone: Zone) -> str:
    if _is_relegation(zone):
        return "relegation"
    return "elimination" if zone.name.casefold().startswith("eliminat") else _place(zone)


def _place(zone: Zone) -> str:
    if zone.name.startswith(("Bottom ", "Relegation play-")):
        return zone_phrase(zone).removeprefix("a place in ")
    return f"“{zone.name}”"
