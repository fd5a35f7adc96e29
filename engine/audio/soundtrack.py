"""The sound track of an open file, through FFmpeg, and what turns out to be wrong with it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.limits import check_size

_BLOCK = 2**15
_AAC_PADDING = 2048  # samples
_SLACK = 0.1  # seconds by which an intact file's header may exceed its sound
_GAPS = (0.05, 60)  # seconds: a smaller jump in the timestamps is jitter, and a larger one a new clock
_OGG_PAGE = 65_307  # bytes at most
_NO_LINKS = {"protocol_whitelist": "none"}  # a playlist must not make FFmpeg open other files or addresses


class Soundtrack:
    """One pass over a file's main audio stream."""

    def __init__(self, file: BinaryIO, container: av.container.InputContainer, name: str) -> None:
        if not container.streams.audio:
            raise InputError(f"{name} has no sound track. Choose an audio file, or a video with sound.")
        stream = container.streams.best("audio")
        if not isinstance(stream, av.AudioStream) or stream.codec_context is None:
            raise InputError(f"{name} holds sound in a form that cannot be decoded. Save it as WAV or FLAC.")
        self._file, self._container, self._stream, self._name = file, container, stream, name
        self._failures: list[int] = []  # the sample at which each undecodable packet stands
        self._partial = False  # whether the last packet was
        self._due: float | None = None  # the timestamp that the next frame should have
        self._decoded = 0
        self._intact = 0  # samples up to the end of the last packet that was decoded
        self.rate, self.channels = stream.codec_context.rate, stream.codec_context.channels
        self.seconds = self._stated_seconds()  # 0 if unknown
        check_size(name, self.rate, self.channels, self.seconds)

    @property
    def progress(self) -> float:
        """The share of the file that has been read."""
        return min(self._file.tell() / max(os.fstat(self._file.fileno()).st_size, 1), 1)

    def blocks(self) -> Iterator[Floats]:
        """All the sound, as consecutive blocks of shape (channels, samples)."""
        held: list[Floats] = []
        size = 0
        for piece in self._pieces():
            if size >= _BLOCK:
                yield np.concatenate(held).T
                held, size = [], 0
            held.append(piece)
            size += len(piece)
        if held:
            padding = self._intact - round(self.seconds * self.rate)
            padded = "mp4" in self._container.format.name and 0 < padding <= min(_AAC_PADDING, len(held[-1]))
            yield np.concatenate(held)[: size - padding if padded else size].T

    def notes(self) -> list[str]:
        """What the user should know, once all blocks have been read."""
        notes, got = [], self._intact / self.rate
        within = [sample for sample in self._failures if sample < self._intact]
        if got < self.seconds - _SLACK:
            notes.append(
                f"{self._name} is truncated or damaged: it should last {self.seconds:.2f} s, "
                f"and the {got:.2f} s that are there were read."
            )
        elif (len(within) < len(self._failures) and not self.seconds) or self._ends_early():
            notes.append(f"{self._name} is truncated: the {got:.2f} s that are there were read.")
        if within:
            notes.append(
                f"{self._name} is damaged, first at {within[0] / self.rate:.2f} s. Silence stands for what was lost."
            )
        if len(streams := self._container.streams.audio) > 1:
            notes.append(
                f"{self._name} has {len(streams)} sound tracks, and number {streams.index(self._stream) + 1} was read."
            )
        return notes

    def _pieces(self) -> Iterator[Floats]:
        """Each frame as (samples, channels). Where streams were joined, later ones take the first one's form."""
        form, resampler = None, av.AudioResampler()
        for frame in self._frames():
            if form != (form := (frame.format.name, frame.layout.name, frame.rate)):
                yield from self._converted(resampler, None)
                same = frame.layout.nb_channels == self.channels
                resampler = av.AudioResampler(
                    "flt", frame.layout if same else self._stream.codec_context.layout, self.rate
                )
            if self._decoded > self._intact:
                yield np.zeros((self._decoded - self._intact, self.channels), np.float32)
            yield from self._converted(resampler, frame)
        self._decoded = self._intact
        yield from self._converted(resampler, None)

    def _converted(self, resampler: av.AudioResampler, frame: av.AudioFrame | None) -> Iterator[Floats]:
        for converted in resampler.resample(frame):
            self._intact = self._decoded = self._decoded + converted.samples
            plane = memoryview(converted.planes[0])
            yield np.frombuffer(plane, np.float32, converted.samples * self.channels).reshape(-1, self.channels)

    def _frames(self) -> Iterator[av.AudioFrame]:
        try:
            for packet in self._container.demux(self._stream):
                self._partial = packet.is_corrupt if packet.size else self._partial
                try:
                    for frame in self._stream.decode(packet):
                        self._mind_the_gap(frame)
                        yield frame
                except av.FFmpegError:
                    self._failures.append(self._decoded)
                    self._decoded += min(round((packet.duration or 0) * (packet.time_base or 0) * self.rate), self.rate)
        except (av.InvalidDataError, av.EOFError):
            self._failures.append(self._decoded)

    def _mind_the_gap(self, frame: av.AudioFrame) -> None:
        """FFmpeg skips what it cannot parse. Leave room for that, so that the rest keeps its timing."""
        if frame.time is not None and self._due is not None and _GAPS[0] < frame.time - self._due < _GAPS[1]:
            self._failures.append(self._intact)
            self._decoded = self._intact + round((frame.time - self._due) * self.rate)
        self._due = None if frame.time is None else frame.time + frame.samples / frame.rate

    def _stated_seconds(self) -> float:
        """The duration that the file itself states, and not one that FFmpeg guesses from the bit rate."""
        stream, kind = self._stream, self._container.format.name
        if kind in ("aac", "amr") or (kind == "mp3" and not stream.start_time):
            return 0
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        return (self._container.duration or 0) / av.time_base if len(self._container.streams) == 1 else 0

    def _ends_early(self) -> bool:
        """Whether the file was cut, for formats where FFmpeg states the duration of what is left."""
        size = os.fstat(self._file.fileno()).st_size
        self._file.seek(0)
        head = self._file.read(8)
        if head.startswith(b"RIFF"):
            return size + 8 < int.from_bytes(head[4:], "little") + 8 < 2**32  # the largest value means "unknown"
        if head.startswith(b"OggS"):
            self._file.seek(max(size - _OGG_PAGE, 0))
            page = b"OggS\0" + self._file.read().rpartition(b"OggS\0")[2]
            return len(page) < 27 or not page[5] & 4 or len(page) < 27 + page[26] + sum(page[27 : 27 + page[26]])
        return self._partial


