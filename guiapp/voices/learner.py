"""Learn, load and save voices in the background, and enter them in the document. There are no widgets here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import QSettings

from engine.errors import SettingError
from engine.separation.settings import MAX_TALKERS
from engine.steps import Work, part
from engine.voices.voice import Voice
from guiapp.control.chore import Chore
from guiapp.document.document import Document

NOISE = "Noise"
_SAVED = "voices/saved"
_MOST_REMEMBERED = 12


class Learner(Chore):
    """Each change of the voices is one step of undo."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        document.recording_changed.connect(self.cancel)

    def learn_span(self, span: tuple[int, int], name: str | None) -> None:
        """Learn a voice, or without a name the noise, from samples of the recording."""
        recording = self._document.recording
        assert recording

        def learn() -> Work[Voice]:
            from engine.voices.learn import Excerpt, learn_steps

            return learn_steps([Excerpt(recording, span)], name or NOISE)

        def deselect() -> None:
            if self._document.selected_samples() == span:
                self._document.timeline.select(None)

        self._learn(learn, name, deselect)

    def learn_files(self, paths: Sequence[Path], name: str | None) -> None:
        """Learn a voice, or without a name the noise, from audio files."""
        notes: list[str] = []

        def learn() -> Work[Voice]:
            from engine.audio.decode import read_steps
            from engine.voices.learn import Excerpt, learn_steps

            excerpts = []
            for index, path in enumerate(paths):
                reading = part(read_steps(path), index / len(paths) / 2, (index + 1) / len(paths) / 2)
                excerpts.append(Excerpt((yield from reading)))
                notes.extend(excerpts[-1].recording.notes)
            return (yield from part(learn_steps(excerpts, name or NOISE), 0.5, 1))

        def tell() -> None:
            if notes:
                self._document.say(" ".join(notes))

        self._learn(learn, name, tell)

    def load(self, paths: Sequence[Path], noise: bool = False) -> None:
        """Add saved voices, or take a saved noise."""

        def read() -> Work[list[Voice]]:
            from engine.voices.file import load_voice

            yield 0
            return [load_voice(path) for path in paths]

        def adopt(voices: list[Voice]) -> None:
            for path, voice in zip(paths, voices, strict=True):
                _remember(path)
                self._adopt(voice if noise else self._named_apart(voice), noise)

        self.start("Opening", read, adopt)

    def save(self, voice: Voice, path: Path) -> None:
        """Write a voice file, or raise `OutputError`."""
        from engine.voices.file import save_voice

        save_voice(voice, path)
        _remember(path)
        self._document.say(f"Saved {voice.name} as {path.name}.")

    def remove(self, identity: int | None) -> None:
        """Forget a voice, or with None the noise. The talkers after it keep their names and hints."""
        document, choices = self._document, self._document.choices
        if identity is None:
            document.guide("Remove the noise", noise=None)
            return
        voices = choices.guidance.voices
        hints = tuple(
            replace(hint, talker=hint.talker - (hint.talker > identity))
            for hint in choices.guidance.hints
            if hint.kind == "erase" or hint.talker != identity
        )
        guidance = replace(choices.guidance, voices=voices[:identity] + voices[identity + 1 :], hints=hints, markers=())
        names = (*choices.names[:identity], *choices.names[identity + 1 :], "")
        document.edit("Remove a voice", guidance=guidance, names=names, marked=())

    def names(self) -> list[str]:
        """What the document calls each of its voices."""
        return [self._document.talker_name(index) for index in range(len(self._document.choices.guidance.voices))]

    def _learn(self, learn: Callable[[], Work[Voice]], name: str | None, then: Callable[[], None]) -> None:
        """More examples of a known voice, or of the noise, add to it."""
        guidance = self._document.choices.guidance
        known = guidance.noise if name is None else dict(zip(self.names(), guidance.voices, strict=True)).get(name)

        def job() -> Work[Voice]:
            from engine.voices.merge import merged

            voice = yield from learn()
            return replace(merged(known, voice), name=voice.name) if known else voice

        def adopt(voice: Voice) -> None:
            self._adopt(voice, noise=name is None)
            then()

        self.start(f"Learning {name or 'the noise'}", job, adopt)

    def _named_apart(self, voice: Voice) -> Voice:
        """`voice`, with a number after its name if another voice is called that."""
        known = zip(self.names(), self._document.choices.guidance.voices, strict=True)
        taken = {name for name, other in known if other.prior.means.tobytes() != voice.prior.means.tobytes()}
        names = [voice.name, *(f"{voice.name} {number}" for number in range(2, len(taken) + 2))]
        return replace(voice, name=next(name for name in names if name not in taken))

    def _adopt(self, voice: Voice, noise: bool) -> None:
        document, choices, names = self._document, self._document.choices, self.names()
        if noise:
            document.guide("Learn the noise", noise=voice)
            return
        place = names.index(voice.name) if voice.name in names else len(names)
        if place == MAX_TALKERS:
            document.report(SettingError(f"There can be {MAX_TALKERS} voices at most. Remove one to add {voice.name}."))
            return
        voices = (*choices.guidance.voices[:place], voice, *choices.guidance.voices[place + 1 :])
        talkers = choices.separation.talkers
        document.edit(
            "Learn a voice",
            guidance=replace(choices.guidance, voices=voices, markers=()),  # markers would overrule who is who
            marked=(),
            names=(*choices.names[:place], "", *choices.names[place + 1 :]),
            separation=replace(choices.separation, talkers=talkers and max(talkers, len(voices))),
        )


def saved_voices() -> list[Path]:
    """The voice files that were last saved or opened and are still there, newest first."""
    return [path for path in _remembered() if path.is_file()]


def _remembered() -> list[Path]:
    return [Path(name) for name in QSettings().value(_SAVED, [], list)]


def _remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *_remembered()])
    QSettings().setValue(_SAVED, [str(each) for each in paths][:_MOST_REMEMBERED])
