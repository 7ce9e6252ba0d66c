"""Writes the findings about the next round as plain sentences that could be quoted."""

from collections import Counter

from runin.analysis.importance import MatchImportance
from runin.analysis.round_chances import main_knockout
from runin.analysis.round_preview import CheeringGuide, Extreme, RoundMatch, RoundPreview
from runin.analysis.team_outlook import team_outlook
from runin.analysis.zone_targets import aim_phrase, aim_title
from runin.competition.match import Fixture, Outcome
from runin.competition.tie_results import winner_over
from runin.grammar import dashed, day_and_month, joined, possessive, round_phrase
from runin.report.club_looks import prose_names
from runin.report.text.numbers import FINE_SWING, format_chance
from runin.report.text.sentences import (
    cheer_text,
    importance_sentence,
    match_name,
    outlook_sentence,
)
from runin.simulation.forecast import Forecast

NO_CLEAR_EFFECT = "No clear effect"
UNKNOWN_ORDER = "No fixture list says what comes next, so these are matches between close rivals."
_LONGEST_ODDS = 10_000


def round_title(preview: RoundPreview) -> str:
    """Name the round, as in "Round 20, 2–4 Jan" or "Semi-finals, 30 Apr – 1 May"."""
    matches = [each.match for each in preview.matches]
    if not matches:
        undrawn = _undrawn_round(preview.forecast)
        return f"{undrawn}: still to be drawn" if undrawn else "No more matches"
    if preview.order != "listed":
        return "The last matches" if preview.order == "last" else "Matches to come"
    names = Counter(m.knockout or (f"Round {m.round}" if m.round else "") for m in matches)
    name, count = names.most_common(1)[0]
    is_named = 2 * count > len(matches) and len({m.knockout for m in matches} - {""}) < 2
    days = ""
    if dates := [match.date for match in matches if match.date]:
        first, last = min(dates), max(dates)
        start = f"{first.day}–" if first.month == last.month else f"{day_and_month(first)} – "
        days = start * (first != last) + day_and_month(last)
    return ", ".join(filter(None, [name * is_named, days])) or "The next matches"


def _undrawn_round(forecast: Forecast) -> str:
    """Name the first round that has a tie waiting for a draw, or return "" if none has."""
    stage = main_knockout(forecast)
    if stage is None or ((final := forecast.season.final_of(stage)) and final.winner):
        return ""
    known = forecast.season.ties_of(stage.name)
    return next((tie.round for tie in stage.ties if tie.is_drawn and tie.name not in known), "")


def round_sentence(preview: RoundPreview) -> str:
    """Say which match of the round matters most, and what hangs on it."""
    if not preview.matches:
        if undrawn := _undrawn_round(preview.forecast):
            return f"The draw for {round_phrase(undrawn)} is not known yet."
        return "No listed match is left to play."
    if not preview.open:
        return "Every match of this round has its result."
    warning = f"{UNKNOWN_ORDER} " * (preview.order == "unknown")
    if (game := preview.biggest) is None:
        for_title = preview.forecast.setup.rules.title_knockout and preview.open[0].match.knockout
        moved = "the chances of the title" if for_title else "any chance"
        return f"{warning}None of these matches clearly moves {moved}."
    return f"{warning}{match_name(game)} matters most. {stake_sentence(preview, game)}"


def stake_sentence(preview: RoundPreview, game: MatchImportance) -> str:
    return importance_sentence(game, preview.forecast.season)


def stake_line(preview: RoundPreview, game: MatchImportance | None) -> str:
    """Sum up a stake in a few words, as in "Relegation: Leeds 31% to 58%", if it has one."""
    if game is None:
        return ""
    known = sorted((chance for chance in game.chances if chance is not None), key=float)
    low, high = (format_chance(known[end], int(game.swing.value < FINE_SWING)) for end in (0, -1))
    season = preview.forecast.season
    aim = aim_title(game.zone, season)
    return f"{aim}: {prose_names(season.teams)[game.team]} {low} to {high}"


