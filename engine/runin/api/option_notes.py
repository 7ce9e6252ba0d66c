"""Notes on options whose effect may surprise the user, such as a pin on a played match."""

from collections.abc import Iterator

from runin.api.apply_options import expected_figures
from runin.api.keywords import CheckedOptions
from runin.competition.match import InPlay
from runin.competition.scenario import Edit
from runin.errors import InputError
from runin.presets.rulebook import usual_sizes
from runin.project.edits.editable_matches import known_season
from runin.project.edits.fixture_lookup import matches_named
from runin.project.project import Project
from runin.report.provenance import edit_text, notes_on_awards, notes_on_deductions

PRESET_DEDUCTIONS = "These deductions come with the rules. Deducting 0 lifts those of a team."


def notes_on(project: Project, options: CheckedOptions) -> list[str]:
    """Return the project's own notes, then those on the options that made it."""
    return [
        *project.notes,
        *_on_rules(project),
        *_on_cutoff(project, options),
        *_on_awards_and_deductions(project, options),
        *_on_pins(project, options),
        *_on_expectations(project, options),
    ]


def on_missing_evidence(project: Project) -> Iterator[str]:
    """Warn that a cup or tournament is forecast from its own few results, as the window does."""
    if project.rules.title_knockout and not project.expectations:
        from runin.project.missing_evidence import most_helpful

        missing = most_helpful(project)
        if missing and missing.kind in ("internationals", "domestic leagues"):
            yield f"{missing.reason} Add {missing.kind} as evidence."


def _on_expectations(project: Project, options: CheckedOptions) -> Iterator[str]:
    if options.expect is not None:
        from runin.project.edits.expectations import agreement

        yield from expected_figures(project, options.expect).notes
        yield from filter(None, [agreement(project).caption])


def _on_rules(project: Project) -> Iterator[str]:
    size, sizes = len(project.season.teams), usual_sizes(project.rules.name, project.season)
    if sizes and size not in sizes:
        yield (
            f"The {project.rules.title} rules are made for {' or '.join(map(str, sizes))} teams, "
            f"and this season has {size}: its zones and play-offs may not suit."
        )


def _on_cutoff(project: Project, options: CheckedOptions) -> Iterator[str]:
    played = len(project.schedule.season.results)
    asked = options.cutoff.played if options.cutoff else None
    if asked and asked > played:
        yield f"A cut-off of {asked} matches is more than the season has, so all {played} count."


def _on_awards_and_deductions(project: Project, options: CheckedOptions) -> Iterator[str]:
    known = known_season(project)
    counted = {match.fixture for match in known.results}
    for name, _, _ in options.awards:
        for match in matches_named(project.schedule.season, name):
            if match.fixture not in counted:
                yield f"{match.fixture} falls after the cut-off, so its award does not count yet."
    yield from notes_on_awards(known)
    if notes := notes_on_deductions(known):
        yield from notes
        yield PRESET_DEDUCTIONS
    for each in project.season.deductions:
        if each not in known.deductions and not each.from_preset:
            yield f"The deduction from {each.team} on {each.date} falls after the cut-off."


def _on_pins(project: Project, options: CheckedOptions) -> Iterator[str]:
    results = {match.fixture: match for match in known_season(project).results}
    pinned = {edit.fixture: edit for edit in project.scenario.edits if edit.pin is not None}
    for fixture, edit in pinned.items():
        if fixture in results and isinstance(edit.pin, InPlay) and not edit.unplayed:
            yield f"{fixture} has ended, so its result counts and its live score does not."
        elif fixture in results:
            score = edit_text(Edit(fixture, results[fixture].score))
            yield f"{fixture} has been played: the pin replaces its result of {score}."
    for name, _ in options.pins:
        try:
            named = matches_named(known_season(project), name)
        except InputError:  # Only the what-ifs bring this fixture about.
            continue
        if any(match.knockout for match in named) and project.scenario.advances:
            continue
        if all(match.fixture in results and match.fixture not in pinned for match in named):
            yield f"{name} has been played, and ended as pinned: the pin changes nothing."
