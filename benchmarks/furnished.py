"""Room responses of another make than a shoebox's: a table, scattered early echoes, and a diffuse tail."""

import numpy as np

_SPEED = 343  # metres a second
_LEAD = 100  # samples before the direct sound
_EARLY = 12


def furnished_responses(rng: np.random.Generator, azimuths: np.ndarray, spacing: float, rt60: float, rate: int) -> list:
    """One response of shape (2, taps) for each azimuth, through two microphones that differ a little."""
    taps = 2 ** int(np.ceil(np.log2(1.2 * rt60 * rate)))
    hertz, times = np.fft.rfftfreq(taps, 1 / rate), (np.arange(taps) - _LEAD) / rate
    knots = np.linspace(0, rate / 2, 9)
    mismatch = np.exp(np.interp(hertz, knots, rng.normal(0, 0.1, 9) + 1j * rng.normal(0, 0.06, 9)))
    coherence, table = np.sinc(2 * spacing * hertz / _SPEED), rng.choice([0, 0.4, 0.8])

    def arrival(seconds: float, cosine: float) -> np.ndarray:
        delays = _LEAD / rate + seconds + np.array([[-0.5], [0.5]]) * cosine * spacing / _SPEED
        return np.exp(-2j * np.pi * hertz * delays)

    responses, echo_db = [], rng.uniform(-6, 3) + 10 * np.log10(rt60 / 0.4)
    for azimuth in np.radians(azimuths):
        spectrum = arrival(0, np.cos(azimuth)) + table * arrival(rng.uniform(3e-4, 2e-3), 0.85 * np.cos(azimuth))
        echo = 10 ** ((echo_db + rng.uniform(-2, 2)) / 20)
        for seconds in rng.uniform(0.002, 0.025, _EARLY):
            gain = echo * rng.standard_normal() * (0.005 / (seconds + 0.005)) / np.sqrt(0.3 * _EARLY)
            spectrum += gain * arrival(seconds, rng.uniform(-1, 1)) / (1 + 1j * hertz / rng.uniform(2000, 12_000))
        first, second = np.fft.rfft(rng.standard_normal((2, taps)))
        diffuse = np.array([first, coherence * first + np.sqrt(1 - coherence**2) * second])
        low = 1 / (1 + (hertz / 1500) ** 2)  # highs die sooner
        tail = sum(
            np.fft.irfft(diffuse * band) * np.clip(times / 0.02 - 0.2, 0, 1) * 1000 ** (-times / decay)
            for band, decay in ((low, 1.1 * rt60), (0.8 * (1 - low), 0.75 * rt60))
        )
        spectrum += np.fft.rfft(tail) * echo * np.sqrt(0.5 / np.sum(tail[0] ** 2))
        responses.append(np.fft.irfft(spectrum * [np.ones_like(mismatch), mismatch]))
    return responses
