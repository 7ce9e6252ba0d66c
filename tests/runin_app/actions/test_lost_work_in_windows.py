import os
import shutil

import pytest
from msgspec.structs import replace

from runin.competition.cutoff import Cutoff
from runin.errors import InputError
from runin.files import atomic_write, user_folder
from runin.presets.rulebook import save_rules
from runin.project.from_sources import open_sources
from runin.project.storage.project_file import load_project, save_project
from runin_app.actions import open_and_save
from runin_app.dialogs.export.export_dialog import ExportDialog
from runin_app.state import recovery
from runin_app.state.document import Document


@pytest.fixture
def file(window, project, tmp_path):
    """A project file that the window has open and has changed."""
    save_project(project, path := tmp_path / "league.runin")
    window.open_sources([str(path)])
    window.document.edit("Seed", replace(project, seed=7))
    return path


def test_nothing_in_the_window_replaces_its_results(window, cases, tmp_path, boxes, save_as):
    source = shutil.copy(cases / "postponed.csv", tmp_path / "results.csv")
    window.replace_project(replace(open_sources([str(source)]), runs=200))
    dialog = ExportDialog(window.document, window)
    dialog.choose("Projected table", "table")
    save_as(source)
    with pytest.raises(InputError, match="one of the sources"):
        dialog.save()
    dialog.reject()
    for suffix in (".runin", ".toml"):
        os.link(source, source.with_suffix(suffix))
    save_as(source.with_suffix(".runin"))
    assert not open_and_save.save_as(window) and "one of the sources" in boxes.shown[-1]
    with pytest.raises(InputError, match="one of the sources"):
        save_rules(window.document.project.rules, source.with_suffix(".toml"))
    assert source.read_bytes() == (cases / "postponed.csv").read_bytes()
    window.open_sources(["demo"])
    with atomic_write(source) as free:
        free.write(b"No longer a source")
    assert source.read_bytes() == b"No longer a source"


@pytest.mark.parametrize("command", ["file.save", "file.save_as"])
def test_two_saves_of_one_project_both_survive(window, project, file, boxes, save_as, command):
    save_project(replace(project, seed=8), file)
    file.with_stem("league (2)").write_text("Taken")
    save_as(file)
    window.run_command(command)
    assert "changed elsewhere" in boxes.shown[0] and window.document.is_dirty
    boxes.answers.append("Keep Both")
    window.run_command(command)
    copy = file.with_stem("league (3)")
    assert (load_project(file).seed, load_project(copy).seed) == (8, 7)
    assert window.document.path == copy and not window.document.is_dirty


def test_closing_waits_for_the_answer_and_replace_is_obeyed(window, file, boxes):
    file.write_text("Saved by a newer Run-In")
    boxes.answers.append("Save")
    assert not window.close() and file.read_text() == "Saved by a newer Run-In"
    boxes.answers += ["Save", "Replace"]
    assert window.close() and load_project(file).seed == 7


def test_a_file_with_no_other_work_in_it_is_saved_unasked(window, project, file, boxes):
    save_project(replace(project, cut=Cutoff(played=3)), file)
    for seed in (10, 11):
        window.document.edit("Seed", replace(project, seed=seed))
        assert open_and_save.save(window) and load_project(file).seed == seed
    file.unlink()
    assert open_and_save.save(window) and file.exists() and boxes.shown == []


def test_options_given_at_the_start_do_not_hide_a_later_change(window, project, file, boxes):
    window.document.open(replace(project, seed=5), file, unsaved=True)
    assert open_and_save.save(window)
    window.document.open(replace(project, seed=6), file, unsaved=True)
    save_project(replace(project, seed=8), file)
    assert not open_and_save.save(window) and load_project(file).seed == 8


def test_each_window_keeps_its_own_recovery_copy(window, project, file, qtbot):
    def seeds():
        return sorted(load_project(each).seed for each in user_folder("recovery").glob("*.runin"))

    other = Document(project, window, file)
    autosave = recovery.Autosave(other)
    other.edit("Seed", replace(project, seed=8))
    qtbot.waitUntil(lambda: seeds() == [7, 8])
    assert recovery.abandoned_files() == []
    autosave.finish()
    other.forecaster.shut_down()
    assert seeds() == [7]


@pytest.mark.parametrize("saved_seed", [1, 8])
def test_restored_work_goes_back_only_to_the_file_it_left(
    window, project, tmp_path, boxes, saved_seed
):
    save_project(replace(project, seed=saved_seed), file := tmp_path / "league.runin")
    draft = recovery.RecoveryFile(user_folder("recovery") / "killed.runin")
    draft.write(replace(project, seed=7), file, stored=project)
    draft.release()
    boxes.answers.append("Restore")
    open_and_save.offer_recovery(window)
    if saved_seed == project.seed:
        assert open_and_save.save(window) and load_project(file).seed == 7
    else:
        assert (window.document.project.seed, window.document.path) == (7, None)
