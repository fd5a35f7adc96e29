"""The toolbar: the ways to begin, the fit, and export."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QCheckBox, QSizePolicy, QToolBar, QWidget

from guiapp.widgets import button

if TYPE_CHECKING:
    from guiapp.shell.window import MainWindow


def add_toolbar(window: MainWindow) -> None:
    files, fit = window.file_commands, window.fit_commands
    bar = QToolBar("Toolbar")
    bar.setObjectName("toolbar")
    bar.setMovable(False)
    bar.setIconSize(QSize(16, 16))
    run, gap = button(fit.run_or_stop), QWidget()
    run.setProperty("primary", True)
    run.setMinimumWidth(76)
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    for each in (files.open, files.record, files.example, files.mix):
        bar.addWidget(button(each, with_text=True))
    bar.addSeparator()
    for widget in (run, button(fit.pause), button(fit.step), _check_box(fit.rerun), _check_box(fit.limit), gap):
        bar.addWidget(widget)
    bar.addWidget(button(files.export, with_text=True))
    window.addToolBar(bar)


def _check_box(mirrored: QAction) -> QCheckBox:
    box = QCheckBox(mirrored.iconText())
    box.setToolTip(mirrored.toolTip())
    box.setStyleSheet("margin-left: 8px")
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setChecked(mirrored.isChecked())
    box.setEnabled(mirrored.isEnabled())
    box.clicked.connect(mirrored.trigger)
    mirrored.toggled.connect(box.setChecked)
    mirrored.enabledChanged.connect(box.setEnabled)
    return box
