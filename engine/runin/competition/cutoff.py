"""Define the cut-off, which decides the results that a forecast may use."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.errors import InputError


class Cutoff(Struct, frozen=True):
    """Results before `as_of` count, or the first `played` of them; with neither, all do."""

    as_of: dt.date | None = None
    played: Annotated[int, Meta(ge=0)] | None = None


LATEST = Cutoff()


def rewind(season: Season, cutoff: Cutoff) -> Season:
    """Return the season as it stood at the cut-off, without later results, prices or rulings.

    No source says when a price was offered, so every fixture that is still to come loses its own.
    """
    if cutoff == LATEST:
        return season
    known = {match.fixture for match in _known_results(season, cutoff)}
    today = cutoff.as_of or next((m.date for m in season.results if m.fixture not in known), None)
    matches = tuple(
        m.before_ruling(today or dt.date.max)
        if m.fixture in known
        else m.with_score(None)
        if m.played or m.in_play
        else m.without_prices()
        for m in season.matches
    )
    deductions = tuple(
        deduction
        for deduction in season.deductions
        if today is None or deduction.date is None or deduction.date < today
    )
    undrawn = tuple(match.without_prices() for match in season.undrawn)
    return replace(season, matches=matches, deductions=deductions, undrawn=undrawn)


def without_future_deductions(season: Season) -> Season:
    """Leave out a preset's deductions and awards made after an unfinished season's results end.

    The results end on the day of the next match or, where none is dated, with the last result.
    """
    today = date_of(season, LATEST)
    if today is None or season.is_table_over:
        return season
    today = min((m.date for m in season.remaining if m.date and m.date >= today), default=today)
    made = (d for d in season.deductions if not (d.from_preset and d.date and d.date >= today))
    matches = tuple(match.before_ruling(today) for match in season.matches)
    return replace(season, matches=matches, deductions=tuple(made))


def history_before(history: Iterable[Season], as_of: dt.date) -> tuple[Season, ...]:
    """Return earlier seasons as known on that day, which may fall before they ended."""
    seasons = []
    for season in history:
        if any(m.date and m.date >= as_of and (m.played or m.odds) for m in season.matches):
            season = rewind(season, Cutoff(as_of))
        seasons += [season] if season.results else []
    return tuple(seasons)


def evidence_at(evidence: Sequence[Season], season: Season, cutoff: Cutoff) -> tuple[Season, ...]:
    """Return other competitions' results as they were known at a cut-off of the whole `season`.

    Without dates, an earlier season counts, and one beside it only at the latest result.
    """
    if not evidence:
        return ()
    day, (first, _) = _first_unknown_day(season, cutoff), _years_of(season)
    known: list[Season] = []
    for other in evidence:
        start, end = _years_of(other)
        is_earlier = 0 < start < first and end <= first
        if day and other.matches[0].date:
            known += evidence_before([other], day)
        elif is_earlier or (cutoff == LATEST and (not first or start <= first)):
            known.append(other)
    return tuple(known)


def evidence_before(evidence: Iterable[Season], day: dt.date) -> tuple[Season, ...]:
    """Return the results that are dated before `day`. A season that has none is left out."""
    known = []
    for season in evidence:
        count = bisect_left(season.matches, day, key=lambda match: match.date or dt.date.max)
        if count == len(season.matches):
            known.append(season)
        elif count:
            known.append(replace(season, matches=season.matches[:count]))
    return tuple(known)


def _first_unknown_day(season: Season, cutoff: Cutoff) -> dt.date | None:
    """Return the day of the first match after the cut-off, or else that after the last result."""
    today = date_of(season, cutoff)
    if cutoff.as_of or today is None:
        return today
    known = {match.fixture for match in _known_results(season, cutoff)}
    due = (m.date for m in (*season.matches, *season.undrawn) if m.date and m.fixture not in known)
    return min((day for day in due if (today - day).days <= 1), default=today)


def _years_of(season: Season) -> tuple[int, int]:
    """Return the years in which a season starts and ends, or noughts if its label has none."""
    start = int(season.label[:4]) if season.label[:4].isdecimal() else 0
    return start, start + (season.label[4:5] == "-")


def date_of(season: Season, cutoff: Cutoff) -> dt.date | None:
    """Return the first day whose results the cut-off excludes, if the season has dates."""
    if cutoff.as_of is not None:
        return cutoff.as_of
    known = _known_results(season, cutoff)
    last = max((m.date for m in known if m.date and m.status != "awarded"), default=dt.date.min)
    # Awarding a match far ahead of its date does not move the calendar on.
    due = min((m.date for m in season.remaining if m.date and m.date > last), default=dt.date.max)
    if dates := [match.date for match in known if match.date and match.date <= due]:
        return max(dates) + dt.timedelta(days=1)
    return next((match.date for match in season.matches if match.date), None)


def cutoff_at_share(season: Season, share: float) -> Cutoff:
    """Return the cut-off before the match day that is `share` of the way through the season."""
    matches = season.table_matches or season.matches
    index = int(len(matches) * share)
    if index >= len(matches):
        return LATEST
    date = matches[index].date
    if earlier := [n for n in breaks_within_days(matches[: index + 1]) if matches[n].date == date]:
        return Cutoff(played=earlier[-1])
    return Cutoff(played=index) if date is None else Cutoff(as_of=date)


def default_cutoff(season: Season, rules: Rules) -> Cutoff:
    """Cut a finished schedule at half-way, and any other at its last result."""
    return cutoff_at_share(season, 0.5) if is_finished(season, rules) else LATEST


def is_finished(season: Season, rules: Rules) -> bool:
    """Return whether the schedule is over. A league's play-offs may be absent from its source."""
    if any(not (match.knockout and match.generated) for match in season.remaining):
        return False
    begun = {tie.stage for tie in season.ties if tie.winner}
    for stage in rules.knockouts:
        final = season.final_of(stage)
        is_over = final and {*final.fixtures} <= {match.fixture for match in season.results}
        if (stage.decides_title or stage.name in begun) and not is_over:
            return False
    return True


