"""The cards of a bracket: one for each tie, each round still to be drawn, and the winners."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal, NamedTuple

from runin.analysis.chance import CERTAIN, Chance
from runin.analysis.favourites import favourite_count
from runin.analysis.round_chances import RoundsRow
from runin.competition.match import Match
from runin.competition.scenario import Advance, Scenario
from runin.competition.slots import Drawn, Entrant, WinnerOf
from runin.competition.stages import KnockoutStage
from runin.grammar import day_and_month
from runin.report.knockout_rows import BracketSide, BracketTie, Contender, legs_text
from runin.report.text.headline import starts_level
from runin.simulation.forecast import Forecast

Measure = Literal["gets_here", "wins_tie", "wins_final"]


class Entry(NamedTuple):
    """One team's line on a card."""

    team: str
    chance: Chance | None  # The figure on show, if there is one.
    is_sure: bool  # To be here.
    goals: tuple[str, ...] = ()  # In each match, with any shoot-out in brackets.
    has_won: bool | None = None
    is_pinned: bool = False


class Side(NamedTuple):
    words: str
    entries: list[Entry]  # The likeliest first.
    unlisted: Sequence[Entry] = ()  # The teams that may be picked, though none is likeliest.


@dataclass(frozen=True)
class Card:
    name: str
    round: str  # A click on a team pins it to win this round.
    sides: Sequence[Side]  # A tie has two, and a list of teams has one.
    measure: Measure
    caption: str = ""
    note: str = ""  # The date, or how it was decided.
    result: str = ""  # In words.
    is_open: bool = True  # No score has decided it.
    is_pinned: bool = False
    winner: str | None = None
    fixed_feeders: tuple[str, ...] = ()  # The cards whose winners are bound to come here.
    feeders: tuple[str, ...] = ()  # Those, and the ones that a draw or reseeding has sent here.


class Bracket(NamedTuple):
    rounds: list[list[Card]]  # Those that lead to the final.
    extras: list[Card]  # Such as a match for third place.
    trophy: Card


def bracket_of(
    stage: KnockoutStage, ties: Sequence[BracketTie], rows: Sequence[RoundsRow], scenario: Scenario
) -> Bracket:
    leading, pins = {tie.name for tie in stage.ties_from(0)}, set(scenario.advances)
    winners = {tie.name: tie.winner for tie in ties}
    rounds = []
    for _, group in groupby((tie for tie in ties if tie.name in leading), lambda tie: tie.round):
        own = list(group)
        is_open_draw = all(tie.awaits_draw and tie.tie.sides == own[0].tie.sides for tie in own)
        if is_open_draw and (len(own) > 1 or len(set(own[0].tie.sides)) == 1):
            rounds.append([_open_draw(own, rows, pins)])
        else:
            rounds.append([_card(stage, tie, winners, pins) for tie in own])
    extras = [_card(stage, tie, winners, pins) for tie in ties if tie.name not in leading]
    final, last = ties[-1], rounds[-1][-1]
    title = "Champions" if stage.decides_title else "Winners"
    sure = [Contender(row.team, CERTAIN) for row in rows if row.wins == CERTAIN]
    side = Side(stage.winner_joins or title, _entries(sure or final.winners, final.round, pins))
    trophy = Card(title, final.round, [side], "wins_final", is_open=last.is_open)
    return Bracket(rounds, extras, trophy)


def without_crowds(bracket: Bracket, forecast: Forecast) -> Bracket:
    """Leave out the teams that only sampling would order. A slot with none left shows its name."""
    is_level = forecast.setup.rules.has_table and starts_level(forecast)

    def cut(side: Side) -> Side:
        if all(entry.is_sure for entry in side.entries):
            return side
        ranked = [(entry.team, entry.chance or CERTAIN) for entry in side.entries]
        count = 0 if is_level else favourite_count(forecast, ranked)
        rest = sorted(side.entries[count:], key=lambda entry: entry.team)
        return Side(side.words, side.entries[:count], rest)

    def blank(card: Card) -> Card:
        return replace(card, sides=list(map(cut, card.sides)))

    rounds = [list(map(blank, cards)) for cards in bracket.rounds]
    return Bracket(rounds, list(map(blank, bracket.extras)), blank(bracket.trophy))


def _entries(
    contenders: Sequence[Contender], round_name: str, pins: Collection[Advance]
) -> list[Entry]:
    pinned = {pin.team for pin in pins if pin.round == round_name}
    return [
        Entry(team, None if chance.proved else chance, chance.proved, is_pinned=team in pinned)
        for team, chance in contenders
    ]


