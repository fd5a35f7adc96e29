import io
import os
import struct
import sys

import av
import numpy as np
import pytest
import soundfile
import soxr

from engine.audio.decode import read_recording, recording_of
from engine.errors import InputError
from engine.scoring import image_sdr


@pytest.fixture
def speech(mix):
    return 0.5 * mix[:, 48_000:80_000] / np.abs(mix).max()


def encode(path, samples, rate, codec, video=False):
    with av.open(str(path), "w") as output:
        pictures = output.add_stream("mpeg4", 5, width=32, height=32) if video else None
        if samples is not None:
            stream = output.add_stream(codec, rate, layout="stereo")
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
            frame.rate, frame.pts = rate, 0
            output.mux([*stream.encode(frame), *stream.encode(None)])
        if pictures:
            picture = av.VideoFrame.from_ndarray(np.zeros((32, 32, 3), np.uint8), "rgb24")
            output.mux([*pictures.encode(picture), *pictures.encode(None)])
    return path


@pytest.mark.parametrize(
    ("container", "subtype"),
    [
        *[("WAV", depth) for depth in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW")],
        *[(container, "PCM_24") for container in ("WAVEX", "RF64", "W64", "AIFF", "FLAC", "CAF", "AU")],
        ("NIST", "PCM_16"),
        ("OGG", "VORBIS"),
        ("MP3", "MPEG_LAYER_III"),
    ],
)
def test_reads_what_another_decoder_reads_whatever_the_suffix(tmp_path, speech, container, subtype):
    path = tmp_path / "sound.txt"
    soundfile.write(path, speech.T, 16_000, subtype, format=container)
    recording = read_recording(path)
    assert (recording.sound.rate, recording.sound.length, recording.notes) == (16_000, speech.shape[1], ())
    np.testing.assert_allclose(recording.sound.read(), soundfile.read(path)[0].T, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "codec", "video"),
    [("a.m4a", "aac", False), ("a.m4a", "alac", False), ("a.opus", "libopus", False), ("a.mp4", "aac", True)],
)
def test_phone_formats_and_videos_keep_length_and_timing(tmp_path, speech, name, codec, video):
    samples = soxr.resample(speech.T, 16_000, 48_000).T
    recording = read_recording(encode(tmp_path / name, samples, 48_000, codec, video))
    assert (recording.sound.length, recording.notes) == (samples.shape[1], ())
    assert image_sdr([samples], [recording.sound.read()])[0] > 15


