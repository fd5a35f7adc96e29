import signal

import numpy as np
import pytest
import soundfile

from engine.audio.atomic import atomic_path
from engine.audio.decode import read_recording
from engine.audio.formats import FORMATS
from engine.audio.sound import Sound
from engine.errors import OutputError, ResultExistsError
from engine.export.names import distinct_names
from engine.export.tracks import export_steps
from engine.scoring import image_sdr


@pytest.fixture
def tracks(images):
    loud = images[:2, :, 48_000:96_000] / np.abs(images[:2, :, 48_000:96_000]).max(axis=(1, 2), keepdims=True)
    return {"loud": Sound.of(3 * loud[0], 16_000), "soft": Sound.of(0.5 * loud[1], 16_000)}


def export(*arguments, **options):
    return list(export_steps(*arguments, **options))[-1]


@pytest.mark.parametrize("format", FORMATS)
def test_one_shared_gain_keeps_every_format_from_clipping(tmp_path, tracks, format):
    done = export(tracks, tmp_path / "out", format)
    assert sorted((tmp_path / "out").iterdir()) == list(done.files)
    if format == "wav":
        assert (done.gain_db, done.notes, soundfile.info(done.files[0]).subtype) == (0, (), "FLOAT")
    else:
        assert -11 < done.gain_db < -9.5
        assert f"{-done.gain_db:.2f} dB" in done.notes[0]
    for file, sound in zip(done.files, tracks.values(), strict=True):
        back = read_recording(file).sound.read()
        assert image_sdr([sound.read() * 10 ** (done.gain_db / 20)], [back])[0] > (12 if format in "ogg mp3" else 55)


def test_a_rate_that_the_format_lacks_is_changed_and_told(tmp_path, rng):
    done = export({"a": Sound.of(0.1 * rng.standard_normal(96_000), 96_000)}, tmp_path, "mp3")
    assert "48,000 Hz" in done.notes[0]
    assert read_recording(done.files[0]).sound.seconds == pytest.approx(1, abs=1e-3)


def test_earlier_files_are_replaced_only_when_asked_and_inputs_never(tmp_path, tracks):
    (tmp_path / "soft.wav").write_text("earlier")
    with pytest.raises(ResultExistsError):
        export(tracks, tmp_path)
    with pytest.raises(OutputError, match="is an input"):
        export(tracks, tmp_path, overwrite=True, protected=[tmp_path / "." / "soft.wav"])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
    export(tracks, tmp_path, overwrite=True)
    assert soundfile.info(tmp_path / "soft.wav").frames == 48_000


def test_stopping_leaves_nothing(tmp_path, tracks):
    steps = export_steps(tracks, tmp_path / "new" / "out")
    next(step for step in steps if step.progress > 0.6)
    steps.close()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("format", FORMATS)
def test_a_disk_that_fills_is_named_and_nothing_is_left(tmp_path, tracks, format):
    resource = pytest.importorskip("resource")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (6000, limits[1]))
    try:
        with pytest.raises(OutputError, match="too large for this disk"):
            export(tracks, tmp_path / "out", format)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert not list(tmp_path.iterdir())


def test_a_failed_write_keeps_the_earlier_file(tmp_path):
    (tmp_path / "a").write_text("earlier")
    with pytest.raises(OutputError, match="disk is full"), atomic_path(tmp_path / "a") as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_names_stay_in_their_folder_and_apart():
    names = distinct_names(["Anna", "anna", "../x", "", "CON", "語" * 200, "José"])
    assert names[:5] == ["Anna", "anna-2", "_x", "untitled", "CON_"]
    assert len(names[5].encode()) <= 240 and names[6] == "José"