def _open_draw(
    ties: Sequence[BracketTie], rows: Sequence[RoundsRow], pins: Collection[Advance]
) -> Card:
    """List who may be in the draw, since every tie of an undrawn round would look the same."""
    name = ties[0].round
    teams = {each.team for tie in ties for side in tie.sides for each in side.contenders}
    contenders = [Contender(row.team, row.reaches[name]) for row in rows if row.team in teams]
    contenders.sort(key=lambda each: -each.chance.value)
    side = Side("In the draw", _entries(contenders, name, pins))
    return Card(name, name, [side], "gets_here", "To be drawn" * (len(ties) > 1), _day(ties[0]))


def _card(
    stage: KnockoutStage, tie: BracketTie, winners: dict[str, str | None], pins: Collection[Advance]
) -> Card:
    teams = [side.team for side in tie.sides]
    results = [leg for leg in tie.legs if leg.played]
    is_set = None not in teams
    is_open = tie.winner is None or len(results) < len(tie.legs)
    live = next((leg.with_first(teams[0] or "").in_play for leg in tie.legs if leg.in_play), None)
    labels = (
        side.label
        for side, slot in zip(tie.sides, tie.tie.sides, strict=True)
        if not isinstance(slot, WinnerOf | Entrant | Drawn)
    )
    sources = set(stage.sources_of(*tie.tie.sides))
    bound = sources if len(sources) == 2 else set(tie.tie.sides)
    order = [*tie.tie.sides, *teams]
    feeders = [
        name
        for name in winners
        if WinnerOf(name) in bound
        or (name in tie.feeders and winners[name] and winners[name] in teams)
    ]
    feeders.sort(
        key=lambda name: 1 if WinnerOf(name) == order[1] or (winners[name] or "") == order[3] else 0
    )
    entries = [
        [_opponent(tie, side, results, pins)]
        if is_set
        else _entries(side.contenders, tie.round, pins)
        for side in tie.sides
    ]
    if all(len(own) > 1 for own in entries) and entries[0][0].team == entries[1][0].team:
        # A team cannot meet itself, so it heads only the side that it is likelier to fill.
        second = min(reversed(entries), key=lambda own: float(own[0].chance or 1))
        second.insert(0, second.pop(1))
    return Card(
        tie.name,
        tie.round,
        [Side(side.words, own) for side, own in zip(tie.sides, entries, strict=True)],
        "wins_tie" if is_set else "gets_here",
        "To be drawn" if tie.awaits_draw else " v ".join(labels),
        f"Live: {live}" if live else _day(tie) if is_open else _how_decided(tie, teams[0]),
        legs_text(results, teams[0] or ""),
        is_open,
        tie.is_pinned and not live,
        tie.winner,
        tuple(name for name in feeders if WinnerOf(name) in bound),
        tuple(feeders),
    )


def _opponent(
    tie: BracketTie, side: BracketSide, results: Sequence[Match], pins: Collection[Advance]
) -> Entry:
    """Describe one of the two teams of a tie that is set."""
    team = side.team or ""
    goals = []
    for match in results:
        own = match.with_first(team)
        kicks = f" ({own.shoot_out[0]})" if own.shoot_out else ""
        goals.append(f"{own.score[0] if own.score else ''}{kicks}")
    chance = None if tie.winner else dict(tie.winners).get(team, Chance(0.0))
    has_won = team == tie.winner if tie.winner else None
    is_pinned = Advance(team, tie.round) in pins and has_won is not False
    return Entry(team, chance, True, tuple(goals), has_won, is_pinned)


def _day(tie: BracketTie) -> str:
    played = {leg.date for leg in tie.legs if leg.played}
    return next((day_and_month(date) for date in tie.dates if date not in played), "")


def _how_decided(tie: BracketTie, first: str | None) -> str:
    """Give any aggregate, with this team's goals first, and say if it took extra time or kicks."""
    if not tie.legs or tie.tie.series == "best_of_three":
        return ""
    scores = [leg.score_for(first or "") or (0, 0) for leg in tie.legs]
    marks = {
        "{}–{} agg".format(*map(sum, zip(*scores, strict=True))): tie.tie.series == "two_legs",
        "replay": tie.tie.series == "replay" and len(tie.legs) > 1,
        "aet": tie.legs[-1].extra_time,
        "pens": tie.legs[-1].shoot_out or tie.legs[-1].shoot_out_winner,
    }
    return ", ".join(mark for mark, applies in marks.items() if applies)