@pytest.mark.parametrize("name", ["интервью/会議 1.wav", "a:b%d#?.wav", "-x.wav", "pipe:0", "🎤 <b>.wav"])
def test_any_name(tmp_path, monkeypatch, speech, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    soundfile.write(tmp_path / name, speech.T, 16_000, "FLOAT", format="WAV")
    np.testing.assert_array_equal(read_recording(name).sound.read(), speech)


def test_tags_in_an_old_encoding(tmp_path, speech):
    path = tmp_path / "a.wav"
    with soundfile.SoundFile(path, "w", 16_000, 2) as file:
        file.title = "cafXX"
        file.write(speech.T)
    path.write_bytes(path.read_bytes().replace(b"cafXX", b"caf\xe9\xff"))
    assert read_recording(path).sound.length == speech.shape[1]


@pytest.mark.parametrize("size", [0, 0xFFFFFFFF])
def test_a_wav_whose_recorder_never_wrote_its_length(audio_file, speech, size):
    path = audio_file(speech, subtype="PCM_16")
    data = bytearray(path.read_bytes())
    data[4:8] = data[40:44] = struct.pack("<I", size)
    path.write_bytes(data)
    assert read_recording(path).sound.length == speech.shape[1]


def test_default_pair_passes_over_dead_and_doubled_channels(audio_file, speech):
    path = audio_file([0 * speech[0], speech[0], -0.5 * speech[0], speech[1], speech[0] + speech[1]])
    recording = read_recording(path)
    assert (recording.picked, recording.file_channels) == ((2, 4), 5)
    assert "channels 2 and 4" in recording.notes[0]
    np.testing.assert_array_equal(recording.sound.read(), speech)
    np.testing.assert_array_equal(read_recording(path, (4, 2)).sound.read(), speech[::-1])
    with pytest.raises(InputError, match="no channel 6"):
        read_recording(path, (1, 6))


@pytest.mark.parametrize("suffix", [".wav", ".aiff", ".flac", ".ogg", ".mp3", ".rf64"])
def test_a_truncated_file_gives_what_is_there_and_says_so(audio_file, mix, suffix):
    path = audio_file(mix, "cut" + suffix)
    whole = read_recording(path).sound
    os.truncate(path, path.stat().st_size * 6 // 10)
    recording = read_recording(path)
    assert 0.4 < recording.sound.length / whole.length < 0.7
    assert "truncated" in recording.notes[0]
    np.testing.assert_allclose(recording.sound.read(0, 60_000), whole.read(0, 60_000), atol=1e-6)


@pytest.mark.parametrize("suffix", [".flac", ".ogg"])
def test_damage_in_the_middle_is_told(audio_file, mix, suffix):
    path = audio_file(mix, "hole" + suffix)
    whole, data = read_recording(path).sound, bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 3000] = bytes(3000)
    path.write_bytes(data)
    recording = read_recording(path)
    assert "damaged" in recording.notes[0]
    if suffix == ".ogg":  # whose timestamps show where the rest belongs
        np.testing.assert_allclose(recording.sound.read(130_000, 150_000), whole.read(130_000, 150_000), atol=1e-6)


def header(channels, rate, size):
    layout = struct.pack("<IHHIIHH", 16, 1, channels, rate, rate * channels, channels, 8)
    return b"RIFF" + struct.pack("<I", size + 36) + b"WAVEfmt " + layout + b"data" + struct.pack("<I", size)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (header(2, 16_000, 0), "empty"),
        (b"RIFX" + header(2, 16_000, 1000)[4:], "big-endian"),
        (b"Minutes of the meeting\n" * 100, "not an audio file"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.wav\n#EXT-X-ENDLIST\n", "not an audio file"),
        (header(100, 16_000, 1000) + bytes(1000), "100 channels"),
        (header(2, 1_000, 1000) + bytes(1000), "1,000 Hz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_name(tmp_path, content, cause):
    (tmp_path / "bad.wav").write_bytes(content)
    with pytest.raises(InputError, match=f"bad.wav.*{cause}"):
        read_recording(tmp_path / "bad.wav")


@pytest.mark.skipif(sys.platform == "win32", reason="needs sparse files")
def test_a_file_beyond_the_longest_is_refused_before_it_is_read(tmp_path):
    size, path = 25 * 3600 * 8000, tmp_path / "day.wav"
    path.write_bytes(header(1, 8000, size))
    os.truncate(path, size + 44)
    with pytest.raises(InputError, match="24 hours"):
        read_recording(path, progress=pytest.fail)


def test_missing_files_folders_and_silent_films(tmp_path):
    with pytest.raises(InputError, match=r"gone\.wav does not exist"):
        read_recording(tmp_path / "gone.wav")
    with pytest.raises(InputError, match="is a folder"):
        read_recording(tmp_path)
    with pytest.raises(InputError, match="no sound track"):
        read_recording(encode(tmp_path / "film.mp4", None, 0, "", video=True))


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_samples_that_are_no_numbers(audio_file, speech, value):
    speech[1, 24_000] = value
    with pytest.raises(InputError, match=r"input\.wav.*NaN.*1\.500 s"):
        read_recording(audio_file(speech))


def test_progress_rises_and_can_stop_the_reading(audio_file, mix):
    shares, path = [], audio_file(mix)
    read_recording(path, progress=shares.append)
    assert shares == sorted(shares) and len(shares) > 2 and shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        read_recording(path, progress=lambda _: 1 / 0)


def test_arrays_in_either_order(speech):
    np.testing.assert_array_equal(recording_of(speech.T, 16_000).sound.read(), speech)
    assert recording_of(speech[0], 16_000).sound.channels == 1
    for bad in (np.zeros((2, 2, 9000)), np.zeros(9000, complex), [], io.BytesIO()):
        with pytest.raises(InputError):
            recording_of(bad, 16_000)
