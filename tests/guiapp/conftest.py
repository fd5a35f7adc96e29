"""Every test of the window runs offscreen, on its own settings and folders, and must leave no thread behind."""

import gc
import math
import os
import sys
import threading
from dataclasses import replace

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import platformdirs
from PyQt6.QtCore import QCoreApplication, QEvent, QSettings
from PyQt6.QtWidgets import QApplication

from engine.compute.threads import THREAD_NAME as COMPUTE_THREAD
from engine.separation.registry import METHODS
from guiapp.document.document import Document
from guiapp.theme import apply_theme
from guiapp.worker import stop_workers
from tests.guiapp.stand_in import StandIn
from tests.guiapp.user import User


@pytest.fixture(autouse=True)
def isolated(qapp, tmp_path_factory, monkeypatch):
    """A home of the test's own, for `QSettings` and the user's folders."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("data", "cache", "state", "log"):

        def folder(*_, kind=kind, **__):
            (home / kind).mkdir(exist_ok=True)
            return home / kind

        monkeypatch.setattr(platformdirs, f"user_{kind}_path", folder)
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(home / kind))
    qapp.setOrganizationName("talkapart")
    qapp.setApplicationName("talkapart")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    apply_theme("light")
    before = set(threading.enumerate())
    yield home
    stop_workers()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    new = set(threading.enumerate()) - before
    leaked = [each.name for each in new if not each.name.startswith((COMPUTE_THREAD, "Dummy"))]
    assert not leaked, "threads were left running"


@pytest.fixture
def document(example):
    """A document on the example, with nothing that fits it."""
    document = Document()
    document.load(example.recording, example.images)
    return document


@pytest.fixture
def stand_in(monkeypatch):
    """A quick method that the test controls, in place of `room`."""
    method = StandIn()
    monkeypatch.setattr("guiapp.document.run._COSTLY_SECONDS", math.inf)  # also on a busy machine
    monkeypatch.setitem(sys.modules, "stand_in", method)
    monkeypatch.setitem(METHODS, "room", replace(METHODS["room"], module="stand_in"))
    yield method
    method.release()


@pytest.fixture
def launch(qtbot):
    """Open main windows, each with a `User` in front of it. They must meet no fault and leave no widget behind."""
    gc.freeze()  # so that the collection below looks only at what the test has made
    before, users = set(QApplication.allWidgets()), []

    def open_one():
        users.append(User())
        return users[-1]

    yield open_one
    faults = [fault for user in users for fault in user.faults]
    while users:
        users.pop().leave()
    gc.collect()
    gc.unfreeze()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not faults
    assert not [widget for widget in set(QApplication.allWidgets()) - before if widget.isWindow()]


@pytest.fixture
def user(launch):
    """Someone who has just opened the window."""
    return launch()


@pytest.fixture
def short(audio_file, mix):
    """A file with three seconds of the example."""
    return audio_file(mix[:, 48_000:96_000], "short.wav")


@pytest.fixture
def working(user, stand_in, short):
    """Someone whose file the stand-in has separated into three talkers."""
    user.open(short)
    return user
