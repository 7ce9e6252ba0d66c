"""Add and remove a scenario's pins of who goes through a knockout round."""

from collections.abc import Collection
from itertools import takewhile

from msgspec.structs import replace

from runin.competition.rules import Rules
from runin.competition.scenario import Advance, Scenario
from runin.competition.season import Season
from runin.errors import InputError, nearest


def route_to(rules: Rules, round_name: str) -> tuple[str, ...]:
    """Return the rounds to win up to and including this one. A match for third place is alone."""
    stages = (*filter(None, [rules.main_knockout]), *rules.knockouts)
    names = {tie.round: None for stage in stages for tie in stage.ties}
    if not names:
        raise InputError(f"The {rules.title} rules have no knockout.")
    wanted = round_name.strip().casefold()
    if (name := next((name for name in names if name.casefold() == wanted), None)) is None:
        raise InputError(
            f'There is no round "{round_name}". Nearest: {nearest(round_name, names)}.'
        )
    rounds = next((stage.rounds for stage in stages if name in stage.rounds), (name,))
    return rounds[: rounds.index(name) + 1]


def advanced(scenario: Scenario, team: str, rounds: Collection[str]) -> Scenario:
    """Pin the team to win these rounds, which are in playing order, over any earlier pin.

    The new pins are stored from the last round backwards, which lets `taken_back` tell them
    from those made one round at a time.
    """
    others = [each for each in scenario.advances if each.team != team]
    own = [each for each in scenario.advances if each.team == team]
    new = [Advance(team, name) for name in rounds if Advance(team, name) not in own]
    return replace(scenario, advances=(*others, *own, *reversed(new)))


def taken_back(scenario: Scenario, rules: Rules, pin: Advance) -> Scenario:
    """Remove a pin, the earlier rounds that were pinned with it, and the team's later rounds."""
    route = [Advance(pin.team, name) for name in route_to(rules, pin.round)]
    together = set(takewhile(route.__contains__, scenario.advances[scenario.advances.index(pin) :]))
    kept = tuple(each for each in scenario.advances if each not in together)
    return stopped(replace(scenario, advances=kept), rules, [pin.team], pin.round)


def stopped(scenario: Scenario, rules: Rules, teams: Collection[str], round_name: str) -> Scenario:
    """Remove these teams' pins in this round and in the rounds that it leads to."""
    kept = (
        each
        for each in scenario.advances
        if each.team not in teams or round_name not in _known_route(rules, each.round)
    )
    return replace(scenario, advances=tuple(kept))


def unpinned(scenario: Scenario, teams: Collection[str], round_name: str) -> Scenario:
    """Remove these teams' pins in this round alone."""
    gone = {Advance(team, round_name) for team in teams}
    return replace(scenario, advances=tuple(a for a in scenario.advances if a not in gone))


def has_round(rules: Rules, round_name: str) -> bool:
    return any(tie.round == round_name for stage in rules.knockouts for tie in stage.ties)


def _known_route(rules: Rules, round_name: str) -> tuple[str, ...]:
    # A change of rules may have left a pin without its round.
    return route_to(rules, round_name) if has_round(rules, round_name) else ()


def overtaken(scenario: Scenario, rules: Rules, before: Season, after: Season) -> Scenario:
    """Remove the pins on ties that real results have just decided, and the losers' later pins."""
    if not scenario.advances:
        return scenario
    for round_name, winner, loser in _decided(after) - _decided(before):
        scenario = stopped(unpinned(scenario, [winner], round_name), rules, [loser], round_name)
    return scenario


def _decided(season: Season) -> set[tuple[str, str, str]]:
    rounds = {match.fixture: match.knockout for match in season.matches}
    return {
        (rounds[tie.fixtures[0]], tie.winner, tie.loser)
        for tie in season.ties
        if tie.winner and tie.loser
    }
