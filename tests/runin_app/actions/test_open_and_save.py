import errno
import os

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from runin.files import user_folder
from runin.project.storage.project_file import load_project, save_project
from runin_app.actions import open_and_save
from runin_app.state import recovery
from runin_app.state.settings import recent_files, settings


@pytest.fixture
def edited(window, project):
    window.document.edit("Seed", replace(project, seed=7))
    return window


@pytest.fixture
def target(tmp_path, save_as):
    """Where the Save dialog points. The user types no extension."""
    save_as("a.b")
    return tmp_path / "a.b.runin"


def drafts():
    return list(user_folder("recovery").glob("*.runin"))


def abandon(project, home=None):
    draft = recovery.RecoveryFile(user_folder("recovery") / "killed.runin")
    draft.write(project, home)
    draft.release()


def test_saving_writes_the_project_and_the_next_start_opens_it(edited, target):
    assert edited.isWindowModified()
    edited.run_command("file.save")
    assert load_project(target) == edited.document.project and not edited.isWindowModified()
    assert open_and_save.last_project() == (edited.document.project, target)
    assert recent_files() == [[str(target)]]


def test_closing_asks_and_cancel_keeps_the_work(edited, boxes, target):
    assert not edited.close() and "Save your changes" in boxes.shown[0]
    boxes.answers.append("Save")
    assert edited.close() and load_project(target).seed == 7


def test_a_full_disk_keeps_the_old_file_the_work_and_the_window(edited, boxes, target, monkeypatch):
    edited.run_command("file.save")
    edited.document.edit("Seed", replace(edited.document.project, seed=8))

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    boxes.answers.append("Save")
    assert not edited.close() and "No space left" in boxes.shown[-1]
    assert load_project(target).seed == 7 and edited.document.is_dirty


def test_opening_asks_first_and_a_damaged_file_changes_nothing(edited, boxes, tmp_path):
    edited.open_sources(["demo"])
    assert edited.document.project.seed == 7 and len(boxes.shown) == 1
    damaged = tmp_path / "damaged.runin"
    damaged.write_text("{")
    edited.open_sources([str(damaged)])
    assert "damaged.runin" in boxes.shown[-1] and edited.document.project.seed == 7
    assert damaged.read_text() == "{" and recent_files() == []


def test_reopening_the_open_file_after_saving_keeps_what_was_saved(edited, boxes, target):
    edited.run_command("file.save")
    edited.document.edit("Seed", replace(edited.document.project, seed=8))
    boxes.answers.append("Save")
    edited.open_sources([str(target)])
    assert edited.document.project.seed == load_project(target).seed == 8


def test_a_dropped_file_opens(window, qtbot, project, tmp_path):
    save_project(replace(project, name="Dropped"), file := tmp_path / "dropped.runin")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file))])
    plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *plain))
    qtbot.waitUntil(lambda: recent_files() == [[str(file)]])
    assert window.document.project.name == "Dropped"


def test_unsaved_work_is_copied_but_not_offered_while_its_window_lives(edited, qtbot, target):
    qtbot.waitUntil(lambda: bool(drafts()))
    assert load_project(drafts()[0]).seed == 7 and recovery.abandoned_files() == []
    edited.run_command("file.save")
    qtbot.waitUntil(lambda: not drafts())


def test_abandoned_work_is_offered_until_it_is_answered(window, boxes, project, tmp_path):
    save_project(project, tmp_path / "mine.runin")
    abandon(replace(project, seed=9), tmp_path / "mine.runin")
    open_and_save.offer_recovery(window)
    assert window.document.project == project and len(drafts()) == 1
    boxes.answers.append("Restore")
    open_and_save.offer_recovery(window)
    document = window.document
    assert (document.project.seed, document.path) == (9, tmp_path / "mine.runin")
    assert document.is_dirty and len(drafts()) == 1 and recovery.abandoned_files() == []


def test_abandoned_work_can_be_discarded(window, boxes, project):
    abandon(replace(project, seed=9))
    boxes.answers.append("Discard")
    open_and_save.offer_recovery(window)
    assert drafts() == [] and window.document.project == project


def test_moving_the_cut_off_alone_is_not_unsaved_work(window, boxes, project, target):
    window.run_command("cut.earlier")
    assert window.document.project != project and not window.isWindowModified()
    window.run_command("file.save")
    assert load_project(target) == window.document.project
    window.run_command("cut.earlier")
    assert window.close() and boxes.shown == []


def test_a_real_edit_is_unsaved_work_wherever_the_cut_off_goes(edited):
    edited.run_command("cut.earlier")
    assert edited.isWindowModified()


def test_restored_work_cannot_be_saved_unasked_over_a_newer_file(qapp, project, tmp_path):
    abandon(project, file := tmp_path / "mine.runin")
    os.utime(drafts()[0], (0, 0))
    save_project(replace(project, seed=9), file)
    (draft,) = recovery.abandoned_files()
    assert draft.read() == (project, None) and draft.is_outdated


@pytest.mark.parametrize("rubbish", [b"", b"\0\xff.runin"])
def test_work_is_offered_though_its_lock_and_note_are_damaged(qapp, project, rubbish):
    abandon(project)
    for suffix in (".lock", ".path"):
        drafts()[0].with_suffix(suffix).write_bytes(rubbish)
    (draft,) = recovery.abandoned_files()
    assert draft.read() == (project, None)


def test_a_damaged_recovery_copy_is_kept_unless_the_user_discards_it(window, boxes, project):
    abandon(project)
    drafts()[0].write_text("{")
    open_and_save.offer_recovery(window)
    assert "could not be restored" in boxes.shown[0] and len(drafts()) == 1
    boxes.answers.append("Discard")
    open_and_save.offer_recovery(window)
    assert list(user_folder("recovery").iterdir()) == []


def test_without_a_usable_home_the_user_is_warned_and_can_save(edited, qtbot, target):
    user_folder("recovery").write_text("A file, where a folder should be: even root cannot use it.")
    qtbot.waitUntil(lambda: "No recovery copy" in edited.footer.evidence.text())
    edited.run_command("file.save")
    assert load_project(target).seed == 7


def test_settings_that_name_a_results_file_never_make_it_the_file_to_save_to(qapp, cases):
    settings().setValue("last", str(cases / "postponed.csv"))
    assert open_and_save.last_project()[1] is None
