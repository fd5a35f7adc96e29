"""What to do with each file of a batch."""

import dataclasses
import hashlib
from dataclasses import dataclass
from pathlib import Path

from engine.audio.formats import format_named
from engine.separation.method import Guidance
from engine.separation.settings import SeparationSettings
from engine.sourcefilter.settings import DecompositionSettings


@dataclass(frozen=True)
class Job:
    """The kind of `settings` says whether to separate or to decompose. Each file gets a folder inside `folder`."""

    settings: SeparationSettings | DecompositionSettings
    folder: Path
    guidance: Guidance = Guidance()  # noqa: RUF009  (immutable)
    channels: tuple[int, ...] | None = None
    format: str = "wav"
    overwrite: bool = False
    protected: tuple[Path, ...] = ()  # never written over, like the batch's own files

    def __post_init__(self) -> None:
        format_named(self.format)

    def fingerprint(self) -> str:
        """Text that two jobs share if they make the same result of the same file."""
        guidance = self.guidance
        asked = (dataclasses.asdict(self.settings), guidance.hints, guidance.markers, self.channels, self.format)
        digest = hashlib.sha256(repr((asked, len(guidance.voices))).encode())
        for voice in filter(None, (*guidance.voices, guidance.noise)):
            from engine.voices.file import voice_to_bytes

            digest.update(voice_to_bytes(voice))
        return digest.hexdigest()[:16]
