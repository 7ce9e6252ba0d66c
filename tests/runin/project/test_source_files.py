"""Which results a project reads once it, or its folder, has been copied."""

import json
import shutil

import pytest

import runin
from runin.project.from_sources import open_sources
from runin.project.storage.project_file import load_project, save_project
from tests.runin.project.small import write_results


def saved_with_results(tmp_path, results, project):
    source, path = tmp_path / "a" / results, tmp_path / "a" / project
    for file in (source, path):
        file.parent.mkdir(parents=True, exist_ok=True)
    save_project(open_sources([str(write_results(source, 3))]), path)
    return source, path


def results_after_update(path):
    (done,) = runin.update(path)
    assert not done.problems
    return len(load_project(path).season.results)


@pytest.mark.parametrize(
    ("results", "project"),
    [("r.csv", "vale.runin"), ("data/r.csv", "vale.runin"), ("data/r.csv", "work/vale.runin")],
)
def test_a_copied_folder_reads_its_own_results(tmp_path, results, project):
    source, original = saved_with_results(tmp_path, results, project)
    folder = shutil.copytree(tmp_path / "a", tmp_path / "b")
    copy = (folder / project).rename((folder / project).with_stem("renamed"))
    write_results(source, 4)
    write_results(folder / results, 6)
    assert (results_after_update(copy), results_after_update(original)) == (18, 12)


def test_so_does_one_that_an_earlier_version_saved(tmp_path):
    _, original = saved_with_results(tmp_path, "data/r.csv", "vale.runin")
    whole = json.loads(original.read_bytes())
    del whole["relative_paths"]
    original.write_text(json.dumps(whole))
    write_results(shutil.copytree(tmp_path / "a", tmp_path / "b") / "data/r.csv", 6)
    assert results_after_update(tmp_path / "b/vale.runin") == 18


def test_a_project_copied_alone_keeps_its_source_and_ignores_a_namesake(tmp_path):
    source, original = saved_with_results(tmp_path, "data/r.csv", "vale.runin")
    (tmp_path / "b").mkdir()
    write_results(tmp_path / "b/r.csv", 9)
    write_results(source, 4)
    assert results_after_update(shutil.copy(original, tmp_path / "b/vale.runin")) == 12
