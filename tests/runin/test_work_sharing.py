"""Real worker processes, forced on work too short to deserve them."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace
from threadpoolctl import threadpool_info, threadpool_limits

import runin
from runin import work_sharing, workers
from runin.analysis import timeline
from runin.errors import InputError
from runin.evaluation.season_backtest import backtest_seasons
from runin.progress import Cancelled, allowed_cores, no_progress
from runin.project.from_sources import open_sources
from runin.simulation import run
from runin.work_sharing import share_out
from runin.worker_standby import standby
from tests.runin import worker_tasks
from tests.runin.report.competitions import project_of

LONG_SCRIPT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
print("begun", flush=True)
import runin, runin.workers
runin.workers.spare_cores = lambda: 1
try:
    runin.forecast("demo", runs=100_000_000)
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.fixture
def use_workers(monkeypatch):
    """Return a function that sets the number of workers, and gives the list of their answers."""
    ask, answers = workers.Workers._ask, []

    def noting(*arguments):
        answers.append(answer := ask(*arguments))
        return answer

    def use(count):
        monkeypatch.setattr(workers, "spare_cores", lambda: count)
        answers.clear()
        return answers

    monkeypatch.setattr(work_sharing, "_SECONDS_TO_START", 0)
    monkeypatch.setattr(work_sharing, "_SECONDS_WORTH_A_WORKER", 1e-9)
    monkeypatch.setattr(time, "thread_time", time.perf_counter)  # Windows counts in 16 ms steps.
    monkeypatch.setattr(workers.Workers, "_ask", noting)
    yield use
    wait_until(lambda: not workers_of(psutil.Process()))


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def is_running(process, code=""):
    try:
        return process.status() != psutil.STATUS_ZOMBIE and code in " ".join(process.cmdline())
    except (psutil.Error, OSError):  # Wine raises the latter for a process that is starting.
        return False


def workers_of(parent):
    return [each for each in parent.children(recursive=True) if is_running(each, "serve()")]


def holding_back(answers, count):
    """Return a callback that stops the parent half-way until its workers have done some tasks."""

    def progress(share):
        if count and share > 0.3:
            wait_until(lambda: any(answer is not None for answer in answers))

    return progress


def test_the_number_of_workers_changes_no_count(use_workers, monkeypatch):
    monkeypatch.setattr(run, "_BATCH_SEASONS", 2048)
    setup, found = project_of("groups", 6, runs=20_001).setup(), []
    for count in range(3):
        forecast = run.simulate(setup, holding_back(use_workers(count), count))
        arrays = forecast.position_counts, forecast.point_counts, forecast.point_totals
        arrays += forecast.zone_counts, *forecast.tie_counts.values()
        found.append([each.tolist() for each in arrays])
        assert set(forecast.point_counts.sum(axis=1)) == {20_001}
    assert found[0] == found[1] == found[2]


def test_nor_does_it_change_the_chance_of_an_event(use_workers, monkeypatch):
    monkeypatch.setattr(run, "_BATCH_SEASONS", 2048)
    first, *_ = open_sources(["demo"]).season.teams
    ask = partial(runin.chance, "demo", f"{first}: place <= 10", "any: points >= 80", runs=20_001)
    found = [ask(progress=holding_back(use_workers(count), count)) for count in range(3)]
    assert len({(each.hits, each.seasons, round(each.standard_error, 12)) for each in found}) == 1
    assert 0 < found[0].hits < found[0].seasons < 20_001


def test_nor_the_timeline_whose_rounds_are_remembered_whoever_made_them(use_workers, monkeypatch):
    project, found = replace(open_sources(["demo"]), runs=500), []
    stops = timeline.round_ends(project.season, project.rules)[:8]
    rounds = partial(timeline.forecast_rounds, project.season, project.setup(), stops)
    for count in range(2):
        monkeypatch.setattr(timeline, "_cache", {})
        points = list(rounds(holding_back(use_workers(count), count)))
        found.append([(point.stop, point.outlook.chances) for point in points])
    assert found[0] == found[1]
    use_workers(0)
    assert list(rounds()) == points


def test_nor_a_backtest(use_workers):
    seasons, found = open_sources(["demo"]).history[-1:] * 6, []
    for count in range(2):
        progress = holding_back(use_workers(count), count)
        trials = backtest_seasons(seasons, shares=[0.8], runs=200, progress=progress).trials
        found.append([(trial.forecaster, trial.rps.round(9).tolist()) for trial in trials])
    assert found[0] == found[1]


@pytest.mark.parametrize("mishap", ["nothing", "print", "exit", "error", "hang"])
def test_every_task_is_done_in_order_whatever_befalls_a_worker(use_workers, tmp_path, mishap):
    use_workers(2)
    work = partial(worker_tasks.square, os.getpid(), tmp_path / "reached", mishap)
    shares = []
    squares = list(share_out(work, range(12), shares.append))
    assert squares == [number**2 for number in range(12)]
    assert shares == sorted(shares)
    assert shares[-1] <= 1


@pytest.mark.parametrize("error", [Cancelled, KeyboardInterrupt, InputError])
def test_an_error_stops_busy_workers(use_workers, tmp_path, error):
    use_workers(2)

    def progress(share):
        if share:
            assert workers_of(psutil.Process())
            raise error("Stop.")

    work = partial(worker_tasks.square, os.getpid(), tmp_path / "reached", "hang")
    with pytest.raises(error):
        list(share_out(work, range(12), progress))


def test_workers_start_during_the_first_task_which_stays_in_this_process(use_workers, tmp_path):
    use_workers(1)
    work = partial(worker_tasks.square, os.getpid(), reached := tmp_path / "reached", "nothing")
    results = share_out(work, range(4), no_progress, lambda _: wait_until(reached.exists) and "own")
    assert list(results) == ["own", 1, 4, 9]


def test_a_worker_on_standby_takes_the_next_list_and_then_ends(use_workers, monkeypatch):
    monkeypatch.setattr(standby, "seconds", 3)
    seen = []
    for label in "first", "second":
        work, progress = partial(worker_tasks.who, label), holding_back(use_workers(1), 1)
        seen.append(set(share_out(work, range(6), progress)))
        wait_until(lambda: standby.workers)
    (worker,) = workers_of(psutil.Process())[-1:]
    assert seen == [{(label, os.getpid()), (label, worker.pid)} for label in ("first", "second")]


def test_blas_has_one_thread_only_while_the_work_is_shared(use_workers):
    def threads(*_):
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    use_workers(0)
    with threadpool_limits(2, "blas"):
        before = threads()
        assert all(each <= {1} for each in share_out(threads, range(2), no_progress))
        assert threads() == before


def test_work_goes_on_where_no_process_can_start(use_workers, monkeypatch, tmp_path):
    use_workers(2)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    (tmp_path / "reached").touch()
    work = partial(worker_tasks.square, os.getpid(), tmp_path / "reached", "")
    assert list(share_out(work, range(4), no_progress)) == [0, 1, 4, 9]


@pytest.mark.parametrize("ending", ["kill", "interrupt"][: 1 if os.name == "nt" else 2])
def test_a_script_with_no_main_guard_runs_once_and_leaves_no_worker(tmp_path, ending):
    (script := tmp_path / "script.py").write_text(LONG_SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, script], start_new_session=True, **pipes) as parent:
        try:
            started = wait_until(lambda: workers_of(psutil.Process(parent.pid)))
            wait_until(lambda: started[-1].cpu_times().user > 0.3)
            if ending == "interrupt":
                os.killpg(parent.pid, signal.SIGINT)
                assert parent.wait(30) == 130
        finally:
            parent.kill()
        assert parent.stdout.read() == "begun\n"
    wait_until(lambda: not any(map(is_running, started)))


def test_a_short_run_does_not_even_import_the_workers():
    code = (
        "import sys; from runin_app.cli import main; main(['forecast', 'demo', '--runs=200000']);"
        "sys.exit(bool({'runin.workers', 'psutil'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_only_python_or_a_frozen_program_that_offers_is_started(monkeypatch):
    monkeypatch.setattr(sys, "executable", "qgis")
    assert workers._command() is None
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert workers._command() is None
    monkeypatch.setattr(sys.modules["__main__"], "RUNIN_WORKER_ARGUMENT", "-w", raising=False)
    assert workers._command() == ["qgis", "-w"]


def test_the_bundles_start_serves_when_asked():
    start = Path(__file__).parents[2] / ".bundle" / "start.py"
    done = subprocess.run([sys.executable, start, "--worker"], input=b"", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    ("cpu", "memory", "spare"),
    [("max 100000", "max", 3), ("150000 100000", "max", 1), ("max 100000", "300000000", 0)],
)
def test_a_containers_limits_cap_the_workers(monkeypatch, tmp_path, cpu, memory, spare):
    (tmp_path / "cpu.max").write_text(cpu + "\n")
    (tmp_path / "memory.max").write_text(memory + "\n")
    monkeypatch.setattr(workers, "_CONTROL_GROUP", tmp_path)
    monkeypatch.setattr(workers, "allowed_cores", lambda: 4)
    assert workers.spare_cores() == spare


def test_the_user_can_limit_the_cores(monkeypatch):
    monkeypatch.delenv("RUNIN_CORES", raising=False)
    every = allowed_cores()
    for limit, cores in (" 1 ", 1), ("", every), ("9999", every):
        monkeypatch.setenv("RUNIN_CORES", limit)
        assert allowed_cores() == cores
    for limit in "0", "-1", "two":
        monkeypatch.setenv("RUNIN_CORES", limit)
        with pytest.raises(InputError, match="RUNIN_CORES must be a whole number"):
            run.simulate(replace(open_sources(["demo"]).setup(), runs=10))
