"""Every test of the window runs offscreen, on its own settings and folders, and must leave no thread behind."""

import os
import threading

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import platformdirs
from PyQt6.QtCore import QCoreApplication, QEvent, QSettings

from engine.compute.threads import THREAD_NAME as COMPUTE_THREAD
from guiapp.document.document import Document
from guiapp.theme import apply_theme
from guiapp.worker import stop_workers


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
