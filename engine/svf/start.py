"""Where the fit starts: one delay per talker, from the markers or from the recording."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Doubles, Floats
from engine.separation.method import RATE, Guidance
from engine.svf.location import Location, expect, maximise
from engine.svf.observation import Masking, Observation
from engine.voices.match import match_voices
from engine.voices.voice import Voice

_STEPS_PER_SAMPLE = 8
_SETTLING = 4  # iterations on the phases alone
_NARROW = 0.01  # a variance of phase


def first_location(
    samples: Floats, observation: Observation, talkers: int | None, guidance: Guidance, voices: Sequence[Voice]
) -> Location:
    """Talkers at the markers. Or else at the strongest delays: `voices` first, and the others from left to right."""
    if guidance.markers:
        delays = np.array([marker.delay_ms * RATE / 1000 for marker in guidance.markers])
    else:
        delays = _strongest_delays(observation, max(talkers or _counted(samples), len(guidance.voices)))
    location = Location(delays, np.full(len(delays), 0.3), np.full(len(delays), 1 / len(delays)))
    no_evidence = np.zeros((len(delays), *observation.power.shape), np.float32)
    for _ in range(_SETTLING):
        found = expect(observation, location, no_evidence)
        location = maximise(found.moments, location)
    if guidance.markers:
        return location
    known = match_voices(Masking(observation, found.masks)(), voices) if voices else []
    return location.ordered(known + [talker for talker in np.argsort(location.delays) if talker not in known])


def nearest_takes_all(location: Location) -> Location:
    """Equal and narrow Gaussians at the same delays, whose masks start a spectral model.

    Fitted widths and weights describe the many faint bins. They would give the loud, low ones, where the talkers'
    phases are close, all to one talker, and a spectral model holds on to its start.
    """
    talkers = len(location.delays)
    return Location(location.delays, np.full(talkers, _NARROW), np.full(talkers, 1 / talkers))


def _counted(samples: Floats) -> int:
    from engine.room.locate import count_talkers

    return count_talkers(samples)


def _strongest_delays(observation: Observation, talkers: int) -> Doubles:
    """Take the delay that most bins agree on, silence the bins that it explains, and repeat."""
    cosines, sines, votes = np.cos(observation.phases), np.sin(observation.phases), observation.heard.copy()
    size = observation.stft.size * _STEPS_PER_SAMPLE
    lags = np.fft.fftfreq(size, _STEPS_PER_SAMPLE / size)
    allowed = np.abs(lags) <= observation.stft.size / 4  # beyond that, the two channels' frames hold different sound
    delays = np.zeros(talkers)
    for talker in range(talkers):
        agreement = np.fft.irfft(np.vecdot(votes, cosines) - 1j * np.vecdot(votes, sines), size)
        delays[talker] = lags[allowed][agreement[allowed].argmax()]
        centres = (observation.frequencies * np.float32(delays[talker]))[:, None]
        votes *= np.minimum(1 - cosines * np.cos(centres) - sines * np.sin(centres), 0.5) * 2
    return delays
