"""Where the fit starts: one delay per talker, from the markers or from the recording."""

import numpy as np
import scipy.fft

from engine.arrays import Doubles, Floats
from engine.separation.method import RATE, Guidance
from engine.svf.location import Location
from engine.svf.observation import Observation

_STEPS_PER_SAMPLE = 8
_LONGEST_DELAY_MS = 4.0


def first_location(samples: Floats, observation: Observation, talkers: int | None, guidance: Guidance) -> Location:
    """Equally likely talkers, at the markers or else left to right at the strongest delays."""
    if guidance.markers:
        delays = np.array([marker.delay_ms * RATE / 1000 for marker in guidance.markers])
    else:
        delays = np.sort(_strongest_delays(observation, max(talkers or 2, len(guidance.voices))))
    return Location(delays, np.full(len(delays), 0.3), np.full(len(delays), 1 / len(delays)))


def _strongest_delays(observation: Observation, talkers: int) -> Doubles:
    """Take the delay that most bins agree on, silence the bins that it explains, and repeat."""
    cosines, sines, votes = np.cos(observation.phases), np.sin(observation.phases), observation.heard.copy()
    size = observation.stft.size * _STEPS_PER_SAMPLE
    lags = scipy.fft.fftfreq(size, _STEPS_PER_SAMPLE / size)
    allowed = np.abs(lags) <= _LONGEST_DELAY_MS * RATE / 1000
    delays = np.zeros(talkers)
    for talker in range(talkers):
        agreement = scipy.fft.irfft(np.vecdot(votes, cosines) - 1j * np.vecdot(votes, sines), size)
        delays[talker] = lags[allowed][agreement[allowed].argmax()]
        centres = (observation.frequencies * np.float32(delays[talker]))[:, None]
        votes *= np.minimum(1 - cosines * np.cos(centres) - sines * np.sin(centres), 0.5) * 2
    return delays
