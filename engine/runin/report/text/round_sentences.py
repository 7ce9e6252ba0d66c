"""Writes the findings about the next round as plain sentences that could be quoted."""

from collections import Counter

from runin.analysis.importance import MatchImportance
from runin.analysis.round_preview import CheeringGuide, Extreme, RoundPreview
from runin.analysis.zone_targets import aim_phrase, aim_title, places_in
from runin.competition.match import Fixture, Outcome
from runin.grammar import day_and_month, joined
from runin.report.club_looks import prose_names
from runin.report.text.numbers import format_chance
from runin.report.text.sentences import cheer_text, importance_sentence

HARDLY_MATTERS = "Hardly matters"
_UNKNOWN_ORDER = "Nothing says which matches come next, so these are between close rivals."
_FINE_SWING = 0.03  # Smaller changes need a decimal place to be seen.
_LONGEST_ODDS = 10_000


def round_title(preview: RoundPreview) -> str:
    """Name the round, as in "Round 20, 2–4 Jan" or "Semi-finals, 30 Apr – 1 May"."""
    matches = [each.match for each in preview.matches]
    if not matches or preview.order != "listed":
        return "The last matches" if preview.order == "last" else "Matches to come"
    names = Counter(m.knockout or (f"Round {m.round}" if m.round else "") for m in matches)
    name, count = names.most_common(1)[0]
    days = ""
    if dates := [match.date for match in matches if match.date]:
        first, last = min(dates), max(dates)
        start = f"{first.day}–" if first.month == last.month else f"{day_and_month(first)} – "
        days = start * (first != last) + day_and_month(last)
    return ", ".join(filter(None, [name * (2 * count > len(matches)), days])) or "The next matches"


def round_sentence(preview: RoundPreview) -> str:
    """Say which match of the round matters most, and what hangs on it."""
    if not preview.matches:
        return "No listed match is left to play."
    if not preview.open:
        return "Every match of this round has its result."
    warning = f"{_UNKNOWN_ORDER} " * (preview.order == "unknown")
    if (game := preview.biggest) is None:
        return f"{warning}No match of this round moves any chance by much."
    names = prose_names(preview.forecast.teams)
    match = f"{names[game.match.home]} v {names[game.match.away]}"
    return f"{warning}{match} matters most. {stake_sentence(preview, game)}"


def stake_sentence(preview: RoundPreview, game: MatchImportance) -> str:
    return importance_sentence(game, places_in(preview.forecast.season, game.zone))


def stake_line(preview: RoundPreview, game: MatchImportance | None) -> str:
    """Sum up a stake in a few words, as in "Relegation: Leeds 31% to 58%"."""
    if game is None:
        return "Little hangs on it"
    known = sorted((chance for chance in game.chances if chance is not None), key=float)
    low, high = (format_chance(known[end], int(game.swing.value < _FINE_SWING)) for end in (0, -1))
    season = preview.forecast.season
    aim = aim_title(game.zone, places_in(season, game.zone))
    return f"{aim}: {prose_names(season.teams)[game.team]} {low} to {high}"


def cheer_for(guide: CheeringGuide, fixture: Fixture) -> str:
    """Name the results of an open match that help the team, or say that it hardly matters."""
    if (game := guide.games.get(fixture)) is not None:
        return cheer_text(game)
    return guide.team if guide.team in (fixture.home, fixture.away) else HARDLY_MATTERS


def guide_sentence(guide: CheeringGuide, extremes: tuple[Extreme, ...]) -> str:
    """State the team's chance, and where its best and worst rounds would leave it."""
    season = guide.preview.forecast.season
    name, aim = prose_names(season.teams)[guide.team], _aim(guide)
    figures = [guide.chance, *(each.chance for each in extremes)]
    now, *ends = (format_chance(chance, digits_for(extremes)) for chance in figures)
    start = f"For {name}, the chance of {aim} is {now}"
    if ends:
        return f"{start}: {ends[0]} after the best results, and {ends[1]} after the worst."
    if guide.chance.proved or not guide.preview.open:
        return f"{start}."
    return f"{start}, and no result of this round moves it by much."


def digits_for(extremes: tuple[Extreme, ...]) -> int:
    """Return the decimal places that tell a team's best round from its worst."""
    ends = [each.chance.value for each in extremes]
    return int(bool(ends) and max(ends) - min(ends) < _FINE_SWING)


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
    return f"{names[first]} {verb or 'lose to'} {names[second]}"


def _aim(guide: CheeringGuide) -> str:
    return aim_phrase(guide.zone, places_in(guide.preview.forecast.season, guide.zone))
