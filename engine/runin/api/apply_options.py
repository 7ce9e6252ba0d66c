"""Apply checked keywords to a project."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from runin.api.keywords import CheckedOptions
from runin.api.source_values import names_and_frames
from runin.competition.cutoff import LATEST
from runin.competition.match import Match
from runin.competition.scenario import Advance, Pin
from runin.errors import InputError, nearest
from runin.model.model_settings import ModelSettings
from runin.presets.rulebook import find_rules, in_place_of
from runin.project.edits.advances import route_to
from runin.project.edits.awards import with_award
from runin.project.edits.deductions import with_deduction, with_rules
from runin.project.edits.editable_matches import supposed_season
from runin.project.edits.fixture_lookup import matches_named
from runin.project.edits.scenarios import with_learning
from runin.project.edits.what_ifs import (
    parse_pin,
    with_advance,
    with_nudge,
    with_pin,
    with_tie_winner,
)
from runin.project.evidence_files import with_evidence
from runin.project.format_choice import with_meetings
from runin.project.project import Project
from runin.readers.teams.saved_aliases import with_answer

if TYPE_CHECKING:
    from runin.readers.expected_figures import ExpectedFigures


def with_options(project: Project, options: CheckedOptions, every_result: bool = False) -> Project:
    """Return the project that the keywords describe.

    With `every_result`, a project for which they give no cut-off uses all of its results.
    """
    project = _with_evidence(project, options) if options.evidence else project
    model = project.model
    project = replace(
        _with_league(project, options),
        cut=options.cutoff or (LATEST if every_result else project.cut),
        model=ModelSettings(
            options.model or model.kind,
            model.xi if options.xi is None else options.xi,
            model.use_odds if options.odds is None else options.odds,
        ),
        runs=options.runs or project.runs,
        seed=project.seed if options.seed is None else options.seed,
    )
    if options.expect is not None:
        from runin.project.edits.expectations import with_expectations

        project = with_expectations(project, expected_figures(project, options.expect).expectations)
    if options.short_names or options.colours:
        from runin.project.edits.chosen_looks import with_looks

        project = with_looks(project, options.short_names, options.colours)
    return _with_what_ifs(project, options)


def expected_figures(project: Project, given: Path | str) -> "ExpectedFigures":
    """Read the `expect` keyword's file or text."""
    from runin.readers.expected_figures import read_expectations
    from runin.readers.formats.detect import file_text

    name, text = (given.name, file_text(given)) if isinstance(given, Path) else ("expect", given)
    try:
        return read_expectations(text, project.season.teams)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _with_evidence(project: Project, options: CheckedOptions) -> Project:
    """Add the evidence. Answers about its clubs apply even to a project that was read before."""
    answers, given = project.origin.options, options.reading
    for pair in (*given.same_clubs, *given.different_clubs):
        answers = with_answer(answers, pair, pair in given.same_clubs)
    project = replace(project, origin=replace(project.origin, options=answers))
    files, frames = names_and_frames(options.evidence, is_evidence=True)
    return with_evidence(project, files, in_memory=frames, saved_aliases=options.saved_aliases)


def _with_league(project: Project, options: CheckedOptions) -> Project:
    if options.rules:
        chosen = find_rules(options.rules, project.season)
        project = with_rules(project, in_place_of(project.rules, chosen))
    if options.meetings:
        project = with_meetings(project, options.meetings)
    for deduction in options.deductions:
        project = with_deduction(project, deduction)
    for name, score, winner in options.awards:
        match, *others = matches_named(project.schedule.season, name)
        if others:
            raise InputError(f'{name} is played more than once: write "{name} #1", "#2" and so on.')
        project = with_award(project, match.fixture, score, winner)
    return project


def _with_what_ifs(project: Project, options: CheckedOptions) -> Project:
    if options.scenario is not None:
        project = replace(project, active=_scenario_index(project, options.scenario))
    for team, round_name in options.through:
        advance = Advance(project.season.find_team(team), route_to(project.rules, round_name)[-1])
        if advance not in project.scenario.advances:  # Or else it would be taken back.
            project = with_advance(project, advance.team, advance.round)
    pinned = set()
    for name, pin in options.pins:
        # Of several meetings, the next to be played is meant.
        named = matches_named(supposed_season(project), name)
        winner = next((t for t in named[0].pair if t.casefold() == pin.casefold()), None)
        legs = [match for match in named if match.knockout]
        # Unless the two have a table match left, it is their tie that is meant.
        if winner and legs and all(match.played or match.knockout for match in named):
            project = with_tie_winner(project, legs[-1].fixture, winner)
            continue
        free = [match for match in named if match.fixture not in pinned]
        if not free:
            raise InputError(f"{name} is pinned twice.")
        match = next((match for match in free if not match.played), free[-1])
        pinned.add(match.fixture)
        project = with_pin(project, match.fixture, _result_of(match, pin, winner))
    for nudge in options.nudges:
        project = with_nudge(
            project, nudge.team, nudge.attack, nudge.defence, nudge.start, nudge.end
        )
    return project if options.learn is None else with_learning(project, options.learn)


def _result_of(match: Match, text: str, winner: str | None) -> Pin:
    """Read a pin. A result's own word, such as "a" for away, outranks a team of that name."""
    try:
        return parse_pin(text)
    except InputError:
        if winner is None:
            raise
        return "home" if winner == match.home else "away"


def _scenario_index(project: Project, name: str) -> int | None:
    names = [scenario.name for scenario in project.scenarios]
    if name in names:
        return names.index(name)
    if name.casefold() == "baseline":
        return None
    suggestions = nearest(name, [*names, "baseline"])
    raise InputError(f'There is no scenario "{name}". Nearest: {suggestions}.')
