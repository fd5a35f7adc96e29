"""What stands to the left of a track: its name, its listening controls and its score."""

from PyQt6.QtCore import QEvent, QObject, QSize, Qt
from PyQt6.QtGui import QPainter, QPaintEvent, QPalette
from PyQt6.QtWidgets import QLineEdit, QSlider, QToolTip, QWidget

from engine.audio.sound import Recording
from guiapp.control.listening import Listening
from guiapp.document.document import Document
from guiapp.document.track import MIXTURE, Track
from guiapp.icons import icon
from guiapp.theme import colours, faded, talker_colour
from guiapp.widgets import STRETCH, Line, action, button, column, row, scaled_font
from guiapp.wording import plain

WIDTH = 126

_GAINS_DB = (-24, 24)


class Header(QWidget):
    def __init__(self, track: Track, document: Document, listening: Listening) -> None:
        super().__init__()
        self._track, self._document, self._listening = track, document, listening
        self._heard = False
        key = track.key
        self.name = QLineEdit()
        self.name.setStyleSheet("QLineEdit { border: none; background: transparent; font-weight: 600; }")
        self.name.setMaxLength(60)
        self.name.setAccessibleName("Name")
        self.name.setReadOnly(track.talker is None)
        self.name.setFocusPolicy(Qt.FocusPolicy.NoFocus if track.talker is None else Qt.FocusPolicy.StrongFocus)
        self.name.editingFinished.connect(self._rename)
        self.name.returnPressed.connect(self.name.clearFocus)

        self.play = action(self, "Play alone", self._play_or_pause, picture="play")
        self.solo = action(self, "S", lambda on: listening.adjust(key, solo=on), tip="Solo", checkable=True)
        self.mute = action(self, "M", lambda on: listening.adjust(key, mute=on), tip="Mute", checkable=True)
        study_tip = "Study this sound with the source-filter model"
        self.study = action(self, "Study", lambda: document.study(self._track), tip=study_tip, picture="study")
        buttons = [button(each) for each in (self.play, self.solo, self.mute, self.study)]
        for each in buttons:
            each.setProperty("quiet", True)
            each.setFixedSize(QSize(25, 21))
        buttons[-1].setVisible(key == MIXTURE or track.talker is not None)

        self.gain = QSlider(Qt.Orientation.Horizontal)
        self.gain.setRange(*_GAINS_DB)
        self.gain.setPageStep(3)
        self.gain.setFixedHeight(14)
        self.gain.setAccessibleName("Gain")
        self.gain.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.gain.valueChanged.connect(self._set_gain)
        self.gain.installEventFilter(self)

        self.score = Line()
        self.score.setFont(scaled_font(self, 0.82))
        self.score.setMinimumHeight(self.score.fontMetrics().height())
        self.score.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        controls = row(*buttons, STRETCH, spacing=2)
        self.setLayout(column(self.name, controls, self.gain, self.score, STRETCH, margins=(9, 1, 4, 1), spacing=1))
        self.setFixedWidth(WIDTH)
        listening.changed.connect(self._show_fader)
        document.runs_changed.connect(self._show_score)

    def set_track(self, track: Track, place: int) -> None:
        """Show a newer state of the track, which is now the one for the key `place`."""
        self._track = track
        if self.name.text() != track.name and not self.name.isModified():
            self.name.setText(track.name)
            self.name.setCursorPosition(0)
        self.name.setToolTip(plain(track.name if track.talker is None else f"{track.name}: click to rename"))
        self.play.setToolTip(
            f"Play this track alone ({place} switches to it)" if place < 10 else "Play this track alone"
        )
        self._show_fader()
        self._show_score()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            colour = talker_colour(self._track.colour)
            painter.fillRect(self.rect(), colours().surface)
            if self._heard:
                painter.fillRect(self.rect(), faded(colour, 0.16))
            painter.fillRect(0, 0, 4, self.height(), colour)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """A double click on the slider resets it, and the wheel goes past it to scroll the tracks."""
        kind = event.type() if event else None
        if kind == QEvent.Type.MouseButtonDblClick:
            self.gain.setValue(0)
        elif event and kind == QEvent.Type.Wheel:
            event.ignore()
        return kind in (QEvent.Type.MouseButtonDblClick, QEvent.Type.Wheel)

    def _rename(self) -> None:
        if self._track.talker is not None and self.name.isModified():
            self._document.rename(self._track.talker, self.name.text())
            self.name.setText(self._document.talker_name(self._track.talker))
        self.name.setCursorPosition(0)

    def _play_or_pause(self) -> None:
        if self._listening.plays_alone(self._track.key):
            self._listening.player.pause()
        else:
            self._listening.listen(self._track.key)

    def _set_gain(self, decibels: int) -> None:
        if decibels != self._listening.fader(self._track.key).gain_db:
            self._listening.adjust(self._track.key, gain_db=decibels)
            QToolTip.showText(self.gain.mapToGlobal(self.gain.rect().center()), f"{decibels:+d} dB", self.gain)

    def _show_fader(self) -> None:
        listening, key = self._listening, self._track.key
        fader = listening.fader(key)
        self.solo.setChecked(fader.solo)
        self.mute.setChecked(fader.mute)
        self.gain.setValue(round(fader.gain_db))
        self.gain.setToolTip(f"Gain {fader.gain_db:+.0f} dB, for listening only. A double click resets it.")
        self.play.setIcon(icon("pause" if listening.plays_alone(key) else "play"))
        self._heard = any(track.key == key for track, _ in listening.heard())
        self.update()

    def _show_score(self) -> None:
        run, talker, recording = self._document.sounding, self._track.talker, self._document.recording
        if recording and self._track.key == MIXTURE:
            self.score.set_text(_format(recording))
            return
        score = run.score_of(talker) if run and talker is not None else None
        self.score.set_text(f"SDR {score.sdr:.1f} · SIR {score.sir:.0f} dB" if score else "")
        self.score.setToolTip(
            "Against the true sound of this talker. SDR counts every error, and SIR only what is left of the other "
            "talkers. Higher is better."
            if score
            else ""
        )


def _format(recording: Recording) -> str:
    """The channels in use, and the rate."""
    channels = "stereo" if recording.sound.channels > 1 else "mono"
    if len(recording.picked) < recording.file_channels:
        channels = f"ch. {', '.join(map(str, recording.picked))} of {recording.file_channels}"
    return f"{channels} · {recording.sound.rate / 1000:g} kHz"
