"""Errors whose text is meant for the user: each names the cause and the way forward."""


class TalkapartError(Exception):
    """Something that the user can put right. It is shown as it is, without a traceback."""


class SettingError(TalkapartError, ValueError):
    """A setting outside its range, or settings that contradict each other."""


class InputError(TalkapartError):
    """A file or recording that cannot be used."""


class OneMicrophoneError(InputError):
    """The method needs two microphones and the recording has, in effect, one."""


class OutputError(TalkapartError):
    """A result that cannot be written."""


class ResultExistsError(OutputError):
    """An earlier result is in the way, and replacing it was not asked for."""


def explained(error: Exception, subject: str) -> str:
    """What to tell the user about any error that stopped the work on `subject`, whether it was foreseen or not."""
    if isinstance(error, TalkapartError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"There is not enough memory for {subject}. Close other programs, or use a shorter part."
    return (
        f"Talkapart failed on {subject} through a fault of its own ({type(error).__name__}: {error}). Please report it."
    )
