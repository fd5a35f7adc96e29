"""The menus."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING

from PyQt6.QtCore import QPoint, QSettings, Qt
from PyQt6.QtGui import QAction, QActionGroup, QKeySequence
from PyQt6.QtWidgets import QGraphicsView, QMenu

from guiapp.plots.saving import ask_to_save_picture
from guiapp.shell.help import show_about, show_keys
from guiapp.theme import THEMES, apply_theme
from guiapp.tracks.spectrogram import Spectrogram
from guiapp.widgets import action
from guiapp.wording import menu_text

if TYPE_CHECKING:
    from guiapp.shell.window import MainWindow

THEME_SETTING = "window/theme"


def add_menus(window: MainWindow) -> None:
    files, fit, tools, transport = window.file_commands, window.fit_commands, window.tracks.tools, window.transport
    undo_stack, bar, key = window.document.undo_stack, window.menuBar(), QKeySequence.StandardKey
    undo, redo = undo_stack.createUndoAction(window, "&Undo"), undo_stack.createRedoAction(window, "&Redo")
    assert bar and undo and redo
    undo.setShortcuts(key.Undo)
    redo.setShortcuts(key.Redo)
    recent = _live_menu(window, "Open recen&t", _fill_recent)
    selection = _live_menu(window, "&Selection", lambda window, menu: window.fit_commands.fill_selection_menu(menu))
    picture = _live_menu(window, "Save a &picture of", _fill_pictures)
    switches = [action(window, "", functools.partial(_switch, window, place), str(place)) for place in range(10)]
    window.document.tracks_changed.connect(functools.partial(_name_switches, window, switches))
    _name_switches(window, switches)
    docks = [dock.toggleViewAction() for dock in window.places.docks]
    menus: dict[str, list[list[QAction | None]]] = {
        "&File": [
            [files.open, recent, files.example, files.record, files.mix],
            [files.channels, files.references],
            [files.save, files.save_as],
            [files.export, *window.model.workbench.actions, picture, files.batch],
            [action(window, "&Quit", window.close, "Ctrl+Q")],
        ],
        "&Edit": [
            [undo, redo],
            [fit.select_all, fit.select_none, selection],
            [*tools.tools.values(), fit.clear_hints],
            [files.copy_command],
        ],
        "Fi&t": [[fit.run, fit.stop, fit.pause, fit.step], [fit.rerun, fit.limit], [window.runs.swap, window.runs.use]],
        "&Listen": [
            [transport.play, transport.loop, transport.rewind],
            [*switches],
            [action(window, "Output &device…", lambda: _choose_output(window))],
        ],
        "&View": [[*tools.zooms], [tools.display_action, _theme_menu(window)], docks],
        "&Help": [
            [action(window, "&Keys and mouse", lambda: show_keys(window), "F1")],
            [action(window, "&About", lambda: show_about(window))],
        ],
    }
    for title, groups in menus.items():
        menu = QMenu(title, bar)
        for group in groups:
            menu.addSeparator()
            menu.addActions(filter(None, group))
        bar.addMenu(menu)
    window.tracks.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    window.tracks.customContextMenuRequested.connect(functools.partial(_show_tracks_menu, window))


def _live_menu(window: MainWindow, title: str, fill: Callable[[MainWindow, QMenu], None]) -> QAction | None:
    """A submenu that is filled each time it opens."""
    menu = QMenu(title, window)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(window, menu))
    return menu.menuAction()


def _fill_recent(window: MainWindow, menu: QMenu) -> None:
    for path in window.files.recent:
        opening = functools.partial(window.file_commands.open_paths, [path])
        menu.addAction(action(menu, menu_text(f"{path.name}\t{path.parent.name}"), opening))
    if menu.isEmpty():
        _say_empty(menu)


def _fill_pictures(window: MainWindow, menu: QMenu) -> None:
    if not window.document.recording:
        _say_empty(menu)
        return
    menu.addAction(action(menu, "All &tracks…", lambda: _save_tracks(window, None)))
    for lane in window.tracks.lanes.values():
        saving = functools.partial(_save_tracks, window, lane.spectrogram)
        menu.addAction(action(menu, menu_text(f"{lane.spectrogram.track.name}…"), saving))
    menu.addSeparator()
    for plot in window.model.findChildren(QGraphicsView):
        if plot.isVisible():
            saving = functools.partial(ask_to_save_picture, window, plot)
            menu.addAction(action(menu, menu_text(f"{plot.accessibleName()}…"), saving))


def _say_empty(menu: QMenu) -> None:
    nothing = QAction("Nothing yet", menu)
    nothing.setEnabled(False)
    menu.addAction(nothing)


def _theme_menu(window: MainWindow) -> QAction | None:
    def choose(theme: str, _: bool) -> None:
        QSettings().setValue(THEME_SETTING, theme)
        apply_theme(theme)

    menu, group = QMenu("&Theme", window), QActionGroup(window)
    for theme in THEMES:
        choice = action(group, f"&{theme.capitalize()}", functools.partial(choose, theme), checkable=True)
        choice.setChecked(theme == QSettings().value(THEME_SETTING, THEMES[0]))
        menu.addAction(choice)
    return menu.menuAction()


def _show_tracks_menu(window: MainWindow, point: QPoint) -> None:
    menu, under = QMenu(window), window.tracks.childAt(point)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    window.fit_commands.fill_selection_menu(menu)
    menu.addSeparator()
    if isinstance(under, Spectrogram):
        menu.addAction(action(menu, "Save this spectrogram as PNG or SVG…", lambda: _save_tracks(window, under)))
    menu.addAction(action(menu, "Save all tracks as PNG or SVG…", lambda: _save_tracks(window, None)))
    menu.popup(window.tracks.mapToGlobal(point))


def _save_tracks(window: MainWindow, only: Spectrogram | None) -> None:
    ask_to_save_picture(window, window.tracks.figure(only))


def _name_switches(window: MainWindow, switches: list[QAction]) -> None:
    for switch, track in itertools.zip_longest(switches, window.document.tracks[: len(switches)]):
        switch.setVisible(track is not None)
        switch.setText(menu_text(track.name) if track else "")


def _switch(window: MainWindow, place: int) -> None:
    window.listening.switch_to(window.document.tracks[place].key)


def _choose_output(window: MainWindow) -> None:
    from guiapp.dialogs.output import OutputDialog

    OutputDialog(window.listening.player, window).open()
