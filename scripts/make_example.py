"""Make the example in resources/example: three talkers before two microphones in a mild, simulated room.

Needs the `benchmarks` extra and Debian's asterisk-core-sounds-{en,fr,it}-g722. Run: python scripts/make_example.py
"""

from pathlib import Path

import av
import numpy as np
import pyroomacoustics as pra
import scipy.signal
import soundfile

PROMPTS = Path("/usr/share/asterisk/sounds")
TARGET = Path(__file__).resolve().parents[1] / "resources" / "example"
RATE = 16_000
SECONDS = 10
RUMBLE_HZ = 70  # what lies below is nobody's voice
ROOM = (6.0, 5.0, 2.8)  # metres
RT60 = 0.2  # seconds
CENTRE = np.array([2.9, 2.1, 1.2])
SPACING = 0.2
TALKERS = (  # left to right: prompt, start in seconds, degrees from the first microphone's side, distance
    ("en_US_f_Allison/tt-allbusy", 0.0, 35, 1.0),
    ("it_IT_m_Carlo/vm-review", 2.0, 90, 1.1),
    ("fr_CA_f_June/tt-allbusy", 1.1, 145, 1.0),
)


def dry_voice(prompt: str, start: float) -> np.ndarray:
    """One prompt, starting at `start`, at unit power while it lasts."""
    with av.open(str(PROMPTS / f"{prompt}.g722"), format="g722") as container:
        speech = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)]).astype(float)
    speech = scipy.signal.sosfiltfilt(scipy.signal.butter(6, RUMBLE_HZ, "highpass", fs=RATE, output="sos"), speech)
    speech = speech / speech.std() * scipy.signal.windows.tukey(len(speech), 0.002)
    before = round(start * RATE)
    return np.pad(speech, (before, SECONDS * RATE - before - len(speech)))


def room_images(voices: np.ndarray) -> np.ndarray:
    """Each voice as the microphones hear it, shape (talkers, 2, samples)."""
    absorption, order = pra.inverse_sabine(RT60, ROOM)
    room = pra.ShoeBox(ROOM, fs=RATE, materials=pra.Material(absorption), max_order=order)
    room.add_microphone_array(np.stack([CENTRE + np.array([side * SPACING / 2, 0, 0]) for side in (-1, 1)], axis=1))
    for voice, (_, _, degrees, distance) in zip(voices, TALKERS, strict=True):
        angle = np.radians(degrees)
        room.add_source(CENTRE + np.array([-distance * np.cos(angle), distance * np.sin(angle), 0.15]), signal=voice)
    return room.simulate(return_premix=True)[..., : SECONDS * RATE]


def main() -> None:
    voices = np.array([dry_voice(prompt, start) for prompt, start, _, _ in TALKERS])
    images = room_images(voices)
    voices *= 0.7 / np.abs(voices).max()
    images *= 0.7 / np.abs(images.sum(axis=0)).max()
    for number, (voice, image) in enumerate(zip(voices, images, strict=True), 1):
        soundfile.write(TARGET / f"voice{number}.flac", voice, RATE, "PCM_16")
        soundfile.write(TARGET / f"image{number}.flac", image.T, RATE, "PCM_16")


if __name__ == "__main__":
    main()
