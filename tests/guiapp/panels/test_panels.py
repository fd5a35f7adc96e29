"""The forms, and the look of the window as a whole."""

from collections import Counter

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QComboBox, QMenu

from engine.separation.settings import SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings
from guiapp.panels.form import Form
from guiapp.panels.number import NumberField
from guiapp.theme import colours
from guiapp.tracks.display import DisplaySettings


@pytest.fixture
def form(qtbot):
    def make(settings):
        made = Form(settings)
        qtbot.addWidget(made)
        made.edits = []
        made.edited.connect(lambda _, new: (made.edits.append(new), made.show_settings(new)))
        return made

    return make


@pytest.mark.parametrize("kind", [SeparationSettings, DecompositionSettings, DisplaySettings])
def test_every_setting_has_a_field_that_explains_itself_and_steps_within_its_limits(form, kind):
    made = form(kind())
    for name, spec in kind.specs():
        field = made.fields[name]
        assert spec.help[:15] in field.toolTip()
        if isinstance(field, NumberField):
            field.stepBy(-300)
            assert field.value == (None if spec.automatic else spec.limits[0]) or field.value < 1e-100
            field.stepBy(1)
            assert getattr(made.edits[-1], name) == field.value


@pytest.mark.parametrize(
    ("typed", "value"),
    [("64", 64), ("12,5 ms", 12.5), ("auto", None), ("", None), ("9999", 32), ("nan", 32), ("x", 32)],
)
def test_typed_numbers_are_taken_or_refused(form, typed, value):
    field = form(SeparationSettings(window_ms=32)).fields["window_ms"]
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    QTest.keyClicks(field, typed)
    QTest.keyClick(field, Qt.Key.Key_Return)
    assert field.value == value


def test_only_what_the_method_reads_is_shown(form):
    assert form(SeparationSettings(method="svf")).fields["filters"].isHidden()
    assert not form(SeparationSettings()).fields["filters"].isHidden()


def test_keys_keep_their_meaning_beside_a_field(working):
    working.window.settings.presets.setFocus()
    working.press("Tab", "L", "2", "Return")
    assert (working.window.listening.looping, working.document.choices.separation.talkers) == (True, 2)


@pytest.mark.parametrize("task", [0, 1])
def test_everything_fits_a_small_screen_and_is_reached_by_tab(working, task):
    working.set("talkers", 6)
    working.press("B")
    working.task(task)
    working.settle()
    window, reached = working.window, set()
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 660
    for _ in range(150):
        working.press("Tab")
        reached.add(QApplication.focusWidget())
    fields = [each for each in window.findChildren((NumberField, QComboBox)) if each.isVisible() and each.isEnabled()]
    assert reached >= {window.tracks, window.runs.list, window.settings.tasks, *fields}


def test_no_key_has_two_meanings(working):
    everywhere = [a for a in working.window.findChildren(QAction) if a.shortcutContext().name == "WindowShortcut"]
    keys = Counter(key.toString() for each in everywhere for key in each.shortcuts())
    assert max(keys.values()) == 1, keys
    for menu in working.window.menuBar().findChildren(QMenu):
        letters = [each.text().partition("&")[2][:1].lower() for each in menu.actions() if "&" in each.text()]
        assert len(letters) == len(set(letters)), menu.title()


def test_the_dark_theme_reaches_the_plots(working):
    light = colours()
    working.menu("View", "Theme", "Dark")
    assert colours().surface.lightness() < 50 < light.surface.lightness()
    working.until(lambda: working.window.model.convergence.backgroundBrush().color() == colours().surface)
