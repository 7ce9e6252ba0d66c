"""Builds the data for the Team tab's lists of matches."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from runin.analysis.chance import Chance
from runin.analysis.match_preview import fixture_chances
from runin.analysis.round_preview import round_of
from runin.analysis.team_outlook import TeamOutlook
from runin.analysis.zone_targets import aim_phrase
from runin.competition.match import Fixture, Match, Outcome
from runin.grammar import day_and_month
from runin.project.edits.what_ifs import outcome_of_pin
from runin.report.content import Table
from runin.report.tables.forecast_tables import fixtures_table
from runin.report.tables.question_tables import big_games_table
from runin.report.text.numbers import format_chance
from runin.report.text.round_sentences import NO_CLEAR_EFFECT
from runin.report.text.sentences import (
    big_games_sentence,
    cheer_text,
    games_sentence,
    importance_sentence,
    match_name,
)
from runin.simulation.forecast import Forecast

_NEAR_SHOWN = 4
_PINS_SHOWN = 3  # The latest stay at the head of the big games, to be changed or taken back.


class Game(NamedTuple):
    match: Match
    chances: tuple[Chance | None, ...]  # Of, or after, a home win, a draw and an away win.
    description: str
    cheer_for: tuple[Outcome, ...] = ()
    swing: float | None = None
    pinned: Outcome | None = None
    is_near: bool = False  # It leads the list, as a big game of the next round.
    is_small: bool = False  # Its swing cannot be told from noise.


class Listing(NamedTuple):
    finding: str
    games: list[Game]
    key: str
    table: Callable[[], Table]  # For the clipboard.
    shows_odds: bool = False


def listings(outlook: TeamOutlook) -> tuple[Listing, ...]:
    """Return three lists: the big games, those between other teams, and the team's fixtures."""
    others = replace(outlook, games=[s for s in outlook.games if outlook.name not in s.match.pair])
    aim = aim_phrase(outlook.zone, outlook.forecast.season)
    key = f"Click to pick a result; cheer for green. Figures: the chance of {aim} after each."
    own = Listing(
        _fixtures_sentence(outlook),
        _fixture_lines(outlook),
        "Click to pick a result. Figures: the chance of each.",
        partial(fixtures_table, outlook.forecast, outlook.name),
        shows_odds=True,
    )
    upcoming = round_of(outlook.forecast)
    left = outlook.forecast.season.remaining
    own_next = [match for match in left if outlook.name in match.pair and match.date][:1]
    soon = (*upcoming.matches, *own_next) if upcoming.order == "listed" else ()
    near = {match.fixture for match in soon}
    big = (
        Listing(
            _finding(each, near), _big_game_lines(each, near), key, partial(big_games_table, each)
        )
        for each in (outlook, others)
    )
    return *big, own


def _finding(outlook: TeamOutlook, near: Collection[Fixture]) -> str:
    """Describe the biggest game of the next round, and name a bigger one that comes later."""
    first = next((game for game in outlook.big_games if game.match.fixture in near), None)
    if first is None or first is (biggest := outlook.big_games[0]):
        return big_games_sentence(outlook)
    date = biggest.match.date
    when = f" on {day_and_month(date)}" if date else ""
    return (
        f"Of the next matches, {games_sentence([first], outlook.forecast.season)} "
        f"The biggest game of all is {match_name(biggest)}{when}."
    )


def _big_game_lines(outlook: TeamOutlook, near: Collection[Fixture]) -> list[Game]:
    """List the latest pins, the next round's big games, the later ones, and the team's others."""
    forecast = outlook.forecast
    matches = forecast.season.by_fixture()
    pinned = [
        Game(matches[fixture], (None,) * 3, f"{fixture} is picked. Click to undo.", pinned=outcome)
        for fixture, outcome in _pins(forecast).items()
        if fixture in matches
    ]
    big = [
        Game(
            game.match,
            game.chances,
            f"{game.match.fixture}\n{importance_sentence(game, forecast.season)}\n"
            f"Cheer for: {cheer_text(game)}",
            game.cheer_for,
            game.swing.value,
            is_near=game.match.fixture in near,
        )
        for game in outlook.big_games
    ]
    leading = [game for game in big if game.is_near][:_NEAR_SHOWN]
    small = [
        Game(game.match, (None,) * 3, f"{game.match.fixture}\n{NO_CLEAR_EFFECT}", is_small=True)
        for game in outlook.games
        if not game.is_clear and (outlook.name in game.match.pair or game.match.fixture in near)
    ]
    later = (game._replace(is_near=False) for game in big if game not in leading)
    return [*pinned[-_PINS_SHOWN:], *leading, *later, *small]


def _fixture_lines(outlook: TeamOutlook) -> list[Game]:
    """List the team's own remaining matches, with the chance of each result."""
    forecast, pins = outlook.forecast, _pins(outlook.forecast)
    swings = {game.match.fixture: game.swing.value for game in outlook.big_games}
    matches = [
        match
        for match in forecast.season.matches
        if outlook.name in match.pair and (not match.played or match.fixture in pins)
    ]
    lines = []
    for match, chances in zip(
        matches, fixture_chances(forecast.fit, matches).tolist(), strict=True
    ):
        home, draw, away = map(format_chance, chances)
        text = f"{match.fixture}\nHome win {home}, draw {draw}, away win {away}"
        fixture = match.fixture
        lines.append(
            Game(
                match, tuple(map(Chance, chances)), text, (), swings.get(fixture), pins.get(fixture)
            )
        )
    return lines


def _fixtures_sentence(outlook: TeamOutlook) -> str:
    left = [match for match in outlook.forecast.season.remaining if outlook.name in match.pair]
    splits = outlook.forecast.setup.rules.split is not None
    phase = " before the split" if splits and not any(m.after_split for m in left) and left else ""
    if not left:
        return f"{outlook.name} have no listed match left."
    count = f"{len(left)} match{'es' * (len(left) > 1)}"
    at_home = sum(match.host_first.home == outlook.name and not match.neutral for match in left)
    return f"{outlook.name} have {count} left{phase}, {at_home or 'none'} at home."


def _pins(forecast: Forecast) -> dict[Fixture, Outcome]:
    edits = forecast.setup.scenario.edits
    return {edit.fixture: outcome for edit in edits if (outcome := outcome_of_pin(edit.pin))}
