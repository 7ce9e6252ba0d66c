"""Apply an organiser's changes to the real season's results and dates."""

import datetime as dt
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from runin.competition import team_names
from runin.competition.amendments import (
    EnteredDate,
    EnteredResult,
    MatchResult,
    result_of,
    with_match_result,
)
from runin.competition.cutoff import LATEST
from runin.competition.knockout_rounds import aggregate_of
from runin.competition.match import MAX_GOALS, Fixture, Match, Score
from runin.competition.season import Season, TieState, in_playing_order
from runin.errors import InputError
from runin.project.edits.advances import overtaken
from runin.project.edits.authorship import has_source, own_awards, own_pairings
from runin.project.project import Project

_YEAR_DAYS = 366  # The length of a leap year.


def with_result(
    project: Project,
    fixture: Fixture,
    result: MatchResult | Score | None,
    today: dt.date | None = None,
) -> Project:
    """Enter, correct or, with None, clear a result.

    A score ends any what-if pin on the match, and on the winner of a tie that it decides.
    """
    if not isinstance(result, MatchResult):
        result = MatchResult(result)
    if not all(
        0 <= goals <= MAX_GOALS for goals in (*(result.score or ()), *(result.shoot_out or ()))
    ):
        raise InputError(f"Goals are whole numbers from 0 to {MAX_GOALS}.")
    match = match_of(project, fixture)
    if result == result_of(match):
        return project
    if tie := project.schedule.season.tie_of(fixture):
        result = _fitted_to_tie(project, tie, match, result)
    changed = with_entry(project, match, result)
    if result.score is not None:
        seasons = project.schedule.season, changed.schedule.season
        unpinned = (each.without_pins([fixture]) for each in project.scenarios)
        scenarios = tuple(overtaken(each, project.rules, *seasons) for each in unpinned)
        changed = replace(changed, scenarios=scenarios)
        day = _likely_date(project.season, today := today or dt.date.today())
        # A guess at an earlier day could put a tie before the matches that lead to it.
        if day and _lacks_date(match, project.season) and (day == today or not tie):
            with suppress(InputError):  # Better undated than in the wrong phase.
                changed = with_date(changed, fixture, day)
    elif tie and result == MatchResult() and is_own_pairing(changed, fixture):
        # A pairing that the rules make anyway goes back to following the results before it.
        unlisted = without_match(changed, fixture)
        is_due = unlisted.schedule.season.tie_of(fixture)
        changed = unlisted if is_due else changed
    # A new result is always counted; otherwise the forecast stays where it was.
    is_new = result.score is not None and not match.played
    return replace(changed, cut=LATEST if is_new else project.effective_cutoff)


def with_entry(project: Project, match: Match, result: MatchResult) -> Project:
    """Give a match this result in place of any entry or award, and record it as the user's."""
    fixture, before = match.fixture, project.amendments
    earlier = (each for each in (*before.results, *own_awards(project)) if each.fixture == fixture)
    in_source = next((each.covered for each in earlier), result_of(match))
    results = [each for each in before.results if each.fixture != fixture]
    if result != in_source and has_source(project):
        results.append(EnteredResult.of(fixture, result, in_source))
    awards = tuple(each for each in before.awards if each.fixture != fixture)
    changed = with_match(project, with_match_result(match, result))
    amendments = replace(changed.amendments, results=tuple(results), awards=awards)
    return replace(changed, amendments=amendments)


def with_date(project: Project, fixture: Fixture, date: dt.date) -> Project:
    match = match_of(project, fixture)
    if date == match.date:
        return project
    check_date(project.season, date)
    entries = {entry.fixture: entry for entry in project.amendments.dates}
    had = entries.pop(fixture).source_had if fixture in entries else match.date
    if date != had and has_source(project):
        entries[fixture] = EnteredDate(fixture, date, had)
    moved = with_match(project, replace(match, date=date))
    # A pair's meetings are told apart by their order, so the two would change places.
    if not _phases(project).items() <= _phases(moved).items():
        raise InputError(
            f"{fixture} cannot move to {date}: that is beyond a match of these teams in another "
            "phase of the season. Move that match first."
        )
    return replace(moved, amendments=replace(moved.amendments, dates=tuple(entries.values())))


def check_date(season: Season, date: dt.date) -> None:
    """Refuse a date over a year from the season, which would make every other result look old."""
    dates = [match.date for match in season.matches if match.date]
    if dates and max(min(dates) - date, date - max(dates)).days > _YEAR_DAYS:
        raise InputError(f"{date} is more than a year from this season. Choose a nearer date.")