@contextlib.contextmanager
def open_soundtrack(path: Path) -> Iterator[Soundtrack]:
    """Open a file's sound, and turn whatever goes wrong in reading it into an `InputError`."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Choose the files in it.")
    try:
        with path.open("rb") as file:
            if not file.seekable():
                raise InputError(f"{path} is a stream and not a file. Save it to a file first.")
            if not os.fstat(file.fileno()).st_size:
                raise InputError(f"{path.name} is empty. Record, export or copy it again.")
            if file.peek(4).startswith(b"RIFX"):  # FFmpeg would decode it as noise
                raise InputError(f"{path.name} is a big-endian WAV file. Save it as ordinary WAV or as FLAC.")
            os.lseek(file.fileno(), 0, os.SEEK_SET)
            # By its number the file has no name for FFmpeg, which then goes by the content and not by the suffix.
            with (
                open(file.fileno(), "rb", buffering=0, closefd=False) as nameless,
                av.open(nameless, "r", container_options=_NO_LINKS) as container,
            ):
                yield Soundtrack(nameless, container, path.name)
    except av.FFmpegError as error:
        raise InputError(
            f"{path.name} is not an audio file, or is too damaged to read. "
            "Choose a recording such as WAV, FLAC, MP3, M4A or Ogg, or a video."
        ) from error
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from error
    except OSError as error:
        cause = str(error.strerror or error).lower()
        raise InputError(f"{path} cannot be read: {cause}. Check the disk and your access to the file.") from error
