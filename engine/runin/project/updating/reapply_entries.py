"""Reapply an organiser's changes to a season that has just been read again from its source."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from runin.competition.amendments import (
    Amendments,
    EnteredDate,
    EnteredResult,
    MatchResult,
    awarded,
    result_of,
    with_match_result,
)
from runin.competition.match import Fixture, Match
from runin.competition.match_pairing import Pairing, carried_result, pair_matches
from runin.competition.season import in_playing_order
from runin.project.edits.authorship import own_amendments, unattributed_awards
from runin.project.edits.editable_matches import possible_matches
from runin.project.edits.typed_results import result_cell
from runin.project.project import Project

Matches = dict[Fixture, Match]

_WALKOVERS = {"home": "a home walkover", "away": "an away walkover", "neither": "a double forfeit"}


class ReloadLog:
    """The notes on a reload, and those among them that report the user's work being dropped."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.dropped: list[str] = []

    def tell(self, line: str) -> None:
        self.lines.append(line)

    def drop(self, line: str) -> None:
        self.lines.append(line)
        self.dropped.append(line)


def reapply(project: Project, old: Project, notes: ReloadLog) -> tuple[Project, Pairing]:
    """Carry `old`'s dates, entries and awards to `project`, and pair the matches that it lists."""
    own = own_amendments(old)
    if own.withdrawn:
        project = _with_old_groups(project, old)
    unattributed = unattributed_awards(old)
    before, in_source = every_match(old), _as_in_source(old, own)
    after = every_match(project)
    pairing = pair_matches([*in_source.values(), *before.values()], after.values())
    matches = project.season.by_fixture()
    amended = {each.fixture for each in (*own.results, *own.awards)}
    amended.update((each.fixture for each in own.dates), (match.fixture for match in unattributed))
    unlisted = [fixture for fixture, now in pairing.items() if now not in matches]
    for fixture in sorted(unlisted):
        del pairing[fixture]
        if fixture in amended and fixture not in own.pairings:
            pairing[fixture] = _add_to_listed(in_source.get(fixture) or before[fixture], matches)
    drawn = [
        m for m in in_source.values() if m.fixture in own.pairings and m.fixture not in pairing
    ]
    pairings = dict(_enter_pairings(drawn, after, matches, notes))
    pairing |= pairings
    for fixture in sorted(amended & pairing.keys()):
        if fixture.home != pairing[fixture].home:
            notes.tell(f"{fixture} is now {pairing[fixture]} in the source, the venue switched.")
    dates = tuple(_enter_dates(own.dates, before, pairing, matches, notes))
    results = tuple(_enter_results(own.results, pairing, matches, notes))
    if results:
        notes.tell(f"Results that you entered and the source lacks are kept: {len(results)}.")
    claimed = (*own.awards, *_claimed_awards(unattributed, pairing, matches, notes))
    days = {pairing.get(match.fixture): match.awarded_on for match in old.season.results}
    awards = tuple(_enter_awards(claimed, days, pairing, matches, notes))
    season = replace(project.season, matches=in_playing_order(matches.values()))
    kept = replace(own, results=results, dates=dates, awards=awards, pairings=(*pairings.values(),))
    return replace(project, season=season, amendments=kept), pairing


def every_match(project: Project) -> Matches:
    """Return the listed matches, then those that the format implies or a split might bring."""
    listed = _listed(project)
    return {**listed, **possible_matches(project.schedule.season, project.rules), **listed}


def result_text(result: MatchResult) -> str:
    if result.score is None:
        return "no result" if result.status == "normal" else result.status
    if result.score == (0, 0) and result.winner in _WALKOVERS:
        return _WALKOVERS[result.winner]
    return result_cell(result) + " awarded" * (result.status == "awarded")


def _listed(project: Project) -> Matches:
    """Return the listed matches, each with the knockout round that the schedule gives it."""
    rounds = {match.fixture: match.knockout for match in project.schedule.season.matches}
    return {
        match.fixture: replace(match, knockout=rounds.get(match.fixture, match.knockout))
        for match in project.season.matches
    }


def _enter_pairings(
    drawn: Iterable[Match], in_source: Matches, matches: Matches, notes: ReloadLog
) -> Iterator[tuple[Fixture, Fixture]]:
    """List the user's knockout matches again, unless the source pairs their teams otherwise."""
    rivals = {
        (m.knockout, team): m for m in in_source.values() if not m.generated for team in m.pair
    }
    for match in drawn:
        others = (rivals.get((match.knockout, team)) for team in match.pair)
        if other := next((each for each in others if each and each.pair != match.pair), None):
            notes.drop(
                f"The source has {other.home} v {other.away} in {match.knockout}, in place of "
                f"your {match.home} v {match.away}."
            )
        else:
            yield match.fixture, _add_to_listed(match, matches, in_source)


def _with_old_groups(project: Project, old: Project) -> Project:
    """Keep a split's group fixtures listed, as annulled results may alter the table before it."""
    season, listed = project.season, {match.fixture for match in old.season.matches}
    in_groups = [m for m in old.schedule.season.matches if m.after_split and m.fixture in listed]
    drawn_up = {
        m.pair for m in project.schedule.season.matches if m.after_split and not m.generated
    }
    if season.teams != old.season.teams or not drawn_up <= {match.pair for match in in_groups}:
        return project  # The source's own groups take precedence.
    matches = season.by_fixture()
    paired = pair_matches(old.season.matches, season.matches)
    room = Counter(match.pair for match in old.season.matches)
    room.subtract(match.pair for match in season.matches)
    for match in in_groups:
        if match.fixture not in paired and room[match.pair] > 0:
            fixture = _add_to_listed(replace(match, date=None), matches)
            matches[fixture] = replace(matches[fixture], generated=match.generated)
            room[match.pair] -= 1
    return replace(project, season=replace(season, matches=in_playing_order(matches.values())))


