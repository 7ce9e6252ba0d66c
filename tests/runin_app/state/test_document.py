import threading

import numpy as np
import pytest
from msgspec.structs import replace

from runin.competition.cutoff import Cutoff
from runin.competition.scenario import Edit, Scenario
from runin.errors import InputError
from runin.model.model_settings import ModelSettings
from runin.progress import Cancelled
from runin.simulation.run import simulate
from runin_app.state import forecaster
from runin_app.state.jobs import Job


def pinned(project):
    edit = Edit(project.season.remaining[0].fixture, (0, 5))
    return replace(project, scenarios=(Scenario("Upset", (edit,)),), active=0)


def test_undo_and_redo_walk_the_edits(document, project):
    document.edit("One", replace(project, seed=11))
    document.edit("Two", replace(project, seed=12))
    document.undo()
    assert (document.project.seed, document.undo_description) == (11, "One")
    document.redo()
    assert (document.project.seed, document.redo_description) == (12, None)
    document.undo()
    document.undo()
    assert document.project == project and not document.is_dirty
    document.edit("Three", replace(project, seed=13))
    assert document.redo_description is None and document.is_dirty


def test_a_drag_is_one_step_and_none_if_it_ends_where_it_began(document, project):
    for seed in (5, 6, 7):
        document.edit("Drag", replace(project, seed=seed), merge="seed")
    document.end_merge()
    for seed in (8, 7):
        document.edit("Back", replace(project, seed=seed), merge="seed")
    assert document.undo_description == "Drag"
    document.undo()
    assert document.project == project


def test_only_the_latest_edit_is_ever_answered(document, project, settle):
    seen = []
    document.forecast_changed.connect(lambda: seen.append(document.forecast.setup.seed))
    for seed in range(2, 8):
        document.edit("Seed", replace(project, seed=seed))
    settle(document)
    assert seen == [7]


def test_a_pin_keeps_the_baseline_and_unpinning_restores_it(document, project, settle):
    baseline = document.forecast
    document.edit("Pin", pinned(project))
    forecast = settle(document)
    assert document.baseline is baseline
    fresh = simulate(document.project.setup())
    assert np.array_equal(forecast.position_counts, fresh.position_counts)
    document.undo()
    assert settle(document) is baseline


def test_a_draft_is_refined_when_the_edits_rest(document, project, settle, monkeypatch):
    monkeypatch.setattr(forecaster, "DRAFT_RUNS", 300)
    runs = []
    document.forecast_changed.connect(lambda: runs.append(document.forecast.runs))
    document.edit("Cut", replace(project, cut=Cutoff(played=100)), draft=True)
    settle(document)
    assert runs == [300, project.runs]


def test_a_refusal_takes_the_figures_away(document, project, settle):
    classic = replace(project, history=(), cut=Cutoff(played=3), model=ModelSettings("classic"))
    with pytest.raises(InputError) as refusal:
        simulate(classic.setup())
    document.edit("Classic", classic)
    assert settle(document) is None and document.baseline is None
    assert document.forecaster.problem == str(refusal.value)


def test_proofs_outlive_a_new_seed_but_not_a_new_result(document, project, settle):
    settle(document, proofs=True)
    proofs = document.proofs
    document.edit("Seed", replace(project, seed=2))
    settle(document)
    assert document.proofs is proofs
    document.edit("Pin", pinned(project))
    settle(document)
    assert document.proofs is not proofs


def test_other_jobs_pause_for_one_that_goes_first(qtbot, monkeypatch):
    monkeypatch.setattr("runin_app.state.jobs.SECONDS_OF_PRIORITY", 120)
    first, other, may_end, results = Job(), Job(), threading.Event(), []
    for job in (first, other):
        job.ready.connect(results.append)
    first.start(lambda _: may_end.wait(120) and "first")
    first.go_first()
    other.start(lambda _: "other")
    qtbot.wait(50)
    may_end.set()
    qtbot.waitUntil(lambda: len(results) == 2)
    assert results == ["first", "other"]


def test_starting_a_job_cancels_the_one_before(qtbot):
    job, started, stopped, results = Job(), threading.Event(), threading.Event(), []

    def endless(progress):
        started.set()
        try:
            while True:
                progress(0.5)
        except Cancelled:
            stopped.set()
            return "stale"

    job.ready.connect(results.append)
    job.start(endless)
    assert started.wait(120)
    job.start(lambda _: "fresh")
    qtbot.waitUntil(lambda: not job.busy)
    assert stopped.is_set() and results == ["fresh"]