def match_line(preview: RoundPreview, entry: RoundMatch) -> str:
    """Sum up what hangs on a match: its stake or, in a knockout, who is likely to go through."""
    forecast, fixture = preview.forecast, entry.match.fixture
    tie = forecast.season.tie_of(fixture)
    if tie is None or tie.stage not in forecast.tie_counts:
        return stake_line(preview, entry.stake) if entry.chances and not entry.pinned else ""
    stage = next(each for each in forecast.setup.rules.knockouts if each.name == tie.stage)
    number = [each.name for each in stage.ties].index(tie.name)
    wins = forecast.tie_counts[tie.stage][:, 2]
    places = [n for n, each in enumerate(stage.ties) if n == number or each.name in tie.might_be]
    chances = {team: wins[places, forecast.teams.index(team)].sum() for team in tie.teams}
    favourite = max(tie.teams, key=chances.__getitem__)
    name, verb = prose_names(forecast.teams)[favourite], "go through"
    if not any(tie.name in stage.feeder_ties(later) for later in stage.ties):
        verb = "win it"
    odds = "" if tie.winner else f"{format_chance(chances[favourite] / forecast.runs, 0)} to "
    matches, legs = forecast.season.by_fixture(), tie.fixtures[: tie.fixtures.index(fixture)]
    scores = [dashed(score) for leg in legs if (score := matches[leg].score_for(fixture.home))]
    rule = stage.ties[number]
    so_far = f"{'First leg' if rule.series == 'two_legs' else 'First match'} {', '.join(scores)}"
    if rule.series == "best_of_three":
        won = (winner_over([matches[leg]], rule, {}) for leg in legs if matches[leg].played)
        winners = list(filter(None, won))
        so_far = f"Series {dashed((winners.count(fixture.home), winners.count(fixture.away)))}"
    return f"{f'{so_far} · ' * bool(scores)}{name} {odds}{verb}"


def cheer_for(guide: CheeringGuide, fixture: Fixture) -> str:
    """Name the results of an open match that help the team, or say that none clearly does."""
    if (game := guide.games.get(fixture)) is not None:
        return cheer_text(game)
    name = prose_names(guide.preview.forecast.teams)[guide.team]
    return name if guide.team in (fixture.home, fixture.away) else NO_CLEAR_EFFECT


def guide_sentence(guide: CheeringGuide, extremes: tuple[Extreme, ...]) -> str:
    """State the team's chance, and where its best and worst rounds would leave it."""
    forecast = guide.preview.forecast
    if guide.chance.proved:
        team = forecast.teams.index(guide.team)
        return outlook_sentence(team_outlook(forecast, guide.proofs, team, guide.zone))
    name, aim = prose_names(forecast.teams)[guide.team], _aim(guide)
    figures = [guide.chance, *(each.chance for each in extremes)]
    now, *ends = (format_chance(chance, digits_for(extremes)) for chance in figures)
    start = f"{possessive(name)} chance of {aim} is {now}"
    these = "This round" if guide.preview.order == "listed" else "These matches"
    if ends:
        # With uncertain ratings, every result of a match can leave a chance a little to one side.
        best, worst = (each.chance.value - guide.chance.value for each in extremes)
        if best * worst > 0:
            if abs(best) > abs(worst):
                return f"{start}. {these} could make it {ends[0]} at best, and hardly any worse."
            return f"{start}. {these} could make it {ends[1]} at worst, and hardly any better."
        return f"{start}. {these} could make it {ends[0]} at best and {ends[1]} at worst."
    if not guide.preview.open:
        return f"{start}."
    return f"{start}. No one result in {these.lower()} clearly moves it."


def digits_for(extremes: tuple[Extreme, ...]) -> int:
    """Return the decimal places that tell a team's best round from its worst."""
    ends = [each.chance.value for each in extremes]
    return int(bool(ends) and max(ends) - min(ends) < FINE_SWING)


def extreme_sentence(guide: CheeringGuide, extreme: Extreme) -> str:
    """List a best or worst round's results, with the chance that they leave and their own."""
    said = [result_phrase(guide, *each) for each in extreme.results.items()]
    return (
        f"If {joined(said)}, the chance of {_aim(guide)} is {format_chance(extreme.chance)}. "
        f"{likelihood_sentence(extreme)}"
    )


def likelihood_sentence(extreme: Extreme) -> str:
    what = "That happens" if len(extreme.results) == 1 else "All that happens"
    if extreme.likelihood > 0.1:
        return f"{what} {format_chance(extreme.likelihood, 0)} of the time."
    if extreme.likelihood < 1 / _LONGEST_ODDS:
        return f"{what} less than once in {_LONGEST_ODDS:,} times."
    return f"{what} about once in {float(f'{1 / extreme.likelihood:.2g}'):,.0f} times."


def result_phrase(guide: CheeringGuide, fixture: Fixture, outcome: Outcome) -> str:
    """Write a result as in "Leeds beat Everton", with the guide's team first if it plays."""
    names = prose_names(guide.preview.forecast.teams)
    is_turned = guide.team == fixture.away or (outcome == "away" and guide.team != fixture.home)
    first, second = (fixture.away, fixture.home) if is_turned else (fixture.home, fixture.away)
    verb = "draw with" if outcome == "draw" else "beat" if is_turned == (outcome == "away") else ""
    match = guide.games[fixture].match
    is_in_90 = match.knockout and not (match.in_play and match.in_play.minute > 90)
    return f"{names[first]} {verb or 'lose to'} {names[second]}{' in 90 minutes' * bool(is_in_90)}"


def _aim(guide: CheeringGuide) -> str:
    return aim_phrase(guide.zone, guide.preview.forecast.season)