def every_cutoff(season: Season) -> list[Cutoff]:
    """List a cut-off before each match day (or round, or match, if undated), then the latest.

    Those within a day that holds several rounds come just before the latest.
    """
    cutoffs, played = [], 0
    for (date, round_), day in groupby(season.results, key=_match_day):
        count = len(list(day))
        if date is not None:
            cutoffs.append(Cutoff(as_of=date))
        else:
            cutoffs += [Cutoff(played=played + n) for n in range(count if round_ is None else 1)]
        played += count
    return [*cutoffs, *(Cutoff(played=n) for n in breaks_within_days(season.results)), LATEST]


def breaks_within_days(matches: Sequence[Match]) -> list[int]:
    """Find where a team plays again on the same day, as at a one-day tournament's next round."""
    breaks: list[int] = []
    busy: set[tuple[dt.date, str]] = set()
    for index, match in enumerate(matches):
        if match.date and match.status != "awarded":
            playing = {(match.date, team) for team in match.pair}
            if not busy.isdisjoint(playing):
                breaks.append(index)
                busy.clear()
            busy |= playing
    return breaks


def _match_day(match: Match) -> tuple[dt.date | None, int | None]:
    return match.date, None if match.date else match.round


def _known_results(season: Season, cutoff: Cutoff) -> list[Match]:
    results = season.results
    if cutoff.as_of is not None:
        last = max((match.date for match in results if match.date), default=None)
        if results and last is None:
            raise InputError("These results have no dates: rewind them by the number played.")
        # An undated result, such as an award of an unlisted fixture, is known with the last.
        results = [m for m in results if (m.date or last or dt.date.max) < cutoff.as_of]
    return results[: cutoff.played]
