"""The matches on the page for readers, and the forecast after each result that can be tapped."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from runin.analysis.chance import Chance
from runin.analysis.clinching.proofs import proofs_of
from runin.analysis.round_preview import RoundMatch, RoundPreview
from runin.competition.match import OUTCOMES, Match, Outcome
from runin.competition.rules import Zone
from runin.grammar import dashed, day_and_month, possessive
from runin.progress import Progress, no_progress, part_of
from runin.report.cards.card_headlines import goal, move_headline, team_headline
from runin.report.cards.subject import Subject
from runin.report.context import ReportContext
from runin.report.knockout_rows import goals_text, score_text
from runin.report.page.page_figures import Figures, page_figures
from runin.report.text.numbers import format_chance
from runin.simulation.forecast import Forecast
from runin.simulation.run import simulate
from runin.simulation.setup import Setup
from runin.work_sharing import share_out

_MOST_MATCHES = 32  # Each costs three forecasts, and their figures are most of the file.
_NOTABLE_SWING = 0.03


class Tap(NamedTuple):
    """One result of a match, and the page as it would be with that result pinned."""

    label: str  # As in "Leeds beat Everton".
    sentence: str  # Its biggest effect.
    figures: Figures


class PageMatch(NamedTuple):
    home: int
    away: int
    heading: str  # Its day, or its knockout round.
    score: str = ""  # Or "", if it has not begun.
    note: str = ""
    chances: Sequence[str] = ()  # Of a home win, a draw and an away win.
    taps: Sequence[Tap] = ()
    is_biggest: bool = False


def round_matches(
    subject: Subject,
    preview: RoundPreview,
    aims: Mapping[str, Zone],
    figures: Figures,
    progress: Progress,
) -> list[PageMatch]:
    """List the round. If it is very long, only the matches that matter most can be tapped."""
    ranked = sorted(preview.open, key=lambda each: -each.weight)
    tasks = [
        (each, [pinned(each.match.fixture, outcome) for outcome in OUTCOMES])
        for each in ranked[:_MOST_MATCHES]
        if (pinned := subject.context.pinned)
    ]
    matches = {each.match: _listed(subject, each) for each in preview.matches}
    tapped = share_out(_Tapper(subject, aims, figures), tasks, progress)
    for (each, _), (taps, stake) in zip(tasks, tapped, strict=True):
        note = ". ".join(filter(None, [matches[each.match].note, stake]))
        matches[each.match] = matches[each.match]._replace(
            taps=taps, note=note, is_biggest=bool(stake) and each is ranked[0]
        )
    return list(matches.values())


class _Tapper:
    """Works out a match's taps, and what hangs on it, in this process or in a worker."""

    def __init__(self, subject: Subject, aims: Mapping[str, Zone], figures: Figures) -> None:
        context, self._spec, self._aims, self._figures = (
            subject.context,
            subject.spec,
            aims,
            figures,
        )
        self._forecast: Forecast | None = context.forecast
        self._setup = context.forecast.setup
        self._was = {zone: subject.chances(zone) for zone in context.forecast.zones}
        looks, league = context.chosen_looks, (context.league, context.season)
        self._context = partial(ReportContext, *league, zone=context.zone, chosen_looks=looks)

    def __getstate__(self) -> object:
        """Leave out the forecast, which is as quick to play again as to send."""
        return vars(self) | {"_forecast": None}

    def __call__(
        self, task: tuple[RoundMatch, Sequence[Setup]], progress: Progress
    ) -> tuple[list[Tap], str]:
        (each, setups), taps, afters = task, [], []
        self._forecast = self._forecast or simulate(self._setup)
        for number, (outcome, setup) in enumerate(zip(OUTCOMES, setups, strict=True)):
            forecast = simulate(setup, part_of(progress, number, len(setups)), self._forecast)
            context = self._context(forecast, proofs_of(forecast, lambda _: progress(1)))
            afters.append(after := Subject(context, self._spec, no_progress))
            label, figures = _result(after, each.match, outcome), self._figures
            taps.append(
                Tap(label, _effect(self._was, after), page_figures(after, self._aims, figures))
            )
        return taps, _stake(each, afters)


def played_match(subject: Subject, match: Match, heading: str) -> PageMatch:
    """List a match with its score, and note any extra time or shoot-out beneath it."""
    home, away = (subject.forecast.season.team_index[team] for team in (match.home, match.away))
    score, whole = goals_text(match), score_text(match)
    return PageMatch(home, away, heading, score, whole.removeprefix(score).strip(" ,"))


def _listed(subject: Subject, each: RoundMatch) -> PageMatch:
    match = each.match
    day = f"{match.date:%A} {day_and_month(match.date)}" if match.date else ""
    listed = played_match(subject, match, day)
    if each.pinned:
        return listed._replace(note=f"What-if: {_result(subject, match, each.pinned)}")
    if each.is_supposed:
        return listed._replace(note=f"What-if {listed.note}".strip())
    if state := match.in_play:
        listed = listed._replace(score=dashed(state.score), note=f"In play, {state.clock}")
    return listed._replace(chances=[format_chance(chance, 0) for chance in each.chances])


def _result(subject: Subject, match: Match, outcome: Outcome) -> str:
    home, away = subject.short(match.home), subject.short(match.away)
    phrases = {"home": f"{home} beat {away}", "away": f"{away} beat {home}"}
    result = phrases.get(outcome, f"{home} draw with {away}")
    return f"{result} in 90 minutes" if match.knockout else result


def _effect(before: Mapping[Zone, Mapping[str, Chance]], after: Subject) -> str:
    """State the biggest move, in figures that the page shows."""
    moves: list[tuple[str, Zone, Chance, Chance]] = []
    for zone, was in before.items():
        now = after.chances(zone)
        moves += [(team, zone, was[team], now[team]) for team in was]
    moves = [move for move in moves if abs(move[3].value - move[2].value) >= _NOTABLE_SWING / 3]
    moves = [move for move in moves if format_chance(move[2], 0) != format_chance(move[3], 0)]
    if not moves:
        return "No chance moves by much"
    team, zone, old, new = max(moves, key=lambda move: abs(move[3].value - move[2].value))
    if new.proved:
        return team_headline(after, team, zone)
    return move_headline(after, team, zone, old, new)


def _stake(each: RoundMatch, afters: Sequence[Subject]) -> str:
    """Say what hangs on the match, in the same figures that tapping its results gives."""
    if (game := each.stake) is None:
        return ""
    low, _, high = sorted((after.chances(game.zone)[game.team] for after in afters), key=float)
    if high.value - low.value < _NOTABLE_SWING:
        return ""
    name, aim = possessive(afters[0].short(game.team)), goal(afters[0], game.zone)
    return f"{name} chance of {aim} could be {format_chance(low, 0)} to {format_chance(high, 0)}"
