"""A separation method for tests of the window."""

import threading

import numpy as np

from engine.separation.method import Direction, Estimate

ITERATIONS = 6


class StandIn:
    """Each talker gets a share of the input, which depends on the seed and on the iteration."""

    def __init__(self):
        self.calls = []  # the settings and the guidance of every fit
        self.delays = [-0.4, 0.0, 0.4]  # of the talkers that it finds
        self.error = None
        self._held_at, self._released = None, threading.Event()

    def hold(self, iteration):
        """Let fits repeat this iteration, counted from 1, until `release`."""
        self._released.clear()
        self._held_at = iteration

    def release(self):
        self._released.set()

    def fit(self, samples, settings, guidance):
        self.calls.append((settings, guidance))
        if self.error:
            raise self.error
        delays = self.delays if settings.talkers is None else np.linspace(-0.4, 0.4, settings.talkers)
        directions = guidance.markers or tuple(Direction(float(delay)) for delay in delays)

        def steps(samples, _hints=()):
            for done in range(1, ITERATIONS + 1):
                shares = np.random.default_rng([settings.seed, done]).dirichlet([5] * len(directions))
                tracks = (shares[:, None, None] * samples).astype(np.float32)
                stage, follow = "Finding" if done <= 2 else "Refining", steps if done == ITERATIONS else None
                estimate = Estimate(
                    stage, done / ITERATIONS, 1 / done, len(directions), tracks.copy, directions, (), follow
                )
                yield estimate
                while done == self._held_at and not self._released.wait(0.01):
                    yield estimate

        return steps(samples)
