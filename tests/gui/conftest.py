"""Drives the real window, with real tokenizers in real worker processes."""

import pytest

from inspector.core.spec import TokenizerSpec
from inspector.gui.launch import starting_state
from inspector.gui.window import MainWindow
from inspector.storage.state_store import StateStore
from tests.gui.driver import Driver


@pytest.fixture
def launch(qtbot, monkeypatch):
    """`launch("gpt2", "t5")` opens the window, and returns its Driver once the panes are filled."""
    drivers = []

    def start(*names, size=(1280, 720), wait=True):
        store = StateStore()
        window = MainWindow(store, starting_state(store, [TokenizerSpec(str(n)) for n in names]))
        window.resize(*size)
        window.show()
        window.activateWindow()
        drivers.append(Driver(window, qtbot, monkeypatch))
        if wait:
            drivers[-1].settle()
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.quit()
