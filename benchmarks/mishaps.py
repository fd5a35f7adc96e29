"""Things that happen to real recordings, each done to a scene whose truth is known."""

import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import av
import numpy as np
import scipy.signal
import soundfile
import soxr

from benchmarks.scenes import Scene

Mishap = Callable[[Scene, np.random.Generator], Scene]


def _to_all(change: Callable[[np.ndarray, int], np.ndarray]) -> Mishap:
    """A change to the whole chain, which the truth goes through too."""
    return lambda scene, _: replace(scene, mix=change(scene.mix, scene.rate), images=change(scene.images, scene.rate))


def _gains(left: float, right: float) -> Mishap:
    return _to_all(lambda samples, _: samples * np.array([[left], [right]]))


def _silence(seconds: float, place: float) -> Mishap:
    def change(samples: np.ndarray, rate: int) -> np.ndarray:
        before, after = np.split(samples, [round(place * samples.shape[-1])], axis=-1)
        return np.concatenate([before, np.zeros((*samples.shape[:-1], round(seconds * rate))), after], axis=-1)

    return _to_all(change)


def _rate(new: int) -> Mishap:
    change = _to_all(lambda samples, rate: np.apply_along_axis(soxr.resample, -1, samples, rate, new))
    return lambda scene, rng: replace(change(scene, rng), rate=new)


def _added(decibels: float, sound: Callable[[np.ndarray, np.random.Generator], np.ndarray]) -> Mishap:
    """Add a function of time, at this mean power against the recording's."""

    def mishap(scene: Scene, rng: np.random.Generator) -> Scene:
        extra = sound(np.arange(scene.mix.shape[1]) / scene.rate, rng)
        return replace(
            scene, mix=scene.mix + extra * 10 ** (decibels / 20) * np.sqrt(np.mean(scene.mix**2) / np.mean(extra**2))
        )

    return mishap


def _then(first: Mishap, second: Mishap) -> Mishap:
    return lambda scene, rng: second(first(scene, rng), rng)


