"""A field for a number of any size, or for "auto"."""

from PyQt6.QtCore import QEvent, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PyQt6.QtWidgets import QAbstractSpinBox, QToolTip

from engine.errors import SettingError
from engine.settings import Spec
from guiapp.wording import plain

_AUTO = "auto"
_TINY = 1e-3  # a setting whose default is smaller moves in powers of ten
_WINDOW_KEYS = set(map(ord, " BDEFLPRTYZ"))  # Qt numbers these keys like their characters
_LADDER = [base * 2.0**power for power in range(8) for base in (2, 3)]  # for milliseconds


class NumberField(QAbstractSpinBox):
    """What is typed counts on Enter or on leaving. What the `Spec` refuses is explained, and the old value stays."""

    edited = pyqtSignal(object)

    def __init__(self, spec: Spec, default: float | None) -> None:
        super().__init__()
        self.value = default
        self._spec, self._default = spec, default
        self._typed = False  # the text is the user's, and has not been read yet
        if line := self.lineEdit():
            line.textEdited.connect(self._note_typing)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.editingFinished.connect(self._read)

    def show_value(self, value: float | None) -> None:
        self.value, self._typed = value, False
        if line := self.lineEdit():
            line.setText(_AUTO if value is None else f"{value:.10g} {self._spec.unit}".strip())
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("00000 Hz") + 26, super().sizeHint().height())

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        flag = QAbstractSpinBox.StepEnabledFlag
        up, down = (self._neighbour(self.value, way) != self.value for way in (1, -1))
        return (flag.StepUpEnabled if up else flag.StepNone) | (flag.StepDownEnabled if down else flag.StepNone)

    def stepBy(self, steps: int) -> None:
        self._read()
        value = self.value
        for _ in range(abs(steps)):
            value = self._neighbour(value, 1 if steps > 0 else -1)
        self._commit(value)
        self.selectAll()

    def event(self, event: QEvent | None) -> bool:
        """While nothing is being typed, keys that cannot begin a value keep their meaning in the window."""
        offered = event and event.type() == QEvent.Type.ShortcutOverride
        if offered and isinstance(event, QKeyEvent) and event.key() in _WINDOW_KEYS and not self._typed:
            return False
        return super().event(event)

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        """After a click on the arrows, the digits go on switching between the tracks."""
        super().mouseReleaseEvent(event)
        self.clearFocus()

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        elif event:
            event.ignore()

    def _neighbour(self, value: float | None, way: int) -> float | None:
        """The next value up or down. Below the lowest lies "auto", where that is allowed."""
        spec = self._spec
        low, high = spec.limits or (0, 0)
        if value is None:
            return low if way > 0 else None
        if value == low and way < 0:
            return None if spec.automatic else low
        if spec.unit == "ms":
            moved = next((rung for rung in _LADDER[::way] if way * (rung - value) > 0), high if way > 0 else low)
        elif self._default and self._default < _TINY:
            moved = float(f"{value * 10.0**way:.6g}") or self._default
        else:
            moved = value + way * {"Hz": 500, "dB": 5}.get(spec.unit, 1)
        return spec.kind(min(max(moved, low), high))

    def _note_typing(self) -> None:
        self._typed = True

    def _read(self) -> None:
        if not self._typed:
            return
        text = self.text().strip().lower().removesuffix(self._spec.unit.lower()).strip().replace("−", "-")
        try:
            self._commit(self._spec.checked(_number(text)))
        except SettingError as error:
            self.show_value(self.value)
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), plain(str(error)), self)

    def _commit(self, value: float | None) -> None:
        changed = value != self.value
        self.show_value(value)
        if changed:
            self.edited.emit(value)


def _number(text: str) -> int | float | str | None:
    """The number that was typed, with either decimal sign, or else the text for the `Spec` to refuse."""
    if _AUTO.startswith(text):
        return None
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return text
    return int(number) if number.is_integer() else number
