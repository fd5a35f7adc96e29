import numpy as np
import pytest

from engine.audio.sound import Recording, Sound
from engine.errors import InputError, SettingError
from engine.mixing import Placement, free_angle, mix_steps, spread_angles
from engine.steps import finish


def voice(samples, rate=16_000, name="voice"):
    return Recording(Sound.of(samples, rate), name)


def test_each_image_has_the_delay_of_its_angle_and_they_sum_to_the_mixture(dry):
    placements = [Placement(voice(dry[k], name=str(degrees)), degrees) for k, degrees in enumerate((150, 25, 90))]
    mixture = finish(mix_steps(placements))
    images, total = np.array([image.read() for image in mixture.images]), mixture.recording.sound.read()
    assert [placement.degrees for placement in mixture.recipe.placements] == [25, 90, 150]
    assert np.abs(images.sum(axis=0) - total).max() < 1e-6 < np.abs(total).max() < 1
    hertz = np.fft.rfftfreq(2 * dry.shape[1], 1 / 16_000)
    for image, source, degrees in zip(images, dry[[1, 2, 0]], (25, 90, 150), strict=True):
        delays = np.array([[-0.5], [0.5]]) * 0.2 * np.cos(np.radians(degrees)) / 343
        spectrum = np.fft.rfft(source, 2 * len(source)) * np.exp(-2j * np.pi * hertz * delays)
        wanted = np.fft.irfft(spectrum)[:, : len(source)]
        wanted *= np.vdot(wanted, image) / np.vdot(wanted, wanted)
        assert np.sum((image - wanted) ** 2) < 1e-4 * np.sum(image**2)


def test_voices_of_any_level_rate_and_length_come_out_as_loud_as_asked():
    def tone(rate, seconds):
        return np.sin(2 * np.pi * 440 * np.arange(rate * seconds) / rate)

    quiet = voice(1e-4 * np.pad(tone(8000, 1), (0, 8000)), 8000)
    loud = voice(np.array([50 * tone(44_100, 3)] * 2), 44_100)
    mixture = finish(mix_steps([Placement(quiet, 0), Placement(loud, 180, -6)], 100))
    first, second = (image.read(10_000, 30_000).std() for image in mixture.images)
    assert 20 * np.log10(second / first) == pytest.approx(-6, abs=0.2)
    assert {(sound.rate, sound.length) for sound in (*mixture.images, mixture.recording.sound)} == {(44_100, 132_300)}


def test_what_cannot_be_mixed_is_named(dry):
    for placements, error, message in (
        ([], InputError, "1 to 6 voices"),
        ([Placement(voice(dry[0]), 181)], SettingError, "Angle"),
        ([Placement(voice(np.zeros(8000), name="mute.wav"), 0)], InputError, "mute.wav is silent"),
        ([Placement(voice([dry[0], -dry[0]]), 0)], InputError, "cancel"),
    ):
        with pytest.raises(error, match=message):
            finish(mix_steps(placements))


def test_angles_are_the_papers_or_else_well_apart():
    assert [spread_angles(count) for count in (0, 1, 2, 3)] == [(), (90,), (45, 150), (25, 90, 150)]
    assert np.allclose(np.diff(np.cos(np.radians(spread_angles(6)))), -1 / 3, atol=0.02)
    assert free_angle([0, 180]) == 90
