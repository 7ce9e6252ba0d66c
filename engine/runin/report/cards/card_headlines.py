"""Writes the short headlines that state a card's finding."""

from collections.abc import Sequence

from runin.analysis.chance import CERTAIN, IMPOSSIBLE, Chance
from runin.analysis.favourites import crowd_around
from runin.analysis.zone_targets import may_still_go_down
from runin.competition.rules import Zone
from runin.grammar import MOST_LISTED, listed, possessive, with_article
from runin.report.cards.subject import Subject
from runin.report.text.headline import NECK_AND_NECK
from runin.report.text.knockout_sentences import prize_phrase
from runin.report.text.numbers import format_chance

_OVERWHELMING, _LIKELY, _CONTENDER = 0.9, 0.75, 0.1
_LEAP = 0.15
_MOST_NAMED = 3


def race_headline(subject: Subject, zone: Zone) -> str:
    chances, aim = subject.chances(zone), prize(subject, zone)
    order = [subject.forecast.teams[each] for each in subject.forecast.order]
    order.sort(key=lambda team: -chances[team].value)
    sure = [team for team in order if chances[team] == CERTAIN]
    if not (contenders := [team for team in order if not chances[team].proved]):
        is_crowd = zone.wanted and len(sure) > MOST_LISTED
        return f"The race for {aim} is over" if is_crowd else settled_headline(subject, zone, sure)
    names, values = list(map(subject.short, contenders)), [chances[t].value for t in contenders]
    places = max(round(sum(values)), 1)
    if crowd := crowd_around(subject.forecast, contenders[0], list(chances.items())):
        state = "neck and neck for" if zone.wanted else "equally at risk of"
        return f"{crowd} teams are {state} {aim}"
    if not zone.wanted:
        likely = sum(value > _LIKELY for value in values)
        if 0 < len(sure) < _MOST_NAMED:
            return f"{settled_headline(subject, zone, sure)}, and {names[0]} are next at risk"
        if not likely:
            return f"{listed(names[: min(places, _MOST_NAMED)])} are most at risk of {aim}"
        rest = f", with {names[likely]} next in danger" if likely < min(places, len(names)) else ""
        return f"{listed([*map(subject.short, sure), *names[:likely]])} are heading for {aim}{rest}"
    last = min(places, len(names)) - 1
    (leader, best), (rival, next_best) = [*zip(names, values, strict=True), ("", 0.0)][
        last : last + 2
    ]
    if next_best > NECK_AND_NECK * best:
        return f"{leader} and {rival} are neck and neck for {aim}"
    if places > 1 or sure:
        if next_best > _CONTENDER:
            return f"{leader} have the edge over {rival} for {aim}"
        state = "are on course" if best > 0.5 else "lead the race"
        return f"{listed(names[:places])} {state} for {aim}"
    if best > _OVERWHELMING:
        return f"{leader} are overwhelming favourites for {aim}"
    if zone.places == (1, 1) and not zone.table and not subject.forecast.season.groups:
        top, second = subject.forecast.table[:2]
        if top.points > second.points and top.team != contenders[0]:
            return f"{subject.short(top.team)} are top, but {leader} are favourites for {aim}"
    if best < 0.35:
        return f"{leader} lead an open race for {aim}"
    return f"{leader} are {format_chance(best, 0)} favourites for {aim}"


def settled_headline(subject: Subject, zone: Zone, teams: Sequence[str]) -> str:
    """Say that these teams are certain of the zone."""
    names, aim = listed(list(map(subject.short, teams)) or ["No teams"]), prize(subject, zone)
    if not zone.wanted:
        return f"{names} are relegated" if aim == "relegation" else f"{names} cannot avoid {aim}"
    if subject.aim(zone) == "the title":
        return f"{names} are champions" if aim == "the title" else f"{names} win {aim}"
    return f"{names} have clinched {aim}"


def team_headline(subject: Subject, team: str, zone: Zone) -> str:
    name, chance, aim = subject.short(team), subject.chances(zone)[team], prize(subject, zone)
    if chance == CERTAIN:
        return settled_headline(subject, zone, [team])
    if chance == IMPOSSIBLE:
        forecast = subject.forecast
        if may_still_go_down(subject.context.proofs, forecast, forecast.teams.index(team), zone):
            return f"{name} are safe from automatic {aim}"
        danger = aim.removeprefix("a place in ")
        return f"{name} miss out on {aim}" if zone.wanted else f"{name} are safe from {danger}"
    what = "chance of" if zone.wanted else "risk of"
    return f"{name} have {with_article(format_chance(chance, 0))} {what} {goal(subject, zone)}"


def move_headline(
    subject: Subject, team: str, zone: Zone, was: Chance, now: Chance, aim: str = ""
) -> str:
    """Describe a move, as in "Luton’s risk of relegation falls from 76% to 67%"."""
    verbs = ("jumps", "tumbles") if abs(now.value - was.value) > _LEAP else ("rises", "falls")
    return (
        f"{possessive(subject.short(team))} {'chance' if zone.wanted else 'risk'} of "
        f"{aim or goal(subject, zone)} {verbs[now.value < was.value]} "
        f"from {format_chance(was, 0)} to {format_chance(now, 0)}"
    )


def prize(subject: Subject, zone: Zone) -> str:
    """Name the zone within a sentence, and a tournament's title by its trophy."""
    rules, aim = subject.forecast.setup.rules, subject.aim(zone)
    is_trophy = rules.title_knockout and zone.round is not None and aim == "the title"
    return prize_phrase(rules, rules.title_knockout) if rules.title_knockout and is_trophy else aim


def goal(subject: Subject, zone: Zone) -> str:
    """Name the zone to follow "chance of": "relegation", or "winning the World Cup"."""
    name = prize(subject, zone)
    return name if name == subject.aim(zone) else f"winning {name}"