def _hum(hertz: float, harmonics: int, drift: float = 0.0) -> Callable:
    def sound(times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        turns = hertz * times + drift * 20 / (2 * np.pi) * np.sin(2 * np.pi * times / 20)
        waves = [np.sin(2 * np.pi * (number * turns + rng.random())) / number for number in range(1, harmonics + 1)]
        return np.outer([1, rng.uniform(0.5, 1)], sum(waves))

    return sound


def _rumble(hertz: float) -> Callable:
    def sound(times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        lowpass = scipy.signal.butter(4, hertz, fs=1 / times[1], output="sos")
        return scipy.signal.sosfilt(lowpass, rng.standard_normal(len(times)) + rng.standard_normal((2, len(times))))

    return sound


def _in_one_channel(sound: Callable) -> Callable:
    return lambda times, rng: sound(times, rng) * np.array([[1], [0]])


def _low_cut(samples: np.ndarray, rate: int) -> np.ndarray:
    return scipy.signal.sosfilt(scipy.signal.butter(2, 150, "highpass", fs=rate, output="sos"), samples)


def _muffled(samples: np.ndarray, rate: int) -> np.ndarray:
    lowpass = scipy.signal.butter(1, 1500, fs=rate, output="sos")
    return np.stack([samples[..., 0, :], scipy.signal.sosfilt(lowpass, samples[..., 1, :])], axis=-2)


def _clicks(times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    clicks = np.zeros((2, len(times)))
    clicks[rng.integers(2, size=8), rng.integers(len(times), size=8)] = rng.choice([-1, 1], 8)
    return clicks


def _before(seconds: float, decibels: float, sound: Callable[[np.ndarray, np.random.Generator], np.ndarray]) -> Mishap:
    """Put something that is no talker ahead of the recording."""

    def mishap(scene: Scene, rng: np.random.Generator) -> Scene:
        extra = sound(np.arange(round(seconds * scene.rate)) / scene.rate, rng)
        longer = _silence(seconds, 0)(scene, rng)
        longer.mix[:, : extra.shape[1]] = extra * 10 ** (decibels / 20) * scene.mix.std() / extra.std()
        return longer

    return mishap


def _hiss(times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.standard_normal((2, len(times)))


def _knock(times: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return scipy.signal.lfilter([1], [1, -0.95], _hiss(times, rng)) * np.exp(-times / 0.03)


def _dropouts(samples: np.ndarray, rate: int) -> np.ndarray:
    return samples * ((np.arange(samples.shape[-1]) / rate + 0.5) % 1.3 > 0.04)


def _late(samples: np.ndarray, rate: int) -> np.ndarray:
    zeros = np.zeros((*samples.shape[:-2], round(0.012 * rate)))
    return np.stack([np.append(samples[..., 0, :], zeros, -1), np.append(zeros, samples[..., 1, :], -1)], axis=-2)


def _turned_down(samples: np.ndarray, _: int) -> np.ndarray:
    return samples * np.interp(np.linspace(0, 1, samples.shape[-1]), [0.45, 0.55], [1, 0.2])


def _clipped(scene: Scene, _: np.random.Generator) -> Scene:
    ceiling = np.quantile(np.abs(scene.mix), 0.999)
    return replace(scene, mix=scene.mix.clip(-ceiling, ceiling))


def _sixteen_bits(scene: Scene, rng: np.random.Generator) -> Scene:
    gain = 10 ** (-30 / 20) / np.abs(scene.mix).max()
    return replace(scene, mix=np.round(scene.mix * gain * 2**15) / 2**15, images=scene.images * gain)


def _coded(encode: Callable[[io.BytesIO, np.ndarray], None]) -> Mishap:
    def mishap(scene: Scene, _: np.random.Generator) -> Scene:
        file, gain = io.BytesIO(), 0.7 / np.abs(scene.mix).max()
        encode(file, np.ascontiguousarray(gain * scene.mix, np.float32))
        with av.open(io.BytesIO(file.getvalue()), "r") as coded:
            decoded = np.concatenate([frame.to_ndarray() for frame in coded.decode(audio=0)], axis=1)
        return replace(scene, mix=decoded[:, : scene.mix.shape[1]] / gain)

    return _then(_rate(48_000), mishap)


def _mp3(kilobits: int, file: io.BytesIO, samples: np.ndarray) -> None:
    level = (320 - kilobits) / (320 - 32)
    soundfile.write(file, samples.T, 48_000, format="MP3", bitrate_mode="CONSTANT", compression_level=level)


def _with_ffmpeg(container: str, codec: str, kilobits: int, file: io.BytesIO, samples: np.ndarray) -> None:
    with av.open(file, "w", container) as output:
        stream = output.add_stream(codec, 48_000, layout="stereo", bit_rate=1000 * kilobits)
        frame = av.AudioFrame.from_ndarray(samples, "fltp", "stereo")
        frame.rate, frame.pts = 48_000, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])


# All of the talkers' sound is still in the file after these.
HARMLESS: dict[str, Mishap] = {
    "80 dB quieter": _gains(1e-4, 1e-4),
    "90 dB louder": _gains(32_768, 32_768),
    "peak at -30 dB in 16 bits": _sixteen_bits,
    "one channel 6 dB down": _gains(0.5, 1),
    "one channel 26 dB down": _gains(1, 0.05),
    "one channel inverted": _gains(1, -1),
    "one channel 12 ms late": _to_all(_late),
    "low cut at 150 Hz": _to_all(_low_cut),
    "channels swapped": _to_all(lambda samples, _: samples[..., ::-1, :]),
    "gain turned down 14 dB halfway": _to_all(_turned_down),
    "constant offset at 0 dB": _added(0, lambda times, _: np.outer([1, -0.4], np.ones_like(times))),
    "50 Hz hum at -5 dB": _added(-5, _hum(50, 1)),
    "50 Hz hum, 5 harmonics, at -10 dB": _added(-10, _hum(50, 5)),
    "60 Hz hum, 3 harmonics, at -25 dB": _added(-25, _hum(60, 3)),
    "60 Hz hum, 8 harmonics, at 0 dB in one channel": _added(0, _in_one_channel(_hum(60, 8))),
    "drifting 60 Hz buzz, 15 harmonics, at -15 dB": _added(-15, _hum(60, 15, 0.02)),
    "rumble below 30 Hz at 0 dB": _added(0, _rumble(30)),
    "rumble below 60 Hz at -10 dB": _added(-10, _rumble(60)),
    "8 clicks at -10 dB": _added(-10, _clicks),
    "20 s of zeros before": _silence(20, 0),
    "20 s of zeros in the middle": _silence(20, 0.5),
    "2 min of zeros after": _silence(120, 1),
    "20 s of hiss at -45 dB before": _before(20, -45, _hiss),
    "20 s of hiss at -25 dB before": _before(20, -25, _hiss),
    "a 1 kHz line-up tone before": _before(3, 6, _hum(1000, 1)),
    "a knock on the recorder before": _before(0.5, 15, _knock),
    "8 kHz": _rate(8_000),
    "22.05 kHz": _rate(22_050),
    "44.1 kHz": _rate(44_100),
    "192 kHz": _rate(192_000),
    "96 kHz with a 30 kHz whistle at 0 dB": _then(_rate(96_000), _added(0, _hum(30_000, 1))),
}

# These remove or cover part of the sound itself.
LOSSY: dict[str, Mishap] = {
    "MP3, 192 kbit/s": _coded(partial(_mp3, 192)),
    "MP3, 128 kbit/s": _coded(partial(_mp3, 128)),
    "AAC, 128 kbit/s": _coded(partial(_with_ffmpeg, "mp4", "aac", 128)),
    "Opus, 128 kbit/s": _coded(partial(_with_ffmpeg, "ogg", "libopus", 128)),
    "one sample in 1,000 clipped": _clipped,
    "40 ms dropouts": _to_all(_dropouts),
    "one channel muffled above 1.5 kHz": _to_all(_muffled),
    "rumble below 80 Hz at 0 dB": _added(0, _rumble(80)),
}
