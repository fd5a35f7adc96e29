import csv
import tracemalloc

import numpy as np
import pytest

from engine.audio import sound as sounds
from engine.errors import OutputError
from engine.sourcefilter import observation, result
from engine.sourcefilter.decompose import decompose_steps
from engine.sourcefilter.export import decomposition_files, save_steps, write_decomposition, write_model, write_table
from engine.sourcefilter.result import Decomposition
from engine.sourcefilter.settings import DecompositionSettings
from engine.steps import finish, fitted
from tests.vowels import NOTE_SECONDS, RATE, decomposed, recording, sung


@pytest.fixture
def soon_long(monkeypatch):
    """From 4 seconds on, a recording counts as long."""
    monkeypatch.setattr(observation, "_MOST_CELLS", 257 * 256)


def snr_of_file(path):
    """Eq. 5, 6, 10 and 31 from the arrays alone."""
    with np.load(path) as file:
        F, a, U, Y2 = (file[name] for name in ("excitations", "ar_coefficients", "gains", "observed_power"))
    A = 1 - a @ np.exp(-1j * np.outer(np.arange(1, a.shape[1] + 1), np.linspace(0, np.pi, F.shape[1])))
    phi = np.einsum("ik,jk,ijn->kn", F, np.abs(A) ** -2, U, optimize=True)
    twice = np.r_[1, np.full(len(Y2) - 2, 2), 1]
    return 10 * np.log10((twice @ Y2).sum() / (twice @ (np.sqrt(Y2) - np.sqrt(phi)) ** 2).sum())


def test_the_model_file_gives_the_models_power(spoken, speech, tmp_path):
    written = finish(write_decomposition(spoken, tmp_path))
    assert [path.name for path in written.files] == decomposition_files()
    assert snr_of_file(tmp_path / "model.npz") == pytest.approx(spoken.snr_db, abs=0.05)
    frame = np.abs(np.fft.rfft(speech[9 * 256 : 11 * 256] * np.hanning(513)[:-1])) ** 2
    with np.load(tmp_path / "model.npz") as file:
        np.testing.assert_allclose(file["observed_power"][:, 10], frame, atol=1e-4 * frame.max())
        assert file["times"][10] == 10 * 256 / RATE


def test_the_table_tells_what_is_sung(song, tmp_path):
    finish(write_table(song, tmp_path / "tracks.csv"))
    rows = list(csv.DictReader((tmp_path / "tracks.csv").read_text().splitlines()))
    assert len(rows) == song.observation.frames
    row, whispered = rows[round(5.5 * NOTE_SECONDS * RATE / 256)], rows[round(6.1 * NOTE_SECONDS * RATE / 256) :]
    found = [float(row[name]) for name in ("pitch_hz", "f1_hz", "f2_hz", "level_db", "filter_3")]
    np.testing.assert_allclose(found, [200, 750, 1400, -19, 1], rtol=0.12)
    assert np.mean([row["pitch_hz"] == "" for row in whispered]) > 0.6
    assert np.mean([float(row["excitation_3_unvoiced"]) for row in whispered]) > 0.5


def test_saving_spares_the_input_and_leaves_nothing_if_stopped(song, tmp_path):
    source = tmp_path / "voice.wav"
    source.write_text("mine")
    with pytest.raises(OutputError):
        finish(save_steps(write_model, song, source, (source,)))
    steps = save_steps(write_model, song, tmp_path / "model.npz")
    next(steps)
    steps.close()
    assert list(tmp_path.iterdir()) == [source] and source.read_text() == "mine"


def test_what_is_stored_is_restored_or_refused(song):
    manifest, arrays = song.stored()
    again = Decomposition.restored(recording(sung()), song.settings, manifest, arrays)
    np.testing.assert_array_equal(again.tracks[0].read(), song.tracks[0].read())
    ringing = np.eye(1, 12).repeat(3, axis=0)
    for damage in ({"gains": arrays["gains"][..., 1:]}, {"gains": -arrays["gains"]}, {"ar_coefficients": ringing}):
        with pytest.raises(ValueError, match="does not belong"):
            Decomposition.restored(recording(sung()), song.settings, manifest, arrays | damage)


def test_a_long_recording_is_followed_as_well_as_a_short_one(soon_long, song, tmp_path):
    samples = np.concatenate([sung(), np.zeros(RATE, np.float32), sung(), sung()])
    long = decomposed(samples, excitations=3, filters=3, order=12)
    assert long.observation.is_long and long.progress == 1
    assert long.snr_db > song.snr_db - 1
    np.testing.assert_allclose(sum(track.read()[0] for track in long.tracks), samples, atol=1e-6)
    finish(write_model(long, tmp_path / "model.npz"))
    assert snr_of_file(tmp_path / "model.npz") == pytest.approx(long.snr_db, abs=0.05)
    again = Decomposition.restored(recording(samples), long.settings, *long.stored())
    np.testing.assert_array_equal(again.during(300, 340).gains, long.during(300, 340).gains)


def test_memory_does_not_grow_with_length(soon_long, monkeypatch, tmp_path):
    monkeypatch.setattr(sounds, "MEMORY_BYTES", 2**14)
    monkeypatch.setattr(result, "_STEP_SAMPLES", 2**14)
    settings = DecompositionSettings(excitations=3, filters=2, prior=False, iterations=3)

    def peak(repeats):
        given = recording(np.tile(sung(), repeats))
        tracemalloc.start()
        try:
            finish(write_decomposition(finish(fitted(decompose_steps(given, settings))), tmp_path))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(2)
    assert peak(10) < 1.2 * peak(3)
