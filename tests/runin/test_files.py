import errno
import os
import threading
from pathlib import Path

import pytest

from runin.errors import InputError
from runin.files import atomic_write, protect_sources, release_sources, safe_file_name


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(InputError, match="No space left"), atomic_write(path) as file:
        file.write(b"new")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_write_through_a_link_keeps_the_link_and_the_permissions(tmp_path, symlink):
    path, link = tmp_path / "table.csv", tmp_path / "latest.csv"
    path.write_text("old")
    path.chmod(0o600)
    symlink(path, link)
    with atomic_write(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


@pytest.mark.parametrize("name", ["", "missing/table.csv"])
def test_a_folder_or_a_missing_one_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="Cannot write"), atomic_write(tmp_path / name):
        pass


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot remove an open file")
def test_a_slow_write_cannot_overtake_a_later_one(tmp_path):
    path = tmp_path / "table.csv"
    with pytest.raises(InputError), atomic_write(path) as slow:
        slow.write(b"old")
        with atomic_write(tmp_path / "other.csv"), atomic_write(path) as later:
            later.write(b"new")
    assert path.read_text() == "new" and len(list(tmp_path.iterdir())) == 2


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    path = tmp_path / "table.csv"
    path.write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write to any real file.
    with pytest.raises(InputError, match="read-only"), atomic_write(path):
        pass
    assert path.read_text() == "old"


def test_a_source_is_replaced_only_by_its_own_download(tmp_path):
    path = tmp_path / "en.1.json"
    path.write_text("old")
    protect_sources(path, [path])
    with pytest.raises(InputError, match="one of the sources"), atomic_write(path):
        pass
    with atomic_write(path, renews_source=True) as file:
        file.write(b"new")
    release_sources(path)
    assert path.read_text() == "new"


def test_a_file_that_another_program_holds_is_replaced_only_if_soon_let_go(tmp_path, monkeypatch):
    def replace_as_windows_does(draft, target):
        if not held.closed:
            raise PermissionError
        draft.rename(target)

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    path = tmp_path / "table.xlsx"
    path.write_text("old")
    with path.open("rb") as held:
        with pytest.raises(InputError, match="another program"), atomic_write(path):
            pass
        assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]
        with atomic_write(path) as file:
            file.write(b"new")
            threading.Timer(0.03, held.close).start()
    assert path.read_text() == "new"


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("AUX", "AUX_"),
        ("con.png", "con_.png"),
        ("Com1 . B", "Com1_ . B"),
        ("Auxerre", "Auxerre"),
        ("Con Cuong", "Con Cuong"),
        ('Serie A: 2025/26 "final"?', "Serie A 2025 26 final"),
    ],
)
def test_a_title_becomes_a_name_that_windows_takes(title, name):
    assert safe_file_name(title) == name
