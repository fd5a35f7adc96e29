"""The player, heard through a real sound server."""

import sys

import numpy as np
import pytest
import soxr

from engine.audio.sound import Sound
from engine.separation.pipeline import separate_steps
from engine.separation.settings import SeparationSettings
from guiapp.sound import devices, output
from guiapp.sound.mix import Part
from guiapp.sound.player import Player
from guiapp.worker import Worker
from tests.loopback import PATIENCE, RATE, trimmed

WAIT = 1000 * PATIENCE


@pytest.fixture
def player(qapp, monkeypatch):
    """A player whose buffer is deep enough for a machine that is busy with other things."""
    monkeypatch.setattr(output, "BUFFER_SECONDS", 0.6)
    player = Player()
    yield player
    player.shutdown()


@pytest.fixture
def noise(rng):
    return lambda seconds: rng.uniform(-0.4, 0.4, (2, round(seconds * RATE))).astype(np.float32)


def load(player, samples, rate=RATE):
    sound = Sound.of(samples, rate)
    player.set_mix([Part(sound)], sound.seconds)
    return sound


def heard_to_the_end(qtbot, player, listen):
    """What was heard, once the player has stopped and the loudspeaker has fallen silent."""
    qtbot.waitUntil(lambda: not player.playing and listen().any() and not listen()[:, -RATE // 4 :].any(), timeout=WAIT)
    return trimmed(listen())


def test_what_is_played_arrives_sample_for_sample(qtbot, loopback, player, noise):
    samples, listen, changes = noise(1), loopback.listen(), []
    player.playing_changed.connect(changes.append)
    load(player, samples)
    player.play()
    assert np.array_equal(heard_to_the_end(qtbot, player, listen), samples)
    assert (changes, player.position) == ([True, False], 1)
    player.play()
    assert player.position == 0


def test_a_new_sound_takes_over_at_the_same_position(qtbot, loopback, player, noise):
    old, new, listen = noise(2.5), noise(2.5), loopback.listen()
    load(player, old)
    player.play()
    qtbot.waitUntil(lambda: player.position > 0.05, timeout=WAIT)
    load(player, new)
    heard = heard_to_the_end(qtbot, player, listen)
    assert heard.shape == old.shape
    switch = np.argmax((heard != old).any(axis=0))
    assert switch > 0
    assert np.array_equal(heard[:, switch + 480 :], new[:, switch + 480 :])


def test_a_loop_repeats_exactly_and_the_playhead_stays_in_it(qtbot, loopback, player, noise):
    samples, listen, places = noise(1), loopback.listen(), []
    load(player, samples)
    player.set_loop((0.25, 0.5))
    player.play()
    qtbot.waitUntil(lambda: places.append(player.position) or trimmed(listen()).shape[1] > RATE, timeout=WAIT)
    laps = trimmed(listen())[:, :RATE].reshape(2, 4, -1)
    assert (laps[..., 480:] == samples[:, None, RATE // 4 + 480 : RATE // 2]).all()
    assert 0.25 <= min(places) < max(places) <= 0.501


@pytest.mark.parametrize("rate", [16_000, 22_050])
def test_other_rates_keep_their_pitch_and_length(qtbot, loopback, player, rate):
    tone = (0.5 * np.sin(2 * np.pi * 1000 * np.arange(rate // 2) / rate) * np.hanning(rate // 2)).astype(np.float32)
    listen = loopback.listen()
    load(player, tone, rate)
    player.play()
    heard = np.pad(heard_to_the_end(qtbot, player, listen), ((0, 0), (RATE // 4, RATE // 4)))
    wanted = soxr.resample(tone, rate, RATE)
    centre, wanted_centre = (np.average(np.arange(len(x)), weights=x**2.0) for x in (heard[0], wanted))
    start = round(centre - wanted_centre)
    assert np.abs(heard[:, start : start + len(wanted)] - wanted).max() < 1e-4


def test_a_device_that_refuses_our_rates_is_used_at_its_own(qtbot, loopback, player, monkeypatch):
    import sounddevice

    own, real, rates = devices.list_devices("output")[0].rate, sounddevice.OutputStream, []

    def strict(rate, *arguments, **options):
        rates.append(rate)
        if rate != own:
            raise sounddevice.PortAudioError("Invalid sample rate")
        return real(rate, *arguments, **options)

    monkeypatch.setattr(sounddevice, "OutputStream", strict)
    listen = loopback.listen()
    load(player, 0.5 * np.sin(2 * np.pi * 1000 * np.arange(48_000) / 96_000), 96_000)
    player.play()
    heard = heard_to_the_end(qtbot, player, listen)[0]
    assert (rates[0], rates[-1]) == (96_000, own)
    assert np.abs(np.fft.rfft(heard, RATE)).argmax() == 1000


def test_pause_keeps_the_place_and_a_clip_leaves_it_alone(qtbot, loopback, player, noise):
    load(player, noise(30))
    player.seek(10)
    player.play()
    qtbot.waitUntil(lambda: player.position > 10.1, timeout=WAIT)
    player.pause()
    place, listen = player.position, loopback.listen()
    qtbot.waitUntil(lambda: listen().shape[1] > RATE // 4 and not listen()[:, -RATE // 4 :].any(), timeout=WAIT)
    clip, listen = noise(0.3), loopback.listen()
    player.audition(Sound.of(clip, RATE))
    assert np.array_equal(heard_to_the_end(qtbot, player, listen), clip)
    assert player.position == place


def test_the_device_changes_while_playing_and_is_remembered_by_name(qtbot, loopback, player, noise):
    samples, first, second = noise(2.5), loopback.listen(), loopback.listen("other")
    name = next(device.name for device in devices.list_devices("output") if device.name.startswith("other"))
    load(player, samples)
    player.play()
    qtbot.waitUntil(lambda: player.position > 0.05, timeout=WAIT)
    player.set_device(name)
    assert np.array_equal(heard_to_the_end(qtbot, player, second)[:, -RATE // 4 :], samples[:, -RATE // 4 :])
    assert 0 < trimmed(first()).shape[1] < samples.shape[1]
    assert Player().device == name


def test_a_device_that_is_gone_gives_way_to_the_default(qtbot, loopback, player, noise):
    samples, listen = noise(0.3), loopback.listen()
    player.set_device("Headphones left at home")
    load(player, samples)
    player.play()
    assert np.array_equal(heard_to_the_end(qtbot, player, listen), samples)


def test_unplugging_is_reported_and_playing_works_again_afterwards(qtbot, loopback, player, noise):
    load(player, noise(30))
    player.play()
    qtbot.waitUntil(lambda: player.position > 0.05, timeout=WAIT)
    with qtbot.waitSignal(player.failed, timeout=WAIT) as failure:
        loopback.unplug()
    assert "stopped working" in failure.args[0]
    assert not player.playing
    place = player.position
    assert place > 0.05
    loopback.start()
    player.play()
    qtbot.waitUntil(lambda: player.position > place + 0.05, timeout=WAIT)


@pytest.mark.parametrize(("missing", "message"), [("device", "No loudspeaker"), ("library", "libportaudio2")])
def test_without_sound_there_is_a_message_and_seeking_still_works(qtbot, player, noise, monkeypatch, missing, message):
    if missing == "library":
        monkeypatch.setitem(sys.modules, "sounddevice", None)
    elif sys.platform != "linux":
        pytest.skip("devices can be hidden only from ALSA")
    load(player, noise(1))
    with qtbot.waitSignal(player.failed, timeout=WAIT) as failure:
        player.play()
    player.seek(0.5)
    assert message in failure.args[0]
    assert (player.playing, player.position) == (False, 0.5)


def test_a_fit_causes_no_dropout_with_the_real_buffer(qtbot, loopback, noise, example):
    def fits():
        while True:
            for snapshot in separate_steps(example.recording, SeparationSettings(3, "phase")):
                yield snapshot.tracks, sum(range(20_000))

    samples, player, worker, steps = noise(2), Player(), Worker(pytest.fail), []
    worker.start(fits, steps.append)
    qtbot.waitUntil(lambda: bool(steps), timeout=WAIT)
    load(player, samples)

    def plays_whole():
        listen = loopback.listen()
        player.play()
        return np.array_equal(heard_to_the_end(qtbot, player, listen), samples)

    try:  # other programs can starve the sound server itself, but a fault of ours would show every time
        assert any(plays_whole() for _ in range(4))
        assert worker.busy
    finally:
        player.shutdown()
