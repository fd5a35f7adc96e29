"""A form for any `Settings`, made from their `Spec`s."""

import functools
from dataclasses import replace
from typing import Any

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLabel, QWidget

from engine.settings import Settings, Spec
from guiapp.panels.number import NumberField
from guiapp.widgets import Fold, column
from guiapp.wording import plain

_FIELD_WIDTH = 96


class Form(QWidget):
    """It shows only the fields that the chosen method reads, with the advanced ones folded away."""

    edited = pyqtSignal(str, object)  # the field's name, and the new settings

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.fields: dict[str, QWidget] = {}
        self._labels: dict[str, QLabel] = {}
        self._settings = settings
        basic, advanced = _grid(), _grid()
        for place, (name, spec) in enumerate(settings.specs()):
            field = self.fields[name] = self._field(name, spec)
            field.setToolTip(plain(spec.help))
            field.setAccessibleName(spec.label)
            grid = advanced if spec.advanced else basic
            if isinstance(field, QCheckBox):
                grid.addWidget(field, place, 0, 1, 2)
                continue
            caption = self._labels[name] = QLabel(spec.label)
            caption.setToolTip(field.toolTip())
            field.setMinimumWidth(_FIELD_WIDTH)
            grid.addWidget(caption, place, 0)
            grid.addWidget(field, place, 1)
        layout = column(basic)
        self.advanced = Fold("Advanced", _holding(advanced)) if advanced.count() else None
        if self.advanced:
            layout.addWidget(self.advanced)
        self.setLayout(layout)
        self.show_settings(settings)

    def show_settings(self, settings: Settings) -> None:
        self._settings = settings
        for name, spec in settings.specs():
            field, value = self.fields[name], getattr(settings, name)
            if isinstance(field, NumberField):
                field.show_value(value)
            elif isinstance(field, QComboBox):
                field.setCurrentText(value)
            elif isinstance(field, QCheckBox):
                field.setChecked(value)
            for widget in filter(None, (field, self._labels.get(name))):
                widget.setHidden(bool(spec.methods) and getattr(settings, "method", "") not in spec.methods)

    def _field(self, name: str, spec: Spec) -> QWidget:
        edit = functools.partial(self._edit, name)
        if spec.kind is bool:
            check = QCheckBox(spec.label)
            check.clicked.connect(edit)
            return check
        if spec.choices:
            box = QComboBox()
            box.addItems(spec.choices)
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.textActivated.connect(edit)
            return box
        number = NumberField(spec, getattr(type(self._settings)(), name))
        number.edited.connect(edit)
        return number

    def _edit(self, name: str, value: Any) -> None:
        self.edited.emit(name, replace(self._settings, **{name: value}))


def _grid() -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(4)
    grid.setColumnStretch(0, 1)
    return grid


def _holding(grid: QGridLayout) -> QWidget:
    holder = QWidget()
    holder.setLayout(grid)
    return holder
