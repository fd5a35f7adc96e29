"""The convergence, directions and phase plots."""

import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from engine.separation.method import Direction
from guiapp.plots.phases import wrapped_line
from tests.guiapp.stand_in import ITERATIONS


def points(plot):
    return [int(np.isfinite(curve.getData()[1]).sum()) for curve in plot.curves]


def drawn(user):
    plot = user.window.model.places.directions
    plot.redraw()
    plot.grab()  # which lays out the axes
    user.breathe()
    return plot


def test_convergence_is_drawn_live_over_the_earlier_run(working, stand_in):
    plot = working.window.model.convergence
    working.until(lambda: points(plot)[-2:] == [0, ITERATIONS])
    working.press(".")
    working.until(lambda: points(plot)[-2:] == [ITERATIONS, 1])


def test_the_fit_follows_a_dragged_marker(working, stand_in):
    plot = drawn(working)
    working.drag(plot.viewport(), plot.point_of(plot.places[1]), plot.point_of(Direction(0.2, 2)))
    working.settle()
    markers = list(working.document.run.places.values())
    assert [marker.delay_ms for marker in markers] == pytest.approx([-0.4, 0.2, 0.4], abs=0.01)
    assert markers[1].level_db == pytest.approx(2, abs=0.2)


def test_talkers_are_added_and_removed_and_the_others_stay_themselves(working):
    plot = drawn(working)
    QTest.mouseDClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.point_of(Direction(-0.2)).toPoint())
    working.settle()
    assert working.document.run.places[3].delay_ms == pytest.approx(-0.2, abs=0.01)
    plot.setFocus()
    working.press("PgDown", "Del")
    working.settle()
    assert working.names[1:] == ["Talker 2", "Talker 3", "Talker 4"]
    working.set("talkers", 2)
    working.settle()
    assert len(working.names) == 3


@pytest.mark.parametrize("delay_ms", [0, 0.03, -0.47, 2.9])
def test_a_delays_line_is_its_wrapped_phase(delay_ms):
    khz, phases = map(np.array, wrapped_line(delay_ms, 8))
    assert np.allclose(np.exp(1j * phases), np.exp(2j * np.pi * delay_ms * khz))
    assert np.abs(phases).max() <= np.pi + 1e-9
    assert (khz[0], khz[-1]) == (0, 8)
