"""Random use of the real window with the real engine. For a long one: `SOAK_ACTIONS=6000 pytest -s` on this file."""

import gc
import os
import random
import resource
import threading
from collections import Counter

import numpy as np
import soxr
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtWidgets import QDialog

from engine.separation.method import Direction
from engine.separation.pipeline import separate_steps
from guiapp.worker import THREAD_NAME

ACTIONS = int(os.environ.get("SOAK_ACTIONS", 300))
SEED = int(os.environ.get("SOAK_SEED", 0))
ROUND = 25  # actions between two inspections

SETTINGS = {
    "separate": {"talkers": ["auto", 1, 2, 3, 4], "seed": [0, 1, 2], "iterations": ["auto", 2], "filters": [1, 3]},
    "decompose": {"excitations": [1, 6, 15], "filters": [1, 3], "order": [0, 12], "iterations": [3, 20]},
}


class Monkey:
    """Each method whose name begins with `do_` is an action."""

    def __init__(self, launch, files, project):
        self.rng, self.launch, self.files, self.project = random.Random(SEED), launch, files, project
        self.user = launch()
        self.load(files[0])

    @property
    def window(self):
        return self.user.window

    def act(self):
        weights = {"do_edit": 4, "do_keys": 6, "do_paint": 3, "do_pages": 3, "do_close": 0.25, "do_study": 0.5}
        names = sorted(name for name in dir(self) if name.startswith("do_"))
        getattr(self, self.rng.choices(names, [weights.get(name, 1) for name in names])[0])()
        for _ in range(self.rng.choice([1, 1, 3, 12])):
            self.user.breathe(0.002)

    def load(self, path):
        user = self.user
        user.until(lambda: not self.window.files.saving.busy)
        user.drop(path)
        if user.dialogs():
            user.answer("Discard")
        user.until(lambda: user.document.recording)

    def place(self):
        return self.rng.uniform(*self.user.document.timeline.visible), self.rng.uniform(100, 3900)

    def lane(self):
        return self.rng.choice(list(self.window.tracks.lanes.values()))

    def do_open(self):
        self.load(self.rng.choice([*self.files, self.project]))

    def do_close(self):
        self.user.leave()
        self.user = self.launch()
        self.load(self.files[0])

    def do_save(self):
        if not self.window.files.saving.busy:
            self.user.press("Ctrl+S")
            if self.user.dialogs():
                self.project.unlink(missing_ok=True)
                self.user.name_file(self.project)

    def do_edit(self):
        name, values = self.rng.choice(list(SETTINGS[self.user.document.choices.task].items()))
        self.user.set(name, self.rng.choice(values))

    def do_task(self):
        self.user.task(self.rng.random() < 0.3)

    def do_method(self):
        if self.user.document.choices.task == "separate":
            methods = self.window.settings.forms["separate"].fields["method"]
            self.user.pick(methods, self.rng.choice(["room", "room", "phase"]))

    def do_keys(self):
        keys = ["Ctrl+R", "Esc", "P", ".", "Space", "L", "A", "F", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", *"0124"]
        self.user.press(self.rng.choice(keys))

    def do_toggle(self):
        self.user.click(self.rng.choice(["Re-run on change", "Selection only"]))

    def do_paint(self):
        self.user.press(self.rng.choice("VVBXTE"))
        self.user.stroke(
            *(self.place() for _ in range(self.rng.randint(1, 3))), track=self.lane().spectrogram.track.key
        )

    def do_fader(self):
        self.user.click(self.rng.choice(["S", "M", "Play alone"]), self.lane())

    def do_study(self):
        if (lane := self.lane()).spectrogram.track.talker is not None:
            self.user.click("Study", lane)

    def do_rename(self):
        self.user.type(self.lane().header.name, self.rng.choice(["Anna", "<i>", "", "a/b"]))

    def do_zoom(self):
        point, notches = QPointF(self.rng.uniform(40, 400), 9), self.rng.randint(-6, 9)
        self.user.wheel(self.lane().spectrogram, point, notches, Qt.KeyboardModifier.ControlModifier)

    def do_marker(self):
        plot = self.window.model.places.directions
        if plot.isVisible() and plot.places:
            held, goal = self.rng.choice(list(plot.places.values())), Direction(self.rng.uniform(-0.5, 0.5))
            self.user.drag(plot.viewport(), plot.point_of(held), plot.point_of(goal))

    def do_runs(self):
        if count := self.window.runs.list.count():
            self.window.runs.list.setCurrentRow(self.rng.randrange(count))
            self.rng.choice([self.window.runs.use, self.window.runs.remove]).trigger()

    def do_pages(self):
        tabs = self.window.model.tabs
        tabs.setCurrentIndex(self.rng.randrange(tabs.count()))
        self.user.breathe()
        page = tabs.currentWidget()
        point = QPointF(self.rng.random() * page.width(), self.rng.random() * page.height())
        if (under := page.childAt(point)) and under.parent().inherits("QGraphicsView"):
            self.user.drag(under, under.mapFrom(page, point))

    def inspect(self):
        """Once all is calm, what is shown and heard must be what the shown run's choices give."""
        user, window, document = self.user, self.window, self.user.document
        if window.fitter.paused:
            user.press("P")
        user.until(lambda: user.settle() or all(thread.name != THREAD_NAME for thread in threading.enumerate()))
        assert not user.faults
        assert not user.dialogs(QDialog)
        assert not any(run.live for run in document.runs.values())
        assert user.names == [track.name for track in document.tracks]
        for track, lane in zip(document.tracks, window.tracks.lanes.values(), strict=True):
            order = lane.spectrogram.picture.order
            assert (order.sound, order.visible) == (track.sound, document.timeline.visible)
        shown = [track.sound for track in document.tracks if track.family == "run"]
        assert set(shown) == set(document.run.sounds if document.run else ())
        if (run := document.run) and run.task == "separate":
            total, choices = sum(sound.read() for sound in shown), run.choices
            assert np.allclose(total, document.recording.sound.read(run.start, run.start + total.shape[1]), atol=1e-4)
            if run.state == "done" and not choices.guidance.hints:
                *_, again = separate_steps(document.recording, choices.separation, choices.guidance, choices.span)
                assert np.allclose(again.tracks[0].read(), run.sounds[0].read(), atol=1e-3)


def test_random_use_leaves_nothing_broken_stale_or_running(loopback, launch, audio_file, mix, tmp_path):
    files = [
        audio_file(mix[:, 48_000:80_000], "a.wav"),
        audio_file(soxr.resample(mix[:, 90_000:114_000].T, 16_000, 44_100).T, "b.flac", 44_100),
        audio_file(mix[:, 20_000:40_000:2], "c.wav", 8000),
        audio_file(mix[0, 48_000:64_000], "mono.wav"),
        audio_file(np.zeros((2, 16_000)), "silent.wav"),
    ]
    monkey, peaks = Monkey(launch, files, tmp_path / "work.talkapart"), []
    for _ in range(ACTIONS // ROUND):
        for _ in range(ROUND):
            monkey.act()
        monkey.inspect()
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
    monkey.load(files[-1])
    monkey.inspect()
    gc.collect()
    alive = Counter(type(each).__name__ for each in gc.get_objects())
    assert [alive[kind] for kind in ("Document", "Sound", "Lane", "Run")] == [1, 1, 1, 0]  # the silent file's
    print("Peak memory in MB after each tenth:", [peaks[len(peaks) * tenth // 10 - 1] for tenth in range(1, 11)])
    assert ACTIONS < 3000 or peaks[-1] < 1.1 * peaks[len(peaks) // 2]
