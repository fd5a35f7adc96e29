import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtTest import QTest

from engine.sourcefilter.settings import DecompositionSettings
from guiapp.document.choices import Choices
from tests.vowels import recording, sung

SETTINGS = DecompositionSettings(excitations=3, filters=3, order=12, iterations=60)


class Student:
    """A `User` at the workbench."""

    def __init__(self, user):
        self.user, self.document = user, user.document
        self.bench = user.window.model.workbench.bench

    def page(self, title):
        tabs = self.user.window.model.tabs
        index = [tabs.tabText(each) for each in range(tabs.count())].index(title)
        QTest.mouseClick(tabs.tabBar(), Qt.MouseButton.LeftButton, pos=tabs.tabBar().tabRect(index).center())
        self.rest()
        return tabs.currentWidget().content

    def rest(self):
        """Wait until the pages, which pause between two jobs, have caught up too."""
        for _ in range(2):
            self.user.settle()
            self.user.breathe(0.035)
        self.user.settle()

    def click(self, cells, cell, modifier=Qt.KeyboardModifier.NoModifier):
        QTest.mouseClick(cells, Qt.MouseButton.LeftButton, modifier, cells.area(cell).center().toPoint())
        self.user.settle()

    def samples(self, key):
        return next(track for track in self.document.tracks if track.key == key).sound.read()[0]


@pytest.fixture
def student_of(monkeypatch):
    """Put a user at the workbench, with a player that needs no device."""

    def seat(user):
        monkeypatch.setattr(type(user.window.listening.player), "play", lambda _: None)
        return Student(user)

    return seat


@pytest.fixture
def student(user, student_of):
    """Someone who has fitted three pitches and three vowels to `sung`."""
    student = student_of(user)
    user.document.load(recording(sung()), choices=Choices("decompose", decomposition=SETTINGS))
    student.rest()
    return student
