"""Every later release must pass these with the same files."""

from pathlib import Path

import numpy as np
import pytest

from engine.api import separate
from engine.project.read import open_steps
from engine.separation.hints import Box, Hint
from engine.separation.method import Direction
from engine.steps import finish
from engine.voices.file import load_voice, voice_to_bytes

FIXTURES = Path(__file__).with_name("fixtures")


def test_the_project_of_version_1_opens_whole():
    project = finish(open_steps(FIXTURES / "version1.talkapart"))
    mixture, (separated, decomposed) = project.recording.sound.read(), project.runs
    assert (project.recording.name, project.recording.picked, mixture.shape) == ("Sample", (1, 2), (2, 8000))
    assert (project.separation.talkers, project.separation.seed, project.decomposition.excitations) == (2, 7, 4)
    assert project.names[:2] == ("Zoë", "<b>李</b>")
    assert [hint.kind for hint in project.guidance.hints] == ["not", "is", "erase"]
    assert project.guidance.hints[0] == Hint(1, "not", (Box(0.1, 0.2, 300, 900),))
    assert project.guidance.markers == (Direction(-0.48), Direction(0.48))
    alone = voice_to_bytes(load_voice(FIXTURES / "version1.voice"))
    assert [voice_to_bytes(voice) for voice in (*project.guidance.voices, project.guidance.noise)] == [alone, alone]
    assert np.allclose(sum(sound.read() for sound in project.references), mixture, atol=1e-6)
    assert np.allclose(sum(track.read() for track in separated.result.tracks), mixture, atol=1e-5)
    assert (separated.result.talkers, len(separated.result.directions), len(separated.result.models)) == (2, 2, 2)
    assert len(separated.result.objective) > 1 and separated.result.models[0].power().all()
    assert project.subject is separated.result.tracks[0] is decomposed.result.observation.sound
    assert decomposed.result.snr_db == pytest.approx(12.56, abs=0.01)
    assert np.allclose(sum(track.read() for track in decomposed.result.tracks), project.subject.read(), atol=1e-5)


def test_the_voice_of_version_1_still_finds_its_talker(images):
    voice = load_voice(FIXTURES / "version1.voice")
    assert (voice.name, voice.seconds, voice.bandwidth) == ("Allison", 2, 8000)
    allison, carlo = images[:2, ::-1, 40_000:88_000]  # on the right, where she would not be numbered first
    first = separate(allison + carlo, rate=16_000, talkers=2, voices=[voice]).talkers[0]
    assert np.sum((first - allison) ** 2) < 0.5 * np.sum((first - carlo) ** 2)
