from dataclasses import replace

import numpy as np
import pytest
import soundfile

from guiapp.dialogs.export import ExportDialog
from tests.vowels import sung


@pytest.fixture
def page(student):
    """With a track of excitation 1, and one of a block of pairs that takes two of those away."""
    page = student.page("Pairs")
    student.click(page.grid, (1, 0))
    student.user.click("Make a track", page)
    student.user.drag(page.grid, page.grid.area((1, 2)).center(), page.grid.area((2, 3)).center())
    student.user.click("Make a track", page)
    student.user.settle()
    return page


def test_tracks_sum_to_the_input_and_every_step_can_be_undone(student, page):
    user, groups = student.user, student.bench.groups
    assert user.names[3:] == ["Excitation 1", "4 pairs", "The rest"]
    assert [len(group.pairs) for group in groups.shown] == [1, 4]
    np.testing.assert_allclose(sum(map(student.samples, ("group1", "group2", "rest"))), sung(), atol=1e-6)
    page.rows["group2"].play.trigger()
    assert user.heard == {"group2": 1}

    user.type(page.rows["group1"].name, "<b>Low</b> & soft")
    user.type(page.rows["group1"].name, " ")
    student.click(page.grid, (0, 0))
    page.rows["group1"].extend.trigger()
    user.settle()
    assert user.names[3:] == ["<b>Low</b> & soft"]
    np.testing.assert_allclose(student.samples("group1"), sung(), atol=1e-6)
    page.rows["group1"].remove.trigger()
    assert len(user.names) == 3

    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    user.settle()
    assert user.names[3:] == ["Excitation 1", "4 pairs", "The rest"]


def test_tracks_stay_with_their_run(student, page):
    document, before = student.document, student.samples("group2")
    document.edit("Change", decomposition=replace(document.choices.decomposition, excitations=2))
    student.user.until(lambda: len(document.runs) == 2)
    student.user.settle()
    assert len(document.tracks) == 3 and not page.rows
    student.user.press("Ctrl+Z")
    student.user.until(lambda: len(document.tracks) == 6)
    np.testing.assert_array_equal(student.samples("group2"), before)


def test_tracks_come_back_from_a_project(student, page, launch, student_of, tmp_path):
    assert student.document.modified
    student.user.window.files.save(tmp_path / "song.talkapart")
    student.user.settle()
    other = student_of(launch())
    other.user.open(tmp_path / "song.talkapart")
    assert other.user.names == student.user.names and not other.document.modified
    np.testing.assert_array_equal(other.samples("group2"), student.samples("group2"))


def test_damaged_groups_are_left_out_with_a_word(student):
    workbench, number, said = student.user.window.model.workbench, str(student.document.run.number), []
    student.document.said.connect(said.append)
    good = {"colour": 0, "name": "a", "pairs": [[0, 0]]}
    damaged = [7, {"99": [good]}, {number: [good, good]}, {number: [good | {"pairs": [[3, 0]]}]}, {number: [{}]}]
    for groups in damaged:
        workbench.restore({"groups": groups})
    assert len(said) == len(damaged) and not student.bench.groups.shown


def test_tracks_model_and_table_are_exported(student, page, tmp_path):
    user = student.user
    user.click("Export", page)
    dialog = user.until(lambda: user.dialogs(ExportDialog))[0]
    dialog.destination.path.setText(str(tmp_path / "out"))
    dialog.export_button.click()
    user.settle()
    dialog.close()
    files = sorted((tmp_path / "out").iterdir())
    assert [file.stem for file in files] == ["4 pairs", "Excitation 1", "The rest"]
    np.testing.assert_allclose(sum(soundfile.read(file)[0] for file in files), sung(), atol=1e-6)

    for item, name in (("Export the model…", "model.npz"), ("Export the model over time", "course.csv")):
        user.menu("File", item)
        user.name_file(tmp_path / name)
        user.settle()
    with np.load(tmp_path / "model.npz") as file:
        assert file["gains"].shape[:2] == (3, 3)
    assert (tmp_path / "course.csv").read_text().startswith("time_s,")