def match_of(project: Project, fixture: Fixture) -> Match:
    """Return the real match, whether the source lists it or the format implies it."""
    for match in project.schedule.season.matches:
        if match.fixture == fixture:
            return match
    raise InputError(f'There is no fixture "{fixture}" in this season.')


def with_match(project: Project, match: Match) -> Project:
    """List this version of a match of the schedule, and leave every other fixture as it is."""
    season = with_listed(project.season, [replace(match, generated=False)])
    due = [other for other in generated_fixtures(project) if other.fixture != match.fixture]
    # Listing one generated fixture can change the venues and numbers of those still generated.
    if due and not schedule_has(replace(project, season=season), due, {}):
        season = with_listed(season, due)
    amendments = project.amendments
    is_listed = any(each.fixture == match.fixture for each in project.season.matches)
    if match.knockout and not is_listed and has_source(project):
        amendments = replace(amendments, pairings=(*amendments.pairings, match.fixture))
    return replace(project, season=season, amendments=amendments)


def without_match(project: Project, fixture: Fixture) -> Project:
    """Take a knockout match that the user listed off the list, with all that was entered for it."""
    if not is_own_pairing(project, fixture):
        return project
    before = project.amendments
    amendments = replace(
        before,
        results=tuple(entry for entry in before.results if entry.fixture != fixture),
        dates=tuple(entry for entry in before.dates if entry.fixture != fixture),
        pairings=tuple(each for each in before.pairings if each != fixture),
    )
    matches = tuple(match for match in project.season.matches if match.fixture != fixture)
    return replace(project, season=replace(project.season, matches=matches), amendments=amendments)


def is_own_pairing(project: Project, fixture: Fixture) -> bool:
    return fixture in own_pairings(project)


def _fitted_to_tie(
    project: Project, state: TieState, match: Match, result: MatchResult
) -> MatchResult:
    """Refuse a result that this match of a tie cannot have, and note any extra time it implies."""
    tie = project.rules.tie(state.stage, state.name)
    earlier = [match_of(project, f) for f in state.fixtures[: state.fixtures.index(match.fixture)]]
    if result.score is None:
        return result
    if waiting := [leg for leg in earlier if leg.generated]:
        raise InputError(f"{waiting[0].fixture} comes first. Enter its result before this one.")
    if tie.series == "two_legs" and not earlier and (result.extra_time or result.shoot_out):
        raise InputError("A first leg has no extra time or shoot-out.")
    if result.shoot_out is None:
        return result
    if result.shoot_out[0] == result.shoot_out[1]:
        raise InputError("A shoot-out cannot end level.")
    counted = earlier if tie.series == "two_legs" else []
    if (total := aggregate_of([*counted, match.with_score(result.score)])) and total[0] != total[1]:
        how = " on aggregate" * (tie.series == "two_legs")
        raise InputError(f"A shoot-out follows only a score that is level{how}.")
    return result._replace(extra_time=result.extra_time or "extra_time" in tie.if_level)


def _phases(project: Project) -> dict[Fixture, tuple[bool, str]]:
    listed = (match for match in project.schedule.season.matches if not match.generated)
    return {match.fixture: (match.after_split, match.knockout) for match in listed}


def generated_fixtures(project: Project) -> list[Match]:
    return [m for m in project.schedule.season.table_matches if m.generated and not m.after_split]


def with_listed(season: Season, listed: Iterable[Match]) -> Season:
    matches = season.by_fixture()
    matches.update({match.fixture: replace(match, after_split=False) for match in listed})
    return replace(season, matches=in_playing_order(matches.values()))


def schedule_has(project: Project, matches: Iterable[Match], names: team_names.Names) -> bool:
    fixtures = {match.fixture for match in project.schedule.season.matches}
    return all(team_names.renamed_fixture(match.fixture, names) in fixtures for match in matches)


def _lacks_date(match: Match, season: Season) -> bool:
    """Return whether a match is undated, or was postponed from a day that play has passed."""
    if (day := match.date) is None:
        return True
    return match.status == "postponed" and any(m.date and m.date > day for m in season.results)


def _likely_date(season: Season, today: dt.date) -> dt.date | None:
    """Return today if the season is still running, else the day of its last result."""
    dates = [match.date for match in season.matches if match.date]
    if not dates:
        return None
    last = max((match.date for match in season.results if match.date), default=dates[0])
    return today if last <= today and (today - dates[0]).days <= _YEAR_DAYS else last
