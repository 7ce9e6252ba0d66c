"""Starts a project's season from what the user expects, and shows how well the two agree."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from runin.analysis.implied_strengths import (
    LONG_SHOT,
    RUNS,
    outcomes,
    targets_of,
    with_implied_strengths,
)
from runin.competition.cutoff import Cutoff
from runin.competition.expectation import Expectation, Measure
from runin.competition.scenario import BASELINE
from runin.errors import InputError
from runin.grammar import listed
from runin.progress import Progress, no_progress
from runin.project.project import Project
from runin.readers.expected_figures import CHANCES
from runin.report.content import Cell, Column, Table
from runin.simulation.run import simulate
from runin.simulation.setup import DEFAULT_SEED, Setup

_POINTS_TOLERANCE, _CHANCE_TOLERANCE = 0.5, 0.01


def with_expectations(
    project: Project, expectations: Sequence[Expectation], progress: Progress = no_progress
) -> Project:
    """Replace the project's expectations with these, and find their strengths. This is slow."""
    if project.model.kind == "classic":
        raise InputError("The classic model uses results alone. Choose the calibrated model.")
    found = with_implied_strengths(_before_first_match(project), expectations, progress)
    return replace(project, expectations=found, expectations_basis=project.pre_season_basis)


def agreement(project: Project, progress: Progress = no_progress) -> Table:
    """Set each figure beside the forecast before the first match. The caption names any misses."""
    forecast = simulate(_before_first_match(project), progress)
    columns, figures, notes, missed = [Column("Team")], [], [], set[str]()
    for measure, asked, note in targets_of(project.expectations, forecast):
        usual: Measure = "points" if project.rules.has_table else "title"
        shown = usual if measure in ("rating", "elo") else measure
        given = outcomes(shown, forecast)
        for kind, title in ((measure, "asked"), (shown, "it gives")):
            heading = f"{kind.capitalize()} {title}"
            columns.append(Column(heading, "chance" if kind in CHANCES else "number"))
        figures += [asked, given]
        notes.append(note)
        if measure == shown:
            misses, tolerance = given - asked, _CHANCE_TOLERANCE + LONG_SHOT
            if measure == "points":
                misses, tolerance = misses - np.nan_to_num(misses.mean()), _POINTS_TOLERANCE
            missed.update(forecast.teams[n] for n in np.flatnonzero(abs(misses) > tolerance))
    if missed:
        notes.append(f"No ratings were found that fit every figure for {listed(sorted(missed))}.")
    rows: list[list[Cell]] = [
        [forecast.teams[n], *(None if np.isnan(each[n]) else float(each[n]) for each in figures)]
        for n in forecast.order
    ]
    return Table("Before the first match", columns, rows, " ".join(filter(None, notes)))


def _before_first_match(project: Project) -> Setup:
    model = replace(project.model, kind="calibrated")
    start = replace(project, cut=Cutoff(played=0), model=model, runs=RUNS, seed=DEFAULT_SEED)
    return start.setup(BASELINE)