def _as_in_source(project: Project, own: Amendments) -> Matches:
    """Return the listed matches as the source last had them."""
    matches = _listed(project)
    for entry in (*own.awards, *own.results):
        if match := matches.get(entry.fixture):
            matches[entry.fixture] = with_match_result(match, entry.covered)
    for moved in own.dates:
        if match := matches.get(moved.fixture):
            matches[moved.fixture] = replace(match, date=moved.source_had)
    return matches


def _add_to_listed(match: Match, matches: Matches, due: Matches | None = None) -> Fixture:
    """List an unplayed copy of a match that the source leaves to the format, at its own venue.

    It takes a number after those of the table matches that are `due`.
    """
    fixture = Fixture(match.home, match.away)
    while fixture in matches or (due and fixture in due and not due[fixture].knockout):
        fixture = fixture._replace(meeting=fixture.meeting + 1)
    blank = replace(match.with_score(None), generated=False, after_split=False)
    matches[fixture] = replace(blank, meeting=fixture.meeting)
    return fixture


def _enter_dates(
    entries: Iterable[EnteredDate],
    before: Matches,
    pairing: Pairing,
    matches: Matches,
    notes: ReloadLog,
) -> Iterator[EnteredDate]:
    for entry in entries:
        match = matches[pairing[entry.fixture]] if entry.fixture in pairing else None
        is_due = entry.fixture in before and not before[entry.fixture].played
        if match is None:
            if is_due:
                notes.drop(_gone(entry.fixture, f"your date ({entry.date})"))
        elif match.date in (entry.source_had, None):
            matches[match.fixture] = replace(match, date=entry.date)
            yield EnteredDate(match.fixture, entry.date, match.date)
        elif match.date != entry.date and is_due and not match.played:
            notes.drop(
                f"The source has moved {match.fixture} to {match.date}, "
                f"in place of your {entry.date}."
            )


def _enter_results(
    entries: Iterable[EnteredResult], pairing: Pairing, matches: Matches, notes: ReloadLog
) -> Iterator[EnteredResult]:
    """Reapply each entered result, unless the source now has a newer result for its match."""
    for fixture, mine, had in _carried(entries, "entry", pairing, notes):
        now = result_of(matches[fixture])
        # Entries saved by 0.2.0 record only the score that the source had.
        is_unchanged = now == had if had.status == "awarded" else now.score == had.score
        is_unchanged &= now.won_on_penalties == had.won_on_penalties
        if now == mine or (now != had and now.includes(mine)):
            continue
        if is_unchanged or now.score is None or mine.includes(now):
            matches[fixture] = with_match_result(matches[fixture], mine)
            yield EnteredResult.of(fixture, mine, now)
        else:
            # That a postponed match has since been played contradicts nothing.
            say = notes.tell if mine.score is None else notes.drop
            say(
                f"The source now has {fixture} as {result_text(now)}, "
                f"which replaces your entry ({result_text(mine)})."
            )


def _claimed_awards(
    unattributed: Iterable[Match], pairing: Pairing, matches: Matches, notes: ReloadLog
) -> Iterator[EnteredResult]:
    """Yield the awards of unknown origin as the user's, unless the source has another score."""
    unknown = "This project does not record whether you made that award."
    for award in unattributed:
        if (fixture := pairing.get(award.fixture)) is None:
            notes.drop(_gone(award.fixture, f"its result ({result_text(result_of(award))})"))
            continue
        was = carried_result(result_of(award), award.fixture, fixture)
        now = result_of(matches[fixture])
        if now == was:
            continue
        change = f"The source has {fixture} as {result_text(now)}"
        if now.status != "awarded" and now.score in (None, was.score):
            notes.tell(f"{change}, but it stays {result_text(was)}. {unknown}")
            yield EnteredResult.of(award.fixture, result_of(award), MatchResult())
        else:
            notes.drop(f"{change}, which replaces {result_text(was)}. {unknown}")


def _enter_awards(
    awards: Iterable[EnteredResult],
    days: dict[Fixture | None, dt.date | None],
    pairing: Pairing,
    matches: Matches,
    notes: ReloadLog,
) -> Iterator[EnteredResult]:
    for fixture, mine, had in _carried(awards, "award", pairing, notes):
        now = result_of(matches[fixture])
        if now.score is not None and now not in (mine, had):
            notes.tell(f"{fixture} stays {result_text(mine)}; the source has {result_text(now)}.")
        matches[fixture] = awarded(matches[fixture], mine.score, mine.winner, days.get(fixture))
        yield EnteredResult.of(fixture, mine, now)


def _carried(
    entries: Iterable[EnteredResult], kind: str, pairing: Pairing, notes: ReloadLog
) -> Iterator[tuple[Fixture, MatchResult, MatchResult]]:
    """Yield each entry's new fixture, result and covered result, noting any whose match is gone."""
    for entry in entries:
        if (fixture := pairing.get(entry.fixture)) is None:
            notes.drop(_gone(entry.fixture, f"your {kind} ({result_text(entry.result)})"))
        else:
            sides = entry.fixture, fixture
            result, covered = (carried_result(r, *sides) for r in (entry.result, entry.covered))
            yield fixture, result, covered


def _gone(fixture: Fixture, what: str) -> str:
    return f"{fixture} is no longer in the schedule, so {what} is dropped."
