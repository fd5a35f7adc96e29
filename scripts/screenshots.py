"""Make the pictures in docs/images by taking the real window through the walks of the user guide.

Needs the `test` and `benchmarks` extras, and PulseAudio. Run: python -m scripts.screenshots
It uses a home folder and a sound server of its own, and shows nothing on the screen.
"""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import soxr
from PIL import Image, ImageQt
from PyQt6.QtCore import QPointF, QSettings, Qt, qInstallMessageHandler
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QWidget

from engine.example import NAMES, load_example
from guiapp.dialogs.record import RecordDialog
from guiapp.theme import apply_theme
from tests.guiapp.user import User
from tests.loopback import RATE, SILENCE, Loopback

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def save(user: User, name: str, widget: QWidget | None = None) -> None:
    """Write a picture of the window, or of one widget, in 256 colours."""
    user.settle()
    QTest.qWait(300)  # plots are drawn on a timer
    user.settle()
    picture = ImageQt.fromqpixmap((widget or user.window).grab()).convert("RGB")
    small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE)
    small.save(IMAGES / f"{name}.png", optimize=True)


def show_page(user: User, title: str) -> QWidget:
    tabs = user.window.model.tabs
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index(title))
    user.settle()
    return tabs.currentWidget()


def name_talkers(user: User) -> None:
    for lane, name in zip(list(user.window.tracks.lanes.values())[1:], NAMES, strict=False):
        user.type(lane.header.name, name)


def overview(user: User) -> None:
    apply_theme("dark")
    user.window.resize(1440, 810)
    for _ in range(2):  # the first run's time includes loading the engine
        user.menu("File", "Example")
        user.settle()
    name_talkers(user)
    user.press("1")
    user.document.timeline.seek(3.4)
    save(user, "window")
    apply_theme("light")


def record_and_separate(user: User, server: Loopback) -> None:
    """The example is played into the microphone."""
    sound = load_example().recording.sound
    user.press("R")
    dialog = user.until(lambda: user.dialogs(RecordDialog))[0]
    user.until(dialog.record_button.isEnabled)
    user.click("Record", dialog)
    user.until(lambda: dialog.take)
    server.feed(0.5 * soxr.resample(sound.read().T, sound.rate, RATE).T)
    user.until(lambda: dialog.take.seconds > 6.5)
    save(user, "record", dialog)
    user.until(lambda: dialog.take.seconds > sound.seconds + 0.2)
    user.click("Stop and open", dialog)
    user.settle()
    name_talkers(user)
    user.press("1")
    save(user, "recorded")


def repair(user: User) -> None:
    """Before Carlo's first word, whatever is in his track is someone else's."""
    tools = user.window.tracks.tools
    began = min(turn.start for turn in user.document.run.turns)  # Allison's first word
    user.press("2", "T")
    user.pick(tools.talker, NAMES[1])
    user.pick(tools.kind, "This is not")
    user.stroke((began + 1.0, 2000), (began + 1.8, 2000), track="talker2")
    user.press("B")
    user.pick(tools.talker, NAMES[0])
    user.pick(tools.kind, "This is")
    user.stroke((began + 0.2, 1000), (began + 0.5, 1500), (began + 0.8, 1100))
    save(user, "repair")
    user.press("V")


def study_a_vowel(user: User) -> None:
    user.window.tracks.lanes["talker1"].header.study.trigger()
    user.settle()
    chart = show_page(user, "Vowels").content.chart
    first, second = max(chart.charted().values())  # the most open vowel
    point = chart.mapFromScene(chart.plotItem.vb.mapViewToScene(QPointF(second, first)))
    QTest.mouseClick(chart.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.settle()
    user.window.listening.player.pause()
    user.window.notices.latest.hide()
    save(user, "vowel")


def save_and_quit(user: User, home: Path) -> None:
    user.press("Ctrl+S")
    user.name_file(home / "Interview.talkapart")
    user.settle()


@contextlib.contextmanager
def launched() -> Iterator[User]:
    user = User()
    yield user
    if user.faults:
        raise user.faults[0]
    user.leave()


def main() -> None:
    with tempfile.TemporaryDirectory() as home, Loopback() as server:
        os.environ.update(SILENCE | server.environment, QT_QPA_PLATFORM="offscreen")
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "STATE")})
        qInstallMessageHandler(lambda *_: None)  # the offscreen platform complains at every layout
        application = QApplication([])
        application.setOrganizationName("talkapart")
        application.setApplicationName("talkapart")
        with launched() as user:
            overview(user)
        QSettings().clear()
        with launched() as user:
            record_and_separate(user, server)
            repair(user)
            study_a_vowel(user)
            save_and_quit(user, Path(home))
        with launched() as user:
            user.window.resize(900, 480)
            save(user, "reopen")


if __name__ == "__main__":
    main()
