"""Make a mixture whose truth is known."""

from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QDragEnterEvent, QDropEvent
from PyQt6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from engine import mixing
from engine.audio.sound import Recording
from engine.separation.settings import MAX_TALKERS
from engine.settings import Spec
from engine.steps import Work, part
from guiapp.asking import ask_for_files
from guiapp.dialogs.base import Dialog, side_button
from guiapp.dialogs.drops import dropped
from guiapp.dialogs.stage import Stage
from guiapp.widgets import Line
from guiapp.wording import label, plain


class VoiceRow(QWidget):
    """One voice with its angle and its level."""

    removed = pyqtSignal(QWidget)

    def __init__(self, voice: Recording) -> None:
        super().__init__()
        self.voice = voice
        self.name = Line()
        self.name.setToolTip(plain(voice.name))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.name, 1)
        self.angle, self.level = _add_field(row, mixing.ANGLE, 90), _add_field(row, mixing.LEVEL, 0)
        self.remove_button = side_button("Remove", "Leave this voice out.", lambda: self.removed.emit(self))
        row.addWidget(self.remove_button)


class MixtureDialog(Dialog):
    """It starts from `recipe`, or else with the example's voices at the second paper's angles."""

    made = pyqtSignal(object)

    def __init__(self, parent: QWidget | None = None, recipe: mixing.Recipe | None = None) -> None:
        super().__init__("Make a mixture", parent)
        self.rows: list[VoiceRow] = []
        self.stage = Stage()
        self.stage.moved.connect(lambda index, degrees: self.rows[index].angle.setValue(degrees))
        self._list, tools, column = QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(10)
        purpose = "Place voices before two microphones, with no echo. As the truth is known, every result is scored."
        column.addWidget(label(purpose, muted=True))
        column.addWidget(self.stage, 1)
        column.addLayout(self._list)
        column.addLayout(tools)
        self._list.setSpacing(4)
        self._adders = [
            side_button(
                "Add files…", "Each file should hold one voice. Files can be dropped here, too.", self._choose_files
            ),
            side_button("Add the example's voices", "Allison, Carlo and June.", self._add_examples),
        ]
        for button in self._adders:
            tools.addWidget(button)
        tools.addStretch()
        self.spacing = _add_field(tools, mixing.SPACING, mixing.PAPER_SPACING_CM)
        self.make_button = self.add_button("Make", self._make, main=True)
        self.add_button("Cancel", self.reject)
        self.resize(620, 470)
        self.setAcceptDrops(True)
        self._take_up(recipe) if recipe else self._add_examples()

    def add_files(self, files: list[Path]) -> None:
        if len(self.rows) + len(files) > MAX_TALKERS:
            self._refuse()
        else:
            self.work(lambda: _read_voices(files), lambda share: self.show_progress("Reading", share), self._add)

    def working_changed(self) -> None:
        self.make_button.setEnabled(bool(self.rows) and not self.working)

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and dropped(event) and not self.working:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if event:
            self.add_files(dropped(event))

    def _take_up(self, recipe: mixing.Recipe) -> None:
        self._add([placement.voice for placement in recipe.placements])
        for row, placement in zip(self.rows, recipe.placements, strict=True):
            row.angle.setValue(placement.degrees)
            row.level.setValue(placement.level_db)
        self.spacing.setValue(recipe.spacing_cm)

    def _refuse(self) -> None:
        self.say(f"A mixture takes up to {MAX_TALKERS} voices. Remove some, or add fewer.", alarm=True)

    def _choose_files(self) -> None:
        ask_for_files(self, "Add voices", "Audio and video files (*)", self.add_files)

    def _add_examples(self) -> None:
        self.worker.call(_example_voices, self._add)

    def _add(self, voices: list[Recording]) -> None:
        present = {row.voice.name for row in self.rows if row.voice.path is None}
        voices = [voice for voice in voices if voice.path or voice.name not in present]
        if len(self.rows) + len(voices) > MAX_TALKERS:
            self._refuse()
            return
        untouched = self._angles() == mixing.spread_angles(len(self.rows))
        for voice in voices:
            row = VoiceRow(voice)
            row.angle.setValue(mixing.free_angle(self._angles()))
            row.angle.valueChanged.connect(self._show)
            row.removed.connect(self._remove)
            self.rows.append(row)
            self._list.addWidget(row)
        self._arrange(untouched)
        self.say(" ".join(note for voice in voices for note in voice.notes))

    def _remove(self, row: VoiceRow) -> None:
        untouched = self._angles() == mixing.spread_angles(len(self.rows))
        self.rows.remove(row)
        row.hide()
        row.deleteLater()
        self._arrange(untouched)
        self.say("")

    def _arrange(self, spread: bool) -> None:
        """Until the user has moved someone, the voices are spread out as in the paper."""
        for row, degrees in zip(self.rows, mixing.spread_angles(len(self.rows)) if spread else (), strict=False):
            row.angle.setValue(degrees)
        for number, row in enumerate(self.rows, 1):
            row.name.set_text(f"{number}.  {row.voice.name} ({row.voice.sound.seconds:.1f} s)")
        for button in self._adders:
            button.setEnabled(len(self.rows) < MAX_TALKERS)
        self.working_changed()
        self._show()

    def _angles(self) -> tuple[float, ...]:
        return tuple(row.angle.value() for row in self.rows)

    def _show(self) -> None:
        self.stage.set_angles(self._angles())

    def _make(self) -> None:
        placements = [mixing.Placement(row.voice, row.angle.value(), row.level.value()) for row in self.rows]
        steps = mixing.mix_steps(placements, self.spacing.value())
        self.work(lambda: steps, lambda share: self.show_progress("Mixing", share), self._finish)

    def _finish(self, mixture: mixing.Mixture) -> None:
        self.accept()
        self.made.emit(mixture)


def _add_field(row: QHBoxLayout, spec: Spec, value: float) -> QDoubleSpinBox:
    field = QDoubleSpinBox()
    field.setDecimals(0)
    field.setRange(*spec.limits or (0, 0))
    field.setSuffix(spec.unit if spec.unit == "°" else f" {spec.unit}")
    field.setValue(value)
    field.setToolTip(spec.help)
    field.setAccessibleName(spec.label)
    field.setAlignment(Qt.AlignmentFlag.AlignRight)
    row.addWidget(QLabel(spec.label))
    row.addWidget(field)
    return field


def _example_voices() -> list[Recording]:
    from engine.example import load_example

    example = load_example()
    return [Recording(sound, name) for sound, name in zip(example.voices, example.names, strict=True)]


def _read_voices(files: list[Path]) -> Work[list[Recording]]:
    from engine.audio.checks import require_sound
    from engine.audio.decode import read_steps

    voices = []
    for index, file in enumerate(files):
        voices.append((yield from part(read_steps(file), index / len(files), (index + 1) / len(files))))
        require_sound(voices[-1])
    return voices
