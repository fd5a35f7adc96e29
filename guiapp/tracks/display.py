"""How spectrograms look. None of it changes a fit."""

import contextlib
from dataclasses import dataclass, replace

from PyQt6.QtCore import QObject, QSettings, pyqtSignal

from engine.display.spectrogram import FrequencyAxis
from engine.errors import SettingError
from engine.settings import Settings, Spec, setting
from guiapp.tracks.colourmaps import COLOUR_MAPS


@dataclass(frozen=True)
class DisplaySettings(Settings):
    colours: str = setting("magma", Spec(str, "Colours", "Grey is dark on white, as in print.", choices=COLOUR_MAPS))
    range_db: int = setting(
        70, Spec(int, "Range", "How far below the loudest sound the colours reach.", (20, 140), "dB")
    )
    window_ms: float = setting(
        32.0,
        Spec(
            float, "Window", "About 5 ms shows formants and pulses, and 30 ms or more shows harmonics.", (2, 256), "ms"
        ),
    )
    top_hz: float = setting(
        8000.0,
        Spec(float, "Highest frequency", "The top of each spectrogram, if the sound reaches it.", (500, 96_000), "Hz"),
    )
    logarithmic: bool = setting(False, Spec(bool, "Logarithmic frequency", "Give each octave the same height."))

    def axis(self, rate: int) -> FrequencyAxis:
        return FrequencyAxis(min(self.top_hz, rate / 2), self.logarithmic)


class Display(QObject):
    """The settings in use, which are remembered, and the level at the top of the scale that all tracks share."""

    changed = pyqtSignal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.settings = DisplaySettings()
        self.ceiling_db: float | None = None  # until the recording has been looked at
        for name, spec in self.settings.specs():
            with contextlib.suppress(SettingError, TypeError):
                stored = QSettings().value(f"display/{name}", getattr(self.settings, name), spec.kind)
                self.settings = replace(self.settings, **{name: stored})

    def set_settings(self, settings: DisplaySettings) -> None:
        self.settings = settings
        for name, value in vars(settings).items():
            QSettings().setValue(f"display/{name}", value)
        self.changed.emit()

    def set_ceiling(self, decibels: float | None) -> None:
        self.ceiling_db = decibels
        self.changed.emit()
