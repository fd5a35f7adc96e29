import sys
import types

import pytest

from engine.separation.registry import METHODS, Method


@pytest.fixture
def install_method(monkeypatch):
    """Let a `fit` of the test's own stand in for the method `phase`."""

    def install(fit):
        monkeypatch.setitem(sys.modules, "stand_in", types.SimpleNamespace(fit=fit))
        monkeypatch.setitem(METHODS, "phase", Method("stand_in", ""))

    return install
