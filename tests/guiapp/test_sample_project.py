"""Every later release must pass this with the same file."""

import pytest

from tests.test_fixtures import FIXTURES


def test_the_project_of_version_1_comes_back_as_it_was_left(user):
    user.open(FIXTURES / "version1.talkapart")
    document = user.document
    assert (user.notice, document.modified, list(document.runs)) == ("", False, [1, 2])
    assert (document.choices.task, document.timeline.selection) == ("decompose", (0.125, 0.375))
    assert user.names == ["Mixture", "Zoë", "Reconstruction", "Residual", "Low", "The rest"]
    assert document.tracks[4].sound.read().std() == pytest.approx(0.0466, rel=0.01)
    user.press("A")
    user.settle()
    assert user.names[:3] == ["Mixture", "Zoë", "<b>李</b>"]
    assert [score.sdr for score in document.run.scores] == pytest.approx([11.32, 12.21], abs=0.01)
